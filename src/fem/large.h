// The two large-strain elements, rubbery and ductile, as the rest of the module calls them. Each
// step averages the tets' deformation at the nodes, finds a stress there, and brings it back.
#ifndef CZ_FEM_LARGE_H
#define CZ_FEM_LARGE_H

#include "fem/body.h"

// Gives the body the state that its element needs, if any.
void cz_large_start(cz_fem_body *body);
// For a ductile body under a blow so slow that its stresses stay near the yield stress. Its tets
// can then be softened sooner as they flatten, which keeps the step longer.
void cz_large_expect_hammer(cz_fem_body *body);
void cz_large_destroy(struct cz_large *large);

// Adds the tets' forces into the slots. `rate` is the inverse of the time since the last call.
void cz_large_add_forces(cz_fem_body *body, double rate, bool measure);

// Bounds on the highest frequency, in rad/s: by the stiffness, and by the viscosity over the
// damping time. They are the same at rest.
typedef struct cz_large_frequencies {
    double elastic, viscous;
} cz_large_frequencies;

// As the body was last measured.
cz_large_frequencies cz_large_bound_frequencies(const cz_fem_body *body);

// The plastic strains, in a new block that free() releases, and a way back to them for as long as
// the body has not cracked. Both accept a body that has none.
struct cz_large_tets *cz_large_save_flow(const cz_fem_body *body);
void cz_large_restore_flow(cz_fem_body *body, const struct cz_large_tets *saved);

// What a tet of metal has been through before its present rest shape. It has no directions.
typedef struct cz_cold_work {
    double flow;       // the sum of the norms of its plastic strains, by which it has hardened
    double elongation; // of a pulled bar with its damage; negative if it has been squeezed
} cz_cold_work;

// With what the tet has been through since.
cz_cold_work cz_large_cold_work(const cz_fem_body *body, int tet);
// For a new ductile body; by its source tets.
void cz_large_set_cold_work(cz_fem_body *body, const cz_cold_work *works);

// These are behind their namesakes in element.h.
void cz_large_inherit(cz_fem_body *body, int tet, int parent);
void cz_large_reset(cz_fem_body *body);
cz_sym3 cz_large_stress(const cz_fem_body *body, int tet);
cz_sym3 cz_large_failure_stress(const cz_fem_body *body, int tet);
double cz_large_energy(const cz_fem_body *body);

#endif

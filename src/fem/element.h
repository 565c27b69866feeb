// What one tet is made of, and the stress in it.
#ifndef CZ_FEM_ELEMENT_H
#define CZ_FEM_ELEMENT_H

#include "fem/body.h"

// Derives the tet's volume and shape gradients from its sites.
void cz_fem_set_rest_shape(cz_fem_body *body, int tet);
// Volume * the gradient of the corner's shape function: a third of the opposite face's area,
// pointing inward.
cz_vec3 cz_fem_weighted_gradient(const cz_fem_body *body, int corner);

// Gives a new or reshaped tet the history of `parent`, which may be itself. Call it once the tet
// has its rest shape and its nodes have their displacements and velocities.
void cz_fem_inherit_state(cz_fem_body *body, int tet, int parent);
// Takes displacements that were set from outside as the last step's, so that they are not damped.
void cz_fem_reset_strain(cz_fem_body *body);

static inline cz_sym3 cz_hooke(const cz_material *material, cz_sym3 strain) {
    const double pressure = material->lambda * cz_sym3_trace(strain);
    return cz_sym3_add_scaled((cz_sym3){pressure, pressure, pressure, 0, 0, 0}, strain,
                              2 * material->mu);
}
// The stress that a small strain of this tet alone would give, near enough to guide statics.
cz_sym3 cz_fem_response(const cz_fem_body *body, int tet, cz_sym3 strain);
// The length that the mesh resolves at the tet.
double cz_fem_tet_edge(const cz_fem_body *body, int tet);

// Green's, of a stiff tet at the last step. With a grain it is that of grain.h's stretched space.
cz_sym3 cz_fem_strain(const cz_fem_body *body, int tet);
// These are of the last step, in rest coordinates, and leave out the damping. With a large-strain
// element they are of the last measured step, and the stress is the true one, damping and all.
cz_sym3 cz_fem_stress(const cz_fem_body *body,
                      int tet); // second Piola-Kirchhoff; in a wall, on its sheet
double cz_fem_elastic_energy(const cz_fem_body *body);
// The tet fails across the plane on which this reaches its strength. The nodes' `tension` and the
// body's `peak_stresses` measure its largest eigenvalue.
cz_sym3 cz_fem_failure_stress(const cz_fem_body *body, int tet);
// Its mean over the tets of a node.
cz_sym3 cz_fem_node_stress(const cz_fem_body *body, int node);
double cz_fem_strength(const cz_fem_body *body, int tet);

// The tet's deformation gradient times a vector.
cz_vec3 cz_fem_deform(const cz_fem_body *body, int tet, cz_vec3 vector);

#endif

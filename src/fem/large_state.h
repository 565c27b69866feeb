// What the large-strain elements keep. Lanes are the last index, as in cz_tet_block.
#ifndef CZ_FEM_LARGE_STATE_H
#define CZ_FEM_LARGE_STATE_H

#include "fem/large.h"

// A tet counts in its nodes' means by its volume times its `modulus`: the shear modulus if the
// element is rubbery, the bulk modulus if it is ductile. Stiff matter then lends none of its
// stiffness to the soft matter beside it.
typedef struct cz_large_tets {
    _Alignas(32) double modulus[CZ_LANES];
    double mu[CZ_LANES], psi[CZ_LANES];
    double yield_strain[CZ_LANES], plastic_limit[CZ_LANES], hardening[CZ_LANES];
    double plastic_strain[6][CZ_LANES];
    // The largest norm that this has had, and the part of it that was gained in tension. A sheet
    // has the elongation that counts against its `tear_strain` in place of the second.
    double furthest_flow[CZ_LANES], damage[CZ_LANES];
    double old_flow[CZ_LANES], old_elongation[CZ_LANES]; // see cz_cold_work
} cz_large_tets;

// What only a measured step, or a change of the mesh, touches.
typedef struct cz_large_gauges {
    _Alignas(32) double cracks[CZ_LANES]; // 1 if stress can break it, else 0
    double tears[CZ_LANES];               // the failure stress of a stretch by 100%
    double anisotropy[CZ_LANES], stabilisation[CZ_LANES];
    double softening[CZ_LANES];   // the share of its moduli that a flattened tet has given up
    double stiffness[CZ_LANES];   // cz_fem_tet_stiffness, less that share
    double shear_share[CZ_LANES]; // mu / (lambda + mu)
    double stiffening[CZ_LANES];  // that counts times this plus its node's, as it is now deformed
    double energy[CZ_LANES];      // by volume; only the body's total has a meaning
    double stress[6][CZ_LANES], failure_stress[6][CZ_LANES];
    double peak_stress[CZ_LANES]; // largest principal, or von Mises if only flow can tear it
} cz_large_gauges;

// The moduli are means over the node's tets, in units of their `modulus`.
typedef struct cz_large_nodes {
    _Alignas(32) double weight[CZ_LANES];
    double lambda[CZ_LANES], phi[CZ_LANES], psi[CZ_LANES];
    double stabilisation[CZ_LANES];
    double facing[6]
                 [CZ_LANES]; // the sum of V grad N grad N^T over its tets, scaled to a trace of 1
    double stiffening[CZ_LANES];
    // A node that has lost or gained tets has a new mean volume. It keeps the pressure that it had,
    // and books the difference as `slack`, or each split would be a small explosion.
    double regrouped[CZ_LANES]; // 1 or 0
    double slack[CZ_LANES];
    double swelling[CZ_LANES], strain[6][CZ_LANES]; // at the last step; swelling is J - 1 - slack
} cz_large_nodes;

enum { CZ_RUBBERY_ROWS = 3 };

typedef struct cz_large {
    cz_large_tets *tets;
    cz_large_gauges *gauges;
    cz_large_nodes *nodes;
    // What tets send to slots, and what nodes send back: CZ_RUBBERY_ROWS vectors for each slot or
    // node if the element is rubbery, else one.
    cz_padded *sums, *replies;
    int tet_room, node_room, slot_room; // the first two in blocks
    int node_count;                     // when their constants were found
    bool recut;                         // tets have changed since then
    bool hammered;                      // see cz_large_expect_hammer
    cz_large_frequencies frequencies;   // at the last measured step
} cz_large;

typedef struct cz_large_job {
    cz_fem_body *body;
    double rate;
    bool measure;
} cz_large_job;

void cz_rubbery_add_forces_portable(cz_large_job *job);
void cz_rubbery_add_forces_avx2(cz_large_job *job);
void cz_ductile_add_forces_portable(cz_large_job *job);
void cz_ductile_add_forces_avx2(cz_large_job *job);

#endif

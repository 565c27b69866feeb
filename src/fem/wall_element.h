// The element of thin, stiff walls. With M the strain of a sheet in its own plane, W the energy of
// plane stress and n the normal, two sheets that face each other over the volume 2 v have
//
//   U = 2 v (b (W(M_1) + W(M_2)) / 2 + (1 - b) W((M_1 + M_2) / 2))
//
// For b = 1/3 that is the integral of a strain that runs linearly through the wall. The core keeps
// only the strains that involve n. Its moduli fall with the thickness over the edge, so that the
// false strains of flat tets cost a fixed share of the bending energy (as in the stabilised plates
// of Lyly, Stenberg and Vihinen 1993). The time step then follows the edge, not the thickness.
#ifndef CZ_FEM_WALL_ELEMENT_H
#define CZ_FEM_WALL_ELEMENT_H

#include "fem/body.h"
#include "material/tuning.h"

// The core has no Poisson effect, so that part of W keeps b = 1/3. Its links count for this much.
#define CZ_WALL_SWELLING_LINK (2 / (3 * (1 - CZ_WALL_BENDING)))

// The last index is the lane, as in cz_tet_block.
typedef struct cz_wall_block {
    _Alignas(32) double share[CZ_LANES];
    double normal[3][CZ_LANES];
    double edge[CZ_LANES], thickness[CZ_LANES];
    double shear[CZ_LANES], soft[CZ_LANES], hard[CZ_LANES]; // the core's moduli over 2 mu
    // The weights of its own M and of its partners', over its volume.
    double own[CZ_LANES], links[CZ_WALL_LINKS][CZ_LANES];
    double sheet[CZ_LANES];     // its share, if it has a sheet
    double gauges[4][CZ_LANES]; // see cz_fem_gauged_volume; over its volume
    int partners[CZ_WALL_LINKS][CZ_LANES];
} cz_wall_block;

// What a step keeps between its passes: first two quads for each tet, with its damped M, and then
// nine rows for each block, with the gradients of its displacements.
enum { CZ_WALL_ROOM = 2 * CZ_LANES + 9 };

typedef struct cz_wall_state {
    int block_count; // tets that come later are solid
    cz_wall_block *blocks;
    // By block: any of its tets is in a wall or a slab. It lies apart, so that asking fetches no
    // block.
    bool *in_wall;
    cz_padded *membranes; // CZ_WALL_ROOM for each block
    int node_count;       // when the links were last checked
} cz_wall_state;

// `walls` follows the mesh that the body was made from.
cz_wall_state *cz_wall_state_create(const cz_fem_body *body, const cz_wall *walls);
void cz_wall_state_destroy(cz_wall_state *state);
// Unlinks the sheets that cracks have parted.
void cz_walls_follow_cracks(cz_fem_body *body);

// NULL if all the tets of that block are plain.
static inline const cz_wall_block *cz_wall_block_at(const cz_fem_body *body, int block) {
    const cz_wall_state *state = body->walls;
    return state && block < state->block_count && state->in_wall[block] ? &state->blocks[block]
                                                                        : NULL;
}
static inline double cz_fem_wall_share(const cz_fem_body *body, int tet) {
    const cz_wall_block *block = cz_wall_block_at(body, tet / CZ_LANES);
    return block ? block->share[tet % CZ_LANES] : 0;
}
// What a tet's stress counts for at one of its nodes. A sheet speaks for its own side of the wall.
static inline double cz_fem_gauged_volume(const cz_fem_body *body, int corner) {
    const cz_wall_block *block = cz_wall_block_at(body, corner / 4 / CZ_LANES);
    return cz_fem_tet_volume(body, corner / 4) *
           (block ? block->gauges[corner % 4][corner / 4 % CZ_LANES] : 1);
}

static inline bool cz_fem_has_sheet(const cz_fem_body *body, int tet) {
    const cz_wall_block *block = cz_wall_block_at(body, tet / CZ_LANES);
    return block && block->sheet[tet % CZ_LANES] > 0;
}

// Whether it is in a wall or a slab.
static inline bool cz_fem_has_membrane(const cz_fem_body *body, int tet) {
    const cz_wall_block *block = cz_wall_block_at(body, tet / CZ_LANES);
    return block && (block->share[tet % CZ_LANES] > 0 || block->own[tet % CZ_LANES] != 0);
}

// These are for such a tet, and leave out its solid share.
cz_vec3 cz_fem_wall_normal(const cz_fem_body *body, int tet); // outward, if it has a sheet
double cz_fem_wall_thickness(const cz_fem_body *body, int tet);
// The strain that gives the stress on its sheet by Hooke's law.
cz_sym3 cz_wall_surface_strain(const cz_fem_body *body, int tet, cz_sym3 strain);
// The stress from a small strain, if its partners are strained about half way between alike and
// opposite. It is only a guide for statics.
cz_sym3 cz_wall_response(const cz_fem_body *body, int tet, cz_sym3 strain);
double cz_wall_energy(const cz_fem_body *body, int tet);
// Adds to each corner the mass that it needs for a highest frequency of 1.
void cz_wall_stiffness_bounds(const cz_fem_body *body, int tet, double corners[4]);

// Whether any of the site's tets is.
bool cz_fem_is_in_a_wall(const cz_fem_body *body, int site);
// Whether the site feels the stress on a face of a wall or a slab, more than that inside.
bool cz_fem_is_on_a_face(const cz_fem_body *body, int site);

#endif

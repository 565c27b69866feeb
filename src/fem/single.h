// A copy of a stiff body's tets in single precision, with which its step takes half the time and
// half the memory traffic. The nodes stay in double precision, and only the differences of their
// displacements are rounded. So the error of a strain is 1e-7 of the angle by which the tet has
// turned, wherever the body is and however fast it moves.
#ifndef CZ_FEM_SINGLE_H
#define CZ_FEM_SINGLE_H

#include "base/groups.h"
#include "fem/body.h"

// The blocks of a batch go through each pass together. The CPU can overlap short loop bodies, and
// not one long one.
enum { CZ_SINGLE_LANES = 8, CZ_BATCH_BLOCKS = 8 };

// As cz_tet_block. The slots of `forces` then hold four floats each.
typedef struct cz_single_tets {
    float gradients[3][3][CZ_SINGLE_LANES];
    float volume[CZ_SINGLE_LANES];
    float strain[6][CZ_SINGLE_LANES];
    int node_offsets[4][CZ_SINGLE_LANES];
    int slot_offsets[4][CZ_SINGLE_LANES];
} cz_single_tets;

// What the step reads of cz_wall_block.
typedef struct cz_single_walls {
    float normal[3][CZ_SINGLE_LANES], share[CZ_SINGLE_LANES];
    float shear[CZ_SINGLE_LANES], soft[CZ_SINGLE_LANES], hard[CZ_SINGLE_LANES];
    float own[CZ_SINGLE_LANES], links[CZ_WALL_LINKS][CZ_SINGLE_LANES];
    int partners[CZ_WALL_LINKS][CZ_SINGLE_LANES]; // numbered as if their blocks were their homes
    float sheet[CZ_SINGLE_LANES], gauges[4][CZ_SINGLE_LANES];
} cz_single_walls;

typedef struct cz_slot_pair {
    int from, to;
} cz_slot_pair;

typedef struct cz_single {
    cz_single_tets *tets;
    cz_single_walls *walls; // NULL if the body has none
    bool *in_wall;          // by block
    int run_blocks;         // a thread takes so many in a row, which are whole patches
    // The blocks of the wall. Group 0 has those with a partner in another run, and group 1 + i the
    // others that batch i is the first to need.
    cz_groups due;
    // By block: the block whose room its membranes take. Rooms are reused, and so stay in the
    // cache.
    int *homes;
    int (*partners)[CZ_WALL_LINKS]; // by tet, when it was last copied
    // By range of nodes: what the tets have given them. Its sum is the error of rounding, which is
    // taken back at the end.
    cz_vec3_array net_impulses;
    // Each node's further slots, with its first, and where those of each range of nodes end. A walk
    // along their lists would take branches that no CPU can remember for a large body.
    CZ_ARRAY(cz_slot_pair) merges;
    cz_int_array merge_ends;
    int node_count; // when the cracks were last followed
} cz_single;

// From the one to the other the body is stepped with such a copy, which alone has its strains. Only
// a body that keeps its tets and has no grain gets one.
void cz_single_begin(cz_fem_body *body);
void cz_single_end(cz_fem_body *body);
// Forgets the steps so far, which may have blown up. The strains must then be reset.
void cz_single_forget(cz_fem_body *body);
// Copies again what cracks have changed. The body's walls must have followed them.
void cz_single_follow_cracks(cz_fem_body *body);

#endif

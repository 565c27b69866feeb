// A label field sampled on a cubic lattice that is turned at random and never stored whole.
#ifndef CZ_SKIN_CUT_LATTICE_H
#define CZ_SKIN_CUT_LATTICE_H

#include "math/random.h"
#include "skin/cut_field.h"

// Names a node, and the cell whose lowest corner it is. It has this many bits for each axis.
typedef uint64_t cz_lattice_key;
#define CZ_LATTICE_BITS 20

// Borrows the field, which must outlive it.
typedef struct cz_lattice {
    const cz_label_field *field;
    cz_vec3 origin;
    cz_mat3 axes; // orthonormal
    double spacing;
    cz_map brick_of_key;     // a brick is 4 x 4 x 4 nodes, which are thus near each other in memory
    cz_int_array bricks;     // for each node, 1 more than the index of its sample; or 0
    cz_lattice_key last_key; // of the brick that was last asked for
    int last_brick;
    CZ_ARRAY(cz_label_sample) samples;
    cz_int_array scratch;
    int *pruned; // for each label, the nodes that pruning took from it, less those it gave
} cz_lattice;

cz_lattice cz_lattice_create(const cz_label_field *field, const cz_surface *solid,
                             cz_random *random);
void cz_lattice_free(cz_lattice *lattice);

static inline cz_lattice_key cz_lattice_step(int axis) {
    return (cz_lattice_key)1 << (CZ_LATTICE_BITS * axis);
}
// Bit k of `corner` is a step along axis k.
static inline cz_lattice_key cz_lattice_corner(cz_lattice_key cell, int corner) {
    for (int axis = 0; axis < 3; axis++)
        cell += (corner >> axis & 1) * cz_lattice_step(axis);
    return cell;
}

cz_vec3 cz_lattice_place(const cz_lattice *lattice, cz_lattice_key node);
cz_lattice_key cz_lattice_cell_at(const cz_lattice *lattice, cz_vec3 point);
void cz_lattice_sample_cell(cz_lattice *lattice, cz_lattice_key cell, cz_label_sample samples[8]);
// The same for many cells, on all threads. The caller frees the samples, eight a cell.
cz_label_sample *cz_lattice_sample_cells(cz_lattice *lattice, const cz_lattice_key *cells,
                                         int count);

// A node's support counts 2 for each of the 6 nearest nodes that has its label, and 1 for each of
// the next 12. If it has no more than `most_support`, gives it the label of what surrounds it,
// unless its own label has lost enough that way.
void cz_lattice_prune_node(cz_lattice *lattice, cz_lattice_key node, int most_support);

// If a label touches itself across a diagonal of the cell, which would pinch its piece to an edge
// or a point, tries to mend that by giving one corner another label. Returns whether it did. Each
// change leaves fewer pinches in the lattice.
bool cz_lattice_mend_cell(cz_lattice *lattice, cz_lattice_key cell);

#endif

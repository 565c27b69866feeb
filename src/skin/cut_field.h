// The labels of a proxy's tets, blurred and carried to every point in space.
#ifndef CZ_SKIN_CUT_FIELD_H
#define CZ_SKIN_CUT_FIELD_H

#include "geom/bvh.h"
#include "geom/tetmesh.h"

typedef struct cz_label_size {
    double volume;      // of its tets
    double border_area; // of their faces toward other labels
} cz_label_size;

// That of a disc from a plate, whose border the tets' faces overstate by about a half.
static inline double cz_label_radius(cz_label_size size) {
    return size.border_area > 0 ? 3 * size.volume / size.border_area : INFINITY;
}

// Borrows the proxy, which must outlive it.
typedef struct cz_label_field {
    const cz_tetmesh *proxy;
    int label_count;
    cz_label_size *sizes; // one a label
    double edge;          // the length of the tets' edges where labels meet
    double *gains;        // one a label: what its weight is multiplied by
    struct cz_field_node *nodes;
    struct cz_label_weight *shares;
    int *neighbours; // of the tets
    cz_bvh bvh;      // of the nodes
} cz_label_field;

typedef struct cz_label_sample {
    int label;
    double lead; // over the next label: 0 on a border, rising to 1 away from it
} cz_label_sample;

cz_label_field cz_label_field_create(const cz_tetmesh *proxy, const int *labels, int label_count);
void cz_label_field_free(cz_label_field *field);

cz_label_sample cz_label_field_sample(const cz_label_field *field, cz_vec3 point,
                                      cz_int_array *scratch);
// The label with the most volume at the node nearest to `point`.
int cz_nearest_label(const cz_label_field *field, cz_vec3 point);

#endif

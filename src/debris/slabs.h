// Finds the boxes that a small box may meet, far faster than a tree does. Each axis is cut into
// slabs, which repeat, and each slab has a bit for every box that reaches into it.
#ifndef CZ_DEBRIS_SLABS_H
#define CZ_DEBRIS_SLABS_H

#include "base/memory.h"
#include "math/box.h"

typedef struct cz_slabs {
    const cz_box *boxes; // borrowed
    double per_metre;
    uint64_t *bits; // by 64 boxes, axis and slab
} cz_slabs;

cz_slabs cz_slabs_create(const cz_box *boxes, int count);
void cz_slabs_free(cz_slabs *slabs);
// Replaces `found` by those of the first `count` boxes that overlap `box`, in order.
void cz_slabs_query(const cz_slabs *slabs, int count, const cz_box *box, cz_int_array *found);

#endif

// How deep the chips lie that have settled on the floor. It is a sparse height field for each
// power of two of their size, so that fine ones still run in between coarse ones.
#ifndef CZ_DEBRIS_PILES_H
#define CZ_DEBRIS_PILES_H

#include "base/archive.h"
#include "base/map.h"
#include "math/vec3.h"

typedef struct cz_pile_node {
    uint64_t key;
    double depth;
} cz_pile_node;

// All zeros is a bare floor.
typedef struct cz_piles {
    CZ_ARRAY(cz_pile_node) nodes;
    cz_map indices; // of those, by key
    bool sunk;      // a chip has been taken out since the caller cleared this
} cz_piles;

void cz_piles_free(cz_piles *piles);
void cz_archive_piles(cz_archive *archive, cz_piles *piles);

// The size of a chip is the diameter of a ball with its volume. Its height counts from the floor. A
// `count` of -1 takes it out again.
void cz_piles_add(cz_piles *piles, cz_vec3 place, double size, int count);
// How far above the floor a chip would come to lie, and the normal there.
double cz_piles_height(const cz_piles *piles, cz_vec3 place, double size, cz_vec3 *normal);

#endif

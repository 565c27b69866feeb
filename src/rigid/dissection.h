// Divides an island into zones that threads can solve side by side. It is halved in space, and its
// halves again. The patches within a smallest cell are a zone, and so are those across each cut.
#ifndef CZ_RIGID_DISSECTION_H
#define CZ_RIGID_DISSECTION_H

#include "rigid/solver.h"

enum { CZ_MOST_LEVELS = 5, CZ_ZONE_SLOTS = 1 << CZ_MOST_LEVELS };

// Level l has the zones from 2^l to 2^(l + 1) - 1, which share no movable body. Level 0 is the
// first cut, and the last has the cells.
typedef struct cz_dissection {
    int levels;
    int start[CZ_ZONE_SLOTS + 1]; // of each zone in `patches`
    cz_int_array patches;
} cz_dissection;

void cz_dissect(const cz_solver *solver, cz_dissection *dissection);

#endif

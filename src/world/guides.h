// Rigid fragments that regions pin on some axes only. Ties keep them on their way.
#ifndef CZ_WORLD_GUIDES_H
#define CZ_WORLD_GUIDES_H

#include "world/state.h"

// For a fragment that has just entered the rigid solver as a free body, and one of its constraints.
void cz_world_add_guide(cz_world *world, int id, int constraint);
// Before a rigid step: ends those whose fragment has gone, or whose region has let go.
void cz_world_tend_guides(cz_world *world);

#endif

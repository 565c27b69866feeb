// Where crazed laminates meet cloth, deforming solids and each other.
#ifndef CZ_STEP_LAMINATES_H
#define CZ_STEP_LAMINATES_H

#include "world/state.h"

// Trades impulses between them, and lowers `limit` to when that is due again.
void cz_world_meet_laminates(cz_world *world, double *limit);

#endif

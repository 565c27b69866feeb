// The stress that starts the cracks of a shell, and that moves, turns and forks their tips.
#ifndef CZ_FRACTURE_WALL_LOADS_H
#define CZ_FRACTURE_WALL_LOADS_H

#include "fracture/wall_cracks.h"

// The stress around a spot over the strength. A new crack needs 1 of that, besides the strength at
// its node. It is INFINITY if the node alone tells.
double cz_wall_load_around(cz_wall_cracks *all, const cz_wall_spot *spot, double strength);
// Of the tip that is nearest to running, which it does at 1.
double cz_wall_tips_load(cz_wall_cracks *all);
// Moves the tips that the step just measured overloads, as far as they can get by `time`, and
// breaks the tets behind them.
void cz_wall_cracks_run(cz_wall_cracks *all, double time);

#endif

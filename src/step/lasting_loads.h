// Promotes the rigid fragments that their weight and what rests on them overload. A bound clears
// nearly all. The others get a static solve, and another only when their loads change.
#ifndef CZ_STEP_LASTING_LOADS_H
#define CZ_STEP_LASTING_LOADS_H

#include "world/state.h"

// After a rigid step that began at `before`.
bool cz_world_watch_loads(cz_world *world, double before, cz_task *task);
// Solves a rigid fragment under the soft blow and all else that acts on it now, for the report.
void cz_world_measure_load(cz_world *world, int id);

#endif

// What deforming solids and crazed panes do to the brittle bodies that they push. Those are rigid
// to them, so their stress is judged from the force.
#ifndef CZ_STEP_SOFT_BLOWS_H
#define CZ_STEP_SOFT_BLOWS_H

#include "world/state.h"

// Whether a blow of this kind can break the fragment, which may be CZ_FLOOR.
bool cz_world_feels_soft_blows(const cz_world *world, int id);
// For when the rigid bodies have caught up with their pushes. It promotes those that may be
// overloaded, and finds the stress of the others for the report.
bool cz_world_judge_soft_blows(cz_world *world, cz_task *task);

#endif

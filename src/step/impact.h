// Takes promoted fragments through their fracture event, and replaces them by their pieces.
//
// The event takes no time on the world's clock: the pieces start in their parent's pose, with the
// velocities that it gave them.
#ifndef CZ_STEP_IMPACT_H
#define CZ_STEP_IMPACT_H

#include "direct/piece_count.h"
#include "direct/shock.h"
#include "step/promotion.h"

// If nothing breaks off, the impact is left to the rigid solver.
bool cz_world_break(cz_world *world, const cz_promotion *promotion, cz_task *task);
bool cz_world_break_by_shock(cz_world *world, int id, const cz_shock *shock, cz_aim aim,
                             cz_task *task);
// For the pieces from `first` on, into which a weight or a soft blow has just broken a fragment.
// It breaks them further if their body's `pieces` asks for more.
bool cz_world_make_up_count(cz_world *world, int first, cz_task *task);

#endif

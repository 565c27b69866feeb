// Cuts a crater or a bullet hole into a fragment.
#ifndef CZ_STEP_HOLLOWING_H
#define CZ_STEP_HOLLOWING_H

#include "step/crushing.h"

// Replaces the fragment by one that has them, and throws the debris. A striker that is neither
// spent nor through goes on, and may still break it.
bool cz_world_crush(cz_world *world, const cz_crushing *blow, cz_task *task);

#endif

// The blow that breaks a body on its `break_frame`: a kick around `break_point`, into the surface
// and outward along it, as a wedge would give. It has no momentum, so the body keeps its path.
#ifndef CZ_DIRECT_CUE_H
#define CZ_DIRECT_CUE_H

#include "direct/shock.h"

// The sample of motion at which to strike what is to be broken on a frame, half a frame before it.
// It is -1 for CZ_UNSET.
int cz_cue_sample(int frame);
// Warns of a `break_point` that is far from a body which has just been placed.
void cz_blow_check(const cz_body_state *body, cz_task *task);

// What parts the pieces of an impact if no event does.
cz_shock cz_blow_of_impact(const cz_world *world, int id, cz_vec3 point, cz_vec3 inward,
                           double speed, double energy);
// The blow that a rigid fragment would get now: at a `point` of its skin, in the `direction`
// inward.
cz_shock cz_blow_aim(const cz_world *world, int id);

// The waves, of this energy, that leave a crater as it is crushed.
cz_shock cz_blow_of_crater(const cz_world *world, int id, cz_vec3 point, cz_vec3 inward,
                           double radius, double energy);

#endif

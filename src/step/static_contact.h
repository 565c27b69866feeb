// How the rigid bodies meet a fragment that statics bends.
#ifndef CZ_STEP_STATIC_CONTACT_H
#define CZ_STEP_STATIC_CONTACT_H

#include "step/load_case.h"
#include "step/static_body.h"

// Brings the fragment's strain and shape up to the world's time. What lies on it moves with it.
void cz_static_body_bend(cz_static_body *loaded, cz_world *world, const cz_bearing_array *bearings);
// Has it take up these loads by the end of its next advance, in place of those so far.
void cz_static_body_bear(cz_static_body *loaded, const cz_world *world, const cz_load *loads,
                         int count);

#endif

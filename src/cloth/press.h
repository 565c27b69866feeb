// A force of cloth on a rigid body.
#ifndef CZ_CLOTH_PRESS_H
#define CZ_CLOTH_PRESS_H

#include "base/memory.h"
#include "math/pose.h"

typedef struct cz_cloth_press {
    cz_vec3 arm, force; // the first is from the body's centre of mass
} cz_cloth_press;

typedef CZ_ARRAY(cz_cloth_press) cz_cloth_press_array;

#endif

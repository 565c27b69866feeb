// A bit of a body's matter, whatever solver moves it, for what acts on all bodies alike.
#ifndef CZ_WORLD_PARCEL_H
#define CZ_WORLD_PARCEL_H

#include "math/vec3.h"

typedef struct cz_parcel {
    int body;
    int fragment; // if that is rigid; else -1
    cz_vec3 position, velocity;
    double mass;
    double radius; // within which it touches things; 0 for a point of a solid
} cz_parcel;

// Returns what is to be added to the parcel's velocity.
typedef cz_vec3 cz_parcel_visitor(void *context, const cz_parcel *parcel);

#endif

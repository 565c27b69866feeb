// Rays and small balls that move past a shape.
#ifndef CZ_COLLIDE_SWEEP_H
#define CZ_COLLIDE_SWEEP_H

#include "collide/shape.h"
#include "math/pose.h"

// A shape in a pose, ready for many sweeps.
typedef struct cz_placed_shape {
    const cz_shape *shape;
    cz_mat3 axes; // of its meshes, like the origin
    cz_vec3 origin;
} cz_placed_shape;

cz_placed_shape cz_place_shape(const cz_shape *shape, cz_pose pose);
cz_box cz_placed_bounds(const cz_placed_shape *placed);

typedef struct cz_sweep_hit {
    double share;          // of the way
    cz_vec3 point, normal; // on the surface, and out of it
    cz_vec3 start;         // of the ball
} cz_sweep_hit;

// Where the ball's centre enters the shape; or else, with a share of 1, where the ball overlaps it
// at the end. False if it does neither. The shape moves meanwhile, and carries the hit to its last
// place.
bool cz_shape_sweep(const cz_placed_shape *before, const cz_placed_shape *after, cz_vec3 from,
                    cz_vec3 to, double radius, cz_sweep_hit *hit);

// From a point of the surface along the unit `direction`, to where that next leaves the shape.
double cz_shape_way_through(const cz_shape *shape, cz_vec3 point, cz_vec3 direction);

#endif

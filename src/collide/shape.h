// A surface prepared for contact queries, in its own rest coordinates.
#ifndef CZ_COLLIDE_SHAPE_H
#define CZ_COLLIDE_SHAPE_H

#include "base/parallel.h"
#include "geom/surface.h"

typedef struct cz_shape cz_shape;

// Copies what it needs. The surface is closed and may be concave; one that is open, or faces
// inward, is a thin wall that has no inside.
cz_shape *cz_shape_create(const cz_surface *surface);
// Makes it that of another surface, for all who have borrowed it.
void cz_shape_replace(cz_shape *shape, const cz_surface *surface);
// The errand may read it, and is waited for before the shape changes. It must outlast the shape.
void cz_shape_lend(cz_shape *shape, cz_errand *errand);
void cz_shape_destroy(cz_shape *shape);
cz_box cz_shape_bounds(const cz_shape *shape);
// Of the wall, for a shard, and no less than a fiftieth of the shape's size: the length by which
// steps and tolerances of contact are measured.
double cz_shape_thickness(const cz_shape *shape);
bool cz_shape_is_convex(const cz_shape *shape);
bool cz_shape_has_inside(const cz_shape *shape);
// The largest distance of the shape from a point.
double cz_shape_radius(const cz_shape *shape, cz_vec3 centre);
// The least of dot(direction, p) over the shape, to within a few ten-thousandths of its size.
double cz_shape_lowest(const cz_shape *shape, cz_vec3 direction);

typedef struct cz_shape_distance {
    double distance; // negative inside
    cz_vec3 normal;  // unit, the way out of the shape
} cz_shape_distance;

// False if the surface is farther than `reach` from the point.
bool cz_shape_distance_to(const cz_shape *shape, cz_vec3 point, double reach,
                          cz_shape_distance *result);

#endif

// Closest points on triangles and surfaces.
#ifndef CZ_GEOM_CLOSEST_H
#define CZ_GEOM_CLOSEST_H

#include "geom/bvh.h"

typedef struct cz_closest {
    cz_vec3 point;
    double weights[3]; // barycentric; exactly 0 for the far corners on an edge or at a corner
    double distance;
    int triangle; // -1 if the surface is out of reach
} cz_closest;

cz_closest cz_closest_on_triangle(cz_vec3 point, cz_vec3 a, cz_vec3 b, cz_vec3 c);
cz_closest cz_closest_on_surface(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 point,
                                 double reach);

// Whether its box or its plane shows a triangle to be farther than the root of `squared`. That has
// no branch, and spares a search most of the work of finding closest points.
static inline bool cz_triangle_is_beyond(cz_vec3 point, cz_vec3 a, cz_vec3 b, cz_vec3 c,
                                         double squared) {
    const cz_vec3 normal = cz_cross(cz_sub(b, a), cz_sub(c, a));
    const cz_box box = cz_box_include(cz_box_include((cz_box){a, a}, b), c);
    const double bound = (1 + 1e-9) * squared; // ties are left to the full test
    const bool by_box = cz_box_distance_squared(box, point) > bound,
               by_plane =
                   cz_square(cz_dot(normal, cz_sub(point, a))) > bound * cz_length_squared(normal);
    return by_box | by_plane;
}

#endif

// Rays against a surface. No function sees a ray that passes exactly through an edge.
#ifndef CZ_GEOM_RAY_H
#define CZ_GEOM_RAY_H

#include "geom/bvh.h"

typedef struct cz_ray_hit {
    int triangle;    // -1 if there is none within reach
    double distance; // in lengths of the direction; the reach if there is none
} cz_ray_hit;

// In lengths of the direction; INFINITY if it misses.
double cz_ray_distance(const cz_surface *surface, int triangle, cz_vec3 origin, cz_vec3 direction);
cz_ray_hit cz_first_hit(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 origin,
                        cz_vec3 direction, double reach);
bool cz_ray_escapes(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 origin,
                    cz_vec3 direction);

// Of a ray whose direction has these inverse components.
static inline bool cz_ray_meets_box(cz_vec3 origin, cz_vec3 inverse, double reach, cz_box box) {
    const cz_vec3 low = cz_multiply(cz_sub(box.low, origin), inverse),
                  high = cz_multiply(cz_sub(box.high, origin), inverse);
    const double enters = cz_max(cz_max(cz_max(0, cz_min(low.x, high.x)), cz_min(low.y, high.y)),
                                 cz_min(low.z, high.z)),
                 leaves =
                     cz_min(cz_min(cz_min(reach, cz_max(low.x, high.x)), cz_max(low.y, high.y)),
                            cz_max(low.z, high.z));
    return enters <= leaves;
}

#endif

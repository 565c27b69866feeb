#include "geom/ray.h"

// The ray meets the triangle if it lies in the cone that the triangle spans from its origin.
double cz_ray_distance(const cz_surface *surface, int triangle, cz_vec3 origin, cz_vec3 direction) {
    const cz_vec3 a = cz_sub(cz_surface_point(surface, triangle, 0), origin),
                  b = cz_sub(cz_surface_point(surface, triangle, 1), origin),
                  c = cz_sub(cz_surface_point(surface, triangle, 2), origin);
    const cz_vec3 normal = cz_surface_area_normal(surface, triangle);
    const double side = cz_dot(a, normal);
    const bool met = (int)(side * cz_dot(direction, cz_cross(a, b)) > 0) &
                     (side * cz_dot(direction, cz_cross(b, c)) > 0) &
                     (side * cz_dot(direction, cz_cross(c, a)) > 0);
    return met ? side / cz_dot(direction, normal) : INFINITY;
}

static cz_ray_hit cast(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 origin,
                       cz_vec3 direction, double reach, bool any) {
    const cz_vec3 inverse = {1 / direction.x, 1 / direction.y, 1 / direction.z};
    cz_ray_hit hit = {-1, reach};
    int stack[CZ_BVH_MAX_DEPTH];
    stack[0] = 0;
    const cz_bvh_node *nodes = bvh->nodes.data;
    for (int height = bvh->nodes.count > 0; height > 0 && !(any && hit.triangle >= 0);) {
        const int first = nodes[stack[--height]].first, count = nodes[stack[height]].count;
        for (int i = first; i < first + count; i++) {
            const double distance = cz_ray_distance(surface, bvh->items[i], origin, direction);
            if (distance < hit.distance)
                hit = (cz_ray_hit){bvh->items[i], distance};
        }
        if (count == 0) {
            stack[height] = first;
            height += cz_ray_meets_box(origin, inverse, hit.distance, nodes[first].box);
            stack[height] = first + 1;
            height += cz_ray_meets_box(origin, inverse, hit.distance, nodes[first + 1].box);
        }
    }
    return hit;
}

cz_ray_hit cz_first_hit(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 origin,
                        cz_vec3 direction, double reach) {
    return cast(surface, bvh, origin, direction, reach, false);
}

bool cz_ray_escapes(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 origin,
                    cz_vec3 direction) {
    return cast(surface, bvh, origin, direction, INFINITY, true).triangle < 0;
}

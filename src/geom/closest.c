#include "geom/closest.h"

static double edge_share(double along, double total) {
    return total > 0 ? along / total : 0;
}

// The weights of a, b and c in the closest point, from the Voronoi region of the triangle that the
// point lies in (C. Ericson, Real-Time Collision Detection, section 5.1.5).
static inline __attribute__((always_inline)) cz_vec3 closest_weights(cz_vec3 point, cz_vec3 a,
                                                                     cz_vec3 b, cz_vec3 c) {
    const cz_vec3 ab = cz_sub(b, a), ac = cz_sub(c, a);
    const double a_along_ab = cz_dot(ab, cz_sub(point, a)),
                 a_along_ac = cz_dot(ac, cz_sub(point, a));
    if (a_along_ab <= 0 && a_along_ac <= 0)
        return cz_v3(1, 0, 0);
    const double b_along_ab = cz_dot(ab, cz_sub(point, b)),
                 b_along_ac = cz_dot(ac, cz_sub(point, b));
    if (b_along_ab >= 0 && b_along_ac <= b_along_ab)
        return cz_v3(0, 1, 0);
    const double c_along_ab = cz_dot(ab, cz_sub(point, c)),
                 c_along_ac = cz_dot(ac, cz_sub(point, c));
    if (c_along_ac >= 0 && c_along_ab <= c_along_ac)
        return cz_v3(0, 0, 1);

    const double area_c = a_along_ab * b_along_ac - b_along_ab * a_along_ac;
    if (area_c <= 0 && a_along_ab > 0 && b_along_ab < 0) {
        const double share = edge_share(a_along_ab, a_along_ab - b_along_ab);
        return cz_v3(1 - share, share, 0);
    }
    const double area_b = c_along_ab * a_along_ac - a_along_ab * c_along_ac;
    if (area_b <= 0 && a_along_ac > 0 && c_along_ac < 0) {
        const double share = edge_share(a_along_ac, a_along_ac - c_along_ac);
        return cz_v3(1 - share, 0, share);
    }
    const double area_a = b_along_ab * c_along_ac - c_along_ab * b_along_ac;
    const double past_b = b_along_ac - b_along_ab, before_c = c_along_ab - c_along_ac;
    if (area_a <= 0 && past_b >= 0 && before_c >= 0) {
        const double share = edge_share(past_b, past_b + before_c);
        return cz_v3(0, 1 - share, share);
    }
    const cz_vec3 areas = {cz_max(area_a, 0), cz_max(area_b, 0), cz_max(area_c, 0)};
    const double total = areas.x + areas.y + areas.z;
    return total > 0 ? cz_scale(areas, 1 / total) : cz_v3(1, 0, 0);
}

static inline cz_vec3 blend(cz_vec3 weights, cz_vec3 a, cz_vec3 b, cz_vec3 c) {
    return cz_mat3_apply((cz_mat3){a, b, c}, weights);
}

cz_closest cz_closest_on_triangle(cz_vec3 point, cz_vec3 a, cz_vec3 b, cz_vec3 c) {
    const cz_vec3 weights = closest_weights(point, a, b, c), closest = blend(weights, a, b, c);
    return (cz_closest){closest, {weights.x, weights.y, weights.z}, cz_distance(point, closest), 0};
}

typedef struct search {
    const cz_surface *surface;
    double *least; // of the squared distances so far
} search;

static inline double triangle_distance_squared(const void *context, int triangle, cz_vec3 point) {
    const search *state = context;
    const cz_vec3 a = cz_surface_point(state->surface, triangle, 0),
                  b = cz_surface_point(state->surface, triangle, 1),
                  c = cz_surface_point(state->surface, triangle, 2);
    if (cz_triangle_is_beyond(point, a, b, c, *state->least))
        return INFINITY;
    const double squared =
        cz_distance_squared(point, blend(closest_weights(point, a, b, c), a, b, c));
    *state->least = cz_min(*state->least, squared);
    return squared;
}

cz_closest cz_closest_on_surface(const cz_surface *surface, const cz_bvh *bvh, cz_vec3 point,
                                 double reach) {
    const int triangle = cz_bvh_nearest(bvh, point, reach, triangle_distance_squared,
                                        &(search){surface, &(double){reach * reach}});
    if (triangle < 0)
        return (cz_closest){.point = point, .distance = INFINITY, .triangle = -1};
    cz_closest closest = cz_closest_on_triangle(point, cz_surface_point(surface, triangle, 0),
                                                cz_surface_point(surface, triangle, 1),
                                                cz_surface_point(surface, triangle, 2));
    closest.triangle = triangle;
    return closest;
}

// The distance algorithm of Gilbert, Johnson and Keerthi (1988). Only its lower bound is used,
// which holds whether or not it has converged.
#include "collide/separation.h"

#include "collide/prepared.h"
#include "geom/closest.h"

#define MOST_ITERATIONS 12
// It stops when the lower bound has reached this share of the upper one.
#define GOOD_SHARE 0.85

// Puts `point` in place of the corner of the triangle that brings it nearest to the origin.
static cz_closest improve_triangle(cz_vec3 *corners, cz_vec3 point) {
    cz_closest best = {.distance = INFINITY};
    int replaced = 0;
    for (int k = 0; k < 3; k++) {
        const cz_closest closest = cz_closest_on_triangle(
            cz_v3(0, 0, 0), point, corners[(k + 1) % 3], corners[(k + 2) % 3]);
        if (closest.distance < best.distance) {
            best = closest;
            replaced = k;
        }
    }
    corners[replaced] = point;
    return best;
}

double cz_find_separation(const cz_shape *a, const cz_shape *b, cz_pose a_to_b, double least,
                          cz_vec3 *direction) {
    if (a->hull.count == 0 || b->hull.count == 0)
        return INFINITY;
    const cz_quat back = cz_quat_inverse(a_to_b.rotation);
    const double error = a->hull_error + b->hull_error;
    cz_vec3 corners[3], trial = *direction;
    if (cz_length_squared(trial) == 0)
        trial = cz_normalize(cz_sub(cz_pose_apply(a_to_b, a->origin), b->origin));
    double lower = -INFINITY, upper = INFINITY;
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const cz_vec3 point =
            cz_sub(cz_pose_apply(a_to_b, cz_shape_lowest_point(a, cz_rotate(back, trial))),
                   cz_shape_lowest_point(b, cz_negate(trial)));
        if (cz_dot(point, trial) > lower) {
            lower = cz_dot(point, trial);
            *direction = trial;
        }
        if (lower >= GOOD_SHARE * upper && lower - error >= least)
            break;
        if (i == 0)
            corners[0] = corners[1] = corners[2] = point;
        const cz_closest closest = improve_triangle(corners, point);
        if (closest.distance >= upper || closest.distance - error < least)
            break;
        upper = closest.distance;
        trial = cz_normalize(closest.point);
    }
    return lower - error;
}

typedef struct flat_search {
    const cz_contact_mesh *mesh;
    cz_plane plane;
    double tolerance;
} flat_search;

// The squared distance to where a triangle ends the flat face, or stands in front of it.
static double distance_to_rim(const void *context, int triangle, cz_vec3 point) {
    const flat_search *search = context;
    cz_vec3 corners[3];
    double lowest = INFINITY, highest = -INFINITY;
    for (int k = 0; k < 3; k++) {
        corners[k] = cz_surface_point(&search->mesh->surface, triangle, k);
        const double height = cz_dot(corners[k], search->plane.normal) - search->plane.offset;
        lowest = cz_min(lowest, height);
        highest = cz_max(highest, height);
    }
    if (highest < -search->tolerance)
        return INFINITY;
    if (cz_max(highest, -lowest) > search->tolerance)
        return cz_square(
            cz_closest_on_triangle(point, corners[0], corners[1], corners[2]).distance);
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        const cz_mesh_edge *edge =
            &search->mesh->edges.data[search->mesh->faces[triangle].edges[k]];
        const cz_vec3 end = corners[(k + 1) % 3];
        if (cz_dot(edge->wings[0], edge->wings[1]) > 0) // the surface ends here
            least = cz_min(least, cz_closest_on_triangle(point, corners[k], end, end).distance);
    }
    return least * least;
}

double cz_find_flat(const cz_shape *shape, cz_vec3 point, double reach, double tolerance,
                    cz_plane *plane) {
    const cz_contact_mesh *mesh = &shape->exact;
    const cz_vec3 own = cz_shape_from_rest(shape, point);
    const cz_closest foot = cz_closest_on_surface(&mesh->surface, &mesh->bvh, own, reach);
    if (foot.triangle < 0)
        return 0;
    cz_vec3 normal = mesh->faces[foot.triangle].normal;
    if (!mesh->closed && cz_dot(normal, cz_sub(own, foot.point)) < 0)
        normal = cz_negate(normal);
    if (foot.distance <= tolerance ||
        cz_distance(own, cz_add_scaled(foot.point, normal, foot.distance)) > tolerance)
        return 0;
    plane->normal = cz_mat3_apply(shape->axes, normal);
    plane->offset = cz_dot(plane->normal, cz_shape_to_rest(shape, foot.point));
    const flat_search search = {mesh, {normal, cz_dot(normal, foot.point)}, tolerance};
    const int rim = cz_bvh_nearest(&mesh->bvh, own, reach, distance_to_rim, &search);
    return rim < 0 ? reach : sqrt(distance_to_rim(&search, rim, own));
}

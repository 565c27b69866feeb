#include "collide/sweep.h"

#include "collide/prepared.h"
#include "geom/ray.h"

cz_placed_shape cz_place_shape(const cz_shape *shape, cz_pose pose) {
    return (cz_placed_shape){shape, cz_mat3_multiply(cz_quat_to_mat3(pose.rotation), shape->axes),
                             cz_pose_apply(pose, shape->origin)};
}

static cz_vec3 into_mesh(const cz_placed_shape *placed, cz_vec3 point) {
    return cz_mat3_apply_transposed(placed->axes, cz_sub(point, placed->origin));
}

static cz_vec3 out_of_mesh(const cz_placed_shape *placed, cz_vec3 point) {
    return cz_add(cz_mat3_apply(placed->axes, point), placed->origin);
}

cz_box cz_placed_bounds(const cz_placed_shape *placed) {
    const cz_clusters *clusters = &placed->shape->exact.clusters;
    if (clusters->nodes.count == 0)
        return (cz_box){placed->origin, placed->origin};
    const cz_mat3 *axes = &placed->axes;
    const cz_vec3 centre = out_of_mesh(placed, clusters->nodes.data->centre),
                  half = cz_mat3_apply((cz_mat3){cz_abs(axes->x), cz_abs(axes->y), cz_abs(axes->z)},
                                       clusters->nodes.data->half);
    return (cz_box){cz_sub(centre, half), cz_add(centre, half)};
}

typedef struct sweep {
    const cz_contact_mesh *mesh;
    cz_vec3 from, to, way;
    cz_vec3 centre, half; // of the box that the ball stays in
    bool is_long;
    cz_ray_hit ray;
    cz_closest closest; // to the end, within the radius
} sweep;

static bool is_in_the_way(const sweep *ball, const cz_cluster *cluster) {
    const cz_vec3 gaps =
        cz_sub(cz_abs(cz_sub(cluster->centre, ball->centre)), cz_add(cluster->half, ball->half));
    return cz_max(cz_max(gaps.x, gaps.y), gaps.z) <= 0;
}

static void try_ray(sweep *ball, int triangle) {
    const double share = cz_ray_distance(&ball->mesh->surface, triangle, ball->from, ball->way);
    if (share < ball->ray.distance)
        ball->ray = (cz_ray_hit){triangle, share};
}

static void try_end(sweep *ball, int triangle) {
    const cz_surface *surface = &ball->mesh->surface;
    const cz_closest closest = cz_closest_on_triangle(
        ball->to, cz_surface_point(surface, triangle, 0), cz_surface_point(surface, triangle, 1),
        cz_surface_point(surface, triangle, 2));
    if (closest.distance < ball->closest.distance) {
        ball->closest = closest;
        ball->closest.triangle = triangle;
    }
}

static void sift_faces(sweep *ball, const cz_face_pack *pack, const cz_floats3 ends[2],
                       double rounding) {
    const cz_floats room = cz_f_all(rounding), last = cz_pack_height(pack, 0, ends[1]);
    cz_floats depths[3], beyond = cz_f_all(0);
    for (int k = 0; k < 3; k++) {
        depths[k] = cz_pack_height(pack, k + 1, ends[1]);
        beyond = cz_f_min(beyond, depths[k]);
    }
    const cz_floats least = last * last + beyond * beyond; // of the squared distance
    unsigned near = cz_f_bits(least <= cz_f_all(cz_square(ball->closest.distance + rounding)));
    for (; near; near &= near - 1)
        if (least[__builtin_ctz(near)] <= cz_square(ball->closest.distance + rounding))
            try_end(ball, pack->indices[__builtin_ctz(near)]);
    if (!ball->is_long)
        return;
    const cz_floats first = cz_pack_height(pack, 0, ends[0]);
    cz_flags crossed = (cz_f_min(first, last) <= room) & (cz_f_max(first, last) >= -room);
    for (int k = 0; k < 3; k++)
        crossed &= cz_f_max(depths[k], cz_pack_height(pack, k + 1, ends[0])) >= -room;
    for (unsigned left = cz_f_bits(crossed); left; left &= left - 1)
        try_ray(ball, pack->indices[__builtin_ctz(left)]);
}

static void search_clusters(sweep *ball) {
    const cz_clusters *all = &ball->mesh->clusters;
    const cz_cluster *nodes = all->nodes.data;
    const cz_floats3 ends[] = {cz_f3_all(ball->from), cz_f3_all(ball->to)};
    const double rounding =
        CZ_FLOAT_ROUNDING *
        cz_length(cz_add(cz_add(cz_abs(nodes->centre), nodes->half), cz_scale(ball->half, 2)));
    int stack[CZ_BVH_MAX_DEPTH];
    stack[0] = 0;
    for (int height = 1; height > 0;) {
        const cz_cluster *node = &nodes[stack[--height]];
        for (int i = node->faces.first; i < node->faces.end; i++)
            sift_faces(ball, &all->faces.data[i], ends, rounding);
        for (int k = 0; node->children && k < 2; k++) {
            stack[height] = node->children + k;
            height += is_in_the_way(ball, &nodes[node->children + k]);
        }
    }
}

bool cz_shape_sweep(const cz_placed_shape *before, const cz_placed_shape *after, cz_vec3 from,
                    cz_vec3 to, double radius, cz_sweep_hit *hit) {
    const cz_contact_mesh *mesh = &after->shape->exact;
    sweep ball;
    ball.mesh = mesh;
    ball.from = into_mesh(before, from);
    ball.to = into_mesh(after, to);
    ball.way = cz_sub(ball.to, ball.from);
    ball.centre = cz_add_scaled(ball.from, ball.way, 0.5);
    ball.half = cz_add_scaled(cz_v3(radius, radius, radius), cz_abs(ball.way), 0.5);
    if (mesh->clusters.nodes.count == 0 || !is_in_the_way(&ball, mesh->clusters.nodes.data))
        return false;
    // On a way that is shorter than its radius, the ball cannot pass a face without overlapping it.
    ball.is_long = cz_length_squared(ball.way) > radius * radius;
    ball.ray = (cz_ray_hit){-1, 1};
    ball.closest = (cz_closest){.distance = radius, .triangle = -1};
    search_clusters(&ball);

    cz_vec3 point,
        normal = ball.ray.triangle < 0 ? ball.way : mesh->faces[ball.ray.triangle].normal;
    const bool enters = cz_dot(normal, ball.way) < 0;
    if (ball.ray.triangle >= 0 && (enters || !mesh->closed)) {
        point = cz_add_scaled(ball.from, ball.way, ball.ray.distance);
        normal = enters ? normal : cz_negate(normal);
    } else if (ball.closest.triangle >= 0) {
        point = ball.closest.point;
        normal = cz_contact_mesh_side(mesh, ball.to, &ball.closest).normal;
        ball.ray.distance = 1;
    } else {
        return false;
    }
    *hit = (cz_sweep_hit){ball.ray.distance, out_of_mesh(after, point),
                          cz_mat3_apply(after->axes, normal), out_of_mesh(after, ball.from)};
    return true;
}

double cz_shape_way_through(const cz_shape *shape, cz_vec3 point, cz_vec3 direction) {
    const double longest = cz_box_diagonal(shape->bounds), skin = 1e-4 * shape->thickness;
    // A little askew, since a ray does not see a face that it meets exactly on an edge.
    const cz_vec3 way =
        cz_add(cz_mat3_apply_transposed(shape->axes, direction), cz_v3(1.3e-6, -0.7e-6, 0.4e-6));
    const cz_vec3 start = cz_add_scaled(cz_shape_from_rest(shape, point), way, skin);
    const cz_ray_hit hit =
        cz_first_hit(&shape->exact.surface, &shape->exact.bvh, start, way, longest);
    return hit.triangle < 0 ? 0 : skin + hit.distance;
}

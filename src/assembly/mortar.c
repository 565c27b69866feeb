// Draws what fills the joints. The smaller side of each carries it, until that comes loose.
#include "assembly/structures.h"

// A narrower joint is not seen, in metres.
static const double NARROWEST = 5e-4;
// The filling stops this share of its width short of a face of the wall.
static const double RAKED = 0.2;
// An outline with this many times the area of its patch would cover a hole or a notch.
static const double HOLLOW = 1.1;

static bool holds_point(const cz_world *world, int id, cz_vec3 point, double reach) {
    cz_shape_distance found;
    return id == CZ_FLOOR ||
           (cz_shape_distance_to(world->fragments.data[id].shape,
                                 cz_pose_apply(cz_pose_inverse(cz_world_pose(world, id)), point),
                                 reach, &found) &&
            found.distance < 0);
}

// How far a side of the outline is moved outward. Where only one part ends, the joint meets
// another, and fills half of their crossing.
static double overhang(const cz_world *world, const int ids[2], const cz_patch *patch,
                       cz_vec3 middle, cz_vec3 outward) {
    const cz_vec3 beyond = cz_add_scaled(middle, outward, patch->width / 2);
    int going_on = 0;
    for (int k = 0; k < 2; k++)
        going_on += holds_point(
            world, ids[k], cz_add_scaled(beyond, patch->normal, k ? patch->width : -patch->width),
            2 * patch->width);
    return patch->width * (going_on == 0 ? -RAKED : going_on == 1 ? 0.5 : 0);
}

static cz_convex_polygon shape_outline(const cz_world *world, const int ids[2],
                                       const cz_facing *facing) {
    const cz_convex_polygon *outline = &facing->outline;
    cz_vec3 outward[CZ_COUNT_OF(outline->corners)];
    double shifts[CZ_COUNT_OF(outline->corners)];
    for (int i = 0; i < outline->count; i++) {
        const cz_vec3 from = outline->corners[i], to = outline->corners[(i + 1) % outline->count];
        outward[i] = cz_normalize(cz_cross(cz_sub(to, from), facing->patch.normal));
        shifts[i] = overhang(world, ids, &facing->patch, cz_lerp(from, to, 0.5), outward[i]);
    }
    cz_convex_polygon shaped = *outline;
    for (int i = 0; i < outline->count; i++) {
        // Exact at a right angle, and never far out at any other.
        const int before = (i + outline->count - 1) % outline->count;
        const cz_vec3 shift =
            cz_add_scaled(cz_scale(outward[i], shifts[i]), outward[before], shifts[before]);
        shaped.corners[i] = cz_add_scaled(outline->corners[i], shift,
                                          1 / (1 + cz_max(cz_dot(outward[i], outward[before]), 0)));
    }
    return shaped;
}

static bool is_drawn(const cz_facing *facing) {
    const cz_patch *patch = &facing->patch;
    const cz_vec3 *corners = facing->outline.corners;
    double area = 0;
    for (int i = 2; i < facing->outline.count; i++)
        area += cz_dot(cz_cross(cz_sub(corners[i - 1], corners[0]), cz_sub(corners[i], corners[0])),
                       patch->normal) /
                2;
    return patch->width >= NARROWEST && area > 0 && area < HOLLOW * patch->area &&
           cz_min(cz_length(patch->half_sides[0]), cz_length(patch->half_sides[1])) >
               RAKED * patch->width;
}

static double bulk_of(const cz_world *world, int id) {
    return id == CZ_FLOOR || isinf(world->fragments.data[id].rigid.mass)
               ? INFINITY
               : world->fragments.data[id].volume;
}

void cz_fill_joint(const cz_world *world, const int ids[2], const cz_facing *facing,
                   cz_surface *fillings) {
    if (!is_drawn(facing))
        return;
    const int carrier = ids[bulk_of(world, ids[1]) < bulk_of(world, ids[0])];
    const cz_convex_polygon outline = shape_outline(world, ids, facing);
    const cz_pose to_rest = cz_pose_inverse(cz_world_pose(world, carrier));
    cz_surface *filling = &fillings[carrier];
    cz_add_mantle(filling, filling->points.count, 2, outline.count);
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0; i < outline.count; i++)
            cz_push(&filling->points,
                    cz_pose_apply(to_rest, cz_add_scaled(outline.corners[i], facing->patch.normal,
                                                         side * facing->patch.width / 2)));
}

bool cz_add_fillings(cz_world *world, cz_surface *fillings, int count, cz_task *task) {
    bool ok = true;
    for (int id = 0; id < count; id++) {
        const int body = world->fragments.data[id].body;
        if (ok && fillings[id].points.count > 0) {
            cz_surface_compute_normals(&fillings[id], CZ_CREASE_ANGLE);
            ok = cz_add_inlay(world,
                              (cz_inlay){.body = body,
                                         .record = cz_mortar_record(world->scene, body),
                                         .carrier = id},
                              &fillings[id], task);
        }
        cz_surface_free(&fillings[id]);
    }
    return ok;
}

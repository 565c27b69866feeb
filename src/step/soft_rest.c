#include "step/soft_rest.h"

#include "base/map.h"
#include "material/tuning.h"

// A still solid stays within this share of its size, for this many times sqrt(size / g).
static const double STILL_SHARE = 1e-3, STILL_SWING = 3;

// The rigid fragments that reach into a box.
static cz_int_array bodies_in(const cz_world *world, cz_box box) {
    cz_neighbours near = {0};
    cz_neighbours_gather(&near, world, box, NULL, 0);
    cz_int_array ids = {0};
    for (int i = 0; i < near.ids.count; i++)
        if (near.ids.data[i] != CZ_FLOOR)
            cz_push(&ids, near.ids.data[i]);
    cz_neighbours_free(&near);
    return ids;
}

static uint64_t company_of(const cz_soft_rest *rest, const cz_world *world) {
    cz_int_array ids = bodies_in(world, rest->reach);
    uint64_t company = 0;
    for (int i = 0; i < ids.count; i++)
        company = cz_mix_bits(company + 1 + (uint64_t)ids.data[i]);
    cz_array_free(&ids);
    return company;
}

static bool is_driven(const cz_constraints *constraints, double time) {
    for (int i = 0; i < constraints->list.count; i++) {
        const cz_constraint *one = &constraints->list.data[i].constraint;
        if (((cz_constraint_drives(one) || cz_constraint_loads(one)) && time < one->stop) ||
            (isfinite(one->release) && time <= one->release))
            return true;
    }
    return false;
}

bool cz_soft_rest_watch(cz_soft_rest *rest, const cz_world *world, const cz_promoted *promoted) {
    const cz_fem_body *body = &promoted->solid->body;
    const double size = cz_box_longest_side(rest->reach);
    cz_vec3_array points = {0};
    for (int node = 0; node < body->nodes.count; node++)
        cz_push(&points, cz_fem_position(body, node));
    cz_int_array ids = bodies_in(world, rest->reach);
    for (int i = 0; i < ids.count; i++) {
        const cz_box bounds = cz_shape_bounds(world->fragments.data[ids.data[i]].shape);
        const cz_pose pose = cz_world_pose(world, ids.data[i]);
        cz_push(&points, cz_pose_apply(pose, bounds.low));
        cz_push(&points, cz_pose_apply(pose, bounds.high));
    }
    cz_array_free(&ids);
    bool still = points.count == rest->anchors.count &&
                 !is_driven(&promoted->solid->constraints, world->time);
    for (int i = 0; still && i < points.count; i++)
        still = cz_distance_squared(points.data[i], rest->anchors.data[i]) <
                cz_square(STILL_SHARE * size);
    cz_array_free(still ? &points : &rest->anchors);
    if (!still) {
        rest->anchors = points;
        rest->since = world->time;
    }
    return world->time - rest->since > STILL_SWING * sqrt(size / CZ_EARTH_GRAVITY);
}

void cz_soft_rest_fall_asleep(cz_soft_rest *rest, cz_world *world, cz_fem_body *body) {
    for (int node = 0; node < body->nodes.count; node++)
        body->velocities[node].vector = cz_v3(0, 0, 0);
    cz_int_array ids = bodies_in(world, rest->reach);
    for (int i = 0; i < ids.count; i++)
        cz_rigid_put_to_sleep(world->rigid, world->fragments.data[ids.data[i]].rigid_id);
    cz_array_free(&ids);
    rest->company = company_of(rest, world);
}

bool cz_soft_rest_is_stirred(const cz_soft_rest *rest, const cz_world *world, double travel) {
    bool stirred = company_of(rest, world) != rest->company;
    cz_int_array ids = bodies_in(world, cz_box_grow(rest->reach, travel));
    for (int i = 0; i < ids.count; i++)
        stirred |= !cz_rigid_is_asleep(world->rigid, world->fragments.data[ids.data[i]].rigid_id);
    cz_array_free(&ids);
    return stirred;
}

void cz_archive_soft_rest(cz_archive *archive, cz_soft_rest *rest) {
    CZ_ARCHIVES_ALL_OF(cz_soft_rest, 88);
    cz_archive_array(archive, &rest->anchors);
    cz_archive_value(archive, &rest->since);
    cz_archive_value(archive, &rest->reach);
    cz_archive_value(archive, &rest->company);
    cz_archive_value(archive, &rest->asleep);
}

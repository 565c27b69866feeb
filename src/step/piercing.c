#include "step/piercing.h"

#include "material/tuning.h"

// The wall is thin if the way through it is at most this many of the striker's radii.
static const double THIN_RADII = 4;

static cz_vec3 velocity_at(const cz_world *world, int id, cz_vec3 point) {
    if (id == CZ_FLOOR)
        return cz_v3(0, 0, 0);
    const cz_motion motion = cz_world_motion(world, id);
    return cz_motion_velocity_at(&motion, point);
}

// The width of the striker across its path.
static double calibre_of(const cz_world *world, int id, cz_vec3 velocity) {
    const cz_fragment *striker = &world->fragments.data[id];
    const cz_vec3 path =
        cz_rotate(cz_quat_inverse(cz_world_motion(world, id).rotation), cz_normalize(velocity));
    double radius = 0;
    for (int i = 0; i < striker->solid.points.count; i++)
        radius = cz_max(radius, cz_length(cz_cross(path, cz_sub(striker->solid.points.data[i],
                                                                striker->rigid.centre))));
    return 2 * radius;
}

bool cz_strike_shells(const cz_world *world, const cz_promotion *promotion,
                      const cz_promoted *promoted, int count, cz_obstacle *striker) {
    const cz_vec3 point = promotion->point,
                  velocity = cz_sub(velocity_at(world, promotion->striker, point),
                                    velocity_at(world, promotion->fragment, point));
    for (int i = 0; i < count; i++)
        if (promoted[i].solid->failure.star)
            promoted[i].solid->failure.star->blow =
                (cz_wall_blow){point, cz_scale(velocity, 1 - 2 * i), 0};
    const cz_failure *failure = &promoted->solid->failure;
    if (!failure->curves || promotion->mutual || promotion->linked || striker->inverse_mass == 0)
        return false;
    const cz_vec3 centre = striker->motion.position;
    const cz_punch punch = {cz_add_scaled(centre, velocity,
                                          cz_dot(cz_sub(point, centre), promotion->normal) /
                                              cz_dot(velocity, promotion->normal)),
                            1 / striker->inverse_mass,
                            calibre_of(world, promotion->striker, velocity)};
    const cz_vec3 change = cz_star_punch(failure->star, failure->curves, &punch, world->time);
    striker->motion.velocity = cz_add(striker->motion.velocity, change);
    striker->impulse = cz_scale(change, 1 / striker->inverse_mass);
    return cz_length(change) > 0;
}

cz_piercing cz_foresee_piercing(const cz_world *world, const cz_promotion *promotion,
                                const cz_star *star) {
    if (!promotion || promotion->mutual || promotion->striker == CZ_FLOOR)
        return (cz_piercing){0};
    const cz_fragment *wall = &world->fragments.data[promotion->fragment];
    const cz_fragment *striker = &world->fragments.data[promotion->striker];
    const cz_body_state *body = &world->bodies.data[wall->body];
    cz_piercing piercing = {.striker = promotion->striker,
                            .body = wall->body,
                            .striker_motion = cz_world_motion(world, promotion->striker),
                            .wall_motion = cz_world_motion(world, promotion->fragment)};
    const double speed =
        cz_distance(piercing.striker_motion.velocity,
                    cz_motion_velocity_at(&piercing.wall_motion, promotion->point));
    const double radius = cz_shape_radius(striker->shape, striker->rigid.centre),
                 mass = striker->rigid.mass;
    const double depth = 2 * wall->volume / wall->area * cz_max(1, speed / promotion->speed);
    const double plug = CZ_PI * radius * radius * depth;
    const double work = body->material.tensile_strength * 2 * CZ_PI * radius * depth * depth;
    const double shared_speed = speed * mass / (mass + body->material.density * plug);
    if (star) // whose event has settled the speeds
        piercing.way =
            star->blow.calibre > 0 ? 2 * (depth + radius * cz_max(1, speed / promotion->speed)) : 0;
    else if (isfinite(mass) && !striker->hold.fast && depth < THIN_RADII * radius &&
             plug < body->settings->min_piece * body->volume &&
             mass * cz_square(shared_speed) / 2 > CZ_PLUG_SURPLUS * work) {
        piercing.speed_lost = speed - sqrt(cz_square(shared_speed) - 2 * work / mass);
        piercing.way = 2 * (depth + radius * cz_max(1, speed / promotion->speed));
    }
    return piercing;
}

void cz_world_pierce(cz_world *world, const cz_piercing *piercing, int first_child) {
    if (piercing->way == 0)
        return;
    const cz_motion before = piercing->striker_motion,
                    after = cz_world_motion(world, piercing->striker);
    const double share =
        piercing->speed_lost == 0
            ? 1
            : cz_min(1, piercing->speed_lost / cz_distance(before.velocity, after.velocity));
    for (int id = first_child; id < world->fragments.count; id++) {
        const cz_fragment *piece = &world->fragments.data[id];
        if (piece->body != piercing->body || piece->hold.fast || !cz_fragment_is_rigid(piece))
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        cz_rigid_set_velocity(
            world->rigid, piece->rigid_id,
            cz_lerp(cz_motion_velocity_at(&piercing->wall_motion, motion.position), motion.velocity,
                    share),
            cz_lerp(piercing->wall_motion.spin, motion.spin, share));
    }
    const int striker = world->fragments.data[piercing->striker].rigid_id;
    const cz_vec3 velocity = cz_lerp(before.velocity, after.velocity, share);
    cz_rigid_set_velocity(world->rigid, striker, velocity, cz_lerp(before.spin, after.spin, share));
    cz_rigid_let_through(world->rigid, striker, piercing->body,
                         piercing->way / cz_distance(velocity, piercing->wall_motion.velocity));
}

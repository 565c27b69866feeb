#include "step/piercing.h"

#include "step/penetration.h"

bool cz_strike_shells(const cz_world *world, const cz_promotion *promotion,
                      const cz_promoted *promoted, int count, cz_obstacle *striker) {
    const cz_vec3 point = promotion->point, velocity = cz_world_approach(world, promotion->fragment,
                                                                         promotion->striker, point);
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
                            cz_world_calibre(world, promotion->striker, velocity)};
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
    const cz_penetration shot = cz_world_penetration(world, promotion->fragment, promotion->striker,
                                                     promotion->point, promotion->normal);
    const double plug = CZ_PI * cz_square(shot.calibre / 2) * shot.way,
                 slant = cz_max(1, shot.speed / promotion->speed),
                 radius = cz_shape_radius(striker->shape, striker->rigid.centre);
    // A star's event has settled the speeds.
    if (star ? star->blow.calibre > 0
             : shot.exit_speed > 0 && plug < body->settings->min_piece * body->volume) {
        piercing.speed_lost = star ? 0 : shot.speed - shot.exit_speed;
        const double depth = star ? 4 * slant * wall->volume / wall->area : shot.way;
        piercing.way = depth + 2 * slant * radius;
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

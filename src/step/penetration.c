// Over its cross-section, the striker feels the strength R of the confined matter and the drag of
// pushing that aside, R + rho v^2 / 2.
#include "step/penetration.h"

#include "collide/sweep.h"

// Dense matter splits and flakes long before it crushes: at this many times its tensile strength.
static const double FLAKING_RATIO = 30;
// Confined matter bears this many times the stress at which it yields or is crushed when free.
static const double CONFINEMENT = 3;
// Brittle matter breaks out ahead of the striker, over the last of its way and up to this share.
static const double BREAKOUT = 0.3;
// A striker is slowed as it enters, so one that only just gets through keeps this share of its
// speed.
static const double SLOWEST_EXIT = 0.1;
// A striker glances off if its path has less than this cosine to the normal.
static const double GLANCING = 0.35;

static bool crumbles(const cz_material *material) {
    return !cz_material_is_ductile(material) && material->anisotropy == 1;
}

double cz_hardness(const cz_material *material) {
    if (crumbles(material))
        return cz_min(cz_material_crushing_ratio(material), FLAKING_RATIO) *
               material->tensile_strength;
    return cz_material_is_ductile(material)
               ? CONFINEMENT * sqrt(6.0) * material->mu * material->yield_strain
               : material->tensile_strength;
}

static cz_vec3 velocity_at(const cz_world *world, int id, cz_vec3 point) {
    if (id == CZ_FLOOR)
        return cz_v3(0, 0, 0);
    const cz_motion motion = cz_world_motion(world, id);
    return cz_motion_velocity_at(&motion, point);
}

cz_vec3 cz_world_approach(const cz_world *world, int id, int striker, cz_vec3 point) {
    return cz_sub(velocity_at(world, striker, point), velocity_at(world, id, point));
}

double cz_world_calibre(const cz_world *world, int id, cz_vec3 path) {
    const cz_fragment *striker = &world->fragments.data[id];
    path = cz_rotate(cz_quat_inverse(cz_world_motion(world, id).rotation), cz_normalize(path));
    double radius = 0;
    for (int i = 0; i < striker->solid.points.count; i++)
        radius = cz_max(radius, cz_length(cz_cross(path, cz_sub(striker->solid.points.data[i],
                                                                striker->rigid.centre))));
    return 2 * radius;
}

cz_penetration cz_world_penetration(const cz_world *world, int id, int striker, cz_vec3 point,
                                    cz_vec3 normal) {
    const cz_vec3 centre = cz_world_motion(world, striker).position,
                  velocity = cz_world_approach(world, id, striker, centre);
    cz_penetration result = {.path = cz_normalize(velocity), .speed = cz_length(velocity)};
    const double cosine = cz_dot(result.path, normal),
                 mass = world->fragments.data[striker].rigid.mass;
    if (cosine < GLANCING || !isfinite(mass) || world->fragments.data[striker].hold.fast)
        return result;
    result.calibre = cz_world_calibre(world, striker, result.path);
    const cz_shape *shape = world->fragments.data[id].shape;
    const cz_pose pose = cz_world_pose(world, id), back = cz_pose_inverse(pose);
    const cz_vec3 ahead = cz_pose_apply(
        back, cz_add_scaled(centre, result.path, cz_dot(cz_sub(point, centre), normal) / cosine));
    cz_shape_distance near;
    if (!cz_shape_distance_to(shape, ahead, cz_distance(point, centre), &near))
        return result;
    const cz_vec3 entry = cz_add_scaled(ahead, near.normal, -near.distance);
    result.entry = cz_pose_apply(pose, entry);
    result.way = cz_shape_way_through(shape, entry, cz_rotate(back.rotation, result.path));

    const cz_material *material = &cz_world_body_of(world, id)->material;
    const double strength = cz_hardness(material) * (crumbles(material) ? CONFINEMENT : 1),
                 creep = 2 * strength / material->density, // the speed squared of as much drag
        length = mass / (material->density * CZ_PI * cz_square(result.calibre / 2)),
                 resisted = result.way * (crumbles(material) ? 1 - BREAKOUT : 1),
                 left = (cz_square(result.speed) + creep) * exp(-resisted / length) - creep;
    result.exit_speed =
        result.way > 0 && left > 0 ? cz_max(sqrt(left), SLOWEST_EXIT * result.speed) : 0;
    result.depth = left > 0 ? result.way : length * log1p(cz_square(result.speed) / creep);
    return result;
}

// The striker meets only the matter near it at first: a few cubes of the body's thickness there.
// What the two lose in that plastic collision crushes its own volume at the crushing strength. A
// light striker loses all, so its crater does not depend on the body's size or mesh.
#include "step/crushing.h"

#include "collide/sweep.h"
#include "debris/crater.h"
#include "step/promotion.h"
#include "world/debris.h"

// The cubes of its thickness that take up a blow at first.
static const double NEARBY_CUBES = 3;
// A striker with less than this share of their mass is spent in the crater.
static const double LIGHT_SHARE = 0.01;
// A striker is small if its radius is less than these shares of the body's thickness and size.
static const double THICKNESS_SHARE = 0.7, SIZE_SHARE = 0.25;
// A smaller crater would not be seen, in metres of radius.
static const double LEAST_RADIUS = 1.5e-3;
// A crater that is deeper than this share of the thickness does not stop its striker.
static const double DEEPEST = 0.4;
// The share of a crater's energy that goes into the body as waves. It is chosen for the picture.
static const double WAVE_SHARE = 0.02;
// Less does in a wall that is thinner than this many of the crater's radii.
static const double VENTING = 3;
// The tets cannot make a hole for a striker that is less than this many edges wide.
static const double RESOLVED_CALIBRE = 2;

static bool can_be_crushed(const cz_world *world, int id) {
    const cz_body_state *body = cz_world_body_of(world, id);
    const cz_scene_body *settings = body->settings;
    return cz_solver_breaks(settings->solver) &&
           cz_world_sheds(world, world->fragments.data[id].body) &&
           isfinite(body->material.tensile_strength) && body->material.anisotropy == 1 &&
           (settings->break_frame == CZ_UNSET || body->cued) && cz_world_is_major(world, id) &&
           world->time >= world->fragments.data[id].cooldown.crushed_until;
}

// The most that the striker can press with: by Hertz's law for a ball, and no more than its own
// hardness or the pressure of its flow.
static double contact_pressure(const cz_material *target, const cz_material *striker, double radius,
                               const cz_crushing *blow) {
    const double modulus = 1 / (1 / cz_material_young(target) + 1 / cz_material_young(striker)),
                 energy = blow->mass * cz_square(blow->speed) / 2,
                 dent = pow(15 * energy / (8 * modulus * sqrt(radius)), 0.4);
    return cz_min(2 / CZ_PI * modulus * sqrt(dent / radius),
                  cz_hardness(striker) + striker->density * cz_square(blow->speed) / 2);
}

// Moves the blow's point onto the surface, and returns the way through the fragment from there.
static double probe(const cz_world *world, cz_crushing *blow, double reach) {
    const cz_shape *shape = world->fragments.data[blow->fragment].shape;
    const cz_pose pose = cz_world_pose(world, blow->fragment), back = cz_pose_inverse(pose);
    const cz_vec3 point = cz_pose_apply(back, blow->point);
    cz_shape_distance near;
    if (!cz_shape_distance_to(shape, point, reach, &near))
        return 0;
    const cz_vec3 foot = cz_add_scaled(point, near.normal, -near.distance);
    blow->point = cz_pose_apply(pose, foot);
    return cz_shape_way_through(shape, foot, cz_rotate(back.rotation, blow->normal));
}

// Wood and metal are holed at once. Brittle matter that gets no crater first has its chance to
// break.
static bool find_bore(const cz_world *world, cz_crushing *blow) {
    const cz_fragment *target = &world->fragments.data[blow->fragment],
                      *striker = &world->fragments.data[blow->striker];
    const cz_body_state *body = &world->bodies.data[target->body];
    const double energy = blow->mass * cz_square(blow->speed) / 2;
    const bool tough = cz_material_is_ductile(&body->material) || body->material.anisotropy > 1;
    if (!cz_solver_breaks(body->settings->solver) || cz_material_is_soft(&body->material) ||
        energy < cz_hardness(&body->material) * pow(cz_shape_thickness(striker->shape), 3) ||
        !cz_world_may_split(world, blow->fragment) || body->settings->pieces != CZ_UNSET ||
        world->time < target->cooldown.unholed_until ||
        (!tough && cz_world_would_promote(world, blow->fragment, blow->speed, energy)))
        return false;
    const cz_penetration bore =
        cz_world_penetration(world, blow->fragment, blow->striker, blow->point, blow->normal);
    if (bore.calibre > RESOLVED_CALIBRE * cz_fragment_edge(target) ||
        !(bore.exit_speed > 0 || (tough && bore.depth > bore.calibre / 2)))
        return false;
    blow->bore = bore;
    return true;
}

static bool find_crater(const cz_world *world, const cz_impact *impact, cz_crushing *found) {
    cz_crushing blow = *found;
    if (!can_be_crushed(world, blow.fragment))
        return false;
    const cz_fragment *target = &world->fragments.data[blow.fragment],
                      *striker = &world->fragments.data[blow.striker];
    const cz_body_state *body = &world->bodies.data[target->body];
    const cz_motion motion = cz_world_motion(world, blow.striker);
    const double strength = cz_hardness(&body->material),
                 radius = 1.5 * cz_shape_thickness(striker->shape), // of a ball
        energy = blow.mass * cz_square(blow.speed) / 2;
    if (radius > SIZE_SHARE * body->size ||
        cz_dot(cz_motion_velocity_at(&motion, blow.point), blow.normal) < blow.speed / 2 ||
        cz_crater_radius(energy / strength) < LEAST_RADIUS ||
        contact_pressure(&body->material, &cz_world_body_of(world, blow.striker)->material, radius,
                         &blow) < strength)
        return false;
    const double thickness = probe(world, &blow, fabs(impact->contact.gap) + radius),
                 nearby = cz_min(NEARBY_CUBES * pow(thickness, 3), target->volume) *
                          body->material.density;
    blow.volume = energy * nearby / (nearby + blow.mass) / strength;
    if (radius > THICKNESS_SHARE * thickness || cz_crater_radius(blow.volume) < LEAST_RADIUS ||
        cz_crater_depth(blow.volume) > thickness)
        return false;
    const double excess = cz_crater_depth(blow.volume) / (DEEPEST * thickness);
    blow.volume /= pow(cz_max(excess, 1), 3);
    const cz_penetration shot =
        cz_world_penetration(world, blow.fragment, blow.striker, blow.point, blow.normal);
    blow.spent = excess < 1 && striker->rigid.mass < LIGHT_SHARE * nearby && !striker->hold.fast &&
                 body->settings->pieces == CZ_UNSET && shot.exit_speed == 0;
    if (shot.calibre > 0 && shot.calibre <= RESOLVED_CALIBRE * cz_fragment_edge(target) &&
        body->settings->pieces == CZ_UNSET && (blow.spent || shot.exit_speed > 0)) {
        blow.bore = blow.spent ? blow.bore : shot;
        blow.waves = WAVE_SHARE * blow.volume * strength *
                     cz_min(1, cz_square(thickness / (VENTING * cz_crater_radius(blow.volume))));
    }
    *found = blow;
    return true;
}

// `side` is 1 for the impact's first body and -1 for its second.
static cz_crushing consider(const cz_world *world, const cz_impact *impact, int side) {
    const cz_crushing none = {.fragment = -1, .delay = INFINITY};
    cz_crushing blow = {
        .fragment = cz_world_owner(world, side > 0 ? impact->pair.a : impact->pair.b),
        .striker = cz_world_owner(world, side > 0 ? impact->pair.b : impact->pair.a),
        .point = impact->contact.point,
        .normal = cz_scale(impact->contact.normal, side),
        .speed = impact->contact.closing_speed,
        .mass = impact->mass};
    if (blow.fragment == CZ_FLOOR || blow.striker == CZ_FLOOR || impact->jammed ||
        !isfinite(blow.mass) || !(blow.speed > 0) ||
        world->fragments.data[blow.fragment].body == world->fragments.data[blow.striker].body ||
        !(find_crater(world, impact, &blow) || find_bore(world, &blow)))
        return none;
    blow.delay = cz_world_time_to_touch(world, blow.fragment, &impact->contact);
    return blow;
}

cz_crushing cz_world_next_crushing(const cz_world *world, const cz_rigid_step *step) {
    cz_crushing first = {.fragment = -1, .delay = INFINITY};
    for (int i = 0; i < 2 * step->impact_count; i++) {
        const cz_crushing blow = consider(world, &step->impacts[i / 2], i % 2 ? -1 : 1);
        if (blow.delay < first.delay)
            first = blow;
    }
    return first;
}

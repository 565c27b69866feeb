#include "direct/cue.h"

#include "geom/closest.h"
#include "material/tuning.h"

// The kick spreads over at least this many tet edges.
static const double LEAST_SPREAD = 2;
// The outward speed at that distance, over the inward one. Without it a solid body only chips.
static const double WEDGE = 1.5;
// A fragment's size away from the blow, it is this many times as strong as under it.
static const double FAR_STRENGTH = 6;
// The pieces part with at most the energy that would lift them by this share of their parent's
// size on Earth. The break then opens within a few frames at any scale, and does not explode.
static const double SCATTER_HEIGHT = 0.1;
// Without an event, the pieces of an impact part with this share of its energy, over this share of
// their parent's size.
static const double IMPACT_SCATTER = 0.08, IMPACT_SPREAD = 0.6;
// A `break_point` further from the body than this share of its size is likely a slip.
static const double FAR_POINT = 0.25;

int cz_cue_sample(int frame) {
    return frame == CZ_UNSET
               ? -1
               : cz_max_int(1, (frame - 1) * CZ_SAMPLES_PER_FRAME - CZ_SAMPLES_PER_FRAME / 2);
}

static cz_closest closest_point(const cz_surface *surface, cz_vec3 point) {
    cz_bvh bvh = cz_bvh_of_surface(surface);
    const cz_closest closest = cz_closest_on_surface(surface, &bvh, point, INFINITY);
    cz_bvh_free(&bvh);
    return closest;
}

void cz_blow_check(const cz_body_state *body, cz_task *task) {
    const cz_vec3 point = body->settings->break_point;
    if (!cz_is_finite(point))
        return;
    const cz_vec3 at_rest = cz_pose_apply(cz_pose_inverse(body->start), point);
    const cz_surface *skin = body->geometry.skin;
    if (cz_box_distance_squared(cz_surface_bounds(skin), at_rest) <
        cz_square(FAR_POINT * body->size))
        return;
    const cz_vec3 near = cz_pose_apply(body->start, closest_point(skin, at_rest).point);
    cz_warn(task,
            "the break_point of body '%s' is %.2g m away from it, so it is struck at %.3g %.3g "
            "%.3g; give the point in the world, as the body stands on frame 1",
            body->settings->name, cz_distance(near, point), near.x, near.y, near.z);
}

// It fades over `near`.
static cz_vec3 wedge_kick(const cz_shock *blow, cz_vec3 point) {
    const cz_vec3 offset = cz_scale(cz_sub(point, blow->point), 1 / blow->near);
    const cz_vec3 across = cz_add_scaled(offset, blow->direction, -cz_dot(offset, blow->direction));
    return cz_scale(cz_add_scaled(blow->direction, across, WEDGE),
                    blow->speed * exp(-cz_length_squared(offset)));
}

// The blow's waves would otherwise crack the far side as finely.
static double rising_strength(const cz_shock *blow, cz_vec3 point) {
    return pow(FAR_STRENGTH, cz_distance(point, blow->point) / blow->far - 0.5);
}

cz_shock cz_blow_aim(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *state = cz_world_body_of(world, id);
    const cz_vec3 given = state->settings->break_point;
    const cz_vec3 at_rest = cz_is_finite(given)
                                ? cz_pose_apply(cz_pose_inverse(state->start), given)
                                : fragment->rigid.centre;
    const cz_closest hit = closest_point(&fragment->solid, at_rest);
    const cz_vec3 outward = cz_normalize(cz_surface_area_normal(&fragment->solid, hit.triangle));
    const cz_motion motion = cz_world_motion(world, id);
    const cz_pose pose = cz_motion_pose(&motion, fragment->rigid.centre);
    const double size = cz_box_longest_side(cz_surface_bounds(&fragment->solid));
    return (cz_shock){.kick = wedge_kick,
                      .strength = rising_strength,
                      .point = cz_pose_apply(pose, hit.point),
                      .direction = cz_rotate(pose.rotation, cz_negate(outward)),
                      .speed = CZ_BLOW_SPEED,
                      .near =
                          cz_max(CZ_BLOW_SPREAD * size, LEAST_SPREAD * cz_fragment_edge(fragment)),
                      .far = size,
                      .energy = fragment->rigid.mass * CZ_EARTH_GRAVITY * SCATTER_HEIGHT * size};
}

cz_shock cz_blow_of_impact(const cz_world *world, int id, cz_vec3 point, cz_vec3 inward,
                           double speed, double energy) {
    const double size = cz_box_longest_side(cz_shape_bounds(world->fragments.data[id].shape));
    return (cz_shock){.kick = wedge_kick,
                      .point = point,
                      .direction = inward,
                      .speed = speed,
                      .near = IMPACT_SPREAD * size,
                      .energy = IMPACT_SCATTER * energy};
}

static double even_strength(const cz_shock *blow, cz_vec3 point) {
    (void)blow, (void)point;
    return 1;
}

// In a half-space, the kick has very nearly the energy of a cube of its spread at its speed
// squared.
cz_shock cz_blow_of_crater(const cz_world *world, int id, cz_vec3 point, cz_vec3 inward,
                           double radius, double energy) {
    const double spread =
        cz_max(radius, LEAST_SPREAD * cz_fragment_edge(&world->fragments.data[id]));
    return (cz_shock){
        .kick = wedge_kick,
        .strength = even_strength,
        .point = point,
        .direction = inward,
        .speed = sqrt(energy / (cz_world_body_of(world, id)->material.density * pow(spread, 3))),
        .near = spread,
        .energy = energy};
}

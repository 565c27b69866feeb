#include "world/constraints.h"

#include "world/animation.h"
#include "world/guides.h"

// A load is sudden if it rises within this many transits of a wave. The wave of a drive must carry
// this share of the strength, and a traction, which it doubles for good, this other.
static const double SUDDEN_TRANSITS = 10, NOTICEABLE_WAVE = 0.1, NOTICEABLE_TRACTION = 0.02;

bool cz_constraint_reaches(const cz_constraint *constraint, cz_pose origin, const cz_tetmesh *mesh,
                           const cz_surface *skin) {
    const cz_vec3_array *points = mesh->nodes.count ? &mesh->nodes : &skin->points;
    for (int i = 0; i < points->count; i++)
        if (cz_zone_contains(&constraint->zone, cz_pose_apply(origin, points->data[i])))
            return true;
    // A plain box has points only at its corners.
    const cz_vec3 centre =
        cz_pose_apply(cz_pose_inverse(origin), constraint->zone.pose.translation);
    const cz_vec3 half = constraint->zone.half_sizes;
    return !mesh->nodes.count && cz_box_distance_squared(cz_surface_bounds(skin), centre) <=
                                     cz_square(cz_min(half.x, cz_min(half.y, half.z)));
}

static bool move_alike(const cz_constraint *a, const cz_constraint *b) {
    if (!cz_constraint_drives(a) || !cz_constraint_drives(b))
        return cz_constraint_drives(a) == cz_constraint_drives(b);
    if (a->path || b->path)
        return a->path == b->path;
    const cz_vec3 apart = cz_sub(a->zone.pose.translation, b->zone.pose.translation);
    return cz_vec3_equal(a->velocity, b->velocity) && cz_vec3_equal(a->spin, b->spin) &&
           cz_length(cz_cross(apart, a->spin)) == 0 && a->start == b->start && a->ramp == b->ramp &&
           a->stop == b->stop;
}

// What a fragment's constraints add up to. The sets have a bit for each constraint of the body.
typedef struct constraint_sum {
    const cz_constraint *leader; // the first that holds it, or NULL
    bool opposed;                // another moves differently
    cz_vec3 axes;                // above 0 where any holds
    uint64_t drives, loads, partial;
} constraint_sum;

static constraint_sum sum_constraints(const cz_world *world, const cz_fragment *fragment) {
    const cz_body_state *body = &world->bodies.data[fragment->body];
    constraint_sum sum = {0};
    // Its regions wait until the fragment is no longer carried.
    for (int i = 0; !fragment->hold.path && i < body->constraints.count; i++) {
        const cz_constraint *constraint = &body->constraints.data[i];
        if (!cz_fragment_has_constraint(fragment, i))
            continue;
        sum.loads |= (uint64_t)(cz_constraint_loads(constraint) && world->time < constraint->stop)
                     << i;
        if (!cz_constraint_holds(constraint, world->time))
            continue;
        sum.leader = sum.leader ? sum.leader : constraint;
        sum.opposed |= !move_alike(sum.leader, constraint);
        sum.axes = cz_add(sum.axes, constraint->axes);
        sum.drives |= (uint64_t)cz_constraint_drives(constraint) << i;
        sum.partial |= (uint64_t)(cz_length_squared(constraint->axes) < 3) << i;
    }
    sum.opposed |= fragment->hold.blocked && sum.drives;
    return sum;
}

bool cz_constraints_is_opposed(const cz_world *world, int id) {
    return sum_constraints(world, &world->fragments.data[id]).opposed;
}

bool cz_constraints_strains(const cz_world *world, int id) {
    const constraint_sum sum = sum_constraints(world, &world->fragments.data[id]);
    return sum.opposed || sum.loads;
}

bool cz_constraints_follows(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_constraint *leader = sum_constraints(world, fragment).leader;
    return fragment->hold.path || (leader && leader->path);
}

double cz_constraint_speed(const cz_constraint *constraint, double size) {
    return cz_length(constraint->velocity) +
           cz_length(constraint->spin) * cz_min(size, cz_length(constraint->zone.half_sizes));
}

bool cz_constraint_is_sudden(const cz_world *world, int id, const cz_constraint *constraint) {
    const cz_body_state *body = cz_world_body_of(world, id);
    const cz_material *material = &body->material;
    const double wave_speed = cz_material_wave_speed(material),
                 strength = cz_material_strength(material);
    const bool carries = constraint->start == 0 && constraint->ramp == 0 &&
                         cz_length_squared(constraint->axes) == 3 &&
                         !cz_constraints_is_opposed(world, id);
    const double wave =
        carries ? 0 : material->density * wave_speed * cz_constraint_speed(constraint, body->size);
    return constraint->ramp < SUDDEN_TRANSITS * body->size / wave_speed &&
           (wave > NOTICEABLE_WAVE * strength ||
            cz_length(constraint->traction) > NOTICEABLE_TRACTION * strength);
}

// A break ends the test: rollers and loads let go of the pieces, and a drive slips off one that it
// would go on crushing against another constraint.
static void loosen(const cz_world *world, cz_fragment *fragment) {
    const constraint_sum before = sum_constraints(world, fragment);
    fragment->hold.lost |= before.partial | before.loads;
    fragment->hold.constraints &= ~fragment->hold.lost;
    const constraint_sum after = sum_constraints(world, fragment);
    fragment->hold.lost |= after.opposed ? after.drives : 0;
    fragment->hold.constraints &= ~fragment->hold.lost;
}

// Guides alone leave it free along their other axes.
static bool is_held(const constraint_sum *sum) {
    return sum->leader &&
           (sum->drives || sum->loads || sum->axes.x * sum->axes.y * sum->axes.z > 0);
}

// Between opposed constraints a fragment stays where it started, and statics bends it.
static cz_motion held_motion(const cz_fragment *fragment, const constraint_sum *sum, double time) {
    const cz_motion constraint = cz_constraint_motion(sum->leader, sum->opposed ? -1 : time);
    const cz_pose pose = cz_pose_multiply(
        cz_motion_pose(&constraint, sum->leader->zone.pose.translation), fragment->hold.origin);
    const cz_vec3 centre = cz_pose_apply(pose, fragment->rigid.centre);
    return (cz_motion){centre, pose.rotation, cz_motion_velocity_at(&constraint, centre),
                       constraint.spin};
}

static cz_motion carried_motion(const cz_world *world, const cz_fragment *fragment, double time) {
    const cz_pose origin = fragment->hold.origin;
    cz_motion motion =
        cz_path_motion(&world->bodies.data[fragment->body].paths.data[fragment->hold.path - 1],
                       cz_pose_apply(origin, fragment->rigid.centre), time);
    motion.rotation = cz_quat_multiply(motion.rotation, origin.rotation);
    return motion;
}

// Sets its origin so that its path leads through where it is now.
static void put_on_path(const cz_world *world, cz_fragment *fragment, const cz_motion *motion) {
    fragment->hold.origin = CZ_POSE_IDENTITY;
    const cz_motion moved = carried_motion(world, fragment, world->time);
    fragment->hold.origin =
        cz_pose_multiply(cz_pose_inverse(cz_motion_pose(&moved, fragment->rigid.centre)),
                         cz_motion_pose(motion, fragment->rigid.centre));
}

static void enter_solver(cz_world *world, int id, const cz_motion *motion) {
    cz_fragment *fragment = &world->fragments.data[id];
    cz_rigid_body rigid = fragment->rigid;
    rigid.mass = fragment->hold.fast ? INFINITY : rigid.mass;
    rigid.fragile = cz_world_is_large_enough(world, id) || fragment->hold.path;
    rigid.family = world->fragments.data[id].body;
    if (!isnan(fragment->break_time) || cz_world_body_of(world, id)->settings->in_units)
        rigid.crushing =
            cz_material_crushing_ratio(&cz_world_body_of(world, id)->material) * rigid.strength;
    fragment->rigid_id = cz_rigid_add(world->rigid, &rigid, motion);
    cz_push(&world->rigid_owners, id);
    for (int i = 0; !fragment->hold.fast && i < cz_world_body_of(world, id)->constraints.count; i++)
        if (cz_fragment_has_constraint(fragment, i))
            cz_world_add_guide(world, id, i);
}

// A deformed piece has no one pose on frame 1. It goes with the first constraint that has it now,
// and with those that move alike.
static void find_origin(const cz_world *world, cz_fragment *fragment, const cz_motion *motion) {
    const cz_body_state *body = &world->bodies.data[fragment->body];
    const cz_constraint *leader = NULL;
    for (int i = 0; i < body->constraints.count; i++) {
        const cz_constraint *constraint = &body->constraints.data[i];
        const cz_pose origin =
            cz_pose_multiply(cz_pose_inverse(cz_constraint_pose(constraint, world->time)),
                             cz_motion_pose(motion, fragment->rigid.centre));
        if (!leader && cz_constraint_holds(constraint, world->time) &&
            cz_length_squared(constraint->axes) == 3 &&
            cz_constraint_reaches(constraint, origin, &fragment->mesh, &fragment->solid)) {
            leader = constraint;
            fragment->hold.origin = origin;
        }
        fragment->hold.lost |= (uint64_t)(!leader || !move_alike(leader, constraint)) << i;
    }
}

void cz_constraints_add(cz_world *world, int id, int parent, cz_motion *motion) {
    cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const bool reshaped = fragment->hold.reshaped;
    const int path = fragment->hold.path;
    fragment->hold = parent >= 0 ? world->fragments.data[parent].hold : (cz_hold){0};
    fragment->hold.constraints = 0;
    fragment->hold.path = path;
    if (parent < 0 || reshaped)
        fragment->hold.origin = body->start;
    if (reshaped && path)
        put_on_path(world, fragment, motion);
    else if (reshaped)
        find_origin(world, fragment, motion);
    for (int i = 0; i < body->constraints.count; i++)
        if (cz_constraint_reaches(&body->constraints.data[i], fragment->hold.origin,
                                  &fragment->mesh, &fragment->solid))
            fragment->hold.constraints |= (uint64_t)1 << i & ~fragment->hold.lost;
    if (parent >= 0 &&
        (fragment->volume < CZ_CHIPPED * world->fragments.data[parent].volume ||
         (world->fragments.data[parent].hold.constraints & ~fragment->hold.constraints)))
        loosen(world, fragment);
    const constraint_sum sum = sum_constraints(world, fragment);
    fragment->hold.fast = path || is_held(&sum);
    if (fragment->hold.fast)
        *motion = path ? carried_motion(world, fragment, world->time)
                       : held_motion(fragment, &sum, world->time);
    enter_solver(world, id, motion);
}

static void set_free(cz_world *world, int id, const cz_motion *motion) {
    cz_rigid_remove(world->rigid, world->fragments.data[id].rigid_id);
    world->fragments.data[id].hold.fast = false;
    world->fragments.data[id].strain.borne = 0;
    enter_solver(world, id, motion);
}

void cz_constraints_release(cz_world *world, int id) {
    cz_fragment *fragment = &world->fragments.data[id];
    const cz_motion now = cz_world_motion(world, id);
    fragment->hold.path = 0;
    if (!sum_constraints(world, fragment).leader)
        set_free(world, id, &now);
}

static void steer(cz_world *world, int id, double time) {
    cz_fragment *fragment = &world->fragments.data[id];
    const cz_motion now = cz_world_motion(world, id);
    const constraint_sum sum = sum_constraints(world, fragment);
    if (!fragment->hold.path && !is_held(&sum)) {
        set_free(world, id, &now);
    } else if (fragment->hold.path || (sum.leader->path && !sum.opposed)) {
        const cz_motion next = fragment->hold.path ? carried_motion(world, fragment, time)
                                                   : held_motion(fragment, &sum, time);
        cz_world_steer(world, id, cz_motion_pose(&next, fragment->rigid.centre), time);
    } else if (sum.drives && !sum.opposed) {
        const cz_motion next = held_motion(fragment, &sum, time);
        const cz_quat turn = cz_quat_multiply(next.rotation, cz_quat_inverse(now.rotation));
        // The turn is only known up to whole revolutions, which a fast spin makes.
        const double duration = time - world->time;
        const cz_vec3 spin = cz_length(next.spin) * duration > 1
                                 ? next.spin
                                 : cz_scale(cz_quat_to_vector(turn), 1 / duration);
        cz_rigid_set_velocity(world->rigid, fragment->rigid_id,
                              cz_scale(cz_sub(next.position, now.position), 1 / duration), spin);
    }
}

double cz_constraints_steer(cz_world *world, double time) {
    for (int i = 0; i < world->scene->regions.count; i++)
        if (world->scene->regions.data[i].stop > world->time)
            time = cz_min(time, world->scene->regions.data[i].stop);
    for (int id = 0; id < world->fragments.count; id++)
        if (cz_fragment_is_rigid(&world->fragments.data[id]) && world->fragments.data[id].hold.fast)
            steer(world, id, time);
    return time;
}

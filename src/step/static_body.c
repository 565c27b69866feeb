#include "step/static_body.h"

#include "driver/quasi_static.h"
#include "fem/element.h"
#include "material/tuning.h"
#include "math/moments.h"
#include "record/skin_binding.h"
#include "world/constraints.h"
#include "world/release.h"

#include <float.h>

// The time of a crack is narrowed down until the load is known to within this share.
static const double PRECISION = 0.02;
// After an event in which nothing cracked, the load must rise by this factor before the next.
static const double FRUITLESS_RISE = 1.1;
// A stride is at most this many times the last.
static const double STRIDE_GROWTH = 4;
enum { MOST_NARROWINGS = 10, MOST_RETREATS = 6 };
// Loads that cancel to within this share are meant to; the rest is the mesh's error in area.
static const double BALANCED = 0.02;

// A node must face a support by this cosine. One that lies just past a trestle's edge would
// otherwise take that for a wall.
static const double FACING = 0.3;

static double size_of(const cz_static_body *loaded) {
    return loaded->transit * cz_material_wave_speed(loaded->promoted.solid->body.field.materials);
}

static bool will_jolt(const cz_static_body *loaded, const cz_world *world,
                      const cz_constraint *constraint) {
    return constraint->start > loaded->jolt_time &&
           cz_constraint_is_sudden(world, loaded->promoted.fragment, constraint);
}

bool cz_static_body_awaits_change(const cz_static_body *loaded, const cz_world *world) {
    const cz_constraints *constraints = &loaded->promoted.solid->constraints;
    bool awaits = loaded->event != CZ_NO_EVENT;
    for (int i = 0; i < constraints->list.count; i++) {
        const cz_constraint *constraint = &constraints->list.data[i].constraint;
        awaits |= will_jolt(loaded, world, constraint) ||
                  (isfinite(constraint->stop) && constraint->stop >= loaded->time);
    }
    return awaits;
}

typedef struct net_load {
    cz_vec3 force, torque; // about `centre`
    double gross;          // the sum of the forces' sizes
} net_load;

// At a time, or with none at their full level.
static net_load sum_tractions(const cz_static_body *loaded, const double *time, cz_vec3 centre) {
    cz_solid *solid = loaded->promoted.solid;
    cz_constraints_update(&solid->constraints, &solid->body);
    net_load sum = {0};
    for (int index = 0; index < solid->constraints.list.count; index++) {
        const cz_applied_constraint *one = &solid->constraints.list.data[index];
        const double level = time ? cz_constraint_level(&one->constraint, *time) : 1;
        for (const cz_constrained_node *at = one->nodes.data;
             at < one->nodes.data + one->nodes.count; at++) {
            const cz_vec3 force = cz_scale(one->constraint.traction, level * at->area);
            const cz_vec3 arm = cz_sub(cz_fem_position(&solid->body, at->node), centre);
            sum.force = cz_add(sum.force, force);
            sum.torque = cz_add(sum.torque, cz_cross(arm, force));
            sum.gross += cz_length(force);
        }
    }
    sum.force = cz_scale(sum.force, cz_length(sum.force) > BALANCED * sum.gross);
    sum.torque =
        cz_scale(sum.torque, cz_length(sum.torque) > BALANCED * sum.gross * size_of(loaded));
    return sum;
}

static cz_vec3 outward_normal(const cz_fem_body *body, int node) {
    const cz_int_array *star = cz_fem_star(body, body->nodes.data[node].site);
    cz_vec3 sum = {0, 0, 0};
    for (int i = 0; i < star->count; i++)
        sum = cz_add(sum, cz_fem_weighted_gradient(body, star->data[i]));
    return cz_normalize(sum);
}

// A body that nothing holds can only lie on what its loads press it against.
static void find_supports(cz_static_body *loaded, const cz_world *world) {
    const cz_fem_body *body = &loaded->promoted.solid->body;
    const cz_fragment *fragment = &world->fragments.data[loaded->promoted.fragment];
    const double edge = cz_fragment_edge(fragment);
    const cz_vec3 press = cz_add_scaled(sum_tractions(loaded, NULL, cz_v3(0, 0, 0)).force,
                                        world->scene->gravity, fragment->rigid.mass);
    loaded->statics.supports.count = 0;
    for (int i = 0; i < loaded->scenery.obstacles.count; i++)
        for (int node = 0; node < body->nodes.count; node++) {
            cz_shape_distance found;
            if (!cz_obstacle_distance(&loaded->scenery.obstacles.data[i],
                                      cz_fem_rest_position(body, node), edge, &found) ||
                found.distance < -edge ||
                cz_dot(outward_normal(body, node), found.normal) > -FACING ||
                (!fragment->hold.fast && cz_dot(press, found.normal) >= 0))
                continue;
            cz_push(&loaded->statics.supports,
                    (cz_support){node, found.normal,
                                 found.distance < CZ_TOUCHING * edge ? 0 : found.distance});
        }
}

static bool is_blocked(const cz_static_body *loaded) {
    const cz_constraints *constraints = &loaded->promoted.solid->constraints;
    for (int i = 0; i < loaded->statics.supports.count; i++)
        for (int k = 0; k < constraints->list.count; k++) {
            const cz_support *support = &loaded->statics.supports.data[i];
            const cz_vec3 heading = cz_normalize(constraints->list.data[k].constraint.velocity);
            if (support->gap == 0 && cz_dot(heading, support->normal) < -0.5) // within 60 degrees
                return true;
        }
    return false;
}

// A load that is put on rises evenly, so that the time of its crack can be found as any other.
static cz_vec3_array forces_at(const cz_static_body *loaded, double time) {
    cz_vec3_array forces = {0};
    if (loaded->coming.count == 0)
        return forces;
    const double share =
        time <= loaded->time ? 0 : cz_min(1, (time - loaded->time) / (loaded->due - loaded->time));
    cz_array_copy(&forces, &loaded->borne);
    cz_resize(&forces, loaded->promoted.solid->body.nodes.count);
    for (int node = 0; node < loaded->coming.count; node++)
        forces.data[node] = cz_lerp(forces.data[node], loaded->coming.data[node], share);
    return forces;
}

// Solves for the moment just before a time, since a load may start or stop at once, and stays
// there unless the nearness passes `limit`.
static double attempt(cz_static_body *loaded, double time, double limit) {
    cz_vec3_array forces = forces_at(loaded, time);
    loaded->statics.forces = forces.data;
    const double nearness = cz_statics_solve(&loaded->statics, nextafter(time, -INFINITY), limit);
    loaded->statics.forces = NULL;
    cz_array_free(nearness > limit ? &forces : &loaded->borne);
    if (nearness > limit)
        return nearness;
    loaded->borne = forces;
    loaded->time = time;
    loaded->nearness = nearness;
    loaded->event = isinf(nearness)                 ? CZ_STUCK
                    : nearness >= loaded->threshold ? CZ_CRACKS
                                                    : CZ_NO_EVENT;
    cz_constraints_read(&loaded->promoted.solid->constraints, isfinite(nearness) ? 1 : INFINITY);
    return nearness;
}

cz_static_body cz_static_body_create(cz_world *world, int id) {
    cz_fragment *fragment = &world->fragments.data[id];
    cz_static_body loaded = {.promoted = cz_world_promote(world, id),
                             .threshold = 1 + PRECISION / 4,
                             .jolt_time =
                                 nextafter(world->time, world->time > 0 ? INFINITY : -INFINITY),
                             .pieces = 1,
                             .carried_time = world->time,
                             .strain_time = world->time,
                             .known_faces = fragment->memory.faces.count};
    fragment->watch = (cz_load_watch){0};
    cz_solid *solid = loaded.promoted.solid;
    cz_statics_prepare(solid);
    loaded.carried = loaded.promoted.pose;
    const cz_body_state *body = cz_world_body_of(world, id);
    if (body->settings->break_frame != CZ_UNSET && !body->cued) // it stays whole until then
        loaded.threshold = loaded.jolt_time = INFINITY;
    loaded.statics = (cz_statics){.solid = solid, .gravity = world->scene->gravity};
    loaded.transit = cz_solid_transit(solid);

    if (!isnan(world->scene->floor))
        cz_neighbours_add(&loaded.scenery, world, CZ_FLOOR);
    for (int other = 0; other < world->fragments.count; other++)
        if (cz_world_body_of(world, other)->settings->solver == CZ_SOLVER_STATIC &&
            cz_fragment_is_rigid(&world->fragments.data[other]))
            cz_neighbours_add(&loaded.scenery, world, other);
    find_supports(&loaded, world);
    if (!fragment->hold.blocked && is_blocked(&loaded)) {
        fragment->hold.blocked = true;
        cz_rigid_set_velocity(world->rigid, fragment->rigid_id, cz_v3(0, 0, 0), cz_v3(0, 0, 0));
    }
    // Between opposed constraints the fragment has stayed where it was at time 0, and they have
    // not.
    if (cz_constraints_is_opposed(world, id)) {
        solid->constraints.rest_time = 0;
        solid->constraints.listed_nodes = 0;
    }
    attempt(&loaded, world->time, INFINITY);
    return loaded;
}

void cz_static_body_free(cz_static_body *loaded) {
    cz_deflection_free(&loaded->deflection);
    cz_neighbours_free(&loaded->scenery);
    cz_array_free(&loaded->borne);
    cz_array_free(&loaded->coming);
    cz_statics_free(&loaded->statics);
    cz_promoted_free(&loaded->promoted);
}

// Shortens the span up to `time` to end where a constraint starts or stops, and the stride to one
// in which a constraint that starts now does little harm.
static double next_change(cz_static_body *loaded, const cz_world *world, double time) {
    const cz_constraints *constraints = &loaded->promoted.solid->constraints;
    const cz_material *material = loaded->promoted.solid->body.field.materials;
    const double strength = cz_min(material->tensile_strength, 0.01 * material->mu),
                 size = size_of(loaded);
    for (int i = 0; i < constraints->list.count; i++) {
        const cz_constraint *constraint = &constraints->list.data[i].constraint;
        if (will_jolt(loaded, world, constraint) && constraint->start <= loaded->time)
            loaded->event = CZ_JOLTED;
        if (constraint->start > loaded->time || constraint->stop > loaded->time)
            time = cz_min(time,
                          constraint->start > loaded->time ? constraint->start : constraint->stop);
        if (constraint->start != loaded->time && loaded->stride > 0)
            continue;
        const double harmless =
            cz_constraint_drives(constraint)
                ? strength / material->mu * size / cz_constraint_speed(constraint, size)
            : cz_constraint_loads(constraint) && constraint->ramp > 0
                ? constraint->ramp * 0.1 * strength / cz_length(constraint->traction)
                : INFINITY;
        loaded->stride = loaded->stride > 0 ? cz_min(loaded->stride, harmless) : harmless;
    }
    return time;
}

// The load passes the threshold before `late`. It is nearly linear in time, but for a ramp.
static void narrow_down(cz_static_body *loaded, double late, double late_nearness) {
    const double limit = loaded->threshold * (1 + PRECISION), aim = (loaded->threshold + limit) / 2;
    for (int i = 0; i < MOST_NARROWINGS && loaded->event == CZ_NO_EVENT; i++) {
        const double share = (aim - loaded->nearness) / (late_nearness - loaded->nearness);
        const double time = loaded->time + (late - loaded->time) * cz_clamp(share, 0.02, 0.98);
        const double nearness = attempt(loaded, time, limit);
        if (nearness > limit) {
            late = time;
            late_nearness = nearness;
        }
    }
    if (loaded->event == CZ_NO_EVENT) // it jumps
        attempt(loaded, late, INFINITY);
}

void cz_static_body_advance(cz_static_body *loaded, const cz_world *world, double time) {
    loaded->due = time;
    time = next_change(loaded, world, time);
    const double limit = cz_min(loaded->threshold * (1 + PRECISION), DBL_MAX);
    for (int retreats = 0; loaded->event == CZ_NO_EVENT && loaded->time < time;) {
        const double before = loaded->nearness, next = cz_min(time, loaded->time + loaded->stride),
                     stride = next - loaded->time, nearness = attempt(loaded, next, limit);
        if (isinf(nearness)) {
            loaded->stride = stride / STRIDE_GROWTH;
            loaded->event = ++retreats > MOST_RETREATS ? CZ_STUCK : CZ_NO_EVENT;
        } else if (nearness > limit) {
            narrow_down(loaded, next, nearness);
        } else if (next < time) {
            const double wanted = (limit - nearness) / cz_max(0, nearness - before);
            loaded->stride = stride * cz_clamp(wanted, 1, STRIDE_GROWTH);
        }
    }
}

void cz_static_body_carry(cz_static_body *loaded, cz_world *world) {
    const cz_fragment *fragment = &world->fragments.data[loaded->promoted.fragment];
    const cz_pose pose = cz_world_pose(world, loaded->promoted.fragment);
    const cz_pose move = cz_pose_multiply(pose, cz_pose_inverse(loaded->carried));
    const double duration = world->time - loaded->carried_time, middle = world->time - duration / 2;
    loaded->carried = pose;
    loaded->carried_time = world->time;
    if (fragment->hold.fast || duration == 0)
        return;
    cz_fem_body *body = &loaded->promoted.solid->body;
    for (int node = 0; node < body->nodes.count; node++)
        body->displacements[node].vector = cz_sub(cz_pose_apply(move, cz_fem_position(body, node)),
                                                  cz_fem_rest_position(body, node));
    const cz_motion motion = cz_world_motion(world, loaded->promoted.fragment);
    const net_load load = sum_tractions(loaded, &middle, motion.position);
    if (cz_length(load.force) + cz_length(load.torque) == 0)
        return;
    const cz_mat3 inverse_inertia =
        cz_mat3_inverse(cz_moments_of_body(0, fragment->rigid.inertia, &motion).inertia);
    cz_rigid_set_velocity(
        world->rigid, fragment->rigid_id,
        cz_add_scaled(motion.velocity, load.force, duration / fragment->rigid.mass),
        cz_add_scaled(motion.spin, cz_mat3_apply(inverse_inertia, load.torque), duration));
}

// The solid is ahead of the world, and regions that hold it take it along.
cz_pose cz_static_body_pose(const cz_static_body *loaded, const cz_world *world) {
    const cz_fragment *fragment = &world->fragments.data[loaded->promoted.fragment];
    if (!fragment->hold.fast)
        return loaded->carried;
    const double lead = loaded->time - world->time;
    cz_motion motion = cz_world_motion(world, loaded->promoted.fragment);
    motion.position = cz_add_scaled(motion.position, motion.velocity, lead);
    motion.rotation =
        cz_quat_multiply(cz_quat_from_vector(cz_scale(motion.spin, lead)), motion.rotation);
    return cz_motion_pose(&motion, fragment->rigid.centre);
}

static bool run_event(cz_static_body *loaded, cz_world *world, cz_task *task) {
    cz_solid *solid = loaded->promoted.solid;
    if (!world->fragments.data[loaded->promoted.fragment].hold.fast)
        for (int node = 0; node < solid->body.nodes.count; node++)
            solid->body.velocities[node].vector =
                cz_world_motion(world, loaded->promoted.fragment).velocity;
    const bool supported = loaded->statics.supports.count > 0;
    cz_event event = {.solids = &loaded->promoted.solid,
                      .solid_count = 1,
                      .obstacles = loaded->scenery.obstacles.data,
                      .obstacle_count = supported ? loaded->scenery.obstacles.count : 0,
                      .time = loaded->time};
    if (loaded->event == CZ_CRACKS ? !cz_run_quasi_static_fracture(&event, task)
                                   : !cz_run_event(&event, task))
        return cz_world_blame(world, world->fragments.data[loaded->promoted.fragment].body, task);
    // The load that broke it is known. The ringing after it is too brief for any gauge.
    for (int i = 0; loaded->event == CZ_CRACKS && i < solid->constraints.list.count; i++)
        solid->constraints.list.data[i].peak_force = solid->constraints.list.data[i].peak_torque =
            0;
    cz_world_record_stress(world, &loaded->promoted);
    loaded->jolt_time = loaded->time;
    loaded->time += event.duration;
    loaded->events++;
    return true;
}

// The number of pieces. A ductile solid counts as one until it is in large ones, since it cannot be
// loaded again once it has gone back to rigid in a new shape.
static int count_pieces(const cz_solid *solid) {
    cz_solid_pieces pieces = cz_solid_find_pieces(solid);
    const int count = pieces.count;
    cz_solid_pieces_free(&pieces);
    return solid->body.field.element == CZ_DUCTILE && !cz_solid_has_parted(solid) ? 1 : count;
}

bool cz_static_body_freeze(cz_static_body *loaded, cz_world *world, cz_task *task) {
    cz_deflection_store(&loaded->deflection, world, &loaded->promoted);
    cz_world_retire_fragment(world, loaded->promoted.fragment);
    cz_skin_binding nothing = {0};
    const bool ok = cz_skin_binding_freeze(&nothing, world, &loaded->promoted, task);
    cz_fragment_free(&world->fragments.data[loaded->promoted.fragment]);
    return ok;
}

static bool release_pieces(cz_static_body *loaded, cz_world *world, cz_task *task) {
    if (loaded->promoted.solid->body.field.element == CZ_DUCTILE)
        return cz_static_body_freeze(loaded, world, task);
    loaded->promoted.displaced = cz_deflection_shows(&loaded->deflection) ||
                                 !world->fragments.data[loaded->promoted.fragment].hold.fast;
    bool broke = false;
    return cz_world_release(world, &loaded->promoted, 1, &(cz_neighbours){0}, cz_v3(0, 0, 0),
                            &broke, task);
}

bool cz_static_body_break(cz_static_body *loaded, cz_world *world, cz_task *task) {
    const cz_solid *solid = loaded->promoted.solid;
    const double area = solid->cracks.area;
    const bool jolted = loaded->event == CZ_JOLTED;
    if (!run_event(loaded, world, task))
        return false;
    const int pieces = count_pieces(solid);
    // A blow must find the cracks that have stopped.
    const bool remembers = solid->cracks.area > area && solid->body.field.keeps_tets;
    if ((pieces > loaded->pieces || remembers) && !release_pieces(loaded, world, task))
        return false;
    loaded->known_faces = world->fragments.data[loaded->promoted.fragment].memory.faces.count;
    loaded->pieces = pieces;
    if (!world->fragments.data[loaded->promoted.fragment].alive)
        return true;

    find_supports(loaded, world);
    const double nearness = attempt(loaded, loaded->time, INFINITY);
    if (jolted || loaded->event == CZ_STUCK)
        return true;
    if (solid->cracks.area == area)
        loaded->threshold = FRUITLESS_RISE * cz_max(loaded->threshold, nearness);
    else
        loaded->threshold *= 1 + PRECISION;
    loaded->event = nearness >= loaded->threshold ? CZ_CRACKS : CZ_NO_EVENT;
    return true;
}

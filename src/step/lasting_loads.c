#include "step/lasting_loads.h"

#include "base/groups.h"
#include "material/tuning.h"
#include "math/random.h"
#include "scene/direction.h"
#include "step/cloth.h"
#include "step/deformables.h"
#include "step/load_case.h"
#include "step/promotion.h"
#include "step/static_contact.h"
#include "step/static_loads.h"
#include "step/structure_loads.h"
#include "world/constraints.h"

// No solve is made for a change whose bound is under this share of the strength.
static const double LEAST_CHANGE = 0.15;
// The most seconds from a solve to the next.
static const double LONGEST_WAIT = 0.4;
// Slower than this, in m/s, a part is at rest.
static const double RESTING_SPEED = 0.05;
// A broken piece is wedged if others of its body bring this share of its load, beyond this many
// times what presses on it.
static const double WEDGING = 0.1, BORNE_BY_KIN = 2;

// Spin is a load once density times the square of the rim's speed passes this share of the
// strength.
static const double TELLING_SPIN = 0.1;

// About the sum of the centrifugal forces; 0 if they cannot matter.
static double spin_load(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const double spin = cz_length(cz_world_motion(world, id).spin),
                 rim_speed = spin * cz_box_diagonal(cz_shape_bounds(fragment->shape)) / 2;
    return cz_world_body_of(world, id)->material.density * cz_square(rim_speed) >
                   TELLING_SPIN * cz_world_strength(world, id)
               ? fragment->rigid.mass * spin * rim_speed / 2
               : 0;
}

// Small pieces that tumble in a collapse bear nothing for long.
static bool is_watched(const cz_world *world, int id) {
    if (cz_world_static_body(world, id))
        return true;
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    if (!cz_fragment_is_rigid(&world->fragments.data[id]) ||
        (body->solver != CZ_SOLVER_FEM && !cz_body_is_brittle(body)) ||
        !cz_world_may_split(world, id) || cz_constraints_strains(world, id) ||
        cz_constraints_follows(world, id) || cz_assembly_of(world, id) >= 0)
        return false;
    return cz_world_is_major(world, id) ||
           (!cz_world_is_parting(world, id) &&
            (cz_length(cz_world_motion(world, id).velocity) < RESTING_SPEED ||
             spin_load(world, id) > 0));
}

static void add_force(cz_load_summary *sum, cz_vec3 arm, double force, double size) {
    sum->gross += force;
    sum->spread =
        cz_mat3_add(sum->spread, cz_outer(cz_scale(arm, force / size), cz_normalize(arm)));
}

static cz_load_summary summarise(const cz_world *world, int id, const cz_load *loads, int count) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_motion motion = cz_world_motion(world, id);
    const cz_quat back = cz_quat_inverse(motion.rotation);
    const double size = cz_box_longest_side(cz_shape_bounds(fragment->shape));
    cz_load_summary sum = {.gross = fragment->rigid.mass * cz_length(world->scene->gravity) +
                                    spin_load(world, id)};
    for (const cz_load *load = loads; load < loads + count; load++) {
        if (cz_load_supports(world, load))
            sum.supports += cz_random_create(0, (uint64_t)(load->partner - CZ_FLOOR)).state;
        for (int k = 0; k < load->pair.count; k++)
            if (cz_length_squared(load->pair.forces[k]) > 0)
                add_force(&sum,
                          cz_rotate(back, cz_sub(load->pair.contacts[k].point, motion.position)),
                          cz_length(load->pair.forces[k]), size);
    }
    cz_cloth_press_array presses = cz_world_cloth_presses(world, id);
    for (int i = 0; i < presses.count; i++)
        add_force(&sum, cz_rotate(back, presses.data[i].arm), cz_length(presses.data[i].force),
                  size);
    cz_array_free(&presses);
    return sum;
}

// The sum of the sizes of forces that could make the difference.
static double change_between(const cz_load_summary *before, const cz_load_summary *now) {
    const cz_mat3 shift = cz_mat3_add(now->spread, cz_mat3_scale(before->spread, -1));
    const double moved = sqrt(cz_mat3_trace(cz_mat3_multiply(shift, shift)));
    return now->supports != before->supports ? now->gross
                                             : fabs(now->gross - before->gross) + 2 * moved;
}

static bool lasts(const cz_load_watch *watch, const cz_load_summary *now) {
    return now->gross <= CZ_STEADY * watch->last_gross &&
           CZ_STEADY * now->gross >= watch->last_gross;
}

// The bound on the stress of the change since the last solve, over the strength.
static double bound_change(const cz_world *world, int id, const cz_load_summary *now) {
    const cz_fragment *fragment = &world->fragments.data[id];
    return fragment->stress_per_force * change_between(&fragment->watch.solved, now) /
           cz_world_strength(world, id);
}

static bool needs_solving(const cz_world *world, int id, const cz_load_summary *now) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_load_watch *watch = &fragment->watch;
    const double peak = world->report->bodies.data[fragment->body].peak_stress_ratio;
    const double room = cz_min(1 - watch->nearness, cz_world_is_measured(world, id) ? peak : 1);
    if (!lasts(watch, now) || bound_change(world, id, now) < cz_max(room, LEAST_CHANGE))
        return false;
    const double expected = watch->nearness * now->gross / watch->solved.gross;
    return watch->solved.gross == 0 ||
           world->time - watch->time >= cz_min(CZ_SOLVE_TIME / expected, LONGEST_WAIT);
}

// The pieces of a break wedge each other at points, with forces that real ones would crush away.
// Those that only hold up the weight of another body are true.
static bool is_wedged(const cz_world *world, int id, const cz_load *loads, int count,
                      double gross) {
    const cz_fragment *fragments = world->fragments.data;
    double wedging = 0;
    for (const cz_load *load = loads; load < loads + count; load++) {
        const bool kin =
            load->partner != CZ_FLOOR && fragments[load->partner].body == fragments[id].body;
        const double factor = kin ? 1 : cz_load_supports(world, load) ? 0 : -BORNE_BY_KIN;
        for (int k = 0; k < load->pair.count; k++)
            wedging += factor * cz_length(load->pair.forces[k]);
    }
    return !isnan(fragments[id].break_time) && wedging > WEDGING * gross;
}

// Returns whether the fragment is overloaded.
static bool look_at(cz_world *world, int id, const cz_load *loads, int count) {
    cz_fragment *fragment = &world->fragments.data[id];
    const cz_load_summary now = summarise(world, id, loads, count);
    const bool solves =
        needs_solving(world, id, &now) && !is_wedged(world, id, loads, count, now.gross);
    fragment->watch.last_gross = now.gross;
    const cz_load_summary *solved = &fragment->watch.solved;
    if (solved->gross > 0)
        fragment->strain.borne =
            now.supports == solved->supports ? cz_min(1, now.gross / solved->gross) : 0;
    if (!solves)
        return false;
    const double limit = 1 + fragment->cooldown.overload;
    fragment->watch = (cz_load_watch){
        now.gross, now,
        cz_world_solve_load_case(
            world, id, loads, count,
            fragment->stress_per_force * now.gross / cz_world_strength(world, id), limit),
        world->time};
    return fragment->watch.nearness >= limit;
}

// Statics solves such a fragment on every frame, and knows the scenery.
static void load_static_body(cz_world *world, cz_static_body *loaded, cz_load *loads, int count) {
    const int id = loaded->promoted.fragment;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!cz_world_is_immovable(world, loads[i].partner))
            loads[kept++] = loads[i];
    cz_load_watch *watch = &world->fragments.data[id].watch;
    const cz_load_summary now = summarise(world, id, loads, kept);
    if ((kept > 0 || world->drapery || loaded->coming.count > 0) && lasts(watch, &now) &&
        bound_change(world, id, &now) > LEAST_CHANGE) {
        cz_static_body_bear(loaded, world, loads, kept);
        watch->solved = now;
    }
    watch->last_gross = now.gross;
}

static bool promote(cz_world *world, int id, cz_task *task) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const double gravity = cz_length(world->scene->gravity);
    return cz_world_start_deforming(
        world, id,
        &(cz_deform_cause){.nearness = fragment->watch.nearness,
                           .weights = spin_load(world, id) > 0
                                          ? 0
                                          : fragment->watch.solved.gross /
                                                (2 * fragment->rigid.mass * gravity),
                           .least_time = cz_world_time_to_take_up(world, id, 0)},
        task);
}

// On the first or the second body of the pair.
static cz_load load_of(const cz_world *world, const cz_bearing *pair, bool first) {
    return (cz_load){*pair, first ? 1 : -1, cz_world_owner(world, first ? pair->b : pair->a)};
}

void cz_world_measure_load(cz_world *world, int id) {
    if (!is_watched(world, id) || cz_world_static_body(world, id))
        return;
    cz_fragment *fragment = &world->fragments.data[id];
    cz_bearing_array bearings = cz_rigid_bearings(world->rigid);
    CZ_ARRAY(cz_load) loads = {0};
    for (const cz_bearing *pair = bearings.data; pair < bearings.data + bearings.count; pair++)
        if (pair->a == fragment->rigid_id || pair->b == fragment->rigid_id)
            cz_push(&loads, load_of(world, pair, pair->a == fragment->rigid_id));
    // The strain of a blow does not last.
    const cz_strain lasting = fragment->strain;
    fragment->strain.displacements = (cz_vec3_array){0};
    cz_world_solve_load_case(world, id, loads.data, loads.count, 1, 1);
    cz_array_free(&fragment->strain.displacements);
    fragment->strain = lasting;
    cz_array_free(&loads);
    cz_array_free(&bearings);
}

bool cz_world_watch_loads(cz_world *world, double before, cz_task *task) {
    if (floor(before / CZ_LOOK_TIME) == floor(world->time / CZ_LOOK_TIME))
        return true;
    cz_bearing_array bearings = cz_rigid_bearings(world->rigid);
    int *bearers = cz_new(int, 2 * bearings.count);
    bool *watched = cz_new(bool, world->fragments.count);
    for (int id = 0; id < world->fragments.count; id++)
        watched[id] = is_watched(world, id);
    for (int i = 0; i < bearings.count; i++) {
        const int a = cz_world_owner(world, bearings.data[i].a),
                  b = cz_world_owner(world, bearings.data[i].b);
        bearers[2 * i] = watched[a] ? a : -1;
        bearers[2 * i + 1] = b != CZ_FLOOR && watched[b] ? b : -1;
    }
    cz_groups sides = cz_groups_create(bearers, 2 * bearings.count, 1, world->fragments.count);
    CZ_ARRAY(cz_load) loads = {0};
    cz_int_array overloaded = {0};
    for (int id = 0; id < world->fragments.count; id++) {
        loads.count = 0;
        for (int i = sides.start[id]; i < sides.start[id + 1]; i++)
            cz_push(&loads,
                    load_of(world, &bearings.data[sides.items[i] / 2], sides.items[i] % 2 == 0));
        cz_static_body *loaded = cz_world_static_body(world, id);
        if (loaded)
            load_static_body(world, loaded, loads.data, loads.count);
        else if (loads.count > 0 || (watched[id] && (world->drapery || spin_load(world, id) > 0))) {
            if (look_at(world, id, loads.data, loads.count))
                cz_push(&overloaded, id);
        } else if (!world->fragments.data[id].hold.fast ||
                   world->fragments.data[id].watch.solved.gross > 0)
            world->fragments.data[id].strain.borne = 0;
    }
    for (int id = 0; id < world->fragments.count; id++)
        if (watched[id] && cz_world_static_body(world, id))
            cz_static_body_bend(cz_world_static_body(world, id), world, &bearings);
    cz_world_watch_structures(world, &bearings);
    bool ok = true;
    for (int i = 0; ok && i < overloaded.count; i++)
        ok = promote(world, overloaded.data[i], task);
    cz_array_free(&overloaded);
    cz_array_free(&loads);
    cz_groups_free(&sides);
    free(bearers);
    free(watched);
    cz_array_free(&bearings);
    return ok;
}

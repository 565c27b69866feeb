#include "step/deformables.h"

#include "direct/piece_count.h"
#include "driver/piece_poses.h"
#include "driver/quasi_static.h"
#include "fem/element.h"
#include "fem/large.h"
#include "fracture/ligaments.h"
#include "material/tuning.h"
#include "record/skin_binding.h"
#include "step/archive.h"
#include "step/impact.h"
#include "step/soft_blows.h"
#include "step/soft_rest.h"
#include "world/safety_glass.h"

#include <string.h>

// The two solvers trade impulses after this many batches of finite elements. A rigid body moves
// with the velocity that it has at the end of them, which can only lose energy.
enum { BATCHES_PER_TRADE = 4 };
// Contacts with them are searched for anew in each trade, or once in this many if no solid changes
// its shape.
enum { TRADES_PER_SEARCH = 32 };
// Under a press or a heavy load a solid gets more inertia, and so longer steps. It stays under
// these shares of the stress of a dent, of that of a crack and of the load's mass.
static const double FLOW_INERTIA = 0.01, WAVE_INERTIA = 0.05, LOAD_INERTIA = 0.1;
// So does metal under a heavy hammer, within that share of the blow's energy and this of its yield
// stress.
static const double BLOW_INERTIA = 0.25;
static const double MOST_MASS_SCALE = 1e4;
// A brittle neighbour is judged after each trade, so a trade with one takes at most this share of
// the solids' time of approach. Its load is then still rising.
static const double WARY_TRADE = 0.25;
// Rigid bodies within this share of a solid's size, and those that can reach it, are its obstacles.
static const double NEIGHBOURHOOD = 0.05;
// Solids fall asleep this many times a second, so that those which share a load do so together.
static const double SLEEP_RATE = 8;

typedef struct deformer {
    cz_promoted promoted;
    cz_skin_binding binding;
    cz_settling settling;
    cz_soft_rest rest;
} deformer;

typedef struct cz_deforming {
    CZ_ARRAY(deformer) list;
    cz_system *system; // of those that are awake; NULL after they have changed
    cz_neighbours neighbours;
    double time;     // at or a little ahead of the world's
    int trades_left; // until the next search
} cz_deforming;

static void drop_system(cz_deforming *all) {
    if (all->system)
        cz_system_destroy(all->system);
    all->system = NULL;
    all->trades_left = 0;
}

static void wake(cz_deforming *all, deformer *one) {
    if (one->rest.asleep)
        drop_system(all);
    one->rest.asleep = false;
}

static bool is_hammered(const cz_world *world, int id, const cz_deform_cause *cause) {
    return cause->blow_speed > 0 && cause->jam_speed == 0 &&
           cz_material_is_ductile(&cz_world_body_of(world, id)->material);
}

static double mass_scale_for(const cz_world *world, int id, const cz_deform_cause *cause) {
    if (!cause)
        return 1;
    const cz_material *material = &cz_world_body_of(world, id)->material;
    const double strength = cz_world_strength(world, id),
                 impulse = material->density * cause->jam_speed;
    if (is_hammered(world, id, cause)) {
        const double most =
            cz_min(2 * LOAD_INERTIA * cause->energy / world->fragments.data[id].volume,
                   BLOW_INERTIA * strength);
        return cz_clamp(most / (material->density * cz_square(cause->blow_speed)), 1,
                        MOST_MASS_SCALE);
    }
    if (cause->jam_speed == 0)
        return isfinite(cause->weights)
                   ? cz_clamp(LOAD_INERTIA * cause->weights, 1, MOST_MASS_SCALE)
                   : 1;
    const double scale =
        cz_material_is_ductile(material)
            ? FLOW_INERTIA * strength / (impulse * cause->jam_speed)
            : cz_square(WAVE_INERTIA * strength / (impulse * cz_material_wave_speed(material)));
    return cz_clamp(scale, 1, MOST_MASS_SCALE);
}

int cz_world_deforming_count(const cz_world *world) {
    return world->deforming ? world->deforming->list.count : 0;
}

bool cz_world_start_deforming(cz_world *world, int id, const cz_deform_cause *cause,
                              cz_task *task) {
    if (!world->deforming)
        world->deforming = cz_new(cz_deforming, 1);
    cz_deforming *all = world->deforming;
    if (all->list.count == 0)
        all->time = world->time;
    drop_system(all);
    const double mass_scale = mass_scale_for(world, id, cause);
    const int allowance = cz_world_allowance(world, id);
    cz_push(&all->list,
            (deformer){.promoted = cz_world_promote_tuned(
                           world, id, (cz_tuning){.fragility = 1, .mass_scale = mass_scale})});
    deformer *added = &all->list.data[all->list.count - 1];
    if (mass_scale > 1 && is_hammered(world, id, cause))
        cz_large_expect_hammer(&added->promoted.solid->body);
    if (!cz_world_may_split(world, id) &&
        cz_world_body_of(world, id)->settings->break_frame != CZ_UNSET)
        added->promoted.solid->failure.reserve = INFINITY;
    added->promoted.most_pieces = allowance;
    added->settling = cz_settling_create(added->promoted.solid, cause, world->time);
    added->settling.cause.energy =
        cz_max(added->settling.cause.energy, cz_world_least_energy(world, id));
    return cz_skin_binding_start(&added->binding, world, &added->promoted, task);
}

static void remove_deformer(cz_world *world, int index) {
    cz_deforming *all = world->deforming;
    drop_system(all);
    deformer *gone = &all->list.data[index];
    cz_fragment_free(&world->fragments.data[gone->promoted.fragment]);
    cz_skin_binding_free(&gone->binding);
    cz_promoted_free(&gone->promoted);
    cz_array_free(&gone->rest.anchors);
    *gone = all->list.data[--all->list.count];
}

void cz_world_free_deforming(cz_world *world) {
    if (!world->deforming)
        return;
    while (world->deforming->list.count > 0)
        remove_deformer(world, 0);
    cz_array_free(&world->deforming->list);
    cz_neighbours_free(&world->deforming->neighbours);
    free(world->deforming);
}

// What promoted the parent does not promote its pieces again.
static void cool_down(cz_world *world, const deformer *one, int first_child) {
    const cz_deform_cause *cause = &one->settling.cause;
    const cz_cooldown old = world->fragments.data[one->promoted.fragment].cooldown;
    const bool whole = !cz_solid_has_parted(one->promoted.solid);
    for (int id = first_child; id < world->fragments.count; id++) {
        cz_cooldown *cooldown = &world->fragments.data[id].cooldown;
        if (whole || one->promoted.solid->body.large)
            cz_world_cool_down(world, id, cause->energy);
        cooldown->force =
            cz_max(old.force, cause->force * cz_clamp(1 / one->settling.load, 4, 100));
        cooldown->overload = whole ? cz_max(old.overload, 1.2 * cause->nearness - 1) : 0;
    }
}

// The heavy nodes of a soft striker jolt single tets of a stiff solid. Cracks go by the mean at a
// node, so the report does too.
static void record_stress(cz_world *world, const deformer *one) {
    const cz_deforming *all = world->deforming;
    const cz_solid *solid = one->promoted.solid;
    bool jolted = false;
    for (int i = 0; !solid->body.large && solid->cracks.area == 0 && i < all->list.count; i++)
        jolted |= all->list.data[i].promoted.solid->body.large != NULL;
    double *peak = &world->report->bodies.data[world->fragments.data[one->promoted.fragment].body]
                        .peak_stress_ratio;
    const double most = jolted ? cz_max(*peak, one->settling.load) : INFINITY;
    cz_world_record_stress(world, &one->promoted);
    *peak = cz_min(*peak, most);
}

// A ductile solid keeps the shape that it has. A brittle one springs back.
static bool return_to_rigid(cz_world *world, deformer *one, cz_task *task) {
    cz_solid *solid = one->promoted.solid;
    const bool brittle = solid->body.field.element == CZ_STIFF;
    record_stress(world, one);
    if (brittle && (solid->constraints.list.count == 0 || solid->failure.curves))
        cz_break_ligaments(solid, CZ_SPARE_ENERGY * cz_fem_kinetic_energy(&solid->body));
    if (brittle)
        cz_solid_relax(solid);
    const int first_child = world->fragments.count;
    if (!cz_skin_binding_freeze(&one->binding, world, &one->promoted, task))
        return false;
    cool_down(world, one, first_child);
    return true;
}

static bool release_settled(cz_world *world, cz_task *task) {
    for (int i = world->deforming->list.count - 1; i >= 0; i--) {
        deformer *one = &world->deforming->list.data[i];
        // Safety glass goes at its first crack, or the striker would sink in between the pieces.
        if (!cz_has_settled(&one->settling, one->promoted.solid, world->time) &&
            !(isfinite(one->settling.next_look) && cz_world_gives_way(world, &one->promoted)))
            continue;
        const int first_child = world->fragments.count;
        if (!return_to_rigid(world, one, task))
            return false;
        remove_deformer(world, i);
        if (!cz_world_make_up_count(world, first_child, task))
            return false;
    }
    return true;
}

bool cz_world_freeze_body(cz_world *world, int body, cz_task *task) {
    for (int i = cz_world_deforming_count(world) - 1; i >= 0; i--) {
        deformer *one = &world->deforming->list.data[i];
        if (world->fragments.data[one->promoted.fragment].body != body)
            continue;
        if (!return_to_rigid(world, one, task))
            return false;
        remove_deformer(world, i);
    }
    return true;
}

void cz_world_visit_deforming(cz_world *world, cz_parcel_visitor *visit, void *context) {
    for (int i = 0; i < cz_world_deforming_count(world); i++) {
        const cz_promoted *promoted = &world->deforming->list.data[i].promoted;
        cz_fem_body *body = &promoted->solid->body;
        const double share = 1 / promoted->solid->mass_scale;
        for (int node = 0; node < body->nodes.count; node++) {
            cz_vec3 *velocity = &body->velocities[node].vector;
            const cz_parcel parcel = {world->fragments.data[promoted->fragment].body,
                                      -1,
                                      cz_fem_position(body, node),
                                      *velocity,
                                      share * body->nodes.data[node].mass,
                                      0};
            const cz_vec3 kick = visit(context, &parcel);
            *velocity = cz_add_scaled(*velocity, kick, share);
            if (cz_length_squared(kick) > 0)
                wake(world->deforming, &world->deforming->list.data[i]);
        }
    }
}

// How long the blow of the softest solid lasts: a shear wave's way through it and back. It is 0 if
// none can strike, since brittle ones that are only here to be loaded do not count.
static double longest_blow(const cz_deforming *all) {
    double longest = 0;
    for (const deformer *one = all->list.data; one < all->list.data + all->list.count; one++) {
        const cz_fem_body *body = &one->promoted.solid->body;
        const cz_material *material = body->field.materials;
        if (!one->rest.asleep && (body->large || isinf(one->settling.next_look)))
            longest = cz_max(longest, 2 * one->settling.transit * cz_material_wave_speed(material) /
                                          sqrt(material->mu / material->density));
    }
    return cz_min(longest, CZ_LONGEST_BLOW);
}

// `wanted`, or less beside a whole body that a solid may break.
static double longest_trade(const cz_world *world, double wanted) {
    const cz_deforming *all = world->deforming;
    for (int i = 0; longest_blow(all) > 0 && i < all->neighbours.ids.count; i++)
        if (cz_world_feels_soft_blows(world, all->neighbours.ids.data[i]) &&
            cz_world_is_major(world, all->neighbours.ids.data[i]))
            return WARY_TRADE * cz_system_approach_time(all->system, wanted / WARY_TRADE);
    return wanted;
}

static double fastest_rigid_speed(const cz_world *world) {
    double fastest = 0;
    for (int id = 0; id < world->fragments.count; id++)
        if (cz_fragment_is_rigid(&world->fragments.data[id]))
            fastest = cz_max(fastest, cz_length(cz_world_motion(world, id).velocity));
    return fastest;
}

static void gather_neighbours(const cz_world *world, double duration) {
    cz_deforming *all = world->deforming;
    cz_neighbours found = {0};
    const double rigid_speed = fastest_rigid_speed(world);
    for (deformer *one = all->list.data; one < all->list.data + all->list.count; one++) {
        if (one->rest.asleep)
            continue;
        const cz_fem_body *body = &one->promoted.solid->body;
        cz_box bounds = CZ_BOX_EMPTY;
        for (int node = 0; node < body->nodes.count; node++) {
            const cz_vec3 position = cz_fem_position(body, node);
            bounds =
                cz_box_include(cz_box_include(bounds, position),
                               cz_add_scaled(position, body->velocities[node].vector, duration));
        }
        one->rest.reach = cz_box_grow(bounds, NEIGHBOURHOOD * cz_box_longest_side(bounds));
        cz_neighbours_gather(&found, world, cz_box_grow(one->rest.reach, rigid_speed * duration),
                             &one->promoted, 1);
    }
    if (all->trades_left-- > 0 && found.ids.count == all->neighbours.ids.count &&
        (found.ids.count == 0 || memcmp(found.ids.data, all->neighbours.ids.data,
                                        sizeof(int) * (size_t)found.ids.count) == 0) &&
        cz_system_update_obstacles(all->system, found.obstacles.data)) {
        cz_neighbours_free(&found);
        return;
    }
    cz_neighbours_free(&all->neighbours);
    all->neighbours = found;
    all->trades_left = TRADES_PER_SEARCH;
    for (const deformer *one = all->list.data; one < all->list.data + all->list.count; one++)
        all->trades_left =
            one->promoted.solid->body.large && !one->rest.asleep ? 0 : all->trades_left;
    cz_system_set_obstacles(all->system, all->neighbours.obstacles.data,
                            all->neighbours.obstacles.count, false);
}

static void pass_on_impulses(cz_world *world, double duration) {
    cz_deforming *all = world->deforming;
    for (int i = 0; i < all->neighbours.ids.count; i++) {
        const cz_obstacle *obstacle = &all->neighbours.obstacles.data[i];
        const int id = all->neighbours.ids.data[i];
        if (id == CZ_FLOOR || cz_length(obstacle->impulse) == 0)
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        for (int k = 0; k < all->list.count; k++)
            all->list.data[k].settling.traded_energy +=
                fabs(cz_dot(obstacle->impulse, motion.velocity));
    }
    cz_neighbours_take_impulses(world, &all->neighbours, duration, longest_blow(all));
}

static int count_awake(const cz_deforming *all) {
    int count = 0;
    for (int i = 0; all && i < all->list.count; i++)
        count += !all->list.data[i].rest.asleep;
    return count;
}

// By its place among those that are awake.
static const cz_promoted *awake_solid(const cz_deforming *all, int index) {
    const deformer *one = all->list.data;
    while (one->rest.asleep || index-- > 0)
        one++;
    return &one->promoted;
}

static cz_solid **list_solids(const cz_deforming *all) {
    const int count = count_awake(all);
    cz_solid **solids = cz_new(cz_solid *, count);
    for (int i = 0; i < count; i++)
        solids[i] = awake_solid(all, i)->solid;
    return solids;
}

static void make_system(const cz_world *world) {
    cz_deforming *all = world->deforming;
    cz_solid **solids = list_solids(all);
    all->system = cz_system_create(solids, count_awake(all), world->scene->gravity);
    free(solids);
}

cz_boundary *cz_world_deforming_boundaries(cz_world *world, cz_box reach, int *count) {
    for (int i = 0; i < cz_world_deforming_count(world); i++) {
        deformer *one = &world->deforming->list.data[i];
        if (cz_boxes_overlap(reach, one->rest.reach)) {
            one->rest.since = world->time;
            wake(world->deforming, one);
        }
    }
    *count = count_awake(world->deforming);
    if (*count > 0 && !world->deforming->system)
        make_system(world);
    return *count > 0 ? cz_system_boundaries(world->deforming->system) : NULL;
}

static bool meets_one_awake(const cz_deforming *all, const deformer *sleeper) {
    for (const deformer *one = all->list.data; one < all->list.data + all->list.count; one++)
        if (!one->rest.asleep && cz_boxes_overlap(one->rest.reach, sleeper->rest.reach))
            return true;
    return false;
}

// A bounce can double the fastest speed.
static void wake_stirred(const cz_world *world, double duration) {
    cz_deforming *all = world->deforming;
    if (count_awake(all) == all->list.count)
        return;
    const double travel =
        2 * duration * (fastest_rigid_speed(world) + cz_length(world->scene->gravity) * duration);
    for (int i = 0; i < all->list.count; i++) {
        deformer *one = &all->list.data[i];
        if (one->rest.asleep &&
            (meets_one_awake(all, one) || cz_soft_rest_is_stirred(&one->rest, world, travel))) {
            wake(all, one);
            i = -1; // it may wake those before it
        }
    }
}

void cz_world_rest_deforming(cz_world *world, double time) {
    cz_deforming *all = world->deforming;
    for (int i = 0; all && i < all->list.count; i++) {
        deformer *one = &all->list.data[i];
        cz_fem_body *body = &one->promoted.solid->body;
        if (one->rest.asleep || !body->large || isfinite(one->settling.next_look) ||
            !cz_soft_rest_watch(&one->rest, world, &one->promoted) ||
            floor(SLEEP_RATE * time) == floor(SLEEP_RATE * world->time))
            continue;
        cz_soft_rest_fall_asleep(&one->rest, world, body);
        one->rest.asleep = true;
        drop_system(all);
    }
}

bool cz_world_has_sleeping_solids(const cz_world *world) {
    return count_awake(world->deforming) < cz_world_deforming_count(world);
}

void cz_archive_deforming(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_deforming, 80);
    CZ_ARCHIVES_ALL_OF(deformer, 392);
    if (!cz_archive_room(archive, &world->deforming, 1))
        return;
    cz_deforming *all = world->deforming;
    cz_archive_length(archive, &all->list);
    for (int i = 0; i < all->list.count; i++) {
        deformer *one = &all->list.data[i];
        cz_archive_promoted(archive, &one->promoted, world);
        cz_archive_skin_binding(archive->lasting, &one->binding);
        cz_archive_value(archive, &one->settling);
        cz_archive_soft_rest(archive, &one->rest);
    }
    cz_archive_neighbours(archive, &all->neighbours, world);
    cz_solid **solids = list_solids(all);
    cz_archive_system(archive, &all->system, solids, all->neighbours.obstacles.data);
    free(solids);
    cz_archive_value(archive, &all->time);
    cz_archive_value(archive, &all->trades_left);
}

// The system still borrows the shapes of the last trade, and a fragment takes its shape with it.
static bool has_lost_a_neighbour(const cz_world *world) {
    const cz_int_array *ids = &world->deforming->neighbours.ids;
    for (int i = 0; i < ids->count; i++)
        if (ids->data[i] != CZ_FLOOR && !world->fragments.data[ids->data[i]].shape)
            return true;
    return false;
}

bool cz_world_step_deforming(cz_world *world, double time, double *reached, cz_task *task) {
    cz_deforming *all = world->deforming;
    const bool ahead = all && all->list.count > 0 && all->time > world->time;
    *reached = ahead ? all->time : time;
    if (!all || ahead)
        return true;
    if (!release_settled(world, task))
        return false;
    wake_stirred(world, time - world->time);
    if (count_awake(all) == 0)
        return true;

    const double start = cz_seconds(), left = time - world->time;
    if (!all->system)
        make_system(world);
    else if (has_lost_a_neighbour(world))
        gather_neighbours(world, 0);
    // Equal shares, since a step of changing length can feed the highest frequencies.
    double trades = ceil(left / (BATCHES_PER_TRADE * cz_system_batch(all->system)));
    gather_neighbours(world, left / trades);
    trades = cz_max(trades, ceil(left / longest_trade(world, left / trades) - 1e-9));
    const double duration = left / trades;
    if (!cz_system_advance(all->system, world->time, duration, task)) {
        const int id = awake_solid(all, cz_system_culprit(all->system))->fragment;
        return cz_world_blame(world, world->fragments.data[id].body, task);
    }
    pass_on_impulses(world, duration);
    *reached = all->time = trades > 1 ? world->time + duration : time;
    world->report->fracture_seconds += cz_seconds() - start;
    return true;
}

void cz_world_offer_deforming(cz_world *world) {
    for (int i = 0; world->deforming && i < world->deforming->list.count; i++) {
        const deformer *one = &world->deforming->list.data[i];
        if (!one->rest.asleep)
            cz_skin_binding_offer(&one->binding, world, &one->promoted);
    }
}

bool cz_world_show_deforming(cz_world *world, cz_task *task) {
    for (int i = 0; world->deforming && i < world->deforming->list.count; i++) {
        deformer *one = &world->deforming->list.data[i];
        record_stress(world, one);
        if (!cz_skin_binding_update(&one->binding, world, &one->promoted, task))
            return false;
    }
    return true;
}

void cz_world_measure_deforming(const cz_world *world, cz_vec3 ground, cz_frame_report *frame) {
    for (int i = 0; world->deforming && i < world->deforming->list.count; i++) {
        const cz_fem_body *body = &world->deforming->list.data[i].promoted.solid->body;
        const double share = 1 / world->deforming->list.data[i].promoted.solid->mass_scale;
        const cz_moments moments = cz_fem_moments(body);
        frame->kinetic += share * cz_fem_kinetic_energy(body);
        frame->elastic += cz_fem_elastic_energy(body);
        frame->potential -= share * cz_dot(world->scene->gravity,
                                           cz_add_scaled(moments.moment, ground, -moments.mass));
        frame->momentum = cz_add_scaled(frame->momentum, moments.momentum, share);
        frame->angular_momentum =
            cz_add_scaled(frame->angular_momentum, moments.angular_momentum, share);
    }
}

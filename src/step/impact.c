#include "step/impact.h"

#include "assembly/structures.h"
#include "direct/approved.h"
#include "direct/cue.h"
#include "driver/quasi_static.h"
#include "material/tuning.h"
#include "step/deformables.h"
#include "step/piercing.h"
#include "step/shatter.h"
#include "world/release.h"
#include "world/safety_glass.h"
#include "world/shells.h"

#include <assert.h>

// Neighbours within this share of the promoted fragment's size take part in its event.
static const double NEIGHBOURHOOD = 0.02;
// Bodies take part wherever they are if they pass on this share of the blow's impulse.
static const double LINKED_IMPULSE = 0.1;
// Weight matters to a blow if gravity adds this share to its speed while it lasts, and the two
// together could bring this share of the breaking load.
static const double GRAVITY_SHARE = 0.1, TELLING_LOAD = 0.8;
// A jam whose wave carries less than this share of the strength is too slow for an event.
static const double SLOW_WAVE = 0.05;
enum {
    MOST_SOLIDS = 2,
    MOST_TRIES = 5 // at an aim; the best is kept
};

// What happens to whom. It has a promotion, or else a shock in which nothing else takes part.
typedef struct break_cause {
    const cz_promotion *promotion;
    const cz_shock *shock;
    int count, ids[MOST_SOLIDS];
    cz_aim aims[MOST_SOLIDS];
} break_cause;

// One run of the event, which has not changed the world.
typedef struct take {
    int count;
    cz_promoted promoted[MOST_SOLIDS];
    cz_neighbours neighbours;
    cz_obstacle_links links;
    double load, miss;
    bool too_slow;
} take;

static void take_free(take *run) {
    for (int i = 0; i < run->count; i++)
        cz_promoted_free(&run->promoted[i]);
    cz_neighbours_free(&run->neighbours);
    cz_array_free(&run->links);
}

static bool is_promoted(const take *run, int id) {
    return run->promoted[0].fragment == id || run->promoted[run->count - 1].fragment == id;
}

// Takes in the bodies that the blow passes through, with their contacts. For debris, those that
// touch its striker will do.
static void link_neighbours(const cz_world *world, const cz_promotion *promotion, take *run) {
    const cz_rigid_step *step = promotion->step;
    const bool major = cz_world_is_major(world, promotion->fragment);
    for (const cz_impact *impact = step->impacts; impact < step->impacts + step->impact_count;
         impact++) {
        const int a = cz_world_owner(world, impact->pair.a),
                  b = cz_world_owner(world, impact->pair.b);
        if (impact->source != promotion->impact->source || is_promoted(run, a) ||
            is_promoted(run, b) || impact->impulse <= LINKED_IMPULSE * promotion->impact->impulse)
            continue;
        if (!major && a != promotion->striker && b != promotion->striker)
            continue;
        const int first = cz_neighbours_add(&run->neighbours, world, a),
                  second = cz_neighbours_add(&run->neighbours, world, b);
        run->neighbours.backed |= (a == promotion->striker && cz_world_is_immovable(world, b)) ||
                                  (b == promotion->striker && cz_world_is_immovable(world, a));
        // The blow starts now, as it does where the striker touches the solid itself.
        const double closed = impact == &step->impacts[impact->source] ? impact->contact.gap : 0;
        for (const cz_rigid_contact *contact = impact->pair.contacts;
             contact < impact->pair.contacts + impact->pair.count; contact++)
            cz_push(&run->links, cz_obstacle_link_create(run->neighbours.obstacles.data, first,
                                                         second, contact->point, contact->normal,
                                                         cz_max(0, contact->gap - closed)));
    }
}

static void gather_neighbours(const cz_world *world, const cz_promotion *promotion, take *run) {
    if (!promotion->mutual)
        cz_neighbours_add(&run->neighbours, world, promotion->striker);
    for (int i = 0; i < run->count; i++) {
        const cz_box bounds = cz_surface_bounds(&run->promoted[i].solid->skin);
        cz_neighbours_gather(&run->neighbours, world,
                             cz_box_grow(bounds, NEIGHBOURHOOD * cz_box_longest_side(bounds)),
                             run->promoted, run->count);
    }
}

// A count of pieces is aimed at by whole events, so a body with one has no other way. Nor has one
// that is bonded.
static bool can_deform(const cz_world *world, const cz_promotion *promotion) {
    const cz_scene_body *body = cz_world_body_of(world, promotion->fragment)->settings;
    return body->solver == CZ_SOLVER_FEM && body->pieces == CZ_UNSET &&
           cz_assembly_of(world, promotion->fragment) < 0;
}

static bool prefers_the_clock(const cz_world *world, const cz_promotion *promotion,
                              const take *run) {
    return can_deform(world, promotion) && !promotion->mutual &&
           cz_world_is_large(world, promotion->fragment) &&
           !cz_world_is_fleeting(world, run->promoted);
}

// An event leaves out gravity and the rest of the world. If it has not parted the fragment by the
// time that they matter, the blow is taken again on the world's clock.
static bool was_too_slow(const cz_world *world, const cz_promotion *promotion,
                         const cz_event *event) {
    if (event->overdue)
        return true;
    const double gain = cz_length(world->scene->gravity) * event->blow_time / promotion->speed;
    const bool weight_matters = gain > GRAVITY_SHARE && event->load * (1 + gain) > TELLING_LOAD;
    return can_deform(world, promotion) && cz_world_is_major(world, promotion->fragment) &&
           !(event->fleeting && event->solids[0]->cracks.area > 0) &&
           (event->unfinished || weight_matters) && !cz_solid_has_parted(event->solids[0]);
}

// Fills the empty `run`, and corrects the aims for another.
static bool run_take(cz_world *world, break_cause *cause, take *run, cz_task *task) {
    cz_solid *solids[MOST_SOLIDS];
    run->count = cause->count;
    for (int i = 0; i < run->count; i++) {
        double *strengths =
            cause->promotion ? NULL : cz_shock_strengths(cause->shock, world, cause->ids[i]);
        run->promoted[i] = cz_world_promote_tuned(world, cause->ids[i],
                                                  (cz_tuning){.fragility = cause->aims[i].fragility,
                                                              .strengths = strengths,
                                                              .mass_scale = 1,
                                                              .brittle = cause->aims[i].least > 0});
        free(strengths);
        cz_hold_at_joints(world, &run->promoted[i]);
        run->promoted[i].most_pieces = cause->aims[i].most;
        solids[i] = run->promoted[i].solid;
    }
    bool punched = false;
    if (cause->promotion) {
        gather_neighbours(world, cause->promotion, run);
        punched = cz_strike_shells(world, cause->promotion, run->promoted, run->count,
                                   run->neighbours.obstacles.data);
        if (!cause->promotion->mutual && !punched)
            cz_world_skew_striker(world, run->promoted,
                                  (cz_plane){cause->promotion->point, cause->promotion->normal},
                                  run->neighbours.obstacles.data);
        if (cause->promotion->linked)
            link_neighbours(world, cause->promotion, run);
    } else {
        cz_shock_strike(cause->shock, run->promoted);
    }
    cz_event event = {.solids = solids,
                      .solid_count = run->count,
                      .obstacles = run->neighbours.obstacles.data + punched,
                      .obstacle_count = run->neighbours.obstacles.count - punched,
                      .links = run->links,
                      .pinched = cause->promotion && cause->promotion->pinched,
                      .struck = cause->promotion && !cause->promotion->mutual && !punched,
                      .fleeting = cz_world_is_fleeting(world, run->promoted),
                      .urgent = cause->promotion && !punched &&
                                prefers_the_clock(world, cause->promotion, run),
                      .time = world->time};
    if (!cz_run_event(&event, task))
        return cz_world_blame(world, world->fragments.data[cause->ids[event.culprit]].body, task);
    run->load = event.load;
    run->too_slow = cause->promotion && was_too_slow(world, cause->promotion, &event);
    for (int i = 0; i < run->count; i++) {
        run->miss += cz_aim_judge(&cause->aims[i], world, &run->promoted[i]);
        world->report->bodies.data[world->fragments.data[cause->ids[i]].body].tet_steps +=
            solids[i]->tet_steps;
        solids[i]->tet_steps = 0;
    }
    return true;
}

static bool find_best_take(cz_world *world, break_cause *cause, take *best, cz_task *task) {
    const double start = cz_seconds();
    bool ok = run_take(world, cause, best, task);
    for (int tries = 1; ok && best->miss > 0 && tries < MOST_TRIES; tries++) {
        take next = {0};
        ok = run_take(world, cause, &next, task);
        const bool better = next.miss < best->miss;
        take_free(better ? best : &next);
        if (better)
            *best = next;
    }
    world->report->fracture_seconds += cz_seconds() - start;
    return ok;
}

static bool release_take(cz_world *world, const cz_promotion *promotion, take *run, cz_task *task) {
    for (int i = 0; i < run->count; i++)
        cz_world_record_stress(world, &run->promoted[i]);
    const int first_child = world->fragments.count;
    const cz_vec3 normal = promotion && !promotion->mutual ? promotion->normal : cz_v3(0, 0, 0);
    const cz_piercing piercing =
        cz_foresee_piercing(world, promotion, run->promoted->solid->failure.star);
    bool broke = false;
    const bool ok =
        cz_world_release(world, run->promoted, run->count, &run->neighbours, normal, &broke, task);
    if (ok && broke)
        cz_world_pierce(world, &piercing, first_child);
    for (int i = 0; i < run->count; i++)
        if (promotion && world->fragments.data[run->promoted[i].fragment].alive)
            cz_world_withstand(world, run->promoted[i].fragment, promotion->energy, run->load);
    // One that was remeshed is a new fragment even if it is whole.
    if (promotion && world->fragments.count == first_child + 1 &&
        cz_cracks_remesh(&run->promoted->solid->cracks))
        cz_world_withstand(world, first_child, promotion->energy, run->load);
    return ok;
}

static bool start_deforming(cz_world *world, const cz_promotion *promotion, cz_task *task) {
    assert(promotion); // a cue is never too slow
    return cz_world_start_deforming(
        world, promotion->fragment,
        &(cz_deform_cause){
            .energy = promotion->energy,
            .blow_speed = promotion->speed,
            .least_time = cz_world_time_to_take_up(world, promotion->fragment, promotion->speed),
            .jam_speed = promotion->jammed ? promotion->speed : 0},
        task);
}

static bool break_by(cz_world *world, break_cause *cause, cz_task *task) {
    take best = {0};
    const bool ok = find_best_take(world, cause, &best, task) &&
                    (best.too_slow ? start_deforming(world, cause->promotion, task)
                                   : release_take(world, cause->promotion, &best, task));
    take_free(&best);
    return ok;
}

static bool is_slow_jam(const cz_world *world, const cz_promotion *promotion) {
    const cz_material *material = &cz_world_body_of(world, promotion->fragment)->material;
    return promotion->jammed && can_deform(world, promotion) &&
           cz_world_is_major(world, promotion->fragment) &&
           material->density * cz_material_wave_speed(material) * promotion->speed <
               SLOW_WAVE * cz_world_strength(world, promotion->fragment);
}

bool cz_world_break(cz_world *world, const cz_promotion *promotion, cz_task *task) {
    cz_body_state *body = &world->bodies.data[world->fragments.data[promotion->fragment].body];
    if (body->settings->cracks) {
        const cz_shock blow =
            cz_blow_of_impact(world, promotion->fragment, promotion->point, promotion->normal,
                              promotion->speed, promotion->energy);
        return cz_repeat_break(world, promotion->fragment, &blow, task);
    }
    body->measured_share = cz_max(body->measured_share, promotion->stress_share);
    if ((cz_material_is_ductile(&body->material) && can_deform(world, promotion)) ||
        is_slow_jam(world, promotion))
        return start_deforming(world, promotion, task);
    if (cz_world_shatters(world, promotion->fragment))
        return cz_world_shatter(world, promotion, task);
    break_cause cause = {.promotion = promotion,
                         .count = 1 + promotion->mutual,
                         .ids = {promotion->fragment, promotion->striker}};
    for (int i = 0; i < cause.count; i++)
        cause.aims[i] = cz_aim_create(world, cause.ids[i], promotion->speed / cause.count, false);
    return break_by(world, &cause, task);
}

bool cz_world_break_by_shock(cz_world *world, int id, const cz_shock *shock, cz_aim aim,
                             cz_task *task) {
    if (cz_world_body_of(world, id)->settings->cracks)
        return cz_repeat_break(world, id, shock, task);
    return break_by(world, &(break_cause){.shock = shock, .count = 1, .ids = {id}, .aims = {aim}},
                    task);
}

bool cz_world_make_up_count(cz_world *world, int first, cz_task *task) {
    for (int id = first, end = world->fragments.count; end > first + 1 && id < end; id++) {
        if (!cz_fragment_is_rigid(&world->fragments.data[id]) ||
            cz_world_body_of(world, id)->settings->pieces == CZ_UNSET ||
            !cz_world_may_split(world, id))
            continue;
        cz_shock blow = cz_blow_aim(world, id);
        blow.energy = 0;
        if (!cz_world_break_by_shock(world, id, &blow,
                                     cz_aim_create(world, id, CZ_BLOW_SPEED / 2, true), task))
            return false;
    }
    return true;
}

#include "step/static_loads.h"

#include "assembly/structures.h"
#include "fem/element.h"
#include "step/archive.h"
#include "step/static_contact.h"
#include "world/constraints.h"
#include "world/strain.h"

// Waves show if frames are at most this many of their transits apart.
static const double SHOWN_TRANSITS = 10;
// Bounds the work on a crack that grows in many small steps.
enum { MOST_EVENTS = 40 };

typedef struct cz_loading {
    CZ_ARRAY(cz_static_body) list;
    int seen_fragments;
} cz_loading;

bool cz_world_shows_waves(const cz_world *world, int id) {
    const cz_body_state *body = cz_world_body_of(world, id);
    bool sudden = false;
    for (int i = 0; i < body->constraints.count; i++)
        sudden |= cz_fragment_has_constraint(&world->fragments.data[id], i) &&
                  cz_constraint_is_sudden(world, id, &body->constraints.data[i]);
    return sudden && SHOWN_TRANSITS * body->size * world->scene->fps >=
                         cz_material_wave_speed(&body->material);
}

static cz_static_body *find_loaded(const cz_loading *all, int id) {
    for (int i = 0; all && i < all->list.count; i++)
        if (all->list.data[i].promoted.fragment == id)
            return &all->list.data[i];
    return NULL;
}

cz_static_body *cz_world_static_body(const cz_world *world, int id) {
    cz_static_body *one = find_loaded(world->loading, id);
    return one && one->event != CZ_STUCK && cz_fragment_is_rigid(&world->fragments.data[id]) ? one
                                                                                             : NULL;
}

// What is brittle and pinned on frame 1 is also solved once for its weight.
static void adopt_new_fragments(cz_world *world) {
    if (!world->loading)
        world->loading = cz_new(cz_loading, 1);
    cz_loading *all = world->loading;
    const bool first = all->seen_fragments == 0;
    for (; all->seen_fragments < world->fragments.count; all->seen_fragments++) {
        const int id = all->seen_fragments;
        const cz_fragment *fragment = &world->fragments.data[id];
        const cz_body_state *body = cz_world_body_of(world, id);
        const bool weighed = first && fragment->hold.constraints && !body->settings->cracks &&
                             !cz_constraints_follows(world, id) &&
                             body->settings->solver == CZ_SOLVER_FEM &&
                             !cz_material_is_ductile(&body->material);
        if (cz_fragment_is_rigid(fragment) && fragment->tets.count > 0 && !find_loaded(all, id) &&
            !cz_world_is_gripped(world, id) && (weighed || cz_constraints_strains(world, id)))
            cz_push(&all->list, cz_static_body_create(world, id));
    }
}

static bool is_in_place(const cz_world *world, const cz_static_body *one) {
    return cz_fragment_is_rigid(&world->fragments.data[one->promoted.fragment]);
}

static bool has_work_left(const cz_world *world, const cz_static_body *one, cz_task *task) {
    if (one->event == CZ_STUCK || one->events >= MOST_EVENTS) {
        cz_warn(task,
                "body '%s' is no longer loaded after %.3g s, since %s; to follow it further, use "
                "'deform = always' with a faster load and a higher fps",
                cz_world_body_of(world, one->promoted.fragment)->settings->name, world->time,
                one->event == CZ_STUCK ? "no shape balances its regions"
                                       : "it cracks again and again without parting");
        return false;
    }
    return cz_static_body_awaits_change(one, world) ||
           cz_constraints_strains(world, one->promoted.fragment) ||
           (cz_deflection_shows(&one->deflection) &&
            one->promoted.solid->body.field.element != CZ_DUCTILE);
}

// Deals with the solid's events until it is ahead of the world again, or clears `goes_on`.
static bool catch_up(cz_world *world, cz_static_body *one, bool *goes_on, cz_task *task) {
    const double fps = world->scene->fps, next_frame = (floor(world->time * fps + 1e-9) + 1) / fps;
    *goes_on = is_in_place(world, one);
    const int id = one->promoted.fragment;
    if (*goes_on && one->known_faces != world->fragments.data[id].memory.faces.count) { // by a blow
        cz_deflection_store(&one->deflection, world, &one->promoted);
        cz_static_body_free(one);
        *one = cz_static_body_create(world, id);
    }
    if (*goes_on)
        cz_static_body_carry(one, world);
    // One that takes over from a bent solid must be bent before anything meets it.
    if (*goes_on && one->strain_time > 0 &&
        world->fragments.data[id].strain.displacements.count == 0) {
        if (!cz_deflection_begin(&one->deflection, world, &one->promoted, one->carried, task))
            return false;
        cz_static_body_bend(one, world, &(cz_bearing_array){0});
    }
    while (*goes_on && one->time <= world->time) {
        if (one->event != CZ_STUCK)
            cz_world_record_stress(world, &one->promoted);
        if (!has_work_left(world, one, task)) {
            // What is bent stays so.
            *goes_on = false;
            cz_strain_approach(world, &one->promoted, one->carried,
                               one->event == CZ_STUCK ? 0 : one->nearness, 1);
            return !cz_deflection_shows(&one->deflection) ||
                   cz_static_body_freeze(one, world, task);
        }
        if (one->event == CZ_NO_EVENT) {
            cz_static_body_advance(one, world, next_frame);
            if (!cz_deflection_begin(&one->deflection, world, &one->promoted,
                                     cz_static_body_pose(one, world), task))
                return false;
        } else {
            if (!cz_static_body_break(one, world, task))
                return false;
            *goes_on = is_in_place(world, one);
        }
    }
    return true;
}

bool cz_world_step_loading(cz_world *world, double *time, cz_task *task) {
    if (world->scene->regions.count == 0)
        return true;
    const double start = cz_seconds() - world->report->skin_seconds;
    adopt_new_fragments(world);
    cz_loading *all = world->loading;
    for (int i = 0; i < all->list.count;) {
        cz_static_body *one = &all->list.data[i];
        bool goes_on;
        if (!catch_up(world, one, &goes_on, task))
            return false;
        if (goes_on) {
            *time = cz_min(*time, one->time);
            i++;
            continue;
        }
        cz_static_body_free(one);
        *one = all->list.data[--all->list.count];
        adopt_new_fragments(world);
    }
    world->report->fracture_seconds += cz_seconds() - world->report->skin_seconds - start;
    return true;
}

bool cz_world_show_loading(cz_world *world, cz_frame_report *frame, cz_task *task) {
    if (world->scene->regions.count == 0)
        return true;
    adopt_new_fragments(world);
    for (int i = 0; i < world->loading->list.count; i++) {
        cz_static_body *one = &world->loading->list.data[i];
        if (!is_in_place(world, one) || one->event == CZ_STUCK)
            continue;
        cz_static_body_carry(one, world);
        frame->elastic += cz_fem_elastic_energy(&one->promoted.solid->body);
        cz_world_record_stress(world, &one->promoted);
        if (!cz_deflection_update(&one->deflection, world, &one->promoted, task))
            return false;
    }
    return true;
}

void cz_world_free_loading(cz_world *world) {
    if (!world->loading)
        return;
    for (int i = 0; i < world->loading->list.count; i++)
        cz_static_body_free(&world->loading->list.data[i]);
    cz_array_free(&world->loading->list);
    free(world->loading);
}

void cz_archive_loading(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_loading, 24);
    if (!cz_archive_room(archive, &world->loading, 1))
        return;
    cz_loading *all = world->loading;
    cz_archive_length(archive, &all->list);
    for (int i = 0; i < all->list.count; i++)
        cz_archive_loaded(archive, &all->list.data[i], world);
    cz_archive_value(archive, &all->seen_fragments);
}

#include "step/step.h"

#include "math/moments.h"
#include "record/crusts.h"
#include "step/carried.h"
#include "step/cloth.h"
#include "step/deformables.h"
#include "step/effects.h"
#include "step/hollowing.h"
#include "step/impact.h"
#include "step/laminates.h"
#include "step/lasting_loads.h"
#include "step/placement.h"
#include "step/soft_blows.h"
#include "step/static_loads.h"
#include "step/statues.h"
#include "step/structure_loads.h"
#include "world/animation.h"
#include "world/constraints.h"
#include "world/debris.h"
#include "world/fibres.h"
#include "world/figures.h"
#include "world/guides.h"
#include "world/laminates.h"
#include "world/regions.h"

// Debris is swept past the bodies, so it can take longer steps than they do.
enum { SAMPLES_A_DEBRIS_STEP = 2 };
enum { FRAGMENTS_A_BLOCK = 512 };

static bool deforms_throughout(const cz_world *world, int id) {
    const cz_body_state *body = cz_world_body_of(world, id);
    return body->settings->solver == CZ_SOLVER_FEM &&
           (body->settings->deform == CZ_DEFORM_ALWAYS || cz_material_is_soft(&body->material) ||
            (world->time == 0 && cz_assembly_of(world, id) < 0 && cz_world_shows_waves(world, id)));
}

// A soft fragment is rigid while it is carried, while it waits for the blow that gives its
// `pieces`, and for good once it has crumbled.
static bool keeps_its_shape(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    return fragment->hidden || fragment->hold.path || fragment->hold.crumbled ||
           (fragment->unbroken && body->pieces != CZ_UNSET && body->break_frame == CZ_UNSET &&
            cz_world_may_split(world, id));
}

static bool start_soft_bodies(cz_world *world, cz_task *task) {
    for (int id = 0, count = world->fragments.count; id < count; id++)
        if (cz_fragment_is_rigid(&world->fragments.data[id]) && deforms_throughout(world, id) &&
            !keeps_its_shape(world, id) && !cz_world_start_deforming(world, id, NULL, task))
            return false;
    return true;
}

static cz_rigid_step plan_step(cz_world *world, double longest) {
    const cz_rigid_step step = cz_rigid_plan(world->rigid, longest);
    const double wary = cz_world_wary_time(world, &step);
    return wary > 0 && wary < step.duration ? cz_rigid_plan(world->rigid, wary) : step;
}

// Steps the rigid bodies up to `time`, stopping for each impact or load that promotes one. It
// returns early if one starts to deform, or crazes, or if new pieces may wake a solid.
static bool advance_rigid_bodies(cz_world *world, double time, cz_task *task) {
    const int deforming = cz_world_deforming_count(world),
              laminates = cz_world_laminate_count(world), fragments = world->fragments.count;
    while (world->time < time && cz_world_deforming_count(world) == deforming &&
           cz_world_laminate_count(world) == laminates &&
           (world->fragments.count == fragments || !cz_world_has_sleeping_solids(world))) {
        if (!cz_world_update_structures(world, task))
            return false;
        const double start = cz_seconds(), before = world->time, remaining = time - before;
        cz_world_tend_fibres(world);
        cz_world_tend_guides(world);
        const cz_rigid_step step = plan_step(world, remaining);
        bool struck = cz_world_release_struck(world, &step);
        if (!struck && !cz_world_stiffen_struck(world, &step, &struck, task))
            return false;
        if (struck) {
            if (!start_soft_bodies(world, task))
                return false;
            continue;
        }
        const cz_crushing crushing = cz_world_next_crushing(world, &step);
        if (crushing.delay == 0) {
            if (!cz_world_crush(world, &crushing, task))
                return false;
            continue;
        }
        if (!cz_world_structures_withstand(world, &step))
            continue;
        const cz_promotion promotion = cz_world_next_promotion(world, &step);
        const double duration = cz_min(step.duration, cz_min(crushing.delay, promotion.delay));
        if (duration > 0) {
            cz_rigid_advance(world->rigid, duration);
            world->time = duration < remaining * (1 - 1e-9) ? before + duration : time;
        }
        world->report->rigid_seconds += cz_seconds() - start;
        if (!(duration > 0 ? cz_world_watch_loads(world, before, task)
                           : cz_world_break(world, &promotion, task)))
            return false;
    }
    return true;
}

// Deforming bodies go first, and the rigid ones catch up with the impulses that they were given.
static bool advance_to(cz_world *world, double time, cz_task *task) {
    if (world->time < time) {
        cz_world_release_due(world);
        if (!cz_world_stiffen_due(world, task) || !start_soft_bodies(world, task))
            return false;
        cz_world_steer_figures(world, time);
        cz_world_offer_deforming(world);
        cz_world_rest_deforming(world, time);
        cz_world_offer_cloth(world);
        cz_world_offer_films(world);
        cz_world_apply_forces(world, time);
    }
    cz_world_animate(world, time);
    while (world->time < time) {
        double limit = time, reached;
        if (!cz_world_step_loading(world, &limit, task))
            return false;
        cz_world_meet_laminates(world, &limit);
        cz_world_step_laminates(world, &limit);
        if (!cz_world_step_cloth(world, &limit, task) ||
            !cz_world_step_deforming(world, cz_constraints_steer(world, limit), &reached, task) ||
            !advance_rigid_bodies(world, reached, task) || !cz_world_judge_soft_blows(world, task))
            return false;
    }
    return true;
}

// Lists those that have none that is finite.
static cz_items sample_motions(void *context, int begin, int end) {
    const cz_world *world = context;
    cz_int_array lost = {0};
    for (int id = begin; id < end; id++) {
        if (!cz_fragment_is_rigid(&world->fragments.data[id]) || world->fragments.data[id].hidden)
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        if (cz_is_finite(motion.position) && cz_is_finite(motion.velocity) &&
            cz_is_finite(motion.spin))
            cz_cache_add_motion(world->cache, id, world->time, &motion);
        else
            cz_push(&lost, id);
    }
    return (cz_items){lost.data, lost.count};
}

static bool record_motion(cz_world *world, cz_task *task) {
    if (!cz_world_update_structures(world, task))
        return false;
    cz_world_carry_inlays(world);
    if (!cz_world_record_shards(world, task))
        return false;
    cz_int_array lost = {0};
    cz_parallel_fill(&lost, world->fragments.count, FRAGMENTS_A_BLOCK, sample_motions, world);
    const bool finite =
        lost.count == 0 ||
        cz_fail(task, CZ_DIVERGED,
                "body %s, frame %d: the simulation diverged; check its speed, size and material",
                cz_world_body_of(world, lost.data[0])->settings->name,
                world->report->frames.count + 1);
    cz_array_free(&lost);
    return finite;
}

// Heights count from the floor.
static cz_frame_report measure_frame(const cz_world *world) {
    const cz_vec3 ground = {0, isnan(world->scene->floor) ? 0 : world->scene->floor, 0};
    cz_frame_report frame = {0};
    for (int id = 0; id < world->fragments.count; id++) {
        const cz_rigid_body *rigid = &world->fragments.data[id].rigid;
        if (!cz_fragment_is_rigid(&world->fragments.data[id]) || !isfinite(rigid->mass))
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        const cz_moments moments = cz_moments_of_body(rigid->mass, rigid->inertia, &motion);
        frame.kinetic += cz_body_energy(rigid->mass, rigid->inertia, &motion);
        frame.potential -=
            rigid->mass * cz_dot(world->scene->gravity, cz_sub(motion.position, ground));
        frame.momentum = cz_add(frame.momentum, moments.momentum);
        frame.angular_momentum = cz_add(frame.angular_momentum, moments.angular_momentum);
    }
    cz_world_measure_deforming(world, ground, &frame);
    cz_world_measure_laminates(world, ground, &frame);
    cz_world_measure_debris(world, ground, &frame);
    return frame;
}

static bool place_bodies(cz_world *world, cz_task *task) {
    cz_resize(&world->report->regions, world->scene->regions.count);
    const double start = cz_seconds();
    const bool ok = cz_world_place_bodies(world, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok && start_soft_bodies(world, task);
}

static bool store_frame(cz_world *world, cz_task *task) {
    cz_frame_report frame = measure_frame(world);
    if (!cz_world_show_loading(world, &frame, task) || !cz_world_show_cloth(world, &frame, task))
        return false;
    cz_push(&world->report->frames, frame);
    cz_world_show_debris(world);
    cz_world_show_films(world);
    return cz_world_show_figures(world, task) && cz_world_show_deforming(world, task) &&
           cz_world_show_rods(world, task) &&
           cz_world_show_crusts(world, world->report->frames.count, task) &&
           cz_cache_end_frame(world->cache, task);
}

// The first sample after the end of a frame, which may be frame 0.
static int sample_after(int frame) {
    return frame ? (frame - 1) * CZ_SAMPLES_PER_FRAME + 1 : 0;
}

bool cz_world_next_frame(cz_world *world, int since, cz_task *task) {
    const int done = world->report->frames.count, first = sample_after(since),
              end = sample_after(done + 1);
    if (done == 0 && !place_bodies(world, task))
        return false;
    for (int sample = sample_after(done); sample < end; sample++) {
        const double time = (double)sample / CZ_SAMPLES_PER_FRAME / world->scene->fps;
        if (!advance_to(world, time, task))
            return false;
        if (sample % SAMPLES_A_DEBRIS_STEP == 0)
            cz_world_step_debris(world);
        if (!cz_world_direct(world, sample, task) || !cz_world_close_parts(world, task) ||
            !record_motion(world, task) || (sample == end - 1 && !store_frame(world, task)))
            return false;
        cz_progress(task, (sample + 1.0 - first) / (sample_after(world->scene->frames) - first));
    }
    return true;
}

cz_world *cz_world_create(const cz_scene *scene, const cz_world_body *bodies,
                          cz_cache_writer *cache, cz_world_report *report) {
    cz_world *world = cz_new(cz_world, 1);
    *world = (cz_world){.scene = scene, .cache = cache, .report = report};
    world->geometry = cz_duplicate(bodies, (size_t)scene->bodies.count, sizeof *bodies);
    world->rigid = cz_rigid_create(&(cz_rigid_settings){
        .gravity = scene->gravity, .floor = scene->floor, .integrator = scene->integrator});
    return world;
}

void cz_world_destroy(cz_world *world) {
    if (!world)
        return;
    cz_world_free_structures(world);
    cz_world_free_laminates(world);
    cz_world_free_figures(world);
    cz_world_free_crusts(world);
    cz_world_free_cloth(world);
    cz_world_free_loading(world);
    cz_world_free_deforming(world);
    cz_rigid_destroy(world->rigid);
    for (int id = 0; id < world->fragments.count; id++)
        cz_fragment_free(&world->fragments.data[id]);
    cz_world_free_debris(world); // after the shapes that it has borrowed
    cz_array_free(&world->fragments);
    cz_array_free(&world->rigid_owners);
    for (int i = 0; i < world->bodies.count; i++) {
        cz_regions_free(&world->bodies.data[i]);
        cz_paths_free(&world->bodies.data[i]);
    }
    cz_array_free(&world->bodies);
    free(world->geometry);
    free(world);
}

void cz_world_report_free(cz_world_report *report) {
    cz_array_free(&report->bodies);
    cz_array_free(&report->regions);
    cz_array_free(&report->frames);
}

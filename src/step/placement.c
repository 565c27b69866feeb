#include "step/placement.h"

#include "assembly/structures.h"
#include "base/groups.h"
#include "direct/cue.h"
#include "direct/paint.h"
#include "material/tempering.h"
#include "record/crusts.h"
#include "skin/cut.h"
#include "skin/solidify.h"
#include "skin/tidy.h"
#include "step/cloth.h"
#include "step/start_poses.h"
#include "structure/units.h"
#include "world/animation.h"
#include "world/figures.h"
#include "world/regions.h"

// A socket is wider than the body that is set into it by this share of that body's size.
static const double SOCKET_PLAY = 2e-5;

static cz_body_state describe_body(const cz_scene_body *settings, const cz_world_body *geometry) {
    cz_body_state body = {
        .settings = settings, .geometry = *geometry, .material = settings->material};
    body.size = cz_box_longest_side(cz_surface_bounds(geometry->skin));
    cz_material_weaken(&body.material, settings->fragility);
    if (settings->solver == CZ_SOLVER_FEM)
        body.material.tensile_strength = cz_tempered_strength(&body.material, settings->prestress);
    return body;
}

// Fills `parts` with the skin of each separate part, and returns the tets of each.
static cz_groups separate_parts(const cz_world_body *geometry, cz_surface_array *parts) {
    const int tet_count = geometry->proxy->tets.count;
    int *labels = cz_new(int, tet_count);
    const int count = tet_count > 0 ? cz_tetmesh_parts(geometry->proxy, labels) : 1;
    if (geometry->animation->tracks.count > 0 && tet_count == 0)
        cz_animation_parts(geometry->animation, geometry->skin, parts);
    else if (count > 1)
        cz_separate_skin(geometry->skin, geometry->proxy, labels, count, parts);
    else
        cz_push(parts, cz_surface_copy(geometry->skin));
    const cz_groups tets = cz_groups_create(labels, tet_count, 1, parts->count);
    free(labels);
    return tets;
}

static cz_groups separate_units(const cz_world_body *geometry, cz_surface_array *units) {
    cz_find_units(geometry->skin, units);
    int *labels = cz_units_of_tets(units, geometry->proxy);
    const cz_groups tets = cz_groups_create(labels, geometry->proxy->tets.count, 1, units->count);
    free(labels);
    return tets;
}

// Contact alone then holds the body, and lets go of its pieces as a real frame would. A collider
// that encloses nothing is left as it is.
static void cut_socket(cz_surface *collider, const cz_surface *skin, cz_pose pose) {
    cz_task quiet = {0};
    cz_surface solid = {0}, tool = {0};
    if (cz_solidify(collider, &solid, &quiet) && cz_solidify(skin, &tool, &quiet)) {
        cz_vec3 *grown =
            cz_offset_points(&tool, SOCKET_PLAY * cz_box_longest_side(cz_surface_bounds(&tool)));
        for (int i = 0; i < tool.points.count; i++)
            tool.points.data[i] = cz_pose_apply(pose, grown[i]);
        free(grown);
        cz_subtract_solid(&solid, &tool);
        cz_surface_free(collider);
        *collider = cz_surface_copy(&solid);
    }
    cz_surface_free(&solid);
    cz_surface_free(&tool);
    cz_task_free(&quiet);
}

// A surface that faces inward is a thin wall.
static cz_surface make_collider(const cz_world *world, const cz_start *starts, int index,
                                const cz_surface *skin) {
    const cz_start *start = &starts[index];
    cz_surface collider = cz_surface_copy(skin);
    for (int t = 0; start->room && t < collider.triangles.count; t++)
        cz_surface_flip_triangle(&collider, t);
    if (!start->room && start->ledge > 0) {
        cz_surface_transform(
            &collider, cz_mat3_diagonal(1),
            cz_rotate(cz_quat_inverse(start->pose.rotation), cz_v3(0, -start->ledge, 0)));
        cz_surface_append(&collider, skin);
    }
    for (int i = 0; !start->room && i < start->held.count; i++)
        cut_socket(
            &collider, world->geometry[start->held.data[i]].skin,
            cz_pose_multiply(cz_pose_inverse(start->pose), starts[start->held.data[i]].pose));
    return collider;
}

static bool make_solid(const cz_surface_array *parts, int index, cz_surface *solid, cz_task *task) {
    return (parts->count > 1 ? cz_solidify_part : cz_solidify)(&parts->data[index], solid, task) &&
           (cz_surface_mass_properties(solid).volume > 0 ||
            cz_fail(
                task, CZ_BAD_INPUT,
                "the surface has no inside, so no mass; give it a thickness, or make it static"));
}

// The parts move as one rigid body would.
static bool launch(cz_world *world, cz_body_state *body, cz_fragment *fragments,
                   const cz_surface_array *parts, cz_task *task) {
    const cz_pose pose = body->start;
    cz_motion whole = {.rotation = pose.rotation};
    if (body->settings->solver != CZ_SOLVER_STATIC) {
        for (int i = 0; i < parts->count; i++) {
            body->volume += fragments[i].volume;
            whole.position = cz_lerp(whole.position, cz_pose_apply(pose, fragments[i].rigid.centre),
                                     fragments[i].volume / body->volume);
        }
        whole.velocity = body->settings->velocity;
        whole.spin = cz_scale(body->settings->spin, CZ_DEGREE);
    }
    for (int i = 0; i < parts->count; i++) {
        const cz_vec3 centre = cz_pose_apply(pose, fragments[i].rigid.centre);
        const cz_motion motion = {centre, pose.rotation, cz_motion_velocity_at(&whole, centre),
                                  whole.spin};
        fragments[i].unbroken = true;
        if (cz_starts_carried(world, fragments[i].body))
            fragments[i].hold.path =
                1 + (fragments[i].tets.count == 0 && !body->settings->in_units
                         ? i
                         : cz_path_nearest(body, cz_surface_triangle_centre(&parts->data[i], 0)));
        if (!cz_world_add_fragment(world, &fragments[i], -1, &parts->data[i], &motion, task))
            return false;
    }
    return true;
}

typedef struct placing {
    const cz_world *world;
    const cz_start *starts;
    int body;
    const cz_surface_array *parts;
    const cz_groups *tets; // by part
    cz_fragment *fragments;
} placing;

static bool make_part(void *context, int part, cz_task *task) {
    const placing *job = context;
    const cz_body_state *body = &job->world->bodies.data[job->body];
    const int *start = job->tets->start + part;
    cz_fragment *fragment = &job->fragments[part];
    if (body->settings->solver == CZ_SOLVER_STATIC)
        fragment->solid =
            make_collider(job->world, job->starts, job->body, &job->parts->data[part]);
    else if (!make_solid(job->parts, part, &fragment->solid, task))
        return false;
    *fragment = cz_fragment_create(job->world, job->body, fragment->solid, body->geometry.proxy,
                                   NULL, job->tets->items + start[0], start[1] - start[0]);
    return true;
}

static bool place_next_body(cz_world *world, const cz_start *starts, cz_task *task) {
    const int index = world->bodies.count;
    const cz_world_body *geometry = &world->geometry[index];
    cz_push(&world->bodies, describe_body(&world->scene->bodies.data[index], geometry));
    cz_push(&world->report->bodies,
            (cz_body_report){.tets = geometry->proxy->tets.count, .first_crack_time = NAN});
    cz_body_state *body = &world->bodies.data[index];
    body->start = starts[index].pose;
    cz_paths_trace(world->scene, body);
    if (!cz_regions_check_animation(world, index, task))
        return false;
    if (body->settings->solver == CZ_SOLVER_CRUST)
        return cz_world_add_crust(world, index, task);
    if (body->settings->solver == CZ_SOLVER_CLOTH)
        return cz_world_place_cloth(world, index, task);
    cz_blow_check(body, task);
    if (body->settings->strength_map)
        cz_paint_body(body);
    if (!cz_regions_place(world, index, task))
        return false;
    if (cz_animation_deforms(geometry->animation))
        return cz_world_add_figure(world, index, task);

    cz_surface_array parts = {0};
    cz_groups tets = body->settings->in_units && geometry->animation->tracks.count <= 1
                         ? separate_units(geometry, &parts)
                         : separate_parts(geometry, &parts);
    cz_fragment *fragments = cz_new(cz_fragment, parts.count);
    placing job = {world, starts, index, &parts, &tets, fragments};
    const bool ok = cz_parallel_tasks(parts.count, make_part, &job, task) &&
                    launch(world, body, fragments, &parts, task);
    if (!ok)
        cz_locate_error(task, "body %s", body->settings->name);

    for (int i = 0; i < parts.count; i++)
        cz_fragment_free(&fragments[i]);
    free(fragments);
    cz_groups_free(&tets);
    cz_surface_array_free(&parts);
    return ok;
}

bool cz_world_place_bodies(cz_world *world, cz_task *task) {
    cz_start *starts = cz_find_starts(world->scene, world->geometry, task);
    bool ok = true;
    while (ok && world->bodies.count < world->scene->bodies.count)
        ok = place_next_body(world, starts, task);
    cz_starts_free(starts, world->scene->bodies.count);
    return ok && cz_world_make_structures(world, task);
}

bool cz_world_close_parts(cz_world *world, cz_task *task) {
    for (int id = 0; id < world->fragments.count; id++) {
        const cz_fragment *old = &world->fragments.data[id];
        if (!old->shown_dirty || !cz_fragment_is_rigid(old) ||
            isnan(world->report->bodies.data[old->body].first_crack_time))
            continue;
        cz_fragment part = *old;
        const cz_motion motion = cz_world_motion(world, id);
        cz_world_retire_fragment(world, id);
        world->fragments.data[id] =
            (cz_fragment){.body = part.body, .rigid_id = CZ_NOT_RIGID, .hold = part.hold};
        const bool added = cz_world_add_fragment(world, &part, id, &part.solid, &motion, task);
        cz_fragment_free(&part);
        if (!added)
            return false;
    }
    return true;
}

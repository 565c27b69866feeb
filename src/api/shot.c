#include "api/shot.h"

#include "api/advice.h"
#include "api/approved.h"
#include "api/meshing.h"
#include "api/paint.h"
#include "api/parts.h"
#include "api/shells.h"
#include "scene/safety_glass.h"
#include "world/grain.h"

static const cz_vec3 RUST = {0.2, 0.1, 0.06}; // the colour of bars

bool cz_shot_load(cz_shot *shot, bool bare_model, double ends, cz_task *task) {
    const double started = cz_seconds();
    cz_scene *scene = &shot->scene;
    cz_begin_stage(task, "reading", 0, ends);
    cz_resize(&shot->bodies, scene->bodies.count);
    for (int i = 0; i < scene->bodies.count; i++) {
        cz_scene_body *body = &scene->bodies.data[i];
        cz_loaded_body *loaded = &shot->bodies.data[i];
        if (body->animation)
            loaded->animation =
                (cz_animation){.rate = scene->fps * CZ_SAMPLES_PER_FRAME,
                               .most_samples = scene->frames * CZ_SAMPLES_PER_FRAME,
                               .samples_per_shape = body->solver == CZ_SOLVER_CLOTH ||
                                                            body->solver == CZ_SOLVER_CRUST
                                                        ? 0
                                                        : CZ_SAMPLES_PER_FRAME};
        loaded->dropped = bare_model;
        if (!cz_load_body(body, loaded, task) || !cz_check_body_size(body, loaded, task) ||
            !cz_load_paint(scene, i, loaded, task) || !cz_load_approved(body, loaded, task))
            return false;
        if (bare_model) {
            if (body->keys.count + loaded->animation.tracks.count == 0)
                cz_plan_drop(scene, &loaded->model.skin);
            cz_plan_for_parts(body, &loaded->model.skin);
        }
        cz_plan_for_walls(body, &loaded->model.skin);
        cz_plan_for_softness(body, &loaded->model.skin);
        if (shot->draft)
            cz_plan_draft(body);
        loaded->mesh_key = cz_mesh_key(body, loaded);
        cz_dress_model(&loaded->model, &body->material);
    }
    shot->import_seconds = cz_seconds() - started;
    return true;
}

cz_shot_record cz_shot_record_of(const cz_scene *scene) {
    const cz_scene_camera *camera = &scene->camera;
    return (cz_shot_record){
        .name = scene->name,
        .fps = scene->fps,
        .frames = scene->frames,
        .floor = scene->floor,
        .camera = {camera->placed, camera->position, camera->target, camera->fov}};
}

// Borrows all but its crack appearance.
static cz_body_record record_of(const cz_scene_body *body, const cz_loaded_body *loaded) {
    return (cz_body_record){.name = body->name,
                            .solver = (char *)cz_solver_name(body->solver),
                            .exported = body->exported,
                            .density = body->material.density,
                            .appearances = loaded->model.appearances,
                            .catalogue = loaded->model.catalogue,
                            .crack = cz_crack_appearance(body, &loaded->model),
                            .relief = cz_relief_of(body, &loaded->proxy, &loaded->model.skin),
                            .proxy = loaded->proxy};
}

// Of something within a body. It owns its name and its appearances.
static cz_body_record inner_record(const cz_scene_body *body, const char *kind,
                                   const cz_material *material) {
    char *name = cz_format("%s_%s", body->name, kind);
    cz_model model = {0};
    cz_push(&model.appearances, cz_appearance_create(name));
    cz_dress_model(&model, material);
    return (cz_body_record){.name = name,
                            .solver = (char *)cz_solver_name(CZ_SOLVER_FEM),
                            .exported = body->exported,
                            .density = material->density,
                            .appearances = model.appearances,
                            .crack = cz_crack_appearance(
                                &(cz_scene_body){.name = name, .material = *material}, &model)};
}

static cz_body_record rebar_record(const cz_scene_body *body) {
    cz_material rusty = body->steel;
    rusty.color = RUST;
    rusty.specular = 0.1;
    return inner_record(body, "rebar", &rusty);
}

// Polyvinyl butyral. It has no thickness to bend the light in.
static cz_body_record film_record(const cz_scene_body *body) {
    return inner_record(body, "film",
                        &(cz_material){.density = 1070,
                                       .color = {0.9, 0.92, 0.9},
                                       .specular = 0.3,
                                       .shininess = 900,
                                       .opacity = 0.25,
                                       .ior = 1});
}

bool cz_shot_open_cache(cz_shot *shot, const cz_cache_place *place, cz_task *task) {
    const cz_shot_record head = cz_shot_record_of(&shot->scene);
    const int own = shot->bodies.count, count = cz_mortar_record(&shot->scene, own);
    cz_body_record *records = cz_new(cz_body_record, count);
    for (int i = 0, next = own; i < own; i++) {
        const cz_scene_body *body = &shot->scene.bodies.data[i];
        records[i] = record_of(body, &shot->bodies.data[i]);
        if (cz_body_is_reinforced(body))
            records[next++] = rebar_record(body);
        if (body->laminate)
            records[cz_film_record(&shot->scene, i)] = film_record(body);
        const cz_scene_bond *bond = cz_bond_of(&shot->scene, i);
        if (bond)
            records[cz_mortar_record(&shot->scene, i)] =
                inner_record(body, "mortar", &bond->material);
    }
    if (!place->source)
        shot->cache = place->live
                          ? cz_cache_writer_create_live(place->live, &head, records, count, task)
                          : cz_cache_writer_create(place->folder, &head, records, count, task);
    const bool opened = place->source ? cz_cache_writer_reopen(shot->cache, place->folder,
                                                               place->source, &head, records, task)
                                      : shot->cache != NULL;
    for (int i = 0; i < count; i++)
        cz_appearance_free(&records[i].crack);
    for (int i = own; i < count; i++) {
        free(records[i].name);
        cz_model_free(&(cz_model){.appearances = records[i].appearances});
    }
    free(records);
    return opened;
}

void cz_shot_create_world(cz_shot *shot) {
    cz_world_body *bodies = cz_new(cz_world_body, shot->bodies.count);
    for (int i = 0; i < shot->bodies.count; i++) {
        const cz_loaded_body *body = &shot->bodies.data[i];
        bodies[i] =
            (cz_world_body){&body->model.skin,
                            &body->proxy,
                            &body->animation,
                            2 * body->import.flipped_triangles > body->model.skin.triangles.count,
                            &body->strength_map,
                            body->approved ? cz_playback_contents(body->approved) : NULL,
                            body->approved_body};
    }
    shot->world = cz_world_create(&shot->scene, bodies, shot->cache, &shot->outcome);
    free(bodies);
}

bool cz_shot_step(cz_shot *shot, int since, cz_task *task) {
    return cz_world_next_frame(shot->world, since, task);
}

void cz_shot_warn_of_outcome(const cz_shot *shot, cz_task *task) {
    for (int i = 0; i < shot->outcome.bodies.count; i++)
        cz_warn_of_outcome(&shot->scene, i, &shot->outcome.bodies.data[i], task);
}

void cz_shot_free_solvers(cz_shot *shot) {
    cz_world_destroy(shot->world);
    cz_cache_writer_destroy(shot->cache);
    shot->world = NULL;
    shot->cache = NULL;
}

void cz_shot_free(cz_shot *shot) {
    cz_shot_free_solvers(shot);
    for (int i = 0; i < shot->bodies.count; i++)
        cz_loaded_body_free(&shot->bodies.data[i]);
    cz_array_free(&shot->bodies);
    cz_world_report_free(&shot->outcome);
    cz_scene_free(&shot->scene);
}

#include "api/lone.h"

// A share of the progress bar, from typical runs.
static const double READING_ENDS = 0.1;

bool cz_load_lone_body(const char *path, const char *const *settings, cz_lone_body *lone,
                       cz_task *task) {
    if (cz_is_scene_file(path))
        return cz_fail(task, CZ_USAGE, "%s: this is a scene; bake it, or name one of its models",
                       path);
    if (!cz_scene_of_model(path, settings, &lone->scene, task))
        return false;
    lone->body = &lone->scene.bodies.data[0];
    cz_begin_stage(task, "reading", 0, READING_ENDS);
    return cz_load_body(lone->body, &lone->loaded, task);
}

bool cz_mesh_lone_body(cz_lone_body *lone, double ends, cz_task *task) {
    cz_begin_stage(task, "meshing", READING_ENDS, ends);
    if (!cz_mesh_body(lone->body, &lone->loaded, task))
        return false;
    cz_warn_of_proxy(lone->body, &lone->loaded, task);
    return true;
}

void cz_dress_lone_body(cz_lone_body *lone) {
    if (cz_ini_entry_named(lone->body->source, "material"))
        cz_dress_model(&lone->loaded.model, &lone->body->material);
}

void cz_free_lone_body(cz_lone_body *lone) {
    cz_loaded_body_free(&lone->loaded);
    cz_scene_free(&lone->scene);
}

bool cz_refuse_settings(const char *const *settings, cz_task *task) {
    return !settings || !*settings ||
           cz_fail(task, CZ_USAGE, "%s: this applies to a model, not to a bake; bake again with it",
                   *settings);
}

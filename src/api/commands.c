// The public functions that mesh, describe, export and preview. Baking is in bake.c.
#include "api/job.h"
#include "api/lone.h"
#include "api/summary.h"
#include "base/file.h"
#include "export/export.h"
#include "meshfile/meshfile.h"
#include "render/preview.h"

// Shares of the progress bar, from typical runs.
static const double MESHING_ENDS = 0.9, PREVIEW_MESHING_ENDS = 0.4;

static bool is_tet_mesh(const char *path) {
    cz_task attempt = {0};
    cz_model model = {0};
    cz_tetmesh mesh = {0};
    const bool readable =
        cz_read_meshfile(path, &model, &mesh, &attempt) && !attempt.warnings.count;
    cz_model_free(&model);
    cz_tetmesh_free(&mesh);
    cz_task_free(&attempt);
    return readable;
}

// The name of a .node or .ele file stands for both only where the two are one mesh.
static bool check_mesh_output(const cz_mesh_options *options, cz_task *task) {
    const char *output = options->output;
    char *twin = cz_meshfile_twin(output);
    bool clear = true;
    if (cz_same_file(output, options->model) || (twin && cz_same_file(twin, options->model)))
        clear = cz_fail(task, CZ_USAGE, "%s: this would overwrite the input; choose another name",
                        output);
    else if (!cz_is_meshfile(output))
        clear = cz_fail(task, CZ_USAGE,
                        "%s: this ending is not a tet mesh format; use .czm, .node, .msh, .vtk or "
                        ".mesh",
                        output);
    else if (twin && cz_is_file(twin) && !options->replace && !is_tet_mesh(output))
        clear = cz_fail(task, CZ_USAGE,
                        "%s: this would be replaced, but is no part of the mesh %s; move it away, "
                        "choose another name, or add --replace",
                        twin, output);
    free(twin);
    return clear;
}

static bool write_mesh(const char *path, const cz_loaded_body *loaded, cz_task *task) {
    cz_begin_stage(task, "writing", MESHING_ENDS, 1);
    char *folder = cz_path_folder(path);
    const bool done = cz_make_folders(folder, task) &&
                      cz_write_meshfile(path, &loaded->model, &loaded->proxy, task);
    free(folder);
    return done;
}

static bool run_mesh(void *given, cz_job *job) {
    cz_task *task = &job->task;
    cz_mesh_options options;
    cz_lone_body lone = {0};
    const bool done = cz_take_options(&options, sizeof options, given, task) &&
                      cz_require_path(options.model, "model", task) &&
                      cz_require_path(options.output, "output file", task) &&
                      check_mesh_output(&options, task) &&
                      cz_load_lone_body(options.model, options.settings, &lone, task) &&
                      cz_mesh_lone_body(&lone, MESHING_ENDS, task) &&
                      write_mesh(options.output, &lone.loaded, task);
    if (done)
        job->summary = cz_summarise_body(lone.body, &lone.loaded, task);
    cz_free_lone_body(&lone);
    return done;
}

// A model that cannot be meshed is still described, since that is when one wants to know why.
static bool describe_model(const cz_info_options *options, cz_job *job) {
    cz_task *task = &job->task;
    cz_lone_body lone = {0};
    bool done = cz_load_lone_body(options->input, options->settings, &lone, task);
    cz_surface_drop_faces(&lone.loaded.model.skin); // most of its memory, and not described
    if (done && !cz_mesh_lone_body(&lone, MESHING_ENDS, task)) {
        done = task->error.status == CZ_BAD_INPUT;
        cz_tetmesh_free(&lone.loaded.proxy);
        if (done)
            cz_warn(task, "%s", task->error.message);
    }
    if (done)
        job->summary = cz_summarise_body(lone.body, &lone.loaded, task);
    cz_free_lone_body(&lone);
    return done;
}

static bool run_info(void *given, cz_job *job) {
    cz_task *task = &job->task;
    cz_info_options options;
    if (!cz_take_options(&options, sizeof options, given, task) ||
        !cz_require_path(options.input, "model or bake", task))
        return false;
    if (!cz_is_folder(options.input))
        return describe_model(&options, job);
    if (cz_refuse_settings(options.settings, task))
        job->summary = cz_summarise_bake(options.input, task);
    return job->summary != NULL;
}

static bool run_export(void *given, cz_job *job) {
    cz_task *task = &job->task;
    cz_export_options options;
    if (!cz_take_options(&options, sizeof options, given, task) ||
        !cz_require_path(options.bake, "bake", task))
        return false;
    const char *folder = options.folder ? options.folder : options.bake;
    const cz_export_request request = {.formats = options.formats,
                                       .frames = options.frames,
                                       .fps = options.fps,
                                       .speed = options.speed,
                                       .speed_ramp = options.speed_ramp,
                                       .z_up = options.z_up,
                                       .flat = options.flat,
                                       .face_tags = options.face_tags,
                                       .replace = options.replace};
    if (!cz_require_path(folder, "output folder", task) || !cz_export_check(&request, task))
        return false;
    cz_playback *playback = cz_playback_open(options.bake, task);
    if (!playback)
        return false;
    cz_begin_stage(task, "exporting", 0, 1);
    const bool done = cz_export(playback, folder, &request, task);
    cz_playback_close(playback);
    return done;
}

static bool preview_bake(const char *folder, const cz_preview_settings *settings, cz_task *task) {
    cz_playback *playback = cz_playback_open(folder, task);
    if (!playback)
        return false;
    const bool done = cz_preview_bake(playback, settings, task);
    cz_playback_close(playback);
    return done;
}

static bool preview_model(const cz_preview_options *options, const cz_preview_settings *settings,
                          cz_task *task) {
    const bool with_tets = settings->view == CZ_VIEW_TETS;
    cz_lone_body lone = {0};
    bool done = cz_load_lone_body(options->input, options->settings, &lone, task) &&
                (!with_tets || cz_mesh_lone_body(&lone, PREVIEW_MESHING_ENDS, task));
    if (done) {
        cz_dress_lone_body(&lone);
        done = cz_preview_model(lone.scene.name, &lone.loaded.model,
                                with_tets ? &lone.loaded.proxy : NULL, settings, task);
    }
    cz_free_lone_body(&lone);
    return done;
}

static bool run_preview(void *given, cz_job *job) {
    cz_task *task = &job->task;
    cz_preview_options options;
    if (!cz_take_options(&options, sizeof options, given, task) ||
        !cz_require_path(options.input, "model or bake", task))
        return false;
    cz_preview_settings settings = {.folder = options.folder,
                                    .format = options.format,
                                    .video = options.video,
                                    .frames = options.frames,
                                    .fps = options.fps,
                                    .speed = options.speed,
                                    .speed_ramp = options.speed_ramp,
                                    .turntable = options.turntable,
                                    .wireframe = options.wireframe,
                                    .explode = options.explode,
                                    .width = options.width,
                                    .height = options.height,
                                    .sheet = options.sheet,
                                    .replace = options.replace};
    if ((options.view && !cz_view_from_name(options.view, &settings.view, task)) ||
        !cz_preview_check(&settings, task))
        return false;
    if (!cz_is_folder(options.input))
        return preview_model(&options, &settings, task);
    return cz_refuse_settings(options.settings, task) &&
           preview_bake(options.input, &settings, task);
}

cz_status cz_run_mesh(const cz_mesh_options *options, const cz_monitor *monitor, cz_error *error) {
    return cz_run_job(run_mesh, (void *)options, monitor, error);
}

cz_status cz_run_info(const cz_info_options *options, const cz_monitor *monitor, cz_error *error) {
    return cz_run_job(run_info, (void *)options, monitor, error);
}

cz_status cz_run_export(const cz_export_options *options, const cz_monitor *monitor,
                        cz_error *error) {
    return cz_run_job(run_export, (void *)options, monitor, error);
}

cz_status cz_run_preview(const cz_preview_options *options, const cz_monitor *monitor,
                         cz_error *error) {
    return cz_run_job(run_preview, (void *)options, monitor, error);
}

// A bake from start to end: check everything, mesh, simulate into DIR/partial/, export, and only
// then take the older bake's place.
#include "api/bake.h"

#include "api/dust_file.h"
#include "api/events_file.h"
#include "api/job.h"
#include "api/means.h"
#include "api/meshing.h"
#include "api/report.h"
#include "api/resume.h"
#include "api/summary.h"
#include "base/file.h"
#include "base/numbered.h"
#include "base/stop.h"
#include "export/follower.h"

// Shares of the progress bar, from typical runs.
static const double READING_ENDS = 0.02, MESHING_ENDS = 0.12;
// The export gets the share of the progress that it is expected to take, within these bounds.
static const double LEAST_EXPORT_SHARE = 0.02, MOST_EXPORT_SHARE = 0.7;

static bool read_request(cz_bake *bake, cz_task *task) {
    const cz_bake_options *options = &bake->options;
    bake->request = (cz_export_request){.formats = options->formats,
                                        .z_up = options->z_up,
                                        .flat = options->flat,
                                        .face_tags = options->face_tags,
                                        .replace = options->replace,
                                        .of_bake = true,
                                        .inputs = &bake->inputs};
    return cz_require_path(options->input, "scene or model", task) &&
           cz_require_path(options->folder, "output folder", task) &&
           cz_export_check(&bake->request, task);
}

static void add_model(cz_text_array *inputs, const char *path) {
    cz_text_array frames = cz_numbered_files(path);
    cz_push(inputs, cz_copy_text(path));
    for (int i = 0; i < frames.count; i++)
        cz_push(inputs, frames.data[i]);
    cz_array_free(&frames);
}

static bool read_scene(cz_bake *bake, cz_task *task) {
    const char *input = bake->options.input;
    cz_scene *scene = &bake->shot.scene;
    if (cz_is_scene_file(input) ? !cz_scene_read(input, bake->options.settings, scene, task)
                                : !cz_scene_of_model(input, bake->options.settings, scene, task))
        return false;
    bake->shot.draft = bake->options.draft;
    cz_push(&bake->inputs, cz_copy_text(input));
    if (scene->materials)
        cz_push(&bake->inputs, cz_copy_text(scene->materials));
    for (int i = 0; i < scene->bodies.count; i++)
        if (scene->bodies.data[i].model)
            add_model(&bake->inputs, scene->bodies.data[i].model);
    for (int i = 0; i < scene->bodies.count; i++)
        if (scene->bodies.data[i].strength_map)
            cz_push(&bake->inputs, cz_copy_text(scene->bodies.data[i].strength_map));
    for (int i = 0; i < scene->bodies.count; i++) {
        const cz_scene_body *body = &scene->bodies.data[i];
        if (body->cracks && cz_same_file(body->cracks, bake->options.folder))
            return cz_fail_at(
                task, cz_ini_origin(body->source, "cracks"),
                "this bake would replace the approved one; give it another folder with -o");
    }
    for (int i = 0; i < scene->regions.count; i++)
        if (scene->regions.data[i].model)
            cz_push(&bake->inputs, cz_copy_text(scene->regions.data[i].model));
    return true;
}

// The export of a bake that is done finds at once what is in its way.
static bool claim_folder(cz_bake *bake, cz_task *task) {
    const cz_bake_options *options = &bake->options;
    const cz_shot_record shot = cz_shot_record_of(&bake->shot.scene);
    return cz_bake_folder_open(&bake->folder, options->folder, &bake->shot.scene, &bake->inputs,
                               options->replace, task) &&
           cz_choose_start(bake, task) &&
           (bake->start == CZ_START_DONE ||
            cz_export_check_folder(options->folder, &shot, &bake->request,
                                   bake->start == CZ_START_AFRESH, task));
}

// Makes the cache under partial/, or goes on with the restored one.
static bool open_cache(cz_bake *bake, cz_task *task) {
    if (bake->start == CZ_START_AFRESH)
        return cz_shot_open_cache(&bake->shot, &(cz_cache_place){.folder = bake->folder.cache},
                                  task);
    char *source = cz_path_join(cz_resumed_folder(bake), CZ_CACHE_FOLDER);
    const bool opened = cz_shot_open_cache(
        &bake->shot, &(cz_cache_place){.folder = bake->folder.cache, .source = source}, task);
    free(source);
    return opened;
}

static bool check_means(cz_bake *bake, cz_task *task) {
    const cz_cost cost = cz_estimate_bake(&bake->shot.scene, bake->shot.bodies.data, &bake->request,
                                          bake->shot.outcome.frames.count);
    bake->job->expected_seconds = cost.seconds;
    bake->export_share =
        cz_clamp(cost.export_seconds / cost.seconds, LEAST_EXPORT_SHARE, MOST_EXPORT_SHARE);
    const cz_means means = cz_find_means(bake->folder.partial);
    if (!bake->mending && cz_has_room_to_spare(cost, means))
        bake->request.follower = cz_follower_create(bake->folder.partial, &bake->request);
    return cz_weigh_cost(cost, means, bake->folder.path, task);
}

// Brings partial/ to where the simulation starts.
static bool set_up(cz_bake *bake, cz_task *task) {
    const cz_bake_folder *folder = &bake->folder;
    const bool afresh = bake->start == CZ_START_AFRESH,
               replaces = afresh &&
                          (cz_has_checkpoint(folder->path) || cz_has_checkpoint(folder->partial));
    if (replaces)
        cz_reuse_meshes(bake);
    if ((replaces &&
         !cz_bake_folder_note_begun(folder, cz_identity_digest(&bake->identity), task)) ||
        !check_means(bake, task) ||
        (afresh && !cz_shot_mesh(&bake->shot, READING_ENDS, MESHING_ENDS, task)))
        return false;
    if ((bake->start != CZ_START_STOPPED && !cz_bake_folder_clear(folder, task)) ||
        !cz_bake_folder_begin(folder, &bake->shot.scene, task) || !open_cache(bake, task))
        return false;
    if (!bake->shot.world)
        cz_shot_create_world(&bake->shot);
    return true;
}

static bool simulate(cz_bake *bake, cz_task *task) {
    cz_begin_stage(task, "simulating", bake->start == CZ_START_AFRESH ? MESHING_ENDS : READING_ENDS,
                   1 - bake->export_share);
    const int since = bake->shot.outcome.frames.count;
    cz_cache_writer_overlap(bake->shot.cache);
    cz_checkpoint_clock clock = {.started = cz_seconds()};
    while (bake->shot.outcome.frames.count < bake->shot.scene.frames) {
        if (!cz_shot_step(&bake->shot, since, task))
            return false;
        cz_follower_wake(bake->request.follower);
        if (bake->shot.outcome.frames.count < bake->shot.scene.frames)
            cz_checkpoint_if_due(bake, &clock, task);
    }
    if (!cz_cache_writer_flush(bake->shot.cache, task) || !cz_save_checkpoint(bake, &clock, task))
        return false;
    cz_shot_warn_of_outcome(&bake->shot, task);
    return true;
}

static bool export_to(cz_bake *bake, cz_playback *playback, const char *folder, cz_task *task) {
    const double started = cz_seconds();
    cz_begin_stage(task, "exporting", 1 - bake->export_share, 1);
    // Of a bake that was done, the files stay as they were last exported, unless others are asked
    // for.
    const bool revisited = bake->start == CZ_START_DONE || bake->mending;
    const bool done = ((revisited && cz_request_is_unchanged(bake)) ||
                       cz_export(playback, folder, &bake->request, task)) &&
                      (!revisited || cz_export_mend(playback, folder, &bake->request, task));
    bake->export_seconds = cz_seconds() - started;
    return done;
}

static bool export_in_place(cz_bake *bake, const char *folder, cz_task *task) {
    cz_playback *playback = cz_playback_open(folder, task);
    const bool done = playback && export_to(bake, playback, folder, task);
    cz_playback_close(playback);
    return done;
}

static void dismiss_follower(cz_bake *bake) {
    cz_follower_destroy(bake->request.follower);
    bake->request.follower = NULL;
}

static bool write_dust(const cz_bake *bake, const cz_playback *playback, cz_task *task) {
    cz_bytes file = cz_dust_file(cz_playback_contents(playback), bake->options.z_up);
    return cz_bake_folder_write(&bake->folder, CZ_DUST_FILE, &file, task);
}

static bool write_effects(const cz_bake *bake, cz_playback *playback, cz_task *task) {
    cz_bytes file = {0};
    const bool written = write_dust(bake, playback, task) &&
                         cz_events_file(playback, bake->options.z_up, &file, task) &&
                         cz_bake_folder_write(&bake->folder, CZ_EVENTS_FILE, &file, task);
    cz_bytes_free(&file);
    return written;
}

// Leaves what was simulated in partial/ as a bake of its own, and adds that to the task's error.
static bool keep_frames_so_far(cz_bake *bake, cz_task *task) {
    const cz_error cause = task->error;
    dismiss_follower(bake);
    if (!bake->shot.outcome.frames.count)
        return false;
    cz_task rescue = {0};
    for (int i = 0; i < task->warnings.count; i++)
        cz_warn(&rescue, "%s", task->warnings.data[i]);
    cz_warn(&rescue, "%s", cause.message);
    if (cause.status == CZ_DIVERGED)
        export_in_place(bake, bake->folder.partial, &rescue);
    cz_write_report(bake, &rescue);
    cz_task_free(&rescue);
    return cz_fail(task, cause.status,
                   "%s\nThe frames so far are kept in %s, for export and preview%s", cause.message,
                   bake->folder.partial, cause.status == CZ_IO ? "; add --resume to go on" : "");
}

// It may have been killed while it tidied partial/, and its export may be damaged or wanted in
// other formats.
static bool revisit_finished(cz_bake *bake, cz_task *task) {
    const cz_bake_folder *folder = &bake->folder;
    if (!cz_has_checkpoint(folder->partial) && !cz_bake_folder_clear(folder, task))
        return false;
    cz_bake_folder_forget_begun(folder);
    return export_in_place(bake, folder->path, task);
}

// Ctrl-C must not part the new frames from their cache.
static bool hand_over(cz_bake *bake, cz_playback *playback, cz_task *task) {
    const cz_bake_folder *folder = &bake->folder;
    const cz_stop_hold hold = cz_hold_stops();
    const bool done = export_to(bake, playback, folder->path, task)
                          ? cz_write_report(bake, task) && cz_bake_folder_publish(folder, task)
                          : keep_frames_so_far(bake, task);
    cz_release_stops(&hold);
    return done;
}

static bool run_stages(cz_bake *bake, cz_task *task) {
    cz_bake_folder *folder = &bake->folder;
    if (!read_request(bake, task) || !read_scene(bake, task) ||
        !cz_shot_load(&bake->shot, !cz_is_scene_file(bake->options.input), READING_ENDS, task) ||
        !claim_folder(bake, task))
        return false;
    if (bake->start == CZ_START_DONE)
        return revisit_finished(bake, task);
    if (!set_up(bake, task)) {
        if (task->error.status != CZ_IO) // no --resume would get further
            cz_bake_folder_forget_begun(folder);
        return false;
    }
    const bool simulated = simulate(bake, task);
    cz_shot_free_solvers(&bake->shot);
    cz_playback *playback = simulated ? cz_playback_open(folder->partial, task) : NULL;
    const bool done = playback && write_effects(bake, playback, task)
                          ? hand_over(bake, playback, task)
                          : keep_frames_so_far(bake, task);
    cz_playback_close(playback);
    return done;
}

static void free_bake(cz_bake *bake) {
    dismiss_follower(bake);
    cz_bake_folder_close(&bake->folder);
    cz_shot_free(&bake->shot);
    cz_identity_free(&bake->identity);
    free(bake->exported_as);
    cz_text_array_free(&bake->inputs);
}

static bool run_bake(void *given, cz_job *job) {
    cz_bake bake = {.job = job, .export_share = MOST_EXPORT_SHARE};
    if (cz_take_options(&bake.options, sizeof bake.options, given, &job->task) &&
        run_stages(&bake, &job->task))
        job->summary = cz_summarise_bake(bake.folder.path, &job->task);
    free_bake(&bake);
    return job->summary != NULL;
}

cz_status cz_run_bake(const cz_bake_options *options, const cz_monitor *monitor, cz_error *error) {
    return cz_run_job(run_bake, (void *)options, monitor, error);
}

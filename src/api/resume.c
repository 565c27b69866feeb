#include "api/resume.h"

#include "api/meshing.h"
#include "base/build.h"
#include "base/file.h"
#include "cache/format.h"
#include "fem/kernel.h"
#include "geom/archive.h"

#include <string.h>

// The wait for the next checkpoint is this many times what the last one took, so that they cost 2%.
// One that stalled must not put the next off for longer than the longest wait, in seconds.
static const double WAITS_PER_COST = 50, LONGEST_WAIT = 600;
// To spare the disk, the wait is at least this share of the run so far, up to so many seconds.
static const double SHARE_AT_RISK = 0.05, CALM_WAIT = 30;
// After so many seconds, a run is worth waiting for the disk, so that it outlasts a loss of power.
static const double WORTH_SYNCING = 60;

// Every build must be able to read this much of any checkpoint, so its layout never changes.
typedef struct maker {
    uint64_t build, wide_kernels;
    char version[32];
} maker;

static maker this_maker(void) {
    return (maker){cz_build_digest(), cz_fem_has_avx2(), CZ_VERSION};
}

static char *describe_request(const cz_export_request *request) {
    return cz_format("%s %d %d %d", request->formats ? request->formats : "obj", request->z_up,
                     request->flat, request->face_tags);
}

static void archive_warnings(cz_archive *archive, int first, cz_task *task) {
    int count = task->warnings.count - first;
    cz_archive_value(archive, &count);
    for (int i = 0; i < count; i++) {
        char *warning = archive->restoring ? NULL : task->warnings.data[first + i];
        cz_archive_text(archive, &warning);
        if (archive->restoring) {
            cz_warn(task, "%s", warning);
            free(warning);
        }
    }
}

// A checkpoint holds what decides whether it may be used, and then this.
static void archive_simulation(cz_archive *archive, cz_bake *bake, cz_task *task) {
    archive_warnings(archive, bake->loading_warnings, task);
    for (int i = 0; i < bake->shot.bodies.count; i++) {
        if (archive->restoring)
            cz_tetmesh_free(&bake->shot.bodies.data[i].proxy);
        cz_archive_tetmesh(archive->lasting, &bake->shot.bodies.data[i].proxy);
    }
    if (archive->restoring)
        cz_shot_create_world(&bake->shot);
    cz_archive_world(archive, bake->shot.world);
}

typedef struct mesh_label {
    uint64_t key;
    cz_mesher_report report;
} mesh_label;
typedef CZ_ARRAY(mesh_label) mesh_labels;

// The proxies that they name are the first things in the lasting part.
static void save_labels(cz_archive *archive, const cz_shot *shot) {
    mesh_labels labels = {0};
    for (int i = 0; i < shot->bodies.count; i++)
        cz_push(&labels, (mesh_label){shot->bodies.data[i].mesh_key, shot->bodies.data[i].mesher});
    cz_archive_array(archive, &labels);
    cz_array_free(&labels);
}

typedef struct saved_bake {
    maker maker;
    char *request;
    cz_bake *bake;
    cz_task *task;
} saved_bake;

static void save_bake(cz_archive *archive, void *context) {
    saved_bake *saved = context;
    cz_archive_value(archive, &saved->maker);
    save_labels(archive, &saved->bake->shot);
    cz_archive_identity(archive, &saved->bake->identity);
    cz_archive_text(archive, &saved->request);
    cz_archive_cache_writer(archive, &saved->bake->shot.cache);
    archive_simulation(archive, saved->bake, saved->task);
}

static bool save_checkpoint(cz_bake *bake, cz_checkpoint_clock *clock, cz_task *warned,
                            cz_task *task) {
    const bool synced = cz_seconds() - clock->started > WORTH_SYNCING;
    while (synced && clock->synced_frames < bake->shot.outcome.frames.count) {
        char *path = cz_format("%s/" CZ_FRAME_FILE, bake->folder.cache, ++clock->synced_frames);
        cz_sync_file(path);
        free(path);
    }
    saved_bake saved = {this_maker(), describe_request(&bake->request), bake, warned};
    const bool done = cz_archive_save(bake->folder.checkpoint, save_bake, &saved, synced, task);
    if (done)
        cz_bake_folder_forget_begun(&bake->folder);
    free(saved.request);
    return done;
}

bool cz_save_checkpoint(cz_bake *bake, cz_checkpoint_clock *clock, cz_task *task) {
    return save_checkpoint(bake, clock, task, task);
}

void cz_checkpoint_if_due(cz_bake *bake, cz_checkpoint_clock *clock, cz_task *task) {
    // A frame that was not stored fails the next.
    if (cz_seconds() < clock->due || !cz_cache_writer_flush(bake->shot.cache, &(cz_task){0}))
        return;
    const double start = cz_seconds();
    cz_task attempt = {0};
    const bool saved = save_checkpoint(bake, clock, task, &attempt);
    if (!saved && !clock->failed)
        cz_notify(task, "warning: %s\nThe bake goes on without this checkpoint",
                  attempt.error.message);
    clock->failed = !saved;
    const double end = cz_seconds();
    clock->due =
        end + cz_clamp(WAITS_PER_COST * (end - start),
                       cz_min(SHARE_AT_RISK * (end - clock->started), CALM_WAIT), LONGEST_WAIT);
}

bool cz_has_checkpoint(const char *folder) {
    char *path = cz_format("%s/" CZ_CHECKPOINT_FOLDER "/" CZ_ARCHIVE_FILE, folder);
    const bool found = cz_is_file(path);
    free(path);
    return found;
}

const char *cz_resumed_folder(const cz_bake *bake) {
    return bake->start == CZ_START_STOPPED ? bake->folder.partial : bake->folder.path;
}

// A checkpoint that is being tried. If it will not do, the error says why and `remedy` what would.
typedef struct candidate {
    const char *folder;
    cz_archive archive;
    mesh_labels labels;
    int frames_asked, frames_done;
    const char *remedy;
    bool lacks_frames; // it is of this bake, but its cache is damaged
    cz_task task;
} candidate;

static const char RESTORE_IT[] = "restore it from a copy", UNDO_IT[] = "undo that to resume";

static bool check_maker(candidate *one) {
    const maker own = this_maker();
    maker stored = {0};
    cz_archive_value(&one->archive, &stored);
    one->remedy = stored.build != own.build ? "resume with that build" : "resume on such a machine";
    if (stored.build != own.build)
        return cz_fail(&one->task, CZ_BAD_INPUT,
                       "%s: its checkpoint is from another build of craze (version %.31s)",
                       one->folder, stored.version);
    return stored.wide_kernels == own.wide_kernels ||
           cz_fail(&one->task, CZ_BAD_INPUT,
                   "%s: its checkpoint is from a CPU %s AVX2, which rounds differently",
                   one->folder, stored.wide_kernels ? "with" : "without");
}

static bool open_checkpoint(candidate *one, const char *folder) {
    *one = (candidate){.folder = folder, .remedy = RESTORE_IT};
    char *path = cz_path_join(folder, CZ_CHECKPOINT_FOLDER);
    const bool opened = cz_archive_open(&one->archive, path, &one->task) && check_maker(one);
    if (opened)
        cz_archive_array(&one->archive, &one->labels);
    free(path);
    return opened;
}

static void close_checkpoint(candidate *one) {
    cz_archive_close(&one->archive);
    cz_array_free(&one->labels);
}

void cz_reuse_meshes(cz_bake *bake) {
    const cz_bake_folder *folder = &bake->folder;
    candidate one;
    open_checkpoint(&one, cz_has_checkpoint(folder->partial) ? folder->partial : folder->path);
    for (int i = 0; i < one.labels.count; i++) {
        cz_tetmesh proxy = {0};
        cz_archive_tetmesh(one.archive.lasting, &proxy);
        cz_share_mesh(&bake->shot, one.labels.data[i].key, &proxy, one.labels.data[i].report);
        cz_tetmesh_free(&proxy);
    }
    close_checkpoint(&one);
}

static bool check_identity(candidate *one, const cz_bake *bake) {
    cz_identity stored = {0};
    cz_archive_identity(&one->archive, &stored);
    one->frames_asked = stored.frames;
    char *change = cz_describe_change(&stored, &bake->shot.scene, bake->shot.bodies.data);
    const bool same = !change || cz_fail(&one->task, CZ_BAD_INPUT, "%s: since this bake began, %s",
                                         one->folder, change);
    one->remedy = UNDO_IT;
    free(change);
    cz_identity_free(&stored);
    return same;
}

static bool check_cache(candidate *one, cz_bake *bake) {
    cz_archive_text(&one->archive, &bake->exported_as);
    cz_archive_cache_writer(&one->archive, &bake->shot.cache);
    one->frames_done = cz_cache_writer_frames(bake->shot.cache);
    one->remedy = "take fewer with `craze export --frames`";
    if (one->frames_done > bake->shot.scene.frames)
        return cz_fail(&one->task, CZ_BAD_INPUT,
                       "%s: [scene] frames was %d and is now %d, but %d are baked already",
                       one->folder, one->frames_asked, bake->shot.scene.frames, one->frames_done);
    one->remedy = RESTORE_IT;
    char *cache = cz_path_join(one->folder, CZ_CACHE_FOLDER);
    const bool whole = cz_cache_writer_verify(bake->shot.cache, cache, &one->task);
    one->lacks_frames = !whole && one->task.error.status == CZ_BAD_INPUT;
    free(cache);
    return whole;
}

static void forget_candidate(candidate *one, cz_bake *bake) {
    close_checkpoint(one);
    cz_cache_writer_destroy(bake->shot.cache);
    free(bake->exported_as);
    bake->shot.cache = NULL;
    bake->exported_as = NULL;
}

// Reads it as far as the cache's writer. If it will not do, the bake is as it was.
static bool open_candidate(candidate *one, const char *folder, cz_bake *bake) {
    const bool fits =
        open_checkpoint(one, folder) && check_identity(one, bake) && check_cache(one, bake);
    if (!fits)
        forget_candidate(one, bake);
    return fits;
}

static bool refuse(const candidate *one, cz_task *task) {
    return cz_fail(task, one->task.error.status,
                   "%s; %s, or bake without --resume to start again from frame 1",
                   one->task.error.message, one->remedy);
}

static bool restore(candidate *one, cz_start start, cz_bake *bake, cz_task *task) {
    bake->start = start;
    archive_simulation(&one->archive, bake, task);
    for (int i = 0; i < one->labels.count; i++)
        bake->shot.bodies.data[i].mesher = one->labels.data[i].report;
    const bool spent = cz_archive_is_spent(&one->archive);
    close_checkpoint(one);
    if (!spent)
        return cz_fail(task, CZ_INTERNAL,
                       "%s: its checkpoint was misread; please report this as a bug", one->folder);
    cz_notify(task, "%s: resuming after frame %d of %d", one->folder, one->frames_done,
              bake->shot.scene.frames);
    return true;
}

// Going on with the very same bake gives the same bytes, so a forgotten --resume loses nothing.
static bool start_without_resume(cz_bake *bake, cz_task *task) {
    candidate stopped;
    if (!cz_has_checkpoint(bake->folder.partial))
        return true;
    if (open_candidate(&stopped, bake->folder.partial, bake)) {
        if (stopped.frames_asked == bake->shot.scene.frames)
            return restore(&stopped, CZ_START_STOPPED, bake, task);
        cz_set_error(&stopped.task, CZ_BAD_INPUT, "%s: [scene] frames was %d and is now %d",
                     stopped.folder, stopped.frames_asked, bake->shot.scene.frames);
        forget_candidate(&stopped, bake);
    }
    cz_notify(task, "%s; starting again from frame 1, in place of the stopped bake",
              stopped.task.error.message);
    return true;
}

// A frame cannot be made again without those before it, but the same scene gives the same frames.
static bool start_again(const candidate *one, cz_task *task) {
    cz_notify(task, "warning: %s; baking again from frame 1", one->task.error.message);
    return true;
}

static bool is_whole(const char *folder) {
    cz_task attempt = {0};
    cz_playback *playback = cz_playback_open(folder, &attempt);
    const bool opened = playback != NULL;
    if (opened)
        cz_playback_close(playback);
    cz_task_free(&attempt);
    return opened && cz_records_are_whole(folder);
}

static bool start_with_resume(cz_bake *bake, cz_task *task) {
    const cz_bake_folder *folder = &bake->folder;
    // If this bake was begun afresh, a checkpoint that does not fit is one that it was to replace.
    const bool begun = cz_bake_folder_has_begun(folder, cz_identity_digest(&bake->identity)),
               finished = cz_has_checkpoint(folder->path);
    candidate one;
    if (cz_has_checkpoint(folder->partial)) {
        if (open_candidate(&one, folder->partial, bake))
            return restore(&one, CZ_START_STOPPED, bake, task);
        if (one.lacks_frames)
            return start_again(&one, task);
        // A lengthening that has got too far still leaves the bake that it began with.
        if (!begun && !(finished && one.frames_done > bake->shot.scene.frames))
            return refuse(&one, task);
    }
    if (finished && open_candidate(&one, folder->path, bake)) {
        const bool shorter = one.frames_done < bake->shot.scene.frames;
        bake->mending = !begun && !shorter && !is_whole(folder->path);
        if (begun || shorter || bake->mending)
            return restore(&one, CZ_START_FINISHED, bake, task);
        bake->start = CZ_START_DONE;
        close_checkpoint(&one);
        cz_notify(task, "%s: all %d frames are baked already", folder->path, one.frames_done);
        return true;
    }
    if (finished && !begun)
        return one.lacks_frames ? start_again(&one, task) : refuse(&one, task);
    cz_notify(task, "%s: there is nothing to resume; starting from frame 1", folder->path);
    return true;
}

bool cz_choose_start(cz_bake *bake, cz_task *task) {
    bake->identity =
        cz_identify(&bake->shot.scene, bake->shot.bodies.data, bake->shot.scene.frames);
    bake->loading_warnings = task->warnings.count;
    return bake->options.resume ? start_with_resume(bake, task) : start_without_resume(bake, task);
}

bool cz_request_is_unchanged(const cz_bake *bake) {
    char *request = describe_request(&bake->request);
    const bool same = strcmp(request, bake->exported_as) == 0;
    free(request);
    return same;
}

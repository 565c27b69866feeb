#include "export/follower.h"

#include "base/parallel.h"
#include "export/frame_writer.h"

#include <sys/resource.h>

// Each file stays open, and the follower takes this share of those that a process may have, at
// most.
enum { MOST_FILES = 512, SHARE_OF_FILES = 4 };

struct cz_follower {
    cz_errand errand; // while it runs, all but `halted` is its own
    atomic_bool halted;
    char *folder;
    bool wanted[CZ_SEQUENCE_KINDS], failed;
    cz_staged_export staged; // without a playback until the first frame is there
    cz_frame_writer writer;
    int frames_done, most_frames;
};

cz_follower *cz_follower_create(const char *folder, const cz_export_request *request) {
    cz_follower follower = {.staged.settings = {.speed = 1,
                                                .z_up = request->z_up,
                                                .flat = request->flat,
                                                .face_tags = request->face_tags}};
    cz_export_formats(request, follower.wanted);
    int sequences = 0;
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        sequences += follower.wanted[kind] &= !CZ_FORMATS[kind].write_shot;
    struct rlimit files;
    if (sequences == 0 || cz_thread_count() == 1 || getrlimit(RLIMIT_NOFILE, &files) != 0)
        return NULL;
    follower.most_frames =
        (int)cz_min((double)files.rlim_cur / SHARE_OF_FILES, MOST_FILES) / sequences;
    follower.folder = cz_copy_text(folder);
    return cz_duplicate(&follower, 1, sizeof follower);
}

static void give_up(cz_follower *follower) {
    cz_frame_writer_free(&follower->writer);
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        cz_stage_close(&follower->staged.stages[kind]);
    cz_roster_free(&follower->staged.roster);
    cz_playback_close(follower->staged.playback);
    follower->writer = (cz_frame_writer){0};
    follower->staged = (cz_staged_export){0};
    follower->failed = true;
}

static void begin(cz_follower *follower) {
    cz_staged_export *staged = &follower->staged;
    const cz_bake_contents *contents = cz_playback_contents(staged->playback);
    staged->roster = cz_roster_create(contents);
    staged->settings.fps = contents->shot.fps;
    staged->settings.frames = contents->shot.frames;
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        if (follower->wanted[kind])
            staged->stages[kind] = cz_nameless_stage(follower->folder);
    follower->writer = cz_frame_writer_create(staged);
}

// Fails also if the new frames change what is written already.
static bool catch_up(cz_follower *follower, cz_task *task) {
    cz_staged_export *staged = &follower->staged;
    if (!staged->playback) {
        staged->playback = cz_playback_open(follower->folder, task);
        if (staged->playback)
            begin(follower);
        return true;
    }
    const cz_bake_contents *contents = cz_playback_contents(staged->playback);
    const int known = contents->fragments.count;
    double unchanged_until;
    return cz_playback_catch_up(staged->playback, &unchanged_until, task) &&
           (follower->frames_done == 0 ||
            cz_bake_time(&staged->settings, follower->frames_done) < unchanged_until) &&
           cz_roster_holds_for(&staged->roster, contents, known);
}

// A break at the very time of a frame may be stored with the next.
static bool has_next_frame(const cz_follower *follower) {
    if (!follower->staged.playback)
        return false;
    const cz_bake_contents *contents = cz_playback_contents(follower->staged.playback);
    return follower->frames_done + (contents->frames < contents->shot.frames) < contents->frames;
}

// Returns whether it has written a frame.
static bool advance(cz_follower *follower) {
    cz_task unreported = {0};
    bool ok = !follower->failed && (has_next_frame(follower) || catch_up(follower, &unreported));
    const bool ready = ok && has_next_frame(follower);
    if (ready)
        ok = cz_write_frame(&follower->writer, ++follower->frames_done, &unreported);
    if (!ok)
        give_up(follower);
    cz_task_free(&unreported);
    return ok && ready;
}

static void follow(void *context) {
    cz_follower *follower = context;
    while (!follower->halted && follower->frames_done < follower->most_frames && advance(follower))
        continue;
}

void cz_follower_wake(cz_follower *follower) {
    if (follower && cz_errand_is_finished(&follower->errand))
        cz_errand_start(&follower->errand, follow, follower);
}

static void halt(cz_follower *follower) {
    follower->halted = true;
    cz_errand_finish(&follower->errand);
}

void cz_follower_destroy(cz_follower *follower) {
    if (!follower)
        return;
    halt(follower);
    give_up(follower);
    free(follower->folder);
    free(follower);
}

static bool hand_in(cz_follower *follower, cz_stage *stages) {
    cz_task unreported = {0};
    bool ok = !follower->failed && follower->staged.playback && catch_up(follower, &unreported) &&
              cz_outbox_send(&follower->writer.outbox, &unreported);
    for (int kind = 0; ok && kind < CZ_SEQUENCE_KINDS; kind++)
        ok = cz_stage_take(&stages[kind], &follower->staged.stages[kind]);
    follower->writer.stages = stages;
    cz_task_free(&unreported);
    return ok;
}

bool cz_follower_deliver(cz_follower *follower, cz_staged_export *staged, cz_pace *pace,
                         bool *delivered, cz_task *task) {
    halt(follower);
    *delivered = hand_in(follower, staged->stages);
    for (int kind = 0; !*delivered && kind < CZ_SEQUENCE_KINDS; kind++)
        cz_stage_forget(&staged->stages[kind]);
    const int last = staged->settings.frames, left = last - follower->frames_done;
    bool done = true;
    while (*delivered && done && follower->frames_done < last)
        done = cz_write_frame(&follower->writer, ++follower->frames_done, task) &&
               cz_pace_frame(pace, left, task);
    done = done && (!*delivered || cz_outbox_send(&follower->writer.outbox, task));
    pace->done = *delivered;
    give_up(follower);
    return done;
}

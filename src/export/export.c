// An export from start to end: read the request, stage every file, publish them.
#include "export/export.h"

#include "base/file.h"
#include "base/names.h"
#include "base/range.h"
#include "base/stop.h"
#include "export/follower.h"
#include "export/frame_writer.h"
#include "export/mtl.h"
#include "export/publish.h"
#include "playback/retiming.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool is_word(const char *word, size_t length, const char *name) {
    return strlen(name) == length && strncasecmp(word, name, length) == 0;
}

static bool choose_format(const char *word, size_t length, bool *wanted, cz_task *task) {
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        if (is_word(word, length, CZ_FORMATS[kind].name)) {
            wanted[kind] = true;
            return true;
        }
    if (is_word(word, length, "none"))
        return cz_fail(task, CZ_USAGE, "the format 'none' cannot be listed with others; drop it");
    return cz_fail(task, CZ_USAGE,
                   "'%.*s' is not an export format; use obj, ply, glb, usda, dust, a comma list "
                   "of these, or none",
                   (int)length, word);
}

static bool choose_formats(const char *list, bool wanted[CZ_SEQUENCE_KINDS], cz_task *task) {
    const char *cursor = list ? list : "obj";
    if (strcasecmp(cursor, "none") == 0)
        return true;
    do {
        cursor += strspn(cursor, " ");
        size_t length = strcspn(cursor, ",");
        const char *word = cursor;
        cursor += length;
        while (length > 0 && word[length - 1] == ' ')
            length--;
        if (!choose_format(word, length, wanted, task))
            return false;
    } while (*cursor++ == ',');
    return true;
}

static bool read_request(const cz_export_request *request, bool wanted[CZ_SEQUENCE_KINDS],
                         cz_task *task) {
    return choose_formats(request->formats, wanted, task) &&
           cz_check_frames(request->frames, task) &&
           cz_check_retiming(request->fps, request->speed, request->speed_ramp, task);
}

bool cz_export_check(const cz_export_request *request, cz_task *task) {
    bool wanted[CZ_SEQUENCE_KINDS] = {0};
    return read_request(request, wanted, task);
}

void cz_export_formats(const cz_export_request *request, bool *wanted) {
    choose_formats(request->formats, wanted, &(cz_task){0});
}

static bool choose_settings(const cz_export_request *request, const cz_bake_contents *contents,
                            cz_sequence_settings *settings, cz_task *task) {
    cz_retiming timing;
    if (!cz_retime(contents, request->fps, request->speed, request->speed_ramp, &timing, task))
        return false;
    *settings =
        (cz_sequence_settings){timing.fps,    timing.speed,       timing.frames, request->z_up,
                               request->flat, request->face_tags, timing.ramp};
    return true;
}

static bool open_stages(cz_staged_export *staged, const bool *wanted, cz_task *task) {
    cz_holdings old = {0};
    cz_lock lock = cz_lock_folder(staged->folder);
    // A manifest that is not ours would stop the export at its end; better now.
    bool opened =
        cz_read_holdings(staged->folder, staged->roster.name, staged->request->of_bake, &old, task);
    for (int kind = 0; opened && kind < CZ_SEQUENCE_KINDS; kind++) {
        char *target = cz_format_folder(staged->folder, kind);
        opened = !wanted[kind] || cz_stage_open(&staged->stages[kind], target, task);
        free(target);
    }
    cz_lock_release(&lock);
    cz_holdings_free(&old);
    return opened;
}

static bool stage_sequences(cz_staged_export *staged, const cz_int_array *frames, cz_pace *pace,
                            cz_task *task) {
    cz_follower *follower = staged->request->follower;
    cz_stage *obj = &staged->stages[CZ_SEQUENCE_OBJ];
    bool delivered = false;
    bool done = (!follower || cz_follower_deliver(follower, staged, pace, &delivered, task)) &&
                (!obj->path || cz_stage_mtl(obj, &staged->roster, task));
    cz_frame_writer writer = cz_frame_writer_create(staged);
    for (int i = 0; done && !delivered && i < frames->count; i++)
        done = cz_write_frame(&writer, frames->data[i], task) &&
               cz_pace_frame(pace, frames->count, task);
    done = done && cz_outbox_send(&writer.outbox, task);
    cz_frame_writer_free(&writer);
    return done;
}

static bool stage_shot(cz_staged_export *staged, cz_sequence_kind kind, const cz_int_array *frames,
                       cz_pace *pace, cz_task *task) {
    if (!cz_choose_shot_frames(staged, kind, frames, task))
        return false;
    char *name = cz_shot_file(staged->roster.name, kind);
    const cz_shot_job job = {.playback = staged->playback,
                             .roster = &staged->roster,
                             .settings = cz_settings_for(staged->settings, kind),
                             .frames = &staged->shot_frames[kind],
                             .stage = &staged->stages[kind],
                             .spool = cz_spool_create(&staged->stages[kind], name),
                             .pace = pace};
    const bool done = CZ_FORMATS[kind].write_shot(&job, task);
    if (staged->settings.z_up && kind == CZ_SEQUENCE_GLB)
        cz_warn(task, "%s has Y up, as glTF demands; its importers turn it themselves", name);
    cz_spool_destroy(job.spool);
    free(name);
    return done;
}

// A shot file takes in the frames of the one that it replaces, so no other export may come between
// its start and its publication.
static bool write_files(cz_staged_export *staged, const bool *wanted, const cz_int_array *frames,
                        cz_task *task) {
    const bool sequences =
        wanted[CZ_SEQUENCE_OBJ] || wanted[CZ_SEQUENCE_PLY] || wanted[CZ_SEQUENCE_DUST];
    cz_pace pace = {.passes = sequences + wanted[CZ_SEQUENCE_GLB] + wanted[CZ_SEQUENCE_USDA]};
    if (sequences && !stage_sequences(staged, frames, &pace, task))
        return false;
    cz_lock lock = cz_lock_folder(staged->folder);
    bool done = true;
    for (int kind = 0; done && kind < CZ_SEQUENCE_KINDS; kind++)
        if (wanted[kind] && CZ_FORMATS[kind].write_shot)
            done = stage_shot(staged, kind, frames, &pace, task);
    done = done && cz_publish(staged, frames->count == staged->settings.frames, task);
    cz_lock_release(&lock);
    return done;
}

// Under the lock, or another export could lose a folder that it has just made for its own stage.
static void close_stages(cz_staged_export *staged) {
    cz_lock lock = cz_lock_folder(staged->folder);
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++) {
        const bool has_folder = staged->stages[kind].path && !CZ_FORMATS[kind].write_shot;
        char *folder = cz_format_folder(staged->folder, kind);
        cz_stage_close(&staged->stages[kind]);
        if (has_folder)
            rmdir(folder);
        free(folder);
        cz_array_free(&staged->shot_frames[kind]);
    }
    cz_lock_release(&lock);
}

static void warn_of_roster(const cz_roster *roster, cz_task *task) {
    if (roster->materials.count == 0)
        cz_warn(task, "every body has `export = no`, so the frames are empty; export at least one");
    for (int i = 0; i < roster->materials.count; i++) {
        const cz_roster_material *material = &roster->materials.data[i];
        for (int role = 0; role < CZ_TEXTURE_ROLE_COUNT; role++)
            if (material->appearance->maps[role].texture && !material->textures[role])
                cz_warn(task,
                        "a texture of the material '%s' is not an image, and is left out; bake "
                        "again from the original model",
                        material->name);
    }
}

bool cz_export(cz_playback *playback, const char *folder, const cz_export_request *request,
               cz_task *task) {
    const cz_bake_contents *contents = cz_playback_contents(playback);
    cz_staged_export staged = {.folder = folder[0] ? folder : ".",
                               .request = request,
                               .playback = playback,
                               .roster = cz_roster_create(contents)};
    bool wanted[CZ_SEQUENCE_KINDS] = {0};
    cz_int_array frames = {0};
    cz_set_committed(false); // until it publishes
    // Ctrl-C takes effect once the staged frames are gone, or all in place.
    const cz_stop_hold hold = cz_hold_stops();
    const bool done = read_request(request, wanted, task) &&
                      choose_settings(request, contents, &staged.settings, task) &&
                      cz_parse_frames(request->frames, staged.settings.frames, &frames, task) &&
                      cz_make_folders(staged.folder, task) && open_stages(&staged, wanted, task) &&
                      write_files(&staged, wanted, &frames, task);
    if (done)
        warn_of_roster(&staged.roster, task);
    if (done && wanted[CZ_SEQUENCE_PLY] && !wanted[CZ_SEQUENCE_OBJ] && !request->of_bake &&
        staged.roster.textures.count > 0 && !cz_is_bake(staged.folder))
        cz_warn(task, "PLY cannot hold textures, such as %s; add --format obj,ply to have them too",
                staged.roster.textures.data->name);
    close_stages(&staged);
    cz_release_stops(&hold);
    cz_roster_free(&staged.roster);
    cz_array_free(&frames);
    return done;
}

// One that is shorter than it was may be cut, which only the finished export can tell.
static bool check_unclaimed(const cz_holdings *old, cz_sequence_kind kind, const char *name,
                            bool renewed, cz_task *task) {
    const cz_listed_file *listed = cz_find_file(&old->manifest.sequences[kind], name);
    const cz_found_file found = cz_inspect_file(old, kind, name, listed);
    const bool changed = found.state == CZ_FILE_CHANGED && renewed && !old->cut &&
                         found.seal.size >= listed->seal.size;
    return (!changed && found.state != CZ_FILE_FOREIGN) ||
           cz_refuse_file(old, kind, name, found.state, task);
}

bool cz_export_check_folder(const char *folder, const cz_shot_record *shot,
                            const cz_export_request *request, bool renewed, cz_task *task) {
    bool wanted[CZ_SEQUENCE_KINDS] = {0};
    cz_holdings old = {0};
    char *name = cz_safe_word(shot->name, "shot");
    bool clear = read_request(request, wanted, task) &&
                 cz_read_holdings(folder, name, request->of_bake, &old, task);
    for (int kind = 0; clear && !request->replace && kind < CZ_SEQUENCE_KINDS; kind++) {
        const int last = CZ_FORMATS[kind].write_shot ? 0 : shot->frames;
        cz_adopt_files(&old, kind, name);
        // Number 0 stands for the shot file, or the material library of an OBJ sequence.
        for (int frame = last > 0 && kind != CZ_SEQUENCE_OBJ;
             clear && wanted[kind] && frame <= last; frame++) {
            char *file = frame  ? cz_frame_file(name, frame, kind)
                         : last ? cz_format("%s.mtl", name)
                                : cz_shot_file(name, kind);
            clear = check_unclaimed(&old, kind, file, renewed && cz_holds_frames(kind, file), task);
            free(file);
        }
    }
    free(name);
    cz_holdings_free(&old);
    return clear;
}

static bool is_intact(const cz_holdings *held, cz_sequence_kind kind) {
    const cz_sequence *sequence = &held->manifest.sequences[kind];
    for (int i = 0; i < sequence->files.count; i++) {
        const cz_listed_file *file = &sequence->files.data[i];
        if (file->seal.size < 0 ||
            cz_inspect_file(held, kind, file->name, file).state != CZ_FILE_INTACT)
            return false;
    }
    return true;
}

static char *range_of(const cz_sequence *sequence, cz_sequence_kind kind) {
    cz_int_array frames = {0};
    cz_array_copy(&frames, &sequence->frames);
    for (int i = 0; !CZ_FORMATS[kind].write_shot && i < sequence->files.count; i++) {
        const char *name = sequence->files.data[i].name, *number = strrchr(name, '_');
        if (number && cz_holds_frames(kind, name))
            cz_push(&frames, (int)strtol(number + 1, NULL, 10));
    }
    char *range = frames.count ? cz_format_frames(&frames) : NULL;
    cz_array_free(&frames);
    return range;
}

bool cz_export_mend(cz_playback *playback, const char *folder, const cz_export_request *request,
                    cz_task *task) {
    cz_holdings held = {0};
    bool done = cz_read_holdings(folder, NULL, true, &held, task);
    if (done && held.manifest.baked_frames == 0)
        done = cz_export(playback, folder, request, task);
    for (int kind = 0; done && kind < CZ_SEQUENCE_KINDS; kind++) {
        if (is_intact(&held, kind))
            continue;
        const cz_sequence_settings *settings = &held.manifest.sequences[kind].settings;
        char *range = range_of(&held.manifest.sequences[kind], kind);
        cz_export_request again = *request;
        again.formats = CZ_FORMATS[kind].name;
        again.frames = range;
        again.fps = settings->fps;
        again.speed = settings->speed;
        char *ramp = cz_format_ramp(&settings->ramp);
        again.speed_ramp = ramp;
        again.z_up = kind == CZ_SEQUENCE_GLB ? request->z_up : settings->z_up;
        again.flat = settings->flat;
        again.face_tags = settings->face_tags;
        done = cz_export(playback, folder, &again, task);
        free(ramp);
        free(range);
    }
    cz_holdings_free(&held);
    return done;
}

void cz_export_list_files(const char *folder, bool unchanged, cz_text_array *paths) {
    cz_holdings held = {0};
    const bool found = cz_read_holdings(folder, NULL, true, &held, &(cz_task){0}) &&
                       (held.cut || held.manifest.baked_frames > 0);
    for (int kind = 0; found && kind < CZ_SEQUENCE_KINDS; kind++)
        for (int i = 0; i < held.manifest.sequences[kind].files.count; i++) {
            const cz_listed_file *file = &held.manifest.sequences[kind].files.data[i];
            if (!unchanged ||
                cz_inspect_file(&held, kind, file->name, file).state != CZ_FILE_CHANGED)
                cz_push(paths, cz_format("%s%s", CZ_FORMATS[kind].folder, file->name));
        }
    if (found)
        cz_push(paths, cz_copy_text(CZ_MANIFEST_FILE));
    cz_holdings_free(&held);
}

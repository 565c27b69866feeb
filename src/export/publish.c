// Plans what becomes of each file, and then acts in three steps: stale files go, the manifest is
// replaced, and the new files come in. Stopped at any point, the folder may lack files that its
// manifest lists, but holds none that the manifest describes wrongly or does not own.
#include "export/publish.h"

#include "base/file.h"
#include "base/parallel.h"

#include <string.h>
#include <unistd.h>

cz_sequence_settings cz_settings_for(cz_sequence_settings settings, cz_sequence_kind kind) {
    settings.flat &= kind == CZ_SEQUENCE_OBJ;
    settings.face_tags &= kind == CZ_SEQUENCE_PLY;
    settings.z_up &= kind != CZ_SEQUENCE_GLB;
    return settings;
}

static bool is_input(const cz_staged_export *staged, const char *path) {
    const cz_text_array *inputs = staged->request->inputs;
    for (int i = 0; inputs && i < inputs->count; i++)
        if (cz_same_file(path, inputs->data[i]))
            return true;
    return false;
}

// Whether the old manifest describes this bake, or an earlier state of it while it grew.
static bool check_same_bake(const cz_staged_export *staged, const cz_manifest *old, bool *same,
                            cz_task *task) {
    *same = false;
    if (old->baked_frames < 1 || old->baked_frames > cz_playback_contents(staged->playback)->frames)
        return true;
    uint64_t fingerprint = 0;
    if (!cz_playback_fingerprint(staged->playback, old->baked_frames, &fingerprint, task))
        return false;
    *same = fingerprint == old->fingerprint;
    return true;
}

static bool same_settings(const cz_sequence_settings *a, const cz_sequence_settings *b) {
    return cz_same_timing_and_axes(a, b) && a->flat == b->flat && a->face_tags == b->face_tags;
}

static bool read_holdings(const cz_staged_export *staged, cz_holdings *old, bool *same_bake,
                          cz_task *task) {
    return cz_read_holdings(staged->folder, staged->roster.name, staged->request->of_bake, old,
                            task) &&
           check_same_bake(staged, &old->manifest, same_bake, task);
}

bool cz_choose_shot_frames(cz_staged_export *staged, cz_sequence_kind kind,
                           const cz_int_array *frames, cz_task *task) {
    cz_holdings old = {0};
    bool same_bake = false;
    const bool read = read_holdings(staged, &old, &same_bake, task);
    const cz_sequence *held = &old.manifest.sequences[kind];
    const cz_sequence_settings settings = cz_settings_for(staged->settings, kind);
    char *name = cz_shot_file(staged->roster.name, kind), *path = cz_held_path(&old, kind, name);
    const bool adds_up = same_bake && !staged->request->replace &&
                         same_settings(&settings, &held->settings) && cz_is_file(path);

    bool *chosen = cz_new(bool, cz_max_int(settings.frames, held->settings.frames) + 1);
    for (int i = 0; i < frames->count; i++)
        chosen[frames->data[i]] = true;
    for (int i = 0; adds_up && i < held->frames.count; i++)
        chosen[held->frames.data[i]] = true;
    for (int frame = 1; frame <= settings.frames; frame++)
        if (chosen[frame])
            cz_push(&staged->shot_frames[kind], frame);
    if (staged->shot_frames[kind].count > frames->count)
        cz_notify(task,
                  "%s keeps the frames that it already has; for these frames alone, choose another "
                  "folder with -o, or add --replace",
                  path);
    free(chosen);
    free(name);
    free(path);
    cz_holdings_free(&old);
    return read;
}

typedef struct plan {
    const cz_staged_export *staged;
    cz_holdings old;
    bool same_bake, whole;
    cz_manifest fresh;  // the staged files
    cz_manifest merged; // what the folder will hold
    cz_text_array stale;
    CZ_ARRAY(const char *) incoming[CZ_SEQUENCE_KINDS];
    cz_text_array warnings; // to be raised if the plan is carried out
} plan;

static void list_file(plan *work, cz_sequence_kind kind, const char *name, cz_seal seal) {
    cz_push(&work->merged.sequences[kind].files, (cz_listed_file){cz_copy_text(name), seal});
}

typedef struct sealing {
    const cz_stage *stage;
    cz_listed_file *files;
} sealing;

static void seal_staged(void *context, int begin, int end) {
    const sealing *job = context;
    for (int i = begin; i < end; i++) {
        char *path = cz_path_join(job->stage->path, job->stage->files.data[i]);
        const cz_seal known = job->stage->seals.data[i];
        job->files[i] = (cz_listed_file){cz_copy_text(job->stage->files.data[i]),
                                         known.size < 0 ? cz_seal_file(path) : known};
        free(path);
    }
}

static void list_staged(const cz_stage *stage, cz_sequence *fresh) {
    cz_resize(&fresh->files, stage->files.count);
    cz_parallel_for(stage->files.count, 1, seal_staged, &(sealing){stage, fresh->files.data});
    cz_sort_files(fresh);
}

// Whether the file at `path` is only the first part of the staged one. A material library that ends
// with a whole line may have had its last lines deleted by hand.
static bool is_cut(const cz_stage *stage, const char *name, const char *path) {
    cz_bytes present = {0}, staged = {0};
    char *staged_path = cz_path_join(stage->path, name);
    bool cut = cz_read_file(path, &present, &(cz_task){0}) &&
               cz_read_file(staged_path, &staged, &(cz_task){0}) && present.size <= staged.size &&
               cz_may_start_with(&present, staged.data, staged.size);
    if (cut && present.size > 0 && cz_path_ends_with(name, ".mtl"))
        cut = present.data[present.size - 1] != '\n';
    free(staged_path);
    cz_bytes_free(&present);
    cz_bytes_free(&staged);
    return cut;
}

static bool is_texture(cz_sequence_kind kind, const char *name) {
    return !cz_holds_frames(kind, name) && !cz_path_ends_with(name, ".mtl");
}

// An edit stands for as long as the file that was edited is the one that an export would write.
// Where its seal is not known, only the looks of the same bake are taken to be.
static bool edit_stands(const plan *work, cz_sequence_kind kind, const cz_listed_file *listed,
                        const cz_listed_file *fresh) {
    return listed->seal.size > 0
               ? cz_same_seal(listed->seal, fresh->seal)
               : (work->same_bake || work->old.cut) && !cz_holds_frames(kind, fresh->name);
}

static bool plan_staged_file(plan *work, cz_sequence_kind kind, const cz_listed_file *fresh,
                             const char *path, cz_task *task) {
    const cz_staged_export *staged = work->staged;
    const char *name = fresh->name;
    const cz_listed_file *listed = cz_find_file(&work->old.manifest.sequences[kind], name);
    const cz_found_file found = cz_inspect_file(&work->old, kind, name, listed);
    const bool shared = cz_find_file(&work->old.others.sequences[kind], name);
    if (cz_same_seal(found.seal, fresh->seal)) {
        // The user's own texture serves the export, but does not become part of it.
        if (listed || shared || work->old.cut || !is_texture(kind, name))
            list_file(work, kind, name, fresh->seal);
        return true;
    }
    list_file(work, kind, name, fresh->seal);
    if (is_input(staged, path) || cz_is_folder(path))
        return cz_fail(task, CZ_USAGE,
                       "%s: the export would replace this, which is %s; move it away, or choose "
                       "another folder with -o",
                       path, cz_is_folder(path) ? "a folder" : "an input");
    if (found.state == CZ_FILE_ABSENT || (found.state == CZ_FILE_INTACT && !shared) ||
        found.state == CZ_FILE_EMPTY || staged->request->replace ||
        is_cut(&staged->stages[kind], name, path)) {
        if (found.state != CZ_FILE_ABSENT)
            cz_push(&work->stale, cz_copy_text(path));
        cz_push(&work->incoming[kind], name);
        return true;
    }
    if (found.state != CZ_FILE_CHANGED || !edit_stands(work, kind, listed, fresh))
        return cz_refuse_file(&work->old, kind, name, found.state, task);
    cz_push(&work->warnings,
            cz_format("%s has been changed since craze wrote it, and is kept as it is; to write it "
                      "again, remove it or add --replace",
                      path));
    return true;
}

static bool may_drop(const plan *work, cz_sequence_kind kind) {
    const cz_export_request *request = work->staged->request;
    return request->replace || request->of_bake || (work->whole && work->staged->stages[kind].path);
}

static bool refuse_loss(const plan *work, cz_sequence_kind kind, const char *path, cz_task *task) {
    return cz_fail(task, CZ_USAGE,
                   "%s: this is from %s, and would be lost; choose another folder with -o, export "
                   "every frame as %s, or add --replace",
                   path, work->same_bake ? "an export with other settings" : "another bake",
                   CZ_FORMATS[kind].name);
}

// A file of the old manifest that this export does not write.
static bool plan_left_file(plan *work, cz_sequence_kind kind, const cz_listed_file *listed,
                           bool outdated, const char *path, cz_task *task) {
    if (!outdated && listed->seal.size >= 0) {
        if (cz_is_file(path))
            list_file(work, kind, listed->name, listed->seal);
        return true;
    }
    const cz_found_file found = cz_inspect_file(&work->old, kind, listed->name, listed);
    if (found.state == CZ_FILE_ABSENT && outdated) // a killed run may have left its folder
        cz_push(&work->stale, cz_copy_text(path));
    if (found.state == CZ_FILE_ABSENT || found.state == CZ_FILE_FOREIGN)
        return true;
    if (!outdated) { // the seal of no bytes keeps an edit known as one
        list_file(work, kind, listed->name,
                  found.state == CZ_FILE_INTACT ? found.seal : cz_seal_bytes("", 0));
        return true;
    }
    if (is_input(work->staged, path) ||
        cz_find_file(&work->old.others.sequences[kind], listed->name))
        return true;
    if (!may_drop(work, kind) && cz_holds_frames(kind, listed->name))
        return refuse_loss(work, kind, path, task);
    if (found.state == CZ_FILE_CHANGED)
        cz_push(&work->warnings,
                cz_format("%s is of an older export, but has been changed since, and is kept; "
                          "remove it if it is not needed",
                          path));
    else
        cz_push(&work->stale, cz_copy_text(path));
    return true;
}

static bool has_frames(const cz_int_array *rising, const cz_int_array *wanted) {
    int found = 0;
    for (int i = 0; i < rising->count && found < wanted->count; i++)
        found += rising->data[i] == wanted->data[found];
    return found == wanted->count;
}

// A shot file must not give way to one that lacks some of its frames.
static bool check_shot_file(const plan *work, cz_sequence_kind kind, cz_task *task) {
    const cz_staged_export *staged = work->staged;
    if (!staged->stages[kind].path || !CZ_FORMATS[kind].write_shot || may_drop(work, kind) ||
        has_frames(&staged->shot_frames[kind], &work->old.manifest.sequences[kind].frames))
        return true;
    char *name = cz_shot_file(staged->roster.name, kind);
    char *path = cz_held_path(&work->old, kind, name);
    const bool clear = !cz_is_file(path) || refuse_loss(work, kind, path, task);
    free(path);
    free(name);
    return clear;
}

static void warn_of_older_sequence(plan *work, cz_sequence_kind kind) {
    const cz_sequence *kept = &work->merged.sequences[kind];
    const cz_sequence_settings latest = cz_settings_for(work->staged->settings, kind);
    const bool alike = cz_same_timing_and_axes(&kept->settings, &latest);
    if (kept->files.count > 0 && (!alike || kept->settings.frames != latest.frames))
        cz_push(&work->warnings,
                cz_format("%s: the %s keeps the %s of an earlier export, as \"sequences\" in the "
                          "manifest says; to make it match, export that format too",
                          work->staged->folder, CZ_FORMATS[kind].name,
                          alike ? "length" : "rate, speed and axes"));
}

static bool plan_sequence(plan *work, cz_sequence_kind kind, cz_task *task) {
    const cz_staged_export *staged = work->staged;
    const bool written = staged->stages[kind].path;
    if (written && work->whole)
        cz_adopt_files(&work->old, kind, staged->roster.name);
    const cz_sequence *old = &work->old.manifest.sequences[kind];
    cz_sequence *fresh = &work->fresh.sequences[kind], *merged = &work->merged.sequences[kind];
    merged->settings = written ? cz_settings_for(staged->settings, kind) : old->settings;
    cz_array_copy(&merged->frames, written ? &staged->shot_frames[kind] : &old->frames);
    list_staged(&staged->stages[kind], fresh);
    const bool outdated = !work->same_bake || !same_settings(&merged->settings, &old->settings) ||
                          (written && CZ_FORMATS[kind].write_shot);
    bool clear = check_shot_file(work, kind, task);
    for (int i = 0; clear && i < fresh->files.count; i++) {
        char *path = cz_held_path(&work->old, kind, fresh->files.data[i].name);
        clear = plan_staged_file(work, kind, &fresh->files.data[i], path, task);
        free(path);
    }
    for (int i = 0; clear && i < old->files.count; i++) {
        char *path = cz_held_path(&work->old, kind, old->files.data[i].name);
        clear = cz_find_file(fresh, old->files.data[i].name) ||
                plan_left_file(work, kind, &old->files.data[i], outdated, path, task);
        free(path);
    }
    cz_sort_files(merged);
    warn_of_older_sequence(work, kind);
    return clear;
}

static bool make_plan(plan *work, cz_task *task) {
    const cz_staged_export *staged = work->staged;
    work->merged.baked_frames = cz_playback_contents(staged->playback)->frames;
    bool clear = read_holdings(staged, &work->old, &work->same_bake, task) &&
                 cz_playback_fingerprint(staged->playback, work->merged.baked_frames,
                                         &work->merged.fingerprint, task);
    for (int kind = 0; clear && kind < CZ_SEQUENCE_KINDS; kind++)
        clear = plan_sequence(work, kind, task);
    return clear;
}

// Also the folder that this leaves empty, unless it is the export's own.
static bool remove_stale(const cz_staged_export *staged, const char *path, cz_task *task) {
    const bool removed = cz_remove_tree(path, task);
    char *folder = cz_path_folder(path);
    if (!cz_same_file(folder, staged->folder))
        rmdir(folder);
    free(folder);
    return removed;
}

static bool write_manifest(const plan *work, cz_task *task) {
    const cz_staged_export *staged = work->staged;
    const char *path = work->old.manifest_path;
    if (work->old.cut)
        cz_notify(task, "%s was cut short, and is written again for the files of this export",
                  path);
    else if (strcmp(cz_path_name(path), CZ_MANIFEST_FILE) != 0 && !cz_is_file(path))
        cz_notify(task, "%s holds another shot too, so this one's manifest is %s", staged->folder,
                  path);
    cz_bytes file = {0};
    cz_encode_manifest(&work->merged, &staged->settings, cz_playback_contents(staged->playback),
                       &staged->roster, &file);
    const bool written = cz_write_file(path, &file, task);
    cz_bytes_free(&file);
    return written;
}

static bool carry_out(const plan *work, cz_task *task) {
    cz_set_committed(true);
    bool done = true;
    for (int i = 0; done && i < work->stale.count; i++)
        done = remove_stale(work->staged, work->stale.data[i], task);
    done = done && write_manifest(work, task);
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        for (int i = 0; done && i < work->incoming[kind].count; i++)
            done =
                cz_stage_move_in(&work->staged->stages[kind], work->incoming[kind].data[i], task);
    for (int i = 0; done && i < work->warnings.count; i++)
        cz_warn(task, "%s", work->warnings.data[i]);
    return done;
}

bool cz_publish(cz_staged_export *staged, bool whole, cz_task *task) {
    plan work = {.staged = staged, .whole = whole};
    const bool published = make_plan(&work, task) && carry_out(&work, task);
    cz_holdings_free(&work.old);
    cz_manifest_free(&work.fresh);
    cz_manifest_free(&work.merged);
    cz_text_array_free(&work.stale);
    cz_text_array_free(&work.warnings);
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        cz_array_free(&work.incoming[kind]);
    return published;
}

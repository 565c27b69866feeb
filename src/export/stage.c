// Staging folders, and the locks that let several exports share one export folder.
#include "export/stage.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char PREFIX[] = ".craze-export-";

cz_lock cz_lock_folder(const char *folder) {
    cz_lock lock;
    cz_lock_take(&lock, folder, ".craze-export.lock", true);
    return lock;
}

static void let_go(int lock) {
    if (lock >= 0)
        close(lock);
}

// Returns -1 if it is held. A stage whose export was killed early may have no lock file yet.
static int try_lock(const char *stage_path) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.lock", stage_path);
    const int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    close(lock);
    return -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

// Tidying is best effort: its failure must not hide or replace the export's own result.
static void discard(const char *path) {
    enum { OPEN_FOLDERS = 4 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void discard_stage(void *resource) {
    const cz_stage *stage = resource;
    let_go(stage->lock);
    discard(stage->path);
}

static bool clear_abandoned(const char *target, cz_task *task) {
    cz_text_array names = {0};
    const bool listed = cz_list_folder(target, &names, task);
    for (int i = 0; i < names.count; i++) {
        if (strncmp(names.data[i], PREFIX, strlen(PREFIX)) != 0)
            continue;
        char *path = cz_path_join(target, names.data[i]);
        const int lock = try_lock(path);
        let_go(lock);
        if (lock >= 0)
            discard(path);
        free(path);
    }
    cz_text_array_free(&names);
    return listed;
}

bool cz_stage_open(cz_stage *stage, const char *target, cz_task *task) {
    if (!cz_make_folders(target, task) || !clear_abandoned(target, task))
        return false;
    char *path = cz_format("%s/%sXXXXXX", target, PREFIX);
    if (!mkdtemp(path)) {
        cz_set_error(task, CZ_IO, "%s: cannot write here (%s); choose another folder", target,
                     strerror(errno));
        free(path);
        return false;
    }
    *stage = (cz_stage){.path = path, .lock = try_lock(path)};
    stage->claim = cz_claim_of(discard_stage, stage);
    stage->target = cz_copy_text(target);
    return true;
}

cz_stage cz_nameless_stage(const char *folder) {
    return (cz_stage){.path = cz_copy_text(folder)};
}

static bool make_folder_of(const char *path, const char *name, cz_task *task) {
    char *folder = cz_path_folder(path);
    const bool made = !strchr(name, '/') || cz_make_folders(folder, task);
    free(folder);
    return made;
}

bool cz_stage_add(cz_stage *stage, const char *name, const cz_bytes *contents, cz_task *task) {
    char *path = cz_path_join(stage->path, name);
    const bool written = make_folder_of(path, name, task) && cz_write_file(path, contents, task);
    free(path);
    if (written)
        cz_stage_list(stage, cz_copy_text(name), cz_seal_bytes(contents->data, contents->size));
    return written;
}

void cz_stage_list(cz_stage *stage, char *name, cz_seal seal) {
    cz_push(&stage->files, name);
    cz_push(&stage->seals, seal);
}

void cz_stage_forget(cz_stage *stage) {
    cz_text_array_free(&stage->files);
    cz_array_free(&stage->seals);
}

bool cz_stage_take(cz_stage *stage, cz_stage *other) {
    bool moved = true;
    for (int i = 0; moved && i < other->files.count; i++) {
        const char *name = other->files.data[i];
        char *to = cz_path_join(stage->path, name);
        moved = cz_nameless_close(&other->nameless.data[i], to);
        if (moved)
            cz_stage_list(stage, cz_copy_text(name), other->seals.data[i]);
        free(to);
    }
    return moved;
}

bool cz_stage_move_in(const cz_stage *stage, const char *name, cz_task *task) {
    char *from = cz_path_join(stage->path, name), *to = cz_path_join(stage->target, name);
    const bool moved = make_folder_of(to, name, task) &&
                       (rename(from, to) == 0 ||
                        cz_fail(task, CZ_IO, "%s: cannot replace it (%s); check its permissions",
                                to, strerror(errno)));
    free(from);
    free(to);
    return moved;
}

void cz_stage_close(cz_stage *stage) {
    if (!stage->path)
        return;
    cz_drop_claim(stage->claim);
    if (stage->target)
        discard_stage(stage);
    for (int i = 0; i < stage->nameless.count; i++)
        cz_nameless_close(&stage->nameless.data[i], NULL);
    cz_array_free(&stage->nameless);
    free(stage->path);
    free(stage->target);
    cz_stage_forget(stage);
    *stage = (cz_stage){0};
}

#include "base/file.h"

#include "base/digest.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_all(int file, size_t size, cz_bytes *contents) {
    uint8_t *target = cz_bytes_extend(contents, size);
    size_t done = 0;
    while (done < size) {
        const ssize_t count = read(file, target + done, size - done);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    cz_bytes_truncate(contents, done);
    return true;
}

bool cz_read_file(const char *path, cz_bytes *contents, cz_task *task) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe must not hang us
    if (file < 0 && (errno == ENOENT || errno == ENOTDIR))
        return cz_fail(task, CZ_BAD_INPUT, "%s: there is no such file; check the path", path);
    if (file < 0)
        return cz_fail(task, CZ_IO, "%s: cannot open it (%s); check its permissions", path,
                       strerror(errno));
    cz_claim *claim = cz_claim_file(file);
    struct stat status;
    bool ok = true;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        ok = cz_fail(task, CZ_BAD_INPUT, "%s: this is a folder or a device; name a file", path);
    else if (!read_all(file, (size_t)status.st_size, contents))
        ok = cz_fail(task, CZ_IO, "%s: cannot read it (%s); check the disk", path, strerror(errno));
    cz_drop_claim(claim);
    close(file);
    if (!ok)
        cz_bytes_free(contents);
    return ok;
}

static const char *write_remedy(int fault) {
    if (fault == ENOSPC || fault == EDQUOT || fault == EFBIG)
        return "free some space or choose another disk";
    if (fault == ENOENT)
        return "make its folder first";
    return "choose a place that you may write to";
}

static const char TEMPORARY_START[] = ".craze-", TEMPORARY_END[] = ".tmp";
static const char OPEN_FILES[] = "/proc/self/fd";

// Threads on two machines of a farm can have one id, but they write different files.
static char *temporary_for(const char *path) {
    const char *name = cz_path_name(path);
    return cz_format("%.*s%s%d-%08x%s", (int)(name - path), path, TEMPORARY_START, (int)gettid(),
                     (unsigned)cz_digest(0, name, strlen(name)), TEMPORARY_END);
}

bool cz_is_temporary(const char *name) {
    return strncmp(name, TEMPORARY_START, strlen(TEMPORARY_START)) == 0 &&
           cz_path_ends_with(name, TEMPORARY_END);
}

static void discard_draft(void *resource) {
    const cz_file_draft *draft = resource;
    if (draft->file >= 0)
        close(draft->file);
    unlink(draft->temporary);
}

// Network file systems have no such files.
static int open_nameless(const char *folder) {
    return access(OPEN_FILES, X_OK) == 0 ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666)
                                         : -1;
}

// A file that has no name until it is whole leaves nothing behind, even after SIGKILL.
cz_file_draft cz_file_draft_begin(const char *path) {
    cz_file_draft draft = {.path = path, .temporary = temporary_for(path), .file = -1};
    char *folder = cz_path_folder(path);
    draft.hold = cz_hold_stops();
    draft.file = open_nameless(folder);
    draft.nameless = draft.file >= 0;
    unlink(draft.temporary); // an older one may be a second name of some file
    if (!draft.nameless)
        draft.file = open(draft.temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    draft.fault = draft.file < 0 ? errno : 0;
    free(folder);
    draft.claim = cz_claim_of(discard_draft, &draft);
    return draft;
}

void cz_file_draft_put(cz_file_draft *draft, const void *data, size_t size) {
    for (size_t done = 0; !draft->fault && done < size;) {
        cz_check_cancel();
        const ssize_t count = write(draft->file, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            draft->fault = errno;
        done += count > 0 ? (size_t)count : 0;
    }
}

// Returns 0 or an errno value.
static int give_name(int file, const char *path) {
    char self[sizeof OPEN_FILES + 16];
    snprintf(self, sizeof self, "%s/%d", OPEN_FILES, file);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

bool cz_file_draft_finish(cz_file_draft *draft, cz_task *task) {
    cz_drop_claim(draft->claim);
    int fault = draft->fault;
    if (!fault && draft->nameless)
        fault = give_name(draft->file, draft->temporary);
    if (draft->file >= 0 && close(draft->file) != 0 && !fault)
        fault = errno;
    if (!fault && rename(draft->temporary, draft->path) != 0)
        fault = errno;
    if (fault)
        unlink(draft->temporary);
    cz_release_stops(&draft->hold);
    free(draft->temporary);
    return !fault || cz_fail(task, CZ_IO, "%s: cannot write it (%s); %s", draft->path,
                             strerror(fault), write_remedy(fault));
}

bool cz_write_file(const char *path, const cz_bytes *contents, cz_task *task) {
    cz_file_draft draft = cz_file_draft_begin(path);
    cz_file_draft_put(&draft, contents->data, contents->size);
    return cz_file_draft_finish(&draft, task);
}

cz_nameless_file cz_write_nameless(const char *folder, const cz_bytes *contents) {
    cz_file_draft draft = {.file = open_nameless(folder)};
    if (draft.file < 0)
        return (cz_nameless_file){0};
    cz_nameless_file file = {true, draft.file, cz_claim_file(draft.file)};
    cz_file_draft_put(&draft, contents->data, contents->size);
    if (draft.fault)
        cz_nameless_close(&file, NULL);
    return file;
}

bool cz_nameless_close(cz_nameless_file *file, const char *path) {
    if (!file->open)
        return false;
    const bool named = path && give_name(file->file, path) == 0;
    cz_drop_claim(file->claim);
    file->open = false;
    return close(file->file) == 0 && named;
}

void cz_sync_file(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        fdatasync(file);
        close(file);
    }
}

static bool link_over(const char *from, const char *to) {
    char *temporary = temporary_for(to);
    const cz_stop_hold hold = cz_hold_stops();
    const bool linked = link(from, temporary) == 0 && rename(temporary, to) == 0;
    unlink(temporary);
    cz_release_stops(&hold);
    free(temporary);
    return linked;
}

bool cz_link_file(const char *from, const char *to, cz_task *task) {
    if (link(from, to) == 0 || (errno == EEXIST && link_over(from, to)))
        return true;
    cz_bytes contents = {0};
    const bool copied = cz_read_file(from, &contents, task) && cz_write_file(to, &contents, task);
    cz_bytes_free(&contents);
    return copied;
}

bool cz_make_folders(const char *path, cz_task *task) {
    char *prefix = cz_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(prefix + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        const int fault = mkdir(prefix, 0777) == 0 ? 0 : errno;
        if (fault && !cz_is_folder(prefix))
            ok = cz_fail(task, CZ_IO, "%s: cannot make this folder (%s); %s", prefix,
                         strerror(fault), write_remedy(fault));
        *slash = '/';
    }
    free(prefix);
    return ok;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void close_folder(void *folder) {
    closedir(*(DIR **)folder);
}

bool cz_list_folder(const char *path, cz_text_array *names, cz_task *task) {
    DIR *folder = opendir(path);
    if (!folder && errno == ENOMEM)
        cz_out_of_memory();
    if (!folder)
        return cz_fail(task, CZ_IO,
                       "%s: cannot list this folder (%s); check the path and its permissions", path,
                       strerror(errno));
    cz_claim *claim = cz_claim_of(close_folder, &folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            cz_push(names, cz_copy_text(entry->d_name));
    cz_drop_claim(claim);
    closedir(folder);
    cz_sort(names->data, names->count, sizeof *names->data, compare_texts);
    return true;
}

bool cz_remove_tree(const char *path, cz_task *task) {
    struct stat status;
    cz_text_array names = {0};
    bool ok =
        lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || cz_list_folder(path, &names, task);
    for (int i = 0; ok && i < names.count; i++) {
        char *child = cz_path_join(path, names.data[i]);
        ok = cz_remove_tree(child, task);
        free(child);
    }
    cz_text_array_free(&names);
    if (ok && remove(path) != 0 && errno != ENOENT)
        return cz_fail(task, CZ_IO, "%s: cannot remove it (%s); check its permissions", path,
                       strerror(errno));
    return ok;
}

bool cz_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool cz_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool cz_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *cz_path_join(const char *folder, const char *name) {
    if (name[0] == '/' || folder[0] == 0 || strcmp(folder, ".") == 0)
        return cz_copy_text(name);
    return cz_format("%s%s%s", folder, cz_path_ends_with(folder, "/") ? "" : "/", name);
}

char *cz_path_folder(const char *path) {
    const int length = (int)(cz_path_name(path) - path);
    if (length == 0)
        return cz_copy_text(".");
    return cz_format("%.*s", length > 1 ? length - 1 : 1, path);
}

char *cz_path_stem(const char *path) {
    char *stem = cz_copy_text(cz_path_name(path));
    for (int endings = cz_path_ends_with(stem, ".gz") ? 2 : 1; endings > 0; endings--) {
        char *dot = strrchr(stem, '.');
        if (dot && dot != stem)
            *dot = 0;
    }
    return stem;
}

const char *cz_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool cz_path_ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

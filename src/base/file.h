// Whole-file reads, writes that never leave half a file, and paths.
#ifndef CZ_BASE_FILE_H
#define CZ_BASE_FILE_H

#include "base/bytes.h"
#include "base/guard.h"
#include "base/stop.h"
#include "base/task.h"

// Fills the empty `contents`. A missing file, or one that is not a regular file, is CZ_BAD_INPUT.
bool cz_read_file(const char *path, cz_bytes *contents, cz_task *task);
// Writes under a temporary name in the same folder, then renames.
bool cz_write_file(const char *path, const cz_bytes *contents, cz_task *task);

// The same for a file that is made piece by piece. Ctrl-C waits until it is finished.
typedef struct cz_file_draft {
    const char *path;
    char *temporary;
    bool nameless;
    int file, fault;
    cz_stop_hold hold;
    cz_claim *claim;
} cz_file_draft;

cz_file_draft cz_file_draft_begin(const char *path); // it borrows the path
void cz_file_draft_put(cz_file_draft *draft, const void *data, size_t size);
bool cz_file_draft_finish(cz_file_draft *draft, cz_task *task); // and tells of any fault so far

// A file that is gone when the program ends, however it does. All zeros is none.
typedef struct cz_nameless_file {
    bool open;
    int file;
    cz_claim *claim;
} cz_nameless_file;

// On the disk of `folder`. Returns none if it fails, as on a network file system.
cz_nameless_file cz_write_nameless(const char *folder, const cz_bytes *contents);
// Keeps it as the new file `path` on that disk, or not for NULL. Returns whether it was kept.
bool cz_nameless_close(cz_nameless_file *file, const char *path);

// Waits until the file is on the disk, where the system can tell.
void cz_sync_file(const char *path);
// Gives a file a second name, in place of what had it; or a copy, where there are no hard links.
bool cz_link_file(const char *from, const char *to, cz_task *task);
// Whether a name is that of a temporary file, which only SIGKILL leaves behind.
bool cz_is_temporary(const char *name);

bool cz_make_folders(const char *path, cz_task *task); // and its parents
// Appends the names in a folder, sorted, without "." and "..".
bool cz_list_folder(const char *path, cz_text_array *names, cz_task *task);
// Removes a file or a whole folder, following no link. It is no error if it is absent.
bool cz_remove_tree(const char *path, cz_task *task);

bool cz_is_file(const char *path);
bool cz_is_folder(const char *path);
bool cz_same_file(const char *a, const char *b); // both exist and are one file

// These return new strings.
CZ_NEVER_NULL char *cz_path_join(const char *folder, const char *name); // an absolute name wins
CZ_NEVER_NULL char *cz_path_folder(const char *path);                   // "." if it has none
CZ_NEVER_NULL char *cz_path_stem(const char *path);                     // "a/b.obj.gz" gives "b"

const char *cz_path_name(const char *path);                   // what follows the last '/'
bool cz_path_ends_with(const char *path, const char *ending); // in any letter case

#endif

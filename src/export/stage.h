// A hidden folder in which the files of a sequence wait until all are complete. It lies inside
// their final folder, so that moving them cannot cross file systems.
#ifndef CZ_EXPORT_STAGE_H
#define CZ_EXPORT_STAGE_H

#include "base/file.h"
#include "base/lock.h"
#include "base/seal.h"
#include "base/task.h"

// All zeros is a stage that is not open.
typedef struct cz_stage {
    char *target, *path;
    int lock; // held while the stage is in use
    cz_text_array files;
    CZ_ARRAY(cz_seal) seals; // by file
    cz_claim *claim;
    CZ_ARRAY(cz_nameless_file) nameless; // by file, if the stage has no target
} cz_stage;

// Makes `target`, and clears away the stages that killed exports left in it. The caller holds the
// lock of the export folder.
bool cz_stage_open(cz_stage *stage, const char *target, cz_task *task);
// A stage with no target or folder of its own. Its files are nameless, on the disk of `folder`, and
// come only from an outbox.
cz_stage cz_nameless_stage(const char *folder);
// `name` may start with a folder.
bool cz_stage_add(cz_stage *stage, const char *name, const cz_bytes *contents, cz_task *task);
// Lists a file that the caller has put there, and takes over its name. The seal may be CZ_NO_SEAL.
void cz_stage_list(cz_stage *stage, char *name, cz_seal seal);
// Empties the list.
void cz_stage_forget(cz_stage *stage);
// Moves the files of a nameless stage here. It fails if that is on another disk.
bool cz_stage_take(cz_stage *stage, cz_stage *other);
bool cz_stage_move_in(const cz_stage *stage, const char *name, cz_task *task);
// Removes what is still staged.
void cz_stage_close(cz_stage *stage);

// Waits until no other export, on any machine, is changing the folder. It is no error if the folder
// cannot be locked.
cz_lock cz_lock_folder(const char *folder);

#endif

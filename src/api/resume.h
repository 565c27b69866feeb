// Checkpoints of a bake: when they are written, and which one a new run may go on from.
#ifndef CZ_API_RESUME_H
#define CZ_API_RESUME_H

#include "api/bake.h"

// Once the bodies are loaded and the folder is claimed. Sets the identity and the start, and
// restores the proxies, the cache's writer and the world if there is more to simulate.
bool cz_choose_start(cz_bake *bake, cz_task *task);
// The folder that holds the cache and the checkpoint that it starts from.
const char *cz_resumed_folder(const cz_bake *bake);
bool cz_has_checkpoint(const char *folder);
// Of a bake that was done: whether it was asked for these same files.
bool cz_request_is_unchanged(const cz_bake *bake);

// Set `started`, and leave the rest zero.
typedef struct cz_checkpoint_clock {
    double started, due;
    int synced_frames;
    bool failed;
} cz_checkpoint_clock;

// Between two frames.
bool cz_save_checkpoint(cz_bake *bake, cz_checkpoint_clock *clock, cz_task *task);
// A checkpoint that cannot be written does not stop the bake, since its frames may still fit.
void cz_checkpoint_if_due(cz_bake *bake, cz_checkpoint_clock *clock, cz_task *task);

// Takes the proxies that still fit from the checkpoint that a fresh bake will replace.
void cz_reuse_meshes(cz_bake *bake);

#endif

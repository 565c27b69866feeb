// Reads a cache, also one that is still being written. A file that is missing, damaged or from
// another bake is CZ_BAD_INPUT, and the message names it.
#ifndef CZ_CACHE_READER_H
#define CZ_CACHE_READER_H

#include "base/task.h"
#include "cache/debris.h"
#include "cache/live.h"
#include "cache/shapes.h"

typedef struct cz_cache cz_cache;

bool cz_is_cache(const char *folder);
// Loads the shot and the fragments of the frames stored by now, of which there must be one.
cz_cache *cz_cache_open(const char *folder, cz_task *task);
// The same for a live cache that has just one frame. Only the newest frame of it can be read.
cz_cache *cz_cache_open_live(cz_live_cache *live, cz_task *task);
// Takes in its next frame, and forgets the surfaces of the fragments that have ended before that.
bool cz_cache_follow(cz_cache *cache, cz_task *task);
// Takes in the frames that were stored in its folder since it was opened.
bool cz_cache_catch_up(cz_cache *cache, cz_task *task);
void cz_cache_close(cz_cache *cache);
const cz_bake_contents *cz_cache_contents(const cz_cache *cache);
// The first frame whose file knows of the fragment.
int cz_cache_birth_frame(const cz_cache *cache, int fragment);

// The motion from the frame before `number` up to it. All zeros is no frame.
typedef struct cz_cache_frame {
    int number;
    uint64_t fingerprint;             // of the cache up to here
    CZ_ARRAY(cz_sample_array) tracks; // by fragment; empty for one that is not alive in this span
    CZ_ARRAY(cz_bend) bends;          // by fragment, at the frame's own time
    CZ_ARRAY(cz_posture_array) interims; // by fragment, before that time
    cz_particle_paths paths;
} cz_cache_frame;

// Replaces `frame`; on failure, by no frame.
bool cz_cache_read_frame(const cz_cache *cache, int number, cz_cache_frame *frame, cz_task *task);
void cz_cache_frame_free(cz_cache_frame *frame);

// Fills one ratio for each tet of the body's proxy; zero where none was added.
bool cz_cache_read_peaks(const cz_cache *cache, cz_gauge gauge, int number, int body, float *ratios,
                         cz_task *task);

// Sets the error for a frame whose contents make no sense, and returns false.
bool cz_cache_refuse_frame(const cz_cache *cache, int number, cz_task *task);

#endif

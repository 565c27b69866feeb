// The surfaces of a bake at any time, from its cache alone.
#ifndef CZ_PLAYBACK_PLAYBACK_H
#define CZ_PLAYBACK_PLAYBACK_H

#include "base/task.h"
#include "playback/breaks.h"
#include "playback/retiming.h"

typedef struct cz_playback cz_playback;

// Whether the folder has a cache, finished or under partial/.
bool cz_is_bake(const char *folder);
// Opens the finished bake in `folder`; if there is none, the one under its partial/.
cz_playback *cz_playback_open(const char *folder, cz_task *task);
// Takes in the frames that a running bake has stored since. They change nothing before
// `*unchanged_until`.
bool cz_playback_catch_up(cz_playback *playback, double *unchanged_until, cz_task *task);
// Of a live cache that has just one frame. Only its newest frame can be shown.
cz_playback *cz_playback_open_live(cz_live_cache *live, cz_task *task);
// Takes in the next frame of that cache.
bool cz_playback_follow(cz_playback *playback, cz_task *task);
void cz_playback_close(cz_playback *playback);
const cz_bake_contents *cz_playback_contents(const cz_playback *playback);

// A fragment where it is at some time. While it deforms, `fragment` is a copy with its surface
// bent, and that and `bend` last until the next call of cz_playback_pieces.
typedef struct cz_piece {
    const cz_fragment_record *fragment;
    cz_motion motion;
    const cz_bend *bend; // NULL if it is rigid
} cz_piece;

typedef CZ_ARRAY(cz_piece) cz_piece_array;

// Replaces `pieces` by the fragments alive at `time`, ordered by body and then by id. At a
// birth time these are the children, but time 0 always shows the unbroken bodies. A time outside
// the stored frames shows the nearest of them.
bool cz_playback_pieces(cz_playback *playback, double time, cz_piece_array *pieces, cz_task *task);

// A grain of grit or dust where it is at some time.
typedef struct cz_grain {
    const cz_particle_record *record;
    cz_vec3 position, velocity;
} cz_grain;

typedef CZ_ARRAY(cz_grain) cz_grain_array;

// The same, and each body's chips follow its fragments. Replaces the `grains`, which are in order
// of birth, unless that is NULL.
bool cz_playback_with_debris(cz_playback *playback, double time, cz_piece_array *pieces,
                             cz_grain_array *grains, cz_task *task);

// The same as a frame of this timing shows it. If that is slow enough to see cracks run,
// what they have not freed yet is one bent piece with the id of the parent, and is `cracking`.
bool cz_playback_retimed(cz_playback *playback, const cz_retiming *timing, double time,
                         cz_piece_array *pieces, cz_grain_array *grains, cz_task *task);

// Appends the breaks that a stored frame has, from the frame before up to it.
bool cz_playback_breaks(cz_playback *playback, int frame, cz_break_array *breaks, cz_task *task);
// Fills one ratio for each tet of the body's proxy, from the frame before `frame` up to it.
bool cz_playback_peaks(cz_playback *playback, cz_gauge gauge, int frame, int body, float *ratios,
                       cz_task *task);
// A digest of the bake up to a stored frame. It stays the same while the bake grows.
bool cz_playback_fingerprint(cz_playback *playback, int frame, uint64_t *fingerprint,
                             cz_task *task);

static inline cz_pose cz_piece_pose(const cz_piece *piece) {
    return cz_motion_pose(&piece->motion, piece->fragment->centre);
}

// Where a point of the surface is when nothing bends it.
static inline cz_vec3 cz_piece_rest_point(const cz_piece *piece, int point) {
    const cz_vec3 bent = piece->fragment->surface.points.data[point];
    return piece->bend ? cz_sub(bent, piece->bend->offsets.data[point]) : bent;
}

// What bending adds to the velocity of a point, in rest coordinates.
static inline cz_vec3 cz_piece_bending_velocity(const cz_piece *piece, int point) {
    return piece->bend ? piece->bend->velocities.data[point] : cz_v3(0, 0, 0);
}

#endif

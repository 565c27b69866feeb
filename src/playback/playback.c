// Finds which fragments are alive at a time, and where they are.
#include "playback/playback.h"

#include "base/file.h"
#include "base/groups.h"
#include "base/parallel.h"
#include "cache/format.h"
#include "cache/reader.h"
#include "math/fit.h"
#include "playback/bending.h"
#include "playback/between.h"
#include "playback/debris.h"
#include "playback/running.h"

// In frames. Times this close are one instant: far above the rounding of a sum of steps, and below
// a single step of the stiffest solid.
#define SAME_INSTANT 1e-7

// At most so many frames are read side by side, with so many tracks in all. More would cost memory.
enum { MOST_AHEAD = 4, MOST_TRACKS_AHEAD = 30000 };

typedef struct life {
    double from, until;
    double radius; // about the centre of mass
} life;

struct cz_playback {
    cz_cache *cache;
    const cz_bake_contents *contents;
    life *lives;                       // by fragment
    cz_groups by_body;                 // of fragments
    cz_cache_frame frame;              // the last one read
    cz_cache_frame earlier;            // the one before it, read for its bends and debris
    cz_cache_frame ahead[MOST_AHEAD];  // each at its number modulo that
    CZ_ARRAY(cz_bent_fragment *) bent; // behind the last pieces
    cz_crack_runs runs;
};

// A new string, or NULL.
static char *find_cache(const char *folder) {
    static const char *const PLACES[] = {CZ_CACHE_FOLDER, CZ_PARTIAL_FOLDER "/" CZ_CACHE_FOLDER};
    for (int i = 0; i < CZ_COUNT_OF(PLACES); i++) {
        char *place = cz_path_join(folder, PLACES[i]);
        if (cz_is_cache(place))
            return place;
        free(place);
    }
    return cz_is_cache(folder) ? cz_copy_text(folder) : NULL;
}

bool cz_is_bake(const char *folder) {
    char *place = find_cache(folder);
    const bool found = place != NULL;
    free(place);
    return found;
}

// The first `known` fragments have been traced before, as `old`.
static void trace_lives(cz_playback *playback, const life *old, int known) {
    const int count = playback->contents->fragments.count;
    int *bodies = cz_new(int, count);
    playback->lives = cz_new(life, count);
    for (int id = 0; id < count; id++) {
        const cz_fragment_record *fragment = &playback->contents->fragments.data[id];
        bodies[id] = fragment->body;
        playback->lives[id] =
            (life){fragment->birth_time, fragment->merge_time > 0 ? fragment->merge_time : INFINITY,
                   id < known ? old[id].radius
                              : cz_radius_about(&fragment->surface.points, fragment->centre)};
        if (fragment->parent >= 0) {
            life *parent = &playback->lives[fragment->parent];
            parent->until = cz_min(parent->until, fragment->birth_time);
        }
    }
    playback->by_body = cz_groups_create(bodies, count, 1, playback->contents->bodies.count);
    free(bodies);
}

// Takes over the cache, which may be NULL.
static cz_playback *playback_of(cz_cache *cache) {
    if (!cache)
        return NULL;
    cz_playback *playback = cz_new(cz_playback, 1);
    playback->cache = cache;
    playback->contents = cz_cache_contents(cache);
    trace_lives(playback, NULL, 0);
    return playback;
}

cz_playback *cz_playback_open(const char *folder, cz_task *task) {
    char *place = find_cache(folder);
    if (!place) {
        cz_set_error(task, CZ_BAD_INPUT, "%s: %s; name a folder that `craze bake` wrote", folder,
                     cz_is_folder(folder) ? "there is no bake here" : "there is no such folder");
        return NULL;
    }
    cz_cache *cache = cz_cache_open(place, task);
    free(place);
    return playback_of(cache);
}

cz_playback *cz_playback_open_live(cz_live_cache *live, cz_task *task) {
    return playback_of(cz_cache_open_live(live, task));
}

bool cz_playback_follow(cz_playback *playback, cz_task *task) {
    if (!cz_cache_follow(playback->cache, task))
        return false;
    cz_groups_free(&playback->by_body);
    free(playback->lives);
    trace_lives(playback, NULL, 0);
    return true;
}

static void forget_bent(cz_playback *playback) {
    for (int i = 0; i < playback->bent.count; i++)
        cz_bent_fragment_destroy(playback->bent.data[i]);
    cz_array_free(&playback->bent);
}

static void forget_frames(cz_playback *playback) {
    cz_crack_runs_free(&playback->runs);
    cz_cache_frame_free(&playback->frame);
    cz_cache_frame_free(&playback->earlier);
    for (int i = 0; i < MOST_AHEAD; i++)
        cz_cache_frame_free(&playback->ahead[i]);
}

void cz_playback_close(cz_playback *playback) {
    if (!playback)
        return;
    forget_bent(playback);
    forget_frames(playback);
    cz_groups_free(&playback->by_body);
    free(playback->lives);
    cz_cache_close(playback->cache);
    free(playback);
}

const cz_bake_contents *cz_playback_contents(const cz_playback *playback) {
    return playback->contents;
}

// A frame that fails is left out, and reports its error when it is asked for.
static void read_ahead(void *context, int begin, int end) {
    cz_playback *playback = context;
    for (int i = begin; i < end; i++) {
        const int number = playback->frame.number + 1 + i;
        cz_task unreported = {0};
        cz_cache_read_frame(playback->cache, number, &playback->ahead[number % MOST_AHEAD],
                            &unreported);
        cz_task_free(&unreported);
    }
}

// Frames that are asked for in order are read one on each thread.
static bool load_frame(cz_playback *playback, int number, cz_task *task) {
    if (number < 1)
        return cz_cache_read_frame(playback->cache, number, &playback->frame, task);
    if (playback->frame.number == number)
        return true;
    cz_cache_frame *ahead = &playback->ahead[number % MOST_AHEAD];
    const cz_bake_contents *contents = playback->contents;
    const int count =
        cz_min_int(cz_min_int(cz_thread_count(), contents->frames - number + 1),
                   cz_min_int(MOST_AHEAD, MOST_TRACKS_AHEAD / (1 + contents->fragments.count)));
    if (ahead->number != number && number > 1 && number == playback->frame.number + 1 && count > 1)
        cz_parallel_for(count, 1, read_ahead, playback);
    if (ahead->number != number)
        return cz_cache_read_frame(playback->cache, number, &playback->frame, task);
    cz_cache_frame_free(&playback->frame);
    playback->frame = *ahead;
    *ahead = (cz_cache_frame){0};
    return true;
}

static double instant(const cz_playback *playback) {
    return SAME_INSTANT / playback->contents->shot.fps;
}

bool cz_playback_catch_up(cz_playback *playback, double *unchanged_until, cz_task *task) {
    const cz_bake_contents *contents = playback->contents, before = *contents;
    if (!cz_cache_catch_up(playback->cache, task))
        return false;
    life *old = playback->lives;
    cz_groups_free(&playback->by_body);
    trace_lives(playback, old, before.fragments.count);
    double first = INFINITY;
    for (int id = 0; id < contents->fragments.count; id++)
        if (id >= before.fragments.count)
            first = cz_min(first, playback->lives[id].from);
        else if (playback->lives[id].until != old[id].until)
            first = cz_min(first, playback->lives[id].until);
    for (int i = before.particles.count; i < contents->particles.count; i++)
        first = cz_min(first, contents->particles.data[i].birth.time);
    for (int i = before.cracks.count; i < contents->cracks.count; i++)
        first = cz_min(first, contents->cracks.data[i].time);
    free(old);
    if (isfinite(first))
        forget_frames(playback);
    *unchanged_until = first - instant(playback);
    return true;
}

static bool is_alive(const cz_playback *playback, int id, double time) {
    const life *span = &playback->lives[id];
    const double now = time + instant(playback);
    if (time <= instant(playback))
        return playback->contents->fragments.data[id].parent < 0 && span->from <= now;
    return span->from <= now && now < span->until;
}

// A break at the very time of a frame may be stored with the next, which starts at that time.
static int frame_for(const cz_playback *playback, const cz_piece_array *pieces, double time) {
    int number = 1 + (int)ceil(time * playback->contents->shot.fps - SAME_INSTANT);
    for (int i = 0; i < pieces->count; i++)
        number =
            cz_max_int(number, cz_cache_birth_frame(playback->cache, pieces->data[i].fragment->id));
    return cz_min_int(number, playback->contents->frames);
}

static cz_motion motion_at(const cz_playback *playback, const cz_fragment_record *fragment,
                           const cz_sample_array *track, double time) {
    const cz_sample *before = track->data, *last = track->data + track->count - 1;
    while (before < last && before[1].time <= time + instant(playback))
        before++;
    if (before == last || time <= before->time + instant(playback))
        return before->motion;
    cz_motion motion = cz_motion_between(before, before + 1, time);
    const double floor = playback->contents->shot.floor;
    if (!isnan(floor))
        cz_keep_above_floor(&motion, before, before + 1, fragment,
                            playback->lives[fragment->id].radius, floor);
    return motion;
}

static bool load_earlier_frame(cz_playback *playback, cz_task *task) {
    const int number = playback->frame.number - 1;
    return playback->earlier.number == number ||
           cz_cache_read_frame(playback->cache, number, &playback->earlier, task);
}

// The shape at the start of a frame is stored with the frame before.
static bool bend_piece(cz_playback *playback, cz_piece *piece, double time, cz_task *task) {
    const int id = piece->fragment->id, number = playback->frame.number;
    const cz_sample_array *samples = &playback->frame.tracks.data[id];
    cz_shape_track track = {
        .first = {.sample = samples->data[0]},
        .last = {samples->data[samples->count - 1], playback->frame.bends.data[id]},
        .interims = &playback->frame.interims.data[id]};
    if (time >= track.last.sample.time - instant(playback)) {
        time = track.last.sample.time;
    } else if (number > 1) {
        if (!load_earlier_frame(playback, task))
            return false;
        track.first.bend = playback->earlier.bends.data[id];
    }
    cz_bent_fragment *bent =
        cz_bend_fragment(piece->fragment, &track, time, playback->contents->shot.floor);
    cz_push(&playback->bent, bent);
    *piece = (cz_piece){&bent->record, bent->shape.sample.motion, &bent->shape.bend};
    return true;
}

bool cz_playback_pieces(cz_playback *playback, double time, cz_piece_array *pieces, cz_task *task) {
    const cz_bake_contents *contents = playback->contents;
    time = cz_clamp(time, 0, (contents->frames - 1) / contents->shot.fps);
    pieces->count = 0;
    forget_bent(playback);
    for (int i = 0; i < contents->fragments.count; i++) {
        const int id = playback->by_body.items[i];
        if (is_alive(playback, id, time))
            cz_push(pieces, (cz_piece){.fragment = &contents->fragments.data[id]});
    }
    const int number = frame_for(playback, pieces, time);
    if (!load_frame(playback, number, task))
        return false;
    for (int i = 0; i < pieces->count; i++) {
        cz_piece *piece = &pieces->data[i];
        const cz_sample_array *track = &playback->frame.tracks.data[piece->fragment->id];
        if (track->count == 0)
            return cz_cache_refuse_frame(playback->cache, number, task);
        if (playback->frame.bends.data[piece->fragment->id].offsets.count == 0)
            piece->motion = motion_at(playback, piece->fragment, track, time);
        else if (!bend_piece(playback, piece, time, task))
            return false;
    }
    return true;
}

static int compare_pieces(const void *left, const void *right) {
    const cz_fragment_record *a = ((const cz_piece *)left)->fragment,
                             *b = ((const cz_piece *)right)->fragment;
    return a->body != b->body ? a->body - b->body : a->id - b->id;
}

bool cz_playback_with_debris(cz_playback *playback, double time, cz_piece_array *pieces,
                             cz_grain_array *grains, cz_task *task) {
    const cz_bake_contents *contents = playback->contents;
    const cz_particle_paths *paths = &playback->frame.paths;
    if (grains)
        grains->count = 0;
    if (!cz_playback_pieces(playback, time, pieces, task))
        return false;
    time = cz_clamp(time, 0, (contents->frames - 1) / contents->shot.fps);
    if (paths->ends.count == 0 || time <= instant(playback))
        return true;
    const bool between =
        time < (playback->frame.number - 1) / contents->shot.fps - instant(playback);
    if (between && !load_earlier_frame(playback, task))
        return false;
    for (int i = 0; i < paths->ends.count; i++) {
        const cz_particle_record *record = &contents->particles.data[i];
        if (record->birth.time > time + instant(playback) || (!record->chip && !grains))
            continue;
        const cz_motion motion = cz_particle_motion(
            contents, i, paths, between ? &playback->earlier.paths : NULL, time, instant(playback));
        if (record->chip)
            cz_push(pieces, (cz_piece){&contents->chips.data[record->chip - 1], motion, NULL});
        else
            cz_push(grains, (cz_grain){record, motion.position, motion.velocity});
    }
    cz_sort(pieces->data, pieces->count, sizeof *pieces->data, compare_pieces);
    return true;
}

bool cz_playback_retimed(cz_playback *playback, const cz_retiming *timing, double time,
                         cz_piece_array *pieces, cz_grain_array *grains, cz_task *task) {
    if (!cz_playback_with_debris(playback, time, pieces, grains, task))
        return false;
    cz_run_cracks(&playback->runs, playback->contents, timing, time + instant(playback), pieces,
                  grains);
    cz_sort(pieces->data, pieces->count, sizeof *pieces->data, compare_pieces);
    return true;
}

bool cz_playback_breaks(cz_playback *playback, int frame, cz_break_array *breaks, cz_task *task) {
    const int count = playback->contents->fragments.count;
    int first = 0, end = 0;
    for (; end < count && cz_cache_birth_frame(playback->cache, end) <= frame; end++)
        first += cz_cache_birth_frame(playback->cache, end) < frame;
    if (first == end)
        return true;
    if (!load_frame(playback, frame, task))
        return false;
    cz_find_breaks(playback->contents, &playback->frame, first, end, breaks);
    return true;
}

bool cz_playback_peaks(cz_playback *playback, cz_gauge gauge, int frame, int body, float *ratios,
                       cz_task *task) {
    return cz_cache_read_peaks(playback->cache, gauge, frame, body, ratios, task);
}

bool cz_playback_fingerprint(cz_playback *playback, int frame, uint64_t *fingerprint,
                             cz_task *task) {
    if (!load_frame(playback, frame, task))
        return false;
    *fingerprint = playback->frame.fingerprint;
    return true;
}

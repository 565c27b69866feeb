// Reads a cache. The container checks the bytes; this checks that they make sense, and that all
// files come from one bake.
#include "cache/reader.h"

#include "base/container.h"
#include "base/file.h"
#include "base/limits.h"
#include "cache/cracks.h"
#include "cache/format.h"

struct cz_cache {
    char *folder;
    cz_live_cache *live; // if it has one, `folder` only names it
    cz_bake_contents contents;
    cz_int_array birth_frames;   // those in which fragments are born, rising
    CZ_ARRAY(uint64_t) lineages; // entry i holds after the first i of them
    cz_int_array born_in;        // a frame for each fragment
};

static const char DAMAGED[] = "this file of the cache is damaged";
static const char FOREIGN[] = "this file does not belong with the rest of the cache";

static bool refuse(const cz_cache *cache, const char *name, const char *fault, cz_task *task) {
    return cz_fail(task, CZ_BAD_INPUT, "%s/%s: %s; restore it from a copy, or bake again",
                   cache->folder, name, fault);
}

static bool refuse_frame(const cz_cache *cache, int number, const char *fault, cz_task *task) {
    char *name = cz_format(CZ_FRAME_FILE, number);
    refuse(cache, name, fault, task);
    free(name);
    return false;
}

bool cz_cache_refuse_frame(const cz_cache *cache, int number, cz_task *task) {
    return refuse_frame(cache, number, DAMAGED, task);
}

static bool load(const cz_cache *cache, const char *name, const char *kind, cz_container *file,
                 cz_task *task) {
    if (cache->live) {
        *file = cz_live_cache_load(cache->live, name);
        return true;
    }
    char *path = cz_path_join(cache->folder, name);
    const bool loaded = cz_is_file(path)
                            ? cz_container_read(path, kind, CZ_CACHE_VERSION, file, task)
                            : refuse(cache, name, "this file of the cache is missing", task);
    free(path);
    return loaded;
}

// The lineage of the geometry that is known before frame `number`.
static uint64_t lineage_before(const cz_cache *cache, int number) {
    int earlier = 0;
    while (earlier < cache->birth_frames.count && cache->birth_frames.data[earlier] < number)
        earlier++;
    return cache->lineages.data[earlier];
}

static bool load_frame(const cz_cache *cache, int number, cz_container *file, cz_frame_head *head,
                       cz_task *task) {
    if (number < 1 || number > cache->contents.frames)
        return cz_fail(task, CZ_USAGE, "%s: there is no frame %d; use frames from 1 to %d",
                       cache->folder, number, cache->contents.frames);
    char *name = cz_format(CZ_FRAME_FILE, number);
    const bool loaded = load(cache, name, CZ_FRAME_KIND, file, task);
    free(name);
    if (!loaded)
        return false;
    cz_reader reader = cz_container_chunk(file, CZ_HEAD_TAG);
    *head = cz_unpack_frame_head(&reader);
    if (!reader.failed && head->frame == number &&
        head->lineage_before == lineage_before(cache, number))
        return true;
    cz_container_free(file);
    return refuse_frame(cache, number, reader.failed ? DAMAGED : FOREIGN, task);
}

// For use once the cache is open, when the lineage after each frame is known too.
static bool load_known_frame(const cz_cache *cache, int number, cz_container *file,
                             cz_frame_head *head, cz_task *task) {
    if (!load_frame(cache, number, file, head, task))
        return false;
    if (head->lineage_after == lineage_before(cache, number + 1))
        return true;
    cz_container_free(file);
    return refuse_frame(cache, number, FOREIGN, task);
}

static bool has_more(const cz_reader *reader) {
    return !reader->failed && reader->size > 0;
}

// A chunk that a frame may do without.
static cz_reader optional_chunk(const cz_container *file, const char *tag) {
    const cz_reader chunk = cz_container_chunk(file, tag);
    return chunk.failed ? (cz_reader){0} : chunk;
}

static bool read_index(cz_cache *cache, uint64_t *last_lineage, cz_task *task) {
    cz_container file = {0};
    if (!load(cache, CZ_INDEX_FILE, CZ_INDEX_KIND, &file, task))
        return false;
    cz_reader head = cz_container_chunk(&file, CZ_HEAD_TAG);
    const uint64_t first_lineage = cz_unpack_digest(&head);
    if (cache->lineages.count == 0)
        cz_push(&cache->lineages, first_lineage);
    *last_lineage = cz_unpack_digest(&head);
    const int frames = cache->contents.frames = cz_get_int(&head);
    cz_array_free(&cache->birth_frames);
    cz_get_array(&head, &cache->birth_frames);
    cz_container_free(&file);

    bool valid = !head.failed && frames >= 0 && frames <= CZ_MOST_FRAMES;
    for (int i = 0, before = 0; i < cache->birth_frames.count; i++) {
        const int frame = cache->birth_frames.data[i];
        valid &= frame > before && frame <= frames;
        before = frame;
    }
    if (!valid)
        return refuse(cache, CZ_INDEX_FILE, DAMAGED, task);
    if (frames == 0)
        return cz_fail(task, CZ_BAD_INPUT,
                       "%s: the bake has no frames yet; wait for the first, or bake again",
                       cache->folder);
    return true;
}

static bool read_shot(cz_cache *cache, cz_task *task) {
    cz_container file = {0};
    if (!load(cache, CZ_SHOT_FILE, CZ_SHOT_KIND, &file, task))
        return false;
    cz_reader head = cz_container_chunk(&file, CZ_HEAD_TAG);
    cz_unpack_shot(&head, &cache->contents.shot);
    const uint64_t digest = cz_unpack_digest(&head);
    cz_reader bodies = cz_container_chunk(&file, CZ_BODIES_TAG);
    cz_reader reliefs = optional_chunk(&file, CZ_RELIEFS_TAG);
    while (has_more(&bodies)) {
        cz_body_record body = {0};
        cz_unpack_body(&bodies, file.version, &body);
        if (has_more(&reliefs))
            body.relief = cz_unpack_relief(&reliefs);
        cz_push(&cache->contents.bodies, body);
    }
    cz_container_free(&file);
    if (head.failed || bodies.failed || reliefs.failed)
        return refuse(cache, CZ_SHOT_FILE, DAMAGED, task);
    return digest == cache->lineages.data[0] || refuse(cache, CZ_SHOT_FILE, FOREIGN, task);
}

static bool read_births(cz_cache *cache, int number, cz_task *task) {
    cz_container file = {0};
    cz_frame_head head;
    if (!load_frame(cache, number, &file, &head, task))
        return false;
    cz_push(&cache->lineages, head.lineage_after);
    cz_reader births = cz_container_chunk(&file, CZ_BIRTHS_TAG);
    while (has_more(&births)) {
        cz_fragment_record fragment = {0};
        cz_unpack_fragment(&births, file.version, &cache->contents, &fragment);
        cz_push(&cache->contents.fragments, fragment);
        cz_push(&cache->born_in, number);
    }
    cz_reader merges = optional_chunk(&file, CZ_MERGES_TAG);
    while (has_more(&merges)) {
        const int id = cz_get_int(&merges);
        cz_expect(&merges, id >= 0 && id < cache->contents.fragments.count);
        if (!merges.failed)
            cache->contents.fragments.data[id].merge_time = cz_get_finite(&merges);
    }
    cz_reader particles = optional_chunk(&file, CZ_PARTICLES_TAG);
    while (!births.failed && has_more(&particles))
        cz_unpack_particle(&particles, file.version, &cache->contents);
    for (int i = 0; i < cache->contents.chips.count; i++)
        cache->contents.chips.data[i].id = cache->contents.fragments.count + i;
    cz_reader cracks = optional_chunk(&file, CZ_CRACKS_TAG);
    while (!births.failed && !cache->live && has_more(&cracks))
        cz_unpack_cracks(&cracks, file.version, &cache->contents);
    cz_container_free(&file);
    return (!births.failed && !merges.failed && !particles.failed && !cracks.failed) ||
           refuse_frame(cache, number, DAMAGED, task);
}

bool cz_cache_catch_up(cz_cache *cache, cz_task *task) {
    uint64_t last_lineage = 0;
    const bool opening = cache->lineages.count == 0;
    if (!read_index(cache, &last_lineage, task) || (opening && !read_shot(cache, task)))
        return false;
    int number = 1;
    for (int i = cache->lineages.count - 1; i < cache->birth_frames.count; i++) {
        number = cache->birth_frames.data[i];
        if (!read_births(cache, number, task))
            return false;
    }
    return cache->lineages.data[cache->lineages.count - 1] == last_lineage ||
           refuse_frame(cache, number, FOREIGN, task);
}

bool cz_is_cache(const char *folder) {
    // Either will do, so that the loss of the other is reported as such.
    char *index = cz_path_join(folder, CZ_INDEX_FILE), *shot = cz_path_join(folder, CZ_SHOT_FILE);
    const bool found = cz_is_file(index) || cz_is_file(shot);
    free(index);
    free(shot);
    return found;
}

static cz_cache *open_cache(const char *folder, cz_live_cache *live, cz_task *task) {
    cz_cache *cache = cz_new(cz_cache, 1);
    cache->live = live;
    cache->folder = cz_copy_text(folder);
    if (cz_cache_catch_up(cache, task))
        return cache;
    cz_cache_close(cache);
    return NULL;
}

cz_cache *cz_cache_open(const char *folder, cz_task *task) {
    return open_cache(folder, NULL, task);
}

cz_cache *cz_cache_open_live(cz_live_cache *live, cz_task *task) {
    return open_cache("the simulation", live, task);
}

bool cz_cache_follow(cz_cache *cache, cz_task *task) {
    cz_bake_contents *contents = &cache->contents;
    cz_fragment_record *fragments = contents->fragments.data;
    for (int id = contents->fragments.count - 1;
         id >= 0 && cache->born_in.data[id] == contents->frames; id--)
        if (fragments[id].parent >= 0) {
            cz_surface_free(&fragments[fragments[id].parent].surface);
            cz_array_free(&fragments[fragments[id].parent].tets);
        }
    contents->frames++;
    cz_push(&cache->birth_frames, contents->frames);
    return read_births(cache, contents->frames, task);
}

void cz_cache_close(cz_cache *cache) {
    if (!cache)
        return;
    cz_bake_contents *contents = &cache->contents;
    for (int i = 0; i < contents->bodies.count; i++)
        cz_body_record_free(&contents->bodies.data[i]);
    for (int i = 0; i < contents->fragments.count; i++)
        cz_fragment_record_free(&contents->fragments.data[i]);
    for (int i = 0; i < contents->chips.count; i++)
        cz_fragment_record_free(&contents->chips.data[i]);
    for (int i = 0; i < contents->cracks.count; i++)
        cz_crack_record_free(&contents->cracks.data[i]);
    cz_array_free(&contents->cracks);
    cz_array_free(&contents->chips);
    cz_array_free(&contents->particles);
    cz_array_free(&contents->bodies);
    cz_array_free(&contents->fragments);
    free(contents->shot.name);
    cz_array_free(&cache->birth_frames);
    cz_array_free(&cache->lineages);
    cz_array_free(&cache->born_in);
    free(cache->folder);
    free(cache);
}

const cz_bake_contents *cz_cache_contents(const cz_cache *cache) {
    return &cache->contents;
}

int cz_cache_birth_frame(const cz_cache *cache, int fragment) {
    return cache->born_in.data[fragment];
}

// The track of the fragment that the reader names next; NULL if it is unknown or named twice.
static cz_sample_array *next_track(cz_reader *reader, cz_cache_frame *frame) {
    const int id = cz_get_int(reader);
    reader->failed |= id < 0 || id >= frame->tracks.count || frame->tracks.data[id].count > 0;
    return reader->failed ? NULL : &frame->tracks.data[id];
}

static bool unpack_tracks(const cz_container *file, double time, cz_cache_frame *frame) {
    cz_reader resting = cz_container_chunk(file, CZ_RESTING_TAG);
    cz_reader moving = cz_container_chunk(file, CZ_MOVING_TAG);
    cz_sample_array *track;
    while (has_more(&resting) && (track = next_track(&resting, frame)))
        cz_push(track, (cz_sample){time, cz_unpack_resting(&resting)});
    while (has_more(&moving) && (track = next_track(&moving, frame)))
        cz_unpack_track(&moving, track);
    return !resting.failed && !moving.failed;
}

static bool unpack_bends(const cz_container *file, const cz_bake_contents *contents,
                         cz_cache_frame *frame) {
    cz_resize(&frame->bends, contents->fragments.count);
    cz_reader bends = optional_chunk(file, CZ_BENDS_TAG);
    while (has_more(&bends)) {
        const int id = cz_get_int(&bends);
        cz_expect(&bends,
                  id >= 0 && id < frame->bends.count && frame->bends.data[id].offsets.count == 0);
        if (!bends.failed)
            cz_unpack_bend(&bends, contents->fragments.data[id].surface.points.count,
                           &frame->bends.data[id]);
    }
    return !bends.failed;
}

static bool unpack_interims(const cz_container *file, cz_cache_frame *frame) {
    cz_resize(&frame->interims, frame->bends.count);
    cz_reader chunk = optional_chunk(file, CZ_INTERIMS_TAG);
    while (has_more(&chunk)) {
        const int id = cz_get_int(&chunk);
        cz_expect(&chunk, id >= 0 && id < frame->bends.count);
        if (!chunk.failed)
            cz_push(&frame->interims.data[id],
                    cz_unpack_interim(&chunk, frame->bends.data[id].offsets.count));
    }
    return !chunk.failed;
}

static bool unpack_paths(const cz_container *file, const cz_bake_contents *contents,
                         cz_cache_frame *frame) {
    cz_reader chunk = optional_chunk(file, CZ_PATHS_TAG);
    const double span = 1 / contents->shot.fps;
    for (int i = 0; has_more(&chunk) && i < contents->particles.count; i++)
        cz_unpack_path(&chunk, &contents->particles.data[i], (frame->number - 2) * span, span,
                       &frame->paths);
    return !chunk.failed && chunk.size == 0;
}

bool cz_cache_read_frame(const cz_cache *cache, int number, cz_cache_frame *frame, cz_task *task) {
    cz_cache_frame_free(frame);
    cz_container file = {0};
    cz_frame_head head;
    if (!load_known_frame(cache, number, &file, &head, task))
        return false;
    frame->number = number;
    frame->fingerprint = head.fingerprint;
    cz_resize(&frame->tracks, cache->contents.fragments.count);
    const bool valid = unpack_tracks(&file, (number - 1) / cache->contents.shot.fps, frame) &&
                       unpack_bends(&file, &cache->contents, frame) &&
                       unpack_interims(&file, frame) &&
                       unpack_paths(&file, &cache->contents, frame);
    cz_container_free(&file);
    if (!valid)
        cz_cache_frame_free(frame);
    return valid || refuse_frame(cache, number, DAMAGED, task);
}

void cz_cache_frame_free(cz_cache_frame *frame) {
    for (int i = 0; i < frame->tracks.count; i++)
        cz_array_free(&frame->tracks.data[i]);
    cz_array_free(&frame->tracks);
    for (int i = 0; i < frame->bends.count; i++)
        cz_bend_free(&frame->bends.data[i]);
    cz_array_free(&frame->bends);
    for (int i = 0; i < frame->interims.count; i++)
        cz_posture_array_free(&frame->interims.data[i]);
    cz_array_free(&frame->interims);
    cz_array_free(&frame->paths.keys);
    cz_array_free(&frame->paths.ends);
    frame->number = 0;
}

bool cz_cache_read_peaks(const cz_cache *cache, cz_gauge gauge, int number, int body, float *ratios,
                         cz_task *task) {
    const cz_body_record *bodies = cache->contents.bodies.data;
    cz_container file = {0};
    cz_frame_head head;
    if (!load_known_frame(cache, number, &file, &head, task))
        return false;
    for (int tet = 0; tet < bodies[body].proxy.tets.count; tet++)
        ratios[tet] = 0;
    cz_reader chunk = optional_chunk(&file, CZ_GAUGE_TAGS[gauge]);
    while (has_more(&chunk)) {
        const int stored = cz_get_int(&chunk);
        chunk.failed |= stored < 0 || stored >= cache->contents.bodies.count;
        if (!chunk.failed)
            cz_unpack_ratios(&chunk, stored == body ? ratios : NULL,
                             bodies[stored].proxy.tets.count);
    }
    cz_container_free(&file);
    return !chunk.failed || refuse_frame(cache, number, DAMAGED, task);
}

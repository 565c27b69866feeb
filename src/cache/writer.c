// Writes a cache: one file for the shot, one for each frame, and an index that is replaced last,
// so that a reader never meets a frame that is not whole.
#include "cache/writer.h"

#include "base/container.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"
#include "cache/cracks.h"
#include "cache/format.h"

// Readers refuse what a float cannot hold, and some values are stored as differences.
static const double LARGEST_VALUE = 1e37;

typedef struct track {
    cz_sample_array samples; // this frame's, after the last of the frame before
    double death_time;       // INFINITY while it has no children
    bool ended;              // no later frame shows it
    bool diverged;           // it was given a motion or a shape that cannot be stored
} track;

typedef struct body_peaks {
    int tet_count;
    float *ratios[CZ_GAUGE_COUNT]; // NULL if none was added in this frame
} body_peaks;

// The chunks of a frame's file.
typedef struct frame_chunks {
    cz_bytes births, bends, merges, cracks, particles, paths;
    cz_bytes resting, moving, interims, gauges[CZ_GAUGE_COUNT]; // once the frame has ended
} frame_chunks;

// Stores the frame that has ended. Until it is done, the writer's lists of frames are its own, and
// so is all of the head but `frame`.
typedef struct storing {
    cz_errand errand;
    frame_chunks chunks;
    cz_task task;
} storing;

struct cz_cache_writer {
    char *folder;
    cz_live_cache *live; // in place of a folder
    double fps;
    uint64_t shot_digest;
    cz_frame_head head; // of the last frame stored
    cz_int_array birth_frames;
    CZ_ARRAY(uint64_t) fingerprints; // by frame
    frame_chunks chunks;             // of this frame
    storing storing;
    bool overlaps;
    cz_interims interims;       // of this frame
    cz_int_array skipped;       // ids of the caller's, in rising order
    CZ_ARRAY(track) tracks;     // by fragment
    CZ_ARRAY(body_peaks) peaks; // by body
};

static bool store(const cz_cache_writer *writer, cz_bytes *file, const char *name, cz_task *task) {
    if (writer->live) {
        cz_live_cache_store(writer->live, name, file);
        return true;
    }
    char *path = cz_path_join(writer->folder, name);
    const bool written = cz_container_write(file, path, task);
    free(path);
    return written;
}

static bool store_index(const cz_cache_writer *writer, cz_task *task) {
    cz_bytes file = {0}, head = {0};
    cz_pack_digest(&head, writer->shot_digest);
    cz_pack_digest(&head, writer->head.lineage_after);
    cz_put_int(&head, writer->head.frame);
    cz_put_array(&head, &writer->birth_frames);
    cz_container_begin(&file, CZ_INDEX_KIND, CZ_CACHE_VERSION);
    cz_container_add(&file, CZ_HEAD_TAG, &head);
    return store(writer, &file, CZ_INDEX_FILE, task);
}

static bool store_shot(cz_cache_writer *writer, const cz_shot_record *shot,
                       const cz_body_record *bodies, int body_count, cz_task *task) {
    cz_bytes file = {0}, head = {0}, packed_bodies = {0}, reliefs = {0};
    for (int i = 0; i < body_count; i++) {
        cz_pack_body(&packed_bodies, &bodies[i]);
        cz_pack_relief(&reliefs, &bodies[i].relief);
    }
    // The digest leaves out the length, so that a longer bake starts with the same frame files.
    cz_shot_record endless = *shot;
    endless.frames = 0;
    cz_pack_shot(&head, &endless);
    writer->shot_digest =
        cz_digest(cz_digest(0, head.data, head.size), packed_bodies.data, packed_bodies.size);
    if (writer->head.frame == 0)
        writer->head.lineage_after = writer->head.fingerprint = writer->shot_digest;
    cz_bytes_truncate(&head, 0);
    cz_pack_shot(&head, shot);
    cz_pack_digest(&head, writer->shot_digest);

    cz_container_begin(&file, CZ_SHOT_KIND, CZ_CACHE_VERSION);
    cz_container_add(&file, CZ_HEAD_TAG, &head);
    cz_container_add(&file, CZ_BODIES_TAG, &packed_bodies);
    cz_container_add(&file, CZ_RELIEFS_TAG, &reliefs);
    return store(writer, &file, CZ_SHOT_FILE, task);
}

static cz_cache_writer *create(cz_cache_writer place, const cz_shot_record *shot,
                               const cz_body_record *bodies, int body_count, cz_task *task) {
    cz_cache_writer *writer = cz_duplicate(&place, 1, sizeof place);
    writer->fps = shot->fps;
    for (int i = 0; i < body_count; i++)
        cz_push(&writer->peaks, (body_peaks){.tet_count = bodies[i].proxy.tets.count});
    if (store_shot(writer, shot, bodies, body_count, task) && store_index(writer, task))
        return writer;
    cz_cache_writer_destroy(writer);
    return NULL;
}

cz_cache_writer *cz_cache_writer_create(const char *folder, const cz_shot_record *shot,
                                        const cz_body_record *bodies, int body_count,
                                        cz_task *task) {
    if (!cz_make_folders(folder, task))
        return NULL;
    return create((cz_cache_writer){.folder = cz_copy_text(folder)}, shot, bodies, body_count,
                  task);
}

cz_cache_writer *cz_cache_writer_create_live(cz_live_cache *live, const cz_shot_record *shot,
                                             const cz_body_record *bodies, int body_count,
                                             cz_task *task) {
    return create((cz_cache_writer){.live = live}, shot, bodies, body_count, task);
}

static void free_chunks(frame_chunks *chunks) {
    cz_bytes *all[] = {&chunks->births,  &chunks->bends,     &chunks->merges,
                       &chunks->cracks,  &chunks->particles, &chunks->paths,
                       &chunks->resting, &chunks->moving,    &chunks->interims};
    for (int i = 0; i < CZ_COUNT_OF(all); i++)
        cz_bytes_free(all[i]);
}

void cz_cache_writer_destroy(cz_cache_writer *writer) {
    if (!writer)
        return;
    cz_errand_finish(&writer->storing.errand);
    for (int i = 0; i < writer->tracks.count; i++)
        cz_array_free(&writer->tracks.data[i].samples);
    for (int i = 0; i < writer->peaks.count; i++)
        for (int gauge = 0; gauge < CZ_GAUGE_COUNT; gauge++)
            free(writer->peaks.data[i].ratios[gauge]);
    cz_array_free(&writer->tracks);
    cz_array_free(&writer->peaks);
    cz_array_free(&writer->birth_frames);
    cz_array_free(&writer->skipped);
    cz_array_free(&writer->fingerprints);
    free_chunks(&writer->chunks);
    cz_interims_free(&writer->interims);
    free(writer->folder);
    free(writer);
}

// All that belongs to one frame is empty.
void cz_archive_cache_writer(cz_archive *archive, cz_cache_writer **writer) {
    CZ_ARCHIVES_ALL_OF(cz_cache_writer, 1928);
    if (!cz_archive_room(archive, writer, 1))
        return;
    cz_cache_writer *one = *writer;
    cz_archive_value(archive, &one->fps);
    cz_archive_value(archive, &one->head);
    cz_archive_array(archive, &one->birth_frames);
    cz_archive_array(archive, &one->skipped);
    cz_archive_array(archive, &one->fingerprints);
    cz_archive_length(archive, &one->tracks);
    for (int id = 0; id < one->tracks.count; id++) {
        cz_archive_without(archive, &one->tracks.data[id], samples);
        cz_archive_array(archive, &one->tracks.data[id].samples);
    }
    cz_archive_length(archive, &one->peaks);
    for (int body = 0; body < one->peaks.count; body++)
        cz_archive_value(archive, &one->peaks.data[body].tet_count);
}

int cz_cache_writer_frames(const cz_cache_writer *writer) {
    return writer->head.frame;
}

static char *frame_path(const char *folder, int frame) {
    return cz_format("%s/" CZ_FRAME_FILE, folder, frame);
}

// NULL if it has none.
static const char *frame_fault(const char *path, uint64_t fingerprint, cz_task *task) {
    cz_container file = {0};
    if (!cz_is_file(path))
        return "is missing";
    if (!cz_container_read(path, CZ_FRAME_KIND, CZ_CACHE_VERSION, &file, task))
        return task->error.status == CZ_IO ? "cannot be read" : "is damaged";
    cz_reader head = cz_container_chunk(&file, CZ_HEAD_TAG);
    const bool same = cz_unpack_frame_head(&head).fingerprint == fingerprint;
    cz_container_free(&file);
    return same ? NULL : "is from another bake";
}

bool cz_cache_writer_verify(const cz_cache_writer *writer, const char *folder, cz_task *task) {
    const char *fault = NULL;
    for (int frame = 1; !fault && frame <= writer->head.frame; frame++) {
        char *path = frame_path(folder, frame);
        fault = frame_fault(path, writer->fingerprints.data[frame - 1], task);
        if (fault)
            cz_set_error(task, CZ_BAD_INPUT, "%s: this file of the cache %s", path, fault);
        free(path);
    }
    return !fault;
}

// Frames past the last, from a run that got further, go from the end, so that they stay in a row.
static bool remove_later_frames(const cz_cache_writer *writer, cz_task *task) {
    cz_text_array later = {0};
    do
        cz_push(&later, frame_path(writer->folder, writer->head.frame + later.count + 1));
    while (cz_is_file(later.data[later.count - 1]));
    bool removed = true;
    for (int i = later.count - 2; removed && i >= 0; i--)
        removed = cz_remove_tree(later.data[i], task);
    cz_text_array_free(&later);
    return removed;
}

bool cz_cache_writer_reopen(cz_cache_writer *writer, const char *folder, const char *source,
                            const cz_shot_record *shot, const cz_body_record *bodies,
                            cz_task *task) {
    writer->folder = cz_copy_text(folder);
    bool ok = cz_make_folders(folder, task);
    const bool in_place = cz_same_file(folder, source);
    for (int frame = 1; ok && !in_place && frame <= writer->head.frame; frame++) {
        char *from = frame_path(source, frame), *to = frame_path(folder, frame);
        ok = cz_link_file(from, to, task);
        free(from);
        free(to);
    }
    return ok && store_shot(writer, shot, bodies, writer->peaks.count, task) &&
           store_index(writer, task) && remove_later_frames(writer, task);
}

void cz_cache_skip_fragment(cz_cache_writer *writer, int fragment) {
    cz_push(&writer->skipped, fragment);
}

static int stored_id(const cz_cache_writer *writer, int id) {
    int before = writer->skipped.count;
    while (before > 0 && writer->skipped.data[before - 1] > id)
        before--;
    return id - before;
}

bool cz_cache_add_fragment(cz_cache_writer *writer, const cz_fragment_record *given,
                           cz_task *task) {
    cz_fragment_record stored = *given, *fragment = &stored;
    stored.id = stored_id(writer, given->id);
    stored.parent = stored_id(writer, given->parent);
    if (fragment->id != writer->tracks.count || fragment->parent < -1 ||
        fragment->parent >= fragment->id || fragment->body < 0 ||
        fragment->body >= writer->peaks.count ||
        fragment->surface.faces.count != fragment->surface.triangles.count)
        return cz_fail(task, CZ_INTERNAL,
                       "fragment %d is out of order, or lacks a body, a parent or faces; please "
                       "report this as a bug",
                       fragment->id);
    if (fragment->parent >= 0) {
        track *parent = &writer->tracks.data[fragment->parent];
        parent->death_time = cz_min(parent->death_time, fragment->birth_time);
    }
    cz_push(&writer->tracks, (track){.death_time = INFINITY});
    cz_pack_fragment(&writer->chunks.births, fragment);
    return true;
}

static bool rests_throughout(const cz_sample_array *samples) {
    const cz_motion *first = &samples->data[0].motion;
    const cz_motion still = {.position = first->position, .rotation = first->rotation};
    for (int i = 0; i < samples->count; i++)
        if (!cz_motion_equal(&samples->data[i].motion, &still))
            return false;
    return true;
}

static bool fits(cz_vec3 vector) {
    return cz_length_squared(vector) < LARGEST_VALUE * LARGEST_VALUE;
}

static bool motion_fits(const cz_motion *motion) {
    return fits(motion->position) && fits(motion->rotation.v) && isfinite(motion->rotation.w) &&
           fits(motion->velocity) && fits(motion->spin);
}

static bool bend_fits(const cz_bend *bend) {
    for (int i = 0; i < bend->offsets.count; i++)
        if (!fits(bend->offsets.data[i]) || !fits(bend->velocities.data[i]))
            return false;
    return true;
}

void cz_cache_add_motion(cz_cache_writer *writer, int fragment, double time,
                         const cz_motion *motion) {
    fragment = stored_id(writer, fragment);
    cz_sample_array *samples = &writer->tracks.data[fragment].samples;
    writer->tracks.data[fragment].diverged |= !isfinite(time) || !motion_fits(motion);
    // Two ways of summing steps to one instant may differ in the last bit.
    if (samples->count > 0)
        time = cz_max(time, samples->data[samples->count - 1].time);
    cz_push(samples, (cz_sample){time, *motion});
}

void cz_cache_add_bend(cz_cache_writer *writer, int fragment, const cz_bend *bend) {
    fragment = stored_id(writer, fragment);
    writer->tracks.data[fragment].diverged |= !bend_fits(bend);
    cz_put_int(&writer->chunks.bends, fragment);
    cz_pack_bend(&writer->chunks.bends, bend);
    const cz_sample_array *samples = &writer->tracks.data[fragment].samples;
    if (samples->count > 0)
        cz_interims_choose(&writer->interims, fragment, (writer->head.frame - 1) / writer->fps,
                           &(cz_posture){samples->data[samples->count - 1], *bend});
}

void cz_cache_add_interim(cz_cache_writer *writer, int fragment, const cz_posture *shape,
                          double body_size) {
    fragment = stored_id(writer, fragment);
    writer->tracks.data[fragment].diverged |=
        !motion_fits(&shape->sample.motion) || !bend_fits(&shape->bend);
    cz_interims_offer(&writer->interims, fragment, shape, body_size);
}

void cz_cache_merge_fragment(cz_cache_writer *writer, int fragment, double time) {
    fragment = stored_id(writer, fragment);
    writer->tracks.data[fragment].death_time = time;
    cz_put_int(&writer->chunks.merges, fragment);
    cz_put_double(&writer->chunks.merges, time);
}

void cz_cache_add_cracks(cz_cache_writer *writer, cz_crack_record cracks) {
    cracks.fragment = stored_id(writer, cracks.fragment);
    cz_pack_cracks(&writer->chunks.cracks, &cracks);
}

void cz_cache_add_particle(cz_cache_writer *writer, const cz_particle_record *particle,
                           const cz_fragment_record *chip) {
    cz_fragment_record stored = chip ? *chip : (cz_fragment_record){0};
    stored.parent = stored_id(writer, stored.parent);
    cz_pack_particle(&writer->chunks.particles, particle, chip ? &stored : NULL);
}

void cz_cache_add_path(cz_cache_writer *writer, const cz_particle_path *path) {
    cz_pack_path(&writer->chunks.paths, path, (writer->head.frame - 1) / writer->fps,
                 1 / writer->fps);
}

void cz_cache_add_peaks(cz_cache_writer *writer, cz_gauge gauge, int body, const int *tets,
                        const float *ratios, int count) {
    body_peaks *peaks = &writer->peaks.data[body];
    if (!peaks->ratios[gauge])
        peaks->ratios[gauge] = cz_new(float, peaks->tet_count);
    for (int i = 0; i < count; i++)
        if (ratios[i] > peaks->ratios[gauge][tets[i]])
            peaks->ratios[gauge][tets[i]] = ratios[i];
}

// What would make the frame unreadable is refused here, while the frames before it are still good.
static bool check_tracks(const cz_cache_writer *writer, int frame, cz_task *task) {
    for (int id = 0; id < writer->tracks.count; id++) {
        const track *path = &writer->tracks.data[id];
        if (!path->ended && path->samples.count == 0 && isinf(path->death_time))
            return cz_fail(task, CZ_INTERNAL,
                           "fragment %d has no motion in frame %d; please report this as a bug", id,
                           frame);
        if (path->diverged)
            return cz_fail(task, CZ_DIVERGED,
                           "the motion of fragment %d is not finite in frame %d; try a gentler "
                           "impact or another seed",
                           id, frame);
    }
    return true;
}

typedef struct packed_tracks {
    cz_bytes resting, moving;
} packed_tracks;

static cz_items pack_some_tracks(void *context, int begin, int end) {
    const cz_cache_writer *writer = context;
    packed_tracks packed = {0};
    for (int id = begin; id < end; id++) {
        const cz_sample_array *samples = &writer->tracks.data[id].samples;
        if (samples->count == 0)
            continue;
        if (rests_throughout(samples)) {
            cz_put_int(&packed.resting, id);
            cz_pack_resting(&packed.resting, &samples->data[0].motion);
        } else {
            cz_put_int(&packed.moving, id);
            cz_pack_track(&packed.moving, samples);
        }
    }
    return (cz_items){cz_duplicate(&packed, 1, sizeof packed), 1};
}

static void pack_tracks(cz_cache_writer *writer, frame_chunks *chunks) {
    enum { TRACKS_A_BLOCK = 256 };
    CZ_ARRAY(packed_tracks) parts = {0};
    cz_parallel_fill(&parts, writer->tracks.count, TRACKS_A_BLOCK, pack_some_tracks, writer);
    for (packed_tracks *part = parts.data; part < parts.data + parts.count; part++) {
        cz_put(&chunks->resting, part->resting.data, part->resting.size);
        cz_put(&chunks->moving, part->moving.data, part->moving.size);
        cz_bytes_free(&part->resting);
        cz_bytes_free(&part->moving);
    }
    cz_array_free(&parts);
}

// Each frame starts with the last sample of the one before, so that it can be read alone.
static void carry_tracks(cz_cache_writer *writer, double time) {
    for (int id = 0; id < writer->tracks.count; id++) {
        track *path = &writer->tracks.data[id];
        path->ended = path->death_time <= time;
        if (path->ended) {
            cz_array_free(&path->samples);
        } else if (path->samples.count > 0) {
            path->samples.data[0] = path->samples.data[path->samples.count - 1];
            path->samples.count = 1;
        }
    }
}

static void take_peaks(cz_cache_writer *writer, cz_gauge gauge, cz_bytes *chunk) {
    for (int body = 0; body < writer->peaks.count; body++) {
        body_peaks *peaks = &writer->peaks.data[body];
        if (!peaks->ratios[gauge])
            continue;
        cz_put_int(chunk, body);
        cz_pack_ratios(chunk, peaks->ratios[gauge], peaks->tet_count);
        free(peaks->ratios[gauge]);
        peaks->ratios[gauge] = NULL;
    }
}

// Links the head to a frame with these contents.
static void link_frame(cz_cache_writer *writer, const frame_chunks *chunks) {
    cz_frame_head *head = &writer->head;
    head->lineage_before = head->lineage_after;
    if (chunks->births.size > 0 || chunks->particles.size > 0 || chunks->merges.size > 0) {
        head->lineage_after =
            cz_digest(head->lineage_before, chunks->births.data, chunks->births.size);
        if (chunks->particles.size > 0)
            head->lineage_after =
                cz_digest(head->lineage_after, chunks->particles.data, chunks->particles.size);
        cz_push(&writer->birth_frames, head->frame);
    }
    head->fingerprint =
        cz_digest(head->fingerprint, &head->lineage_after, sizeof head->lineage_after);
    head->fingerprint = cz_digest(head->fingerprint, chunks->resting.data, chunks->resting.size);
    head->fingerprint = cz_digest(head->fingerprint, chunks->moving.data, chunks->moving.size);
    if (chunks->bends.size > 0)
        head->fingerprint = cz_digest(head->fingerprint, chunks->bends.data, chunks->bends.size);
    if (chunks->paths.size > 0)
        head->fingerprint = cz_digest(head->fingerprint, chunks->paths.data, chunks->paths.size);
    cz_push(&writer->fingerprints, head->fingerprint);
}

static void store_frame(void *context) {
    cz_cache_writer *writer = context;
    frame_chunks *chunks = &writer->storing.chunks;
    cz_bytes file = {0}, head = {0};
    link_frame(writer, chunks);
    cz_pack_frame_head(&head, &writer->head);

    cz_container_begin(&file, CZ_FRAME_KIND, CZ_CACHE_VERSION);
    cz_container_add(&file, CZ_HEAD_TAG, &head);
    cz_container_add(&file, CZ_BIRTHS_TAG, &chunks->births);
    cz_container_add(&file, CZ_RESTING_TAG, &chunks->resting);
    cz_container_add(&file, CZ_MOVING_TAG, &chunks->moving);
    for (int gauge = 0; gauge < CZ_GAUGE_COUNT; gauge++)
        if (chunks->gauges[gauge].size > 0)
            cz_container_add(&file, CZ_GAUGE_TAGS[gauge], &chunks->gauges[gauge]);
    cz_container_add(&file, CZ_BENDS_TAG, &chunks->bends);
    cz_container_add(&file, CZ_INTERIMS_TAG, &chunks->interims);
    cz_container_add(&file, CZ_MERGES_TAG, &chunks->merges);
    if (chunks->cracks.size > 0)
        cz_container_add(&file, CZ_CRACKS_TAG, &chunks->cracks);
    if (chunks->paths.size > 0) {
        cz_container_add(&file, CZ_PARTICLES_TAG, &chunks->particles);
        cz_container_add(&file, CZ_PATHS_TAG, &chunks->paths);
    }
    free_chunks(chunks);
    char *name = cz_format(CZ_FRAME_FILE, writer->head.frame);
    if (store(writer, &file, name, &writer->storing.task))
        store_index(writer, &writer->storing.task);
    free(name);
}

void cz_cache_writer_overlap(cz_cache_writer *writer) {
    writer->overlaps = true;
}

bool cz_cache_writer_flush(cz_cache_writer *writer, cz_task *task) {
    cz_errand_finish(&writer->storing.errand);
    const cz_error *error = &writer->storing.task.error;
    return error->status == CZ_OK || cz_fail(task, error->status, "%s", error->message);
}

bool cz_cache_end_frame(cz_cache_writer *writer, cz_task *task) {
    if (!cz_cache_writer_flush(writer, task) || !check_tracks(writer, writer->head.frame + 1, task))
        return false;
    pack_tracks(writer, &writer->chunks);
    carry_tracks(writer, writer->head.frame / writer->fps);
    for (int gauge = 0; gauge < CZ_GAUGE_COUNT; gauge++)
        take_peaks(writer, gauge, &writer->chunks.gauges[gauge]);
    writer->chunks.interims = writer->interims.kept;
    writer->interims.kept = (cz_bytes){0};
    writer->storing.chunks = writer->chunks;
    writer->chunks = (frame_chunks){0};
    writer->head.frame++;
    cz_errand_start(&writer->storing.errand, store_frame, writer);
    return (writer->overlaps && !cz_errand_is_finished(&writer->storing.errand)) ||
           cz_cache_writer_flush(writer, task);
}

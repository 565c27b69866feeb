// An archive is two files: the state, and the lasting part, which is named after its digest. Each
// ends with a digest of all its bytes, and the state starts with that of its lasting part.
//
// Unlike a container, a file is written as it is made, so saving needs no second copy in memory.
#include "base/archive.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"

#include <errno.h>
#include <unistd.h>

static const char MAGIC[16] = "CRAZE checkpoint";
// The digest takes the bytes in blocks, and a helper takes them in loads.
enum { BLOCK_SIZE = 1 << 16, LOAD_SIZE = 8 * BLOCK_SIZE };

// While one load is filled, the errand digests and writes the other.
typedef struct cz_archive_sink {
    uint8_t loads[2][LOAD_SIZE];
    int filling;
    size_t used;
    cz_errand errand;
    size_t sent;
    cz_file_draft draft; // without a path if only the digest is wanted
    uint64_t digest;
} cz_archive_sink;

static uint64_t digest_blocks(uint64_t digest, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size; done += BLOCK_SIZE)
        digest =
            cz_digest(digest, data + done, size - done < BLOCK_SIZE ? size - done : BLOCK_SIZE);
    return digest;
}

static void take_load(void *context) {
    cz_archive_sink *sink = context;
    const uint8_t *load = sink->loads[!sink->filling];
    sink->digest = digest_blocks(sink->digest, load, sink->sent);
    if (sink->draft.path)
        cz_file_draft_put(&sink->draft, load, sink->sent);
}

static void flush(cz_archive_sink *sink) {
    cz_errand_finish(&sink->errand);
    sink->filling = !sink->filling;
    sink->sent = sink->used;
    sink->used = 0;
    cz_errand_start(&sink->errand, take_load, sink);
}

static void pour(cz_archive_sink *sink, const uint8_t *data, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        if (sink->used == LOAD_SIZE)
            flush(sink);
        part = size - done < LOAD_SIZE - sink->used ? size - done : LOAD_SIZE - sink->used;
        memcpy(sink->loads[sink->filling] + sink->used, data + done, part);
        sink->used += part;
    }
}

void cz_archive_bytes(cz_archive *archive, void *data, size_t size) {
    if (archive->restoring)
        cz_get(&archive->reader, data, size);
    else if (archive->sink)
        pour(archive->sink, data, size);
}

void cz_archive_masked(cz_archive *archive, void *items, int count, size_t size, const void *mask) {
    if (!archive->restoring && !archive->sink)
        return;
    const uint8_t *kept = mask;
    if (!memchr(kept, 0, size)) {
        cz_archive_bytes(archive, items, (size_t)count * size);
        return;
    }
    for (int i = 0; i < count; i++)
        for (size_t start = 0; start < size; start++) {
            if (!kept[start])
                continue;
            const uint8_t *gap = memchr(kept + start, 0, size - start);
            const size_t end = gap ? (size_t)(gap - kept) : size;
            cz_archive_bytes(archive, (uint8_t *)items + (size_t)i * size + start, end - start);
            start = end;
        }
}

void cz_archive_text(cz_archive *archive, char **text) {
    uint64_t length = archive->restoring ? 0 : strlen(*text);
    cz_archive_value(archive, &length);
    if (archive->restoring)
        *text = cz_new(char, length + 1);
    cz_archive_bytes(archive, *text, length);
}

// The capacity is kept too, since other blocks may be sized by it. An array without any comes back
// without a block, as it was, so that it may be overwritten.
void *cz_archive_elements(cz_archive *archive, void *data, int *count, int *capacity, size_t size) {
    cz_archive_value(archive, count);
    cz_archive_value(archive, capacity);
    if (!archive->restoring)
        return data;
    return *capacity > 0 ? cz_allocate((size_t)*capacity, size) : NULL;
}

void *cz_archive_allocation(cz_archive *archive, void *block, int count, size_t size) {
    bool present = block != NULL;
    cz_archive_value(archive, &present);
    return archive->restoring && present ? cz_allocate_aligned((size_t)count, size) : block;
}

static char *lasting_path(const char *folder, uint64_t digest) {
    return cz_format("%s/shapes_%016llx" CZ_ARCHIVE_ENDING, folder, (unsigned long long)digest);
}

typedef struct saving {
    cz_archive_function *function;
    void *context;
    cz_archive_sink *sink;
    uint64_t lasting_digest;
    bool synced;
} saving;

// One pass, which makes either part. Returns its digest.
static uint64_t make_part(const saving *job, bool lasts) {
    cz_archive_sink *sink = job->sink;
    sink->digest = 0;
    pour(sink, (const uint8_t *)MAGIC, sizeof MAGIC);
    if (!lasts)
        pour(sink, (const uint8_t *)&job->lasting_digest, sizeof job->lasting_digest);
    cz_archive lasting = {.lasting = &lasting, .sink = lasts ? sink : NULL};
    cz_archive state = {.lasting = &lasting, .sink = lasts ? NULL : sink};
    job->function(&state, job->context);
    flush(sink);
    cz_errand_finish(&sink->errand);
    return sink->digest;
}

static bool write_part(const saving *job, bool lasts, const char *path, cz_task *task) {
    job->sink->draft = cz_file_draft_begin(path);
    const uint64_t digest = make_part(job, lasts);
    cz_file_draft draft = job->sink->draft;
    cz_file_draft_put(&draft, &digest, sizeof digest);
    // NFS tells of a full disk only once: here, and then not on closing. EINVAL: it cannot sync.
    if (job->synced && !draft.fault && fdatasync(draft.file) != 0 && errno != EINVAL)
        draft.fault = errno;
    return cz_file_draft_finish(&draft, task);
}

bool cz_is_archive_file(const char *name) {
    static const char START[] = "shapes_";
    if (strncmp(name, START, strlen(START)) != 0)
        return strcmp(name, CZ_ARCHIVE_FILE) == 0;
    char *path = lasting_path(".", strtoull(name + strlen(START), NULL, 16));
    const bool same = strcmp(name, cz_path_name(path)) == 0;
    free(path);
    return same;
}

static void remove_older_parts(const char *folder, const char *kept) {
    cz_task unreported = {0};
    cz_text_array names = {0};
    cz_list_folder(folder, &names, &unreported);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.data[i];
        char *path = cz_path_join(folder, name);
        if (cz_is_archive_file(name) && strcmp(name, CZ_ARCHIVE_FILE) != 0 &&
            strcmp(name, cz_path_name(kept)) != 0)
            unlink(path);
        free(path);
    }
    cz_text_array_free(&names);
}

bool cz_archive_save(const char *folder, cz_archive_function *function, void *context, bool synced,
                     cz_task *task) {
    saving job = {function, context, cz_new(cz_archive_sink, 1), 0, synced};
    job.lasting_digest = make_part(&job, true);
    char *lasting = lasting_path(folder, job.lasting_digest),
         *state = cz_path_join(folder, CZ_ARCHIVE_FILE);
    const bool known = cz_is_file(lasting);
    if (known && synced)
        cz_sync_file(lasting);
    const bool saved = cz_make_folders(folder, task) &&
                       (known || write_part(&job, true, lasting, task)) &&
                       write_part(&job, false, state, task);
    if (saved)
        remove_older_parts(folder, lasting);
    else if (!known)
        unlink(lasting);
    free(state);
    free(lasting);
    free(job.sink);
    return saved;
}

// `expected` may be NULL.
static bool read_part(cz_archive *part, const char *path, const uint64_t *expected, cz_task *task) {
    part->restoring = true;
    if (!cz_is_file(path))
        return cz_fail(task, CZ_BAD_INPUT, "%s: this file of the checkpoint is missing", path);
    if (!cz_read_file(path, &part->file, task))
        return false;
    const uint8_t *data = part->file.data;
    uint64_t digest;
    if (part->file.size >= sizeof MAGIC + sizeof digest) {
        const size_t size = part->file.size - sizeof digest;
        memcpy(&digest, data + size, sizeof digest);
        part->reader = (cz_reader){data + sizeof MAGIC, size - sizeof MAGIC, false};
        if (digest == digest_blocks(0, data, size) && (!expected || digest == *expected))
            return true;
    }
    return cz_fail(task, CZ_BAD_INPUT, "%s: this file of the checkpoint is damaged", path);
}

bool cz_archive_open(cz_archive *archive, const char *folder, cz_task *task) {
    *archive = (cz_archive){.lasting = cz_new(cz_archive, 1)};
    archive->lasting->lasting = archive->lasting;
    char *path = cz_path_join(folder, CZ_ARCHIVE_FILE);
    bool whole = read_part(archive, path, NULL, task);
    free(path);
    if (!whole)
        return false;
    uint64_t digest = 0;
    cz_archive_value(archive, &digest);
    path = lasting_path(folder, digest);
    whole = read_part(archive->lasting, path, &digest, task);
    free(path);
    return whole;
}

bool cz_archive_is_spent(const cz_archive *archive) {
    const cz_reader *state = &archive->reader, *lasting = &archive->lasting->reader;
    return !state->failed && !lasting->failed && state->size + lasting->size == 0;
}

void cz_archive_close(cz_archive *archive) {
    cz_bytes_free(&archive->lasting->file);
    cz_bytes_free(&archive->file);
    free(archive->lasting);
}

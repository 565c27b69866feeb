// The streams share one scratch file, in which each is a list of extents.
#include "export/spool.h"

#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// Bytes that wait in memory, over all streams: enough that extents are long and few.
enum { MOST_WAITING = 1 << 19, COPY_BLOCK = 1 << 16 };

typedef struct extent {
    size_t start, size;
} extent;

typedef struct spooled {
    CZ_ARRAY(extent) stored;
    cz_bytes waiting;
    size_t size;
} spooled;

struct cz_spool {
    cz_stage *stage;
    char *name;
    FILE *scratch, *output; // NULL unless open
    cz_claim *claim;
    size_t stored, waiting;
    int fault; // the first errno value
    CZ_ARRAY(spooled) streams;
};

static void note(cz_spool *spool, bool succeeded) {
    if (!succeeded && !spool->fault)
        spool->fault = errno ? errno : EIO;
}

static FILE *create_in_stage(cz_spool *spool, const char *name) {
    char *path = cz_path_join(spool->stage->path, name);
    FILE *file = fopen(path, "w+e");
    note(spool, file != NULL);
    free(path);
    return file;
}

static void write_to(cz_spool *spool, FILE *file, const void *data, size_t size) {
    cz_check_cancel();
    if (!spool->fault && size > 0)
        note(spool, fwrite(data, 1, size, file) == size);
}

static void close_files(void *resource) {
    const cz_spool *spool = *(cz_spool **)resource;
    if (spool->scratch)
        fclose(spool->scratch);
    if (spool->output)
        fclose(spool->output);
}

cz_spool *cz_spool_create(cz_stage *stage, const char *name) {
    cz_spool *spool = cz_new(cz_spool, 1);
    *spool = (cz_spool){.stage = stage, .name = cz_copy_text(name)};
    spool->claim = cz_claim_of(close_files, &spool);
    spool->scratch = create_in_stage(spool, ".spool");
    return spool;
}

void cz_spool_destroy(cz_spool *spool) {
    for (int i = 0; i < spool->streams.count; i++) {
        cz_array_free(&spool->streams.data[i].stored);
        cz_bytes_free(&spool->streams.data[i].waiting);
    }
    cz_array_free(&spool->streams);
    cz_drop_claim(spool->claim);
    close_files(&spool);
    free(spool->name);
    free(spool);
}

int cz_spool_add_stream(cz_spool *spool) {
    cz_push(&spool->streams, (spooled){0});
    return spool->streams.count - 1;
}

static void store_waiting(cz_spool *spool) {
    for (int i = 0; i < spool->streams.count; i++) {
        spooled *stream = &spool->streams.data[i];
        if (stream->waiting.size == 0)
            continue;
        write_to(spool, spool->scratch, stream->waiting.data, stream->waiting.size);
        cz_push(&stream->stored, (extent){spool->stored, stream->waiting.size});
        spool->stored += stream->waiting.size;
        cz_bytes_free(&stream->waiting);
    }
    spool->waiting = 0;
}

void cz_spool_put(cz_spool *spool, int stream, const void *data, size_t size) {
    cz_put(&spool->streams.data[stream].waiting, data, size);
    spool->streams.data[stream].size += size;
    spool->waiting += size;
    if (spool->waiting > MOST_WAITING)
        store_waiting(spool);
}

size_t cz_spool_size(const cz_spool *spool, int stream) {
    return spool->streams.data[stream].size;
}

int cz_spool_take(cz_spool *spool, cz_bytes *contents) {
    const int stream = cz_spool_add_stream(spool);
    cz_spool_put(spool, stream, contents->data, contents->size);
    cz_bytes_free(contents);
    return stream;
}

bool cz_spool_check(const cz_spool *spool, cz_task *task) {
    return !spool->fault ||
           cz_fail(task, CZ_IO,
                   "%s/%s: cannot write it (%s); free some space or choose another disk",
                   spool->stage->target, spool->name, strerror(spool->fault));
}

static void copy_extent(cz_spool *spool, extent part, FILE *file) {
    uint8_t block[COPY_BLOCK];
    if (!spool->fault)
        note(spool, fseeko(spool->scratch, (off_t)part.start, SEEK_SET) == 0);
    while (part.size > 0 && !spool->fault) {
        const size_t size = part.size < sizeof block ? part.size : sizeof block;
        note(spool, fread(block, 1, size, spool->scratch) == size);
        write_to(spool, file, block, size);
        part.size -= size;
    }
}

bool cz_spool_finish(cz_spool *spool, const cz_int_array *streams, cz_task *task) {
    FILE *file = spool->output = create_in_stage(spool, spool->name);
    for (int i = 0; i < streams->count; i++) {
        const spooled *stream = &spool->streams.data[streams->data[i]];
        for (int k = 0; k < stream->stored.count; k++)
            copy_extent(spool, stream->stored.data[k], file);
        write_to(spool, file, stream->waiting.data, stream->waiting.size);
    }
    if (file)
        note(spool, fclose(file) == 0);
    spool->output = NULL;
    cz_stage_list(spool->stage, cz_copy_text(spool->name), CZ_NO_SEAL);
    return cz_spool_check(spool, task);
}

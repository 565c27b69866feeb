#include "base/container.h"

#include "base/file.h"
#include "base/seal.h"

#include <string.h>

// The line ends show a file that was copied as text, as in PNG.
static const char MAGIC[8] = {'C', 'R', 'A', 'Z', 'E', '\r', '\n', '\x1a'};
enum { TAG_SIZE = 4, HEADER_SIZE = sizeof MAGIC + TAG_SIZE + sizeof(int) };

void cz_container_begin(cz_bytes *file, const char *kind, int version) {
    cz_put(file, MAGIC, sizeof MAGIC);
    cz_put(file, kind, TAG_SIZE);
    cz_put_int(file, version);
}

void cz_container_add(cz_bytes *file, const char *tag, cz_bytes *chunk) {
    const size_t start = file->size;
    cz_put(file, tag, TAG_SIZE);
    cz_put_blob(file, chunk->data, chunk->size);
    const uint32_t checksum = cz_seal_bytes(file->data + start, file->size - start).crc;
    cz_put(file, &checksum, sizeof checksum);
    cz_bytes_free(chunk);
}

void cz_container_end(cz_bytes *file) {
    cz_container_add(file, "END ", &(cz_bytes){0});
}

bool cz_container_write(cz_bytes *file, const char *path, cz_task *task) {
    cz_container_end(file);
    const bool ok = cz_write_file(path, file, task);
    cz_bytes_free(file);
    return ok;
}

typedef struct stored_chunk {
    char tag[TAG_SIZE];
    cz_reader contents;
    uint32_t checksum;
} stored_chunk;

static cz_reader chunks_of(const cz_bytes *file) {
    return (cz_reader){file->data + HEADER_SIZE, file->size - HEADER_SIZE, false};
}

static stored_chunk next_chunk(cz_reader *reader) {
    stored_chunk chunk;
    cz_get(reader, chunk.tag, TAG_SIZE);
    chunk.contents = cz_get_blob(reader);
    cz_get(reader, &chunk.checksum, sizeof chunk.checksum);
    return chunk;
}

static bool is_whole(const cz_bytes *file) {
    for (cz_reader reader = chunks_of(file);;) {
        const uint8_t *start = reader.data;
        const stored_chunk chunk = next_chunk(&reader);
        if (reader.failed ||
            chunk.checksum !=
                cz_seal_bytes(start, (size_t)(reader.data - start) - sizeof chunk.checksum).crc)
            return false;
        if (memcmp(chunk.tag, "END ", TAG_SIZE) == 0)
            return reader.size == 0;
    }
}

static bool verify(cz_container *container, const char *kind, int newest_version, cz_task *task) {
    cz_reader reader = cz_reader_of(&container->file);
    char magic[sizeof MAGIC], stored_kind[TAG_SIZE];
    cz_get(&reader, magic, sizeof magic);
    cz_get(&reader, stored_kind, TAG_SIZE);
    container->version = cz_get_int(&reader);
    if (memcmp(magic, MAGIC, sizeof MAGIC) != 0 || memcmp(stored_kind, kind, TAG_SIZE) != 0)
        return cz_fail(
            task, CZ_BAD_INPUT,
            "the file is damaged, or is not what its name says; restore it or make it again");
    if (container->version > newest_version)
        return cz_fail(
            task, CZ_BAD_INPUT,
            "the file has format version %d, and this craze reads up to %d; use a newer craze",
            container->version, newest_version);
    if (container->version < 1 || !is_whole(&container->file))
        return cz_fail(task, CZ_BAD_INPUT,
                       "the file is damaged or truncated; restore it or make it again");
    return true;
}

bool cz_container_read(const char *path, const char *kind, int newest_version,
                       cz_container *container, cz_task *task) {
    *container = (cz_container){0};
    if (!cz_read_file(path, &container->file, task))
        return false;
    if (verify(container, kind, newest_version, task))
        return true;
    cz_locate_error(task, "%s", path);
    cz_container_free(container);
    return false;
}

cz_reader cz_container_chunk(const cz_container *container, const char *tag) {
    for (cz_reader reader = chunks_of(&container->file); reader.size > 0;) {
        const stored_chunk chunk = next_chunk(&reader);
        if (memcmp(chunk.tag, tag, TAG_SIZE) == 0)
            return chunk.contents;
    }
    return (cz_reader){.failed = true};
}

void cz_container_free(cz_container *container) {
    cz_bytes_free(&container->file);
}

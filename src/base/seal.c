#include "base/seal.h"

#include "base/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16 };

cz_seal cz_seal_bytes(const void *data, size_t size) {
    return (cz_seal){(int64_t)size, libdeflate_crc32(0, data, size)};
}

static cz_seal seal_open_file(int file) {
    cz_seal seal = {0};
    uint8_t block[BLOCK_SIZE];
    for (ssize_t count; (count = read(file, block, sizeof block)) != 0;) {
        cz_check_cancel();
        if (count < 0 && errno != EINTR)
            return CZ_NO_SEAL;
        if (count > 0)
            seal = (cz_seal){seal.size + count, libdeflate_crc32(seal.crc, block, (size_t)count)};
    }
    return seal;
}

cz_seal cz_seal_file(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe must not hang us
    if (file < 0)
        return CZ_NO_SEAL;
    cz_claim *claim = cz_claim_file(file);
    struct stat status;
    const cz_seal seal =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? seal_open_file(file) : CZ_NO_SEAL;
    cz_drop_claim(claim);
    close(file);
    return seal;
}

bool cz_same_seal(cz_seal a, cz_seal b) {
    return a.size >= 0 && a.size == b.size && a.crc == b.crc;
}

size_t cz_written_size(const cz_bytes *file) {
    size_t size = file->size;
    while (size > 0 && file->data[size - 1] == 0)
        size--;
    return size;
}

bool cz_may_start_with(const cz_bytes *file, const void *start, size_t size) {
    const size_t written = cz_written_size(file), shared = written < size ? written : size;
    return shared == 0 || memcmp(file->data, start, shared) == 0;
}

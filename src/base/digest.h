// Telling runs of bytes apart quickly. This is no defence against forgery.
#ifndef CZ_BASE_DIGEST_H
#define CZ_BASE_DIGEST_H

#include "base/memory.h"

// A digest of the bytes and of `earlier`, which is 0 or the digest of what came before them.
uint64_t cz_digest(uint64_t earlier, const void *data, size_t size);
#define cz_digest_array(earlier, array)                                                            \
    cz_digest(earlier, (array)->data, (size_t)(array)->count * sizeof *(array)->data)

// Gives equal items equal labels, counted from 0 in order of first appearance, and appends each
// label's first item to the empty `firsts`. Items are compared as bytes, so they have no padding.
void cz_label_distinct(const void *items, int count, size_t size, int *labels,
                       cz_int_array *firsts);

#endif

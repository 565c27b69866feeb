#include "base/json.h"

#include "base/guard.h"
#include "base/seal.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum { DIGITS = 15 };        // so that 0.1 reads as the user typed it
enum { LONGEST_LETTER = 4 }; // bytes of UTF-8

static void *allocate(size_t size) {
    return cz_thread_scope()->heap ? cz_adopt(malloc(size)) : malloc(size);
}

static void set_allocator(void) {
    json_malloc_t present = NULL;
    json_get_alloc_funcs(&present, NULL);
    if (present == malloc)
        json_set_alloc_funcs(allocate, cz_free);
}

void cz_json_use_heaps(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_allocator);
}

// With valid values, Jansson fails only for lack of memory.
static void require(bool done) {
    if (!done)
        cz_out_of_memory();
}

json_t *cz_json_number(double value) {
    if (!isfinite(value))
        return json_null();
    const bool whole = value == floor(value) && fabs(value) <= INT32_MAX;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *cz_json_triple(double x, double y, double z) {
    return json_pack("[ooo]", cz_json_number(x), cz_json_number(y), cz_json_number(z));
}

json_t *cz_json_text(const char *text) {
    json_t *value = json_string(text);
    if (value)
        return value;
    char *ascii = cz_copy_text(text);
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *cz_json_texts(const cz_text_array *texts) {
    json_t *array = json_array();
    for (int i = 0; i < texts->count; i++)
        cz_json_append(array, cz_json_text(texts->data[i]));
    return array;
}

void cz_json_set(json_t *object, const char *key, json_t *value) {
    require(json_object_set_new(object, key, value) == 0);
}

void cz_json_append(json_t *array, json_t *value) {
    require(json_array_append_new(array, value) == 0);
}

static int put_text(const char *text, size_t size, void *file) {
    cz_put(file, text, size);
    return 0;
}

void cz_dump_json(cz_bytes *file, const json_t *value, size_t style) {
    require(json_dump_callback(value, put_text, file, style) == 0);
}

void cz_put_json(cz_bytes *file, const json_t *value) {
    cz_dump_json(file, value, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    cz_put(file, "\n", 1);
}

bool cz_json_is_cut(const cz_bytes *file, const char *start) {
    if (!cz_may_start_with(file, start, strlen(start)))
        return false;
    const size_t size = cz_written_size(file);
    json_error_t fault = {0};
    json_t *whole = json_loadb((const char *)file->data, size, 0, &fault);
    json_decref(whole);
    // The parser stops at the end, or at the first byte of a letter that was cut in two.
    return size == 0 || (!whole && (size_t)fault.position + LONGEST_LETTER > size);
}

// What Jansson lacks for writing: values that are always valid, and failure only through cz_guard.
#ifndef CZ_BASE_JSON_H
#define CZ_BASE_JSON_H

#include "base/bytes.h"

#include <jansson.h>

// Has Jansson allocate from the heap of the job that calls it, unless the host program has given it
// an allocator. Outside a job it still gets plain malloc and free.
void cz_json_use_heaps(void);

// Null unless it is finite. A whole number has no ".0", so that scripts can use 24 as an integer.
json_t *cz_json_number(double value);
json_t *cz_json_triple(double x, double y, double z);
// If the text is not UTF-8, its bytes beyond ASCII become '?'.
json_t *cz_json_text(const char *text);
json_t *cz_json_texts(const cz_text_array *texts);

// These take over `value`.
void cz_json_set(json_t *object, const char *key, json_t *value);
void cz_json_append(json_t *array, json_t *value);

// Appends the text, in the style that Jansson's flags give.
void cz_dump_json(cz_bytes *file, const json_t *value, size_t style);
// Appends the indented text and a line end.
void cz_put_json(cz_bytes *file, const json_t *value);
// Whether the file is the first part, perhaps empty, of a JSON text that begins with `start`.
bool cz_json_is_cut(const cz_bytes *file, const char *start);

#endif

// Reads, checks and writes the values that a table of fields describes.
#include "scene/field.h"

#include "base/numbered.h"
#include "base/suggest.h"
#include "math/vec3.h"
#include "scene/keyframes.h"
#include "scene/numbers.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

enum { COMMENT_COLUMN = 32 }; // where units stand in a written file

const cz_field *cz_find_field(const cz_field_table *table, const char *key) {
    for (int i = 0; i < table->count; i++)
        if (strcasecmp(table->fields[i].key, key) == 0)
            return &table->fields[i];
    return NULL;
}

static void *member_of(void *record, const cz_field *field) {
    return (char *)record + field->offset;
}

static void unset(const cz_field *field, void *member) {
    switch (field->type) {
    case CZ_FIELD_NUMBER:
        *(double *)member = NAN;
        break;
    case CZ_FIELD_VECTOR:
        *(cz_vec3 *)member = cz_v3(NAN, NAN, NAN);
        break;
    case CZ_FIELD_WHOLE:
    case CZ_FIELD_WORD:
        *(int *)member = CZ_UNSET;
        break;
    case CZ_FIELD_TEXT:
    case CZ_FIELD_PATH:
        free(*(char **)member);
        *(char **)member = NULL;
        break;
    case CZ_FIELD_KEYS:
        cz_array_free((cz_keyframes *)member);
        break;
    case CZ_FIELD_SWITCH:
        break;
    }
}

// Fails with "key = value `fault`; give ...", saying what the field takes.
static bool refuse_numbers(const cz_field *field, const cz_ini_entry *entry, const char *fault,
                           cz_task *task) {
    const char *what = field->type == CZ_FIELD_VECTOR  ? "three numbers"
                       : field->type == CZ_FIELD_WHOLE ? "a whole number"
                                                       : "a number";
    char *range = field->type == CZ_FIELD_WHOLE
                      ? cz_format("%d to %d", (int)field->low, (int)field->high)
                      : cz_format("%g to %g", field->low, field->high);
    cz_set_error_at(task, entry->origin, "%s '%s' %s; give %s from %s%s%s%s", field->key,
                    entry->value, fault, what, range, field->unit ? ", in " : "",
                    field->unit ? field->unit : "", field->none != 0 ? ", or none" : "");
    free(range);
    return false;
}

static bool read_numbers(const cz_field *field, const cz_ini_entry *entry, int count,
                         double *values, cz_task *task) {
    switch (cz_parse_numbers(entry->value, count, values)) {
    case CZ_NUMBERS_MALFORMED:
        return refuse_numbers(field, entry,
                              count > 1 ? "is not just numbers" : "is not a plain number", task);
    case CZ_NUMBERS_MISCOUNTED:
        return refuse_numbers(field, entry, "has the wrong count of numbers", task);
    case CZ_NUMBERS_AMBIGUOUS:
        return cz_fail_at(task, entry->origin,
                          "%s '%s' may have a decimal comma; write decimals with a point, as in "
                          "0.5, and thousands with no mark, as in 20000",
                          field->key, entry->value);
    case CZ_NUMBERS_READ:
        break;
    }
    for (int i = 0; i < count; i++)
        if (values[i] < field->low || values[i] > field->high)
            return refuse_numbers(field, entry, "is out of range", task);
    return true;
}

// Whether it reads as well with its point between thousands, as 2.400 does in much of Europe.
static bool may_have_thousands(const char *value) {
    const size_t whole = strspn(value, "0123456789");
    return whole >= 1 && whole <= 3 && *value != '0' && value[whole] == '.' &&
           strspn(value + whole + 1, "0123456789") == 3 && !value[whole + 4];
}

static bool refuse_thousands(const cz_field *field, const cz_ini_entry *entry, cz_task *task) {
    const int point = (int)strcspn(entry->value, ".");
    return cz_fail_at(task, entry->origin,
                      "%s '%s' may have a point between its thousands; write %.*s%s, or %s0 if it "
                      "is a decimal point (%s)",
                      field->key, entry->value, point, entry->value, entry->value + point + 1,
                      entry->value, field->unit);
}

static bool read_number(const cz_field *field, const cz_ini_entry *entry, double *number,
                        cz_task *task) {
    if (field->in_thousands && may_have_thousands(entry->value))
        return refuse_thousands(field, entry, task);
    if (field->none == 0 ||
        (strcasecmp(entry->value, "none") != 0 && strcasecmp(entry->value, "no") != 0))
        return read_numbers(field, entry, 1, number, task);
    *number = field->none;
    return true;
}

static bool read_whole(const cz_field *field, const cz_ini_entry *entry, int *whole,
                       cz_task *task) {
    const char *point = strchr(entry->value, '.');
    if (point && strspn(point + 1, "0123456789") == 3 && !point[4])
        return refuse_numbers(field, entry, "may have a point between its thousands", task);
    double value = 0;
    if (!read_numbers(field, entry, 1, &value, task))
        return false;
    *whole = (int)value;
    return *whole == value || refuse_numbers(field, entry, "is not whole", task);
}

static bool read_vector(const cz_field *field, const cz_ini_entry *entry, cz_vec3 *vector,
                        cz_task *task) {
    double values[3] = {0};
    if (!read_numbers(field, entry, 3, values, task))
        return false;
    *vector = cz_v3(values[0], values[1], values[2]);
    return true;
}

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return CZ_UNSET;
}

static bool read_word(const cz_field *field, const cz_ini_entry *entry, int *index, cz_task *task) {
    *index = find_word(field->words, entry->value);
    if (*index != CZ_UNSET)
        return true;
    cz_bytes list = {0};
    for (int i = 0; field->words[i]; i++)
        cz_print(&list, "%s%s", !i ? "" : field->words[i + 1] ? ", " : " or ", field->words[i]);
    cz_set_error_at(task, entry->origin, "there is no %s '%s'; use %s", field->key, entry->value,
                    (const char *)list.data);
    cz_bytes_free(&list);
    return false;
}

static bool read_switch(const cz_field *field, const cz_ini_entry *entry, bool *on, cz_task *task) {
    static const char *const WORDS[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    const int index = find_word(WORDS, entry->value);
    *on = index % 2 == 1;
    return index != CZ_UNSET ||
           cz_fail_at(task, entry->origin, "%s '%s' is neither yes nor no; use one of these",
                      field->key, entry->value);
}

// A path in a file starts from that file's folder; one in a setting, from the working folder.
static char *find_path(const char *value, cz_origin origin) {
    char *folder = cz_path_folder(origin.line ? origin.source : ".");
    char *path = cz_path_join(folder, value);
    free(folder);
    if (!cz_is_file(path) && !cz_is_folder(path))
        for (char *at = path + strlen(path) - strlen(value); *at; at++)
            if (*at == '\\')
                *at = '/';
    return path;
}

static bool names_files(const char *path) {
    cz_text_array files = cz_numbered_files(path);
    const bool numbered = files.count > 0;
    cz_text_array_free(&files);
    return numbered || cz_is_file(path);
}

static bool read_path(const cz_field *field, const cz_ini_entry *entry, char **path,
                      cz_task *task) {
    const int word = field->words ? find_word(field->words, entry->value) : CZ_UNSET;
    if (word != CZ_UNSET) {
        *path = cz_copy_text(field->words[word]);
        return true;
    }
    *path = entry->whole ? find_path(entry->whole, entry->origin) : NULL;
    bool (*exists)(const char *) = field->folder     ? cz_is_folder
                                   : field->numbered ? names_files
                                                     : cz_is_file;
    if (!*path || !exists(*path)) {
        free(*path);
        *path = find_path(entry->value, entry->origin);
    }
    if (exists(*path))
        return true;
    cz_set_error(task, CZ_BAD_INPUT, "%s '%s': there is no such %s; %s", field->key, *path,
                 field->folder ? "folder" : "file",
                 entry->origin.line ? "paths start from this file's folder, and need quotes if "
                                      "they hold # or ;"
                                    : "check the path");
    cz_locate_at(task, entry->origin);
    return false;
}

// A name that the user makes up may hold a # or a ;. After any other word, that starts a comment.
static char *read_text(const cz_field *field, const cz_ini_entry *entry, cz_task *task) {
    const char *text = entry->whole && field->made_up ? entry->whole : entry->value;
    if (entry->whole)
        cz_warn(task,
                "%s:%d: %s is read as '%s'; put a space before a comment, and quotes around a name "
                "that holds # or ;",
                entry->origin.source, entry->origin.line, field->key, text);
    return cz_copy_text(text);
}

static bool read_value(const cz_field *field, const cz_ini_entry *entry, void *member,
                       cz_task *task) {
    if (!*entry->value)
        return cz_fail_at(task, entry->origin,
                          "'%s' has no value; give one after the =, where # and ; start a comment",
                          field->key);
    if (field->type != CZ_FIELD_KEYS)
        unset(field, member);
    switch (field->type) {
    case CZ_FIELD_KEYS:
        return cz_keyframes_read(member, entry, task);
    case CZ_FIELD_NUMBER:
        return read_number(field, entry, member, task);
    case CZ_FIELD_WHOLE:
        return read_whole(field, entry, member, task);
    case CZ_FIELD_VECTOR:
        return read_vector(field, entry, member, task);
    case CZ_FIELD_WORD:
        return read_word(field, entry, member, task);
    case CZ_FIELD_SWITCH:
        return read_switch(field, entry, member, task);
    case CZ_FIELD_PATH:
        return read_path(field, entry, member, task);
    case CZ_FIELD_TEXT:
        *(char **)member = read_text(field, entry, task);
        break;
    }
    return true;
}

void cz_fields_set_defaults(const cz_field_table *table, void *record) {
    for (const cz_field *field = table->fields; field < table->fields + table->count; field++) {
        unset(field, member_of(record, field));
        if (!field->fallback)
            continue;
        cz_task task = {0};
        const cz_ini_entry entry = {.value = (char *)field->fallback, .origin = {"default", 0}};
        read_value(field, &entry, member_of(record, field), &task);
        cz_task_free(&task);
    }
}

static const cz_field *field_of_entry(const cz_field_table *table, const cz_ini_entry *entry,
                                      cz_task *task) {
    const cz_field *field =
        cz_find_field(table, cz_is_keyframe(entry->key) ? "key.FRAME" : entry->key);
    if (field)
        return field;
    cz_suggestion suggestion = {.typed = entry->key};
    for (int i = 0; i < table->count; i++)
        cz_suggest(&suggestion, table->fields[i].key);
    cz_set_error_at(task, entry->origin, "[%s] has no key '%s'; the nearest is '%s'", table->kind,
                    entry->key, suggestion.best);
    return NULL;
}

bool cz_fields_read(const cz_field_table *table, const cz_ini_section *section, void *record,
                    cz_task *task) {
    for (int i = 0; i < section->entries.count; i++) {
        const cz_ini_entry *entry = &section->entries.data[i];
        const cz_field *field = field_of_entry(table, entry, task);
        if (!field || !read_value(field, entry, member_of(record, field), task))
            return false;
        for (int k = 0; k < CZ_COUNT_OF(field->rivals) && field->rivals[k]; k++) {
            const cz_ini_entry *clash = cz_ini_entry_named(section, field->rivals[k]);
            if (clash)
                return cz_fail_at(task, clash->origin,
                                  "'%s' and '%s' cannot both be given; keep one of the two",
                                  field->key, field->rivals[k]);
            const cz_field *rival = cz_find_field(table, field->rivals[k]);
            unset(rival, member_of(record, rival));
        }
    }
    return true;
}

// The file's own name is kept, since a link's ending may differ from its target's.
static void put_absolute_path(cz_bytes *line, const char *path) {
    char *folder = cz_path_folder(path), real[PATH_MAX];
    char *absolute = cz_path_join(realpath(folder, real) ? real : folder, cz_path_name(path));
    cz_ini_put_text(line, absolute);
    free(folder);
    free(absolute);
}

// Appends nothing for an unset value.
static void put_value(cz_bytes *line, const cz_field *field, const void *member) {
    const double *number = member;
    const int *whole = member;
    const cz_vec3 *vector = member;
    const char *const *text = member;
    if (field->type == CZ_FIELD_NUMBER && isfinite(*number)) {
        const size_t start = line->size;
        cz_put_number(line, *number);
        if (field->in_thousands && may_have_thousands((const char *)line->data + start))
            cz_put(line, "0", 1);
    } else if (field->type == CZ_FIELD_NUMBER && field->none != 0 &&
               !isnan(*number) == !isnan(field->none)) {
        cz_print(line, "none");
    } else if (field->type == CZ_FIELD_WHOLE && *whole != CZ_UNSET) {
        cz_print(line, "%d", *whole);
    } else if (field->type == CZ_FIELD_VECTOR && cz_is_finite(*vector)) {
        for (int axis = 0; axis < 3; axis++) {
            cz_print(line, "%s", axis ? " " : "");
            cz_put_number(line, cz_axis(*vector, axis));
        }
    } else if (field->type == CZ_FIELD_WORD && *whole != CZ_UNSET) {
        cz_print(line, "%s", field->words[*whole]);
    } else if (field->type == CZ_FIELD_SWITCH) {
        cz_print(line, "%s", *(const bool *)member ? "yes" : "no");
    } else if ((field->type == CZ_FIELD_TEXT && *text) ||
               (field->type == CZ_FIELD_PATH && *text && field->words &&
                find_word(field->words, *text) != CZ_UNSET)) {
        cz_ini_put_text(line, *text);
    } else if (field->type == CZ_FIELD_PATH && *text) {
        put_absolute_path(line, *text);
    }
}

void cz_fields_write(const cz_field_table *table, const char *name, const void *record,
                     cz_bytes *file) {
    cz_print(file, "[%s%s", table->kind, table->named ? " " : "");
    if (table->named)
        cz_ini_put_text(file, name);
    cz_print(file, "]\n");
    for (const cz_field *field = table->fields; field < table->fields + table->count; field++) {
        if (field->type == CZ_FIELD_KEYS)
            cz_keyframes_write((const void *)((const char *)record + field->offset), file);
        cz_bytes line = {0};
        cz_print(&line, "%s = ", field->key);
        const size_t bare = line.size;
        put_value(&line, field, (const char *)record + field->offset);
        if (line.size > bare && field->unit)
            cz_print(file, "%-*s # %s\n", COMMENT_COLUMN, (const char *)line.data, field->unit);
        else if (line.size > bare)
            cz_print(file, "%s\n", (const char *)line.data);
        cz_bytes_free(&line);
    }
}

void cz_fields_free(const cz_field_table *table, void *record) {
    for (const cz_field *field = table->fields; field < table->fields + table->count; field++)
        unset(field, member_of(record, field));
}

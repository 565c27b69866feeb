// A row of a table describes one key: its type, default and range, and the member that holds it.
// Reading, checking, settings and writing all follow from the row.
#ifndef CZ_SCENE_FIELD_H
#define CZ_SCENE_FIELD_H

#include "scene/ini.h"

// Each with its member's type, and what that holds while the key is unset.
typedef enum cz_field_type {
    CZ_FIELD_NUMBER, // double, NAN
    CZ_FIELD_WHOLE,  // int, CZ_UNSET
    CZ_FIELD_VECTOR, // cz_vec3, NAN
    CZ_FIELD_WORD,   // an enum in the order of `words`, CZ_UNSET
    CZ_FIELD_SWITCH, // bool; it needs a default
    CZ_FIELD_TEXT,   // char *, NULL
    CZ_FIELD_KEYS,   // cz_keyframes, empty; every `key.FRAME` shares its row
    CZ_FIELD_PATH    // char *, NULL; of a file that exists, as seen from the working folder
} cz_field_type;

#define CZ_UNSET (-1)

typedef struct cz_field {
    const char *key;
    size_t offset;
    const char *fallback; // the default, as a user would type it; NULL leaves it unset
    double low, high;     // inclusive
    const char *unit;
    cz_field_type type;
    bool in_thousands;        // its usual values are, so that 2.400 may mean two things
    bool folder;              // a path is that of a folder
    bool numbered;            // or may stand for numbered files
    bool made_up;             // a text that names nothing else
    double none;              // what the word "none" stands for; 0 if it is not allowed
    const char *const *words; // ends with NULL; a path may have some in its place
    const char *rivals[2];    // keys that say the same thing in another way
} cz_field;

// The keys of one kind of section.
typedef struct cz_field_table {
    const char *kind;
    bool named; // [kind NAME] rather than [kind]
    const cz_field *fields;
    int count;
} cz_field_table;

const cz_field *cz_find_field(const cz_field_table *table, const char *key); // or NULL

// `record` is the struct that the table's offsets refer to.
void cz_fields_set_defaults(const cz_field_table *table, void *record);
// Stores the section's values, and unsets their rivals.
bool cz_fields_read(const cz_field_table *table, const cz_ini_section *section, void *record,
                    cz_task *task);
// Appends the heading and every value that is set, so that it reads back to the same bits from any
// folder.
void cz_fields_write(const cz_field_table *table, const char *name, const void *record,
                     cz_bytes *file);
void cz_fields_free(const cz_field_table *table, void *record);

#endif

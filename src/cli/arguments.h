// What a command line asks for.
#ifndef CZ_CLI_ARGUMENTS_H
#define CZ_CLI_ARGUMENTS_H

#include "base/task.h"

typedef enum cz_command {
    CZ_COMMAND_MESH,
    CZ_COMMAND_BAKE,
    CZ_COMMAND_EXPORT,
    CZ_COMMAND_PREVIEW,
    CZ_COMMAND_VIEW,
    CZ_COMMAND_INFO,
    CZ_COMMAND_MATERIALS,
    CZ_COMMAND_RANGE,
    CZ_COMMAND_NONE
} cz_command;

// What was not given is zero. The strings are those of argv.
typedef struct cz_arguments {
    cz_command command;
    const char *operand, *output;
    cz_text_array settings; // owned; ends with NULL
    const char *formats, *frames, *view, *sheet, *video, *speed_ramp;
    double fps, speed, explode;
    int threads, turntable, resolution[2];
    bool z_up, flat, face_tags, resume, draft, replace, wireframe, json, quiet, help, version;
} cz_arguments;

// Fills the empty `arguments`, which must be freed either way. Faults are CZ_USAGE.
bool cz_parse_arguments(int count, char **words, cz_arguments *arguments, cz_task *task);
void cz_arguments_free(cz_arguments *arguments);

#endif

#include "base/numbered.h"

#include <string.h>

enum { MOST_DIGITS = 9 };

// The parts of a pattern around its `%d` or `%0Nd`.
typedef struct parts {
    const char *path, *mark, *ending;
    int width;
} parts;

static bool split(const char *path, parts *found) {
    const char *mark = strrchr(cz_path_name(path), '%');
    if (!mark || cz_is_file(path))
        return false;
    const bool padded = mark[1] == '0' && mark[2] >= '1' && mark[2] <= '9';
    const char *letter = mark + (padded ? 3 : 1);
    *found = (parts){path, mark, letter + 1, padded ? mark[2] - '0' : 1};
    return *letter == 'd';
}

static char *path_of(const parts *files, int number) {
    return cz_format("%.*s%0*d%s", (int)(files->mark - files->path), files->path, files->width,
                     number, files->ending);
}

// -1 if there is none.
static int lowest_number(const parts *files) {
    char *folder = cz_path_folder(files->path);
    cz_text_array names = {0};
    cz_task unreported = {0};
    cz_list_folder(folder, &names, &unreported);
    const size_t lead = (size_t)(files->mark - cz_path_name(files->path));
    int lowest = -1;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.data[i];
        const size_t digits = strlen(name) > lead ? strspn(name + lead, "0123456789") : 0;
        if (digits == 0 || digits > MOST_DIGITS)
            continue;
        const int number = (int)strtol(name + lead, NULL, 10);
        char *path = path_of(files, number);
        if (!strcmp(cz_path_name(path), name) && (lowest < 0 || number < lowest))
            lowest = number;
        free(path);
    }
    cz_task_free(&unreported);
    cz_text_array_free(&names);
    free(folder);
    return lowest;
}

cz_text_array cz_numbered_files(const char *pattern) {
    cz_text_array paths = {0};
    parts files;
    const int first = split(pattern, &files) ? lowest_number(&files) : -1;
    while (first >= 0) {
        char *path = path_of(&files, first + paths.count);
        if (!cz_is_file(path)) {
            free(path);
            break;
        }
        cz_push(&paths, path);
    }
    return paths;
}

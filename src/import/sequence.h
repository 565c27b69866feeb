// Mesh sequences: a file for each frame, named as in `splash_%04d.obj`.
#ifndef CZ_IMPORT_SEQUENCE_H
#define CZ_IMPORT_SEQUENCE_H

#include "import/import.h"

// As cz_import_animated, for a sequence too. Its lowest number is frame 1 and gives the looks, and
// it ends at its first gap.
bool cz_import_moving(const char *path, cz_model *model, cz_animation *animation,
                      cz_import_report *report, cz_task *task);

#endif

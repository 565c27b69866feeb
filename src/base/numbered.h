// Numbered files, named as in `splash_%04d.obj`.
#ifndef CZ_BASE_NUMBERED_H
#define CZ_BASE_NUMBERED_H

#include "base/file.h"

// Their paths, from the lowest number to the first gap. There are none if `pattern` is itself a
// file, or has no `%d` or `%0Nd` in its name.
cz_text_array cz_numbered_files(const char *pattern);

#endif

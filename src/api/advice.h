// What an experienced user would know about a shot: how to drop a model so that it breaks, and what
// to change when nothing broke.
#ifndef CZ_API_ADVICE_H
#define CZ_API_ADVICE_H

#include "world/world.h"

// Sets the drop and the number of frames of a bare model's scene, unless the user gave them. If
// nothing that decides the break was given, it also asks for a count of pieces, and gives a shell
// a slow spin.
void cz_plan_drop(cz_scene *scene, const cz_surface *skin);
// Warns of a body that never came apart, or that missed its `pieces`.
void cz_warn_of_outcome(const cz_scene *scene, int index, const cz_body_report *report,
                        cz_task *task);

#endif

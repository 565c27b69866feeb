// Stiff fragments under loads that are slow against their own vibration, and cannot be stepped
// explicitly. They are solved statically until a node fails, and then an event opens.
#ifndef CZ_STEP_STATIC_LOADS_H
#define CZ_STEP_STATIC_LOADS_H

#include "world/state.h"

// Whether a region loads the fragment suddenly, and the frames are close enough to show the waves.
// It is then stepped on the world's clock, and not in an event between two frames.
bool cz_world_shows_waves(const cz_world *world, int id);

// Breaks what is due, and lowers `time` to how far the world may go on before the next such event.
bool cz_world_step_loading(cz_world *world, double *time, cz_task *task);
// What keeps the fragment in balance, or NULL.
struct cz_static_body *cz_world_static_body(const cz_world *world, int id);
// At the time of a frame. Adds the elastic energy to its report.
bool cz_world_show_loading(cz_world *world, cz_frame_report *frame, cz_task *task);
void cz_world_free_loading(cz_world *world);
void cz_archive_loading(cz_archive *archive, cz_world *world);

#endif

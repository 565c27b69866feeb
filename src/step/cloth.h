// The bodies with `solver = cloth`. They step together, among all the others.
#ifndef CZ_STEP_CLOTH_H
#define CZ_STEP_CLOTH_H

#include "cloth/press.h"
#include "world/parcel.h"
#include "world/state.h"

// For a body whose `start` is set.
bool cz_world_place_cloth(cz_world *world, int body, cz_task *task);
void cz_world_free_cloth(cz_world *world);
void cz_archive_drapery(cz_archive *archive, cz_world *world);

// Steps the cloth toward `limit` unless it is ahead of the world, and passes its impulses to the
// other bodies. Lowers `limit` to the time that it has reached.
bool cz_world_step_cloth(cz_world *world, double *limit, cz_task *task);
// On a rigid fragment, in the last of those steps.
cz_cloth_press_array cz_world_cloth_presses(const cz_world *world, int id);
void cz_world_visit_cloth(cz_world *world, cz_parcel_visitor *visit, void *context); // by particle
// Offers the cache the cloth's shape between two frames.
void cz_world_offer_cloth(cz_world *world);
// At the time of a frame: stores the cloth's shape, and adds it to the frame's sums.
bool cz_world_show_cloth(cz_world *world, cz_frame_report *frame, cz_task *task);

#endif

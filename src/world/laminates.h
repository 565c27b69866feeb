// Laminated glass once it has crazed. Its shards are fragments that only show, and step with their
// film apart from the rigid solver.
#ifndef CZ_WORLD_LAMINATES_H
#define CZ_WORLD_LAMINATES_H

#include "world/parcel.h"
#include "world/promoted.h"

// Adds the shards of a cracked solid as children of `parent`. The caller ends what showed the
// solid.
bool cz_world_craze(cz_world *world, const cz_promoted *promoted, int parent, cz_task *task);
int cz_world_laminate_count(const cz_world *world);

// These two are for a world that has some. The surface is where the shards are now.
bool cz_world_laminates_are_ahead(const cz_world *world);
struct cz_film_surface *cz_world_film_surface(cz_world *world, int index);

// Steps them toward `limit`, and lowers that to where they have got.
void cz_world_step_laminates(cz_world *world, double *limit);
// Each free shard is one parcel.
void cz_world_visit_laminates(cz_world *world, cz_parcel_visitor *visit, void *context);

// For the cache: at each sample time, before each step from one, and at each frame.
bool cz_world_record_shards(cz_world *world, cz_task *task);
void cz_world_offer_films(cz_world *world);
void cz_world_show_films(cz_world *world);
// Heights count from `ground`.
void cz_world_measure_laminates(const cz_world *world, cz_vec3 ground, cz_frame_report *frame);

void cz_world_free_laminates(cz_world *world);
void cz_archive_laminates(cz_archive *archive, cz_world *world);

#endif

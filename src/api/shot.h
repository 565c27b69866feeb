// A scene on its way from models to frames. A bake runs these stages into a folder, and a host
// program's simulation runs them in memory.
#ifndef CZ_API_SHOT_H
#define CZ_API_SHOT_H

#include "api/body.h"
#include "step/step.h"

// It starts as all zeros but for the scene and `draft`, and must not move once it has a world.
typedef struct cz_shot {
    cz_scene scene;
    bool draft;
    CZ_ARRAY(cz_loaded_body) bodies;
    cz_cache_writer *cache;
    cz_world *world;
    cz_world_report outcome;
    double import_seconds, mesh_seconds;
} cz_shot;

typedef struct cz_cache_place {
    const char *folder;
    const char *source;  // the folder with the frames so far, if the shot has a restored cache
    cz_live_cache *live; // in place of a folder
} cz_cache_place;

// The stages, in order. Their numbers are shares of the job's progress. The drop of a `bare_model`
// is planned for it.
bool cz_shot_load(cz_shot *shot, bool bare_model, double ends, cz_task *task);
// Then comes cz_shot_mesh.
bool cz_shot_open_cache(cz_shot *shot, const cz_cache_place *place, cz_task *task);
void cz_shot_create_world(cz_shot *shot);
// Simulates the next frame. Progress counts from the end of frame `since` to that of the scene.
bool cz_shot_step(cz_shot *shot, int since, cz_task *task);
void cz_shot_warn_of_outcome(const cz_shot *shot, cz_task *task);

cz_shot_record cz_shot_record_of(const cz_scene *scene); // borrows its name
void cz_shot_free_solvers(cz_shot *shot);                // the world and the cache
void cz_shot_free(cz_shot *shot);

#endif

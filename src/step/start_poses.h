// Where each body stands on frame 1: as the scene has it, but clear of the floor and the colliders.
#ifndef CZ_STEP_START_POSES_H
#define CZ_STEP_START_POSES_H

#include "world/world.h"

typedef struct cz_start {
    cz_pose pose;
    // For a static body:
    bool room;         // it is closed, and keeps something inside it
    cz_int_array held; // the bodies that are set into it, as a pane is into its frame
    double ledge;      // it must reach so much farther down for their sockets to have a bottom
} cz_start;

// One for each body of the scene. Warns of those that it moves.
cz_start *cz_find_starts(const cz_scene *scene, const cz_world_body *bodies, cz_task *task);
void cz_starts_free(cz_start *starts, int count);

#endif

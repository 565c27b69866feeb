// Solids that step together, among rigid obstacles that collect impulses.
#ifndef CZ_DRIVER_SYSTEM_H
#define CZ_DRIVER_SYSTEM_H

#include "base/task.h"
#include "contact/links.h"
#include "fracture/solid.h"

typedef struct cz_system cz_system;

// Borrows the solids. Gravity also pulls the obstacles that can be moved.
cz_system *cz_system_create(cz_solid *const *solids, int count, cz_vec3 gravity);
// The same for a blow, without gravity. It must be too brief for anything to turn or stretch far:
// the sides of a crack then touch only where they were joined, which costs far less. If there are
// several solids, they are touching now. It borrows the links between the obstacles to come.
cz_system *cz_system_create_brief(cz_solid *const *solids, int count, cz_obstacle_links links);
void cz_system_destroy(cz_system *system);
// It may be NULL. It is restored around the solids and the obstacles that it had borrowed.
void cz_archive_system(cz_archive *archive, cz_system **system, cz_solid *const *solids,
                       cz_obstacle *obstacles);

// Borrows the obstacles until the next call, moves them and sums their impulses. If `struck`, the
// first of them touches the first solid's skin now.
void cz_system_set_obstacles(cz_system *system, cz_obstacle *obstacles, int count, bool struck);

// Gives the obstacles new motions and impulses, and keeps the contacts. It changes nothing and
// returns false if one would jump too far for those.
bool cz_system_update_obstacles(cz_system *system, const cz_obstacle *obstacles);

// The time from one test for failure to the next, at the longest stable step.
double cz_system_batch(const cz_system *system);
// Steps from `time` for exactly `duration`, cracking the solids on the way. A batch that blows up
// is taken again with half the step. If that does not help, it fails with CZ_DIVERGED.
bool cz_system_advance(cz_system *system, double time, double duration, cz_task *task);
cz_boundary *cz_system_boundaries(cz_system *system); // by solid
// The index of the solid that diverged.
int cz_system_culprit(const cz_system *system);

// In which a solid can get half an edge nearer to an obstacle, or `longest` if that is less.
double cz_system_approach_time(const cz_system *system, double longest);

#endif

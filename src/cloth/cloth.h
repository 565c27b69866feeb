// Cloth as particles that step by Stormer-Verlet, among other bodies and in moving air. All the
// cloth of a shot is one of these, so that any piece can touch any other.
#ifndef CZ_CLOTH_CLOTH_H
#define CZ_CLOTH_CLOTH_H

#include "cloth/air.h"
#include "cloth/constraints.h"
#include "cloth/rest.h"
#include "cloth/self_collision.h"
#include "geom/zone.h"

// It holds the particles of one fabric that were in its zone at time 0.
typedef struct cz_pin {
    int fabric;
    cz_zone zone;
    cz_vec3 axes; // 1 on each axis that it holds, else 0
    cz_pose pose; // takes them from where they started to where the next advance must leave them
    cz_vec3 impulse, angular_impulse; // given to the cloth in the last advance; about the origin
} cz_pin;

// Start from zeros, set the first group, and add fabrics.
typedef struct cz_cloth {
    cz_vec3 gravity;
    cz_air air;
    double interval; // the usual time between calls, which steps are made to divide

    cz_particles particles;
    CZ_ARRAY(cz_pin) pins;       // the caller may change their poses, and set axes to zero
    cz_double_array peak_shares; // by fabric: the largest strain so far, over its tear strain
    double time;

    cz_cloth_constraints constraints;
    cz_self_collision self_collision;
    cz_cloth_contacts contacts;
    cz_rest rest;
    CZ_ARRAY(struct cz_held) held;
    double strongest_push; // in m/s^2, on a body that something else holds up
    double longest_step;
    int halvings; // of that step, for now
    int64_t steps;
    bool tuned;
} cz_cloth;

// In smaller cells than this, the fabric would bend more easily than it should.
double cz_cloth_finest_cell(const cz_fabric *fabric);
// The surface is in the world, and at rest in that shape. Its triangles and points are numbered
// after those that were there. Returns the number of the fabric.
int cz_cloth_add(cz_cloth *cloth, const cz_surface *surface, const cz_fabric *fabric,
                 const cz_motion *motion);
void cz_cloth_free(cz_cloth *cloth);
void cz_archive_cloth(cz_archive *archive, cz_cloth *cloth);

// The box that it can touch things in, during the next advance.
cz_box cz_cloth_reach(const cz_cloth *cloth);
// How far the next advance may go, up to `longest`.
double cz_cloth_plan(const cz_cloth *cloth, const cz_surroundings *around, double longest);
// False if it has diverged. Tearing adds particles.
bool cz_cloth_advance(cz_cloth *cloth, const cz_surroundings *around, double duration);

#endif

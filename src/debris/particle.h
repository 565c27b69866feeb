// One chip or grain in flight. It is carried by the air and bounces off things, but pushes nothing.
#ifndef CZ_DEBRIS_PARTICLE_H
#define CZ_DEBRIS_PARTICLE_H

#include "cache/records.h"
#include "collide/sweep.h"
#include "debris/piles.h"
#include "debris/slabs.h"
#include "math/random.h"

#define CZ_ON_FLOOR (-1)
#define CZ_IN_AIR (-2)

typedef struct cz_particle {
    cz_motion motion;
    int body;
    double mass, size; // the size is the diameter of a ball with its volume
    double density, friction, restitution;
    // A chip's hull about its centre is a run of the shared points; a grain has none.
    int first_point, point_count;
    cz_vec3 sides[2]; // on which a chip can lie: they point up then
    double clearance; // of its centre, when it lies on the flatter of them
    cz_random random;
    double slowed;    // by the air since its last key, as a logarithm
    cz_vec3 anchor;   // which it has stayed near
    double calm_time; // for so long
    int support;      // the id of the obstacle that it touches, CZ_ON_FLOOR or CZ_IN_AIR
    bool asleep;
    bool piled;  // it counts in the piles, at `piled_at`
    bool lodged; // it sleeps in its support, and goes with that for as long as it is immovable
    cz_vec3 piled_at;
    // One that is born asleep may be due to leave at this time, with this motion. Else it is 0.
    double due_time;
    cz_vec3 due_velocity, due_spin;
} cz_particle;

// A rigid body, as it moves through one step.
typedef struct cz_passing_body {
    int id;
    const cz_shape *shape;
    cz_pose from, to;
    cz_motion motion; // at the end
    bool moves, immovable;
    // cz_debris_step fills in the rest.
    bool brisk; // it could wake a particle
    cz_placed_shape before, after;
} cz_passing_body;

// All that acts on debris from outside, besides gravity and contact.
typedef struct cz_air {
    cz_vec3 wind, acceleration;
} cz_air;

// It is called on any thread.
typedef cz_air cz_air_function(const void *context, const cz_motion *particle);

typedef struct cz_surroundings {
    double time, duration; // of the step
    cz_vec3 gravity;
    double floor;                     // NAN if there is none
    CZ_ARRAY(cz_passing_body) bodies; // the brisk ones come first
    int brisk_count;
    cz_slabs slabs;               // of the space that each sweeps
    bool has_scenery;             // some are immovable
    const bool *standing;         // by id: the body is there, and does not move
    const cz_passing_body *hosts; // by id; what is not there is not immovable
    cz_air_function *air;         // NULL if it is still
    const void *air_context;
    const cz_piles *piles;
    const cz_vec3 *points; // of the chips' hulls
} cz_surroundings;

// Takes a step. Appends a sample to `keys` wherever its path has a corner or a strong bend.
// `nearby` is scratch.
void cz_particle_step(cz_particle *particle, const cz_surroundings *around, cz_sample_array *keys,
                      cz_int_array *nearby);

// Whether the body moves fast enough, anywhere within a ball, to wake a particle.
bool cz_may_wake(const cz_passing_body *body, cz_vec3 centre, double radius);

// How far the hull reaches below its centre, if `up` is up in its own coordinates.
double cz_hull_depth(const cz_vec3 *points, int count, cz_vec3 up);

#endif

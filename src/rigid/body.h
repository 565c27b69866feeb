// One rigid body and its motion when nothing touches it.
#ifndef CZ_RIGID_BODY_H
#define CZ_RIGID_BODY_H

#include "rigid/rigid.h"
#include "rigid/solver.h"

// Where a body has stayed, within some tolerance, and for how long.
typedef struct cz_stay {
    cz_pose place;
    double time, place_age;
} cz_stay;

// Watches a body for signs of coming to rest.
typedef struct cz_rest_watch {
    cz_stay still, creeping;   // within a fine and a coarse tolerance
    cz_vec3 rocking_at, swing; // where it has been rocking, and the spin of its present swing
    double peak_spin;          // of its late swings
    int swings;
    double standing_time; // for which a compound has had no speed at all
} cz_rest_watch;

typedef struct cz_body {
    cz_motion motion;
    double radius, thickness;
    bool fixed;  // contacts do not move it
    bool moving; // awake, or fixed with a velocity
    bool dozing; // it sleeps within an island that does not, and holds still for that
    bool convex;
    cz_box bounds; // of its shape
    bool newborn;  // it has not been stepped yet

    cz_rigid_body given;
    cz_mat3 inverse_inertia; // in rest coordinates
    cz_mat3 axes;            // `motion.rotation` as a matrix
    cz_vec3 angular_momentum;

    cz_box fat_box; // where it may be until pairs are listed again
    // A bound on how far any of its points had come when it was at that pose.
    double odometer;
    cz_pose metered_at;
    double kick;    // the fastest closing speed among its contacts in the planned step
    bool supported; // its island stood on something fixed in the last step
    cz_rest_watch watch;
    int sleep_group; // those that fell asleep together wake together

    int compound;       // its number from 1, for a compound and its members; else 0
    cz_pose place;      // of a member's centre, in the compound's axes
    cz_twist jolt;      // by which a member's velocity is to differ from the compound's
    bool built_in;      // it is or was part of a structure
    double joint_width; // of the widest joint that it has or had
} cz_body;

cz_body cz_body_create(const cz_rigid_body *given, const cz_motion *motion);
void cz_body_measure_shape(cz_body *body);
void cz_body_set_velocity(cz_body *body, cz_vec3 velocity, cz_vec3 spin);
// A tensor in rest coordinates, as the world sees it now.
cz_mat3 cz_body_world_tensor(const cz_body *body, cz_mat3 tensor);

// These two keep the angular momentum, so the spin changes.
void cz_body_displace(cz_body *body, cz_vec3 shift, cz_vec3 turn);
void cz_body_tumble(cz_body *body, cz_integrator integrator, double duration);
void cz_body_fly(cz_body *body, const cz_rigid_settings *settings, double duration);
// How far a body that is not fixed reaches below the floor; 0 if it does not.
double cz_body_depth_below(const cz_body *body, double floor);
// Moves it straight up, if it reaches below the floor.
void cz_body_lift_to(cz_body *body, double floor);

static inline bool cz_body_sleeps(const cz_body *body) {
    return !body->fixed && !body->moving;
}

static inline cz_motion cz_body_jolted_motion(const cz_body *body) {
    const cz_motion *own = &body->motion;
    return body->compound
               ? (cz_motion){own->position, own->rotation, cz_add(own->velocity, body->jolt.linear),
                             cz_add(own->spin, body->jolt.angular)}
               : *own;
}

// Of a's centre, in b's axes.
static inline cz_pose cz_relative_pose(const cz_body *a, const cz_body *b) {
    return (cz_pose){
        cz_quat_multiply(cz_quat_inverse(b->motion.rotation), a->motion.rotation),
        cz_mat3_apply_transposed(b->axes, cz_sub(a->motion.position, b->motion.position))};
}

// Whether the contacts of this step leave it as it is.
static inline bool cz_body_is_held(const cz_body *body) {
    return body->fixed || !body->moving;
}

static inline double cz_fastest_point(const cz_body *body) {
    return cz_length(body->motion.velocity) + cz_length(body->motion.spin) * body->radius;
}

// From the centre of mass to a point given in rest coordinates, in the world's axes.
static inline cz_vec3 cz_body_arm(const cz_body *body, cz_vec3 rest_point) {
    return cz_mat3_apply(body->axes, cz_sub(rest_point, body->given.centre));
}

// The farthest that a point at unit distance from the origin lies apart under two rotations.
static inline double cz_turn_between(cz_quat a, cz_quat b) {
    return 2 * cz_length(cz_quat_multiply(a, cz_quat_inverse(b)).v);
}
// A bound on the same for two poses, and a point within `radius`.
static inline double cz_pose_drift(cz_pose a, cz_pose b, double radius) {
    return cz_distance(a.translation, b.translation) +
           radius * cz_turn_between(a.rotation, b.rotation);
}

#endif

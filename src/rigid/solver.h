// Contact impulses for one island of bodies, at the level of velocities.
#ifndef CZ_RIGID_SOLVER_H
#define CZ_RIGID_SOLVER_H

#include "math/pose.h"

typedef struct cz_twist {
    cz_vec3 linear, angular;
} cz_twist;

// An immovable one has zeros for its mass and inertia and for their inverses, and is only read.
typedef struct cz_solver_body {
    cz_twist velocity;
    double mass, inverse_mass;
    cz_mat3 inverse_inertia;
    cz_twist free; // its velocity without any impulse
    cz_mat3 inertia;
    cz_vec3 position;
    double radius;
    bool struck, resting; // the caller's
} cz_solver_body;

typedef struct cz_solver_contact {
    cz_vec3 normal, arm_a, arm_b;
    double least_speed; // of parting, along the normal
    double friction;
    cz_vec3 impulse;           // on a
    double gap, closing_speed; // the caller's
} cz_solver_contact;

// The largest impulses: along the normal, against it, across it, and against turning.
typedef struct cz_impulse_bounds {
    double along, against, across, turning;
} cz_impulse_bounds;

// The contacts of two bodies.
typedef struct cz_solver_patch {
    cz_solver_body *a, *b;
    cz_solver_contact *contacts;
    int count;
    unsigned live; // a bit for each contact that has an impulse; that of the others is not read
    bool idle;     // it is left out
    const cz_impulse_bounds *bounds; // in place of Coulomb's, for a single contact; or NULL
    double rolling_arm; // the largest torque against rolling and twisting, over the normal force
    cz_vec3 rolling;    // that impulse
    int pressing;       // the caller's
    double quiet;       // for the solver's own use
} cz_solver_patch;

// Memory that one solver after another may use. NULL is a valid one to destroy.
typedef struct cz_solver_room cz_solver_room;
cz_solver_room *cz_solver_room_create(void);
void cz_solver_room_destroy(cz_solver_room *room);

typedef struct cz_solver {
    cz_solver_body *bodies; // the movable ones
    cz_solver_patch *patches;
    int body_count, patch_count;
    cz_solver_room *room;
} cz_solver;

static inline cz_vec3 cz_contact_velocity(const cz_twist *a, const cz_twist *b,
                                          const cz_solver_contact *c) {
    return cz_sub(cz_add(a->linear, cz_cross(a->angular, c->arm_a)),
                  cz_add(b->linear, cz_cross(b->angular, c->arm_b)));
}

static inline cz_vec3 cz_contact_impulse(const cz_solver_patch *patch, int contact) {
    return patch->live >> contact & 1 ? patch->contacts[contact].impulse : cz_v3(0, 0, 0);
}

// Shares the patches out among the threads, in a way that does not depend on their number. It is
// needed before solving, and again once another solver has had the room.
void cz_solver_divide(const cz_solver *solver);

typedef struct cz_solver_effort {
    double tolerance; // of the speeds
    double neglected; // a contact without an impulse may close this much too fast
    int most_sweeps;
    bool trusting; // the first guess is taken whole
} cz_solver_effort;

// From the bodies' free velocities, and the impulses as a first guess.
void cz_solver_solve(const cz_solver *solver, cz_solver_effort effort);
// Scales the impulses down as far as needed to gain no more kinetic energy than this.
void cz_solver_limit_energy(const cz_solver *solver, double largest_gain);
double cz_solver_energy(const cz_solver *solver);
// Twice the kinetic energy of the change that the impulses have made.
double cz_solver_squared_change(const cz_solver *solver);

#endif

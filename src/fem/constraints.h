// What holds, drives and loads a body from outside.
#ifndef CZ_FEM_CONSTRAINTS_H
#define CZ_FEM_CONSTRAINTS_H

#include "base/archive.h"
#include "fem/body.h"
#include "geom/animation.h"
#include "geom/zone.h"

// It acts on the matter that was in its zone at time 0, wherever that goes.
typedef struct cz_constraint {
    int id; // the caller's
    cz_zone zone;
    cz_vec3 axes;           // 1 on each axis that it holds, else 0
    cz_vec3 velocity, spin; // in rad/s, about the zone's centre
    cz_vec3 traction;       // pascals, on the body's surface
    // Speed and traction rise evenly over `ramp` from `start`, and end at `stop`.
    double start, ramp, stop;
    double release;      // when it lets go
    const cz_path *path; // that it follows in place of a velocity and a spin; borrowed, or NULL
} cz_constraint;

// It is restored without what it borrows.
void cz_archive_constraint(cz_archive *archive, cz_constraint *constraint);

// The share of the full speed and traction at a time.
double cz_constraint_level(const cz_constraint *constraint, double time);
// Takes a held point from where it was at time 0 to where it is.
cz_pose cz_constraint_pose(const cz_constraint *constraint, double time);
cz_motion cz_constraint_motion(const cz_constraint *constraint,
                               double time); // of the zone's centre

static inline bool cz_constraint_holds(const cz_constraint *constraint, double time) {
    return cz_length_squared(constraint->axes) > 0 && time < constraint->release;
}
static inline bool cz_constraint_drives(const cz_constraint *constraint) {
    return constraint->path ||
           cz_length_squared(constraint->velocity) + cz_length_squared(constraint->spin) > 0;
}
static inline bool cz_constraint_loads(const cz_constraint *constraint) {
    return cz_length_squared(constraint->traction) > 0;
}

// Sets a vector's components on the axes that are 1, and returns the change.
static inline cz_vec3 cz_set_on_axes(cz_vec3 *vector, cz_vec3 wanted, cz_vec3 axes) {
    const cz_vec3 change = cz_multiply(cz_sub(wanted, *vector), axes);
    *vector = cz_add(*vector, change);
    return change;
}

typedef struct cz_constrained_node {
    int node;
    bool held;
    double area;    // that the traction acts on
    cz_vec3 origin; // where it was at time 0
    cz_vec3 offset; // its displacement is where the constraint has taken `origin`, less this
} cz_constrained_node;

typedef struct cz_applied_constraint {
    cz_constraint constraint;
    CZ_ARRAY(cz_constrained_node) nodes;
    // On the body and about the zone's centre: sums over time since the last reading, and the
    // largest that any reading gave.
    cz_vec3 impulse, angular_impulse;
    double peak_force, peak_torque;
} cz_applied_constraint;

// All zeros is a body that nothing constrains.
typedef struct cz_constraints {
    CZ_ARRAY(cz_applied_constraint) list; // where two hold one axis of a node, the later wins
    cz_pose to_origin; // from the body's rest shape to where that matter was at time 0
    double rest_time;  // when the constraints' places fitted the rest shape with its preload
    double unread_time;
    int listed_nodes, listed_tets;
} cz_constraints;

void cz_constraints_free(cz_constraints *constraints);
// Lists the nodes of each constraint, unless the body has not cracked since that was last done.
void cz_constraints_update(cz_constraints *constraints, const cz_fem_body *body);

// Loads and holds the nodes as if within the step that has just ended at `time`. `measure` also
// reads the mean reactions since the last such call.
void cz_constraints_apply(cz_constraints *constraints, cz_fem_body *body, double time,
                          bool measure);
// A new array that tells for each node whether a constraint holds it at `time`.
bool *cz_constraints_held_nodes(const cz_constraints *constraints, const cz_fem_body *body,
                                double time);
// Raises the peaks to the sums over `duration`, and clears those.
void cz_constraints_read(cz_constraints *constraints, double duration);

#endif

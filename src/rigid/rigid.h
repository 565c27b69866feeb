// Rigid bodies that fly, collide and come to rest. Fragments are concave and start exactly
// touching, so contacts come from their true surfaces.
//
// A step has two halves, so that the caller can see an impact coming and take it over:
// cz_rigid_plan finds contacts, and cz_rigid_advance moves the bodies.
#ifndef CZ_RIGID_RIGID_H
#define CZ_RIGID_RIGID_H

#include "base/archive.h"
#include "collide/shape.h"
#include "math/integrator.h"
#include "math/pose.h"

#define CZ_FLOOR (-1) // in place of a body's id
#define CZ_NO_ANCHOR (-2)

typedef struct cz_rigid cz_rigid;

typedef struct cz_rigid_settings {
    cz_vec3 gravity;
    double floor; // height; NAN if there is none. It takes each body's friction and restitution.
    cz_integrator integrator;
} cz_rigid_settings;

typedef struct cz_rigid_body {
    const cz_shape *shape; // borrowed until the body is removed
    double mass;           // INFINITY for a static body
    cz_vec3 centre;        // of mass, in rest coordinates
    cz_mat3 inertia;       // about the centre, in rest coordinates
    double friction, static_friction, restitution;
    double strength; // in tension, at which the teeth of its cracks give way; 0 if they never do
    double crushing; // the pressure at which its corners do; likewise
    double play;     // see cz_rigid_loosen
    // Blows that reach it through other bodies are listed. If it is static, so are its impacts with
    // the floor and with static bodies of another `family`.
    bool fragile;
    int family; // shared by the pieces of one body
} cz_rigid_body;

cz_rigid *cz_rigid_create(const cz_rigid_settings *settings);
void cz_rigid_destroy(cz_rigid *rigid);
// It is restored into a new solver, whose bodies must then get their shapes back.
void cz_archive_rigid(cz_archive *archive, cz_rigid *rigid);
void cz_rigid_restore_shape(cz_rigid *rigid, int id, const cz_shape *shape);

// Ids count from 0 and are never used again. Removing a body wakes what touched it.
int cz_rigid_add(cz_rigid *rigid, const cz_rigid_body *body, const cz_motion *motion);
void cz_rigid_remove(cz_rigid *rigid, int id);
cz_motion cz_rigid_motion(const cz_rigid *rigid, int id);
bool cz_rigid_is_asleep(const cz_rigid *rigid, int id); // or static and standing
// For a free body that something outside the solver holds up. Any other is left as it is.
void cz_rigid_put_to_sleep(cz_rigid *rigid, int id);
// A static body keeps the velocity it is given, whatever it meets.
void cz_rigid_set_velocity(cz_rigid *rigid, int id, cz_vec3 velocity, cz_vec3 spin); // wakes it

// After its shape has been replaced, between two steps. Its mass properties stay.
void cz_rigid_reshape(cz_rigid *rigid, int id);
// Displaces a free body between two steps, by a second of this motion. Its velocity stays.
void cz_rigid_shift(cz_rigid *rigid, int id, const cz_motion *move);

// For a body that has just been added. Where it touches its family, the teeth of its cracks are
// worn already, by at least this share of the thinner one's thickness.
void cz_rigid_loosen(cz_rigid *rigid, int id, double play);

// The same for one that may have been there for long, and also where it touches other bodies.
void cz_rigid_crush(cz_rigid *rigid, int id, double play);

// The body meets none of a family for the next `duration` seconds.
void cz_rigid_let_through(cz_rigid *rigid, int id, int family, double duration);
bool cz_rigid_is_let_through(const cz_rigid *rigid, int id, int family);

// Makes free bodies the members of a compound, which has their momentum. With an `anchor`, a static
// body or CZ_FLOOR, it follows that instead.
void cz_rigid_join(cz_rigid *rigid, const int *ids, int count, int anchor);
// What lies up to this far from a member still bears on it once they part, until it slides off.
void cz_rigid_set_joint_width(cz_rigid *rigid, int id, double width);
// Frees all the members of the body's compound, and of those that it anchors. So does its removal.
void cz_rigid_part(cz_rigid *rigid, int id);
// A member keeps a velocity that it is given until the next plan, which shares that jolt out. The
// first tells whether a member of the body's compound has one; the second leaves them out.
bool cz_rigid_is_jolted(const cz_rigid *rigid, int id);
cz_motion cz_rigid_common_motion(const cz_rigid *rigid, int id);

// A bar between two bodies, which yields and in the end snaps.
typedef struct cz_tie {
    int ids[2], owner; // the last is the caller's
    cz_vec3 points[2]; // in each one's rest coordinates
    double diameter, strength;
    double first_length, length, longest;
    cz_vec3 force, torque; // on the first, in the last step
    bool snapped;
    // If this unit vector is set, it is a guide instead: it never yields, and keeps the points
    // level along that direction only. Its second body is CZ_FLOOR, whose point is in the world.
    cz_vec3 axis;
} cz_tie;

typedef CZ_ARRAY(cz_tie) cz_tie_array;

// The caller may change them before a plan, and must once it has removed one of their bodies.
cz_tie_array *cz_rigid_ties(cz_rigid *rigid);

// A contact as it stands now, in the world. The normal pushes a pair's a away from its b.
typedef struct cz_rigid_contact {
    cz_vec3 point, normal;
    double gap, closing_speed;
} cz_rigid_contact;

// Two bodies that touch, with the forces between them in their last step.
typedef struct cz_bearing {
    int a, b; // b may be CZ_FLOOR
    const cz_rigid_contact *contacts;
    const cz_vec3 *forces; // on a; those of an impact are left out
    int count;
} cz_bearing;

typedef CZ_ARRAY(cz_bearing) cz_bearing_array;

// For the end of a step: ordered by pair, asleep or not, and valid until the next plan.
cz_bearing_array cz_rigid_bearings(const cz_rigid *rigid);
// False once bodies have come or gone since that step.
bool cz_rigid_has_bearings(const cz_rigid *rigid);

// Two bodies that would meet within the planned step, or pass on the blow of others that would.
typedef struct cz_impact {
    cz_bearing pair;
    cz_rigid_contact contact; // the hardest
    double mass;              // the pair's effective mass there, along the normal
    // What passes between them if all the impacts of their island are stopped dead, and the index
    // of the impact that takes the most energy then.
    double impulse;
    int source;
    bool jammed; // bodies that nothing stops are closing in, so no impulse would be enough
} cz_impact;

typedef struct cz_rigid_step {
    double duration;
    const cz_impact *impacts; // ordered by pair; valid until the next change to the bodies
    int impact_count;
} cz_rigid_step;

// Plans a step of at most `longest` seconds. It moves nothing, and may be called again in place
// of cz_rigid_advance; after adding, removing or setting a body, it must be.
cz_rigid_step cz_rigid_plan(cz_rigid *rigid, double longest);
// Takes the planned step, or a first part of it.
void cz_rigid_advance(cz_rigid *rigid, double duration);

#endif

// Four contacts that share no body, and are relaxed at once. They hold only what a solve changes,
// in single precision; the bodies get the resulting impulses in double, which keeps their momenta.
#ifndef CZ_RIGID_BATCH_H
#define CZ_RIGID_BATCH_H

#include "math/floats.h"
#include "rigid/solver.h"

// Of a body's velocity since the solve began, as x, y, z and 0.
typedef struct cz_change {
    cz_floats linear, angular;
} cz_change;

// An impulse, with what is needed to extrapolate it.
typedef struct cz_batch_impulse {
    cz_floats3 value, before, trend;
} cz_batch_impulse;

typedef struct cz_batch_side {
    cz_change *changes[CZ_FLOAT_LANES];
    cz_floats3 arm;
    cz_floats inverse_mass;
    cz_floats3 diagonal, across; // of the inverse inertia: xx, yy, zz, and yz, zx, xy
} cz_batch_side;

// Each lane counts mass in its pair's reduced mass, so that chips and slabs stay in range.
typedef struct cz_batch {
    cz_batch_side a, b;
    cz_floats3 normal;
    cz_floats3 velocity, spin; // relative, when the solve began; less the least speed
    cz_floats friction, rolling_arm;
    cz_floats along, against, across, turning; // see cz_impulse_bounds
    cz_floats3 response; // the change of relative velocity for a unit impulse along the normal
    cz_floats normal_mass, tangent_mass, rolling_mass;
    cz_batch_impulse impulse, rolling;
    int count, prepared; // lanes

    cz_solver_patch *patches[CZ_FLOAT_LANES];
    cz_solver_contact *contacts[CZ_FLOAT_LANES];
} cz_batch;

// `idle` stands for the bodies of empty lanes, and stays zero.
void cz_batch_clear(cz_batch *batch, cz_change *idle);
// Its impulse and `rolling` are in the velocities of the patch's bodies already.
void cz_batch_add(cz_batch *batch, cz_solver_patch *patch, cz_solver_contact *contact,
                  cz_vec3 rolling, cz_change *of_a, cz_change *of_b);
// Carries the impulses on by a share of their trend, and relaxes each once. Returns the square of
// the largest change of speed that this made at a contact.
double cz_relax_batches(cz_batch *batches, int count, float momentum);
// Sets the impulses of the contacts, and adds to the rolling impulses of the patches.
void cz_batch_store(const cz_batch *batch);

#endif

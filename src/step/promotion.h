// Decides which impact is hard enough to promote a rigid fragment into finite elements.
#ifndef CZ_STEP_PROMOTION_H
#define CZ_STEP_PROMOTION_H

#include "world/state.h"

typedef struct cz_promotion {
    int fragment;          // -1 if nothing is promoted within the step
    int striker;           // a fragment or CZ_FLOOR; it may only pass on the blow of another
    cz_vec3 point, normal; // the normal points into the fragment
    double energy, speed;  // of the blow
    double stress_share;   // the bound on its stress, over its strength
    bool mutual;           // the striker is promoted too
    bool linked;           // bodies beyond the striker bring much of the blow, or back it up
    bool pinched;          // it takes far more impulse than would set it moving
    bool jammed;           // it cannot get out of the way of a striker that nothing stops
    double delay;          // how long the world can go on before that; 0 if it is time
    const cz_rigid_step *step;
    const cz_impact *impact; // of that step
} cz_promotion;

// The stress at which the fragment's weakest part cracks or yields.
double cz_world_strength(const cz_world *world, int id);
// What it takes at least to crack the fragment through, or to dent it visibly.
double cz_world_least_energy(const cz_world *world, int id);
// Whether the fragment is large enough to break, and its direction lets it.
bool cz_world_may_split(const cz_world *world, int id);
// Whether blows crack it between its cells instead, as they do if it has bars.
bool cz_world_breaks_in_cells(const cz_world *world, int id);
// The same, or whether it can fall into the pieces of its `cracks`.
bool cz_world_may_break(const cz_world *world, int id);
// Whether it may split, and an impact is hard enough to promote it.
bool cz_world_would_promote(const cz_world *world, int id, double speed, double energy);
// Whether it has broken off just now.
bool cz_world_is_parting(const cz_world *world, int id);
// Whether it is a large share of its body.
bool cz_world_is_large(const cz_world *world, int id);
// Whether the eye follows the fragment: it is large, and has not broken off
// just now. Such fragments are worth more care than debris.
bool cz_world_is_major(const cz_world *world, int id);
// Whether the fragment's stress is wanted for the report, even where it is too low to break it.
bool cz_world_is_measured(const cz_world *world, int id);

// Whether its animation pushes the fragment into something that cannot give way.
bool cz_world_is_driven_in(const cz_world *world, int id, const cz_impact *impact);

// How long the world can go on before the contact counts as closed; 0 if it does.
double cz_world_time_to_touch(const cz_world *world, int id, const cz_rigid_contact *contact);
// How long a load at this speed may take to cross the play between the fragment's skin and its
// tets.
double cz_world_time_to_take_up(const cz_world *world, int id, double speed);

// The first promotion by an impact of a planned step. The report learns how near the others came.
cz_promotion cz_world_next_promotion(cz_world *world, const cz_rigid_step *step);
// For a short while, no impact with this energy or less promotes the fragment.
void cz_world_cool_down(cz_world *world, int id, double energy);
// Notes that the fragment stayed whole under this energy, having reached `load` times its strength.
void cz_world_withstand(cz_world *world, int id, double energy, double load);

// The longest that a step with these impacts may be. A hard blow that a fragment has withstood is
// solved alone, since it may swing the other end down harder than the first.
double cz_world_wary_time(const cz_world *world, const cz_rigid_step *step);

#endif

// Bodies joined by contacts, which take a step together.
#ifndef CZ_RIGID_ISLAND_H
#define CZ_RIGID_ISLAND_H

#include "rigid/solver.h"
#include "rigid/state.h"

// A pair with the contacts that could close in this step.
typedef struct cz_link {
    cz_pair *pair;
    int contacts[CZ_MAX_CONTACTS]; // in the pair's manifold
    int count;
    bool bounces;
    double arrival_speeds[CZ_MAX_CONTACTS]; // of those that bounce, else 0

    // From cz_island_solve_impacts.
    double impulse;
    int hardest;                  // the contact, in the pair's manifold
    const struct cz_link *source; // NULL if the island has no impact that matters
    bool jammed;
} cz_link;

typedef struct cz_tie_link {
    cz_tie *tie;
    cz_impulse_bounds bounds;
} cz_tie_link;

// The solver's bodies match `bodies`, and its patches match `links` and then `ties`.
typedef struct cz_island {
    const int *bodies;
    cz_link **links;
    cz_tie_link *ties;
    int link_count, tie_count;
    cz_solver solver;
    bool loaded; // its patches have their contacts as they stand
} cz_island;

// Finds the impulses that would stop the island's impacts dead. Writes only to its links.
void cz_island_solve_impacts(const cz_rigid *rigid, cz_island *island, double duration);
// Writes only to the island's own bodies and pairs.
void cz_island_step(const cz_rigid *rigid, cz_island *island, double duration);

// rest.c
// After its step: lets an island sleep, or the still parts of a large one doze.
void cz_settle_island(const cz_rigid *rigid, const cz_island *island, bool supported, bool driven,
                      double duration);

// wear.c
// For the forces that it has just had.
void cz_wear_pair(const cz_rigid *rigid, cz_pair *pair);

// ties.c
bool cz_tie_is_active(const cz_rigid *rigid, const cz_tie *tie);

typedef enum cz_tie_use {
    CZ_TIES_AFRESH, // without a first guess
    CZ_TIES_GO_ON,  // from their last forces
    CZ_TIES_SPARE,  // with the strength that those have left
    CZ_TIES_IDLE    // they do nothing
} cz_tie_use;

// Sets up the patches of the island's ties. Returns whether a fixed body that moves has one.
bool cz_load_ties(const cz_rigid *rigid, const cz_island *island, double duration, cz_tie_use use);
// Keeps their forces. Returns whether a fixed body has one.
bool cz_record_ties(const cz_island *island, double duration);
// After the bodies have moved.
void cz_stretch_ties(const cz_rigid *rigid, const cz_island *island);

#endif

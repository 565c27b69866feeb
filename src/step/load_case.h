// The static stress of a rigid fragment under the forces that the rigid solver has found for it.
#ifndef CZ_STEP_LOAD_CASE_H
#define CZ_STEP_LOAD_CASE_H

#include "contact/boundary.h"
#include "world/state.h"

// A body that touches the fragment.
typedef struct cz_load {
    cz_bearing pair;
    int sign;    // times the pair's forces and normals gives those on the fragment
    int partner; // a fragment or CZ_FLOOR
} cz_load;

// Whether the partner keeps its place when the fragment bends: nothing moves it, or it lies below.
bool cz_load_supports(const cz_world *world, const cz_load *load);

// Adds the loads, and those of cloth and of a soft blow, to the forces on the nodes that they
// touch.
void cz_spread_loads(const cz_world *world, int id, const cz_boundary *boundary,
                     const cz_load *loads, int count, cz_vec3 *forces);

// How near the fragment is to cracking or to a visible dent, which it gets at 1. It is at most
// `bound`. Below `limit`, the stresses go to the report and the cache. Below 1, the fragment keeps
// the strain.
double cz_world_solve_load_case(cz_world *world, int id, const cz_load *loads, int count,
                                double bound, double limit);

#endif

// A fragment as a solid of finite elements, and the rigid things around it.
#ifndef CZ_WORLD_PROMOTED_H
#define CZ_WORLD_PROMOTED_H

#include "contact/obstacles.h"
#include "fracture/solid.h"
#include "world/state.h"

typedef struct cz_promoted {
    int fragment;
    cz_pose pose;    // from the fragment's rest coordinates to the solid's, which are the world's
    cz_solid *solid; // its source tets are those of the fragment's mesh
    int most_pieces; // that it may leave as
    double added_energy; // by a blow, for its pieces to part with
    bool displaced;      // visibly, so that its pieces start where they are and not in `pose`
} cz_promoted;

// Makes the unstrained solid of a rigid fragment, where it is and as it moves. The world does not
// change.
cz_promoted cz_world_promote(const cz_world *world, int id);

// What stands in for a soft or ductile material that is told to shatter: a ceramic of its density.
// Any other is returned as it is.
cz_material cz_brittle_stand_in(cz_material material);

// How the solid's matter is to differ from the fragment's.
typedef struct cz_tuning {
    double fragility;        // divides its strength and toughness
    const double *strengths; // multiply them, by tet of the fragment; may be NULL
    double mass_scale;       // multiplies its inertia
    bool brittle;            // it is to shatter, whatever it is made of
    bool unstrained;         // it starts without the strain of its lasting loads
} cz_tuning;

cz_promoted cz_world_promote_tuned(const cz_world *world, int id, cz_tuning tuning);
void cz_promoted_free(cz_promoted *promoted);

// The proxy's tet that a tet of the solid came from, and the same for all of them.
static inline int cz_promoted_proxy_tet(const cz_world *world, const cz_promoted *promoted,
                                        int tet) {
    return world->fragments.data[promoted->fragment]
        .tets.data[promoted->solid->body.source_tets[tet]];
}
cz_int_array cz_promoted_proxy_tets(const cz_world *world, const cz_promoted *promoted);

// Passes the solid's peak stresses and steps on to the cache and the report, and clears them.
void cz_world_record_stress(cz_world *world, const cz_promoted *promoted);
// The solid's mesh in the fragment's rest coordinates, and the proxy's tet for each of its tets.
cz_tetmesh cz_promoted_rest_mesh(const cz_world *world, const cz_promoted *promoted,
                                 cz_int_array *sources);

// The solid's tets with its nodes in place of its sites, so that the cracks are open; at rest.
// Those of a stiff solid stay closed while they are bridged.
cz_tetmesh cz_promoted_torn_mesh(const cz_promoted *promoted);

typedef struct cz_neighbours {
    CZ_ARRAY(cz_obstacle) obstacles;
    cz_int_array ids; // a fragment or CZ_FLOOR for each
    bool backed;      // the first lies against one that nothing moves, and so is like a wall
} cz_neighbours;

void cz_neighbours_free(cz_neighbours *neighbours);
// Adds a rigid fragment or the floor, unless it is there already, and returns its index.
int cz_neighbours_add(cz_neighbours *neighbours, const cz_world *world, int id);
// Gives each fragment the impulse that its obstacle has collected in `step` seconds. That is part
// of a soft blow which lasts for `blow`, unless this is 0.
void cz_neighbours_take_impulses(cz_world *world, const cz_neighbours *neighbours, double step,
                                 double blow);
// Adds the floor and every rigid fragment, other than the promoted ones, that reaches into `box`.
void cz_neighbours_gather(cz_neighbours *neighbours, const cz_world *world, cz_box box,
                          const cz_promoted *promoted, int promoted_count);

#endif

// How far a small, fast striker gets into a fragment, by Poncelet's law.
#ifndef CZ_STEP_PENETRATION_H
#define CZ_STEP_PENETRATION_H

#include "world/state.h"

typedef struct cz_penetration {
    cz_vec3 entry, path; // in the world; the second is a unit vector
    double calibre;      // the striker's width across its path
    double way;          // to the far side; 0 if it glances off
    double depth;        // that it reaches, which is the `way` if it gets through
    double speed;        // against the fragment
    double exit_speed;   // likewise; 0 if it stays inside
} cz_penetration;

// The pressure at which matter gives way under a small striker, or as one.
double cz_hardness(const cz_material *material);

// For a striker that is about to touch at `point`, where `normal` leads into the fragment.
cz_penetration cz_world_penetration(const cz_world *world, int id, int striker, cz_vec3 point,
                                    cz_vec3 normal);

// The velocity of a striker against a fragment at a point. The striker may be CZ_FLOOR.
cz_vec3 cz_world_approach(const cz_world *world, int id, int striker, cz_vec3 point);
// The width of a fragment across a path in the world.
double cz_world_calibre(const cz_world *world, int id, cz_vec3 path);

#endif

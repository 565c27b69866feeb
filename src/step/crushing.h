// Craters and bullet holes: what a small striker crushes where it hits, which is far below the
// mesh.
#ifndef CZ_STEP_CRUSHING_H
#define CZ_STEP_CRUSHING_H

#include "step/penetration.h"

typedef struct cz_crushing {
    int fragment, striker; // the first is -1 if nothing is crushed within the step
    cz_vec3 point, normal; // on the fragment, and into it
    double speed, mass;    // of the blow; the mass is the pair's effective one
    double volume;         // of the crater
    double waves; // the energy that it sends into the body, where the tets do not feel the striker
    bool spent;   // nothing is left of the blow for the rest of the body
    cz_penetration bore; // of the hole; its `depth` is 0 if there is none
    double delay;        // how long the world can go on before that; 0 if it is time
} cz_crushing;

// The first impact of a planned step that leaves a crater or a hole.
cz_crushing cz_world_next_crushing(const cz_world *world, const cz_rigid_step *step);

#endif

// The fibres that bridge a crack across the grain of wood: a hinge, until they have pulled out.
#ifndef CZ_WORLD_FIBRES_H
#define CZ_WORLD_FIBRES_H

#include "world/state.h"

#define CZ_FIBRE_TIE (-1) // as the owner of a tie. Guides count on down from it.

// Ties a fragment that has just broken off to the large pieces that it still touches.
void cz_world_bridge_cracks(cz_world *world, int id);
// Slows a piece of this fragment, which a slow load has broken. Wood gives way fibre by fibre, and
// not with the snap that finite elements give it.
void cz_give_way(const cz_world *world, int id, cz_motion *piece);
// Drops the fibres that have pulled out or lost a fragment. It must precede a plan of the rigid
// solver.
void cz_world_tend_fibres(cz_world *world);

#endif

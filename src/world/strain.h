// The strain that lasting loads keep in a rigid fragment. A solid that is made of it starts so.
#ifndef CZ_WORLD_STRAIN_H
#define CZ_WORLD_STRAIN_H

#include "world/promoted.h"

// Takes the fragment's strain this share of the way to that of its solid, which is `nearness` from
// cracking. `pose` leads from the fragment's rest coordinates to where the solid would lie
// unstrained. Returns the farthest that this moves a point.
double cz_strain_approach(cz_world *world, const cz_promoted *promoted, cz_pose pose,
                          double nearness, double share);
// A new array with where each node of the fragment's solid is in that strain, in rest coordinates.
cz_vec3 *cz_strain_positions(const cz_world *world, const cz_promoted *promoted);
// Gives a new solid the strain of its fragment.
void cz_strain_preload(const cz_world *world, cz_promoted *promoted);
// The share of its strength that the fragment has left for a blow.
double cz_strain_reserve(const cz_fragment *fragment);

#endif

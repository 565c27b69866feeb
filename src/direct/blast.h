// A blast acts in two parts, as in rock blasting: its shock cracks what is near, and its gas then
// throws the pieces. Both fade with the distance.
#ifndef CZ_DIRECT_BLAST_H
#define CZ_DIRECT_BLAST_H

#include "direct/piece_count.h"
#include "direct/shock.h"
#include "world/parcel.h"

typedef struct cz_blast {
    cz_vec3 position;
    double speed;
    double near, far; // it has its full strength up to the first distance, and none from the second
    double cover; // the usual depth of the matter that it is buried in, all of which its gas throws
                  // alike
    cz_mat3 relief; // the sum of d d^T over the ways out of that matter, the shortest most of all
    int body;       // the nearest
    bool enclosed;  // by that body, whose momenta it therefore keeps
    uint64_t seed;
} cz_blast;

// The share of its full speed that the gas gives.
double cz_blast_level(const cz_blast *blast, double distance);

// For a rigid fragment that is this near.
cz_shock cz_blast_shock(const cz_blast *blast, const cz_world *world, int id);
cz_aim cz_blast_aim(const cz_blast *blast, const cz_world *world, int id, double distance,
                    bool major);
// Whether the shock could crack anything that is this far from it.
bool cz_blast_cracks(const cz_blast *blast, double distance);

// What the gas adds to the velocity of each parcel, for the caller to free. A parcel without mass
// is sheltered.
cz_vec3 *cz_blast_kicks(const cz_blast *blast, const cz_world *world, const cz_parcel *parcels,
                        int count);

#endif

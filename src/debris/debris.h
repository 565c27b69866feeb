// All the chips and grains of a shot: they are thrown, stepped together, and written to the cache.
#ifndef CZ_DEBRIS_DEBRIS_H
#define CZ_DEBRIS_DEBRIS_H

#include "cache/writer.h"
#include "debris/chipping.h"
#include "debris/particle.h"
#include "material/material.h"

typedef struct cz_particle_key {
    int particle;
    cz_sample sample;
} cz_particle_key;

// All zeros is none.
typedef struct cz_debris {
    CZ_ARRAY(cz_particle) particles; // numbered as in the cache
    cz_vec3_array origins;           // by particle: where it was born
    cz_vec3_array points;            // of the chips' hulls
    CZ_ARRAY(cz_particle_key) keys;  // of the frame that is being baked
    cz_piles piles;
} cz_debris;

void cz_debris_free(cz_debris *debris);
void cz_archive_debris(cz_archive *archive, cz_debris *debris); // between frames

// Adds a particle, stores it in the cache and returns it. The record needs all but its radius and
// `chip`.
cz_particle *cz_debris_throw(cz_debris *debris, const cz_chip *chip, cz_particle_record record,
                             int parent, const cz_material *material, uint64_t seed,
                             cz_cache_writer *cache);
// Adds to the velocity of a particle.
void cz_debris_kick(cz_debris *debris, int index, cz_vec3 kick, double time);
// Fills in the surroundings' trees, `piles` and `points`, and reorders their bodies.
void cz_debris_step(cz_debris *debris, cz_surroundings *around);
// Gives the cache the motion since the last call, up to the `time` of a frame.
void cz_debris_store(cz_debris *debris, double time, cz_cache_writer *cache);

#endif

// Cuts the crater or the hole of a small striker out of a solid, and breaks what was in it into
// debris.
#ifndef CZ_DEBRIS_CRATER_H
#define CZ_DEBRIS_CRATER_H

#include "debris/chipping.h"

typedef struct cz_crater {
    cz_vec3 point, outward; // on the surface, and unit
    double volume;          // if that surface is flat
    double roughness;       // as of cracks
} cz_crater;

double cz_crater_depth(double volume);
double cz_crater_radius(double volume);

// Fills the empty `rest` with what is left of the closed `solid`, and appends the `debris`. False,
// with neither changed, if the crater would take nothing or cut the solid apart.
bool cz_cut_crater(const cz_surface *solid, const cz_crater *crater, const cz_chipping *how,
                   cz_surface *rest, cz_chip_array *debris);

typedef struct cz_bore {
    cz_vec3 entry, path; // on the surface, and unit
    double radius, length;
    double slant; // one over the cosine between the path and the surface's normal
    bool through; // else it ends inside
    bool spalls;  // it widens toward the far side, in wood only along the grain
} cz_bore;

// The same for the hole that a striker bores.
bool cz_cut_bore(const cz_surface *solid, const cz_bore *bore, const cz_chipping *how,
                 cz_surface *rest, cz_chip_array *debris);

#endif

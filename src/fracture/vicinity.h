// Finds the tets around a place in a cracked body, by going from face to face.
#ifndef CZ_FRACTURE_VICINITY_H
#define CZ_FRACTURE_VICINITY_H

#include "fracture/cracks.h"

// All but `cracks` may start as zero.
typedef struct cz_vicinity {
    const cz_cracks *cracks;
    cz_vec3 *centres; // by tet, or NULL: a mesh that may be remeshed cannot keep them
    double *edges;    // likewise
    cz_int_array visits;
    int visit;
    cz_int_array near; // the tets that the last search found
} cz_vicinity;

// One that keeps the centres.
cz_vicinity cz_vicinity_create(const cz_cracks *cracks);
void cz_vicinity_free(cz_vicinity *vicinity);

// Lists the `first` tet and those whose centres are within the radius. With `joined`, no crack is
// crossed.
void cz_vicinity_search(cz_vicinity *vicinity, int first, cz_vec3 centre, double radius,
                        bool joined);
// Whether the piece that the tet hangs in has this volume.
bool cz_piece_has_volume(cz_vicinity *vicinity, int tet, double volume);
// The mean stress within the radius, in the piece that the tet hangs in.
cz_sym3 cz_stress_around(cz_vicinity *vicinity, int tet, cz_vec3 centre, double radius);

// Whether so much has cracked that the solid rings with waves as short as its mesh can carry.
bool cz_is_ringing(const cz_cracks *cracks, double gauge);

#endif

// A solid that is cut along its cracks, where each crack face keeps the time at which it opened.
#ifndef CZ_SKIN_CRACK_TIMES_H
#define CZ_SKIN_CRACK_TIMES_H

#include "geom/curves.h"
#include "skin/cut.h"

typedef struct cz_timed_cut {
    const cz_surface *solid;
    const cz_curves *curves;
    cz_cut_options options;
    bool hairlines; // cracks inside a piece are kept
    // What the solid has become. Those from `first_chip` on may have come off the others' edges.
    const cz_surface *const *pieces;
    int piece_count, first_chip;
} cz_timed_cut;

typedef struct cz_timed_solid {
    cz_surface surface;    // the skin, and both faces of each crack, on shared points
    cz_int_array pieces;   // by triangle
    cz_double_array times; // by triangle; -INFINITY for the skin
} cz_timed_solid;

// Returns false, with nothing to free, if the curves do not divide the solid into those pieces.
bool cz_timed_solid_init(cz_timed_solid *timed, const cz_timed_cut *cut);
// For `pieces` that are cut already, whose triangles go up to each of the `ends`. A face that two
// share has the time of the nearest of the `openings`. Returns false likewise, if they are not
// closed.
bool cz_timed_solid_join(cz_timed_solid *timed, const cz_surface *pieces, const cz_int_array *ends,
                         const cz_curves *openings);
void cz_timed_solid_free(cz_timed_solid *timed);

// The closed surface of the pieces that are `held`, with slits for the cracks up to `time`. All
// cracks of the other pieces must be among those. Fills the empty `pieces`, by triangle.
cz_surface cz_solid_at_time(const cz_timed_solid *timed, double time, const bool *held,
                            double mouth, cz_int_array *pieces);

#endif

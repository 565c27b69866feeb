// Decides where a stressed body cracks.
#ifndef CZ_FRACTURE_FAILURE_H
#define CZ_FRACTURE_FAILURE_H

#include "fracture/star.h"

typedef struct cz_failure {
    cz_cracks *cracks;
    double least_volume; // of a piece
    double load;         // the highest mean tension at a node in the last test, over its strength
    // A new crack needs this share more than the strength. With INFINITY, none grows either.
    double reserve;
    cz_vec3_array guides; // see guides.h; empty but in a slow break
    cz_vec3 origin;       // of the last new crack
    double reach;         // nothing cracks further than this from the `origin`, which then stays
    CZ_ARRAY(struct cz_node_limits) limits;
    CZ_ARRAY(struct cz_candidate) candidates;
    cz_int_array tips; // beside the node that failed last
    cz_vicinity vicinity;
    // The cracks of a shell are curves. Both are NULL in any other solid.
    cz_wall_cracks *curves;
    cz_star *star;
    cz_curves openings; // of any other: a lone point for each cut, at its own time
    bool shocked;       // by a cue or a blast, whose stress is never taken for ringing
} cz_failure;

// A node's flaw follows from `seed` and its name. `names` has those of each source tet's corners.
cz_failure cz_failure_create(cz_cracks *cracks, double least_volume, uint64_t seed,
                             const cz_tet *names);
// `old` has the curves of all the cracks that the body has.
void cz_failure_use_curves(cz_failure *failure, const cz_curves *old, uint64_t seed);
// Takes in a change of the cracks' resistances.
void cz_failure_update(cz_failure *failure);
void cz_failure_free(cz_failure *failure);
void cz_archive_failure(cz_archive *archive, cz_failure *failure);

// Takes in that a contact crushes the solid with this force, around a node of the tet.
void cz_failure_crush(cz_failure *failure, int node, int tet, double force);
// Cracks the nodes that the step just measured has overloaded, the worst first.
void cz_failure_test(cz_failure *failure, double time);
// How near the step just measured has brought the worst node to cracking, which it does at 1.
double cz_failure_nearness(cz_failure *failure);

#endif

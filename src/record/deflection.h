// Shows the deflection of a slowly loaded fragment, which stays in the rigid solver.
#ifndef CZ_RECORD_DEFLECTION_H
#define CZ_RECORD_DEFLECTION_H

#include "skin/follow.h"
#include "world/promoted.h"

// All zeros shows nothing yet.
typedef struct cz_deflection {
    cz_tetmesh mesh;    // the solid's nodes at rest and its tets, when the skin was last cut
    double crack_area;  // then
    cz_surface surface; // that is shown, unbent and in rest coordinates
    bool drawn;         // the cache has that
    CZ_ARRAY(cz_anchor) anchors;
    cz_vec3_array offsets; // on the last frame
} cz_deflection;

void cz_deflection_free(cz_deflection *deflection);

static inline bool cz_deflection_shows(const cz_deflection *deflection) {
    return deflection->surface.points.count > 0;
}
// Cuts the skin to be shown, once the solid is visibly out of `pose`.
bool cz_deflection_begin(cz_deflection *deflection, cz_world *world, const cz_promoted *promoted,
                         cz_pose pose, cz_task *task);
// The skin that is shown, with the solid's nodes at these positions.
cz_surface cz_deflection_surface(const cz_deflection *deflection, const cz_vec3 *positions);
// Stores the solid's shape for the coming frame, if it is being shown.
void cz_deflection_store(cz_deflection *deflection, cz_world *world, const cz_promoted *promoted);
// The same at a frame. When the solid first bends visibly, or has cracked further, a fragment with
// a finer skin takes over from the promoted one.
bool cz_deflection_update(cz_deflection *deflection, cz_world *world, cz_promoted *promoted,
                          cz_task *task);

#endif

// What the cache is told of a deforming solid: its skin, cut where it has torn, and bent with it.
#ifndef CZ_RECORD_SKIN_BINDING_H
#define CZ_RECORD_SKIN_BINDING_H

#include "skin/embed.h"
#include "world/promoted.h"

// All zeros shows nothing yet.
typedef struct cz_skin_binding {
    cz_tetmesh mesh;          // the solid's nodes at rest and its tets, when the skin was last cut
    double crack_area;        // then
    int open_points;          // of the cracks, then
    cz_embedded_array pieces; // in the solid's coordinates
    cz_int_array ids;         // the fragment that shows each piece
} cz_skin_binding;

void cz_skin_binding_free(cz_skin_binding *binding);

// Replaces the promoted fragment by one that can bend.
bool cz_skin_binding_start(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                           cz_task *task);
// Offers the cache the solid's shape between two frames.
void cz_skin_binding_offer(const cz_skin_binding *binding, cz_world *world,
                           const cz_promoted *promoted);
// Stores the solid's shape for the frame at the world's time. If it has torn further, the skin is
// cut again and new fragments show it.
bool cz_skin_binding_update(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                            cz_task *task);
// Replaces what is shown by rigid fragments. Those of a stiff solid spring back to their rest
// shape; all others keep their present one for good.
bool cz_skin_binding_freeze(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                            cz_task *task);

#endif

// Cracks that part nothing, drawn as slits with two faces.
#ifndef CZ_SKIN_SLITS_H
#define CZ_SKIN_SLITS_H

#include "geom/surface.h"

// The appearance of a slit's faces while they share their points.
enum { CZ_SLIT = CZ_CRACK - 1 };
// Gives the two lips of each slit points of their own, and makes them cracks. They slide apart
// along the skin to the width `mouth`, or as far as hardly changes the volume.
void cz_part_lips(cz_surface *surface, double mouth);

// Drops the tiny shells and bubbles that crossing cracks leave. In opaque matter it also drops the
// cracks that are shells of their own, since they cannot be seen.
void cz_drop_specks(cz_surface *surface, bool opaque);

// The solid, still in one piece, with the cracks inside it as slits. Returns an empty surface if
// that cannot be done.
cz_surface cz_slit_solid(const cz_surface *solid, const cz_surface *cracks, double mouth);

#endif

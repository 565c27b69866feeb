// How one surface has moved to become another that need not have its points.
#ifndef CZ_GEOM_FLOW_H
#define CZ_GEOM_FLOW_H

#include "geom/surface.h"

// The move of each point of `from`. It is exact if both have the same triangles. Otherwise it is a
// smooth field that brings the surfaces together, and so misses a sliding that changes no shape.
cz_vec3_array cz_surface_flow(const cz_surface *from, const cz_surface *to);

#endif

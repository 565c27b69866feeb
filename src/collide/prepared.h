// The inside of a shape, for this module only.
#ifndef CZ_COLLIDE_PREPARED_H
#define CZ_COLLIDE_PREPARED_H

#include "collide/mesh.h"
#include "math/pose.h"

struct cz_shape {
    cz_box bounds;
    double thickness;
    bool has_parts;     // which may touch or overlap each other
    cz_vec3_array hull; // in rest coordinates
    double hull_error;
    cz_floats3 *hull_packs; // the same less `origin`, to choose among them; the last is repeated

    // The meshes lie along the shape's principal axes, where boxes fit a flat shard closely.
    cz_vec3 origin; // in rest coordinates, like the axes
    cz_mat3 axes;
    cz_contact_mesh exact, coarse; // `coarse` is empty if it would save nothing
    double coarse_error;
    cz_errand *borrower; // may be NULL
};

static inline cz_vec3 cz_shape_from_rest(const cz_shape *shape, cz_vec3 point) {
    return cz_mat3_apply_transposed(shape->axes, cz_sub(point, shape->origin));
}
static inline cz_vec3 cz_shape_to_rest(const cz_shape *shape, cz_vec3 point) {
    return cz_add(cz_mat3_apply(shape->axes, point), shape->origin);
}

// Of the hull, which must not be empty: the point with the least dot(direction, p).
cz_vec3 cz_shape_lowest_point(const cz_shape *shape, cz_vec3 direction);

// The coarse mesh, unless its error would show beside the partner.
const cz_contact_mesh *cz_shape_mesh_against(const cz_shape *shape, const cz_shape *partner);

#endif

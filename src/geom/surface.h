// Triangle surfaces, with what a renderer needs at each corner.
#ifndef CZ_GEOM_SURFACE_H
#define CZ_GEOM_SURFACE_H

#include "geom/attributes.h"
#include "math/box.h"
#include "math/mat3.h"

// Anticlockwise when seen from outside.
typedef struct cz_triangle {
    int points[3];
} cz_triangle;

typedef struct cz_corner {
    float normal[3]; // unit
    float uv[2];
} cz_corner;

#define CZ_CRACK (-1)

// Where nothing says otherwise, faces that meet at a sharper angle have a hard edge.
#define CZ_CREASE_ANGLE (40 * CZ_DEGREE)

// How a triangle looks. Positions are shared between triangles and this is not, so a UV seam or a
// hard edge does not open the surface.
typedef struct cz_face {
    cz_corner corners[3];
    int appearance; // index into the model's appearances, or CZ_CRACK
    int membership; // of face groups, as the model's catalogue numbers it; 0 is in none
} cz_face;

typedef CZ_ARRAY(cz_triangle) cz_triangle_array;

// All zeros is the empty surface.
typedef struct cz_surface {
    cz_vec3_array points;
    cz_triangle_array triangles;
    CZ_ARRAY(cz_face) faces;  // one a triangle, or none where only the shape matters
    cz_attributes attributes; // of the faces' corners
} cz_surface;

typedef CZ_ARRAY(cz_surface) cz_surface_array;

static inline cz_vec3 cz_surface_point(const cz_surface *surface, int triangle, int corner) {
    return surface->points.data[surface->triangles.data[triangle].points[corner]];
}
// Outward, and as long as the triangle's area.
static inline cz_vec3 cz_surface_area_normal(const cz_surface *surface, int triangle) {
    const cz_vec3 a = cz_surface_point(surface, triangle, 0);
    return cz_scale(cz_cross(cz_sub(cz_surface_point(surface, triangle, 1), a),
                             cz_sub(cz_surface_point(surface, triangle, 2), a)),
                    0.5);
}
static inline cz_vec3 cz_surface_triangle_centre(const cz_surface *surface, int triangle) {
    cz_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        sum = cz_add(sum, cz_surface_point(surface, triangle, k));
    return cz_scale(sum, 1.0 / 3);
}
static inline cz_box cz_surface_triangle_box(const cz_surface *surface, int triangle) {
    cz_box box = CZ_BOX_EMPTY;
    for (int k = 0; k < 3; k++)
        box = cz_box_include(box, cz_surface_point(surface, triangle, k));
    return box;
}
static inline cz_vec3 cz_corner_normal(const cz_corner *corner) {
    return cz_v3(corner->normal[0], corner->normal[1], corner->normal[2]);
}
static inline void cz_corner_set_normal(cz_corner *corner, cz_vec3 normal) {
    corner->normal[0] = (float)normal.x;
    corner->normal[1] = (float)normal.y;
    corner->normal[2] = (float)normal.z;
}
// Of corner `3 * triangle + k`. A set that the surface lacks reads as the first.
static inline const float *cz_surface_uv(const cz_surface *surface, int corner, int set) {
    return set > 0 && set <= surface->attributes.more_uv_sets
               ? cz_attributes_uv(&surface->attributes, corner, set)
               : surface->faces.data[corner / 3].corners[corner % 3].uv;
}

// Appends a face that looks in every way like one of `source`, which may be `surface`.
void cz_surface_copy_face(cz_surface *surface, const cz_surface *source, int triangle);
void cz_surface_copy_corner(cz_surface *surface, int corner, const cz_surface *source,
                            int source_corner);
// Gives a corner the look of the point with these weights in a triangle of `source`.
void cz_surface_mix_corner(cz_surface *surface, int corner, const cz_surface *source, int triangle,
                           const double weights[3]);
void cz_surface_drop_faces(cz_surface *surface); // and their attributes

void cz_surface_free(cz_surface *surface);
void cz_surface_array_free(cz_surface_array *surfaces); // and each surface
cz_surface cz_surface_copy(const cz_surface *surface);
// The listed triangles and the points they use.
cz_surface cz_surface_subset(const cz_surface *surface, const int *triangles, int count);
// Shares no points between the two. Both have faces, or neither has.
void cz_surface_append(cz_surface *surface, const cz_surface *other);

void cz_surface_flip_triangle(cz_surface *surface, int triangle); // keeps the corners' normals
// Moves each point to linear * point + offset. Normals follow, and a mirror keeps faces outward.
void cz_surface_transform(cz_surface *surface, cz_mat3 linear, cz_vec3 offset);
// Sets every corner's normal, smooth between faces that meet at under `crease_radians`. A surface
// without faces gets them, with appearance 0 and zero UVs.
void cz_surface_compute_normals(cz_surface *surface, double crease_radians);

cz_box cz_surface_bounds(const cz_surface *surface);
double cz_surface_area(const cz_surface *surface);
uint64_t cz_hash_point(cz_vec3 point); // of its bits
// Every edge is walked as often in one direction as in the other.
bool cz_surface_is_closed(const cz_surface *surface);
// Labels each triangle with its shell (triangles joined by points), and returns their number.
int cz_surface_shells(const cz_surface *surface, int *labels);

// Of the solid inside a closed surface, at unit density.
typedef struct cz_mass_properties {
    double volume;
    cz_vec3 centre;
    cz_mat3 inertia; // about the centre
} cz_mass_properties;

cz_mass_properties cz_surface_mass_properties(const cz_surface *surface);
double cz_surface_volume(const cz_surface *surface); // that alone, at a fraction of the cost
// A new array with the gradient of that volume by each point.
cz_vec3 *cz_surface_volume_gradients(const cz_surface *surface);

#endif

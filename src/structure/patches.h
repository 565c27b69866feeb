// The flat patches across which the parts of a structure are joined.
#ifndef CZ_STRUCTURE_PATCHES_H
#define CZ_STRUCTURE_PATCHES_H

#include "geom/bvh.h"
#include "math/pose.h"

typedef struct cz_patch {
    cz_vec3 centre, normal; // the normal points from the first part to the second
    cz_vec3 half_sides[2];  // of the rectangle that has its second moments
    double area;
    double width; // the mean distance between the parts
} cz_patch;

cz_patch cz_patch_moved(const cz_patch *patch, cz_pose pose);

// Triangles that add up to a patch. All zeros is the empty sum.
typedef struct cz_patch_sum {
    cz_vec3 origin, area_normal, moment;
    cz_sym3 second_moment;
    double area, volume;
} cz_patch_sum;

// The triangle faces the second part, which is `width` away.
void cz_patch_add(cz_patch_sum *sum, const cz_vec3 corners[3], double width);
cz_patch cz_patch_of(const cz_patch_sum *sum);

// A convex polygon. A triangle that is cut by a box and three more planes still fits.
typedef struct cz_convex_polygon {
    cz_vec3 corners[16];
    int count;
} cz_convex_polygon;

cz_convex_polygon cz_polygon_of_triangle(const cz_surface *surface, int triangle);
void cz_polygon_clip_to_box(cz_convex_polygon *polygon, cz_box box);

// A surface that may be joined to another.
typedef struct cz_joinable {
    cz_surface surface;
    cz_bvh bvh;
    cz_box box;
    double thickness;
    double grain;   // the longest that a patch on it may be, so that its pieces can share them out
    bool two_sided; // it has no inside
} cz_joinable;

// A patch with its outline, which runs anticlockwise about the normal and spans any notches.
typedef struct cz_facing {
    cz_patch patch;
    cz_convex_polygon outline;
} cz_facing;

typedef CZ_ARRAY(cz_facing) cz_facing_array;

// Appends the patches in which the two face each other across at most `reach`.
void cz_find_patches(const cz_joinable *first, const cz_joinable *second, double reach,
                     cz_facing_array *found);

#endif

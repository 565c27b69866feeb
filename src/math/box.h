// Axis-aligned boxes.
#ifndef CZ_MATH_BOX_H
#define CZ_MATH_BOX_H

#include "math/vec3.h"

typedef struct cz_box {
    cz_vec3 low, high;
} cz_box;

#define CZ_BOX_EMPTY ((cz_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline cz_box cz_box_union(cz_box a, cz_box b) {
    return (cz_box){
        {cz_min(a.low.x, b.low.x), cz_min(a.low.y, b.low.y), cz_min(a.low.z, b.low.z)},
        {cz_max(a.high.x, b.high.x), cz_max(a.high.y, b.high.y), cz_max(a.high.z, b.high.z)}};
}
static inline cz_box cz_box_include(cz_box box, cz_vec3 point) {
    return cz_box_union(box, (cz_box){point, point});
}
static inline cz_box cz_box_of_points(const cz_vec3 *points, int count) {
    cz_box box = CZ_BOX_EMPTY;
    for (int i = 0; i < count; i++)
        box = cz_box_include(box, points[i]);
    return box;
}
static inline cz_box cz_box_grow(cz_box box, double margin) {
    const cz_vec3 step = {margin, margin, margin};
    return (cz_box){cz_sub(box.low, step), cz_add(box.high, step)};
}
static inline cz_vec3 cz_box_size(cz_box box) {
    return cz_sub(box.high, box.low);
}
static inline cz_vec3 cz_box_centre(cz_box box) {
    return cz_lerp(box.low, box.high, 0.5);
}
static inline double cz_box_diagonal(cz_box box) {
    return cz_length(cz_box_size(box));
}
static inline double cz_box_longest_side(cz_box box) {
    const cz_vec3 size = cz_box_size(box);
    return cz_max(size.x, cz_max(size.y, size.z));
}
// Six branches that go either way would cost more than the comparisons that they save.
static inline bool cz_boxes_overlap(cz_box a, cz_box b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y) & (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}
static inline cz_vec3 cz_box_nearest(cz_box box, cz_vec3 point) {
    return cz_v3(cz_clamp(point.x, box.low.x, box.high.x), cz_clamp(point.y, box.low.y, box.high.y),
                 cz_clamp(point.z, box.low.z, box.high.z));
}
static inline double cz_box_distance_squared(cz_box box, cz_vec3 point) {
    return cz_distance_squared(point, cz_box_nearest(box, point));
}

#endif

// Four numbers of single precision at once. Every 64-bit CPU has registers of this width.
#ifndef CZ_MATH_FLOATS_H
#define CZ_MATH_FLOATS_H

#include "math/mat3.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { CZ_FLOAT_LANES = 4 };

typedef float cz_floats __attribute__((vector_size(16)));
typedef int cz_flags __attribute__((vector_size(16))); // what comparing them gives: -1 or 0

typedef struct cz_floats3 {
    cz_floats x, y, z;
} cz_floats3;

#define CZ_INLINE static inline __attribute__((always_inline))

CZ_INLINE cz_floats cz_f_all(double value) {
    return (cz_floats){(float)value, (float)value, (float)value, (float)value};
}
CZ_INLINE cz_floats cz_f_lane(cz_floats a, int lane) {
    return (cz_floats){a[lane], a[lane], a[lane], a[lane]};
}
CZ_INLINE cz_floats cz_f_select(cz_flags first, cz_floats a, cz_floats b) {
    return (cz_floats)((first & (cz_flags)a) | (~first & (cz_flags)b));
}
CZ_INLINE cz_floats cz_f_abs(cz_floats a) {
    return (cz_floats)((cz_flags)a & 0x7fffffff);
}

#ifdef __SSE__
#define cz_f_max _mm_max_ps
#define cz_f_min _mm_min_ps
#define cz_f_sqrt _mm_sqrt_ps
// A bit for each lane that is set.
CZ_INLINE unsigned cz_f_bits(cz_flags flags) {
    return (unsigned)_mm_movemask_ps((cz_floats)flags);
}
#else
CZ_INLINE cz_floats cz_f_max(cz_floats a, cz_floats b) {
    return cz_f_select(a > b, a, b);
}
CZ_INLINE cz_floats cz_f_min(cz_floats a, cz_floats b) {
    return cz_f_select(a < b, a, b);
}
CZ_INLINE cz_floats cz_f_sqrt(cz_floats a) {
    return (cz_floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
CZ_INLINE unsigned cz_f_bits(cz_flags flags) {
    return (unsigned)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

CZ_INLINE double cz_f_least(cz_floats a) {
    return cz_min(cz_min(a[0], a[1]), cz_min(a[2], a[3]));
}

CZ_INLINE cz_floats3 cz_f3_all(cz_vec3 value) {
    return (cz_floats3){cz_f_all(value.x), cz_f_all(value.y), cz_f_all(value.z)};
}
// One lane in all four.
CZ_INLINE cz_floats3 cz_f3_lane(const cz_floats3 *lanes, int lane) {
    return (cz_floats3){cz_f_lane(lanes->x, lane), cz_f_lane(lanes->y, lane),
                        cz_f_lane(lanes->z, lane)};
}
CZ_INLINE void cz_f3_set(cz_floats3 *lanes, int lane, cz_vec3 value) {
    lanes->x[lane] = (float)value.x;
    lanes->y[lane] = (float)value.y;
    lanes->z[lane] = (float)value.z;
}
CZ_INLINE cz_vec3 cz_f3_get(const cz_floats3 *lanes, int lane) {
    return cz_v3(lanes->x[lane], lanes->y[lane], lanes->z[lane]);
}

CZ_INLINE cz_floats3 cz_f3_add(cz_floats3 a, cz_floats3 b) {
    return (cz_floats3){a.x + b.x, a.y + b.y, a.z + b.z};
}
CZ_INLINE cz_floats3 cz_f3_sub(cz_floats3 a, cz_floats3 b) {
    return (cz_floats3){a.x - b.x, a.y - b.y, a.z - b.z};
}
CZ_INLINE cz_floats3 cz_f3_scale(cz_floats3 a, cz_floats factor) {
    return (cz_floats3){a.x * factor, a.y * factor, a.z * factor};
}
CZ_INLINE cz_floats cz_f3_dot(cz_floats3 a, cz_floats3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
CZ_INLINE cz_floats3 cz_f3_cross(cz_floats3 a, cz_floats3 b) {
    return (cz_floats3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif

// Vectors and tensors whose parts are the lanes of registers.h.
#ifndef CZ_FEM_WIDE_H
#define CZ_FEM_WIDE_H

#include "fem/registers.h"

typedef struct __attribute__((may_alias)) cz_wide_vec3 {
    cz_wide x, y, z;
} cz_wide_vec3;

typedef struct __attribute__((may_alias)) cz_wide_sym3 {
    cz_wide xx, yy, zz, xy, yz, zx;
} cz_wide_sym3;

typedef struct __attribute__((may_alias)) cz_wide_mat3 {
    cz_wide_vec3 x, y, z; // columns
} cz_wide_mat3;

CZ_WIDE cz_wide cz_wide_dot(cz_wide_vec3 a, cz_wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CZ_WIDE cz_wide_vec3 cz_wide_scale(cz_wide_vec3 a, cz_wide factor) {
    return (cz_wide_vec3){a.x * factor, a.y * factor, a.z * factor};
}

CZ_WIDE cz_wide_vec3 cz_wide_add_scaled(cz_wide_vec3 a, cz_wide_vec3 b, cz_wide factor) {
    return (cz_wide_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

CZ_WIDE cz_wide_vec3 cz_wide_cross(cz_wide_vec3 a, cz_wide_vec3 b) {
    return (cz_wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

CZ_WIDE cz_wide_vec3 cz_wide_apply(cz_wide_mat3 m, cz_wide_vec3 v) {
    return (cz_wide_vec3){m.x.x * v.x + m.y.x * v.y + m.z.x * v.z,
                          m.x.y * v.x + m.y.y * v.y + m.z.y * v.z,
                          m.x.z * v.x + m.y.z * v.y + m.z.z * v.z};
}

CZ_WIDE cz_wide_mat3 cz_wide_multiply(cz_wide_mat3 a, cz_wide_mat3 b) {
    return (cz_wide_mat3){cz_wide_apply(a, b.x), cz_wide_apply(a, b.y), cz_wide_apply(a, b.z)};
}

// The transpose of each lane's matrix.
CZ_WIDE cz_wide_mat3 cz_wide_flip(cz_wide_mat3 m) {
    return (cz_wide_mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

CZ_WIDE cz_wide_mat3 cz_wide_plus_identity(cz_wide_mat3 m) {
    m.x.x += 1;
    m.y.y += 1;
    m.z.z += 1;
    return m;
}

CZ_WIDE cz_wide_mat3 cz_wide_mat3_scale(cz_wide_mat3 m, cz_wide factor) {
    return (cz_wide_mat3){cz_wide_scale(m.x, factor), cz_wide_scale(m.y, factor),
                          cz_wide_scale(m.z, factor)};
}

CZ_WIDE cz_wide_mat3 cz_wide_mat3_add_scaled(cz_wide_mat3 a, cz_wide_mat3 b, cz_wide factor) {
    return (cz_wide_mat3){cz_wide_add_scaled(a.x, b.x, factor),
                          cz_wide_add_scaled(a.y, b.y, factor),
                          cz_wide_add_scaled(a.z, b.z, factor)};
}

CZ_WIDE void cz_wide_vec3_put(cz_wide_vec3 *target, cz_wide_vec3 value, int part) {
    cz_wide_put(&target->x, value.x, part);
    cz_wide_put(&target->y, value.y, part);
    cz_wide_put(&target->z, value.z, part);
}

// The sum of the squares of the entries.
CZ_WIDE cz_wide cz_wide_mat3_square(cz_wide_mat3 m) {
    return cz_wide_dot(m.x, m.x) + cz_wide_dot(m.y, m.y) + cz_wide_dot(m.z, m.z);
}

// The derivative of the determinant.
CZ_WIDE cz_wide_mat3 cz_wide_cofactors(cz_wide_mat3 m) {
    return (cz_wide_mat3){cz_wide_cross(m.y, m.z), cz_wide_cross(m.z, m.x),
                          cz_wide_cross(m.x, m.y)};
}

CZ_WIDE cz_wide_mat3 cz_wide_full(cz_wide_sym3 s) {
    return (cz_wide_mat3){{s.xx, s.xy, s.zx}, {s.xy, s.yy, s.yz}, {s.zx, s.yz, s.zz}};
}

// Of a matrix that is known to be symmetric; the work on its other half is optimised away.
CZ_WIDE cz_wide_sym3 cz_wide_half(cz_wide_mat3 m) {
    return (cz_wide_sym3){m.x.x, m.y.y, m.z.z, m.x.y, m.y.z, m.z.x};
}

CZ_WIDE cz_wide_sym3 cz_wide_symmetric_part(cz_wide_mat3 m) {
    return (cz_wide_sym3){
        m.x.x, m.y.y, m.z.z, 0.5 * (m.x.y + m.y.x), 0.5 * (m.y.z + m.z.y), 0.5 * (m.z.x + m.x.z)};
}

CZ_WIDE cz_wide_sym3 cz_wide_sym3_scale(cz_wide_sym3 s, cz_wide factor) {
    return (cz_wide_sym3){s.xx * factor, s.yy * factor, s.zz * factor,
                          s.xy * factor, s.yz * factor, s.zx * factor};
}

// a s + b t
CZ_WIDE cz_wide_sym3 cz_wide_sym3_mix(cz_wide a, cz_wide_sym3 s, cz_wide b, cz_wide_sym3 t) {
    return (cz_wide_sym3){a * s.xx + b * t.xx, a * s.yy + b * t.yy, a * s.zz + b * t.zz,
                          a * s.xy + b * t.xy, a * s.yz + b * t.yz, a * s.zx + b * t.zx};
}

CZ_WIDE cz_wide cz_wide_trace(cz_wide_sym3 s) {
    return s.xx + s.yy + s.zz;
}

// s + amount I
CZ_WIDE cz_wide_sym3 cz_wide_shift(cz_wide_sym3 s, cz_wide amount) {
    return (cz_wide_sym3){s.xx + amount, s.yy + amount, s.zz + amount, s.xy, s.yz, s.zx};
}

CZ_WIDE cz_wide_sym3 cz_wide_deviator(cz_wide_sym3 s) {
    return cz_wide_shift(s, cz_wide_trace(s) * (cz_real)(-1.0 / 3));
}

// The sum of the squares of all nine entries.
CZ_WIDE cz_wide cz_wide_sym3_square(cz_wide_sym3 s) {
    return s.xx * s.xx + s.yy * s.yy + s.zz * s.zz + 2 * (s.xy * s.xy + s.yz * s.yz + s.zx * s.zx);
}

// The largest eigenvalue. The deviator's is 2 p cos(acos(c) / 3), which a cubic in
// sqrt((1 + c) / 2) gives to 0.1%.
CZ_WIDE cz_wide cz_wide_largest(cz_wide_sym3 tensor) {
    const cz_wide zero = {0};
    const cz_wide_sym3 d = cz_wide_deviator(tensor);
    const cz_wide p_squared = cz_wide_sym3_square(d) * (cz_real)(1.0 / 6) + CZ_TINY;
    const cz_wide p = cz_wide_sqrt(p_squared);
    const cz_wide determinant = d.xx * (d.yy * d.zz - d.yz * d.yz) -
                                d.xy * (d.xy * d.zz - d.yz * d.zx) +
                                d.zx * (d.xy * d.yz - d.yy * d.zx);
    const cz_wide s = cz_wide_sqrt(cz_wide_max(0.5 + 0.25 * determinant / (p * p_squared), zero));
    return cz_wide_trace(tensor) * (cz_real)(1.0 / 3) +
           p * (1 + s * ((cz_real)1.15470 + s * ((cz_real)-0.19828 + s * (cz_real)0.04358)));
}

// The same, or 0 if none is positive.
CZ_WIDE cz_wide cz_wide_tension(cz_wide_sym3 tensor) {
    return cz_wide_max(cz_wide_largest(tensor), (cz_wide){0});
}

#endif

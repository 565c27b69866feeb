// The wall element on a block of tets. wall_element.c has its scalar twin.
#ifndef CZ_FEM_WALL_LANES_H
#define CZ_FEM_WALL_LANES_H

#include "fem/lanes.h"
#include "fem/wall_element.h"
#include "material/tuning.h"

#ifdef CZ_SINGLE
typedef cz_single_walls cz_lane_walls;
#else
typedef cz_wall_block cz_lane_walls;
#endif

CZ_WIDE cz_wide_vec3 cz_wall_normal(const cz_lane_walls *wall) {
    return *(const cz_wide_vec3 *)wall->normal;
}

// s + a b^T + b a^T
CZ_WIDE cz_wide_sym3 cz_wide_add_pair(cz_wide_sym3 s, cz_wide_vec3 a, cz_wide_vec3 b) {
    return (cz_wide_sym3){s.xx + 2 * a.x * b.x,         s.yy + 2 * a.y * b.y,
                          s.zz + 2 * a.z * b.z,         s.xy + a.x * b.y + a.y * b.x,
                          s.yz + a.y * b.z + a.z * b.y, s.zx + a.z * b.x + a.x * b.z};
}

// The b for which s + n b^T + b n^T is the part of s in the plane across n, plus `extra` n n^T.
CZ_WIDE cz_wide_vec3 cz_flattening(cz_wide_sym3 s, cz_wide_vec3 n, cz_wide extra) {
    const cz_wide_vec3 across = cz_wide_apply(cz_wide_full(s), n);
    const cz_wide share = 0.5 * (cz_wide_dot(across, n) + extra);
    return (cz_wide_vec3){n.x * share - across.x, n.y * share - across.y, n.z * share - across.z};
}

CZ_WIDE cz_wide_sym3 cz_along_wall(cz_wide_sym3 s, cz_wide_vec3 n, cz_wide extra) {
    return cz_wide_add_pair(s, n, cz_flattening(s, n, extra));
}

// A tet's M takes two quads.
enum { CZ_MEMBRANE_WIDES = 2 / CZ_WIDE_QUADS };

CZ_WIDE void cz_store_membranes(cz_wide *membranes, int block, cz_wide_sym3 m) {
    cz_wide first[4] = {m.xx, m.yy, m.zz, m.xy}, second[4] = {m.yz, m.zx, {0}, {0}};
    cz_wide_transpose(first);
    cz_wide_transpose(second);
    cz_quad *quads = (cz_quad *)membranes + 2 * (ptrdiff_t)block * CZ_WIDE_LANES;
#pragma GCC unroll 8
    for (ptrdiff_t lane = 0; lane < CZ_WIDE_LANES; lane++) {
        quads[2 * lane] = cz_quad_of_lane(first, (int)lane);
        quads[2 * lane + 1] = cz_quad_of_lane(second, (int)lane);
    }
}

// The weighted sum of each tet's M and its partners'.
CZ_WIDE cz_wide_sym3 cz_mix_membranes(const cz_lane_walls *wall, const cz_wide *membranes,
                                      int block) {
    cz_quad quads[2][CZ_WIDE_LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < CZ_WIDE_LANES; lane++) {
        cz_wide sums[CZ_MEMBRANE_WIDES];
#pragma GCC unroll 2
        for (int k = 0; k < CZ_MEMBRANE_WIDES; k++) {
            sums[k] = membranes[CZ_MEMBRANE_WIDES * ((ptrdiff_t)block * CZ_WIDE_LANES + lane) + k] *
                      cz_wide_of(wall->own[lane]);
#pragma GCC unroll 3
            for (int i = 0; i < CZ_WALL_LINKS; i++)
                sums[k] += membranes[CZ_MEMBRANE_WIDES * (ptrdiff_t)wall->partners[i][lane] + k] *
                           cz_wide_of(wall->links[i][lane]);
        }
        quads[0][lane] = cz_quad_in(sums, 0);
        quads[1][lane] = cz_quad_in(sums, 1);
    }
    cz_wide first[4], second[4];
    cz_rows_of_quads(quads[0], first);
    cz_rows_of_quads(quads[1], second);
    return (cz_wide_sym3){first[0], first[1], first[2], first[3], second[0], second[1]};
}

// The stress of the sheets and the core, over 2 mu. `thinning` is lambda / (lambda + 2 mu).
CZ_WIDE cz_wide_sym3 cz_wall_stress(const cz_lane_walls *wall, cz_wide_sym3 strain,
                                    cz_wide_sym3 mix, cz_wide thinning) {
    const cz_wide_vec3 n = cz_wall_normal(wall), across = cz_wide_apply(cz_wide_full(strain), n);
    const cz_wide stretch = cz_wide_dot(across, n), shear = cz_wide_load(wall->shear),
                  play = cz_wide_of((cz_real)CZ_WALL_PLAY);
    const cz_wide excess = stretch - cz_wide_max(-play, cz_wide_min(stretch, play));
    const cz_wide pull =
        (cz_wide_load(wall->soft) - 2 * shear) * stretch + cz_wide_load(wall->hard) * excess;
    const cz_wide weight = cz_wide_load(wall->own) + cz_wide_load(wall->links[0]) +
                           cz_wide_load(wall->links[1]) + cz_wide_load(wall->links[2]),
                  swelling = (cz_real)CZ_WALL_SWELLING_LINK * cz_wide_trace(mix) +
                             (cz_real)(1 - CZ_WALL_SWELLING_LINK) * weight *
                                 (cz_wide_trace(strain) - stretch);
    const cz_wide_sym3 sheet = cz_wide_shift(mix, thinning * swelling);
    return cz_wide_add_pair(sheet, n,
                            cz_wide_add_scaled(cz_flattening(sheet, n, pull), across, shear));
}

// The same for a block of a slab, which has neither links nor a core.
CZ_WIDE cz_wide_sym3 cz_slab_stress(const cz_lane_walls *wall, cz_wide_sym3 strain,
                                    cz_wide thinning) {
    const cz_wide_vec3 n = cz_wall_normal(wall);
    const cz_wide swelling =
        thinning * (cz_wide_trace(strain) - cz_wide_dot(cz_wide_apply(cz_wide_full(strain), n), n));
    return cz_wide_sym3_scale(cz_wide_shift(cz_along_wall(strain, n, -swelling), swelling),
                              cz_wide_load(wall->own));
}

// The strain that gives the stress which counts against the strength, by Hooke's law.
CZ_WIDE cz_wide_sym3 cz_wall_gauged_strain(const cz_lane_walls *wall, cz_wide_sym3 strain,
                                           cz_wide thinning) {
    const cz_wide_vec3 n = cz_wall_normal(wall);
    const cz_wide along =
        cz_wide_trace(strain) - cz_wide_dot(cz_wide_apply(cz_wide_full(strain), n), n);
    return cz_wide_sym3_mix(1 - cz_wide_load(wall->share), strain, cz_wide_load(wall->sheet),
                            cz_along_wall(strain, n, -thinning * along));
}

#endif

// Snapping, and the integer arithmetic behind the exact predicates.
#include "geom/exact.h"

__extension__ typedef unsigned __int128 limb_pair;

cz_exact_grid cz_exact_grid_create(cz_box bounds) {
    const double side = cz_box_longest_side(bounds);
    return (cz_exact_grid){cz_box_centre(bounds), side > 0 ? CZ_EXACT_RANGE / side : 1};
}

cz_vec3 cz_exact_snap(cz_exact_grid grid, cz_vec3 point, double stride) {
    const cz_vec3 steps = cz_scale(cz_sub(point, grid.centre), grid.steps_per_length / stride);
    return cz_scale(cz_v3(rint(steps.x), rint(steps.y), rint(steps.z)), stride);
}

cz_passage cz_exact_passage(cz_vec3 from, cz_vec3 to, const cz_vec3 triangle[3]) {
    int left = 0, right = 0;
    for (int k = 0; k < 3; k++) {
        const int side = cz_exact_side(from, to, triangle[k], triangle[(k + 1) % 3]);
        left += side > 0;
        right += side < 0;
        if (left && right)
            return CZ_MISSES;
    }
    return left + right == 3 ? CZ_PIERCES : CZ_GRAZES;
}

cz_wide cz_wide_from(cz_int128 value) {
    cz_wide wide = {{(uint64_t)value, (uint64_t)((limb_pair)value >> 64)}};
    for (int i = 2; i < CZ_WIDE_LIMBS; i++)
        wide.limbs[i] = value < 0 ? UINT64_MAX : 0;
    return wide;
}

cz_wide cz_wide_add(cz_wide a, cz_wide b) {
    limb_pair carry = 0;
    for (int i = 0; i < CZ_WIDE_LIMBS; i++) {
        carry += (limb_pair)a.limbs[i] + b.limbs[i];
        a.limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
    return a;
}

cz_wide cz_wide_negate(cz_wide a) {
    bool carry = true;
    for (int i = 0; i < CZ_WIDE_LIMBS; i++) {
        a.limbs[i] = ~a.limbs[i] + carry;
        carry &= a.limbs[i] == 0;
    }
    return a;
}

// Drops the sign, and returns the count of limbs that are left.
static int take_size(cz_wide *a, bool *negative) {
    if (a->limbs[CZ_WIDE_LIMBS - 1] >> 63) {
        *a = cz_wide_negate(*a);
        *negative = !*negative;
    }
    int count = CZ_WIDE_LIMBS;
    while (count > 0 && a->limbs[count - 1] == 0)
        count--;
    return count;
}

// Most factors fill only two or three limbs.
cz_wide cz_wide_multiply(cz_wide a, cz_wide b) {
    bool negative = false;
    const int a_count = take_size(&a, &negative), b_count = take_size(&b, &negative);
    cz_wide product = {{0}};
    for (int i = 0; i < a_count; i++) {
        limb_pair carry = 0;
        for (int j = 0; j <= b_count && i + j < CZ_WIDE_LIMBS; j++) {
            carry += (limb_pair)a.limbs[i] * b.limbs[j] + product.limbs[i + j];
            product.limbs[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
    return negative ? cz_wide_negate(product) : product;
}

int cz_wide_sign(cz_wide a) {
    if (a.limbs[CZ_WIDE_LIMBS - 1] >> 63)
        return -1;
    for (int i = 0; i < CZ_WIDE_LIMBS; i++)
        if (a.limbs[i])
            return 1;
    return 0;
}

double cz_wide_to_double(cz_wide a) {
    const int sign = cz_wide_sign(a);
    const cz_wide size = sign < 0 ? cz_wide_negate(a) : a;
    double value = 0;
    for (int i = CZ_WIDE_LIMBS - 1; i >= 0; i--)
        value = value * 0x1p64 + (double)size.limbs[i];
    return sign * value;
}

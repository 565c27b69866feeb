// What the kernels of the two large-strain elements share.
#ifndef CZ_FEM_LARGE_LANES_H
#define CZ_FEM_LARGE_LANES_H

#include "fem/lanes.h"
#include "fem/large_state.h"

// Only the nodes keep volume, so a tet could be flattened while its neighbours swell. Below this
// share of its volume it pushes back on its own, with an energy in (this - J)^2 / 2.
#define CZ_CRUSHED_VOLUME 0.5

// The derivative of that energy by J.
CZ_WIDE cz_wide cz_crushing(cz_wide volume_ratio) {
    return cz_wide_min(volume_ratio - CZ_CRUSHED_VOLUME, (cz_wide){0});
}

// Sends a vector from each tet to its four nodes. It is row `row` of the `rows` that each slot has.
CZ_WIDE void cz_send_to_nodes(const cz_tet_block *block, cz_wide_vec3 vector, cz_wide *sums,
                              ptrdiff_t rows, int row) {
    cz_wide lanes[4] = {vector.x, vector.y, vector.z, {0}};
    cz_wide_transpose(lanes);
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const int *slots = block->slot_offsets[k];
        *cz_item_at(sums + row, slots[0] * rows) += lanes[0];
        *cz_item_at(sums + row, slots[1] * rows) += lanes[1];
        *cz_item_at(sums + row, slots[2] * rows) += lanes[2];
        *cz_item_at(sums + row, slots[3] * rows) += lanes[3];
    }
}

// Takes what was sent to a block of nodes out of the slots, and returns its weighted mean.
CZ_WIDE cz_wide_vec3 cz_receive_at_nodes(const cz_fem_body *body, int block, ptrdiff_t rows,
                                         int row) {
    cz_wide *sums = cz_wide_at(body->large->sums), lanes[4] = {0};
    const int count = cz_min_int(CZ_LANES, body->nodes.count - block * CZ_LANES);
    for (int lane = 0; lane < count; lane++)
        for (int slot = body->nodes.data[block * CZ_LANES + lane].first_slot; slot >= 0;
             slot = body->slots.data[slot].next) {
            lanes[lane] += sums[slot * rows + row];
            sums[slot * rows + row] = (cz_wide){0};
        }
    cz_wide_transpose(lanes);
    const cz_wide weight = *cz_wide_at(body->large->nodes[block].weight);
    return cz_wide_scale((cz_wide_vec3){lanes[0], lanes[1], lanes[2]},
                         1 / cz_wide_select(cz_wide_positive(weight), weight, cz_wide_of(1)));
}

typedef struct cz_reply {
    cz_wide_vec3 vector;
    cz_wide extra;
} cz_reply;

CZ_WIDE void cz_reply_to_tets(cz_wide *replies, int block, cz_reply reply, ptrdiff_t rows,
                              int row) {
    cz_wide lanes[4] = {reply.vector.x, reply.vector.y, reply.vector.z, reply.extra};
    cz_wide_transpose(lanes);
#pragma GCC unroll 4
    for (int lane = 0; lane < CZ_LANES; lane++)
        replies[(block * CZ_LANES + lane) * rows + row] = lanes[lane];
}

// The mean of the replies of each tet's four nodes.
CZ_WIDE cz_reply cz_receive_at_tets(const cz_tet_block *block, const cz_wide *replies,
                                    ptrdiff_t rows, int row) {
    cz_wide lanes[4];
#pragma GCC unroll 4
    for (int lane = 0; lane < CZ_LANES; lane++)
        lanes[lane] = 0.25 * (*cz_item_at(replies + row, block->node_offsets[0][lane] * rows) +
                              *cz_item_at(replies + row, block->node_offsets[1][lane] * rows) +
                              *cz_item_at(replies + row, block->node_offsets[2][lane] * rows) +
                              *cz_item_at(replies + row, block->node_offsets[3][lane] * rows));
    cz_wide_transpose(lanes);
    return (cz_reply){{lanes[0], lanes[1], lanes[2]}, lanes[3]};
}

// Stores the nodes' swelling for this J - 1, and returns its change since the last step.
CZ_WIDE cz_wide cz_update_swelling(cz_large_nodes *nodes, cz_wide dilation) {
    cz_wide *slack = cz_wide_at(nodes->slack), *swelling = cz_wide_at(nodes->swelling);
    const cz_wide before = *swelling;
    *slack =
        cz_wide_select(cz_wide_positive(*cz_wide_at(nodes->regrouped)), dilation - before, *slack);
    *swelling = dilation - *slack;
    *cz_wide_at(nodes->regrouped) = (cz_wide){0};
    return *swelling - before;
}

// The factor by which the squares of the areas of each tet's faces have grown, in sum. The
// stiffness of its volume grows alike, and so stays finite when it is crushed.
CZ_WIDE cz_wide cz_face_growth(const cz_tet_block *block, cz_wide_mat3 cofactors) {
    const cz_wide_vec3 *g = (const cz_wide_vec3 *)block->gradients;
    const cz_wide_mat3 rest = {g[0], g[1], g[2]}, now = cz_wide_multiply(cofactors, rest);
    const cz_wide_vec3 ones = {cz_wide_of(1), cz_wide_of(1), cz_wide_of(1)};
    const cz_wide_vec3 rest_first = cz_wide_apply(rest, ones), first = cz_wide_apply(now, ones);
    return (cz_wide_mat3_square(now) + cz_wide_dot(first, first)) /
           (cz_wide_mat3_square(rest) + cz_wide_dot(rest_first, rest_first) + 1e-60);
}

// The strain that counts against `tear_strain`, as a tensor and its largest eigenvalue.
typedef struct cz_tearing {
    cz_wide_sym3 tensor;
    cz_wide largest;
    cz_wide strain; // `largest`, but whether or not the tet is in tension
} cz_tearing;

// Raises the peaks that peaks.h reads.
CZ_WIDE void cz_gauge_peaks(const cz_fem_body *body, int block, cz_wide tension, cz_wide strain) {
    cz_large_gauges *gauges = &body->large->gauges[block];
    cz_wide stress = tension;
    if (body->field.element == CZ_DUCTILE) {
        const cz_wide_sym3 shear = cz_wide_deviator(*(cz_wide_sym3 *)gauges->stress);
        stress = cz_wide_select(cz_wide_positive(*cz_wide_at(gauges->cracks)), tension,
                                cz_wide_sqrt(1.5 * cz_wide_sym3_square(shear)));
    }
    cz_wide *peak_stress = cz_wide_at(gauges->peak_stress),
            *peak_strain = cz_wide_at(body->peak_strains) + block;
    *peak_stress = cz_wide_max(*peak_stress, stress);
    *peak_strain = cz_wide_max(*peak_strain, strain);
}

// Stores a block's stress and failure stress, and returns the tension that its nodes gather.
// Failure goes by the stress or by the tearing strain, whichever is nearer its limit.
CZ_WIDE cz_wide cz_gauge_failure(const cz_fem_body *body, int block, cz_wide_sym3 stress,
                                 cz_tearing tearing) {
    cz_large_gauges *gauges = &body->large->gauges[block];
    *(cz_wide_sym3 *)gauges->stress = stress;
    if (cz_length_squared(body->field.grain) > 0)
        stress = cz_weigh_by_grain(stress, body->field.grain,
                                   cz_wide_sqrt(*cz_wide_at(gauges->anisotropy)));
    const cz_wide zero = {0}, cracks = *cz_wide_at(gauges->cracks),
                  tears = *cz_wide_at(gauges->tears);
    const cz_wide principal = cz_wide_tension(stress);
    const cz_wide by_stress = cracks * principal, by_strain = tears * tearing.largest;
    cz_gauge_peaks(body, block, principal, tearing.strain);
    const cz_wide_mask stressed = cz_wide_less(by_strain, by_stress);
    *(cz_wide_sym3 *)gauges->failure_stress =
        cz_wide_sym3_mix(cz_wide_select(stressed, cracks, zero), stress,
                         cz_wide_select(stressed, zero, tears), tearing.tensor);
    cz_wide *peak = cz_wide_at(body->peak_stresses + (ptrdiff_t)block * CZ_LANES);
    const cz_wide tension = cz_wide_max(by_stress, by_strain);
    *peak = cz_wide_max(*peak, tension);
    return tension * *cz_wide_at(body->blocks[block].volume);
}

#endif

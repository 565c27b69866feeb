// The element of soft solids. Each node takes the mean F of its tets, and gives it the stable
// neo-Hookean energy (Smith, de Goes and Kim 2018)
//
//   W = mu (|F|^2 - 3) / 2 - mu (J - 1) + (lambda + mu) (J - 1)^2 / 2
//
// There are several times fewer nodes than tets, so neither volume nor bending locks. Some motions
// leave every mean unchanged; the energy alpha mu |F of a tet - F of its node|^2 / 2 holds those
// (after Puso and Solberg 2006). Damping acts on the rates of the Green strain and of J.
#include "fem/large_lanes.h"

// The share of a node's slack that is left after a step. Rubber must regain its volume, but slowly
// enough not to ring.
static const double SLACK_KEPT = 0.98;

// The stiffness of volume grows with |cof F|^2, which is 3 at rest and 81 in a sheet at three times
// its size. From this value on the bulk modulus fades, so that their product never passes twice it.
// A few tets at the tip of a tear would otherwise shorten the step a hundredfold.
static const double FADING_AREAS = 12;

static void send_deformation(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    const cz_wide *displacements = cz_wide_at(body->displacements);
    cz_wide *sums = cz_wide_at(body->large->sums);
    for (int index = begin; index < end; index++) {
        cz_tet_block *block = &body->blocks[index];
        const cz_wide_mat3 h = cz_wide_mat3_scale(
            cz_displacement_gradient(block, displacements),
            *cz_wide_at(block->volume) * *cz_wide_at(body->large->tets[index].modulus));
        cz_send_to_nodes(block, h.x, sums, CZ_RUBBERY_ROWS, 0);
        cz_send_to_nodes(block, h.y, sums, CZ_RUBBERY_ROWS, 1);
        cz_send_to_nodes(block, h.z, sums, CZ_RUBBERY_ROWS, 2);
    }
}

// F times the viscous stress of shear, 2 viscosity E', and stores E. It is divided by a bound on
// the square of the largest stretch, or it would shorten the time step by that much.
CZ_WIDE cz_wide_mat3 shear_damping(cz_wide_mat3 f, cz_wide_sym3 green, cz_wide_sym3 *stored,
                                   cz_wide viscosity_per_step) {
    const cz_wide factor =
        2 * viscosity_per_step / (1 + 2 * cz_wide_sqrt(cz_wide_sym3_square(green)));
    const cz_wide_sym3 stress = cz_wide_sym3_mix(factor, green, -factor, *stored);
    *stored = green;
    return cz_wide_multiply(f, cz_wide_full(stress));
}

// A stress and its energy, both over mu.
typedef struct response {
    cz_wide_mat3 stress;
    cz_wide energy;
} response;

// The terms of W in J, with their damping.
CZ_WIDE response resist_swelling(cz_large_nodes *nodes, cz_wide_mat3 f, double rate) {
    const cz_wide one = cz_wide_of(1);
    const cz_wide_mat3 cofactors = cz_wide_cofactors(f);
    const cz_wide dilation = cz_wide_dot(f.x, cofactors.x) - 1;
    *cz_wide_at(nodes->slack) *= SLACK_KEPT;
    const cz_wide change = cz_update_swelling(nodes, dilation);
    const cz_wide swelling = *cz_wide_at(nodes->swelling), bulk = *cz_wide_at(nodes->lambda) + 1;

    const cz_wide ratio =
        FADING_AREAS / cz_wide_max(cz_wide_mat3_square(cofactors), cz_wide_of(FADING_AREAS));
    const cz_wide kept = ratio * (2 - ratio), unfaded = 0.5 * bulk * swelling * swelling;
    // By the chain rule: the derivative of |cof F|^2 is 2 (|F|^2 F - F F^T F).
    const cz_wide fading = unfaded * (ratio - 1) * ratio * ratio * (4 / FADING_AREAS);
    const cz_wide square = cz_wide_mat3_square(f);
    const cz_wide_sym3 c = cz_wide_half(cz_wide_multiply(cz_wide_flip(f), f));
    const cz_wide_mat3 stress = cz_wide_multiply(
        f, cz_wide_full(cz_wide_shift(cz_wide_sym3_scale(c, -fading), fading * square)));

    const cz_wide_mat3 weighted =
        cz_wide_multiply(cofactors, cz_wide_full(*(cz_wide_sym3 *)nodes->facing));
    const cz_wide growth =
        cz_wide_max(cz_wide_dot(weighted.x, cofactors.x) + cz_wide_dot(weighted.y, cofactors.y) +
                        cz_wide_dot(weighted.z, cofactors.z),
                    one);
    // The second term is the stiffness that a pressure has of its own.
    *cz_wide_at(nodes->stiffening) =
        cz_wide_max(kept * growth, one) + kept * cz_wide_sqrt(swelling * swelling * square);
    const cz_wide viscous = *cz_wide_at(nodes->phi) * change * rate / growth;
    return (response){
        cz_wide_mat3_add_scaled(stress, cofactors, kept * bulk * swelling - 1 + viscous),
        kept * unfaded - dilation};
}

// Each node replies, over mu, with its stress less alpha F; and with alpha and its energy.
static void stress_nodes(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    cz_wide *replies = cz_wide_at(body->large->replies);
    for (int index = begin; index < end; index++) {
        cz_large_nodes *nodes = &body->large->nodes[index];
        const cz_wide_mat3 h = {cz_receive_at_nodes(body, index, CZ_RUBBERY_ROWS, 0),
                                cz_receive_at_nodes(body, index, CZ_RUBBERY_ROWS, 1),
                                cz_receive_at_nodes(body, index, CZ_RUBBERY_ROWS, 2)};
        const cz_wide_mat3 f = cz_wide_plus_identity(h);
        const cz_wide alpha = *cz_wide_at(nodes->stabilisation);
        const cz_wide viscosity = // the tets add the share alpha
            *cz_wide_at(nodes->psi) * (1 - alpha) * (1 - *cz_wide_at(nodes->regrouped));
        cz_wide_mat3 p = shear_damping(f, cz_green_strain(h), (cz_wide_sym3 *)nodes->strain,
                                       viscosity * job->rate);
        const response volume = resist_swelling(nodes, f, job->rate);
        p = cz_wide_mat3_add_scaled(p, volume.stress, cz_wide_of(1));
        p = cz_wide_mat3_add_scaled(p, f, 1 - alpha);
        const cz_wide energy = 0.5 * (1 - alpha) * (cz_wide_mat3_square(f) - 3) + volume.energy;
        cz_reply_to_tets(replies, index, (cz_reply){p.x, alpha}, CZ_RUBBERY_ROWS, 0);
        cz_reply_to_tets(replies, index, (cz_reply){p.y, energy}, CZ_RUBBERY_ROWS, 1);
        cz_reply_to_tets(replies, index, (cz_reply){.vector = p.z}, CZ_RUBBERY_ROWS, 2);
    }
}

// The largest stretch less 1, which is the Green strain times 2 / (stretch + 1).
CZ_WIDE cz_tearing tearing_of(cz_wide_sym3 green) {
    const cz_wide largest = cz_wide_tension(green),
                  factor = 2 / (cz_wide_sqrt(1 + 2 * largest) + 1);
    return (cz_tearing){cz_wide_sym3_scale(green, factor), largest * factor, largest * factor};
}

static void add_forces(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    const cz_wide *displacements = cz_wide_at(body->displacements),
                  *replies = cz_wide_at(body->large->replies);
    for (int index = begin; index < end; index++) {
        cz_tet_block *block = &body->blocks[index];
        cz_large_tets *tets = &body->large->tets[index];
        const cz_reply x = cz_receive_at_tets(block, replies, CZ_RUBBERY_ROWS, 0),
                       y = cz_receive_at_tets(block, replies, CZ_RUBBERY_ROWS, 1),
                       z = cz_receive_at_tets(block, replies, CZ_RUBBERY_ROWS, 2);
        const cz_wide alpha = x.extra, node_energy = y.extra;
        const cz_wide_mat3 h = cz_displacement_gradient(block, displacements);
        const cz_wide_mat3 f = cz_wide_plus_identity(h), cofactors = cz_wide_cofactors(f);
        const cz_wide_sym3 green = cz_green_strain(h);
        const cz_wide mu = *cz_wide_at(tets->mu),
                      crushing = cz_crushing(cz_wide_dot(f.x, cofactors.x));

        cz_wide_mat3 p = shear_damping(f, green, (cz_wide_sym3 *)block->strain,
                                       *cz_wide_at(tets->psi) * alpha * job->rate);
        p = cz_wide_mat3_add_scaled(p, (cz_wide_mat3){x.vector, y.vector, z.vector}, mu);
        p = cz_wide_mat3_add_scaled(p, f, mu * alpha);
        p = cz_wide_mat3_add_scaled(p, cofactors, mu * crushing);

        cz_wide tension = {0};
        if (job->measure) {
            cz_large_gauges *gauges = &body->large->gauges[index];
            *cz_wide_at(gauges->energy) =
                mu * (node_energy + alpha * cz_wide_trace(green) + 0.5 * crushing * crushing);
            *cz_wide_at(gauges->stiffening) = cz_wide_select(
                cz_wide_positive(-crushing),
                *cz_wide_at(gauges->shear_share) * cz_face_growth(block, cofactors), crushing);
            tension = cz_gauge_failure(body, index,
                                       cz_wide_symmetric_part(cz_wide_multiply(cz_wide_flip(f), p)),
                                       tearing_of(green));
        }
        cz_scatter_forces(block, cz_wide_mat3_scale(p, -*cz_wide_at(block->volume)), tension,
                          cz_wide_at(body->forces));
    }
}

void CZ_THIS_WIDTH(cz_rubbery_add_forces)(cz_large_job *job) {
    const cz_fem_body *body = job->body;
    cz_for_patches(body, send_deformation, job);
    cz_parallel_for(cz_blocks_for(body->nodes.count), CZ_NODES_PER_RANGE / CZ_LANES, stress_nodes,
                    job);
    cz_for_patches(body, add_forces, job);
}

// The element of metals and other matter that yields. Shape has the energy mu |dev e - plastic|^2,
// where e is the logarithmic strain, and the plastic strain follows O'Brien, Bargteil and Hodgins
// (2002). Volume has the energy K (J - 1)^2 / 2 on the mean J of each node's tets (Bonet and Burton
// 1998), so flow keeps the volume and does not lock.
//
// The logarithm needs no eigenvectors. With E the Green strain and A = (I + E)^-1, Z = I - A is
// tanh e, and e is taken as Z + Z^3 / 3. That is 1% short at a strain of 0.5, and stays finite when
// a tet is crushed flat.
#include "fem/large_lanes.h"

// The strain cannot tell a tet from its mirror image, so a crushed tet must push back harder than
// its shear can hold it inverted.
static const double CRUSHING_FACTOR = 8;

typedef struct logarithm {
    cz_wide_mat3 a, z;
    cz_wide_sym3 strain;
} logarithm;

CZ_WIDE logarithm logarithm_of(cz_wide_sym3 green) {
    const cz_wide one = cz_wide_of(1);
    const cz_wide_mat3 shifted = cz_wide_full(cz_wide_shift(green, one));
    const cz_wide_mat3 cofactors = cz_wide_full(cz_wide_half(cz_wide_cofactors(shifted)));
    const cz_wide_mat3 a = cz_wide_mat3_scale(cofactors, 1 / cz_wide_dot(shifted.x, cofactors.x));
    const cz_wide_sym3 half_z = cz_wide_shift(cz_wide_sym3_scale(cz_wide_half(a), -one), one);
    const cz_wide_mat3 z = cz_wide_full(half_z);
    const cz_wide_mat3 square = cz_wide_full(cz_wide_half(cz_wide_multiply(z, z)));
    return (logarithm){
        a, z, cz_wide_sym3_mix(one, half_z, one / 3, cz_wide_half(cz_wide_multiply(square, z)))};
}

// The second Piola-Kirchhoff stress that does the work that `t` does on the logarithmic strain:
// A (T + (Z Z T + Z T Z + T Z Z) / 3) A.
CZ_WIDE cz_wide_mat3 pull_back(const logarithm *chain, cz_wide_sym3 t) {
    const cz_wide one = cz_wide_of(1);
    const cz_wide_mat3 zt = cz_wide_multiply(chain->z, cz_wide_full(t));
    const cz_wide_sym3 cubic = cz_wide_symmetric_part(
        cz_wide_multiply(chain->z, cz_wide_mat3_add_scaled(cz_wide_flip(zt), zt, 2 * one)));
    const cz_wide_mat3 middle = cz_wide_full(cz_wide_sym3_mix(one, t, one / 3, cubic));
    return cz_wide_full(
        cz_wide_half(cz_wide_multiply(cz_wide_multiply(chain->a, middle), chain->a)));
}

// The factor that brings a tensor's norm down to `limit`, or 1.
CZ_WIDE cz_wide share_within(cz_wide_sym3 tensor, cz_wide limit) {
    return cz_wide_min(limit / cz_wide_sqrt(cz_wide_sym3_square(tensor) + 1e-60), cz_wide_of(1));
}

// Moves what passes the yield strain into the plastic strain, and returns the elastic strain.
CZ_WIDE cz_wide_sym3 flow(cz_large_tets *tets, cz_wide_sym3 deviator) {
    const cz_wide one = cz_wide_of(1);
    cz_wide_sym3 *stored = (cz_wide_sym3 *)tets->plastic_strain;
    const cz_wide_sym3 trial = cz_wide_sym3_mix(one, deviator, -one, *stored);
    const cz_wide yield_strain =
        *cz_wide_at(tets->yield_strain) *
        (1 + *cz_wide_at(tets->hardening) * cz_wide_sqrt(cz_wide_sym3_square(*stored)));
    const cz_wide_sym3 plastic =
        cz_wide_sym3_mix(one, *stored, 1 - share_within(trial, yield_strain), trial);
    *stored = cz_wide_sym3_scale(plastic, share_within(plastic, *cz_wide_at(tets->plastic_limit)));
    return cz_wide_sym3_mix(one, deviator, -one, *stored);
}

static void send_dilation(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    const cz_wide *displacements = cz_wide_at(body->displacements);
    for (int index = begin; index < end; index++) {
        cz_tet_block *block = &body->blocks[index];
        const cz_wide_mat3 f =
            cz_wide_plus_identity(cz_displacement_gradient(block, displacements));
        cz_large_tets *tets = &body->large->tets[index];
        const cz_wide weight = *cz_wide_at(block->volume) * *cz_wide_at(tets->modulus);
        const cz_wide dilation = cz_wide_dot(f.x, cz_wide_cross(f.y, f.z)) - 1;
        cz_send_to_nodes(block,
                         cz_wide_scale((cz_wide_vec3){dilation, *cz_wide_at(tets->damage),
                                                      *cz_wide_at(tets->furthest_flow)},
                                       weight),
                         cz_wide_at(body->large->sums), 1, 0);
    }
}

// Each node replies, over K, with its mean stress and its energy; and with its damage and flow.
static void press_nodes(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    for (int index = begin; index < end; index++) {
        cz_large_nodes *nodes = &body->large->nodes[index];
        const cz_wide_vec3 means = cz_receive_at_nodes(body, index, 1, 0);
        const cz_wide change = cz_update_swelling(nodes, means.x);
        const cz_wide swelling = *cz_wide_at(nodes->swelling);
        const cz_wide viscosity = *cz_wide_at(nodes->phi) + *cz_wide_at(nodes->psi) * (2.0 / 3);
        const cz_reply reply = {.vector = {swelling + viscosity * change * job->rate,
                                           0.5 * swelling * swelling, means.y},
                                .extra = means.z};
        cz_reply_to_tets(cz_wide_at(body->large->replies), index, reply, 1, 0);
    }
}

CZ_WIDE cz_wide norm_of(cz_wide_sym3 tensor) {
    return cz_wide_sqrt(cz_wide_sym3_square(tensor));
}

CZ_WIDE cz_wide as_share(cz_wide value) {
    return cz_wide_min(cz_wide_max(value, (cz_wide){0}), cz_wide_of(1));
}

// Of a pulled bar whose deviatoric strain has this norm: exp(sqrt(2/3) norm) - 1.
CZ_WIDE cz_wide elongation_of(cz_wide norm) {
    const cz_wide e = sqrt(2.0 / 3) * norm;
    return e * (1 + e * (0.5 + e * (1.0 / 6 + e * (1.0 / 24))));
}

// Damage after Cockcroft and Latham (1968): flow counts by the largest principal stress over the
// shear stress, and under pressure it counts against damage. Only flow past the furthest so far
// counts, or ringing would wear the metal out.
//
// A metal tears where it necks, which a layer cannot do while the metal behind it is squeezed. So
// the tet first takes the damage per unit of flow that its neighbours have, `harm`. Below -1 that
// would let a fast ball blow a plate up like a balloon.
CZ_WIDE void add_damage(cz_large_tets *tets, cz_wide_sym3 elastic, cz_wide_sym3 stress,
                        cz_wide harm) {
    const cz_wide shear = sqrt(2.0) * *cz_wide_at(tets->mu) * norm_of(elastic);
    cz_wide *furthest = cz_wide_at(tets->furthest_flow);
    const cz_wide flowed = cz_wide_max(*furthest, norm_of(*(cz_wide_sym3 *)tets->plastic_strain));
    *cz_wide_at(tets->damage) = cz_wide_max(harm, cz_wide_of(-1)) * *furthest +
                                cz_wide_largest(stress) / (shear + 1e-60) * (flowed - *furthest);
    *furthest = flowed;
}

// The elongation of a pulled bar with the tet's damage, which counts no more than its flow. It has
// the directions of the strain, so a flattened sheet tears across and does not peel. Damage stays
// when the load goes, so it counts in full only while the tet yields onward, in tension.
CZ_WIDE cz_tearing tearing_of(cz_large_tets *tets, cz_wide_sym3 elastic, cz_wide_sym3 stress) {
    const cz_wide one = cz_wide_of(1), yield_strain = *cz_wide_at(tets->yield_strain);
    const cz_wide_sym3 plastic = *(cz_wide_sym3 *)tets->plastic_strain,
                       strain = cz_wide_sym3_mix(one, plastic, one, elastic);
    const cz_wide flowed = norm_of(plastic), gained = norm_of(strain) - flowed;
    const cz_wide old = *cz_wide_at(tets->old_elongation),
                  fresh = elongation_of(as_share(*cz_wide_at(tets->damage) / (flowed + 1e-60)) *
                                            flowed +
                                        norm_of(elastic));
    const cz_wide elongation = cz_wide_max(fresh + old * (1 + fresh), (cz_wide){0});
    const cz_wide largest =
        elongation * cz_wide_min(as_share(gained / (yield_strain + 1e-60)),
                                 as_share(cz_wide_largest(stress) /
                                          (*cz_wide_at(tets->mu) * yield_strain + 1e-60)));
    return (cz_tearing){cz_wide_sym3_scale(strain, largest / (cz_wide_largest(strain) + 1e-60)),
                        largest, elongation};
}

static void add_forces(void *context, int begin, int end) {
    const cz_large_job *job = context;
    const cz_fem_body *body = job->body;
    const cz_wide *displacements = cz_wide_at(body->displacements);
    for (int index = begin; index < end; index++) {
        cz_tet_block *block = &body->blocks[index];
        cz_large_tets *tets = &body->large->tets[index];
        const cz_wide_mat3 h = cz_displacement_gradient(block, displacements);
        const cz_wide_sym3 green = cz_green_strain(h);
        const logarithm chain = logarithm_of(green);
        const cz_wide_sym3 elastic = flow(tets, cz_wide_deviator(chain.strain));

        // Only the elastic strain is damped: at the rates of an impact, the damping of the plastic
        // strain would be several times the yield stress.
        const cz_wide mu = *cz_wide_at(tets->mu), viscous = 2 * *cz_wide_at(tets->psi) * job->rate;
        cz_wide_sym3 *stored = (cz_wide_sym3 *)block->strain;
        const cz_wide_sym3 shear = cz_wide_sym3_mix(2 * mu + viscous, elastic, -viscous, *stored);
        *stored = elastic;

        const cz_reply received = cz_receive_at_tets(block, cz_wide_at(body->large->replies), 1, 0);
        const cz_wide_vec3 reply = received.vector;
        const cz_wide_mat3 f = cz_wide_plus_identity(h), cofactors = cz_wide_cofactors(f);
        const cz_wide bulk = *cz_wide_at(tets->modulus), ratio = cz_wide_dot(f.x, cofactors.x),
                      crushing = cz_crushing(ratio);
        const cz_wide_mat3 p =
            cz_wide_mat3_add_scaled(cz_wide_multiply(f, pull_back(&chain, shear)), cofactors,
                                    bulk * reply.x + CRUSHING_FACTOR * mu * crushing);

        cz_wide tension = {0};
        if (job->measure) {
            cz_large_gauges *gauges = &body->large->gauges[index];
            *cz_wide_at(gauges->energy) =
                bulk * reply.y +
                mu * (cz_wide_sym3_square(elastic) + 0.5 * CRUSHING_FACTOR * crushing * crushing);
            // Shear stiffens as the tet's heights shrink, until the logarithm levels off.
            const cz_wide squeeze =
                cz_wide_min(cz_wide_max(ratio, cz_wide_of(CZ_CRUSHED_VOLUME)), cz_wide_of(1));
            *cz_wide_at(gauges->stiffening) =
                cz_wide_max(cz_face_growth(block, cofactors) / (squeeze * squeeze), cz_wide_of(1)) +
                cz_wide_sqrt(2 * reply.y * cz_wide_mat3_square(f));
            const cz_wide_sym3 stress = cz_wide_shift(shear, bulk * reply.x);
            add_damage(tets, elastic, stress, reply.z / (received.extra + 1e-60));
            tension = cz_gauge_failure(body, index, stress, tearing_of(tets, elastic, stress));
        }
        cz_scatter_forces(block, cz_wide_mat3_scale(p, -*cz_wide_at(block->volume)), tension,
                          cz_wide_at(body->forces));
    }
}

void CZ_THIS_WIDTH(cz_ductile_add_forces)(cz_large_job *job) {
    const cz_fem_body *body = job->body;
    cz_for_patches(body, send_dilation, job);
    cz_parallel_for(cz_blocks_for(body->nodes.count), CZ_NODES_PER_RANGE / CZ_LANES, press_nodes,
                    job);
    cz_for_patches(body, add_forces, job);
}

// Keeps the state of the large-strain elements in step with a mesh that splits and is cut.
#include "fem/large.h"

#include "fem/element.h"
#include "fem/kernel.h"
#include "fem/sheet.h"
#include "fem/stabilisation.h"
#include "fem/time_step.h"

#include <string.h>

// Flow may raise a ductile body's highest frequency by this factor.
static const double FREQUENCY_RISE = 3;
// Under a hammer it may rise only this share as far.
static const double HAMMERED_SHARE = 0.5;
// A ductile tet spreads until it is this many times stiffer, which is about ten times flatter.
static const double FLATTEST = 40;

// A quarter more than is needed now, so that growth is rare.
static int room_for(int count) {
    return count + count / 4 + 1;
}

static void make_room_for_tet(cz_large *large, int tet) {
    if (tet / CZ_LANES < large->tet_room)
        return;
    const int room = room_for(tet / CZ_LANES);
    large->tets = cz_enlarge_aligned(large->tets, large->tet_room, room, sizeof *large->tets);
    large->gauges = cz_enlarge_aligned(large->gauges, large->tet_room, room, sizeof *large->gauges);
    large->tet_room = room;
}

static void make_room_for_nodes(const cz_fem_body *body) {
    cz_large *large = body->large;
    const size_t rows = CZ_RUBBERY_ROWS * sizeof(cz_padded);
    if (body->nodes.count / CZ_LANES >= large->node_room) {
        const int room = room_for(body->nodes.count / CZ_LANES);
        large->nodes =
            cz_enlarge_aligned(large->nodes, large->node_room, room, sizeof *large->nodes);
        large->replies = cz_enlarge_aligned(large->replies, 0, room * CZ_LANES, rows);
        large->node_room = room;
    }
    if (body->slots.count > large->slot_room) {
        large->slot_room = room_for(body->slots.count);
        large->sums = cz_enlarge_aligned(large->sums, 0, large->slot_room, rows);
    }
}

static void load_material(const cz_fem_body *body, int tet) {
    const cz_material *material = cz_fem_material(body, tet);
    cz_large_tets *tets = &body->large->tets[tet / CZ_LANES];
    cz_large_gauges *gauges = &body->large->gauges[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    const double kept = 1 - gauges->softening[lane];
    tets->modulus[lane] =
        kept * (body->field.element == CZ_DUCTILE ? material->lambda + 2 * material->mu / 3
                                                  : material->mu);
    tets->mu[lane] = kept * material->mu;
    tets->psi[lane] = kept * material->psi;
    const double hardness = 1 + material->hardening * tets->old_flow[lane];
    tets->yield_strain[lane] = hardness * material->yield_strain / kept;
    tets->plastic_limit[lane] = cz_material_is_ductile(material)
                                    ? cz_max(0, material->plastic_limit - tets->old_flow[lane])
                                    : 0;
    tets->hardening[lane] = material->hardening / hardness;
    const bool tears = isfinite(material->tear_strain);
    gauges->cracks[lane] = isfinite(material->tensile_strength) || !tears;
    gauges->tears[lane] = tears ? cz_material_strength(material) / material->tear_strain : 0;
    gauges->shear_share[lane] = material->mu / (cz_max(0, material->lambda) + material->mu);
    gauges->anisotropy[lane] = cz_material_splitting(material);
    gauges->stiffness[lane] = kept * cz_fem_tet_stiffness(body, tet);
}

typedef struct node_sums {
    double weight, lambda, phi, psi, stabilisation;
    cz_sym3 facing;
} node_sums;

static node_sums *sum_over_tets(const cz_fem_body *body) {
    node_sums *sums = cz_new(node_sums, body->nodes.count);
    for (int t = 0; t < body->mesh.tets.count; t++) {
        const cz_material *material = cz_fem_material(body, t);
        const double volume = cz_fem_tet_volume(body, t),
                     weight = volume * body->large->tets[t / CZ_LANES].modulus[t % CZ_LANES],
                     kept =
                         volume * (1 - body->large->gauges[t / CZ_LANES].softening[t % CZ_LANES]);
        cz_sym3 facing = {0};
        for (int corner = 4 * t;
             body->field.element == CZ_RUBBERY && volume > 0 && corner < 4 * t + 4; corner++)
            facing = cz_sym3_add_outer(facing, cz_fem_weighted_gradient(body, corner), 1 / volume);
        for (int corner = 4 * t; corner < 4 * t + 4; corner++) {
            node_sums *sum = &sums[cz_fem_node_at(body, corner)];
            sum->facing = cz_sym3_add_scaled(sum->facing, facing, 1);
            sum->weight += weight;
            sum->lambda += kept * material->lambda;
            sum->phi += kept * material->phi;
            sum->psi += kept * material->psi;
            sum->stabilisation +=
                weight * body->large->gauges[t / CZ_LANES].stabilisation[t % CZ_LANES];
        }
    }
    return sums;
}

// Brings the nodes' constants up to date, and with `regroup` marks those whose tets have changed.
static void refresh_nodes(const cz_fem_body *body, bool regroup) {
    make_room_for_nodes(body);
    node_sums *sums = sum_over_tets(body);
    for (int node = 0; node < body->nodes.count; node++) {
        cz_large_nodes *nodes = &body->large->nodes[node / CZ_LANES];
        const int lane = node % CZ_LANES;
        const node_sums *sum = &sums[node];
        const double share = sum->weight > 0 ? 1 / sum->weight : 0;
        nodes->regrouped[lane] = regroup && nodes->weight[lane] != sum->weight;
        nodes->weight[lane] = sum->weight;
        nodes->lambda[lane] = sum->lambda * share;
        nodes->phi[lane] = sum->phi * share;
        nodes->psi[lane] = sum->psi * share;
        nodes->stabilisation[lane] = sum->stabilisation * share;
        const cz_sym3 g = sum->facing;
        const double entries[6] = {g.xx, g.yy, g.zz, g.xy, g.yz, g.zx}, trace = g.xx + g.yy + g.zz;
        for (int i = 0; i < 6; i++)
            nodes->facing[i][lane] = trace > 0 ? entries[i] / trace : 0;
    }
    free(sums);
    body->large->node_count = body->nodes.count;
    body->large->recut = false;
}

// A node that is newer than the last step takes that of the one it was made from.
static double stiffening_at(const cz_fem_body *body, int node) {
    while (node >= body->large->node_count)
        node = body->origins.data[node].from;
    return body->large->nodes[node / CZ_LANES].stiffening[node % CZ_LANES];
}

// No frequency passes the largest ratio of stiffness to mass that the tets of one node have.
static cz_large_frequencies bound_frequencies(const cz_fem_body *body) {
    struct stiffness_sums {
        double rest, stiffened;
    } *sums = cz_new(struct stiffness_sums, body->nodes.count);
    for (int t = 0; t < body->mesh.tets.count; t++) {
        const cz_large_gauges *gauges = &body->large->gauges[t / CZ_LANES];
        const double rest = gauges->stiffness[t % CZ_LANES],
                     stiffened = rest * gauges->stiffening[t % CZ_LANES];
        for (int k = 0; k < 4; k++) {
            struct stiffness_sums *sum = &sums[cz_fem_node_at(body, 4 * t + k)];
            sum->rest += rest;
            sum->stiffened += stiffened;
        }
    }
    double at_rest = 0, now = 0;
    for (int node = 0; node < body->nodes.count; node++)
        if (sums[node].rest > 0) {
            const double mobility = 0.25 / body->nodes.data[node].mass;
            at_rest = cz_max(at_rest, mobility * sums[node].rest);
            now = cz_max(now, mobility * (sums[node].rest * stiffening_at(body, node) +
                                          sums[node].stiffened));
        }
    free(sums);
    // The rubbery element's damping does not stiffen.
    return (cz_large_frequencies){sqrt(now),
                                  sqrt(body->field.element == CZ_RUBBERY ? at_rest : now)};
}

// Takes away the speed at which the tet's edges lengthen, which keeps both momenta.
static void stop_spreading(const cz_fem_body *body, int tet) {
    for (int i = 1; i < 4; i++)
        for (int k = 0; k < i; k++) {
            const int a = cz_fem_node_at(body, 4 * tet + i), b = cz_fem_node_at(body, 4 * tet + k);
            cz_vec3 *first = &body->velocities[a].vector, *second = &body->velocities[b].vector;
            const cz_vec3 along =
                cz_normalize(cz_sub(cz_fem_position(body, b), cz_fem_position(body, a)));
            const double speed = cz_max(0, cz_dot(cz_sub(*second, *first), along)),
                         share = body->nodes.data[b].mass /
                                 (body->nodes.data[a].mass + body->nodes.data[b].mass);
            *first = cz_add_scaled(*first, along, share * speed);
            *second = cz_add_scaled(*second, along, (share - 1) * speed);
        }
}

// A tet that flows flat grows stiffer without bound, and would bring the time step to nothing. So
// its moduli are lowered for good, though not its yield stress, and at last it spreads no further.
// Both can only lose energy.
static void restrain_flat_tets(const cz_fem_body *body) {
    const double frequency =
        cz_fem_most_frequency(body) * (body->large->hammered ? HAMMERED_SHARE : 1);
    bool softened = false;
    for (int t = 0; t < body->mesh.tets.count; t++) {
        cz_large_gauges *gauges = &body->large->gauges[t / CZ_LANES];
        const int lane = t % CZ_LANES;
        if (gauges->stiffening[lane] > FLATTEST)
            stop_spreading(body, t);
        const double stiffness = gauges->stiffness[lane] * gauges->stiffening[lane],
                     most = cz_square(frequency) * cz_fem_tet_mass(body, t);
        if (stiffness <= most)
            continue;
        gauges->softening[lane] = 1 - (1 - gauges->softening[lane]) * most / (2 * stiffness);
        load_material(body, t);
        softened = true;
    }
    if (softened)
        refresh_nodes(body, false);
}

void cz_large_start(cz_fem_body *body) {
    if (body->field.element == CZ_STIFF)
        return;
    body->large = cz_new(cz_large, 1);
    make_room_for_tet(body->large, body->mesh.tets.count);
    double *stabilisations = cz_fem_stabilisations(body);
    for (int t = 0; t < body->mesh.tets.count; t++) {
        load_material(body, t);
        body->large->gauges[t / CZ_LANES].stabilisation[t % CZ_LANES] = stabilisations[t];
    }
    free(stabilisations);
    cz_large_reset(body);
    if (body->field.element == CZ_DUCTILE) {
        cz_fem_limit_frequency(body, FREQUENCY_RISE * body->frequency);
        restrain_flat_tets(body);
        cz_large_reset(body);
        body->frequency = cz_min(body->frequency, cz_fem_most_frequency(body));
    }
    body->time_step = cz_fem_stable_step(body);
}

void cz_large_expect_hammer(cz_fem_body *body) {
    body->large->hammered = true;
}

void cz_large_destroy(cz_large *large) {
    if (!large)
        return;
    free(large->tets);
    free(large->gauges);
    free(large->nodes);
    free(large->sums);
    free(large->replies);
    free(large);
}

static bool mesh_has_changed(const cz_fem_body *body) {
    return body->large->recut || body->large->node_count != body->nodes.count;
}

void cz_large_add_forces(cz_fem_body *body, double rate, bool measure) {
    const bool changed = mesh_has_changed(body);
    if (changed)
        refresh_nodes(body, true);
    // This goes by the last measured step, since the present one may yet be taken back.
    if (measure && rate > 0 && body->field.element == CZ_DUCTILE && !changed)
        restrain_flat_tets(body);
    cz_large_job job = {body, rate, measure};
    if (body->sheet)
        cz_sheet_add_forces(&job);
    else if (body->field.element == CZ_DUCTILE)
        CZ_KERNEL(body, cz_ductile_add_forces)(&job);
    else
        CZ_KERNEL(body, cz_rubbery_add_forces)(&job);
    if (measure || changed)
        body->large->frequencies = bound_frequencies(body);
}

cz_large_frequencies cz_large_bound_frequencies(const cz_fem_body *body) {
    return mesh_has_changed(body) ? bound_frequencies(body) : body->large->frequencies;
}

void cz_large_inherit(cz_fem_body *body, int tet, int parent) {
    cz_large *large = body->large;
    make_room_for_tet(large, tet);
    const int to = tet / CZ_LANES, lane = tet % CZ_LANES;
    const int from = parent / CZ_LANES, from_lane = parent % CZ_LANES;
    cz_large_gauges *gauges = large->gauges;
    gauges[to].softening[lane] = gauges[from].softening[from_lane];
    large->tets[to].old_flow[lane] = large->tets[from].old_flow[from_lane];
    large->tets[to].old_elongation[lane] = large->tets[from].old_elongation[from_lane];
    load_material(body, tet);
    gauges[to].stabilisation[lane] = gauges[from].stabilisation[from_lane];
    gauges[to].stiffening[lane] = gauges[from].stiffening[from_lane];
    gauges[to].peak_stress[lane] = gauges[from].peak_stress[from_lane];
    gauges[to].energy[lane] = gauges[from].energy[from_lane];
    large->tets[to].furthest_flow[lane] = large->tets[from].furthest_flow[from_lane];
    large->tets[to].damage[lane] = large->tets[from].damage[from_lane];
    for (int i = 0; i < 6; i++) {
        body->blocks[to].strain[i][lane] = body->blocks[from].strain[i][from_lane];
        large->tets[to].plastic_strain[i][lane] = large->tets[from].plastic_strain[i][from_lane];
        gauges[to].stress[i][lane] = gauges[from].stress[i][from_lane];
        gauges[to].failure_stress[i][lane] = gauges[from].failure_stress[i][from_lane];
    }
    large->recut = true;
}

cz_cold_work cz_large_cold_work(const cz_fem_body *body, int tet) {
    const cz_large_tets *tets = &body->large->tets[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    const double flow = tets->furthest_flow[lane], damage = tets->damage[lane],
                 elongation =
                     body->sheet ? damage : expm1(sqrt(2.0 / 3) * cz_clamp(damage, -flow, flow));
    return (cz_cold_work){tets->old_flow[lane] + flow,
                          (1 + tets->old_elongation[lane]) * (1 + elongation) - 1};
}

void cz_large_set_cold_work(cz_fem_body *body, const cz_cold_work *works) {
    for (int t = 0; t < body->mesh.tets.count; t++) {
        cz_large_tets *tets = &body->large->tets[t / CZ_LANES];
        tets->old_flow[t % CZ_LANES] = works[body->source_tets[t]].flow;
        tets->old_elongation[t % CZ_LANES] = works[body->source_tets[t]].elongation;
        load_material(body, t);
    }
}

cz_large_tets *cz_large_save_flow(const cz_fem_body *body) {
    if (body->field.element != CZ_DUCTILE)
        return NULL;
    const size_t count = (size_t)body->large->tet_room;
    return memcpy(cz_allocate_aligned(count, sizeof(cz_large_tets)), body->large->tets,
                  count * sizeof(cz_large_tets));
}

void cz_large_restore_flow(cz_fem_body *body, const cz_large_tets *saved) {
    if (saved)
        memcpy(body->large->tets, saved, (size_t)body->large->tet_room * sizeof *saved);
}

void cz_large_reset(cz_fem_body *body) {
    refresh_nodes(body, false);
    cz_large_add_forces(body, 0, true);
    memset(body->forces, 0, (size_t)body->slots.count * sizeof *body->forces);
}

static cz_sym3 tensor_at(const double (*rows)[CZ_LANES], int lane) {
    return (cz_sym3){rows[0][lane], rows[1][lane], rows[2][lane],
                     rows[3][lane], rows[4][lane], rows[5][lane]};
}

cz_sym3 cz_large_stress(const cz_fem_body *body, int tet) {
    const cz_large_gauges *gauges = &body->large->gauges[tet / CZ_LANES];
    return tensor_at(gauges->stress, tet % CZ_LANES);
}

cz_sym3 cz_large_failure_stress(const cz_fem_body *body, int tet) {
    const cz_large_gauges *gauges = &body->large->gauges[tet / CZ_LANES];
    return tensor_at(gauges->failure_stress, tet % CZ_LANES);
}

double cz_large_energy(const cz_fem_body *body) {
    double energy = 0;
    for (int t = 0; t < body->mesh.tets.count; t++)
        energy +=
            cz_fem_tet_volume(body, t) * body->large->gauges[t / CZ_LANES].energy[t % CZ_LANES];
    return cz_max(0, energy);
}

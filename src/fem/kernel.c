// The step, and the element of stiff brittle solids.
//
// With H the gradient of the displacement and F = I + H:
//
//   E = (H + H^T + H^T H) / 2
//   S = lambda tr(E) I + 2 mu E + phi tr(E') I + 2 psi E'
//   f_i = -V F S grad N_i
//
// The rate E' is the change in E over the last step. That is exactly zero under any rigid motion,
// and spares gathering the velocities.
#include "fem/kernel.h"

#include "fem/grain.h"
#include "fem/large.h"
#include "fem/wall_lanes.h"

// The stress is now * E + before * (E of the last step), for each of the two moduli.
typedef struct moduli {
    cz_wide lambda_now, lambda_before, twice_mu_now, twice_mu_before;
    // A wall has one rate of damping: its strain counts with `lag` times its last change.
    cz_wide lag, thinning;
} moduli;

typedef struct step_job {
    cz_fem_body *body;
    double rate; // of steps
    bool measure;
} step_job;

// The materials of a block's tets.
typedef struct block_materials {
    const cz_material *lanes[CZ_LANES];
} block_materials;

#define LANES_OF(materials, field)                                                                 \
    ((cz_wide){(materials).lanes[0]->field, (materials).lanes[1]->field,                           \
               (materials).lanes[2]->field, (materials).lanes[3]->field})

CZ_WIDE block_materials materials_of(const cz_fem_body *body, int block) {
    block_materials materials;
    for (int lane = 0; lane < CZ_LANES; lane++)
        materials.lanes[lane] =
            cz_fem_material(body, cz_min_int(block * CZ_LANES + lane, body->mesh.tets.count - 1));
    return materials;
}

CZ_WIDE moduli moduli_of(block_materials materials, double rate) {
    const cz_wide phi = LANES_OF(materials, phi) * rate, psi = LANES_OF(materials, psi) * rate;
    const cz_wide lambda = LANES_OF(materials, lambda), twice_mu = 2 * LANES_OF(materials, mu),
                  compliance = 1 / (lambda + twice_mu);
    return (moduli){
        lambda + phi,       -phi, twice_mu + 2 * psi, -2 * psi, (phi + 2 * psi) * compliance,
        lambda * compliance};
}

CZ_WIDE cz_wide_sym3 lagged_strain(cz_wide_sym3 e, cz_wide_sym3 old, const moduli *m) {
    return cz_wide_sym3_mix(1 + m->lag, e, -m->lag, old);
}

// The stress times `factor`.
CZ_WIDE cz_wide_sym3 damped_stress(cz_wide_sym3 e, cz_wide_sym3 old, const moduli *m,
                                   cz_wide factor) {
    return cz_wide_shift(
        cz_wide_sym3_mix(factor * m->twice_mu_now, e, factor * m->twice_mu_before, old),
        factor * (m->lambda_now * cz_wide_trace(e) + m->lambda_before * cz_wide_trace(old)));
}

// The largest principal stress, or 0 if there is no tension. Raises `peak_strain` to the largest
// principal strain, which has the same axis.
CZ_WIDE cz_wide tensile_stress(cz_wide_sym3 e, const moduli *m, cz_wide *peak_strain) {
    const cz_wide twice_mu = m->twice_mu_now + m->twice_mu_before,
                  pressure = (m->lambda_now + m->lambda_before) * cz_wide_trace(e);
    const cz_wide_sym3 stress = cz_wide_shift(cz_wide_sym3_scale(e, twice_mu), pressure);
    const cz_wide largest = cz_wide_largest(stress);
    *peak_strain = cz_wide_max(*peak_strain, (largest - pressure) * (1 / twice_mu));
    return cz_wide_max(largest, (cz_wide){0});
}

// Blocks go through each pass together. The CPU can overlap short loop bodies, and not one long
// one.
enum { BATCH = 8 };

typedef struct batch {
    int first, count;
    const cz_tet_block *next;     // the batch to prefetch; the last has itself
    moduli moduli;                // of the block at hand
    cz_wide_mat3 stresses[BATCH]; // -V times the first Piola-Kirchhoff stress
    cz_wide tensions[BATCH][4];   // by corner: the gauged volume times the tensile stress
} batch;

// Fetching a block from memory takes about as long as its arithmetic. To overlap the two, the next
// batch is asked for evenly over the passes.
enum { LINE = 64, BLOCK_LINES = sizeof(cz_tet_block) / LINE, EARLY_LINES = 6 };

CZ_WIDE void prefetch(const batch *work, int block, int from_line, int to_line) {
#pragma GCC unroll 8
    for (int line = from_line; line < to_line; line++)
        __builtin_prefetch((const char *)&work->next[block] + (size_t)LINE * line);
}

CZ_WIDE void take_materials(const step_job *job, int block, batch *work) {
    work->moduli = moduli_of(materials_of(job->body, block), job->rate);
}

// Each sheet needs its partners' strains, so these come first.
static void find_membranes(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_fem_body *body = job->body;
    const cz_wide *displacements = cz_wide_at(body->displacements);
    moduli m = moduli_of(materials_of(body, begin), job->rate);
    for (int block = begin; block < end; block++) {
        const cz_wall_block *wall = cz_wall_block_at(body, block);
        if (!wall)
            continue;
        if (body->field.tet_materials)
            m = moduli_of(materials_of(body, block), job->rate);
        const cz_tet_block *tets = &body->blocks[block];
        const cz_wide_sym3 strain =
            lagged_strain(cz_green_strain(cz_displacement_gradient(tets, displacements)),
                          *(const cz_wide_sym3 *)tets->strain, &m);
        cz_store_membranes(cz_wide_at(body->walls->membranes), block,
                           cz_along_wall(strain, cz_wall_normal(wall), (cz_wide){0}));
    }
}

// What a block's tets are. Each kind has its own copy of the code, without a branch: GCC would pass
// values that are wider than a register across that in memory.
typedef enum block_kind { SOLID, WALL, BOTH } block_kind;

// -V times the second Piola-Kirchhoff stress.
CZ_WIDE cz_wide_sym3 stress_of(const cz_fem_body *body, int block, block_kind kind,
                               cz_wide_sym3 strain, const moduli *m) {
    const cz_wide_sym3 old = *(const cz_wide_sym3 *)body->blocks[block].strain;
    const cz_wide factor = -cz_wide_load(body->blocks[block].volume);
    if (kind == SOLID)
        return damped_stress(strain, old, m, factor);
    const cz_wall_block *wall = &body->walls->blocks[block];
    const cz_wide_sym3 mix = cz_mix_membranes(wall, cz_wide_at(body->walls->membranes), block),
                       stress =
                           cz_wall_stress(wall, lagged_strain(strain, old, m), mix, m->thinning);
    const cz_wide stiffness = factor * (m->twice_mu_now + m->twice_mu_before);
    if (kind == WALL)
        return cz_wide_sym3_scale(stress, stiffness);
    return cz_wide_sym3_mix(1 - cz_wide_load(wall->share), damped_stress(strain, old, m, factor),
                            stiffness, stress);
}

CZ_WIDE void find_stress(const cz_fem_body *body, batch *work, int i, block_kind kind) {
    cz_tet_block *block = &body->blocks[work->first + i];
#pragma GCC unroll 2
    for (int part = 0; part < CZ_WIDE_PARTS; part++) {
        const cz_wide_mat3 h = cz_displacement_gradient(block, cz_wide_at(body->displacements));
        const cz_wide_sym3 e = cz_green_strain(h);
        const cz_wide_mat3 p = cz_wide_multiply(
            cz_wide_plus_identity(h),
            cz_wide_full(stress_of(body, work->first + i, kind, e, &work->moduli)));
        cz_wide_vec3 *strain = (cz_wide_vec3 *)block->strain;
        cz_wide_vec3_put(&strain[0], (cz_wide_vec3){e.xx, e.yy, e.zz}, part);
        cz_wide_vec3_put(&strain[1], (cz_wide_vec3){e.xy, e.yz, e.zx}, part);
        cz_wide_vec3_put(&work->stresses[i].x, p.x, part);
        cz_wide_vec3_put(&work->stresses[i].y, p.y, part);
        cz_wide_vec3_put(&work->stresses[i].z, p.z, part);
    }
}

CZ_WIDE void find_stresses(const step_job *job, batch *work) {
    const cz_fem_body *body = job->body;
    const bool mixed = body->field.tet_materials;
    for (int i = 0, count = work->count; i < count; i++) {
        if (mixed)
            take_materials(job, work->first + i, work);
        prefetch(work, i, 0, EARLY_LINES);
        const cz_wall_block *wall = cz_wall_block_at(body, work->first + i);
        if (!wall)
            find_stress(body, work, i, SOLID);
        else if (wall->share[0] + wall->share[1] + wall->share[2] + wall->share[3] == CZ_LANES)
            find_stress(body, work, i, WALL);
        else
            find_stress(body, work, i, BOTH);
    }
}

CZ_WIDE void measure_tensions(const step_job *job, batch *work) {
    const cz_fem_body *body = job->body;
    cz_wide *peak_stresses = cz_wide_at(body->peak_stresses) + work->first,
            *peak_strains = cz_wide_at(body->peak_strains) + work->first;
    cz_tet_block *blocks = body->blocks + work->first;
    const bool mixed = body->field.tet_materials;
    for (int i = 0, count = work->count; i < count; i++) {
        if (mixed)
            take_materials(job, work->first + i, work);
        cz_wide_sym3 strain = *(cz_wide_sym3 *)blocks[i].strain;
        const cz_wall_block *wall = cz_wall_block_at(body, work->first + i);
        if (wall)
            strain = cz_wall_gauged_strain(wall, strain, work->moduli.thinning);
        const cz_wide stress = tensile_stress(strain, &work->moduli, &peak_strains[i]);
        peak_stresses[i] = cz_wide_max(peak_stresses[i], stress);
        const cz_wide tension = stress * *cz_wide_at(blocks[i].volume);
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            work->tensions[i][k] = tension;
        for (int k = 0; wall && k < 4; k++)
            work->tensions[i][k] *= cz_wide_load(wall->gauges[k]);
    }
}

static void add_forces(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_tet_block *blocks = job->body->blocks;
    cz_wide *forces = cz_wide_at(job->body->forces);
    const int tets = job->body->mesh.tets.count;
    batch work = {0};
    take_materials(job, begin, &work);
    for (int first = begin; first < end; first += BATCH) {
        const int count = cz_min_int(BATCH, end - first);
        work.first = first;
        work.count = count;
        work.next =
            (first + 2 * BATCH) * CZ_LANES <= tets ? &blocks[first + BATCH] : &blocks[first];
        find_stresses(job, &work);
        if (job->measure)
            measure_tensions(job, &work);
        for (int i = 0; i < count; i++) {
            prefetch(&work, i, EARLY_LINES, BLOCK_LINES);
            cz_scatter_to_corners(&blocks[first + i], &work.stresses[i], work.tensions[i], forces);
        }
    }
}

static void move_nodes(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_fem_body *body = job->body;
    cz_wide *displacements = cz_wide_at(body->displacements),
            *velocities = cz_wide_at(body->velocities), *forces = cz_wide_at(body->forces);
    const cz_wide step = {body->time_step, body->time_step, body->time_step, 0};
    const cz_wide gravity = {body->gravity.x, body->gravity.y, body->gravity.z, 0};
    const cz_fem_slot *slots = body->slots.data;
    cz_fem_node *nodes = body->nodes.data;
    const bool measure = job->measure;
    for (int i = begin; i < end; i++) {
        cz_wide none = {0}, *sum = nodes[i].first_slot < 0 ? &none : &forces[nodes[i].first_slot];
        for (int slot = nodes[i].first_slot; slot >= 0 && (slot = slots[slot].next) >= 0;) {
            *sum += forces[slot];
            forces[slot] = (cz_wide){0};
        }
        if (measure)
            nodes[i].tension = (*sum)[3];
        const cz_wide velocity = velocities[i] + (*sum + gravity * cz_wide_of(nodes[i].mass)) *
                                                     (step * cz_wide_of(nodes[i].inverse_mass));
#pragma GCC unroll 2
        for (int part = 0; part < CZ_WIDE_PARTS; part++) {
            cz_wide_put(&velocities[i], velocity, part);
            cz_wide_put(&displacements[i], displacements[i] + velocity * step, part);
        }
        *sum = (cz_wide){0};
    }
}

void CZ_THIS_WIDTH(cz_fem_step)(cz_fem_body *body, bool measure) {
    step_job job = {body, 1 / body->time_step, measure};
    if (body->walls)
        cz_walls_follow_cracks(body);
    if (body->large)
        cz_large_add_forces(body, job.rate, measure);
    else if (cz_fem_is_orthotropic(body))
        CZ_THIS_WIDTH(cz_orthotropic_add_forces)(body, job.rate, measure);
    else {
        if (body->walls)
            cz_for_patches(body, find_membranes, &job);
        cz_for_patches(body, add_forces, &job);
    }
    cz_parallel_for(body->nodes.count, CZ_NODES_PER_RANGE, move_nodes, &job);
}

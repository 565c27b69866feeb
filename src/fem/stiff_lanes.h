// The element of stiff brittle solids, and the motion of the nodes, in either precision.
//
// With H the gradient of the displacement and F = I + H:
//
//   E = (H + H^T + H^T H) / 2
//   S = lambda tr(E) I + 2 mu E + phi tr(E') I + 2 psi E'
//   f_i = -V F S grad N_i
//
// The rate E' is the change in E over the last step. That is exactly zero under any rigid motion,
// and spares gathering the velocities.
#ifndef CZ_FEM_STIFF_LANES_H
#define CZ_FEM_STIFF_LANES_H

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
    // The blocks of this precision, as in cz_fem_body and cz_wall_state.
    cz_lane_tets *tets;
    int wall_count;
    const cz_lane_walls *walls;
    const bool *in_wall;
    const cz_groups *due; // NULL: all are due at the start
    const int *homes;     // NULL: each block is its own
    int run_blocks;
    cz_wide *membranes;
    cz_vec3 *net_impulses; // by range of nodes, or NULL
} step_job;

// NULL if all the tets of that block are plain.
CZ_WIDE const cz_lane_walls *wall_at(const step_job *job, int block) {
    return block < job->wall_count && job->in_wall[block] ? &job->walls[block] : NULL;
}

CZ_WIDE int home_of(const step_job *job, int block) {
    return job->homes ? job->homes[block] : block;
}

// Of the displacement, as find_membranes has left it.
CZ_WIDE cz_wide_mat3 *kept_gradient(const step_job *job, int block) {
    return (cz_wide_mat3 *)&job->membranes[8 * (ptrdiff_t)job->wall_count] + home_of(job, block);
}

// What a block's tets are. Each kind has its own copy of the code, without a branch: GCC would pass
// values that are wider than a register across that in memory.
typedef enum block_kind { SOLID, SLAB, WALL, BOTH } block_kind;

CZ_WIDE block_kind kind_of(const step_job *job, int block) {
    const cz_lane_walls *wall = wall_at(job, block);
    if (!wall)
        return SOLID;
    const cz_quad *shares = (const cz_quad *)wall->share;
    const cz_quad sums = shares[0] + shares[CZ_WIDE_QUADS - 1];
    const cz_real sum = sums[0] + sums[1] + sums[2] + sums[3];
    return sum == 8 ? WALL : sum == 0 ? SLAB : BOTH;
}

CZ_WIDE moduli moduli_of(const step_job *job, int block) {
    cz_wide lambda = {0}, twice_mu = {0}, phi = {0}, psi = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < CZ_WIDE_LANES; lane++) {
        const cz_material *material = cz_fem_material(
            job->body, cz_min_int(block * CZ_WIDE_LANES + lane, job->body->mesh.tets.count - 1));
        lambda[lane] = (cz_real)material->lambda;
        twice_mu[lane] = (cz_real)(2 * material->mu);
        phi[lane] = (cz_real)(material->phi * job->rate);
        psi[lane] = (cz_real)(material->psi * job->rate);
    }
    const cz_wide compliance = 1 / (lambda + twice_mu);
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

CZ_WIDE void raise_peaks(double *peaks, int block, cz_wide values) {
#pragma GCC unroll 2
    for (int k = 0; k < CZ_WIDE_QUADS; k++) {
        double *own = peaks + (ptrdiff_t)block * CZ_WIDE_LANES + 4 * (ptrdiff_t)k;
        const cz_quad quad = cz_quad_in(&values, k);
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++)
            own[lane] = own[lane] > quad[lane] ? own[lane] : quad[lane];
    }
}

// The largest principal stress, or 0 if there is no tension. `strain` gets the largest principal
// strain, which has the same axis.
CZ_WIDE cz_wide tensile_stress(cz_wide_sym3 e, const moduli *m, cz_wide *strain) {
    const cz_wide twice_mu = m->twice_mu_now + m->twice_mu_before,
                  pressure = (m->lambda_now + m->lambda_before) * cz_wide_trace(e);
    const cz_wide_sym3 stress = cz_wide_shift(cz_wide_sym3_scale(e, twice_mu), pressure);
    const cz_wide largest = cz_wide_largest(stress);
    *strain = (largest - pressure) * (1 / twice_mu);
    return cz_wide_max(largest, (cz_wide){0});
}

enum { BATCH = CZ_BATCH_BLOCKS };

typedef struct batch {
    int first, count;
    const cz_lane_tets *next;     // the batch to prefetch; the last has itself
    moduli moduli;                // of the block at hand
    cz_wide_mat3 stresses[BATCH]; // -V times the first Piola-Kirchhoff stress
    cz_wide tensions[BATCH][4];   // by corner: the gauged volume times the tensile stress
} batch;

// Fetching a block from memory takes about as long as its arithmetic. To overlap the two, the next
// batch is asked for evenly over the passes.
enum { LINE = 64, BLOCK_LINES = sizeof(cz_lane_tets) / LINE, EARLY_LINES = 6, AHEAD = 6 };

CZ_WIDE void prefetch(const batch *work, int block, int from_line, int to_line) {
#pragma GCC unroll 8
    for (int line = from_line; line < to_line; line++)
        __builtin_prefetch((const char *)&work->next[block] + (size_t)LINE * line);
}

CZ_WIDE void take_materials(const step_job *job, int block, batch *work) {
    work->moduli = moduli_of(job, block);
}

CZ_WIDE void prefetch_bytes(const void *start, size_t size) {
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += LINE)
        __builtin_prefetch((const char *)start + at);
}

CZ_WIDE void prefetch_membrane(const step_job *job, int block) {
    prefetch_bytes(&job->tets[block], offsetof(cz_lane_tets, slot_offsets));
    prefetch_bytes(job->walls[block].normal, sizeof job->walls->normal);
    prefetch_bytes(&job->membranes[8 * (ptrdiff_t)home_of(job, block)], 8 * sizeof(cz_wide));
}

// Each sheet needs its partners' strains, so these come first, and as late as they can: that leaves
// their blocks in the cache for their forces. The range is of the list of those that are due.
static void find_membranes(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_fem_body *body = job->body;
    const int *list = job->due ? job->due->items : NULL,
              count = list ? job->due->start[2 + job->wall_count / BATCH] : job->wall_count;
    moduli m = moduli_of(job, 0);
    for (int i = begin; i < end; i++) {
        const int block = list ? list[i] : i;
        if (i + AHEAD < count && (list || wall_at(job, i + AHEAD)))
            prefetch_membrane(job, list ? list[i + AHEAD] : i + AHEAD);
        if (!list && kind_of(job, block) < WALL)
            continue;
        if (body->field.tet_materials)
            m = moduli_of(job, block);
        const cz_lane_tets *tets = &job->tets[block];
        const cz_wide_mat3 h = *kept_gradient(job, block) =
            cz_displacement_gradient(tets, body->displacements);
        const cz_wide_sym3 strain =
            lagged_strain(cz_green_strain(h), *(const cz_wide_sym3 *)tets->strain, &m);
        cz_store_membranes(job->membranes, home_of(job, block),
                           cz_along_wall(strain, cz_wall_normal(&job->walls[block]), (cz_wide){0}));
    }
}

// -V times the second Piola-Kirchhoff stress.
CZ_WIDE cz_wide_sym3 stress_of(const step_job *job, int block, block_kind kind, cz_wide_sym3 strain,
                               const moduli *m) {
    const cz_wide_sym3 old = *(const cz_wide_sym3 *)job->tets[block].strain;
    const cz_wide factor = -cz_wide_load(job->tets[block].volume);
    if (kind == SOLID)
        return damped_stress(strain, old, m, factor);
    const cz_lane_walls *wall = &job->walls[block];
    const cz_wide_sym3 lagged = lagged_strain(strain, old, m),
                       stress = kind == SLAB ? cz_slab_stress(wall, lagged, m->thinning)
                                             : cz_wall_stress(wall, lagged,
                                                              cz_mix_membranes(wall, job->membranes,
                                                                               home_of(job, block)),
                                                              m->thinning);
    const cz_wide stiffness = factor * (m->twice_mu_now + m->twice_mu_before);
    if (kind == WALL)
        return cz_wide_sym3_scale(stress, stiffness);
    return cz_wide_sym3_mix(1 - cz_wide_load(wall->share), damped_stress(strain, old, m, factor),
                            stiffness, stress);
}

CZ_WIDE void find_stress(const step_job *job, batch *work, int i, block_kind kind) {
    cz_lane_tets *block = &job->tets[work->first + i];
#pragma GCC unroll 2
    for (int part = 0; part < CZ_WIDE_PARTS; part++) {
        const cz_wide_mat3 h = kind >= WALL
                                   ? *kept_gradient(job, work->first + i)
                                   : cz_displacement_gradient(block, job->body->displacements);
        const cz_wide_sym3 e = cz_green_strain(h);
        const cz_wide_mat3 p =
            cz_wide_multiply(cz_wide_plus_identity(h),
                             cz_wide_full(stress_of(job, work->first + i, kind, e, &work->moduli)));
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
        if (wall_at(job, work->first + i + BATCH))
            prefetch_bytes(&job->walls[work->first + i + BATCH], offsetof(cz_lane_walls, gauges));
        const block_kind kind = kind_of(job, work->first + i);
        if (kind == SOLID)
            find_stress(job, work, i, SOLID);
        else if (kind == SLAB)
            find_stress(job, work, i, SLAB);
        else if (kind == WALL)
            find_stress(job, work, i, WALL);
        else
            find_stress(job, work, i, BOTH);
    }
}

CZ_WIDE void measure_tensions(const step_job *job, batch *work) {
    const cz_fem_body *body = job->body;
    const cz_lane_tets *blocks = job->tets + work->first;
    const bool mixed = body->field.tet_materials;
    for (int i = 0, count = work->count; i < count; i++) {
        if (mixed)
            take_materials(job, work->first + i, work);
        cz_wide_sym3 strain = *(const cz_wide_sym3 *)blocks[i].strain;
        const cz_lane_walls *wall = wall_at(job, work->first + i);
        if (wall)
            strain = cz_wall_gauged_strain(wall, strain, work->moduli.thinning);
        cz_wide largest_strain;
        const cz_wide stress = tensile_stress(strain, &work->moduli, &largest_strain);
        raise_peaks(body->peak_stresses, work->first + i, stress);
        raise_peaks(body->peak_strains, work->first + i, largest_strain);
        const cz_wide tension = stress * cz_wide_load(blocks[i].volume);
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            work->tensions[i][k] = tension;
        for (int k = 0; wall && k < 4; k++)
            work->tensions[i][k] *= cz_wide_load(wall->gauges[k]);
    }
}

static void add_forces(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_lane_tets *blocks = job->tets;
    cz_wide *forces = cz_wide_at(job->body->forces);
    const int tets = job->body->mesh.tets.count;
    batch work = {0};
    take_materials(job, begin, &work);
    for (int first = begin; first < end; first += BATCH) {
        const int count = cz_min_int(BATCH, end - first);
        work.first = first;
        work.count = count;
        work.next =
            (first + 2 * BATCH) * CZ_WIDE_LANES <= tets ? &blocks[first + BATCH] : &blocks[first];
        if (job->due)
            find_membranes(context, job->due->start[1 + first / BATCH],
                           job->due->start[2 + first / BATCH]);
        find_stresses(job, &work);
        if (job->measure)
            measure_tensions(job, &work);
        for (int i = 0; i < count; i++) {
            prefetch(&work, i, EARLY_LINES, BLOCK_LINES);
            cz_scatter_to_corners(&blocks[first + i], &work.stresses[i], work.tensions[i], forces);
        }
    }
}

CZ_WIDE void merge_slot(cz_quad *forces, int from, int to) {
    forces[to] += forces[from];
    forces[from] = (cz_quad){0};
}

// Sums the slots of each node of a range in its first.
CZ_WIDE void merge_slots(const cz_fem_body *body, int begin, int end) {
    cz_quad *forces = (cz_quad *)body->forces;
    if (body->single) {
        const int range = begin / CZ_NODES_PER_RANGE, *ends = body->single->merge_ends.data;
        const cz_slot_pair *merges = body->single->merges.data;
        for (int i = range > 0 ? ends[range - 1] : 0, last = ends[range]; i < last; i++)
            merge_slot(forces, merges[i].from, merges[i].to);
        return;
    }
    const cz_fem_slot *slots = body->slots.data;
    const cz_fem_node *nodes = body->nodes.data;
    for (int i = begin; i < end; i++)
        for (int first = nodes[i].first_slot, slot = first;
             slot >= 0 && (slot = slots[slot].next) >= 0;)
            merge_slot(forces, slot, first);
}

static void move_nodes(void *context, int begin, int end) {
    const step_job *job = context;
    const cz_fem_body *body = job->body;
    cz_double_quad *displacements = (cz_double_quad *)body->displacements,
                   *velocities = (cz_double_quad *)body->velocities;
    cz_quad *forces = (cz_quad *)body->forces;
    const cz_double_quad step = {body->time_step, body->time_step, body->time_step, 0},
                         gravity = {body->gravity.x, body->gravity.y, body->gravity.z, 0};
    cz_fem_node *nodes = body->nodes.data;
    const bool measure = job->measure;
    cz_double_quad net = {0};
    merge_slots(body, begin, end);
    for (int i = begin; i < end; i++) {
        cz_quad none = {0}, *sum = nodes[i].first_slot < 0 ? &none : &forces[nodes[i].first_slot];
        if (measure)
            nodes[i].tension = (*sum)[3];
        const cz_double_quad force = cz_quad_to_doubles(*sum),
                             velocity = velocities[i] +
                                        (force + gravity * cz_double_quad_of(nodes[i].mass)) *
                                            (step * cz_double_quad_of(nodes[i].inverse_mass));
        if (sizeof(cz_real) < sizeof(double))
            net += force;
#pragma GCC unroll 2
        for (int part = 0; part < CZ_WIDE_PARTS; part++) {
            cz_wide_put(cz_wide_at(&velocities[i]), (cz_wide)velocity, part);
            cz_wide_put(cz_wide_at(&displacements[i]),
                        (cz_wide)(displacements[i] + velocity * step), part);
        }
        *sum = (cz_quad){0};
    }
    if (job->net_impulses) {
        cz_vec3 *impulse = &job->net_impulses[begin / CZ_NODES_PER_RANGE];
        *impulse = cz_add_scaled(*impulse, cz_v3(net[0], net[1], net[2]), body->time_step);
    }
}

static void add_stiff_forces(step_job *job) {
    const int patch = CZ_PATCH_TETS / CZ_WIDE_LANES;
    if (job->walls)
        cz_parallel_for(job->due ? job->due->start[1] : job->wall_count, patch / 2, find_membranes,
                        job);
    cz_parallel_for(cz_blocks_for(job->body->mesh.tets.count), job->due ? job->run_blocks : patch,
                    add_forces, job);
}

#endif

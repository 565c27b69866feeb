// The stiff element for a body with a grain; see grain.h. Like a wall it has one rate of damping.
#include "fem/grain.h"

#include "fem/wall_lanes.h"

typedef struct grain_job {
    cz_fem_body *body;
    double rate;
    bool measure;
} grain_job;

typedef struct moduli {
    cz_wide lambda, twice_mu, thinning;
    cz_wide softening, splitting; // their roots
    cz_wide lag;                  // the strain counts with this many times its last change
} moduli;

static moduli moduli_of(const grain_job *job, int block) {
    moduli m;
    for (int lane = 0; lane < CZ_LANES; lane++) {
        const cz_material *material = cz_fem_material(
            job->body, cz_min_int(block * CZ_LANES + lane, job->body->mesh.tets.count - 1));
        m.lambda[lane] = material->lambda;
        m.twice_mu[lane] = 2 * material->mu;
        m.thinning[lane] = cz_material_thinning(material);
        m.softening[lane] = sqrt(cz_material_softening(material));
        m.splitting[lane] = sqrt(cz_material_splitting(material));
        m.lag[lane] =
            job->rate * (material->phi + 2 * material->psi) / (material->lambda + 2 * material->mu);
    }
    return m;
}

CZ_WIDE cz_wide_sym3 hooke(cz_wide_sym3 strain, const moduli *m) {
    return cz_wide_shift(cz_wide_sym3_scale(strain, m->twice_mu),
                         m->lambda * cz_wide_trace(strain));
}

typedef struct straining {
    cz_wide_mat3 h;
    cz_wide_sym3 now, lagged; // in the stretched space
} straining;

CZ_WIDE straining strain_of(const cz_fem_body *body, int block, const moduli *m) {
    const cz_tet_block *tets = &body->blocks[block];
    const cz_wide_mat3 h = cz_displacement_gradient(tets, cz_wide_at(body->displacements));
    const cz_wide_sym3 now = cz_weigh_by_grain(cz_green_strain(h), body->field.grain, m->softening);
    return (straining){
        h, now, cz_wide_sym3_mix(1 + m->lag, now, -m->lag, *(const cz_wide_sym3 *)tets->strain)};
}

static void find_membranes(void *context, int begin, int end) {
    const grain_job *job = context;
    const cz_fem_body *body = job->body;
    moduli m = moduli_of(job, begin);
    for (int block = begin; block < end; block++) {
        const cz_wall_block *wall = cz_wall_block_at(body, block);
        if (!wall)
            continue;
        if (body->field.tet_materials)
            m = moduli_of(job, block);
        cz_store_membranes(
            cz_wide_at(body->walls->membranes), block,
            cz_along_wall(strain_of(body, block, &m).lagged, cz_wall_normal(wall), (cz_wide){0}));
    }
}

// Raises the peaks, and gives each corner its part of the largest tensile failure stress.
CZ_WIDE void measure_tensions(cz_fem_body *body, int block, cz_wide_sym3 strain, const moduli *m,
                              cz_wide tensions[4]) {
    const cz_wall_block *wall = cz_wall_block_at(body, block);
    if (wall)
        strain = cz_wall_gauged_strain(wall, strain, m->thinning);
    const cz_vec3 grain = body->field.grain;
    const cz_wide stress =
        cz_wide_tension(cz_weigh_by_grain(hooke(strain, m), grain, m->splitting));
    cz_wide *peak_stress = cz_wide_at(body->peak_stresses) + block,
            *peak_strain = cz_wide_at(body->peak_strains) + block;
    *peak_stress = cz_wide_max(*peak_stress, stress);
    *peak_strain =
        cz_wide_max(*peak_strain, cz_wide_largest(cz_weigh_by_grain(strain, grain, m->splitting)));
    for (int k = 0; k < 4; k++)
        tensions[k] = stress * cz_wide_load(body->blocks[block].volume) *
                      (wall ? cz_wide_load(wall->gauges[k]) : cz_wide_of(1));
}

// -V times the second Piola-Kirchhoff stress.
CZ_WIDE cz_wide_sym3 stress_of(const cz_fem_body *body, int block, cz_wide_sym3 strain,
                               const moduli *m) {
    cz_wide_sym3 stress = hooke(strain, m);
    const cz_wall_block *wall = cz_wall_block_at(body, block);
    if (wall) {
        const cz_wide_sym3 mix = cz_mix_membranes(wall, cz_wide_at(body->walls->membranes), block);
        stress = cz_wide_sym3_mix(1 - cz_wide_load(wall->share), stress, m->twice_mu,
                                  cz_wall_stress(wall, strain, mix, m->thinning));
    }
    return cz_wide_sym3_scale(cz_weigh_by_grain(stress, body->field.grain, m->softening),
                              -cz_wide_load(body->blocks[block].volume));
}

// As in kernel.c, several blocks go through each short loop, which the CPU can overlap.
enum { BATCH = 8 };

CZ_WIDE void add_batch(const grain_job *job, int first, int count, const moduli *m) {
    cz_fem_body *body = job->body;
    cz_tet_block *blocks = body->blocks + first;
    straining strains[BATCH];
    cz_wide_mat3 stresses[BATCH];
    cz_wide tensions[BATCH][4];
    for (int i = 0; i < count; i++) {
        strains[i] = strain_of(body, first + i, m);
        *(cz_wide_sym3 *)blocks[i].strain = strains[i].now;
    }
    for (int i = 0; i < count; i++)
        stresses[i] =
            cz_wide_multiply(cz_wide_plus_identity(strains[i].h),
                             cz_wide_full(stress_of(body, first + i, strains[i].lagged, m)));
    for (int i = 0; job->measure && i < count; i++)
        measure_tensions(body, first + i, strains[i].now, m, tensions[i]);
    for (int i = 0; i < count; i++)
        cz_scatter_to_corners(&blocks[i], &stresses[i],
                              job->measure ? tensions[i] : (cz_wide[4]){{0}},
                              cz_wide_at(body->forces));
}

static void add_forces(void *context, int begin, int end) {
    const grain_job *job = context;
    const bool mixed = job->body->field.tet_materials;
    const int batch = mixed ? 1 : BATCH;
    moduli m = moduli_of(job, begin);
    for (int first = begin; first < end; first += batch) {
        if (mixed)
            m = moduli_of(job, first);
        add_batch(job, first, cz_min_int(batch, end - first), &m);
    }
}

void CZ_THIS_WIDTH(cz_orthotropic_add_forces)(cz_fem_body *body, double rate, bool measure) {
    grain_job job = {body, rate, measure};
    if (body->walls)
        cz_for_patches(body, find_membranes, &job);
    cz_for_patches(body, add_forces, &job);
}

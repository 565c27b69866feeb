#include "fem/time_step.h"

#include "fem/element.h"
#include "fem/grain.h"
#include "fem/large.h"
#include "fem/sheet.h"
#include "fem/wall_element.h"
#include "math/eigen.h"

// A few thin tets set the step for all. Moving this share of the mass onto them lengthens it
// severalfold, and changes wave speeds by half as much.
static const double MOVED_MASS = 0.02;
// Room for the stiffening of strained tets.
static const double SAFETY = 0.95;

// With G the sum of grad N grad N^T, the largest eigenvalue of a tet's stiffness is at most
// V (lambda tr G + 2 mu max G), and a node has a quarter of the mass. A grain turns G into
// B G B, and shortens the moves.
double cz_fem_stiffness_bound(const cz_fem_body *body, int tet, const cz_vec3 corners[4]) {
    const cz_material *material = cz_fem_material(body, tet);
    const cz_mat3 edges = {cz_sub(corners[1], corners[0]), cz_sub(corners[2], corners[0]),
                           cz_sub(corners[3], corners[0])};
    const double volume = cz_mat3_determinant(edges) / 6;
    if (!(volume > 0))
        return INFINITY;
    const cz_mat3 n = cz_mat3_transpose(cz_mat3_inverse(edges));
    const cz_vec3 gradients[4] = {cz_add(cz_add(n.x, n.y), n.z), n.x, n.y, n.z};
    cz_sym3 g = {0};
    for (int k = 0; k < 4; k++)
        g = cz_sym3_add_outer(g, gradients[k], volume);
    g = cz_fem_soften(body, tet, g);
    return 4 * (cz_max(0, material->lambda) * (g.xx + g.yy + g.zz) +
                2 * material->mu * cz_sym3_largest_eigenvalue(g));
}

// Each corner gets the mass that it needs for a highest frequency of 1. Returns four times the
// most.
static double find_stiffnesses(const cz_fem_body *body, int tet, double stiffnesses[4]) {
    cz_vec3 corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = cz_tetmesh_point(&body->mesh, tet, k);
    const bool flat = cz_fem_tet_volume(body, tet) == 0;
    const double solid = flat          ? 0
                         : body->sheet ? cz_sheet_stiffness_bound(body, tet)
                                       : (1 - cz_fem_wall_share(body, tet)) *
                                             cz_fem_stiffness_bound(body, tet, corners);
    for (int k = 0; k < 4; k++)
        stiffnesses[k] = solid / 4;
    if (!flat && cz_fem_has_membrane(body, tet))
        cz_wall_stiffness_bounds(body, tet, stiffnesses);
    return 4 *
           cz_max(cz_max(stiffnesses[0], stiffnesses[1]), cz_max(stiffnesses[2], stiffnesses[3]));
}

double cz_fem_tet_stiffness(const cz_fem_body *body, int tet) {
    double stiffnesses[4];
    return find_stiffnesses(body, tet, stiffnesses);
}

// The damping as a time: the bound on the viscosity over that on the stiffness, for the worse of a
// regular tet and a flat one.
static double damping_of(const cz_material *material) {
    const double lambda = cz_max(0, material->lambda), phi = cz_max(0, material->phi);
    return cz_max((3 * phi + 2 * material->psi) / (3 * lambda + 2 * material->mu),
                  (phi + 2 * material->psi) / (lambda + 2 * material->mu));
}

static double highest_damping(const cz_fem_body *body) {
    double damping = 0;
    for (int i = 0; i < body->field.material_count; i++)
        damping = cz_max(damping, damping_of(&body->field.materials[i]));
    return damping;
}

static double critical_step(double damping, double frequency) {
    return sqrt(cz_square(damping) + cz_square(2 / frequency)) - damping;
}

double cz_fem_stable_step(const cz_fem_body *body) {
    if (!body->large)
        return SAFETY * critical_step(highest_damping(body), body->frequency);
    const cz_large_frequencies now = cz_large_bound_frequencies(body);
    return SAFETY *
           critical_step(highest_damping(body) * cz_square(now.viscous / now.elastic), now.elastic);
}

double cz_fem_frequency_for_step(const cz_fem_body *body, double share) {
    const double damping = highest_damping(body),
                 step = share * critical_step(damping, body->frequency);
    return 2 / sqrt(step * (step + 2 * damping));
}

double cz_fem_most_frequency(const cz_fem_body *body) {
    return cz_material_wave_speed(body->field.materials) / body->field.least_length;
}

void cz_fem_limit_frequency(cz_fem_body *body, double frequency) {
    if (body->field.least_length == 0)
        body->field.least_length = cz_material_wave_speed(body->field.materials) / frequency;
}

static double nominal_mass_of(const cz_fem_body *body, int tet) {
    return cz_fem_material(body, tet)->density * cz_fem_tet_volume(body, tet);
}

// Corners that may trade mass: those of a tet, or else those of a site. Until a crack parts them,
// the latter move as one, so a thin tet can have its neighbours' mass for nothing.
typedef struct pool {
    double mass, stiffness;
} pool;

static double surplus_of(const pool *own, double compliance) {
    return cz_max(0, own->mass - own->stiffness * compliance);
}

// At frequency omega a pool needs the mass stiffness / omega^2. Returns the 1 / omega^2 at which
// they meet the budget. Their total is convex and piecewise linear in that, so Newton's method from
// above takes a few rounds.
static double affordable_compliance(const cz_fem_body *body, const pool *pools, int count) {
    const double budget = (1 + MOVED_MASS) * body->field.mass;
    double stiffness = 0;
    for (int i = 0; i < count; i++)
        stiffness += pools[i].stiffness;
    double compliance = budget / stiffness;
    for (int round = 0; round < 50; round++) {
        double total = 0, slope = 0;
        for (int i = 0; i < count; i++) {
            const double needed = pools[i].stiffness * compliance;
            total += cz_max(pools[i].mass, needed);
            slope += needed > pools[i].mass ? pools[i].stiffness : 0;
        }
        if (total <= budget * (1 + 1e-6))
            break;
        compliance -= (total - budget) / slope;
    }
    // The slivers of a remeshed piece get what they need. The flat tets of a dented one are
    // softened.
    return cz_material_is_ductile(body->field.materials)
               ? compliance
               : cz_max(compliance, 1 / cz_square(cz_fem_most_frequency(body)));
}

// Each corner gets its need, and those with a surplus share what is left. Returns the compliance.
static double pool_at_sites(cz_fem_body *body, const pool *corners) {
    const int count = 4 * body->mesh.tets.count, *site_of = body->mesh.tets.data->nodes;
    pool *sites = cz_new(pool, body->mesh.nodes.count);
    for (int corner = 0; corner < count; corner++) {
        sites[site_of[corner]].mass += corners[corner].mass;
        sites[site_of[corner]].stiffness += corners[corner].stiffness;
    }
    const double compliance = affordable_compliance(body, sites, body->mesh.nodes.count);
    double *surpluses = cz_new(double, body->mesh.nodes.count);
    for (int corner = 0; corner < count; corner++)
        surpluses[site_of[corner]] += surplus_of(&corners[corner], compliance);
    for (int corner = 0; corner < count; corner++) {
        const int site = site_of[corner];
        const double own = surplus_of(&corners[corner], compliance);
        body->corner_masses[corner] =
            corners[corner].stiffness * compliance +
            (own > 0 ? surplus_of(&sites[site], compliance) * own / surpluses[site] : 0);
    }
    free(surpluses);
    free(sites);
    return compliance;
}

void cz_fem_choose_masses(cz_fem_body *body) {
    const int count = body->mesh.tets.count;
    const double mass = body->field.mass;
    double nominal_mass = 0; // the skin's volume, which sets `mass`, is not quite the tets'
    for (int t = 0; t < count; t++)
        nominal_mass += nominal_mass_of(body, t);
    pool *tets = cz_new(pool, count), *corners = cz_new(pool, 4 * count);
    for (int t = 0; t < count; t++) {
        double stiffnesses[4];
        tets[t] = (pool){nominal_mass_of(body, t) * mass / nominal_mass,
                         find_stiffnesses(body, t, stiffnesses)};
        for (int k = 0; k < 4; k++)
            corners[4 * t + k] = (pool){tets[t].mass / 4, stiffnesses[k]};
    }
    const double unpooled = affordable_compliance(body, tets, count);
    double *masses = body->corner_masses, total = 0;
    for (int corner = 0; corner < 4 * count; corner++)
        masses[corner] = cz_max(tets[corner / 4].mass, tets[corner / 4].stiffness * unpooled) / 4;
    const double compliance = body->field.keeps_tets ? pool_at_sites(body, corners) : unpooled;
    free(corners);
    free(tets);
    for (int corner = 0; corner < 4 * count; corner++)
        total += masses[corner];
    // The floor keeps a flat tet's nodes from being weightless.
    for (int corner = 0; corner < 4 * count; corner++)
        masses[corner] = cz_max(masses[corner] * mass / total, 1e-12 * mass / count / 4);
    body->frequency = sqrt(total / (compliance * mass));
    body->pooling_gain = sqrt(compliance / unpooled);
}

void cz_fem_damp_ringing(cz_fem_body *body, double ratio) {
    for (int i = 0; i < body->field.material_count; i++) {
        cz_material *material = &body->field.materials[i];
        const double time = 2 * ratio / (body->pooling_gain * body->frequency);
        // Rubber rings in shear, whose waves are several times slower than those of pressure.
        const double slowness =
            body->field.element == CZ_RUBBERY ? sqrt(material->lambda / material->mu + 2) : 1;
        material->phi = cz_max(material->phi, time * material->lambda);
        material->psi = cz_max(material->psi, time * slowness * material->mu);
    }
    for (int t = 0; body->large && t < body->mesh.tets.count; t++)
        cz_fem_inherit_state(body, t, t);
    body->time_step = cz_fem_stable_step(body);
}

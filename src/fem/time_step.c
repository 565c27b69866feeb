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

double cz_fem_tet_stiffness(const cz_fem_body *body, int tet) {
    cz_vec3 corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = cz_tetmesh_point(&body->mesh, tet, k);
    if (cz_fem_tet_volume(body, tet) == 0)
        return 0;
    if (body->sheet)
        return cz_sheet_stiffness_bound(body, tet);
    const double share = cz_fem_wall_share(body, tet);
    return (1 - share) * cz_fem_stiffness_bound(body, tet, corners) +
           (share > 0 ? cz_wall_stiffness_bound(body, tet) : 0);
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

double cz_fem_choose_masses(const cz_fem_body *body, double mass, double *tet_masses) {
    const int count = body->mesh.tets.count;
    double nominal_mass = 0; // the skin's volume, which sets `mass`, is not quite the tets'
    for (int t = 0; t < count; t++)
        nominal_mass += nominal_mass_of(body, t);
    double *stiffnesses = cz_new(double, count), total_stiffness = 0;
    for (int t = 0; t < count; t++)
        total_stiffness += stiffnesses[t] = cz_fem_tet_stiffness(body, t);

    // At frequency omega a tet needs the mass stiffness / omega^2. The total is convex and
    // piecewise linear in 1 / omega^2, so Newton's method from above meets the budget in a few
    // rounds.
    const double budget = (1 + MOVED_MASS) * mass;
    double compliance = budget / total_stiffness, total = 0; // 1 / omega^2
    for (int round = 0; round < 50; round++) {
        double slope = 0;
        total = 0;
        for (int t = 0; t < count; t++) {
            const double own = nominal_mass_of(body, t) * mass / nominal_mass,
                         needed = stiffnesses[t] * compliance;
            total += tet_masses[t] = cz_max(own, needed);
            slope += needed > own ? stiffnesses[t] : 0;
        }
        if (total <= budget * (1 + 1e-6))
            break;
        compliance -= (total - budget) / slope;
    }
    // The slivers of a remeshed piece get what they need. The flat tets of a dented one are
    // softened.
    const double least_compliance = 1 / cz_square(cz_fem_most_frequency(body));
    if (compliance < least_compliance && !cz_material_is_ductile(body->field.materials)) {
        compliance = least_compliance;
        total = 0;
        for (int t = 0; t < count; t++)
            total += tet_masses[t] = cz_max(tet_masses[t], stiffnesses[t] * compliance);
    }
    for (int t = 0; t < count; t++) // the floor keeps a flat tet's nodes from being weightless
        tet_masses[t] = cz_max(tet_masses[t] * mass / total, 1e-12 * mass / count);
    free(stiffnesses);

    return sqrt(total / (compliance * mass));
}

void cz_fem_damp_ringing(cz_fem_body *body, double ratio) {
    for (int i = 0; i < body->field.material_count; i++) {
        cz_material *material = &body->field.materials[i];
        const double time = 2 * ratio / body->frequency;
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

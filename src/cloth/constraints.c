// Compliant constraints, relaxed once in each small step (Macklin et al. 2019, "Small steps in
// physics simulation"). A hinge measures its angle by the cotangent weights of Bergou et al. 2006,
// "A quadratic bending model for inextensible surfaces".
#include "cloth/constraints.h"

#include "cloth/constants.h"
#include "geom/edges.h"
#include "material/tuning.h"

// An edge is a cell's diagonal if the cotangents of the angles across from it sum to less.
static const double BIAS_COTANGENTS = 0.3;
// A triangle lower than this share of its base is too thin to tell an angle by.
static const double SLIVER = 0.02;
// A corner of slivers weighs at least this share of a cell, or it could not pass a load on.
static const double LEAST_MASS = 0.05;
enum {
    LONGEST_STRIDE = 4,
    MOST_TAUT_PASSES = 32,
    COLOURS = 64,
};

// The sum of its points times their weights is as long as the chord of its angle, and points along
// its normal.
typedef struct cz_hinge {
    int points[4]; // the edge, then the two tips
    double weights[4];
    double rest_chord;
    double stiffness; // N m
    double gain, damping;
} cz_hinge;

static double cotangent(const cz_surface *rest, int side, int step) {
    const cz_vec3 *points = rest->points.data;
    const cz_vec3 corner = points[cz_side_point(rest, side, step)];
    const cz_vec3 a = cz_sub(points[cz_side_point(rest, side, step + 1)], corner),
                  b = cz_sub(points[cz_side_point(rest, side, step + 2)], corner);
    return cz_dot(a, b) / cz_length(cz_cross(a, b));
}

static double side_area(const cz_surface *rest, int side) {
    return cz_length(cz_surface_area_normal(rest, side / 3));
}

static cz_vec3 hinge_normal(cz_vec3 from, cz_vec3 to, cz_vec3 tip, cz_vec3 other_tip) {
    return cz_normalize(cz_cross(cz_sub(to, from), cz_sub(other_tip, tip)));
}

static void add_hinge(cz_cloth_constraints *constraints, const cz_particles *particles, int side,
                      int other, double length) {
    const cz_surface *rest = &particles->rest;
    const double area = side_area(rest, side), other_area = side_area(rest, other);
    if (2 * cz_min(area, other_area) < SLIVER * length * length)
        return;
    cz_hinge hinge = {.points = {cz_side_point(rest, side, 0), cz_side_point(rest, side, 1),
                                 cz_side_point(rest, side, 2), cz_side_point(rest, other, 2)}};
    const int turn = cz_side_point(rest, other, 0) != hinge.points[0];
    const double from = cotangent(rest, side, 0), other_from = cotangent(rest, other, turn),
                 to = cotangent(rest, side, 1), other_to = cotangent(rest, other, 1 - turn);
    const double weights[4] = {to + other_to, from + other_from, -from - to,
                               -other_from - other_to};
    cz_vec3 at[4], chord = {0, 0, 0};
    for (int k = 0; k < 4; k++) {
        at[k] = rest->points.data[hinge.points[k]];
        hinge.weights[k] = weights[k] / length;
        chord = cz_add_scaled(chord, cz_sub(at[k], at[0]), hinge.weights[k]);
    }
    if (cz_length(chord) > 1e-6)
        hinge.rest_chord = cz_dot(chord, hinge_normal(at[0], at[1], at[2], at[3]));
    hinge.stiffness = cz_particle_fabric(particles, hinge.points[0])->rigidity * length * length /
                      (area + other_area);
    if (hinge.stiffness > 0)
        cz_push(&constraints->hinges, hinge);
}

static void add_edge(cz_cloth_constraints *constraints, cz_particles *particles, const int *sides,
                     int valence) {
    const cz_surface *rest = &particles->rest;
    cz_thread thread = {
        .ends = {cz_side_point(rest, sides[0], 0), cz_side_point(rest, sides[0], 1)}};
    thread.length =
        cz_distance(rest->points.data[thread.ends[0]], rest->points.data[thread.ends[1]]);
    if (thread.length == 0)
        return;
    double area = 0;
    for (int i = 0; i < valence; i++)
        area += side_area(rest, sides[i]);
    thread.stiffness = cz_particle_fabric(particles, thread.ends[0])->stiffness *
                       cz_max(area / cz_square(thread.length), SLIVER);
    thread.bias = valence == 2 &&
                  cotangent(rest, sides[0], 2) + cotangent(rest, sides[1], 2) < BIAS_COTANGENTS;
    cz_push(&constraints->threads, thread);
    for (int k = 0; k < 2; k++) {
        double *radius = &particles->states.data[thread.ends[k]].radius;
        *radius = cz_max(*radius, CZ_CLOTH_RADIUS * thread.length);
    }
    for (int i = 1; i < valence; i++)
        add_hinge(constraints, particles, sides[i - 1], sides[i], thread.length);
}

static void weigh(cz_particles *particles) {
    const cz_surface *rest = &particles->rest;
    cz_particle_state *states = particles->states.data;
    for (int i = 0; i < particles->now.count; i++)
        states[i].mass = states[i].radius = 0;
    for (int side = 0; side < 3 * rest->triangles.count; side++)
        states[cz_side_point(rest, side, 0)].mass += side_area(rest, side) / 3;
    for (int i = 0; i < particles->now.count; i++) {
        states[i].mass = cz_particle_fabric(particles, i)->area_density *
                         cz_max(states[i].mass, LEAST_MASS * cz_square(particles->spacing));
        particles->now.data[i].inverse_mass = 1 / states[i].mass;
    }
}

// Edges of one colour share no point, so the processor can work on several at once.
static cz_groups colour_edges(const cz_surface *rest, const cz_edges *edges) {
    uint64_t *used = cz_new(uint64_t, rest->points.count);
    int *colours = cz_new(int, edges->count);
    for (int edge = 0; edge < edges->count; edge++) {
        const int side = cz_edge_sides(edges, edge)[0];
        uint64_t *from = &used[cz_side_point(rest, side, 0)],
                 *to = &used[cz_side_point(rest, side, 1)];
        while (colours[edge] < COLOURS - 1 && (*from | *to) >> colours[edge] & 1)
            colours[edge]++;
        *from |= (uint64_t)1 << colours[edge];
        *to |= (uint64_t)1 << colours[edge];
    }
    const cz_groups groups = cz_groups_create(colours, edges->count, 1, COLOURS);
    free(colours);
    free(used);
    return groups;
}

void cz_cloth_constraints_build(cz_cloth_constraints *constraints, cz_particles *particles) {
    constraints->threads.count = constraints->hinges.count = constraints->taut.count = 0;
    weigh(particles);
    cz_edges edges = cz_edges_create(&particles->rest);
    cz_groups order = colour_edges(&particles->rest, &edges);
    for (int i = 0; i < edges.count; i++)
        add_edge(constraints, particles, cz_edge_sides(&edges, order.items[i]),
                 cz_edge_valence(&edges, order.items[i]));
    cz_groups_free(&order);
    cz_edges_free(&edges);
}

void cz_cloth_constraints_free(cz_cloth_constraints *constraints) {
    cz_array_free(&constraints->threads);
    cz_array_free(&constraints->hinges);
    cz_array_free(&constraints->taut);
}

void cz_archive_cloth_constraints(cz_archive *archive, cz_cloth_constraints *constraints) {
    CZ_ARCHIVES_ALL_OF(cz_cloth_constraints, 56);
    cz_archive_array(archive->lasting, &constraints->threads);
    cz_archive_array(archive->lasting, &constraints->hinges);
    cz_archive_array(archive, &constraints->taut);
    cz_archive_value(archive, &constraints->bend_stride);
    cz_archive_value(archive, &constraints->damped);
}

static double hinge_mobility(const cz_hinge *hinge, const cz_particle *now) {
    double sum = 0;
    for (int k = 0; k < 4; k++)
        sum += cz_square(hinge->weights[k]) * now[hinge->points[k]].inverse_mass;
    return sum;
}

// Less than its own where the step is too long for it.
static double stable_stiffness(const cz_hinge *hinge, const cz_particles *particles) {
    return cz_min(hinge->stiffness,
                  CZ_CLOTH_HARDEST_HINGE /
                      (hinge_mobility(hinge, particles->now.data) * cz_square(particles->step)));
}

static void tune_hinges(cz_cloth_constraints *constraints, const cz_particles *particles) {
    const double step = particles->step;
    double hardest = 0;
    for (int i = 0; i < constraints->hinges.count; i++)
        hardest =
            cz_max(hardest, constraints->hinges.data[i].stiffness *
                                hinge_mobility(&constraints->hinges.data[i], particles->now.data));
    int stride = LONGEST_STRIDE;
    while (stride > 1 &&
           hardest * stride * step * (stride * step + CZ_CLOTH_BEND_DAMPING) > CZ_CLOTH_SOFT_HINGE)
        stride /= 2;
    constraints->bend_stride = stride;
    for (int i = 0; i < constraints->hinges.count; i++) {
        cz_hinge *hinge = &constraints->hinges.data[i];
        hinge->gain = stable_stiffness(hinge, particles) * stride * step * step;
        hinge->damping = cz_min(CZ_CLOTH_BEND_DAMPING / step,
                                CZ_CLOTH_SOFT_HINGE /
                                    (hinge->gain * hinge_mobility(hinge, particles->now.data)));
    }
}

void cz_cloth_constraints_tune(cz_cloth_constraints *constraints, const cz_particles *particles) {
    constraints->damped = false;
    for (int i = 0; i < constraints->threads.count; i++) {
        cz_thread *thread = &constraints->threads.data[i];
        const double mobility = cz_thread_mobility(thread, particles);
        // A single pass leaves a thread as soft as half its mobility would, so that is taken off.
        const double compliance = 1 / (thread->stiffness * cz_square(particles->step));
        thread->gains[1] = 1 / (mobility + cz_max(0, compliance - mobility / 2));
        thread->gains[0] = thread->gains[1] * (thread->bias ? CZ_CLOTH_BIAS_SHARE : 1);
        const double phase = sqrt(mobility / compliance);
        thread->damping =
            cz_max(0, CZ_CLOTH_BATCH * phase * (1 - phase / CZ_CLOTH_DAMPED_PHASE)) / mobility;
        constraints->damped |= thread->damping > 0;
    }
    tune_hinges(constraints, particles);
}

static void keep_length(cz_thread *thread, const cz_particles *particles) {
    thread->longest =
        thread->length * (1 + cz_max(cz_particle_fabric(particles, thread->ends[0])->taut_strain,
                                     cz_thread_strain(thread, particles)));
}

double cz_cloth_constraints_find_taut(cz_cloth_constraints *constraints,
                                      const cz_particles *particles) {
    double worst = 0;
    constraints->taut.count = 0;
    for (int i = 0; i < constraints->threads.count; i++) {
        cz_thread *thread = &constraints->threads.data[i];
        const double strain = cz_thread_strain(thread, particles),
                     limit = cz_particle_fabric(particles, thread->ends[0])->taut_strain;
        if (strain <= CZ_CLOTH_NEARLY_TAUT * limit && thread->pull == 0)
            continue;
        cz_push(&constraints->taut, i);
        if (thread->pull == 0)
            keep_length(thread, particles);
        worst =
            cz_max(worst, thread->pull * cz_thread_mobility(thread, particles) / thread->length);
    }
    return worst;
}

void cz_cloth_constraints_change_step(cz_cloth_constraints *constraints, double factor) {
    for (int i = 0; i < constraints->taut.count; i++)
        constraints->threads.data[constraints->taut.data[i]].pull *= factor * cz_min(factor, 1);
}

void cz_cloth_constraints_damp(const cz_cloth_constraints *constraints, cz_particles *particles) {
    const cz_particle *now = particles->now.data;
    cz_particle_state *states = particles->states.data;
    for (int i = 0; constraints->damped && i < constraints->threads.count; i++) {
        const cz_thread *thread = &constraints->threads.data[i];
        if (thread->damping == 0)
            continue;
        const int from = thread->ends[0], to = thread->ends[1];
        const cz_vec3 along = cz_sub(now[to].position, now[from].position),
                      change = cz_sub(along, cz_sub(states[to].previous, states[from].previous));
        const double factor =
            thread->damping * cz_dot(change, along) / (cz_length_squared(along) + 1e-60);
        states[from].previous =
            cz_add_scaled(states[from].previous, along, -factor * now[from].inverse_mass);
        states[to].previous =
            cz_add_scaled(states[to].previous, along, factor * now[to].inverse_mass);
    }
}

static void relax_threads(const cz_cloth_constraints *constraints, cz_particle *now) {
    const cz_thread *end = constraints->threads.data + constraints->threads.count;
    for (const cz_thread *thread = constraints->threads.data; thread < end; thread++) {
        cz_particle *from = &now[thread->ends[0]], *to = &now[thread->ends[1]];
        const cz_vec3 along = cz_sub(to->position, from->position);
        const double excess = 1 - thread->length / sqrt(cz_length_squared(along) + 1e-60);
        const double factor = excess * thread->gains[excess > 0];
        cz_particle_push(from, along, factor);
        cz_particle_push(to, along, -factor);
    }
}

// A taut thread does not lengthen. It starts from the tension of the last step, so what the passes
// leave unsolved acts as a spring that is as stiff as the step allows.
static void pull_taut(cz_thread *thread, cz_particles *particles, bool first) {
    cz_particle *from = &particles->now.data[thread->ends[0]],
                *to = &particles->now.data[thread->ends[1]];
    const cz_vec3 along = cz_sub(to->position, from->position);
    const double length = sqrt(cz_length_squared(along) + 1e-60), given = first ? 0 : thread->pull;
    if (!first)
        thread->pull =
            cz_max(0, given + (length - thread->longest) / (from->inverse_mass + to->inverse_mass));
    cz_particle_push(from, along, (thread->pull - given) / length);
    cz_particle_push(to, along, (given - thread->pull) / length);
}

// Draws the thread back toward its taut length, without giving its ends any speed.
static void recoil(cz_thread *thread, cz_particles *particles) {
    const int from = thread->ends[0], to = thread->ends[1];
    const cz_fabric *fabric = cz_particle_fabric(particles, from);
    const cz_vec3 along =
        cz_sub(particles->now.data[to].position, particles->now.data[from].position);
    const double length = sqrt(cz_length_squared(along) + 1e-60),
                 taut = thread->length * (1 + fabric->taut_strain),
                 back = cz_clamp(length - taut, 0,
                                 fabric->recoil_rate * thread->length * particles->step),
                 factor = back / length / cz_thread_mobility(thread, particles);
    cz_particle_shift(particles, from, along, factor);
    cz_particle_shift(particles, to, along, -factor);
}

// A pin or a corner gathers the load of the whole cloth into a few threads. They get further
// passes, which together cost no more than two over all threads.
static int taut_passes(const cz_cloth_constraints *constraints) {
    return cz_min_int(2 * constraints->threads.count / cz_max_int(constraints->taut.count, 1),
                      MOST_TAUT_PASSES);
}

static void limit_strain(const cz_cloth_constraints *constraints, cz_particles *particles,
                         bool recoils) {
    const int count = constraints->taut.count, *taut = constraints->taut.data;
    const int passes = taut_passes(constraints);
    for (int pass = 0; pass <= passes; pass++)
        for (int i = 0; i < count; i++)
            pull_taut(&constraints->threads.data[taut[i]], particles, pass == 0);
    for (int i = 0; recoils && i < count; i++)
        recoil(&constraints->threads.data[taut[i]], particles);
    for (int i = 0; i < count; i++)
        keep_length(&constraints->threads.data[taut[i]], particles);
}

static inline cz_vec3 weighted_sum(const double *weights, cz_vec3 a, cz_vec3 b, cz_vec3 c,
                                   cz_vec3 d) {
    return cz_add(cz_add_scaled(cz_scale(a, weights[0]), b, weights[1]),
                  cz_add_scaled(cz_scale(c, weights[2]), d, weights[3]));
}

// Returns the chord, and sets `error` to its difference from that at rest.
__attribute__((always_inline)) static inline cz_vec3
measure_hinge(const cz_hinge *hinge, const cz_particle *now, cz_vec3 *error) {
    const cz_vec3 a = now[hinge->points[0]].position, b = now[hinge->points[1]].position,
                  c = now[hinge->points[2]].position, d = now[hinge->points[3]].position;
    const cz_vec3 chord = weighted_sum(hinge->weights, a, b, c, d);
    *error = hinge->rest_chord == 0
                 ? chord
                 : cz_add_scaled(chord, hinge_normal(a, b, c, d), -hinge->rest_chord);
    return chord;
}

static void relax_hinges(const cz_cloth_constraints *constraints, cz_particles *particles) {
    cz_particle *now = particles->now.data;
    const cz_particle_state *states = particles->states.data;
    const cz_hinge *end = constraints->hinges.data + constraints->hinges.count;
    for (const cz_hinge *hinge = constraints->hinges.data; hinge < end; hinge++) {
        const int *points = hinge->points;
        cz_vec3 error;
        const cz_vec3 chord = measure_hinge(hinge, now, &error);
        const cz_vec3 before =
            weighted_sum(hinge->weights, states[points[0]].previous, states[points[1]].previous,
                         states[points[2]].previous, states[points[3]].previous);
        const cz_vec3 push =
            cz_scale(cz_add_scaled(error, cz_sub(chord, before), hinge->damping), -hinge->gain);
        cz_particle_push(&now[points[0]], push, hinge->weights[0]);
        cz_particle_push(&now[points[1]], push, hinge->weights[1]);
        cz_particle_push(&now[points[2]], push, hinge->weights[2]);
        cz_particle_push(&now[points[3]], push, hinge->weights[3]);
    }
}

void cz_cloth_constraints_relax(const cz_cloth_constraints *constraints, cz_particles *particles,
                                int64_t step, bool recoils) {
    relax_threads(constraints, particles->now.data);
    limit_strain(constraints, particles, recoils);
    if (step % constraints->bend_stride == 0)
        relax_hinges(constraints, particles);
}

double cz_cloth_constraints_energy(const cz_cloth_constraints *constraints,
                                   const cz_particles *particles) {
    double energy = 0;
    for (int i = 0; i < constraints->threads.count; i++) {
        const cz_thread *thread = &constraints->threads.data[i];
        const double change = cz_thread_strain(thread, particles) * thread->length;
        energy += thread->stiffness * (thread->bias && change < 0 ? CZ_CLOTH_BIAS_SHARE : 1) *
                  cz_square(change) / 2;
        if (thread->pull > 0)
            energy += cz_square(thread->pull / particles->step) *
                      cz_thread_mobility(thread, particles) / (2 * taut_passes(constraints));
    }
    for (int i = 0; i < constraints->hinges.count; i++) {
        cz_vec3 error;
        measure_hinge(&constraints->hinges.data[i], particles->now.data, &error);
        energy += stable_stiffness(&constraints->hinges.data[i], particles) *
                  cz_length_squared(error) / 2;
    }
    return energy;
}

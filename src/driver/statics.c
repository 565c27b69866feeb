// The forces come from the explicit step itself, so an event that opens on the result starts in
// balance. A linear solution would not do: in a plank that turns by 0.1 radians, the terms that it
// leaves out are as large as the breaking strain. The factored stiffness only guides the descent.
#include "driver/statics.h"

#include "driver/rigid_modes.h"
#include "fem/element.h"
#include "fem/large.h"
#include "fem/peaks.h"
#include "math/descent.h"

// The error that is left, as a share of the stress, in the energy norm.
static const double TOLERANCE = 1e-3;
// Strains below this are rounding.
static const double LEAST_STRAIN = 1e-9;
// Springs on the diagonal, in units of a node's mass times the square of the highest frequency:
// one that stands for a hold, one for a support or the other side of a crack, and one that keeps
// free pieces from being singular.
static const double HOLD_SPRING = 1e6, SUPPORT_SPRING = 0.3, SLACK_SPRING = 1e-13;
// A support that has been left still has this share of its spring in the factors. The few that
// touch may let the body rock, and its guessed moves would then be boundless.
static const double LIFTED_SHARE = 0.01;
// A step so long, in seconds, that damping does nothing in it.
static const double ENDLESS_STEP = 1e9;
// After this many steps of descent it is cheaper to factor the stiffness in its present shape.
enum { STEPS_PER_FACTOR = 40, FLOWING_STEPS_PER_FACTOR = 120, MOST_FACTORS = 5 };

// One solve. The arrays are by node.
typedef struct balance {
    cz_statics *statics;
    cz_fem_body *body;
    cz_vec3 *loads;   // weight and traction
    cz_vec3 *held;    // 1 on each held axis
    cz_vec3 *targets; // of the displacement on those
    int hold_count;
    cz_rigid_modes modes;
    struct cz_large_tets *flow; // the plastic strain that each trial starts from
    double least_work;
} balance;

static double spring_unit(const cz_fem_body *body, int node) {
    return body->nodes.data[node].mass * cz_square(body->pooling_gain * body->frequency);
}

static cz_vec3 on_free_axes(const balance *job, int node, cz_vec3 vector) {
    return cz_sub(vector, cz_multiply(vector, job->held[node]));
}

static void gather_loads(balance *job, double time) {
    const cz_fem_body *body = job->body;
    cz_constraints *constraints = &job->statics->solid->constraints;
    cz_constraints_update(constraints, body);
    for (int node = 0; node < body->nodes.count; node++) {
        job->loads[node] = cz_scale(job->statics->gravity, body->nodes.data[node].mass);
        if (job->statics->forces)
            job->loads[node] = cz_add(job->loads[node], job->statics->forces[node]);
        job->least_work +=
            body->nodes.data[node].volume * body->field.materials->mu * cz_square(LEAST_STRAIN);
    }
    for (const cz_applied_constraint *one = constraints->list.data;
         one < constraints->list.data + constraints->list.count; one++) {
        const cz_pose pose = cz_constraint_pose(&one->constraint, time);
        const cz_vec3 traction =
            cz_scale(one->constraint.traction, cz_constraint_level(&one->constraint, time));
        const cz_vec3 axes =
            cz_scale(one->constraint.axes, cz_constraint_holds(&one->constraint, time));
        job->hold_count += cz_constraint_holds(&one->constraint, time);
        for (int i = 0; i < one->nodes.count; i++) {
            const cz_constrained_node *constrained = &one->nodes.data[i];
            const int node = constrained->node;
            job->loads[node] = cz_add_scaled(job->loads[node], traction, constrained->area);
            if (!constrained->held)
                continue;
            cz_set_on_axes(&job->held[node], cz_v3(1, 1, 1), axes);
            cz_set_on_axes(&job->targets[node],
                           cz_sub(cz_pose_apply(pose, constrained->origin), constrained->offset),
                           axes);
        }
    }
}

static double depth_in(const cz_support *support, cz_vec3 displacement) {
    return -cz_dot(displacement, support->normal) - support->gap;
}

static bool touches(const cz_fem_body *body, const cz_support *support) {
    return depth_in(support, body->displacements[support->node].vector) >= 0;
}

// How far the two sides of a crack have passed each other, if the second is at this offset.
static double overlap_of(const cz_cohesive_pair *pair, cz_vec3 offset) {
    return cz_length_squared(offset) < cz_square(pair->reach) ? -cz_dot(offset, pair->normal) : 0;
}

static double pair_spring(const cz_fem_body *body, const cz_cohesive_pair *pair) {
    return SUPPORT_SPRING * cz_min(spring_unit(body, pair->a), spring_unit(body, pair->b));
}

static bool is_pressed(const cz_fem_body *body, const cz_cohesive_pair *pair) {
    return overlap_of(pair, cz_sub(body->displacements[pair->b].vector,
                                   body->displacements[pair->a].vector)) > 0;
}

static void find_modes(balance *job) {
    job->modes = cz_rigid_modes_create(&job->statics->solid->cracks);
    for (int node = 0; node < job->body->nodes.count; node++)
        for (int axis = 0; axis < 3; axis++)
            if (cz_axis(job->held[node], axis) > 0)
                cz_rigid_modes_hold(&job->modes, node, cz_v3(axis == 0, axis == 1, axis == 2));
    for (int i = 0; i < job->statics->supports.count; i++) {
        const cz_support *support = &job->statics->supports.data[i];
        if (support->gap == 0 || touches(job->body, support))
            cz_rigid_modes_hold(&job->modes, support->node, support->normal);
    }
    cz_rigid_modes_finish(&job->modes);
}

static cz_sym3 response_to(const cz_fem_body *body, int tet, cz_vec3 move, cz_vec3 gradient) {
    return cz_fem_response(body, tet,
                           cz_sym3_add_pair((cz_sym3){0}, move, cz_scale(gradient, 0.5)));
}

// The tangent stiffness without the term from the stress, which could make it indefinite.
static void add_tet(cz_cholesky *matrix, const cz_fem_body *body, int tet) {
    const double volume = cz_fem_tet_volume(body, tet);
    if (volume == 0)
        return;
    cz_vec3 gradients[4];
    cz_mat3 f = cz_mat3_diagonal(1);
    for (int k = 0; k < 4; k++) {
        gradients[k] = cz_scale(cz_fem_weighted_gradient(body, 4 * tet + k), 1 / volume);
        f = cz_mat3_add(f, cz_outer(body->displacements[cz_fem_node_at(body, 4 * tet + k)].vector,
                                    gradients[k]));
    }
    // The stress from a move of one node along each axis gives the forces on all four.
    const cz_mat3 rows = cz_mat3_transpose(f);
    for (int j = 0; j < 4; j++) {
        const cz_sym3 x = response_to(body, tet, rows.x, gradients[j]),
                      y = response_to(body, tet, rows.y, gradients[j]),
                      z = response_to(body, tet, rows.z, gradients[j]);
        for (int i = j; i < 4; i++) {
            const cz_vec3 face = cz_scale(gradients[i], volume);
            cz_cholesky_add(
                matrix, cz_fem_node_at(body, 4 * tet + i), cz_fem_node_at(body, 4 * tet + j),
                cz_mat3_multiply(f, (cz_mat3){cz_sym3_apply(x, face), cz_sym3_apply(y, face),
                                              cz_sym3_apply(z, face)}));
        }
    }
}

static void factor(const balance *job) {
    const cz_fem_body *body = job->body;
    cz_statics *statics = job->statics;
    cz_vec3 *points = cz_new(cz_vec3, body->nodes.count);
    const cz_cracks *cracks = &statics->solid->cracks;
    const cz_cohesive_pair *const last = cracks->pairs.data + cracks->pairs.count;
    int *cells = cz_new(int, 4 * (body->mesh.tets.count + cracks->pairs.count)),
        cell_count = body->mesh.tets.count;
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++) {
        cells[corner] = cz_fem_node_at(body, corner);
        points[cells[corner]] = cz_fem_rest_position(body, cells[corner]);
    }
    for (const cz_cohesive_pair *pair = cracks->pairs.data; pair < last;
         cell_count += is_pressed(body, pair++))
        for (int k = 0; k < 4; k++)
            cells[4 * cell_count + k] = k ? pair->b : pair->a;
    cz_cholesky_destroy(statics->stiffness);
    cz_cholesky *matrix = statics->stiffness =
        cz_cholesky_create(points, body->nodes.count, cells, cell_count);
    free(points);
    free(cells);

    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        add_tet(matrix, body, tet);
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 springs =
            cz_scale(cz_add_scaled(cz_v3(SLACK_SPRING, SLACK_SPRING, SLACK_SPRING), job->held[node],
                                   HOLD_SPRING),
                     spring_unit(body, node));
        cz_cholesky_add(matrix, node, node,
                        (cz_mat3){{springs.x, 0, 0}, {0, springs.y, 0}, {0, 0, springs.z}});
    }
    for (int i = 0; i < statics->supports.count; i++) {
        const cz_support *support = &statics->supports.data[i];
        const double spring = SUPPORT_SPRING * spring_unit(body, support->node) *
                              (touches(body, support) ? 1 : LIFTED_SHARE);
        cz_cholesky_add(matrix, support->node, support->node,
                        cz_outer(support->normal, cz_scale(support->normal, spring)));
    }
    for (const cz_cohesive_pair *pair = cracks->pairs.data; pair < last; pair++) {
        if (!is_pressed(body, pair))
            continue;
        const cz_mat3 block =
            cz_outer(pair->normal, cz_scale(pair->normal, pair_spring(body, pair)));
        cz_cholesky_add(matrix, pair->a, pair->a, block);
        cz_cholesky_add(matrix, pair->b, pair->b, block);
        cz_cholesky_add(matrix, pair->a, pair->b, cz_mat3_scale(block, -1));
    }
    cz_cholesky_factor(matrix);
    statics->factored_nodes = body->nodes.count;
    statics->factored_holds = job->hold_count;
}

static void set_at_rest(cz_fem_body *body, const cz_vec3 *displacements) {
    for (int node = 0; node < body->nodes.count; node++) {
        body->displacements[node].vector = displacements[node];
        body->velocities[node].vector = cz_v3(0, 0, 0);
    }
}

// All forces but those of the holds. It leaves the body at rest with these displacements.
static void sum_forces(const balance *job, const cz_vec3 *displacements, cz_vec3 *forces,
                       bool measure) {
    cz_fem_body *body = job->body;
    const double time_step = body->time_step;
    set_at_rest(body, displacements);
    body->gravity = cz_v3(0, 0, 0);
    body->time_step = ENDLESS_STEP;
    cz_large_restore_flow(body, job->flow);
    cz_fem_step(body, measure);
    body->time_step = time_step;
    job->statics->solid->tet_steps += body->mesh.tets.count;
    for (int node = 0; node < body->nodes.count; node++)
        forces[node] = cz_add_scaled(job->loads[node], body->velocities[node].vector,
                                     body->nodes.data[node].mass / ENDLESS_STEP);
    set_at_rest(body, displacements);
    for (int i = 0; i < job->statics->supports.count; i++) {
        const cz_support *support = &job->statics->supports.data[i];
        const double depth = cz_max(0, depth_in(support, displacements[support->node]));
        forces[support->node] =
            cz_add_scaled(forces[support->node], support->normal,
                          SUPPORT_SPRING * spring_unit(body, support->node) * depth);
    }
    for (int i = 0; i < job->statics->solid->cracks.pairs.count; i++) {
        const cz_cohesive_pair *pair = &job->statics->solid->cracks.pairs.data[i];
        const double push =
            pair_spring(body, pair) *
            cz_max(0, overlap_of(pair, cz_sub(displacements[pair->b], displacements[pair->a])));
        forces[pair->a] = cz_add_scaled(forces[pair->a], pair->normal, -push);
        forces[pair->b] = cz_add_scaled(forces[pair->b], pair->normal, push);
    }
}

static void clear_held_axes(const balance *job, cz_vec3 *vectors) {
    for (int node = 0; node < job->body->nodes.count; node++)
        vectors[node] = on_free_axes(job, node, vectors[node]);
}

static void find_forces(void *context, const cz_vec3 *displacements, cz_vec3 *forces) {
    const balance *job = context;
    // A large-strain element knows its energy only when it is measured.
    sum_forces(job, displacements, forces, job->body->large != NULL);
    clear_held_axes(job, forces);
    cz_rigid_modes_relieve(&job->modes, forces);
    clear_held_axes(job, forces);
}

static void guess_moves(void *context, cz_vec3 *vectors) {
    const balance *job = context;
    cz_cholesky_solve(job->statics->stiffness, vectors);
    cz_rigid_modes_steady(&job->modes, vectors);
    clear_held_axes(job, vectors);
}

static bool is_negligible(void *context, double work) {
    const balance *job = context;
    return work <= job->least_work + 2 * cz_square(TOLERANCE) * cz_fem_elastic_energy(job->body);
}

// Takes the held nodes to their targets, and the others along as a linear body would go.
static void follow_holds(balance *job, cz_vec3 *displacements, cz_vec3 *moves) {
    const cz_fem_body *body = job->body;
    for (int node = 0; node < body->nodes.count; node++)
        moves[node] = cz_multiply(cz_sub(job->targets[node], displacements[node]),
                                  cz_scale(job->held[node], HOLD_SPRING * spring_unit(body, node)));
    cz_cholesky_solve(job->statics->stiffness, moves);
    cz_rigid_modes_steady(&job->modes, moves);
    for (int node = 0; node < body->nodes.count; node++) {
        displacements[node] = cz_add(displacements[node], moves[node]);
        cz_set_on_axes(&displacements[node], job->targets[node], job->held[node]);
    }
}

// The holds balance what is left of the forces. The last constraint on an axis takes all of that.
static void find_reactions(const balance *job, double time, cz_vec3 *forces) {
    const cz_constraints *constraints = &job->statics->solid->constraints;
    for (int index = constraints->list.count - 1; index >= 0; index--) {
        cz_applied_constraint *one = &constraints->list.data[index];
        const cz_vec3 centre = cz_constraint_motion(&one->constraint, time).position;
        one->impulse = one->angular_impulse = cz_v3(0, 0, 0);
        for (int i = 0; i < one->nodes.count; i++) {
            const cz_constrained_node *constrained = &one->nodes.data[i];
            cz_vec3 force =
                cz_scale(one->constraint.traction,
                         cz_constraint_level(&one->constraint, time) * constrained->area);
            if (constrained->held && cz_constraint_holds(&one->constraint, time))
                force = cz_add(force, cz_set_on_axes(&forces[constrained->node], cz_v3(0, 0, 0),
                                                     one->constraint.axes));
            const cz_vec3 arm = cz_sub(cz_fem_position(job->body, constrained->node), centre);
            one->impulse = cz_add(one->impulse, force);
            one->angular_impulse = cz_add(one->angular_impulse, cz_cross(arm, force));
        }
    }
}

static bool come_to_rest(balance *job, cz_vec3 *displacements) {
    const cz_descent descent = {job->body->nodes.count, job, find_forces, guess_moves,
                                is_negligible};
    // No elastic stiffness is a good guide to plastic flow, so a new one is worth less there.
    const int steps = job->flow ? FLOWING_STEPS_PER_FACTOR : STEPS_PER_FACTOR;
    for (int round = 1; !cz_descend(&descent, displacements, steps); round++) {
        // Slivers that hang by a hinge may never quite settle, and an event can take them as they
        // are.
        if (round > 1 && (job->statics->solid->cracks.area > 0 || job->statics->forces) &&
            cz_is_finite(displacements[0]))
            return true;
        if (round == MOST_FACTORS || !cz_is_finite(displacements[0])) {
            job->statics->factored_nodes = 0;
            return false;
        }
        factor(job);
    }
    return true;
}

double cz_statics_solve(cz_statics *statics, double time, double limit) {
    cz_fem_body *body = &statics->solid->body;
    const int count = body->nodes.count;
    balance job = {.statics = statics,
                   .body = body,
                   .loads = cz_new(cz_vec3, count),
                   .held = cz_new(cz_vec3, count),
                   .targets = cz_new(cz_vec3, count),
                   .flow = cz_large_save_flow(body)};
    cz_vec3 *displacements = cz_new(cz_vec3, count), *before = cz_new(cz_vec3, count),
            *forces = cz_new(cz_vec3, count);
    for (int node = 0; node < count; node++)
        before[node] = displacements[node] = body->displacements[node].vector;
    gather_loads(&job, time);
    find_modes(&job);
    if (statics->factored_nodes != count || statics->factored_holds != job.hold_count)
        factor(&job);
    follow_holds(&job, displacements, forces);

    double nearness = INFINITY;
    if (come_to_rest(&job, displacements)) {
        cz_fem_clear_peaks(body);
        sum_forces(&job, displacements, forces, true);
        find_reactions(&job, time, forces);
        nearness = cz_failure_nearness(&statics->solid->failure);
    }
    if (nearness > limit || isinf(nearness)) {
        set_at_rest(body, before);
        cz_large_restore_flow(body, job.flow);
    }
    cz_rigid_modes_free(&job.modes);
    free(job.loads);
    free(job.held);
    free(job.targets);
    free(job.flow);
    free(displacements);
    free(before);
    free(forces);
    return nearness;
}

void cz_statics_prepare(cz_solid *solid) {
    cz_fem_body *body = &solid->body;
    cz_resistance *resistances = solid->cracks.resistances.data;
    body->field.uncohesive = true;
    for (int node = 0; node < body->nodes.count; node++) {
        cz_resistance *resistance = &resistances[body->nodes.data[node].site];
        resistance->span = resistance->roughening = 0;
        if (solid->cracks.tips.data[node].weight > 0)
            resistance->tip_strength = resistance->full_tip_strength;
    }
    cz_failure_update(&solid->failure);
}

void cz_statics_free(cz_statics *statics) {
    cz_array_free(&statics->supports);
    cz_cholesky_destroy(statics->stiffness);
}

// The factors are of an earlier shape, so they cannot be found again.
void cz_archive_statics(cz_archive *archive, cz_statics *statics, cz_solid *solid) {
    CZ_ARCHIVES_ALL_OF(cz_statics, 72);
    statics->solid = solid;
    cz_archive_value(archive, &statics->gravity);
    cz_archive_array(archive, &statics->supports);
    cz_archive_cholesky(archive->lasting, &statics->stiffness);
    cz_archive_value(archive, &statics->factored_nodes);
    cz_archive_value(archive, &statics->factored_holds);
}

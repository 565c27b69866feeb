#include "rigid/batch.h"

#include <assert.h>
#include <float.h>
#include <string.h>

CZ_INLINE cz_floats3 limit_length(cz_floats3 vector, cz_floats limit) {
    return cz_f3_scale(
        vector, cz_f_min(limit / cz_f_sqrt(cz_f3_dot(vector, vector) + FLT_MIN), cz_f_all(1)));
}

// The change of spin that a moment makes.
CZ_INLINE cz_floats3 spin_for(const cz_batch_side *side, cz_floats3 moment) {
    const cz_floats3 d = side->diagonal, c = side->across;
    return (cz_floats3){d.x * moment.x + c.z * moment.y + c.y * moment.z,
                        c.z * moment.x + d.y * moment.y + c.x * moment.z,
                        c.y * moment.x + c.x * moment.y + d.z * moment.z};
}

void cz_batch_clear(cz_batch *batch, cz_change *idle) {
    memset(batch, 0, sizeof *batch);
    for (int lane = 0; lane < CZ_FLOAT_LANES; lane++)
        batch->a.changes[lane] = batch->b.changes[lane] = idle;
}

static void set_side(cz_batch_side *side, int lane, const cz_solver_body *body, cz_vec3 arm,
                     double unit) {
    if (body->mass == 0)
        return;
    const cz_mat3 *inverse = &body->inverse_inertia;
    cz_f3_set(&side->arm, lane, arm);
    side->inverse_mass[lane] = (float)(unit * body->inverse_mass);
    cz_f3_set(&side->diagonal, lane,
              cz_scale(cz_v3(inverse->x.x, inverse->y.y, inverse->z.z), unit));
    cz_f3_set(&side->across, lane, cz_scale(cz_v3(inverse->y.z, inverse->z.x, inverse->x.y), unit));
}

static void start_impulse(cz_batch_impulse *impulse, int lane, cz_vec3 value) {
    cz_f3_set(&impulse->value, lane, value);
    cz_f3_set(&impulse->before, lane, value);
}

void cz_batch_add(cz_batch *batch, cz_solver_patch *patch, cz_solver_contact *contact,
                  cz_vec3 rolling, cz_change *of_a, cz_change *of_b) {
    assert(batch->count < CZ_FLOAT_LANES);
    const int lane = batch->count++;
    const cz_solver_body *a = patch->a, *b = patch->b;
    const double per_unit = a->inverse_mass + b->inverse_mass;
    batch->patches[lane] = patch;
    batch->contacts[lane] = contact;
    batch->a.changes[lane] = of_a;
    batch->b.changes[lane] = of_b;
    set_side(&batch->a, lane, a, contact->arm_a, 1 / per_unit);
    set_side(&batch->b, lane, b, contact->arm_b, 1 / per_unit);
    cz_f3_set(&batch->normal, lane, contact->normal);
    cz_f3_set(&batch->velocity, lane,
              cz_add_scaled(cz_contact_velocity(&a->velocity, &b->velocity, contact),
                            contact->normal, -contact->least_speed));
    cz_f3_set(&batch->spin, lane, cz_sub(a->velocity.angular, b->velocity.angular));
    start_impulse(&batch->impulse, lane, cz_scale(contact->impulse, per_unit));
    start_impulse(&batch->rolling, lane, cz_scale(rolling, per_unit));
    const cz_impulse_bounds *bounds = patch->bounds;
    if (bounds) {
        batch->along[lane] = (float)(per_unit * bounds->along);
        batch->against[lane] = (float)(per_unit * bounds->against);
        batch->across[lane] = (float)(per_unit * bounds->across);
        batch->turning[lane] = (float)(per_unit * bounds->turning);
    } else {
        batch->along[lane] = INFINITY;
        batch->friction[lane] = (float)contact->friction;
        batch->rolling_arm[lane] = (float)patch->rolling_arm;
    }
}

CZ_INLINE cz_floats trace_of(const cz_batch_side *side) {
    return side->diagonal.x + side->diagonal.y + side->diagonal.z;
}

CZ_INLINE cz_floats3 turning_response(const cz_batch_side *side, cz_floats3 direction) {
    return cz_f3_cross(spin_for(side, cz_f3_cross(side->arm, direction)), side->arm);
}

// The sum of the turning responses along any three axes.
CZ_INLINE cz_floats turning_trace(const cz_batch_side *side) {
    return trace_of(side) * cz_f3_dot(side->arm, side->arm) -
           cz_f3_dot(side->arm, spin_for(side, side->arm));
}

// Friction and rolling take one mass for all directions, from a bound on the largest response.
// With a mass for each direction they would not settle against the motion.
static void prepare(cz_batch *batch) {
    const cz_floats3 turning = cz_f3_add(turning_response(&batch->a, batch->normal),
                                         turning_response(&batch->b, batch->normal));
    const cz_floats along = cz_f3_dot(turning, batch->normal);
    batch->response = cz_f3_add(turning, batch->normal);
    batch->normal_mass = 1 / (1 + along);
    batch->tangent_mass = 1 / (1 + turning_trace(&batch->a) + turning_trace(&batch->b) - along);
    batch->rolling_mass = 1 / (trace_of(&batch->a) + trace_of(&batch->b) + FLT_MIN);
    batch->prepared = batch->count;
}

CZ_INLINE cz_floats3 gather(cz_floats a, cz_floats b, cz_floats c, cz_floats d) {
    const cz_floats low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5),
                    low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5),
                    high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7),
                    high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return (cz_floats3){__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
                        __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
                        __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5)};
}

CZ_INLINE void scatter(cz_floats3 lanes, cz_floats *a, cz_floats *b, cz_floats *c, cz_floats *d) {
    const cz_floats zero = {0}, low_xy = __builtin_shufflevector(lanes.x, lanes.y, 0, 4, 1, 5),
                    high_xy = __builtin_shufflevector(lanes.x, lanes.y, 2, 6, 3, 7),
                    low_z = __builtin_shufflevector(lanes.z, zero, 0, 4, 1, 5),
                    high_z = __builtin_shufflevector(lanes.z, zero, 2, 6, 3, 7);
    *a = __builtin_shufflevector(low_xy, low_z, 0, 1, 4, 5);
    *b = __builtin_shufflevector(low_xy, low_z, 2, 3, 6, 7);
    *c = __builtin_shufflevector(high_xy, high_z, 0, 1, 4, 5);
    *d = __builtin_shufflevector(high_xy, high_z, 2, 3, 6, 7);
}

typedef struct twists {
    cz_floats3 linear, angular;
} twists;

CZ_INLINE twists read_side(const cz_batch_side *side) {
    cz_change *const *c = side->changes;
    return (twists){gather(c[0]->linear, c[1]->linear, c[2]->linear, c[3]->linear),
                    gather(c[0]->angular, c[1]->angular, c[2]->angular, c[3]->angular)};
}

CZ_INLINE void write_side(const cz_batch_side *side, cz_floats3 linear, cz_floats3 angular) {
    cz_change *const *c = side->changes;
    scatter(linear, &c[0]->linear, &c[1]->linear, &c[2]->linear, &c[3]->linear);
    scatter(angular, &c[0]->angular, &c[1]->angular, &c[2]->angular, &c[3]->angular);
}

CZ_INLINE cz_floats3 follow_trend(cz_batch_impulse *impulse, cz_floats momentum) {
    const cz_floats3 value = cz_f3_add(impulse->value, cz_f3_scale(impulse->trend, momentum));
    impulse->trend = cz_f3_sub(value, impulse->before);
    impulse->before = value;
    return value;
}

// Returns the squared changes of speed.
CZ_INLINE cz_floats relax(cz_batch *batch, cz_floats momentum) {
    twists a = read_side(&batch->a), b = read_side(&batch->b);
    const cz_floats3 old = follow_trend(&batch->impulse, momentum), normal = batch->normal;
    cz_floats3 velocity = cz_f3_add(
        batch->velocity, cz_f3_sub(cz_f3_add(a.linear, cz_f3_cross(a.angular, batch->a.arm)),
                                   cz_f3_add(b.linear, cz_f3_cross(b.angular, batch->b.arm))));
    const cz_floats old_push = cz_f3_dot(old, normal),
                    push = cz_f_min(
                        cz_f_max(old_push - batch->normal_mass * cz_f3_dot(velocity, normal),
                                 -batch->against),
                        batch->along);
    velocity = cz_f3_add(velocity, cz_f3_scale(batch->response, push - old_push));
    const cz_floats3 wanted = cz_f3_sub(old, cz_f3_scale(velocity, batch->tangent_mass));
    batch->impulse.value =
        cz_f3_add(limit_length(cz_f3_sub(wanted, cz_f3_scale(normal, cz_f3_dot(wanted, normal))),
                               batch->friction * push + batch->across),
                  cz_f3_scale(normal, push));
    const cz_floats3 change = cz_f3_sub(batch->impulse.value, old);
    a.angular = cz_f3_add(a.angular, spin_for(&batch->a, cz_f3_cross(batch->a.arm, change)));
    b.angular = cz_f3_sub(b.angular, spin_for(&batch->b, cz_f3_cross(batch->b.arm, change)));

    const cz_floats3 old_rolling = follow_trend(&batch->rolling, momentum),
                     spin = cz_f3_add(batch->spin, cz_f3_sub(a.angular, b.angular));
    batch->rolling.value =
        limit_length(cz_f3_sub(old_rolling, cz_f3_scale(spin, batch->rolling_mass)),
                     batch->rolling_arm * push + batch->turning);
    const cz_floats3 moment = cz_f3_sub(batch->rolling.value, old_rolling);
    write_side(&batch->a, cz_f3_add(a.linear, cz_f3_scale(change, batch->a.inverse_mass)),
               cz_f3_add(a.angular, spin_for(&batch->a, moment)));
    write_side(&batch->b, cz_f3_sub(b.linear, cz_f3_scale(change, batch->b.inverse_mass)),
               cz_f3_sub(b.angular, spin_for(&batch->b, moment)));
    const cz_floats softness = cz_f3_dot(batch->response, normal);
    return cz_f3_dot(change, change) * softness * softness;
}

double cz_relax_batches(cz_batch *batches, int count, float momentum) {
    cz_floats largest = {0};
    for (cz_batch *batch = batches; batch < batches + count; batch++) {
        if (batch->prepared < batch->count)
            prepare(batch);
        largest = cz_f_max(relax(batch, cz_f_all(momentum)), largest);
    }
    return cz_max(cz_max(largest[0], largest[1]), cz_max(largest[2], largest[3]));
}

void cz_batch_store(const cz_batch *batch) {
    for (int lane = 0; lane < batch->count; lane++) {
        cz_solver_patch *patch = batch->patches[lane];
        const double unit = 1 / (patch->a->inverse_mass + patch->b->inverse_mass);
        batch->contacts[lane]->impulse = cz_scale(cz_f3_get(&batch->impulse.value, lane), unit);
        patch->rolling =
            cz_add_scaled(patch->rolling, cz_f3_get(&batch->rolling.value, lane), unit);
    }
}

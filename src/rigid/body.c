// Free flight. The angular momentum is the state, so every integrator keeps it exactly, and they
// differ in how well they keep the energy.
#include "rigid/body.h"

// Radians in one step of rotation, which keeps the midpoint rule's iteration quick to converge.
#define LONGEST_TURN 0.2
// Beyond this a spin is a blur in any frame, and a plain turn about the angular momentum serves.
#define MOST_TURN_STEPS 256
#define MIDPOINT_ITERATIONS 12
#define MIDPOINT_TOLERANCE 1e-9

cz_mat3 cz_body_world_tensor(const cz_body *body, cz_mat3 tensor) {
    return cz_mat3_multiply(cz_mat3_multiply(body->axes, tensor), cz_mat3_transpose(body->axes));
}

static cz_vec3 apply_rest_tensor(const cz_body *body, cz_mat3 tensor, cz_vec3 vector) {
    return cz_mat3_apply(body->axes,
                         cz_mat3_apply(tensor, cz_mat3_apply_transposed(body->axes, vector)));
}

void cz_body_set_velocity(cz_body *body, cz_vec3 velocity, cz_vec3 spin) {
    body->motion.velocity = velocity;
    body->motion.spin = spin;
    if (body->fixed)
        body->moving = cz_length_squared(velocity) + cz_length_squared(spin) > 0;
    else
        body->angular_momentum = apply_rest_tensor(body, body->given.inertia, spin);
}

void cz_body_measure_shape(cz_body *body) {
    const cz_shape *shape = body->given.shape;
    body->radius = cz_shape_radius(shape, body->given.centre);
    body->convex = cz_shape_is_convex(shape);
    body->bounds = cz_shape_bounds(shape);
    body->thickness = cz_shape_thickness(shape);
}

cz_body cz_body_create(const cz_rigid_body *given, const cz_motion *motion) {
    cz_body body = {.motion = *motion,
                    .fixed = isinf(given->mass),
                    .moving = true,
                    .newborn = true,
                    .given = *given,
                    .axes = cz_quat_to_mat3(motion->rotation),
                    .metered_at = {motion->rotation, motion->position},
                    .fat_box = CZ_BOX_EMPTY};
    if (given->shape)
        cz_body_measure_shape(&body);
    if (!body.fixed)
        body.inverse_inertia = cz_mat3_inverse(given->inertia);
    cz_body_set_velocity(&body, motion->velocity, motion->spin);
    return body;
}

static void set_rotation(cz_body *body, cz_quat rotation) {
    body->motion.rotation = cz_quat_normalize(rotation);
    body->axes = cz_quat_to_mat3(body->motion.rotation);
    if (!body->fixed)
        body->motion.spin = apply_rest_tensor(body, body->inverse_inertia, body->angular_momentum);
}

// The spin, in rest coordinates, that the body would have at another rotation.
static cz_vec3 own_spin_at(const cz_body *body, cz_quat rotation) {
    const cz_quat back = cz_quat_inverse(cz_quat_normalize(rotation));
    return cz_mat3_apply(body->inverse_inertia, cz_rotate(back, body->angular_momentum));
}

static cz_quat turned_by(const cz_body *body, cz_vec3 turn) {
    return cz_quat_multiply(cz_quat_from_vector(turn), body->motion.rotation);
}

// By the spin at the end of the step, as for the position. That loses energy; the spin at the start
// would gain it.
static cz_quat euler_turn(const cz_body *body, double step) {
    const cz_quat guess = turned_by(body, cz_scale(body->motion.spin, step));
    return turned_by(body, cz_scale(cz_rotate(guess, own_spin_at(body, guess)), step));
}

// The implicit midpoint rule on Euler's equations with a Cayley rotation (Simo and Wong 1991),
// which is symmetric in time like Verlet's, and keeps the energy.
static cz_quat midpoint_turn(const cz_body *body, double step) {
    // Cayley's map turns by 2 atan(angle / 2); this series of the tangent makes up for it.
    const double squared_angle = cz_length_squared(body->motion.spin) * step * step;
    const double half = step / 2 * (1 + squared_angle / 12 * (1 + squared_angle / 10));
    const cz_vec3 start = cz_mat3_apply_transposed(body->axes, body->angular_momentum);
    const double tolerance = cz_square(MIDPOINT_TOLERANCE) * cz_length_squared(start);
    cz_vec3 middle = start;
    for (int i = 0; i < MIDPOINT_ITERATIONS; i++) {
        const cz_vec3 before = middle, spin = cz_mat3_apply(body->inverse_inertia, middle);
        middle = cz_add_scaled(start, cz_cross(middle, spin), half);
        if (cz_distance_squared(middle, before) <= tolerance)
            break;
    }
    const cz_quat turn = {cz_scale(cz_mat3_apply(body->inverse_inertia, middle), half), 1};
    return cz_quat_multiply(body->motion.rotation, turn);
}

static cz_quat add_scaled_quat(cz_quat a, cz_quat b, double factor) {
    return (cz_quat){cz_add_scaled(a.v, b.v, factor), a.w + b.w * factor};
}

static cz_quat runge_kutta_turn(const cz_body *body, double step) {
    static const double OFFSETS[4] = {0, 0.5, 0.5, 1}, WEIGHTS[4] = {1, 2, 2, 1};
    cz_quat result = body->motion.rotation, rate = {0};
    for (int stage = 0; stage < 4; stage++) {
        const cz_quat trial = add_scaled_quat(body->motion.rotation, rate, OFFSETS[stage] * step);
        rate = cz_quat_multiply(trial, (cz_quat){cz_scale(own_spin_at(body, trial), 0.5), 0});
        result = add_scaled_quat(result, rate, WEIGHTS[stage] * step / 6);
    }
    return result;
}

void cz_body_displace(cz_body *body, cz_vec3 shift, cz_vec3 turn) {
    body->motion.position = cz_add(body->motion.position, shift);
    if (cz_length_squared(turn) > 0)
        set_rotation(body, turned_by(body, turn));
}

// The explicit rules must also follow the spin that a slightly wrong rotation would give, which for
// a splinter is far faster than its own.
static double turning_rate(const cz_body *body, cz_integrator integrator) {
    return integrator == CZ_VERLET
               ? cz_length(body->motion.spin)
               : cz_length(body->angular_momentum) * cz_mat3_trace(body->inverse_inertia);
}

void cz_body_tumble(cz_body *body, cz_integrator integrator, double duration) {
    const cz_vec3 turn = cz_scale(body->motion.spin, duration), no_shift = {0, 0, 0};
    const double steps = ceil(turning_rate(body, integrator) * duration / LONGEST_TURN);
    if (body->fixed) {
        cz_body_displace(body, no_shift, turn);
        return;
    }
    if (steps > MOST_TURN_STEPS) {
        const cz_vec3 axis = cz_normalize(body->angular_momentum);
        cz_body_displace(body, no_shift, cz_scale(axis, cz_dot(axis, turn)));
        return;
    }
    for (int i = 0; i < steps; i++)
        set_rotation(body, integrator == CZ_VERLET ? midpoint_turn(body, duration / steps)
                           : integrator == CZ_RK4  ? runge_kutta_turn(body, duration / steps)
                                                   : euler_turn(body, duration / steps));
}

void cz_body_fly(cz_body *body, const cz_rigid_settings *settings, double duration) {
    const cz_vec3 gain = cz_scale(settings->gravity, body->fixed ? 0 : duration);
    // Under constant gravity Verlet and RK4 both give the parabola. Euler is the semi-implicit one.
    const cz_vec3 mean =
        cz_add_scaled(body->motion.velocity, gain, settings->integrator == CZ_EULER ? 1 : 0.5);
    body->motion.position = cz_add_scaled(body->motion.position, mean, duration);
    body->motion.velocity = cz_add(body->motion.velocity, gain);
    cz_body_tumble(body, settings->integrator, duration);
}

double cz_body_depth_below(const cz_body *body, double floor) {
    if (body->fixed || isnan(floor) || body->motion.position.y - body->radius > floor)
        return 0;
    const cz_vec3 up = cz_mat3_apply_transposed(body->axes, cz_v3(0, 1, 0));
    const double below = cz_dot(body->given.centre, up) - cz_shape_lowest(body->given.shape, up);
    return cz_max(floor + below - body->motion.position.y, 0);
}

void cz_body_lift_to(cz_body *body, double floor) {
    body->motion.position.y += cz_body_depth_below(body, floor);
}

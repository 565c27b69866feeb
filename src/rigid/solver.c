// Projected Gauss-Seidel with Coulomb friction. Sweeps are extrapolated by Nesterov's method, which
// starts again whenever a sweep turns against the trend (O'Donoghue and Candes 2015).
//
// Most contacts never get an impulse. So sweeps go only over those that have been enlisted, and
// looks between the sweeps enlist those that close too fast.
#include "rigid/solver.h"

#include "base/parallel.h"
#include "rigid/batch.h"
#include "rigid/dissection.h"

#include <string.h>

// A first guess is taken whole if this share of it would be best. Trimming it at every step would
// leak force from a pile, which then creeps.
#define TRUSTED_SHARE 0.8

// From this many patches on, a look follows only the first sweeps, and then one in so many.
#define MANY_PATCHES 32
#define FIRST_SWEEPS 2
#define SWEEPS_A_LOOK 4

// The contacts of a body all have different colours, and a batch has one. A body has a bit for each
// of the first, and counts those after.
enum { MASKED_COLOURS = 64 };

typedef struct palette {
    uint64_t used;
    int more;
} palette;

typedef struct body_state {
    cz_change change;
    cz_change before, trend; // of the last sweep
    cz_change seen;          // at the last look
    float mass, inertia;     // the mean about three axes
    double stirred;          // a bound on how much any point's velocity has changed, up to then
    palette palettes[CZ_MOST_LEVELS];
} body_state;

typedef struct zone {
    _Alignas(64) cz_change idle; // stands for the immovable bodies
    CZ_ARRAY(cz_batch) batches;
    cz_int_array filling; // the last batch of each colour, from 1
    int level;
    double result; // of the last pass over it
} zone;

struct cz_solver_room {
    zone zones[CZ_ZONE_SLOTS];
    cz_dissection dissection;
    CZ_ARRAY(body_state) states;
    double neglected;
};

cz_solver_room *cz_solver_room_create(void) {
    return cz_allocate_aligned(1, sizeof(cz_solver_room));
}

void cz_solver_room_destroy(cz_solver_room *room) {
    if (!room)
        return;
    for (int i = 0; i < CZ_ZONE_SLOTS; i++) {
        cz_array_free(&room->zones[i].batches);
        cz_array_free(&room->zones[i].filling);
    }
    cz_array_free(&room->dissection.patches);
    cz_array_free(&room->states);
    free(room);
}

void cz_solver_divide(const cz_solver *solver) {
    cz_dissect(solver, &solver->room->dissection);
}

typedef struct pass pass;
// It is given the indices of the zone's patches.
typedef double zone_function(const pass *job, zone *part, const int *patches, int count);

struct pass {
    const cz_solver *solver;
    zone_function *function;
    float momentum;
    int level;
};

static void work_on_zones(void *context, int begin, int end) {
    const pass *job = context;
    cz_solver_room *room = job->solver->room;
    const int *start = room->dissection.start;
    for (int i = (1 << job->level) + begin; i < (1 << job->level) + end; i++) {
        room->zones[i].level = job->level;
        room->zones[i].result =
            job->function(job, &room->zones[i], room->dissection.patches.data + start[i],
                          start[i + 1] - start[i]);
    }
}

typedef struct results {
    double sum, largest;
} results;

static results run_pass(pass job) {
    const cz_solver_room *room = job.solver->room;
    for (job.level = room->dissection.levels - 1; job.level > 0; job.level--)
        cz_parallel_for(1 << job.level, 1, work_on_zones, &job);
    work_on_zones(&job, 0, 1);
    results all = {0, 0};
    for (int i = 1; i < 1 << room->dissection.levels; i++)
        all =
            (results){all.sum + room->zones[i].result, cz_max(all.largest, room->zones[i].result)};
    return all;
}

static void push(cz_solver_body *body, cz_vec3 impulse, cz_vec3 moment, double sign) {
    if (body->mass == 0)
        return;
    cz_twist *v = &body->velocity;
    v->linear = cz_add_scaled(v->linear, impulse, sign * body->inverse_mass);
    v->angular = cz_add_scaled(v->angular, cz_mat3_apply(body->inverse_inertia, moment), sign);
}

// Gives the bodies the patch's impulses, and forgets those that are zero. Returns their work on
// the speeds by which the free velocities close too fast.
static double apply_impulses(cz_solver_patch *patch) {
    const cz_twist *a = &patch->a->free, *b = &patch->b->free;
    cz_vec3 sum = {0, 0, 0}, on_a = patch->rolling, on_b = patch->rolling;
    double work = 0;
    for (unsigned left = patch->live; left; left &= left - 1) {
        const cz_solver_contact *c = &patch->contacts[__builtin_ctz(left)];
        if (cz_length_squared(c->impulse) == 0) {
            patch->live &= ~(left & -left);
            continue;
        }
        sum = cz_add(sum, c->impulse);
        on_a = cz_add(on_a, cz_cross(c->arm_a, c->impulse));
        on_b = cz_add(on_b, cz_cross(c->arm_b, c->impulse));
        work += c->least_speed * cz_dot(c->impulse, c->normal);
    }
    if (!patch->live && !patch->bounds) {
        patch->rolling = cz_v3(0, 0, 0);
        return 0;
    }
    push(patch->a, sum, on_a, 1);
    push(patch->b, sum, on_b, -1);
    return work - cz_dot(sum, cz_sub(a->linear, b->linear)) - cz_dot(on_a, a->angular) +
           cz_dot(on_b, b->angular);
}

static double apply_zone(const pass *job, zone *part, const int *patches, int count) {
    (void)part;
    double work = 0;
    for (int i = 0; i < count; i++)
        work += apply_impulses(&job->solver->patches[patches[i]]);
    return work;
}

static cz_twist twist_between(cz_twist from, cz_twist to) {
    return (cz_twist){cz_sub(to.linear, from.linear), cz_sub(to.angular, from.angular)};
}

// u M v, for the body's mass matrix M.
static double mass_product(const cz_solver_body *body, cz_twist u, cz_twist v) {
    return body->mass * cz_dot(u.linear, v.linear) +
           cz_dot(u.angular, cz_mat3_apply(body->inertia, v.angular));
}

double cz_solver_squared_change(const cz_solver *solver) {
    double sum = 0;
    for (int i = 0; i < solver->body_count; i++) {
        const cz_twist change = twist_between(solver->bodies[i].free, solver->bodies[i].velocity);
        sum += mass_product(&solver->bodies[i], change, change);
    }
    return sum;
}

static void scale_impulses(const cz_solver *solver, double factor) {
    for (int i = 0; i < solver->body_count; i++) {
        cz_solver_body *b = &solver->bodies[i];
        b->velocity = (cz_twist){cz_lerp(b->free.linear, b->velocity.linear, factor),
                                 cz_lerp(b->free.angular, b->velocity.angular, factor)};
    }
    for (int i = 0; i < solver->patch_count; i++) {
        cz_solver_patch *patch = &solver->patches[i];
        patch->rolling = cz_scale(patch->rolling, factor);
        for (unsigned left = patch->live; left; left &= left - 1) {
            cz_vec3 *impulse = &patch->contacts[__builtin_ctz(left)].impulse;
            *impulse = cz_scale(*impulse, factor);
        }
        patch->live = factor > 0 ? patch->live : 0;
    }
}

// Applies the share of the first guess that helps most: all of it in a pile at rest, and next to
// none after an impact, whose impulses would throw the bodies apart a second time.
static void warm_start(const cz_solver *solver, bool trusting) {
    body_state *states = cz_reserve(&solver->room->states, solver->body_count);
    memset(states, 0, (size_t)solver->body_count * sizeof *states);
    for (int i = 0; i < solver->body_count; i++) {
        cz_solver_body *body = &solver->bodies[i];
        body->velocity = body->free;
        states[i].mass = (float)body->mass;
        states[i].inertia = (float)(cz_mat3_trace(body->inertia) / 3);
    }
    const double benefit = run_pass((pass){.solver = solver, .function = apply_zone}).sum;
    if (trusting)
        return;
    const double cost = benefit != 0 ? cz_solver_squared_change(solver) : 0;
    if (benefit < TRUSTED_SHARE * cost)
        scale_impulses(solver, benefit > 0 ? benefit / cost : 0);
}

// NULL for an immovable body.
static body_state *state_of(const cz_solver *solver, const cz_solver_body *body) {
    return body->mass > 0 ? &solver->room->states.data[body - solver->bodies] : NULL;
}

static int take_colour(palette *a, palette *b) {
    const uint64_t unused = ~(a->used | b->used);
    if (unused == 0) {
        a->more = b->more = cz_max_int(a->more, b->more) + 1;
        return MASKED_COLOURS + a->more - 1;
    }
    a->used |= unused & -unused;
    b->used |= unused & -unused;
    return __builtin_ctzll(unused);
}

static void enlist(const cz_solver *solver, zone *part, cz_solver_patch *patch, int contact,
                   cz_vec3 rolling) {
    body_state *a = state_of(solver, patch->a), *b = state_of(solver, patch->b);
    palette blank = {0, 0};
    const int colour =
        take_colour(a ? &a->palettes[part->level] : &blank, b ? &b->palettes[part->level] : &blank);
    if (colour >= part->filling.count)
        cz_resize(&part->filling, colour + 1);
    int *last = &part->filling.data[colour];
    if (*last == 0 || part->batches.data[*last - 1].count == CZ_FLOAT_LANES) {
        cz_reserve(&part->batches, part->batches.count + 1);
        cz_batch_clear(&part->batches.data[part->batches.count], &part->idle);
        *last = ++part->batches.count;
    }
    if (!(patch->live & 1U << contact))
        patch->contacts[contact].impulse = cz_v3(0, 0, 0);
    patch->live |= 1U << contact;
    cz_batch_add(&part->batches.data[*last - 1], patch, &patch->contacts[contact], rolling,
                 a ? &a->change : &part->idle, b ? &b->change : &part->idle);
}

static cz_vec3 vector_of(cz_floats value) {
    return cz_v3(value[0], value[1], value[2]);
}

static cz_twist present_velocity(const cz_solver_body *body, const body_state *state) {
    return state ? (cz_twist){cz_add(body->velocity.linear, vector_of(state->change.linear)),
                              cz_add(body->velocity.angular, vector_of(state->change.angular))}
                 : body->velocity;
}

// Enlists the patch's contacts that close too fast, and tells whether there were any.
static bool look_at(const cz_solver *solver, zone *part, cz_solver_patch *patch) {
    if (isinf(patch->quiet))
        return false;
    const body_state *of_a = state_of(solver, patch->a), *of_b = state_of(solver, patch->b);
    const double stirred = (of_a ? of_a->stirred : 0) + (of_b ? of_b->stirred : 0);
    if (stirred <= patch->quiet)
        return false;
    const cz_twist a = present_velocity(patch->a, of_a), b = present_velocity(patch->b, of_b);
    const unsigned before = patch->live;
    double least = INFINITY;
    for (unsigned left = ~before & ((1U << patch->count) - 1); left; left &= left - 1) {
        const cz_solver_contact *c = &patch->contacts[__builtin_ctz(left)];
        const double spare = cz_dot(cz_contact_velocity(&a, &b, c), c->normal) - c->least_speed +
                             solver->room->neglected;
        if (spare < 0)
            enlist(solver, part, patch, __builtin_ctz(left), cz_v3(0, 0, 0));
        else
            least = cz_min(least, spare);
    }
    patch->quiet = stirred + least;
    return patch->live != before;
}

static double look_at_zone(const pass *job, zone *part, const int *patches, int count) {
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= look_at(job->solver, part, &job->solver->patches[patches[i]]);
    return any;
}

// Each contact resists rolling by its share of the load.
static void enlist_first_guess(const cz_solver *solver, zone *part, cz_solver_patch *patch) {
    double load = 0;
    for (unsigned left = patch->live; left; left &= left - 1) {
        const cz_solver_contact *c = &patch->contacts[__builtin_ctz(left)];
        load += cz_length_squared(c->impulse);
    }
    for (unsigned left = patch->live; left; left &= left - 1) {
        const cz_solver_contact *c = &patch->contacts[__builtin_ctz(left)];
        enlist(solver, part, patch, __builtin_ctz(left),
               cz_scale(patch->rolling, cz_length_squared(c->impulse) / load));
    }
}

static double start_zone(const pass *job, zone *part, const int *patches, int count) {
    part->batches.count = part->filling.count = 0;
    part->idle = (cz_change){0};
    for (int i = 0; i < count; i++) {
        cz_solver_patch *patch = &job->solver->patches[patches[i]];
        if (patch->bounds)
            enlist(job->solver, part, patch, 0, patch->rolling);
        else
            enlist_first_guess(job->solver, part, patch);
        patch->rolling = cz_v3(0, 0, 0);
        patch->quiet = patch->idle ? INFINITY : -1;
        look_at(job->solver, part, patch);
    }
    return part->batches.count;
}

static bool look(const cz_solver *solver) {
    for (int i = 0; i < solver->body_count; i++) {
        body_state *state = &solver->room->states.data[i];
        state->stirred += cz_length(vector_of(state->change.linear - state->seen.linear)) +
                          cz_length(vector_of(state->change.angular - state->seen.angular)) *
                              solver->bodies[i].radius;
        state->seen = state->change;
    }
    return run_pass((pass){.solver = solver, .function = look_at_zone}).largest > 0;
}

static double sweep_zone(const pass *job, zone *part, const int *patches, int count) {
    (void)patches;
    (void)count;
    return cz_relax_batches(part->batches.data, part->batches.count, job->momentum);
}

static bool agrees_with_trend(const body_state *states, int count) {
    cz_floats sum = {0};
    for (const body_state *s = states; s < states + count; s++)
        sum += s->mass * (s->change.linear - s->before.linear) * s->trend.linear +
               s->inertia * (s->change.angular - s->before.angular) * s->trend.angular;
    return sum[0] + sum[1] + sum[2] > 0;
}

// Velocities are linear in the impulses, so they take the same step without a sum over contacts.
static void extrapolate(body_state *states, int count, float momentum) {
    for (body_state *s = states; s < states + count; s++) {
        s->change.linear += momentum * s->trend.linear;
        s->change.angular += momentum * s->trend.angular;
        s->trend =
            (cz_change){s->change.linear - s->before.linear, s->change.angular - s->before.angular};
        s->before = s->change;
    }
}

static double finish_zone(const pass *job, zone *part, const int *patches, int count) {
    for (int i = 0; i < part->batches.count; i++)
        cz_batch_store(&part->batches.data[i]);
    return apply_zone(job, part, patches, count);
}

void cz_solver_solve(const cz_solver *solver, cz_solver_effort effort) {
    solver->room->neglected = effort.neglected;
    const int most_sweeps = effort.most_sweeps;
    warm_start(solver, effort.trusting);
    if (run_pass((pass){.solver = solver, .function = start_zone}).sum == 0)
        return;
    body_state *states = solver->room->states.data;
    pass sweep = {.solver = solver, .function = sweep_zone};
    for (int sweeps = 1, run = 0;; sweeps++) {
        const bool settled = run_pass(sweep).largest <= cz_square(effort.tolerance),
                   looks = settled || solver->patch_count < MANY_PATCHES ||
                           sweeps <= FIRST_SWEEPS || (most_sweeps - sweeps) % SWEEPS_A_LOOK == 2;
        if (sweeps >= most_sweeps || (looks && !look(solver) && settled))
            break;
        run = run == 0 || agrees_with_trend(states, solver->body_count) ? run + 1 : 0;
        sweep.momentum = run > 1 ? (float)(run - 1) / (float)(run + 2) : 0;
        extrapolate(states, solver->body_count, sweep.momentum);
    }
    for (int i = 0; i < solver->body_count; i++)
        solver->bodies[i].velocity = solver->bodies[i].free;
    run_pass((pass){.solver = solver, .function = finish_zone});
}

void cz_solver_limit_energy(const cz_solver *solver, double largest_gain) {
    // A share s of the impulses gains s * slope + s^2 * curvature / 2.
    double slope = 0;
    for (int i = 0; i < solver->body_count; i++) {
        const cz_solver_body *b = &solver->bodies[i];
        slope += mass_product(b, b->free, twist_between(b->free, b->velocity));
    }
    const double curvature = cz_solver_squared_change(solver);
    if (slope + curvature / 2 > largest_gain && curvature > 0)
        scale_impulses(solver,
                       (sqrt(slope * slope + 2 * curvature * largest_gain) - slope) / curvature);
}

double cz_solver_energy(const cz_solver *solver) {
    double sum = 0;
    for (int i = 0; i < solver->body_count; i++)
        sum += mass_product(&solver->bodies[i], solver->bodies[i].velocity,
                            solver->bodies[i].velocity);
    return sum / 2;
}

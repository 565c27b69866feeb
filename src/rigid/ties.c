// A tie is rigid up to its strength, and plastic beyond: a contact whose impulse has fixed bounds.
#include "rigid/island.h"

// The plastic moment of a round bar, over its strength and diameter: 2 / (3 pi).
#define PLASTIC_MOMENT 0.212
// It crushes the concrete around it, and so bends over at least this many diameters.
#define LEAST_BARED 4
// A tie is slack once its ends are this share of its diameter nearer than its length.
#define SLACK 0.5
// It has yielded if it bore this share of its strength. Less stretch is the solver's error, which
// is taken back within this time, at up to this speed in m/s.
#define YIELDING 0.9
#define RECOVERY_SECONDS 0.05
#define RECOVERY_SPEED 0.05

cz_tie_array *cz_rigid_ties(cz_rigid *rigid) {
    return &rigid->ties;
}

static cz_vec3 end_of(const cz_rigid *rigid, const cz_tie *tie, int end) {
    const cz_body *body = &rigid->bodies.data[tie->ids[end] - CZ_FLOOR];
    return cz_add(body->motion.position, cz_body_arm(body, tie->points[end]));
}

static cz_body *mover_at(const cz_rigid *rigid, const cz_tie *tie, int end) {
    return cz_mover(rigid, tie->ids[end] - CZ_FLOOR);
}

bool cz_tie_is_active(const cz_rigid *rigid, const cz_tie *tie) {
    const cz_body *a = mover_at(rigid, tie, 0), *b = mover_at(rigid, tie, 1);
    return !tie->snapped && a != b && ((!a->fixed && a->moving) || (!b->fixed && b->moving));
}

bool cz_wake_tied(cz_rigid *rigid) {
    bool woke = false;
    for (const cz_tie *tie = rigid->ties.data; tie < rigid->ties.data + rigid->ties.count; tie++)
        for (int end = 0; end < 2 && !tie->snapped; end++)
            if (mover_at(rigid, tie, 1 - end)->moving &&
                cz_body_sleeps(mover_at(rigid, tie, end))) {
                cz_wake(rigid, tie->ids[end] - CZ_FLOOR);
                woke = true;
            }
    return woke;
}

static void load_guide(const cz_rigid *rigid, cz_tie_link *link, cz_solver_patch *patch,
                       cz_tie_use use) {
    const cz_tie *tie = link->tie;
    const cz_vec3 point = end_of(rigid, tie, 0);
    const double error =
        use == CZ_TIES_GO_ON ? cz_dot(cz_sub(tie->points[1], point), tie->axis) : 0;
    patch->contacts[0] =
        (cz_solver_contact){.normal = tie->axis,
                            .arm_a = cz_sub(point, mover_at(rigid, tie, 0)->motion.position),
                            .least_speed = error / RECOVERY_SECONDS};
    link->bounds = (cz_impulse_bounds){INFINITY, INFINITY, 0, 0};
}

static void load_bar(const cz_rigid *rigid, cz_tie_link *link, double duration,
                     cz_solver_patch *patch) {
    const cz_tie *tie = link->tie;
    const cz_body *a = mover_at(rigid, tie, 0), *b = mover_at(rigid, tie, 1);
    const cz_vec3 from = end_of(rigid, tie, 0), to = end_of(rigid, tie, 1),
                  middle = cz_lerp(from, to, 0.5);
    const double length = cz_distance(from, to), most = tie->strength * duration,
                 moment = PLASTIC_MOMENT * most * tie->diameter,
                 bared = tie->length - tie->first_length + LEAST_BARED * tie->diameter;
    // It bends in two hinges, at the ends of what has come out of the concrete.
    const double bending = 2 * moment / bared;
    const bool taut = length > tie->length - SLACK * tie->diameter;
    patch->contacts[0] = (cz_solver_contact){
        .normal = length > 0 ? cz_scale(cz_sub(to, from), 1 / length) : cz_v3(0, 1, 0),
        .arm_a = cz_sub(middle, a->motion.position),
        .arm_b = cz_sub(middle, b->motion.position),
        .least_speed = cz_clamp((length - tie->length) / RECOVERY_SECONDS, 0, RECOVERY_SPEED)};
    link->bounds = (cz_impulse_bounds){taut ? most : bending, bending, bending, moment};
}

bool cz_load_ties(const cz_rigid *rigid, const cz_island *island, double duration, cz_tie_use use) {
    bool driven = false;
    for (int i = 0; i < island->tie_count; i++) {
        cz_tie_link *link = &island->ties[i];
        const cz_tie *tie = link->tie;
        cz_solver_patch *patch = &island->solver.patches[island->link_count + i];
        const double spare = cz_max(1 - cz_length(tie->force) / tie->strength, 0);
        if (cz_length_squared(tie->axis) > 0)
            load_guide(rigid, link, patch, use);
        else
            load_bar(rigid, link,
                     duration * (use == CZ_TIES_IDLE    ? 0
                                 : use == CZ_TIES_SPARE ? spare
                                                        : 1),
                     patch);
        patch->bounds = &link->bounds;
        patch->rolling = cz_v3(0, 0, 0);
        patch->live = 1;
        if (use == CZ_TIES_GO_ON) {
            patch->contacts->impulse = cz_scale(tie->force, duration);
            patch->rolling = cz_scale(tie->torque, duration);
        }
        for (int end = 0; end < 2; end++)
            driven |= mover_at(rigid, tie, end)->fixed && mover_at(rigid, tie, end)->moving;
    }
    return driven;
}

bool cz_record_ties(const cz_island *island, double duration) {
    bool held = false;
    for (int i = 0; i < island->tie_count; i++) {
        const cz_solver_patch *patch = &island->solver.patches[island->link_count + i];
        island->ties[i].tie->force = cz_scale(patch->contacts->impulse, 1 / duration);
        island->ties[i].tie->torque = cz_scale(patch->rolling, 1 / duration);
        held |= patch->a->mass == 0 || patch->b->mass == 0;
    }
    return held;
}

static void stretch_tie(const cz_rigid *rigid, cz_tie *tie) {
    const cz_vec3 span = cz_sub(end_of(rigid, tie, 1), end_of(rigid, tie, 0));
    const double length = cz_length(span);
    if (cz_dot(tie->force, span) > YIELDING * tie->strength * length || length > tie->longest)
        tie->length = cz_max(tie->length, length);
    if (tie->length > tie->longest) {
        tie->snapped = true;
        tie->force = cz_v3(0, 0, 0);
    }
}

void cz_stretch_ties(const cz_rigid *rigid, const cz_island *island) {
    for (int i = 0; i < island->tie_count; i++)
        if (cz_length_squared(island->ties[i].tie->axis) == 0)
            stretch_tie(rigid, island->ties[i].tie);
}

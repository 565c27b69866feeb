// Coming to rest. A body is judged by where it has been and not by its speed, which is also zero
// at the top of a bounce or the end of a swing.
#include "material/tuning.h"
#include "rigid/island.h"

// A still body stays within this share of its radius, plus this share of a step's free fall.
#define STILL_SHARE 0.002
#define STILL_FALL_SHARE 0.5
// It does so for this long, and for this many times sqrt(radius / gravity): half a swing.
#define STILL_SECONDS 0.2
#define STILL_SWING 3
// A pile can creep for ever on what the solver leaves unsolved, at under a millimetre a second.
// Staying within this many tolerances for this many times as long counts as well.
#define CREEP_TOLERANCES 12
#define CREEP_WAITS 3
// A building would wait for seconds. A compound also sleeps once no point of it has had this share
// of the speed of a step's free fall for this long.
#define STANDING_SPEED 0.05
#define STANDING_SECONDS 0.05
// A body is restless at this many times that speed, or when it has just crept out of its place.
#define RESTLESS_SPEED 4
// In an island of this many bodies, those whose neighbours are still as well need not wait for all.
#define DOZING_ISLAND 48
// Each swing on the spot adds this rate of damping to the spin, in units of sqrt(gravity / radius).
#define DAMPING_A_SWING 1.0
#define MOST_SWINGS 8
// A first reversal of the spin is only a landing.
#define FREE_SWINGS 1
// A spin this many times that of the first swings is a new motion. They fade at this rate.
#define KNOCKED_SPIN 2
#define PEAK_DECAY 0.05

static double still_wait(const cz_body *body, double gravity) {
    return cz_max(STILL_SECONDS, STILL_SWING * sqrt(body->radius / gravity));
}

void cz_disturb(cz_body *body) {
    body->watch.still.time = body->watch.creeping.time = body->watch.standing_time = 0;
}

// It is likely to stay as it is, so it keeps half of the time that it has been still.
static void rouse(cz_body *body, double gravity) {
    const double wait = still_wait(body, gravity);
    body->moving = true;
    body->dozing = false;
    body->watch.standing_time = 0;
    body->watch.still.time = cz_min(body->watch.still.time, wait / 2);
    body->watch.creeping.time = cz_min(body->watch.creeping.time, CREEP_WAITS * wait / 2);
}

bool cz_is_restless(const cz_body *body, double gravity) {
    return body->moving && (body->fixed || body->watch.creeping.time <= 2 * CZ_CONTACT_STEP ||
                            cz_fastest_point(body) > RESTLESS_SPEED * gravity * CZ_CONTACT_STEP);
}

void cz_wake(cz_rigid *rigid, int body) {
    const cz_body *sleeper = &rigid->bodies.data[body];
    if (!cz_body_sleeps(sleeper))
        return;
    if (cz_mover(rigid, body)->dozing) {
        rouse(cz_mover(rigid, body), rigid->gravity);
        cz_carry_members(rigid, sleeper);
        return;
    }
    for (int i = 0; i < rigid->present.count; i++) {
        cz_body *member = &rigid->bodies.data[rigid->present.data[i]];
        if (cz_body_sleeps(member) && member->sleep_group == sleeper->sleep_group) {
            rouse(cz_mover(rigid, rigid->present.data[i]), rigid->gravity);
            member->moving = true;
        }
    }
}

static void count_swings(cz_body *body, double natural_step) {
    cz_rest_watch *watch = &body->watch;
    const cz_motion *motion = &body->motion;
    const double spin = cz_length(motion->spin), agreement = cz_dot(motion->spin, watch->swing);
    if (agreement <= 0) {
        watch->swing = motion->spin;
        watch->swings = cz_min_int(watch->swings + (agreement < 0), FREE_SWINGS + MOST_SWINGS);
    }
    watch->peak_spin /= 1 + PEAK_DECAY * natural_step;
    if (watch->swings <= FREE_SWINGS)
        watch->peak_spin = cz_max(watch->peak_spin, spin);
    if (spin > KNOCKED_SPIN * watch->peak_spin ||
        cz_distance(motion->position, watch->rocking_at) > body->radius) {
        watch->rocking_at = motion->position;
        watch->swings = 0;
    }
}

// Real shards stop rocking by small impacts between bumps that the mesh does not have. Damping
// stands for them, as more dry friction would hold a shard off its balance. It spares the way
// down, so that nothing topples in slow motion.
static void calm(cz_body *body, cz_vec3 gravity, double duration) {
    const double natural_step = duration * sqrt(cz_length(gravity) / body->radius);
    count_swings(body, natural_step);
    const cz_motion *motion = &body->motion;
    if (body->watch.swings <= FREE_SWINGS || cz_dot(motion->velocity, gravity) > 0)
        return;
    const double kept =
        1 / (1 + DAMPING_A_SWING * (body->watch.swings - FREE_SWINGS) * natural_step);
    cz_body_set_velocity(body, motion->velocity, cz_scale(motion->spin, kept));
}

// Tells whether the body has moved by less than `tolerance` in each `wait`, for at least one.
static bool follow_stay(cz_stay *stay, const cz_body *body, double tolerance, double wait,
                        double duration) {
    const cz_pose now = {body->motion.rotation, body->motion.position};
    if (stay->time == 0 || cz_pose_drift(now, stay->place, body->radius) > tolerance)
        *stay = (cz_stay){now, 0, 0};
    else if (stay->place_age >= wait)
        *stay = (cz_stay){now, stay->time, 0};
    stay->time += duration;
    stay->place_age += duration;
    return stay->time >= wait;
}

// Tells whether it has kept still for long enough to sleep.
static bool watch_rest(cz_body *body, double gravity, double duration) {
    const double tolerance =
        STILL_SHARE * body->radius + STILL_FALL_SHARE * gravity * cz_square(CZ_CONTACT_STEP);
    const double wait = still_wait(body, gravity);
    const bool still = follow_stay(&body->watch.still, body, tolerance, wait, duration);
    const bool creeping = follow_stay(&body->watch.creeping, body, CREEP_TOLERANCES * tolerance,
                                      CREEP_WAITS * wait, duration);
    const bool stands =
        body->compound && cz_fastest_point(body) < STANDING_SPEED * gravity * CZ_CONTACT_STEP;
    body->watch.standing_time = stands ? body->watch.standing_time + duration : 0;
    return still || creeping || body->watch.standing_time >= STANDING_SECONDS;
}

static void put_to_sleep(cz_body *body, int group) {
    cz_body_set_velocity(body, cz_v3(0, 0, 0), cz_v3(0, 0, 0));
    body->moving = false;
    body->sleep_group = group;
    body->watch.swings = 0;
}

void cz_rigid_put_to_sleep(cz_rigid *rigid, int id) {
    cz_body *body = &rigid->bodies.data[id - CZ_FLOOR];
    if (body->moving && !body->fixed && !body->compound)
        put_to_sleep(body, id - CZ_FLOOR);
}

static void doze(const cz_rigid *rigid, const cz_island *island, const bool *still) {
    const cz_solver *solver = &island->solver;
    bool *kept_up = cz_new(bool, solver->body_count);
    for (int i = 0; i < solver->patch_count; i++) {
        const cz_solver_body *ends[2] = {solver->patches[i].a, solver->patches[i].b};
        for (int k = 0; k < 2; k++)
            if (ends[k]->mass > 0)
                kept_up[ends[k] - solver->bodies] |=
                    i >= island->link_count ||
                    (ends[1 - k]->mass > 0 && !still[ends[1 - k] - solver->bodies]);
    }
    for (int i = 0; i < solver->body_count; i++)
        if (still[i] && !kept_up[i]) {
            cz_body *body = cz_mover(rigid, island->bodies[i]);
            put_to_sleep(body, -1);
            body->dozing = true;
        }
    free(kept_up);
}

void cz_settle_island(const cz_rigid *rigid, const cz_island *island, bool supported, bool driven,
                      double duration) {
    const int count = island->solver.body_count;
    const bool resting = supported && !driven;
    bool *still = resting && count >= DOZING_ISLAND ? cz_new(bool, count) : NULL, all = resting;
    for (int i = 0; i < count; i++) {
        cz_body *body = cz_mover(rigid, island->bodies[i]);
        body->supported = supported;
        if (resting)
            calm(body, rigid->settings.gravity, duration);
        const bool own = watch_rest(body, rigid->gravity, duration);
        all &= own;
        if (still)
            still[i] = own;
    }
    for (int i = 0; all && i < count; i++)
        put_to_sleep(cz_mover(rigid, island->bodies[i]), island->bodies[0]);
    if (still && !all)
        doze(rigid, island, still);
    free(still);
}

// Sequential impulses, one sweep a substep, each started from the forces of the last. A link then
// acts as a spring that is as stiff as the substep allows, up to a limit at which it slips. So it
// loses energy, and keeps what it has been stretched by.
#include "film/film.h"

enum { SUBSTEPS = 8 };
// In an advance, nothing closes in or parts by more than this many of the film's thicknesses.
static const double TRAVEL = 3;
// The film starts to stretch at this share of its strength. The shards' edges grip each other, so
// sliding takes the second share.
static const double YIELD_SHARE = 0.4, SHEAR_SHARE = 2;
// The film is viscous: once a link gives back, what it bears beyond this share of its limit fades
// within about the second number of seconds. Without that, it would throw a ball back.
static const double LASTING_SHARE = 0.2, RELAXATION_TIME = 5e-4;
// An overlap is undone at this rate, in 1/s, and at no more than this speed, in m/s.
static const double RECOVERY_RATE = 200, RECOVERY_SPEED = 0.2;
// Of half a shard's thickness. One that lies in a tight frame is then not pinched.
static const double PROBE_RADIUS = 0.95;
// In m/s: contacts are also found for what may gain this speed within an advance.
static const double SPARE_SPEED = 0.5;

// A shard within an advance.
typedef struct mover {
    cz_vec3 velocity, spin;
    double inverse_mass, inverse_inertia;
    cz_vec3 shift, turn; // so far
} mover;

// Forces and limits are impulses for one substep.
typedef struct tie {
    mover *ends[2];
    cz_vec3 arms[2], across;
    double mass, inertia;
    double pull_limit, push_limit, shear_limit, hinge_limit;
    cz_vec3 force, torque;
    cz_film_link *link;
} tie;

typedef struct touch {
    mover *shard;
    cz_obstacle *obstacle;
    cz_vec3 arms[2], normal; // from the shard and the obstacle
    double gap, mass, friction;
    cz_vec3 force, *kept; // on the shard
} touch;

typedef struct advance {
    cz_film *film;
    const cz_film_scene *scene;
    double substep;
    // Turns the last forces into impulses. If substeps get longer the springs get softer, and the
    // same force would stand for more energy.
    double memory;
    double relaxed; // the share of its excess that a link loses
    mover *movers;
    CZ_ARRAY(tie) ties;
    CZ_ARRAY(touch) touches;
} advance;

static cz_vec3 limited(cz_vec3 vector, double limit) {
    const double squared = cz_length_squared(vector);
    return squared > limit * limit ? cz_scale(vector, limit / sqrt(squared)) : vector;
}

static cz_vec3 velocity_of(const mover *shard, cz_vec3 arm) {
    return cz_add(shard->velocity, cz_cross(shard->spin, arm));
}

// No direction has a higher one.
static double mobility_of(const mover *shard, cz_vec3 arm) {
    return shard->inverse_mass + shard->inverse_inertia * cz_length_squared(arm);
}

static inline void push(mover *shard, cz_vec3 arm, cz_vec3 impulse, cz_vec3 twist, double sign) {
    shard->velocity = cz_add_scaled(shard->velocity, impulse, sign * shard->inverse_mass);
    shard->spin = cz_add_scaled(shard->spin, cz_add(cz_cross(arm, impulse), twist),
                                sign * shard->inverse_inertia);
}

static cz_vec3 place_of(const cz_shard *shard, cz_vec3 rest_point) {
    return cz_add(shard->motion.position,
                  cz_rotate(shard->motion.rotation, cz_sub(rest_point, shard->centre)));
}

// Tears the link instead, if it is stretched too far.
static void add_tie(advance *job, cz_film_link *link) {
    const cz_shard *a = &job->film->shards.data[link->shards[0]],
                   *b = &job->film->shards.data[link->shards[1]];
    const cz_vec3 from = place_of(a, link->point), gap = cz_sub(place_of(b, link->point), from),
                  middle = cz_add_scaled(from, gap, 0.5);
    const double stretch = cz_length(gap) / link->tear_gap,
                 strength = link->strength * job->substep;
    if (stretch > 1)
        link->strength = 0;
    if (stretch > 1 || (a->held && b->held))
        return;
    tie made = {.ends = {&job->movers[link->shards[0]], &job->movers[link->shards[1]]},
                .arms = {cz_sub(middle, a->motion.position), cz_sub(middle, b->motion.position)},
                .across = cz_normalize(cz_add(cz_rotate(a->motion.rotation, link->across),
                                              cz_rotate(b->motion.rotation, link->across))),
                .pull_limit = strength * (YIELD_SHARE + (1 - YIELD_SHARE) * stretch),
                .shear_limit = SHEAR_SHARE * strength,
                .hinge_limit = link->hinge_strength * job->substep,
                .force = cz_scale(link->force, job->memory),
                .torque = cz_scale(link->torque, job->memory),
                .link = link};
    if (cz_dot(made.force, cz_sub(velocity_of(made.ends[1], made.arms[1]),
                                  velocity_of(made.ends[0], made.arms[0]))) > 0)
        made.force =
            cz_lerp(made.force, limited(made.force, LASTING_SHARE * made.pull_limit), job->relaxed);
    made.push_limit = cz_dot(gap, made.across) > 0 ? YIELD_SHARE * strength : INFINITY;
    made.mass =
        1 / (mobility_of(made.ends[0], made.arms[0]) + mobility_of(made.ends[1], made.arms[1]));
    made.inertia = 1 / (made.ends[0]->inverse_inertia + made.ends[1]->inverse_inertia);
    cz_push(&job->ties, made);
}

static inline void pull(const tie *one, cz_vec3 impulse, cz_vec3 twist) {
    push(one->ends[0], one->arms[0], impulse, twist, -1);
    push(one->ends[1], one->arms[1], impulse, twist, 1);
}

static void solve_tie(tie *one) {
    mover *a = one->ends[0], *b = one->ends[1];
    const cz_vec3 torque =
                      limited(cz_add_scaled(one->torque, cz_sub(a->spin, b->spin), one->inertia),
                              one->hinge_limit),
                  twist = cz_sub(torque, one->torque);
    a->spin = cz_add_scaled(a->spin, twist, -a->inverse_inertia);
    b->spin = cz_add_scaled(b->spin, twist, b->inverse_inertia);
    one->torque = torque;
    const cz_vec3 wanted = cz_add_scaled(
        one->force, cz_sub(velocity_of(a, one->arms[0]), velocity_of(b, one->arms[1])), one->mass);
    const double apart = cz_dot(wanted, one->across);
    const cz_vec3 force =
        cz_add_scaled(limited(cz_add_scaled(wanted, one->across, -apart), one->shear_limit),
                      one->across, cz_clamp(apart, -one->pull_limit, one->push_limit));
    pull(one, cz_sub(force, one->force), cz_v3(0, 0, 0));
    one->force = force;
}

// The fastest that any point of the shard can move against the obstacle.
static double speed_against(const cz_shard *shard, const cz_obstacle *obstacle) {
    return cz_distance(shard->motion.velocity,
                       cz_motion_velocity_at(&obstacle->motion, shard->motion.position)) +
           shard->radius * cz_distance(shard->motion.spin, obstacle->motion.spin);
}

static bool is_near(const cz_shard *shard, const cz_obstacle *obstacle, double travel) {
    return !(shard->held && obstacle->inverse_mass == 0) &&
           cz_obstacle_distance(obstacle, shard->motion.position, shard->radius + travel,
                                &(cz_shape_distance){0});
}

// Each probe keeps its nearest obstacle of either kind. `listed` has the touches by probe and kind,
// counted from 1.
static void add_touches(advance *job, int index, cz_obstacle *obstacle, int *listed) {
    const cz_shard *shard = &job->film->shards.data[index];
    const double travel = (speed_against(shard, obstacle) + SPARE_SPEED) * SUBSTEPS * job->substep,
                 radius = PROBE_RADIUS * shard->thickness / 2;
    if (!is_near(shard, obstacle, travel))
        return;
    const int kind = obstacle->inverse_mass > 0;
    for (int i = shard->first_probe; i < shard->first_probe + shard->probe_count; i++) {
        cz_probe *probe = &job->film->probes.data[i];
        const cz_vec3 arm = cz_rotate(shard->motion.rotation, probe->arm),
                      point = cz_add(shard->motion.position, arm);
        int *slot = &listed[2 * i + kind];
        cz_shape_distance found;
        if (!cz_obstacle_distance(obstacle, point, radius + travel, &found) ||
            (*slot && job->touches.data[*slot - 1].gap < found.distance - radius))
            continue;
        touch made = {.shard = &job->movers[index],
                      .obstacle = obstacle,
                      .arms = {arm, cz_sub(point, obstacle->motion.position)},
                      .normal = found.normal,
                      .gap = found.distance - radius,
                      .friction = isnan(obstacle->friction)
                                      ? job->film->friction
                                      : sqrt(obstacle->friction * job->film->friction),
                      .force = cz_scale(probe->forces[kind], job->memory),
                      .kept = &probe->forces[kind]};
        made.mass =
            1 / (mobility_of(made.shard, arm) + obstacle->inverse_mass +
                 cz_mat3_trace(obstacle->inverse_inertia) * cz_length_squared(made.arms[1]));
        if (!*slot) {
            cz_push(&job->touches, made);
            *slot = job->touches.count;
        }
        job->touches.data[*slot - 1] = made;
    }
}

static void press(const touch *one, cz_vec3 impulse) {
    push(one->shard, one->arms[0], impulse, cz_v3(0, 0, 0), 1);
    cz_obstacle_push(one->obstacle, one->arms[1], cz_negate(impulse), 0);
}

static cz_vec3 parting_of(const touch *one) {
    return cz_sub(velocity_of(one->shard, one->arms[0]),
                  cz_obstacle_velocity(one->obstacle, one->arms[1]));
}

static void solve_touch(touch *one, double substep) {
    const double allowed =
        one->gap > 0 ? -one->gap / substep : cz_min(-RECOVERY_RATE * one->gap, RECOVERY_SPEED);
    const cz_vec3 wanted = cz_add_scaled(one->force, parting_of(one), -one->mass);
    const double along = cz_dot(wanted, one->normal),
                 pressure = cz_max(0, along + one->mass * allowed);
    const cz_vec3 force =
        cz_add_scaled(limited(cz_add_scaled(wanted, one->normal, -along), one->friction * pressure),
                      one->normal, pressure);
    press(one, cz_sub(force, one->force));
    one->force = force;
}

static void take_substep(const advance *job) {
    const cz_vec3 fall = cz_scale(job->scene->gravity, job->substep);
    mover *const last = job->movers + job->film->shards.count;
    for (mover *shard = job->movers; shard < last; shard++)
        if (shard->inverse_mass > 0)
            shard->velocity = cz_add(shard->velocity, fall);
    for (int i = 0; i < job->scene->obstacle_count; i++) {
        cz_obstacle *obstacle = &job->scene->obstacles[i];
        if (obstacle->inverse_mass > 0)
            obstacle->motion.velocity = cz_add(obstacle->motion.velocity, fall);
    }
    for (const tie *one = job->ties.data; one < job->ties.data + job->ties.count; one++)
        pull(one, one->force, one->torque);
    for (int i = 0; i < job->touches.count; i++)
        press(&job->touches.data[i], job->touches.data[i].force);
    for (int i = 0; i < job->ties.count; i++)
        solve_tie(&job->ties.data[i]);
    for (int i = 0; i < job->touches.count; i++)
        solve_touch(&job->touches.data[i], job->substep);
    for (touch *one = job->touches.data; one < job->touches.data + job->touches.count; one++)
        one->gap += job->substep * cz_dot(parting_of(one), one->normal);
    for (mover *shard = job->movers; shard < last; shard++) {
        shard->shift = cz_add_scaled(shard->shift, shard->velocity, job->substep);
        shard->turn = cz_add_scaled(shard->turn, shard->spin, job->substep);
    }
}

static void prepare(advance *job) {
    cz_film *film = job->film;
    int *listed = cz_new(int, 2 * film->probes.count);
    for (int i = 0; i < film->shards.count; i++) {
        const cz_shard *shard = &film->shards.data[i];
        job->movers[i] = (mover){.velocity = shard->motion.velocity,
                                 .spin = shard->motion.spin,
                                 .inverse_mass = shard->held ? 0 : 1 / shard->mass,
                                 .inverse_inertia = shard->held ? 0 : 1 / shard->inertia};
        for (int k = 0; k < job->scene->obstacle_count; k++)
            add_touches(job, i, &job->scene->obstacles[k], listed);
    }
    free(listed);
    cz_reserve(&job->ties, film->links.count + 1);
    cz_reserve(&job->touches, job->touches.count + 1);
    for (int i = 0; i < film->links.count; i++)
        if (film->links.data[i].strength > 0)
            add_tie(job, &film->links.data[i]);
}

static void finish(const advance *job) {
    cz_film *film = job->film;
    for (int i = 0; i < film->shards.count; i++) {
        cz_motion *motion = &film->shards.data[i].motion;
        const mover *moved = &job->movers[i];
        *motion = (cz_motion){
            cz_add(motion->position, moved->shift),
            cz_quat_normalize(cz_quat_multiply(cz_quat_from_vector(moved->turn), motion->rotation)),
            moved->velocity, moved->spin};
    }
    for (const tie *one = job->ties.data; one < job->ties.data + job->ties.count; one++) {
        one->link->force = cz_scale(one->force, 1 / job->substep);
        one->link->torque = cz_scale(one->torque, 1 / job->substep);
    }
    for (int i = 0; i < film->probes.count; i++)
        film->probes.data[i] = (cz_probe){.arm = film->probes.data[i].arm};
    for (int i = 0; i < job->touches.count; i++)
        *job->touches.data[i].kept = cz_scale(job->touches.data[i].force, 1 / job->substep);
}

void cz_film_advance(cz_film *film, const cz_film_scene *scene, double duration) {
    advance job = {.film = film,
                   .scene = scene,
                   .substep = duration / SUBSTEPS,
                   .memory = cz_min(duration / SUBSTEPS, film->last_substep),
                   .relaxed = 1 - exp(-duration / RELAXATION_TIME),
                   .movers = cz_new(mover, film->shards.count)};
    cz_film_damp(film, duration);
    prepare(&job);
    for (int i = 0; i < SUBSTEPS; i++)
        take_substep(&job);
    finish(&job);
    for (int i = 0; i < scene->obstacle_count; i++)
        cz_film_grind(film, &scene->obstacles[i]);
    film->last_substep = job.substep;
    cz_array_free(&job.touches);
    cz_array_free(&job.ties);
    free(job.movers);
}

double cz_film_plan(const cz_film *film, const cz_film_scene *scene) {
    double fastest = TRAVEL * film->thickness / CZ_LONGEST_FILM_STEP;
    for (const cz_film_link *link = film->links.data; link < film->links.data + film->links.count;
         link++)
        if (link->strength > 0)
            fastest =
                cz_max(fastest, cz_distance(film->shards.data[link->shards[0]].motion.velocity,
                                            film->shards.data[link->shards[1]].motion.velocity));
    for (int i = 0; i < film->shards.count; i++)
        for (int k = 0; k < scene->obstacle_count; k++) {
            const cz_shard *shard = &film->shards.data[i];
            const cz_obstacle *obstacle = &scene->obstacles[k];
            const double speed =
                cz_distance(shard->motion.velocity,
                            cz_motion_velocity_at(&obstacle->motion, shard->motion.position));
            if (speed > fastest && is_near(shard, obstacle, speed * CZ_LONGEST_FILM_STEP))
                fastest = speed;
        }
    return cz_max(CZ_SHORTEST_FILM_STEP, TRAVEL * film->thickness / fastest);
}

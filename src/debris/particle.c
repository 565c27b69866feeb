// A particle is a point mass. A chip's rotation is not solved but follows its bounces: it tumbles
// after each, and tips onto a flat side once it slides.
#include "debris/particle.h"

#include "material/tuning.h"

// That of air in Pa s, and the drag coefficient of an angular grain.
static const double AIR_VISCOSITY = 1.8e-5, DRAG_COEFFICIENT = 1.2;
// A slower contact, in m/s, is no bounce.
static const double BOUNCE_SPEED = 0.2;
// And a slower one does not wake a particle.
static const double WAKING_SPEED = 0.05;
// A chip lands on a corner, which throws it sideways by up to this share of its rebound.
static const double SCATTER = 0.9;
// In rad/s. A faster spin is only a blur.
static const double FASTEST_SPIN = 90;
// It sleeps once it has touched something and stayed within its size for this many seconds.
static const double CALM_TIME = 0.08;
// A key is kept when the air has slowed it by this logarithm, unless it is slower than a bounce.
static const double KEY_SLOWING = 0.4;
// Chips in a pile catch each other with this friction, and take up this share of a rebound.
static const double PILE_FRICTION = 0.8, PILE_DEADNESS = 0.7;
// One that a pile has grown around works its way up by this share of its size in a step.
static const double PILE_LIFT = 0.25;

typedef struct touch {
    double share;     // of the step, at which it happens
    cz_vec3 normal;   // out of what it touches
    cz_vec3 place;    // of the particle's centre when it touches, carried to the end of the step
    cz_vec3 start;    // where it began the step, carried likewise
    cz_vec3 velocity; // of the surface
    int support;
    bool on_pile;
} touch;

// One step while it is worked out.
typedef struct flight {
    cz_particle *particle;
    const cz_surroundings *around;
    cz_motion start;
    cz_sample key;
    bool bounced;
    double rise; // of the pile under it
} flight;

double cz_hull_depth(const cz_vec3 *points, int count, cz_vec3 up) {
    double depth = 0;
    for (int i = 0; i < count; i++)
        depth = cz_max(depth, -cz_dot(points[i], up));
    return depth;
}

static double height_on_floor(const flight *step, cz_quat rotation) {
    const cz_particle *particle = step->particle;
    return step->around->floor + step->rise +
           (particle->point_count == 0
                ? particle->clearance
                : cz_hull_depth(step->around->points + particle->first_point, particle->point_count,
                                cz_rotate(cz_quat_inverse(rotation), cz_v3(0, 1, 0))));
}

static void keep_above_floor(const flight *step, cz_motion *motion) {
    if (!isnan(step->around->floor))
        motion->position.y = cz_max(motion->position.y, height_on_floor(step, motion->rotation));
}

static cz_quat turned(cz_quat rotation, cz_vec3 turn) {
    return cz_quat_normalize(cz_quat_multiply(cz_quat_from_vector(turn), rotation));
}

// The share of its speed through the air that it loses in a second: Stokes's drag and Newton's.
static double drag_rate(const cz_particle *particle, double speed) {
    return (18 * AIR_VISCOSITY / particle->size +
            0.75 * DRAG_COEFFICIENT * CZ_AIR_DENSITY * speed) /
           (particle->density * particle->size);
}

// The drag is implicit, so that dust settles at its true speed whatever the step.
static void fly(const flight *step, cz_air air) {
    cz_particle *particle = step->particle;
    cz_motion *motion = &particle->motion;
    const double duration = step->around->duration;
    const cz_vec3 through = cz_sub(motion->velocity, air.wind);
    const double loss = drag_rate(particle, cz_length(through)) * duration;
    const cz_vec3 pull = cz_add(step->around->gravity, air.acceleration);
    motion->velocity =
        cz_add_scaled(air.wind, cz_add_scaled(through, pull, duration), 1 / (1 + loss));
    motion->position =
        cz_add_scaled(motion->position,
                      cz_lerp(motion->velocity, step->start.velocity, 1 / (2 + loss)), duration);
    if (particle->point_count > 0)
        motion->rotation = turned(motion->rotation, cz_scale(motion->spin, duration));
    particle->slowed += loss;
}

static double friction_at(const cz_particle *particle, const touch *hit) {
    return cz_max(particle->friction, hit->on_pile ? PILE_FRICTION : 0);
}

static cz_vec3 shortened(cz_vec3 vector, double amount) {
    const double length = cz_length(vector);
    return cz_scale(vector, length > amount ? 1 - amount / length : 0);
}

// `arriving` is its velocity against the surface.
static void bounce(flight *step, const touch *hit, cz_vec3 arriving) {
    cz_particle *particle = step->particle;
    cz_motion *motion = &particle->motion;
    const double duration = step->around->duration, left = (1 - hit->share) * duration;
    const double closing = -cz_dot(arriving, hit->normal),
                 rebound = closing * particle->restitution *
                           (hit->on_pile ? 1 - PILE_DEADNESS : 1) *
                           (0.5 + 0.7 * cz_random_unit(&particle->random));
    // A tumbling chip rolls over its corner, and so keeps about half of its way.
    const cz_vec3 sliding = cz_along(hit->normal, arriving);
    cz_vec3 leaving =
        shortened(sliding, cz_min(friction_at(particle, hit) * closing, cz_length(sliding) / 2));
    leaving = cz_add_scaled(leaving, cz_along(hit->normal, cz_random_vector(&particle->random)),
                            SCATTER * rebound);
    leaving = cz_add_scaled(leaving, hit->normal, rebound);
    leaving = shortened(leaving, cz_max(0, cz_length(leaving) - cz_length(arriving)));

    cz_motion *key = &step->key.motion;
    step->bounced = true;
    step->key.time = step->around->time + hit->share * duration;
    *key = (cz_motion){.position = cz_add_scaled(hit->place, hit->velocity, -left),
                       .rotation = step->start.rotation,
                       .velocity = cz_add(hit->velocity, leaving)};
    if (particle->point_count > 0) {
        const cz_vec3 spin = cz_scale(cz_add_scaled(cz_cross(hit->normal, leaving),
                                                    cz_random_vector(&particle->random), rebound),
                                      1 / particle->size);
        key->spin = shortened(spin, cz_max(0, cz_length(spin) - FASTEST_SPIN));
        key->rotation = turned(key->rotation, cz_scale(step->start.spin, duration - left));
        motion->rotation = turned(key->rotation, cz_scale(key->spin, left));
    }
    motion->spin = key->spin;
    motion->position = cz_add_scaled(hit->place, leaving, left);
    motion->velocity = cz_add_scaled(key->velocity, step->around->gravity, left);
}

// At about the rate at which it would fall over. Returns whether it lies flat.
static bool tip_over(const flight *step, cz_vec3 normal) {
    cz_particle *particle = step->particle;
    const cz_vec3 first = cz_rotate(step->start.rotation, particle->sides[0]),
                  second = cz_rotate(step->start.rotation, particle->sides[1]),
                  up = cz_dot(first, normal) > cz_dot(second, normal) ? first : second;
    const cz_vec3 axis = cz_cross(up, normal);
    const double angle = atan2(cz_length(axis), cz_dot(up, normal)),
                 most = sqrt(cz_length(step->around->gravity) / particle->size) *
                        step->around->duration;
    particle->motion.rotation =
        turned(turned(step->start.rotation, cz_scale(cz_normalize(axis), cz_min(angle, most))),
               cz_scale(particle->motion.spin, step->around->duration));
    return angle <= most;
}

static void slide(const flight *step, const touch *hit) {
    cz_particle *particle = step->particle;
    cz_motion *motion = &particle->motion;
    const cz_vec3 relative = cz_sub(motion->velocity, hit->velocity),
                  before = cz_along(hit->normal, relative);
    const double parting = cz_dot(relative, hit->normal);
    const cz_vec3 after = shortened(before, friction_at(particle, hit) * cz_max(0, -parting));
    motion->velocity = cz_add_scaled(cz_add(hit->velocity, after), hit->normal, cz_max(0, parting));
    const cz_vec3 slid = cz_add_scaled(hit->start, after, step->around->duration);
    motion->position = cz_add(hit->place, cz_along(hit->normal, cz_sub(slid, hit->place)));
    if (particle->point_count == 0 || cz_dot(hit->normal, step->around->gravity) >= 0)
        return;
    const double kept = cz_length(after) > 0 ? cz_length(after) / cz_length(before) : 0;
    motion->spin = cz_scale(hit->normal, kept * cz_dot(motion->spin, hit->normal));
    if (!tip_over(step, hit->normal) && hit->support == CZ_ON_FLOOR && !hit->on_pile)
        particle->calm_time = cz_min(particle->calm_time, CALM_TIME / 2);
}

static void respond(flight *step, const touch *hit) {
    const cz_vec3 arriving = cz_sub(
        cz_lerp(step->start.velocity, step->particle->motion.velocity, hit->share), hit->velocity);
    const double gained = 2 * cz_length(step->around->gravity) * step->around->duration;
    step->particle->support = hit->support;
    if (-cz_dot(arriving, hit->normal) > cz_max(BOUNCE_SPEED, gained))
        bounce(step, hit, arriving);
    else
        slide(step, hit);
}

// Sets the step's `rise`, and returns the normal there.
static cz_vec3 meet_piles(flight *step) {
    cz_particle *particle = step->particle;
    const cz_vec3 place = particle->motion.position;
    cz_vec3 normal = {0, 1, 0};
    if (particle->point_count == 0 || step->around->piles->nodes.count == 0)
        return normal;
    const double top = cz_piles_height(step->around->piles, place, particle->size, &normal);
    if (top == 0)
        return normal;
    const double most = step->start.position.y - height_on_floor(step, step->start.rotation) +
                        PILE_LIFT * particle->size;
    step->rise = cz_clamp(most, 0, top);
    // On a slope that it would slide down, it could work its way up for ever.
    if (most < top && cz_square(normal.y) * (1 + cz_square(PILE_FRICTION)) > 1)
        particle->calm_time = cz_min(particle->calm_time, CALM_TIME / 2);
    return normal;
}

static void meet_floor(flight *step, bool lay_on_it) {
    cz_motion *motion = &step->particle->motion;
    const cz_vec3 normal = meet_piles(step);
    const double height = height_on_floor(step, motion->rotation);
    if (!(motion->position.y <= height) && !(lay_on_it && motion->velocity.y < 0))
        return;
    const double above = cz_max(0, step->start.position.y - height),
                 fall = step->start.position.y - motion->position.y;
    touch hit = {.share = fall > above ? above / fall : 0,
                 .normal = normal,
                 .start = step->start.position,
                 .support = CZ_ON_FLOOR,
                 .on_pile = step->rise > 0};
    hit.place = cz_lerp(step->start.position, motion->position, hit.share);
    hit.place.y = height;
    respond(step, &hit);
    if (!step->bounced)
        motion->position.y = height_on_floor(step, motion->rotation);
}

bool cz_may_wake(const cz_passing_body *body, cz_vec3 centre, double radius) {
    return cz_length(cz_motion_velocity_at(&body->motion, centre)) +
               radius * cz_length(body->motion.spin) >
           WAKING_SPEED;
}

typedef enum sweep_kind {
    BALL_PAST_ALL,     // while the bodies move
    BALL_PAST_BRISK,   // only those that could wake it
    POINT_PAST_STILL,  // where they end the step
    POINT_PAST_SCENERY // while that moves
} sweep_kind;

// The first body that the particle meets on its way.
static bool find_touch(const flight *step, cz_vec3 from, cz_vec3 to, sweep_kind kind,
                       cz_int_array *nearby, touch *first) {
    const double radius = step->particle->clearance;
    const bool ball = kind == BALL_PAST_ALL || kind == BALL_PAST_BRISK;
    const cz_box way = cz_box_grow(cz_box_include((cz_box){from, from}, to), ball ? radius : 0);
    const cz_surroundings *around = step->around;
    cz_slabs_query(&around->slabs,
                   kind == BALL_PAST_BRISK ? around->brisk_count : around->bodies.count, &way,
                   nearby);
    bool found = false;
    for (int i = 0; i < nearby->count; i++) {
        const cz_passing_body *body = &around->bodies.data[nearby->data[i]];
        if ((kind == POINT_PAST_SCENERY && !body->immovable) ||
            (kind == BALL_PAST_BRISK && !cz_may_wake(body, from, radius)))
            continue;
        cz_sweep_hit hit;
        if (cz_shape_sweep(kind == POINT_PAST_STILL ? &body->after : &body->before, &body->after,
                           from, to, ball ? radius : 0, &hit) &&
            (!found || hit.share < first->share)) {
            found = true;
            *first = (touch){hit.share,
                             hit.normal,
                             cz_add_scaled(hit.point, hit.normal, radius),
                             hit.start,
                             cz_motion_velocity_at(&body->motion, hit.point),
                             body->id,
                             false};
        }
    }
    return found;
}

static void meet_bodies(flight *step, cz_int_array *nearby) {
    cz_motion *motion = &step->particle->motion;
    touch hit, next;
    if (!find_touch(step, step->start.position, motion->position, BALL_PAST_ALL, nearby, &hit))
        return;
    if (step->particle->support == CZ_ON_FLOOR) { // that has already had its part
        step->start.velocity = motion->velocity;
        step->start.rotation = motion->rotation;
    }
    const bool on_floor = step->particle->support == CZ_ON_FLOOR;
    step->bounced = false;
    respond(step, &hit);
    if (on_floor && !step->bounced)
        step->particle->support = CZ_ON_FLOOR;
    if (find_touch(step, hit.place, motion->position, POINT_PAST_STILL, nearby, &next))
        motion->position = next.place;
    // What is pinched goes into the shard, and not through the table.
    if (step->around->has_scenery && find_touch(step, step->start.position, motion->position,
                                                POINT_PAST_SCENERY, nearby, &next)) {
        motion->position = next.place;
        motion->velocity = next.velocity;
        step->bounced = false;
        step->particle->support = next.support;
    }
}

static bool is_blown_away(const cz_particle *particle, cz_air air, cz_vec3 gravity) {
    const cz_vec3 push =
        cz_add_scaled(air.acceleration, air.wind, drag_rate(particle, cz_length(air.wind)));
    return cz_length(push) > particle->friction * cz_length(gravity);
}

static bool wakes(const flight *step, cz_air air, cz_int_array *nearby) {
    const cz_particle *particle = step->particle;
    const cz_surroundings *around = step->around;
    if ((around->air && is_blown_away(particle, air, around->gravity)) ||
        (particle->support >= 0 && !around->standing[particle->support]))
        return true;
    if (particle->piled && around->piles->sunk &&
        step->start.position.y - height_on_floor(step, step->start.rotation) >
            cz_piles_height(around->piles, step->start.position, particle->size, &(cz_vec3){0}) +
                particle->size / 2)
        return true;
    touch hit;
    return around->brisk_count > 0 &&
           find_touch(step, step->start.position, step->start.position, BALL_PAST_BRISK, nearby,
                      &hit) &&
           cz_dot(hit.velocity, hit.normal) > WAKING_SPEED;
}

static void settle(cz_particle *particle, const cz_surroundings *around) {
    if (cz_distance(particle->motion.position, particle->anchor) > particle->size) {
        particle->anchor = particle->motion.position;
        particle->calm_time = 0;
    }
    if (particle->support == CZ_IN_AIR ||
        (particle->support >= 0 && !around->standing[particle->support]) ||
        cz_length(around->gravity) == 0)
        return;
    particle->calm_time += around->duration;
    particle->asleep = particle->calm_time > CALM_TIME;
    if (particle->asleep)
        particle->motion.velocity = particle->motion.spin = cz_v3(0, 0, 0);
}

static void ride(cz_particle *particle, const cz_surroundings *around, cz_sample_array *keys) {
    const cz_passing_body *host = &around->hosts[particle->support];
    cz_motion *motion = &particle->motion;
    if (!host->moves && cz_length_squared(motion->velocity) == 0)
        return;
    motion->position =
        cz_pose_apply(host->to, cz_pose_apply(cz_pose_inverse(host->from), motion->position));
    motion->rotation = host->to.rotation;
    motion->velocity = cz_motion_velocity_at(&host->motion, motion->position);
    motion->spin = host->motion.spin;
    cz_push(keys, (cz_sample){around->time + around->duration, *motion});
}

void cz_particle_step(cz_particle *particle, const cz_surroundings *around, cz_sample_array *keys,
                      cz_int_array *nearby) {
    particle->lodged =
        particle->lodged && particle->asleep && around->hosts[particle->support].immovable;
    if (particle->lodged) {
        ride(particle, around, keys);
        return;
    }
    flight step; // its key is set by a bounce
    step.particle = particle;
    step.around = around;
    step.start = particle->motion;
    step.bounced = false;
    step.rise = 0;
    cz_motion *motion = &particle->motion;
    const cz_air air = around->air ? around->air(around->air_context, motion) : (cz_air){0};
    if (particle->asleep) {
        const bool waits = particle->due_time > 0;
        if (!(waits && around->time >= particle->due_time) && !wakes(&step, air, nearby))
            return;
        if (waits) {
            step.start.velocity = motion->velocity = particle->due_velocity;
            step.start.spin = motion->spin = particle->due_spin;
        }
        particle->asleep = false;
        particle->calm_time = 0;
        cz_push(keys, (cz_sample){around->time, *motion});
    }
    particle->due_time = 0;
    const bool on_floor = particle->support == CZ_ON_FLOOR && motion->velocity.y == 0;
    particle->support = CZ_IN_AIR;
    fly(&step, air);
    if (!isnan(around->floor))
        meet_floor(&step, on_floor);
    meet_bodies(&step, nearby);
    keep_above_floor(&step, motion);
    if (step.bounced)
        keep_above_floor(&step, &step.key.motion);
    settle(particle, around);

    if (step.bounced)
        cz_push(keys, step.key);
    const bool bent = particle->slowed > KEY_SLOWING && cz_length(motion->velocity) > BOUNCE_SPEED;
    if (particle->asleep || bent)
        cz_push(keys, (cz_sample){around->time + around->duration, *motion});
    if (step.bounced || bent)
        particle->slowed = 0;
}

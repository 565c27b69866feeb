// The first half of a step: its length, the contacts as they stand, and who has to wake for them.
#include "rigid/state.h"

#include "base/parallel.h"

// Contacts within this share of the thickness always take part.
#define SKIN 0.01
// Even in free flight, as looking further ahead would list pairs that never meet.
#define LONGEST_STEP (2 * CZ_CONTACT_STEP)
// No step is shorter than this share of the one asked for, whatever the speeds.
#define SHORTEST_STEP_SHARE 1e-4
// Radians in a step near a plane, as the solver moves contacts along straight lines.
#define LONGEST_TURN 0.5
// A knock can give the far end of a body this many times the closing speed.
#define KNOCK_FACTOR 2

static double step_limit_of(const cz_rigid *rigid, const cz_pair *pair) {
    const double room = (pair->horizon - pair->drift) / pair->drift_speed;
    if (pair->regime != CZ_ON_PLANE)
        return cz_min(room, pair->manifold.count > 0 ? cz_contact_step(rigid, pair) : INFINITY);
    if (!cz_may_reach_plane(rigid, pair, pair->speed * rigid->foresight))
        return room;
    const double turn_time = LONGEST_TURN / cz_length(rigid->bodies.data[pair->a].motion.spin);
    return cz_min(room, cz_clamp(turn_time, cz_max(CZ_SHORT_STEP, rigid->crowd_step),
                                 cz_contact_step(rigid, pair)));
}

// An even part of `longest`, so that no sliver of a step is left over.
static double choose_step(const cz_rigid *rigid, double longest) {
    double limit = rigid->foresight;
    for (int i = 0; i < rigid->active.count; i++)
        limit = cz_min(step_limit_of(rigid, rigid->active.data[i]), limit);
    limit = cz_max(limit, SHORTEST_STEP_SHARE * rigid->foresight);
    const double rounding = 1e-9;
    return limit >= longest ? longest : longest / ceil(longest / limit - rounding);
}

void cz_measure_touches(const cz_rigid *rigid, cz_pair *pair) {
    const cz_body *a = &rigid->bodies.data[pair->a], *b = &rigid->bodies.data[pair->b];
    for (int k = 0; k < pair->manifold.count; k++) {
        const cz_contact *contact = &pair->manifold.contacts[k];
        const cz_vec3 on_a = cz_add(a->motion.position, cz_body_arm(a, contact->on_a));
        const cz_vec3 on_b = cz_add(b->motion.position, cz_body_arm(b, contact->on_b));
        const cz_vec3 normal = cz_mat3_apply((contact->normal_on_a ? a : b)->axes, contact->normal);
        const cz_vec3 point = contact->normal_on_a ? on_b : on_a;
        const cz_vec3 velocity = cz_sub(cz_motion_velocity_at(&a->motion, point),
                                        cz_motion_velocity_at(&b->motion, point));
        pair->touches[k] = (cz_rigid_contact){point, normal,
                                              cz_dot(normal, cz_sub(on_a, on_b)) + pair->wear +
                                                  pair->crushed[k] - pair->filling,
                                              -cz_dot(normal, velocity)};
    }
}

static void note_kicks(cz_rigid *rigid, const cz_pair *pair, double duration) {
    cz_body *a = cz_mover(rigid, pair->a), *b = cz_mover(rigid, pair->b);
    for (int k = 0; k < pair->manifold.count; k++) {
        const cz_rigid_contact *touch = &pair->touches[k];
        if (touch->gap >= touch->closing_speed * duration)
            continue;
        a->kick = a->fixed ? 0 : cz_max(a->kick, touch->closing_speed);
        b->kick = b->fixed ? 0 : cz_max(b->kick, touch->closing_speed);
    }
}

// The speed that the pair may gain from the impacts of this step.
static double knock_speed(const cz_rigid *rigid, const cz_pair *pair) {
    return KNOCK_FACTOR * (cz_mover(rigid, pair->a)->kick + cz_mover(rigid, pair->b)->kick);
}

double cz_pair_reach(const cz_rigid *rigid, const cz_pair *pair, double duration) {
    return (pair->speed + knock_speed(rigid, pair)) * duration +
           rigid->gravity * cz_square(cz_contact_step(rigid, pair)) + SKIN * pair->thickness;
}

typedef struct measuring {
    cz_rigid *rigid;
    double duration;
} measuring;

static void measure_close_pairs(void *context, int begin, int end) {
    const cz_rigid *rigid = context;
    for (int i = begin; i < end; i++) {
        cz_prefetch_contacts(rigid->active.data[cz_min_int(i + CZ_PREFETCHED, end - 1)]);
        if (rigid->active.data[i]->regime != CZ_ON_PLANE)
            cz_measure_touches(rigid, rigid->active.data[i]);
    }
}

static void measure_plane_pair(const measuring *job, int index) {
    const cz_rigid *rigid = job->rigid;
    cz_pair *pair = rigid->active.data[index];
    cz_search_plane(rigid, pair,
                    cz_pair_reach(rigid, pair, job->duration) +
                        KNOCK_FACTOR * pair->speed * job->duration,
                    &rigid->scratches.data[index / CZ_PAIRS_A_RANGE]);
    cz_measure_touches(rigid, pair);
}

static void measure_floor_pairs(void *context, int begin, int end) {
    for (int i = begin; i < end; i++)
        measure_plane_pair(context, i);
}

// Planes come last, as their search needs to know who is about to be knocked down on them. The
// floor's pairs lead the list, and cannot knock each other.
static void measure_pairs(cz_rigid *rigid, double duration) {
    cz_pair *const *pairs = rigid->active.data;
    const int count = rigid->active.count;
    for (int i = 0; i < rigid->present.count; i++)
        cz_mover(rigid, rigid->present.data[i])->kick = 0;
    cz_parallel_for(count, 8 * CZ_PAIRS_A_RANGE, measure_close_pairs, rigid);
    int on_floor = 0;
    for (int i = 0; i < count; i++) {
        cz_prefetch_touches(pairs[cz_min_int(i + CZ_PREFETCHED, count - 1)]);
        on_floor += pairs[i]->b == CZ_FLOOR_INDEX;
        if (pairs[i]->regime != CZ_ON_PLANE)
            note_kicks(rigid, pairs[i], duration);
    }
    measuring job = {rigid, duration};
    cz_parallel_for(on_floor, CZ_PAIRS_A_RANGE, measure_floor_pairs, &job);
    for (int i = 0; i < count; i++) {
        if (pairs[i]->regime != CZ_ON_PLANE)
            continue;
        if (i >= on_floor)
            measure_plane_pair(&job, i);
        note_kicks(rigid, pairs[i], duration);
    }
    int kept = 0;
    for (int i = 0; i < rigid->active.count; i++)
        if (rigid->active.data[i]->manifold.count > 0)
            rigid->active.data[kept++] = rigid->active.data[i];
    rigid->active.count = kept;
}

// Stricter than the reach that joins bodies in an island, or two neighbours could go on waking each
// other in turn.
static bool is_about_to_close(const cz_rigid *rigid, const cz_pair *pair, double duration) {
    const double gain = knock_speed(rigid, pair) + rigid->gravity * duration;
    for (int k = 0; k < pair->manifold.count; k++) {
        const cz_rigid_contact *touch = &pair->touches[k];
        if (touch->gap <
            (cz_max(touch->closing_speed, 0) + gain) * duration + SKIN / 2 * pair->thickness)
            return true;
    }
    return false;
}

// Returns whether it woke any.
static bool wake_touched(cz_rigid *rigid, double duration) {
    bool woke = false;
    for (int i = 0; i < rigid->active.count; i++) {
        const cz_pair *pair = rigid->active.data[i];
        const int other = rigid->bodies.data[pair->a].moving ? pair->b : pair->a;
        if (cz_body_sleeps(&rigid->bodies.data[other]) &&
            (!cz_mover(rigid, other)->dozing ||
             cz_is_restless(cz_mover(rigid, pair->a + pair->b - other), rigid->gravity)) &&
            is_about_to_close(rigid, pair, duration)) {
            cz_wake(rigid, other);
            woke = true;
        }
    }
    return woke;
}

double cz_plan_contacts(cz_rigid *rigid, double longest) {
    rigid->foresight = cz_min(longest, LONGEST_STEP);
    double duration;
    do {
        while (cz_wake_tied(rigid))
            continue;
        cz_update_pairs(rigid);
        cz_search_pairs(rigid);
        duration = choose_step(rigid, longest);
        measure_pairs(rigid, duration);
    } while (wake_touched(rigid, duration));
    return duration;
}

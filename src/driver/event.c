#include "driver/event.h"

#include "fracture/ligaments.h"
#include "material/tuning.h"
#include "math/moments.h"

// Times are counted in transits of a pressure wave through the largest solid. The event ends after
// a quiet spell, in which neither the crack area nor, before the first crack, the load grew by
// NEWS, and at the latest MOST_TRANSITS after the blow. No wave passes from one piece to the next,
// so once a solid has shattered, that spell is counted in transits of its longest piece, and less
// growth is news.
static const double QUIET_TRANSITS = 5, MOST_TRANSITS = 40, NEWS = 1.04;
// A blow is followed for at most this many transits.
static const double LONGEST_BLOW = 100;
// The blow lasts while the striker closes in at this share of its first speed.
static const double STILL_CLOSING = 0.1;
// A light solid springs away from a heavy striker, which catches up with it. The wait for that may
// take this many times as long as the blow so far.
static const double LONGEST_WAIT = 2;
// A crack gets from the middle of a solid to its rim in about this many transits.
static const double CROSSING_TRANSITS = 2;
// Bounds the work on a mesh whose thinnest tets make the step very short.
enum { MOST_BATCHES = 10000 };

// What strikes the first solid: the first obstacle, or else the second solid.
typedef struct blow {
    cz_motion first_target, first_striker;
    cz_moments first_moments; // of a striker that is a solid
    cz_vec3 impulse;          // that the striker had received at the last look
    double last_touch;
} blow;

static cz_motion motion_of(const cz_solid *solid) {
    const cz_moments moments = cz_fem_moments(&solid->body);
    return cz_moments_motion(&moments);
}

static blow start_blow(const cz_event *event) {
    blow started = {.first_target = motion_of(event->solids[0])};
    if (event->struck) {
        started.first_striker = event->obstacles[0].motion;
    } else if (event->solid_count > 1) {
        started.first_moments = cz_fem_moments(&event->solids[1]->body);
        started.first_striker = cz_moments_motion(&started.first_moments);
    }
    return started;
}

// A striker that is a solid, with what it has received, as if it were an obstacle.
static cz_obstacle striker_of(const cz_event *event, const blow *hit) {
    if (event->struck || event->solid_count < 2)
        return event->struck ? event->obstacles[0] : (cz_obstacle){0};
    const cz_moments moments = cz_fem_moments(&event->solids[1]->body);
    cz_obstacle striker = {.motion = cz_moments_motion(&moments),
                           .impulse = cz_sub(moments.momentum, hit->first_moments.momentum)};
    striker.angular_impulse =
        cz_sub(cz_sub(moments.angular_momentum, hit->first_moments.angular_momentum),
               cz_cross(striker.motion.position, striker.impulse));
    return striker;
}

// The speed at which the motions meet where the striker has been pushed, times its impulse.
static double closing(const cz_obstacle *striker, const cz_motion *motion,
                      const cz_motion *target) {
    const cz_vec3 point = striker->motion.position;
    return cz_dot(striker->impulse, cz_sub(cz_motion_velocity_at(target, point),
                                           cz_motion_velocity_at(motion, point))) +
           cz_dot(striker->angular_impulse, cz_sub(target->spin, motion->spin));
}

static bool blow_goes_on(const cz_event *event, blow *hit) {
    const cz_obstacle striker = striker_of(event, hit);
    const bool touched =
        cz_distance(striker.impulse, hit->impulse) > 1e-6 * cz_length(striker.impulse);
    hit->impulse = striker.impulse;
    hit->last_touch = touched ? event->duration : hit->last_touch;
    if (!event->pinched && event->duration > (1 + LONGEST_WAIT) * hit->last_touch)
        return false;
    const cz_solid *solid = event->solids[0];
    const cz_motion target =
        event->pinched || solid->constraints.list.count > 0 ? hit->first_target : motion_of(solid);
    if (cz_length(striker.impulse) > 0 &&
        closing(&striker, &striker.motion, &target) <=
            STILL_CLOSING * fabs(closing(&striker, &hit->first_striker, &hit->first_target)))
        return false;
    for (int i = 0; i < event->solid_count; i++)
        if (event->solids[i]->cracks.area > 0 &&
            cz_solid_largest_share(event->solids[i]) < CZ_STILL_WHOLE)
            return false;
    return true;
}

typedef struct news {
    double area, load, time;
} news;

static void note_news(cz_event *event, double growth, news *last) {
    double area = 0;
    for (int i = 0; i < event->solid_count; i++) {
        area += event->solids[i]->cracks.area;
        event->load = cz_max(event->load, event->solids[i]->failure.load);
    }
    if (area > growth * last->area || (area == 0 && event->load > NEWS * last->load))
        *last = (news){area, event->load, event->duration};
}

static double piece_transit(const cz_event *event) {
    double longest = 0;
    for (int i = 0; i < event->solid_count; i++)
        longest = cz_max(longest, event->solids[i]->cracks.area > 0
                                      ? cz_solid_piece_transit(event->solids[i])
                                      : cz_solid_transit(event->solids[i]));
    return longest;
}

// The rays of a star are seen to run even so. Those of concrete hold it together for far longer.
static bool outlasts_a_step(const cz_event *event) {
    const cz_solid *solid = event->solids[0], *last = event->solids[event->solid_count - 1];
    const bool star = solid == last && solid->failure.star && solid->failure.star->count > 0 &&
                      cz_bridging(solid->body.field.materials) == 1;
    return event->blow_time > CZ_CONTACT_STEP && solid->cracks.area + last->cracks.area > 0 &&
           !star;
}

// If the cracks have had time for that, the rest of such a blow is left to the rigid solver and to
// later events.
static bool has_freed_a_piece(const cz_event *event, double transit) {
    bool freed = false;
    for (int i = 0; i < event->solid_count && event->blow_time > 2 * QUIET_TRANSITS * transit; i++)
        freed |= cz_solid_largest_share(event->solids[i]) < 1 - 1e-9;
    return freed;
}

bool cz_run_event(cz_event *event, cz_task *task) {
    cz_system *system = cz_system_create_brief(event->solids, event->solid_count, event->links);
    cz_system_set_obstacles(system, event->obstacles, event->obstacle_count, event->struck);
    const double transit = cz_max(cz_solid_transit(event->solids[0]),
                                  cz_solid_transit(event->solids[event->solid_count - 1]));
    blow hit = start_blow(event);
    news last = {0};
    double spell = transit, next_look = transit, end = INFINITY;
    event->duration = event->blow_time = event->load = 0;
    bool ok = true;
    int batch = 0;
    for (; ok && batch < MOST_BATCHES && event->duration < end; batch++) {
        const double duration = cz_system_batch(system);
        ok = cz_system_advance(system, event->time + event->duration, duration, task);
        event->duration += duration;
        note_news(event, 1 + (NEWS - 1) * spell / transit, &last);
        if (event->fleeting && event->solids[0]->cracks.area > 0)
            end = cz_min(end, event->duration + CROSSING_TRANSITS * transit);
        if (event->duration < next_look)
            continue;
        spell = piece_transit(event);
        next_look = event->duration + spell;
        cz_progress_again(task);
        if (blow_goes_on(event, &hit))
            last.time = event->blow_time = event->duration;
        event->unfinished = event->blow_time > LONGEST_BLOW * transit;
        const bool late = outlasts_a_step(event), freed = late && has_freed_a_piece(event, transit);
        event->overdue = event->urgent && late && !freed;
        if (event->unfinished || event->overdue || freed ||
            event->duration > cz_min(last.time + QUIET_TRANSITS * spell,
                                     event->blow_time + MOST_TRANSITS * transit))
            break;
    }
    event->unfinished |= batch == MOST_BATCHES && event->blow_time > event->duration - 2 * transit;
    event->culprit = cz_system_culprit(system);
    cz_system_destroy(system);
    for (int i = 0; ok && !event->overdue && i < event->solid_count; i++)
        // The pieces of a held solid may well hang on, but no crack stays at a ligament in a shell.
        if (event->solids[i]->constraints.list.count == 0 || event->solids[i]->failure.curves)
            cz_break_ligaments(event->solids[i],
                               CZ_SPARE_ENERGY * cz_fem_kinetic_energy(&event->solids[i]->body));
    return ok;
}

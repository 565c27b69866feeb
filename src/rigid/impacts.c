// What the solver tells its caller of the loads on the bodies: the impacts that are about to
// happen, and the forces that last.
#include "rigid/island.h"

#include "base/parallel.h"

#include <assert.h>

// Of a pair's contacts that close at least this share as fast as the fastest, the first to meet is
// the one reported, so that no hard contact closes before it.
#define HARD_SHARE 0.5
// Two bodies touch within this share of the thinner one's thickness.
#define TOUCHING 0.02

static cz_bearing bearing_of(const cz_pair *pair) {
    return (cz_bearing){pair->a + CZ_FLOOR, pair->b + CZ_FLOOR, pair->touches, pair->forces,
                        pair->manifold.count};
}

static cz_items list_bearings(void *context, int begin, int end) {
    const cz_rigid *rigid = context;
    cz_bearing_array bearings = {0};
    for (int i = begin; i < end; i++) {
        if (rigid->pairs.data[i].clearance > 0)
            continue;
        const cz_pair *pair = rigid->pairs.data[i].pair;
        bool touching = false;
        for (int k = 0; k < pair->manifold.count; k++)
            touching |= pair->touches[k].gap < TOUCHING * pair->thickness;
        if (touching)
            cz_push(&bearings, bearing_of(pair));
    }
    return (cz_items){bearings.data, bearings.count};
}

bool cz_rigid_has_bearings(const cz_rigid *rigid) {
    return !rigid->pairs_outdated;
}

cz_bearing_array cz_rigid_bearings(const cz_rigid *rigid) {
    assert(!rigid->pairs_outdated);
    cz_bearing_array bearings = {0};
    cz_parallel_fill(&bearings, rigid->pairs.count, CZ_LIGHT_RANGE, list_bearings, (void *)rigid);
    return bearings;
}

// The inverse of the mass that a body shows at a point, along a direction.
static double compliance(const cz_body *body, cz_vec3 point, cz_vec3 direction) {
    const cz_vec3 moment = cz_mat3_apply_transposed(
        body->axes, cz_cross(cz_sub(point, body->motion.position), direction));
    return 1 / body->given.mass + cz_dot(moment, cz_mat3_apply(body->inverse_inertia, moment));
}

// NULL if none closes in the step.
static const cz_rigid_contact *first_hard_contact(const cz_rigid *rigid, const cz_pair *pair,
                                                  double duration) {
    double speeds[CZ_MAX_CONTACTS], fastest = 0;
    for (int k = 0; k < pair->manifold.count; k++) {
        const cz_rigid_contact *touch = &pair->touches[k];
        speeds[k] = cz_is_closing(rigid, touch, duration) ? touch->closing_speed : 0;
        fastest = cz_max(fastest, speeds[k]);
    }
    const cz_rigid_contact *first = NULL;
    for (int k = 0; k < pair->manifold.count && fastest > 0; k++)
        if (speeds[k] >= HARD_SHARE * fastest &&
            (!first || pair->touches[k].gap * first->closing_speed < first->gap * speeds[k]))
            first = &pair->touches[k];
    return first;
}

typedef struct listing {
    const cz_rigid *rigid;
    const cz_link *links;
    double duration;
    int *indices; // by link: 1 if it has an impact, and then which
} listing;

// The source of each is that of a link.
static cz_items list_range(void *context, int begin, int end) {
    const listing *job = context;
    CZ_ARRAY(cz_impact) impacts = {0};
    for (int i = begin; i < end; i++) {
        cz_prefetch_touches(job->rigid->active.data[cz_min_int(i + CZ_PREFETCHED, end - 1)]);
        const cz_link *link = &job->links[i];
        const cz_pair *pair = link->pair;
        const bool solved = link->source && link->impulse > 0;
        const cz_rigid_contact *contact = first_hard_contact(job->rigid, pair, job->duration);
        if (!contact && !solved)
            continue;
        const cz_body *a = cz_mover(job->rigid, pair->a), *b = cz_mover(job->rigid, pair->b);
        cz_impact impact = {.pair = bearing_of(pair),
                            .contact = contact ? *contact : pair->touches[link->hardest],
                            .impulse = solved ? link->impulse : 0,
                            .source = solved ? (int)(link->source - job->links) : i,
                            .jammed = solved ? link->jammed : a->fixed && b->fixed};
        impact.contact.closing_speed = contact ? contact->closing_speed : 0;
        impact.mass = 1 / (compliance(a, impact.contact.point, impact.contact.normal) +
                           compliance(b, impact.contact.point, impact.contact.normal));
        cz_push(&impacts, impact);
        job->indices[i] = 1;
    }
    return (cz_items){impacts.data, impacts.count};
}

void cz_list_impacts(cz_rigid *rigid, double duration) {
    listing job = {rigid, cz_solve_impacts(rigid, duration), duration,
                   cz_new(int, rigid->active.count)};
    cz_parallel_fill(&rigid->impacts, rigid->active.count, CZ_LIGHT_RANGE, list_range, &job);
    for (int i = 0, next = 0; i < rigid->active.count; i++)
        job.indices[i] = job.indices[i] ? next++ : -1;
    for (int i = 0; i < rigid->impacts.count; i++)
        rigid->impacts.data[i].source = job.indices[rigid->impacts.data[i].source];
    free(job.indices);
}

// What the solver tells its caller of the loads on the bodies: the impacts that are about to
// happen, and the forces that last.
#include "rigid/island.h"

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

cz_bearing_array cz_rigid_bearings(const cz_rigid *rigid) {
    assert(!rigid->pairs_outdated);
    cz_bearing_array bearings = {0};
    for (int i = 0; i < rigid->pairs.count; i++) {
        if (rigid->pairs.data[i].clearance > 0)
            continue;
        const cz_pair *pair = rigid->pairs.data[i].pair;
        bool touching = false;
        for (int k = 0; k < pair->manifold.count; k++)
            touching |= pair->touches[k].gap < TOUCHING * pair->thickness;
        if (touching)
            cz_push(&bearings, bearing_of(pair));
    }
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

// `link` may be NULL. Returns the impact's index, or -1 if the pair has none.
static int add_impact(cz_rigid *rigid, const cz_pair *pair, const cz_link *link, double duration) {
    const bool solved = link && link->source && link->impulse > 0;
    const cz_rigid_contact *contact = first_hard_contact(rigid, pair, duration);
    if (!contact && !solved)
        return -1;
    const cz_body *a = cz_mover(rigid, pair->a), *b = cz_mover(rigid, pair->b);
    cz_impact impact = {.pair = bearing_of(pair),
                        .contact = contact ? *contact : pair->touches[link->hardest],
                        .impulse = solved ? link->impulse : 0,
                        .source = rigid->impacts.count,
                        .jammed = solved ? link->jammed : a->fixed && b->fixed};
    impact.contact.closing_speed = contact ? contact->closing_speed : 0;
    impact.mass = 1 / (compliance(a, impact.contact.point, impact.contact.normal) +
                       compliance(b, impact.contact.point, impact.contact.normal));
    cz_push(&rigid->impacts, impact);
    return impact.source;
}

void cz_list_impacts(cz_rigid *rigid, double duration) {
    int count;
    const cz_link *links = cz_solve_impacts(rigid, duration, &count);
    int *indices = cz_new(int, count); // of each link's impact
    rigid->impacts.count = 0;
    for (int i = 0, next = 0; i < rigid->active.count; i++) {
        cz_prefetch_touches(
            rigid->active.data[cz_min_int(i + CZ_PREFETCHED, rigid->active.count - 1)]);
        const cz_pair *pair = rigid->active.data[i];
        const bool linked = next < count && links[next].pair == pair;
        const int index = add_impact(rigid, pair, linked ? &links[next] : NULL, duration);
        if (linked)
            indices[next++] = index;
    }
    for (int i = 0; i < count; i++)
        if (links[i].source && links[i].impulse > 0)
            rigid->impacts.data[indices[i]].source = indices[links[i].source - links];
    free(indices);
}

// When a soft solid may sleep. The rigid bodies that lie on it sleep with it, since it no longer
// holds them up.
#ifndef CZ_STEP_SOFT_REST_H
#define CZ_STEP_SOFT_REST_H

#include "world/promoted.h"

// All zeros is awake.
typedef struct cz_soft_rest {
    cz_vec3_array anchors; // which its nodes and the bodies within its reach have stayed near
    double since;          // that time
    cz_box reach;          // its bounds with a margin; the caller keeps them up to date
    uint64_t company;      // a hash of the bodies within that, when it fell asleep
    bool asleep;
} cz_soft_rest;

// For each sample time. Returns whether it has kept still for long enough, and nothing drives it.
bool cz_soft_rest_watch(cz_soft_rest *rest, const cz_world *world, const cz_promoted *promoted);
// Stops it and the rigid bodies within its reach.
void cz_soft_rest_fall_asleep(cz_soft_rest *rest, cz_world *world, cz_fem_body *body);
// Whether a body has gone from the reach of one that sleeps, or one is awake within `travel` of it.
bool cz_soft_rest_is_stirred(const cz_soft_rest *rest, const cz_world *world, double travel);
void cz_archive_soft_rest(cz_archive *archive, cz_soft_rest *rest);

#endif

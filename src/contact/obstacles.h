// Contact between a solid and the rigid things around it, which collect the impulses.
#ifndef CZ_CONTACT_OBSTACLES_H
#define CZ_CONTACT_OBSTACLES_H

#include "collide/obstacle.h"
#include "contact/boundary.h"

typedef struct cz_obstacles {
    cz_boundary *boundary;
    double creep_speed;
    cz_obstacle *list; // borrowed; their motions change
    int count;
    bool struck;      // by the first obstacle, in an event
    double first_gap; // from the first obstacle to the solid, at the start
    double reach;     // contacts are listed up to this gap
    double travel;    // the most that any gap can have closed since they were listed
    CZ_ARRAY(struct cz_obstacle_contact) contacts;
    int listed_nodes; // those that the contacts cover
    cz_box bounds;    // of the solid, when they were listed
} cz_obstacles;

cz_obstacles cz_obstacles_create(cz_boundary *boundary, cz_vec3 gravity);
// If `struck`, the first obstacle is touching the skin now.
void cz_obstacles_set(cz_obstacles *obstacles, cz_obstacle *list, int count, bool struck);
void cz_obstacles_free(cz_obstacles *obstacles);
// But for the boundary and the list, which it borrows.
void cz_archive_obstacles(cz_archive *archive, cz_obstacles *obstacles);

// The longest time for which one set of contacts can serve. It is short beside a fast projectile.
double cz_obstacles_longest_batch(const cz_obstacles *obstacles, double wanted);
// Has the contacts listed anew, after the solid or the obstacles were put somewhere else.
void cz_obstacles_forget(cz_obstacles *obstacles);
// Brings the contacts up to date for the next `duration`.
void cz_obstacles_prepare(cz_obstacles *obstacles, double duration);
// Keeps the solid out of the obstacles in the step just taken.
void cz_obstacles_collide(cz_obstacles *obstacles);

#endif

// Contacts between two of a solid's obstacles, which pass a blow on to it or back it up.
#ifndef CZ_CONTACT_LINKS_H
#define CZ_CONTACT_LINKS_H

#include "contact/law.h"
#include "contact/obstacles.h"

// An event is too brief for the bodies to roll or slide far, so the contact stays where it was
// found.
typedef struct cz_obstacle_link {
    int sides[2];    // the obstacles; the normal pushes the first away from the second
    cz_vec3 arms[2]; // in each one's own axes; their ends meet when the gap has closed
    cz_vec3 normal;
    cz_friction friction;
} cz_obstacle_link;

typedef CZ_ARRAY(cz_obstacle_link) cz_obstacle_links;

cz_obstacle_link cz_obstacle_link_create(const cz_obstacle *obstacles, int first, int second,
                                         cz_vec3 point, cz_vec3 normal, double gap);
// Keeps the obstacles apart in the step just taken.
void cz_obstacle_links_collide(const cz_obstacle_links *links, cz_obstacle *obstacles, double step);

#endif

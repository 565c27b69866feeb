#include "contact/links.h"

cz_obstacle_link cz_obstacle_link_create(const cz_obstacle *obstacles, int first, int second,
                                         cz_vec3 point, cz_vec3 normal, double gap) {
    cz_obstacle_link link = {.sides = {first, second}, .normal = normal};
    for (int side = 0; side < 2; side++) {
        const cz_motion *motion = &obstacles[link.sides[side]].motion;
        const cz_vec3 end = cz_add_scaled(point, normal, side == 0 ? gap : 0);
        link.arms[side] =
            cz_rotate(cz_quat_inverse(motion->rotation), cz_sub(end, motion->position));
    }
    const double a = obstacles[first].friction, b = obstacles[second].friction;
    link.friction.sliding = link.friction.sticking = isnan(b) ? a : sqrt(a * b);
    return link;
}

typedef struct link_ends {
    cz_obstacle *obstacles[2];
    cz_vec3 arms[2];
} link_ends;

static cz_vec3 parting_velocity(const link_ends *ends) {
    return cz_sub(cz_obstacle_velocity(ends->obstacles[0], ends->arms[0]),
                  cz_obstacle_velocity(ends->obstacles[1], ends->arms[1]));
}

static double mobility(const link_ends *ends, cz_vec3 direction) {
    return cz_obstacle_mobility(ends->obstacles[0], ends->arms[0], direction) +
           cz_obstacle_mobility(ends->obstacles[1], ends->arms[1], direction);
}

static void push_apart(const link_ends *ends, cz_vec3 impulse, double step) {
    cz_obstacle_push(ends->obstacles[0], ends->arms[0], impulse, step);
    cz_obstacle_push(ends->obstacles[1], ends->arms[1], cz_negate(impulse), step);
}

static void resolve(const cz_obstacle_link *link, cz_obstacle *obstacles, double step) {
    link_ends ends;
    cz_vec3 points[2];
    for (int side = 0; side < 2; side++) {
        const cz_motion *motion = &(ends.obstacles[side] = &obstacles[link->sides[side]])->motion;
        ends.arms[side] = cz_rotate(motion->rotation, link->arms[side]);
        points[side] = cz_add(motion->position, ends.arms[side]);
    }
    const double depth = cz_dot(cz_sub(points[1], points[0]), link->normal),
                 closing = -cz_dot(parting_velocity(&ends), link->normal),
                 yielding = mobility(&ends, link->normal);
    if (depth <= 0 || closing <= 0 || yielding == 0)
        return;
    double push = cz_min(depth / step, closing) / yielding;
    push_apart(&ends, cz_scale(link->normal, push), step);
    const cz_vec3 velocity = parting_velocity(&ends),
                  slip = cz_add_scaled(velocity, link->normal, -cz_dot(velocity, link->normal)),
                  direction = cz_normalize(slip);
    const double drag =
        cz_spend_grip(&link->friction, cz_length(slip), mobility(&ends, direction), &push);
    push_apart(&ends, cz_scale(direction, -drag), step);
}

void cz_obstacle_links_collide(const cz_obstacle_links *links, cz_obstacle *obstacles,
                               double step) {
    for (int i = 0; i < links->count; i++)
        resolve(&links->data[i], obstacles, step);
}

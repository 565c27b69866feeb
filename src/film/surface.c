#include "film/surface.h"

#include "geom/closest.h"

// An overlap is undone by this share in a step. That makes a damped spring which cannot overshoot.
static const double RECOVERY = 0.5;
// The step, and so that spring, is set for overlaps and travels of this share of the clearance.
static const double SQUEEZE = 0.2;
// It grows by at most this factor, and stays above this many seconds.
static const double GROWTH = 1.1, SHORTEST_STEP = 5e-5;
// A point lies over a triangle, and not beside it, within this cosine of its normal.
static const double OVER_FACE = 0.7;

void cz_film_surface_free(cz_film_surface *surface) {
    cz_surface_free(&surface->shape);
    cz_bvh_free(&surface->tree);
    *surface = (cz_film_surface){0};
}

void cz_film_surface_follow(cz_film_surface *surface, cz_film *film) {
    cz_surface *shape = &surface->shape;
    if (shape->points.count == 0) {
        cz_array_copy(&shape->triangles, &film->triangles);
        for (int i = 0; i < film->shards.count; i++)
            cz_push(&shape->points, film->shards.data[i].centre);
        surface->tree = cz_bvh_of_surface(shape);
    }
    surface->film = film;
    surface->fastest = 0;
    surface->step = cz_max(surface->next_step, SHORTEST_STEP);
    surface->next_step = cz_min(GROWTH * surface->step, CZ_LONGEST_FILM_STEP);
    for (int i = 0; i < film->shards.count; i++) {
        const cz_motion *motion = &film->shards.data[i].motion;
        shape->points.data[i] = motion->position;
        surface->fastest = cz_max(surface->fastest, cz_length(motion->velocity));
    }
    cz_box *boxes = cz_new(cz_box, shape->triangles.count);
    for (int t = 0; t < shape->triangles.count; t++)
        boxes[t] = cz_surface_triangle_box(shape, t);
    cz_bvh_refit(&surface->tree, boxes);
    free(boxes);
}

static bool has_crossed(const cz_film_surface *surface, const cz_film_visitor *visitor,
                        const cz_closest *closest) {
    const cz_vec3 normal = cz_normalize(cz_surface_area_normal(&surface->shape, closest->triangle));
    const double height = cz_dot(cz_sub(visitor->position, closest->point), normal);
    return fabs(height) > OVER_FACE * closest->distance &&
           height * (height + cz_dot(visitor->inward, normal)) < 0;
}

cz_vec3 cz_film_surface_meet(cz_film_surface *surface, const cz_film_visitor *visitor) {
    const cz_vec3 none = {0, 0, 0};
    cz_shard *shards = surface->film->shards.data;
    cz_vec3 velocity = visitor->velocity;
    const double clearance = visitor->radius + shards->thickness / 2;
    const cz_closest closest =
        cz_closest_on_surface(&surface->shape, &surface->tree, visitor->position,
                              clearance + cz_length(visitor->inward) +
                                  (cz_length(velocity) + surface->fastest) * 2 * surface->step);
    if (closest.triangle < 0 || closest.distance < 1e-6 * clearance) // that is a shard of its own
        return none;
    const int *corners = surface->shape.triangles.data[closest.triangle].points;
    double mobility = 1 / visitor->mass;
    for (int k = 0; k < 3; k++) {
        const cz_shard *shard = &shards[corners[k]];
        velocity = cz_add_scaled(velocity, shard->motion.velocity, -closest.weights[k]);
        mobility += shard->held ? 0 : cz_square(closest.weights[k]) / shard->mass;
    }
    const double distance =
        has_crossed(surface, visitor, &closest) ? -closest.distance : closest.distance;
    const cz_vec3 normal = cz_scale(cz_sub(visitor->position, closest.point), 1 / distance);
    const double gap = distance - clearance, closing = -cz_dot(velocity, normal);
    const double squeeze = SQUEEZE * clearance,
                 allowed =
                     cz_min(gap < 0 ? surface->step * sqrt(squeeze / -gap) : INFINITY,
                            closing > 0 ? (cz_max(gap, 0) / 2 + squeeze) / closing : INFINITY);
    surface->next_step = cz_clamp(allowed, SHORTEST_STEP, surface->next_step);
    // A pane that crazes while it is bent starts flat, and so may be deep in its striker.
    const double room = gap > 0 ? gap : RECOVERY * cz_max(gap, -2 * squeeze),
                 braking = closing - room / surface->step;
    if (braking <= 0)
        return none;
    const cz_vec3 slip = cz_add_scaled(velocity, normal, closing);
    const cz_vec3 impulse =
        cz_scale(cz_add_scaled(cz_scale(normal, braking), cz_normalize(slip),
                               -cz_min(cz_length(slip), surface->film->friction * braking)),
                 1 / mobility);
    for (int k = 0; k < 3; k++) {
        cz_shard *shard = &shards[corners[k]];
        if (!shard->held)
            shard->motion.velocity =
                cz_add_scaled(shard->motion.velocity, impulse, -closest.weights[k] / shard->mass);
    }
    return cz_scale(impulse, 1 / visitor->mass);
}

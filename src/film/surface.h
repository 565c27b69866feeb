// A film as a surface through the centres of its shards, for other things that are made of points.
#ifndef CZ_FILM_SURFACE_H
#define CZ_FILM_SURFACE_H

#include "film/film.h"
#include "geom/bvh.h"

// Start from zeros, and free it when the film loses triangles. Only `next_step` is state.
typedef struct cz_film_surface {
    cz_film *film;
    cz_surface shape;
    cz_bvh tree;
    double fastest;   // of the shards
    double step;      // in seconds, that meetings are made for
    double next_step; // the longest that those since it was followed allow
} cz_film_surface;

void cz_film_surface_free(cz_film_surface *surface);
// Brings it to where the shards are, and takes up its next step.
void cz_film_surface_follow(cz_film_surface *surface, cz_film *film);

typedef struct cz_film_visitor {
    cz_vec3 position, velocity;
    double mass, radius;
    cz_vec3 inward; // to a point within its solid, which tells the side that it belongs on; or 0
} cz_film_visitor;

// Pushes the shards away from it, and returns the change of its velocity.
cz_vec3 cz_film_surface_meet(cz_film_surface *surface, const cz_film_visitor *visitor);

#endif

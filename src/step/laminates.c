#include "step/laminates.h"

#include "contact/boundary.h"
#include "film/surface.h"
#include "step/cloth.h"
#include "step/deformables.h"
#include "world/laminates.h"

static cz_vec3 meet(void *surface, const cz_parcel *parcel) {
    return cz_film_surface_meet(surface, &(cz_film_visitor){.position = parcel->position,
                                                            .velocity = parcel->velocity,
                                                            .mass = parcel->mass,
                                                            .radius = parcel->radius});
}

static void meet_solid(cz_film_surface *surface, const cz_boundary *boundary) {
    cz_fem_body *body = &boundary->solid->body;
    cz_vec3 *normals = cz_new(cz_vec3, body->nodes.count);
    for (int i = 0; i < boundary->faces.count; i++) {
        const int *nodes = boundary->faces.data[i].nodes;
        const cz_vec3 first = cz_fem_position(body, nodes[0]),
                      normal = cz_cross(cz_sub(cz_fem_position(body, nodes[1]), first),
                                        cz_sub(cz_fem_position(body, nodes[2]), first));
        for (int k = 0; k < 3; k++)
            normals[nodes[k]] = cz_add(normals[nodes[k]], normal);
    }
    for (int i = 0; i < boundary->nodes.count; i++) {
        const int node = boundary->nodes.data[i].node;
        cz_vec3 *velocity = &body->velocities[node].vector;
        const cz_film_visitor visitor = {
            cz_boundary_point(boundary, node), *velocity, body->nodes.data[node].mass, 0,
            cz_scale(cz_normalize(normals[node]), -boundary->wall / 2)};
        *velocity = cz_add(*velocity, cz_film_surface_meet(surface, &visitor));
    }
    free(normals);
}

void cz_world_meet_laminates(cz_world *world, double *limit) {
    const int count = cz_world_laminate_count(world);
    if (count == 0 || cz_world_laminates_are_ahead(world) ||
        (count == 1 && !world->drapery && cz_world_deforming_count(world) == 0))
        return;
    int solid_count;
    const cz_boundary *solids =
        cz_world_deforming_boundaries(world, cz_box_grow((cz_box){0}, INFINITY), &solid_count);
    double step = INFINITY;
    for (int i = 0; i < count; i++) {
        cz_film_surface *surface = cz_world_film_surface(world, i);
        cz_world_visit_cloth(world, meet, surface);
        for (int k = 0; k < solid_count; k++)
            meet_solid(surface, &solids[k]);
        if (count > 1)
            cz_world_visit_laminates(world, meet, surface);
        step = cz_min(step, surface->next_step);
    }
    const double left = *limit - world->time, steps = ceil(left / step - 1e-6);
    if (steps > 1)
        *limit = world->time + left / steps;
}

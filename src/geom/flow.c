// Iterated closest points, point to plane, for the nodes of ever finer grids.
#include "geom/flow.h"

#include "geom/closest.h"

#include <string.h>

// The cell of each round, in sizes of the surface. The first rounds move it as a whole.
static const double CELLS[] = {8, 8, 8, 1, 0.5, 0.5, 0.25, 0.25, 0.125, 0.125, 0.0625};
// A direction in which fewer than about this share of the samples face stays as it is.
static const double DAMPING = 0.05;
enum { MOST_SAMPLES = 1500 };

typedef struct node {
    cz_mat3 facing;
    cz_vec3 move;
    double weight;
} node;

typedef struct grid {
    cz_vec3 low;
    double cell;
    int side; // in nodes
    node *nodes;
} grid;

// One of the eight nodes around a point, and its weight there.
static node *node_around(const grid *field, cz_vec3 point, int corner, double *weight) {
    int index = 0;
    *weight = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double place = cz_axis(cz_sub(point, field->low), axis) / field->cell;
        const int cell = (int)cz_clamp(place, 0, field->side - 2), far = corner >> axis & 1;
        *weight *= far ? place - cell : 1 - (place - cell);
        index = index * field->side + cell + far;
    }
    return &field->nodes[index];
}

static void add_sample(const grid *field, cz_vec3 point, const cz_surface *to, const cz_bvh *bvh) {
    const cz_closest nearest = cz_closest_on_surface(to, bvh, point, INFINITY);
    if (nearest.triangle < 0)
        return;
    const cz_vec3 miss = cz_sub(nearest.point, point),
                  normal = cz_normalize(nearest.distance > 1e-6 * field->cell
                                            ? miss
                                            : cz_surface_area_normal(to, nearest.triangle));
    for (int corner = 0; corner < 8; corner++) {
        double weight;
        node *at = node_around(field, point, corner, &weight);
        at->facing = cz_mat3_add(at->facing, cz_outer(cz_scale(normal, weight), normal));
        at->move = cz_add_scaled(at->move, miss, weight);
        at->weight += weight;
    }
}

static void move_closer(cz_vec3_array *points, double cell, const cz_surface *to,
                        const cz_bvh *bvh) {
    const cz_box bounds = cz_box_of_points(points->data, points->count);
    grid field = {.cell = cell * cz_box_longest_side(bounds), .side = (int)ceil(1 / cell) + 1};
    if (!(field.cell > 0))
        return;
    const double half = field.cell * (field.side - 1) / 2;
    field.low = cz_sub(cz_box_centre(bounds), cz_v3(half, half, half));
    const int count = field.side * field.side * field.side;
    field.nodes = cz_new(node, count);
    for (int i = 0; i < points->count; i += points->count / MOST_SAMPLES + 1)
        add_sample(&field, points->data[i], to, bvh);
    for (node *at = field.nodes; at < field.nodes + count; at++)
        if (at->weight > 0)
            at->move =
                cz_mat3_apply(cz_mat3_inverse(cz_mat3_add(cz_mat3_scale(at->facing, 1 / at->weight),
                                                          cz_mat3_diagonal(DAMPING))),
                              cz_scale(at->move, 1 / at->weight));
    for (cz_vec3 *point = points->data; point < points->data + points->count; point++) {
        cz_vec3 move = {0, 0, 0};
        for (int corner = 0; corner < 8; corner++) {
            double weight;
            const node *at = node_around(&field, *point, corner, &weight);
            move = cz_add_scaled(move, at->move, weight);
        }
        *point = cz_add(*point, move);
    }
    free(field.nodes);
}

cz_vec3_array cz_surface_flow(const cz_surface *from, const cz_surface *to) {
    const bool alike = from->points.count == to->points.count &&
                       from->triangles.count == to->triangles.count &&
                       !memcmp(from->triangles.data, to->triangles.data,
                               sizeof(cz_triangle) * to->triangles.count);
    cz_vec3_array moves;
    cz_array_copy(&moves, alike ? &to->points : &from->points);
    if (!alike) {
        cz_bvh bvh = cz_bvh_of_surface(to);
        for (int round = 0; round < CZ_COUNT_OF(CELLS); round++)
            move_closer(&moves, CELLS[round], to, &bvh);
        cz_bvh_free(&bvh);
    }
    for (int i = 0; i < moves.count; i++)
        moves.data[i] = cz_sub(moves.data[i], from->points.data[i]);
    return moves;
}

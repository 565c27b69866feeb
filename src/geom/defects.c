// Counting a surface's defects. Intersections are decided exactly, touching and coplanar ones too.
#include "geom/defects.h"

#include "geom/bvh.h"
#include "geom/edges.h"
#include "geom/exact.h"

// A triangle of snapped points.
typedef struct facet {
    cz_vec3 corners[3];
    cz_vec3 apex; // a point in front, which turns the 3D predicate into one within the plane
} facet;

// The triangles around a point, seen along the axis that the first of them faces most. If they
// close, all show the same side and they go round once, no two of them meet. That settles most
// pairs of a smooth surface without looking at them.
typedef struct fan {
    int8_t axis, side; // the side is 0 until the first triangle
    bool wound;        // one of them covers the direction that counts the turns
    bool irregular;
} fan;

static void count_edges(const cz_surface *surface, fan *fans, cz_defects *defects) {
    cz_edges edges = cz_edges_create(surface);
    for (int edge = 0; edge < edges.count; edge++) {
        const int valence = cz_edge_valence(&edges, edge), *sides = cz_edge_sides(&edges, edge);
        defects->open_edges += valence == 1;
        defects->non_manifold_edges += valence > 2;
        if (valence != 2 ||
            cz_side_direction(surface, sides[0]) == cz_side_direction(surface, sides[1]))
            for (int end = 0; end < 2; end++)
                fans[cz_side_point(surface, sides[0], end)].irregular = true;
    }
    cz_edges_free(&edges);
}

// Adds a triangle to the fans of its corners. Returns false if it has no area.
static bool add_to_fans(const cz_surface *snapped, int triangle, fan *fans) {
    double corners[3][3];
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            corners[k][axis] = cz_axis(cz_surface_point(snapped, triangle, k), axis);
    int64_t u[3], v[3];
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = (int64_t)(corners[1][axis] - corners[0][axis]);
        v[axis] = (int64_t)(corners[2][axis] - corners[0][axis]);
    }
    int8_t sides[3], faced = 0;
    cz_int128 largest = 0;
    for (int8_t axis = 0; axis < 3; axis++) {
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        const cz_int128 area = (cz_int128)u[i] * v[j] - (cz_int128)u[j] * v[i];
        sides[axis] = (int8_t)((area > 0) - (area < 0));
        if (sides[axis] * area > largest) {
            largest = sides[axis] * area;
            faced = axis;
        }
    }
    for (int k = 0; k < 3; k++) {
        fan *own = &fans[snapped->triangles.data[triangle].points[k]];
        if (!own->side) {
            own->axis = faced;
            own->side = sides[faced];
        }
        const int up = (own->axis + 1) % 3;
        const bool rises =
            corners[(k + 1) % 3][up] <= corners[k][up] && corners[(k + 2) % 3][up] > corners[k][up];
        own->irregular |= !own->side || sides[own->axis] != own->side || (rises && own->wound);
        own->wound |= rises;
    }
    return largest > 0;
}

static bool share_regular_fan(const fan *fans, const int a[3], const int b[3]) {
    bool shared = false;
    for (int k = 0; k < 3; k++)
        shared |= ((a[k] == b[0]) | (a[k] == b[1]) | (a[k] == b[2])) & !fans[a[k]].irregular;
    return shared;
}

// Returns false if the triangle has no area, and so no front.
static bool make_facet(const cz_surface *snapped, int triangle, facet *made) {
    static const cz_vec3 steps[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    cz_vec3 *corners = made->corners;
    for (int k = 0; k < 3; k++)
        corners[k] = cz_surface_point(snapped, triangle, k);
    for (int axis = 0; axis < 3; axis++) {
        const int side =
            cz_exact_side(corners[0], corners[1], corners[2], cz_add(corners[0], steps[axis]));
        made->apex = cz_add_scaled(corners[0], steps[axis], side);
        if (side)
            return true;
    }
    return false;
}

static int side_of(const facet *plane, cz_vec3 point) {
    return cz_exact_side(plane->corners[0], plane->corners[1], plane->corners[2], point);
}

// Within the plane, they are apart only if one of their four lines separates them.
static bool coplanar_segment_meets(const facet *target, cz_vec3 from, cz_vec3 to) {
    int sides = 0;
    for (int k = 0; k < 3; k++) {
        const cz_vec3 a = target->corners[k], b = target->corners[(k + 1) % 3];
        if (cz_exact_side(a, b, from, target->apex) < 0 &&
            cz_exact_side(a, b, to, target->apex) < 0)
            return false;
        sides += cz_exact_side(from, to, a, target->apex);
    }
    return abs(sides) < 3;
}

static bool far_edge_meets(const facet *target, const facet *other, int corner) {
    const cz_vec3 from = other->corners[(corner + 1) % 3], to = other->corners[(corner + 2) % 3];
    const int from_side = side_of(target, from), to_side = side_of(target, to);
    if (from_side == to_side)
        return from_side == 0 && coplanar_segment_meets(target, from, to);
    return cz_exact_passage(from, to, target->corners) != CZ_MISSES;
}

static bool lies_to_one_side(const facet *plane, const facet *other) {
    return abs(side_of(plane, other->corners[0]) + side_of(plane, other->corners[1]) +
               side_of(plane, other->corners[2])) == 3;
}

// Whether they have more in common than the corners and the edge that they share by index.
static bool facets_meet(const facet *a, const int a_points[3], const facet *b,
                        const int b_points[3]) {
    int shared = 0, a_sum = 0, b_sum = 0; // sums of the shared corners' numbers
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (a_points[i] == b_points[j]) {
                shared++;
                a_sum += i;
                b_sum += j;
            }
    if (shared == 3)
        return true;
    if (shared == 2) {
        const int a_tip = 3 - a_sum;
        const cz_vec3 b_tip = b->corners[3 - b_sum];
        return side_of(a, b_tip) == 0 &&
               cz_exact_side(a->corners[(a_tip + 1) % 3], a->corners[(a_tip + 2) % 3], b_tip,
                             a->apex) > 0;
    }
    if (shared == 1)
        return far_edge_meets(a, b, b_sum) || far_edge_meets(b, a, a_sum);
    if (lies_to_one_side(a, b))
        return false;
    for (int k = 0; k < 3; k++)
        if (far_edge_meets(a, b, k) || far_edge_meets(b, a, k))
            return true;
    return false;
}

typedef struct inspection {
    const cz_surface *snapped;
    const fan *fans;
    cz_bvh bvh;
    bool *intersects;
} inspection;

static void inspect_pair(const inspection *job, int t, int u) {
    const int *own_points = job->snapped->triangles.data[t].points;
    const int *other_points = job->snapped->triangles.data[u].points;
    facet own, other;
    if (!share_regular_fan(job->fans, own_points, other_points) &&
        !(job->intersects[t] && job->intersects[u]) && make_facet(job->snapped, t, &own) &&
        make_facet(job->snapped, u, &other) && facets_meet(&own, own_points, &other, other_points))
        job->intersects[t] = job->intersects[u] = true;
}

static bool inspect_nodes(void *context, int a, int b) {
    const inspection *job = context;
    const cz_bvh_node *own = &job->bvh.nodes.data[a], *other = &job->bvh.nodes.data[b];
    if (own->count == 0 || other->count == 0)
        return true;
    const int *own_items = job->bvh.items + own->first, *items = job->bvh.items + other->first;
    cz_box boxes[CZ_BVH_LEAF_SIZE];
    for (int k = 0; k < other->count; k++)
        boxes[k] = cz_surface_triangle_box(job->snapped, items[k]);
    for (int i = 0; i < own->count; i++) {
        const cz_box box = cz_surface_triangle_box(job->snapped, own_items[i]);
        for (int k = a == b ? i + 1 : 0; k < other->count; k++)
            if (cz_boxes_overlap(box, boxes[k]))
                inspect_pair(job, own_items[i], items[k]);
    }
    return true;
}

static int count_intersecting(const cz_surface *snapped, const fan *fans) {
    inspection job = {snapped, fans, cz_bvh_of_surface(snapped),
                      cz_new(bool, snapped->triangles.count)};
    cz_bvh_visit_pairs(&job.bvh, inspect_nodes, &job);
    int count = 0;
    for (int t = 0; t < snapped->triangles.count; t++)
        count += job.intersects[t];
    free(job.intersects);
    cz_bvh_free(&job.bvh);
    return count;
}

cz_defects cz_find_defects(const cz_surface *surface) {
    cz_defects defects = {0};
    if (surface->triangles.count == 0)
        return defects;
    fan *fans = cz_new(fan, surface->points.count);
    count_edges(surface, fans, &defects);

    const cz_exact_grid grid = cz_exact_grid_create(cz_surface_bounds(surface));
    cz_surface snapped = {.triangles = surface->triangles};
    cz_resize(&snapped.points, surface->points.count);
    for (int p = 0; p < surface->points.count; p++)
        snapped.points.data[p] = cz_exact_snap(grid, surface->points.data[p], 1);
    for (int t = 0; t < surface->triangles.count; t++)
        defects.degenerate_triangles += !add_to_fans(&snapped, t, fans);
    defects.intersecting_triangles = count_intersecting(&snapped, fans);
    cz_array_free(&snapped.points);
    free(fans);

    int *shells = cz_new(int, surface->triangles.count);
    defects.shells = cz_surface_shells(surface, shells);
    free(shells);
    return defects;
}

// The Voronoi diagram of the sites, restricted to the surface (Yan et al. 2009): each triangle is
// clipped to the cell of each site near it.
#include "crust/cells.h"

#include "base/map.h"
#include "geom/bvh.h"
#include "geom/edges.h"
#include "geom/subdivide.h"

#include <assert.h>

// In spacings. Triangles of this length meet about five cells each, which clips fastest.
static const double TRIANGLE_LENGTH = 2.5;

// What lies beyond a side of a patch, where it is not another cell.
enum { SAME_SURFACE = -2, RIM = -1 };

typedef struct patch_corner {
    cz_vec3 point;
    int beyond; // of the side that starts here
} patch_corner;

// The part of a triangle in one cell: a convex polygon.
typedef CZ_ARRAY(patch_corner) patch;

typedef struct builder {
    cz_crust_cells result;
    cz_bvh tree;
    cz_map walls, joints;
    cz_int_array near;
    patch shape, spare;
} builder;

static cz_vec3 site_of(const builder *build, int cell) {
    return build->result.cells.data[cell].site.point;
}

static double site_distance_squared(const void *build, int cell, cz_vec3 point) {
    return cz_distance_squared(site_of(build, cell), point);
}

// Numbers the cells in the order of the tree's leaves, so that neighbours are close in memory.
static void add_cells(builder *build, const cz_crust_site_array *sites) {
    cz_box *boxes = cz_new(cz_box, sites->count);
    for (int i = 0; i < sites->count; i++)
        boxes[i] = (cz_box){sites->data[i].point, sites->data[i].point};
    build->tree = cz_bvh_create(boxes, sites->count);
    for (int i = 0; i < sites->count; i++) {
        cz_push(&build->result.cells, (cz_crust_cell){.site = sites->data[build->tree.items[i]]});
        build->tree.items[i] = i;
    }
    free(boxes);
}

// A cell can reach the triangle only if, at some corner, its site is as near as any given one.
static void find_near_cells(builder *build, const cz_surface *surface, int triangle) {
    const int nearest = cz_bvh_nearest(&build->tree, cz_surface_triangle_centre(surface, triangle),
                                       INFINITY, site_distance_squared, build);
    cz_vec3 corners[3];
    double limits[3];
    cz_box box = CZ_BOX_EMPTY;
    for (int k = 0; k < 3; k++) {
        corners[k] = cz_surface_point(surface, triangle, k);
        limits[k] = site_distance_squared(build, nearest, corners[k]);
        box = cz_box_union(box, cz_box_grow((cz_box){corners[k], corners[k]}, sqrt(limits[k])));
    }
    cz_bvh_query(&build->tree, cz_box_include(box, site_of(build, nearest)), &build->near);
    int kept = 0;
    for (int i = 0; i < build->near.count; i++) {
        const int cell = build->near.data[i];
        bool reaches = cell == nearest;
        for (int k = 0; k < 3; k++)
            reaches |= site_distance_squared(build, cell, corners[k]) < limits[k];
        if (reaches)
            build->near.data[kept++] = cell;
    }
    build->near.count = kept;
}

// Keeps what is nearer to `cell` than to `other`.
static void clip(builder *build, int cell, int other) {
    const cz_vec3 own = site_of(build, cell), across = cz_sub(site_of(build, other), own);
    const double half = cz_length_squared(across) / 2;
    const patch from = build->shape;
    patch *to = &build->spare;
    to->count = 0;
    for (int i = 0; i < from.count; i++) {
        const patch_corner a = from.data[i], b = from.data[i + 1 < from.count ? i + 1 : 0];
        const double here = cz_dot(cz_sub(a.point, own), across) - half,
                     next = cz_dot(cz_sub(b.point, own), across) - half;
        if (here <= 0)
            cz_push(to, a);
        if ((here <= 0) != (next <= 0))
            cz_push(to, (patch_corner){cz_lerp(a.point, b.point, here / (here - next)),
                                       here <= 0 ? other : a.beyond});
    }
    build->shape = *to;
    build->spare = from;
}

static void end_wall(builder *build, cz_crust_wall *wall, int third, cz_vec3 point,
                     cz_vec3 normal) {
    if (third == SAME_SURFACE)
        return;
    const int low = cz_min_int(wall->cells[0], third), high = cz_max_int(wall->cells[1], third),
              middle = wall->cells[0] + wall->cells[1] + third - low - high;
    int *joint = cz_map_at(&build->joints, cz_mix_bits(cz_pair_key(low, high)) + (uint64_t)middle);
    if (*joint < 0) {
        *joint = build->result.joints.count;
        cz_push(&build->result.joints, (cz_crust_joint){point, normal, third == RIM});
    }
    if (wall->joints[0] < 0)
        wall->joints[0] = *joint;
    else if (wall->joints[1] < 0 && wall->joints[0] != *joint)
        wall->joints[1] = *joint;
}

static void add_patch(builder *build, int cell, cz_vec3 normal) {
    const patch_corner *corners = build->shape.data;
    const int count = build->shape.count;
    cz_crust_cell *own = &build->result.cells.data[cell];
    for (int i = 0; i < count; i++) {
        const patch_corner a = corners[i], b = corners[(i + 1) % count];
        own->area += cz_length(cz_cross(cz_sub(a.point, corners[0].point),
                                        cz_sub(b.point, corners[0].point))) /
                     2;
        own->on_rim |= a.beyond == RIM;
        if (a.beyond < cell)
            continue;
        int *index = cz_map_at(&build->walls, cz_pair_key(cell, a.beyond));
        if (*index < 0) {
            *index = build->result.walls.count;
            cz_push(&build->result.walls, (cz_crust_wall){{cell, a.beyond}, {-1, -1}, 0});
        }
        cz_crust_wall *wall = &build->result.walls.data[*index];
        wall->length += cz_distance(a.point, b.point);
        end_wall(build, wall, corners[(i + count - 1) % count].beyond, a.point, normal);
        end_wall(build, wall, b.beyond, b.point, normal);
    }
}

static void divide_triangle(builder *build, const cz_surface *surface, const cz_edges *edges,
                            int triangle) {
    const cz_vec3 normal = cz_normalize(cz_surface_area_normal(surface, triangle));
    find_near_cells(build, surface, triangle);
    for (int i = 0; i < build->near.count; i++) {
        build->shape.count = 0;
        for (int k = 0; k < 3; k++) {
            const bool open = cz_edge_valence(edges, edges->of_side[3 * triangle + k]) == 1;
            cz_push(&build->shape, (patch_corner){cz_surface_point(surface, triangle, k),
                                                  open ? RIM : SAME_SURFACE});
        }
        for (int k = 0; k < build->near.count && build->shape.count > 0; k++)
            if (k != i)
                clip(build, build->near.data[i], build->near.data[k]);
        add_patch(build, build->near.data[i], normal);
    }
}

// The triangles in the order of a tree's leaves, which keeps a walk over them in the CPU's cache.
static cz_surface fine_copy(const cz_surface *surface, double length) {
    cz_surface fine = cz_surface_copy(surface);
    cz_surface_drop_faces(&fine);
    cz_subdivide_surface(&fine, length);
    cz_bvh tree = cz_bvh_of_surface(&fine);
    const cz_surface sorted = cz_surface_subset(&fine, tree.items, fine.triangles.count);
    cz_bvh_free(&tree);
    cz_surface_free(&fine);
    return sorted;
}

cz_crust_cells cz_crust_cells_create(const cz_surface *surface, const cz_crust_recipe *recipe) {
    cz_surface fine = fine_copy(surface, TRIANGLE_LENGTH * recipe->spacing);
    cz_edges edges = cz_edges_create(&fine);
    cz_crust_site_array sites = cz_crust_scatter(&fine, recipe);
    assert(sites.count > 0);
    builder build = {0};
    add_cells(&build, &sites);
    for (int t = 0; t < fine.triangles.count; t++)
        divide_triangle(&build, &fine, &edges, t);
    cz_bvh_free(&build.tree);
    cz_map_free(&build.walls);
    cz_map_free(&build.joints);
    cz_array_free(&build.near);
    cz_array_free(&build.shape);
    cz_array_free(&build.spare);
    cz_array_free(&sites);
    cz_edges_free(&edges);
    cz_surface_free(&fine);
    return build.result;
}

void cz_crust_cells_free(cz_crust_cells *cells) {
    cz_array_free(&cells->cells);
    cz_array_free(&cells->walls);
    cz_array_free(&cells->joints);
}

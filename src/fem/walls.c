#include "fem/walls.h"

#include "base/groups.h"
#include "fem/slabs.h"
#include "math/eigen.h"

// A face is across a wall from a node that faces the other way to within 60 degrees.
static const double FACING_COSINE = 0.5;
// A sheet's normal is within 45 degrees of its wall's.
static const double SHEET_COSINE = 0.7;
// A tet turns from solid to wall over these ranges: of its edge over the thickness; of the share of
// the surface around it that lies across a wall; and of how well those faces agree on a normal,
// which is 0.5 on a rod.
static const double SLENDER[2] = {0.15, 0.25}, COVERED[2] = {0.3, 0.5}, PLANAR[2] = {0.65, 0.85};
// A sheet may face up to this much more than its own volume, to make up for a neighbour that
// faces less. Its energy stays positive.
static const double MOST_OVERLAP = 1.3;

// Sums over the boundary faces at a node, or at the nodes of a tet.
typedef struct surroundings {
    cz_vec3 normal;
    double area, facing_area; // of all, and of those across a wall
    // These are of the faces across a wall from it too.
    double count, span_area, span_volume;
    cz_sym3 normals;
} surroundings;

static cz_vec3 area_normal(const cz_tetmesh *mesh, int face) {
    const int *corners = CZ_TET_FACES[face % 4];
    const cz_vec3 a = cz_tetmesh_point(mesh, face / 4, corners[0]);
    return cz_scale(cz_cross(cz_sub(cz_tetmesh_point(mesh, face / 4, corners[1]), a),
                             cz_sub(cz_tetmesh_point(mesh, face / 4, corners[2]), a)),
                    0.5);
}

static surroundings *survey_nodes(const cz_tetmesh *mesh, const int *neighbours) {
    surroundings *nodes = cz_new(surroundings, mesh->nodes.count);
    for (int face = 0; face < 4 * mesh->tets.count; face++)
        for (int k = 0; neighbours[face] < 0 && k < 3; k++) {
            surroundings *at = &nodes[mesh->tets.data[face / 4].nodes[CZ_TET_FACES[face % 4][k]]];
            const cz_vec3 normal = area_normal(mesh, face);
            at->normal = cz_add(at->normal, normal);
            at->area += cz_length(normal);
        }
    for (int face = 0; face < 4 * mesh->tets.count; face++) {
        if (neighbours[face] >= 0)
            continue;
        const int *corners = mesh->tets.data[face / 4].nodes;
        const double area = cz_length(area_normal(mesh, face));
        const cz_vec3 normal = cz_normalize(area_normal(mesh, face));
        if (cz_dot(normal, cz_normalize(nodes[corners[face % 4]].normal)) > -FACING_COSINE)
            continue;
        for (int k = 0; k < 4; k++) {
            surroundings *at = &nodes[corners[k]];
            at->facing_area += k == face % 4 ? 0 : area;
            at->count++;
            at->span_area += area;
            at->span_volume += 3 * cz_tetmesh_tet_volume(mesh, face / 4);
            at->normals = cz_sym3_add_outer(at->normals, normal, area);
        }
    }
    return nodes;
}

static double ramp(double value, const double range[2]) {
    return cz_clamp((value - range[0]) / (range[1] - range[0]), 0, 1);
}

static cz_wall describe(const cz_tet *tet, const surroundings *nodes) {
    cz_wall wall = {.apex = -1, .partners = {-1, -1, -1}};
    surroundings sum = {0};
    for (int k = 0; k < 4; k++) {
        const surroundings *at = &nodes[tet->nodes[k]];
        if (at->area == 0)
            return wall;
        sum.area += at->area;
        sum.facing_area += at->facing_area;
        sum.count += at->count;
        sum.span_area += at->span_area;
        sum.span_volume += at->span_volume;
        sum.normals = cz_sym3_add_scaled(sum.normals, at->normals, 1);
    }
    if (!(sum.span_volume > 0))
        return wall;
    const cz_eigen normals = cz_sym3_eigen(sum.normals);
    wall.normal = normals.vectors[0];
    wall.thickness = sum.span_volume / sum.span_area;
    wall.edge = sqrt(4 / sqrt(3.0) * sum.span_area / sum.count);
    wall.turn = sqrt(cz_max(0, normals.values[1]) / sum.span_area) -
                sqrt(cz_max(0, normals.values[2]) / sum.span_area);
    wall.share = ramp(wall.edge / wall.thickness, SLENDER) *
                 ramp(sum.facing_area / sum.area, COVERED) *
                 ramp(normals.values[0] / sum.span_area, PLANAR);
    return wall;
}

static void choose_sheet(cz_wall *wall, const cz_tetmesh *mesh, const int *neighbours, int tet) {
    cz_vec3 best = {0, 0, 0};
    for (int face = 4 * tet; wall->share > 0 && face < 4 * tet + 4; face++) {
        const cz_vec3 normal = area_normal(mesh, face);
        if (neighbours[face] < 0 && cz_length(normal) > cz_length(best) &&
            fabs(cz_dot(cz_normalize(normal), wall->normal)) > SHEET_COSINE) {
            best = normal;
            wall->apex = face % 4;
        }
    }
    if (wall->apex < 0)
        return;
    wall->normal = cz_normalize(best);
    wall->volume = wall->share * cz_length(best) * wall->thickness / 2;
}

typedef struct facing_pair {
    double distance; // along the wall
    int tets[2];
} facing_pair;

typedef CZ_ARRAY(facing_pair) facing_pairs;

static int nearest_first(const void *first, const void *second) {
    const facing_pair *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->tets[0] != b->tets[0] ? a->tets[0] - b->tets[0] : a->tets[1] - b->tets[1];
}

static cz_vec3 sheet_centre(const cz_tetmesh *mesh, const cz_wall *walls, int tet) {
    return cz_lerp(cz_tetmesh_point(mesh, tet, walls[tet].apex), cz_tetmesh_tet_centre(mesh, tet),
                   4.0 / 3);
}

// Sheets that face away from each other, and whose tets share a node.
static facing_pairs find_pairs(const cz_tetmesh *mesh, const cz_wall *walls) {
    const int count = mesh->tets.count;
    cz_groups stars = cz_groups_create(mesh->tets.data->nodes, count, 4, mesh->nodes.count);
    int *seen_by = cz_new(int, count);
    facing_pairs pairs = {0};
    for (int corner = 4; corner < 4 * count; corner++) {
        const int tet = corner / 4, node = mesh->tets.data[tet].nodes[corner % 4];
        for (int i = stars.start[node]; walls[tet].apex >= 0 && stars.items[i] < tet; i++) {
            const int other = stars.items[i];
            if (walls[other].apex < 0 || seen_by[other] == tet ||
                cz_dot(walls[tet].normal, walls[other].normal) > -FACING_COSINE)
                continue;
            seen_by[other] = tet;
            const cz_vec3 way =
                cz_sub(sheet_centre(mesh, walls, tet), sheet_centre(mesh, walls, other));
            cz_push(&pairs,
                    (facing_pair){cz_length(cz_cross(way, walls[tet].normal)), {tet, other}});
        }
    }
    cz_sort(pairs.data, pairs.count, sizeof *pairs.data, nearest_first);
    free(seen_by);
    cz_groups_free(&stars);
    return pairs;
}

// The nearest sheets get as much of each other's volume as is left.
static void link_sheets(const cz_tetmesh *mesh, cz_wall *walls) {
    facing_pairs pairs = find_pairs(mesh, walls);
    double *taken = cz_new(double, mesh->tets.count);
    int *links = cz_new(int, mesh->tets.count);
    for (const facing_pair *pair = pairs.data; pair < pairs.data + pairs.count; pair++) {
        const int a = pair->tets[0], b = pair->tets[1];
        const double overlap = cz_min(walls[a].volume - taken[a], walls[b].volume - taken[b]);
        if (links[a] == CZ_WALL_LINKS || links[b] == CZ_WALL_LINKS ||
            overlap < 1e-6 * walls[a].volume)
            continue;
        for (int side = 0; side < 2; side++) {
            const int tet = pair->tets[side];
            walls[tet].partners[links[tet]] = pair->tets[1 - side];
            walls[tet].overlaps[links[tet]++] = overlap;
            taken[tet] += overlap;
        }
    }
    for (int tet = 0; tet < mesh->tets.count; tet++)
        for (int i = 0; i < links[tet]; i++) {
            const int other = walls[tet].partners[i];
            const double own = walls[tet].volume / taken[tet],
                         far = walls[other].volume / taken[other];
            walls[tet].overlaps[i] *= cz_min(sqrt(own * far), MOST_OVERLAP * cz_min(own, far));
        }
    free(links);
    free(taken);
    cz_array_free(&pairs);
}

static cz_wall *unless_all_plain(cz_wall *walls, int count) {
    for (int tet = 0; tet < count; tet++)
        if (!cz_wall_is_plain(&walls[tet]))
            return walls;
    free(walls);
    return NULL;
}

cz_wall *cz_find_walls(const cz_tetmesh *mesh) {
    if (mesh->tets.count == 0)
        return NULL;
    int *neighbours = cz_tetmesh_neighbours(mesh);
    surroundings *nodes = survey_nodes(mesh, neighbours);
    cz_wall *walls = cz_new(cz_wall, mesh->tets.count);
    for (int tet = 0; tet < mesh->tets.count; tet++) {
        walls[tet] = describe(&mesh->tets.data[tet], nodes);
        choose_sheet(&walls[tet], mesh, neighbours, tet);
    }
    free(nodes);
    link_sheets(mesh, walls);
    cz_unlock_slab(mesh, neighbours, walls);
    free(neighbours);
    return unless_all_plain(walls, mesh->tets.count);
}

cz_wall *cz_walls_subset(const cz_wall *walls, int count, const cz_int_array *tets, cz_quat turn) {
    if (!walls)
        return NULL;
    int *places = cz_new(int, count); // one more than each tet's index in the list
    for (int i = 0; i < tets->count; i++)
        places[tets->data[i]] = i + 1;
    cz_wall *subset = cz_new(cz_wall, tets->count);
    for (int i = 0; i < tets->count; i++) {
        cz_wall *wall = &subset[i];
        *wall = walls[tets->data[i]];
        wall->normal = cz_rotate(turn, wall->normal);
        for (int k = 0; k < CZ_WALL_LINKS; k++)
            wall->partners[k] = wall->partners[k] < 0 ? -1 : places[wall->partners[k]] - 1;
    }
    free(places);
    return unless_all_plain(subset, tets->count);
}

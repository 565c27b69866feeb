#include "collide/mesh.h"

#include <string.h>

// The sine of the fold below which an edge is flat.
#define FLAT_SINE 1e-7

enum { CLUSTER_TRIANGLES = 24, MOST_FEATURES = 3 * CLUSTER_TRIANGLES };

enum { ALL_NAN = 0xff }; // as each byte of a float

typedef enum prominence { SHARP, BLUNT, FLAT } prominence;

typedef struct builder {
    const cz_contact_mesh *mesh;
    cz_clusters made;
    int *sharp_edges_at; // each point
    bool *corner_taken, *edge_taken;
} builder;

typedef struct feature_list {
    int items[MOST_FEATURES], count;
} feature_list;

static prominence prominence_of(const cz_contact_mesh *mesh, int index) {
    const cz_mesh_edge *edge = &mesh->edges.data[index];
    const cz_vec3 fold = cz_add(edge->wings[0], edge->wings[1]);
    if (cz_length_squared(fold) <= cz_square(FLAT_SINE))
        return FLAT;
    return !mesh->closed || cz_dot(fold, edge->normal) <= 0 ? SHARP : BLUNT;
}

static int pack_corners(builder *build, const feature_list *list) {
    const cz_contact_mesh *mesh = build->mesh;
    for (int first = 0; first < list->count; first += CZ_FLOAT_LANES) {
        cz_corner_pack pack;
        memset(&pack, ALL_NAN, sizeof pack);
        for (int lane = 0; lane < CZ_FLOAT_LANES && first + lane < list->count; lane++) {
            const int point = pack.indices[lane] = list->items[first + lane],
                      spoke = mesh->first_spoke[point],
                      spokes = mesh->first_spoke[point + 1] - spoke;
            cz_f3_set(&pack.point, lane, mesh->surface.points.data[point]);
            for (int k = 0; k < 3; k++)
                cz_f3_set(&pack.spokes[k], lane, mesh->spokes[spoke + k * spokes / 3]);
        }
        cz_push(&build->made.corners, pack);
    }
    return build->made.corners.count;
}

static int pack_edges(builder *build, const feature_list *list) {
    const cz_vec3 *points = build->mesh->surface.points.data;
    for (int first = 0; first < list->count; first += CZ_FLOAT_LANES) {
        cz_edge_pack pack;
        memset(&pack, ALL_NAN, sizeof pack);
        for (int lane = 0; lane < CZ_FLOAT_LANES && first + lane < list->count; lane++) {
            pack.indices[lane] = list->items[first + lane];
            const cz_mesh_edge *edge = &build->mesh->edges.data[pack.indices[lane]];
            const cz_vec3 along = cz_sub(points[edge->ends[1]], points[edge->ends[0]]);
            cz_f3_set(&pack.start, lane, points[edge->ends[0]]);
            cz_f3_set(&pack.direction, lane, cz_normalize(along));
            pack.length[lane] = (float)cz_length(along);
            for (int k = 0; k < 2; k++)
                cz_f3_set(&pack.wings[k], lane, edge->wings[k]);
        }
        cz_push(&build->made.edges, pack);
    }
    return build->made.edges.count;
}

static void set_face(const cz_contact_mesh *mesh, int triangle, cz_face_pack *pack, int lane) {
    const cz_vec3 own = mesh->faces[triangle].normal;
    pack->indices[lane] = triangle;
    for (int k = 0; k < 4; k++) {
        const cz_vec3 corner = cz_surface_point(&mesh->surface, triangle, k % 3),
                      next = cz_surface_point(&mesh->surface, triangle, (k + 1) % 3),
                      normal = k ? cz_normalize(cz_cross(own, cz_sub(next, corner))) : own;
        cz_f3_set(&pack->normals[k], lane, normal);
        pack->offsets[k][lane] = (float)cz_dot(normal, corner);
    }
}

static int pack_faces(builder *build, const feature_list *list) {
    for (int first = 0; first < list->count; first += CZ_FLOAT_LANES) {
        cz_face_pack pack;
        memset(&pack, ALL_NAN, sizeof pack);
        for (int lane = 0; lane < CZ_FLOAT_LANES && first + lane < list->count; lane++)
            set_face(build->mesh, list->items[first + lane], &pack, lane);
        cz_push(&build->made.faces, pack);
    }
    return build->made.faces.count;
}

static void add_once(feature_list *list, int item, bool *taken) {
    if (!taken[item])
        list->items[list->count++] = item;
    taken[item] = true;
}

static void fill_cluster(builder *build, cz_cluster *cluster, const int *triangles, int count) {
    const cz_contact_mesh *mesh = build->mesh;
    feature_list corners[2], edges[3], faces;
    corners[SHARP].count = corners[BLUNT].count = faces.count = 0;
    edges[SHARP].count = edges[BLUNT].count = edges[FLAT].count = 0;
    for (const int *t = triangles; t < triangles + count; t++) {
        if (cz_length_squared(mesh->faces[*t].normal) > 0)
            faces.items[faces.count++] = *t;
        for (int k = 0; k < 3; k++) {
            const int point = mesh->surface.triangles.data[*t].points[k],
                      edge = mesh->faces[*t].edges[k];
            add_once(&corners[build->sharp_edges_at[point] >= 2 ? SHARP : BLUNT], point,
                     build->corner_taken);
            add_once(&edges[prominence_of(mesh, edge)], edge, build->edge_taken);
        }
    }
    cluster->corners.first = build->made.corners.count;
    cluster->corners.blunt = pack_corners(build, &corners[SHARP]);
    cluster->corners.end = pack_corners(build, &corners[BLUNT]);
    cluster->edges.first = build->made.edges.count;
    cluster->edges.blunt = pack_edges(build, &edges[SHARP]);
    cluster->edges.end = pack_edges(build, &edges[BLUNT]);
    cluster->faces.first = build->made.faces.count;
    cluster->faces.end = pack_faces(build, &faces);
}

// The triangles of a subtree lie together in the tree's items, from its first leaf to its last.
static const cz_bvh_node *outer_leaf(const cz_bvh *bvh, const cz_bvh_node *node, int side) {
    while (node->count == 0)
        node = &bvh->nodes.data[node->first + side];
    return node;
}

static void build_node(builder *build, int index, const cz_bvh_node *node) {
    const cz_bvh *bvh = &build->mesh->bvh;
    const cz_bvh_node *last = outer_leaf(bvh, node, 1);
    const int first = outer_leaf(bvh, node, 0)->first, count = last->first + last->count - first;
    cz_cluster cluster = {.centre = cz_box_centre(node->box),
                          .half = cz_scale(cz_box_size(node->box), 0.5)};
    if (count <= CLUSTER_TRIANGLES) {
        fill_cluster(build, &cluster, bvh->items + first, count);
    } else {
        cluster.children = build->made.nodes.count;
        cz_resize(&build->made.nodes, cluster.children + 2);
        for (int k = 0; k < 2; k++)
            build_node(build, cluster.children + k, &bvh->nodes.data[node->first + k]);
    }
    build->made.nodes.data[index] = cluster;
}

cz_clusters cz_clusters_create(const cz_contact_mesh *mesh) {
    builder build = {.mesh = mesh,
                     .sharp_edges_at = cz_new(int, mesh->surface.points.count),
                     .corner_taken = cz_new(bool, mesh->surface.points.count),
                     .edge_taken = cz_new(bool, mesh->edges.count)};
    for (int i = 0; i < 2 * mesh->edges.count; i++)
        build.sharp_edges_at[mesh->edges.data[i / 2].ends[i % 2]] +=
            prominence_of(mesh, i / 2) == SHARP;
    if (mesh->bvh.nodes.count > 0) {
        cz_resize(&build.made.nodes, 1);
        build_node(&build, 0, mesh->bvh.nodes.data);
    }
    free(build.edge_taken);
    free(build.corner_taken);
    free(build.sharp_edges_at);
    return build.made;
}

void cz_clusters_free(cz_clusters *clusters) {
    cz_array_free(&clusters->nodes);
    cz_array_free(&clusters->corners);
    cz_array_free(&clusters->edges);
    cz_array_free(&clusters->faces);
}

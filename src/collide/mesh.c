// Distances take their sign from angle-weighted normals (Baerentzen and Aanaes 2005).
#include "collide/mesh.h"

#include "base/groups.h"
#include "base/map.h"

// A fold inward counts from this sine, which is above the rounding in a model's file.
#define CONCAVE_SINE 0.01
// A point nearer than this share of a triangle's size has no direction from it but rounding.
#define ON_SURFACE_SHARE 1e-9

static void attach_edge(cz_contact_mesh *mesh, cz_map *edge_of, int triangle, int k) {
    cz_mesh_face *face = &mesh->faces[triangle];
    const int *points = mesh->surface.triangles.data[triangle].points;
    const int from = points[k], to = points[(k + 1) % 3];
    const cz_vec3 along = cz_sub(mesh->surface.points.data[to], mesh->surface.points.data[from]);
    const cz_vec3 wing = cz_normalize(cz_cross(face->normal, along));
    int *index = cz_map_at(edge_of, cz_edge_key(from, to));
    if (*index < 0) {
        *index = mesh->edges.count;
        cz_push(&mesh->edges, (cz_mesh_edge){{from, to}, {wing, wing}, face->normal});
    } else {
        cz_mesh_edge *edge = &mesh->edges.data[*index];
        edge->wings[1] = wing;
        edge->normal = cz_normalize(cz_add(edge->normal, face->normal));
    }
    face->edges[k] = *index;
}

static void make_faces_and_edges(cz_contact_mesh *mesh) {
    const cz_surface *surface = &mesh->surface;
    cz_map edge_of = {0};
    for (int t = 0; t < surface->triangles.count; t++) {
        cz_mesh_face *face = &mesh->faces[t];
        const cz_vec3 area_normal = cz_surface_area_normal(surface, t);
        face->normal = cz_normalize(area_normal);
        for (int k = 0; k < 3; k++) {
            const int point = surface->triangles.data[t].points[k];
            attach_edge(mesh, &edge_of, t, k);
            const cz_vec3 corner = surface->points.data[point];
            const double angle =
                atan2(2 * cz_length(area_normal),
                      cz_dot(cz_sub(cz_surface_point(surface, t, (k + 1) % 3), corner),
                             cz_sub(cz_surface_point(surface, t, (k + 2) % 3), corner)));
            mesh->corner_normals[point] =
                cz_add_scaled(mesh->corner_normals[point], face->normal, angle);
        }
    }
    for (int i = 0; i < surface->points.count; i++)
        mesh->corner_normals[i] = cz_normalize(mesh->corner_normals[i]);
    cz_map_free(&edge_of);
}

static void make_spokes(cz_contact_mesh *mesh) {
    const cz_vec3_array *points = &mesh->surface.points;
    int *ends = cz_new(int, 2 * mesh->edges.count);
    for (int i = 0; i < 2 * mesh->edges.count; i++)
        ends[i] = mesh->edges.data[i / 2].ends[i % 2];
    cz_groups ends_at = cz_groups_create(ends, 2 * mesh->edges.count, 1, points->count);
    mesh->first_spoke = cz_duplicate(ends_at.start, (size_t)points->count + 1, sizeof(int));
    mesh->spokes = cz_new(cz_vec3, 2 * mesh->edges.count);
    for (int i = 0; i < 2 * mesh->edges.count; i++) {
        const int end = ends_at.items[i];
        mesh->spokes[i] =
            cz_normalize(cz_sub(points->data[ends[end ^ 1]], points->data[ends[end]]));
    }
    cz_groups_free(&ends_at);
    free(ends);
}

static bool is_convex(const cz_contact_mesh *mesh) {
    bool convex = mesh->closed;
    for (int e = 0; e < mesh->edges.count; e++) {
        const cz_mesh_edge *edge = &mesh->edges.data[e];
        convex &= cz_dot(cz_add(edge->wings[0], edge->wings[1]), edge->normal) < CONCAVE_SINE;
    }
    return convex;
}

cz_contact_mesh cz_contact_mesh_create(cz_surface surface, bool closed) {
    cz_contact_mesh mesh = {.surface = surface,
                            .bvh = cz_bvh_of_surface(&surface),
                            .faces = cz_new(cz_mesh_face, surface.triangles.count),
                            .corner_normals = cz_new(cz_vec3, surface.points.count),
                            .closed = closed};
    cz_reserve(&mesh.edges, (int64_t)surface.triangles.count * 3 / 2);
    make_faces_and_edges(&mesh);
    make_spokes(&mesh);
    mesh.convex = is_convex(&mesh);
    mesh.clusters = cz_clusters_create(&mesh);
    return mesh;
}

void cz_contact_mesh_free(cz_contact_mesh *mesh) {
    cz_surface_free(&mesh->surface);
    cz_bvh_free(&mesh->bvh);
    cz_clusters_free(&mesh->clusters);
    cz_array_free(&mesh->edges);
    free(mesh->faces);
    free(mesh->corner_normals);
    free(mesh->first_spoke);
    free(mesh->spokes);
    *mesh = (cz_contact_mesh){0};
}

// The normal of the face, edge or corner that holds the closest point.
static cz_vec3 feature_normal(const cz_contact_mesh *mesh, const cz_closest *closest) {
    const cz_mesh_face *face = &mesh->faces[closest->triangle];
    const double *weights = closest->weights;
    for (int k = 0; k < 3; k++)
        if (weights[(k + 1) % 3] == 0 && weights[(k + 2) % 3] == 0)
            return mesh->corner_normals[mesh->surface.triangles.data[closest->triangle].points[k]];
    for (int k = 0; k < 3; k++)
        if (weights[(k + 2) % 3] == 0)
            return mesh->edges.data[face->edges[k]].normal;
    return face->normal;
}

cz_shape_distance cz_contact_mesh_side(const cz_contact_mesh *mesh, cz_vec3 point,
                                       const cz_closest *closest) {
    const cz_vec3 normal = feature_normal(mesh, closest), away = cz_sub(point, closest->point);
    const double sign = mesh->closed && cz_dot(away, normal) < 0 ? -1 : 1;
    const double size = cz_distance(cz_surface_point(&mesh->surface, closest->triangle, 0),
                                    cz_surface_point(&mesh->surface, closest->triangle, 1));
    return (cz_shape_distance){.distance = sign * closest->distance,
                               .normal = closest->distance > ON_SURFACE_SHARE * size
                                             ? cz_scale(away, sign / closest->distance)
                                             : normal};
}

bool cz_contact_mesh_distance(const cz_contact_mesh *mesh, cz_vec3 point, double reach,
                              cz_shape_distance *result) {
    const cz_closest closest = cz_closest_on_surface(&mesh->surface, &mesh->bvh, point, reach);
    if (closest.triangle >= 0)
        *result = cz_contact_mesh_side(mesh, point, &closest);
    return closest.triangle >= 0;
}

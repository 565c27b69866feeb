#include "contact/boundary.h"

#include "base/parallel.h"
#include "fem/element.h"
#include "geom/closest.h"

// An offset shorter than this share of an edge is not worth turning.
static const double NEGLIGIBLE_OFFSET = 1e-4;

static bool tet_has_node(const cz_fem_body *body, int tet, int node) {
    bool found = false;
    for (int k = 0; k < 4; k++)
        found |= cz_fem_node_at(body, 4 * tet + k) == node;
    return found;
}

static void add_face_if_open(cz_boundary *boundary, int face) {
    const cz_fem_body *body = &boundary->solid->body;
    const int tet = face / 4, neighbour = body->neighbours[face];
    cz_boundary_face added = {.tet = tet, .crack = neighbour >= 0};
    bool open = neighbour < 0; // a broken face stays shut until one of its nodes has split
    for (int k = 0; k < 3; k++) {
        added.nodes[k] = cz_fem_node_at(body, 4 * tet + CZ_TET_FACES[face % 4][k]);
        open = open || !tet_has_node(body, neighbour, added.nodes[k]);
    }
    if (open)
        cz_push(&boundary->faces, added);
}

static void add_open_faces(cz_boundary *boundary, int tet) {
    for (int face = 4 * tet; face < 4 * tet + 4; face++)
        if (boundary->solid->body.neighbours[face] < 0 ||
            cz_cracks_is_broken(&boundary->solid->cracks, face))
            add_face_if_open(boundary, face);
}

// Only the tets around the nodes from `first_node` on can have been cut or have come apart.
static void renew_faces(cz_boundary *boundary, int first_node) {
    const cz_fem_body *body = &boundary->solid->body;
    bool *changed = cz_new(bool, body->mesh.tets.count);
    cz_int_array tets = {0};
    for (int node = first_node; node < body->nodes.count; node++) {
        const cz_int_array *star = cz_fem_star(body, body->nodes.data[node].site);
        for (int i = 0; i < star->count; i++) {
            if (!changed[star->data[i] / 4])
                cz_push(&tets, star->data[i] / 4);
            changed[star->data[i] / 4] = true;
        }
    }
    int kept = 0;
    for (int i = 0; i < boundary->faces.count; i++)
        if (!changed[boundary->faces.data[i].tet])
            boundary->faces.data[kept++] = boundary->faces.data[i];
    boundary->faces.count = kept;
    for (int i = 0; i < tets.count; i++)
        add_open_faces(boundary, tets.data[i]);
    cz_array_free(&tets);
    free(changed);
}

static void list_nodes(cz_boundary *boundary) {
    const int count = boundary->offsets.count;
    int *owners = cz_new(int, count); // 1 + a tet, or 0 inside
    for (int i = 0, faces = boundary->faces.count; i < faces; i++) {
        const cz_boundary_face face = boundary->faces.data[i];
        owners[face.nodes[0]] = owners[face.nodes[1]] = owners[face.nodes[2]] = 1 + face.tet;
    }
    cz_boundary_node *nodes = cz_reserve(&boundary->nodes, count);
    int listed = 0;
    for (int node = 0; node < count; node++) {
        nodes[listed] = (cz_boundary_node){node, owners[node] - 1};
        listed += owners[node] > 0;
    }
    boundary->nodes.count = listed;
    free(owners);
}

typedef struct offsetting {
    cz_boundary *boundary;
    bool *outer; // by site
    cz_bvh bvh;  // of the skin
} offsetting;

static void offset_nodes(void *context, int begin, int end) {
    const offsetting *job = context;
    const cz_solid *solid = job->boundary->solid;
    for (int node = begin; node < end; node++) {
        const cz_vec3 rest = cz_fem_rest_position(&solid->body, node);
        if (job->outer[solid->body.nodes.data[node].site])
            job->boundary->rest_offsets.data[node] =
                cz_sub(cz_closest_on_surface(&solid->skin, &job->bvh, rest, INFINITY).point, rest);
        if (solid->met_unbent)
            job->boundary->rest_offsets.data[node] =
                cz_sub(job->boundary->rest_offsets.data[node], cz_fem_preload(&solid->body, node));
    }
}

// The proxy's boundary lies near the skin, not on it, and a fragment's teeth stick out of its
// smooth cracks. So each outer node touches things at its nearest point of the skin.
static void find_rest_offsets(cz_boundary *boundary) {
    const cz_fem_body *body = &boundary->solid->body;
    bool *outer = cz_new(bool, body->mesh.nodes.count);
    for (int face = 0; face < 4 * body->mesh.tets.count; face++)
        for (int k = 0; body->neighbours[face] < 0 && k < 3; k++)
            outer[body->mesh.tets.data[face / 4].nodes[CZ_TET_FACES[face % 4][k]]] = true;
    offsetting job = {boundary, outer, cz_bvh_of_surface(&boundary->solid->skin)};
    cz_resize(&boundary->rest_offsets, body->nodes.count);
    cz_parallel_for(body->nodes.count, CZ_NODES_PER_RANGE, offset_nodes, &job);
    cz_array_copy(&boundary->offsets, &boundary->rest_offsets);
    cz_bvh_free(&job.bvh);
    free(outer);
}

static void extend_by_origins(const cz_fem_body *body, cz_vec3_array *vectors) {
    while (vectors->count < body->nodes.count) {
        const cz_fem_origin origin = body->origins.data[vectors->count];
        cz_push(vectors,
                cz_lerp(vectors->data[origin.from], vectors->data[origin.to], origin.share));
    }
}

cz_boundary cz_boundary_create(cz_solid *solid) {
    const cz_tetmesh *mesh = &solid->body.mesh;
    const double volume = cz_tetmesh_volume(mesh);
    cz_boundary boundary = {.solid = solid,
                            .edge = cz_edge_for_volume(volume / mesh->tets.count),
                            .wall = 2 * volume / cz_surface_area(&solid->skin)};
    find_rest_offsets(&boundary);
    renew_faces(&boundary, 0);
    list_nodes(&boundary);
    cz_boundary_turn_offsets(&boundary);
    cz_boundary_measure(&boundary);
    return boundary;
}

void cz_boundary_free(cz_boundary *boundary) {
    cz_array_free(&boundary->faces);
    cz_array_free(&boundary->borne);
    cz_array_free(&boundary->nodes);
    cz_array_free(&boundary->rest_offsets);
    cz_array_free(&boundary->offsets);
}

typedef struct spread {
    cz_box box;
    cz_vec3 sum; // a box forgets a NAN
} spread;

typedef struct measuring {
    const cz_padded *velocities;
    spread *spreads; // one a range
} measuring;

static void measure_range(void *context, int begin, int end) {
    const measuring *job = context;
    spread found = {CZ_BOX_EMPTY, {0, 0, 0}};
    for (int node = begin; node < end; node++)
        found = (spread){cz_box_include(found.box, job->velocities[node].vector),
                         cz_add(found.sum, job->velocities[node].vector)};
    job->spreads[begin / CZ_NODES_PER_RANGE] = found;
}

bool cz_boundary_measure(cz_boundary *boundary) {
    const cz_fem_body *body = &boundary->solid->body;
    const int ranges = (body->nodes.count + CZ_NODES_PER_RANGE - 1) / CZ_NODES_PER_RANGE;
    measuring job = {body->velocities, cz_new(spread, ranges)};
    cz_parallel_for(body->nodes.count, CZ_NODES_PER_RANGE, measure_range, &job);
    boundary->velocities = CZ_BOX_EMPTY;
    bool finite = true;
    for (int i = 0; i < ranges; i++) {
        boundary->velocities = cz_box_union(boundary->velocities, job.spreads[i].box);
        finite &= cz_is_finite(job.spreads[i].sum);
    }
    free(job.spreads);
    return finite;
}

void cz_boundary_follow_cracks(cz_boundary *boundary) {
    const cz_fem_body *body = &boundary->solid->body;
    if (boundary->offsets.count == body->nodes.count)
        return;
    renew_faces(boundary, boundary->offsets.count);
    extend_by_origins(body, &boundary->rest_offsets);
    extend_by_origins(body, &boundary->offsets);
    list_nodes(boundary);
}

void cz_boundary_turn_offsets(cz_boundary *boundary) {
    for (int i = 0; i < boundary->nodes.count; i++) {
        const cz_boundary_node *one = &boundary->nodes.data[i];
        const cz_vec3 rest = boundary->rest_offsets.data[one->node];
        if (cz_length_squared(rest) < cz_square(NEGLIGIBLE_OFFSET * boundary->edge))
            continue;
        // It never grows, or the shear of one thin tet could throw it far out.
        const cz_vec3 turned = cz_fem_deform(&boundary->solid->body, one->tet, rest);
        boundary->offsets.data[one->node] =
            cz_scale(turned, cz_min(cz_length(rest) / cz_length(turned), 1));
    }
}

void cz_archive_boundary(cz_archive *archive, cz_boundary *boundary, cz_solid *solid) {
    CZ_ARCHIVES_ALL_OF(cz_boundary, 176);
    boundary->solid = solid;
    cz_archive_value(archive, &boundary->edge);
    cz_archive_value(archive, &boundary->wall);
    cz_archive_array(archive, &boundary->faces);
    cz_archive_array(archive, &boundary->nodes);
    cz_archive_array(archive, &boundary->rest_offsets);
    cz_archive_array(archive, &boundary->offsets);
    cz_archive_value(archive, &boundary->velocities);
}

cz_fem_body *cz_archive_body_among(cz_archive *archive, const cz_fem_body *body,
                                   const cz_boundary *boundaries) {
    int index = 0;
    while (!archive->restoring && &boundaries[index].solid->body != body)
        index++;
    cz_archive_value(archive, &index);
    return &boundaries[index].solid->body;
}

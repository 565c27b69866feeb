// A box tree over the faces, refitted for each listing. Nearly all that it finds are neighbours on
// one surface, or the two sides of one wall, so whole patches of those are ruled out by their
// normals (after Volino and Magnenat-Thalmann 1994).
#include "contact/face_pairs.h"

#include "geom/archive.h"
#include "material/tuning.h"

// Faces of one solid that lie behind each other at rest, by more than ON_PLANE of their `deepest`
// and within NEIGHBOURLY of their own sizes, are two sides of a wall or a ridge. They stay so until
// they have cleared all but this share of that depth.
static const double ON_PLANE = 0.05, NEIGHBOURLY = 2.5, CLEARED = 0.05;
// The tree is built as if each face stood this many edges out along its normal, which sorts the two
// sides of a wall into different patches.
static const double SIDES_APART = 2;
// Two parts of a stiff solid cannot meet until they have moved by this many edges against each
// other. Up to then the sides of a crack touch along its true plane (fracture/cracks.h), and not by
// the tets' teeth.
static const double SEATED = 0.5;
// A patch is smooth while the box of its normals has a shorter diagonal.
static const double SMOOTH = 1;
// A node's margin is what it travels in this many batches, within these limits in edges.
static const double BATCHES_AHEAD = 5, LEAST_MARGIN = 0.12, MOST_MARGIN = 2;
enum { LISTINGS_PER_TREE = 64 };

typedef struct cz_listed_node {
    const cz_fem_body *body;
    int node;
    double leash;
    cz_vec3 displacement;
} cz_listed_node;

// The faces under a node of the tree.
typedef struct cz_patch {
    cz_box normals, displacements;
    int begin, end; // of its items
    int solid;      // -1 if it has faces of several
    // At rest. Its corners are within `warp` of the plane, or that is infinite beside a crack.
    cz_box bounds;
    cz_vec3 centre, axis;
    double warp;
} cz_patch;

void cz_face_pairs_free(cz_face_pairs *pairs) {
    cz_array_free(&pairs->faces);
    cz_array_free(&pairs->facets);
    cz_array_free(&pairs->rest_facets);
    cz_array_free(&pairs->list);
    cz_array_free(&pairs->boxes);
    cz_bvh_free(&pairs->tree);
    cz_array_free(&pairs->patches);
    cz_array_free(&pairs->nodes);
}

static void archive_face(cz_archive *archive, cz_paired_face *face, const cz_boundary *boundaries) {
    cz_archive_without(archive, face, material);
    const cz_material *materials = boundaries[face->solid].solid->body.field.materials;
    int material = archive->restoring ? 0 : (int)(face->material - materials);
    cz_archive_value(archive, &material);
    face->material = &materials[material];
}

void cz_archive_face_pairs(cz_archive *archive, cz_face_pairs *pairs) {
    CZ_ARCHIVES_ALL_OF(cz_face_pairs, 168);
    cz_archive_value(archive, &pairs->solid_count);
    cz_archive_value(archive, &pairs->within);
    cz_archive_length(archive, &pairs->faces);
    for (int i = 0; i < pairs->faces.count; i++)
        archive_face(archive, &pairs->faces.data[i], pairs->boundaries);
    cz_archive_array(archive, &pairs->facets);
    cz_archive_array(archive, &pairs->rest_facets);
    cz_archive_array(archive, &pairs->list);
    cz_archive_array(archive, &pairs->boxes);
    cz_archive_bvh(archive, &pairs->tree);
    cz_archive_array(archive, &pairs->patches);
    cz_archive_value(archive, &pairs->listings);
    cz_archive_value(archive, &pairs->gap);
    cz_archive_length(archive, &pairs->nodes);
    for (int i = 0; i < pairs->nodes.count; i++) {
        cz_listed_node *node = &pairs->nodes.data[i];
        cz_archive_without(archive, node, body);
        node->body = cz_archive_body_among(archive, node->body, pairs->boundaries);
    }
}

static double deepest_in(const cz_boundary *boundary) {
    return CZ_DEEPEST_FACE * cz_min(boundary->edge, boundary->wall);
}

static void gather_solid(cz_face_pairs *pairs, int solid) {
    const cz_boundary *boundary = &pairs->boundaries[solid];
    const cz_fem_body *body = &boundary->solid->body;
    bool *on_crack = cz_new(bool, boundary->offsets.count);
    for (int i = 0; i < boundary->faces.count; i++)
        for (int k = 0; k < 3; k++)
            on_crack[boundary->faces.data[i].nodes[k]] |= boundary->faces.data[i].crack;
    for (int i = 0; i < boundary->faces.count; i++) {
        const int *nodes = boundary->faces.data[i].nodes, tet = boundary->faces.data[i].tet;
        cz_push(&pairs->faces,
                (cz_paired_face){.solid = solid,
                                 .tet = tet,
                                 .nodes = {nodes[0], nodes[1], nodes[2]},
                                 .near_crack =
                                     on_crack[nodes[0]] || on_crack[nodes[1]] || on_crack[nodes[2]],
                                 .in_slit = !body->large &&
                                            cz_cracks_lines_a_slit(&boundary->solid->cracks, tet),
                                 .deepest = deepest_in(boundary),
                                 .material = cz_fem_material(body, tet)});
        cz_push(&pairs->rest_facets, cz_make_facet(cz_boundary_rest_point(boundary, nodes[0]),
                                                   cz_boundary_rest_point(boundary, nodes[1]),
                                                   cz_boundary_rest_point(boundary, nodes[2])));
    }
    free(on_crack);
}

void cz_face_pairs_gather(cz_face_pairs *pairs) {
    pairs->faces.count = pairs->rest_facets.count = pairs->list.count = pairs->listings = 0;
    for (int solid = 0; solid < pairs->solid_count; solid++)
        gather_solid(pairs, solid);
    cz_resize(&pairs->facets, pairs->faces.count);
    cz_resize(&pairs->boxes, pairs->faces.count);
}

static void place_facet(cz_face_pairs *pairs, int index, double lead) {
    const cz_paired_face *face = &pairs->faces.data[index];
    const cz_boundary *boundary = &pairs->boundaries[face->solid];
    cz_vec3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = cz_add_scaled(cz_boundary_point(boundary, face->nodes[k]),
                                   boundary->solid->body.velocities[face->nodes[k]].vector, lead);
    cz_facet *facet = &pairs->facets.data[index];
    const double flatness = facet->flatness;
    *facet = cz_make_facet(corners[0], corners[1], corners[2]);
    facet->flatness = flatness;
}

void cz_face_pairs_place(cz_face_pairs *pairs, double lead) {
    bool *placed = cz_new(bool, pairs->faces.count);
    for (int i = 0; i < pairs->list.count; i++)
        for (int side = 0; side < 2; side++) {
            const int index = pairs->list.data[i].faces[side];
            if (!placed[index])
                place_facet(pairs, index, lead);
            placed[index] = true;
        }
    free(placed);
}

// The faces beyond a node lean about twice as far as the mean of the node's normals does.
static void measure_flatness(cz_face_pairs *pairs) {
    const cz_paired_face *faces = pairs->faces.data;
    cz_facet *facets = pairs->facets.data;
    for (int first = 0, end = 0; first < pairs->faces.count; first = end) {
        const cz_boundary *boundary = &pairs->boundaries[faces[first].solid];
        cz_vec3 *sums = cz_new(cz_vec3, boundary->offsets.count);
        for (; end < pairs->faces.count && faces[end].solid == faces[first].solid; end++)
            for (int k = 0; k < 3; k++)
                sums[faces[end].nodes[k]] = cz_add(sums[faces[end].nodes[k]], facets[end].normal);
        for (int node = 0; node < boundary->offsets.count; node++)
            sums[node] = cz_normalize(sums[node]);
        for (int i = first; i < end; i++) {
            double cosine = 1;
            for (int k = 0; k < 3; k++)
                cosine = cz_min(cosine, cz_dot(facets[i].normal, sums[faces[i].nodes[k]]));
            facets[i].flatness = 2 * cz_square(cz_max(0, cosine)) - 1;
        }
        free(sums);
    }
}

static void describe_at_rest(const cz_face_pairs *pairs, cz_patch *patch) {
    const int *items = pairs->tree.items;
    patch->solid = pairs->faces.data[items[patch->begin]].solid;
    patch->bounds = CZ_BOX_EMPTY;
    cz_vec3 sum = {0, 0, 0};
    bool near_crack = false;
    for (int i = patch->begin; i < patch->end; i++) {
        const cz_paired_face *face = &pairs->faces.data[items[i]];
        const cz_facet *facet = &pairs->rest_facets.data[items[i]];
        patch->solid = face->solid == patch->solid ? patch->solid : -1;
        near_crack |= face->near_crack;
        patch->bounds = cz_box_union(patch->bounds, cz_box_of_points(facet->corners, 3));
        sum = cz_add(sum, facet->normal);
    }
    patch->axis = cz_normalize(sum);
    double low = INFINITY, high = -INFINITY;
    for (int i = patch->begin; i < patch->end; i++)
        for (int k = 0; k < 3; k++) {
            const double level = cz_dot(patch->axis, pairs->rest_facets.data[items[i]].corners[k]);
            low = cz_min(low, level);
            high = cz_max(high, level);
        }
    const cz_vec3 middle = cz_box_centre(patch->bounds);
    patch->centre =
        cz_add_scaled(middle, patch->axis, (low + high) / 2 - cz_dot(patch->axis, middle));
    patch->warp = near_crack ? INFINITY : (high - low) / 2;
}

static void build_tree(cz_face_pairs *pairs) {
    cz_box *shifted = cz_new(cz_box, pairs->faces.count);
    for (int i = 0; i < pairs->faces.count; i++) {
        const cz_paired_face *face = &pairs->faces.data[i];
        const cz_vec3 centre =
            cz_add_scaled(cz_box_centre(pairs->boxes.data[i]), pairs->facets.data[i].normal,
                          SIDES_APART * pairs->boundaries[face->solid].edge);
        shifted[i] = (cz_box){centre, centre};
    }
    cz_bvh_free(&pairs->tree);
    pairs->tree = cz_bvh_create(shifted, pairs->faces.count);
    free(shifted);
    cz_resize(&pairs->patches, pairs->tree.nodes.count);
    cz_patch *patches = pairs->patches.data;
    for (int index = pairs->patches.count - 1; index >= 0; index--) {
        const cz_bvh_node *node = &pairs->tree.nodes.data[index];
        patches[index].begin = node->count > 0 ? node->first : patches[node->first].begin;
        patches[index].end =
            node->count > 0 ? node->first + node->count : patches[node->first + 1].end;
        describe_at_rest(pairs, &patches[index]);
    }
}

static void bound_patches(cz_face_pairs *pairs) {
    cz_patch *patches = pairs->patches.data;
    for (int index = pairs->patches.count - 1; index >= 0; index--) {
        const cz_bvh_node *node = &pairs->tree.nodes.data[index];
        cz_box normals = CZ_BOX_EMPTY, moves = CZ_BOX_EMPTY;
        for (int k = 0; node->count == 0 && k < 2; k++) {
            normals = cz_box_union(normals, patches[node->first + k].normals);
            moves = cz_box_union(moves, patches[node->first + k].displacements);
        }
        for (int i = node->first; i < node->first + node->count; i++) {
            const cz_facet *now = &pairs->facets.data[pairs->tree.items[i]],
                           *rest = &pairs->rest_facets.data[pairs->tree.items[i]];
            normals = cz_box_include(normals, now->normal);
            for (int k = 0; k < 3; k++)
                moves = cz_box_include(moves, cz_sub(now->corners[k], rest->corners[k]));
        }
        patches[index].normals = normals;
        patches[index].displacements = moves;
    }
}

static double seated_move(const cz_boundary *boundary) {
    return boundary->solid->body.large ? 0 : SEATED * boundary->edge;
}

// Unit vectors at this cosine are the root of 2 - 2 cosine apart.
static bool may_face(cz_box a, cz_box b) {
    const cz_vec3 one_way = cz_sub(a.high, b.low), other_way = cz_sub(b.high, a.low);
    return cz_square(cz_max(one_way.x, other_way.x)) + cz_square(cz_max(one_way.y, other_way.y)) +
               cz_square(cz_max(one_way.z, other_way.z)) >
           2 - 2 * CZ_FACING;
}

// The two sides of a piece of wall cannot meet unless it tears or folds.
static bool are_sides_of_a_wall(const cz_face_pairs *pairs, const cz_patch *a, const cz_patch *b) {
    const double thickness = cz_dot(cz_sub(a->centre, b->centre), cz_sub(a->axis, b->axis)) / 2;
    return thickness > 2 * (a->warp + b->warp) &&
           thickness < NEIGHBOURLY * pairs->boundaries[a->solid].edge &&
           cz_length_squared(cz_box_size(a->normals)) < cz_square(SMOOTH) &&
           cz_length_squared(cz_box_size(b->normals)) < cz_square(SMOOTH) &&
           cz_boxes_overlap(cz_box_grow(a->bounds, 2 * thickness), b->bounds);
}

static double clearance(const cz_facet *a, const cz_facet *b) {
    return cz_max(cz_facet_clearance(a, b), cz_facet_clearance(b, a));
}

static bool are_back_to_back(const cz_face_pairs *pairs, int i, int j, double clearance_now) {
    const cz_facet *a = &pairs->rest_facets.data[i], *b = &pairs->rest_facets.data[j];
    const double at_rest = clearance(a, b);
    return at_rest < -ON_PLANE * pairs->faces.data[i].deepest &&
           clearance_now < CLEARED * at_rest &&
           cz_distance_squared(a->corners[0], b->corners[0]) <
               cz_square(NEIGHBOURLY) * 2 * (a->area + b->area);
}

static bool lies_wholly_behind(const cz_facet *facet, const cz_facet *other, double depth) {
    const cz_vec3 *corners = other->corners, normal = facet->normal;
    return cz_max(cz_dot(normal, corners[0]),
                  cz_max(cz_dot(normal, corners[1]), cz_dot(normal, corners[2]))) <
           cz_dot(normal, facet->corners[0]) - depth;
}

static bool are_seated(const cz_face_pairs *pairs, int i, int j) {
    const double most = seated_move(&pairs->boundaries[pairs->faces.data[i].solid]);
    const cz_facet *now = pairs->facets.data, *rest = pairs->rest_facets.data;
    bool seated = most > 0;
    for (int k = 0; seated && k < 9; k++)
        seated = fabs(cz_distance(now[i].corners[k / 3], now[j].corners[k % 3]) -
                      cz_distance(rest[i].corners[k / 3], rest[j].corners[k % 3])) < most;
    return seated;
}

static void consider_faces(cz_face_pairs *pairs, int i, int j) {
    const cz_facet *a = &pairs->facets.data[i], *b = &pairs->facets.data[j];
    const bool same_solid = pairs->faces.data[i].solid == pairs->faces.data[j].solid;
    if ((same_solid &&
         (!pairs->within || (pairs->faces.data[i].in_slit && pairs->faces.data[j].in_slit) ||
          are_seated(pairs, i, j))) ||
        lies_wholly_behind(a, b, cz_deepest_behind(pairs, i) + cz_deepest_behind(pairs, j)))
        return;
    const double apart = clearance(a, b);
    const double reach = pairs->gap + pairs->faces.data[i].margin + pairs->faces.data[j].margin;
    if (apart < reach && !(same_solid && apart < 0 && are_back_to_back(pairs, i, j, apart)))
        cz_push(&pairs->list, (cz_face_pair){{i, j}});
}

static bool consider_patches(void *context, int first, int second) {
    cz_face_pairs *pairs = context;
    const cz_patch *a = &pairs->patches.data[first], *b = &pairs->patches.data[second];
    if (!may_face(a->normals, b->normals) ||
        (a->solid >= 0 && a->solid == b->solid &&
         (!pairs->within || are_sides_of_a_wall(pairs, a, b) ||
          cz_box_diagonal(cz_box_union(a->displacements, b->displacements)) <
              seated_move(&pairs->boundaries[a->solid]))))
        return false;
    const cz_bvh_node *nodes = pairs->tree.nodes.data;
    if (nodes[first].count == 0 || nodes[second].count == 0)
        return true;
    const int *items = pairs->tree.items;
    for (int i = a->begin; i < a->end; i++) {
        const cz_box box = pairs->boxes.data[items[i]];
        const cz_vec3 normal = pairs->facets.data[items[i]].normal;
        if (!cz_boxes_overlap(box, nodes[second].box))
            continue;
        for (int j = a == b ? i + 1 : b->begin; j < b->end; j++)
            if (cz_dot(normal, pairs->facets.data[items[j]].normal) < CZ_FACING &&
                cz_boxes_overlap(box, pairs->boxes.data[items[j]]))
                consider_faces(pairs, items[i], items[j]);
    }
    return true;
}

static double margin_for(const cz_boundary *boundary, double speed, double batch) {
    return cz_clamp(BATCHES_AHEAD * batch * speed, LEAST_MARGIN * boundary->edge,
                    MOST_MARGIN * boundary->edge);
}

static cz_vec3 mean_velocity(const cz_face_pairs *pairs) {
    cz_vec3 sum = {0, 0, 0};
    int count = 0;
    for (int solid = 0; solid < pairs->solid_count; solid++) {
        const cz_boundary *boundary = &pairs->boundaries[solid];
        for (int i = 0; i < boundary->nodes.count; i++)
            sum =
                cz_add(sum, boundary->solid->body.velocities[boundary->nodes.data[i].node].vector);
        count += boundary->nodes.count;
    }
    return cz_scale(sum, 1.0 / count);
}

static void choose_margins(cz_face_pairs *pairs, double batch) {
    const cz_vec3 common = mean_velocity(pairs);
    pairs->nodes.count = 0;
    for (int solid = 0; solid < pairs->solid_count; solid++) {
        const cz_boundary *boundary = &pairs->boundaries[solid];
        const cz_fem_body *body = &boundary->solid->body;
        for (int i = 0; i < boundary->nodes.count; i++) {
            const int node = boundary->nodes.data[i].node;
            const double speed = cz_distance(body->velocities[node].vector, common),
                         leash = margin_for(boundary, speed, batch) +
                                 CZ_LATENESS * deepest_in(boundary);
            cz_push(&pairs->nodes,
                    (cz_listed_node){body, node, leash, body->displacements[node].vector});
        }
    }
    for (int i = 0; i < pairs->faces.count; i++) {
        cz_paired_face *face = &pairs->faces.data[i];
        const cz_boundary *boundary = &pairs->boundaries[face->solid];
        const cz_padded *velocities = boundary->solid->body.velocities;
        double squared = 0;
        for (int k = 0; k < 3; k++)
            squared =
                cz_max(squared, cz_distance_squared(velocities[face->nodes[k]].vector, common));
        face->speed = sqrt(squared);
        face->margin = margin_for(boundary, face->speed, batch);
    }
}

static cz_vec3 move_of(const cz_listed_node *one, double batch) {
    return cz_add_scaled(cz_sub(one->body->displacements[one->node].vector, one->displacement),
                         one->body->velocities[one->node].vector, batch);
}

bool cz_face_pairs_are_stale(const cz_face_pairs *pairs, double batch) {
    cz_vec3 common = {0, 0, 0};
    for (int i = 0; i < pairs->nodes.count; i++)
        common = cz_add(common, move_of(&pairs->nodes.data[i], batch));
    common = cz_scale(common, 1.0 / pairs->nodes.count);
    for (int i = 0; i < pairs->nodes.count; i++)
        if (cz_distance_squared(move_of(&pairs->nodes.data[i], batch), common) >
            cz_square(pairs->nodes.data[i].leash))
            return true;
    return false;
}

void cz_face_pairs_list(cz_face_pairs *pairs, double batch, double gap) {
    pairs->gap = gap;
    choose_margins(pairs, batch);
    for (int i = 0; i < pairs->faces.count; i++) {
        place_facet(pairs, i, 0);
        pairs->boxes.data[i] = cz_box_grow(cz_box_of_points(pairs->facets.data[i].corners, 3),
                                           pairs->faces.data[i].margin + gap / 2);
    }
    if (pairs->listings++ % LISTINGS_PER_TREE == 0)
        build_tree(pairs);
    cz_bvh_refit(&pairs->tree, pairs->boxes.data);
    bound_patches(pairs);
    pairs->list.count = 0;
    cz_bvh_visit_pairs(&pairs->tree, consider_patches, pairs);
    if (pairs->list.count > 0)
        measure_flatness(pairs);
}

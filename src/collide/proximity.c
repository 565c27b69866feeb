// Local minimum distances (Johnson and Cohen 2001): two features count when the line between them
// lies in the normal cone of both. That gives faces their own normal where rims meet exactly, and
// keeps the far side of a thin wall out of it.
//
// Pairs of features are sifted four at a time in single precision, with room for its rounding, and
// the few that are left are tested exactly.
#include "collide/proximity.h"

#include "collide/constants.h"

// A sine, for cones that must be exact.
#define ROUNDING_SLACK 1e-6
// As a share of the margin: how far beside a face a corner still counts as over it.
#define FACE_BORDER 1e-5
// The squared sine below which edges are parallel; their ends then stand for them.
#define PARALLEL_SQUARED_SINE 1e-10

typedef enum feature_kind { CORNER, EDGE, FACE } feature_kind;

typedef struct feature {
    feature_kind kind;
    int index;
} feature;

typedef struct search {
    cz_mesh_pair pair;
    bool swapped;     // its a is the caller's b
    cz_mat3 absolute; // of the rotation's entries
    double margin, horizon;
    cz_proximity_array *found;

    cz_floats3 axes[3], origin; // of a, in b
    cz_floats rounding, reach;  // the second is the margin with that
} search;

static cz_vec3 into_a(const search *s, cz_vec3 direction) {
    return cz_mat3_apply_transposed(s->pair.rotation, direction);
}
static cz_vec3 out_of_a(const search *s, cz_vec3 direction) {
    return cz_mat3_apply(s->pair.rotation, direction);
}
static cz_vec3 point_of_a(const search *s, int index) {
    return cz_add(out_of_a(s, s->pair.a->surface.points.data[index]), s->pair.translation);
}
static double largest_of(cz_vec3 v) {
    return cz_max(v.x, cz_max(v.y, v.z));
}
static uint64_t name_of(feature a, feature b) {
    return ((uint64_t)a.index << 2 | a.kind) << 32 | (uint64_t)b.index << 2 | b.kind;
}

// The same place, with the roles of the meshes exchanged, but in the same coordinates.
static cz_proximity exchanged(cz_proximity p) {
    return (cz_proximity){.on_a = cz_add_scaled(p.on_a, p.normal, -p.gap),
                          .normal = cz_negate(p.normal),
                          .outward = p.outward,
                          .gap = p.gap,
                          .features = p.features << 32 | p.features >> 32,
                          .normal_on_a = !p.normal_on_a};
}

static void add_proximity(search *s, cz_proximity p) {
    if (s->swapped) {
        p = exchanged(p);
        p.on_a = into_a(s, cz_sub(p.on_a, s->pair.translation));
        p.normal = into_a(s, p.normal);
        p.outward = into_a(s, p.outward);
    }
    cz_push(s->found, p);
}

// Whether nothing around a corner reaches farther along `direction`, in its mesh's coordinates.
static bool corner_leads(const cz_contact_mesh *mesh, int point, cz_vec3 direction, double slack) {
    for (int i = mesh->first_spoke[point]; i < mesh->first_spoke[point + 1]; i++)
        if (cz_dot(mesh->spokes[i], direction) > slack)
            return false;
    return true;
}

static bool edge_leads(const cz_mesh_edge *edge, cz_vec3 direction, double slack) {
    return cz_dot(edge->wings[0], direction) <= slack && cz_dot(edge->wings[1], direction) <= slack;
}

static bool faces_toward(const cz_contact_mesh *mesh, cz_vec3 normal, cz_vec3 direction) {
    return !mesh->closed || cz_dot(normal, direction) > -CZ_EDGE_SLACK;
}

// What a corner is closest to.
typedef struct target {
    feature feature;
    cz_vec3 normal;  // pushes the corner away
    cz_vec3 outward; // the feature's own normal
    double gap;
} target;

// A corner of a, and where it is in b.
typedef struct corner {
    int index;
    cz_vec3 point;
} corner;

static void add_corner_contact(search *s, const corner *own, const target *t) {
    const cz_contact_mesh *mesh = s->pair.a;
    const cz_vec3 toward = into_a(s, cz_negate(t->normal)),
                  outward = mesh->corner_normals[own->index];
    if (faces_toward(mesh, outward, toward) &&
        corner_leads(mesh, own->index, toward, CZ_CORNER_SLACK))
        add_proximity(s, (cz_proximity){own->point, t->normal,
                                        cz_add(out_of_a(s, outward), t->outward), t->gap,
                                        name_of((feature){CORNER, own->index}, t->feature), false});
}

// For a corner that lies at `offset` from an edge or corner of b.
static void add_offset_contact(search *s, const corner *own, feature nearest, cz_vec3 offset) {
    const cz_contact_mesh *mesh = s->pair.b;
    const double squared = cz_length_squared(offset);
    if (squared > cz_square(s->margin) || squared < cz_square(FACE_BORDER * s->margin))
        return;
    const double distance = sqrt(squared);
    const cz_vec3 away = cz_scale(offset, 1 / distance);
    if (nearest.kind == EDGE ? !edge_leads(&mesh->edges.data[nearest.index], away, ROUNDING_SLACK)
                             : !corner_leads(mesh, nearest.index, away, ROUNDING_SLACK))
        return;
    const cz_vec3 outward = nearest.kind == EDGE ? mesh->edges.data[nearest.index].normal
                                                 : mesh->corner_normals[nearest.index];
    const double sign = mesh->closed && cz_dot(outward, away) < 0 ? -1 : 1;
    add_corner_contact(s, own, &(target){nearest, cz_scale(away, sign), outward, sign * distance});
}

static void test_corner_on_corner(search *s, int own_index, int index) {
    const corner own = {own_index, point_of_a(s, own_index)};
    add_offset_contact(s, &own, (feature){CORNER, index},
                       cz_sub(own.point, s->pair.b->surface.points.data[index]));
}

static void test_corner_on_edge(search *s, int own_index, int index) {
    const corner own = {own_index, point_of_a(s, own_index)};
    const cz_mesh_edge *edge = &s->pair.b->edges.data[index];
    const cz_vec3 *points = s->pair.b->surface.points.data;
    const cz_vec3 along = cz_sub(points[edge->ends[1]], points[edge->ends[0]]),
                  offset = cz_sub(own.point, points[edge->ends[0]]);
    const double squared = cz_length_squared(along), progress = cz_dot(offset, along);
    if (progress > 0 && progress < squared &&
        cz_dot(edge->wings[0], offset) < -FACE_BORDER * s->margin)
        add_offset_contact(s, &own, (feature){EDGE, index},
                           cz_add_scaled(offset, along, -progress / squared));
}

static void test_corner_on_face(search *s, int own_index, int index) {
    const corner own = {own_index, point_of_a(s, own_index)};
    const cz_surface *surface = &s->pair.b->surface;
    const cz_vec3 normal = s->pair.b->faces[index].normal;
    const double height = cz_dot(normal, cz_sub(own.point, cz_surface_point(surface, index, 0)));
    if (fabs(height) > s->margin)
        return;
    cz_box box = CZ_BOX_EMPTY;
    for (int k = 0; k < 3; k++) {
        const cz_vec3 from = cz_surface_point(surface, index, k),
                      along = cz_sub(cz_surface_point(surface, index, (k + 1) % 3), from);
        const double inside = cz_dot(cz_cross(normal, along), cz_sub(own.point, from));
        if (inside < 0 &&
            inside * inside > cz_square(FACE_BORDER * s->margin) * cz_length_squared(along))
            return;
        box = cz_box_include(box, from);
    }
    if (cz_box_distance_squared(box, own.point) > cz_square(s->margin)) // past the tip of a sliver
        return;
    const feature face = {FACE, index};
    add_corner_contact(s, &own, &(target){face, normal, normal, height});
    if (!s->pair.b->closed)
        add_corner_contact(s, &own, &(target){face, cz_negate(normal), cz_negate(normal), -height});
}

static void test_edges(search *s, int of_a, int of_b) {
    const cz_mesh_edge *edge_a = &s->pair.a->edges.data[of_a],
                       *edge_b = &s->pair.b->edges.data[of_b];
    const cz_vec3 start_a = point_of_a(s, edge_a->ends[0]),
                  start_b = s->pair.b->surface.points.data[edge_b->ends[0]];
    const cz_vec3 along_a = cz_sub(point_of_a(s, edge_a->ends[1]), start_a);
    const cz_vec3 along_b = cz_sub(s->pair.b->surface.points.data[edge_b->ends[1]], start_b);
    const cz_vec3 offset = cz_sub(start_b, start_a);
    const cz_vec3 across = cz_cross(along_a, along_b), lever = cz_cross(offset, across);
    const double squared = cz_length_squared(across);
    // Where the lines pass each other, as shares of the edges, times `squared`.
    const double share_a = -cz_dot(lever, along_b), share_b = -cz_dot(lever, along_a);
    if (cz_min(share_a, share_b) < 0 || cz_max(share_a, share_b) > squared ||
        cz_square(cz_dot(offset, across)) > cz_square(s->margin) * squared ||
        squared <= PARALLEL_SQUARED_SINE * cz_length_squared(along_a) * cz_length_squared(along_b))
        return;
    const double inverse_length = 1 / sqrt(squared);
    for (int sign = -1; sign <= 1; sign += 2) {
        const cz_vec3 normal = cz_scale(across, sign * inverse_length);
        if (!edge_leads(edge_b, normal, CZ_EDGE_SLACK) ||
            !faces_toward(s->pair.b, edge_b->normal, normal))
            continue;
        const cz_vec3 toward = into_a(s, cz_negate(normal));
        if (!edge_leads(edge_a, toward, CZ_EDGE_SLACK) ||
            !faces_toward(s->pair.a, edge_a->normal, toward))
            continue;
        // The normal always turns with the caller's b, the larger and so the steadier body.
        add_proximity(s,
                      (cz_proximity){cz_add_scaled(start_a, along_a, share_a / squared), normal,
                                     cz_add(out_of_a(s, edge_a->normal), edge_b->normal),
                                     -cz_dot(offset, normal),
                                     name_of((feature){EDGE, of_a}, (feature){EDGE, of_b}), false});
    }
}

CZ_INLINE cz_floats3 turn_pack(const search *s, cz_floats3 v) {
    return cz_f3_add(cz_f3_add(cz_f3_scale(s->axes[0], v.x), cz_f3_scale(s->axes[1], v.y)),
                     cz_f3_scale(s->axes[2], v.z));
}

CZ_INLINE cz_floats3 place_pack(const search *s, cz_floats3 points) {
    return cz_f3_add(turn_pack(s, points), s->origin);
}

// Which boxes, given by their middles and the way to a corner, are within reach of a cluster of b.
CZ_INLINE unsigned within_reach(const search *s, cz_floats3 middle, cz_floats3 half,
                                const cz_cluster *b) {
    const cz_floats3 offset = cz_f3_sub(middle, cz_f3_all(b->centre)), size = cz_f3_all(b->half);
    return cz_f_bits((cz_f_abs(offset.x) - cz_f_abs(half.x) - size.x <= s->reach) &
                     (cz_f_abs(offset.y) - cz_f_abs(half.y) - size.y <= s->reach) &
                     (cz_f_abs(offset.z) - cz_f_abs(half.z) - size.z <= s->reach));
}

typedef void feature_test(search *s, int of_a, int of_b);

CZ_INLINE void test_lanes(search *s, feature_test *test, int of_a, const int *of_b,
                          cz_flags passed) {
    for (unsigned left = cz_f_bits(passed); left; left &= left - 1)
        test(s, of_a, of_b[__builtin_ctz(left)]);
}

// How far the point is inside the nearest side of each triangle.
CZ_INLINE cz_floats depth_within(const cz_face_pack *pack, cz_floats3 point) {
    return cz_f_min(cz_f_min(cz_pack_height(pack, 1, point), cz_pack_height(pack, 2, point)),
                    cz_pack_height(pack, 3, point));
}

static void sift_corner(search *s, int own, cz_floats3 point, const cz_cluster *b) {
    const cz_clusters *all = &s->pair.b->clusters;
    const cz_floats room = s->rounding, squared_reach = s->reach * s->reach;
    for (const cz_face_pack *pack = all->faces.data + b->faces.first;
         pack < all->faces.data + b->faces.end; pack++)
        test_lanes(s, test_corner_on_face, own, pack->indices,
                   (cz_f_abs(cz_pack_height(pack, 0, point)) <= s->reach) &
                       (depth_within(pack, point) >= -room));
    for (const cz_edge_pack *pack = all->edges.data + b->edges.first;
         pack < all->edges.data + b->edges.end; pack++) {
        const cz_floats3 offset = cz_f3_sub(point, pack->start);
        const cz_floats progress = cz_f3_dot(offset, pack->direction);
        const cz_floats3 away = cz_f3_sub(offset, cz_f3_scale(pack->direction, progress));
        const cz_floats outside =
            cz_f_max(cz_f_max(-progress, progress - pack->length),
                     cz_f_max(cz_f3_dot(away, pack->wings[0]), cz_f3_dot(away, pack->wings[1])));
        test_lanes(s, test_corner_on_edge, own, pack->indices,
                   (outside <= room) & (cz_f3_dot(away, away) <= squared_reach));
    }
    for (const cz_corner_pack *pack = all->corners.data + b->corners.first;
         pack < all->corners.data + b->corners.end; pack++) {
        const cz_floats3 away = cz_f3_sub(point, pack->point);
        const cz_floats outside =
            cz_f_max(cz_f_max(cz_f3_dot(away, pack->spokes[0]), cz_f3_dot(away, pack->spokes[1])),
                     cz_f3_dot(away, pack->spokes[2]));
        test_lanes(s, test_corner_on_corner, own, pack->indices,
                   (outside <= room) & (cz_f3_dot(away, away) <= squared_reach));
    }
}

static void sift_corners(search *s, const cz_cluster *a, const cz_cluster *b) {
    for (int i = a->corners.first; i < a->corners.blunt; i++) {
        const cz_corner_pack *pack = &s->pair.a->clusters.corners.data[i];
        const cz_floats3 points = place_pack(s, pack->point);
        for (unsigned left = within_reach(s, points, cz_f3_all(cz_v3(0, 0, 0)), b); left;
             left &= left - 1) {
            const int lane = __builtin_ctz(left);
            sift_corner(s, pack->indices[lane], cz_f3_lane(&points, lane), b);
        }
    }
}

// `own` has one edge of a in all its lanes, in b's coordinates.
CZ_INLINE cz_flags may_cross(const search *s, const cz_edge_pack *own, const cz_edge_pack *pack) {
    const cz_floats3 offset = cz_f3_sub(pack->start, own->start),
                     across = cz_f3_cross(own->direction, pack->direction),
                     lever = cz_f3_cross(across, offset);
    const cz_floats squared = cz_f3_dot(across, across), on_a = cz_f3_dot(lever, pack->direction),
                    on_b = cz_f3_dot(lever, own->direction);
    const cz_flags meet = (squared > (float)(PARALLEL_SQUARED_SINE / 4)) &
                          (cz_f_min(cz_f_min(on_a, own->length * squared - on_a),
                                    cz_f_min(on_b, pack->length * squared - on_b)) >= -s->rounding);
    if (!cz_f_bits(meet))
        return meet;
    const cz_floats sine = cz_f_sqrt(squared),
                    slack = (float)CZ_EDGE_SLACK * sine + (float)CZ_FLOAT_ROUNDING;
    const cz_floats leans[4] = {
        -cz_f3_dot(own->wings[0], across), -cz_f3_dot(own->wings[1], across),
        cz_f3_dot(pack->wings[0], across), cz_f3_dot(pack->wings[1], across)};
    return meet & (cz_f_abs(cz_f3_dot(offset, across)) <= s->reach * sine + s->rounding) &
           ((cz_f_max(cz_f_max(leans[0], leans[1]), cz_f_max(leans[2], leans[3])) <= slack) |
            (cz_f_min(cz_f_min(leans[0], leans[1]), cz_f_min(leans[2], leans[3])) >= -slack));
}

static void sift_edges(search *s, const cz_cluster *a, const cz_cluster *b) {
    const cz_edge_pack *others = s->pair.b->clusters.edges.data;
    for (int i = a->edges.first; i < a->edges.blunt; i++) {
        const cz_edge_pack *pack = &s->pair.a->clusters.edges.data[i];
        const cz_floats3 start = place_pack(s, pack->start),
                         direction = turn_pack(s, pack->direction),
                         half = cz_f3_scale(direction, pack->length / 2);
        unsigned left = within_reach(s, cz_f3_add(start, half), half, b);
        if (!left)
            continue;
        const cz_floats3 wings[2] = {turn_pack(s, pack->wings[0]), turn_pack(s, pack->wings[1])};
        for (; left; left &= left - 1) {
            const int lane = __builtin_ctz(left);
            const cz_edge_pack own = {
                .start = cz_f3_lane(&start, lane),
                .direction = cz_f3_lane(&direction, lane),
                .wings = {cz_f3_lane(&wings[0], lane), cz_f3_lane(&wings[1], lane)},
                .length = cz_f_lane(pack->length, lane)};
            for (int k = b->edges.first; k < b->edges.blunt; k++)
                test_lanes(s, test_edges, pack->indices[lane], others[k].indices,
                           may_cross(s, &own, &others[k]));
        }
    }
}

// Notes a lower bound on the distance of two parts, and tells whether they can be passed over.
static bool is_beyond_margin(search *s, double gap) {
    if (gap <= s->margin)
        return false;
    s->horizon = cz_min(s->horizon, gap);
    return true;
}

// The widest gap along the six axes of two boxes.
static double box_gap(const search *s, const cz_cluster *a, const cz_cluster *b) {
    const cz_vec3 offset = cz_sub(cz_add(out_of_a(s, a->centre), s->pair.translation), b->centre);
    const cz_vec3 along_b =
        cz_sub(cz_abs(offset), cz_add(b->half, cz_mat3_apply(s->absolute, a->half)));
    const cz_vec3 along_a = cz_sub(cz_abs(into_a(s, offset)),
                                   cz_add(a->half, cz_mat3_apply_transposed(s->absolute, b->half)));
    return cz_max(largest_of(along_a), largest_of(along_b));
}

// The triangles of a cluster of b are much tighter than its box. This is their least gap to a box
// of a, or any that is within the margin.
static double triangles_gap(const search *s, const cz_cluster *a, const cz_cluster *b) {
    const cz_floats3 centre = place_pack(s, cz_f3_all(a->centre)), half = cz_f3_all(a->half);
    const cz_floats radius = cz_f_all(cz_length(a->half));
    cz_floats least = cz_f_all(INFINITY);
    for (int i = b->faces.first; i < b->faces.end && !cz_f_bits(least <= s->reach); i++) {
        const cz_face_pack *pack = &s->pair.b->clusters.faces.data[i];
        const cz_floats extent = cz_f_abs(cz_f3_dot(pack->normals[0], s->axes[0])) * half.x +
                                 cz_f_abs(cz_f3_dot(pack->normals[0], s->axes[1])) * half.y +
                                 cz_f_abs(cz_f3_dot(pack->normals[0], s->axes[2])) * half.z;
        least = cz_f_min(cz_f_max(cz_f_abs(cz_pack_height(pack, 0, centre)) - extent,
                                  -depth_within(pack, centre) - radius),
                         least);
    }
    return cz_f_least(least - s->rounding);
}

// Opens the larger of two nodes, until both are clusters.
static void descend(search *forward, search *backward, const cz_cluster *a, const cz_cluster *b) {
    const bool a_larger = largest_of(a->half) >= largest_of(b->half);
    if (is_beyond_margin(forward, box_gap(forward, a, b)) ||
        (!(a_larger ? a : b)->children &&
         is_beyond_margin(forward,
                          a_larger ? triangles_gap(backward, b, a) : triangles_gap(forward, a, b))))
        return;
    if (a->children && (a_larger || !b->children)) {
        for (int k = 0; k < 2; k++)
            descend(forward, backward, &forward->pair.a->clusters.nodes.data[a->children + k], b);
    } else if (b->children) {
        for (int k = 0; k < 2; k++)
            descend(forward, backward, a, &forward->pair.b->clusters.nodes.data[b->children + k]);
    } else {
        forward->horizon = forward->margin;
        sift_corners(forward, a, b);
        sift_corners(backward, b, a);
        sift_edges(forward, a, b);
    }
}

static double extent_of(const cz_contact_mesh *mesh) {
    const cz_cluster *root = mesh->clusters.nodes.data;
    return largest_of(cz_add(cz_abs(root->centre), root->half));
}

static search start_search(cz_mesh_pair pair, bool swapped, double margin,
                           cz_proximity_array *found) {
    const cz_mat3 *r = &pair.rotation;
    const double rounding =
        CZ_FLOAT_ROUNDING * (extent_of(pair.a) + extent_of(pair.b) + margin) + FACE_BORDER * margin;
    return (search){.pair = pair,
                    .swapped = swapped,
                    .absolute = {cz_abs(r->x), cz_abs(r->y), cz_abs(r->z)},
                    .margin = margin,
                    .horizon = INFINITY,
                    .found = found,
                    .axes = {cz_f3_all(r->x), cz_f3_all(r->y), cz_f3_all(r->z)},
                    .origin = cz_f3_all(pair.translation),
                    .rounding = cz_f_all(rounding),
                    .reach = cz_f_all(margin + rounding)};
}

double cz_find_proximities(const cz_mesh_pair *pair, double margin, cz_proximity_array *found) {
    found->count = 0;
    if (pair->a->clusters.nodes.count == 0 || pair->b->clusters.nodes.count == 0)
        return INFINITY;
    const cz_mat3 back = cz_mat3_transpose(pair->rotation);
    const cz_mesh_pair swapped = {pair->b, pair->a, back,
                                  cz_negate(cz_mat3_apply(back, pair->translation))};
    search forward = start_search(*pair, false, margin, found);
    search backward = start_search(swapped, true, margin, found);
    descend(&forward, &backward, pair->a->clusters.nodes.data, pair->b->clusters.nodes.data);
    return forward.horizon;
}

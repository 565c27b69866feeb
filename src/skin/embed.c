// Each crack is carried on until it divides the mesh, the skin is cut as for a clean break, and the
// cut is welded again wherever the mesh is whole.
#include "skin/embed.h"

#include "base/groups.h"
#include "base/map.h"
#include "base/sets.h"
#include "geom/closest.h"
#include "geom/subdivide.h"

#include <string.h>

// The skin's edges are at most this many tet edges long.
static const double FINENESS = 1.25;
// A point this many edges from its side's tets belongs to an island that the cutter gave to it.
static const double STRAY_EDGES = 2;
// A smoothed tear lies within this many edges of its faces.
static const double TEAR_EDGES = 1.5;
// A crack's face follows the tets that lie this many edges behind it.
static const double LIP_EDGES = 0.5;
// A shred of fewer tets than this is too small for its neck to show.
enum { SHRED_TETS = 30 };

// What one closed surface from the cutter stands for.
typedef struct patch {
    int size; // in tets, of the largest side that went into it
    int side, part;
    int leader; // the patch whose tets it follows
} patch;

// Two copies of a point, on different patches.
typedef struct seam {
    int points[2];
} seam;

// All the cut sides as one surface.
typedef struct patchwork {
    const cz_torn_mesh *mesh;
    double edge;
    // By tet: its side of the cracks; its patch, which is the same unless the cutter merged sides;
    // and the lowest node of those that it hangs together with.
    int *sides, *labels, *parts;
    CZ_ARRAY(patch) patches;
    cz_surface surface;
    cz_int_array point_labels;
    CZ_ARRAY(seam) seams;
    cz_anchor *anchors;
    cz_sets welds, joined_labels;
} patchwork;

static double mean_edge(const cz_tetmesh *mesh) {
    return cz_edge_for_volume(cz_tetmesh_volume(mesh) / mesh->tets.count);
}

static int *find_parts(const cz_tetmesh *torn) {
    cz_sets sets = cz_sets_create(torn->nodes.count);
    for (int corner = 0; corner < 4 * torn->tets.count; corner++)
        cz_sets_join(&sets, torn->tets.data[corner / 4].nodes[0],
                     torn->tets.data[corner / 4].nodes[corner % 4]);
    int *parts = cz_new(int, torn->tets.count);
    for (int t = 0; t < torn->tets.count; t++)
        parts[t] = cz_sets_find(&sets, torn->tets.data[t].nodes[0]);
    cz_sets_free(&sets);
    return parts;
}

// The cutter gives a side that is too small for a skin to its neighbour. A tear lies between the
// two, so their patch can follow only one of them: the larger.
static void describe_patches(patchwork *work, int side_count) {
    int *sizes = cz_new(int, side_count);
    for (int t = 0; t < work->mesh->torn->tets.count; t++) {
        const int side = work->sides[t], label = work->labels[t];
        if (++sizes[side] > work->patches.data[label].size)
            work->patches.data[label] = (patch){sizes[side], side, work->parts[t], label};
    }
    free(sizes);
}

static bool has_come_away(const patchwork *work, int tet) {
    return work->parts[tet] != work->patches.data[work->labels[tet]].part;
}

// The faces of the mesh that are open, or lie between patches.
typedef struct borders {
    const patchwork *work;
    cz_int_array faces;
    cz_bvh bvh;
    cz_map pairs;    // of labels, that a search can find
    uint64_t wanted; // the pair of labels that a search is for, or ANY_OPEN
} borders;

static const uint64_t ANY_OPEN = UINT64_MAX;

static void face_corners(const cz_tetmesh *mesh, int face, cz_vec3 corners[3]) {
    for (int k = 0; k < 3; k++)
        corners[k] = cz_tetmesh_point(mesh, face / 4, CZ_TET_FACES[face % 4][k]);
}

static borders find_borders(const patchwork *work) {
    borders found = {.work = work};
    cz_reserve(&found.faces, 1);
    CZ_ARRAY(cz_box) boxes = {0};
    for (int face = 0; face < 4 * work->mesh->whole->tets.count; face++) {
        const int other = work->mesh->neighbours[face];
        if (other < face / 4 ||
            (work->labels[other] == work->labels[face / 4] && !cz_face_is_open(work->mesh, face)))
            continue;
        cz_vec3 corners[3];
        face_corners(work->mesh->whole, face, corners);
        cz_push(&found.faces, face);
        if (!has_come_away(work, face / 4) && !has_come_away(work, other))
            *cz_map_at(&found.pairs, cz_edge_key(work->labels[face / 4], work->labels[other])) = 1;
        cz_push(&boxes, cz_box_of_points(corners, 3));
    }
    found.bvh = cz_bvh_create(boxes.data, boxes.count);
    cz_array_free(&boxes);
    return found;
}

static double border_distance_squared(const void *context, int item, cz_vec3 point) {
    const borders *search = context;
    const patchwork *work = search->work;
    const int face = search->faces.data[item];
    const int a = face / 4, b = work->mesh->neighbours[face];
    if (search->wanted == ANY_OPEN
            ? !cz_face_is_open(work->mesh, face)
            : cz_edge_key(work->labels[a], work->labels[b]) != search->wanted ||
                  has_come_away(work, a) || has_come_away(work, b))
        return INFINITY;
    cz_vec3 corners[3];
    face_corners(work->mesh->whole, face, corners);
    return cz_square(cz_closest_on_triangle(point, corners[0], corners[1], corners[2]).distance);
}

static uint64_t position_key(cz_vec3 point) {
    uint64_t bits[3];
    memcpy(bits, &point, sizeof bits);
    return cz_mix_bits(cz_mix_bits(cz_mix_bits(bits[0]) ^ bits[1]) ^ bits[2]);
}

static void find_seams(patchwork *work) {
    const cz_vec3_array *points = &work->surface.points;
    int *earlier = cz_new(int, points->count); // the last copy before this one, or -1
    cz_map latest = {0};
    for (int point = 0; point < points->count; point++) {
        int *slot = cz_map_at(&latest, position_key(points->data[point]));
        earlier[point] = *slot;
        *slot = point;
        for (int copy = earlier[point]; copy >= 0; copy = earlier[copy])
            cz_push(&work->seams, (seam){{point, copy}});
    }
    cz_map_free(&latest);
    free(earlier);
}

static int label_at(const patchwork *work, const seam *one, int end) {
    return work->point_labels.data[one->points[end]];
}

static void weld(patchwork *work, const seam *one) {
    cz_sets_join(&work->welds, one->points[0], one->points[1]);
    cz_sets_join(&work->joined_labels, label_at(work, one, 0), label_at(work, one, 1));
}

// The nearest wanted face within so many edges, or -1.
static int nearest_border(borders *search, uint64_t wanted, cz_vec3 point, double edges) {
    if (wanted != ANY_OPEN && cz_map_get(&search->pairs, wanted) < 0)
        return -1;
    search->wanted = wanted;
    const int item = cz_bvh_nearest(&search->bvh, point, edges * search->work->edge,
                                    border_distance_squared, search);
    return item < 0 ? -1 : search->faces.data[item];
}

// The nearest face between a seam's patches tells. There is none where a thin side between them was
// smoothed away.
static bool is_whole(borders *search, const seam *one) {
    const patchwork *work = search->work;
    const cz_vec3 point = work->surface.points.data[one->points[0]];
    const int a = label_at(work, one, 0), b = label_at(work, one, 1);
    const int face = nearest_border(search, cz_edge_key(a, b), point, 10);
    if (face >= 0 && !cz_face_is_open(work->mesh, face))
        return true;
    return work->patches.data[a].part == work->patches.data[b].part &&
           nearest_border(search, ANY_OPEN, point, TEAR_EDGES) < 0;
}

static void weld_whole_places(patchwork *work) {
    borders search = find_borders(work);
    for (int i = 0; i < work->seams.count; i++)
        if (is_whole(&search, &work->seams.data[i]))
            weld(work, &work->seams.data[i]);
    cz_map_free(&search.pairs);
    cz_bvh_free(&search.bvh);
    cz_array_free(&search.faces);
}

// A shred whose neck was smoothed away would hover beside the tear. It becomes part of the larger
// piece that it hangs on, at the patch with which it has the most seams.
static void adopt_shreds(patchwork *work) {
    patch *patches = work->patches.data;
    int *sizes = cz_new(int, work->patches.count), *most = cz_new(int, work->patches.count);
    for (int label = 0; label < work->patches.count; label++)
        sizes[cz_sets_find(&work->joined_labels, label)] += patches[label].size;
    cz_map counts = {0};
    for (int i = 0; i < 2 * work->seams.count; i++) {
        const int shred = label_at(work, &work->seams.data[i / 2], i % 2),
                  host = label_at(work, &work->seams.data[i / 2], 1 - i % 2);
        if (patches[shred].part != patches[host].part ||
            sizes[cz_sets_find(&work->joined_labels, shred)] >= SHRED_TETS ||
            sizes[cz_sets_find(&work->joined_labels, host)] < SHRED_TETS)
            continue;
        const int count = ++*cz_map_at(&counts, cz_pair_key(shred, host)) + 1; // it starts at -1
        if (count > most[shred]) {
            most[shred] = count;
            patches[shred].leader = host;
        }
    }
    for (int i = 0; i < work->seams.count; i++) {
        const int a = label_at(work, &work->seams.data[i], 0),
                  b = label_at(work, &work->seams.data[i], 1);
        if (a != b && patches[a].leader == patches[b].leader)
            weld(work, &work->seams.data[i]);
    }
    cz_map_free(&counts);
    free(most);
    free(sizes);
}

// Strays follow the nearest tet that hangs together with their patch.
static void anchor_strays(patchwork *work, int part, const int *points, int count) {
    const cz_tetmesh *torn = work->mesh->torn;
    const double reach = STRAY_EDGES * work->edge;
    cz_int_array tets = {0};
    cz_anchorage anchorage = {0};
    for (int i = 0; i < count; i++) {
        cz_anchor *anchor = &work->anchors[points[i]];
        if (cz_length(anchor->offset) <= reach)
            continue;
        if (tets.count == 0) {
            for (int t = 0; t < torn->tets.count; t++)
                if (work->parts[t] == part)
                    cz_push(&tets, t);
            anchorage = cz_anchorage_create(torn, tets.data, tets.count);
        }
        const cz_anchor nearest = cz_find_anchor(&anchorage, work->surface.points.data[points[i]]);
        if (cz_length(nearest.offset) < cz_length(anchor->offset) - reach)
            *anchor = nearest;
    }
    cz_anchorage_free(&anchorage);
    cz_array_free(&tets);
}

static void anchor_points(patchwork *work, int side_count) {
    const cz_tetmesh *torn = work->mesh->torn;
    cz_groups tets = cz_groups_create(work->sides, torn->tets.count, 1, side_count),
              points = cz_groups_create(work->point_labels.data, work->point_labels.count, 1,
                                        work->patches.count);
    work->anchors = cz_new(cz_anchor, work->surface.points.count);
    for (int label = 0; label < work->patches.count; label++) {
        const patch *leader = &work->patches.data[work->patches.data[label].leader];
        const int *own = points.items + points.start[label],
                  count = points.start[label + 1] - points.start[label];
        cz_anchorage anchorage =
            cz_anchorage_create(torn, tets.items + tets.start[leader->side], leader->size);
        for (int i = 0; i < count; i++)
            work->anchors[own[i]] = cz_find_anchor(&anchorage, work->surface.points.data[own[i]]);
        cz_anchorage_free(&anchorage);
        anchor_strays(work, leader->part, own, count);
    }
    cz_groups_free(&points);
    cz_groups_free(&tets);
}

// The same for a triangle however it is turned, and another for its mirror image.
static uint64_t triangle_key(int a, int b, int c) {
    return cz_mix_bits(cz_pair_key(a, b)) + cz_mix_bits(cz_pair_key(b, c)) +
           cz_mix_bits(cz_pair_key(c, a));
}

// Points each triangle at the welded points, and gives its piece, or -1 if it is welded face to
// face with another.
static int *sort_triangles(patchwork *work, const int *piece_of_label) {
    int *pieces = cz_new(int, work->surface.triangles.count);
    cz_map seen = {0};
    for (int t = 0; t < work->surface.triangles.count; t++) {
        int *points = work->surface.triangles.data[t].points;
        pieces[t] = piece_of_label[work->point_labels.data[points[0]]];
        for (int k = 0; k < 3; k++)
            points[k] = cz_sets_find(&work->welds, points[k]);
        const int mirror = cz_map_get(&seen, triangle_key(points[2], points[1], points[0]));
        if (mirror >= 0 && pieces[mirror] >= 0)
            pieces[t] = pieces[mirror] = -1;
        else
            *cz_map_at(&seen, triangle_key(points[0], points[1], points[2])) = t;
    }
    cz_map_free(&seen);
    return pieces;
}

// Its anchors are yet to be found.
static cz_embedded embedded_of(cz_surface surface) {
    cz_embedded piece = {.surface = surface};
    const cz_mass_properties properties = cz_surface_mass_properties(&piece.surface);
    piece.centre = properties.centre;
    piece.volume = properties.volume;
    piece.area = cz_surface_area(&piece.surface);
    piece.anchors = cz_new(cz_anchor, piece.surface.points.count);
    return piece;
}

static cz_embedded extract_piece(const patchwork *work, const int *triangles, int count) {
    const cz_embedded piece = embedded_of(cz_surface_subset(&work->surface, triangles, count));
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            piece.anchors[piece.surface.triangles.data[i].points[k]] =
                work->anchors[work->surface.triangles.data[triangles[i]].points[k]];
    return piece;
}

static void extract_pieces(patchwork *work, cz_embedded_array *pieces) {
    int *piece_of_label = cz_new(int, work->patches.count);
    const int count = cz_sets_label(&work->joined_labels, piece_of_label);
    int *owners = sort_triangles(work, piece_of_label);
    cz_groups groups = cz_groups_create(owners, work->surface.triangles.count, 1, count);
    for (int i = 0; i < count; i++)
        cz_push(pieces, extract_piece(work, groups.items + groups.start[i],
                                      groups.start[i + 1] - groups.start[i]));
    for (int t = 0; count > 0 && t < work->mesh->torn->tets.count; t++)
        cz_push(&pieces->data[piece_of_label[work->labels[t]]].tets, t);
    cz_groups_free(&groups);
    free(owners);
    free(piece_of_label);
}

// By side: whether it is the largest of its part, which must then have a skin of its own.
static bool *find_loose_sides(const patchwork *work, int side_count) {
    const cz_tetmesh *torn = work->mesh->torn;
    int *sizes = cz_new(int, side_count), *largest = cz_new(int, torn->nodes.count);
    for (int t = 0; t < torn->tets.count; t++) {
        sizes[work->sides[t]]++;
        largest[work->parts[t]] = work->sides[t];
    }
    for (int t = 0; t < torn->tets.count; t++)
        if (sizes[work->sides[t]] > sizes[largest[work->parts[t]]])
            largest[work->parts[t]] = work->sides[t];
    bool *loose = cz_new(bool, side_count);
    for (int t = 0; t < torn->tets.count; t++)
        loose[largest[work->parts[t]]] = true;
    free(largest);
    free(sizes);
    return loose;
}

// The skin is refined before it is cut, or each cut would fan its large faces into slivers.
static bool cut_patches(patchwork *work, const cz_surface *solid, int side_count,
                        const cz_cut_options *options, cz_task *task) {
    cz_surface fine = cz_surface_copy(solid);
    cz_subdivide_surface(&fine, FINENESS * work->edge);
    cz_surface_array patches = {0};
    if (side_count == 1)
        cz_push(&patches, cz_surface_copy(&fine));
    bool *loose = find_loose_sides(work, side_count);
    cz_cut_options keeping = *options;
    keeping.loose = loose;
    const bool ok = side_count == 1 || cz_cut_skin(&fine, work->mesh->whole, work->labels,
                                                   side_count, &keeping, &patches, task);
    free(loose);
    cz_resize(&work->patches, patches.count);
    for (int label = 0; label < patches.count; label++) {
        cz_subdivide_surface(&patches.data[label], FINENESS * work->edge);
        cz_surface_append(&work->surface, &patches.data[label]);
        while (work->point_labels.count < work->surface.points.count)
            cz_push(&work->point_labels, label);
    }
    cz_surface_array_free(&patches);
    cz_surface_free(&fine);
    return ok;
}

bool cz_embed_skin(const cz_surface *solid, const cz_torn_mesh *mesh, const cz_cut_options *options,
                   cz_embedded_array *pieces, cz_task *task) {
    const int tet_count = mesh->whole->tets.count;
    patchwork work = {.mesh = mesh,
                      .edge = mean_edge(mesh->whole),
                      .sides = cz_new(int, tet_count),
                      .labels = cz_new(int, tet_count),
                      .parts = find_parts(mesh->torn)};
    const int side_count = cz_label_crack_sides(mesh, work.sides);
    memcpy(work.labels, work.sides, (size_t)tet_count * sizeof *work.labels);
    const bool ok = cut_patches(&work, solid, side_count, options, task);
    if (ok) {
        describe_patches(&work, side_count);
        find_seams(&work);
        work.welds = cz_sets_create(work.surface.points.count);
        work.joined_labels = cz_sets_create(work.patches.count);
        weld_whole_places(&work);
        adopt_shreds(&work);
        anchor_points(&work, side_count);
        extract_pieces(&work, pieces);
    }
    cz_sets_free(&work.welds);
    cz_sets_free(&work.joined_labels);
    cz_array_free(&work.patches);
    cz_array_free(&work.seams);
    cz_array_free(&work.point_labels);
    cz_surface_free(&work.surface);
    free(work.anchors);
    free(work.sides);
    free(work.labels);
    free(work.parts);
    return ok;
}

// By point: the unit normal of the crack's faces there, or zero.
static cz_vec3 *crack_normals(const cz_surface *surface) {
    cz_vec3 *normals = cz_new(cz_vec3, surface->points.count);
    for (int t = 0; t < surface->faces.count; t++)
        for (int k = 0; surface->faces.data[t].appearance == CZ_CRACK && k < 3; k++) {
            cz_vec3 *normal = &normals[surface->triangles.data[t].points[k]];
            *normal = cz_add(*normal, cz_surface_area_normal(surface, t));
        }
    for (int i = 0; i < surface->points.count; i++)
        normals[i] = cz_normalize(normals[i]);
    return normals;
}

// A piece follows those of its tets that hang together with most of them.
static void anchor_piece(cz_embedded *piece, const cz_tetmesh *torn, const int *parts,
                         double edge) {
    const int *tets = piece->tets.data,
              part = cz_main_label(parts, torn->nodes.count, tets, piece->tets.count);
    cz_int_array followed = {0};
    for (int i = 0; i < piece->tets.count; i++)
        if (parts[tets[i]] == part)
            cz_push(&followed, tets[i]);
    cz_anchorage anchorage = cz_anchorage_create(torn, followed.data, followed.count);
    cz_vec3 *normals = crack_normals(&piece->surface);
    for (int i = 0; i < piece->surface.points.count; i++) {
        const cz_vec3 out = cz_scale(normals[i], LIP_EDGES * edge);
        piece->anchors[i] = cz_find_anchor(&anchorage, cz_sub(piece->surface.points.data[i], out));
        piece->anchors[i].offset = cz_add(piece->anchors[i].offset, out);
    }
    free(normals);
    cz_anchorage_free(&anchorage);
    cz_array_free(&followed);
}

void cz_embed_pieces(cz_surface_array *surfaces, const int *labels, const cz_torn_mesh *mesh,
                     cz_embedded_array *pieces) {
    const double edge = mean_edge(mesh->whole);
    for (int i = 0; i < surfaces->count; i++) {
        cz_subdivide_surface(&surfaces->data[i], FINENESS * edge);
        cz_push(pieces, embedded_of(surfaces->data[i]));
    }
    for (int t = 0; t < mesh->torn->tets.count; t++)
        cz_push(&pieces->data[labels[t]].tets, t);
    int *parts = find_parts(mesh->torn);
    for (int i = 0; i < pieces->count; i++)
        anchor_piece(&pieces->data[i], mesh->torn, parts, edge);
    free(parts);
    cz_array_free(surfaces);
}

void cz_embedded_array_free(cz_embedded_array *pieces) {
    for (int i = 0; i < pieces->count; i++) {
        cz_surface_free(&pieces->data[i].surface);
        free(pieces->data[i].anchors);
        cz_array_free(&pieces->data[i].tets);
    }
    cz_array_free(pieces);
}

// The labels become a sheet of cracks, which is shaped on its own and then splits the solid. So
// the artist's surface is only ever cut, and both sides of a crack are one surface until the end.
#include "skin/cut.h"

#include "base/sets.h"
#include "geom/pieces.h"
#include "skin/cut_decimate.h"
#include "skin/cut_finish.h"
#include "skin/cut_islands.h"
#include "skin/cut_trace.h"

// Each attempt has a lattice of its own. The last ones leave the sheet as it was traced.
enum { FAIR_ATTEMPTS = 3, ATTEMPTS = 5 };

static int label_at(const void *field, cz_vec3 point) {
    return cz_nearest_label(field, point);
}

static bool split_by_labels(const cz_winding *solid, cz_label_field *field,
                            const cz_cut_options *options, int attempt, cz_surface_array *regions,
                            cz_task *task) {
    cz_cut_draft draft = {.solid = solid,
                          .edge = field->edge,
                          .random = cz_random_create(options->seed, (uint64_t)attempt)};
    cz_trace_walls(&draft, field);
    cz_cut_options finish = *options;
    if (attempt >= FAIR_ATTEMPTS)
        finish.roughness = 0;
    const double rough_edge = cz_rough_edge_length(&draft, finish.roughness, field->label_count);
    if (attempt < FAIR_ATTEMPTS) {
        cz_fair_shape shape = cz_find_fair_shape(&draft, field->sizes);
        // A mesh finer than the lattice is made by halving one that is twice as coarse.
        cz_decimate_draft(&draft, &shape, rough_edge < draft.edge ? 2 * rough_edge : rough_edge);
        cz_fair_shape_free(&shape);
    }
    cz_finish_draft(&draft, &finish, rough_edge);
    const bool split = cz_split_solid(solid->surface, &draft.sheet, field->label_count, label_at,
                                      field, regions, task);
    cz_cut_draft_free(&draft);
    return split;
}

// The piece that the label's tets share the most faces with, or -1.
static int most_touched_piece(const cz_tetmesh *proxy, const int *neighbours, const int *labels,
                              const int *piece_of_label, int piece_count, int label) {
    int *faces = cz_new(int, piece_count), best = -1;
    for (int face = 0; face < 4 * proxy->tets.count; face++) {
        if (labels[face / 4] != label || neighbours[face] < 0)
            continue;
        const int piece = piece_of_label[labels[neighbours[face]]];
        if (piece >= 0 && ++faces[piece] > (best < 0 ? 0 : faces[best]))
            best = piece;
    }
    free(faces);
    return best;
}

static int nearest_piece(const cz_tetmesh *proxy, const int *labels, const int *piece_of_label,
                         cz_vec3 point) {
    int best = 0;
    double least = INFINITY;
    for (int tet = 0; tet < proxy->tets.count; tet++) {
        const double distance = cz_distance_squared(cz_tetmesh_tet_centre(proxy, tet), point);
        if (piece_of_label[labels[tet]] >= 0 && distance < least) {
            least = distance;
            best = piece_of_label[labels[tet]];
        }
    }
    return best;
}

// Turns labels into pieces. A label with none joins the piece that it touches most, or the nearest.
static void relabel(const cz_label_field *field, int *labels, int *piece_of_label,
                    int piece_count) {
    const cz_tetmesh *proxy = field->proxy;
    for (int tet = 0; tet < proxy->tets.count; tet++) {
        int *piece = &piece_of_label[labels[tet]];
        if (*piece >= 0)
            continue;
        *piece = most_touched_piece(proxy, field->neighbours, labels, piece_of_label, piece_count,
                                    labels[tet]);
        if (*piece < 0)
            *piece =
                nearest_piece(proxy, labels, piece_of_label, cz_tetmesh_tet_centre(proxy, tet));
    }
    for (int tet = 0; tet < proxy->tets.count; tet++)
        labels[tet] = piece_of_label[labels[tet]];
}

// Doubles the weight of each loose label that has been smoothed away, and tells if there is any.
static bool favour_lost_labels(cz_label_field *field, const cz_cut_options *options,
                               const cz_surface_array *regions) {
    bool any = false;
    for (int label = 0; options->loose && label < field->label_count; label++)
        if (options->loose[label] && regions->data[label].triangles.count == 0) {
            field->gains[label] *= 2;
            any = true;
        }
    return any;
}

bool cz_cut_skin(const cz_surface *solid, const cz_tetmesh *proxy, int *labels, int label_count,
                 const cz_cut_options *options, cz_surface_array *pieces, cz_task *task) {
    cz_label_field field = cz_label_field_create(proxy, labels, label_count);
    cz_winding winding = cz_winding_create(solid);
    cz_surface_array regions = {0};
    bool split = false;
    for (int attempt = 0; attempt < ATTEMPTS && !split; attempt++) {
        if (attempt > 0)
            cz_clear_error(task);
        cz_surface_array_free(&regions);
        split = split_by_labels(&winding, &field, options, attempt, &regions, task);
        if (split && attempt < FAIR_ATTEMPTS - 1 && favour_lost_labels(&field, options, &regions))
            split = false;
        if (split && attempt >= FAIR_ATTEMPTS)
            cz_warn(task, "some cracks could not be smoothed; try another seed if they show");
    }
    if (split) {
        int *piece_of_label = cz_new(int, label_count);
        cz_merge_islands(&regions, field.sizes, options->loose, pieces, piece_of_label);
        relabel(&field, labels, piece_of_label, pieces->count);
        free(piece_of_label);
    }
    if (pieces->count == 1) { // without the seams of cracks that came to nothing
        cz_surface_free(&pieces->data[0]);
        pieces->data[0] = cz_surface_copy(solid);
    }
    cz_surface_array_free(&regions);
    cz_winding_free(&winding);
    cz_label_field_free(&field);
    return split;
}

typedef struct vote {
    int members[2]; // a label, and a shell numbered after the labels
    double area;
} vote;

// Joins each shell to the label that is nearest to most of it, and each label to the shell that it
// is nearest to most of. A few votes across a narrow gap thus join nothing.
static void match_shells(const cz_surface *skin, const int *shells, const cz_label_field *field,
                         cz_sets *sets) {
    CZ_ARRAY(vote) votes = {0};
    cz_reserve(&votes, sets->count);
    cz_map known = {0};
    for (int triangle = 0; triangle < skin->triangles.count; triangle++) {
        const cz_vec3 centre = cz_surface_triangle_centre(skin, triangle);
        const vote cast = {{cz_nearest_label(field, centre), field->label_count + shells[triangle]},
                           0};
        int *index = cz_map_at(&known, cz_pair_key(cast.members[0], cast.members[1]));
        if (*index < 0) {
            *index = votes.count;
            cz_push(&votes, cast);
        }
        votes.data[*index].area += cz_length(cz_surface_area_normal(skin, triangle));
    }
    const vote **best = cz_new(const vote *, sets->count);
    for (int i = 0; i < votes.count; i++)
        for (int k = 0; k < 2; k++) {
            const vote **own = &best[votes.data[i].members[k]];
            if (!*own || votes.data[i].area > (*own)->area)
                *own = &votes.data[i];
        }
    for (int member = 0; member < sets->count; member++)
        if (best[member])
            cz_sets_join(sets, best[member]->members[0], best[member]->members[1]);
    free(best);
    cz_map_free(&known);
    cz_array_free(&votes);
}

void cz_separate_skin(const cz_surface *skin, const cz_tetmesh *proxy, int *labels, int label_count,
                      cz_surface_array *pieces) {
    const int triangle_count = skin->triangles.count;
    int *owners = cz_new(int, triangle_count); // first shells, then pieces
    cz_sets sets = cz_sets_create(label_count + cz_surface_shells(skin, owners));
    cz_label_field field = cz_label_field_create(proxy, labels, label_count);
    match_shells(skin, owners, &field, &sets);

    // A set is named by its lowest member, which is a label.
    int *piece_of_label = cz_new(int, label_count), piece_count = 0;
    for (int label = 0; label < label_count; label++)
        piece_of_label[label] = -1;
    for (int triangle = 0; triangle < triangle_count; triangle++) {
        int *piece = &piece_of_label[cz_sets_find(&sets, label_count + owners[triangle])];
        if (*piece < 0)
            *piece = piece_count++;
        owners[triangle] = *piece;
    }
    for (int label = 0; label < label_count; label++)
        piece_of_label[label] = piece_of_label[cz_sets_find(&sets, label)];
    relabel(&field, labels, piece_of_label, piece_count);

    cz_surface_pieces(skin, owners, piece_count, pieces);
    free(piece_of_label);
    cz_label_field_free(&field);
    cz_sets_free(&sets);
    free(owners);
}

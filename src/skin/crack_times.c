// The solid is crossed with all its cracks once. Leaving out both faces of a crack keeps it closed,
// so any moment is a subset of those triangles.
#include "skin/crack_times.h"

#include "base/digest.h"
#include "base/map.h"
#include "geom/closest.h"
#include "skin/cells.h"
#include "skin/ribbons.h"
#include "skin/slits.h"

#include <assert.h>

// At most this share of the skin may lie on another piece than most of its cell.
static const double MOST_STRAYS = 0.05;
// What the skin on a chip counts for. A cell that has lost most of it to chips is still its
// piece's.
static const double CHIP_WEIGHT = 0.01;

typedef struct dealing {
    const cz_solid_cells *cells; // numbered as the pieces
    bool hairlines;
} dealing;

// By triangle of the skin: the piece that it lies on.
static int *find_pieces(const cz_solid_cells *cells, const cz_timed_cut *cut) {
    cz_surface all = {0};
    cz_int_array owners = {0};
    for (int i = 0; i < cut->piece_count; i++) {
        cz_surface_append(&all, &(cz_surface){.points = cut->pieces[i]->points,
                                              .triangles = cut->pieces[i]->triangles});
        while (owners.count < all.triangles.count)
            cz_push(&owners, i);
    }
    cz_bvh bvh = cz_bvh_of_surface(&all);
    const cz_surface *crossed = &cells->crossed.arrangement.surface;
    int *found = cz_new(int, crossed->triangles.count);
    for (int t = 0; t < crossed->triangles.count && cz_is_of_skin(&cells->crossed, t); t++) {
        const int nearest =
            cz_closest_on_surface(&all, &bvh, cz_surface_triangle_centre(crossed, t), INFINITY)
                .triangle;
        assert(nearest < owners.count);
        found[t] = nearest < 0 ? 0 : owners.data[nearest];
    }
    cz_bvh_free(&bvh);
    cz_array_free(&owners);
    cz_surface_free(&all);
    return found;
}

// Numbers each cell as the piece that has most of its skin. False if too much lies on others.
static bool name_cells(cz_solid_cells *cells, const cz_timed_cut *cut) {
    const cz_surface *crossed = &cells->crossed.arrangement.surface;
    int *found = find_pieces(cells, cut), *names = cz_new(int, cells->count), skin = 0;
    double *most = cz_new(double, cells->count), *shares = cz_new(double, crossed->triangles.count),
           strays = 0;
    cz_map pairs = {0};
    for (; skin < crossed->triangles.count && cz_is_of_skin(&cells->crossed, skin); skin++) {
        const int cell = cz_cells_beside(cells, skin)[0];
        int *first = cz_map_at(&pairs, cz_pair_key(cell, found[skin]));
        *first = *first < 0 ? skin : *first;
        shares[*first] += (found[skin] < cut->first_chip ? 1 : CHIP_WEIGHT) *
                          cz_length(cz_surface_area_normal(crossed, skin));
        if (shares[*first] > most[cell]) {
            most[cell] = shares[*first];
            names[cell] = found[skin];
        }
    }
    for (int t = 0; t < skin; t++)
        if (found[t] < cut->first_chip && found[t] != names[cz_cells_beside(cells, t)[0]])
            strays += shares[t];
    cz_solid_cells_rename(cells, names, cut->piece_count);
    cz_map_free(&pairs);
    free(shares);
    free(most);
    free(names);
    free(found);
    return strays <= MOST_STRAYS * cz_surface_area(cut->solid);
}

static cz_label_sum owners_of(const void *context, int triangle) {
    const dealing *job = context;
    const int *beside = cz_cells_beside(job->cells, triangle);
    if (beside[0] < 0 || (beside[0] == beside[1] && !job->hairlines))
        return (cz_label_sum){0};
    return (cz_label_sum){1 + (beside[1] >= 0), {{beside[0], 1}, {beside[1], -1}}};
}

static void share_points(cz_surface *surface) {
    cz_map firsts = {0};
    for (int corner = 0; corner < 3 * surface->triangles.count; corner++) {
        int *point = &surface->triangles.data[corner / 3].points[corner % 3],
            *first =
                cz_map_at(&firsts, cz_digest(0, &surface->points.data[*point], sizeof(cz_vec3)));
        *point = *first = *first < 0 ? *point : *first;
    }
    cz_map_free(&firsts);
}

// A ribbon's faces carry the number of their time as their membership.
static void deal(cz_timed_solid *timed, const dealing *job, const cz_double_array *times) {
    cz_surface_array pieces = {0};
    cz_resize(&pieces, job->cells->count);
    cz_deal_triangles(&job->cells->crossed, owners_of, job, &pieces);
    for (int i = 0; i < pieces.count; i++) {
        for (int t = 0; t < pieces.data[i].faces.count; t++) {
            cz_face *face = &pieces.data[i].faces.data[t];
            const bool slit = face->appearance == CZ_SLIT;
            cz_push(&timed->pieces, i);
            cz_push(&timed->times, slit ? times->data[face->membership] : -INFINITY);
            face->membership = slit ? 0 : face->membership;
        }
        cz_surface_append(&timed->surface, &pieces.data[i]);
    }
    cz_surface_array_free(&pieces);
    share_points(&timed->surface);
}

bool cz_timed_solid_init(cz_timed_solid *timed, const cz_timed_cut *cut) {
    *timed = (cz_timed_solid){0};
    bool ok = false;
    for (int attempt = 0; !ok && attempt < CZ_COUNT_OF(CZ_RIBBON_GROWTHS); attempt++) {
        cz_double_array times = {0};
        cz_surface ribbons = cz_make_timed_ribbons(
            cut->curves, cut->solid, CZ_RIBBON_GROWTHS[attempt], &cut->options, &times);
        for (int t = 0; t < ribbons.faces.count; t++) {
            ribbons.faces.data[t].appearance = CZ_SLIT;
            ribbons.faces.data[t].membership = t;
        }
        cz_solid_cells cells;
        if (cz_solid_cells_init(&cells, cut->solid, &ribbons)) {
            ok = name_cells(&cells, cut);
            if (ok)
                deal(timed, &(dealing){&cells, cut->hairlines}, &times);
            cz_solid_cells_free(&cells);
        }
        cz_surface_free(&ribbons);
        cz_array_free(&times);
    }
    return ok;
}

static double opening_distance_squared(const void *context, int item, cz_vec3 point) {
    return cz_distance_squared(((const cz_curves *)context)->data[item].top, point);
}

static void time_shared_faces(cz_timed_solid *timed, const cz_curves *openings) {
    cz_surface *surface = &timed->surface;
    cz_box *boxes = cz_new(cz_box, openings->count);
    for (int i = 0; i < openings->count; i++)
        boxes[i] = (cz_box){openings->data[i].top, openings->data[i].top};
    cz_bvh bvh = cz_bvh_create(boxes, openings->count);
    cz_map firsts = {0};
    for (int t = 0; t < surface->triangles.count; t++) {
        uint64_t key = 0;
        for (int k = 0; k < 3; k++)
            key += cz_mix_bits(1 + (uint64_t)surface->triangles.data[t].points[k]);
        int *twin = cz_map_at(&firsts, key);
        if (*twin < 0) {
            *twin = t;
            continue;
        }
        const int nearest = cz_bvh_nearest(&bvh, cz_surface_triangle_centre(surface, t), INFINITY,
                                           opening_distance_squared, openings);
        timed->times.data[t] = timed->times.data[*twin] =
            nearest < 0 ? 0 : openings->data[nearest].time;
        surface->faces.data[t].appearance = surface->faces.data[*twin].appearance = CZ_SLIT;
    }
    cz_map_free(&firsts);
    cz_bvh_free(&bvh);
    free(boxes);
}

bool cz_timed_solid_join(cz_timed_solid *timed, const cz_surface *pieces, const cz_int_array *ends,
                         const cz_curves *openings) {
    *timed = (cz_timed_solid){0};
    if (ends->data[ends->count - 1] != pieces->triangles.count || !cz_surface_is_closed(pieces))
        return false;
    timed->surface = cz_surface_copy(pieces);
    for (int t = 0, piece = 0; t < pieces->triangles.count; t++) {
        while (t >= ends->data[piece])
            piece++;
        cz_push(&timed->pieces, piece);
        cz_push(&timed->times, -INFINITY);
    }
    share_points(&timed->surface);
    time_shared_faces(timed, openings);
    return true;
}

void cz_timed_solid_free(cz_timed_solid *timed) {
    cz_surface_free(&timed->surface);
    cz_array_free(&timed->pieces);
    cz_array_free(&timed->times);
}

cz_surface cz_solid_at_time(const cz_timed_solid *timed, double time, const bool *held,
                            double mouth, cz_int_array *pieces) {
    cz_int_array kept = {0};
    for (int t = 0; t < timed->pieces.count; t++)
        if (held[timed->pieces.data[t]] && timed->times.data[t] <= time) {
            cz_push(&kept, t);
            cz_push(pieces, timed->pieces.data[t]);
        }
    cz_surface surface = cz_surface_subset(&timed->surface, kept.data, kept.count);
    cz_part_lips(&surface, mouth);
    cz_array_free(&kept);
    return surface;
}

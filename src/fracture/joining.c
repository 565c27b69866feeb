#include "fracture/joining.h"

#include "base/sets.h"
#include "fem/element.h"

double *cz_piece_volumes(const cz_fem_body *body, const int *labels, int count) {
    double *volumes = cz_new(double, count);
    for (int t = 0; t < body->mesh.tets.count; t++)
        volumes[labels[t]] += cz_fem_tet_volume(body, t);
    return volumes;
}

// The neighbour that shares the most area with the piece, which leaves the fewest teeth; or -1.
// Weak matter counts for less, so that a crack along painted weakness stays.
static int closest_neighbour(const cz_fem_body *body, const int *labels, const cz_int_array *faces,
                             cz_sets *sets, int piece, int count) {
    double *areas = cz_new(double, count);
    int best = -1;
    for (int i = 0; i < faces->count; i++) {
        const int face = faces->data[i];
        if (cz_sets_find(sets, labels[face / 4]) != piece)
            continue;
        const int other = cz_sets_find(sets, labels[body->neighbours[face]]);
        if (other == piece)
            continue;
        areas[other] += cz_length(cz_fem_weighted_gradient(body, face)) *
                        cz_fem_strength_factor(body, face / 4);
        best = best < 0 || areas[other] > areas[best] ? other : best;
    }
    free(areas);
    return best;
}

int cz_join_small_pieces(const cz_fem_body *body, int *labels, int count, int most) {
    if (count <= most)
        return count;
    cz_int_array faces = {0};
    for (int face = 0; face < 4 * body->mesh.tets.count; face++)
        if (body->neighbours[face] >= 0 && labels[body->neighbours[face]] != labels[face / 4])
            cz_push(&faces, face);
    double *volumes = cz_piece_volumes(body, labels, count); // INFINITY once a piece is dealt with
    cz_sets sets = cz_sets_create(count);
    for (int left = count, turn = 0; left > most && turn < count; turn++) {
        int small = 0;
        for (int i = 1; i < count; i++)
            small = volumes[i] < volumes[small] ? i : small;
        const int other = closest_neighbour(body, labels, &faces, &sets, small, count);
        const double volume = other < 0 ? INFINITY : volumes[small] + volumes[other];
        volumes[small] = INFINITY;
        if (other < 0)
            continue;
        volumes[other] = INFINITY;
        cz_sets_join(&sets, small, other);
        volumes[cz_sets_find(&sets, small)] = volume;
        left--;
    }
    int *numbers = cz_new(int, count);
    const int joined_count = cz_sets_label(&sets, numbers);
    for (int t = 0; t < body->mesh.tets.count; t++)
        labels[t] = numbers[labels[t]];
    free(numbers);
    cz_sets_free(&sets);
    free(volumes);
    cz_array_free(&faces);
    return joined_count;
}

double cz_largest_piece(const cz_fem_body *body, const int *labels, int count) {
    double *volumes = cz_piece_volumes(body, labels, count), largest = 0, total = 0;
    for (int i = 0; i < count; i++) {
        largest = cz_max(largest, volumes[i]);
        total += volumes[i];
    }
    free(volumes);
    return largest / total;
}

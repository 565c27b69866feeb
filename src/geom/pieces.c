#include "geom/pieces.h"

#include "base/groups.h"
#include "base/parallel.h"
#include "base/sets.h"

typedef struct parting {
    const cz_surface *surface;
    cz_groups triangles;
    cz_surface *pieces;
} parting;

static void take_pieces(void *context, int begin, int end) {
    const parting *job = context;
    const int *start = job->triangles.start;
    for (int i = begin; i < end; i++)
        job->pieces[i] = cz_surface_subset(job->surface, job->triangles.items + start[i],
                                           start[i + 1] - start[i]);
}

void cz_surface_pieces(const cz_surface *surface, const int *labels, int piece_count,
                       cz_surface_array *pieces) {
    const int first = pieces->count;
    cz_resize(pieces, first + piece_count);
    parting job = {surface, cz_groups_create(labels, surface->triangles.count, 1, piece_count),
                   pieces->data + first};
    cz_parallel_for(piece_count, 1, take_pieces, &job);
    cz_groups_free(&job.triangles);
}

void cz_absorb_islands(const int *neighbours, int tet_count, int *labels, int piece_count) {
    cz_sets parts = cz_sets_create(tet_count);
    for (int face = 0; face < 4 * tet_count; face++)
        if (neighbours[face] > face / 4 && labels[neighbours[face]] == labels[face / 4])
            cz_sets_join(&parts, face / 4, neighbours[face]);
    int *sizes = cz_new(int, tet_count), *largest = cz_new(int, piece_count),
        *largest_size = cz_new(int, piece_count);
    for (int t = 0; t < tet_count; t++) {
        const int part = cz_sets_find(&parts, t);
        if (++sizes[part] > largest_size[labels[t]]) {
            largest_size[labels[t]] = sizes[part];
            largest[labels[t]] = part;
        }
    }
    bool *settled = cz_new(bool, tet_count);
    cz_int_array queue = {0};
    for (int t = 0; t < tet_count; t++) {
        settled[t] = cz_sets_find(&parts, t) == largest[labels[t]];
        if (settled[t])
            cz_push(&queue, t);
    }
    for (int i = 0; i < 4 * queue.count; i++) {
        const int tet = queue.data[i / 4], next = neighbours[4 * tet + i % 4];
        if (next >= 0 && !settled[next]) {
            settled[next] = true;
            labels[next] = labels[tet];
            cz_push(&queue, next);
        }
    }
    cz_array_free(&queue);
    free(settled);
    free(largest_size);
    free(largest);
    free(sizes);
    cz_sets_free(&parts);
}

#include "fracture/vicinity.h"

#include "fem/element.h"

// In squares of the gauge's edge.
static const double RINGING_AREA = 8;

bool cz_is_ringing(const cz_cracks *cracks, double gauge) {
    return cracks->area > RINGING_AREA * cz_square(gauge);
}

cz_vicinity cz_vicinity_create(const cz_cracks *cracks) {
    const cz_tetmesh *mesh = &cracks->body->mesh;
    cz_vicinity vicinity = {.cracks = cracks,
                            .centres = cz_new(cz_vec3, mesh->tets.count),
                            .edges = cz_new(double, mesh->tets.count)};
    for (int tet = 0; tet < mesh->tets.count; tet++) {
        vicinity.centres[tet] = cz_tetmesh_tet_centre(mesh, tet);
        vicinity.edges[tet] = cz_fem_tet_edge(cracks->body, tet);
    }
    return vicinity;
}

void cz_vicinity_free(cz_vicinity *vicinity) {
    free(vicinity->centres);
    free(vicinity->edges);
    cz_array_free(&vicinity->visits);
    cz_array_free(&vicinity->near);
}

static inline cz_vec3 centre_of(const cz_vicinity *vicinity, int tet) {
    return vicinity->centres ? vicinity->centres[tet]
                             : cz_tetmesh_tet_centre(&vicinity->cracks->body->mesh, tet);
}

// Stops once the volume is reached, and returns what it has.
static double flood(cz_vicinity *vicinity, int first, cz_vec3 centre, double radius, bool joined,
                    double most_volume) {
    const cz_fem_body *body = vicinity->cracks->body;
    cz_resize(&vicinity->visits, body->mesh.tets.count);
    int *visits = vicinity->visits.data;
    const int visit = visits[first] = ++vicinity->visit;
    double volume = 0;
    cz_reserve(&vicinity->near, body->mesh.tets.count + 1);
    int *near = vicinity->near.data, count = 0;
    near[count++] = first;
    for (int i = 0; i < count && volume < most_volume; i++) {
        const int tet = near[i], known = count;
        volume += cz_fem_tet_volume(body, tet);
        // New neighbours are listed and then sifted, without branches, which could not be
        // predicted.
        int end = count;
        for (int face = 4 * tet; face < 4 * tet + 4; face++) {
            const bool broken = cz_cracks_is_broken(vicinity->cracks, face);
            const int closed = -((body->neighbours[face] < 0) | (joined & broken)),
                      other = (tet & closed) | (body->neighbours[face] & ~closed);
            near[end] = other;
            end += visits[other] != visit;
            visits[other] = visit;
        }
        for (int k = known; k < end; k++) {
            near[count] = near[k];
            count += cz_distance_squared(centre_of(vicinity, near[k]), centre) < radius * radius;
        }
    }
    vicinity->near.count = count;
    return volume;
}

void cz_vicinity_search(cz_vicinity *vicinity, int first, cz_vec3 centre, double radius,
                        bool joined) {
    flood(vicinity, first, centre, radius, joined, INFINITY);
}

bool cz_piece_has_volume(cz_vicinity *vicinity, int tet, double volume) {
    return flood(vicinity, tet, centre_of(vicinity, tet), INFINITY, true, volume) >= volume;
}

cz_sym3 cz_stress_around(cz_vicinity *vicinity, int tet, cz_vec3 centre, double radius) {
    const cz_fem_body *body = vicinity->cracks->body;
    const double volume = flood(vicinity, tet, centre, radius, true, INFINITY);
    cz_sym3 mean = {0};
    for (int i = 0; i < vicinity->near.count; i++)
        mean = cz_sym3_add_scaled(mean, cz_fem_failure_stress(body, vicinity->near.data[i]),
                                  cz_fem_tet_volume(body, vicinity->near.data[i]) / volume);
    return mean;
}

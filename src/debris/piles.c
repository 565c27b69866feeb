#include "debris/piles.h"

// The share of a pile's volume that is chips.
static const double PACKING = 0.6;
// Until they lie this many of its sizes deep, a chip finds room between the others.
static const double ROOMY_DEPTH = 0.5;
// Chips that settle at once pack too closely. So that nothing hovers over them, one deepens a pile
// to at most this many of its sizes above its centre.
static const double BORNE_DEPTH = 0.75;

// The four nodes around a place. Their spacing is 2 to the power of the level.
typedef struct cell {
    uint64_t keys[4];
    double spacing, along_x[2], along_z[2]; // the weights
} cell;

// Its spacing is two to four times the size.
static int level_of(double size) {
    return ilogb(size) + 2;
}

static cell cell_at(cz_vec3 place, int level) {
    cell found = {.spacing = ldexp(1, level)};
    const double x = floor(place.x / found.spacing), z = floor(place.z / found.spacing);
    found.along_x[1] = place.x / found.spacing - x;
    found.along_z[1] = place.z / found.spacing - z;
    found.along_x[0] = 1 - found.along_x[1];
    found.along_z[0] = 1 - found.along_z[1];
    const int column = (int)cz_clamp(x, -1e9, 1e9), row = (int)cz_clamp(z, -1e9, 1e9);
    for (int k = 0; k < 4; k++)
        found.keys[k] = cz_pair_key(column + k % 2, row + k / 2) ^ cz_mix_bits((uint64_t)level);
    return found;
}

void cz_piles_free(cz_piles *piles) {
    cz_array_free(&piles->nodes);
    cz_map_free(&piles->indices);
}

void cz_archive_piles(cz_archive *archive, cz_piles *piles) {
    CZ_ARCHIVES_ALL_OF(cz_piles, 48);
    cz_archive_array(archive, &piles->nodes);
    cz_archive_value(archive, &piles->sunk);
    for (int i = 0; archive->restoring && i < piles->nodes.count; i++)
        *cz_map_at(&piles->indices, piles->nodes.data[i].key) = i;
}

void cz_piles_add(cz_piles *piles, cz_vec3 place, double size, int count) {
    const double volume = count * CZ_PI / 6 * size * size * size / PACKING;
    piles->sunk |= count < 0;
    for (int level = level_of(size) - 1; level <= level_of(size) + 1; level++) {
        const cell around = cell_at(place, level);
        for (int k = 0; k < 4; k++) {
            int *index = cz_map_at(&piles->indices, around.keys[k]);
            if (*index < 0) {
                *index = piles->nodes.count;
                cz_push(&piles->nodes, (cz_pile_node){.key = around.keys[k]});
            }
            double *depth = &piles->nodes.data[*index].depth;
            *depth = cz_clamp(*depth + around.along_x[k % 2] * around.along_z[k / 2] * volume /
                                           cz_square(around.spacing),
                              0, cz_max(*depth, place.y + BORNE_DEPTH * size));
        }
    }
}

double cz_piles_height(const cz_piles *piles, cz_vec3 place, double size, cz_vec3 *normal) {
    const cell around = cell_at(place, level_of(size));
    double height = -ROOMY_DEPTH * size;
    cz_vec3 up = {0, around.spacing, 0};
    for (int k = 0; k < 4; k++) {
        const int index = cz_map_get(&piles->indices, around.keys[k]);
        const double depth = index < 0 ? 0 : piles->nodes.data[index].depth;
        height += around.along_x[k % 2] * around.along_z[k / 2] * depth;
        up.x += (k % 2 ? -depth : depth) * around.along_z[k / 2];
        up.z += (k / 2 ? -depth : depth) * around.along_x[k % 2];
    }
    *normal = height > 0 ? cz_normalize(up) : cz_v3(0, 1, 0);
    return cz_max(height, 0);
}

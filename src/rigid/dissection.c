#include "rigid/dissection.h"

#include "base/groups.h"

#include <string.h>

// A cell is halved while it has this many bodies, on average.
#define HALVED_CELL 300

// Cuts each cell of a level across its widest spread, through the mean of its bodies.
static void halve_cells(const cz_solver *solver, int *cells) {
    struct {
        cz_vec3 mean, spread;
        int count;
    } sums[CZ_ZONE_SLOTS] = {0};
    for (int i = 0; i < solver->body_count; i++) {
        const cz_vec3 place = cz_sub(solver->bodies[i].position, solver->bodies->position);
        sums[cells[i]].mean = cz_add(sums[cells[i]].mean, place);
        sums[cells[i]].spread = cz_add(sums[cells[i]].spread, cz_multiply(place, place));
        sums[cells[i]].count++;
    }
    int axes[CZ_ZONE_SLOTS];
    double cuts[CZ_ZONE_SLOTS];
    for (int cell = 0; cell < CZ_ZONE_SLOTS; cell++) {
        const cz_vec3 mean = cz_scale(sums[cell].mean, 1.0 / cz_max_int(sums[cell].count, 1)),
                      spread = cz_sub(sums[cell].spread, cz_multiply(mean, sums[cell].mean));
        axes[cell] = spread.x >= cz_max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
        cuts[cell] = cz_axis(cz_add(mean, solver->bodies->position), axes[cell]);
    }
    for (int i = 0; i < solver->body_count; i++)
        cells[i] =
            2 * cells[i] + (cz_axis(solver->bodies[i].position, axes[cells[i]]) > cuts[cells[i]]);
}

// The smallest cell that holds both its bodies.
static int zone_of(const cz_solver *solver, const cz_solver_patch *patch, const int *cells) {
    int first = cells[(patch->a->mass > 0 ? patch->a : patch->b) - solver->bodies],
        second = cells[(patch->b->mass > 0 ? patch->b : patch->a) - solver->bodies];
    while (first != second) {
        first /= 2;
        second /= 2;
    }
    return first;
}

static void sort_patches(const cz_solver *solver, cz_dissection *dissection) {
    int *cells = cz_new(int, solver->body_count), *zones = cz_new(int, solver->patch_count);
    for (int i = 0; i < solver->body_count; i++)
        cells[i] = 1;
    for (int level = 1; level < dissection->levels; level++)
        halve_cells(solver, cells);
    for (int i = 0; i < solver->patch_count; i++)
        zones[i] = zone_of(solver, &solver->patches[i], cells);
    cz_groups sorted = cz_groups_create(zones, solver->patch_count, 1, CZ_ZONE_SLOTS);
    memcpy(dissection->start, sorted.start, sizeof dissection->start);
    memcpy(dissection->patches.data, sorted.items, (size_t)solver->patch_count * sizeof(int));
    cz_groups_free(&sorted);
    free(zones);
    free(cells);
}

void cz_dissect(const cz_solver *solver, cz_dissection *dissection) {
    dissection->levels = 1;
    while (dissection->levels < CZ_MOST_LEVELS &&
           solver->body_count >= HALVED_CELL << (dissection->levels - 1))
        dissection->levels++;
    int *patches = cz_reserve(&dissection->patches, solver->patch_count);
    if (dissection->levels > 1) {
        sort_patches(solver, dissection);
        return;
    }
    dissection->start[1] = 0;
    dissection->start[2] = solver->patch_count;
    for (int i = 0; i < solver->patch_count; i++)
        patches[i] = i;
}

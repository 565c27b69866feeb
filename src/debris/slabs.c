#include "debris/slabs.h"

#include "math/median.h"

enum { SLABS = 128, SLABS_A_BOX = 4, WORD = 64 };

typedef struct slab_run {
    unsigned first, count;
} slab_run;

// The shift makes the numbers positive, so that they round down.
static slab_run run_of(const cz_slabs *slabs, double low, double high) {
    const double shift = 0x1p40;
    const int64_t first = (int64_t)cz_min(cz_max(low * slabs->per_metre + shift, 0), 2 * shift),
                  last = (int64_t)cz_min(cz_max(high * slabs->per_metre + shift, 0), 2 * shift);
    return (slab_run){(unsigned)first, last - first < SLABS ? (unsigned)(last - first + 1) : SLABS};
}

static uint64_t *row_of(const cz_slabs *slabs, int box, int axis) {
    return slabs->bits + (size_t)(box / WORD * 3 + axis) * SLABS;
}

cz_slabs cz_slabs_create(const cz_box *boxes, int count) {
    double *sizes = cz_new(double, count);
    for (int i = 0; i < count; i++)
        sizes[i] = cz_box_longest_side(boxes[i]);
    const double size = count > 0 ? cz_median(sizes, count) : 0;
    free(sizes);
    const cz_slabs slabs = {boxes, size > 0 ? SLABS_A_BOX / size : 0,
                            cz_new(uint64_t, (count + WORD - 1) / WORD * 3 * SLABS)};
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const slab_run run =
                run_of(&slabs, cz_axis(boxes[i].low, axis), cz_axis(boxes[i].high, axis));
            for (unsigned k = 0; k < run.count; k++)
                row_of(&slabs, i, axis)[(run.first + k) % SLABS] |= (uint64_t)1 << i % WORD;
        }
    return slabs;
}

void cz_slabs_free(cz_slabs *slabs) {
    free(slabs->bits);
    slabs->bits = NULL;
}

// Nearly all runs are of one or two slabs, which need no loop.
static inline uint64_t bits_of(const uint64_t *row, slab_run run) {
    uint64_t bits = row[run.first % SLABS] | row[(run.first + run.count - 1) % SLABS];
    for (unsigned k = 2; k < run.count; k++)
        bits |= row[(run.first + k - 1) % SLABS];
    return bits;
}

void cz_slabs_query(const cz_slabs *slabs, int count, const cz_box *box, cz_int_array *found) {
    const slab_run x = run_of(slabs, box->low.x, box->high.x),
                   y = run_of(slabs, box->low.y, box->high.y),
                   z = run_of(slabs, box->low.z, box->high.z);
    cz_reserve(found, count + 1);
    int size = 0;
    for (int first = 0; first < count; first += WORD)
        for (uint64_t left = bits_of(row_of(slabs, first, 0), x) &
                             bits_of(row_of(slabs, first, 1), y) &
                             bits_of(row_of(slabs, first, 2), z);
             left; left &= left - 1) {
            const int index = found->data[size] = first + __builtin_ctzll(left);
            size += (index < count) & cz_boxes_overlap(slabs->boxes[index], *box);
        }
    found->count = size;
}

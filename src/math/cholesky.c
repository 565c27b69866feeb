// A = L D L^T, column by column from the left, in the order of a nested dissection by planes
// (George 1973). Working on blocks loads one index for 27 multiplications.
#include "math/cholesky.h"

#include "base/groups.h"
#include "base/order.h"
#include "base/parallel.h"

// A part with this few points is not worth dividing.
enum { SMALLEST_PART = 8 };
// So many columns take in all that come before them side by side, if that is this many products of
// blocks.
enum { PANEL = 8, SHARED_PRODUCTS = 600 };

struct cz_cholesky {
    int count;
    int *order, *ranks; // the row that is eliminated k-th, and the inverse of that
    // All else is by rank. Column j has the entries from start[j] on, in rising rows below j.
    int *start;
    cz_int_array rows;
    cz_mat3 *blocks, *diagonal, *inverse_diagonal;
};

typedef struct dissection {
    const cz_vec3 *points;
    const int *cells;
    cz_groups stars; // the cells at each point
    cz_ranked *keyed;
    int *marks, mark;
} dissection;

static bool touches_mark(const dissection *graph, int point) {
    for (int i = graph->stars.start[point]; i < graph->stars.start[point + 1]; i++)
        for (int k = 0; k < 4; k++)
            if (graph->marks[graph->cells[4 * graph->stars.items[i] + k]] == graph->mark)
                return true;
    return false;
}

// Orders a part as its lower half along an axis, the upper half, and the border that parts them.
// Returns the size of the border.
static int bisect(dissection *graph, int *part, int count, int axis) {
    for (int i = 0; i < count; i++)
        graph->keyed[i] = (cz_ranked){cz_axis(graph->points[part[i]], axis), part[i]};
    cz_sort_ranked(graph->keyed, count);
    graph->mark++;
    int front = 0, back = count;
    for (int i = 0; i < count; i++) {
        const int point = graph->keyed[i].index;
        if (i < count / 2)
            graph->marks[point] = graph->mark;
        part[i < count / 2 || !touches_mark(graph, point) ? front++ : --back] = point;
    }
    return count - back;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the part
static void dissect(dissection *graph, int *part, int count) {
    if (count <= SMALLEST_PART)
        return;
    int best_axis = 0, border = count + 1;
    for (int axis = 0; axis < 3; axis++) {
        const int size = bisect(graph, part, count, axis);
        best_axis = size < border ? axis : best_axis;
        border = cz_min_int(border, size);
    }
    bisect(graph, part, count, best_axis);
    dissect(graph, part, count / 2);
    dissect(graph, part + count / 2, count - count / 2 - border);
}

static int compare_ints(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

static void add_row(cz_cholesky *matrix, int column, int row, int *seen) {
    if (row > column && seen[row] != column + 1) {
        seen[row] = column + 1;
        cz_push(&matrix->rows, row);
    }
}

// Lists of columns, one for each row. Links count from 1, so that all zeros is empty.
typedef struct column_lists {
    int *first, *next;
} column_lists;

static void enlist(column_lists *lists, int row, int column) {
    lists->next[column] = lists->first[row];
    lists->first[row] = column + 1;
}

// A column of L has the rows of A's, and those of each column whose first row it is.
static void find_pattern(cz_cholesky *matrix, const dissection *graph) {
    int *seen = cz_new(int, matrix->count);
    column_lists children = {cz_new(int, matrix->count), cz_new(int, matrix->count)};
    cz_reserve(&matrix->rows, matrix->count);
    for (int j = 0; j < matrix->count; j++) {
        const int point = matrix->order[j], first = matrix->start[j];
        for (int i = graph->stars.start[point]; i < graph->stars.start[point + 1]; i++)
            for (int k = 0; k < 4; k++)
                add_row(matrix, j, matrix->ranks[graph->cells[4 * graph->stars.items[i] + k]],
                        seen);
        for (int child = children.first[j] - 1; child >= 0; child = children.next[child] - 1)
            for (int i = matrix->start[child]; i < matrix->start[child + 1]; i++)
                add_row(matrix, j, matrix->rows.data[i], seen);
        matrix->start[j + 1] = matrix->rows.count;
        if (matrix->rows.count == first)
            continue;
        cz_sort(matrix->rows.data + first, matrix->rows.count - first, sizeof(int), compare_ints);
        enlist(&children, matrix->rows.data[first], j);
    }
    free(children.first);
    free(children.next);
    free(seen);
}

cz_cholesky *cz_cholesky_create(const cz_vec3 *points, int count, const int *cells,
                                int cell_count) {
    cz_cholesky *matrix = cz_new(cz_cholesky, 1);
    *matrix = (cz_cholesky){.count = count,
                            .order = cz_new(int, count),
                            .ranks = cz_new(int, count),
                            .start = cz_new(int, count + 1),
                            .diagonal = cz_new(cz_mat3, count),
                            .inverse_diagonal = cz_new(cz_mat3, count)};
    dissection graph = {.points = points,
                        .cells = cells,
                        .stars = cz_groups_create(cells, cell_count, 4, count),
                        .keyed = cz_new(cz_ranked, count),
                        .marks = cz_new(int, count)};
    for (int i = 0; i < count; i++)
        matrix->order[i] = i;
    dissect(&graph, matrix->order, count);
    for (int i = 0; i < count; i++)
        matrix->ranks[matrix->order[i]] = i;
    find_pattern(matrix, &graph);
    matrix->blocks = cz_new(cz_mat3, matrix->rows.count);
    cz_groups_free(&graph.stars);
    free(graph.keyed);
    free(graph.marks);
    return matrix;
}

void cz_cholesky_destroy(cz_cholesky *matrix) {
    if (!matrix)
        return;
    free(matrix->order);
    free(matrix->ranks);
    free(matrix->start);
    cz_array_free(&matrix->rows);
    free(matrix->blocks);
    free(matrix->diagonal);
    free(matrix->inverse_diagonal);
    free(matrix);
}

void cz_archive_cholesky(cz_archive *archive, cz_cholesky **matrix) {
    CZ_ARCHIVES_ALL_OF(cz_cholesky, 72);
    if (!cz_archive_room(archive, matrix, 1))
        return;
    cz_cholesky *one = *matrix;
    cz_archive_value(archive, &one->count);
    cz_archive_block(archive, &one->order, one->count);
    cz_archive_block(archive, &one->ranks, one->count);
    cz_archive_block(archive, &one->start, one->count + 1);
    cz_archive_array(archive, &one->rows);
    cz_archive_block(archive, &one->blocks, one->rows.count);
    cz_archive_block(archive, &one->diagonal, one->count);
    cz_archive_block(archive, &one->inverse_diagonal, one->count);
}

void cz_cholesky_clear(cz_cholesky *matrix) {
    memset(matrix->blocks, 0, (size_t)matrix->rows.count * sizeof *matrix->blocks);
    memset(matrix->diagonal, 0, (size_t)matrix->count * sizeof *matrix->diagonal);
}

void cz_cholesky_add(cz_cholesky *matrix, int row, int column, cz_mat3 block) {
    const int a = matrix->ranks[row], b = matrix->ranks[column];
    const int i = cz_max_int(a, b), j = cz_min_int(a, b);
    cz_mat3 *target = &matrix->diagonal[j];
    if (i != j) {
        const int *found =
            bsearch(&i, matrix->rows.data + matrix->start[j],
                    (size_t)(matrix->start[j + 1] - matrix->start[j]), sizeof i, compare_ints);
        target = &matrix->blocks[found - matrix->rows.data];
    }
    *target = cz_mat3_add(*target, a >= b ? block : cz_mat3_transpose(block));
}

typedef struct factoring {
    cz_cholesky *matrix;
    cz_groups by_row; // the entries, in rising columns
    int *columns;     // by entry
    int first;        // column of the panel
    int *places;      // for each of the panel's columns, its entry in each row
    int taken[PANEL]; // for each, where in `by_row` the next column that it takes in is
} factoring;

// Subtracts from column j what the finished ones before `end` give it.
static void take_in(factoring *job, int j, int end) {
    cz_cholesky *matrix = job->matrix;
    const int *places = job->places + (size_t)(j - job->first) * (size_t)matrix->count,
              *rows = matrix->rows.data;
    cz_mat3 *blocks = matrix->blocks, diagonal = matrix->diagonal[j];
    int next = job->taken[j - job->first];
    for (; next < job->by_row.start[j + 1] && job->columns[job->by_row.items[next]] < end; next++) {
        const int entry = job->by_row.items[next], k = job->columns[entry];
        const cz_mat3 factor = cz_mat3_scale(
            cz_mat3_multiply(matrix->diagonal[k], cz_mat3_transpose(blocks[entry])), -1);
        diagonal = cz_mat3_add(diagonal, cz_mat3_multiply(blocks[entry], factor));
        for (int i = entry + 1, last = matrix->start[k + 1]; i < last; i++) {
            cz_mat3 *target = &blocks[places[rows[i]]];
            *target = cz_mat3_add(*target, cz_mat3_multiply(blocks[i], factor));
        }
    }
    matrix->diagonal[j] = diagonal;
    job->taken[j - job->first] = next;
}

static void begin_columns(void *context, int begin, int end) {
    factoring *job = context;
    const cz_cholesky *matrix = job->matrix;
    for (int own = begin; own < end; own++) {
        const int j = job->first + own;
        int *places = job->places + (size_t)own * (size_t)matrix->count;
        for (int i = matrix->start[j]; i < matrix->start[j + 1]; i++)
            places[matrix->rows.data[i]] = i;
        job->taken[own] = job->by_row.start[j];
        take_in(job, j, job->first);
    }
}

static void finish_column(factoring *job, int j) {
    cz_cholesky *matrix = job->matrix;
    take_in(job, j, j);
    const cz_mat3 sum = matrix->diagonal[j];
    matrix->diagonal[j] = cz_mat3_scale(cz_mat3_add(sum, cz_mat3_transpose(sum)), 0.5);
    matrix->inverse_diagonal[j] = cz_mat3_inverse(matrix->diagonal[j]);
    for (int i = matrix->start[j]; i < matrix->start[j + 1]; i++)
        matrix->blocks[i] = cz_mat3_multiply(matrix->blocks[i], matrix->inverse_diagonal[j]);
}

void cz_cholesky_factor(cz_cholesky *matrix) {
    const int count = matrix->count, *start = matrix->start;
    factoring job = {.matrix = matrix,
                     .by_row = cz_groups_create(matrix->rows.data, matrix->rows.count, 1, count),
                     .columns = cz_new(int, matrix->rows.count),
                     .places = cz_allocate((size_t)count, PANEL * sizeof(int))};
    for (int j = 0; j < count; j++)
        for (int i = start[j]; i < start[j + 1]; i++)
            job.columns[i] = j;
    for (; job.first < count; job.first += PANEL) {
        const int width = cz_min_int(PANEL, count - job.first), end = job.first + width;
        const double products = (double)(job.by_row.start[end] - job.by_row.start[job.first]) *
                                (start[end] - start[job.first]) / (2 * width);
        cz_parallel_for(width, products < SHARED_PRODUCTS ? PANEL : 1, begin_columns, &job);
        for (int j = job.first; j < end; j++)
            finish_column(&job, j);
    }
    cz_groups_free(&job.by_row);
    free(job.columns);
    free(job.places);
}

void cz_cholesky_solve(const cz_cholesky *matrix, cz_vec3 *vector) {
    const int *rows = matrix->rows.data, *start = matrix->start;
    cz_vec3 *x = cz_new(cz_vec3, matrix->count);
    for (int j = 0; j < matrix->count; j++)
        x[j] = vector[matrix->order[j]];
    for (int j = 0; j < matrix->count; j++) {
        const cz_vec3 known = x[j];
        for (int i = start[j]; i < start[j + 1]; i++)
            x[rows[i]] = cz_sub(x[rows[i]], cz_mat3_apply(matrix->blocks[i], known));
    }
    for (int j = matrix->count - 1; j >= 0; j--) {
        cz_vec3 sum = cz_mat3_apply(matrix->inverse_diagonal[j], x[j]);
        for (int i = start[j]; i < start[j + 1]; i++)
            sum = cz_sub(sum, cz_mat3_apply_transposed(matrix->blocks[i], x[rows[i]]));
        vector[matrix->order[j]] = x[j] = sum;
    }
    free(x);
}

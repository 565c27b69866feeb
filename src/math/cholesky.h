// Solves A x = b for a sparse, symmetric, positive definite matrix of 3 x 3 blocks, whose rows are
// points in space and whose pattern is that of a tet mesh.
#ifndef CZ_MATH_CHOLESKY_H
#define CZ_MATH_CHOLESKY_H

#include "base/archive.h"
#include "math/mat3.h"

typedef struct cz_cholesky cz_cholesky;

// A zero matrix. Each cell is four rows that are all coupled. Keeps no pointer to its arguments.
cz_cholesky *cz_cholesky_create(const cz_vec3 *points, int count, const int *cells, int cell_count);
void cz_cholesky_destroy(cz_cholesky *matrix);
void cz_archive_cholesky(cz_archive *archive, cz_cholesky **matrix); // it may be NULL

// Makes it the zero matrix again.
void cz_cholesky_clear(cz_cholesky *matrix);
// Adds to a block, and its transpose to the one across the diagonal. Threads may add to different
// blocks.
void cz_cholesky_add(cz_cholesky *matrix, int row, int column, cz_mat3 block);
// Replaces the matrix by its factors.
void cz_cholesky_factor(cz_cholesky *matrix);
// Replaces b by x.
void cz_cholesky_solve(const cz_cholesky *matrix, cz_vec3 *vector);

#endif

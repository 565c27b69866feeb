// Stiff matter with a grain is orthotropic in Saint-Venant's form: it is isotropic in a space that
// is stretched across the grain. With B = 1 along the grain and stiffness_ratio^(-1/4) across it,
//
//   S = B Hooke(B E B) B
//
// Its tets store B E B as their strain, and its walls are those of that space. So its
// energy and its failure stress follow as in any other body.
#ifndef CZ_FEM_GRAIN_H
#define CZ_FEM_GRAIN_H

#include "fem/body.h"

static inline bool cz_fem_is_orthotropic(const cz_fem_body *body) {
    return body->field.element == CZ_STIFF && cz_length_squared(body->field.grain) > 0;
}

// B T B. It takes a strain into the stretched space, and a stress back from there.
cz_sym3 cz_fem_soften(const cz_fem_body *body, int tet, cz_sym3 tensor);
// A stress of that space, as it counts against the strength along the grain.
cz_sym3 cz_fem_weigh_by_grain(const cz_fem_body *body, int tet, cz_sym3 stress);
// A copy of the walls that the body is being made with, as they are in that space.
cz_wall *cz_fem_stretch_walls(const cz_fem_body *body, const cz_wall *walls);

// The forces of one step, in orthotropic.c. `rate` is that of the steps.
void cz_orthotropic_add_forces_portable(cz_fem_body *body, double rate, bool measure);
void cz_orthotropic_add_forces_avx2(cz_fem_body *body, double rate, bool measure);

#endif

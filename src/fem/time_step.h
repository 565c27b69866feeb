// The longest stable step of a body, and the masses that allow it.
#ifndef CZ_FEM_TIME_STEP_H
#define CZ_FEM_TIME_STEP_H

#include "fem/body.h"

// Mass * the square of the highest frequency that the tet has on its own, at rest with these
// corners. It is infinite for a flat or inverted tet.
double cz_fem_stiffness_bound(const cz_fem_body *body, int tet, const cz_vec3 corners[4]);
// The same for one of the body's tets, but 0 for a flat one, which has no forces.
double cz_fem_tet_stiffness(const cz_fem_body *body, int tet);
// Shares `mass` out among the tets, a little more to the thinnest, and returns the highest
// frequency (rad/s) that any tet has on its own. No crack can raise the body above it.
double cz_fem_choose_masses(const cz_fem_body *body, double mass, double *tet_masses);
// As the body is now. `time_step` may be set to this or less before any step.
double cz_fem_stable_step(const cz_fem_body *body);
// The highest frequency at which the step is this share of what the body's `frequency` allows.
double cz_fem_frequency_for_step(const cz_fem_body *body, double share);
// The highest frequency that a tet may be given. The first limit that is set stays.
double cz_fem_most_frequency(const cz_fem_body *body);
void cz_fem_limit_frequency(cz_fem_body *body, double frequency);
// Raises the damping to at least this share of critical at the highest frequency.
void cz_fem_damp_ringing(cz_fem_body *body, double ratio);

#endif

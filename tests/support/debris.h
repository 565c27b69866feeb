// Rigid scenes for tests and benchmarks, with the figures that judge them.
#ifndef CZ_TESTS_DEBRIS_H
#define CZ_TESTS_DEBRIS_H

#include "rigid/rigid.h"

// Matching shards of a vase 0.3 m tall with no bottom, smaller toward its foot.
// Together they have about 4 * detail^2 triangles on the vase's faces.
cz_surface_array make_vase_shards(int count, int detail, double wall, uint64_t seed);

typedef struct debris_piece {
    cz_surface surface;
    cz_rigid_body body;
} debris_piece;

// A piece's index is its id. Change `material` before adding the pieces that should have it.
typedef struct debris {
    cz_rigid *rigid;
    cz_rigid_settings settings;
    cz_rigid_body material;
    CZ_ARRAY(debris_piece) pieces;
    double time;
    int steps;
} debris;

debris debris_create(double gravity, double floor, cz_integrator integrator);
void debris_free(debris *scene);
// Takes over the surface. `pose` places its rest coordinates; the density may be INFINITY.
int debris_add(debris *scene, cz_surface surface, double density, cz_pose pose, cz_vec3 velocity,
               cz_vec3 spin);
// The shards of a vase that lands at `speed`, tilted, and spreads a little.
void debris_add_vase(debris *scene, cz_surface_array shards, double speed);
void debris_add_vase_at(debris *scene, cz_surface_array shards, double speed, cz_vec3 place);
// Uneven stones of about this length, in a loose square stack that is about to fall in.
void debris_add_rubble(debris *scene, int count, int layers, double size, uint64_t seed);

void debris_step(debris *scene); // one step of at most 1/240 s
void debris_run(debris *scene, double seconds);

double debris_energy(const debris *scene);
double debris_lowest(const debris *scene);
bool debris_is_asleep(const debris *scene);
// The share of the volume that lies inside two pieces, from random points.
double debris_overlap(const debris *scene, int samples);
double debris_overlap_at(const debris *scene, const cz_pose *poses, int samples);

#endif

// The standard specimens of fracture mechanics, for tests and benchmarks of cracking. Plates lie in
// the xy plane with a corner at the origin, and their notches run along x from x = 0.
#ifndef CZ_TESTS_SPECIMENS_H
#define CZ_TESTS_SPECIMENS_H

#include "fracture/solid.h"

typedef struct specimen {
    cz_material material;
    int tets;
    bool remesh;
    uint64_t seed;
} specimen;

cz_material make_brittle_material(double young, double poisson, double density, double strength,
                                  double toughness);
cz_material make_glass(void);
cz_solid *make_specimen(const cz_surface *skin, const specimen *kind, cz_vec3 velocity);
// The same, but a shell is held to one layer, as in a bake.
cz_solid *make_as_baked(const cz_surface *skin, const specimen *kind, cz_vec3 velocity);
cz_solid *make_timber(cz_vec3 size, const specimen *kind, cz_vec3 grain); // a box

// A plate 40 by 80 by 6 mm with a 16 mm notch: a slit of this width, or a grown crack if that is 0.
cz_solid *make_notched_plate(const specimen *kind, double slit);
// The same plate with a grown crack of any length.
cz_solid *make_cracked_plate(const specimen *kind, double length);
// Pulls it slowly until the crack runs, and returns the stress intensity at that load.
double pull_notched_plate(cz_solid *plate);

typedef struct crack_run {
    double top_speed;   // of the foremost tip over 10 mm, as a share of the Rayleigh speed
    double branch_time; // when two cracks first lay 6 mm apart, side by side; INFINITY if never
} crack_run;

// The plate of Ha and Bobaru (2010): 100 by 40 mm with a 50 mm notch, pulled at once.
cz_solid *make_branching_plate(int tets, bool remesh);
crack_run run_branching_plate(cz_solid *plate, double stress);

// Half of Kalthoff and Winkler's plate, mirrored at y = 0 and struck below its notch at 16 m/s.
cz_solid *make_kalthoff_plate(int tets, bool remesh);
// Returns the angle between the notch and the crack, in degrees.
double run_kalthoff_plate(cz_solid *plate);

// Runs the window in which a moving solid meets a floor with this normal.
void drop_specimen(cz_solid *solid, cz_vec3 up);
// Cuts the solid from side to side, as a crack would: from the node nearest the plane's point, then
// from tip to tip.
void cut_through(cz_solid *solid, cz_plane plane);
// The mean angle in degrees between the broken faces and a plane, by area.
double facet_angle(const cz_solid *solid, cz_vec3 normal);
// The number of pieces, and the share of the volume that the largest has.
int count_pieces(const cz_solid *solid, double *largest_share);

#endif

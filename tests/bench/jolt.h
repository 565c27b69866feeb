// Jolt Physics behind a C face, as the peer of the rigid solver.
#ifndef CZ_TESTS_JOLT_H
#define CZ_TESTS_JOLT_H

// The convex hull of some points. All is in the world, and the first two are overwritten.
typedef struct jolt_piece {
    double position[3], rotation[4]; // of the points' coordinates; the quaternion ends in w
    double velocity[3];
    const double *points;
    int point_count;
} jolt_piece;

typedef struct jolt_settings {
    double seconds, step;
    double thickness; // of a typical piece, for Jolt's tolerances
    double friction, restitution;
} jolt_settings;

#ifdef __cplusplus
extern "C" {
#endif

// Drops the pieces on a floor at y = 0, on one thread, until the time is up or all sleep. Returns
// the CPU seconds of the steps.
double jolt_run(jolt_piece *pieces, int count, const jolt_settings *settings);

#ifdef __cplusplus
}
#endif

#endif

// A deforming body with all that can happen to it. Its rest shape is where it was at its promotion.
#ifndef CZ_FRACTURE_SOLID_H
#define CZ_FRACTURE_SOLID_H

#include "fem/constraints.h"
#include "fracture/failure.h"
#include "fracture/memory.h"

typedef struct cz_solid_setup {
    const cz_tetmesh *mesh;
    const cz_surface *skin;
    cz_material_field field;
    cz_motion motion;    // its rotation is not used
    double least_volume; // of a piece
    uint64_t seed;       // of the flaws
    bool remesh;         // cut tets along the plane of a crack
    // These are for a piece of a body, and may be NULL.
    const cz_tet *names; // by tet: its nodes in the whole body, to which the flaws belong
    const cz_memory *memory;
    cz_pose pose; // from the memory's coordinates to the mesh's
} cz_solid_setup;

// See slow_break.h.
typedef struct cz_slow_break {
    enum { CZ_NOT_BREAKING, CZ_CRACKING, CZ_RINGING } phase;
    bool parted;
    double transit;               // of a pressure wave
    double start, next_look, end; // the last is that of the phase
    double energy;                // elastic, at the start
    double first_area, area,
        most_area;       // of the cracks: at the start, at the last look, and allowed
    double least_volume; // of a piece, outside the break
} cz_slow_break;

typedef struct cz_solid {
    cz_fem_body body;
    cz_cracks cracks;
    cz_failure failure;
    cz_constraints constraints; // none until the caller adds them
    cz_surface skin;
    bool met_unbent; // others touch it as if its preload had not displaced it
    double
        mass_scale; // its inertia over its weight; above 1 it takes longer steps under a slow press
    int64_t tet_steps; // taken so far
    cz_slow_break slow;
} cz_solid;

// Keeps no pointer into the setup.
cz_solid *cz_solid_create(const cz_solid_setup *setup);
void cz_solid_destroy(cz_solid *solid);

// One step of the body's `time_step` that ends at `time`, under its own forces and gravity.
void cz_solid_step(cz_solid *solid, cz_vec3 gravity, double time, bool measure);

// Takes this share off the motion of each piece's nodes against its rigid motion, which keeps its
// momenta. A piece that is held at `time` is brought towards the motion of its constraints.
void cz_solid_damp_vibration(cz_solid *solid, double time, double share);

// The time that a pressure wave takes through it.
static inline double cz_solid_transit(const cz_solid *solid) {
    return cz_box_longest_side(cz_surface_bounds(&solid->skin)) /
           cz_material_wave_speed(solid->body.field.materials);
}

// The same for its longest piece, once none has CZ_STILL_WHOLE of it. It is never more.
double cz_solid_piece_transit(const cz_solid *solid);

// The share of its volume that its largest piece has.
double cz_solid_largest_share(const cz_solid *solid);

// The pieces that a solid is in now.
typedef struct cz_solid_pieces {
    int count;
    int *labels;        // by tet of the body's mesh
    cz_motion *motions; // by piece, in its rest place: the rigid motion with its momenta
} cz_solid_pieces;

cz_solid_pieces cz_solid_find_pieces(const cz_solid *solid);
void cz_solid_pieces_free(cz_solid_pieces *pieces);

#endif

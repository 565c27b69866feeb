// What a bake's cache holds. All geometry is in its body's rest coordinates, in metres.
#ifndef CZ_CACHE_RECORDS_H
#define CZ_CACHE_RECORDS_H

#include "geom/curves.h"
#include "geom/model.h"
#include "geom/tetmesh.h"
#include "math/pose.h"

// Motion is kept this many times a frame, enough for tenfold slow motion.
#define CZ_SAMPLES_PER_FRAME 10

typedef struct cz_camera {
    bool placed; // false: the preview frames the action itself
    cz_vec3 position, target;
    double fov; // vertical, degrees
} cz_camera;

typedef struct cz_shot_record {
    char *name;
    double fps;
    int frames;   // asked for; frame 1 is time 0
    double floor; // NAN if there is none
    cz_camera camera;
} cz_shot_record;

// What a body's cracks look like below their triangles. All zeros is plain.
typedef struct cz_relief {
    double size;      // of its grains or ripples
    double roughness; // 0 is glass, 1 is concrete
    cz_vec3 fibres;   // their direction in rest coordinates; zero if it has none
} cz_relief;

typedef struct cz_body_record {
    char *name, *solver;
    bool exported;
    double density;
    cz_appearance_array appearances; // with the material's look where the model had none
    cz_appearance crack;
    cz_relief relief;
    cz_catalogue catalogue;
    cz_tetmesh proxy; // empty if the body cannot break
} cz_body_record;

// A fragment lives from its birth until that of its children. A chip has the same record, and lives
// on.
typedef struct cz_fragment_record {
    int id;   // counts from 0 in order of birth, through the fragments and then through the chips
    int chip; // 0 for a fragment; else its number among the chips, from 1
    int body;
    int parent; // -1 for a part of the unbroken body
    double birth_time;
    double merge_time; // when it became part of another's child instead; 0 if it never did
    double volume;
    cz_vec3 centre;     // of mass
    cz_surface surface; // with faces
    cz_int_array tets;  // of the body's proxy
    bool cracking;      // never stored: what is left of it at one moment, while its cracks run
} cz_fragment_record;

// The cracks of one blow, and all that it takes to cut the fragment along them again.
typedef struct cz_crack_record {
    int fragment;
    double time;  // at which its children are born
    cz_pose pose; // from rest coordinates, at that time
    double roughness, uv_length;
    uint64_t seed;
    bool hairlines;
    double mouth;     // the width to which they are opened
    cz_surface solid; // without the hairlines that the fragment shows
    cz_curves curves;
    // A thick `solid` is cut already, and each child's triangles end at one of these. Its curves
    // are lone points.
    cz_int_array ends;
} cz_crack_record;

// As exports give it. Chips count down from -1, so that no number changes while a bake grows.
static inline int cz_lasting_id(const cz_fragment_record *record) {
    return record->chip ? -record->chip : record->id;
}

typedef struct cz_sample {
    double time;
    cz_motion motion;
} cz_sample;

typedef CZ_ARRAY(cz_sample) cz_sample_array;

// A chip, or a grain of grit or dust.
typedef struct cz_particle_record {
    int body;
    int chip;      // as in its other record; 0 for a grain
    double radius; // of a ball with its volume
    cz_sample birth;
} cz_particle_record;

typedef struct cz_bake_contents {
    cz_shot_record shot;
    int frames; // stored so far
    CZ_ARRAY(cz_body_record) bodies;
    CZ_ARRAY(cz_fragment_record) fragments; // by id
    CZ_ARRAY(cz_fragment_record) chips;
    CZ_ARRAY(cz_particle_record) particles; // in order of birth
    CZ_ARRAY(cz_crack_record) cracks;       // in order of time
} cz_bake_contents;

// These two take fragments and chips together.
static inline int cz_record_count(const cz_bake_contents *contents) {
    return contents->fragments.count + contents->chips.count;
}
static inline const cz_fragment_record *cz_record_of(const cz_bake_contents *contents, int id) {
    return id < contents->fragments.count ? &contents->fragments.data[id]
                                          : &contents->chips.data[id - contents->fragments.count];
}

// How a deforming fragment differs from its rigid motion, in rest coordinates; one of each a point.
// All zeros is a fragment that is not bent.
typedef struct cz_bend {
    cz_vec3_array offsets, velocities;
} cz_bend;

static inline void cz_bend_free(cz_bend *bend) {
    cz_array_free(&bend->offsets);
    cz_array_free(&bend->velocities);
}

// What is kept of each tet for a frame, as a share of that at which it fails.
typedef enum cz_gauge {
    CZ_PEAK_STRESS, // the highest since the frame before
    CZ_PEAK_STRAIN,
    CZ_PLASTIC_STRAIN, // only in frames in which it deforms, though the strain lasts
    CZ_GAUGE_COUNT
} cz_gauge;

static inline bool cz_motion_equal(const cz_motion *a, const cz_motion *b) {
    return cz_vec3_equal(a->position, b->position) && cz_vec3_equal(a->rotation.v, b->rotation.v) &&
           a->rotation.w == b->rotation.w && cz_vec3_equal(a->velocity, b->velocity) &&
           cz_vec3_equal(a->spin, b->spin);
}

#endif

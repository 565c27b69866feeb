// The changing state of a bake, shared by the files of this module.
#ifndef CZ_WORLD_STATE_H
#define CZ_WORLD_STATE_H

#include "fem/constraints.h"
#include "fracture/memory.h"
#include "rigid/rigid.h"
#include "skin/cut.h"
#include "world/world.h"

#define CZ_NOT_RIGID (-2) // in place of a rigid body's id
// A piece with this share of its parent's volume has only been chipped, and goes on as that did.
#define CZ_CHIPPED 0.75

// What an artist calls a hit, in m/s: a fall of 5 cm. Anything slower only sets a prop down.
#define CZ_HARD_SPEED 1.0
// A soft striker keeps what it hits promoted for at most this many seconds, unless the stress
// rises.
#define CZ_LONGEST_BLOW 0.01

// A fragment needs room for this many of the smallest pieces to be promoted.
#define CZ_LEAST_PIECES 4

// How a fragment stands with the constraints of its body.
typedef struct cz_hold {
    uint64_t constraints,
        lost;       // a bit for each that it is in, and for each that it has slipped from
    bool fast;      // they hold it, so that nothing else moves it
    bool blocked;   // they drive it against the floor or a static body
    cz_pose origin; // from rest coordinates to where its matter was on frame 1
    int path;       // that carries all of it, counted from 1 among its body's; 0 if none does
    bool crumbled;  // a crumble has broken it, or what it came from
    bool reshaped;  // it is being added in a deformed shape, so `origin` must be found
} cz_hold;

// What a fragment has withstood, so that it is not promoted for as much again.
typedef struct cz_cooldown {
    double energy, until; // of an impact; weaker ones are skipped until that time
    double force;         // of a deforming body's contact
    double overload;      // by which statics said that a lasting load passed its strength
    double crushed_until; // the blow that left a crater leaves no other
    double unholed_until; // nor is a hole tried again that would have cut it in two
} cz_cooldown;

// The lasting loads on a fragment, summed up so that a change shows.
typedef struct cz_load_summary {
    double gross;      // the sum of the forces' sizes, with its weight
    cz_mat3 spread;    // each force times its arm, in rest coordinates and units of the size
    uint64_t supports; // a hash of what it lies on
} cz_load_summary;

typedef struct cz_load_watch {
    double last_gross;      // at the last look
    cz_load_summary solved; // at the last static solve
    double nearness, time;  // of that; it breaks at 1
} cz_load_watch;

// The push of deforming solids and crazed panes. See soft_blows.h.
typedef struct cz_soft_blow {
    cz_vec3 force, torque; // in their last step, until that is judged; about the centre of mass
    double duration;       // that such a blow may last; 0 if there is none to judge
    double last_force, measured_force;
} cz_soft_blow;

// See strain.h. All zeros is none.
typedef struct cz_strain {
    cz_vec3_array displacements; // by corner of its tets, in rest coordinates
    double nearness;             // to cracking, which it does at 1
    double borne;                // the share of those two that its present loads keep up
    cz_surface surface;          // its shape, if it is visibly bent; else empty
} cz_strain;

// A connected piece of a body. Its geometry is in the body's rest coordinates.
typedef struct cz_fragment {
    int body;
    int serial;        // its id, were no fragment ever redrawn; chance goes by this
    cz_surface solid;  // closed; what is weighed, touched and cut
    cz_tetmesh mesh;   // its part of the proxy, which cracks may have cut finer
    cz_int_array tets; // for each tet of the mesh, the proxy's tet that it came from
    cz_memory memory;
    double volume, area;
    cz_shape *shape;
    cz_rigid_body rigid;
    bool alive;
    bool shown_dirty; // it is drawn as the artist made it, which is not its solid
    bool hidden;      // it is a patch of a figure, which only others touch and the cache never sees
    bool unbroken;    // it is one of the parts that its body began with
    int rigid_id;     // CZ_NOT_RIGID while it deforms
    cz_hold hold;
    double weakest;          // the least strength that regions give its tets; INFINITY without them
    double stress_per_force; // a bound, for forces anywhere on it whose sizes add up to 1 N
    double break_time;       // when it broke off, or lost more than a chip; NAN if it never has
    cz_cooldown cooldown;
    cz_load_watch watch;
    cz_soft_blow soft_blow;
    cz_strain strain;
} cz_fragment;

typedef struct cz_body_state {
    const cz_scene_body *settings;
    cz_world_body geometry;
    cz_material material;    // with the fragility applied
    cz_pose start;           // from rest coordinates to the world on frame 1
    double volume, size;     // unbroken; the size is the longest side
    cz_material_field field; // by the proxy's tets, as its regions make it
    double *paint_distances; // by the same: from a weak line, up to 1; NULL if there is none
    CZ_ARRAY(cz_constraint) constraints;
    CZ_ARRAY(cz_path) paths; // by track of its animation; none if it is static or not animated
    bool cued;               // its `break_frame` has come
    double measured_share;   // the highest stress bound of an impact that it was promoted for
} cz_body_state;

struct cz_world {
    const cz_scene *scene;
    cz_world_body *geometry; // by body
    CZ_ARRAY(cz_body_state) bodies;
    CZ_ARRAY(cz_fragment) fragments; // by id, which is also their id in the cache
    int redraws; // of those, how many took the place of another that was only drawn differently
    cz_rigid *rigid;
    cz_int_array rigid_owners;        // by rigid id: the fragment
    struct cz_deforming *deforming;   // the fragments that stay in finite elements
    struct cz_loading *loading;       // those that are solved statically
    struct cz_crusts *crusts;         // NULL if no body is one
    struct cz_figures *figures;       // the bodies that their files deform
    struct cz_drapery *drapery;       // all the cloth
    struct cz_structures *structures; // NULL if nothing is bonded
    struct cz_world_debris *debris;   // NULL until there is any
    struct cz_laminates *laminates;   // NULL until one has crazed
    double time;
    cz_cache_writer *cache;
    cz_world_report *report;
};

// Takes over the solid, and copies the listed tets of `mesh`. `sources` gives the proxy's tet for
// each of the mesh's, or is NULL for the proxy itself. The fragment is not yet in the world.
cz_fragment cz_fragment_create(const cz_world *world, int body, cz_surface solid,
                               const cz_tetmesh *mesh, const int *sources, const int *tets,
                               int tet_count);
void cz_fragment_free(cz_fragment *fragment);

// Takes over the fragment and makes it a rigid body, which is drawn as `shown`.
bool cz_world_add_fragment(cz_world *world, cz_fragment *fragment, int parent,
                           const cz_surface *shown, const cz_motion *motion, cz_task *task);
// Adds a fragment that only shows part of a deforming solid, and sets the record's id and birth.
bool cz_world_add_shown(cz_world *world, cz_fragment_record *record, cz_task *task);
// Hands all that a rigid fragment has to a child that is only drawn differently, and sets `id` to
// it. The rigid body stays the same one, with its contacts.
bool cz_world_redraw(cz_world *world, int *id, const cz_surface *shown, cz_task *task);
// Ends a fragment's life, but keeps its geometry.
void cz_world_retire_fragment(cz_world *world, int id);
void cz_world_remove_fragment(cz_world *world, int id);

static inline bool cz_fragment_is_rigid(const cz_fragment *fragment) {
    return fragment->alive && fragment->rigid_id != CZ_NOT_RIGID;
}
// For all that is left to chance as it breaks.
uint64_t cz_world_seed(const cz_world *world, int id);
// The mean edge of its tets.
static inline double cz_fragment_edge(const cz_fragment *fragment) {
    return cz_edge_for_volume(fragment->volume / fragment->tets.count);
}
static inline bool cz_fragment_has_constraint(const cz_fragment *fragment, int constraint) {
    return fragment->hold.constraints >> constraint & 1;
}
// Of a fragment that is rigid.
static inline cz_motion cz_world_motion(const cz_world *world, int id) {
    return cz_rigid_motion(world->rigid, world->fragments.data[id].rigid_id);
}
static inline cz_pose cz_world_pose(const cz_world *world, int id) {
    const cz_motion motion = cz_world_motion(world, id);
    return cz_motion_pose(&motion, world->fragments.data[id].rigid.centre);
}
// Whether nothing that hits the fragment, or CZ_FLOOR, moves it.
static inline bool cz_world_is_immovable(const cz_world *world, int id) {
    return id == CZ_FLOOR || world->fragments.data[id].hold.fast ||
           isinf(world->fragments.data[id].rigid.mass);
}
static inline const cz_body_state *cz_world_body_of(const cz_world *world, int id) {
    return &world->bodies.data[world->fragments.data[id].body];
}

// Whether the fragment has room for enough of the smallest pieces to be worth promoting.
bool cz_world_is_large_enough(const cz_world *world, int id);
// Of a piece that the body's tets may break into.
double cz_world_least_volume(const cz_body_state *body);
// See cz_material_field.
double cz_world_fineness(const cz_body_state *body);
// Of the rigid solver's body or CZ_FLOOR: the fragment or CZ_FLOOR.
static inline int cz_world_owner(const cz_world *world, int rigid_id) {
    return rigid_id == CZ_FLOOR ? CZ_FLOOR : world->rigid_owners.data[rigid_id];
}

// Adds a point mass to a frame's report. Heights count from `ground`.
void cz_report_point_mass(const cz_world *world, cz_vec3 ground, const cz_motion *motion,
                          double mass, cz_frame_report *frame);

cz_cut_options cz_world_cut_options(const cz_world *world, int id);
// The seed is the body's, so that a crack keeps its shape from one blow to the next.
cz_cut_options cz_world_lasting_cut_options(const cz_world *world, int body);
// Notes in the report that the body has come apart, unless it had before.
void cz_world_note_break(cz_world *world, int body);
// Puts "body NAME, frame N: " in front of the task's error, and returns false.
bool cz_world_blame(const cz_world *world, int body, cz_task *task);

#endif

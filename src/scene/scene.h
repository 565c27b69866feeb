// A shot as its scene file describes it, with every default filled in.
#ifndef CZ_SCENE_SCENE_H
#define CZ_SCENE_SCENE_H

#include "base/limits.h"
#include "geom/tiling.h"
#include "math/integrator.h"
#include "scene/field.h"
#include "scene/keyframes.h"
#include "scene/library.h"

typedef enum cz_solver {
    CZ_SOLVER_FEM,
    CZ_SOLVER_RIGID,
    CZ_SOLVER_STATIC,
    CZ_SOLVER_SHATTER,
    CZ_SOLVER_CRUST,
    CZ_SOLVER_CLOTH
} cz_solver;
typedef enum cz_deform { CZ_DEFORM_AUTO, CZ_DEFORM_ALWAYS } cz_deform;
typedef enum cz_release { CZ_RELEASE_CONTACT, CZ_RELEASE_FRAME, CZ_RELEASE_NEVER } cz_release;
typedef enum cz_up_axis { CZ_UP_Y, CZ_UP_Z } cz_up_axis;
typedef enum cz_primitive {
    CZ_PRIMITIVE_BOX,
    CZ_PRIMITIVE_SPHERE,
    CZ_PRIMITIVE_CYLINDER,
    CZ_PRIMITIVE_SHEET
} cz_primitive;

#define CZ_VERTEX_COLORS "colors"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, grouped by meaning
typedef struct cz_scene_body {
    char *name;
    cz_solver solver;
    cz_material material;
    cz_deform deform;
    int remesh;    // 0 or 1; CZ_UNSET leaves it to the material
    cz_vec3 grain; // in the model's coordinates; NAN if not given
    bool exported;

    char *model;        // a path; NULL for a primitive
    cz_primitive shape; // these two are unset for a model
    cz_vec3 dimensions;
    double size, scale; // one of the two is NAN
    cz_up_axis up;
    int tets;         // CZ_UNSET once a tet mesh file has given its own
    double thickness; // NAN gives one only where it is needed; INFINITY, `none`, never

    cz_vec3 rotation; // degrees about X, then Y, then Z
    cz_vec3 position; // of the model's origin
    double drop;      // height of the lowest point above the floor; NAN keeps `position`
    cz_vec3 velocity;
    cz_vec3 spin;      // degrees per second, about the centre of mass
    cz_keyframes keys; // if there are any, the first is on frame 1
    cz_interpolation interpolation;
    bool animation; // play that of its file
    cz_release release;
    int release_frame;
    bool crumbles; // a [crumble] names it

    double fragility;
    char *cracks;       // the folder of an approved bake, or NULL
    char *strength_map; // a path, CZ_VERTEX_COLORS or NULL
    double min_piece;   // share of the body's volume
    // These two follow from the model.
    double wall;       // its mean thickness if it is a brittle shell; else 0
    double shell_tets; // what a shell gets by default
    double roughness;
    double debris; // the amount of chips, grit and dust
    bool laminate;
    double prestress;        // as a share of the tensile strength
    bool hairlines;          // show the cracks that separate nothing
    int pieces, break_frame; // CZ_UNSET if not given
    cz_vec3 break_point;     // in the world on frame 1; NAN if not given

    int cells, shrink_frames; // CZ_UNSET if not given
    double shrink;            // of a crust; negative if it swells
    cz_tiling lattice;

    double stretch, bend, area_density, tear; // NAN unless it is cloth

    double rebar,
        rebar_diameter; // the spacing and the diameter of its bars; INFINITY and NAN for none
    cz_material steel;  // of those
    bool in_units;      // a bond joins its own parts, which so stay separate even where they touch

    char *material_name, *release_text;
    const cz_ini_section *source; // what the user gave, and where
} cz_scene_body;

static inline bool cz_body_is_reinforced(const cz_scene_body *body) {
    return isfinite(body->rebar);
}

// Part of a body, picked by its place in the world on frame 1. What was not given is NAN or NULL.
typedef struct cz_scene_region {
    char *name;
    int body;
    cz_primitive shape; // a box or a sphere
    cz_vec3 position, rotation, dimensions;
    char *model; // a path, in place of a shape
    double scale;
    const struct cz_zone_mesh *mesh; // of that model, once it is loaded; borrowed

    bool pin, follow;
    cz_vec3 velocity, spin; // degrees per second, about the region's centre
    cz_vec3 axes;           // 1 on each that it holds, else 0
    cz_vec3 traction;
    double start, ramp, stop; // `stop` may be INFINITY
    double strength;
    cz_material material; // if it has a `material_name`

    char *body_name, *axes_text, *material_name;
    const cz_ini_section *source;
} cz_scene_region;

static inline bool cz_region_is_driven(const cz_scene_region *region) {
    return cz_is_finite(region->velocity) || cz_is_finite(region->spin);
}

static inline bool cz_region_holds(const cz_scene_region *region) {
    return region->pin || region->follow || cz_region_is_driven(region);
}

typedef struct cz_scene_blast {
    char *name;
    cz_vec3 position;
    int frame;
    double speed, radius; // a radius of NAN takes in the nearest body
} cz_scene_blast;

typedef struct cz_frame_span {
    int first, last;
} cz_frame_span;

typedef struct cz_scene_crumble {
    char *name;
    int body;
    cz_vec3 from, to; // in the world on frame 1; NAN for the ends of the body's longest side
    cz_frame_span frames;
    char *body_name, *frames_text;
} cz_scene_crumble;

typedef enum cz_force_kind {
    CZ_FORCE_WIND,
    CZ_FORCE_RADIAL,
    CZ_FORCE_VORTEX,
    CZ_FORCE_TURBULENCE
} cz_force_kind;

typedef struct cz_scene_force {
    char *name;
    cz_force_kind kind;
    double strength; // m/s^2
    cz_vec3 position, direction;
    double radius; // may be INFINITY
    cz_frame_span frames;
    char *frames_text;
} cz_scene_force;

// Joins its bodies wherever they touch or nearly touch on frame 1.
typedef struct cz_scene_bond {
    char *name;
    cz_int_array bodies;
    bool has_floor;
    cz_material material;

    char *body_names, *material_name;
} cz_scene_bond;

bool cz_bond_has_body(const cz_scene_bond *bond, int body);
static inline bool cz_bond_joins_parts(const cz_scene_bond *bond) {
    return bond->bodies.count == 1 && !bond->has_floor;
}

typedef struct cz_scene_camera {
    bool placed; // false: the preview frames the action itself
    cz_vec3 position, target;
    double fov; // vertical, degrees
} cz_scene_camera;

typedef struct cz_scene {
    char *name;
    double fps;
    int frames;
    cz_vec3 gravity;
    double floor; // height; NAN if there is none
    cz_vec3 wind;
    double gust;
    int seed;
    cz_integrator integrator;
    CZ_ARRAY(cz_scene_body) bodies;
    CZ_ARRAY(cz_scene_region) regions;
    CZ_ARRAY(cz_scene_blast) blasts;
    CZ_ARRAY(cz_scene_crumble) crumbles;
    CZ_ARRAY(cz_scene_force) forces;
    CZ_ARRAY(cz_scene_bond) bonds;
    cz_scene_camera camera;

    char *materials; // the path of a further library, or NULL
    cz_library library;
    cz_ini document;
    const cz_ini_section *source; // of [scene]
} cz_scene;

// Both fill the empty `scene`, which must be freed either way. `settings` may be NULL, or ends with
// NULL; each is "scene.KEY=VALUE", "body.NAME.KEY=VALUE" and so on, or "KEY=VALUE" for the scene or
// its only body, and wins over the file and over the settings before it.
bool cz_scene_read(const char *path, const char *const *settings, cz_scene *scene, cz_task *task);
// A scene of one body, named after the file.
bool cz_scene_of_model(const char *path, const char *const *settings, cz_scene *scene,
                       cz_task *task);
// Completes a scene of which the caller has filled only the document; `name` stands for its file.
// The bodies listed in `with_mesh` need no model, since the caller has one for them.
bool cz_scene_of_document(const char *name, const cz_text_array *with_mesh,
                          const char *const *settings, cz_scene *scene, cz_task *task);
void cz_scene_free(cz_scene *scene);

// Whether the path's ending is that of a scene file.
bool cz_is_scene_file(const char *path);
// Appends a scene file with every value that the scene uses, its materials' too.
void cz_scene_write(const cz_scene *scene, cz_bytes *file);

// The frame on which a crust reaches its `shrink`.
static inline int cz_shrink_frames(const cz_scene *scene, const cz_scene_body *body) {
    return body->shrink_frames == CZ_UNSET ? cz_max_int(scene->frames, 2) : body->shrink_frames;
}

// In a cache, each body's bars are a body of their own, after those of the scene. This is its
// index; for one past the last body, it is the number of all.
int cz_rebar_record(const cz_scene *scene, int body);
// The first bond that names a body which is not static, or NULL. Such a body's mortar has a record,
// after those of the films.
const cz_scene_bond *cz_bond_of(const cz_scene *scene, int body);
int cz_mortar_record(const cz_scene *scene, int body);

const char *cz_solver_name(cz_solver solver);
// Whether it breaks solids, and so needs a proxy.
static inline bool cz_solver_breaks(cz_solver solver) {
    return solver == CZ_SOLVER_FEM || solver == CZ_SOLVER_SHATTER;
}

#endif

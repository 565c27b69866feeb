// Every key of a scene file. To add one, add a member to its struct, a row here and a line to
// docs/reference/scene.md. Ranges are wide: they are there to catch slips of sign and unit.
#include "scene/keys.h"

#include "base/suggest.h"
#include "scene/scene.h"

#include <limits.h>
#include <strings.h>

#define ROW(name, kind, member, ...)                                                               \
    { .key = (name), .type = CZ_FIELD_##kind, .offset = offsetof(RECORD, member), __VA_ARGS__ }
#define RANGE(least, most) .low = (least), .high = (most)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define LENGTH RANGE(1e-6, 1e6), .unit = "metres"
#define PLACE RANGE(-1e6, 1e6), .unit = "metres"
#define SHARE RANGE(0, 1)
#define THOUSANDS .in_thousands = true

// In the order of their enums.
static const char *const SOLVERS[] = {"fem", "rigid", "static", "shatter", "crust", "cloth", NULL};
static const char *const SHAPES[] = {"box", "sphere", "cylinder", "sheet", NULL};
static const char *const INTEGRATORS[] = {"verlet", "euler", "rk4", NULL};
static const char *const DEFORMS[] = {"auto", "always", NULL};
static const char *const NO_YES[] = {"no", "yes", NULL};
static const char *const LATTICES[] = {"voronoi", "hex", "square", NULL};
static const char *const INTERPOLATIONS[] = {"linear", "smooth", NULL};
static const char *const UP_AXES[] = {"y", "z", NULL};

#define RECORD cz_scene
static const cz_field SCENE_FIELDS[] = {
    ROW("name", TEXT, name, .made_up = true),
    ROW("fps", NUMBER, fps, .fallback = "24", RANGE(0.1, 1e9), .unit = "frames a second"),
    ROW("frames", WHOLE, frames, .fallback = "48", RANGE(1, CZ_MOST_FRAMES)),
    ROW("gravity", VECTOR, gravity, .fallback = "0 -9.81 0", RANGE(-1e4, 1e4), .unit = "m/s^2"),
    ROW("floor", NUMBER, floor, .fallback = "0", PLACE, .none = NAN),
    ROW("seed", WHOLE, seed, .fallback = "1", RANGE(0, INT_MAX)),
    ROW("materials", PATH, materials, .fallback = NULL),
    ROW("integrator", WORD, integrator, .fallback = "verlet", .words = INTEGRATORS),
    ROW("wind", VECTOR, wind, .fallback = "0 0 0", RANGE(-200, 200), .unit = "m/s"),
    ROW("gust", NUMBER, gust, .fallback = "0", RANGE(0, 2)),
};
#undef RECORD

#define RECORD cz_scene_body
static const cz_field BODY_FIELDS[] = {
    ROW("model", PATH, model, .numbered = true, .rivals = {"shape", "dimensions"}),
    ROW("shape", WORD, shape, .words = SHAPES, .rivals = {"model"}),
    ROW("dimensions", VECTOR, dimensions, RANGE(0, 1e6), .unit = "metres", .rivals = {"model"}),
    ROW("size", NUMBER, size, LENGTH, .rivals = {"scale"}),
    ROW("scale", NUMBER, scale, .fallback = "1", RANGE(1e-9, 1e9), .rivals = {"size"}),
    ROW("up", WORD, up, .fallback = "y", .words = UP_AXES),
    ROW("thickness", NUMBER, thickness, LENGTH, .none = INFINITY),
    ROW("tets", WHOLE, tets, .fallback = "20000", RANGE(20, CZ_MOST_TETS)),

    // As wide as a key's, since the first key becomes the rotation.
    ROW("rotation", VECTOR, rotation, .fallback = "0 0 0", RANGE(-1e6, 1e6), .unit = "degrees"),
    ROW("position", VECTOR, position, .fallback = "0 0 0", PLACE),
    ROW("drop", NUMBER, drop, RANGE(0, 1e4), .unit = "metres"),
    ROW("velocity", VECTOR, velocity, .fallback = "0 0 0", RANGE(-1e4, 1e4), .unit = "m/s"),
    ROW("spin", VECTOR, spin, .fallback = "0 0 0", RANGE(-1e6, 1e6), .unit = "degrees a second"),

    ROW("material", TEXT, material_name, .fallback = "ceramic"),
    ROW("solver", WORD, solver, .fallback = "fem", .words = SOLVERS),
    ROW("deform", WORD, deform, .fallback = "auto", .words = DEFORMS),
    ROW("remesh", WORD, remesh, .words = NO_YES),
    ROW("grain", VECTOR, grain, RANGE(-1e6, 1e6)),
    ROW("hairlines", SWITCH, hairlines, .fallback = "yes"),
    ROW("export", SWITCH, exported, .fallback = "yes"),
    ROW("fragility", NUMBER, fragility, .fallback = "1", RANGE(1e-3, 1e3)),
    ROW("strength_map", PATH, strength_map, .words = WORDS(CZ_VERTEX_COLORS)),
    ROW("min_piece", NUMBER, min_piece, .fallback = "0.002", RANGE(0, 0.5)),
    ROW("roughness", NUMBER, roughness, RANGE(0, 2)),
    ROW("debris", NUMBER, debris, .fallback = "1", RANGE(0, 10)),
    ROW("prestress", NUMBER, prestress, .fallback = "0", SHARE),
    ROW("laminate", SWITCH, laminate, .fallback = "no"),
    ROW("rebar", NUMBER, rebar, .fallback = "none", LENGTH, .none = INFINITY),
    ROW("rebar_diameter", NUMBER, rebar_diameter, LENGTH),
    ROW("pieces", WHOLE, pieces, RANGE(2, CZ_MOST_PIECES)),
    ROW("cracks", PATH, cracks, .folder = true),
    ROW("break_frame", WHOLE, break_frame, RANGE(2, CZ_MOST_FRAMES)),
    ROW("break_point", VECTOR, break_point, PLACE),
    ROW("key.FRAME", KEYS, keys, .fallback = NULL),
    ROW("interpolation", WORD, interpolation, .fallback = "linear", .words = INTERPOLATIONS),
    ROW("animation", SWITCH, animation, .fallback = "yes"),
    ROW("release", TEXT, release_text, .fallback = "contact"),

    ROW("cells", WHOLE, cells, RANGE(4, CZ_MOST_CRUST_CELLS)),
    ROW("shrink", NUMBER, shrink, RANGE(-0.5, 0.5)),
    ROW("shrink_frames", WHOLE, shrink_frames, RANGE(2, CZ_MOST_FRAMES)),
    ROW("lattice", WORD, lattice, .words = LATTICES),
    ROW("stretch", NUMBER, stretch, RANGE(1e-4, 1)),
    ROW("bend", NUMBER, bend, RANGE(0, 10), .unit = "metres"),
    ROW("area_density", NUMBER, area_density, RANGE(1e-3, 100), .unit = "kg/m^2"),
    ROW("tear", NUMBER, tear, RANGE(1e-3, 20), .none = INFINITY),
};
#undef RECORD

#define RECORD cz_scene_region
static const cz_field REGION_FIELDS[] = {
    ROW("body", TEXT, body_name, .fallback = NULL),
    ROW("model", PATH, model, .rivals = {"shape", "dimensions"}),
    ROW("scale", NUMBER, scale, RANGE(1e-9, 1e9)),
    ROW("shape", WORD, shape, .fallback = "box", .words = WORDS("box", "sphere"),
        .rivals = {"model"}),
    ROW("position", VECTOR, position, .fallback = "0 0 0", PLACE),
    ROW("rotation", VECTOR, rotation, .fallback = "0 0 0", RANGE(-3600, 3600), .unit = "degrees"),
    ROW("dimensions", VECTOR, dimensions, RANGE(0, 1e6), .unit = "metres", .rivals = {"model"}),

    ROW("pin", SWITCH, pin, .fallback = "no"),
    ROW("follow", SWITCH, follow, .fallback = "no"),
    ROW("velocity", VECTOR, velocity, RANGE(-1e4, 1e4), .unit = "m/s"),
    ROW("spin", VECTOR, spin, RANGE(-1e8, 1e8), .unit = "degrees a second"),
    ROW("axes", TEXT, axes_text, .fallback = NULL),
    ROW("traction", VECTOR, traction, RANGE(-1e12, 1e12), .unit = "pascals"),
    ROW("start", NUMBER, start, .fallback = "0", RANGE(0, 1e6), .unit = "seconds"),
    ROW("ramp", NUMBER, ramp, .fallback = "0", RANGE(0, 1e6), .unit = "seconds"),
    ROW("stop", NUMBER, stop, .fallback = "none", RANGE(0, 1e6), .unit = "seconds",
        .none = INFINITY),

    ROW("strength", NUMBER, strength, RANGE(1e-3, 1e6)),
    ROW("material", TEXT, material_name, .fallback = NULL),
};
#undef RECORD

#define RECORD cz_scene_blast
static const cz_field BLAST_FIELDS[] = {
    ROW("position", VECTOR, position, PLACE),
    ROW("frame", WHOLE, frame, .fallback = "2", RANGE(1, CZ_MOST_FRAMES)),
    ROW("speed", NUMBER, speed, .fallback = "5", RANGE(1e-3, 1e3), .unit = "m/s"),
    ROW("radius", NUMBER, radius, LENGTH),
};
#undef RECORD

#define RECORD cz_scene_crumble
static const cz_field CRUMBLE_FIELDS[] = {
    ROW("body", TEXT, body_name, .fallback = NULL),
    ROW("from", VECTOR, from, PLACE),
    ROW("to", VECTOR, to, PLACE),
    ROW("frames", TEXT, frames_text, .fallback = NULL),
};
#undef RECORD

#define RECORD cz_scene_force
static const cz_field FORCE_FIELDS[] = {
    ROW("kind", WORD, kind, .fallback = "wind",
        .words = WORDS("wind", "radial", "vortex", "turbulence")),
    ROW("strength", NUMBER, strength, .fallback = "10", RANGE(-1e4, 1e4), .unit = "m/s^2"),
    ROW("position", VECTOR, position, .fallback = "0 0 0", PLACE),
    ROW("direction", VECTOR, direction, RANGE(-1e6, 1e6)),
    ROW("radius", NUMBER, radius, .fallback = "none", LENGTH, .none = INFINITY),
    ROW("frames", TEXT, frames_text, .fallback = NULL),
};
#undef RECORD

#define RECORD cz_scene_bond
static const cz_field BOND_FIELDS[] = {
    ROW("bodies", TEXT, body_names, .fallback = NULL),
    ROW("material", TEXT, material_name, .fallback = "mortar"),
};
#undef RECORD

#define RECORD cz_recipe
static const cz_field MATERIAL_FIELDS[] = {
    ROW("base", TEXT, base, .fallback = NULL),
    ROW("density", NUMBER, values.density, RANGE(0.1, 1e5), .unit = "kg/m^3", THOUSANDS),
    ROW("young", NUMBER, young, RANGE(1e3, 1e13), .unit = "pascals", .rivals = {"lambda", "mu"}),
    ROW("poisson", NUMBER, poisson, .fallback = "0.25", RANGE(0, 0.499),
        .rivals = {"lambda", "mu"}),
    ROW("lambda", NUMBER, values.lambda, RANGE(0, 1e14), .unit = "pascals", THOUSANDS,
        .rivals = {"young", "poisson"}),
    ROW("mu", NUMBER, values.mu, RANGE(100, 1e13), .unit = "pascals", THOUSANDS,
        .rivals = {"young", "poisson"}),
    ROW("damping", NUMBER, damping, RANGE(0, 1), .unit = "seconds", .rivals = {"phi", "psi"}),
    ROW("phi", NUMBER, values.phi, RANGE(0, 1e12), .unit = "Pa s", THOUSANDS,
        .rivals = {"damping"}),
    ROW("psi", NUMBER, values.psi, RANGE(0, 1e12), .unit = "Pa s", THOUSANDS,
        .rivals = {"damping"}),

    ROW("tensile_strength", NUMBER, values.tensile_strength, .fallback = "none", RANGE(100, 1e12),
        .unit = "pascals", THOUSANDS, .none = INFINITY),
    ROW("toughness", NUMBER, values.toughness, RANGE(1, 1e12), .unit = "Pa sqrt(m)", THOUSANDS),
    ROW("crushing_ratio", NUMBER, values.crushing_ratio, RANGE(0.01, 1e4)),
    ROW("yield_strain", NUMBER, values.yield_strain, .fallback = "0", SHARE),
    ROW("plastic_limit", NUMBER, values.plastic_limit, .fallback = "0", RANGE(0, 10)),
    ROW("hardening", NUMBER, values.hardening, .fallback = "0", RANGE(0, 20)),
    ROW("tear_strain", NUMBER, values.tear_strain, .fallback = "none", RANGE(1e-4, 20),
        .none = INFINITY),
    ROW("residual", NUMBER, values.residual, .fallback = "0.5", SHARE),
    ROW("anisotropy", NUMBER, values.anisotropy, .fallback = "1", RANGE(1, 1000)),
    ROW("stiffness_ratio", NUMBER, values.stiffness_ratio, .fallback = "1", RANGE(1, 100)),

    ROW("friction", NUMBER, values.friction, .fallback = "0.5", RANGE(0, 10)),
    ROW("static_friction", NUMBER, values.static_friction, .fallback = "0.6", RANGE(0, 10)),
    ROW("restitution", NUMBER, values.restitution, .fallback = "0.2", SHARE),
    ROW("roughness", NUMBER, values.roughness, .fallback = "0.3", RANGE(0, 2)),

    ROW("color", VECTOR, values.color, .fallback = "0.7 0.7 0.7", SHARE),
    ROW("crack_color", VECTOR, values.crack_color, .fallback = "0.85 0.45 0.25", SHARE),
    ROW("specular", NUMBER, values.specular, .fallback = "0.2", SHARE),
    ROW("shininess", NUMBER, values.shininess, .fallback = "30", RANGE(0, 1000)),
    ROW("opacity", NUMBER, values.opacity, .fallback = "1", SHARE),
    ROW("ior", NUMBER, values.ior, .fallback = "1.5", RANGE(1, 4)),
    ROW("metalness", NUMBER, values.metalness, .fallback = "0", SHARE),
};
#undef RECORD

#define RECORD cz_scene_camera
static const cz_field CAMERA_FIELDS[] = {
    ROW("position", VECTOR, position, PLACE),
    ROW("target", VECTOR, target, PLACE),
    ROW("fov", NUMBER, fov, .fallback = "35", RANGE(1, 170), .unit = "degrees"),
};
#undef RECORD

#define FIELDS(rows) .fields = (rows), .count = CZ_COUNT_OF(rows)
const cz_field_table CZ_SCENE_KEYS = {.kind = "scene", FIELDS(SCENE_FIELDS)};
const cz_field_table CZ_BODY_KEYS = {.kind = "body", .named = true, FIELDS(BODY_FIELDS)};
const cz_field_table CZ_REGION_KEYS = {.kind = "region", .named = true, FIELDS(REGION_FIELDS)};
const cz_field_table CZ_BLAST_KEYS = {.kind = "blast", .named = true, FIELDS(BLAST_FIELDS)};
const cz_field_table CZ_CRUMBLE_KEYS = {.kind = "crumble", .named = true, FIELDS(CRUMBLE_FIELDS)};
const cz_field_table CZ_FORCE_KEYS = {.kind = "force", .named = true, FIELDS(FORCE_FIELDS)};
const cz_field_table CZ_BOND_KEYS = {.kind = "bond", .named = true, FIELDS(BOND_FIELDS)};
const cz_field_table CZ_MATERIAL_KEYS = {
    .kind = "material", .named = true, FIELDS(MATERIAL_FIELDS)};
const cz_field_table CZ_CAMERA_KEYS = {.kind = "camera", FIELDS(CAMERA_FIELDS)};

static const cz_field_table *const TABLES[] = {&CZ_SCENE_KEYS,   &CZ_BODY_KEYS,   &CZ_MATERIAL_KEYS,
                                               &CZ_CAMERA_KEYS,  &CZ_REGION_KEYS, &CZ_BLAST_KEYS,
                                               &CZ_CRUMBLE_KEYS, &CZ_FORCE_KEYS,  &CZ_BOND_KEYS};

const cz_field_table *cz_keys_of_kind(const char *kind, cz_origin origin, cz_task *task) {
    cz_suggestion suggestion = {.typed = kind};
    for (int i = 0; i < CZ_COUNT_OF(TABLES); i++) {
        if (strcasecmp(TABLES[i]->kind, kind) == 0)
            return TABLES[i];
        cz_suggest(&suggestion, TABLES[i]->kind);
    }
    cz_set_error_at(task, origin, "there is no section [%s]; the nearest is [%s]", kind,
                    suggestion.best);
    return NULL;
}

bool cz_check_keys_belong(const cz_field_table *table, const cz_ini_section *section,
                          cz_task *task) {
    for (int i = 0; i < section->entries.count; i++) {
        const cz_ini_entry *entry = &section->entries.data[i];
        for (int t = 0; t < CZ_COUNT_OF(TABLES) && !cz_find_field(table, entry->key); t++)
            if (cz_find_field(TABLES[t], entry->key))
                return cz_fail_at(task, entry->origin,
                                  "'%s' belongs under [%s%s], not [%s]; move it there", entry->key,
                                  TABLES[t]->kind, TABLES[t]->named ? " NAME" : "", table->kind);
    }
    return true;
}

const char *cz_solver_name(cz_solver solver) {
    return SOLVERS[solver];
}

// The rates were fitted to the examples and to random shots on one machine; docs/speed.md gives
// their error. Nothing here foresees whether or when a body breaks, so each is taken to break soon.
#include "api/estimate.h"

#include "cloth/constants.h"
#include "export/formats.h"
#include "material/tempering.h"
#include "material/tuning.h"
#include "record/crusts.h"
#include "scene/safety_glass.h"

// What a kind of body costs for each of its tets or cells.
typedef struct rates {
    double set_up, step; // seconds
    double memory;       // bytes
} rates;

// A stiff body's step stands also for the later breaks and the cutting that follow from it.
static const rates STIFF = {20e-6, 27e-9, 1300}, SOFT = {30e-6, 60e-9, 3000},
                   DUCTILE = {30e-6, 95e-9, 3000}, SHEET = {30e-6, 140e-9, 15000},
                   CRUST = {100e-6, 3e-6, 5000}, CLOTH = {10e-6, 150e-9, 2200};
static const double PROGRAM_MEMORY = 6e6;

// The fracture events of a body have this many steps if it has the second number of tets along it.
// They grow only by this power of that, since a bulky body's blow lasts for more transits.
static const double EVENT_STEPS = 7000, USUAL_LENGTH = 30, LENGTH_POWER = 0.3;
// A blow that aims at `pieces` is tried about this many times.
static const double AIMED_TRIES = 3;
// A dent is followed for this many transits of a wave after the blow, and a press for this many.
static const double SETTLING_TRANSITS = 10, PRESS_TRANSITS = 80;
// A step lasts this share of the time that a wave takes over a tet's edge.
static const double STEP_SHARE = 0.17;
// Without `pieces`, a piece is on average so many times the smallest. Slow loads part a body in
// few.
static const double MEAN_PIECE = 8, LOADED_PIECES = 4;
// That holds up to this size in metres. A larger body has more, by the root of its size.
static const double SMALL_BODY = 0.3, MOST_GROWTH = 4;
// Debris costs this many seconds for each piece and second, until it lies still.
static const double DEBRIS_RATE = 8e-3, DEBRIS_SECONDS = 4, CUT_SECONDS = 6e-3;
// The same for each brick or plank of a structure, and its memory for contacts and joints. Both
// grow with the depth of the heap, as the square of the count up to this many.
static const double UNIT_RATE = 4.5e-3, UNIT_MEMORY = 140e3, FULL_HEAP = 6000;
static const double DIE_TRIANGLES = 20; // of tempered glass
// The triangles of cracks, over tets^(2/3) pieces^(1/3); of a skin that bends, over its area in
// square edges; and of a crust's cell.
static const double CRACK_TRIANGLES = 7, BENDING_TRIANGLES = 8, CRUST_TRIANGLES = 6;
static const double CHIP_TRIANGLES = 35000; // of a body, with their scars
// For each triangle that is shown: to cut it and hold it, and to store it once.
static const double TRIANGLE_SECONDS = 10e-6, TRIANGLE_MEMORY = 500, TRIANGLE_DISK = 200;
// For each frame: of a triangle that bends, of a piece, and of the file.
static const double BEND_DISK = 40, PIECE_DISK = 400, FILE_DISK = 1000;

// For each triangle and frame.
static const struct {
    double seconds, disk;
    bool holds_rigid_once;
} FORMAT_RATES[CZ_SEQUENCE_KINDS] = {[CZ_SEQUENCE_OBJ] = {0.25e-6, 100, false},
                                     [CZ_SEQUENCE_PLY] = {0.15e-6, 50, false},
                                     [CZ_SEQUENCE_GLB] = {0.3e-6, 25, true},
                                     [CZ_SEQUENCE_USDA] = {0.3e-6, 55, true},
                                     [CZ_SEQUENCE_DUST] = {0.01e-6, 2, false}};

// The counts of one body, and its solver's cost.
typedef struct workload {
    double triangles, unbroken_triangles, pieces, units;
    bool bends;
    double set_up, stepping, memory;
} workload;

static void add_elements(workload *load, rates kind, double count, double steps) {
    load->set_up += count * kind.set_up;
    load->stepping += count * steps * kind.step;
    load->memory += count * kind.memory;
}

static bool is_loaded(const cz_scene *scene, const cz_scene_body *body) {
    for (int i = 0; i < scene->regions.count; i++) {
        const cz_scene_region *region = &scene->regions.data[i];
        if (&scene->bodies.data[region->body] == body &&
            (cz_region_is_driven(region) || cz_is_finite(region->traction)))
            return true;
    }
    return false;
}

// The signed volume of an open skin can be anything, so it is kept within what is likely.
static double likely_volume(const cz_surface *skin) {
    const cz_vec3 sides = cz_box_size(cz_surface_bounds(skin));
    const double area = cz_surface_area(skin), thinnest = 1e-3 * area * sqrt(area);
    return cz_max(
        cz_min(fabs(cz_surface_mass_properties(skin).volume), sides.x * sides.y * sides.z),
        thinnest);
}

static double likely_mass(const cz_scene_body *body, const cz_loaded_body *loaded) {
    return body->material.density * likely_volume(&loaded->model.skin);
}

// A blow lasts while the flow stress stops the body itself, and the heaviest that is thrown at it.
static double dent_transits(const cz_scene *scene, const cz_loaded_body *bodies, int index) {
    const cz_scene_body *body = &scene->bodies.data[index];
    double heaviest = 0;
    bool pressed = is_loaded(scene, body);
    for (int i = 0; i < scene->bodies.count; i++) {
        const cz_scene_body *other = &scene->bodies.data[i];
        pressed |= other->keys.count + bodies[i].animation.tracks.count > 0;
        if (i != index && (cz_length(other->velocity) > 0 || other->drop > 0))
            heaviest = cz_max(heaviest, likely_mass(other, &bodies[i]));
    }
    return SETTLING_TRANSITS + cz_max(pressed * PRESS_TRANSITS,
                                      sqrt((1 + heaviest / likely_mass(body, &bodies[index])) /
                                           body->material.yield_strain));
}

static void add_solid(workload *load, const cz_scene *scene, const cz_loaded_body *bodies,
                      int index) {
    const cz_scene_body *body = &scene->bodies.data[index];
    const cz_loaded_body *loaded = &bodies[index];
    const cz_surface *skin = &loaded->model.skin;
    const double tets = loaded->proxy.tets.count ? loaded->proxy.tets.count : body->tets,
                 edge = cz_edge_for_volume(likely_volume(skin) / tets),
                 length = cz_box_longest_side(cz_surface_bounds(skin)) / edge,
                 duration = (scene->frames - 1) / scene->fps,
                 all_steps = duration * cz_material_wave_speed(&body->material) / STEP_SHARE / edge;
    const bool fem = body->solver == CZ_SOLVER_FEM,
               soft = body->deform == CZ_DEFORM_ALWAYS || cz_material_is_soft(&body->material);
    if (fem && (soft || cz_material_is_ductile(&body->material))) {
        const bool sheet = 2 * likely_volume(skin) / cz_surface_area(skin) < edge / 2;
        add_elements(
            load,
            soft    ? SOFT
            : sheet ? SHEET
                    : DUCTILE,
            tets,
            soft ? all_steps
                 : cz_min(all_steps, dent_transits(scene, bodies, index) * length / STEP_SHARE));
        load->triangles += BENDING_TRIANGLES * cz_surface_area(skin) / cz_square(edge);
        load->bends = soft;
        load->unbroken_triangles = soft ? load->triangles : load->unbroken_triangles;
        return;
    }
    const double tries = body->pieces != CZ_UNSET ? AIMED_TRIES : 1;
    add_elements(load, STIFF, tets,
                 fem ? tries * EVENT_STEPS * pow(length / USUAL_LENGTH, LENGTH_POWER) : 0);
    if (cz_body_dices(body)) {
        load->pieces =
            cz_dice_density(&body->material, body->prestress) * cz_surface_area(skin) / 2;
        load->triangles += DIE_TRIANGLES * load->pieces;
        return;
    }
    const double growth = cz_clamp(sqrt(length * edge / SMALL_BODY), 1, MOST_GROWTH);
    load->pieces = body->pieces != CZ_UNSET ? body->pieces
                   : is_loaded(scene, body)
                       ? LOADED_PIECES
                       : growth / (MEAN_PIECE * cz_max(body->min_piece, 4 / tets));
    load->triangles +=
        CRACK_TRIANGLES * cbrt(tets * tets * load->pieces) + CHIP_TRIANGLES * body->debris;
    load->stepping += load->pieces * (CUT_SECONDS + DEBRIS_RATE * cz_min(duration, DEBRIS_SECONDS));
}

static int count_units(const cz_surface *skin) {
    int *labels = cz_new(int, skin->triangles.count);
    const int units = cz_surface_shells(skin, labels);
    free(labels);
    return units;
}

// A pull crosses a cell in each step, at the speed that `stretch` gives it or at a brisk one.
static void add_cloth(workload *load, const cz_scene *scene, const cz_scene_body *body,
                      const cz_surface *skin) {
    const double cells = cz_max(body->cells, load->triangles / 2),
                 size = cz_box_longest_side(cz_surface_bounds(skin)),
                 speed =
                     cz_max(CZ_CLOTH_BRISK_SPEED, sqrt(CZ_EARTH_GRAVITY * size / body->stretch)),
                 spacing = sqrt(cz_surface_area(skin) / cells);
    add_elements(load, CLOTH, cells,
                 spacing > 0 ? (scene->frames - 1) / scene->fps * speed / spacing : 0);
    load->triangles = load->unbroken_triangles = 2 * cells;
    load->bends = true;
}

static workload weigh_body(const cz_scene *scene, const cz_loaded_body *bodies, int index) {
    const cz_scene_body *body = &scene->bodies.data[index];
    const cz_surface *skin = &bodies[index].model.skin;
    workload load = {.pieces = 1};
    load.triangles = load.unbroken_triangles = skin->triangles.count;
    if (cz_solver_breaks(body->solver))
        add_solid(&load, scene, bodies, index);
    load.units = body->in_units ? count_units(skin) : 0;
    load.pieces += load.units;
    if (body->solver == CZ_SOLVER_CLOTH)
        add_cloth(&load, scene, body, skin);
    if (body->solver == CZ_SOLVER_CRUST) {
        const double cells = cz_crust_cell_count(body, cz_surface_area(skin));
        add_elements(&load, CRUST, cells, cz_min_int(cz_shrink_frames(scene, body), scene->frames));
        load.triangles = 2 * load.triangles + CRUST_TRIANGLES * cells;
        load.bends = true;
    }
    return load;
}

static void add_frames(cz_cost *cost, const workload *load, double disk_per_triangle) {
    cost->disk += load->triangles * disk_per_triangle;
    cost->unbroken_disk += load->unbroken_triangles * disk_per_triangle;
}

static void add_export(cz_cost *cost, const workload *load, int frames, const bool *formats) {
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++) {
        const bool once = FORMAT_RATES[kind].holds_rigid_once && !load->bends;
        const int copies = formats[kind] * (once ? 1 : frames);
        cost->export_seconds += copies * load->triangles * FORMAT_RATES[kind].seconds;
        add_frames(cost, load, copies * FORMAT_RATES[kind].disk);
    }
}

cz_cost cz_estimate_bake(const cz_scene *scene, const cz_loaded_body *bodies,
                         const cz_export_request *request, int frames_done) {
    bool formats[CZ_SEQUENCE_KINDS] = {0};
    cz_export_formats(request, formats);
    const int left = scene->frames - frames_done;
    cz_cost cost = {.memory = PROGRAM_MEMORY, .disk = left * FILE_DISK};
    double units = 0;
    for (int i = 0; i < scene->bodies.count; i++) {
        const cz_scene_body *body = &scene->bodies.data[i];
        const workload load = weigh_body(scene, bodies, i);
        units += load.units;
        const bool solid = body->solver != CZ_SOLVER_CRUST && body->solver != CZ_SOLVER_CLOTH;
        const int bending = body->solver == CZ_SOLVER_CRUST
                                ? cz_clamp(cz_shrink_frames(scene, body) - frames_done, 0, left)
                                : left * load.bends;
        cost.seconds += load.stepping * left / scene->frames;
        if (frames_done == 0) {
            cost.seconds += load.set_up + solid * load.triangles * TRIANGLE_SECONDS;
            cost.disk += load.triangles * TRIANGLE_DISK;
        }
        cost.memory += load.memory + solid * load.triangles * TRIANGLE_MEMORY;
        cost.disk += left * load.pieces * PIECE_DISK;
        add_frames(&cost, &load, bending * BEND_DISK);
        if (body->exported)
            add_export(&cost, &load, scene->frames, formats);
    }
    const double heaped = units * cz_square(cz_min(units / FULL_HEAP, 1));
    cost.seconds += heaped * UNIT_RATE * left / scene->fps + cost.export_seconds;
    cost.memory += heaped * UNIT_MEMORY;
    return cost;
}

// A skin to a proxy: survey the solid, place sites, carve their Delaunay mesh and polish it.
// docs/how/meshing.md describes the stages.
#include "mesher/mesher.h"

#include "mesher/carve.h"
#include "mesher/polish.h"

// Hits of the first, rough survey, which finds the volume and the edge length.
static const double ROUGH_HITS = 12000;
// Fewer bare hits than this may be chance.
static const double LEAST_SHEET_HITS = 5;
// The spacing of the rays and of the core samples in edge lengths: some 8 samples for each site on
// a thin wall, and 20 for each in the core.
static const double RAY_SPACING = 0.4, CORE_SPACING = 0.33;
// Fewer hits than this would measure the volume of a coarse mesh too roughly; more are wasted.
static const double FEWEST_HITS = 30000, MOST_HITS_PER_TET = 3.5;
// Whatever the shape, a survey has no more hits than this beyond those for its tets, buried ones
// included, and crosses triangles with no more rows of rays.
static const double MOST_HITS = 2e6, MOST_ROWS = 3e7;
// Parts that are this many times longer than thick would take hours of time steps.
static const double MOST_SLENDER = 8000;
// A skin is a sheet if its holes take more area to close than this share of its own.
static const double SHEET_HOLE_SHARE = 0.56;
// A hole is flat if its mean normal is this long, and a side is steep from 60 degrees.
static const double FLAT_HOLE = 0.95, STEEP_COSINE = 0.5;
// A mesh that is this close to the count and to the volume, with this ratio of smallest to median
// altitude, is not tried again.
static const double COUNT_TOLERANCE = 0.09, VOLUME_TOLERANCE = 0.02, LEAST_ALTITUDE_RATIO = 0.17;
// When so much of the surface is missed, only more tets help, and a near miss is good enough.
static const double UNRESOLVED_SHARE = 0.1, NEAR_MISS = 1.5;
// A plate is as thick as 2 V / A, and a rod twice that.
static const double THICKEST_WALL = 1.5;
// A shell is held to one layer while that is so many edges thick. A thinner one is one layer
// anyway, and a thicker one would have too short a time step.
static const double TALL_LAYER[2] = {1.1, 2.8};
// Coarse meshes vary more from one attempt to the next, and cost less.
enum { MOST_ATTEMPTS = 4, MOST_COARSE_ATTEMPTS = 10, COARSE_TETS = 2500 };

static bool fail_as_sheet(cz_task *task) {
    return cz_fail(task, CZ_BAD_INPUT,
                   "the model is a sheet with no inside; give it one with --thickness M (scene "
                   "key `thickness`), in metres");
}

// Three bundles hit a unit of area one and a half times for each square of their spacing.
static double spacing_for_hits(double area, double hits) {
    return sqrt(1.5 * area / hits);
}

static double affordable_spacing(const cz_surface *skin, double spacing, int tets) {
    double lengths = 0;
    for (int t = 0; t < skin->triangles.count; t++)
        lengths += cz_box_longest_side(cz_surface_triangle_box(skin, t));
    const double hits = MOST_HITS + MOST_HITS_PER_TET * tets;
    return cz_max(spacing, cz_max(spacing_for_hits(cz_surface_area(skin), hits),
                                  lengths / (MOST_ROWS + hits)));
}

// Whether the skin is a lid on one flat hole, with most of its further area in steep sides: a tile
// whose underside was left out, and not a gently curved sheet.
static bool is_lid(const cz_survey *survey) {
    const cz_sample *samples = survey->surface.samples.data;
    cz_vec3 hole = {0, 0, 0};
    for (int i = 0; i < survey->surface.samples.count; i++)
        if (samples[i].shell == CZ_HOLE)
            hole = cz_add_scaled(hole, samples[i].normal, samples[i].area);
    const cz_vec3 down = cz_normalize(hole);
    double side_area = 0;
    for (int i = 0; i < survey->surface.samples.count; i++)
        if (samples[i].shell != CZ_HOLE && cz_dot(samples[i].normal, down) > -STEEP_COSINE)
            side_area += samples[i].area;
    return cz_length(hole) > FLAT_HOLE * survey->hole_area &&
           side_area > fabs(survey->skin_area - survey->hole_area) / 2;
}

static bool is_sheet(const cz_survey *survey) {
    return survey->volume <= 0 ||
           (survey->hole_area > SHEET_HOLE_SHARE * survey->skin_area && !is_lid(survey));
}

static cz_survey survey_roughly(cz_solid *solid) {
    const double area = cz_surface_area(&solid->skin),
                 spacing = affordable_spacing(&solid->skin, spacing_for_hits(area, ROUGH_HITS), 0);
    cz_survey rough = cz_survey_create(solid, spacing, 0);
    if (cz_solid_drop_sheets(solid, rough.bare_areas, LEAST_SHEET_HITS * area / ROUGH_HITS)) {
        cz_survey_free(&rough);
        rough = cz_survey_create(solid, spacing, 0);
    }
    return rough;
}

cz_outline cz_outline_of(const cz_surface *skin) {
    cz_solid solid;
    cz_outline outline = {0};
    if (cz_solid_init(&solid, skin)) {
        cz_survey rough = survey_roughly(&solid);
        outline.is_sheet = is_sheet(&rough);
        double squares = 0;
        for (int p = 0; p < rough.piece_count; p++) {
            outline.parts += rough.pieces[p].volume > 0;
            squares += cz_square(rough.pieces[p].volume);
        }
        outline.main_parts = squares > 0 ? cz_square(rough.volume) / squares : 0;
        const double area = rough.skin_area + rough.hole_area, thickness = 2 * rough.volume / area;
        if (thickness > 0) {
            outline.slenderness = area / cz_square(thickness);
            outline.wall_share = cz_share_thinner_than(&rough, THICKEST_WALL * thickness);
        }
        cz_survey_free(&rough);
    }
    cz_solid_free(&solid);
    return outline;
}

// Of the piece that a random point lies in, on average.
static double mean_length(const cz_survey *survey) {
    cz_box *boxes = cz_new(cz_box, survey->piece_count);
    for (int p = 0; p < survey->piece_count; p++)
        boxes[p] = CZ_BOX_EMPTY;
    for (int i = 0; i < survey->surface.samples.count; i++) {
        const cz_sample *sample = &survey->surface.samples.data[i];
        boxes[sample->piece] = cz_box_include(boxes[sample->piece], sample->point);
    }
    double length = 0;
    for (int p = 0; p < survey->piece_count; p++)
        if (survey->pieces[p].volume > 0)
            length += cz_box_longest_side(boxes[p]) * survey->pieces[p].volume / survey->volume;
    free(boxes);
    return length;
}

// The rays miss a closed solid that is thin enough, but its volume is known without them.
static bool check_inside(const cz_solid *solid, const cz_survey *rough, cz_task *task) {
    const bool missed = rough->volume <= 0;
    const double volume = !missed ? rough->volume : solid->whole_volume,
                 area = !missed ? rough->skin_area + rough->hole_area : solid->whole_area;
    if (missed ? !(volume > 0) : is_sheet(rough))
        return fail_as_sheet(task);
    const double thickness = 2 * volume / area, length = missed ? 1 : mean_length(rough);
    return (!missed && length < MOST_SLENDER * thickness) ||
           cz_fail(task, CZ_BAD_INPUT,
                   "the model is about %.2g m long and on average only %.2g m thick, which is "
                   "thinner than the limit of 1 in %.0f; check the scale of each axis, thicken it "
                   "in the modeller, or use 'solver = rigid' or 'solver = cloth'",
                   length * solid->scale, thickness * solid->scale, MOST_SLENDER);
}

static void plan_one_layer(cz_survey *rough, double wall, int tets) {
    if (wall == 0)
        return;
    rough->thickest_wall = THICKEST_WALL * wall;
    const double height = wall / cz_choose_sizing(rough, tets).size;
    if (height < TALL_LAYER[0] || height > TALL_LAYER[1])
        rough->thickest_wall = 0;
}

static bool survey_solid(cz_solid *solid, int tets, double wall, cz_survey *survey, cz_task *task) {
    cz_survey rough = survey_roughly(solid);
    const bool has_inside = check_inside(solid, &rough, task);
    if (has_inside) {
        cz_progress(task, 0.1);
        plan_one_layer(&rough, wall / solid->scale, tets);
        const cz_sizing sizing = cz_choose_sizing(&rough, tets);
        const double area = rough.skin_area + rough.hole_area;
        const double spacing = cz_min(
            cz_max(RAY_SPACING * sizing.smallest, spacing_for_hits(area, MOST_HITS_PER_TET * tets)),
            spacing_for_hits(area, FEWEST_HITS));
        *survey = cz_survey_create(solid, affordable_spacing(&solid->skin, spacing, tets),
                                   CORE_SPACING * sizing.size);
        survey->thickest_wall = rough.thickest_wall;
        cz_survey_creases(survey, solid, sizing.smallest / 2);
    }
    cz_survey_free(&rough);
    return has_inside;
}

typedef struct attempt {
    cz_tetmesh mesh;
    double missed_share, thickened_share;
    double fault; // the worst of its errors, each in units of its tolerance
} attempt;

static double fault_of(const cz_tetmesh *mesh, int tets, double volume) {
    const cz_mesh_quality quality = cz_measure_quality(mesh);
    if (mesh->tets.count == 0 || quality.inverted_tets > 0)
        return INFINITY;
    const double count_error = fabs((double)mesh->tets.count / tets - 1) / COUNT_TOLERANCE;
    const double volume_error = fabs(quality.volume / volume - 1) / VOLUME_TOLERANCE;
    const double thinness =
        LEAST_ALTITUDE_RATIO * quality.median_altitude / quality.smallest_altitude;
    return cz_max(count_error, cz_max(volume_error, thinness));
}

static bool try_meshing(const cz_solid *solid, const cz_survey *survey, double aim, int seed,
                        attempt *result, cz_task *task) {
    cz_sites sites = cz_place_sites(survey, aim, seed);
    cz_tetmesh carved = {0};
    const bool succeeded = cz_carve(solid, survey, &sites, &carved, task);
    if (succeeded) {
        cz_workmesh work = cz_workmesh_create(carved, &sites);
        cz_polish(&work, survey, &sites.sizing);
        result->mesh = cz_workmesh_extract(&work);
        result->missed_share = cz_missed_share(&work, survey, sites.sizing.size / 3);
        result->thickened_share = cz_share_thinner_than(survey, sites.sizing.thinnest_wall / 2);
        cz_workmesh_free(&work);
    }
    cz_array_free(&sites.all);
    return succeeded;
}

// Keeps the best of a few attempts, each aimed by the count of the one before.
static bool mesh_solid(const cz_solid *solid, const cz_survey *survey, int tets, attempt *best,
                       cz_task *task) {
    double aim = tets;
    const int attempts = tets > COARSE_TETS ? MOST_ATTEMPTS : MOST_COARSE_ATTEMPTS;
    for (int seed = 0; seed < attempts && best->fault > 1; seed++) {
        cz_progress(task, 1 - 0.7 / (1 + 2 * seed));
        attempt next = {0};
        if (!try_meshing(solid, survey, aim, seed, &next, task))
            return false;
        next.fault = fault_of(&next.mesh, tets, survey->volume);
        // The corrections shrink, since the count can jump where all walls change alike.
        aim *= pow(cz_clamp(tets / cz_max(next.mesh.tets.count, 0.5), 0.5, 2), 3.0 / (3 + seed));
        if (next.fault < best->fault) {
            cz_tetmesh_free(&best->mesh);
            *best = next;
        } else {
            cz_tetmesh_free(&next.mesh);
        }
        if (tets > COARSE_TETS && best->missed_share > UNRESOLVED_SHARE && best->fault < NEAR_MISS)
            break;
    }
    return isfinite(best->fault) ||
           cz_fail(task, CZ_BAD_INPUT,
                   "the model is too thin to fill with %d tets; ask for more with --tets, or "
                   "thicken it with --thickness M (scene key `thickness`)",
                   tets);
}

bool cz_make_proxy(const cz_surface *skin, int tets, cz_tetmesh *proxy, cz_mesher_report *report,
                   cz_task *task) {
    return cz_make_shell_proxy(skin, tets, 0, proxy, report, task);
}

bool cz_make_shell_proxy(const cz_surface *skin, int tets, double wall, cz_tetmesh *proxy,
                         cz_mesher_report *report, cz_task *task) {
    cz_solid solid;
    cz_survey survey = {0};
    attempt best = {.fault = INFINITY};
    const bool succeeded = (cz_solid_init(&solid, skin) ||
                            cz_fail(task, CZ_BAD_INPUT,
                                    "the model's faces have no area; check how it was exported")) &&
                           survey_solid(&solid, tets, wall, &survey, task) &&
                           mesh_solid(&solid, &survey, tets, &best, task);
    if (succeeded) {
        *proxy = best.mesh;
        for (int n = 0; n < proxy->nodes.count; n++)
            proxy->nodes.data[n] = cz_add_scaled(solid.centre, proxy->nodes.data[n], solid.scale);
        const double sheet_area = survey.bare_area + solid.dropped_area;
        const double solid_share = survey.skin_area / (survey.skin_area + sheet_area);
        *report = (cz_mesher_report){.solid_volume = survey.volume * pow(solid.scale, 3),
                                     .lost_share = 1 - solid_share * (1 - best.missed_share),
                                     .thickened_share = solid_share * best.thickened_share};
        cz_progress(task, 1);
    } else {
        cz_tetmesh_free(&best.mesh);
    }
    cz_survey_free(&survey);
    cz_solid_free(&solid);
    return succeeded;
}

#include "api/advice.h"

#include "scene/direction.h"

// A bar that lands at speed v carries the stress rho c v. At this multiple of the speed at which
// that is its strength, 3 m for ceramic, even a cube that lands flat breaks. At 1.5 m it did not.
static const double BREAKING_SPEED_FACTOR = 2.6;
// Metres. Weak materials are held back by their toughness instead, and a shot needs a visible fall.
static const double LOWEST_DROP = 1.5, HIGHEST_DROP = 10;
// With a count to aim at, any fall breaks, so it is chosen for the picture: this many metres for a
// body of 1 m. It grows as the root of the size, so that large bodies do not leave the frame and
// small ones are seen to fall.
static const double FRAMED_DROP = 2, LEAST_FRAMED_DROP = 0.15;
// Debris bounces and slides for about this many seconds, and then topples for this many times the
// body's own time scale sqrt(size / g).
static const double SLIDING_SECONDS = 1, TOPPLING_TIMES = 6;
enum { MOST_PLANNED_FRAMES = 1000, PLANNED_PIECES = 30 };
// A count within this share of `pieces` has met it.
static const double COUNT_TOLERANCE = 0.25;
// A body breaks in a few to a few dozen pieces once a thirtieth of it bears this many times its
// strength, and the blow has this many times the speed that promotes it. Both are fitted to eight
// dropped shapes.
static const double BREAKING_RATIO = 1.4, BREAKING_SHARE = 5.3;
// A shell bends, and so needs less speed.
static const double SHELL_SHARE = 3.5;
static const double LEAST_WEAKENING = 1.5, MOST_FRAGILITY = 1000;
// A lasting load under this share of the strength is taken for the body's own weight.
static const double NOTABLE_LOAD = 0.1;
// Slower than this, in m/s, a body only settles.
static const double RESTING_SPEED = 0.05;

static double breaking_drop(const cz_material *material, double gravity) {
    if (isinf(material->tensile_strength))
        return LOWEST_DROP;
    const double speed = BREAKING_SPEED_FACTOR * material->tensile_strength /
                         (material->density * cz_material_wave_speed(material));
    const double height = cz_clamp(speed * speed / (2 * gravity), LOWEST_DROP, HIGHEST_DROP);
    return round(10 * height) / 10;
}

static bool break_is_left_open(const cz_scene_body *body) {
    static const char *const KEYS[] = {"material",  "drop",      "velocity",
                                       "fragility", "min_piece", "pieces"};
    for (int i = 0; i < CZ_COUNT_OF(KEYS); i++)
        if (cz_ini_entry_named(body->source, KEYS[i]))
            return false;
    return cz_body_is_brittle(body);
}

void cz_plan_drop(cz_scene *scene, const cz_surface *skin) {
    cz_scene_body *body = &scene->bodies.data[0];
    const double size = cz_box_longest_side(cz_surface_bounds(skin)), gravity = -scene->gravity.y;
    if (isnan(scene->floor) || gravity <= 0)
        return;
    if (break_is_left_open(body)) {
        cz_ask_for_pieces(body, PLANNED_PIECES);
        body->drop = round(100 * cz_max(LEAST_FRAMED_DROP, FRAMED_DROP * sqrt(size))) / 100;
    }
    if (body->solver == CZ_SOLVER_CRUST) { // it never falls, so it stands on the floor
        body->drop = isnan(body->drop) ? 0 : body->drop;
        return;
    }
    if (isnan(body->drop))
        body->drop = breaking_drop(&body->material, gravity);
    const double seconds = cz_max(sqrt(2 * body->drop / gravity), body->break_frame / scene->fps) +
                           SLIDING_SECONDS + TOPPLING_TIMES * sqrt(size / gravity);
    if (!cz_ini_entry_named(scene->source, "frames"))
        scene->frames = cz_max_int(
            body->break_frame, (int)cz_min(ceil(seconds * scene->fps) + 1, MOST_PLANNED_FRAMES));
}

static double breaking_fragility(const cz_scene_body *body, const cz_body_report *report) {
    // What a soft blow does has no speed to go by.
    const bool struck = report->nearest_speed >= RESTING_SPEED && !report->pressed;
    const double factor =
        cz_max(BREAKING_RATIO / report->bulk_stress_ratio,
               struck ? (report->shell ? SHELL_SHARE : BREAKING_SHARE) / report->nearest_share : 0);
    return cz_min(body->fragility * cz_max(factor, LEAST_WEAKENING), MOST_FRAGILITY);
}

static void warn_if_unbroken(const cz_scene_body *body, const cz_body_report *report, double fps,
                             cz_task *task) {
    const double ratio = report->peak_stress_ratio;
    const bool meant_to_bend =
        cz_material_is_soft(&body->material) || cz_material_is_ductile(&body->material);
    if (!cz_solver_breaks(body->solver) || meant_to_bend || !isnan(report->first_crack_time) ||
        report->craters > 0)
        return;
    const bool struck = report->nearest_speed >= RESTING_SPEED,
               touched = struck || report->pressed || report->loaded ||
                         body->deform == CZ_DEFORM_ALWAYS || ratio > NOTABLE_LOAD;
    const int frame = 1 + (int)ceil(report->nearest_time * fps);
    char *cue =
        struck ? cz_format("set 'break_frame = %d'", frame) : cz_format("set 'break_frame'");
    const char *harder = report->loaded ? "drive or load its regions further"
                         : struck       ? "raise 'drop' or 'velocity'"
                                        : "load it more";
    if (isinf(body->material.tensile_strength))
        cz_warn(task,
                "body '%s' never came apart, since %s has no tensile_strength; choose a brittle "
                "material, or 'solver = rigid' if it should stay whole",
                body->name, body->material.name);
    else if (!touched && body->pieces != CZ_UNSET && report->fragments > 1 &&
             body->pieces < 2 * report->fragments)
        cz_warn(task,
                "body '%s' never came apart, since its %d separate parts count toward its %d "
                "pieces; ask for more, as with 'pieces = %d'",
                body->name, report->fragments, body->pieces, 4 * report->fragments);
    else if (!touched)
        cz_warn(task,
                "body '%s' never came apart: nothing hit it (peak_stress_ratio %.2g); give it a "
                "'drop' or a 'velocity', check that it lands before the last frame, or %s",
                body->name, ratio, cue);
    else if (report->bulk_stress_ratio > 0)
        cz_warn(task,
                "body '%s' never came apart: its stress peaked at %.2g of its strength "
                "(peak_stress_ratio)%s; %s, try 'fragility = %.2g', or %s",
                body->name, ratio, ratio < 1 ? "" : ", but no crack ran through", harder,
                breaking_fragility(body, report), cue);
    else
        cz_warn(task,
                "body '%s' never came apart: what touched it was too gentle to crack it "
                "(peak_stress_ratio %.2g); %s, or %s",
                body->name, ratio, harder, cue);
    free(cue);
}

void cz_warn_of_outcome(const cz_scene *scene, int index, const cz_body_report *report,
                        cz_task *task) {
    const cz_scene_body *body = &scene->bodies.data[index];
    // A structure is built to stand, so only a blow that it shrugs off is worth a word.
    if ((!cz_bond_of(scene, index) && !cz_body_is_reinforced(body)) ||
        report->nearest_speed >= RESTING_SPEED)
        warn_if_unbroken(body, report, scene->fps, task);
    if (body->pieces == CZ_UNSET || isnan(report->first_crack_time) ||
        !cz_ini_entry_named(body->source, "pieces") ||
        abs(report->fragments - body->pieces) <= COUNT_TOLERANCE * body->pieces)
        return;
    cz_warn(task, "body '%s' ended in %d pieces, not %d; %s", body->name, report->fragments,
            body->pieces,
            report->fragments > body->pieces
                ? "its separate parts count too, so ask for more"
                : "give it more 'tets' (100 or more a piece) or a smaller 'min_piece'");
}

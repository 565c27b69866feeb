// Whole shots with regions: what they hold, drive, load and change, and the reactions they report.
#include "support/check.h"
#include "support/shots.h"

#include "base/file.h"
#include "craze/craze.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define WEIGHTLESS "gravity = 0 0 0\nfloor = none\n"
// 20 cm along X and 2 cm square, with regions at its ends.
#define BAR "[body bar]\nshape = box\ndimensions = 0.2 0.02 0.02\ntets = 2000\n"
#define LEFT "[region left]\nposition = -0.1 0 0\ndimensions = 0.001 0.1 0.1\n"
#define RIGHT "[region right]\nposition = 0.1 0 0\ndimensions = 0.001 0.1 0.1\n"

static const double AREA = 4e-4, GLASS_YOUNG = 74e9, GLASS_STRENGTH = 50e6, GLASS_DENSITY = 2480;

static double peak_force(const baked_shot *shot, int region) {
    return shot_number(shot, "regions", region, "peak_force");
}

static cz_box piece_bounds(const cz_piece *piece) {
    const cz_pose pose = cz_motion_pose(&piece->motion, piece->fragment->centre);
    cz_box box = CZ_BOX_EMPTY;
    for (int i = 0; i < piece->fragment->surface.points.count; i++)
        box = cz_box_include(box, cz_pose_apply(pose, piece->fragment->surface.points.data[i]));
    return box;
}

TEST(a_pin_carries_the_weight_until_it_lets_go) {
    baked_shot shot = bake_shot("[scene]\nframes = 13\nfloor = none\n" BAR "material = glass\n" LEFT
                                "pin = yes\nstop = 0.3\n");
    const double weight = GLASS_DENSITY * AREA * 0.2 * 9.81;
    assert_near(peak_force(&shot, 0), weight, 0.01 * weight);
    assert_near(shot_number(&shot, "regions", 0, "peak_torque"), 0.1 * weight, 0.002 * weight);
    assert_near(shot_pieces(&shot, 0, 8)->data->motion.position.y, 0, 1e-12);
    assert_near(shot_pieces(&shot, 0, 13)->data->motion.position.y, -9.81 * 0.02, 1e-6);
    baked_shot_free(&shot);
}

TEST(a_drive_carries_a_body_round_its_centre) {
    baked_shot shot = bake_shot("[scene]\nframes = 25\nfloor = none\n" BAR "solver = rigid\n" LEFT
                                "pin = yes\nvelocity = 0 1 0\nspin = 0 0 180\n"
                                "start = 0.1\nramp = 0.2\nstop = 0.7\n");
    assert_vec3_near(shot_pieces(&shot, 0, 0)->data->motion.position, cz_v3(-0.1, 0.6, 0), 1e-9);
    baked_shot_free(&shot);
}

TEST(a_body_slides_along_its_guide_until_that_lets_go) {
    for (int rigid = 0; rigid < 2; rigid++) {
        baked_shot shot = bake_shot(
            "[scene]\nframes = 20\nfloor = -0.5\n" BAR
            "rotation = 0 0 60\nvelocity = 1 0 0\nsolver = %s\n"
            "[region rail]\nbody = bar\ndimensions = 1 0.1 1\npin = yes\naxes = x z\nstop = 0.6\n"
            "[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nsolver = rigid\nposition = "
            "-0.15 0.03 0\nvelocity = 1 0 0\n",
            rigid ? "rigid" : "fem");
        const cz_quat upright = shot_pieces(&shot, 0, 1)->data->motion.rotation;
        assert_near(shot_pieces(&shot, 0, 3)->data->motion.position.y, -9.81 / 288, 0.003);
        assert_true(shot_pieces(&shot, 1, 7)->data->motion.position.x < 0);
        const cz_motion held = shot_pieces(&shot, 0, 15)->data->motion;
        assert_near(held.position.x, 0, 1e-3);
        assert_vec3_near(held.rotation.v, upright.v, 0.01);
        assert_true(shot_pieces(&shot, 0, 0)->data->motion.position.y < held.position.y - 0.02);
        baked_shot_free(&shot);
    }
}

TEST(a_rubber_region_in_lead_has_the_stiffness_of_rubber) {
    baked_shot shot = bake_shot("[scene]\nframes = 3\n" WEIGHTLESS BAR "material = lead\n" LEFT
                                "pin = yes\n" RIGHT "velocity = 0.06 0 0\n"
                                "[region band]\ndimensions = 0.16 1 1\nmaterial = rubber\n");
    const double force = 2e6 * AREA * 0.005 / 0.16;
    assert_near(peak_force(&shot, 0), force, 0.2 * force);
    baked_shot_free(&shot);
}

TEST(a_slow_and_a_fast_pull_meet_the_same_stiffness) {
    // Statics, and then explicit steps: the pull lasts 50 transits of a wave.
    for (int fast = 0; fast < 2; fast++) {
        const double fps = fast ? 1000 : 1;
        baked_shot shot =
            bake_shot("[scene]\nframes = 3\nfps = %g\n" WEIGHTLESS BAR "material = glass\n" LEFT
                      "pin = yes\naxes = x\n" RIGHT "velocity = %g 0 0\naxes = x\n",
                      fps, 2e-5 * fps);
        const double force = GLASS_YOUNG * AREA * 4e-5 / 0.2;
        assert_near(peak_force(&shot, 0), force, (fast ? 0.03 : 0.005) * force);
        assert_near(shot_number(&shot, "frames", 2, "elastic"), force * 2e-5, 0.02 * force * 2e-5);
        baked_shot_free(&shot);
    }
}

TEST(tractions_break_a_free_bar_in_its_weak_region) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 24\n" WEIGHTLESS BAR "material = glass\n" LEFT
                  "traction = -50e6 0 0\nramp = 1\n" RIGHT "traction = 50e6 0 0\nramp = 1\n"
                  "[region weak]\nposition = 0.04 0 0\ndimensions = 0.03 1 1\nstrength = 0.5\n");
    const double time = shot_number(&shot, "bodies", 0, "first_crack_time");
    assert_between(time, 0.4, 0.55);
    assert_near(peak_force(&shot, 1), time * GLASS_STRENGTH * AREA, 0.03 * peak_force(&shot, 1));
    assert_vec3_near(shot_pieces(&shot, 0, 9)->data->motion.position, cz_v3(0, 0, 0), 1e-9);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double longest = 0;
    for (int i = 0; i < pieces->count; i++)
        longest = cz_max(longest, pieces->data[i].fragment->volume / AREA);
    assert_near(longest, 0.14, 0.02);
    baked_shot_free(&shot);
}

TEST(a_traction_accelerates_a_free_body_with_its_heavy_end) {
    baked_shot shot = bake_shot("[scene]\nframes = 25\n" WEIGHTLESS BAR "material = glass\n" LEFT
                                "traction = 1000 0 0\n[region heavy]\nposition = 0.1 0 0\n"
                                "dimensions = 0.2 1 1\nmaterial = dense\n"
                                "[material dense]\nbase = glass\ndensity = 7440\n");
    const cz_motion start = shot_pieces(&shot, 0, 1)->data->motion;
    assert_near(start.position.x, 0.025, 0.002);
    const double speed = 1000 / (2 * GLASS_DENSITY * 0.2);
    assert_near(shot_pieces(&shot, 0, 0)->data->motion.velocity.x, speed, 0.03 * speed);
    baked_shot_free(&shot);
}

TEST(a_sudden_load_breaks_what_a_slow_one_does_not) {
    for (int sudden = 0; sudden < 2; sudden++) {
        baked_shot shot =
            bake_shot("[scene]\nframes = 6\n" WEIGHTLESS BAR "material = glass\n" LEFT
                      "pin = yes\n" RIGHT "traction = 35e6 0 0\nstart = 0.05\nramp = %g\n",
                      sudden ? 0 : 0.1);
        assert_int_equal(shot_pieces(&shot, 0, 0)->count > 1, sudden);
        baked_shot_free(&shot);
    }
}

TEST(a_beam_on_blocks_bends_visibly_and_its_halves_fall) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 24\nfloor = -0.05\n" BAR "material = springy\n"
                  "[material springy]\nbase = glass\nyoung = 2e9\n"
                  "[body a]\nshape = box\ndimensions = 0.04 0.04 0.1\nposition = -0.11 -0.03 "
                  "0\nsolver = static\n"
                  "[body b]\nshape = box\ndimensions = 0.04 0.04 0.1\nposition = 0.11 -0.03 "
                  "0\nsolver = static\n"
                  "[region press]\nbody = bar\nposition = 0 0.01 0\ndimensions = 0.02 0.001 1\n"
                  "velocity = 0 -0.02 0\naxes = y\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 7);
    assert_int_equal(pieces->count, 1);
    assert_near(piece_bounds(pieces->data).low.y, -0.015, 5e-4);
    pieces = shot_pieces(&shot, 0, 0);
    assert_in_range(pieces->count, 2, 30);
    for (int i = 0; i < pieces->count; i++)
        assert_true(fabs(pieces->data[i].motion.position.y) > 0.005);
    baked_shot_free(&shot);
}

// A springy plank on two trestles, and what `rest` adds to the scene.
static baked_shot bake_plank(const char *rest, ...) CZ_PRINTF(1);
static baked_shot bake_plank(const char *rest, ...) {
    char text[600];
    va_list values;
    va_start(values, rest);
    vsnprintf(text, sizeof text, rest, values);
    va_end(values);
    return bake_shot(
        "[scene]\nframes = 9\n[body plank]\nshape = box\ndimensions = 1 0.02 0.1\n"
        "position = 0 0.21 0\nmaterial = springy\ntets = 1200\nmin_piece = 0.04\n" NO_DEBRIS "%s"
        "[material springy]\nbase = glass\nyoung = 7e9\n"
        "[body a]\nshape = box\ndimensions = 0.03 0.2 0.25\nposition = -0.465 0.1 0\nsolver = "
        "static\n"
        "[body b]\nshape = box\ndimensions = 0.03 0.2 0.25\nposition = 0.465 0.1 0\nsolver = "
        "static\n",
        text);
}

// It goes down by its speed times 0.15 s, and 44 mm bring the plank to 0.85 of its strength.
#define PRESS                                                                                      \
    "[region press]\nbody = plank\nposition = 0 0.22 0\ndimensions = 0.04 0.002 0.2\nvelocity = "  \
    "0 %g 0\naxes = y\nstop = 0.15\npin = yes\n"
#define BLOCK                                                                                      \
    "[body block]\nshape = box\ndimensions = 0.1 0.04 1.1\nsolver = rigid\nmaterial = "            \
    "dense\nposition = %g 0.24 0\n[material dense]\nbase = steel\ndensity = %g\n"
#define BALL                                                                                       \
    "[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\nsolver = rigid\nmaterial = "        \
    "steel\nposition = 0.12 1.6 0\nvelocity = 0 -3 0\n"

static bool breaks(baked_shot shot) {
    const bool broke = shot_pieces(&shot, 0, 0)->count > 1;
    baked_shot_free(&shot);
    return broke;
}

TEST(what_lies_on_a_plank_goes_down_as_it_bends) {
    baked_shot shot = bake_plank(BLOCK PRESS, 0.0, 1e3, -0.24);
    assert_near(shot_pieces(&shot, 1, 3)->data->motion.position.y, 0.24 - 0.24 * 2 / 24, 0.002);
    assert_near(shot_pieces(&shot, 1, 0)->data->motion.position.y, 0.24 - 0.036, 0.001);
    assert_false(breaks(shot));
}

TEST(a_bent_plank_breaks_under_a_weight_or_a_blow_that_a_straight_one_bears) {
    assert_false(breaks(bake_plank(BLOCK PRESS, 0.2, 9.5e4, -1e-3)));
    assert_true(breaks(bake_plank(BLOCK PRESS, 0.2, 9.5e4, -0.29)));
    assert_false(breaks(bake_plank(BALL PRESS, -1e-3)));
    assert_true(breaks(bake_plank(BALL PRESS, -0.29)));
}

TEST(a_loaded_shelf_breaks_under_a_blow_that_an_empty_one_bears) {
    assert_false(breaks(bake_plank(BLOCK, 0.0, 2.7e4)));
    assert_false(breaks(bake_plank(BLOCK BALL, 0.0, 100.0)));
    assert_true(breaks(bake_plank(BLOCK BALL, 0.0, 2.7e4)));
}

TEST(steel_yields_at_its_limit_and_stays_stretched) {
    baked_shot shot = bake_shot("[scene]\nframes = 8\n" WEIGHTLESS BAR "material = steel\n" LEFT
                                "pin = yes\n" RIGHT "velocity = 0.01 0 0\nstop = 0.2\n");
    assert_near(peak_force(&shot, 0), 400e6 * AREA, 0.08 * 400e6 * AREA);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    assert_int_equal(pieces->count, 1);
    const cz_box box = piece_bounds(pieces->data);
    assert_near(box.low.x, -0.1, 1e-4);
    assert_near(box.high.x, 0.102 - 0.2 * 400e6 / 200e9, 2e-4);
    baked_shot_free(&shot);
}

TEST(a_frame_keeps_the_rim_of_its_pane) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 10\nfloor = none\n[body pane]\nshape = box\ndimensions = 0.2 0.006 0.2\n"
        "material = glass\ntets = 2000\n[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\n"
        "solver = rigid\nmaterial = steel\nposition = 0 0.05 0\nvelocity = 0 -20 0\n"
        "[region left]\nbody = pane\nposition = -0.1 0 0\ndimensions = 0.03 1 1\npin = yes\n"
        "[region right]\nbody = pane\nposition = 0.1 0 0\ndimensions = 0.03 1 1\npin = yes\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    int fallen = 0;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        const cz_box rest = cz_surface_bounds(&piece->fragment->surface);
        if (cz_max(-rest.low.x, rest.high.x) > 0.099)
            assert_vec3_near(piece->motion.position, piece->fragment->centre, 1e-12);
        fallen += piece->motion.position.y < -0.1;
    }
    assert_true(fallen > 0);
    baked_shot_free(&shot);
}

TEST(a_region_that_misses_its_body_is_refused) {
    static const char SCENE[] =
        "[scene]\nfloor = none\n" BAR
        "[region far]\nposition = 0 1 0\ndimensions = 0.1 0.1 0.1\npin = yes\n";
    cz_bake_options options = cz_bake_defaults();
    options.input = scratch_path("far.ini");
    options.folder = scratch_path("far");
    cz_task task = {0};
    assert_succeeds(
        cz_write_file(options.input, &(cz_bytes){(uint8_t *)SCENE, strlen(SCENE), 0}, &task),
        &task);
    assert_fails(cz_run_bake(&options, NULL, &task.error) == CZ_OK, &task, CZ_BAD_INPUT,
                 "far.ini:7: region 'far' holds no node of body 'bar'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pin_carries_the_weight_until_it_lets_go),
        cmocka_unit_test(a_drive_carries_a_body_round_its_centre),
        cmocka_unit_test(a_body_slides_along_its_guide_until_that_lets_go),
        cmocka_unit_test(a_rubber_region_in_lead_has_the_stiffness_of_rubber),
        cmocka_unit_test(a_slow_and_a_fast_pull_meet_the_same_stiffness),
        cmocka_unit_test(tractions_break_a_free_bar_in_its_weak_region),
        cmocka_unit_test(a_traction_accelerates_a_free_body_with_its_heavy_end),
        cmocka_unit_test(a_sudden_load_breaks_what_a_slow_one_does_not),
        cmocka_unit_test(a_beam_on_blocks_bends_visibly_and_its_halves_fall),
        cmocka_unit_test(what_lies_on_a_plank_goes_down_as_it_bends),
        cmocka_unit_test(a_bent_plank_breaks_under_a_weight_or_a_blow_that_a_straight_one_bears),
        cmocka_unit_test(a_loaded_shelf_breaks_under_a_blow_that_an_empty_one_bears),
        cmocka_unit_test(steel_yields_at_its_limit_and_stays_stretched),
        cmocka_unit_test(a_frame_keeps_the_rim_of_its_pane),
        cmocka_unit_test(a_region_that_misses_its_body_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

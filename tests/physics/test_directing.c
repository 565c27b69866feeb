// What an animator asks of a break: how many pieces, when, where, and how hard.
#include "base/file.h"
#include "support/check.h"
#include "support/shots.h"

#include <string.h>

#define BALL "[body ball]\nshape = sphere\ndimensions = 0.3 0.2 0.25\ntets = 2500\n"
#define IN_SPACE "[scene]\nfloor = none\ngravity = 0 0 0\n"

static baked_shot drop_ball(int seed, const char *keys) {
    return bake_shot("[scene]\nframes = 3\nseed = %d\n" BALL "drop = 0.01\n%s", seed, keys);
}

static double crack_area(baked_shot *shot) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    double area = 0;
    for (int i = 0; i < pieces->count; i++)
        area += cz_surface_area(&pieces->data[i].fragment->surface);
    return (area - cz_surface_area(&shot_pieces(shot, 0, 1)->data[0].fragment->surface)) / 2;
}

// The mean of the pieces' centres in rest coordinates, which lies where they are small and many.
static cz_vec3 middle_of_the_pieces(baked_shot *shot) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    cz_vec3 middle = {0, 0, 0};
    for (int i = 0; i < pieces->count; i++)
        middle = cz_add_scaled(middle, pieces->data[i].fragment->centre, 1.0 / pieces->count);
    return middle;
}

static const char *first_warning(const baked_shot *shot) {
    const char *text =
        json_string_value(json_array_get(json_object_get(shot->report, "warnings"), 0));
    return text ? text : "";
}

TEST(the_count_is_met_by_a_soft_landing_and_by_a_hard_one) {
    static const struct {
        int pieces;
        double speed;
    } CASES[] = {{3, 5}, {10, 40}, {10, 1.5}, {40, 5}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        char *keys =
            cz_format("pieces = %d\nvelocity = 0 -%g 0\n", CASES[i].pieces, CASES[i].speed);
        baked_shot shot = drop_ball(1, keys);
        assert_near(shot_pieces(&shot, 0, 0)->count, CASES[i].pieces, 0.25 * CASES[i].pieces);
        baked_shot_free(&shot);
        free(keys);
    }
}

TEST(a_count_that_the_mesh_cannot_give_is_reported) {
    baked_shot shot = bake_shot("[scene]\nframes = 2\n[body box]\nshape = box\ndimensions = 1 1 1\n"
                                "tets = 200\npieces = 500\nbreak_frame = 2\ndrop = 1\n");
    assert_non_null(strstr(first_warning(&shot), "not 500; give it more 'tets'"));
    baked_shot_free(&shot);
}

TEST(more_fragility_gives_more_crack_area) {
    double last = 0;
    for (int fragility = 1; fragility <= 4; fragility *= 2) {
        char *keys =
            cz_format("velocity = 0 -13 0\nmin_piece = 0.004\nfragility = %d\n", fragility);
        baked_shot shot = drop_ball(1, keys);
        const double area = crack_area(&shot);
        assert_true(area > last);
        last = area;
        baked_shot_free(&shot);
        free(keys);
    }
}

TEST(another_seed_is_another_take) {
    double areas[3];
    for (int i = 0; i < 3; i++) {
        baked_shot shot = drop_ball(1 + i / 2, "velocity = 0 -5 0\npieces = 10\n");
        areas[i] = crack_area(&shot);
        baked_shot_free(&shot);
    }
    assert_true(areas[0] == areas[1]);
    assert_true(fabs(areas[2] / areas[0] - 1) > 1e-3);
}

TEST(it_breaks_on_its_frame_in_mid_air_and_keeps_its_momentum) {
    baked_shot shot = bake_shot(IN_SPACE "frames = 6\n" BALL NO_DEBRIS
                                         "velocity = 2 0 1\nspin = 0 90 30\nbreak_frame = 5\n");
    assert_int_equal(shot_pieces(&shot, 0, 4)->count, 1);
    assert_true(shot_pieces(&shot, 0, 5)->count >= 5);
    static const char *const KEPT[] = {"momentum", "angular_momentum"};
    for (int i = 0; i < CZ_COUNT_OF(KEPT); i++) {
        const cz_vec3 before = shot_vector(&shot, "frames", 0, KEPT[i]);
        assert_near(cz_distance(shot_vector(&shot, "frames", 5, KEPT[i]), before), 0,
                    0.005 * cz_length(before));
    }
    baked_shot_free(&shot);
}

TEST(a_cue_breaks_a_body_that_is_smaller_than_its_cohesive_zone) {
    baked_shot shot =
        bake_shot(IN_SPACE "frames = 2\n" BALL "material = mortar\nbreak_frame = 2\npieces = 3\n");
    assert_int_equal(shot_pieces(&shot, 0, 2)->count, 3);
    baked_shot_free(&shot);
}

TEST(no_impact_breaks_it_before_its_frame) {
    baked_shot shot = bake_shot("[scene]\nframes = 4\n" BALL
                                "drop = 0.01\nvelocity = 0 -20 0\nbreak_frame = 4\npieces = 12\n");
    assert_int_equal(shot_pieces(&shot, 0, 3)->count, 1);
    assert_in_range(shot_pieces(&shot, 0, 4)->count, 9, 15);
    baked_shot_free(&shot);
}

TEST(the_small_pieces_gather_at_the_break_point) {
    double mean = 0;
    for (int side = -1; side <= 1; side += 2) {
        baked_shot shot = bake_shot("[scene]\nframes = 2\n" BALL "position = 5 0.1 0\n"
                                    "pieces = 25\nbreak_frame = 2\nbreak_point = %g 0.1 0\n",
                                    5 + 0.15 * side);
        assert_true(side * middle_of_the_pieces(&shot).x > 0.015);
        mean += side * middle_of_the_pieces(&shot).x / 2;
        assert_string_equal(first_warning(&shot), "");
        baked_shot_free(&shot);
    }
    assert_true(mean > 0.03);
}

TEST(a_weak_region_draws_the_crack) {
    for (int side = -1; side <= 1; side += 2) {
        baked_shot shot =
            bake_shot("[scene]\nfps = 100\nframes = 2\n[body bar]\nshape = box\ndimensions = "
                      "0.6 0.06 0.06\ntets = 2000\n"
                      "rotation = 0 0 10\ndrop = 0.001\nvelocity = 0 -1.5 "
                      "0\nmin_piece = 0.1\n[region flaw]\nbody = bar\nshape = box\n"
                      "dimensions = 0.04 1 1\nposition = %g 0 0\nstrength = 0.05\n",
                      0.1 * side);
        const cz_piece_array *pieces = shot_pieces(&shot, 0, 2);
        assert_int_equal(pieces->count, 2);
        // The centres lie halfway from the crack to each end, so they add up to its place.
        assert_near(2 * middle_of_the_pieces(&shot).x, 0.1 * side, 0.03);
        baked_shot_free(&shot);
    }
}

// The key that the first warning gives a value for.
static char *advised_key(const baked_shot *shot, const char *key) {
    const char *advice = strstr(first_warning(shot), key);
    assert_non_null(advice);
    return cz_format("%.*s\n", (int)strcspn(advice, "'"), advice);
}

TEST(each_piece_of_advice_gives_a_moderate_break) {
    static const char *const SHOTS[] = {
        "shape = sphere\ndimensions = 0.3 0.2 0.25\ndrop = 0.01\n",
        "shape = box\ndimensions = 0.2 0.2 0.2\ndrop = 0.01\n",
        ("shape = box\ndimensions = 0.3 0.01 0.2\ndrop = 0.02\nrotation = 10 0 20\n"
         "material = glass\n")};
    static const char *const KEYS[] = {"fragility = ", "break_frame = "};
    static const char SCENE[] = "[scene]\nframes = 4\n[body one]\ntets = 1500\n%s%s";
    for (int i = 0; i < CZ_COUNT_OF(SHOTS); i++) {
        baked_shot gentle = bake_shot(SCENE, SHOTS[i], "");
        assert_true(shot_number(&gentle, "bodies", 0, "peak_stress_ratio") > 0);
        for (int k = 0; k < CZ_COUNT_OF(KEYS); k++) {
            char *key = advised_key(&gentle, KEYS[k]);
            baked_shot advised = bake_shot(SCENE, SHOTS[i], key);
            assert_in_range(shot_pieces(&advised, 0, 0)->count, 2, 70);
            baked_shot_free(&advised);
            free(key);
        }
        baked_shot_free(&gentle);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_is_met_by_a_soft_landing_and_by_a_hard_one),
        cmocka_unit_test(a_count_that_the_mesh_cannot_give_is_reported),
        cmocka_unit_test(more_fragility_gives_more_crack_area),
        cmocka_unit_test(another_seed_is_another_take),
        cmocka_unit_test(it_breaks_on_its_frame_in_mid_air_and_keeps_its_momentum),
        cmocka_unit_test(a_cue_breaks_a_body_that_is_smaller_than_its_cohesive_zone),
        cmocka_unit_test(no_impact_breaks_it_before_its_frame),
        cmocka_unit_test(the_small_pieces_gather_at_the_break_point),
        cmocka_unit_test(a_weak_region_draws_the_crack),
        cmocka_unit_test(each_piece_of_advice_gives_a_moderate_break),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

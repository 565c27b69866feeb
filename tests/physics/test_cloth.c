// Whole shots of cloth, against statics and conservation.
#include "base/file.h"
#include "base/parallel.h"
#include "geom/defects.h"
#include "math/random.h"
#include "support/check.h"
#include "support/shots.h"

#include <string.h>

#define CLOTH "[body cloth]\nshape = sheet\nsolver = cloth\n"
#define SQUARE CLOTH "dimensions = 1 0 1\n"
#define NO_FLOOR "[scene]\nfloor = none\n"
#define PIN(name, place, size)                                                                     \
    "[region " name "]\nbody = cloth\npin = yes\nposition = " place "\ndimensions = " size "\n"
#define CORNER(name, place) PIN(name, place, "0.01 0.01 0.01")

// All pieces of a body, in the world.
static cz_surface shape_of(baked_shot *shot, int body, int frame) {
    const cz_piece_array *pieces = shot_pieces(shot, body, frame);
    cz_surface all = {0};
    for (int i = 0; i < pieces->count; i++) {
        cz_surface one = cz_surface_copy(&pieces->data[i].fragment->surface);
        const cz_pose pose = cz_piece_pose(&pieces->data[i]);
        cz_surface_transform(&one, cz_quat_to_mat3(pose.rotation), pose.translation);
        cz_surface_append(&all, &one);
        cz_surface_free(&one);
    }
    return all;
}

static cz_box bounds_of(baked_shot *shot, int body, int frame) {
    cz_surface shape = shape_of(shot, body, frame);
    const cz_box box = cz_surface_bounds(&shape);
    cz_surface_free(&shape);
    return box;
}

static double largest_strain(baked_shot *shot, int frame) {
    const cz_piece *piece = shot_pieces(shot, 0, frame)->data;
    const cz_surface *surface = &piece->fragment->surface;
    double largest = 0;
    for (int side = 0; side < 3 * surface->triangles.count; side++) {
        const int *points = surface->triangles.data[side / 3].points;
        const int a = points[side % 3], b = points[(side + 1) % 3];
        largest = cz_max(
            largest, cz_distance(surface->points.data[a], surface->points.data[b]) /
                         cz_distance(cz_piece_rest_point(piece, a), cz_piece_rest_point(piece, b)));
    }
    return largest - 1;
}

static int crossings(const cz_surface *surface) {
    return cz_find_defects(surface).intersecting_triangles;
}

TEST(hanging_cloth_stretches_as_asked_and_loads_its_pin) {
    static const double STRETCHES[] = {0.005, 0.1};
    for (int i = 0; i < CZ_COUNT_OF(STRETCHES); i++) {
        baked_shot shot =
            bake_shot(NO_FLOOR "frames = 96\n" SQUARE "cells = 256\nrotation = 90 0 0\n"
                               "stretch = %g\n" PIN("rail", "0 0.5 0", "2 0.01 0.1"),
                      STRETCHES[i]);
        const double longer = cz_box_size(bounds_of(&shot, 0, 0)).y - 1, weight = 0.2 * 9.81;
        print_message("stretch %g: %.3f%% longer\n", STRETCHES[i], 100 * longer);
        assert_near(longer, STRETCHES[i] / 2, 0.15 * STRETCHES[i]);
        // A sudden load overshoots to twice itself.
        assert_between(shot_number(&shot, "regions", 0, "peak_force"), weight, 2.1 * weight);
        baked_shot_free(&shot);
    }
}

TEST(cotton_on_two_corners_stretches_under_two_percent) {
    baked_shot shot =
        bake_shot(NO_FLOOR "frames = 48\n" SQUARE "cells = 1024\nrotation = 90 0 0\n" CORNER(
            "left", "-0.5 0.5 0") CORNER("right", "0.5 0.5 0"));
    print_message("worst edge: %.2f%%\n", 100 * largest_strain(&shot, 0));
    assert_between(largest_strain(&shot, 0), 0, 0.02);
    baked_shot_free(&shot);
}

TEST(a_strip_hangs_in_a_catenary) {
    baked_shot shot =
        bake_shot(NO_FLOOR "frames = 144\n" CLOTH "dimensions = 1 0 0.04\ncells = 100\n" PIN(
            "left", "-0.5 0 0",
            "0.01 1 1") "velocity = 0.1 0 0\nstop = 1\n" PIN("right", "0.5 0 0",
                                                             "0.01 1 1") "velocity = -0.1 0 "
                                                                         "0\nstop = 1\n");
    const double a = 0.338202; // solves 2 a sinh(0.4 / a) = 1
    const double sag = a * (cosh(0.4 / a) - 1);
    cz_surface strip = shape_of(&shot, 0, 0);
    double worst = 0;
    for (int i = 0; i < strip.points.count; i++) {
        const cz_vec3 point = strip.points.data[i];
        worst = cz_max(worst, fabs(point.y + sag - a * (cosh(point.x / a) - 1)));
    }
    print_message("off the catenary by %.2f%% of its sag\n", 100 * worst / sag);
    assert_between(worst, 0, 0.02 * sag);
    cz_surface_free(&strip);
    baked_shot_free(&shot);
}

// Peirce's test: an overhang of twice the bending length droops by 43 degrees.
TEST(an_overhang_droops_by_its_bending_length) {
    baked_shot shot =
        bake_shot(NO_FLOOR "frames = 48\n" CLOTH "dimensions = 0.24 0 0.04\ncells = 96\n"
                           "bend = 0.1\n" PIN("clamp", "-0.12 0 0", "0.08 1 1"));
    const cz_box box = bounds_of(&shot, 0, 0);
    const double droop = atan2(-box.low.y, box.high.x + 0.08) / CZ_DEGREE;
    print_message("it droops by %.1f degrees\n", droop);
    assert_near(droop, 43, 8);
    baked_shot_free(&shot);
}

TEST(a_sheet_drapes_over_a_sphere_and_rests) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 120\n" SQUARE "cells = 1024\nposition = 0 0.5 0\n"
                  "[body ball]\nshape = sphere\ndimensions = 0.4 0.4 0.4\n"
                  "position = 0 0.2 0\nsolver = static\n");
    for (int frame = 4; frame <= 120; frame += 4) {
        cz_surface cloth = shape_of(&shot, 0, frame);
        for (int t = 0; t < cloth.triangles.count; t++)
            assert_between(cz_distance(cz_surface_triangle_centre(&cloth, t), cz_v3(0, 0.2, 0)),
                           0.2, 1);
        assert_between(cz_surface_bounds(&cloth).low.y, 0, 0.5);
        assert_int_equal(crossings(&cloth), 0);
        cz_surface_free(&cloth);
    }
    cz_surface before = shape_of(&shot, 0, 119), after = shape_of(&shot, 0, 120);
    double moved = 0;
    for (int i = 0; i < after.points.count; i++)
        moved = cz_max(moved, cz_distance(before.points.data[i], after.points.data[i]));
    print_message("the last frame moves it by %.3f mm\n", 1e3 * moved);
    assert_between(moved, 0, 2e-4);
    assert_between(cz_surface_bounds(&after).high.y, 0.4, 0.42);
    cz_surface_free(&before);
    cz_surface_free(&after);
    baked_shot_free(&shot);
}

TEST(two_cloths_fall_in_a_heap_without_crossing) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 42\n" SQUARE "cells = 576\nrotation = 85 0 10\ndrop = 0.1\n"
                  "[body other]\nshape = sheet\nsolver = cloth\ndimensions = 0.6 0 0.6\n"
                  "cells = 256\ndrop = 1.4\n");
    for (int frame = 6; frame <= 42; frame += 6) {
        cz_surface both = shape_of(&shot, 0, frame), other = shape_of(&shot, 1, frame);
        cz_surface_append(&both, &other);
        assert_int_equal(crossings(&both), 0);
        cz_surface_free(&both);
        cz_surface_free(&other);
    }
    assert_between(bounds_of(&shot, 1, 0).high.y, 0.02, 0.3);
    baked_shot_free(&shot);
}

TEST(a_hammock_catches_a_falling_block) {
    baked_shot shot = bake_shot(
        NO_FLOOR "frames = 30\n" SQUARE "cells = 400\n"
                 "[body block]\nshape = box\ndimensions = 0.15 0.08 0.1\nsolver = rigid\n"
                 "rotation = 20 0 30\nposition = 0 0.6 0\n" PIN("left", "-0.5 0 0", "0.01 1 2")
                     PIN("right", "0.5 0 0", "0.01 1 2"));
    double lowest = 0, fastest = 0;
    for (int frame = 1; frame <= 30; frame++) {
        lowest = cz_min(lowest, bounds_of(&shot, 0, frame).low.y);
        fastest = cz_max(fastest, shot_pieces(&shot, 1, frame)->data->motion.velocity.y);
        const double height = shot_pieces(&shot, 1, frame)->data->motion.position.y;
        assert_between(height, bounds_of(&shot, 0, frame).low.y, 0.61);
        assert_between(shot_energy(&shot, frame), -10, 1.01 * shot_energy(&shot, 1));
    }
    assert_between(lowest, -0.25, -0.1); // a V of this depth is 12% and 2% longer than its span
    assert_between(fastest, 0.5, 3);     // thrown back
    baked_shot_free(&shot);
}

TEST(a_ball_shares_its_momentum_with_heavy_cloth) {
    baked_shot shot =
        bake_shot(NO_FLOOR "frames = 8\ngravity = 0 0 0\n" SQUARE "cells = 400\n"
                           "area_density = 100\n[body ball]\nshape = sphere\nsolver = rigid\n"
                           "dimensions = 0.3 0.3 0.3\nposition = 0 0.25 0\nvelocity = 0 -2 0\n");
    const cz_vec3 first = shot_vector(&shot, "frames", 0, "momentum");
    assert_vec3_near(shot_vector(&shot, "frames", 7, "momentum"), first, 0.005 * cz_length(first));
    assert_between(shot_pieces(&shot, 1, 0)->data->motion.velocity.y, -1.5, -0.3);
    assert_between(shot_energy(&shot, 8), 0, shot_energy(&shot, 1));
    baked_shot_free(&shot);
}

#define HAMMOCK                                                                                    \
    SQUARE "cells = 256\n" PIN("left", "-0.5 0 0", "0.01 1 2") PIN("right", "0.5 0 0", "0.01 1 2")

// Each falls on the middle of a cell, which is 62 mm wide.
TEST(a_hammock_holds_what_is_soft_or_smaller_than_a_cell) {
    static const char *const LOADS[] = {
        "dimensions = 0.008 0.008 0.008\nsolver = rigid\nmaterial = glass\n",
        "dimensions = 0.02 0.02 0.02\nmaterial = jelly\ntets = 30\n",
        "dimensions = 0.15 0.15 0.15\nmaterial = jelly\ntets = 100\n"};
    for (int i = 0; i < CZ_COUNT_OF(LOADS); i++) {
        baked_shot shot = bake_shot(
            NO_FLOOR
            "frames = 16\n[material jelly]\nbase = rubber\nyoung = 5e4\npoisson = 0.3\n" HAMMOCK
            "[body load]\nshape = sphere\nposition = 0.031 0.2 0.031\n%s",
            LOADS[i]);
        for (int frame = 2; frame <= 16; frame++) {
            assert_between(bounds_of(&shot, 1, frame).low.y, bounds_of(&shot, 0, frame).low.y, 0.2);
            assert_between(shot_energy(&shot, frame), -10, 1.02 * shot_energy(&shot, 1));
        }
        baked_shot_free(&shot);
    }
}

TEST(a_hammock_throws_back_a_fast_rubber_ball) {
    baked_shot shot = bake_shot(
        NO_FLOOR "frames = 4\n" HAMMOCK "[body ball]\nshape = sphere\ndimensions = 0.1 0.1 0.1\n"
                 "material = rubber\ntets = 60\nposition = 0.01 0.1 0\nvelocity = 0 -15 0\n");
    assert_between(bounds_of(&shot, 1, 0).low.y, 0, 1);
    assert_between(shot_energy(&shot, 4), 0, shot_energy(&shot, 1));
    baked_shot_free(&shot);
}

TEST(nothing_passes_through_whole_cloth) {
    static const char *const STRIKERS[] = {
        "shape = sphere\ndimensions = 0.009 0.009 0.009\nvelocity = 0 -300 0\n",
        "shape = sphere\ndimensions = 0.07 0.07 0.07\nvelocity = 0 -30 0\n",
        "shape = cylinder\ndimensions = 0.01 0.3 0.01\nvelocity = 0 -15 0\n",
        "shape = box\ndimensions = 0.003 0.2 0.2\nrotation = 0 20 0\nvelocity = 0 -15 0\n",
        "shape = sphere\ndimensions = 0.3 0.3 0.3\nvelocity = 0 -8 0\n"};
    for (int i = 0; i < CZ_COUNT_OF(STRIKERS); i++) {
        baked_shot shot = bake_shot(NO_FLOOR "frames = 5\n" HAMMOCK
                                             "[body striker]\nsolver = rigid\nmaterial = steel\n"
                                             "position = 0.013 0.2 0.02\n%s",
                                    STRIKERS[i]);
        for (int frame = 2; frame <= 5; frame++) {
            assert_between(bounds_of(&shot, 1, frame).low.y, bounds_of(&shot, 0, frame).low.y, 100);
            assert_between(shot_energy(&shot, frame), -10, 1.01 * shot_energy(&shot, 1));
        }
        baked_shot_free(&shot);
    }
}

// A ball lies in a sling, beside the glass rod that the sling is led over.
static baked_shot bake_sling(const char *holder, double ball) {
    return bake_shot(
        NO_FLOOR "frames = 10\n" CLOTH "dimensions = 0.6 0 0.12\ncells = 80\nposition = 0 0.025 0\n"
                 "[body rod]\nshape = box\ndimensions = 0.02 0.006 0.3\nmaterial = glass\n"
                 "tets = 400\n" NO_DEBRIS "position = 0 0.015 0\n"
                 "[body ball]\nshape = sphere\ndimensions = %g %g %g\nsolver = rigid\n"
                 "material = steel\nposition = 0.15 %g 0\n" PIN("left", "-0.3 0 0", "0.01 1 1")
                     PIN("right", "0.3 0 0", "0.01 1 1") "%s",
        ball, ball, ball, 0.045 + ball / 2, holder);
}

TEST(a_loaded_sling_breaks_the_glass_that_it_hangs_over) {
    static const char *const HOLDERS[] = {
        "[region clamp]\nbody = rod\npin = yes\nposition = 0 0 0.15\ndimensions = 1 1 0.04\n",
        "[body near]\nshape = box\ndimensions = 0.2 0.024 0.04\nsolver = static\n"
        "position = 0 0 0.14\n[body far]\nshape = box\ndimensions = 0.2 0.024 0.04\n"
        "solver = static\nposition = 0 0 -0.14\n"};
    for (int i = 0; i < CZ_COUNT_OF(HOLDERS); i++) {
        baked_shot light = bake_sling(HOLDERS[i], 0.03), heavy = bake_sling(HOLDERS[i], 0.13);
        print_message("the light ball loads it to %.2f\n",
                      shot_number(&light, "bodies", 1, "peak_stress_ratio"));
        assert_between(shot_number(&light, "bodies", 1, "peak_stress_ratio"), 0.02, 0.6);
        assert_int_equal(shot_pieces(&light, 1, 0)->count, 1);
        assert_in_range(shot_pieces(&heavy, 1, 0)->count, 2, 12);
        baked_shot_free(&light);
        baked_shot_free(&heavy);
    }
}

TEST(sheets_that_start_closer_than_a_cell_keep_their_order) {
    baked_shot shot =
        bake_shot(NO_FLOOR "frames = 16\n" HAMMOCK "[body upper]\nshape = sheet\nsolver = cloth\n"
                           "dimensions = 0.5 0 0.5\ncells = 100\nposition = 0.01 0.003 0.02\n");
    cz_surface both = shape_of(&shot, 0, 0), upper = shape_of(&shot, 1, 0);
    assert_between(cz_surface_bounds(&upper).low.y, cz_surface_bounds(&both).low.y, 0.1);
    cz_surface_append(&both, &upper);
    assert_int_equal(crossings(&both), 0);
    cz_surface_free(&both);
    cz_surface_free(&upper);
    baked_shot_free(&shot);
}

static void check_loses_energy(double size, int cells, double bend, double stretch) {
    const int frames = (int)(4 + 20 * sqrt(size));
    baked_shot shot =
        bake_shot("[scene]\nframes = %d\n" CLOTH "dimensions = %g 0 %g\ncells = %d\nbend = %g\n"
                  "stretch = %g\ndrop = %g\nrotation = 30 0 10\n",
                  frames, size, size, cells, bend, stretch, 0.3 * size);
    const double first = shot_energy(&shot, 1);
    for (int frame = 2; frame <= frames; frame++)
        assert_between(shot_energy(&shot, frame), 0, shot_energy(&shot, frame - 1) + 1e-3 * first);
    assert_between(bounds_of(&shot, 0, 0).low.y, 0, 0.1 * size);
    baked_shot_free(&shot);
}

TEST(no_cloth_gains_energy_from_a_centimetre_to_ten_metres) {
    check_loses_energy(0.05, 400, 0.06, 0.005);
    check_loses_energy(0.01, 2500, 0.015, 0.005);
    cz_random random = cz_random_create(1, 0);
    for (int i = 0; i <= 12; i++) {
        const double size = 0.01 * pow(10, i / 4.0),
                     bend = size * pow(100, -cz_random_unit(&random));
        check_loses_energy(size, 25 << 2 * (i % 3), bend, i % 2 ? 0.005 : 0.1);
    }
}

static baked_shot bake_flag(double tear) {
    return bake_shot(NO_FLOOR
                     "frames = 24\nwind = 15 0 1\ngust = 0.3\n" SQUARE "cells = 400\n"
                     "rotation = 90 0 0\ntear = %.9g\n" PIN("hoist", "-0.5 0 0", "0.01 2 1"),
                     tear);
}

TEST(a_flag_tears_only_above_its_tear_strain) {
    baked_shot strong = bake_flag(10);
    const double peak = 10 * shot_number(&strong, "bodies", 0, "peak_stress_ratio");
    assert_between(bounds_of(&strong, 0, 0).high.x, 0.2, 0.7); // it flies
    baked_shot above = bake_flag(1.02 * peak), below = bake_flag(0.98 * peak),
               weak = bake_flag(peak / 5);
    assert_true(isnan(shot_number(&above, "bodies", 0, "first_crack_time")));
    assert_between(shot_number(&below, "bodies", 0, "first_crack_time"), 0, 1);
    const cz_piece_array *pieces = shot_pieces(&weak, 0, 0);
    assert_in_range(pieces->count, 2, 200);
    double mass = 0;
    for (int i = 0; i < pieces->count; i++)
        mass += 500 * pieces->data[i].fragment->volume;
    assert_near(mass, 0.2, 1e-9);
    baked_shot_free(&strong);
    baked_shot_free(&above);
    baked_shot_free(&below);
    baked_shot_free(&weak);
}

TEST(tearing_is_the_same_on_any_number_of_threads) {
    cz_box boxes[2];
    for (int i = 0; i < 2; i++) {
        cz_set_thread_count(1 + 2 * i);
        baked_shot shot = bake_flag(0.1);
        boxes[i] = bounds_of(&shot, 0, 0);
        baked_shot_free(&shot);
    }
    cz_set_thread_count(0);
    assert_vec3_near(boxes[0].high, boxes[1].high, 0);
}

TEST(a_folded_model_keeps_its_fold_and_its_uvs) {
    static char text[] =
        "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 0 1 1\nvt 0 0\nvt 0 1\nvt 1 1\n"
        "vt 1 0\nf 1/1 2/2 3/3 4/4\nf 2/2 1/1 5/1 6/2\n";
    const char *path = scratch_path("fold.obj");
    cz_task task = {0};
    assert_succeeds(cz_write_file(path, &(cz_bytes){(uint8_t *)text, strlen(text), 0}, &task),
                    &task);
    baked_shot shot = bake_shot(NO_FLOOR "frames = 12\ngravity = 0 0 0\n[body cloth]\nmodel = %s\n"
                                         "solver = cloth\ncells = 200\nbend = 0.2\n",
                                path);
    cz_surface shape = shape_of(&shot, 0, 0);
    assert_in_range(shape.triangles.count, 200, 800);
    assert_vec3_near(cz_box_size(cz_surface_bounds(&shape)), cz_v3(1, 1, 1), 1e-4);
    for (int i = 0; i < 3 * shape.triangles.count; i++)
        assert_near(shape.faces.data[i / 3].corners[i % 3].uv[0],
                    cz_surface_point(&shape, i / 3, i % 3).x, 1e-4);
    cz_surface_free(&shape);
    baked_shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hanging_cloth_stretches_as_asked_and_loads_its_pin),
        cmocka_unit_test(cotton_on_two_corners_stretches_under_two_percent),
        cmocka_unit_test(a_strip_hangs_in_a_catenary),
        cmocka_unit_test(an_overhang_droops_by_its_bending_length),
        cmocka_unit_test(a_sheet_drapes_over_a_sphere_and_rests),
        cmocka_unit_test(two_cloths_fall_in_a_heap_without_crossing),
        cmocka_unit_test(a_hammock_catches_a_falling_block),
        cmocka_unit_test(a_ball_shares_its_momentum_with_heavy_cloth),
        cmocka_unit_test(a_hammock_holds_what_is_soft_or_smaller_than_a_cell),
        cmocka_unit_test(a_hammock_throws_back_a_fast_rubber_ball),
        cmocka_unit_test(nothing_passes_through_whole_cloth),
        cmocka_unit_test(a_loaded_sling_breaks_the_glass_that_it_hangs_over),
        cmocka_unit_test(sheets_that_start_closer_than_a_cell_keep_their_order),
        cmocka_unit_test(no_cloth_gains_energy_from_a_centimetre_to_ten_metres),
        cmocka_unit_test(a_flag_tears_only_above_its_tear_strain),
        cmocka_unit_test(tearing_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_folded_model_keeps_its_fold_and_its_uvs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

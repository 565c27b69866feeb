// Stress alone decides what breaks, however the load gets to the body.
#include "support/check.h"
#include "support/masonry.h"
#include "support/shots.h"

#define IN_SPACE "floor = none\ngravity = 0 0 0\n"
#define STEEL_BOX "shape = box\nmaterial = steel\nsolver = rigid\n"
#define STATIC_BOX "shape = box\nsolver = static\n"
#define PANE "[body pane]\nshape = box\ndimensions = 0.2 0.2 0.004\nmaterial = glass\ntets = 600\n"

static int count_pieces(baked_shot *shot) {
    return shot_pieces(shot, 0, 0)->count;
}

static double peak_of(const baked_shot *shot) {
    return shot_number(shot, "bodies", 0, "peak_stress_ratio");
}

// Of its first piece, on the last frame or another.
static cz_motion motion_of(baked_shot *shot, int body, int frame) {
    return shot_pieces(shot, body, frame)->data[0].motion;
}

// Of the large pieces.
static double lowest_centre(baked_shot *shot) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    double lowest = INFINITY, volume = 0;
    for (int i = 0; i < pieces->count; i++)
        volume += pieces->data[i].fragment->volume;
    for (int i = 0; i < pieces->count; i++)
        if (pieces->data[i].fragment->volume > 0.1 * volume)
            lowest = cz_min(lowest, pieces->data[i].motion.position.y);
    return lowest;
}

static int count_in(baked_shot shot) {
    const int count = count_pieces(&shot);
    baked_shot_free(&shot);
    return count;
}

// A beam of stone, 0.1 m square, over a clear span of 0.9 m, under a block of steel that brings
// this share of the load that breaks it by beam theory.
static baked_shot load_beam(double share, int frames) {
    const double breaking_force = 9.6e6 * 0.1 * 0.1 * 0.1 / 6 * 4 / (0.9 - 0.05);
    const double height = share * breaking_force / 9.81 / 7850 / (0.1 * 0.5);
    return bake_shot("[scene]\nframes = %d\n[body beam]\nshape = box\ndimensions = 1 0.1 0.1\n"
                     "position = 0 0.35 0\nmaterial = stone\ntets = 3000\nmin_piece = 0.02\n"
                     "[body a]\n" STATIC_BOX "dimensions = 0.1 0.3 0.3\nposition = -0.5 0.15 0\n"
                     "[body b]\n" STATIC_BOX "dimensions = 0.1 0.3 0.3\nposition = 0.5 0.15 0\n"
                     "[body load]\n" STEEL_BOX "dimensions = 0.1 %g 0.5\nposition = 0 %g 0\n",
                     frames, height, 0.4 + height / 2);
}

TEST(a_beam_breaks_under_what_rests_on_it_and_stands_still_under_a_third) {
    baked_shot heavy = load_beam(1.5, 8);
    assert_true(count_pieces(&heavy) >= 2);
    assert_true(lowest_centre(&heavy) < 0.3);
    baked_shot_free(&heavy);

    baked_shot light = load_beam(0.5, 500);
    assert_int_equal(count_pieces(&light), 1);
    assert_between(peak_of(&light), 0.35, 0.6);
    assert_near(cz_distance(motion_of(&light, 0, 0).position, motion_of(&light, 0, 1).position), 0,
                1e-4);
    // One static solve, and no steps.
    assert_true(shot_number(&light, "bodies", 0, "tet_steps") < 3000 * 300);
    baked_shot_free(&light);
}

// A bar breaks off a block, and is left across two other parts of its body, of which it has 6%.
// Then a block of steel is set down on it. Returns the block's height in the end.
static double load_shard(double length) {
    const cz_box boxes[] = {{{-0.4, 0, -0.1}, {-0.25, 0.15, 0.1}},
                            {{0.25, 0, -0.1}, {0.4, 0.15, 0.1}},
                            {{-0.3, 0.155, -0.02}, {0.6, 0.195, 0.02}},
                            {{0.6, 0.1, -0.1}, {0.8, 0.25, 0.1}}};
    baked_shot shot =
        bake_shot("[scene]\nframes = 20\n[body lintel]\nmodel = %s\nmaterial = plaster\ntets = "
                  "3000\nposition = 0 0 0\n"
                  "[region hand]\nbody = lintel\nposition = 0.3 0.18 0\ndimensions = 0.1 0.05 "
                  "0.1\npin = yes\nstop = 0.1\n"
                  "[body block]\n" STEEL_BOX "dimensions = 0.1 0.2 %g\nkey.1 = 0 0.32 0\nkey.8 = 0 "
                  "0.31 0\nkey.12 = 0 0.2905 0\nrelease = 13\n",
                  write_boxes("lintel.obj", boxes, 4), length);
    assert_true(shot_number(&shot, "bodies", 0, "first_crack_time") < 0.3);
    const double height = motion_of(&shot, 1, 0).position.y;
    baked_shot_free(&shot);
    return height;
}

TEST(a_heavy_block_snaps_a_shard_that_bridges_two_others) {
    assert_near(load_shard(0.1), 0.29, 0.005);
    assert_true(load_shard(1.4) < 0.22);
}

static baked_shot bridge(int seed, const char *pier_keys) {
    return bake_shot(
        "[scene]\nframes = 18\nseed = %d\n[body deck]\nshape = box\nmaterial = concrete\n"
        "dimensions = 16 0.3 0.6\nposition = 0 3.15 0\ntets = 1500\nmin_piece = 0.02\n"
        "[body a]\n" STATIC_BOX "dimensions = 0.6 3 2\nposition = -7.7 1.5 0\n"
        "[body b]\n" STATIC_BOX "dimensions = 0.6 3 2\nposition = 7.7 1.5 0\n"
        "[body pier]\n" STATIC_BOX "dimensions = 0.6 3 2\n%s",
        seed, pier_keys);
}

TEST(a_bridge_stands_on_three_piers_and_falls_when_one_sinks) {
    assert_int_equal(count_in(bridge(1, "position = 0 1.5 0\n")), 1);
    for (int seed = 1; seed <= 3; seed++) {
        baked_shot shot = bridge(seed, "key.3 = 0 1.5 0\nkey.9 = 0 -1.6 0\n");
        assert_between(shot_number(&shot, "bodies", 0, "first_crack_time"), 2.0 / 24, 6.0 / 24);
        assert_true(lowest_centre(&shot) < 2.7);
        baked_shot_free(&shot);
    }
}

TEST(a_slab_that_lies_flat_is_not_bent_by_its_weight) {
    baked_shot shot = bake_shot("[scene]\nframes = 12\n[body slab]\nshape = box\ndrop = 0\n"
                                "dimensions = 16 0.3 2\nmaterial = concrete\ntets = 1500\n");
    assert_int_equal(count_pieces(&shot), 1);
    assert_true(peak_of(&shot) < 0.02);
    baked_shot_free(&shot);
}

TEST(a_slow_heavy_blow_crushes_what_a_light_one_does_not) {
    static const char SCENE[] =
        "[scene]\nframes = 3\n[body egg]\nshape = sphere\ndimensions = 0.1 0.1 0.1\ndrop = 0\n"
        "tets = 800\nmin_piece = 0.04\n[body weight]\n" STEEL_BOX "dimensions = 0.2 %g 0.2\n"
        "drop = 0.11\n";
    assert_true(count_in(bake_shot(SCENE, 20.0)) >= 2);
    assert_int_equal(count_in(bake_shot(SCENE, 0.005)), 1);
}

// The middle of a rod feels density * spin^2 * length^2 / 8.
TEST(a_rod_flies_apart_when_its_spin_passes_its_strength) {
    const double bursting = sqrt(8 * 40e6 / 2400) / 0.4 * 180 / CZ_PI;
    for (int fast = 0; fast < 2; fast++)
        assert_int_equal(count_in(bake_shot("[scene]\nfps = 100\nframes = 3\n" IN_SPACE
                                            "[body rod]\nshape = box\ndimensions = 0.4 0.04 0.04\n"
                                            "tets = 600\nspin = 0 %g 0\n",
                                            bursting * (fast ? 1.15 : 0.85))) > 1,
                         fast);
}

TEST(a_blow_reaches_a_body_through_its_tray) {
    for (int seed = 1; seed <= 3; seed++) {
        baked_shot shot = bake_shot(
            "[scene]\nframes = 3\nseed = %d\n[body egg]\nshape = sphere\ndimensions = 0.1 0.1 0.1\n"
            "drop = 0.12\nvelocity = 0 -20 0\ntets = 800\nmin_piece = 0.04\n"
            "[body tray]\n" STEEL_BOX "dimensions = 0.4 0.02 0.4\ndrop = 0.1\nvelocity = 0 -20 0\n",
            seed);
        assert_true(count_pieces(&shot) >= 3);
        assert_near(shot_number(&shot, "bodies", 0, "first_crack_time"), 0.1 / 20, 5e-4);
        assert_true(shot_energy(&shot, 3) < shot_energy(&shot, 1));
        baked_shot_free(&shot);
    }
}

TEST(a_long_blow_takes_its_time) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 16\nfps = 1000\n[body wall]\nshape = box\ndimensions = 3 2 0.5\n"
        "drop = 0\nmaterial = concrete\ntets = 2000\n" NO_DEBRIS
        "[body ball]\nshape = sphere\ndimensions = 0.8 0.8 0.8\nmaterial = steel\n"
        "solver = rigid\nposition = 0.1 1 -0.66\nvelocity = 0 0 8\n");
    int slowing = 0;
    double speed = 8;
    for (int frame = 2; frame <= 16; frame++) {
        const double now = shot_pieces(&shot, 1, frame)->data->motion.velocity.z;
        assert_between(speed - now, -0.01, 2.5);
        slowing += speed - now > 0.1;
        speed = now;
    }
    assert_in_range(slowing, 3, 14);
    assert_between(speed, 1, 6);
    assert_true(count_pieces(&shot) > 3);
    baked_shot_free(&shot);
}

TEST(a_soft_or_ductile_striker_breaks_a_pane_if_it_is_fast) {
    static const char SCENE[] =
        "[scene]\nframes = 2\nfps = 100\n" IN_SPACE PANE
        "[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\n"
        "tets = 150\nposition = 0 0 -0.033\nmaterial = %s\nvelocity = 0 0 %g\n";
    assert_true(count_in(bake_shot(SCENE, "lead", 20.0)) >= 3);
    assert_true(count_in(bake_shot(SCENE, "rubber", 60.0)) >= 3);
    baked_shot slow = bake_shot(SCENE, "rubber", 5.0);
    assert_int_equal(count_pieces(&slow), 1);
    assert_between(peak_of(&slow), 0.005, 0.8);
    assert_true(motion_of(&slow, 0, 0).velocity.z > 0.5);
    baked_shot_free(&slow);
}

TEST(a_grip_carries_a_body_until_it_hits_something) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 3\n[body rod]\nshape = cylinder\ndimensions = 0.04 0.3 0.04\ntets = "
        "800\n"
        "material = plaster\nposition = 0 1 0\nmin_piece = 0.04\n[region hand]\nbody = rod\n"
        "position = 0 0.85 0\ndimensions = 0.1 0.08 0.1\nvelocity = 4 0 0\n"
        "[body beam]\n" STATIC_BOX "dimensions = 0.1 0.1 1\nposition = 0.27 1.12 0\n");
    assert_near(shot_number(&shot, "bodies", 0, "first_crack_time"), 0.05, 0.002);
    baked_shot_free(&shot);
}

TEST(a_held_body_breaks_on_the_floor_and_on_another_held_one) {
    static const char SCENE[] =
        "[scene]\nframes = 4\n[body rod]\nshape = cylinder\ndimensions = 0.04 0.3 0.04\ntets = "
        "800\n"
        "material = plaster\nposition = 0 0.3 0\nrotation = 0 0 40\nmin_piece = 0.04\n"
        "[region hand]\nbody = rod\nposition = -0.09 0.41 0\ndimensions = 0.1 0.1 0.1\n"
        "velocity = %s\n[body post]\nshape = box\ndimensions = 0.1 0.25 0.1\ntets = 300\n"
        "position = 0.35 0.125 0\n[region foot]\nbody = post\ndimensions = 2 0.1 1\npin = yes\n";
    assert_true(count_in(bake_shot(SCENE, "0 -3 0")) >= 2);
    assert_true(count_in(bake_shot(SCENE, "3 0 0")) >= 2);
    assert_int_equal(count_in(bake_shot(SCENE, "-3 0 0")), 1);
}

TEST(the_length_and_rate_of_a_shot_do_not_change_a_pulled_rod) {
    static const struct { int fps, frames; } SHOTS[] = {{1000, 8}, {24, 2}, {24, 48}, {20000, 100}};
    double first = NAN;
    for (int i = 0; i < CZ_COUNT_OF(SHOTS); i++) {
        baked_shot shot = bake_shot(
            "[scene]\nfps = %d\nframes = %d\n" IN_SPACE
            "[body rod]\nshape = cylinder\ntets = 1500\n"
            "dimensions = 0.04 0.2 0.04\nmaterial = plaster\n[region foot]\nposition = 0 -0.1 0\n"
            "dimensions = 0.1 0.04 0.1\npin = yes\n[region grip]\nposition = 0 0.1 0\n"
            "dimensions = 0.1 0.04 0.1\nvelocity = 0 0.05 0\n",
            SHOTS[i].fps, SHOTS[i].frames);
        assert_int_equal(count_pieces(&shot), 2);
        const double time = shot_number(&shot, "bodies", 0, "first_crack_time");
        first = i == 0 ? time : first;
        assert_near(time, first, 0.05 * first);
        baked_shot_free(&shot);
    }
}

TEST(a_soft_blow_that_breaks_nothing_reports_its_stress) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 2\nfps = 50\n[body plate]\nshape = box\ndimensions = 0.3 0.012 0.2\n"
        "position = 0 0.106 0\ntets = 1500\n"
        "[body a]\n" STATIC_BOX "dimensions = 0.03 0.1 0.3\nposition = -0.13 0.05 0\n"
        "[body b]\n" STATIC_BOX "dimensions = 0.03 0.1 0.3\nposition = 0.13 0.05 0\n"
        "[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\nmaterial = rubber\ntets = 300\n"
        "position = 0 0.15 0\nvelocity = 0 -4 0\n");
    assert_near(peak_of(&shot), 0.117, 0.03); // with `deform = always`
    baked_shot_free(&shot);
}

TEST(weight_and_a_soft_striker_heed_a_count_and_break_a_shatter_body) {
    static const char *const LOADS[] = {
        "[scene]\nframes = 2\nfps = 100\n" IN_SPACE
        "[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\ntets = 150\n"
        "position = 0 0 -0.033\nmaterial = rubber\nvelocity = 0 0 80\n",
        "[scene]\nframes = 3\nfloor = none\ngravity = 0 0 9.81\n"
        "[body a]\n" STATIC_BOX "dimensions = 0.02 0.3 0.1\nposition = -0.09 0 0.052\n"
        "[body b]\n" STATIC_BOX "dimensions = 0.02 0.3 0.1\nposition = 0.09 0 0.052\n"
        "[body load]\n" STEEL_BOX "dimensions = 0.05 0.2 6\nposition = 0 0 -3.002\n"};
    for (int i = 0; i < CZ_COUNT_OF(LOADS); i++) {
        assert_between(count_in(bake_shot(PANE "pieces = 4\n%s", LOADS[i])), 3, 5);
        assert_between(count_in(bake_shot(PANE "pieces = 16\n%s", LOADS[i])), 12, 20);
        assert_between(count_in(bake_shot(PANE "solver = shatter\n%s", LOADS[i])), 2, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_beam_breaks_under_what_rests_on_it_and_stands_still_under_a_third),
        cmocka_unit_test(a_heavy_block_snaps_a_shard_that_bridges_two_others),
        cmocka_unit_test(a_bridge_stands_on_three_piers_and_falls_when_one_sinks),
        cmocka_unit_test(a_slab_that_lies_flat_is_not_bent_by_its_weight),
        cmocka_unit_test(a_slow_heavy_blow_crushes_what_a_light_one_does_not),
        cmocka_unit_test(a_rod_flies_apart_when_its_spin_passes_its_strength),
        cmocka_unit_test(a_blow_reaches_a_body_through_its_tray),
        cmocka_unit_test(a_long_blow_takes_its_time),
        cmocka_unit_test(a_soft_or_ductile_striker_breaks_a_pane_if_it_is_fast),
        cmocka_unit_test(a_grip_carries_a_body_until_it_hits_something),
        cmocka_unit_test(a_held_body_breaks_on_the_floor_and_on_another_held_one),
        cmocka_unit_test(the_length_and_rate_of_a_shot_do_not_change_a_pulled_rod),
        cmocka_unit_test(a_soft_blow_that_breaks_nothing_reports_its_stress),
        cmocka_unit_test(weight_and_a_soft_striker_heed_a_count_and_break_a_shatter_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

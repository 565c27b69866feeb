// Tempered and laminated glass.
#include "support/check.h"
#include "support/shots.h"

#include "geom/primitives.h"
#include "math/eigen.h"
#include "skin/mosaic.h"
#include "skin/wall_sites.h"

#define SMALL_PANE                                                                                 \
    "[body pane]\nshape = box\ndimensions = 0.25 0.25 0.008\nmaterial = glass\ntets = 600\n"

static baked_shot strike_tempered(double prestress, double speed) {
    return bake_shot("[scene]\nframes = 2\nfps = 500\nfloor = none\ngravity = 0 0 0\n" SMALL_PANE
                     "prestress = %.9g\n[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\n"
                     "position = -0.08 -0.08 -0.03\nvelocity = 0 0 %g\nmaterial = steel\n"
                     "solver = rigid\n",
                     prestress, speed);
}

static cz_eigen spread_of(const cz_surface *surface) {
    const cz_mat3 inertia = cz_surface_mass_properties(surface).inertia;
    const double half = cz_mat3_trace(inertia) / 2;
    return cz_sym3_eigen((cz_sym3){half - inertia.x.x, half - inertia.y.y, 0, -inertia.x.y, 0, 0});
}

// The counts in 50 x 50 mm are those of Pourmoghaddam and Schneider (2018), to which the law is
// fitted. So this checks that the pane is cut as the law says.
TEST(a_tempered_pane_dices_as_its_stored_energy_says) {
    static const double CASES[][2] = {{57, 5}, {93, 42}, {146, 94}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        const double core = sqrt(CASES[i][0] * 74e9 / (0.8 * (1 - 0.22) * 0.008));
        baked_shot shot = strike_tempered(core / 50e6, 20);
        const cz_piece_array *dice = shot_matter(&shot, 0, 0);
        double volume = 0, count = 0, momentum = 0;
        for (const cz_piece *die = dice->data; die < dice->data + dice->count; die++) {
            assert_true(cz_surface_is_closed(&die->fragment->surface));
            volume += cz_surface_volume(&die->fragment->surface);
            momentum += 2480 * die->fragment->volume * die->motion.velocity.z;
            count += fabs(die->fragment->centre.x - 0.04) < 0.05 &&
                     fabs(die->fragment->centre.y - 0.04) < 0.05;
        }
        assert_near(volume / (0.25 * 0.25 * 0.008), 1, 1e-5);
        assert_near(count / 4 / CASES[i][1], 1, 0.3);
        const double slowed = 20 - shot_pieces(&shot, 1, 0)->data->motion.velocity.z;
        assert_near(momentum / (0.51 * slowed), 1, 0.3);
        baked_shot_free(&shot);
    }
}

TEST(dice_are_long_and_radial_at_the_blow_and_blocky_far_from_it) {
    baked_shot shot = strike_tempered(0.9, 20);
    const cz_piece_array *dice = shot_matter(&shot, 0, 0);
    double counts[2] = {0}, lengths[2] = {0}, radial = 0;
    for (const cz_piece *die = dice->data; die < dice->data + dice->count; die++) {
        const cz_vec3 arm = cz_sub(die->fragment->centre, cz_v3(-0.08, -0.08, 0));
        const bool far = cz_length(arm) > 0.2;
        if (!far && cz_length(arm) > 0.04)
            continue;
        const cz_eigen spread = spread_of(&die->fragment->surface);
        counts[far]++;
        lengths[far] += sqrt(spread.values[0] / spread.values[1]);
        radial += !far && fabs(cz_dot(spread.vectors[0], cz_normalize(arm))) > cos(30 * CZ_DEGREE);
    }
    assert_between(lengths[0] / counts[0], 3, 12);
    assert_between(lengths[1] / counts[1], 1, 1.8);
    assert_between(radial / counts[0], 0.7, 1);
    assert_between(dice->count / 25.0, 40, 110);
    baked_shot_free(&shot);
}

TEST(tempered_glass_bears_a_blow_that_breaks_plain_glass) {
    for (int tempered = 0; tempered < 2; tempered++) {
        baked_shot shot = strike_tempered(0.9 * tempered, 4);
        assert_int_equal(shot_matter(&shot, 0, 0)->count == 1, tempered);
        baked_shot_free(&shot);
    }
}

TEST(dice_fall_to_the_floor_but_for_those_that_a_frame_holds) {
    baked_shot shot = bake_shot("[scene]\nframes = 30\n" SMALL_PANE
                                "prestress = 0.65\nposition = 0 0.3 0\nbreak_frame = 2\n"
                                "[region top]\nposition = 0 0.425 0\ndimensions = 1 0.05 1\n"
                                "pin = yes\n");
    const cz_piece_array *dice = shot_matter(&shot, 0, 0);
    assert_between(dice->count, 400, 600);
    for (const cz_piece *die = dice->data; die < dice->data + dice->count; die++)
        if (die->fragment->centre.y > 0.105)
            assert_near(die->motion.position.y, 0.3 + die->fragment->centre.y, 1e-6);
        else if (die->fragment->centre.y < 0.03)
            assert_between(die->motion.position.y, 0, 0.012);
    baked_shot_free(&shot);
}

// A reach that is far too short makes each cell ask for more.
TEST(a_mosaic_of_a_hollow_ball_is_closed_and_adds_up) {
    cz_surface ball = cz_make_sphere(cz_v3(0.1, 0.08, 0.12)),
               cavity = cz_make_sphere(cz_v3(0.094, 0.074, 0.114));
    for (int t = 0; t < cavity.triangles.count; t++)
        cz_surface_flip_triangle(&cavity, t);
    cz_surface_append(&ball, &cavity);
    for (int web = 0; web < 2; web++) {
        const double spacing = web ? 0.02 : 0.006;
        cz_vec3_array sites =
            cz_scatter_wall_sites(&ball, &(cz_site_pattern){{0.05, 0, 0}, spacing, web, 1});
        cz_tile *tiles = cz_cut_mosaic(&ball, &sites, (web ? 0.3 : CZ_SITE_REACH) * spacing, 1);
        double volume = 0;
        for (int i = 0; i < sites.count; i++) {
            assert_true(tiles[i].solid.volume > 0 && cz_surface_is_closed(&tiles[i].surface));
            volume += tiles[i].solid.volume;
        }
        assert_near(volume / cz_surface_volume(&ball), 1, 1e-5);
        if (!web)
            assert_near(sites.count * cz_square(spacing) / (cz_surface_area(&ball) / 2), 1, 0.05);
        cz_tiles_free(tiles, sites.count);
        cz_array_free(&sites);
    }
    cz_surface_free(&cavity);
    cz_surface_free(&ball);
}

// The ball and the pane of EN 356, with the pane glued to a bar on each side.
static baked_shot drop_ball(double speed, int frames) {
    cz_bytes bars = {0};
    for (int side = 0; side < 4; side++)
        cz_print(
            &bars,
            "[body bar%d]\nshape = box\nsolver = static\ndimensions = %s\nposition = %g 0 %g\n",
            side, side < 2 ? "0.04 0.04 0.9" : "1.1 0.04 0.04",
            side < 2 ? 0.57 * (2 * side - 1) : 0, side < 2 ? 0 : 0.47 * (2 * side - 5));
    baked_shot shot = bake_shot(
        "[scene]\nframes = %d\nfloor = none\n[body pane]\nshape = box\n"
        "dimensions = 1.1 0.0068 0.9\nmaterial = glass\nlaminate = yes\ntets = 2000\n"
        "[body ball]\nshape = sphere\ndimensions = 0.1 0.1 0.1\nposition = 0.03 0.055 0.02\n"
        "velocity = 0 %g 0\nmaterial = steel\nsolver = rigid\n%.*s"
        "[bond rim]\nbodies = pane bar0 bar1 bar2 bar3\nmaterial = glue\n",
        frames, -speed, (int)bars.size, (const char *)bars.data);
    cz_bytes_free(&bars);
    return shot;
}

enum { FILM = 6 }; // after the pane, the ball and the bars

static double film_area(baked_shot *shot) {
    return cz_surface_area(&shot_pieces(shot, FILM, 0)->data->fragment->surface);
}

TEST(a_laminated_pane_crazes_sags_and_holds_a_ball_that_falls_a_metre_and_a_half) {
    baked_shot shot = drop_ball(sqrt(2 * 9.81 * 1.5), 20);
    const cz_motion ball = shot_pieces(&shot, 1, 0)->data->motion;
    assert_between(0.0534 - ball.position.y, 0.03, 0.15);
    assert_between(cz_length(ball.velocity), 0, 0.1);
    const cz_piece_array *shards = shot_pieces(&shot, 0, 0);
    assert_between(shards->count, 500, 2500);
    double volume = 0, lowest = 0;
    for (const cz_piece *shard = shards->data; shard < shards->data + shards->count; shard++) {
        assert_true(cz_surface_is_closed(&shard->fragment->surface));
        volume += cz_surface_volume(&shard->fragment->surface);
        lowest = cz_min(lowest, shard->motion.position.y);
    }
    assert_near(volume / (1.1 * 0.0068 * 0.9), 1, 1e-5);
    assert_near(lowest, ball.position.y - 0.0534, 0.004);
    assert_string_equal(cz_playback_contents(shot.playback)->bodies.data[FILM].name, "pane_film");
    assert_between(film_area(&shot), 0.85 * 1.1 * 0.9, 1.1 * 0.9);
    baked_shot_free(&shot);
}

TEST(a_much_harder_blow_tears_the_film_and_leaves_most_shards_on_it) {
    baked_shot shot = drop_ball(20, 4);
    assert_between(-shot_pieces(&shot, 1, 0)->data->motion.velocity.y, 8, 19);
    const cz_piece_array *shards = shot_pieces(&shot, 0, 0);
    double kept = 0;
    for (const cz_piece *shard = shards->data; shard < shards->data + shards->count; shard++)
        kept += shard->motion.position.y > -0.3 ? shard->fragment->volume : 0;
    assert_between(kept / (1.1 * 0.0068 * 0.9), 0.95, 1 + 1e-5);
    assert_true(cz_playback_contents(shot.playback)
                    ->fragments.data[shot_pieces(&shot, FILM, 0)->data->fragment->parent]
                    .body == FILM); // it has been drawn anew, with its hole
    baked_shot_free(&shot);
}

#define LAMINATE(name, height)                                                                     \
    "[body " name                                                                                  \
    "]\nshape = box\ndimensions = 0.24 0.006 0.24\nmaterial = glass\nlaminate = yes\n"             \
    "tets = 400\nposition = 0 " height " 0\n"
#define SIDES(name, x)                                                                             \
    "[region left]\nbody = " name "\npin = yes\nposition = -" x " 0 0\ndimensions = 0.03 1 1\n"    \
    "[region right]\nbody = " name "\npin = yes\nposition = " x " 0 0\ndimensions = 0.03 1 1\n"
#define STEEL_BALL(name, height, speed)                                                            \
    "[body " name "]\nshape = sphere\ndimensions = 0.04 0.04 0.04\nmaterial = steel\n"             \
    "solver = rigid\nposition = 0 " height " 0\nvelocity = 0 " speed " 0\n"

static double lowest_point(baked_shot *shot, int body) {
    const cz_piece_array *pieces = shot_pieces(shot, body, 0);
    double lowest = INFINITY;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++)
        for (int i = 0; i < piece->fragment->surface.points.count; i++)
            lowest = cz_min(
                lowest,
                cz_pose_apply(cz_piece_pose(piece), piece->fragment->surface.points.data[i]).y);
    return lowest;
}

// In each shot, the first body comes to lie on the second.
TEST(a_crazed_pane_meets_soft_bodies_cloth_and_other_panes) {
    static const struct {
        const char *bodies;
        int pane;
    } CASES[] = {
        {"[body ball]\nshape = sphere\ndimensions = 0.12 0.12 0.12\nmaterial = rubber\ntets = 300\n"
         "position = 0 0.07 0\nvelocity = 0 -10 0\n" LAMINATE("pane", "0") SIDES("pane", "0.12"),
         1},
        {LAMINATE("pane", "0.04") "[body cloth]\nshape = sheet\nsolver = cloth\ncells = 256\n"
                                  "dimensions = 0.5 0 0.5\n" SIDES("cloth", "0.25")
                                      STEEL_BALL("ball", "0.065", "-7"),
         0},
        {LAMINATE("upper", "0.08") LAMINATE("lower", "0") SIDES("lower", "0.12")
             STEEL_BALL("above", "0.105", "-7") STEEL_BALL("below", "-0.025", "7"),
         0}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        baked_shot shot = bake_shot("[scene]\nframes = 12\nfloor = none\n%s", CASES[i].bodies);
        assert_between(shot_pieces(&shot, CASES[i].pane, 0)->count, 100, 2500);
        assert_between(lowest_point(&shot, 0) - lowest_point(&shot, 1), 0.001, 0.3);
        assert_between(shot_energy(&shot, 12), -INFINITY, shot_energy(&shot, 1) / 2);
        baked_shot_free(&shot);
    }
}

TEST(a_crazed_pane_breaks_a_strip_of_glass_that_it_falls_on) {
    baked_shot shot = bake_shot("[scene]\nframes = 4\nfloor = none\n[body strip]\nshape = "
                                "box\ndimensions = 0.4 0.003 0.03\n"
                                "material = glass\ntets = 300\n" SIDES("strip", "0.2")
                                    LAMINATE("pane", "0.5") "velocity = 0 -5 0\nbreak_frame = 2\n");
    assert_between(shot_pieces(&shot, 1, 0)->count, 100, 2500);
    assert_between(shot_pieces(&shot, 0, 0)->count, 2, 100);
    baked_shot_free(&shot);
}

TEST(keys_carry_a_crazed_pane_until_its_release) {
    static const char SCENE[] = "[scene]\nframes = 12\n" LAMINATE(
        "pane", "1") "key.13 = 2 1 0\ninterpolation = linear\nbreak_frame = 2\n%s";
    static const struct {
        const char *keys;
        double least, most; // of its height in the end
    } CASES[] = {
        {"", 0.95, 1},
        {"release = 5\n", 0.5, 0.65},
        {"[body wall]\nshape = box\nsolver = static\ndimensions = 1 1 1\nposition = 1.2 1 0\n", 0,
         0.8}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        baked_shot shot = bake_shot(SCENE, CASES[i].keys);
        assert_between(shot_pieces(&shot, 0, 0)->count, 100, 2500);
        assert_between(lowest_point(&shot, 0), CASES[i].least, CASES[i].most);
        baked_shot_free(&shot);
    }
}

TEST(dice_heap_up_in_a_bin_and_come_to_rest) {
#define WALL(name, size, place)                                                                    \
    "[body " name "]\nshape = box\nsolver = static\ndimensions = " size "\nposition = " place "\n"
    baked_shot shot = bake_shot(
        "[scene]\nframes = 36\n" SMALL_PANE
        "prestress = 0.75\ndrop = 0.01\nbreak_frame = 2\n" WALL("front", "0.4 1 0.1", "0 0.5 0.065")
            WALL("back", "0.4 1 0.1", "0 0.5 -0.065") WALL("left", "0.1 1 0.2", "-0.18 0.5 0")
                WALL("right", "0.1 1 0.2", "0.18 0.5 0"));
    const cz_piece_array *dice = shot_matter(&shot, 0, 0);
    double volume = 0, moment = 0;
    for (const cz_piece *die = dice->data; die < dice->data + dice->count; die++) {
        volume += die->fragment->volume;
        moment += die->fragment->volume * die->motion.position.y;
        assert_between(cz_length(die->motion.velocity), 0, 1e-6);
    }
    // Half the depth: 0.004 for a carpet, and 0.053 if none overlapped.
    assert_between(moment / volume, 0.014, 0.053);
    baked_shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tempered_pane_dices_as_its_stored_energy_says),
        cmocka_unit_test(dice_are_long_and_radial_at_the_blow_and_blocky_far_from_it),
        cmocka_unit_test(tempered_glass_bears_a_blow_that_breaks_plain_glass),
        cmocka_unit_test(dice_fall_to_the_floor_but_for_those_that_a_frame_holds),
        cmocka_unit_test(a_mosaic_of_a_hollow_ball_is_closed_and_adds_up),
        cmocka_unit_test(
            a_laminated_pane_crazes_sags_and_holds_a_ball_that_falls_a_metre_and_a_half),
        cmocka_unit_test(a_crazed_pane_meets_soft_bodies_cloth_and_other_panes),
        cmocka_unit_test(a_much_harder_blow_tears_the_film_and_leaves_most_shards_on_it),
        cmocka_unit_test(a_crazed_pane_breaks_a_strip_of_glass_that_it_falls_on),
        cmocka_unit_test(keys_carry_a_crazed_pane_until_its_release),
        cmocka_unit_test(dice_heap_up_in_a_bin_and_come_to_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

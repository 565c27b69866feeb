// Panes that crack along curves.
#include "support/check.h"
#include "support/scratch_files.h"
#include "support/shots.h"

#include "geom/ray.h"
#include "math/eigen.h"

static const cz_vec3 BLOW = {0.03, 0.05, 0};
static const double VOLUME = 0.6 * 0.6 * 0.004;

static baked_shot strike_pane(int seed, double calibre, const char *material, double speed) {
    return bake_shot(
        "[scene]\nframes = 2\nfps = 60\nfloor = none\ngravity = 0 0 0\nseed = %d\n"
        "[body pane]\nshape = box\ndimensions = 0.6 0.6 0.004\nmaterial = glass\ntets = 3500\n"
        "[body ball]\nshape = sphere\ndimensions = %g %g %g\nposition = 0.03 0.05 %g\nvelocity = 0 "
        "0 %g\n"
        "material = %s\nsolver = rigid\n"
        "[region a]\nbody = pane\nposition = -0.3 0 0\ndimensions = 0.03 1 0.1\npin = yes\n"
        "[region b]\nbody = pane\nposition = 0.3 0 0\ndimensions = 0.03 1 0.1\npin = yes\n"
        "[region c]\nbody = pane\nposition = 0 -0.3 0\ndimensions = 1 0.03 0.1\npin = yes\n"
        "[region d]\nbody = pane\nposition = 0 0.3 0\ndimensions = 1 0.03 0.1\npin = yes\n",
        seed, calibre, calibre, calibre, -calibre / 2 - 0.003, speed, material);
}

// How many cracks a circle around the blow crosses in the pane at rest. Each has two faces.
static int count_radial_cracks(baked_shot *shot, double radius) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    int faces = 0;
    for (int i = 0; i < pieces->count; i++) {
        const cz_surface *surface = &pieces->data[i].fragment->surface;
        cz_bvh bvh = cz_bvh_of_surface(surface);
        for (int k = 0; k < 720; k++) {
            const double a = k * CZ_PI / 360, b = a + CZ_PI / 360;
            const cz_vec3 from = cz_add_scaled(BLOW, cz_v3(cos(a), sin(a), 1e-3), radius),
                          to = cz_add_scaled(BLOW, cz_v3(cos(b), sin(b), 1e-3), radius);
            faces += cz_first_hit(surface, &bvh, from, cz_sub(to, from), 1).triangle >= 0;
        }
        cz_bvh_free(&bvh);
    }
    return faces / 2;
}

static double elongation_of(const cz_surface *surface) {
    const cz_mat3 inertia = cz_surface_mass_properties(surface).inertia;
    const double half = cz_mat3_trace(inertia) / 2;
    const cz_eigen spread =
        cz_sym3_eigen((cz_sym3){half - inertia.x.x, half - inertia.y.y, half - inertia.z.z,
                                -inertia.x.y, -inertia.y.z, -inertia.z.x});
    return sqrt(spread.values[0] / spread.values[1]);
}

static double exit_speed(baked_shot *shot) {
    return shot_pieces(shot, 1, 0)->data[0].motion.velocity.z;
}

TEST(a_stone_goes_through_a_window_and_leaves_a_star_of_daggers) {
    baked_shot shot = strike_pane(1, 0.07, "stone", 14);
    assert_between(exit_speed(&shot), 0.4 * 14, 14);
    assert_between(count_radial_cracks(&shot, 0.2), 12, 48);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double volume = 0, daggers = 0;
    for (int i = 0; i < pieces->count; i++) {
        assert_true(cz_surface_is_closed(&pieces->data[i].fragment->surface));
        volume += cz_surface_volume(&pieces->data[i].fragment->surface);
        daggers += elongation_of(&pieces->data[i].fragment->surface) > 4;
    }
    assert_between(volume / VOLUME, 0.95, 1 + 1e-6);
    assert_between(daggers / pieces->count, 0.15, 1);
    baked_shot_free(&shot);
}

TEST(the_count_of_radial_cracks_grows_as_the_root_of_the_speed) {
    baked_shot slow = strike_pane(2, 0.05, "steel", 6), fast = strike_pane(2, 0.05, "steel", 24);
    assert_near(log((double)count_radial_cracks(&fast, 0.04) / count_radial_cracks(&slow, 0.04)) /
                    log(4),
                0.5, 0.2);
    baked_shot_free(&fast);
    baked_shot_free(&slow);
}

// The mean width of the hole in a piece at a depth.
static double hole_width(const cz_surface *surface, double depth) {
    cz_bvh bvh = cz_bvh_of_surface(surface);
    double width = 0;
    for (int k = 0; k < 16; k++)
        width += cz_first_hit(surface, &bvh, cz_add(BLOW, cz_v3(0, 0, depth)),
                              cz_v3(cos(k * CZ_PI / 8), sin(k * CZ_PI / 8), 0), 1)
                     .distance /
                 8;
    cz_bvh_free(&bvh);
    return width;
}

TEST(a_bullet_leaves_a_hole_that_widens_in_a_pane_that_stays) {
    for (int seed = 1; seed <= 2; seed++) {
        const double calibre = seed == 1 ? 0.009 : 0.012, speed = seed == 1 ? 360 : 800;
        baked_shot shot = strike_pane(seed, calibre, "lead", speed);
        assert_between(exit_speed(&shot), 0.6 * speed, speed);
        assert_between(count_radial_cracks(&shot, 0.025), 6, 48);
        const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
        const cz_fragment_record *pane = pieces->data[0].fragment;
        for (int i = 1; i < pieces->count; i++)
            if (pieces->data[i].fragment->volume > pane->volume)
                pane = pieces->data[i].fragment;
        assert_between(pane->volume / VOLUME, 0.95, 1);
        const double front = hole_width(&pane->surface, -0.0019),
                     back = hole_width(&pane->surface, 0.0019);
        assert_between(front, calibre, back - 0.004);
        assert_between(back, front, 3 * calibre);
        baked_shot_free(&shot);
    }
}

#define WEIGHTLESS "[scene]\nframes = 4\nfloor = none\ngravity = 0 0 0\n"

static int count_daggers(baked_shot *shot) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    int daggers = 0;
    for (int i = 0; i < pieces->count; i++) {
        assert_true(cz_surface_is_closed(&pieces->data[i].fragment->surface));
        daggers += elongation_of(&pieces->data[i].fragment->surface) > 4;
    }
    return daggers;
}

TEST(a_slowly_bent_pane_breaks_into_fans_of_daggers) {
    baked_shot shot = bake_shot(
        WEIGHTLESS "[body pane]\nshape = box\ndimensions = 0.5 0.005 0.4\nposition = 0.22 0 0\n"
                   "material = glass\ntets = 3000\n"
                   "[region clamp]\nposition = -0.03 0 0\ndimensions = 0.06 0.1 1\npin = yes\n"
                   "[region load]\nposition = 0.47 0 0\ndimensions = 0.002 0.1 1\n"
                   "traction = 0 -200000 0\nramp = 0.1\n");
    assert_between(count_daggers(&shot), 5, 30);
    baked_shot_free(&shot);
}

TEST(a_soft_ball_leaves_a_star_while_the_pane_still_deforms) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 3\nfps = 1000\nfloor = none\ngravity = 0 0 0\n"
        "[body pane]\nshape = box\ndimensions = 0.4 0.4 0.003\nmaterial = glass\ntets = 2500\n"
        "[body ball]\nshape = sphere\ndimensions = 0.1 0.1 0.1\nposition = 0.03 0.05 -0.1\n"
        "velocity = 0 0 40\nmaterial = rubber\ntets = 400\n");
    assert_between(count_radial_cracks(&shot, 0.1), 12, 48);
    baked_shot_free(&shot);
}

// K = F s sqrt(pi a), with F from 1.2 for ends that cannot turn to 1.66 for free ones, parts it at
// 1,430 to 1,030 N. Whole, it would bear 60,000.
TEST(a_crack_runs_on_from_the_root_of_a_slit) {
    static const double OUTLINE[][2] = {{-0.2, -0.15},   {0.0495, -0.15}, {0.0495, -0.06},
                                        {0.0505, -0.06}, {0.0505, -0.15}, {0.2, -0.15},
                                        {0.2, 0.15},     {-0.2, 0.15}};
    cz_bytes file = {0};
    for (int i = 0; i < 16; i++)
        cz_print(&file, "v %g %g %g\n", OUTLINE[i % 8][0], i < 8 ? 0.002 : -0.002,
                 OUTLINE[i % 8][1]);
    for (int i = 0; i < 8; i++)
        cz_print(&file, "f %d %d %d %d\n", 1 + i, 1 + (i + 1) % 8, 9 + (i + 1) % 8, 9 + i);
    cz_print(&file, "f 8 7 6 5 4 3 2 1\nf 9 10 11 12 13 14 15 16\n");
    scratch_text("slit.obj", (const char *)file.data);
    cz_bytes_free(&file);
    baked_shot shot = bake_shot(
        WEIGHTLESS
        "[body pane]\nmodel = slit.obj\nmaterial = glass\ntets = 4000\n"
        "[region left]\nposition = -0.2 0 0\ndimensions = 0.04 0.1 1\npin = yes\n"
        "[region right]\nposition = 0.2 0 0\ndimensions = 0.04 0.1 1\nvelocity = 0.002 0 0\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    assert_int_equal(pieces->count, 2);
    assert_near(cz_min(pieces->data[0].fragment->volume, pieces->data[1].fragment->volume) /
                    (0.3 * 0.004),
                0.15, 0.01);
    assert_between(shot_number(&shot, "regions", 1, "peak_force"), 1000, 1700);
    baked_shot_free(&shot);
}

TEST(a_vase_that_lands_flat_does_not_split_into_staves) {
    static const char *const GROUNDS[] = {
        "drop = 0.001\n",
        "drop = 0.021\n[body tray]\nshape = box\ndimensions = 0.4 0.02 0.4\nmaterial = steel\n"
        "solver = rigid\ndrop = 0.001\nvelocity = 0 -4.85 0\n"};
    for (int i = 0; i < CZ_COUNT_OF(GROUNDS); i++) {
        baked_shot shot = bake_shot("[scene]\nframes = 2\nfps = 1000\n[body vase]\nmodel = " ASSETS
                                    "/vase.obj\nvelocity = 0 -4.85 0\n" NO_DEBRIS "%s",
                                    GROUNDS[i]);
        assert_between(shot_pieces(&shot, 0, 0)->count, 20, 100);
        assert_between(count_daggers(&shot), 0, 0.25 * shot.pieces.count);
        baked_shot_free(&shot);
    }
}

TEST(a_struck_brick_tile_breaks_into_a_few_large_pieces) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 2\nfps = 200\nfloor = none\ngravity = 0 0 0\n"
        "[body tile]\nshape = box\ndimensions = 0.38 0.015 0.2\nmaterial = brick\n" NO_DEBRIS
        "[body ball]\nshape = sphere\ndimensions = 0.08 0.08 0.08\nposition = 0 0.05 0\n"
        "velocity = 0 -5.4 0\nmaterial = steel\nsolver = rigid\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double in_large_pieces = 0;
    for (int i = 0; i < pieces->count; i++) {
        const double share = pieces->data[i].fragment->volume / (0.38 * 0.015 * 0.2);
        in_large_pieces += share > 0.05 ? share : 0;
    }
    assert_between(pieces->count, 2, 25);
    assert_between(in_large_pieces, 0.7, 1.001);
    baked_shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stone_goes_through_a_window_and_leaves_a_star_of_daggers),
        cmocka_unit_test(the_count_of_radial_cracks_grows_as_the_root_of_the_speed),
        cmocka_unit_test(a_bullet_leaves_a_hole_that_widens_in_a_pane_that_stays),
        cmocka_unit_test(a_slowly_bent_pane_breaks_into_fans_of_daggers),
        cmocka_unit_test(a_soft_ball_leaves_a_star_while_the_pane_still_deforms),
        cmocka_unit_test(a_crack_runs_on_from_the_root_of_a_slit),
        cmocka_unit_test(a_vase_that_lands_flat_does_not_split_into_staves),
        cmocka_unit_test(a_struck_brick_tile_breaks_into_a_few_large_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Whole shots with bodies that stay in finite elements.
#include "support/check.h"
#include "support/shots.h"

static cz_box world_bounds(const cz_piece *piece) {
    cz_box bounds = CZ_BOX_EMPTY;
    for (int i = 0; i < piece->fragment->surface.points.count; i++)
        bounds = cz_box_include(
            bounds, cz_pose_apply(cz_piece_pose(piece), piece->fragment->surface.points.data[i]));
    return bounds;
}

TEST(a_soft_block_falls_freely_squashes_and_bounces) {
    baked_shot shot = bake_shot("[scene]\nfps = 200\nframes = 40\n"
                                "[body block]\nshape = box\ndimensions = 0.1 0.1 0.1\ntets = "
                                "400\nmaterial = jelly\ndrop = 0.05\n"
                                "[material jelly]\ndensity = 1000\nyoung = 1e5\npoisson = 0.3\n");
    double shortest = INFINITY, fastest_rise = 0;
    for (int frame = 2; frame <= 40; frame++) {
        const cz_piece *piece = shot_pieces(&shot, 0, frame)->data;
        const cz_box bounds = world_bounds(piece);
        if (frame <= 20)
            assert_near(bounds.low.y, 0.05 - 9.81 / 2 * cz_square((frame - 1) / 200.0), 3e-4);
        assert_between(bounds.low.y, -1e-9, 0.05);
        assert_between(shot_energy(&shot, frame), 0, 1.01 * shot_energy(&shot, 1));
        shortest = cz_min(shortest, cz_box_size(bounds).y);
        fastest_rise = cz_max(fastest_rise, piece->motion.velocity.y);
    }
    assert_near(shortest, 0.09, 0.004); // the strain is about speed / wave speed
    assert_between(fastest_rise, 0.5, 1);
    baked_shot_free(&shot);
}

TEST(a_rigid_ball_and_a_soft_block_push_each_other) {
    baked_shot shot = bake_shot(
        "[scene]\nfps = 100\nframes = 8\ngravity = 0 0 0\nfloor = none\n"
        "[body block]\nshape = box\ndimensions = 0.1 0.1 0.1\ntets = 700\nmaterial = rubber\n"
        "[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\nmaterial = steel\nsolver = "
        "rigid\nposition = -0.1 0 0\nvelocity = 2 0 0\n");
    const cz_vec3 momentum = shot_vector(&shot, "frames", 0, "momentum");
    assert_vec3_near(shot_vector(&shot, "frames", 7, "momentum"), momentum, 1e-6 * momentum.x);
    assert_between(shot_energy(&shot, 8), 0, shot_energy(&shot, 1));
    assert_between(shot_pieces(&shot, 0, 0)->data->motion.velocity.x, 1, 2); // the masses are alike
    assert_between(shot_pieces(&shot, 1, 0)->data->motion.velocity.x, -0.1, 1);
    baked_shot_free(&shot);
}

TEST(a_dent_stays_when_lead_goes_back_to_rigid) {
    baked_shot shot = bake_shot("[scene]\nframes = 12\n"
                                "[body block]\nshape = box\ndimensions = 0.05 0.05 0.05\ntets = "
                                "700\nmaterial = lead\ndrop = 0.01\nvelocity = 0 -20 0\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    assert_int_equal(pieces->count, 1);
    assert_null(pieces->data->bend);
    const cz_box rest = cz_surface_bounds(&pieces->data->fragment->surface);
    assert_between(cz_box_size(rest).y, 0.038, 0.048); // the strain is about rho v^2 / (2 yield)
    assert_between(cz_box_size(rest).x, 0.052, 0.07);
    assert_near(pieces->data->fragment->volume / 125e-6, 1, 0.05);
    assert_near(world_bounds(pieces->data).low.y, 0, 1e-3);
    baked_shot_free(&shot);
}

TEST(a_soft_block_sleeps_under_its_lid_until_a_ball_hits_that) {
    static const char SCENE[] =
        "[scene]\nframes = %d\n"
        "[body block]\nshape = box\ndimensions = 0.1 0.1 0.1\ntets = 200\nmaterial = rubber\ndrop "
        "= 0\n"
        "[body lid]\nshape = box\ndimensions = 0.08 0.02 0.08\nmaterial = steel\nsolver = rigid\n"
        "position = 0 0.111 0\n"
        "[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"
        "solver = rigid\nposition = 0 0.3 0\nrelease = 200\n";
    baked_shot resting = bake_shot(SCENE, 200), hit = bake_shot(SCENE, 208);
    assert_between(shot_number(&resting, "bodies", 0, "tet_steps"), 0,
                   1.2e7); // awake: 4e6 a second
    assert_near(shot_pieces(&resting, 1, 0)->data->motion.position.y, 0.11, 0.001);
    assert_between(shot_number(&hit, "bodies", 0, "peak_stress_ratio") /
                       shot_number(&resting, "bodies", 0, "peak_stress_ratio"),
                   2, INFINITY);
    assert_between(shot_pieces(&hit, 1, 0)->data->motion.position.y, 0.105, 0.2);
    baked_shot_free(&resting);
    baked_shot_free(&hit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soft_block_falls_freely_squashes_and_bounces),
        cmocka_unit_test(a_rigid_ball_and_a_soft_block_push_each_other),
        cmocka_unit_test(a_dent_stays_when_lead_goes_back_to_rigid),
        cmocka_unit_test(a_soft_block_sleeps_under_its_lid_until_a_ball_hits_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

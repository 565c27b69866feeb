// A bullet in walls that are no shells, and whose tets are too large to make its hole.
#include "geom/closest.h"
#include "support/check.h"
#include "support/shots.h"

static const double CALIBRE = 0.012, MASS = 0.0071;

typedef struct outcome {
    double speed; // of the bullet, ahead
    double taken; // the volume that the wall has lost
    double clear; // how far its matter is from the path, half-way through
    int pieces;
} outcome;

static outcome shoot(const char *material, double thickness, double speed) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 2\nfloor = none\ngravity = 0 0 0\n[body wall]\nshape = box\n"
        "dimensions = 0.8 0.8 %g\nposition = 0 0 0\nmaterial = %s\ntets = 2000\nhairlines = no\n"
        "[body bullet]\nshape = sphere\ndimensions = %g %g %g\nmaterial = steel\nsolver = rigid\n"
        "position = 0.02 0.01 -1\nvelocity = 0 0 %g\n",
        thickness, material, CALIBRE, CALIBRE, CALIBRE, speed);
    outcome result = {.speed = shot_pieces(&shot, 1, 0)->data->motion.velocity.z};
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    const cz_surface *wall = &pieces->data->fragment->surface;
    result.pieces = pieces->count;
    result.taken = 0.8 * 0.8 * thickness - cz_surface_volume(wall);
    assert_true(cz_surface_is_closed(wall));
    cz_bvh bvh = cz_bvh_of_surface(wall);
    const cz_vec3 middle = {0.02, 0.01, 0};
    result.clear = cz_distance(cz_closest_on_surface(wall, &bvh, middle, INFINITY).point, middle);
    cz_bvh_free(&bvh);
    assert_near(pieces->data->motion.velocity.z *
                    cz_playback_contents(shot.playback)->bodies.data->density * 0.64 * thickness,
                MASS * (speed - result.speed), 0.3 * MASS * speed);
    baked_shot_free(&shot);
    return result;
}

TEST(a_bullet_goes_through_and_leaves_a_hole) {
    static const struct {
        const char *material;
        double thickness;
    } WALLS[] = {{"wood", 0.03}, {"plaster", 0.05}, {"concrete", 0.05}, {"steel", 0.002}};
    for (int i = 0; i < CZ_COUNT_OF(WALLS); i++) {
        const outcome shot = shoot(WALLS[i].material, WALLS[i].thickness, 800);
        assert_int_equal(shot.pieces, 1);
        assert_near(shot.speed, 500, 280);
        assert_near(shot.clear, 0.75 * CALIBRE, 0.27 * CALIBRE);
    }
}

TEST(a_thicker_board_slows_it_more) {
    const double thin = shoot("wood", 0.02, 400).speed, thick = shoot("wood", 0.04, 400).speed;
    assert_near((400 * 400 - thick * thick) / (400 * 400 - thin * thin), 1.9, 0.1);
}

TEST(a_beam_stops_it_at_a_depth_that_grows_with_its_speed) {
    const outcome slow = shoot("wood", 0.4, 200), fast = shoot("wood", 0.4, 400);
    assert_near(slow.speed, 0, 1);
    assert_near(fast.speed, 0, 1);
    assert_near(fast.taken / slow.taken, 3, 0.7);
    assert_near(shoot("wood", 0.4, 10).taken, 0, 1e-9);
}

TEST(the_waves_of_its_crater_burst_ice_but_not_concrete) {
    for (int ice = 0; ice < 2; ice++) {
        baked_shot shot = bake_shot(
            "[scene]\nframes = 2\nfloor = none\n[body block]\nshape = box\ntets = 3000\n"
            "dimensions = 0.3 0.3 0.3\nposition = 0 0 0\nmaterial = %s\n[body bullet]\n"
            "shape = sphere\ndimensions = 0.009 0.009 0.009\nmaterial = lead\nsolver = rigid\n"
            "position = 0.02 0.01 -1\nvelocity = 0 0 850\n",
            ice ? "ice" : "concrete");
        assert_in_range(shot_pieces(&shot, 0, 0)->count, ice ? 5 : 1, ice ? 120 : 1);
        baked_shot_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bullet_goes_through_and_leaves_a_hole),
        cmocka_unit_test(a_thicker_board_slows_it_more),
        cmocka_unit_test(a_beam_stops_it_at_a_depth_that_grows_with_its_speed),
        cmocka_unit_test(the_waves_of_its_crater_burst_ice_but_not_concrete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

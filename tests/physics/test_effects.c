// Blasts, crumbling and forces.
#include "support/check.h"
#include "support/shots.h"

#include <string.h>

#define IN_SPACE "[scene]\nfloor = none\ngravity = 0 0 0\n"
#define BOX(name) "[body " name "]\nshape = box\ndimensions = 0.2 0.2 0.2\n"

typedef struct means {
    double volume, speed;
} means;

// Of the pieces whose rest places are between two distances from a point.
static means means_within(baked_shot *shot, int frame, cz_vec3 point, double from, double to) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, frame);
    means mean = {0};
    int count = 0;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        const double distance = cz_distance(piece->fragment->centre, point);
        if (distance < from || distance > to)
            continue;
        mean.volume += (piece->fragment->volume - mean.volume) / ++count;
        mean.speed += (cz_length(piece->motion.velocity) - mean.speed) / count;
    }
    assert_true(count > 0);
    return mean;
}

static cz_vec3 velocity_of(baked_shot *shot, int body, int frame) {
    return shot_pieces(shot, body, frame)->data[0].motion.velocity;
}

TEST(a_blast_breaks_a_slab_finely_where_it_is_near_and_throws_that_at_its_speed) {
    baked_shot shot = bake_shot(
        IN_SPACE "frames = 2\n[body slab]\nshape = box\ndimensions = 2 1 0.15\n"
                 "material = stone\ntets = 2500\n[blast one]\nposition = -0.6 0 0.3\nspeed = 8\n");
    const means near = means_within(&shot, 2, cz_v3(-0.6, 0, 0), 0, 0.3),
                far = means_within(&shot, 2, cz_v3(-0.6, 0, 0), 0.8, INFINITY);
    assert_near(near.speed, 8, 2);
    assert_true(far.volume > 3 * near.volume && far.speed < near.speed);
    assert_true(shot_vector(&shot, "frames", 1, "momentum").z < 0);
    baked_shot_free(&shot);
}

TEST(a_blast_inside_keeps_the_momenta) {
    baked_shot shot = bake_shot(IN_SPACE "frames = 2\n" BOX(
        "box") "tets = 1200\nvelocity = 1 0 0\nspin = 0 0 90\n" NO_DEBRIS
               "[blast one]\nposition = 0.05 0.02 0\nspeed = 10\n");
    assert_true(shot_pieces(&shot, 0, 2)->count >= 8);
    assert_near(means_within(&shot, 2, cz_v3(0, 0, 0), 0, INFINITY).speed, 10, 3);
    static const char *const KEPT[] = {"momentum", "angular_momentum"};
    for (int i = 0; i < CZ_COUNT_OF(KEPT); i++) {
        const cz_vec3 before = shot_vector(&shot, "frames", 0, KEPT[i]);
        assert_vec3_near(shot_vector(&shot, "frames", 1, KEPT[i]), before,
                         0.01 * cz_length(before));
    }
    baked_shot_free(&shot);
}

TEST(a_blast_in_a_wall_throws_its_core_out_at_its_speed_and_a_later_one_throws_the_chips) {
    baked_shot shot = bake_shot(
        IN_SPACE "frames = 4\n[body wall]\nshape = box\ndimensions = 1 1 0.2\n"
                 "material = concrete\ntets = 2500\ndebris = 0.1\n[blast one]\nspeed = 4\n"
                 "position = 0 0 0\n[blast two]\nposition = 0 -9 0\nradius = 100\n"
                 "frame = 4\nspeed = 30\n");
    assert_near(means_within(&shot, 2, cz_v3(0, 0, 0), 0, 0.25).speed, 4, 0.6);
    const cz_piece_array *matter = shot_matter(&shot, 0, 4);
    double rise = 0;
    int chips = 0;
    for (const cz_piece *piece = matter->data; piece < matter->data + matter->count; piece++)
        if (piece->fragment->chip && piece->fragment->birth_time < 0.05)
            rise += (piece->motion.velocity.y - rise) / ++chips;
    assert_true(chips > 20 && rise > 15);
    baked_shot_free(&shot);
}

TEST(a_pebble_beside_a_blast_does_not_spare_what_stands_behind_it) {
    baked_shot shot = bake_shot(IN_SPACE "frames = 2\n" BOX(
        "block") "tets = 1200\nposition = 0.6 0 0\n" NO_DEBRIS
                 "[body pebble]\nshape = box\ndimensions = 0.02 0.02 0.02\nsolver = rigid\n"
                 "position = 0 0.05 0\n[blast one]\nposition = 0 0 0\nradius = 2\n");
    assert_true(shot_pieces(&shot, 0, 2)->count >= 8);
    baked_shot_free(&shot);
}

TEST(a_blast_without_a_radius_takes_in_what_is_about_as_near_as_the_nearest) {
    baked_shot shot = bake_shot(
        IN_SPACE "frames = 2\n[body slab]\nshape = box\ndimensions = 0.1 2 2\nsolver = rigid\n"
                 "position = 0.75 0 0\n[body pebble]\nshape = box\ndimensions = 0.02 0.02 0.02\n"
                 "solver = rigid\nposition = -0.51 0 0\n[blast one]\nposition = 0 0 0\n");
    assert_true(velocity_of(&shot, 0, 2).x > 1.5);
    baked_shot_free(&shot);
}

TEST(blasts_go_off_in_turn_and_scenery_shelters) {
    baked_shot shot =
        bake_shot(IN_SPACE "frames = 5\n" BOX("first") "solver = rigid\nposition = 0.5 0 0\n" BOX(
            "second") "solver = rigid\nposition = 9.5 0 0\n" BOX("hidden") "solver = "
                                                                           "rigid\nposition = -0.5 "
                                                                           "0 0\n"
                                                                           "[body wall]\nshape = "
                                                                           "box\ndimensions = 0.1 "
                                                                           "2 2\nsolver = "
                                                                           "static\nposition = "
                                                                           "-0.2 0 0\n"
                                                                           "[blast one]\nposition "
                                                                           "= 0 0 0\nradius = "
                                                                           "2\n[blast "
                                                                           "two]\nposition = 9 0 "
                                                                           "0\nframe = 4\nradius = "
                                                                           "2\n"
                                                                           "[blast idle]\nposition "
                                                                           "= 5 0 0\nradius = 1\n");
    assert_near(velocity_of(&shot, 0, 2).x, 5, 0.5);
    assert_true(velocity_of(&shot, 1, 3).x == 0);
    assert_near(velocity_of(&shot, 1, 4).x, 5, 0.5);
    assert_true(cz_length(velocity_of(&shot, 2, 5)) == 0);
    assert_non_null(
        strstr(json_string_value(json_array_get(json_object_get(shot.report, "warnings"), 0)),
               "blast 'idle' reaches nothing"));
    baked_shot_free(&shot);
}

TEST(nothing_moves_ahead_of_a_front_and_all_falls_behind_it) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 9\nfloor = none\n[body beam]\nshape = box\ndimensions = 1 0.15 0.15\n"
        "tets = 1500\npieces = 30\n[crumble one]\nfrom = -0.5 0 0\nto = 0.2 0 0\nframes = 2-6\n");
    assert_int_equal(shot_pieces(&shot, 0, 2)->count, 1);
    for (int frame = 4; frame <= 9; frame += 5) {
        const cz_piece_array *pieces = shot_pieces(&shot, 0, frame);
        const double front = frame == 4 ? -0.15 : 0.2;
        double spared = 0;
        for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
            const double moved = cz_distance(piece->motion.position, piece->fragment->centre);
            assert_true(piece->fragment->centre.x < front || moved < 1e-6);
            assert_true(piece->fragment->centre.x > front - 0.05 || moved > 1e-4);
            spared = cz_max(spared, piece->fragment->volume / (0.15 * 0.15));
        }
        assert_in_range(pieces->count, 15, 30);
        assert_between(spared, 0.15, 0.4);
    }
    baked_shot_free(&shot);
}

TEST(clear_glass_cracks_only_a_little_ahead_of_its_front) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 5\nfloor = none\n[body beam]\nshape = box\ndimensions = 1 0.15 0.15\n"
        "material = glass\ntets = 1200\npieces = 20\ndebris = 0\n[crumble one]\nframes = 1-5\n");
    const double whole = 0.15 * 0.15;
    assert_true(means_within(&shot, 2, cz_v3(0.5, 0, 0), 0, 0.45).volume > 0.4 * whole);
    assert_true(means_within(&shot, 5, cz_v3(0.5, 0, 0), 0, 0.45).volume < 0.1 * whole);
    baked_shot_free(&shot);
}

TEST(chips_ahead_of_a_front_ride_with_their_body_through_a_gale) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 5\nfloor = none\n[body beam]\nshape = box\ndimensions = 1 0.15 0.15\n"
        "tets = 800\npieces = 16\nkey.1 = 0 0 0\nkey.9 = 0 0 1\n[crumble one]\nframes = 1-12\n"
        "[force gale]\nstrength = 30\ndirection = -1 0 0\n");
    const cz_piece_array *matter = shot_matter(&shot, 0, 5);
    int ahead = 0;
    for (const cz_piece *piece = matter->data; piece < matter->data + matter->count; piece++) {
        if (piece->fragment->centre.x < 0.2)
            continue;
        ahead++;
        assert_vec3_near(piece->motion.position, cz_add(piece->fragment->centre, cz_v3(0, 0, 0.5)),
                         1e-4);
    }
    assert_true(ahead > 16);
    baked_shot_free(&shot);
}

TEST(a_front_cuts_bonds_and_bars) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 16\n[body post]\nshape = box\ndimensions = 0.3 1.5 0.3\ndrop = 0\n"
        "material = concrete\nrebar = 0.15\ntets = 800\npieces = 30\ndebris = 0\n"
        "[bond bed]\nbodies = post floor\n[crumble one]\nframes = 1-3\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 16);
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++)
        assert_true(piece->motion.position.y < 1);
    baked_shot_free(&shot);
}

TEST(a_bond_to_a_keyed_body_outlasts_its_start_its_stop_and_its_swing) {
    baked_shot shot = bake_shot("[scene]\nframes = 9\n" BOX(
        "cart") "solver = rigid\nrelease = never\nkey.1 = 0 1 0\n"
                "key.4 = 2 1 0\nkey.6 = 2 1 0\nkey.8 = 2 1 0 0 0 180\n" BOX(
                    "load") "solver = rigid\n"
                            "position = 0 1.2 0\n[bond bed]\nbodies = cart load\n");
    assert_vec3_near(shot_pieces(&shot, 1, 9)->data[0].motion.position, cz_v3(2, 0.8, 0), 1e-3);
    baked_shot_free(&shot);
}

TEST(each_force_pulls_its_own_way_within_its_frames_and_radius) {
    static const struct {
        const char *keys;
        cz_vec3 way;
    } CASES[] = {{"direction = 0 0 2", {0, 0, 1}},
                 {"kind = radial", {1, 0, 0}},
                 {"kind = vortex", {0, 0, -1}},
                 {"radius = 50", {0, 0, 0}}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        baked_shot shot = bake_shot(
            IN_SPACE "frames = 6\n" BOX("box") "solver = rigid\nposition = 100 0 0\n"
                                               "[force one]\nstrength = 12\nframes = 2-4\n%s\n",
            CASES[i].keys);
        assert_true(cz_length(velocity_of(&shot, 0, 2)) < 1e-6);
        assert_vec3_near(velocity_of(&shot, 0, 6), CASES[i].way, 0.01);
        baked_shot_free(&shot);
    }
}

TEST(a_force_moves_cloth_and_rubber_and_leaves_what_friction_holds) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 4\n%s%s%s[force one]\nstrength = 4\n",
                  BOX("cloth") "solver = cloth\ncells = 24\narea_density = 50\ndrop = 1\n",
                  BOX("rubber") "material = rubber\ntets = 30\ndrop = 2\n",
                  BOX("box") "solver = rigid\ndrop = 0\n");
    assert_near(velocity_of(&shot, 0, 4).x, 0.5, 0.02);
    assert_near(velocity_of(&shot, 1, 4).x, 0.5, 0.02);
    assert_near(shot_pieces(&shot, 2, 4)->data[0].motion.position.x, 0, 1e-4);
    baked_shot_free(&shot);
}

TEST(soft_and_ductile_bodies_break_on_cue_and_into_a_count) {
    static const char *const MATERIALS[] = {"rubber", "lead"},
                             *const CAUSES[] = {"break_frame = 2\ndrop = 1",
                                                "drop = 0.01\nvelocity = 0 -2 0"};
    for (int i = 0; i < 4; i++) {
        baked_shot shot = bake_shot("[scene]\nfps = 100\nframes = 2\n" BOX(
                                        "box") "tets = 600\npieces = 6\nmaterial = %s\n%s\n",
                                    MATERIALS[i / 2], CAUSES[i % 2]);
        assert_in_range(shot_pieces(&shot, 0, 2)->count, 5, 7);
        baked_shot_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_blast_breaks_a_slab_finely_where_it_is_near_and_throws_that_at_its_speed),
        cmocka_unit_test(a_blast_inside_keeps_the_momenta),
        cmocka_unit_test(
            a_blast_in_a_wall_throws_its_core_out_at_its_speed_and_a_later_one_throws_the_chips),
        cmocka_unit_test(a_pebble_beside_a_blast_does_not_spare_what_stands_behind_it),
        cmocka_unit_test(a_blast_without_a_radius_takes_in_what_is_about_as_near_as_the_nearest),
        cmocka_unit_test(blasts_go_off_in_turn_and_scenery_shelters),
        cmocka_unit_test(nothing_moves_ahead_of_a_front_and_all_falls_behind_it),
        cmocka_unit_test(clear_glass_cracks_only_a_little_ahead_of_its_front),
        cmocka_unit_test(chips_ahead_of_a_front_ride_with_their_body_through_a_gale),
        cmocka_unit_test(a_front_cuts_bonds_and_bars),
        cmocka_unit_test(a_bond_to_a_keyed_body_outlasts_its_start_its_stop_and_its_swing),
        cmocka_unit_test(each_force_pulls_its_own_way_within_its_frames_and_radius),
        cmocka_unit_test(a_force_moves_cloth_and_rubber_and_leaves_what_friction_holds),
        cmocka_unit_test(soft_and_ductile_bodies_break_on_cue_and_into_a_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

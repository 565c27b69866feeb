// Bonds against statics by hand, and structures that stand and fall.
#include "support/check.h"
#include "support/masonry.h"
#include "support/shots.h"

#define GRAVITY 9.81
#define MORTAR_TENSION 0.35e6
// Strengths vary by 15%.
#define BEARABLE 0.8
#define UNBEARABLE 1.2

static cz_vec3 travel_of(const cz_piece *piece) {
    return cz_sub(piece->motion.position, piece->fragment->centre);
}

// How far the farthest piece of a body that started at its model's place has gone by the end.
static double farthest_travel(baked_shot *shot, int body) {
    const cz_piece_array *pieces = shot_pieces(shot, body, 0);
    double farthest = 0;
    for (int i = 0; i < pieces->count; i++)
        farthest = cz_max(farthest, cz_length(travel_of(&pieces->data[i])));
    return farthest;
}

// A block is bonded to a static one, under a gravity that gives its weight.
static double fall_of_block(cz_box block, cz_box holder, double weight) {
    const cz_vec3 size = cz_box_size(block);
    baked_shot shot =
        bake_shot("[scene]\nframes = 4\nfloor = none\ngravity = 0 %g 0\n"
                  "[material heavy]\nbase = stone\ndensity = 20000\n"
                  "[body block]\nmodel = %s\nsolver = rigid\nmaterial = heavy\n"
                  "[body holder]\nmodel = %s\nsolver = static\n[bond b]\nbodies = block holder\n",
                  -weight / (20000 * size.x * size.y * size.z), write_boxes("block.obj", &block, 1),
                  write_boxes("holder.obj", &holder, 1));
    const double fall = farthest_travel(&shot, 0);
    baked_shot_free(&shot);
    return fall;
}

static void assert_capacity(cz_box block, cz_box holder, double capacity, double least_fall) {
    assert_between(fall_of_block(block, holder, BEARABLE * capacity), 0, 1e-6);
    assert_between(fall_of_block(block, holder, UNBEARABLE * capacity), least_fall, INFINITY);
}

TEST(a_joint_has_its_strength_in_tension) {
    assert_capacity((cz_box){{0, 0, 0}, {0.2, 0.5, 0.2}}, (cz_box){{-1, 0.515, -1}, {1, 1, 1}},
                    MORTAR_TENSION * 0.04, 0.01);
}

TEST(a_joint_has_its_strength_in_shear) {
    assert_capacity((cz_box){{0, 0, 0}, {0.01, 0.5, 0.5}}, (cz_box){{-1, -1, -1}, {0, 1, 1}},
                    1.4 * MORTAR_TENSION * 0.25, 0.01);
}

TEST(a_joint_has_its_strength_in_bending) {
    const double modulus = 0.2 * 0.2 * 0.2 / 6, arm = 0.505;
    assert_capacity((cz_box){{0.01, 0, 0}, {1.01, 0.2, 0.2}}, (cz_box){{-1, -1, -1}, {0, 1, 1}},
                    MORTAR_TENSION * modulus / arm, 0.001);
}

TEST(a_joint_that_is_crushed_lets_its_block_down) {
    assert_capacity((cz_box){{0, 0.01, 0}, {0.4, 1, 0.4}}, (cz_box){{-1, -1, -1}, {1, 0, 1}},
                    30 * MORTAR_TENSION * 0.16, 0.008);
}

TEST(a_joint_wider_than_brickwork_is_not_bonded) {
    assert_between(fall_of_block((cz_box){{0, 0, 0}, {0.2, 0.5, 0.2}},
                                 (cz_box){{-1, 0.52, -1}, {1, 1, 1}}, 4000),
                   0.01, INFINITY);
}

#define WALL "[body wall]\nmodel = %s\nmaterial = brick\n[bond mortar]\nbodies = wall\n"

TEST(a_wall_stands_motionless_whatever_its_joints) {
    for (int millimetres = 0; millimetres <= 15; millimetres += 15) {
        baked_shot shot = bake_shot("[scene]\nframes = 24\n" WALL,
                                    write_brick_wall("wall.obj", 10, 20, millimetres * 1e-3));
        assert_int_equal(shot_pieces(&shot, 0, 0)->count, 210);
        assert_between(farthest_travel(&shot, 0), 0, 1e-5);
        assert_near(shot_number(&shot, "frames", 8, "kinetic"), 0, 0);
        assert_int_equal(json_array_size(json_object_get(shot.report, "warnings")), 0);
        baked_shot_free(&shot);
    }
}

TEST(mortar_fills_the_joints_of_a_wall) {
    enum { BRICKS = 4, COURSES = 6 };
    const double joint = 0.01;
    baked_shot shot = bake_shot("[scene]\nframes = 2\n" WALL,
                                write_brick_wall("wall.obj", BRICKS, COURSES, joint));
    assert_string_equal(cz_playback_contents(shot.playback)->bodies.data[1].name, "wall_mortar");
    cz_box bounds[2] = {CZ_BOX_EMPTY, CZ_BOX_EMPTY};
    double volumes[2] = {0, 0};
    for (int body = 0; body < 2; body++) {
        const cz_piece_array *pieces = shot_pieces(&shot, body, 0);
        for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
            assert_true(cz_surface_is_closed(&piece->fragment->surface));
            bounds[body] = cz_box_union(bounds[body], cz_surface_bounds(&piece->fragment->surface));
            volumes[body] += piece->fragment->volume;
        }
    }
    const cz_vec3 size = cz_box_size(bounds[0]);
    assert_vec3_near(cz_box_size(cz_box_union(bounds[0], bounds[1])), size, 1e-9);
    assert_between(volumes[1] / (size.x * size.y * size.z - volumes[0]), 0.9, 1);
    baked_shot_free(&shot);
}

static bool move_as_one(const cz_piece *a, const cz_piece *b) {
    const cz_vec3 point = b->fragment->centre;
    return cz_distance(cz_pose_apply(cz_piece_pose(a), point), b->motion.position) < 1e-5;
}

TEST(a_struck_wall_falls_in_clumps_and_leaves_a_stepped_edge) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 12\n" WALL "[bond foot]\nbodies = wall floor\n"
        "[body ball]\nshape = sphere\ndimensions = 0.3 0.3 0.3\nmaterial = steel\nsolver = rigid\n"
        "position = 0 1.2 -0.3\nvelocity = 0 0 5\n",
        write_brick_wall("wall.obj", 12, 20, 0.01));
    const cz_piece_array *bricks = shot_pieces(&shot, 0, 0);
    int standing = 0, clumped = 0, by_course[20] = {0};
    for (const cz_piece *brick = bricks->data; brick < bricks->data + bricks->count; brick++) {
        int fellows = 0;
        for (int i = 0; i < bricks->count; i++)
            fellows += move_as_one(brick, &bricks->data[i]);
        const bool stands = cz_length(travel_of(brick)) < 0.02;
        standing += stands;
        clumped += !stands && fellows >= 3;
        by_course[(int)(brick->fragment->centre.y / (BRICK_HEIGHT + 0.01))] += stands;
    }
    int steps = 0;
    for (int course = 1; course < 20; course++)
        steps += by_course[course] > 0 && by_course[course] < 12;
    assert_between(standing, 50, bricks->count - 15);
    assert_between(clumped, 6, bricks->count);
    assert_between(steps, 3, 20);
    assert_between(shot_pieces(&shot, 1, 0)->data->motion.position.z, 0.5, 2);
    for (int frame = 2; frame <= 12; frame++)
        assert_between(shot_energy(&shot, frame), 0, 1.001 * shot_energy(&shot, 1));
    baked_shot_free(&shot);
}

TEST(an_arch_stands_with_its_keystone_and_falls_without) {
    for (int missing = -1; missing <= 6; missing += 7) {
        baked_shot shot = bake_shot("[scene]\nframes = 14\n[body arch]\nmodel = %s\n"
                                    "material = stone\nsolver = rigid\n[bond b]\nbodies = arch\n",
                                    write_arch("arch.obj", missing));
        assert_between(farthest_travel(&shot, 0), missing < 0 ? 0 : 0.1, missing < 0 ? 1e-5 : 3);
        baked_shot_free(&shot);
    }
}

// A rod that topples about its foot is bent most at a third of its height.
TEST(a_toppling_chimney_breaks_in_mid_fall_near_a_third_of_its_height) {
    enum { COURSES = 30 };
    cz_box blocks[COURSES];
    for (int i = 0; i < COURSES; i++)
        blocks[i] = (cz_box){{0, 0.2 * i, 0}, {0.2, 0.2 * (i + 1), 0.2}};
    baked_shot shot = bake_shot("[scene]\nframes = 42\n[body stack]\nmodel = %s\nmaterial = brick\n"
                                "solver = rigid\nrotation = 0 0 10\n[bond b]\nbodies = stack\n",
                                write_boxes("chimney.obj", blocks, COURSES));
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 12);
    assert_true(move_as_one(&pieces->data[COURSES - 1], &pieces->data[3]));
    pieces = shot_pieces(&shot, 0, 0);
    int top = COURSES - 1;
    while (top > 0 && move_as_one(&pieces->data[COURSES - 1], &pieces->data[top - 1]))
        top--;
    assert_between(pieces->data[COURSES - 1].motion.position.y, 1, 6);
    assert_between(top, 0.2 * COURSES, 0.6 * COURSES);
    baked_shot_free(&shot);
}

TEST(a_deck_cracks_through_when_its_pier_sinks) {
    const cz_box banks[] = {{{-7, 0, -1}, {-5.5, 2, 1}}, {{5.5, 0, -1}, {7, 2, 1}}};
    baked_shot shot = bake_shot(
        "[scene]\nframes = 21\nfloor = none\n"
        "[body deck]\nshape = box\ndimensions = 12 0.25 1.5\nposition = 0 2.125 0\n"
        "material = concrete\ntets = 1500\n[body banks]\nmodel = %s\nsolver = static\n"
        "[body pier]\nshape = box\ndimensions = 0.5 2 2\nsolver = static\n"
        "key.1 = 0 1 0\nkey.8 = 0 1 0\nkey.16 = 0 -2 0\n[bond b]\nbodies = deck banks pier\n",
        write_boxes("banks.obj", banks, 2));
    assert_int_equal(shot_pieces(&shot, 0, 8)->count, 1);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double lowest = INFINITY;
    for (int i = 0; i < pieces->count; i++)
        lowest = cz_min(lowest, pieces->data[i].motion.position.y);
    assert_between(shot_number(&shot, "bodies", 0, "fragments"), 2, 40);
    assert_between(lowest, -2, 1.6);
    baked_shot_free(&shot);
}

TEST(one_bond_keeps_the_rim_of_a_broken_pane_in_its_frame) {
    const cz_box frame[] = {{{-0.25, -0.25, -0.02}, {0.25, -0.202, 0.02}},
                            {{-0.25, 0.202, -0.02}, {0.25, 0.25, 0.02}},
                            {{-0.25, -0.202, -0.02}, {-0.202, 0.202, 0.02}},
                            {{0.202, -0.202, -0.02}, {0.25, 0.202, 0.02}}};
    baked_shot shot = bake_shot(
        "[scene]\nframes = 8\nfloor = none\n"
        "[body pane]\nshape = box\ndimensions = 0.4 0.4 0.004\nmaterial = glass\ntets = 2000\n"
        "[body frame]\nmodel = %s\nsolver = static\n"
        "[body ball]\nshape = sphere\ndimensions = 0.07 0.07 0.07\nmaterial = steel\n"
        "solver = rigid\nposition = 0 0 -0.5\nvelocity = 0 0 12\n"
        "[bond putty]\nbodies = pane frame\nmaterial = glue\n",
        write_boxes("frame.obj", frame, 4));
    assert_between(cz_length(travel_of(shot_pieces(&shot, 0, 1)->data)), 0, 1e-9);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double kept = 0;
    for (int i = 0; i < pieces->count; i++)
        kept +=
            cz_length(travel_of(&pieces->data[i])) < 1e-6 ? pieces->data[i].fragment->volume : 0;
    assert_between(pieces->count, 5, 500);
    assert_between(kept / (0.4 * 0.4 * 0.004), 0.2, 0.99);
    assert_between(shot_pieces(&shot, 2, 0)->data->motion.position.z, 0.3, 3);
    baked_shot_free(&shot);
}

// As a beam on an elastic bed, it pulls at the edge with 0.8 of its own bending stress, which for
// mortar is too much from 0.8 m on. Spread evenly over the joint, that would hold 5 m.
TEST(a_slab_that_hangs_from_one_face_peels_when_it_bends) {
    for (int peels = 0; peels < 2; peels++) {
        const double length = peels ? 1.6 : 0.8;
        baked_shot shot =
            bake_shot("[scene]\nframes = 8\nfloor = none\n[body slab]\nshape = box\ndimensions = "
                      "%g 0.12 0.5\nposition = %g 0 0\nmaterial = concrete\ntets = 1500\n"
                      "[body wall]\nshape = box\ndimensions = 1 0.5 1\nposition = -0.5 0.31 "
                      "0\nsolver = static\n[bond b]\nbodies = slab wall\n",
                      length + 1, (length - 1) / 2);
        const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
        assert_int_equal(pieces->count, 1);
        assert_int_equal(pieces->data->motion.position.y < -0.01, peels);
        baked_shot_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_has_its_strength_in_tension),
        cmocka_unit_test(a_joint_has_its_strength_in_shear),
        cmocka_unit_test(a_joint_has_its_strength_in_bending),
        cmocka_unit_test(a_joint_that_is_crushed_lets_its_block_down),
        cmocka_unit_test(a_joint_wider_than_brickwork_is_not_bonded),
        cmocka_unit_test(a_wall_stands_motionless_whatever_its_joints),
        cmocka_unit_test(mortar_fills_the_joints_of_a_wall),
        cmocka_unit_test(a_struck_wall_falls_in_clumps_and_leaves_a_stepped_edge),
        cmocka_unit_test(an_arch_stands_with_its_keystone_and_falls_without),
        cmocka_unit_test(a_toppling_chimney_breaks_in_mid_fall_near_a_third_of_its_height),
        cmocka_unit_test(a_deck_cracks_through_when_its_pier_sinks),
        cmocka_unit_test(one_bond_keeps_the_rim_of_a_broken_pane_in_its_frame),
        cmocka_unit_test(a_slab_that_hangs_from_one_face_peels_when_it_bends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Bodies that their files deform: as colliders, and until they break.
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/sequences.h"
#include "support/shots.h"

#define IN_SPACE "[scene]\nfloor = none\ngravity = 0 0 0\n"
#define BALL                                                                                       \
    "[body ball]\nshape = sphere\ndimensions = 0.1 0.1 0.1\nsolver = rigid\nmaterial = lead\n"
#define CLIP(node, path)                                                                           \
    ",'animations':[{'samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'"     \
    "node':" node ",'path':'" path "'}}]}]"

typedef enum kind { BY_SCALE, BY_SHAPE_KEY, BY_BONE, KINDS } kind;

// A cube of 1 m on the origin, whose face at x = 1 moves out at 2 m/s for half a second.
static const char *write_growing_box(kind how) {
    gltf_file file = {0};
    gltf_add(&file, GL_FLOAT, 3, "", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1,
             1, 1, 1);
    gltf_add(&file, GL_USHORT, 1, "", 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3,
             3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5);
    gltf_add(&file, GL_FLOAT, 1, "", 0, 0.5);
    if (how == BY_SCALE) {
        gltf_add(&file, GL_FLOAT, 3, "", 1, 1, 1, 2, 1, 1);
        return gltf_write(&file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':"
                                 "1}]}],'nodes':[{'mesh':0}]" CLIP("0", "scale"));
    }
    if (how == BY_SHAPE_KEY) {
        gltf_add(&file, GL_FLOAT, 1, "", 0, 1);
        gltf_add(&file, GL_FLOAT, 3, "", 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0,
                 0, 1, 0, 0);
        return gltf_write(&file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':"
                                 "1,'targets':[{'POSITION':4}]}]}],"
                                 "'nodes':[{'mesh':0}]" CLIP("0", "weights"));
    }
    gltf_add(&file, GL_FLOAT, 3, "", 0, 0, 0, 1, 0, 0);
    double joints[32] = {0}, weights[32] = {0};
    for (int i = 0; i < 8; i++) {
        joints[4 * i] = i % 2;
        weights[4 * i] = 1;
    }
    gltf_add_accessor(&file, GL_UBYTE, 4, joints, 32, "");
    gltf_add_accessor(&file, GL_FLOAT, 4, weights, 32, "");
    return gltf_write(
        &file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5},'"
               "indices':1}]}],"
               "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0},{'children':[2]},{}]" CLIP(
                   "2", "translation"));
}

static cz_box bounds_on(baked_shot *shot, int body, int frame) {
    const cz_piece_array *pieces = shot_pieces(shot, body, frame);
    cz_box box = CZ_BOX_EMPTY;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++)
        for (int i = 0; i < piece->fragment->surface.points.count; i++)
            box = cz_box_include(
                box, cz_pose_apply(cz_piece_pose(piece), piece->fragment->surface.points.data[i]));
    return box;
}

TEST(a_growing_collider_is_shown_and_pushes_at_the_speed_of_its_surface) {
    for (kind how = 0; how < KINDS; how++) {
        baked_shot shot = bake_shot(
            IN_SPACE "frames = 16\n[body box]\nmodel = %s\nsolver = static\nmaterial = lead\n" BALL
                     "position = 1.3 0.4 0.3\n"
                     "[body other]\nshape = box\ndimensions = 0.1 0.1 0.1\nsolver = "
                     "rigid\nposition = -0.051 0.4 0.3\n",
            write_growing_box(how));
        assert_int_equal(json_array_size(json_object_get(shot.report, "warnings")), 0);
        assert_int_equal(cz_playback_contents(shot.playback)->fragments.count, 3);
        assert_near(bounds_on(&shot, 0, 7).high.x, 1.5, 1e-3);
        assert_near(bounds_on(&shot, 0, 16).high.x, 2, 1e-3);
        assert_vec3_near(shot_pieces(&shot, 1, 16)->data[0].motion.velocity, cz_v3(2.1, 0, 0),
                         0.15);
        assert_near(bounds_on(&shot, 2, 16).high.x, 0, 0.02);
        baked_shot_free(&shot);
    }
}

TEST(it_pushes_cloth_and_rubber) {
    static const char *const KEYS[] = {"material = rubber\ntets = 30",
                                       "solver = cloth\ncells = 24"};
    for (int i = 0; i < CZ_COUNT_OF(KEYS); i++) {
        baked_shot shot = bake_shot(
            IN_SPACE
            "frames = 7\n[body box]\nmodel = %s\nsolver = static\n[body soft]\nshape = box\n"
            "dimensions = 0.3 0.3 0.3\nposition = 1.3 0.5 0.5\n%s\n",
            write_growing_box(BY_BONE), KEYS[i]);
        assert_true(bounds_on(&shot, 1, 7).low.x > 1.49);
        baked_shot_free(&shot);
    }
}

TEST(a_figure_shatters_in_the_pose_that_it_has) {
    baked_shot shot = bake_shot(IN_SPACE "frames = 10\n[body box]\nmodel = %s\ntets = "
                                         "1000\nbreak_frame = 10\npieces = 8\ndebris = 0\n",
                                write_growing_box(BY_BONE));
    assert_int_equal(shot_pieces(&shot, 0, 9)->count, 1);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 10);
    assert_in_range(pieces->count, 6, 10);
    double volume = 0, stretching = 0;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        volume += piece->fragment->volume;
        stretching +=
            piece->fragment->volume * (piece->motion.position.x - 0.87) * piece->motion.velocity.x;
    }
    assert_near(volume, 1 + 2 * 8.5 / 24, 0.02);
    assert_true(stretching > 0.2);
    baked_shot_free(&shot);
}

TEST(a_figure_goes_free_when_it_hits_a_wall) {
    baked_shot shot = bake_shot(
        IN_SPACE "frames = 12\n[body box]\nmodel = %s\nsolver = rigid\n[body wall]\nshape = box\n"
                 "dimensions = 0.2 3 3\nposition = 1.6 0.5 0.5\nsolver = static\n",
        write_growing_box(BY_SHAPE_KEY));
    const cz_box box = bounds_on(&shot, 0, 12);
    assert_near(shot.pieces.data[0].fragment->volume, 1.5, 0.03);
    assert_true(box.high.x < 1.505);
    baked_shot_free(&shot);
}

TEST(a_sequence_whose_points_change_pushes_at_its_speed_and_can_break) {
    const char *sequence = write_rolling_sequence();
    baked_shot shot = bake_shot(IN_SPACE "frames = 10\n[body blob]\nmodel = %s\nsolver = static\n"
                                         "material = lead\n" BALL "position = 0.8 0 0\n",
                                sequence);
    assert_near(bounds_on(&shot, 0, 5).high.x, 0.9, 0.01);
    assert_near(bounds_on(&shot, 0, 10).high.x, 1.2, 0.01);
    assert_vec3_near(shot_pieces(&shot, 0, 5)->data[0].motion.velocity, cz_v3(2.4, 0, 0), 0.1);
    assert_near(shot_pieces(&shot, 1, 10)->data[0].motion.velocity.x, 2.6, 0.3);
    baked_shot_free(&shot);
    shot = bake_shot(IN_SPACE "frames = 5\n[body blob]\nmodel = %s\ntets = 600\nbreak_frame = 5\n"
                              "debris = 0\n",
                     sequence);
    assert_int_equal(shot_pieces(&shot, 0, 4)->count, 1);
    assert_true(shot_pieces(&shot, 0, 5)->count >= 6);
    assert_near(cz_box_centre(bounds_on(&shot, 0, 5)).x, 0.4, 0.03);
    baked_shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_collider_is_shown_and_pushes_at_the_speed_of_its_surface),
        cmocka_unit_test(it_pushes_cloth_and_rubber),
        cmocka_unit_test(a_figure_shatters_in_the_pose_that_it_has),
        cmocka_unit_test(a_figure_goes_free_when_it_hits_a_wall),
        cmocka_unit_test(a_sequence_whose_points_change_pushes_at_its_speed_and_can_break),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

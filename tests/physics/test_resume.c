// Every kind of body goes on from a checkpoint as if it had never stopped. Lengthening a bake again
// and again stops it at known frames, and each result must have the bytes of an unbroken run.
#include "base/file.h"
#include "craze/craze.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/masonry.h"
#include "support/scratch_files.h"
#include "support/sequences.h"

#include <jansson.h>
#include <string.h>

static void note_notice(void *user, const char *message) {
    int *resumed_after = user;
    const char *words = strstr(message, "resuming after frame ");
    if (words)
        *resumed_after = (int)strtol(words + strlen("resuming after frame "), NULL, 10);
}

// Returns the frame that it went on from.
static int bake(const char *scene, const char *folder, int frames, int threads) {
    char *length = cz_format("scene.frames=%d", frames);
    cz_bake_options options = cz_bake_defaults();
    options.input = scene;
    options.folder = folder;
    options.settings = (const char *[]){length, NULL};
    options.formats = "none";
    options.resume = true;
    int resumed_after = 0;
    cz_monitor monitor = cz_monitor_defaults();
    monitor.threads = threads;
    monitor.user = &resumed_after;
    monitor.on_notice = note_notice;
    cz_task task = {0};
    assert_succeeds(cz_run_bake(&options, &monitor, &task.error) == CZ_OK, &task);
    free(length);
    return resumed_after;
}

static void assert_same_files(const char *first, const char *second, const char *name) {
    cz_task task = {0};
    char *a = cz_path_join(first, name), *b = cz_path_join(second, name);
    cz_text_array names = {0}, others = {0};
    assert_succeeds(cz_list_folder(scratch_path(a), &names, &task) &&
                        cz_list_folder(scratch_path(b), &others, &task),
                    &task);
    assert_int_equal(names.count, others.count);
    for (int i = 0; i < names.count && i < others.count; i++) {
        char *file = cz_path_join(a, names.data[i]), *other = cz_path_join(b, others.data[i]);
        if (cz_is_file(scratch_path(file)) && strcmp(names.data[i], "report.json") != 0 &&
            !same_scratch_files(file, other))
            fail_msg("%s differs from %s", file, other);
        free(file);
        free(other);
    }
    cz_text_array_free(&names);
    cz_text_array_free(&others);
    free(a);
    free(b);
}

static json_t *untimed_report(const char *folder) {
    char *name = cz_path_join(folder, "report.json");
    json_t *report = json_load_file(scratch_path(name), 0, NULL);
    free(name);
    assert_int_equal(json_object_del(report, "seconds"), 0);
    return report;
}

// Stops after `first` and after each later frame. Returns the first body's fragments at the end.
static int resume_throughout(const char *text, int first, int frames) {
    static int shots;
    char *whole = cz_format("whole%d", ++shots), *resumed = cz_format("resumed%d", shots);
    const char *scene = scratch_text("shot.ini", text);
    bake(scene, scratch_path(whole), frames, 1);
    for (int frame = first; frame <= frames; frame++)
        assert_int_equal(bake(scene, scratch_path(resumed), frame, 1 + frame % 2),
                         frame == first ? 0 : frame - 1);
    assert_same_files(whole, resumed, "cache");
    assert_same_files(whole, resumed, ".");
#if __has_builtin(__builtin_clear_padding)
    assert_same_files(whole, resumed, "checkpoint");
#endif
    json_t *report = untimed_report(whole), *other = untimed_report(resumed);
    assert_true(json_equal(report, other));
    const int fragments = (int)json_integer_value(
        json_object_get(json_array_get(json_object_get(report, "bodies"), 0), "fragments"));
    json_decref(report);
    json_decref(other);
    free(whole);
    free(resumed);
    return fragments;
}

#define TILE "[body tile]\nshape = box\ndimensions = 0.2 0.02 0.15\ntets = 500\n"
#define BALL "[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"

TEST(a_body_that_breaks_and_its_debris_that_falls_asleep) {
    assert_true(resume_throughout("[scene]\nfps = 8\n" TILE
                                  "material = ceramic\nrotation = 20 0 30\ndrop = 1\npieces = 8",
                                  1, 20) > 3);
}

TEST(a_body_whose_cracks_grow_from_blow_to_blow) {
    resume_throughout(
        "[scene]\nfps = 10\nfloor = none\ngravity = 0 0 0\n" TILE
        "material = stone\nmin_piece = 0.5\n"
        "[region foot]\nbody = tile\nposition = -0.1 0 0\ndimensions = 0.03 1 1\npin = yes\n" BALL
        "solver = rigid\nposition = 0 0.1 0\nvelocity = 0 -2 0\n"
        "[body second]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"
        "solver = rigid\nposition = 0 -0.4 0\nvelocity = 0 2 0",
        1, 4);
}

TEST(a_shattered_body_that_a_keyed_collider_sweeps_away) {
    assert_true(resume_throughout(TILE "material = glass\nsolver = shatter\npieces = 6\n"
                                       "break_frame = 2\ndrop = 0.01\n"
                                       "[body broom]\nshape = box\ndimensions = 0.05 0.1 0.3\n"
                                       "solver = static\nkey.1 = -0.3 0.05 0\nkey.12 = 0.2 0.05 0",
                                  2, 14) > 3);
}

TEST(soft_bodies_that_touch_each_other_and_a_rigid_one) {
    resume_throughout("[scene]\nfps = 200\n"
                      "[body lower]\nshape = box\ndimensions = 0.2 0.1 0.2\ntets = 60\n"
                      "material = rubber\ndrop = 0\n"
                      "[body upper]\nshape = box\ndimensions = 0.1 0.1 0.1\ntets = 60\n"
                      "material = rubber\ndrop = 0.102\nvelocity = 0.5 -1 0\n" BALL
                      "solver = rigid\ndrop = 0.21\nvelocity = 0 -2 0",
                      1, 8);
}

TEST(a_pane_whose_curves_run_from_frame_to_frame) {
    assert_true(resume_throughout("[scene]\nfps = 10000\nfloor = none\n"
                                  "[body pane]\nshape = box\ndimensions = 0.3 0.3 0.003\n"
                                  "material = glass\ntets = 1000\ndeform = always\n" BALL
                                  "solver = rigid\nposition = 0 0 -0.027\nvelocity = 0 0 10",
                                  1, 6) > 3);
}

TEST(a_soft_body_beside_one_that_breaks) {
    assert_true(resume_throughout("[scene]\nfps = 200\n" TILE
                                  "material = glass\ndrop = 0\nbreak_frame = 3\npieces = 4\n"
                                  "[body eraser]\nshape = box\ndimensions = 0.1 0.1 0.1\n"
                                  "tets = 40\nmaterial = rubber\ndrop = 0.021\nvelocity = 0 -1 0",
                                  3, 7) > 1);
}

TEST(a_shelf_that_gives_way_under_its_load) {
    assert_true(
        resume_throughout("[scene]\nfps = 100\n[body shelf]\nshape = box\ndimensions = 1 0.05 0.1\n"
                          "material = plaster\ntets = 300\nmin_piece = 0.05\ndrop = 0.1\n"
                          "[body a]\nshape = box\nsolver = static\ndimensions = 0.1 0.1 0.2\n"
                          "position = -0.5 0.05 0\n"
                          "[body b]\nshape = box\nsolver = static\ndimensions = 0.1 0.1 0.2\n"
                          "position = 0.5 0.05 0\n"
                          "[body load]\nshape = box\nsolver = rigid\nmaterial = steel\n"
                          "dimensions = 0.2 0.5 0.3\ndrop = 0.15",
                          1, 8) > 1);
}

TEST(a_soft_body_that_is_torn_apart) {
    assert_true(
        resume_throughout("[scene]\nfps = 400\nfloor = none\n"
                          "[material weak]\nbase = rubber\ntear_strain = 0.3\n"
                          "[body band]\nshape = box\ndimensions = 0.2 0.04 0.04\ntets = 200\n"
                          "material = weak\n"
                          "[region left]\nposition = -0.1 0 0\ndimensions = 0.03 1 1\npin = yes\n"
                          "[region right]\nposition = 0.1 0 0\ndimensions = 0.03 1 1\n"
                          "velocity = 4 0 0",
                          1, 12) > 1);
}

TEST(a_ductile_body_that_dents_and_goes_back_to_rigid) {
    resume_throughout("[scene]\nfps = 1000\n"
                      "[body slug]\nshape = box\ndimensions = 0.1 0.1 0.1\ntets = 100\n"
                      "material = lead\nrotation = 10 0 20\ndrop = 0.005\nvelocity = 0 -8 0",
                      1, 14);
}

TEST(a_plank_that_bends_under_a_slow_load_and_snaps) {
    assert_true(
        resume_throughout(
            "[scene]\nfps = 6\n"
            "[body plank]\nshape = box\ndimensions = 1 0.03 0.1\nposition = 0 0.5 0\n"
            "material = wood\ntets = 600\n"
            "[region left]\nbody = plank\nposition = -0.5 0.5 0\ndimensions = 0.1 1 1\npin = yes\n"
            "[region tip]\nbody = plank\nposition = 0.5 0.5 0\ndimensions = 0.05 1 1\naxes = y\n"
            "velocity = 0 -0.2 0\n[body load]\nshape = box\ndimensions = 0.1 0.1 0.2\n"
            "solver = rigid\nmaterial = steel\nposition = 0 0.565 0",
            2, 10) > 1);
}

TEST(a_body_that_falls_along_a_guide) {
    resume_throughout(TILE "drop = 0.2\nrotation = 0 0 30\n[region rail]\ndimensions = 0.1 2 "
                           "1\npin = yes\naxes = x z\nstop = 0.3",
                      2, 10);
}

TEST(a_crust_that_cracks_and_then_stays) {
    assert_true(resume_throughout("[body mud]\nshape = sheet\ndimensions = 0.5 0 0.5\n"
                                  "solver = crust\nmaterial = mud\nthickness = 0.03\n"
                                  "shrink_frames = 7",
                                  1, 10) > 1);
}

TEST(cloth_that_tears_on_its_pins_and_lands_on_a_prop) {
    assert_true(resume_throughout("[body sheet]\nshape = sheet\ndimensions = 0.6 0 0.6\n"
                                  "solver = cloth\ncells = 100\ntear = 0.2\nposition = 0 0.2 0\n"
                                  "[region left]\nbody = sheet\nposition = -0.3 0.2 0\n"
                                  "dimensions = 0.01 1 1\npin = yes\nstop = 0.4\n"
                                  "[region right]\nbody = sheet\nposition = 0.3 0.2 0\n"
                                  "dimensions = 0.01 1 1\nvelocity = 1 0 0\nstop = 0.4\n" BALL
                                  "solver = rigid\ndrop = 0",
                                  1, 24) > 1);
}

TEST(cloth_that_falls_on_a_soft_body) {
    resume_throughout("[material jelly]\nbase = rubber\nyoung = 2e4\npoisson = 0.3\n"
                      "[body sheet]\nshape = sheet\ndimensions = 0.3 0 0.3\nsolver = cloth\ncells "
                      "= 36\ndrop = 0.13\n"
                      "[body jelly]\nshape = box\ndimensions = 0.1 0.1 0.1\nmaterial = jelly\ntets "
                      "= 40\ndrop = 0",
                      1, 6);
}

TEST(bodies_that_their_keys_carry_and_let_go) {
    resume_throughout(
        TILE "key.1 = 0 0.3 0\nkey.3 = 0 0.2 0\n"
             "[body flag]\nshape = sheet\ndimensions = 0.3 0 0.3\nsolver = cloth\n"
             "cells = 16\nkey.1 = 2 0.3 0\nkey.5 = 2 -0.1 0\n"
             "[body tail]\nshape = box\ndimensions = 0.2 0.1 0.1\ntets = 20\n"
             "material = cotton\nsolver = rigid\nkey.1 = 4 1 0\nkey.5 = 5 1 0\nrelease = 4\n"
             "[region hand]\nbody = tail\nposition = 4.1 1 0\ndimensions = 0.1 1 1\nfollow = yes",
        1, 6);
}

TEST(a_body_that_crumbles_in_a_wind_and_is_then_blown_up) {
    assert_true(resume_throughout(
                    TILE "pieces = 6\ndrop = 0.5\n[crumble one]\nframes = 2-5\n"
                         "[force one]\nkind = turbulence\n[blast one]\nposition = 0 0 0\nframe = 6",
                    1, 7) > 3);
}

TEST(a_bonded_wall_that_a_ball_breaks) {
    write_brick_wall("wall.obj", 10, 14, 0.01);
    resume_throughout("[body wall]\nmodel = wall.obj\nmaterial = brick\n[bond a]\nbodies = wall\n"
                      "[bond b]\nbodies = wall floor\n[body ball]\nshape = sphere\n"
                      "dimensions = 0.3 0.3 0.3\nmaterial = steel\nsolver = rigid\n"
                      "position = 0 0.8 -0.5\nvelocity = 0 0 5\n",
                      2, 6);
}

TEST(a_mesh_sequence_that_pushes_a_ball) {
    write_rolling_sequence();
    resume_throughout("[body blob]\nmodel = ball_%d.obj\nsolver = static\nposition = 0 0.2 0\n" BALL
                      "solver = rigid\nposition = 0.6 0.025 0",
                      1, 4);
}

TEST(a_figure_that_pushes_a_ball_and_then_goes_free) {
    gltf_file file = gltf_corner();
    gltf_add(&file, GL_FLOAT, 1, "", 0, 1);
    gltf_add(&file, GL_FLOAT, 3, "", 1, 1, 1, 3, 1, 2);
    char *text = cz_format(
        "[body corner]\nmodel = %s\ntets = 300\nrelease = 4\n" BALL
        "solver = rigid\nposition = 0.55 0.025 0.55",
        gltf_write(&file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                          "'nodes':[{'mesh':0}],'animations':[{'samplers':[{'input':2,'output':3}],"
                          "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"));
    resume_throughout(text, 1, 6);
    free(text);
}

TEST(a_reinforced_slab_that_is_blasted_and_hangs_by_its_bars) {
    assert_true(
        resume_throughout("[body slab]\nshape = box\ndimensions = 3 0.15 0.5\ndrop = 0.3\n"
                          "material = concrete\nrebar = 0.2\nrebar_diameter = 0.006\ntets = 800\n"
                          "[blast a]\nposition = 0 0.6 0.2\nradius = 0.6\nspeed = 12\nframe = 3",
                          2, 8) > 2);
}

TEST(a_tempered_pane_that_dices_and_a_laminated_one_that_a_ball_tears) {
    resume_throughout(
        "[body door]\nshape = box\ndimensions = 0.15 0.4 0.006\nposition = 1 0.5 0\n"
        "material = glass\nprestress = 0.6\ntets = 400\nbreak_frame = 2\n"
        "[region top]\nbody = door\nposition = 1 0.7 0\ndimensions = 1 0.05 1\npin = yes\n"
        "[body screen]\nshape = box\ndimensions = 0.2 0.2 0.005\ndrop = 0\nmaterial = glass\n"
        "laminate = yes\ntets = 400\n[body ball]\nshape = sphere\ndimensions = 0.06 0.06 0.06\n"
        "material = steel\nsolver = rigid\nposition = 0 0.1 -0.2\nvelocity = 0 0 60\n"
        "[body curtain]\nshape = sheet\nsolver = cloth\ndimensions = 0.3 0 0.2\ncells = 54\n"
        "rotation = 90 0 0\nposition = 0 0.11 0.05\n",
        2, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_that_breaks_and_its_debris_that_falls_asleep),
        cmocka_unit_test(a_body_whose_cracks_grow_from_blow_to_blow),
        cmocka_unit_test(a_shattered_body_that_a_keyed_collider_sweeps_away),
        cmocka_unit_test(soft_bodies_that_touch_each_other_and_a_rigid_one),
        cmocka_unit_test(a_pane_whose_curves_run_from_frame_to_frame),
        cmocka_unit_test(a_soft_body_beside_one_that_breaks),
        cmocka_unit_test(a_shelf_that_gives_way_under_its_load),
        cmocka_unit_test(a_soft_body_that_is_torn_apart),
        cmocka_unit_test(a_ductile_body_that_dents_and_goes_back_to_rigid),
        cmocka_unit_test(a_plank_that_bends_under_a_slow_load_and_snaps),
        cmocka_unit_test(a_body_that_falls_along_a_guide),
        cmocka_unit_test(a_crust_that_cracks_and_then_stays),
        cmocka_unit_test(cloth_that_tears_on_its_pins_and_lands_on_a_prop),
        cmocka_unit_test(cloth_that_falls_on_a_soft_body),
        cmocka_unit_test(bodies_that_their_keys_carry_and_let_go),
        cmocka_unit_test(a_body_that_crumbles_in_a_wind_and_is_then_blown_up),
        cmocka_unit_test(a_mesh_sequence_that_pushes_a_ball),
        cmocka_unit_test(a_figure_that_pushes_a_ball_and_then_goes_free),
        cmocka_unit_test(a_bonded_wall_that_a_ball_breaks),
        cmocka_unit_test(a_tempered_pane_that_dices_and_a_laminated_one_that_a_ball_tears),
        cmocka_unit_test(a_reinforced_slab_that_is_blasted_and_hangs_by_its_bars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

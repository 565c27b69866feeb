#include "api/means.h"
#include "base/file.h"
#include "craze/craze.h"
#include "support/check.h"
#include "support/scratch_files.h"

#include <string.h>

static cz_cost estimate(const char *path, const char *formats, int frames_done) {
    cz_task task = {0};
    cz_scene scene = {0};
    cz_loaded_body body = {0};
    assert_succeeds(cz_scene_read(path, NULL, &scene, &task) &&
                        cz_load_body(&scene.bodies.data[0], &body, &task),
                    &task);
    const cz_cost cost =
        cz_estimate_bake(&scene, &body, &(cz_export_request){.formats = formats}, frames_done);
    cz_loaded_body_free(&body);
    cz_scene_free(&scene);
    cz_task_free(&task);
    return cost;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a bake's folder
static double size_of_tree(const char *path) {
    cz_task task = {0};
    cz_bytes file = {0};
    cz_text_array names = {0};
    assert_succeeds(cz_is_folder(path) ? cz_list_folder(path, &names, &task)
                                       : cz_read_file(path, &file, &task),
                    &task);
    double size = (double)file.size;
    for (int i = 0; i < names.count; i++) {
        char *child = cz_path_join(path, names.data[i]);
        size += size_of_tree(child);
        free(child);
    }
    cz_text_array_free(&names);
    cz_bytes_free(&file);
    return size;
}

// A refusal rests on this figure.
TEST(the_disk_of_a_body_that_stays_whole_is_not_overrated) {
    static const char *const BODIES[] = {
        "shape = sphere\ndimensions = 1 1 1\ntets = 200\ndrop = 9",
        "shape = box\ndimensions = 1 1 1\ntets = 300\nmaterial = rubber\ndrop = 9",
        "shape = sheet\ndimensions = 1 0 1\nsolver = cloth\ncells = 200\ndrop = 1"};
    static const char *const FORMATS[] = {"obj", "ply", "glb", "usda"};
    for (int i = 0; i < CZ_COUNT_OF(BODIES) * CZ_COUNT_OF(FORMATS); i++) {
        char *text = cz_format("[scene]\nfps = 500\nframes = 24\n[body thing]\n%s",
                               BODIES[i / CZ_COUNT_OF(FORMATS)]);
        cz_bake_options options = cz_bake_defaults();
        options.input = scratch_text("shot.ini", text);
        options.formats = FORMATS[i % CZ_COUNT_OF(FORMATS)];
        options.folder = scratch_path(options.formats); // a bake keeps the other formats
        free(text);
        cz_task task = {0};
        assert_succeeds(cz_run_bake(&options, NULL, &task.error) == CZ_OK, &task);
        const cz_cost cost = estimate(options.input, options.formats, 0);
        const double size = size_of_tree(options.folder);
        assert_between(cost.unbroken_disk / size, 0, 3);
        assert_between(cost.disk / size, 1.0 / 3, INFINITY);
    }
}

TEST(finished_frames_cost_only_their_export) {
    const char *path = scratch_text("soft.ini", "[scene]\nframes = 100\n[body thing]\nshape = box\n"
                                                "dimensions = 1 1 1\nmaterial = rubber");
    const cz_cost whole = estimate(path, "none", 0), rest = estimate(path, "none", 75);
    assert_near(rest.seconds / whole.seconds, 0.25, 0.02);
    assert_near(rest.disk / whole.disk, 0.25, 0.02);
    assert_near(rest.memory, whole.memory, 0);
    assert_true(estimate(path, "obj", 100).disk > 0 && estimate(path, "none", 100).disk == 0);
}

static void collect(void *user, const char *message) {
    cz_print(user, "%s\n", message);
}

TEST(a_cost_is_told_then_warned_of_and_then_refused) {
    const cz_cost cost = {.seconds = 7400, .memory = 3.21e9, .disk = 456e6, .unbroken_disk = 90e6};
    cz_bytes told = {0};
    cz_task task = {.on_notice = collect, .user = &told};
    assert_true(cz_weigh_cost(cost, (cz_means){INFINITY, INFINITY}, "out", &task));
    assert_string_equal(
        told.data,
        "estimate: roughly 2.1 hours of CPU time, 3.2 GB of memory and 460 MB of disk\n");
    assert_true(cz_weigh_cost(cost, (cz_means){2e9, 50e6}, "out", &task));
    assert_non_null(strstr((char *)told.data, "warning: this bake needs roughly 3.2 GB of memory"));
    assert_non_null(strstr((char *)told.data, "the disk has 50 MB free"));
    assert_int_equal(task.warnings.count, 0);
    assert_fails(cz_weigh_cost(cost, (cz_means){1e9, INFINITY}, "out", &task), &task, CZ_BAD_INPUT,
                 "may use 1 GB");
    assert_fails(cz_weigh_cost(cost, (cz_means){INFINITY, 0}, "out", &task), &task, CZ_IO,
                 "has 0 MB free");
    cz_bytes_free(&told);
}

TEST(a_time_is_revised_by_the_pace_and_warily_after_a_stall) {
    cz_bytes told = {0};
    cz_task task = {.on_notice = collect, .user = &told};
    assert_near(cz_revise_time(60, 20, 0.3, false, &task), 60, 0);
    assert_near(cz_revise_time(60, 20, 0.1, true, &task), 60, 0);
    assert_near(cz_revise_time(1, 4, 0.1, false, &task), 1, 0);
    assert_int_equal(told.size, 0);
    assert_near(cz_revise_time(3, 6, 0.1, true, &task), 12, 1e-9);
    assert_near(cz_revise_time(60, 20, 0.1, false, &task), 200, 1e-9);
    assert_string_equal(told.data,
                        "estimate: roughly 12 seconds of CPU time, by the pace so far\n"
                        "estimate: roughly 3.3 minutes of CPU time, by the pace so far\n");
    cz_bytes_free(&told);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_disk_of_a_body_that_stays_whole_is_not_overrated),
        cmocka_unit_test(finished_frames_cost_only_their_export),
        cmocka_unit_test(a_cost_is_told_then_warned_of_and_then_refused),
        cmocka_unit_test(a_time_is_revised_by_the_pace_and_warily_after_a_stall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

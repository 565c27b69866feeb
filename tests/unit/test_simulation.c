// A host program that embeds craze.
#include "support/check.h"
#include "support/hosts.h"
#include "support/scratch_files.h"

#include "geom/primitives.h"
#include "math/pose.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

static cz_simulation *try_create(const cz_body_options *bodies, int count,
                                 const char *const *settings, const cz_monitor *monitor,
                                 cz_error *error) {
    cz_simulation_options options = cz_simulation_defaults();
    options.bodies = bodies;
    options.body_count = count;
    options.settings = settings;
    return cz_simulation_create(&options, monitor, error);
}

static cz_simulation *create(const cz_body_options *bodies, int count,
                             const char *const *settings) {
    cz_error error;
    cz_simulation *simulation = try_create(bodies, count, settings, NULL, &error);
    assert_string_equal(error.message, "");
    return simulation;
}

static void step(cz_simulation *simulation) {
    cz_error error;
    cz_simulation_step(simulation, &error);
    assert_string_equal(error.message, "");
}

static void move(cz_simulation *simulation, const char *body, const double *position,
                 const double *rotation) {
    cz_error error;
    cz_simulation_move(simulation, body, position, rotation, &error);
    assert_string_equal(error.message, "");
}

static void assert_error(const cz_error *error, cz_status status, const char *words) {
    cz_task task = {.error = *error};
    assert_fails(false, &task, status, words);
}

static cz_vec3 vector_at(const double *numbers, int index) {
    return cz_v3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
}

static void assert_same_fragment(const cz_frame_fragment *a, const cz_frame_fragment *b) {
    assert_non_null(a);
    assert_int_equal(a->id, b->id);
    assert_string_equal(a->body, b->body);
    assert_int_equal(a->point_count, b->point_count);
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_memory_equal(a->positions, b->positions, a->point_count * sizeof(cz_vec3));
    assert_memory_equal(a->velocities, b->velocities, a->point_count * sizeof(cz_vec3));
    assert_memory_equal(a->triangles, b->triangles, a->triangle_count * sizeof(cz_triangle));
}

static void assert_same_event(const cz_frame_event *a, const cz_frame_event *b) {
    assert_non_null(a);
    assert_true(a->fragment == b->fragment && a->piece_count == b->piece_count);
    assert_true(a->time == b->time && a->area == b->area && a->energy == b->energy);
    assert_memory_equal(a->position, b->position, sizeof a->position);
}

TEST(steps_give_the_frames_and_events_of_a_bake_with_every_solver) {
    static const char *const BROKEN[] = {"tile", "brick", "mud", NULL, "rag"}; // by their x
    cz_bake_options bake = cz_bake_defaults();
    cz_simulation_options options = cz_simulation_defaults();
    options.scene = bake.input = scene_of_every_solver();
    bake.folder = scratch_path("all");
    bake.formats = "none";
    cz_error error;
    cz_run_bake(&bake, NULL, &error);
    assert_string_equal(error.message, "");
    cz_frames *frames = cz_frames_open(bake.folder, NULL);
    cz_simulation *simulation = cz_simulation_create(&options, NULL, NULL);
    int breaks[CZ_COUNT_OF(BROKEN)] = {0};
    for (int frame = 1, i; frame <= cz_frames_count(frames); frame++) {
        if (frame > 1)
            step(simulation);
        assert_int_equal(cz_simulation_frame(simulation), frame);
        assert_int_equal(cz_frames_read(frames, frame, NULL), CZ_OK);
        for (i = 0; cz_frames_fragment(frames, i); i++)
            assert_same_fragment(cz_simulation_fragment(simulation, i),
                                 cz_frames_fragment(frames, i));
        assert_null(cz_simulation_fragment(simulation, i));
        for (i = 0; cz_frames_event(frames, i); i++) {
            const cz_frame_event *event = cz_frames_event(frames, i);
            assert_same_event(cz_simulation_event(simulation, i), event);
            assert_between(event->time * 24, frame - 2, frame - 1 + 1e-9);
            const int place = (int)lround(event->position[0]);
            assert_in_range(place, 0, CZ_COUNT_OF(BROKEN) - 1);
            assert_string_equal(event->body, BROKEN[place]);
            breaks[place]++;
        }
        assert_null(cz_simulation_event(simulation, i));
    }
    for (int i = 0; i < CZ_COUNT_OF(BROKEN); i++)
        assert_int_equal(breaks[i] > 0, BROKEN[i] != NULL);
    cz_simulation_step(simulation, &error);
    assert_error(&error, CZ_USAGE, "scene.frames");
    assert_non_null(cz_simulation_fragment(simulation, 0));
    cz_simulation_destroy(simulation);
    cz_frames_close(frames);
}

// As a renderer has it: three points to each triangle. These also face inward.
TEST(a_mesh_is_welded_turned_outward_and_keeps_its_looks) {
    cz_surface box = cz_make_box(cz_v3(1, 2, 3)), soup = {0};
    float uvs[2 * 36], normals[3 * 36];
    for (int i = 0; i < 36; i++) {
        const cz_vec3 point = cz_surface_point(&box, i / 3, 2 - i % 3);
        cz_push(&soup.points, point);
        if (i % 3 == 0)
            cz_push(&soup.triangles, (cz_triangle){{i, i + 1, i + 2}});
        memcpy(&uvs[2 * i], (float[]){point.x, point.z}, 2 * sizeof(float));
        memcpy(&normals[3 * i], (float[]){point.x, point.y, point.z}, 3 * sizeof(float));
    }
    cz_body_options body = host_body("box", &soup, SETTINGS("solver=rigid", "position=0 5 0"));
    body.uvs = uvs;
    body.normals = normals;
    cz_simulation *simulation = create(&body, 1, NULL);
    cz_surface_free(&soup);
    step(simulation);
    const cz_frame_fragment *shown = cz_simulation_fragment(simulation, 0);
    assert_int_equal(shown->point_count, 8);
    assert_near(shown->volume, 6, 1e-9);
    for (int i = 0; i < 36; i++) {
        const cz_vec3 arm = cz_sub(vector_at(shown->positions, shown->triangles[i]),
                                   cz_v3(0, 5 - 0.5 * 9.81 / (24 * 24), 0));
        const float *normal = &shown->normals[3 * i];
        assert_near(fabs(arm.y), 1, 1e-3);
        assert_vec3_near(cz_v3(shown->uvs[2 * i], arm.y, shown->uvs[2 * i + 1]), arm, 1e-6);
        assert_vec3_near(cz_v3(normal[0], normal[1], normal[2]), cz_normalize(arm), 1e-3);
    }
    cz_simulation_destroy(simulation);
    cz_surface_free(&box);
}

static void assert_posed(const cz_simulation *simulation, const cz_surface *mesh, cz_pose pose) {
    const cz_frame_fragment *shown = cz_simulation_fragment(simulation, 0);
    assert_int_equal(shown->point_count, mesh->points.count);
    for (int i = 0; i < shown->point_count; i++) {
        double nearest = INFINITY;
        for (int k = 0; k < shown->point_count; k++)
            nearest = cz_min(nearest, cz_distance(vector_at(shown->positions, k),
                                                  cz_pose_apply(pose, mesh->points.data[i])));
        assert_between(nearest, 0, 1e-6);
    }
}

TEST(a_collider_goes_where_it_is_moved_and_stays) {
    cz_surface bar = cz_make_box(cz_v3(1, 0.2, 0.1));
    cz_surface_transform(&bar, cz_mat3_diagonal(1), cz_v3(0.7, 0, 0));
    const cz_body_options body =
        host_body("bar", &bar, SETTINGS("solver=static", "position=1 2 3", "rotation=10 20 30"));
    cz_simulation *simulation = create(&body, 1, NULL);
    cz_pose pose = {cz_quat_from_euler(cz_v3(10, 20, 30)), {1, 2, 3}};
    step(simulation);
    assert_posed(simulation, &bar, pose);
    for (int turn = 1; turn <= 8; turn++) { // past a full circle
        pose = (cz_pose){cz_quat_from_euler(cz_v3(0, 50 * turn, 0)), {turn, 2, 0}};
        move(simulation, "bar", (double[]){9, 9, 9}, (const double *)&pose.rotation);
        move(simulation, "bar", (const double *)&pose.translation, NULL);
        step(simulation);
        assert_posed(simulation, &bar, pose);
    }
    step(simulation);
    assert_posed(simulation, &bar, pose);
    assert_vec3_near(vector_at(cz_simulation_fragment(simulation, 0)->velocities, 0),
                     cz_v3(0, 0, 0), 1e-6);
    cz_simulation_destroy(simulation);
    cz_surface_free(&bar);
}

// The ball's front reaches the tile after 0.975 m, at 0.4 m a frame.
TEST(a_moved_collider_breaks_what_it_meets) {
    cz_surface tile = cz_make_box(cz_v3(0.01, 0.2, 0.2));
    const cz_body_options bodies[] = {
        host_body("tile", &tile, SETTINGS("material=ceramic", "tets=500", "position=0 1 2")),
        host_body("ball", NULL,
                  SETTINGS("solver=static", "shape=sphere", "dimensions=0.04 0.04 0.04",
                           "position=-1 1 2"))};
    cz_simulation *simulation = create(bodies, 2, SETTINGS("gravity=0 0 0"));
    for (int frame = 2; frame <= 4; frame++) {
        assert_null(cz_simulation_event(simulation, 0));
        move(simulation, "ball", (double[]){-1 + 0.4 * (frame - 1), 1, 2}, NULL);
        step(simulation);
    }
    const cz_frame_event *event = cz_simulation_event(simulation, 0);
    assert_non_null(event);
    assert_string_equal(event->body, "tile");
    assert_near(event->time, 0.975 / (0.4 * 24), 0.005);
    assert_vec3_near(vector_at(event->position, 0), cz_v3(0, 1, 2), 0.07);
    assert_between(event->area, 0.01 * 0.05, 0.01 * 10); // a star, its rings, and chips
    assert_between(event->energy, 1e-3, 0.5 * event->mass * cz_square(2 * 0.4 * 24));
    cz_simulation_destroy(simulation);
    cz_surface_free(&tile);
}

static void assert_refused(const cz_body_options *bodies, int count, cz_status status,
                           const char *words) {
    cz_error error;
    assert_null(try_create(bodies, count, NULL, NULL, &error));
    assert_error(&error, status, words);
}

TEST(faults_in_a_scene_are_named) {
    cz_surface box = cz_make_box(cz_v3(1, 1, 1));
    const cz_body_options good = host_body("box", &box, SETTINGS("solver=rigid"));
    cz_body_options bad = good;
    assert_refused(NULL, 0, CZ_USAGE, "no body");
    assert_refused(NULL, 1, CZ_USAGE, "body_count");
    assert_refused(&(cz_body_options){0}, 1, CZ_USAGE, "struct_size");
    assert_refused((cz_body_options[]){good, good}, 2, CZ_USAGE, "two bodies are named 'box'");
    bad.name = NULL;
    assert_refused(&bad, 1, CZ_USAGE, "name");
    bad = host_body("box", NULL, NULL);
    assert_refused(&bad, 1, CZ_USAGE, "has no shape");
    bad = host_body("box", &box, SETTINGS("materal=glass"));
    assert_refused(&bad, 1, CZ_USAGE, "body.box.materal=glass");
    bad = host_body("box", &box, SETTINGS("shape=box", "dimensions=1 1 1"));
    assert_refused(&bad, 1, CZ_USAGE, "both a mesh and 'shape'");
    bad = good;
    bad.triangles = NULL;
    assert_refused(&bad, 1, CZ_USAGE, "body 'box': its mesh is not complete");
    bad.triangle_count = 1;
    bad.triangles = (int[]){0, 1, 8};
    assert_refused(&bad, 1, CZ_BAD_INPUT, "triangle 0 names point 8");
    bad.triangles = (int[]){0, 1, 1};
    assert_refused(&bad, 1, CZ_BAD_INPUT, "no triangle");
    box.points.data[5].y = NAN;
    assert_refused(&good, 1, CZ_BAD_INPUT, "point 5");
    cz_surface_free(&box);
}

TEST(a_refused_move_changes_nothing) {
    cz_surface box = cz_make_box(cz_v3(1, 1, 1));
    const cz_body_options bodies[] = {
        host_body("wall", &box, SETTINGS("solver=static")),
        host_body("lift", &box, SETTINGS("solver=static", "key.1=3 0 0", "key.9=3 1 0")),
        host_body("crate", &box, SETTINGS("solver=rigid", "position=6 1 0"))};
    cz_simulation *simulation = create(bodies, 3, NULL);
    const struct {
        const char *body;
        double position[3], rotation[4];
        const char *words;
    } moves[] = {{"wal", {0}, {0, 0, 0, 1}, "no body 'wal'"},
                 {NULL, {0}, {0, 0, 0, 1}, "no body"},
                 {"lift", {0}, {0, 0, 0, 1}, "animation of its own"},
                 {"crate", {0}, {0, 0, 0, 1}, "solver=static"},
                 {"wall", {0, NAN, 0}, {0, 0, 0, 1}, "cannot be moved there"},
                 {"wall", {1, 1, 1}, {0, 0, 0, 0}, "quaternion"}};
    for (int i = 0; i < CZ_COUNT_OF(moves); i++) {
        cz_error error;
        cz_simulation_move(simulation, moves[i].body, moves[i].position, moves[i].rotation, &error);
        assert_error(&error, CZ_USAGE, moves[i].words);
    }
    step(simulation);
    assert_posed(simulation, &box, CZ_POSE_IDENTITY);
    cz_simulation_destroy(simulation);
    cz_surface_free(&box);
}

TEST(bodies_from_a_newer_header_have_its_stride) {
    cz_surface box = cz_make_box(cz_v3(1, 1, 1));
    struct {
        cz_body_options known;
        double newer;
    } bodies[] = {{host_body("a", &box, SETTINGS("solver=static")), 0},
                  {host_body("b", &box, SETTINGS("solver=static")), 0}};
    bodies[0].known.struct_size = bodies[1].known.struct_size = sizeof *bodies;
    cz_simulation *simulation = create(&bodies[0].known, 2, NULL);
    assert_string_equal(cz_simulation_fragment(simulation, 1)->body, "b");
    cz_simulation_destroy(simulation);
    cz_surface_free(&box);
}

typedef struct cancelling {
    cz_cancel_token *token;
    sem_t stepping;
    bool armed;
} cancelling;

static void note_progress(void *user, const char *stage, double fraction) {
    cancelling *plan = user;
    (void)stage, (void)fraction;
    if (plan->armed)
        sem_post(&plan->stepping);
}

static void *cancel_the_step(void *context) {
    cancelling *plan = context;
    sem_wait(&plan->stepping);
    cz_cancel(plan->token);
    return NULL;
}

// Left alone, one frame of this would take hours.
#define SLOW_BLOCK                                                                                 \
    host_body("block", NULL,                                                                       \
              SETTINGS("shape=box", "dimensions=0.01 0.01 0.01", "material=steel", "tets=500",     \
                       "deform=always", "drop=0"))

typedef struct rising {
    cz_cancel_token *token;
    double fraction;
    int rises_left; // counted once it is positive
} rising;

static void count_rises(void *user, const char *stage, double fraction) {
    rising *plan = user;
    (void)stage;
    if (fraction > plan->fraction && --plan->rises_left == 0)
        cz_cancel(plan->token);
    plan->fraction = fraction;
}

TEST(progress_rises_within_one_long_step) {
    const cz_body_options block = SLOW_BLOCK;
    rising plan = {.token = cz_cancel_token_create()};
    cz_monitor monitor = cz_monitor_defaults();
    monitor.cancel = plan.token;
    monitor.on_progress = count_rises;
    monitor.user = &plan;
    cz_simulation *slow = try_create(&block, 1, SETTINGS("fps=1"), &monitor, NULL);
    assert_non_null(slow);
    plan.rises_left = 3;
    assert_int_equal(cz_simulation_step(slow, NULL), CZ_CANCELLED);
    assert_between(plan.fraction, 0, 0.99);
    cz_simulation_destroy(slow);
    cz_cancel_token_destroy(plan.token);
}

TEST(another_thread_cancels_a_step_and_no_other_simulation) {
    const cz_body_options block = SLOW_BLOCK;
    const cz_body_options crate = host_body(
        "crate", NULL, SETTINGS("shape=box", "dimensions=1 1 1", "solver=rigid", "drop=1"));
    cancelling plan = {.token = cz_cancel_token_create()};
    sem_init(&plan.stepping, 0, 0);
    cz_monitor monitor = cz_monitor_defaults();
    monitor.cancel = plan.token;
    monitor.on_progress = note_progress;
    monitor.user = &plan;
    cz_error error;
    cz_simulation *slow = try_create(&block, 1, SETTINGS("fps=1"), &monitor, &error),
                  *other = create(&crate, 1, NULL);
    assert_non_null(slow);
    pthread_t thread;
    plan.armed = true;
    assert_int_equal(pthread_create(&thread, NULL, cancel_the_step, &plan), 0);
    assert_int_equal(cz_simulation_step(slow, &error), CZ_CANCELLED);
    pthread_join(thread, NULL);
    assert_null(cz_simulation_fragment(slow, 0));
    assert_int_equal(cz_simulation_step(slow, NULL), CZ_CANCELLED);
    assert_int_equal(cz_simulation_move(slow, "block", NULL, NULL, NULL), CZ_CANCELLED);
    step(other);
    assert_near(cz_simulation_fragment(other, 0)->volume, 1, 1e-9);
    cz_simulation_destroy(slow);
    cz_simulation_destroy(other);
    cz_cancel_token_destroy(plan.token);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_give_the_frames_and_events_of_a_bake_with_every_solver),
        cmocka_unit_test(a_mesh_is_welded_turned_outward_and_keeps_its_looks),
        cmocka_unit_test(a_collider_goes_where_it_is_moved_and_stays),
        cmocka_unit_test(a_moved_collider_breaks_what_it_meets),
        cmocka_unit_test(faults_in_a_scene_are_named),
        cmocka_unit_test(a_refused_move_changes_nothing),
        cmocka_unit_test(bodies_from_a_newer_header_have_its_stride),
        cmocka_unit_test(progress_rises_within_one_long_step),
        cmocka_unit_test(another_thread_cancels_a_step_and_no_other_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

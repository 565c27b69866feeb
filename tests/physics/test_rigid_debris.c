// The matching shards of a thin vase, and rubble, from the moment of the break until they rest.
#include "support/check.h"
#include "support/debris.h"

#include "base/parallel.h"
#include "geom/primitives.h"

#define G 9.81
#define WALL 0.006
#define VASE_DIAGONAL 0.42
#define LANDING_SPEED 4.85

// The farthest that a point of a piece is from where it would be under `pose`.
static double largest_move(const debris *scene, cz_pose pose) {
    double largest = 0;
    for (int id = 0; id < scene->pieces.count; id++) {
        const debris_piece *piece = &scene->pieces.data[id];
        const cz_motion motion = cz_rigid_motion(scene->rigid, id);
        const cz_pose now = cz_motion_pose(&motion, piece->body.centre);
        for (int i = 0; i < piece->surface.points.count; i++) {
            const cz_vec3 point = piece->surface.points.data[i];
            largest =
                cz_max(largest, cz_distance(cz_pose_apply(now, point), cz_pose_apply(pose, point)));
        }
    }
    return largest;
}

static debris whole_vase(double gravity, int detail, cz_vec3 velocity) {
    debris scene = debris_create(gravity, NAN, CZ_VERLET);
    cz_surface_array shards = make_vase_shards(40, detail, WALL, 1);
    for (int i = 0; i < shards.count; i++)
        debris_add(&scene, shards.data[i], 2400, CZ_POSE_IDENTITY, velocity, cz_v3(0, 0, 0));
    cz_array_free(&shards);
    return scene;
}

TEST(touching_shards_at_rest_stay_put) {
    for (int detail = 15; detail <= 60; detail *= 2) {
        debris scene = whole_vase(0, detail, cz_v3(0, 0, 0));
        debris_run(&scene, 1);
        assert_between(largest_move(&scene, CZ_POSE_IDENTITY), 0, 1e-5 * VASE_DIAGONAL);
        debris_free(&scene);
    }
}

TEST(touching_shards_fall_as_one) {
    debris scene = whole_vase(G, 40, cz_v3(3, 0, 0));
    debris_run(&scene, 1);
    assert_between(largest_move(&scene, (cz_pose){CZ_QUAT_IDENTITY, {3, -G / 2, 0}}), 0,
                   1e-5 * VASE_DIAGONAL);
    debris_free(&scene);
}

TEST(debris_stays_above_the_floor_loses_energy_and_falls_asleep) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        debris scene = debris_create(G, 0, CZ_VERLET);
        debris_add_vase(&scene, make_vase_shards(40, 30, WALL, seed), LANDING_SPEED);
        const double first_energy = debris_energy(&scene);
        double least_energy = first_energy;
        while (scene.time < 3 && !debris_is_asleep(&scene)) {
            debris_step(&scene);
            assert_between(debris_lowest(&scene), -5e-4 * VASE_DIAGONAL, INFINITY);
            const double energy = debris_energy(&scene);
            assert_between(energy, 0, least_energy + 1e-4 * first_energy);
            least_energy = cz_min(least_energy, energy);
        }
        assert_true(debris_is_asleep(&scene));
        assert_between(debris_overlap(&scene, 30000), 0, 0.002);
        debris_free(&scene);
    }
}

TEST(a_sleeping_pile_is_in_balance) {
    debris scene = debris_create(G, 0, CZ_VERLET);
    debris_add_vase(&scene, make_vase_shards(30, 30, WALL, 3), 1);
    debris_run(&scene, 4);
    assert_true(debris_is_asleep(&scene));
    cz_motion asleep[30];
    for (int id = 0; id < CZ_COUNT_OF(asleep); id++)
        asleep[id] = cz_rigid_motion(scene.rigid, id);
    while (scene.time < 5) {
        for (int id = 0; id < CZ_COUNT_OF(asleep); id++) {
            const cz_motion motion = cz_rigid_motion(scene.rigid, id);
            cz_rigid_set_velocity(scene.rigid, id, motion.velocity, motion.spin);
        }
        debris_run(&scene, 0.1);
    }
    for (int id = 0; id < CZ_COUNT_OF(asleep); id++)
        assert_vec3_near(cz_rigid_motion(scene.rigid, id).position, asleep[id].position, 3e-4);
    debris_free(&scene);
}

TEST(a_thin_curved_wall_keeps_in_a_smash) {
    debris scene = debris_create(G, NAN, CZ_VERLET);
    debris_add_vase(&scene, make_vase_shards(25, 25, WALL / 3, 4), 9);
    cz_surface room = cz_make_sphere(cz_v3(1, 1, 1));
    for (int t = 0; t < room.triangles.count; t++)
        cz_surface_flip_triangle(&room, t);
    const cz_vec3 middle = {0, 0.44, 0}, still = {0, 0, 0};
    debris_add(&scene, room, INFINITY, (cz_pose){CZ_QUAT_IDENTITY, middle}, still, still);
    debris_run(&scene, 1);
    for (int id = 0; id < 25; id++)
        assert_between(cz_distance(cz_rigid_motion(scene.rigid, id).position, middle), 0, 0.5);
    debris_free(&scene);
}

// Two bricks lie end to end on the ledges of two walls, and jam as a flat arch on their edges. Its
// thrust is their weight times their length over twice their height.
static double sag_of_jam(double thrust, double crushing) {
    const cz_vec3 size = {0.4, 0.06, 0.1}, still = {0, 0, 0};
    const double density = thrust * 2 / (G * size.x * size.x * size.z);
    debris scene = debris_create(G, NAN, CZ_VERLET);
    scene.material.crushing = crushing;
    for (int side = -1; side <= 1; side += 2) {
        debris_add(&scene, cz_make_box(size), density,
                   (cz_pose){CZ_QUAT_IDENTITY, {side * size.x / 2, 0, 0}}, still, still);
        debris_add(&scene, cz_make_box(cz_v3(1, 1, 1)), INFINITY,
                   (cz_pose){CZ_QUAT_IDENTITY, {side * (size.x + 0.5), 0, 0}}, still, still);
        debris_add(&scene, cz_make_box(cz_v3(0.1, 0.1, 1)), INFINITY,
                   (cz_pose){CZ_QUAT_IDENTITY, {side * (size.x + 0.03), -0.08, 0}}, still, still);
    }
    debris_run(&scene, 1);
    const double sag = -cz_rigid_motion(scene.rigid, 0).position.y;
    debris_free(&scene);
    return sag;
}

TEST(rubble_jams_until_its_edges_are_crushed) {
    const double strength = 20e6, borne_by_a_centimetre = strength * 0.1 * 0.01;
    assert_between(sag_of_jam(0.1 * borne_by_a_centimetre, strength), 0, 0.003);
    assert_between(sag_of_jam(2 * borne_by_a_centimetre, strength), 0.5, INFINITY);
    assert_between(sag_of_jam(2 * borne_by_a_centimetre, 0), 0, 0.003);
}

TEST(a_heap_of_rubble_falls_asleep_without_overlap) {
    debris scene = debris_create(G, 0, CZ_VERLET);
    scene.material.crushing = 20e6;
    debris_add_rubble(&scene, 300, 12, 0.25, 1);
    while (scene.time < 7 && !debris_is_asleep(&scene))
        debris_run(&scene, 0.1);
    assert_true(debris_is_asleep(&scene));
    assert_between(debris_overlap(&scene, 50000), 0, 1e-4);
    debris_free(&scene);
}

// So many are one island, which the threads share.
TEST(the_thread_count_does_not_change_a_bit) {
    enum { COUNT = 700 };
    static cz_motion motions[2][COUNT];
    for (int run = 0; run < 2; run++) {
        cz_set_thread_count(run ? 3 : 1);
        debris scene = debris_create(G, 0, CZ_VERLET);
        debris_add_vase(&scene, make_vase_shards(COUNT, 20, WALL, 1), LANDING_SPEED);
        debris_run(&scene, 0.03);
        for (int id = 0; id < COUNT; id++)
            motions[run][id] = cz_rigid_motion(scene.rigid, id);
        debris_free(&scene);
    }
    cz_set_thread_count(1);
    assert_memory_equal(motions[0], motions[1], sizeof motions[0]);
}

int main(void) {
    cz_set_thread_count(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touching_shards_at_rest_stay_put),
        cmocka_unit_test(touching_shards_fall_as_one),
        cmocka_unit_test(debris_stays_above_the_floor_loses_energy_and_falls_asleep),
        cmocka_unit_test(a_sleeping_pile_is_in_balance),
        cmocka_unit_test(a_thin_curved_wall_keeps_in_a_smash),
        cmocka_unit_test(rubble_jams_until_its_edges_are_crushed),
        cmocka_unit_test(a_heap_of_rubble_falls_asleep_without_overlap),
        cmocka_unit_test(the_thread_count_does_not_change_a_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Thin plates and shells against theory.
#include "support/check.h"
#include "support/plates.h"
#include "support/specimens.h"

#include "base/parallel.h"
#include "fem/element.h"
#include "fem/single.h"
#include "geom/primitives.h"

enum { TETS = 5000 };

TEST(plates_sag_and_are_stressed_as_in_theory) {
    static const double SPANS[] = {40, 150, 500};
    for (int i = 0; i < CZ_COUNT_OF(SPANS); i++)
        for (plate_case which = BENT_PLATE; which <= PULLED_PLATE; which++) {
            const plate_result result = load_plate(which, SPANS[i], TETS, false);
            assert_near(result.sag, 1, 0.05);
            if (which != TWISTED_PLATE)
                assert_near(result.stress, 1, 0.15);
        }
}

TEST(more_tets_do_not_lock_a_thick_plate) {
    assert_near(load_plate(BENT_PLATE, 20, 10000, false).sag, 1, 0.05);
}

// These have nodes inside. Plain tets would sag and be stressed by 0.65 and 0.77 of theory.
TEST(slabs_of_two_and_three_layers_do_not_lock) {
    static const double SPANS[] = {17, 12};
    for (int i = 0; i < CZ_COUNT_OF(SPANS); i++)
        for (plate_case which = BENT_PLATE; which <= PULLED_PLATE; which += 2) {
            const plate_result result = load_plate(which, SPANS[i], 20000, false);
            assert_near(result.wall_share, 0, 0.01);
            assert_near(result.sag, 1, 0.08);
            assert_near(result.stress, 1, 0.15);
        }
}

TEST(a_slab_swings_as_it_sags) {
    const plate_result result = load_plate(BENT_PLATE, 10, 5000, true);
    assert_near(result.sag, load_plate(BENT_PLATE, 10, 5000, false).sag, 0.05);
    assert_near(result.sag, 1, 0.1);
}

TEST(a_plate_swings_to_twice_its_sag) {
    const plate_result result = load_plate(BENT_PLATE, 40, 2500, true);
    assert_near(result.sag, 1, 0.05);
    assert_near(result.stress, 1, 0.15);
}

TEST(curved_shells_give_as_in_the_benchmarks_with_the_tets_of_a_bake) {
    for (plate_case which = OVAL_TUBE; which < PLATE_CASE_COUNT; which++)
        assert_near(load_plate(which, 500, 8000, false).sag, 1, 0.05);
}

static cz_solid *make_pane(double thickness) {
    cz_surface skin = cz_make_box(cz_v3(1, thickness, 1));
    cz_solid *pane =
        make_specimen(&skin, &(specimen){make_glass(), 1500, false, 1}, cz_v3(0, 0, 0));
    cz_surface_free(&skin);
    return pane;
}

TEST(the_time_step_does_not_follow_the_thickness) {
    cz_solid *thick = make_pane(0.01), *thin = make_pane(0.002);
    assert_true(thin->body.time_step > 0.7 * thick->body.time_step);
    cz_solid_destroy(thin);
    cz_solid_destroy(thick);
}

TEST(a_tumbling_and_flapping_pane_gains_no_energy) {
    cz_solid *pane = make_pane(0.004);
    cz_fem_body *body = &pane->body;
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 at = cz_fem_rest_position(body, node);
        body->velocities[node].vector =
            cz_add(cz_cross(cz_v3(30, 10, 0), at), cz_v3(0, 5 * cos(9 * at.x) * cos(7 * at.z), 0));
    }
    const double first = cz_fem_kinetic_energy(body);
    for (int step = 1; step <= 4000; step++) {
        cz_fem_step(body, false);
        if (step % 200 == 0)
            assert_near((cz_fem_kinetic_energy(body) + cz_fem_elastic_energy(body)) / first, 0.98,
                        0.025);
    }
    cz_solid_destroy(pane);
}

// The threads decide when a membrane is found, and where it is kept.
TEST(a_large_wall_moves_alike_on_any_number_of_threads) {
    cz_surface skin = cz_make_box(cz_v3(1, 0.004, 1));
    cz_solid *pane =
        make_specimen(&skin, &(specimen){make_glass(), 18000, false, 1}, cz_v3(0, 0, 0));
    cz_material_field field = {.mass = pane->body.field.mass,
                               .materials = pane->body.field.materials,
                               .material_count = 1,
                               .walls = cz_find_walls(&pane->body.mesh),
                               .keeps_tets = true};
    cz_fem_body bodies[3];
    for (int i = 0; i < CZ_COUNT_OF(bodies); i++) {
        cz_set_thread_count(1 + i);
        cz_fem_body *body = &bodies[i];
        *body = cz_fem_body_create(&pane->body.mesh, &field);
        for (int node = 0; node < body->nodes.count; node++)
            body->velocities[node].vector = cz_v3(sin(node), cos(node), 0);
        cz_single_begin(body);
        assert_non_null(body->single->walls);
        for (int step = 0; step < 20; step++)
            cz_fem_step(body, false);
        assert_memory_equal(body->velocities, bodies[0].velocities,
                            (size_t)body->nodes.count * sizeof(cz_padded));
    }
    cz_set_thread_count(0);
    for (int i = 0; i < CZ_COUNT_OF(bodies); i++)
        cz_fem_body_free(&bodies[i]);
    free(field.walls);
    cz_solid_destroy(pane);
    cz_surface_free(&skin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plates_sag_and_are_stressed_as_in_theory),
        cmocka_unit_test(more_tets_do_not_lock_a_thick_plate),
        cmocka_unit_test(slabs_of_two_and_three_layers_do_not_lock),
        cmocka_unit_test(a_slab_swings_as_it_sags),
        cmocka_unit_test(a_plate_swings_to_twice_its_sag),
        cmocka_unit_test(curved_shells_give_as_in_the_benchmarks_with_the_tets_of_a_bake),
        cmocka_unit_test(the_time_step_does_not_follow_the_thickness),
        cmocka_unit_test(a_tumbling_and_flapping_pane_gains_no_energy),
        cmocka_unit_test(a_large_wall_moves_alike_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

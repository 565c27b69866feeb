// Orthotropic matter against beam theory, and its time step.
#include "support/check.h"
#include "support/plates.h"
#include "support/specimens.h"

#include "fem/element.h"
#include "math/random.h"

static const cz_vec3 ALONG = {1, 0, 0}, SIDEWAYS = {0, 0, 1}, UPRIGHT = {0, 1, 0};

// `share` is the tolerance of the sag. The failure stress is that of the worst node, and gets more.
static void check(plate_case which, cz_vec3 size, cz_vec3 grain, bool in_steps, double share) {
    const plate_result result = load_timber(which, size, grain, in_steps ? 1500 : 3000, in_steps);
    assert_near(result.sag / (grain.x > 0 ? 1 : TIMBER_STIFFNESS_RATIO), 1, share);
    assert_near(result.stress / (grain.x > 0 ? 1 : TIMBER_ANISOTROPY), 1, 0.1 + share);
}

TEST(a_pulled_bar_stretches_by_the_modulus_of_its_direction) {
    for (int in_steps = 0; in_steps < 2; in_steps++) {
        check(PULLED_PLATE, cz_v3(1, 0.08, 0.08), ALONG, in_steps, 0.03);
        check(PULLED_PLATE, cz_v3(1, 0.08, 0.08), UPRIGHT, in_steps, 0.03);
    }
}

TEST(a_board_bends_as_a_beam_along_and_across_the_grain) {
    const cz_vec3 board = {1, 0.015, 0.1};
    for (int in_steps = 0; in_steps < 2; in_steps++) {
        check(BENT_PLATE, board, ALONG, in_steps, 0.12);
        check(BENT_PLATE, board, SIDEWAYS, in_steps, 0.16);
    }
    check(BENT_PLATE, board, UPRIGHT, false, 0.12);
}

TEST(a_plank_with_nodes_inside_does_not_lock) {
    const plate_result result = load_timber(BENT_PLATE, cz_v3(1, 0.025, 0.12), ALONG, 20000, false);
    assert_near(result.sag, 1, 0.08);
    assert_near(result.stress, 1, 0.15);
}

// Noise holds every frequency, so a step that is too long would blow it up.
TEST(a_tumbling_and_ringing_timber_keeps_its_energy_whatever_its_grain) {
    specimen kind = {.material = make_brittle_material(13e9, 0.1, 525, 60e6, 6e6), .tets = 600};
    kind.material.anisotropy = TIMBER_ANISOTROPY;
    kind.material.stiffness_ratio = TIMBER_STIFFNESS_RATIO;
    kind.material.phi = kind.material.psi = 0;
    const cz_vec3 grains[] = {ALONG, UPRIGHT, cz_normalize(cz_v3(1, 2, 3))};
    for (int i = 0; i < 2 * CZ_COUNT_OF(grains); i++) {
        cz_solid *timber = make_timber(cz_v3(1, i % 2 ? 0.01 : 0.5, 0.5), &kind, grains[i / 2]);
        cz_fem_body *body = &timber->body;
        cz_random random = cz_random_create(1, 1);
        for (int node = 0; node < body->nodes.count; node++)
            body->velocities[node].vector =
                cz_add_scaled(cz_cross(cz_v3(30, 10, 0), cz_fem_rest_position(body, node)),
                              cz_random_vector(&random), 0.5);
        const double first = cz_fem_kinetic_energy(body);
        for (int step = 0; step < 3000; step++)
            cz_fem_step(body, false);
        assert_near((cz_fem_kinetic_energy(body) + cz_fem_elastic_energy(body)) / first, 1, 0.01);
        cz_solid_destroy(timber);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pulled_bar_stretches_by_the_modulus_of_its_direction),
        cmocka_unit_test(a_board_bends_as_a_beam_along_and_across_the_grain),
        cmocka_unit_test(a_plank_with_nodes_inside_does_not_lock),
        cmocka_unit_test(a_tumbling_and_ringing_timber_keeps_its_energy_whatever_its_grain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

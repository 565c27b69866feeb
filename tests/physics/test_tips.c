// Crack tips against fracture mechanics.
#include "support/check.h"
#include "support/shapes.h"
#include "support/specimens.h"

#include "driver/statics.h"
#include "fem/time_step.h"
#include "fracture/ligaments.h"

TEST(a_notched_plate_fails_at_its_toughness_on_any_mesh) {
    for (int i = 0; i < 4; i++) {
        const specimen kind = {make_glass(), i < 2 ? 3000 : 7000, false, 1};
        cz_solid *plate = make_notched_plate(&kind, i % 2 ? 5e-4 : 0);
        assert_near(pull_notched_plate(plate) / kind.material.toughness, 1, 0.25);
        cz_solid_destroy(plate);
    }
}

// The plate's piece, promoted again after it has been turned and moved away and back.
static cz_solid *promote_again(const cz_solid *plate) {
    const cz_fem_body *body = &plate->body;
    const int count = body->mesh.tets.count;
    const cz_pose away = {.rotation = cz_quat_from_euler(cz_v3(20, 70, 130)),
                          .translation = {3, 1, 2}};
    int *labels = cz_new(int, count), *tets = cz_new(int, count);
    for (int t = 0; t < count; t++)
        tets[t] = count - 1 - t;
    cz_memory memory = cz_memory_create(&plate->cracks, labels, labels, tets, count, away);
    cz_tetmesh mesh = cz_tetmesh_subset(&body->mesh, tets, count);
    cz_material_field field = body->field;
    field.walls = cz_find_walls(&mesh);
    cz_solid *again = cz_solid_create(&(cz_solid_setup){.mesh = &mesh,
                                                        .skin = &plate->skin,
                                                        .field = field,
                                                        .memory = &memory,
                                                        .pose = cz_pose_inverse(away)});
    free(field.walls);
    cz_tetmesh_free(&mesh);
    cz_memory_free(&memory);
    free(tets);
    free(labels);
    return again;
}

TEST(a_remembered_crack_weakens_a_plate_as_much_as_it_did_before) {
    cz_solid *plate = make_notched_plate(&(specimen){make_glass(), 1500, false, 1}, 0);
    cz_solid *again = promote_again(plate);
    assert_int_equal(again->body.nodes.count, plate->body.nodes.count);
    assert_true(again->cracks.area == 0);
    assert_near(pull_notched_plate(again) / pull_notched_plate(plate), 1, 0.05);
    cz_solid_destroy(again);
    cz_solid_destroy(plate);
}

TEST(a_slit_neither_counts_as_a_crack_nor_parts_the_body) {
    cz_solid *plate = make_notched_plate(&(specimen){make_glass(), 1500, false, 1}, 5e-4);
    double largest;
    assert_int_equal(count_pieces(plate, &largest), 1);
    assert_near(plate->cracks.area, 0, 0);
    int tips = 0;
    for (int node = 0; node < plate->body.nodes.count; node++)
        if (plate->cracks.tips.data[node].weight > 0) {
            assert_near(cz_fem_rest_position(&plate->body, node).x, 0.016, 0.005);
            tips++;
        }
    assert_true(tips >= 2);
    cz_solid_destroy(plate);
}

TEST(only_an_overdriven_crack_branches_and_none_passes_the_rayleigh_speed) {
    static const int TETS[] = {6000, 3000, 6000, 8000, 14000};
    for (int i = 0; i < CZ_COUNT_OF(TETS); i++) {
        const bool hard = i > 0;
        cz_solid *plate = make_branching_plate(TETS[i], false);
        const crack_run run = run_branching_plate(plate, hard ? 2e6 : 0.7e6);
        assert_between(run.top_speed, 0.1, 1);
        assert_int_equal(run.branch_time < 43e-6, hard);
        cz_solid_destroy(plate);
    }
}

TEST(a_sheared_notch_kinks_at_seventy_degrees) {
    cz_solid *plate = make_kalthoff_plate(12000, false);
    assert_near(run_kalthoff_plate(plate), 70, 10);
    cz_solid_destroy(plate);
}

// Strains the plate evenly, tests it for failure at `time`, and returns the area that broke.
static double test_under_tension(cz_solid *plate, double stress, double time) {
    cz_fem_body *body = &plate->body;
    const double area = plate->cracks.area,
                 strain = stress / (body->field.materials->lambda + 2 * body->field.materials->mu);
    for (int node = 0; node < body->nodes.count; node++)
        body->displacements[node].vector = cz_v3(0, strain * cz_fem_rest_position(body, node).y, 0);
    cz_fem_step(body, true);
    cz_failure_test(&plate->failure, time);
    return plate->cracks.area - area;
}

TEST(residual_stress_carries_a_crack_on_after_the_load_has_dropped) {
    for (int residual = 0; residual < 2; residual++) {
        specimen kind = {make_glass(), 3000, false, 1};
        kind.material.residual = residual;
        cz_solid *plate = make_notched_plate(&kind, 5e-4);
        assert_true(test_under_tension(plate, 35e6, 1) > 0);
        assert_int_equal(test_under_tension(plate, 3e6, 2) > 0, residual);
        assert_near(test_under_tension(plate, 0, 3), 0, 0); // it dies out
        cz_solid_destroy(plate);
    }
}

TEST(a_kink_leaves_no_crack_behind_its_tip) {
    const cz_tip tip = {.plane = {{0, 0, 0}, {0, 1, 0}}, .weight = 1};
    for (int side = -1; side <= 1; side += 2) {
        const cz_vec3 way = {cos(1.2), side * sin(1.2), 0}, normal = {-way.y, way.x, 0};
        const cz_cut cut = cz_tip_advance(
            &tip, cz_v3(1, 0, 0), &(cz_tip_load){.normal = normal, .drive = 1, .fineness = 1}, 1);
        assert_near(cz_cut_height(&cut, way), 0, 1e-12);
        assert_near(cz_cut_height(&cut, cz_v3(-1, 0, 0)), 0, 1e-12);
        for (int k = -1; k <= 1; k += 2) // the new plane would pass between these
            assert_int_equal(cz_cut_side(&cut, cz_add_scaled(cz_negate(way), normal, 0.1 * k)),
                             -side);
    }
}

// The pieces of a plate, 40 mm wide, that is cracked this far across.
static int pieces_after_ligaments(double length, double energy) {
    cz_solid *plate = make_cracked_plate(&(specimen){make_glass(), 1500, false, 1}, length);
    cz_break_ligaments(plate, energy);
    double largest;
    const int pieces = count_pieces(plate, &largest);
    assert_near(largest, 1.0 / pieces, 0.05);
    cz_solid_destroy(plate);
    return pieces;
}

TEST(a_crack_is_finished_if_it_is_nearly_through_and_energy_is_left) {
    assert_int_equal(pieces_after_ligaments(0.032, 2e-3), 2);
    assert_int_equal(pieces_after_ligaments(0.02, 1), 1);
    assert_int_equal(pieces_after_ligaments(0.032, 2e-4), 1); // the flat ligament costs 0.37 mJ
}

static cz_solid *make_concrete_bar(int tets) {
    cz_tetmesh box = make_tet_grid(cz_v3(0.04, 0.12, 0.04), 1, 1, 1);
    cz_surface skin = cz_tetmesh_boundary(&box, NULL);
    const specimen kind = {make_brittle_material(30e9, 0.2, 2320, 3e6, 1.19e6), tets, true, 1};
    cz_solid *bar = make_specimen(&skin, &kind, cz_v3(0, 0, 0));
    cz_surface_free(&skin);
    cz_tetmesh_free(&box);
    return bar;
}

// The halves of a cut bar fly apart as rigid bodies, with this share of the energy of the crack.
// With its bridging grains, a crack in concrete costs 2.5 times K_Ic^2 / E.
static int pieces_after_parting(int tets, double share) {
    cz_solid *bar = make_concrete_bar(tets);
    cz_fem_body *body = &bar->body;
    cut_through(bar, (cz_plane){{0.02, 0.06, 0.02}, {0, 1, 0}});
    const double energy = share * 2.5 * cz_square(1.19e6) / 30e9 * 0.04 * 0.04,
                 speed = sqrt(2 * energy / body->field.mass),
                 level = cz_fem_rest_position(body, bar->cracks.pairs.data[0].a).y;
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++)
        body->velocities[cz_fem_node_at(body, corner)].vector.y =
            copysign(speed, cz_tetmesh_tet_centre(&body->mesh, corner / 4).y - level);
    body->time_step = cz_fem_stable_step(body);
    for (int step = 0; step * body->time_step < 4e-4; step++) {
        cz_fem_step(body, false);
        cz_cracks_collide(&bar->cracks);
        cz_cracks_hold(&bar->cracks);
    }
    double largest;
    count_pieces(bar, &largest);
    cz_solid_destroy(bar);
    return largest < 0.7 ? 2 : 1;
}

TEST(a_crack_in_concrete_parts_only_for_its_fracture_energy) {
    for (int tets = 600; tets <= 2400; tets *= 4) {
        assert_int_equal(pieces_after_parting(tets, 0.7), 1);
        assert_int_equal(pieces_after_parting(tets, 1.5), 2);
    }
}

// The most that the sides of a crack through half a plate part or overlap, under a pull on its
// ends.
static double crack_opening(double pull) {
    cz_solid *plate = make_cracked_plate(&(specimen){make_glass(), 1500, false, 1}, 0.02);
    const cz_fem_body *body = &plate->body;
    cz_vec3 *forces = cz_new(cz_vec3, body->nodes.count);
    for (int node = 0; node < body->nodes.count; node++) {
        const double height = cz_fem_rest_position(body, node).y - 0.04;
        forces[node].y =
            fabs(height) > 0.03 ? copysign(1e8, height) * pull * body->nodes.data[node].volume : 0;
    }
    cz_statics statics = {.solid = plate, .forces = forces};
    assert_true(isfinite(cz_statics_solve(&statics, 0, INFINITY)));
    double most = 0;
    for (int i = 0; i < plate->cracks.pairs.count; i++) {
        const cz_cohesive_pair *pair = &plate->cracks.pairs.data[i];
        most =
            cz_max(most, pull * cz_dot(pair->normal, cz_sub(body->displacements[pair->b].vector,
                                                            body->displacements[pair->a].vector)));
    }
    cz_statics_free(&statics);
    free(forces);
    cz_solid_destroy(plate);
    return most;
}

TEST(a_crack_that_is_pressed_shut_bears_a_slow_load) {
    const double opened = crack_opening(1), shut = crack_opening(-1);
    assert_between(shut / opened, 0, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_notched_plate_fails_at_its_toughness_on_any_mesh),
        cmocka_unit_test(a_remembered_crack_weakens_a_plate_as_much_as_it_did_before),
        cmocka_unit_test(a_slit_neither_counts_as_a_crack_nor_parts_the_body),
        cmocka_unit_test(only_an_overdriven_crack_branches_and_none_passes_the_rayleigh_speed),
        cmocka_unit_test(a_sheared_notch_kinks_at_seventy_degrees),
        cmocka_unit_test(residual_stress_carries_a_crack_on_after_the_load_has_dropped),
        cmocka_unit_test(a_kink_leaves_no_crack_behind_its_tip),
        cmocka_unit_test(a_crack_is_finished_if_it_is_nearly_through_and_energy_is_left),
        cmocka_unit_test(a_crack_in_concrete_parts_only_for_its_fracture_energy),
        cmocka_unit_test(a_crack_that_is_pressed_shut_bears_a_slow_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

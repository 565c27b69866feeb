// Solids against each other, against themselves and against obstacles.
#include "support/block.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/shots.h"

#include "base/parallel.h"
#include "collide/overlap.h"
#include "driver/event.h"
#include "fem/element.h"
#include "geom/primitives.h"
#include "math/moments.h"

static const cz_vec3 NO_GRAVITY = {0, 0, 0}, GRAVITY = {0, -9.81, 0};
static const cz_obstacle FLOOR = {
    .normal = {0, 1, 0}, .motion = {.rotation = {{0, 0, 0}, 1}}, .friction = NAN};

static cz_material make_jelly(void) {
    cz_material jelly = make_elastic_material(3e5, 0.3, 1000);
    jelly.restitution = 1; // its swing is not damped
    jelly.friction = 0.5;
    jelly.static_friction = 0.7;
    return jelly;
}

// A box of cells about `cell` wide, turned about its centre, which is at the motion's position.
static cz_solid *make_box(cz_material material, cz_vec3 size, double cell, cz_motion motion) {
    cz_tetmesh mesh = make_tet_grid(size, (int)ceil(size.x / cell), (int)ceil(size.y / cell),
                                    (int)ceil(size.z / cell));
    for (int i = 0; i < mesh.nodes.count; i++)
        mesh.nodes.data[i] =
            cz_pose_apply(cz_motion_pose(&motion, cz_scale(size, 0.5)), mesh.nodes.data[i]);
    cz_surface skin = cz_tetmesh_boundary(&mesh, NULL);
    cz_solid *solid = cz_solid_create(
        &(cz_solid_setup){.mesh = &mesh,
                          .skin = &skin,
                          .field = {.mass = material.density * cz_tetmesh_volume(&mesh),
                                    .materials = &material,
                                    .material_count = 1},
                          .motion = motion});
    cz_surface_free(&skin);
    cz_tetmesh_free(&mesh);
    return solid;
}

static cz_solid *make_cube(double side, cz_vec3 centre, cz_vec3 degrees, cz_vec3 velocity) {
    return make_box(make_jelly(), cz_v3(side, side, side), side / 3.99,
                    (cz_motion){centre, cz_quat_from_euler(degrees), velocity, {0, 0, 0}});
}

static cz_motion motion_of(const cz_solid *solid) {
    const cz_moments moments = cz_fem_moments(&solid->body);
    return cz_moments_motion(&moments);
}

static double energy_of(const cz_solid *solid) {
    return cz_fem_kinetic_energy(&solid->body) + cz_fem_elastic_energy(&solid->body);
}

static void advance(cz_system *system, double duration) {
    cz_task task = {0};
    assert_succeeds(cz_system_advance(system, 0, duration, &task), &task);
}

// How deep the point is inside the tet, which is negative outside.
static double depth_in_tet(const cz_fem_body *body, int tet, cz_vec3 point) {
    double depth = INFINITY;
    for (int face = 0; face < 4; face++) {
        cz_vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] =
                cz_fem_position(body, cz_fem_node_at(body, 4 * tet + CZ_TET_FACES[face][k]));
        const cz_facet facet = cz_make_facet(corners[0], corners[1], corners[2]);
        depth = cz_min(depth, cz_dot(facet.normal, cz_sub(corners[0], point)));
    }
    return depth;
}

// The deepest that a node of one solid is inside a tet of another, or of the same.
static double deepest_node(const cz_solid *solid, const cz_solid *other) {
    double deepest = 0;
    for (int t = 0; t < other->body.mesh.tets.count; t++) {
        cz_box box = CZ_BOX_EMPTY;
        for (int k = 0; k < 4; k++)
            box = cz_box_include(
                box, cz_fem_position(&other->body, cz_fem_node_at(&other->body, 4 * t + k)));
        for (int node = 0; node < solid->body.nodes.count; node++) {
            const cz_vec3 point = cz_fem_position(&solid->body, node);
            if (cz_box_distance_squared(box, point) == 0)
                deepest = cz_max(deepest, depth_in_tet(&other->body, t, point));
        }
    }
    return deepest;
}

static void destroy_all(cz_system *system, cz_solid *const *solids, int count) {
    cz_system_destroy(system);
    for (int i = 0; i < count; i++)
        cz_solid_destroy(solids[i]);
}

TEST(the_pairs_of_facets_add_up_to_the_overlap_volume) {
    // A pyramid with slopes of 1/2 stands 0.1 deep in a flat, with its point at (0.05, 0.02).
    const cz_vec3 tip = {0.05, 0.02, -0.1},
                  rim[4] = {{1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}};
    double volume = 0;
    cz_vec3 moment = {0, 0, 0};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            const cz_vec3 lift = cz_add(tip, cz_v3(0, 0, 0.5));
            cz_facet flat = cz_make_facet(cz_v3(0, 0, 0), rim[i], rim[(i + 1) % 4]),
                     flank =
                         cz_make_facet(tip, cz_add(lift, rim[(j + 1) % 4]), cz_add(lift, rim[j]));
            flat.flatness = 1;
            cz_overlap overlap;
            if (!cz_find_overlap(&flank, &flat, 0, 0, &overlap))
                continue;
            assert_vec3_near(overlap.direction, cz_v3(0, 0, -1), 1e-12);
            volume += overlap.volume;
            for (int k = 0; k < 3; k++)
                moment =
                    cz_add_scaled(moment, flank.corners[k], overlap.volume * overlap.weights[0][k]);
        }
    assert_near(volume, 0.4 * 0.4 * 0.1 / 3, 1e-12);
    assert_vec3_near(cz_scale(moment, 1 / volume), cz_v3(0.05, 0.02, -0.05), 1e-12);
}

TEST(blocks_collide_at_any_angle_keeping_momentum_and_gaining_no_energy) {
    const cz_vec3 turns[][2] = {{{0, 0, 0}, {0, 0, 0}},   // face on face
                                {{0, 0, 0}, {0, 45, 35}}, // a corner
                                {{0, 0, 45}, {0, 45, 0}}, // crossed edges
                                {{10, 70, 20}, {33, 5, 61}}};
    for (int i = 0; i < CZ_COUNT_OF(turns); i++) {
        cz_solid *solids[2] = {make_cube(0.1, cz_v3(0, 0, 0), turns[i][0], cz_v3(4, 0, 0)),
                               make_cube(0.1, cz_v3(0.17, 0.01, 0.005), turns[i][1], NO_GRAVITY)};
        const cz_moments before =
            cz_moments_add(cz_fem_moments(&solids[0]->body), cz_fem_moments(&solids[1]->body));
        cz_system *system = cz_system_create(solids, 2, NO_GRAVITY);
        for (int look = 0; look < 25; look++) {
            advance(system, 0.002);
            assert_between(energy_of(solids[0]) + energy_of(solids[1]), 0, 8 * 1.01);
            assert_between(deepest_node(solids[0], solids[1]), 0, 0.002); // 7% of an edge
            assert_between(deepest_node(solids[1], solids[0]), 0, 0.002);
        }
        const cz_moments after =
            cz_moments_add(cz_fem_moments(&solids[0]->body), cz_fem_moments(&solids[1]->body));
        assert_vec3_near(after.momentum, before.momentum, 1e-12);
        assert_vec3_near(after.angular_momentum, before.angular_momentum, 1e-3 * 4 * 0.1);
        assert_between(motion_of(solids[1]).velocity.x, 2, 4);
        destroy_all(system, solids, 2);
    }
}

TEST(blocks_that_start_inside_each_other_are_not_thrown_apart) {
    cz_solid *solids[2] = {make_cube(0.1, cz_v3(0, 0, 0), NO_GRAVITY, NO_GRAVITY),
                           make_cube(0.1, cz_v3(0.095, 0.01, 0), cz_v3(20, 0, 0), NO_GRAVITY)};
    cz_system *system = cz_system_create(solids, 2, NO_GRAVITY);
    advance(system, 0.02);
    assert_between(energy_of(solids[0]) + energy_of(solids[1]), 0, 1e-12);
    destroy_all(system, solids, 2);
}

TEST(three_blocks_stack) {
    cz_solid *solids[3];
    for (int i = 0; i < 3; i++)
        solids[i] =
            make_cube(0.1, cz_v3(0.01 * i, 0.051 + 0.102 * i, 0), cz_v3(0, 25 * i, 0), NO_GRAVITY);
    cz_obstacle floor = FLOOR;
    cz_system *system = cz_system_create(solids, 3, GRAVITY);
    cz_system_set_obstacles(system, &floor, 1, false);
    for (int look = 0; look < 10; look++) { // undamped, they sway for ever
        advance(system, 0.2);
        assert_vec3_near(motion_of(solids[2]).position, cz_v3(0.028, 0.248, 0), 0.015);
        assert_near(motion_of(solids[2]).position.y, 0.248, 0.003); // their weight squeezes them
        assert_between(deepest_node(solids[1], solids[0]), 0, 1e-4);
    }
    destroy_all(system, solids, 3);
}

// How far a slab slides in 0.4 s down a slope of this tangent: the floor, or another slab on it.
// One that has held must then lie still.
static double slide(double slope, bool on_a_solid) {
    cz_solid *solids[2] = {
        make_box(make_jelly(), cz_v3(0.1, 0.03, 0.1), 0.021,
                 (cz_motion){.position = {0, 0.015 + 0.02 * on_a_solid, 0},
                             .rotation = cz_quat_from_euler(cz_v3(0, 20, 0))}),
        make_box(make_jelly(), cz_v3(0.45, 0.02, 0.16), 0.03,
                 (cz_motion){.position = {0.14, 0.01, 0}, .rotation = CZ_QUAT_IDENTITY})};
    cz_obstacle floor = FLOOR;
    floor.friction = on_a_solid ? 50 : floor.friction;
    cz_system *system =
        cz_system_create(solids, 1 + on_a_solid, cz_scale(cz_normalize(cz_v3(slope, -1, 0)), 9.81));
    cz_system_set_obstacles(system, &floor, 1, false);
    advance(system, 0.4);
    const double distance = motion_of(solids[0]).position.x;
    if (distance < 0.002) {
        advance(system, 0.6);
        assert_near(motion_of(solids[0]).position.x, distance, 1e-5);
        assert_between(cz_fem_kinetic_energy(&solids[0]->body), 0, 1e-12);
    }
    destroy_all(system, solids, 2);
    return distance;
}

TEST(a_slab_holds_below_its_static_angle_and_slides_above_it) {
    for (int on_a_solid = 0; on_a_solid < 2; on_a_solid++) {
        assert_between(slide(0.65, on_a_solid), 0, 0.001);
        // It speeds up gently against static friction, and then as sliding friction allows.
        const double free = 9.81 * (0.9 - 0.5) / sqrt(1 + 0.9 * 0.9) * 0.4 * 0.4 / 2;
        assert_between(slide(0.9, on_a_solid), 0.75 * free, free);
        assert_between(slide(0.75, on_a_solid), 0.01, 1);
    }
}

TEST(a_strip_that_folds_over_meets_itself) {
    cz_solid *strip = make_box(make_jelly(), cz_v3(0.4, 0.012, 0.04), 0.0125,
                               (cz_motion){.rotation = CZ_QUAT_IDENTITY});
    cz_fem_body *body = &strip->body;
    for (int node = 0; node < body->nodes.count; node++) // both ends whip upward, and clap
        body->velocities[node].vector.y = 40 * (fabs(cz_fem_rest_position(body, node).x) - 0.1);
    const double energy = energy_of(strip);
    cz_system *system = cz_system_create(&strip, 1, NO_GRAVITY);
    double nearest = INFINITY;
    for (int look = 0; look < 60; look++) {
        advance(system, 0.002);
        assert_between(energy_of(strip), 0, 1.01 * energy);
        assert_between(deepest_node(strip, strip), 0, 0.001);
        for (int node = 0; node < body->nodes.count; node++)
            if (cz_fem_rest_position(body, node).x > 0.1)
                nearest = cz_min(nearest, cz_fem_position(body, node).x);
    }
    assert_near(nearest, 0, 0.005); // the plane of symmetry
    destroy_all(system, &strip, 1);
}

TEST(threads_change_no_bit) {
    cz_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        cz_set_thread_count(1 + 2 * i);
        cz_solid *solids[2] = {make_cube(0.1, cz_v3(0, 0, 0), NO_GRAVITY, cz_v3(4, 1, 0)),
                               make_cube(0.1, cz_v3(0.101, 0, 0), cz_v3(30, 0, 0), NO_GRAVITY)};
        cz_system *system = cz_system_create(solids, 2, NO_GRAVITY);
        advance(system, 0.02);
        ends[i] = motion_of(solids[1]).spin;
        destroy_all(system, solids, 2);
    }
    cz_set_thread_count(1);
    assert_true(cz_length(ends[0]) > 0);
    assert_memory_equal(&ends[0], &ends[1], sizeof ends[0]);
}

TEST(nothing_small_sharp_or_fast_slips_between_nodes) {
    const struct {
        bool cube;
        double size, mass, speed;
    } shots[] = {{false, 0.004, 0.02, 3}, {false, 0.002, 1e-4, 150}, {true, 0.02, 0.05, 2}};
    for (int i = 0; i < CZ_COUNT_OF(shots); i++) {
        const cz_vec3 size = cz_scale(cz_v3(1, 1, 1), shots[i].size);
        cz_surface surface = shots[i].cube ? cz_make_box(size) : cz_make_sphere(size);
        cz_shape *shape = cz_shape_create(&surface);
        cz_obstacle bullet = {.shape = shape,
                              .motion = {{0.011, 0.03, 0.019},
                                         cz_quat_from_euler(cz_v3(45, 0, 35.26)),
                                         {0, -shots[i].speed, 0},
                                         {0, 0, 0}},
                              .inverse_mass = 1 / shots[i].mass,
                              .friction = 0.3};
        cz_solid *plate = make_box(make_jelly(), cz_v3(0.2, 0.02, 0.2), 0.034,
                                   (cz_motion){.rotation = CZ_QUAT_IDENTITY});
        const double momentum = shots[i].mass * shots[i].speed;
        cz_system *system = cz_system_create(&plate, 1, NO_GRAVITY);
        cz_system_set_obstacles(system, &bullet, 1, false);
        for (int look = 0; look < 40; look++) {
            advance(system, 0.001 / shots[i].speed);
            for (int t = 0; t < plate->body.mesh.tets.count; t++)
                assert_true(depth_in_tet(&plate->body, t, bullet.motion.position) < 0);
            assert_between(energy_of(plate) +
                               shots[i].mass * cz_length_squared(bullet.motion.velocity) / 2,
                           0, 1.001 * momentum * shots[i].speed / 2);
        }
        assert_between(bullet.impulse.y, 0.8 * momentum, 2 * momentum);
        assert_vec3_near(cz_add(cz_fem_moments(&plate->body).momentum, bullet.impulse), NO_GRAVITY,
                         1e-12);
        destroy_all(system, &plate, 1);
        cz_shape_destroy(shape);
        cz_surface_free(&surface);
    }
}

TEST(a_turned_solid_touches_the_floor_where_its_skin_does) {
    cz_solid *cube = make_cube(0.1, cz_v3(0, 0.3, 0), NO_GRAVITY, NO_GRAVITY);
    cz_surface_transform(&cube->skin, cz_mat3_diagonal(0.92), cz_v3(0, 0.024, 0)); // 4 mm in
    cz_obstacle floor = FLOOR;
    cz_system *system = cz_system_create(&cube, 1, GRAVITY);
    cz_fem_body *body = &cube->body;
    for (int node = 0; node < body->nodes.count; node++) { // upside down, 6 mm above the floor
        const cz_vec3 rest = cz_fem_rest_position(body, node);
        body->displacements[node].vector = cz_v3(-2 * rest.x, 0.356 - 2 * rest.y, 0);
    }
    cz_fem_reset_strain(body);
    advance(system, 0.001);
    cz_system_set_obstacles(system, &floor, 1, false);
    double lowest = INFINITY;
    for (int look = 0; look < 30; look++) {
        advance(system, 0.002);
        for (int node = 0; node < body->nodes.count; node++)
            lowest = cz_min(lowest, cz_fem_position(body, node).y);
    }
    assert_near(lowest, -0.004, 3e-4);
    destroy_all(system, &cube, 1);
}

TEST(the_halves_of_a_cut_block_stand_on_each_other) {
    cz_solid *block = make_cube(0.1, cz_v3(0, 0.05, 0), NO_GRAVITY, NO_GRAVITY);
    cz_fem_body *body = &block->body;
    cz_obstacle floor = FLOOR;
    cz_system *system = cz_system_create(&block, 1, GRAVITY);
    cz_system_set_obstacles(system, &floor, 1, false);
    for (int node = 0, count = body->nodes.count; node < count; node++)
        if (fabs(cz_fem_rest_position(body, node).y - 0.05) < 1e-9)
            cz_cracks_open(&block->cracks, node, (cz_plane){{0, 0.05, 0}, {0, 1, 0}}, 0);
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++)
        if (cz_tetmesh_tet_centre(&body->mesh, corner / 4).y > 0.05) { // it hops, and turns
            const int node = cz_fem_node_at(body, corner);
            body->velocities[node].vector = cz_add(
                cz_v3(0, 0.6, 0), cz_cross(cz_v3(0, 6, 0), cz_fem_rest_position(body, node)));
        }
    advance(system, 0.05);
    assert_between(motion_of(block).position.y, 0.055, 0.06);
    for (int look = 0; look < 10; look++) {
        advance(system, 0.05);
        assert_between(motion_of(block).position.y, 0.048, 0.06);
        assert_between(deepest_node(block, block), 0, 2e-4);
    }
    destroy_all(system, &block, 1);
}

static cz_material make_pane_glass(double strength) {
    cz_material glass = make_elastic_material(74e9, 0.22, 2480);
    glass.tensile_strength = strength;
    glass.toughness = 0.76e6;
    return glass;
}

TEST(two_solids_share_a_window_though_their_proxies_are_apart_or_overlap) {
    for (int gap = -1; gap <= 1; gap++) {
        cz_solid *solids[2];
        for (int i = 0; i < 2; i++)
            solids[i] = make_box(make_pane_glass(INFINITY), cz_v3(0.1, 0.02, 0.02), 0.0101,
                                 (cz_motion){.position = {i * (0.1 + 0.002 * gap), 0, 0},
                                             .rotation = CZ_QUAT_IDENTITY,
                                             .velocity = {i == 0, 0, 0}});
        cz_event window = {.solids = solids, .solid_count = 2};
        cz_task task = {0};
        assert_succeeds(cz_run_event(&window, &task), &task);
        assert_between(motion_of(solids[1]).velocity.x, 0.85, 1); // equal bars trade speeds
        assert_near(motion_of(solids[0]).velocity.x + motion_of(solids[1]).velocity.x, 1, 1e-12);
        cz_solid_destroy(solids[0]);
        cz_solid_destroy(solids[1]);
    }
}

static void count_call(void *calls, const char *stage, double fraction) {
    *(int *)calls += stage && fraction == 0.25;
}

TEST(a_window_lasts_until_a_slow_heavy_ball_has_been_stopped) {
    cz_solid *pane = make_box(make_pane_glass(INFINITY), cz_v3(0.2, 0.004, 0.04), 0.0101,
                              (cz_motion){.rotation = CZ_QUAT_IDENTITY});
    cz_fem_body *body = &pane->body;
    for (int node = 0; node < body->nodes.count; node++)
        if (fabs(cz_fem_rest_position(body, node).x) > 0.099)
            body->nodes.data[node].inverse_mass = 0;
    cz_surface surface = cz_make_sphere(cz_v3(0.06, 0.06, 0.06));
    cz_shape *shape = cz_shape_create(&surface);
    cz_obstacle ball = {.shape = shape,
                        .motion = {{0.003, 0.032, 0}, CZ_QUAT_IDENTITY, {0, -0.5, 0}, {0, 0, 0}},
                        .inverse_mass = 1};
    cz_event window = {
        .solids = &pane, .solid_count = 1, .obstacles = &ball, .obstacle_count = 1, .struck = true};
    int calls = 0;
    cz_task task = {.on_progress = count_call, .user = &calls};
    cz_begin_stage(&task, "simulating", 0, 1);
    cz_progress(&task, 0.25);
    assert_succeeds(cz_run_event(&window, &task), &task);
    assert_between(ball.motion.velocity.y, -0.1, 0.5);
    assert_between(window.duration * cz_material_wave_speed(body->field.materials) / 0.2, 15, 200);
    assert_in_range(calls, 15, 200);
    cz_shape_destroy(shape);
    cz_surface_free(&surface);
    cz_solid_destroy(pane);
}

TEST(a_bullet_smaller_than_a_tet_breaks_a_pane_wherever_it_hits) {
    for (int shot_number = 0; shot_number < 3; shot_number++) {
        baked_shot shot = bake_shot(
            "[scene]\nframes = 2\nfps = 200\nfloor = none\ngravity = 0 0 0\n"
            "[body pane]\nshape = box\ndimensions = 0.2 0.2 0.004\ntets = 1200\nmaterial = glass\n"
            "[body bullet]\nshape = sphere\ndimensions = 0.006 0.006 0.006\nmaterial = steel\n"
            "solver = rigid\nvelocity = 0 0 -300\nposition = %g 0.003 0.5\n",
            0.0047 * shot_number);
        assert_in_range(shot_pieces(&shot, 0, 0)->count, 3, 500);
        assert_between(shot_pieces(&shot, 1, 0)->data->motion.velocity.z, -290, 100);
        baked_shot_free(&shot);
    }
}

// A block that moves at 1 m/s, and believes that its highest frequency is lower by this factor.
static cz_solid *make_overconfident_block(double factor) {
    cz_material glass = make_pane_glass(INFINITY);
    cz_solid *block = make_box(glass, cz_v3(0.1, 0.1, 0.1), 0.026,
                               (cz_motion){.rotation = CZ_QUAT_IDENTITY, .velocity = {1, 0, 0}});
    block->body.velocities[7].vector.x += 1e-3;
    block->body.frequency /= factor;
    return block;
}

TEST(a_step_that_blows_up_is_taken_again_at_half_the_length) {
    cz_solid *block = make_overconfident_block(6);
    cz_system *system = cz_system_create(&block, 1, NO_GRAVITY);
    const double round = cz_system_batch(system);
    advance(system, 20 * round);
    assert_between(cz_system_batch(system), round / 16, round / 2);
    assert_near(motion_of(block).position.x, 20 * round, 1e-3 * round); // no time was lost
    assert_between(energy_of(block), 2.48 / 2, 1.2 * 2.48 / 2); // it was ringing before it blew up
    destroy_all(system, &block, 1);
}

TEST(divergence_names_its_solid_and_leaves_the_last_good_state) {
    cz_solid *solids[2] = {make_cube(0.1, cz_v3(1, 0, 0), NO_GRAVITY, NO_GRAVITY),
                           make_cube(0.1, cz_v3(0, 0, 0), NO_GRAVITY, NO_GRAVITY)};
    cz_system *system = cz_system_create(solids, 2, GRAVITY);
    advance(system, 0.01);
    const cz_vec3 position = motion_of(solids[1]).position;
    const double inverse_mass = solids[1]->body.nodes.data[9].inverse_mass;
    solids[1]->body.nodes.data[9].inverse_mass = NAN;
    cz_task task = {0};
    assert_fails(cz_system_advance(system, 0.01, 0.01, &task), &task, CZ_DIVERGED, "diverged");
    assert_int_equal(cz_system_culprit(system), 1);
    assert_vec3_near(motion_of(solids[1]).position, position, 0);
    solids[1]->body.nodes.data[9].inverse_mass = inverse_mass;
    advance(system, 0.001);
    assert_near(motion_of(solids[1]).velocity.y, -9.81 * 0.011, 1e-9);
    destroy_all(system, solids, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pairs_of_facets_add_up_to_the_overlap_volume),
        cmocka_unit_test(blocks_collide_at_any_angle_keeping_momentum_and_gaining_no_energy),
        cmocka_unit_test(blocks_that_start_inside_each_other_are_not_thrown_apart),
        cmocka_unit_test(three_blocks_stack),
        cmocka_unit_test(a_slab_holds_below_its_static_angle_and_slides_above_it),
        cmocka_unit_test(a_strip_that_folds_over_meets_itself),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(nothing_small_sharp_or_fast_slips_between_nodes),
        cmocka_unit_test(a_turned_solid_touches_the_floor_where_its_skin_does),
        cmocka_unit_test(the_halves_of_a_cut_block_stand_on_each_other),
        cmocka_unit_test(two_solids_share_a_window_though_their_proxies_are_apart_or_overlap),
        cmocka_unit_test(a_window_lasts_until_a_slow_heavy_ball_has_been_stopped),
        cmocka_unit_test(a_bullet_smaller_than_a_tet_breaks_a_pane_wherever_it_hits),
        cmocka_unit_test(a_step_that_blows_up_is_taken_again_at_half_the_length),
        cmocka_unit_test(divergence_names_its_solid_and_leaves_the_last_good_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Reinforced concrete against the textbook, and what becomes of its bars.
#include "support/check.h"
#include "support/masonry.h"
#include "support/shots.h"

#define DENSITY 2320
#define YIELD_STRESS 396e6
#define CRUSHING_STRESS 36e6

typedef struct beam {
    double span, height, width, spacing, diameter;
} beam;

// The even load, as an acceleration, at which the bottom bars of a simple beam yield under
// Whitney's block of stress.
static double textbook_load(beam one) {
    const double pull = round(one.width / one.spacing) * YIELD_STRESS * 45 * CZ_DEGREE *
                        cz_square(one.diameter),
                 depth = one.height - 2.5 * one.diameter,
                 moment = pull * (depth - pull / (2 * 0.85 * CRUSHING_STRESS * one.width));
    return 8 * moment / (DENSITY * one.height * one.width * cz_square(one.span));
}

static double lowest_piece(baked_shot *shot) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, 0);
    double lowest = INFINITY;
    for (int i = 0; i < pieces->count; i++)
        if (!pieces->data[i].fragment->chip)
            lowest = cz_min(lowest, pieces->data[i].motion.position.y);
    return lowest;
}

static double sag_of(beam one, double load) {
    baked_shot shot = bake_shot(
        "[scene]\nframes = 7\nfloor = none\ngravity = 0 %g 0\n"
        "[body beam]\nshape = box\ndimensions = %g %g %g\nmaterial = concrete\ntets = 3000\n"
        "rebar = %g\nrebar_diameter = %g\n"
        "[material oil]\nbase = steel\nfriction = 0\nstatic_friction = 0\n"
        "[body left]\nshape = box\ndimensions = 1 1 3\nposition = %g %g 0\nsolver = static\n"
        "material = oil\n"
        "[body right]\nshape = box\ndimensions = 1 1 3\nposition = %g %g 0\nsolver = static\n"
        "material = oil\n",
        -load, one.span + 0.2, one.height, one.width, one.spacing, one.diameter,
        -(one.span + 1) / 2, -(one.height + 1) / 2, (one.span + 1) / 2, -(one.height + 1) / 2);
    const double sag = -lowest_piece(&shot);
    baked_shot_free(&shot);
    return sag;
}

TEST(a_beam_bears_its_textbook_load_to_within_a_fifth) {
    const beam beams[] = {{4, 0.2, 0.6, 0.15, 0.012}, {6, 0.4, 0.3, 0.15, 0.016}};
    for (int i = 0; i < CZ_COUNT_OF(beams); i++) {
        assert_between(sag_of(beams[i], 0.8 * textbook_load(beams[i])), -1e-3, 1e-3);
        assert_between(sag_of(beams[i], 1.2 * textbook_load(beams[i])), 0.05, INFINITY);
    }
}

TEST(a_region_that_bends_a_beam_reports_its_textbook_load) {
    const beam one = {3, 0.3, 0.3, 0.15, 0.0125};
    baked_shot shot = bake_shot(
        "[scene]\nframes = 20\nfloor = none\ngravity = 0 0 0\n"
        "[body beam]\nshape = box\ndimensions = 3 0.3 0.3\nmaterial = concrete\ntets = 3000\n"
        "rebar = 0.15\ndebris = 0\n"
        "[region press]\ndimensions = 0.12 0.01 1\nposition = 0 0.15 0\nvelocity = 0 -0.03 0\naxes "
        "= y\n"
        "[region left]\ndimensions = 0.01 0.01 1\nposition = -1.5 -0.15 0\npin = yes\n"
        "[region right]\ndimensions = 0.01 0.01 1\nposition = 1.5 -0.15 0\npin = yes\naxes = y "
        "z\n");
    // In the middle, half of an even load gives the same moment.
    const double peak = textbook_load(one) * DENSITY * one.span * one.height * one.width / 2;
    assert_between(shot_number(&shot, "regions", 0, "peak_force") / peak, 0.8, 1.2);
    assert_between(shot_number(&shot, "bodies", 0, "fragments"), 2, 20);
    baked_shot_free(&shot);
}

// It is built into a wall, and is far too long for its bars.
static baked_shot bake_balcony(const char *bars, double gravity) {
    return bake_shot("[scene]\nframes = 40\nfps = 16\nfloor = none\ngravity = 0 %g 0\n"
                     "[body slab]\nshape = box\ndimensions = 5 0.12 0.5\nposition = 1.5 0 0\n"
                     "material = concrete\ntets = 1200\n%s\n"
                     "[body wall]\nshape = box\ndimensions = 1 0.5 1\nposition = -0.5 0.31 0\n"
                     "solver = static\n"
                     "[body sill]\nshape = box\ndimensions = 1 0.1 1\nposition = -0.5 -0.11 0\n"
                     "solver = static\n[bond b]\nbodies = slab wall sill\nmaterial = glue\n",
                     -gravity, bars);
}

enum { RODS = 3 }; // the body of the cache, after the scene's

TEST(a_cracked_slab_hangs_by_bent_bars_where_a_plain_one_falls) {
    baked_shot shot = bake_balcony("rebar = 0.2\nrebar_diameter = 0.008", 9.81);
    assert_string_equal(cz_playback_contents(shot.playback)->bodies.data[RODS].name, "slab_rebar");
    const cz_piece_array *rods = shot_pieces(&shot, RODS, 1);
    assert_int_equal(rods->count, 1);
    const cz_box cage = cz_surface_bounds(&rods->data->fragment->surface);
    assert_vec3_near(cz_box_size(cage), cz_v3(5 - 0.032, 0.12 - 0.032, 0.5 - 0.032), 0.02);
    assert_between(lowest_piece(&shot), -4, -1);
    rods = shot_pieces(&shot, RODS, 0);
    assert_between(rods->count, 1, 40);
    int bent = 0;
    for (int i = 0; i < rods->count; i++) {
        bent += rods->data[i].bend != NULL;
        assert_true(cz_surface_is_closed(&rods->data[i].fragment->surface));
    }
    assert_between(bent, 1, rods->count);
    baked_shot_free(&shot);

    shot = bake_balcony("", 9.81);
    assert_between(lowest_piece(&shot), -INFINITY, -10);
    baked_shot_free(&shot);
}

TEST(bars_snap_under_a_load_that_they_cannot_hang) {
    baked_shot shot = bake_balcony("rebar = 0.2\nrebar_diameter = 0.003", 60);
    assert_between(lowest_piece(&shot), -INFINITY, -50);
    const cz_piece_array *rods = shot_pieces(&shot, RODS, 0);
    int fallen_stubs = 0;
    for (int i = 0; i < rods->count; i++)
        fallen_stubs += !rods->data[i].bend && rods->data[i].motion.position.y < -50;
    assert_between(fallen_stubs, 1, rods->count - 1);
    baked_shot_free(&shot);
}

// A heavy post hangs from a clamp, with 0.7 of the load that its four bars bear. Above the clamp is
// a stub, whose hooked ends a charge may cut off.
static double fall_of_post(double stub, bool cut) {
    const double side = 0.15, hanging = 3, diameter = 0.025,
                 load = 0.7 * 4 * YIELD_STRESS * 45 * CZ_DEGREE * cz_square(diameter);
    baked_shot shot = bake_shot(
        "[scene]\nframes = 24\nfloor = none\ngravity = 0 %g 0\n"
        "[material heavy]\nbase = concrete\ndensity = 1e5\n"
        "[body post]\nshape = box\ndimensions = %g %g %g\nposition = 0 %g 0\nmaterial = heavy\n"
        "tets = 1500\nrebar = 0.075\nrebar_diameter = %g\ndebris = 0\n"
        "[region clamp]\ndimensions = 1 0.1 1\npin = yes\n"
        "[blast cutter]\nposition = 0 %g 0\nradius = 0.25\nspeed = 0.1\nframe = 3\n",
        -load / (1e5 * side * side * hanging), side, stub + hanging, side, (stub - hanging) / 2,
        diameter, cut ? stub : 100);
    const double fall = -lowest_piece(&shot) - hanging;
    baked_shot_free(&shot);
    return fall;
}

TEST(bars_pull_out_within_forty_diameters_of_a_cut) {
    assert_between(fall_of_post(0.45, false), -INFINITY, 0);
    assert_between(fall_of_post(1.4, true), -INFINITY, 0);
    assert_between(fall_of_post(0.45, true), 0.1, INFINITY);
}

// Four charges go off at once. If only their storey went, 0.7 of the height would be left.
TEST(the_floors_of_a_frame_come_down_on_each_other) {
    cz_box parts[8];
    cz_bytes charges = {0};
    for (int i = 0; i < 4; i++) {
        const double x = i & 1 ? 2.5 : -2.5, z = i & 2 ? 2.5 : -2.5;
        parts[i] = (cz_box){{-2.7, 3 * i + 2.8, -2.7}, {2.7, 3 * i + 3, 2.7}};
        parts[4 + i] = (cz_box){{x - 0.1, 0, z - 0.1}, {x + 0.1, 11.9, z + 0.1}};
        cz_print(&charges, "[blast b%d]\nposition = %g 1.4 %g\nradius = 2\nspeed = 4\nframe = 6\n",
                 i, x, z);
    }
    baked_shot shot =
        bake_shot("[scene]\nframes = 54\n[body frame]\nmodel = %s\nscale = 1\nmaterial = concrete\n"
                  "rebar = 0.3\nrebar_diameter = 0.01\ntets = 4000\ndebris = 0\n"
                  "[bond foot]\nbodies = frame floor\nmaterial = concrete\n%.*s",
                  write_boxes("frame.obj", parts, CZ_COUNT_OF(parts)), (int)charges.size,
                  (const char *)charges.data);
    assert_near(shot_energy(&shot, 5) / shot_energy(&shot, 1), 1, 1e-9);
    assert_between(shot_energy(&shot, 54) / shot_energy(&shot, 1), 0, 0.55);
    cz_bytes_free(&charges);
    baked_shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_beam_bears_its_textbook_load_to_within_a_fifth),
        cmocka_unit_test(a_region_that_bends_a_beam_reports_its_textbook_load),
        cmocka_unit_test(a_cracked_slab_hangs_by_bent_bars_where_a_plain_one_falls),
        cmocka_unit_test(bars_snap_under_a_load_that_they_cannot_hang),
        cmocka_unit_test(bars_pull_out_within_forty_diameters_of_a_cut),
        cmocka_unit_test(the_floors_of_a_frame_come_down_on_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

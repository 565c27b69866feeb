// Whole shots in which the material decides: lead, rubber, and brittle matter that remembers.
#include "support/check.h"
#include "support/shots.h"

static cz_vec3 size_of(const cz_piece *piece) {
    return cz_box_size(cz_surface_bounds(&piece->fragment->surface));
}

static double crack_area(baked_shot *shot, int frame) {
    const cz_piece_array *pieces = shot_pieces(shot, 0, frame);
    double area = 0;
    for (int i = 0; i < pieces->count; i++) {
        const cz_surface *surface = &pieces->data[i].fragment->surface;
        assert_true(cz_surface_is_closed(surface));
        for (int t = 0; t < surface->triangles.count; t++)
            if (surface->faces.data[t].appearance == CZ_CRACK)
                area += cz_length(cz_surface_area_normal(surface, t)) / 2;
    }
    return area;
}

TEST(lead_flattens_in_one_piece_at_any_speed_and_size) {
    static const struct {
        const char *shape;
        double side, speed, least_spread;
        int tets;
    } CASES[] = {{"sphere", 0.02, 50, 1.05, 1000},
                 {"sphere", 0.02, 300, 2, 500},
                 {"cylinder", 0.009, 200, 2, 300},
                 {"box", 0.3, 100, 1.5, 300}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        const double side = CASES[i].side;
        baked_shot shot =
            bake_shot("[scene]\nframes = 3\n[body slug]\nshape = %s\nmaterial = lead\n"
                      "dimensions = %g %g %g\ntets = %d\ndrop = 0.1\nvelocity = 0 -%g 0\n",
                      CASES[i].shape, side, side, side, CASES[i].tets, CASES[i].speed);
        const double volume = shot_pieces(&shot, 0, 1)->data->fragment->volume;
        const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
        assert_int_equal(pieces->count, 1);
        assert_between(size_of(pieces->data).x / side, CASES[i].least_spread, 6);
        assert_between(size_of(pieces->data).y / side, 0, 0.8);
        assert_near(pieces->data->fragment->volume / volume, 1, 0.1);
        assert_between(shot_number(&shot, "bodies", 0, "tet_steps") / CASES[i].tets, 1, 2e4);
        baked_shot_free(&shot);
    }
}

TEST(flattened_lead_takes_a_second_blow_without_stalling) {
    baked_shot shot =
        bake_shot("[scene]\nfps = 2000\nframes = 4\n[body slug]\nshape = sphere\nmaterial = lead\n"
                  "dimensions = 0.02 0.02 0.02\ntets = 300\ndrop = 0.001\nvelocity = 0 -200 0\n"
                  "[body hammer]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"
                  "solver = rigid\nposition = 0 0.06 0\nvelocity = 0 -30 0\n");
    assert_between(shot_vector(&shot, "frames", 3, "momentum").y, -5, 15); // it came with -15
    assert_between(shot_number(&shot, "bodies", 0, "tet_steps") / 300, 1, 5e4);
    baked_shot_free(&shot);
}

TEST(a_sledge_flattens_a_small_lead_figure_in_few_steps) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 2\n[body slug]\nshape = sphere\nmaterial = lead\n"
                  "dimensions = 0.025 0.025 0.025\ntets = 300\ndrop = 0\n"
                  "[body sledge]\nshape = box\ndimensions = 0.07 0.16 0.07\nmaterial = steel\n"
                  "solver = rigid\ndrop = 0.03\nvelocity = 0 -8 0\n");
    assert_between(size_of(shot_pieces(&shot, 0, 0)->data).y, 0.008, 0.012);
    assert_between(shot_energy(&shot, 2), 0, 0.05 * shot_energy(&shot, 1)); // it hardly bounces
    assert_between(shot_number(&shot, "bodies", 0, "tet_steps") / 300, 1, 5000);
    baked_shot_free(&shot);
}

TEST(a_press_flattens_lead_and_stays_on_top_of_it) {
    baked_shot shot =
        bake_shot("[scene]\nframes = 6\n[body slug]\nshape = cylinder\nmaterial = lead\n"
                  "dimensions = 0.06 0.1 0.06\ntets = 300\ndrop = 0\n"
                  "[body press]\nshape = box\ndimensions = 0.2 0.02 0.2\nsolver = static\n"
                  "key.1 = 0 0.12 0\nkey.5 = 0 0.06 0\n");
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    assert_int_equal(pieces->count, 1);
    assert_near(size_of(pieces->data).y, 0.05, 0.003);
    assert_between(size_of(pieces->data).x, 0.08, 0.12);
    baked_shot_free(&shot);
}

// A tool comes down from one height to another, in one stroke or in four with rests between them.
static baked_shot bake_strokes(const char *bodies, double from, double to, bool rests) {
    const double stroke = (to - from) / 4, lift = 0.001;
    if (!rests)
        return bake_shot("[scene]\nframes = 6\nfloor = none\n%ssolver = static\nkey.1 = 0 %g "
                         "0\nkey.5 = 0 %g 0\n",
                         bodies, from, to);
    char *keys = cz_format("key.1 = 0 %g 0\n", from);
    for (int i = 1; i <= 4; i++) {
        const double height = from + i * stroke;
        char *more =
            cz_format("%skey.%d = 0 %g 0\nkey.%d = 0 %g 0\nkey.%d = 0 %g 0\n", keys, 4 * i - 2,
                      height, 4 * i - 1, height + lift, 4 * i + 1, height + lift);
        free(keys);
        keys = more;
    }
    const baked_shot shot =
        bake_shot("[scene]\nframes = 15\nfloor = none\n%ssolver = static\n%s", bodies, keys);
    free(keys);
    return shot;
}

TEST(lead_hardens_and_tears_in_four_strokes_as_in_one) {
    static const char SLUG[] =
        "[body slug]\nshape = box\ndimensions = 0.06 0.08 0.06\nmaterial = lead\ntets = 200\n"
        "[region foot]\nbody = slug\npin = yes\nposition = 0 -0.04 0\ndimensions = 1 0.002 1\n"
        "[body press]\nshape = box\ndimensions = 0.2 0.02 0.2\n";
    static const char STRAP[] =
        "[body strap]\nshape = box\ndimensions = 0.1 0.008 0.02\nmaterial = lead\ntets = 300\n"
        "[region left]\nbody = strap\npin = yes\nposition = -0.05 0 0\ndimensions = 0.02 1 1\n"
        "[region right]\nbody = strap\npin = yes\nposition = 0.05 0 0\ndimensions = 0.02 1 1\n"
        "[body punch]\nshape = sphere\ndimensions = 0.04 0.04 0.04\n";
    double forces[2];
    for (int rests = 0; rests < 2; rests++) {
        baked_shot slug = bake_strokes(SLUG, 0.051, 0.025, rests),
                   strap = bake_strokes(STRAP, 0.025, -0.035, rests);
        forces[rests] = shot_number(&slug, "regions", 0, "peak_force");
        assert_true(shot_number(&strap, "bodies", 0, "first_crack_time") > 0);
        baked_shot_free(&slug);
        baked_shot_free(&strap);
    }
    print_message("the press needs %.0f N in one stroke and %.0f N in four\n", forces[0],
                  forces[1]);
    assert_near(forces[1] / forces[0], 1, 0.12);
}

TEST(a_fast_ball_still_tears_through_lead) {
    baked_shot shot =
        bake_shot("[scene]\nfps = 10000\nframes = 5\nfloor = none\n[body plate]\nshape = box\n"
                  "dimensions = 0.15 0.15 0.005\nmaterial = lead\ntets = 500\n"
                  "[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"
                  "solver = rigid\nposition = 0 0 -0.03\nvelocity = 0 0 250\n");
    assert_between(crack_area(&shot, 0), 0.1 * 0.005, INFINITY);
    baked_shot_free(&shot);
}

static double peak_elastic_energy(const baked_shot *shot, int first, int last) {
    double peak = 0;
    for (int frame = first; frame <= last; frame++)
        peak = cz_max(peak, shot_number(shot, "frames", frame, "elastic"));
    return peak;
}

TEST(struck_rubber_swings_and_keeps_under_a_fifth_of_it_after_a_second) {
    baked_shot shot = bake_shot(
        "[scene]\nfps = 30\nframes = 40\nfloor = none\ngravity = 0 0 0\n"
        "[body post]\nshape = box\ndimensions = 0.08 0.5 0.08\nmaterial = rubber\ntets = 100\n"
        "[region foot]\nbody = post\nposition = 0 -0.25 0\ndimensions = 0.2 0.08 0.2\npin = yes\n"
        "[body ball]\nshape = sphere\ndimensions = 0.05 0.05 0.05\nmaterial = steel\n"
        "solver = rigid\nposition = -0.07 0.2 0\nvelocity = 3 0 0\n");
    const double first = peak_elastic_energy(&shot, 0, 9);
    assert_between(sqrt(peak_elastic_energy(&shot, 10, 19) / first), 0.2, 0.7);
    assert_between(sqrt(peak_elastic_energy(&shot, 30, 39) / first), 0, 0.2);
    baked_shot_free(&shot);
}

// Returns how many times the work grows.
static double compare_remeshing(double speed) {
    double pieces[2] = {0}, work[2] = {0};
    for (int i = 0; i < 4; i++) {
        baked_shot shot = bake_shot(
            "[scene]\nframes = 2\nseed = %d\n[body ice]\nshape = sphere\nmaterial = ice\n"
            "dimensions = 0.05 0.03 0.02\nrotation = 59 -53 62\ntets = 1000\nmin_piece = 0.01\n"
            "drop = 0\nvelocity = 0 %g 0\nremesh = %s\n",
            1 + i / 2, -speed, i % 2 ? "yes" : "no");
        pieces[i % 2] += shot_pieces(&shot, 0, 0)->count;
        work[i % 2] += shot_number(&shot, "bodies", 0, "tet_steps");
        baked_shot_free(&shot);
    }
    assert_between(pieces[1] / pieces[0], 0.6, 1.6);
    return work[1] / work[0];
}

TEST(remeshing_gives_about_the_same_pieces_for_under_three_times_the_work) {
    assert_between(compare_remeshing(5), 0, 3); // it cracks
    compare_remeshing(10); // it shatters, and the work of two seeds is largely chance
}

// Three like balls strike one spot of a block, in frames 1, 3 and 5.
static baked_shot strike_block(const char *keys) {
    char *balls[3];
    for (int i = 0; i < 3; i++)
        balls[i] = cz_format("[body ball%d]\nshape = sphere\ndimensions = 0.02 0.02 0.02\n"
                             "material = steel\nsolver = rigid\nposition = %g 0 %g\n"
                             "velocity = 3 0 -12\n",
                             i, -0.02 - 0.6 * i, 0.11 + 2.4 * i);
    const baked_shot shot = bake_shot(
        "[scene]\nfps = 10\nframes = 6\nfloor = none\ngravity = 0 0 0\n"
        "[body block]\nshape = box\ndimensions = 0.2 0.2 0.04\nmaterial = stone\ntets = 2000\n"
        "min_piece = 0.4\n" NO_DEBRIS "%s"
        "[region foot]\nbody = block\nposition = 0 -0.1 0\ndimensions = 0.3 0.02 0.1\npin = "
        "yes\n%s%s%s",
        keys, balls[0], balls[1], balls[2]);
    for (int i = 0; i < 3; i++)
        free(balls[i]);
    return shot;
}

TEST(cracks_show_by_default_and_grow_under_the_next_blow) {
    baked_shot shot = strike_block(""), hidden = strike_block("hairlines = no\n");
    const double first = crack_area(&shot, 2), second = crack_area(&shot, 4);
    assert_between(first, 2e-4, INFINITY);
    assert_between(second / first, 1.1, INFINITY);
    assert_between(crack_area(&shot, 6) / second, 1.02, INFINITY);
    assert_true(crack_area(&hidden, 2) == 0);
    assert_near(shot_energy(&hidden, 6) / shot_energy(&shot, 6), 1, 1e-6);
    baked_shot_free(&hidden);
    baked_shot_free(&shot);
}

static baked_shot load_rod(const char *motion, int seed) {
    return bake_shot("[scene]\nfps = 1000\nframes = 5\nfloor = none\ngravity = 0 0 0\nseed = %d\n"
                     "[body rod]\nshape = cylinder\ndimensions = 0.04 0.2 0.04\n"
                     "material = plaster\ntets = 1500\ndeform = always\n"
                     "[region foot]\nposition = 0 -0.1 0\ndimensions = 0.1 0.04 0.1\npin = yes\n"
                     "[region grip]\nposition = 0 0.1 0\ndimensions = 0.1 0.04 0.1\n%s\n",
                     seed, motion);
}

TEST(a_rod_that_is_slowly_pulled_or_twisted_in_explicit_steps_breaks_once) {
    for (int i = 0; i < 4; i++) {
        baked_shot shot = load_rod(i % 2 ? "spin = 0 400 0" : "velocity = 0 0.05 0", 1 + i / 2);
        assert_int_equal(shot_pieces(&shot, 0, 0)->count, 2);
        if (i % 2 == 0) // straight across
            assert_between(crack_area(&shot, 0) / (CZ_PI * 0.02 * 0.02), 0.95, 1.6);
        baked_shot_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lead_flattens_in_one_piece_at_any_speed_and_size),
        cmocka_unit_test(flattened_lead_takes_a_second_blow_without_stalling),
        cmocka_unit_test(a_sledge_flattens_a_small_lead_figure_in_few_steps),
        cmocka_unit_test(a_press_flattens_lead_and_stays_on_top_of_it),
        cmocka_unit_test(lead_hardens_and_tears_in_four_strokes_as_in_one),
        cmocka_unit_test(a_fast_ball_still_tears_through_lead),
        cmocka_unit_test(struck_rubber_swings_and_keeps_under_a_fifth_of_it_after_a_second),
        cmocka_unit_test(remeshing_gives_about_the_same_pieces_for_under_three_times_the_work),
        cmocka_unit_test(cracks_show_by_default_and_grow_under_the_next_blow),
        cmocka_unit_test(a_rod_that_is_slowly_pulled_or_twisted_in_explicit_steps_breaks_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

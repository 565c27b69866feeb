// Cracks that are seen to run in slow motion.
#include "support/check.h"
#include "support/shots.h"

#include "geom/closest.h"

static const double THICKNESS = 0.004, SLOW_FPS = 50000;
// In m/s: 0.6 of the Rayleigh speed of glass, rounded up.
static const double TOP_SPEED = 1950;
// In a frame, shards fly 0.4 mm, and the lips behind a tip part at once. Further is a jump.
static const double LONGEST_MOVE = 0.001;
// In square metres: a quarter of the two faces of the smallest piece.
static const double MOST_JUMPING = 5e-5;

static baked_shot strike_pane(const char *keys, double calibre, double speed) {
    return bake_shot("[scene]\nframes = 2\nfps = 100\nfloor = none\ngravity = 0 0 0\n"
                     "[body pane]\nshape = box\ndimensions = 0.3 0.3 0.004\nmaterial = glass\n"
                     "tets = 2000\nrotation = 0 0 30\nposition = 1 2 0\n%s"
                     "[body ball]\nshape = sphere\ndimensions = %g %g %g\nposition = 1 2 %g\n"
                     "velocity = 0 0 %g\nmaterial = steel\nsolver = rigid\n",
                     keys, calibre, calibre, calibre, -calibre / 2 - 0.003, speed);
}

// The pane on one frame.
typedef struct sight {
    double area, reach; // of the cracks' faces; the latter from the blow
    double volume, chips, grains;
    bool cracking;
    cz_surface surface; // in the world, without the chips
} sight;

static sight look(baked_shot *shot, const cz_retiming *timing, double elapsed) {
    const double start = cz_playback_contents(shot->playback)->cracks.data->time;
    cz_grain_array grains = {0};
    assert_true(cz_playback_retimed(shot->playback, timing, start + elapsed, &shot->pieces, &grains,
                                    &(cz_task){0}));
    sight seen = {.grains = grains.count};
    for (int i = 0; i < shot->pieces.count && shot->pieces.data[i].fragment->body == 0; i++) {
        const cz_piece *piece = &shot->pieces.data[i];
        const cz_surface *surface = &piece->fragment->surface;
        assert_true(cz_surface_is_closed(surface));
        seen.volume += cz_surface_volume(surface);
        seen.chips += piece->fragment->chip > 0;
        seen.cracking |= piece->fragment->cracking;
        if (piece->fragment->chip)
            continue;
        for (int t = 0; t < surface->faces.count; t++)
            if (surface->faces.data[t].appearance == CZ_CRACK) {
                seen.area += cz_length(cz_surface_area_normal(surface, t));
                seen.reach = cz_max(seen.reach, cz_length(cz_surface_triangle_centre(surface, t)));
            }
        cz_surface placed = cz_surface_copy(surface);
        const cz_pose pose = cz_piece_pose(piece);
        cz_surface_transform(&placed, cz_quat_to_mat3(pose.rotation), pose.translation);
        cz_surface_append(&seen.surface, &placed);
        cz_surface_free(&placed);
    }
    cz_array_free(&grains);
    return seen;
}

// The area of the outer faces that are far from where the surface was before.
static double jumping_area(const cz_surface *now, const cz_surface *before) {
    cz_bvh bvh = cz_bvh_of_surface(before);
    double area = 0;
    for (int t = 0; t < now->faces.count; t++)
        if (now->faces.data[t].appearance != CZ_CRACK &&
            cz_closest_on_surface(before, &bvh, cz_surface_triangle_centre(now, t), LONGEST_MOVE)
                    .triangle < 0)
            area += cz_length(cz_surface_area_normal(now, t));
    cz_bvh_free(&bvh);
    return area;
}

// Those that are not closed. Each has at most two tips.
static int count_curves(const cz_curves *curves) {
    int ends = 0;
    for (int i = 0; i < curves->count; i++)
        ends += curves->data[i].next < 0;
    return ends;
}

static void check_run(baked_shot *shot) {
    const cz_retiming slow = {.fps = SLOW_FPS, .speed = 1};
    const int tips = 2 * count_curves(&cz_playback_contents(shot->playback)->cracks.data->curves);
    const sight first = look(shot, &slow, 0);
    assert_true(first.cracking);
    assert_between(first.reach, 0, 0.04); // the cone, and the short rings around a hole
    sight before = first;
    int frame = 0, growing = 0;
    while (before.cracking) {
        const double elapsed = ++frame / SLOW_FPS;
        const sight now = look(shot, &slow, elapsed);
        assert_between(now.reach, 0, first.reach + TOP_SPEED * elapsed);
        // Chips take a little of the faces with them.
        assert_between(now.area, 0.98 * before.area,
                       before.area + tips * 2 * THICKNESS * TOP_SPEED / SLOW_FPS);
        assert_between(now.volume / first.volume, 0.97, 1.03);
        assert_true(now.chips >= before.chips && now.grains >= before.grains);
        assert_between(jumping_area(&now.surface, &before.surface), 0, MOST_JUMPING);
        growing += now.area > 1.01 * before.area;
        cz_surface_free(&before.surface);
        before = now;
    }
    assert_between(growing, 4, INFINITY);
    assert_between(first.area, 0, before.area / 2);
    assert_between(first.grains, 0, before.grains);
    cz_surface_free(&before.surface);
}

static bool is_cracking(baked_shot *shot, const cz_retiming *timing) {
    sight seen = look(shot, timing, 1e-5);
    cz_surface_free(&seen.surface);
    return seen.cracking;
}

static bool is_cracking_on(baked_shot *shot, const char *ramp) {
    cz_retiming timing;
    assert_true(
        cz_retime(cz_playback_contents(shot->playback), 0, 0, ramp, &timing, &(cz_task){0}));
    return is_cracking(shot, &timing);
}

TEST(cracks_spread_from_a_blow_at_no_more_than_their_top_speed) {
    baked_shot shot = strike_pane("", 0.04, 12);
    check_run(&shot);
    assert_false(is_cracking(&shot, &(cz_retiming){.fps = 24, .speed = 0.1}));
    assert_true(is_cracking(&shot, &(cz_retiming){.fps = 24, .speed = 24 / SLOW_FPS}));
    assert_true(is_cracking_on(&shot, "1:0.002,1.2:0.002,1.3:1"));
    assert_false(is_cracking_on(&shot, "1:1,1.5:1,1.6:0.002"));
    baked_shot_free(&shot);
}

TEST(so_do_those_around_a_bullet_hole) {
    baked_shot shot = strike_pane("", 0.009, 360);
    check_run(&shot);
    baked_shot_free(&shot);
}

TEST(without_hairlines_only_the_cracks_that_divide_are_seen) {
    baked_shot shot = strike_pane("hairlines = no\n", 0.04, 12);
    check_run(&shot);
    baked_shot_free(&shot);
}

TEST(so_do_those_of_a_thick_body) {
    for (int seed = 1; seed <= 2; seed++) {
        baked_shot shot =
            bake_shot("[scene]\nframes = 2\nfps = 200\nseed = %d\n[body block]\nshape = sphere\n"
                      "dimensions = 0.3 0.3 0.3\nmaterial = ceramic\ntets = 2000\ndrop = 0.001\n"
                      "velocity = 0 -12 0\n",
                      seed);
        const cz_retiming slow = {.fps = SLOW_FPS, .speed = 1};
        sight before = look(&shot, &slow, 0);
        const sight first = before;
        int growing = 0;
        for (int frame = 1; before.cracking; frame++) {
            const sight now = look(&shot, &slow, frame / SLOW_FPS);
            assert_between(now.volume / first.volume, 0.97, 1.03);
            growing += now.area > 1.01 * before.area;
            cz_surface_free(&before.surface);
            before = now;
        }
        assert_between(growing, 4, INFINITY);
        assert_between(first.area, 0, before.area / 10);
        cz_surface_free(&before.surface);
        baked_shot_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cracks_spread_from_a_blow_at_no_more_than_their_top_speed),
        cmocka_unit_test(so_do_those_around_a_bullet_hole),
        cmocka_unit_test(without_hairlines_only_the_cracks_that_divide_are_seen),
        cmocka_unit_test(so_do_those_of_a_thick_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

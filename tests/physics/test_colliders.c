// Whole shots of bodies that meet colliders, and each other.
#include "base/file.h"
#include "support/check.h"
#include "support/shots.h"

#include <string.h>

#define NO_FLOOR "[scene]\nfloor = none\n"
#define STATIC_BOX(name, size, place)                                                              \
    "[body " name "]\nshape = box\nsolver = static\ndimensions = " size "\nposition = " place "\n"
#define ICE_SLAB(name, size, place) STATIC_BOX(name, size, place) "material = ice\n"
#define JELLY                                                                                      \
    "[material soft]\nbase = rubber\nyoung = 1e5\nfriction = 0.03\nstatic_friction = 0.03\n"

// An OBJ file of boxes, each with its own points.
static const char *write_boxes(const char *name, const cz_box *boxes, int count, bool inward) {
    static const int SIDES[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    cz_bytes text = {0};
    for (const cz_box *box = boxes; box < boxes + count; box++) {
        for (int i = 0; i < 8; i++)
            cz_print(&text, "v %g %g %g\n", (i & 1 ? box->high : box->low).x,
                     (i & 2 ? box->high : box->low).y, (i & 4 ? box->high : box->low).z);
        for (int i = 0; i < 6; i++)
            cz_print(&text, "f %d %d %d %d\n", SIDES[i][0] - 8, SIDES[i][inward ? 3 : 1] - 8,
                     SIDES[i][2] - 8, SIDES[i][inward ? 1 : 3] - 8);
    }
    const char *path = scratch_path(name);
    cz_task task = {0};
    assert_succeeds(cz_write_file(path, &text, &task), &task);
    cz_bytes_free(&text);
    return path;
}

static cz_box bounds_of(baked_shot *shot, int body, int frame) {
    const cz_piece_array *pieces = shot_pieces(shot, body, frame);
    cz_box box = CZ_BOX_EMPTY;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++)
        for (int i = 0; i < piece->fragment->surface.points.count; i++)
            box = cz_box_include(
                box, cz_pose_apply(cz_piece_pose(piece), piece->fragment->surface.points.data[i]));
    return box;
}

static cz_vec3 middle_of(baked_shot *shot, int body, int frame) {
    return cz_box_centre(bounds_of(shot, body, frame));
}

static bool warns_of(const baked_shot *shot, const char *words) {
    const json_t *warnings = json_object_get(shot->report, "warnings");
    assert_non_null(warnings);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (strstr(json_string_value(json_array_get(warnings, i)), words))
            return true;
    return false;
}

#define RAG "shape = sheet\ndimensions = 0.1 0 0.1\nsolver = cloth\ncells = 25\n"
#define TILE "shape = box\ndimensions = 0.1 0.1 0.01\ntets = 300\n"
#define BLOCK "shape = box\ndimensions = 0.1 0.05 0.1\nposition = 0 0.025 0\n"

// Returns where the slider ends, having crossed x = 0.15.
static cz_vec3 slide(const char *slider, const char *ground) {
    baked_shot shot = bake_shot(
        NO_FLOOR "frames = 8\n" JELLY "[body slider]\nvelocity = 1.5 0 0\n%s%s", slider, ground);
    assert_int_equal(shot_pieces(&shot, 0, 0)->count, 1);
    const cz_vec3 end = middle_of(&shot, 0, 0);
    baked_shot_free(&shot);
    return end;
}

TEST(flush_and_overlapping_colliders_are_one_surface) {
    static const char *const SLIDERS[] = {
        BLOCK "solver = rigid\nmaterial = ice\n",
        BLOCK "material = ice\ntets = 200\nrotation = 0 30 0\n",
        BLOCK "material = soft\ntets = 60\n",
        "shape = sphere\ndimensions = 0.06 0.06 0.06\nposition = 0 0.03 0\nsolver = rigid\n",
        RAG "position = 0 0.01 0\nmaterial = ice\narea_density = 2\n"};
    const cz_box flush[] = {{{-1, -0.1, -1}, {0.15, 0, 1}}, {{0.15, -0.1, -1}, {1, 0, 1}}},
                 lapped[] = {{{-1, -0.1, -1}, {0.2, 0, 1}}, {{0.15, -0.05, -0.5}, {1, 0, 0.5}}};
    cz_box tiles[16];
    for (int i = 0; i < CZ_COUNT_OF(tiles); i++) {
        const int row = i / 2 - 1, column = i % 2 - 1;
        tiles[i] =
            (cz_box){{0.1 * row, -0.02, 0.1 * column}, {0.1 * row + 0.1, 0, 0.1 * column + 0.1}};
    }
    char *grounds[] = {
        cz_format("[body ground]\nsolver = static\nmaterial = ice\nmodel = %s\n",
                  write_boxes("tiles.obj", tiles, CZ_COUNT_OF(tiles), false)),
        cz_format("[body ground]\nsolver = static\nmaterial = ice\nmodel = %s\n",
                  write_boxes("flush.obj", flush, 2, false)),
        cz_format("[body ground]\nsolver = static\nmaterial = ice\nmodel = %s\n",
                  write_boxes("lapped.obj", lapped, 2, false)),
        cz_copy_text(ICE_SLAB("a", "1 0.1 1", "-0.35 -0.05 0") ICE_SLAB(
            "b", "1 0.1 1", "0.65 -0.05 0.5") ICE_SLAB("c", "1 0.1 1", "0.65 -0.05 -0.5")),
        cz_copy_text(ICE_SLAB("a", "2 0.1 1", "0 -0.05 0")
                         ICE_SLAB("inlay", "0.04 0.02 0.04", "0.17 -0.00999 0")),
        cz_copy_text(ICE_SLAB("a", "1 0.1 1",
                              "-0.35 -0.05 0") "[body b]\nshape = sheet\nsolver = static\nmaterial "
                                               "= ice\ndimensions = 1 0 1\nposition = 0.65 0 0\n")};
    for (int i = 0; i < CZ_COUNT_OF(SLIDERS); i++) {
        const cz_vec3 expected = slide(SLIDERS[i], ICE_SLAB("a", "2 0.1 2", "0 -0.05 0"));
        assert_between(expected.x, 0.3, 0.44);
        for (int k = 0; k < CZ_COUNT_OF(grounds); k++) {
            const cz_vec3 end = slide(SLIDERS[i], grounds[k]);
            assert_vec3_near(end, expected, 0.003);
        }
    }
    for (int k = 0; k < CZ_COUNT_OF(grounds); k++)
        free(grounds[k]);
}

TEST(a_low_step_still_stops_a_block_and_a_ramp_lifts_it) {
    const char *block = BLOCK "solver = rigid\nmaterial = ice\n";
    assert_between(slide(block, ICE_SLAB("a", "2 0.1 2", "0 -0.05 0")
                                    ICE_SLAB("step", "1 0.1 1", "0.65 -0.04 0"))
                       .x,
                   -0.3, 0.17);
    const cz_vec3 end =
        slide(block, ICE_SLAB("a", "2 0.1 2", "0 -0.05 0")
                         ICE_SLAB("ramp", "2 0.002 1", "0.15 -0.001 0") "rotation = 0 0 10\n");
    assert_near(end.y, (end.x - 0.15) * tan(10 * CZ_DEGREE) + 0.0254, 0.002);
    assert_between(end.x, 0.33, 0.44);
}

#define BALL "shape = sphere\ndimensions = 0.1 0.1 0.1\n"

TEST(a_room_keeps_things_inside) {
    static const char *const GUESTS[] = {
        BALL "solver = rigid\nposition = 0 0.3 0\nvelocity = 20 3 7\n",
        BALL "solver = rigid\nposition = 0 0.04 0\n",
        BALL "material = soft\ntets = 100\nposition = 0 0.2 0\nvelocity = 2 0 0\n",
        TILE "position = 0 0.3 0\nrotation = 20 0 30\nvelocity = 0 -6 0\n",
        RAG "position = 0 0.2 0\n"};
    const cz_box room = {{-0.3, 0, -0.3}, {0.3, 0.6, 0.3}};
    const char *path = write_boxes("room.obj", &room, 1, true);
    for (int i = 0; i < CZ_COUNT_OF(GUESTS); i++) {
        baked_shot shot =
            bake_shot(NO_FLOOR "frames = 12\n" JELLY
                               "[body guest]\n%s[body room]\nmodel = %s\nsolver = static\n",
                      GUESTS[i], path);
        const cz_box box = bounds_of(&shot, 0, 0);
        assert_between(cz_box_distance_squared(room, box.low) +
                           cz_box_distance_squared(room, box.high),
                       0, cz_square(0.003));
        assert_false(warns_of(&shot, "room;"));
        baked_shot_free(&shot);
    }
    baked_shot shot = bake_shot(
        NO_FLOOR "frames = 12\n[body guest]\n%s" STATIC_BOX("crate", "0.6 0.6 0.6", "0 0.3 0"),
        GUESTS[0]);
    assert_between(cz_box_distance_squared(room, middle_of(&shot, 0, 0)), 0, 0);
    assert_true(warns_of(&shot, "hollow room"));
    baked_shot_free(&shot);
}

#define TABLE STATIC_BOX("table", "1 0.04 1", "0 0.98 0")
#define JAR "shape = cylinder\ndimensions = 0.1 0.3 0.1\ntets = 200\n"

#define LOOSE_TABLE "[body table]\nshape = box\ndimensions = 1 0.05 1\nsolver = rigid\ndrop = 0\n"

TEST(a_sunk_body_is_moved_out_the_short_way) {
    static const struct {
        const char *scene;
        cz_vec3 middle;
    } CASES[] = {
        {JAR "position = 0 1.14 0\n" TABLE, {0, 1.15, 0}},
        {JAR "position = 0 0.98 0\n" TABLE, {0, 1.15, 0}},
        {JAR "position = 0 1.1 0\n[body table]\nshape = sheet\ndimensions = 1 0 1\nsolver = "
             "static\nposition = 0 1 0\n",
         {0, 1.15, 0}},
        {"shape = box\ndimensions = 0.02 0.02 0.02\nsolver = rigid\nposition = 0 0.98 0\n" TABLE,
         {0, 1.01, 0}},
        {JAR "position = 0.06 0.15 0\n" STATIC_BOX("table", "0.2 2 2", "0.2 1 0"), {0.05, 0.15, 0}},
        {JAR "position = 0 1.16 0\n[body tray]\nshape = box\ndimensions = 0.3 0.02 0.3\nsolver = "
             "rigid\nposition = 0 1 0\n" TABLE,
         {0, 1.17, 0}},
        {JAR "position = 0 0.17 0\n" LOOSE_TABLE, {0, 0.2, 0}}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++) {
        baked_shot shot = bake_shot("[scene]\nframes = 8\n[body sunk]\n%s", CASES[i].scene);
        assert_true(warns_of(&shot, "would start inside table"));
        assert_vec3_near(middle_of(&shot, 0, 1), CASES[i].middle, 1e-4);
        assert_vec3_near(middle_of(&shot, 0, 0), CASES[i].middle, 1e-3);
        assert_int_equal(shot_pieces(&shot, 0, 0)->count, 1);
        baked_shot_free(&shot);
    }
    baked_shot shot =
        bake_shot("[scene]\nframes = 2\n[body jar]\n" JAR "position = 0 1.15 0\n" TABLE);
    assert_false(warns_of(&shot, "inside"));
    baked_shot_free(&shot);
    shot = bake_shot("[scene]\nframes = 2\n[bond glued]\nbodies = jar table\n[body jar]\n" JAR
                     "position = 0 0.198 0\n" LOOSE_TABLE);
    assert_false(warns_of(&shot, "inside"));
    baked_shot_free(&shot);
}

#define PANE "[body pane]\nshape = box\ndimensions = 0.3 0.3 0.006\nmaterial = glass\ntets = 400\n"

TEST(a_planted_post_stays_and_one_that_is_placed_by_its_centre_is_lifted) {
    static const double HEIGHTS[][2] = {{0.3, 0.3}, {0, 0.5}, {0.45, 0.5}}; // given, and taken
    for (int i = 0; i < CZ_COUNT_OF(HEIGHTS); i++) {
        baked_shot shot =
            bake_shot("[scene]\nframes = 8\nfloor = none\n[body post]\nshape = box\ndimensions = "
                      "0.08 1 0.08\nsolver = rigid\nposition = 0 %g 0\nvelocity = %d 0 0\n"
                      "[body ground]\nshape = box\ndimensions = 3 1 3\nposition = 0 -0.5 0\nsolver "
                      "= static\n",
                      HEIGHTS[i][0], i == 0);
        assert_vec3_near(shot_pieces(&shot, 0, 0)->data->motion.position,
                         cz_v3(0, HEIGHTS[i][1], 0), 0.01);
        baked_shot_free(&shot);
    }
}

TEST(a_body_that_is_set_into_a_frame_stays_there) {
    const cz_box bars[] = {{{-0.18, -0.18, -0.02}, {-0.14, 0.18, 0.02}},
                           {{0.14, -0.18, -0.02}, {0.18, 0.18, 0.02}},
                           {{-0.18, -0.18, -0.02}, {0.18, -0.14, 0.02}},
                           {{-0.18, 0.14, -0.02}, {0.18, 0.18, 0.02}}};
    const char *path = write_boxes("frame.obj", bars, 4, false);
    char *scenes[] = {
        cz_format(PANE "[body frame]\nmodel = %s\nsolver = static\n", path),
        cz_format(
            PANE
            "rotation = 70 20 0\n[body frame]\nmodel = %s\nsolver = static\nrotation = 70 20 0\n",
            path),
        cz_copy_text(PANE "rotation = 90 0 0\n" STATIC_BOX("left", "0.04 0.04 0.4", "-0.16 0 0")
                         STATIC_BOX("right", "0.04 0.04 0.4", "0.16 0 0")),
        cz_copy_text(PANE "rotation = 90 0 0\n" STATIC_BOX("left", "0.04 0.006 0.4", "-0.16 0 0")
                         STATIC_BOX("right", "0.04 0.003 0.4", "0.16 0 0")),
        cz_copy_text(PANE "rotation = 90 0 0\n" STATIC_BOX("wall", "0.2 1 1", "0.21 0 0"))};
    for (int i = 0; i < CZ_COUNT_OF(scenes); i++) {
        baked_shot shot = bake_shot(NO_FLOOR "frames = 24\n%s", scenes[i]);
        assert_false(warns_of(&shot, "inside"));
        assert_vec3_near(middle_of(&shot, 0, 0), cz_v3(0, 0, 0), 1e-3);
        assert_int_equal(shot_pieces(&shot, 0, 0)->count, 1);
        baked_shot_free(&shot);
        free(scenes[i]);
    }
}

#define CUBE "shape = box\ndimensions = 0.1 0.1 0.1\n"
#define SHEET                                                                                      \
    "shape = sheet\ndimensions = 0.16 0 0.16\nsolver = cloth\ncells = 64\narea_density = "         \
    "40\nbend = 0.1\nrotation = 0 0 90\n"

typedef enum drive { FREE, KEYED, PINNED } drive;
static const struct kind {
    const char *name, *keys;
    drive drive;
    const char *pin; // its dimensions
} KINDS[] = {
    {"rigid", CUBE "solver = rigid\nmaterial = wood\n", FREE, NULL},
    {"brittle", CUBE "material = stone\ntets = 60\n", FREE, NULL},
    {"ductile", CUBE "material = lead\ntets = 60\n", FREE, NULL},
    {"soft", CUBE "material = firm\ntets = 60\n", FREE, NULL},
    {"cloth", SHEET, FREE, NULL},
    {"keyed", CUBE "solver = static\nkey.1 = -0.15 0.01 0\nkey.7 = 0.35 0.01 0\n", KEYED, NULL},
    {"pinned", CUBE "material = stone\ntets = 60\n", PINNED, "1 1 1"},
    {"pinned soft", CUBE "material = firm\ntets = 60\n", PINNED, "1 0.03 1"},
    {"pinned cloth", SHEET, PINNED, "1 0.03 1"}};

// Of the centre of mass, along X.
static double place_of(baked_shot *shot, int body, int frame) {
    const cz_piece_array *pieces = shot_pieces(shot, body, frame);
    double moment = 0, volume = 0;
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        moment += piece->fragment->volume * piece->motion.position.x;
        volume += piece->fragment->volume;
    }
    return moment / volume;
}

// The striker comes at 2 m/s, without gravity. A pinned target is held along two opposite sides.
static void check_pair(const struct kind *striker, const struct kind *target) {
    char *pins =
        target->drive != PINNED
            ? cz_copy_text("")
            : cz_format(
                  "[region top]\nbody = target\npin = yes\nposition = 0 0.065 0\ndimensions = %s\n"
                  "[region bottom]\nbody = target\npin = yes\nposition = 0 -0.065 0\ndimensions = "
                  "%s\n",
                  target->pin, target->pin);
    baked_shot shot = bake_shot(
        NO_FLOOR
        "frames = 7\ngravity = 0 0 0\n[material firm]\nbase = rubber\nyoung = 3e5\npoisson = 0.3\n"
        "[body striker]\n%s%s[body target]\n%s%s",
        striker->keys, striker->drive == KEYED ? "" : "position = -0.15 0.01 0\nvelocity = 2 0 0\n",
        target->keys, pins);
    free(pins);
    double speeds[2];
    for (int body = 0; body < 2; body++)
        speeds[body] = 12 * (place_of(&shot, body, 7) - place_of(&shot, body, 5));
    const double lead = place_of(&shot, 1, 7) - place_of(&shot, 0, 7),
                 momentum = shot_vector(&shot, "frames", 0, "momentum").x;
    print_message("%s on %s\n", striker->name, target->name);
    assert_between(lead, 0.005, 1);
    assert_between(speeds[0], -2,
                   striker->drive == KEYED   ? 2.001
                   : target->drive == PINNED ? 0.1
                                             : 1.95);
    if (target->drive == FREE)
        assert_between(speeds[1], cz_max(0.05, speeds[0] - 0.1), 4);
    if (target->drive == FREE && striker->drive == FREE)
        assert_near(shot_vector(&shot, "frames", 6, "momentum").x, momentum, 0.03 * momentum);
    baked_shot_free(&shot);
}

// Two bodies whose motions are both given cannot push each other.
TEST(every_pair_of_kinds_pushes_both_ways) {
    for (const struct kind *a = KINDS; a < KINDS + CZ_COUNT_OF(KINDS); a++)
        for (const struct kind *b = KINDS; b < KINDS + CZ_COUNT_OF(KINDS); b++)
            if (a->drive != PINNED && b->drive != KEYED && (a->drive == FREE || b->drive == FREE))
                check_pair(a, b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flush_and_overlapping_colliders_are_one_surface),
        cmocka_unit_test(a_low_step_still_stops_a_block_and_a_ramp_lifts_it),
        cmocka_unit_test(a_room_keeps_things_inside),
        cmocka_unit_test(a_sunk_body_is_moved_out_the_short_way),
        cmocka_unit_test(a_planted_post_stays_and_one_that_is_placed_by_its_centre_is_lifted),
        cmocka_unit_test(a_body_that_is_set_into_a_frame_stays_there),
        cmocka_unit_test(every_pair_of_kinds_pushes_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

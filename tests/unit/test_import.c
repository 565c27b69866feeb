// The shape of imported models: each file here has one fault or habit of a real exporter.
#include "base/gzip.h"
#include "import/import.h"
#include "math/random.h"
#include "reader/reader.h"
#include "support/check.h"
#include "support/scratch_files.h"

#include <string.h>

// The corner of a unit cube, in each format.
#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define ROWS "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define FACE_ROWS "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"
#define PLY_VERTEX "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 4\nproperty list uchar int vertex_indices\n"
#define PLY "ply\nformat ascii 1.0\n" PLY_VERTEX PLY_FACE "end_header\n" ROWS FACE_ROWS
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"
#define STL                                                                                        \
    "solid vertex\n" FACET("0 0 0", "0 1 0", "1,0 0 0") FACET("0 0 0", "1 0 0", "0 0 1")           \
        FACET("0 0 0", "0 0 1", "0 1 0") FACET("1 0 0", "0 1 0", "0 0 1") "endsolid\n"

static const double CORNERS[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const int TRIANGLES[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

// Returns the bounds. A sound file needs no repair and no warning.
static cz_box expect_solid(const char *path, int triangle_count, double volume) {
    cz_task task = {0};
    cz_model model = {0};
    cz_import_report report;
    assert_succeeds(cz_import_model(path, &model, &report, &task), &task);
    assert_int_equal(model.skin.triangles.count, triangle_count);
    assert_true(cz_surface_is_closed(&model.skin));
    assert_near(cz_surface_mass_properties(&model.skin).volume / volume, 1, 1e-6);
    assert_int_equal(report.flipped_triangles + report.dropped_triangles + task.warnings.count, 0);
    const cz_box bounds = cz_surface_bounds(&model.skin);
    cz_model_free(&model);
    return bounds;
}

static cz_box expect_corner(const char *path) {
    return expect_solid(path, 4, 1.0 / 6);
}

static void expect_refusal(const char *path, const char *words) {
    cz_task task = {0};
    cz_model model = {0};
    assert_fails(cz_import_model(path, &model, NULL, &task), &task, CZ_BAD_INPUT, words);
    assert_int_equal(model.skin.triangles.count, 0);
}

static const struct {
    const char *name, *text;
} TEXTS[] = {
    {"w\xc3\xbcrfel 1.OBJ", VERTICES FACES},
    {"faces_first.obj", FACES VERTICES},
    {"negative.obj", "v 9 9 9\n" VERTICES "f -4 -2 -3\nf -4 -3 -1\nv nan 0 0\nf -5 -2 -3\nf 3 4 5"},
    {"spaces.obj", "  v\t0 0 0 \n\tv 1\xc2\xa0 0 0\n v 0 1 0\n\nV 0 0 1\n" FACES "\x1a"},
    {"comments.obj", VERTICES "f 1 3 2 # a\n# C:\\models\\\nf 1 2 4#b\ng outer loop\\\n"
                              "f 1 \\\n 4\\\n3\nf 2 3 4\n"},
    {"numbers.obj", "v .0 -0. +0e0\nv 1,0 0,0 0\nv 0, .1D1, 0\nv 0 0 10E-1\n" FACES},
    {"extras.obj", "v 0 0 0 1\nv 1 0 0 1 .5 0\nv 0 1 0 1 .5 0 1\nv 0 0 1\nvp 1\nl 1 2\np 1\n"
                   "f 1 2\n" FACES},
    {"references.obj", VERTICES "vn 0 0 -1\nvn x\nf 1/1/1 3/2/1 2/3/1\nf 1/1 2/2 4/3\n"
                                "f 1// 4// 3//\nf 2//2 3//9 4\n"},
    {"plain.off", "# a\nOFF\n4 4 0\n\n" ROWS "# b\n" FACE_ROWS},
    {"joined.off", "COFF4 4 0\n0 0 0 1 1 1\n1 0 0 1 1 1\n0 1 0 1 1 1\n0 0 1 1 1 1\n"
                   "3 0 2 1 255 0 0\n3 0 1 3\n3 0 3 2\n3 1 2 3"},
    {"wrapped.off", "OFF\n4 4 0\n" ROWS "3 0 \n2 \n1 \n\n3\n0 1 3\n3 0 3 2\n3 1 2 3\n"},
    {"bare.off", "4 4 6\n" ROWS FACE_ROWS},
    {"plain.ply", PLY},
    {"faces_first.ply", "PLY\nformat ascii 1.0\nmade by hand\n\n" PLY_FACE "element none 9\n"
                        "element edge 1\nproperty list uint8 int32 ends\n" PLY_VERTEX
                        "end_header\n" FACE_ROWS "2 0 1\n" ROWS},
    {"strips.ply",
     "ply\nformat ascii 1.0\n" PLY_VERTEX "element tristrips 1\n"
     "property list int int vertex_indices\nend_header\n" ROWS "9 0 2 1 3 -1 1 3 0 2\n"},
    {"plain.stl", STL},
    {"obj_without_ending", "# a\n" VERTICES FACES},
    {"ply.txt", PLY},
    {"stl_misnamed.obj", STL},
};

TEST(text_files_are_read_as_they_are_meant) {
    for (int i = 0; i < CZ_COUNT_OF(TEXTS); i++)
        expect_corner(scratch_text(TEXTS[i].name, TEXTS[i].text));
}

TEST(a_far_model_stays_where_it_is) {
    const char *path =
        scratch_text("far.obj", "v 20000000.2 -2e7 .1\nv 20000001.2 -2e7 .1\n"
                                "v 20000000.2 -19999999 .1\nv 20000000.2 -2e7 1.1\n" FACES);
    assert_vec3_near(expect_corner(path).low, cz_v3(20000000.2, -2e7, 0.1), 1e-6);
}

typedef struct encoding {
    const char *mark, *line_end;
    int zeros_before, zeros_after; // of each letter
    bool gzipped;
} encoding;

static cz_bytes encode(const char *text, encoding how) {
    cz_bytes file = {0};
    cz_print(&file, "%s", how.mark);
    for (; *text; text++) {
        const char *letters = *text == '\n' ? how.line_end : text;
        for (size_t k = 0; k < (*text == '\n' ? strlen(how.line_end) : 1); k++) {
            cz_put(&file, "", (size_t)how.zeros_before);
            cz_put(&file, letters + k, 1);
            cz_put(&file, "", (size_t)how.zeros_after);
        }
    }
    if (how.gzipped)
        cz_gzip(&file);
    return file;
}

TEST(encodings_and_line_ends_do_not_matter) {
    static const encoding ENCODINGS[] = {{"\xef\xbb\xbf", "\r\n", 0, 0, false},
                                         {"", "\r", 0, 0, true},
                                         {"\xff\xfe", "\r\n", 0, 1, false},
                                         {"\xfe\xff", "\n", 1, 0, true}};
    static const char *const FILES[][2] = {{"obj", VERTICES FACES},
                                           {"ply", PLY},
                                           {"stl", STL},
                                           {"off", "OFF\n4 4 0\n" ROWS FACE_ROWS}};
    for (int e = 0; e < CZ_COUNT_OF(ENCODINGS); e++)
        for (int f = 0; f < CZ_COUNT_OF(FILES); f++) {
            cz_bytes file = encode(FILES[f][1], ENCODINGS[e]);
            char *name = cz_format("encoded.%s%s", FILES[f][0], ENCODINGS[e].gzipped ? ".gz" : "");
            expect_corner(scratch_bytes(name, &file));
            free(name);
        }
}

TEST(gzip_is_capped_and_checked) {
    cz_task task = {0};
    cz_bytes zeros = {0};
    memset(cz_bytes_extend(&zeros, 3 << 20), 0, 3 << 20);
    cz_gzip(&zeros);
    assert_fails(cz_gunzip(&zeros, 1 << 20, &task), &task, CZ_BAD_INPUT, "more than 1 MiB");
    cz_bytes_free(&zeros);

    const encoding zipped = {"", "\n", 0, 0, true};
    cz_bytes file = encode(VERTICES, zipped), second_member = encode(FACES, zipped);
    cz_put(&file, second_member.data, second_member.size);
    expect_corner(scratch_bytes("members.obj.gz", &file));
    cz_bytes_truncate(&second_member, second_member.size - 5);
    expect_refusal(scratch_bytes("cut.obj.gz", &second_member), "gzip data is truncated");
}

TEST(a_concave_polygon_of_many_corners_is_kept) {
    cz_bytes off = {0};
    static const int COMB[12][2] = {{1, 1}, {1, 3}, {0, 3}, {0, 0}, {5, 0}, {5, 3},
                                    {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}};
    cz_print(&off, "OFF\n24 14 0\n");
    for (int i = 0; i < 24; i++)
        cz_print(&off, "%d %d %d\n", COMB[i % 12][0], COMB[i % 12][1], i >= 12);
    for (int i = 0, j = 11; i < 12; j = i++)
        cz_print(&off, "4 %d %d %d %d\n", j, i, i + 12, j + 12);
    cz_print(&off, "12 11 10 9 8 7 6 5 4 3 2 1 0\n12 12 13 14 15 16 17 18 19 20 21 22 23\n");
    expect_solid(scratch_bytes("comb.off", &off), 44, 11);
}

static cz_bytes make_binary_stl(int promised, int spare_bytes) {
    cz_bytes file = {0};
    cz_print(&file, "%-80s", "solid but binary");
    cz_put_int(&file, promised);
    for (int t = 0; t < 4; t++) {
        for (int k = -3; k < 9; k++)
            cz_put_float(&file, k < 0 ? 0 : (float)CORNERS[TRIANGLES[t][k / 3]][k % 3]);
        cz_put(&file, "\0", 2);
    }
    cz_print(&file, "%*s", spare_bytes, "");
    return file;
}

TEST(binary_stl_may_have_spare_bytes_but_not_too_few) {
    cz_bytes whole = make_binary_stl(4, 0), padded = make_binary_stl(4, 7),
             uncounted = make_binary_stl(0, 0), cut = make_binary_stl(5, 0);
    expect_corner(scratch_bytes("stl_without_ending", &whole));
    expect_corner(scratch_bytes("padded.STL", &padded));
    expect_corner(scratch_bytes("uncounted.stl", &uncounted));
    expect_refusal(scratch_bytes("cut.stl", &cut), "truncated");
}

static void put_ordered(cz_bytes *file, const void *value, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++)
        cz_put(file, (const char *)value + (big_endian ? size - 1 - i : i), 1);
}

// Doubles far from the origin, after a first byte that looks like a line end.
static cz_bytes make_binary_ply(bool big_endian, const char *line_end) {
    char *header = cz_format("ply\nformat binary_%s_endian 1.0\nelement vertex 4\n"
                             "property uchar flag\nproperty double x\nproperty double y\n"
                             "property double z\n" PLY_FACE "end_header\n",
                             big_endian ? "big" : "little");
    cz_bytes file = encode(header, (encoding){"", line_end, 0, 0, false});
    free(header);
    for (int i = 0; i < 4; i++) {
        cz_put(&file, "\n", 1);
        for (int k = 0; k < 3; k++)
            put_ordered(&file, &(double){CORNERS[i][k] - 5e6 - 0.1}, 8, big_endian);
    }
    for (int t = 0; t < 4; t++) {
        cz_put(&file, "\3", 1);
        for (int k = 0; k < 3; k++)
            put_ordered(&file, &TRIANGLES[t][k], 4, big_endian);
    }
    return file;
}

TEST(binary_off_is_read_in_both_byte_orders_with_and_without_face_colours) {
    for (int layout = 0; layout < 4; layout++) {
        const bool big_endian = layout < 2, colors = layout % 2;
        cz_bytes file = {0}, cut = {0};
        cz_print(&file, "OFF BINARY\n");
        for (int k = 0; k < 3; k++)
            put_ordered(&file, &(int){k < 2 ? 4 : 0}, 4, big_endian);
        for (int i = 0; i < 12; i++)
            put_ordered(&file, &(float){(float)CORNERS[i / 3][i % 3]}, 4, big_endian);
        for (int t = 0; t < 4; t++) {
            put_ordered(&file, &(int){3}, 4, big_endian);
            for (int k = 0; k < 3; k++)
                put_ordered(&file, &TRIANGLES[t][k], 4, big_endian);
            if (colors)
                put_ordered(&file, &(int){t + 1}, 4, big_endian);
            for (int k = 0; colors && k <= t; k++)
                put_ordered(&file, &(float){0.5F}, 4, big_endian);
        }
        cz_put(&cut, file.data, file.size - 4);
        expect_corner(scratch_bytes("binary.off", &file));
        expect_refusal(scratch_bytes("cut.off", &cut), "truncated");
    }
}

TEST(binary_ply_is_read_in_both_byte_orders) {
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};
    for (int i = 0; i < CZ_COUNT_OF(LINE_ENDS); i++) {
        cz_bytes file = make_binary_ply(i % 2, LINE_ENDS[i]);
        expect_corner(scratch_bytes("binary.ply", &file));
    }
    cz_bytes cut = make_binary_ply(false, "\n");
    cz_bytes_truncate(&cut, cut.size - 1);
    expect_refusal(scratch_bytes("cut.ply", &cut), "truncated");
}

TEST(gltf_instances_are_placed_and_mirrored) {
    cz_bytes buffer = {0};
    for (int k = 0; k < 36; k++)
        cz_put_float(&buffer, (float)CORNERS[TRIANGLES[k / 9][k / 3 % 3]][k % 3]);
    scratch_bytes("the buffer.bin", &buffer);
    const char *path = scratch_text(
        "gltf_without_ending",
        "\xef\xbb\xbf{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],"
        "\"nodes\":[{\"mesh\":0},{\"translation\":[5,0,0],\"rotation\":[0,1,0,0],"
        "\"children\":[2]},"
        "{\"mesh\":0,\"scale\":[-2,1,1]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":12,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":144}],"
        "\"buffers\":[{\"uri\":\"the%20buffer.bin\",\"byteLength\":144}]}");
    assert_vec3_near(expect_solid(path, 8, 3.0 / 6).high, cz_v3(7, 1, 1), 1e-6);
}

// The next three files are 100 by 200 by 300 units, with Z up.
static void expect_upright(const char *path, double unit) {
    const cz_box bounds = expect_solid(path, 4, 1e6 * unit * unit * unit);
    assert_vec3_near(bounds.low, cz_v3(0, 0, -200 * unit), 1e-4 * unit);
    assert_vec3_near(bounds.high, cz_v3(100 * unit, 300 * unit, 0), 1e-4 * unit);
}

TEST(fbx_units_and_up_axis_are_applied) {
    expect_upright(
        scratch_text(
            "inches.fbx",
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
            "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n}\n}\n"
            "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\n"
            "Vertices: *12 {\na: 0,0,0,100,0,0,0,200,0,0,0,300\n}\n"
            "PolygonVertexIndex: *12 {\na: 0,2,-2,0,1,-4,0,3,-3,1,2,-4\n}\n}\n"
            "Model: 2, \"Model::corner\", \"Mesh\" {\nVersion: 232\n}\n}\n"
            "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n"),
        0.0254);
}

TEST(collada_units_and_up_axis_are_applied) {
    expect_upright(
        scratch_text(
            "centimetres.dae",
            "<COLLADA version='1.4.1'><asset><unit meter='0.01'/><up_axis>\n Z_UP</up_axis></asset>"
            "<library_effects><effect id='e'><profile_COMMON><technique><phong><diffuse>"
            "<color>  1 0 0 1 </color></diffuse></phong></technique></profile_COMMON></effect>"
            "</library_effects><library_geometries><geometry id='g'><mesh><source id='s'>"
            "<float_array id='a' count='12'>0 0 0 100 0 0 0 200 0 0 0 300</float_array>"
            "<technique_common><accessor source='#a' count='4' stride='3'><param name='X'/>"
            "<param name='Y'/><param name='Z'/></accessor></technique_common></source>"
            "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
            "<triangles count='4'><input semantic='VERTEX' source='#v' offset='0'/>"
            "<p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>"
            "<library_visual_scenes><visual_scene id='w'><node><instance_geometry url='#g'/></node>"
            "</visual_scene></library_visual_scenes>"
            "<scene><instance_visual_scene url='#w'/></scene></COLLADA>"),
        0.01);
}

TEST(amf_units_and_up_axis_are_applied) {
    cz_bytes file = {0};
    cz_print(&file, "<?xml version='1.0'?>\n<amf unit='inch'><object id='1'><mesh><vertices>");
    for (int i = 0; i < 4; i++)
        cz_print(&file, "<vertex><coordinates><x>%g</x><y>%g</y><z>%g</z></coordinates></vertex>",
                 100 * CORNERS[i][0], 200 * CORNERS[i][1], 300 * CORNERS[i][2]);
    cz_print(&file, "</vertices><volume>");
    for (int t = 0; t < 4; t++)
        cz_print(&file, "<triangle><v1>%d</v1><v2>%d</v2><v3>%d</v3></triangle>", TRIANGLES[t][0],
                 TRIANGLES[t][1], TRIANGLES[t][2]);
    cz_print(&file, "</volume></mesh></object></amf>");
    expect_upright(scratch_bytes("inches.amf", &file), 0.0254);
}

TEST(repairs_are_reported) {
    cz_task task = {0};
    cz_model model = {0};
    cz_import_report report;
    const char *path =
        scratch_text("faulty.obj", VERTICES "f 1 1 2\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 3 4\n");
    assert_succeeds(cz_import_model(path, &model, &report, &task), &task);
    assert_int_equal(report.flipped_triangles, 3);
    assert_int_equal(report.dropped_triangles, 1);
    assert_near(cz_surface_mass_properties(&model.skin).volume, 1.0 / 6, 1e-12);
    cz_model_free(&model);
}

TEST(refusals_name_the_cause) {
    static const char *const CASES[][3] = {
        {"x.obj", " \n", "x.obj: the file is empty"},
        {"x.obj", VERTICES, "no faces"},
        {"x.obj", VERTICES "f 1 1 1\n", "no faces"},
        {"x.obj", VERTICES "\r\nf 1 2 5\n", "x.obj:6: a face has the vertex index 5"},
        {"x.obj", VERTICES "f 0 1 2\n", "index 0"},
        {"x.obj", VERTICES "f 1 2 x\n", "'x' is not a vertex index"},
        {"x.obj", "v 0 -1.#IND 0\n" VERTICES FACES, "NaN"},
        {"x.obj", "v 0 1e999 0\n" VERTICES FACES, "infinite"},
        {"x.obj", VERTICES "v 1,234.5 0 0\n", "x.obj:5: '1,234.5' is not a number"},
        {"x.obj", VERTICES "v 1 2", "truncated"},
        {"x.off", "OFF\n4 5 0\n" ROWS FACE_ROWS, "truncated"},
        {"x.ply", "ply\nformat ascii 1.0\n" PLY_VERTEX "end_header\n" ROWS, "no faces"},
        {"x.ply", "ply\nformat ascii 1.0\nelement vertex many\n", "x.ply:3"},
        {"x.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "truncated"},
        {"x.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"x.gltf", "{\"asset\":{\"version\":\"2.0\"},\"scene\":7}", "not that of glTF 2.0"},
        {"x.fbx", "Kaydara FBX Binary  \n and no more", "is no FBX"},
        {"x.dae", "<COLLADA><asset>", "Assimp cannot read it"},
        {"x.doc", "Dear reader, this is no model at all.\n", "not a model"}};
    for (int i = 0; i < CZ_COUNT_OF(CASES); i++)
        expect_refusal(scratch_text(CASES[i][0], CASES[i][1]), CASES[i][2]);
    expect_refusal(scratch_path("absent.obj"), "no such file");
}

// The readers run here, not in the worker, so that the sanitizers see them.
TEST(damaged_files_are_read_or_refused) {
    cz_random random = cz_random_create(1, 0);
    int refusals = 0;
    for (int round = 0; round < 1500; round++) {
        const int kind = round % (CZ_COUNT_OF(TEXTS) + 2) - 2;
        cz_bytes file = kind == -2   ? make_binary_stl(4, 0)
                        : kind == -1 ? make_binary_ply(false, "\n")
                                     : encode(TEXTS[kind].text, (encoding){"", "\n", 0, 0, false});
        const size_t place = cz_random_bits(&random) % file.size;
        if (cz_random_unit(&random) < 0.3)
            cz_bytes_truncate(&file, place);
        else
            file.data[place] ^= 1 << cz_random_bits(&random) % 8;
        cz_task task = {0};
        cz_model model = {0};
        const char *path = scratch_bytes(kind < 0 ? "damaged.stl" : TEXTS[kind].name, &file);
        if (!cz_read_model(path, &model, &(cz_animation){0}, &(cz_repairs){0}, &task)) {
            assert_fails(false, &task, CZ_BAD_INPUT, "; ");
            refusals++;
        }
        cz_model_free(&model);
        cz_task_free(&task);
    }
    assert_true(refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_files_are_read_as_they_are_meant),
        cmocka_unit_test(a_far_model_stays_where_it_is),
        cmocka_unit_test(encodings_and_line_ends_do_not_matter),
        cmocka_unit_test(gzip_is_capped_and_checked),
        cmocka_unit_test(a_concave_polygon_of_many_corners_is_kept),
        cmocka_unit_test(binary_stl_may_have_spare_bytes_but_not_too_few),
        cmocka_unit_test(binary_off_is_read_in_both_byte_orders_with_and_without_face_colours),
        cmocka_unit_test(binary_ply_is_read_in_both_byte_orders),
        cmocka_unit_test(gltf_instances_are_placed_and_mirrored),
        cmocka_unit_test(fbx_units_and_up_axis_are_applied),
        cmocka_unit_test(collada_units_and_up_axis_are_applied),
        cmocka_unit_test(amf_units_and_up_axis_are_applied),
        cmocka_unit_test(repairs_are_reported),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(damaged_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

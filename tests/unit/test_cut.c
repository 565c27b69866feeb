#include "support/check.h"

#include "base/map.h"
#include "geom/closest.h"
#include "geom/defects.h"
#include "geom/primitives.h"
#include "skin/cut.h"
#include "skin/cut_islands.h"
#include "support/cracks.h"
#include "support/shapes.h"

typedef struct broken {
    cz_surface solid;
    cz_tetmesh proxy;
    int *labels;
    cz_surface_array pieces;
} broken;

static broken prepare(cz_surface solid, double spacing) {
    broken body = {.solid = solid, .proxy = make_stepped_proxy(&solid, spacing)};
    body.labels = cz_new(int, body.proxy.tets.count);
    return body;
}

static void release(broken *body) {
    cz_surface_free(&body->solid);
    cz_tetmesh_free(&body->proxy);
    free(body->labels);
    cz_surface_array_free(&body->pieces);
}

static double volume_of(const cz_surface *surface) {
    return cz_surface_mass_properties(surface).volume;
}

static void assert_sound(const broken *body) {
    double volume = 0;
    for (int i = 0; i < body->pieces.count; i++) {
        const cz_surface *piece = &body->pieces.data[i];
        const cz_defects defects = cz_find_defects(piece);
        assert_true(cz_surface_is_closed(piece));
        assert_int_equal(defects.degenerate_triangles + defects.intersecting_triangles, 0);
        assert_true(volume_of(piece) > 0);
        volume += volume_of(piece);
        int tets = 0;
        for (int tet = 0; tet < body->proxy.tets.count; tet++)
            tets += body->labels[tet] == i;
        assert_true(tets > 0);
    }
    for (int tet = 0; tet < body->proxy.tets.count; tet++)
        assert_in_range(body->labels[tet], 0, body->pieces.count - 1);
    const cz_surface_array whole = {(cz_surface *)&body->solid, 1, 1};
    assert_near(volume / volume_of(&body->solid), 1, 1e-4);
    assert_near(area_of_faces(&body->pieces, false) / area_of_faces(&whole, false), 1, 1e-4);
}

static void cut(broken *body, int label_count, double roughness) {
    cz_task task = {0};
    const cz_cut_options options = {.roughness = roughness, .uv_length = 0.5, .seed = 7};
    assert_succeeds(cz_cut_skin(&body->solid, &body->proxy, body->labels, label_count, &options,
                                &body->pieces, &task),
                    &task);
    assert_sound(body);
}

static void shatter(broken *body, int label_count, double roughness) {
    free(body->labels);
    body->labels = make_ragged_labels(&body->proxy, label_count, 3);
    cut(body, label_count, roughness);
}

static void label_ball(broken *body, cz_vec3 centre, double radius, int label) {
    for (int tet = 0; tet < body->proxy.tets.count; tet++)
        if (cz_distance(cz_tetmesh_tet_centre(&body->proxy, tet), centre) < radius)
            body->labels[tet] = label;
}

static void label_beyond(broken *body, cz_vec3 normal, int label) {
    for (int tet = 0; tet < body->proxy.tets.count; tet++)
        if (cz_dot(cz_tetmesh_tet_centre(&body->proxy, tet), normal) > 0)
            body->labels[tet] = label;
}

static void add_box(cz_surface *surface, cz_vec3 size, cz_vec3 centre, bool hollow) {
    cz_surface box = cz_make_box(size);
    cz_surface_transform(&box, cz_mat3_diagonal(1), centre);
    for (int triangle = 0; hollow && triangle < box.triangles.count; triangle++)
        cz_surface_flip_triangle(&box, triangle);
    cz_surface_append(surface, &box);
    cz_surface_free(&box);
}

static bool is_crack(const cz_surface *surface, int triangle) {
    return surface->faces.data[triangle].appearance == CZ_CRACK;
}

static double area_of(const cz_surface *surface, int triangle) {
    return cz_length(cz_surface_area_normal(surface, triangle));
}

static cz_vec3 normal_of(const cz_surface *surface, int triangle) {
    return cz_normalize(cz_surface_area_normal(surface, triangle));
}

static double uv_area_of(const cz_surface *surface, int triangle) {
    const cz_corner *c = surface->faces.data[triangle].corners;
    return fabs(((double)c[1].uv[0] - c[0].uv[0]) * ((double)c[2].uv[1] - c[0].uv[1]) -
                ((double)c[2].uv[0] - c[0].uv[0]) * ((double)c[1].uv[1] - c[0].uv[1])) /
           2;
}

static cz_vec3 mean_crack_normal(const cz_surface *piece) {
    cz_vec3 sum = {0, 0, 0};
    for (int triangle = 0; triangle < piece->triangles.count; triangle++)
        if (is_crack(piece, triangle))
            sum = cz_add(sum, cz_surface_area_normal(piece, triangle));
    return cz_normalize(sum);
}

// The mean angle, by area, between the piece's crack faces and the plane with this normal.
static double mean_tilt_degrees(const cz_surface *piece, cz_vec3 normal) {
    double sum = 0, area = 0;
    for (int triangle = 0; triangle < piece->triangles.count; triangle++)
        if (is_crack(piece, triangle)) {
            const double cosine = fabs(cz_dot(normal_of(piece, triangle), cz_normalize(normal)));
            sum += area_of(piece, triangle) * acos(cz_min(cosine, 1));
            area += area_of(piece, triangle);
        }
    return sum / area / CZ_DEGREE;
}

TEST(thirty_shards_of_a_vase_are_single_solids_with_few_triangles) {
    for (int roughness = 0; roughness <= 1; roughness++) {
        broken vase = prepare(make_vase(), 0.0065);
        shatter(&vase, 30, roughness);
        assert_in_range(vase.pieces.count, 25, 30);
        assert_in_range(count_triangles(&vase.pieces) - vase.solid.triangles.count, 1, 30000);
        for (int i = 0; i < vase.pieces.count; i++)
            assert_int_equal(cz_find_defects(&vase.pieces.data[i]).shells, 1);
        release(&vase);
    }
}

TEST(pieces_have_the_volume_of_their_tets) {
    broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.08);
    shatter(&block, 12, 0);
    for (int i = 0; i < block.pieces.count; i++) {
        double volume = 0;
        for (int tet = 0; tet < block.proxy.tets.count; tet++)
            volume += block.labels[tet] == i ? cz_tetmesh_tet_volume(&block.proxy, tet) : 0;
        assert_near(volume_of(&block.pieces.data[i]), volume, 0.15 * volume + 0.002);
    }
    release(&block);
}

// Each triangle has a UV island of its own, as if every edge were a seam.
static void paint_islands(cz_surface *surface) {
    for (int triangle = 0; triangle < surface->triangles.count; triangle++) {
        cz_face *face = &surface->faces.data[triangle];
        face->appearance = triangle;
        for (int k = 0; k < 3; k++) {
            face->corners[k].uv[0] = (float)(triangle % 7 + (k == 1));
            face->corners[k].uv[1] = (float)(triangle % 5 + (k == 2));
        }
    }
}

TEST(outer_corners_keep_the_uv_of_the_input) {
    broken ball = prepare(cz_make_sphere(cz_v3(1, 0.7, 0.7)), 0.07);
    paint_islands(&ball.solid);
    shatter(&ball, 10, 0.5);
    double uv_area = 0;
    for (int i = 0; i < ball.pieces.count; i++) {
        const cz_surface *piece = &ball.pieces.data[i];
        for (int corner = 0; corner < 3 * piece->triangles.count; corner++) {
            const cz_face *face = &piece->faces.data[corner / 3];
            const int parent = face->appearance;
            if (parent == CZ_CRACK)
                continue;
            const cz_closest on = cz_closest_on_triangle(
                cz_surface_point(piece, corner / 3, corner % 3),
                cz_surface_point(&ball.solid, parent, 0), cz_surface_point(&ball.solid, parent, 1),
                cz_surface_point(&ball.solid, parent, 2));
            assert_between(on.distance, 0, 1e-5);
            assert_near(face->corners[corner % 3].uv[0], parent % 7 + on.weights[1], 1e-3);
            assert_near(face->corners[corner % 3].uv[1], parent % 5 + on.weights[2], 1e-3);
            uv_area += uv_area_of(piece, corner / 3) / 3;
        }
    }
    assert_near(uv_area / (0.5 * ball.solid.triangles.count), 1, 1e-4);
    release(&ball);
}

static bool has_reverse(const cz_surface *piece, const cz_surface *other, int triangle) {
    for (int side = 0; side < 3 * piece->triangles.count; side++) {
        int same = 0;
        while (same < 3 && cz_distance(cz_surface_point(piece, side / 3, (side + same) % 3),
                                       cz_surface_point(other, triangle, 2 - same)) == 0)
            same++;
        if (same == 3)
            return true;
    }
    return false;
}

TEST(the_two_sides_of_a_crack_match_and_have_even_uvs) {
    broken block = prepare(cz_make_box(cz_v3(1, 0.6, 0.4)), 0.1);
    shatter(&block, 5, 0.3);
    double even_area = 0;
    for (int i = 0; i < block.pieces.count; i++) {
        const cz_surface *piece = &block.pieces.data[i];
        for (int triangle = 0; triangle < piece->triangles.count; triangle++) {
            if (!is_crack(piece, triangle))
                continue;
            int twins = 0;
            for (int j = 0; j < block.pieces.count; j++)
                twins += j != i && has_reverse(&block.pieces.data[j], piece, triangle);
            assert_int_equal(twins, 1);
            for (int k = 0; k < 3; k++)
                assert_between(cz_dot(cz_corner_normal(&piece->faces.data[triangle].corners[k]),
                                      normal_of(piece, triangle)),
                               0.3, 1.001);
            const double density = uv_area_of(piece, triangle) * 0.25 / area_of(piece, triangle);
            even_area += fabs(density - 1) < 0.2 ? area_of(piece, triangle) : 0;
        }
    }
    assert_between(even_area / area_of_faces(&block.pieces, true), 0.99, 1.001);
    release(&block);
}

TEST(a_toothed_crack_comes_out_flat_and_roughness_tilts_it) {
    const cz_vec3 normal = {1, 0.45, 0.2};
    const double roughness[] = {0, 0.25, 1}, least[] = {0, 2, 10}, most[] = {2, 8, 30};
    for (int i = 0; i < CZ_COUNT_OF(roughness); i++) {
        broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.1);
        label_beyond(&block, normal, 1);
        cut(&block, 2, roughness[i]);
        assert_int_equal(block.pieces.count, 2);
        const cz_surface *half = &block.pieces.data[0];
        const cz_vec3 mean = mean_crack_normal(half);
        assert_between(fabs(cz_dot(mean, cz_normalize(normal))), cos(5 * CZ_DEGREE), 1);
        assert_between(mean_tilt_degrees(half, mean), least[i], most[i]);
        release(&block);
    }
}

TEST(a_crack_is_flat_where_a_graded_proxy_is_coarse) {
    broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.06);
    // The tets at the middle shrink to a seventh, and those at the skin stretch.
    for (int node = 0; node < block.proxy.nodes.count; node++) {
        cz_vec3 *point = &block.proxy.nodes.data[node];
        const double out = 2 * cz_max(fabs(point->x), cz_max(fabs(point->y), fabs(point->z)));
        *point = cz_scale(*point, 0.15 + 0.85 * out * out);
    }
    label_beyond(&block, cz_v3(1, 0.45, 0.2), 1);
    cut(&block, 2, 0);
    const cz_surface *half = &block.pieces.data[0];
    assert_between(mean_tilt_degrees(half, mean_crack_normal(half)), 0, 3);
    release(&block);
}

TEST(a_small_shard_of_a_plate_has_few_straight_square_sides) {
    broken plate = prepare(cz_make_box(cz_v3(1, 0.05, 1)), 0.05);
    label_ball(&plate, cz_v3(0.01, 0, 0.02), 0.085, 1);
    cut(&plate, 2, 0);
    assert_int_equal(plate.pieces.count, 2);
    const cz_surface *shard =
        &plate.pieces.data[volume_of(&plate.pieces.data[1]) < volume_of(&plate.pieces.data[0])];
    assert_near(volume_of(shard) / (CZ_PI * 0.085 * 0.085 * 0.05), 1, 0.25);
    assert_between(mean_tilt_degrees(shard, cz_v3(0, 1, 0)), 80, 90);
    // The chance that two points of the crack face within 10 degrees of one way is 1/18 for a
    // round pebble, and 1/n for a polygon of n sides.
    double alike = 0, all = 0;
    for (int a = 0; a < shard->triangles.count; a++)
        for (int b = 0; is_crack(shard, a) && b < shard->triangles.count; b++) {
            const double weight = is_crack(shard, b) * area_of(shard, a) * area_of(shard, b);
            all += weight;
            alike += weight * (cz_dot(normal_of(shard, a), normal_of(shard, b)) > 0.985);
        }
    assert_between(all / alike, 2.5, 7);
    release(&plate);
}

TEST(cutting_a_piece_again_moves_nothing) {
    broken block = prepare(cz_make_box(cz_v3(1, 0.7, 0.5)), 0.06);
    shatter(&block, 3, 0.5);
    broken piece = {.solid = cz_surface_copy(&block.pieces.data[block.labels[0]]),
                    .proxy = tets_with_label(&block.proxy, block.labels, block.labels[0])};
    for (int triangle = 0; triangle < piece.solid.triangles.count; triangle++)
        piece.solid.faces.data[triangle].appearance = 0; // to tell old cracks from new
    shatter(&piece, 4, 0.5);
    assert_in_range(piece.pieces.count, 3, 4);
    cz_bvh bvh = cz_bvh_of_surface(&piece.solid);
    for (int i = 0; i < piece.pieces.count; i++) {
        const cz_surface *part = &piece.pieces.data[i];
        for (int corner = 0; corner < 3 * part->triangles.count; corner++)
            if (!is_crack(part, corner / 3))
                assert_between(cz_closest_on_surface(&piece.solid, &bvh,
                                                     cz_surface_point(part, corner / 3, corner % 3),
                                                     INFINITY)
                                   .distance,
                               0, 1e-5);
    }
    cz_bvh_free(&bvh);
    release(&piece);
    release(&block);
}

TEST(the_same_input_gives_the_same_bytes) {
    broken twice[2];
    for (int i = 0; i < 2; i++) {
        twice[i] = prepare(cz_make_cylinder(cz_v3(0.5, 1, 0.5)), 0.07);
        shatter(&twice[i], 8, 1);
    }
    assert_int_equal(twice[0].pieces.count, twice[1].pieces.count);
    for (int i = 0; i < twice[0].pieces.count; i++) {
        const cz_surface *a = &twice[0].pieces.data[i], *b = &twice[1].pieces.data[i];
        assert_int_equal(a->triangles.count, b->triangles.count);
        assert_memory_equal(a->points.data, b->points.data, a->points.count * sizeof(cz_vec3));
        assert_memory_equal(a->faces.data, b->faces.data, a->faces.count * sizeof(cz_face));
    }
    release(&twice[0]);
    release(&twice[1]);
}

TEST(a_tiny_body_far_from_the_origin_is_cut_as_well) {
    cz_surface solid = cz_make_sphere(cz_v3(1, 1, 1));
    cz_surface_transform(&solid, cz_mat3_diagonal(1e-3), cz_v3(100, -50, 20));
    broken grain = prepare(solid, 1e-4);
    shatter(&grain, 6, 0.5);
    assert_in_range(grain.pieces.count, 5, 6);
    release(&grain);
}

TEST(a_label_shut_inside_another_or_unused_leaves_the_solid_as_it_was) {
    broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.1);
    label_ball(&block, cz_v3(0, 0, 0), 0.25, 2);
    cut(&block, 4, 0);
    assert_int_equal(block.pieces.count, 1);
    assert_int_equal(block.pieces.data[0].triangles.count, block.solid.triangles.count);
    release(&block);
}

TEST(a_chip_comes_off_unless_its_opening_is_too_narrow) {
    for (int sunk = 0; sunk < 2; sunk++) {
        broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.07);
        label_ball(&block, cz_v3(0, sunk ? 0.24 : 0.5, 0), 0.3, 1);
        cut(&block, 2, 0);
        assert_int_equal(block.pieces.count, sunk ? 1 : 2);
        release(&block);
    }
}

TEST(labels_with_no_order_still_give_sound_pieces) {
    broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.2);
    for (int tet = 0; tet < block.proxy.tets.count; tet++)
        block.labels[tet] = (int)(cz_mix_bits((uint64_t)tet) % 20);
    cut(&block, 20, 0);
    release(&block);
}

TEST(a_stray_island_goes_to_its_neighbour) {
    broken bar = prepare(cz_make_box(cz_v3(2, 0.4, 0.4)), 0.08);
    label_beyond(&bar, cz_v3(1, 0, 0), 1);
    label_ball(&bar, cz_v3(-1, 0.2, 0.2), 0.3, 1);
    cut(&bar, 2, 0);
    assert_int_equal(bar.pieces.count, 2);
    for (int i = 0; i < 2; i++)
        assert_int_equal(cz_find_defects(&bar.pieces.data[i]).shells, 1);
    assert_near(area_of_faces(&bar.pieces, true), 2 * 0.4 * 0.4, 0.01);
    release(&bar);
}

TEST(a_cavity_stays_with_its_piece_and_keeps_what_is_cut_loose_in_it) {
    cz_surface solid = cz_make_box(cz_v3(2, 1, 1));
    add_box(&solid, cz_v3(0.2, 0.2, 0.2), cz_v3(0.5, 0, 0), true);
    broken block = prepare(solid, 0.08);
    label_beyond(&block, cz_v3(1, 0, 0), 1);
    label_ball(&block, cz_v3(0.6, 0.1, 0), 0.2, 2);
    cut(&block, 3, 0);
    assert_int_equal(block.pieces.count, 2);
    const int hollow = cz_surface_mass_properties(&block.pieces.data[1]).centre.x > 0;
    assert_int_equal(cz_find_defects(&block.pieces.data[hollow]).shells, 2);
    assert_int_equal(cz_find_defects(&block.pieces.data[!hollow]).shells, 1);
    release(&block);
}

TEST(a_thin_part_without_tets_stays_on_its_piece) {
    const cz_profile_point spiked[] = {{0, 0}, {0.3, 0}, {0.3, 1}, {0.005, 1}, {0.005, 2}, {0, 2}};
    broken body = prepare(cz_make_lathe(spiked, CZ_COUNT_OF(spiked), 16), 0.075);
    shatter(&body, 10, 0);
    for (int i = 0; i < body.pieces.count; i++)
        assert_int_equal(cz_find_defects(&body.pieces.data[i]).shells, 1);
    release(&body);
}

TEST(a_shell_without_volume_is_no_piece) {
    for (int flat = 0; flat < 2; flat++) {
        cz_surface shells[2] = {0};
        add_box(&shells[flat], cz_v3(1, 0, 1), cz_v3(0, 2, 0), false);
        add_box(&shells[!flat], cz_v3(1, 1, 1), cz_v3(0, 0, 0), false);
        const cz_label_size sizes[2] = {{.volume = 1}, {.volume = 1}};
        cz_surface_array pieces = {0};
        int piece_of_label[2];
        cz_merge_islands(&(cz_surface_array){shells, 2, 2}, sizes, NULL, &pieces, piece_of_label);
        assert_int_equal(pieces.count, 1);
        assert_int_equal(piece_of_label[!flat], 0);
        cz_surface_array_free(&pieces);
        cz_surface_free(&shells[0]);
        cz_surface_free(&shells[1]);
    }
}

TEST(an_open_surface_is_refused) {
    broken block = prepare(cz_make_box(cz_v3(1, 1, 1)), 0.2);
    label_beyond(&block, cz_v3(1, 0, 0), 1);
    block.solid.triangles.count--;
    block.solid.faces.count--;
    cz_task task = {0};
    assert_fails(cz_cut_skin(&block.solid, &block.proxy, block.labels, 2,
                             &(cz_cut_options){.uv_length = 1}, &block.pieces, &task),
                 &task, CZ_INTERNAL, "not closed");
    assert_int_equal(block.pieces.count, 0);
    release(&block);
}

TEST(shells_are_dealt_to_the_parts_of_the_proxy) {
    // A hollow box; a bar whose proxy is in two labels; and a crumb that has no tets.
    cz_surface skin = cz_make_box(cz_v3(1, 1, 1));
    add_box(&skin, cz_v3(0.4, 0.4, 0.4), cz_v3(0, 0, 0), true);
    add_box(&skin, cz_v3(2, 0.5, 0.5), cz_v3(1.7, 0, 0), false);
    add_box(&skin, cz_v3(0.001, 0.001, 0.001), cz_v3(2, 0.3, 0), false);
    broken body = prepare(skin, 0.1);
    for (int tet = 0; tet < body.proxy.tets.count; tet++) {
        const double x = cz_tetmesh_tet_centre(&body.proxy, tet).x;
        body.labels[tet] = (x > 0.6) + (x > 1.5);
    }
    cz_separate_skin(&body.solid, &body.proxy, body.labels, 3, &body.pieces);
    assert_sound(&body);
    assert_int_equal(body.pieces.count, 2);
    assert_int_equal(count_triangles(&body.pieces), body.solid.triangles.count);
    assert_near(volume_of(&body.pieces.data[0]), 1 - 0.064, 1e-12);
    for (int tet = 0; tet < body.proxy.tets.count; tet++)
        assert_int_equal(body.labels[tet], cz_tetmesh_tet_centre(&body.proxy, tet).x > 0.6);
    release(&body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirty_shards_of_a_vase_are_single_solids_with_few_triangles),
        cmocka_unit_test(pieces_have_the_volume_of_their_tets),
        cmocka_unit_test(outer_corners_keep_the_uv_of_the_input),
        cmocka_unit_test(the_two_sides_of_a_crack_match_and_have_even_uvs),
        cmocka_unit_test(a_toothed_crack_comes_out_flat_and_roughness_tilts_it),
        cmocka_unit_test(a_crack_is_flat_where_a_graded_proxy_is_coarse),
        cmocka_unit_test(a_small_shard_of_a_plate_has_few_straight_square_sides),
        cmocka_unit_test(cutting_a_piece_again_moves_nothing),
        cmocka_unit_test(the_same_input_gives_the_same_bytes),
        cmocka_unit_test(a_tiny_body_far_from_the_origin_is_cut_as_well),
        cmocka_unit_test(a_label_shut_inside_another_or_unused_leaves_the_solid_as_it_was),
        cmocka_unit_test(a_chip_comes_off_unless_its_opening_is_too_narrow),
        cmocka_unit_test(labels_with_no_order_still_give_sound_pieces),
        cmocka_unit_test(a_stray_island_goes_to_its_neighbour),
        cmocka_unit_test(a_cavity_stays_with_its_piece_and_keeps_what_is_cut_loose_in_it),
        cmocka_unit_test(a_thin_part_without_tets_stays_on_its_piece),
        cmocka_unit_test(a_shell_without_volume_is_no_piece),
        cmocka_unit_test(an_open_surface_is_refused),
        cmocka_unit_test(shells_are_dealt_to_the_parts_of_the_proxy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

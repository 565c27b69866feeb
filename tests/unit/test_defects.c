// The exact predicates, and the defects that they find.
#include "geom/defects.h"
#include "geom/exact.h"
#include "geom/primitives.h"
#include "support/check.h"
#include "support/shapes.h"

TEST(one_grid_step_decides_a_side_at_the_ends_of_the_range) {
    const double far = CZ_EXACT_RANGE;
    const cz_vec3 a = {far, -far, 0}, b = {-far + 1, far - 4, 3}, c = {-far, 5, far - 5};
    for (int step = -1; step <= 1; step++) // the plane is x + y + z = 0
        assert_int_equal(cz_exact_side(a, b, c, cz_v3(far - 7, 7 + step, -far)), step);
}

TEST(wide_products_keep_every_bit) {
    const cz_wide big = cz_wide_from(((cz_int128)1 << 125) - 1), one = cz_wide_from(1);
    const cz_wide cube = cz_wide_multiply(big, cz_wide_multiply(big, big));
    const cz_wide square = cz_wide_multiply(cube, cube);
    const cz_wide less =
        cz_wide_multiply(cz_wide_add(cube, one), cz_wide_add(cube, cz_wide_negate(one)));
    assert_near(cz_wide_to_double(cz_wide_add(less, cz_wide_negate(square))), -1, 0);
    assert_near(cz_wide_to_double(square) / 0x1p750, 1, 1e-15);
    assert_int_equal(cz_wide_sign(cz_wide_add(square, cz_wide_negate(square))), 0);
}

TEST(clean_shapes_have_none) {
    cz_surface shapes[] = {make_vase(), cz_make_box(cz_v3(1, 2, 3)),
                           cz_make_cylinder(cz_v3(1, 1, 1))};
    for (int i = 0; i < CZ_COUNT_OF(shapes); i++) {
        const cz_defects found = cz_find_defects(&shapes[i]), none = {.shells = 1};
        assert_memory_equal(&found, &none, sizeof none);
        cz_surface_free(&shapes[i]);
    }
}

TEST(edges_and_flat_triangles_are_counted) {
    cz_surface box = cz_make_box(cz_v3(1, 1, 1));
    const int *first = box.triangles.data[0].points;
    const cz_triangle fin = {{first[0], first[1], box.points.count}};
    cz_push(&box.points, cz_lerp(box.points.data[first[0]], box.points.data[first[1]], 0.5));
    cz_push(&box.triangles, fin);
    const cz_defects found = cz_find_defects(&box), expected = {2, 1, 1, 0, 1};
    assert_memory_equal(&found, &expected, sizeof expected);
    cz_surface_free(&box);
}

TEST(triangles_intersect_if_they_share_more_than_their_points) {
    const cz_vec3 points[] = {{0, 0, 0}, {4, 0, 0},  {0, 4, 0}, {1, 1, 0}, {1, 1, 2}, {1, 1, -2},
                              {8, 8, 2}, {4, -4, 0}, {8, 0, 0}, {2, 1, 0}, {1, 2, 0}, {8, 4, 0}};
    const struct {
        cz_triangle other;
        bool intersects;
    } cases[] = {{{{4, 5, 6}}, true},  {{{3, 4, 6}}, true},   {{{3, 9, 10}}, true},
                 {{{4, 6, 8}}, false}, {{{7, 8, 11}}, false}, {{{0, 4, 5}}, true},
                 {{{0, 4, 6}}, false}, {{{1, 8, 11}}, false}, {{{0, 7, 8}}, true},
                 {{{0, 1, 7}}, false}, {{{0, 1, 3}}, true},   {{{0, 1, 4}}, false},
                 {{{2, 1, 0}}, true}};
    cz_surface pair = {0};
    for (int p = 0; p < CZ_COUNT_OF(points); p++)
        cz_push(&pair.points, points[p]);
    cz_resize(&pair.triangles, 2);
    for (int i = 0; i < 2 * CZ_COUNT_OF(cases); i++) {
        pair.triangles.data[i % 2] = (cz_triangle){{0, 1, 2}};
        pair.triangles.data[1 - i % 2] = cases[i / 2].other;
        assert_int_equal(cz_find_defects(&pair).intersecting_triangles,
                         2 * cases[i / 2].intersects);
    }
    cz_surface_free(&pair);
}

// Its fan closes and shows one side, as on a smooth surface, but goes round twice.
TEST(a_fan_that_crosses_itself_is_found) {
    enum { RIM = 7 };
    for (int turns = 1; turns <= 2; turns++) {
        cz_surface fan = {0};
        for (int k = 0; k < RIM; k++) {
            const double angle = 2 * CZ_PI * turns * k / RIM;
            cz_push(&fan.points, cz_v3(cos(angle), sin(angle), 0.1 * sin(angle / turns)));
            cz_push(&fan.triangles, (cz_triangle){{RIM, k, (k + 1) % RIM}});
        }
        cz_push(&fan.points, cz_v3(0, 0, 0));
        assert_int_equal(cz_find_defects(&fan).intersecting_triangles > 0, turns == 2);
        cz_surface_free(&fan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_grid_step_decides_a_side_at_the_ends_of_the_range),
        cmocka_unit_test(wide_products_keep_every_bit),
        cmocka_unit_test(clean_shapes_have_none),
        cmocka_unit_test(edges_and_flat_triangles_are_counted),
        cmocka_unit_test(triangles_intersect_if_they_share_more_than_their_points),
        cmocka_unit_test(a_fan_that_crosses_itself_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

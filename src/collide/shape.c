// Prepares a surface three ways: exact for distances, coarse for other bodies, a hull for the
// floor.
#include "collide/constants.h"
#include "collide/hull.h"
#include "collide/prepared.h"
#include "collide/simplify.h"
#include "math/eigen.h"
#include "math/fit.h"

// A coarse mesh's error below this share of its tolerance is rounding: only flats were merged.
#define ROUNDING_SHARE 1e-3

// From the second moments of the surface's area.
static void find_principal_axes(cz_shape *shape, const cz_surface *surface) {
    const cz_vec3 middle = cz_box_centre(shape->bounds);
    cz_sym3 moments = {0};
    cz_vec3 sum = {0, 0, 0};
    double total_area = 0;
    for (int t = 0; t < surface->triangles.count; t++) {
        const double area = cz_length(cz_surface_area_normal(surface, t));
        cz_vec3 corner_sum = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            const cz_vec3 corner = cz_sub(cz_surface_point(surface, t, k), middle);
            moments = cz_sym3_add_outer(moments, corner, area / 12);
            corner_sum = cz_add(corner_sum, corner);
        }
        moments = cz_sym3_add_outer(moments, corner_sum, area / 12);
        sum = cz_add_scaled(sum, corner_sum, area / 3);
        total_area += area;
    }
    shape->origin = middle;
    shape->axes = cz_mat3_diagonal(1);
    if (total_area == 0)
        return;
    const cz_eigen eigen = cz_sym3_eigen(cz_sym3_add_outer(moments, sum, -1 / total_area));
    const cz_vec3 *v = eigen.vectors;
    shape->axes = (cz_mat3){v[0], v[1], cz_cross(v[0], v[1])};
}

static double extent_volume(const cz_shape *shape, const cz_surface *surface) {
    cz_box box = CZ_BOX_EMPTY;
    for (int i = 0; i < surface->points.count; i++)
        box = cz_box_include(box, cz_shape_from_rest(shape, surface->points.data[i]));
    const cz_vec3 size = cz_box_size(box);
    return size.x * size.y * size.z;
}

// The used points and the triangles with three different corners, without faces.
static cz_surface bare_copy(const cz_surface *surface) {
    cz_int_array kept = {0};
    for (int t = 0; t < surface->triangles.count; t++) {
        const int *p = surface->triangles.data[t].points;
        if (p[0] != p[1] && p[1] != p[2] && p[2] != p[0])
            cz_push(&kept, t);
    }
    const cz_surface bare = {.points = surface->points, .triangles = surface->triangles};
    const cz_surface copy = cz_surface_subset(&bare, kept.data, kept.count);
    cz_array_free(&kept);
    return copy;
}

static void make_coarse_mesh(cz_shape *shape, double diagonal) {
    const cz_surface *exact = &shape->exact.surface;
    const double tolerance =
        cz_min(CZ_COARSE_WALL_SHARE * shape->thickness,
               (shape->exact.convex ? CZ_CONVEX_TOLERANCE : CZ_COARSE_TOLERANCE) * diagonal);
    double error;
    cz_surface coarse = cz_simplify(exact, tolerance, &error);
    if (coarse.triangles.count < exact->triangles.count) {
        shape->coarse = cz_contact_mesh_create(coarse, shape->exact.closed);
        // A mean hides the loss of a groove beside a far larger face, so only none is believed.
        shape->coarse_error = error < ROUNDING_SHARE * tolerance ? error : tolerance;
    } else {
        cz_surface_free(&coarse);
    }
}

// Parts that share their points have edges with more than two triangles.
static bool has_parts(const cz_contact_mesh *mesh) {
    int *labels = cz_new(int, mesh->surface.triangles.count);
    const int shells = cz_surface_shells(&mesh->surface, labels);
    free(labels);
    return shells > 1 || 2 * mesh->edges.count < 3 * mesh->surface.triangles.count;
}

static void pack_hull(cz_shape *shape) {
    const int packs = (shape->hull.count + CZ_FLOAT_LANES - 1) / CZ_FLOAT_LANES;
    shape->hull_packs = cz_new(cz_floats3, packs);
    for (int i = 0; i < CZ_FLOAT_LANES * packs; i++)
        cz_f3_set(&shape->hull_packs[i / CZ_FLOAT_LANES], i % CZ_FLOAT_LANES,
                  cz_sub(shape->hull.data[cz_min_int(i, shape->hull.count - 1)], shape->origin));
}

cz_shape *cz_shape_create(const cz_surface *surface) {
    cz_shape *shape = cz_new(cz_shape, 1);
    cz_surface own = bare_copy(surface);
    shape->axes = cz_mat3_diagonal(1);
    if (own.triangles.count == 0) {
        cz_surface_free(&own);
        return shape;
    }
    shape->bounds = cz_surface_bounds(&own);
    const double diagonal = cz_box_diagonal(shape->bounds);
    shape->hull_error = CZ_HULL_TOLERANCE * diagonal;
    shape->hull = cz_hull_points(own.points.data, own.points.count, shape->hull_error);

    // A cube has no principal axes, and its own are the best.
    const double rest_volume = extent_volume(shape, &own);
    find_principal_axes(shape, &own);
    pack_hull(shape);
    if (rest_volume <= extent_volume(shape, &own))
        shape->axes = cz_mat3_diagonal(1);
    for (int i = 0; i < own.points.count; i++)
        own.points.data[i] = cz_shape_from_rest(shape, own.points.data[i]);

    // Facing inward, it may be a room as well as a solid, and a thin wall serves for both.
    const double volume = cz_surface_is_closed(&own) ? cz_surface_mass_properties(&own).volume : 0;
    const double wall = volume > 0 ? 2 * volume / cz_surface_area(&own) : 0;
    shape->thickness = cz_max(wall, CZ_LEAST_THICKNESS * diagonal);
    shape->exact = cz_contact_mesh_create(own, volume > 0);
    shape->has_parts = has_parts(&shape->exact);
    make_coarse_mesh(shape, diagonal);
    return shape;
}

void cz_shape_lend(cz_shape *shape, cz_errand *errand) {
    shape->borrower = errand;
}

static void take_back(const cz_shape *shape) {
    if (shape->borrower)
        cz_errand_finish(shape->borrower);
}

void cz_shape_destroy(cz_shape *shape) {
    if (!shape)
        return;
    take_back(shape);
    cz_array_free(&shape->hull);
    free(shape->hull_packs);
    cz_contact_mesh_free(&shape->exact);
    cz_contact_mesh_free(&shape->coarse);
    free(shape);
}

void cz_shape_replace(cz_shape *shape, const cz_surface *surface) {
    cz_shape *other = cz_shape_create(surface);
    take_back(shape);
    const cz_shape old = *shape;
    *shape = *other;
    *other = old;
    cz_shape_destroy(other);
}

cz_box cz_shape_bounds(const cz_shape *shape) {
    return shape->bounds;
}

double cz_shape_thickness(const cz_shape *shape) {
    return shape->thickness;
}

bool cz_shape_is_convex(const cz_shape *shape) {
    return shape->exact.convex;
}

bool cz_shape_has_inside(const cz_shape *shape) {
    return shape->exact.closed;
}

double cz_shape_radius(const cz_shape *shape, cz_vec3 centre) {
    return cz_radius_about(&shape->exact.surface.points, cz_shape_from_rest(shape, centre));
}

cz_vec3 cz_shape_lowest_point(const cz_shape *shape, cz_vec3 direction) {
    const cz_floats3 way = cz_f3_all(direction);
    cz_floats lowest = cz_f_all(INFINITY);
    cz_flags packs = {0};
    for (int i = 0; i * CZ_FLOAT_LANES < shape->hull.count; i++) {
        const cz_floats heights = cz_f3_dot(shape->hull_packs[i], way);
        const cz_flags lower = heights < lowest;
        packs = (lower & i) | (~lower & packs);
        lowest = cz_f_min(heights, lowest);
    }
    const int lane = __builtin_ctz(cz_f_bits(lowest == cz_f_all(cz_f_least(lowest))));
    return shape->hull.data[cz_min_int(CZ_FLOAT_LANES * packs[lane] + lane, shape->hull.count - 1)];
}

double cz_shape_lowest(const cz_shape *shape, cz_vec3 direction) {
    return shape->hull.count ? cz_dot(cz_shape_lowest_point(shape, direction), direction)
                             : INFINITY;
}

const cz_contact_mesh *cz_shape_mesh_against(const cz_shape *shape, const cz_shape *partner) {
    const bool serves = shape->coarse.surface.triangles.count > 0 &&
                        shape->coarse_error <= CZ_COARSE_PARTNER_SHARE * partner->thickness;
    return serves ? &shape->coarse : &shape->exact;
}

bool cz_shape_distance_to(const cz_shape *shape, cz_vec3 point, double reach,
                          cz_shape_distance *result) {
    if (!cz_contact_mesh_distance(&shape->exact, cz_shape_from_rest(shape, point), reach, result))
        return false;
    result->normal = cz_mat3_apply(shape->axes, result->normal);
    return true;
}

// Each triangle is clipped to the prism over one that faces it, and what is left within reach is
// gathered by place and direction.
#include "structure/patches.h"

#include "base/map.h"

// Two faces are joined if they are opposed within 37 degrees, and share a patch within 25.
static const double FACING_COSINE = 0.8, SAME_PATCH_COSINE = 0.9;
// Faces may have passed each other by this share of the thinner part. Deeper, they are its far
// side.
static const double DEEPEST_OVERLAP = 0.5;
// A patch with less than this share of the thinner part's thickness, squared, is a grazed edge.
static const double LEAST_AREA = 1e-3;

cz_patch cz_patch_moved(const cz_patch *patch, cz_pose pose) {
    return (cz_patch){cz_pose_apply(pose, patch->centre),
                      cz_rotate(pose.rotation, patch->normal),
                      {cz_rotate(pose.rotation, patch->half_sides[0]),
                       cz_rotate(pose.rotation, patch->half_sides[1])},
                      patch->area,
                      patch->width};
}

void cz_patch_add(cz_patch_sum *sum, const cz_vec3 corners[3], double width) {
    if (sum->area == 0)
        sum->origin = corners[0];
    const cz_vec3 area_normal =
        cz_scale(cz_cross(cz_sub(corners[1], corners[0]), cz_sub(corners[2], corners[0])), 0.5);
    const double area = cz_length(area_normal);
    cz_vec3 total = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        const cz_vec3 arm = cz_sub(corners[k], sum->origin);
        sum->second_moment = cz_sym3_add_outer(sum->second_moment, arm, area / 12);
        total = cz_add(total, arm);
    }
    sum->second_moment = cz_sym3_add_outer(sum->second_moment, total, area / 12);
    sum->moment = cz_add_scaled(sum->moment, total, area / 3);
    sum->area_normal = cz_add(sum->area_normal, area_normal);
    sum->area += area;
    sum->volume += area * width;
}

cz_patch cz_patch_of(const cz_patch_sum *sum) {
    const cz_vec3 mean = cz_scale(sum->moment, 1 / sum->area),
                  normal = cz_normalize(sum->area_normal), u = cz_perpendicular(normal),
                  v = cz_cross(normal, u);
    const cz_sym3 spread = cz_sym3_add_outer(sum->second_moment, mean, -sum->area);
    const double uu = cz_dot(u, cz_sym3_apply(spread, u)), vv = cz_dot(v, cz_sym3_apply(spread, v)),
                 turn = atan2(2 * cz_dot(u, cz_sym3_apply(spread, v)), uu - vv) / 2;
    cz_patch patch = {.centre = cz_add(sum->origin, mean),
                      .normal = normal,
                      .area = cz_length(sum->area_normal),
                      .width = cz_max(sum->volume / sum->area, 0)};
    cz_vec3 axis = cz_add_scaled(cz_scale(u, cos(turn)), v, sin(turn));
    for (int k = 0; k < 2; k++, axis = cz_cross(normal, axis))
        patch.half_sides[k] = cz_scale(
            axis, sqrt(cz_max(3 * cz_dot(axis, cz_sym3_apply(spread, axis)) / sum->area, 0)));
    return patch;
}

cz_convex_polygon cz_polygon_of_triangle(const cz_surface *surface, int triangle) {
    cz_convex_polygon polygon = {.count = 3};
    for (int k = 0; k < 3; k++)
        polygon.corners[k] = cz_surface_point(surface, triangle, k);
    return polygon;
}

// Keeps the part where dot(normal, point) is at most `level`.
static void clip(cz_convex_polygon *polygon, cz_vec3 normal, double level) {
    const cz_convex_polygon whole = *polygon;
    polygon->count = 0;
    for (int i = 0; i < whole.count && polygon->count + 2 <= CZ_COUNT_OF(whole.corners); i++) {
        const cz_vec3 from = whole.corners[i], to = whole.corners[(i + 1) % whole.count];
        const double over = cz_dot(normal, from) - level, next = cz_dot(normal, to) - level;
        if (over <= 0)
            polygon->corners[polygon->count++] = from;
        if ((over < 0 && next > 0) || (over > 0 && next < 0))
            polygon->corners[polygon->count++] = cz_lerp(from, to, over / (over - next));
    }
}

void cz_polygon_clip_to_box(cz_convex_polygon *polygon, cz_box box) {
    for (int k = 0; k < 3; k++) {
        const cz_vec3 axis = cz_v3(k == 0, k == 1, k == 2);
        clip(polygon, axis, cz_axis(box.high, k));
        clip(polygon, cz_negate(axis), -cz_axis(box.low, k));
    }
}

enum { OUTLINE_CORNERS = 8 };

typedef struct gathered {
    cz_patch_sum sum;
    cz_vec3 directions[OUTLINE_CORNERS], farthest[OUTLINE_CORNERS]; // of its points along each
    int next;                                                       // in the same cube, or -1
} gathered;

typedef struct gathering {
    cz_vec3 origin; // of a grid of cubes
    double spacing;
    cz_map first_in_cube;
    CZ_ARRAY(gathered) list;
    cz_vec3 normal; // of the first surface's triangle
    double level;
} gathering;

static gathered start_patch(cz_vec3 normal, cz_vec3 point, int next) {
    gathered made = {.next = next};
    const cz_vec3 u = cz_perpendicular(normal), v = cz_cross(normal, u);
    for (int k = 0; k < OUTLINE_CORNERS; k++) {
        const double angle = 2 * CZ_PI * (k + 0.382) / OUTLINE_CORNERS; // askew to any usual side
        made.directions[k] = cz_add_scaled(cz_scale(u, cos(angle)), v, sin(angle));
        made.farthest[k] = point;
    }
    return made;
}

static void add_triangle(gathered *patch, const cz_vec3 corners[3], double width) {
    cz_patch_add(&patch->sum, corners, width);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < OUTLINE_CORNERS; k++)
            if (cz_dot(cz_sub(corners[i], patch->farthest[k]), patch->directions[k]) > 0)
                patch->farthest[k] = corners[i];
}

static cz_facing facing_of(const gathered *one) {
    cz_facing facing = {.patch = cz_patch_of(&one->sum)};
    for (int k = 0; k < OUTLINE_CORNERS; k++)
        if (cz_distance_squared(one->farthest[k], one->farthest[(k + 1) % OUTLINE_CORNERS]) >
            LEAST_AREA * facing.patch.area)
            facing.outline.corners[facing.outline.count++] = one->farthest[k];
    return facing;
}

static gathered *patch_for(gathering *all, uint64_t cube, cz_vec3 point) {
    int *first = cz_map_at(&all->first_in_cube, cube);
    for (int i = *first; i >= 0; i = all->list.data[i].next) {
        gathered *patch = &all->list.data[i];
        if (cz_dot(cz_normalize(patch->sum.area_normal), all->normal) > SAME_PATCH_COSINE)
            return patch;
    }
    cz_push(&all->list, start_patch(all->normal, point, *first));
    *first = all->list.count - 1;
    return &all->list.data[*first];
}

// The patch lies midway between the polygon, which is on the second surface, and the first.
static void add_polygon(gathering *all, const cz_convex_polygon *polygon, uint64_t cube) {
    for (int i = 2; i < polygon->count; i++) {
        cz_vec3 corners[3] = {polygon->corners[0], polygon->corners[i], polygon->corners[i - 1]};
        double width = 0;
        for (int k = 0; k < 3; k++) {
            const double height = cz_dot(corners[k], all->normal) - all->level;
            corners[k] = cz_add_scaled(corners[k], all->normal, -height / 2);
            width += height / 3;
        }
        if (cz_dot(cz_cross(cz_sub(corners[1], corners[0]), cz_sub(corners[2], corners[0])),
                   all->normal) > 0)
            add_triangle(patch_for(all, cube, corners[0]), corners, width);
    }
}

// Slices the polygon along each axis from `axis` on.
// NOLINTNEXTLINE(misc-no-recursion): three levels
static void share_out(gathering *all, const cz_convex_polygon *polygon, int axis, uint64_t cube) {
    if (axis == 3 || polygon->count < 3) {
        add_polygon(all, polygon, cube);
        return;
    }
    const cz_box box = cz_box_of_points(polygon->corners, polygon->count);
    const cz_vec3 direction = cz_v3(axis == 0, axis == 1, axis == 2);
    const double origin = cz_axis(all->origin, axis);
    const int last = (int)((cz_axis(box.high, axis) - origin) / all->spacing),
              first = (int)((cz_axis(box.low, axis) - origin) / all->spacing);
    for (int i = first; i <= last; i++) {
        cz_convex_polygon slice = *polygon;
        if (i < last)
            clip(&slice, direction, origin + (i + 1) * all->spacing);
        if (i > first)
            clip(&slice, cz_negate(direction), -origin - i * all->spacing);
        share_out(all, &slice, axis + 1, cz_mix_bits(cube + (uint64_t)i + 1));
    }
}

static void reverse(cz_convex_polygon *triangle) {
    const cz_vec3 second = triangle->corners[1];
    triangle->corners[1] = triangle->corners[2];
    triangle->corners[2] = second;
}

static cz_vec3 normal_of(const cz_convex_polygon *triangle) {
    const cz_vec3 *corners = triangle->corners;
    return cz_normalize(cz_cross(cz_sub(corners[1], corners[0]), cz_sub(corners[2], corners[0])));
}

static void match_triangles(gathering *all, const cz_joinable *const sides[2],
                            const int triangles[2], double reach) {
    cz_convex_polygon base = cz_polygon_of_triangle(&sides[0]->surface, triangles[0]),
                      lid = cz_polygon_of_triangle(&sides[1]->surface, triangles[1]);
    if (cz_dot(normal_of(&base), normal_of(&lid)) > 0 && sides[0]->two_sided != sides[1]->two_sided)
        reverse(sides[0]->two_sided ? &base : &lid);
    all->normal = normal_of(&base);
    all->level = cz_dot(all->normal, base.corners[0]);
    if (cz_dot(all->normal, normal_of(&lid)) > -FACING_COSINE)
        return;
    const double depth =
        cz_min(reach, DEEPEST_OVERLAP * cz_min(sides[0]->thickness, sides[1]->thickness));
    clip(&lid, all->normal, all->level + reach);
    clip(&lid, cz_negate(all->normal), depth - all->level);
    for (int k = 0; k < 3; k++) {
        const cz_vec3 outward =
            cz_cross(cz_sub(base.corners[(k + 1) % 3], base.corners[k]), all->normal);
        clip(&lid, outward, cz_dot(outward, base.corners[k]));
    }
    share_out(all, &lid, 0, 0);
}

void cz_find_patches(const cz_joinable *first, const cz_joinable *second, double reach,
                     cz_facing_array *found) {
    const cz_box around = cz_box_grow(second->box, reach);
    const cz_joinable *const sides[2] = {first, second};
    gathering all = {.origin = around.low, .spacing = cz_min(first->grain, second->grain)};
    cz_int_array near = {0}, facing = {0};
    cz_bvh_query(&first->bvh, around, &near);
    for (int i = 0; i < near.count; i++) {
        const cz_box box = cz_surface_triangle_box(&first->surface, near.data[i]);
        cz_bvh_query(&second->bvh, cz_box_grow(box, reach), &facing);
        for (int j = 0; j < facing.count; j++)
            match_triangles(&all, sides, (int[2]){near.data[i], facing.data[j]}, reach);
    }
    const double least = LEAST_AREA * cz_square(cz_min(first->thickness, second->thickness));
    for (int i = 0; i < all.list.count; i++)
        if (cz_length(all.list.data[i].sum.area_normal) > least)
            cz_push(found, facing_of(&all.list.data[i]));
    cz_array_free(&near);
    cz_array_free(&facing);
    cz_array_free(&all.list);
    cz_map_free(&all.first_in_cube);
}

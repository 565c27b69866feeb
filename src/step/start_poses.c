// Overlaps of any depth are found on the skins, since contact only sees shallow ones.
#include "step/start_poses.h"

#include "base/order.h"
#include "geom/winding.h"
#include "math/random.h"
#include "skin/tidy.h"
#include "world/animation.h"

// A body may start this share of its size inside something without a word: that is rounding.
static const double ROUNDING = 1e-3;
// A way out counts as this many times its length if it leads sideways or down, where the body
// would lose the support that it was meant to have.
static const double SIDEWAYS_COST = 1.5, DOWNWARD_COST = 4.5;
// Each way that is tried is this many times as long as the last.
static const double GROWTH = 1.25;
// A body is gripped from opposite sides if the mean normal of its buried skin is shorter than this.
static const double GRIPPED = 0.3;
// A post is planted if its hole is this many times as deep as it is wide, and takes less than this
// share of its length. One that is sunk by half has only been placed by its centre.
static const double PLANTED_DEPTH = 1.5, PLANTED_SHARE = 0.45;
// A pane is thinner than this share of the span over which it is gripped.
static const double PANE_HEIGHT = 0.1;
// The winding number within an open surface that is a solid with a face or two left out.
static const double ENCLOSED = 0.75;
enum { BISECTIONS = 12, SKIN_SAMPLES = 1 << 14, INSIDE_SAMPLES = 16 };

// A body's skin in the world.
typedef struct placed {
    cz_surface surface;
    cz_box box;
    double size;
    cz_winding winding; // made when it is first needed
    bool collider;      // others must keep clear of it
    bool solid;         // and of what it encloses
    bool loose;         // it gets no socket, and what is bonded to it may overlap it
} placed;

typedef struct layout {
    const cz_scene *scene;
    const cz_world_body *geometry;
    placed *bodies;
    cz_start *starts;
} layout;

// A body that is tried in other places, with its skin drawn in so that touching is not crossing.
typedef struct trial {
    const layout *all;
    int body;
    cz_surface surface; // borrows the triangles
    cz_box box;
    int last_crossed; // the triangle, which is likely to cross in the next place too
    int obstacle;     // the body that was last in the way
    cz_int_array near;
} trial;

static cz_box shifted(cz_box box, cz_vec3 shift) {
    return (cz_box){cz_add(box.low, shift), cz_add(box.high, shift)};
}

static const cz_winding *winding_of(placed *body) {
    if (!body->winding.surface)
        body->winding = cz_winding_create(&body->surface);
    return &body->winding;
}

static double winding_at(placed *body, cz_vec3 point) {
    return cz_box_distance_squared(body->box, point) > 0
               ? 0
               : cz_winding_number(winding_of(body), point);
}

static void draw_in(trial *one, const placed *body, double depth) {
    free(one->surface.points.data);
    one->surface = body->surface;
    one->surface.points.data = cz_offset_points(&body->surface, -depth);
    one->box = cz_surface_bounds(&one->surface);
}

static trial trial_create(const layout *all, int body) {
    trial one = {.all = all, .body = body};
    draw_in(&one, &all->bodies[body], ROUNDING * all->bodies[body].size);
    return one;
}

static void trial_free(trial *one) {
    free(one->surface.points.data);
    cz_array_free(&one->near);
}

// Whether an edge of the first triangle passes through the second.
static bool pierces(const cz_vec3 *edges, const cz_vec3 *face) {
    const cz_vec3 normal = cz_cross(cz_sub(face[1], face[0]), cz_sub(face[2], face[0]));
    for (int k = 0; k < 3; k++) {
        const double from = cz_dot(normal, cz_sub(edges[k], face[0])),
                     to = cz_dot(normal, cz_sub(edges[(k + 1) % 3], face[0]));
        bool within = from * to < 0;
        for (int j = 0; within && j < 3; j++)
            within = cz_dot(cz_cross(normal, cz_sub(face[(j + 1) % 3], face[j])),
                            cz_sub(cz_lerp(edges[k], edges[(k + 1) % 3], from / (from - to)),
                                   face[j])) >= 0;
        if (within)
            return true;
    }
    return false;
}

static bool crosses(trial *one, cz_vec3 shift, placed *other) {
    const int count = one->surface.triangles.count;
    for (int i = 0; i < count; i++) {
        const int triangle = (one->last_crossed + i) % count;
        cz_vec3 own[3], theirs[3];
        for (int k = 0; k < 3; k++)
            own[k] = cz_add(cz_surface_point(&one->surface, triangle, k), shift);
        const cz_box box = cz_box_of_points(own, 3);
        if (!cz_boxes_overlap(box, other->box))
            continue;
        cz_bvh_query(&winding_of(other)->bvh, box, &one->near);
        for (int j = 0; j < one->near.count; j++) {
            for (int k = 0; k < 3; k++)
                theirs[k] = cz_surface_point(&other->surface, one->near.data[j], k);
            if (pierces(own, theirs) || pierces(theirs, own)) {
                one->last_crossed = triangle;
                return true;
            }
        }
    }
    return false;
}

// Of a few of its points, which is enough for a skin that does not cross the other.
static int points_inside(const trial *one, cz_vec3 shift, placed *other) {
    int inside = 0;
    for (int64_t i = 0; other->solid && i < INSIDE_SAMPLES; i++) {
        const int triangle = (int)(i * one->surface.triangles.count / INSIDE_SAMPLES);
        inside += winding_at(other, cz_add(cz_surface_triangle_centre(&one->surface, triangle),
                                           shift)) > 0.5;
    }
    return inside;
}

static bool is_in_the_way(const trial *one, const placed *other) {
    const cz_scene *scene = one->all->scene;
    for (int i = 0; other->loose && i < scene->bonds.count; i++) {
        const cz_int_array *bonded = &scene->bonds.data[i].bodies;
        int found = 0;
        for (int k = 0; k < bonded->count; k++)
            found += bonded->data[k] == one->body || bonded->data[k] == other - one->all->bodies;
        if (found == 2)
            return false;
    }
    return other->collider;
}

static bool overlaps(trial *one, cz_vec3 shift, placed *other) {
    return cz_boxes_overlap(shifted(one->box, shift), other->box) && is_in_the_way(one, other) &&
           (crosses(one, shift, other) || points_inside(one, shift, other) > 0);
}

static bool is_clear(trial *one, cz_vec3 shift) {
    if (shift.y < 0 && one->box.low.y + shift.y < one->all->scene->floor)
        return false;
    for (int i = 0, count = one->all->scene->bodies.count; i < count; i++)
        if (overlaps(one, shift, &one->all->bodies[(one->obstacle + i) % count])) {
            one->obstacle = (one->obstacle + i) % count;
            return false;
        }
    return true;
}

// The least distance between these two that is clear, or else the second.
static double bisect(trial *one, cz_vec3 direction, double blocked, double clear) {
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (blocked + clear) / 2;
        *(is_clear(one, cz_scale(direction, middle)) ? &clear : &blocked) = middle;
    }
    return clear;
}

// Tries the directions from a cube's centre to its faces, edges and corners, and `hint`. Upward is
// always clear in the end.
static cz_vec3 shortest_way_out(trial *one, cz_vec3 hint, double least) {
    cz_vec3 best = {0, 0, 0};
    double best_cost = INFINITY;
    for (int round = 0; isinf(best_cost); round++) {
        const double cost = least * pow(GROWTH, round);
        for (int i = 0; i < 27; i++) {
            const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            const cz_vec3 direction = cz_normalize(x || y || z ? cz_v3(x, y, z) : hint);
            const double weight =
                SIDEWAYS_COST +
                fabs(direction.y) * ((direction.y > 0 ? 1 : DOWNWARD_COST) - SIDEWAYS_COST);
            const double farthest = cz_min(cost, best_cost) / weight;
            if (!is_clear(one, cz_scale(direction, farthest)))
                continue;
            const double distance = bisect(one, direction, 0, farthest);
            best = cz_scale(direction, distance);
            best_cost = distance * weight;
        }
    }
    return best;
}

// A surface with holes buries only what pokes into it, and not a body that it stands around.
static bool is_buried(const trial *one, cz_vec3 point) {
    for (placed *other = one->all->bodies; other < one->all->bodies + one->all->scene->bodies.count;
         other++)
        if (other->collider && !other->loose &&
            winding_at(other, point) > (other->solid ? 0.5 : ENCLOSED) &&
            (other->solid || winding_at(other, cz_box_centre(one->box)) < 0.5))
            return true;
    return false;
}

// Of the part of the skin that lies inside colliders.
typedef struct burial {
    int samples;
    cz_vec3 normal, centre; // means
    cz_box box;
} burial;

static burial measure_burial(const trial *one) {
    const cz_surface *skin = &one->surface;
    const double spacing = cz_surface_area(skin) / SKIN_SAMPLES;
    cz_random random = cz_random_create(0, 0);
    burial buried = {.box = CZ_BOX_EMPTY};
    double area = 0;
    for (int t = 0, sample = 0; t < skin->triangles.count; t++) {
        const cz_vec3 normal = cz_surface_area_normal(skin, t);
        for (area += cz_length(normal); (sample + 0.5) * spacing < area; sample++) {
            const cz_vec3 on_edge = cz_lerp(cz_surface_point(skin, t, 1),
                                            cz_surface_point(skin, t, 2), cz_random_unit(&random));
            const cz_vec3 point =
                cz_lerp(cz_surface_point(skin, t, 0), on_edge, sqrt(cz_random_unit(&random)));
            if (!is_buried(one, point))
                continue;
            buried.samples++;
            buried.box = cz_box_include(buried.box, point);
            buried.normal = cz_lerp(buried.normal, cz_normalize(normal), 1.0 / buried.samples);
            buried.centre = cz_lerp(buried.centre, point, 1.0 / buried.samples);
        }
    }
    return buried;
}

// A vase that is sunk through a table top is gripped all round too. But its way out leads up, and
// either the grip is in one place, or the collider does not reach over it. A pane is set in once
// the collider reaches past its middle, and then needs a `ledge` so far below that.
static bool is_set_in(const trial *one, const burial *buried, cz_vec3 way, double rounding,
                      double *ledge) {
    const cz_vec3 direction = cz_normalize(way);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < one->surface.points.count; i++) {
        low = cz_min(low, cz_dot(direction, one->surface.points.data[i]));
        high = cz_max(high, cz_dot(direction, one->surface.points.data[i]));
    }
    const bool upward = direction.y > cos(30 * CZ_DEGREE);
    const cz_vec3 hole = cz_box_size(buried->box);
    const bool planted = hole.y > PLANTED_DEPTH * cz_max(hole.x, hole.z) &&
                         cz_length(way) < PLANTED_SHARE * (high - low);
    const bool shallow = upward && !planted && cz_length(way) <= high - low + 2 * rounding,
               pane = high - low < PANE_HEIGHT * cz_max(hole.x, hole.z) &&
                      2 * cz_length(way) > high - low + rounding;
    *ledge = shallow ? cz_length(way) : 0;
    return buried->samples > 0 && cz_length(buried->normal) < GRIPPED && (pane || !shallow) &&
           !(upward && !planted && is_buried(one, buried->centre));
}

static void move_body(const layout *all, int index, cz_vec3 shift) {
    placed *body = &all->bodies[index];
    all->starts[index].pose.translation = cz_add(all->starts[index].pose.translation, shift);
    cz_surface_transform(&body->surface, cz_mat3_diagonal(1), shift);
    body->box = shifted(body->box, shift);
}

static double shown(double part, cz_vec3 whole) {
    return fabs(part) < ROUNDING * cz_length(whole) ? 0 : part;
}

static void free_from_colliders(trial *one, int index, cz_task *task) {
    const layout *all = one->all;
    const cz_scene_body *settings = all->scene->bodies.data;
    placed *body = &all->bodies[index];
    const char *obstacle = settings[one->obstacle].name;
    const double rounding = ROUNDING * body->size;
    const burial buried = measure_burial(one);
    const cz_vec3 way = shortest_way_out(one, cz_negate(buried.normal), rounding);
    double ledge;
    if (settings[index].solver != CZ_SOLVER_CLOTH &&
        is_set_in(one, &buried, way, rounding, &ledge)) {
        for (int i = 0; i < all->scene->bodies.count; i++)
            if (settings[i].solver == CZ_SOLVER_STATIC &&
                overlaps(one, cz_v3(0, 0, 0), &all->bodies[i])) {
                cz_push(&all->starts[i].held, index);
                all->starts[i].ledge = cz_max(all->starts[i].ledge, ledge);
            }
        return;
    }
    draw_in(one, body, ROUNDING * rounding);
    const cz_vec3 direction = cz_normalize(way);
    const cz_vec3 shift =
        cz_scale(direction, bisect(one, direction, cz_length(way), cz_length(way) + 4 * rounding));
    cz_warn(task,
            "%s would start inside %s, so it is moved out by %.3g %.3g %.3g m; add that to its "
            "position, or pin it with a region if it belongs there",
            settings[index].name, obstacle, shown(shift.x, shift), shown(shift.y, shift),
            shown(shift.z, shift));
    move_body(all, index, shift);
}

// A closed collider is a room if its file has it face inward around a body, or if a body is so deep
// in it that it cannot be meant to stand on it.
static void find_rooms(const layout *all, int index, cz_task *task) {
    const cz_world_body *bodies = all->geometry;
    const cz_scene_body *settings = all->scene->bodies.data;
    const cz_box box = all->bodies[index].box;
    for (int i = 0; i < all->scene->bodies.count; i++) {
        placed *room = &all->bodies[i];
        if (settings[i].solver != CZ_SOLVER_STATIC || !room->solid ||
            winding_at(room, cz_box_centre(box)) < 0.5)
            continue;
        trial one = trial_create(all, index);
        const cz_vec3 here = {0, 0, 0};
        all->starts[i].room =
            bodies[i].inward ||
            (points_inside(&one, here, room) == INSIDE_SAMPLES && !crosses(&one, here, room) &&
             overlaps(&one, cz_v3(0, cz_box_diagonal(box), 0), room));
        room->solid = !all->starts[i].room;
        if (!room->solid && !bodies[i].inward)
            cz_warn(task,
                    "%s starts deep inside %s, which is therefore taken as a hollow room; if that "
                    "is solid, move %s out of it",
                    settings[index].name, settings[i].name, settings[index].name);
        trial_free(&one);
    }
}

static bool is_held(const layout *all, int body) {
    const cz_scene *scene = all->scene;
    bool held = scene->bodies.data[body].solver == CZ_SOLVER_STATIC ||
                cz_is_animated(&scene->bodies.data[body], &all->geometry[body]);
    for (const cz_scene_region *region = scene->regions.data;
         region < scene->regions.data + scene->regions.count; region++)
        held |= region->body == body && cz_region_holds(region);
    return held;
}

static void place(const layout *all, int index, const cz_surface *skin, cz_task *task) {
    const cz_scene *scene = all->scene;
    const cz_scene_body *settings = &scene->bodies.data[index];
    const cz_pose pose = {cz_quat_from_euler(settings->rotation), settings->position};
    all->starts[index].pose = pose;
    placed *body = &all->bodies[index];
    body->surface =
        cz_surface_copy(&(cz_surface){.points = skin->points, .triangles = skin->triangles});
    cz_surface_transform(&body->surface, cz_quat_to_mat3(pose.rotation), pose.translation);
    body->box = cz_surface_bounds(&body->surface);
    body->size = cz_box_longest_side(cz_surface_bounds(skin));
    body->collider = is_held(all, index) && settings->solver != CZ_SOLVER_CLOTH &&
                     settings->solver != CZ_SOLVER_CRUST;
    body->solid = scene->bodies.count > 1 && cz_surface_is_closed(skin);

    const double height = body->box.low.y - (isnan(scene->floor) ? 0 : scene->floor);
    if (!isnan(settings->drop)) {
        move_body(all, index, cz_v3(0, settings->drop - height, 0));
    } else if (height < 0 && !isnan(scene->floor) && settings->solver != CZ_SOLVER_STATIC &&
               settings->solver != CZ_SOLVER_CRUST && settings->keys.count == 0) {
        if (-height > ROUNDING * body->size)
            cz_warn(task,
                    "%s would start %.3g m inside the floor, so it stands on it; give it a drop or "
                    "a higher position",
                    settings->name, -height);
        move_body(all, index, cz_v3(0, -height, 0));
    }
}

cz_start *cz_find_starts(const cz_scene *scene, const cz_world_body *bodies, cz_task *task) {
    const int count = scene->bodies.count;
    const layout all = {scene, bodies, cz_new(placed, count), cz_new(cz_start, count)};
    CZ_ARRAY(cz_ranked) loose = {0};
    for (int i = 0; i < count; i++)
        place(&all, i, bodies[i].skin, task);
    for (int i = 0; i < count; i++) {
        const cz_solver solver = scene->bodies.data[i].solver;
        if (solver == CZ_SOLVER_STATIC || solver == CZ_SOLVER_CRUST)
            continue;
        // A held body may well be sunk in a solid.
        if (!is_held(&all, i) || solver == CZ_SOLVER_CLOTH)
            find_rooms(&all, i, task);
        if (!is_held(&all, i))
            cz_push(&loose, (cz_ranked){all.bodies[i].box.low.y, i});
    }
    cz_sort_ranked(loose.data, loose.count);
    for (int i = 0; count > 1 && i < loose.count; i++) {
        const int index = loose.data[i].index;
        trial one = trial_create(&all, index);
        if (!is_clear(&one, cz_v3(0, 0, 0)))
            free_from_colliders(&one, index, task);
        trial_free(&one);
        // The higher ones must now keep clear of it.
        all.bodies[index].collider = scene->bodies.data[index].solver != CZ_SOLVER_CLOTH;
        all.bodies[index].loose = true;
    }
    for (int i = 0; i < count; i++) {
        cz_winding_free(&all.bodies[i].winding);
        cz_surface_free(&all.bodies[i].surface);
    }
    cz_array_free(&loose);
    free(all.bodies);
    return all.starts;
}

void cz_starts_free(cz_start *starts, int count) {
    for (int i = 0; i < count; i++)
        cz_array_free(&starts[i].held);
    free(starts);
}

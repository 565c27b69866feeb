// Orients a surface patch by patch. A patch is the triangles joined by edges that have exactly two,
// so parts that touch stay apart. Each is made consistent, and then turned as a whole:
//
// - A closed patch faces outward, unless it is buried in solid. Then the file says what it is, a
//   cavity or an overlapping part, and it turns only if the solid around it is inside out.
// - An open patch shows its front to the side from which more rays escape (Takayama et al. 2014,
//   "A simple method for correcting facet orientations in polygon meshes based on ray casting").
//   If none escape, it too follows the solid around it. In doubt the file is right.
// - Last, a hidden patch turns if that closes the surface, as where only one of two touching parts
//   was inside out.
#include "geom/orient.h"

#include "base/groups.h"
#include "base/sets.h"
#include "geom/edges.h"
#include "geom/ray.h"
#include "geom/winding.h"
#include "math/random.h"

// Samples for the whole surface, and the least and most for one patch.
enum { SAMPLE_BUDGET = 1 << 18, FEWEST_SAMPLES = 8, MOST_SAMPLES = 128 };
// The triangles that the rays of all samples may pass, which bounds the time for a tangle of hairs.
static const double MOST_PASSES = 3e7;
// Samples leave the surface by this share of their patch's size: above the rounding in files.
static const double LIFT_SHARE = 1e-4;
// A closed patch is buried if this share of it is. Less than all, since a cavity may touch a wall.
static const double BURIED_SHARE = 0.9;
// The back of an open patch must see this many times more sky than its front; a dome's sees twice.
static const double CLEAR_RATIO = 1.5;
// A patch whose mean normal is shorter than this nearly closes on itself.
static const double NEARLY_CLOSED = 0.1;

typedef struct patch {
    bool open, hidden, turn;
} patch;

typedef struct patches {
    int count;
    int *labels; // of each triangle
    int *edges;  // of each half-edge
    cz_groups triangles;
    patch *data;
    double affordable_samples;
} patches;

// Half-edge 3 t + k runs from corner k of triangle t to the next.
static bool runs_upward(const cz_surface *surface, int half) {
    const int *points = surface->triangles.data[half / 3].points;
    return points[half % 3] < points[(half + 1) % 3];
}

// Items 2 t and 2 t + 1 are the front and back of triangle t, and a set is one side of a patch.
// Neighbours that already agree are joined first, so that a patch which cannot be oriented keeps
// its seam where the file has it.
static cz_sets join_sides(const cz_surface *surface, const cz_edges *edges) {
    cz_sets sides = cz_sets_create(2 * surface->triangles.count);
    for (int crossed = 0; crossed < 2; crossed++)
        for (int edge = 0; edge < edges->count; edge++) {
            const int *halves = cz_edge_sides(edges, edge);
            if (cz_edge_valence(edges, edge) != 2 ||
                (runs_upward(surface, halves[0]) == runs_upward(surface, halves[1])) != crossed)
                continue;
            const int side = 2 * (halves[0] / 3), other = 2 * (halves[1] / 3) + crossed;
            if (cz_sets_find(&sides, side) != cz_sets_find(&sides, other ^ 1)) {
                cz_sets_join(&sides, side, other);
                cz_sets_join(&sides, side ^ 1, other ^ 1);
            }
        }
    return sides;
}

// Labels the patches, and returns which triangles disagree with most of their patch's area.
static bool *label_patches(const cz_surface *surface, const cz_edges *edges, patches *all) {
    const int count = surface->triangles.count;
    cz_sets sides = join_sides(surface, edges);
    double *areas = cz_new(double, 2 * count);
    all->labels = cz_new(int, count);
    for (int t = 0; t < count; t++) {
        const int side = cz_sets_find(&sides, 2 * t);
        all->labels[t] = side / 2 == t ? all->count++ : all->labels[side / 2];
        areas[side] += cz_length(cz_surface_area_normal(surface, t));
    }
    bool *dissenters = cz_new(bool, count);
    for (int t = 0; t < count; t++) {
        const int side = cz_sets_find(&sides, 2 * t);
        dissenters[t] = areas[side] == areas[side ^ 1] ? side & 1 : areas[side] < areas[side ^ 1];
    }
    free(areas);
    cz_sets_free(&sides);
    return dissenters;
}

// A patch is open if it walks some edge more often one way than the other.
static void mark_open(const cz_surface *surface, const cz_edges *edges, const bool *dissenters,
                      patches *all) {
    int *balances = cz_new(int, all->count);
    for (int edge = 0; edge < edges->count; edge++) {
        const int *first = cz_edge_sides(edges, edge);
        const int *end = first + cz_edge_valence(edges, edge);
        for (const int *half = first; half < end; half++)
            balances[all->labels[*half / 3]] +=
                runs_upward(surface, *half) != dissenters[*half / 3] ? 1 : -1;
        for (const int *half = first; half < end; half++) {
            const int label = all->labels[*half / 3];
            all->data[label].open |= balances[label] != 0;
            balances[label] = 0;
        }
    }
    free(balances);
}

static double half_area(cz_box box) {
    const cz_vec3 size = cz_box_size(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// A random ray passes through a box as often as that has area.
static double affordable_samples(const cz_surface *surface) {
    double area = 0;
    for (int t = 0; t < surface->triangles.count; t++)
        area += half_area(cz_surface_triangle_box(surface, t));
    return area > 0 ? MOST_PASSES * half_area(cz_surface_bounds(surface)) / area : INFINITY;
}

static patches make_consistent(cz_surface *surface) {
    cz_edges edges = cz_edges_create(surface);
    patches all = {.edges = edges.of_side, .affordable_samples = affordable_samples(surface)};
    bool *dissenters = label_patches(surface, &edges, &all);
    all.data = cz_new(patch, all.count);
    mark_open(surface, &edges, dissenters, &all);
    for (int t = 0; t < surface->triangles.count; t++)
        if (dissenters[t]) {
            cz_surface_flip_triangle(surface, t);
            int *own = all.edges + 3 * t; // the first and last edges change places
            const int first = own[0];
            own[0] = own[2];
            own[2] = first;
        }
    all.triangles = cz_groups_create(all.labels, surface->triangles.count, 1, all.count);
    free(dissenters);
    cz_groups_free(&edges.sides);
    return all;
}

// Points just off both sides of a patch, spread by area.
typedef struct samples {
    int count;
    struct {
        cz_vec3 front, back, direction; // the direction leaves the front
    } data[MOST_SAMPLES];
    double volume; // enclosed by the patch, if it is closed
} samples;

static void sample_patch(const cz_surface *surface, const patches *all, int label, samples *out) {
    const int *first = all->triangles.items + all->triangles.start[label];
    const int *end = all->triangles.items + all->triangles.start[label + 1];
    const cz_vec3 apex = cz_surface_point(surface, *first, 0);
    cz_box box = CZ_BOX_EMPTY;
    double area = 0;
    out->count = 0;
    out->volume = 0;
    for (const int *t = first; t < end; t++) {
        const cz_vec3 area_normal = cz_surface_area_normal(surface, *t);
        area += cz_length(area_normal);
        out->volume += cz_dot(cz_sub(cz_surface_point(surface, *t, 0), apex), area_normal) / 3;
        box = cz_box_union(box, cz_surface_triangle_box(surface, *t));
    }
    const double share = (double)(end - first) / surface->triangles.count;
    const double affordable = all->affordable_samples * cz_max(share, 1.0 / all->count);
    const int wanted = affordable < FEWEST_SAMPLES
                           ? 0
                           : (int)cz_min(affordable, cz_clamp(SAMPLE_BUDGET * share, FEWEST_SAMPLES,
                                                              MOST_SAMPLES));
    const double lift = LIFT_SHARE * cz_box_diagonal(box);
    cz_random random = cz_random_create(0, (uint64_t)label);
    double passed = 0;
    for (const int *t = first; t < end; t++) {
        const cz_vec3 area_normal = cz_surface_area_normal(surface, *t);
        passed += cz_length(area_normal);
        while (out->count < wanted && (out->count + 0.5) * area < passed * wanted) {
            const cz_vec3 normal = cz_normalize(area_normal);
            const cz_vec3 on_edge =
                cz_lerp(cz_surface_point(surface, *t, 1), cz_surface_point(surface, *t, 2),
                        cz_random_unit(&random));
            const cz_vec3 point =
                cz_lerp(cz_surface_point(surface, *t, 0), on_edge, sqrt(cz_random_unit(&random)));
            const cz_vec3 direction = cz_random_vector(&random);
            out->data[out->count].front = cz_add_scaled(point, normal, lift);
            out->data[out->count].back = cz_add_scaled(point, normal, -lift);
            out->data[out->count++].direction =
                cz_dot(direction, normal) < 0 ? cz_negate(direction) : direction;
        }
    }
}

static void judge_closed(const cz_winding *solid, const samples *near, patch *verdict) {
    const bool inward = near->volume < 0;
    int buried = 0;
    double around = 0;
    // On the side away from what the patch encloses, only the other patches count.
    for (int i = 0;
         solid && i < near->count && buried + near->count - i > BURIED_SHARE * near->count; i++) {
        const double number =
            cz_winding_number(solid, inward ? near->data[i].back : near->data[i].front);
        buried += fabs(number) > 0.5;
        around += number;
    }
    verdict->turn = buried > BURIED_SHARE * near->count ? around < 0 : inward;
}

static void judge_by_sight(const cz_winding *solid, const samples *near, patch *verdict) {
    int front = 0, back = 0;
    for (int i = 0; i < near->count; i++) {
        front += cz_ray_escapes(solid->surface, &solid->bvh, near->data[i].front,
                                near->data[i].direction);
        back += cz_ray_escapes(solid->surface, &solid->bvh, near->data[i].back,
                               cz_negate(near->data[i].direction));
    }
    verdict->hidden = near->count > 0 && front + back == 0;
    // The lead must also stand out from chance, by two standard deviations.
    verdict->turn = back > CLEAR_RATIO * front && back - front > 2 * sqrt(front + back);
}

static void judge_hidden(const cz_winding *solid, const samples *near, patch *verdict) {
    double around = 0; // the patch's own step cancels between its two sides
    for (int i = 0; i < near->count; i++)
        around += cz_winding_number(solid, near->data[i].front) +
                  cz_winding_number(solid, near->data[i].back);
    verdict->turn = around < -0.5 * near->count;
}

static void judge_patches(const cz_surface *surface, patches *all, bool *walls) {
    const bool alone = all->count == 1 && !all->data[0].open; // then its volume tells all
    cz_winding solid = alone ? (cz_winding){0} : cz_winding_create(surface);
    samples near;
    for (int label = 0; label < all->count; label++)
        if (all->data[label].open) {
            sample_patch(surface, all, label, &near);
            judge_by_sight(&solid, &near, &all->data[label]);
        }

    // The two faces of a wall cancel, so the winding number must not count one of them.
    cz_surface hull = {.points = surface->points};
    for (int t = 0; t < surface->triangles.count; t++) {
        walls[t] &= all->data[all->labels[t]].hidden;
        if (!walls[t])
            cz_push(&hull.triangles, surface->triangles.data[t]);
    }
    if (hull.triangles.count < surface->triangles.count) {
        cz_winding_free(&solid);
        solid = cz_winding_create(&hull);
    }
    for (int label = 0; label < all->count; label++) {
        patch *verdict = &all->data[label];
        if (verdict->open && !verdict->hidden)
            continue;
        sample_patch(surface, all, label, &near);
        if (verdict->open)
            judge_hidden(&solid, &near, verdict);
        else
            judge_closed(alone ? NULL : &solid, &near, verdict);
    }
    cz_winding_free(&solid);
    cz_array_free(&hull.triangles);
}

// Adds the patch, as it is to be turned, `times` over to the balance of each edge: how much more
// often it is walked upward than downward. Returns the change in the sum of their sizes.
static int add_to_balances(const cz_surface *surface, const patches *all, const bool *walls,
                           int label, int times, int *balances) {
    int change = 0;
    for (int i = all->triangles.start[label]; i < all->triangles.start[label + 1]; i++) {
        const int t = all->triangles.items[i];
        for (int half = 3 * t; half < 3 * t + 3 && !walls[t]; half++) {
            int *balance = &balances[all->edges[half]];
            change -= abs(*balance);
            *balance += runs_upward(surface, half) != all->data[label].turn ? times : -times;
            change += abs(*balance);
        }
    }
    return change;
}

static void close_with_hidden_patches(const cz_surface *surface, patches *all, const bool *walls) {
    int *balances = cz_new(int, 3 * surface->triangles.count);
    for (int label = 0; label < all->count; label++)
        add_to_balances(surface, all, walls, label, 1, balances);
    for (int label = 0; label < all->count; label++) {
        if (!all->data[label].hidden)
            continue;
        if (add_to_balances(surface, all, walls, label, -2, balances) < 0)
            all->data[label].turn = !all->data[label].turn;
        else
            add_to_balances(surface, all, walls, label, 2, balances);
    }
    free(balances);
}

static void free_patches(patches *all) {
    cz_groups_free(&all->triangles);
    free(all->labels);
    free(all->edges);
    free(all->data);
}

void cz_orient_surface(cz_surface *surface, bool *walls) {
    patches all = make_consistent(surface);
    judge_patches(surface, &all, walls);
    close_with_hidden_patches(surface, &all, walls);
    for (int t = 0; t < surface->triangles.count; t++)
        if (all.data[all.labels[t]].turn)
            cz_surface_flip_triangle(surface, t);
    free_patches(&all);
}

static bool is_nearly_closed(const cz_surface *surface, const patches *all, int label) {
    cz_vec3 sum = {0, 0, 0};
    double area = 0;
    for (int i = all->triangles.start[label]; i < all->triangles.start[label + 1]; i++) {
        const cz_vec3 normal = cz_surface_area_normal(surface, all->triangles.items[i]);
        sum = cz_add(sum, normal);
        area += cz_length(normal);
    }
    return cz_length(sum) < NEARLY_CLOSED * area;
}

// Marks the open patches that see no sky, but for cavities that have a hole.
static void mark_hidden(const cz_surface *surface, patches *all) {
    cz_winding solid = cz_winding_create(surface);
    samples near;
    for (int label = 0; label < all->count; label++)
        if (all->data[label].open && !is_nearly_closed(surface, all, label)) {
            sample_patch(surface, all, label, &near);
            judge_by_sight(&solid, &near, &all->data[label]);
            all->data[label].turn = false;
        }
    cz_winding_free(&solid);
}

void cz_drop_partitions(cz_surface *surface) {
    const int count = surface->triangles.count;
    patches all = make_consistent(surface);
    if (all.count > 1)
        mark_hidden(surface, &all);
    bool *no_walls = cz_new(bool, count);
    int *balances = cz_new(int, 3 * count);
    for (int label = 0; label < all.count; label++)
        if (!all.data[label].hidden)
            add_to_balances(surface, &all, no_walls, label, 1, balances);
    // A hidden patch stays if it closes the rest, as does the end of a leg inside a table.
    for (int label = 0; label < all.count; label++) {
        if (!all.data[label].hidden)
            continue;
        if (add_to_balances(surface, &all, no_walls, label, 1, balances) < 0)
            all.data[label].hidden = false;
        else
            add_to_balances(surface, &all, no_walls, label, -1, balances);
    }
    surface->triangles.count = 0;
    for (int t = 0; t < count; t++)
        if (!all.data[all.labels[t]].hidden)
            surface->triangles.data[surface->triangles.count++] = surface->triangles.data[t];
    free(balances);
    free(no_walls);
    free_patches(&all);
}

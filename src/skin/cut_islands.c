// The two sides of a new crack have the same corners, bit for bit. That tells which shells are
// neighbours, and lets two be made one by removing the faces between them.
#include "skin/cut_islands.h"

#include "base/groups.h"
#include "base/map.h"
#include "base/sets.h"
#include "geom/pieces.h"
#include "geom/winding.h"

// A part is too small if it has less than this share of the volume of its label's tets.
static const double LEAST_VOLUME_SHARE = 0.15;
// It is locked in if one neighbour covers more than this share of it: the opening is too narrow.
static const double LOCKED_AREA_SHARE = 0.82;

typedef struct shell {
    cz_surface surface;
    int label;
    double volume; // negative for a cavity
    bool has_neighbour;
} shell;

typedef struct archipelago {
    cz_surface all; // the regions, one after another
    int *twins;     // each triangle's other side, or -1
    int *shell_of;  // for each triangle
    cz_groups triangles_of;
    shell *shells;
    int shell_count;
    cz_sets islands; // of shells
    int *owners;     // at an island's lowest shell: the label that keeps it, or -1
} archipelago;

static void find_twins(archipelago *map, const int *labels) {
    const cz_surface *all = &map->all;
    cz_map waiting = {0};
    for (int triangle = 0; triangle < all->triangles.count; triangle++) {
        map->twins[triangle] = -1;
        if (all->faces.data[triangle].appearance != CZ_CRACK)
            continue;
        uint64_t key = 0;
        for (int k = 0; k < 3; k++)
            key += cz_hash_point(cz_surface_point(all, triangle, k));
        int *other = cz_map_at(&waiting, key);
        if (*other >= 0 && labels[*other] != labels[triangle]) {
            map->twins[triangle] = *other;
            map->twins[*other] = triangle;
            *other = -1;
        } else {
            *other = triangle;
        }
    }
    cz_map_free(&waiting);
}

static archipelago survey(const cz_surface_array *regions) {
    archipelago map = {0};
    cz_int_array labels = {0};
    for (int label = 0; label < regions->count; label++) {
        if (regions->data[label].triangles.count > 0)
            cz_surface_append(&map.all, &regions->data[label]);
        while (labels.count < map.all.triangles.count)
            cz_push(&labels, label);
    }
    const int count = labels.count;
    map.twins = cz_new(int, count);
    map.shell_of = cz_new(int, count);
    find_twins(&map, labels.data);
    map.shell_count = cz_surface_shells(&map.all, map.shell_of);
    map.triangles_of = cz_groups_create(map.shell_of, count, 1, map.shell_count);
    map.shells = cz_new(shell, map.shell_count);
    map.islands = cz_sets_create(map.shell_count);
    map.owners = cz_new(int, map.shell_count);
    for (int i = 0; i < map.shell_count; i++) {
        const int *start = map.triangles_of.start + i;
        map.shells[i].surface =
            cz_surface_subset(&map.all, map.triangles_of.items + start[0], start[1] - start[0]);
        map.shells[i].volume = cz_surface_mass_properties(&map.shells[i].surface).volume;
        map.owners[i] = -1;
    }
    for (int triangle = 0; triangle < count; triangle++) {
        map.shells[map.shell_of[triangle]].label = labels.data[triangle];
        map.shells[map.shell_of[triangle]].has_neighbour |= map.twins[triangle] >= 0;
    }
    cz_array_free(&labels);
    return map;
}

static bool encloses(const cz_surface *surface, cz_vec3 point) {
    if (cz_box_distance_squared(cz_surface_bounds(surface), point) > 0)
        return false;
    cz_winding winding = cz_winding_create(surface);
    const bool inside = cz_winding_inside(&winding, point);
    cz_winding_free(&winding);
    return inside;
}

// The smallest shell around the cavity, or -1. Only a crack makes a cavity's label certain.
static int find_container(const archipelago *map, const shell *cavity) {
    int best = -1;
    for (int i = 0; i < map->shell_count; i++) {
        const shell *outer = &map->shells[i];
        if (outer->volume > -cavity->volume &&
            (outer->label == cavity->label || !cavity->has_neighbour) &&
            (best < 0 || outer->volume < map->shells[best].volume) &&
            encloses(&outer->surface, cavity->surface.points.data[0]))
            best = i;
    }
    return best;
}

// A cavity belongs to the shell around it, and so does whatever a crack has cut loose in there.
static void fill_cavities(archipelago *map) {
    for (int i = 0; i < map->shell_count; i++) {
        const int container = map->shells[i].volume < 0 ? find_container(map, &map->shells[i]) : -1;
        if (container < 0)
            continue;
        cz_sets_join(&map->islands, i, container);
        for (int j = map->triangles_of.start[i]; j < map->triangles_of.start[i + 1]; j++) {
            const int twin = map->twins[map->triangles_of.items[j]];
            if (twin >= 0)
                cz_sets_join(&map->islands, i, map->shell_of[twin]);
        }
    }
}

// The island that shares the most area with this one, or -1; and that area.
static int best_neighbour(archipelago *map, int island, double *shared_area) {
    double *areas = cz_new(double, map->shell_count);
    int best = -1;
    for (int i = island; i < map->shell_count; i++) {
        if (cz_sets_find(&map->islands, i) != island)
            continue;
        for (int j = map->triangles_of.start[i]; j < map->triangles_of.start[i + 1]; j++) {
            const int twin = map->twins[map->triangles_of.items[j]];
            const int other = twin < 0 ? island : cz_sets_find(&map->islands, map->shell_of[twin]);
            if (other == island)
                continue;
            areas[other] += cz_length(cz_surface_area_normal(&map->all, twin));
            if (best < 0 || areas[other] > areas[best])
                best = other;
        }
    }
    *shared_area = best < 0 ? 0 : areas[best];
    free(areas);
    return best;
}

static bool can_stand_alone(archipelago *map, int index, double volume_of_tets) {
    const shell *part = &map->shells[index];
    double shared_area;
    best_neighbour(map, cz_sets_find(&map->islands, index), &shared_area);
    return part->volume >= LEAST_VOLUME_SHARE * volume_of_tets &&
           shared_area <= LOCKED_AREA_SHARE * cz_surface_area(&part->surface);
}

// A shell that no crack touches has nowhere else to go, so it does not compete.
static bool outranks(const shell *a, const shell *b) {
    return a->has_neighbour != b->has_neighbour ? a->has_neighbour : a->volume > b->volume;
}

// Fills `largest` with each label's main shell, or -1, and gives those their islands.
static void choose_owners(archipelago *map, const cz_label_size *sizes, const bool *loose,
                          int label_count, int *largest) {
    for (int label = 0; label < label_count; label++)
        largest[label] = -1;
    for (int i = 0; i < map->shell_count; i++) {
        int *best = &largest[map->shells[i].label];
        if (map->shells[i].volume > 0 &&
            (*best < 0 || outranks(&map->shells[i], &map->shells[*best])))
            *best = i;
    }
    for (int label = 0; label < label_count; label++) {
        const int main = largest[label];
        if (main >= 0 &&
            ((loose && loose[label]) || can_stand_alone(map, main, sizes[label].volume)))
            map->owners[cz_sets_find(&map->islands, main)] = label;
    }
}

static void annex(archipelago *map, int stray, int island) {
    map->owners[cz_min_int(stray, island)] = map->owners[island];
    cz_sets_join(&map->islands, stray, island);
}

// An island without an owner joins its neighbours until it has one. One that runs out of them is a
// whole shell of the solid, and stays with the piece of its label, or the bulkiest if that has
// none.
static void settle_strays(archipelago *map, const int *largest) {
    int bulkiest = 0;
    for (int i = 1; i < map->shell_count; i++)
        bulkiest = map->shells[i].volume > map->shells[bulkiest].volume ? i : bulkiest;
    for (int i = 0; i < map->shell_count; i++)
        for (int island; map->owners[island = cz_sets_find(&map->islands, i)] < 0;) {
            const int label = map->shells[i].label;
            double shared_area;
            int next = best_neighbour(map, island, &shared_area);
            if (next < 0)
                next = cz_sets_find(&map->islands, largest[label] >= 0 ? largest[label] : bulkiest);
            if (next == island)
                map->owners[island] = label;
            else
                annex(map, island, next);
        }
}

// Removes the cracks within each island, by setting their triangles' pieces to -1.
static void weld(archipelago *map, int *piece_of_triangle) {
    cz_surface *all = &map->all;
    cz_sets points = cz_sets_create(all->points.count);
    for (int triangle = 0; triangle < all->triangles.count; triangle++) {
        const int twin = map->twins[triangle];
        if (twin < triangle || piece_of_triangle[twin] != piece_of_triangle[triangle])
            continue;
        piece_of_triangle[twin] = piece_of_triangle[triangle] = -1;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                if (cz_distance_squared(cz_surface_point(all, triangle, i),
                                        cz_surface_point(all, twin, j)) == 0)
                    cz_sets_join(&points, all->triangles.data[triangle].points[i],
                                 all->triangles.data[twin].points[j]);
    }
    for (int triangle = 0; triangle < all->triangles.count; triangle++)
        for (int k = 0; k < 3; k++) {
            int *point = &all->triangles.data[triangle].points[k];
            *point = cz_sets_find(&points, *point);
        }
    cz_sets_free(&points);
}

static void build_pieces(archipelago *map, const int *piece_of_shell, int piece_count,
                         cz_surface_array *pieces) {
    const int count = map->all.triangles.count;
    int *piece_of_triangle = cz_new(int, count);
    for (int triangle = 0; triangle < count; triangle++)
        piece_of_triangle[triangle] = piece_of_shell[map->shell_of[triangle]];
    weld(map, piece_of_triangle);
    cz_surface_pieces(&map->all, piece_of_triangle, piece_count, pieces);
    free(piece_of_triangle);
}

void cz_merge_islands(const cz_surface_array *regions, const cz_label_size *sizes,
                      const bool *loose, cz_surface_array *pieces, int *piece_of_label) {
    archipelago map = survey(regions);
    int *largest = cz_new(int, regions->count), *piece_of_shell = cz_new(int, map.shell_count);
    fill_cavities(&map);
    choose_owners(&map, sizes, loose, regions->count, largest);
    settle_strays(&map, largest);
    build_pieces(&map, piece_of_shell, cz_sets_label(&map.islands, piece_of_shell), pieces);
    for (int label = 0; label < regions->count; label++)
        piece_of_label[label] = largest[label] < 0 ? -1 : piece_of_shell[largest[label]];

    free(largest);
    free(piece_of_shell);
    for (int i = 0; i < map.shell_count; i++)
        cz_surface_free(&map.shells[i].surface);
    cz_surface_free(&map.all);
    free(map.twins);
    free(map.shell_of);
    cz_groups_free(&map.triangles_of);
    free(map.shells);
    cz_sets_free(&map.islands);
    free(map.owners);
}

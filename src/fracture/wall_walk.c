#include "fracture/wall_walk.h"

#include "fem/wall_element.h"
#include "material/tuning.h"
#include "math/eigen.h"

// A shell has this mean share of its tets in walls.
static const double SHELL_SHARE = 0.6;
// In edges: how far a point inside the wall can be from every tet's centre, and the longest step.
static const double RIM_GAP = 0.55, LONGEST_STEP = 0.6;
// The last normal counts for this share of a square edge, which carries a crack through a lump.
static const double OLD_NORMAL = 0.1;
// A wall is a lump by this multiple of how far its normals disagree, less the second number.
static const double LUMP_SLOPE = 6, LUMP_START = 0.2;
// The variance of heights that a line through the wall is fitted with, though a crack or a rim
// leaves tets at only one.
static const double LEAST_SPREAD = 0.1;

bool cz_is_shell(const cz_fem_body *body) {
    double share = 0;
    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        share += cz_fem_wall_share(body, tet);
    return share > SHELL_SHARE * body->mesh.tets.count;
}

void cz_wall_gather(cz_vicinity *walk, const cz_wall_spot *spot, double edges, bool joined) {
    cz_vicinity_search(walk, spot->tet, spot->place, hypot(edges * spot->edge, spot->thickness / 2),
                       joined);
}

// 1 at the spot, and 0 from so many edges along the wall.
static double nearness(const cz_wall_spot *spot, cz_vec3 point, double edges) {
    return cz_max(0, 1 - cz_length_squared(cz_along(spot->normal, cz_sub(point, spot->place))) /
                             cz_square(edges * spot->edge));
}

// The faces of a wall's rim are left out, where its tets know their normal.
static void fit_normal(const cz_vicinity *walk, cz_wall_spot *spot, bool afresh) {
    const cz_fem_body *body = walk->cracks->body;
    cz_sym3 sum = cz_sym3_add_outer((cz_sym3){0}, spot->normal, OLD_NORMAL * cz_square(spot->edge));
    for (int i = 0; i < 4 * walk->near.count; i++) {
        const int tet = walk->near.data[i / 4], face = 4 * tet + i % 4;
        if (body->neighbours[face] >= 0)
            continue;
        const cz_vec3 area = cz_fem_face_normal(body, face),
                      normal = cz_fem_wall_share(body, tet) > 0 ? cz_fem_wall_normal(body, tet)
                                                                : cz_normalize(area);
        sum =
            cz_sym3_add_outer(sum, normal,
                              fabs(cz_dot(area, normal)) *
                                  nearness(spot, cz_fem_face_centre(body, face), CZ_NORMAL_REACH));
    }
    const cz_eigen eigen = cz_sym3_eigen(sum);
    spot->lump =
        cz_clamp(LUMP_SLOPE * (1 - eigen.values[0] / cz_sym3_trace(sum)) - LUMP_START, 0, 1);
    // In a corner the largest eigenvector would jump from one side's normal to the other's.
    spot->normal = afresh ? eigen.vectors[0] : cz_normalize(cz_sym3_apply(sum, spot->normal));
}

static void fit_middle(const cz_vicinity *walk, cz_wall_spot *spot) {
    const cz_fem_body *body = walk->cracks->body;
    double total = 0, height = 0, edge = 0, least = INFINITY;
    for (const int *tet = walk->near.data; tet < walk->near.data + walk->near.count; tet++) {
        const cz_vec3 arm = cz_sub(walk->centres[*tet], spot->place);
        const double weight =
            cz_fem_tet_volume(body, *tet) * nearness(spot, walk->centres[*tet], CZ_MIDDLE_REACH);
        total += weight;
        height += weight * cz_dot(arm, spot->normal);
        edge += weight * walk->edges[*tet];
        if (cz_length(cz_along(spot->normal, arm)) < least) {
            least = cz_length(cz_along(spot->normal, arm));
            spot->tet = *tet;
        }
    }
    spot->outside = least > RIM_GAP * spot->edge;
    if (spot->outside || !(total > 0))
        return;
    spot->place = cz_add_scaled(spot->place, spot->normal, (1 - spot->lump / 2) * height / total);
    // The weights add up to half of a disc's area, if it is all in the wall.
    spot->thickness = total / (CZ_PI / 2 * cz_square(CZ_MIDDLE_REACH * spot->edge));
    if (cz_fem_wall_share(body, spot->tet) > 0)
        spot->thickness = cz_fem_wall_thickness(body, spot->tet);
    if (cz_fem_wall_share(body, spot->tet) > 0 || body->field.fineness <= CZ_LAYERED_FINENESS)
        spot->lump = cz_max(spot->lump, 1 - cz_fem_wall_share(body, spot->tet));
    spot->edge = body->field.fineness * edge / total;
}

static cz_wall_spot settle(cz_vicinity *walk, cz_wall_spot spot, bool afresh) {
    cz_wall_gather(walk, &spot, CZ_NORMAL_REACH, false);
    fit_normal(walk, &spot, afresh);
    fit_middle(walk, &spot);
    return spot;
}

cz_wall_spot cz_wall_step(cz_vicinity *walk, cz_wall_spot from, cz_vec3 *heading, double length) {
    const int steps = (int)ceil(length / (LONGEST_STEP * from.edge));
    for (int i = 0; i < steps; i++) {
        from.place = cz_add_scaled(from.place, *heading, length / steps);
        if (!from.outside)
            from = settle(walk, from, false);
        *heading = cz_normalize(cz_along(from.normal, *heading));
    }
    return from;
}

cz_wall_spot cz_wall_spot_at(cz_vicinity *walk, int tet, cz_vec3 point) {
    const cz_fem_body *body = walk->cracks->body;
    const double edge = body->field.fineness * cz_fem_tet_edge(body, tet);
    // The guess at the normal is poor, so the spot is settled twice.
    cz_wall_spot spot = {.place = walk->centres[tet],
                         .normal = cz_normalize(cz_fem_face_normal(body, 4 * tet)),
                         .thickness = edge,
                         .edge = edge,
                         .tet = tet};
    spot = settle(walk, settle(walk, spot, true), true);
    const cz_vec3 way = cz_along(spot.normal, cz_sub(point, spot.place));
    cz_vec3 heading = cz_normalize(way);
    return cz_wall_step(walk, spot, &heading, cz_length(way));
}

void cz_wall_stresses(cz_vicinity *walk, const cz_wall_spot *spot, double edges, cz_sym3 sides[2]) {
    const cz_fem_body *body = walk->cracks->body;
    cz_wall_gather(walk, spot, edges, true);
    // A straight line through the wall is fitted, from -1 on one face to 1 on the other.
    double total = 0, first = 0, second = 0;
    cz_sym3 sum = {0}, moment = {0};
    for (const int *tet = walk->near.data; tet < walk->near.data + walk->near.count; tet++) {
        const double volume = cz_max(cz_fem_gauged_volume(body, 4 * *tet),
                                     cz_fem_gauged_volume(body, 4 * *tet + 1)),
                     weight = volume * cz_square(nearness(spot, walk->centres[*tet], edges));
        if (!(weight > 0))
            continue;
        // The tets on a slab's faces count for more than their volume.
        const double height =
            cz_fem_has_sheet(body, *tet) || volume > cz_fem_tet_volume(body, *tet)
                ? copysign(1, cz_dot(cz_fem_wall_normal(body, *tet), spot->normal))
                : cz_clamp(2 * cz_dot(cz_sub(walk->centres[*tet], spot->place), spot->normal) /
                               spot->thickness,
                           -1, 1);
        const cz_sym3 stress = cz_fem_failure_stress(body, *tet);
        total += weight;
        first += weight * height;
        second += weight * height * height;
        sum = cz_sym3_add_scaled(sum, stress, weight);
        moment = cz_sym3_add_scaled(moment, stress, weight * height);
    }
    sides[0] = sides[1] = (cz_sym3){0};
    if (total == 0)
        return;
    const double mean = first / total, spread = cz_max(second - mean * first, LEAST_SPREAD * total);
    moment = cz_sym3_add_scaled(moment, sum, -mean);
    for (int side = 0; side < 2; side++)
        sides[side] = cz_sym3_add_scaled(cz_sym3_add_scaled((cz_sym3){0}, sum, 1 / total), moment,
                                         (2 * side - 1 - mean) / spread);
}

#include "fem/sheet.h"

#include "base/parallel.h"
#include "fem/element.h"
#include "material/tuning.h"

#include <string.h>

// In a layer of prisms, the mean tet's shortest edge is under this share of its next.
static const double FLAT = 0.45;
// The modulus of a director in length, over mu times the square of the flatness.
static const double STRETCH = 2;
// A tet without a face keeps this share of the stiffness of one, for a node that cracks leave to
// it.
static const double LEAST_FACE = 0.02;
// A tet pushes back from this share of its volume down, with this share of the modulus in length.
static const double CRUSHED = 0.4, CRUSHING = 0.5;

// Returns the length of its director over that of its next shortest edge.
static double find_director(const cz_fem_body *body, int tet, int corners[4]) {
    static const int EDGES[6][4] = {{0, 2, 3, 1}, {0, 3, 1, 2}, {0, 1, 2, 3},
                                    {1, 0, 3, 2}, {1, 2, 0, 3}, {2, 0, 1, 3}};
    double least = INFINITY, next = INFINITY;
    const int *best = EDGES[0];
    for (int i = 0; i < 6; i++) {
        const double length = cz_distance(cz_tetmesh_point(&body->mesh, tet, EDGES[i][0]),
                                          cz_tetmesh_point(&body->mesh, tet, EDGES[i][3]));
        next = cz_min(next, cz_max(length, least));
        best = length < least ? EDGES[i] : best;
        least = cz_min(least, length);
    }
    // The face that is on a side of the sheet lies opposite the director's far end.
    const bool reverse = body->neighbours[4 * tet + best[0]] < 0;
    for (int k = 0; k < 4; k++)
        corners[k] = best[reverse ? 3 - k : k];
    return least / next;
}

static void describe(const cz_fem_body *body, int tet, cz_sheet_tet *rest) {
    cz_vec3 arms[4];
    for (int k = 1; k < 4; k++)
        arms[k] = cz_sub(cz_tetmesh_point(&body->mesh, tet, rest->corners[k]),
                         cz_tetmesh_point(&body->mesh, tet, rest->corners[0]));
    const cz_vec3 normal = cz_normalize(cz_cross(arms[1], arms[2])),
                  director = cz_normalize(arms[3]);
    rest->axes[0] = cz_normalize(arms[1]);
    rest->axes[1] = cz_cross(normal, rest->axes[0]);
    rest->first = cz_length(arms[1]);
    rest->skew = cz_dot(arms[2], rest->axes[0]);
    rest->rise = cz_dot(arms[2], rest->axes[1]);
    rest->thickness = cz_length(arms[3]);
    rest->edge = cz_max(sqrt(2 / sqrt(3.0) * rest->first * rest->rise), rest->thickness);
    rest->lean[0] = cz_dot(director, rest->axes[0]);
    rest->lean[1] = cz_dot(director, rest->axes[1]);
    rest->lean[2] = cz_dot(director, normal);
    rest->face = body->neighbours[4 * tet + rest->corners[3]] < 0 ? 1.5 : LEAST_FACE;
}

cz_sheet_tet *cz_find_sheet(const cz_fem_body *body) {
    const int count = body->mesh.tets.count;
    cz_sheet_tet *tets = cz_new(cz_sheet_tet, count);
    double flatness = 0;
    for (int tet = 0; tet < count; tet++) {
        flatness += find_director(body, tet, tets[tet].corners) / count;
        describe(body, tet, &tets[tet]);
    }
    if (flatness < FLAT)
        return tets;
    free(tets);
    return NULL;
}

double cz_sheet_stiffness_bound(const cz_fem_body *body, int tet) {
    const cz_sheet_tet *rest = &body->sheet[tet];
    const cz_material *material = cz_fem_material(body, tet);
    // The sum of grad N grad N^T over the three corners of the plane.
    const double a = 1 / rest->first, b = rest->skew / (rest->first * rest->rise),
                 c = 1 / rest->rise, xx = 2 * a * a, yy = cz_square(b - c) + b * b + c * c,
                 xy = a * (c - 2 * b), largest = (xx + yy) / 2 + hypot((xx - yy) / 2, xy);
    const double across = 2 / cz_square(rest->edge);
    return 4 * cz_fem_tet_volume(body, tet) * material->mu *
           (CZ_DIRECTOR_SHEAR * (largest * cz_square(rest->thickness / rest->edge) + across) +
            cz_max(2 * rest->face *
                       (largest + cz_max(0, cz_material_thinning(material)) * (xx + yy)),
                   STRETCH * (1 + CRUSHING / cz_square(rest->lean[2])) * across));
}

// The strains of a tet: of its face in xx, yy and xy, then the director's two shears and stretch.
enum { XX, YY, XY, SHEAR_X, SHEAR_Y, LENGTH, STRAINS };

// Moves what passes the yield stress into the plastic strain, and leaves the elastic strain.
static void flow(cz_large_tets *tets, int lane, double thinning, double flatness,
                 double strains[STRAINS]) {
    double(*plastic)[CZ_LANES] = tets->plastic_strain;
    // The hinges' share of the plastic strain is kept as the strain that it gives a side.
    for (int i = XX; i <= SHEAR_Y; i++)
        strains[i] -= plastic[i][lane] / (i <= XY ? 1 : flatness);
    const double flowed =
        sqrt(2 * (cz_square(plastic[XX][lane]) + cz_square(plastic[YY][lane]) +
                  plastic[XX][lane] * plastic[YY][lane] + cz_square(plastic[XY][lane])));
    tets->furthest_flow[lane] = flowed;
    const double yield =
        sqrt(6.0) * tets->yield_strain[lane] * (1 + tets->hardening[lane] * flowed); // over mu
    const double shift = thinning * (strains[XX] + strains[YY]), x = strains[XX] + shift,
                 y = strains[YY] + shift;
    const double loads[2] = {4 * (x * x - x * y + y * y + 3 * cz_square(strains[XY])),
                             cz_square(CZ_DIRECTOR_SHEAR * flatness / CZ_DIRECTOR_HINGE) *
                                 (cz_square(strains[SHEAR_X]) + cz_square(strains[SHEAR_Y]))};
    for (int part = flowed < tets->plastic_limit[lane] ? 0 : 1; part < 2; part++) {
        if (loads[part] <= yield * yield)
            continue;
        const double kept = yield / sqrt(loads[part]);
        for (int i = part ? SHEAR_X : XX; i <= (part ? SHEAR_Y : XY); i++) {
            plastic[i][lane] += (1 - kept) * strains[i] * (part ? flatness : 1);
            strains[i] *= kept;
        }
    }
}

static void store_tensor(double (*rows)[CZ_LANES], int lane, const cz_sheet_tet *rest,
                         const double parts[3], double factor) {
    cz_sym3 tensor = cz_sym3_add_outer((cz_sym3){0}, rest->axes[0], factor * parts[XX]);
    tensor = cz_sym3_add_outer(tensor, rest->axes[1], factor * parts[YY]);
    tensor = cz_sym3_add_pair(tensor, rest->axes[0], cz_scale(rest->axes[1], factor * parts[XY]));
    const double entries[6] = {tensor.xx, tensor.yy, tensor.zz, tensor.xy, tensor.yz, tensor.zx};
    for (int i = 0; i < 6; i++)
        rows[i][lane] = entries[i];
}

static double largest_of(const double parts[3]) {
    return (parts[XX] + parts[YY]) / 2 +
           sqrt(cz_square((parts[XX] - parts[YY]) / 2) + cz_square(parts[XY]));
}

// A sheet tears where it has thinned as much as a bar at its `tear_strain`, and still yields in
// tension. A fold stretches one side and squeezes the other, and a crushed wall thickens. Returns
// the failure stress times the volume.
static double gauge(const cz_fem_body *body, int tet, const double total[STRAINS],
                    const double stresses[STRAINS], double area) {
    const cz_sheet_tet *rest = &body->sheet[tet];
    cz_large_gauges *gauges = &body->large->gauges[tet / CZ_LANES];
    cz_large_tets *tets = &body->large->tets[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    const double pull = cz_max(0, largest_of(stresses)),
                 yield = sqrt(6.0) * tets->mu[lane] * tets->yield_strain[lane],
                 stretch = sqrt(1 + 2 * largest_of(total)) - 1,
                 thinned = cz_clamp(area * area - 1, 0, stretch),
                 elongation = (thinned + tets->old_elongation[lane] * (1 + thinned)) *
                              cz_min(1, 2 * pull / yield);
    tets->damage[lane] = thinned;
    const double by_stress = gauges->cracks[lane] * pull,
                 by_strain = gauges->tears[lane] * elongation,
                 failure = rest->face * cz_max(by_stress, by_strain);
    store_tensor(gauges->stress, lane, rest, stresses, 1);
    store_tensor(gauges->failure_stress, lane, rest, by_stress > by_strain ? stresses : total,
                 failure > 0 ? failure / largest_of(by_stress > by_strain ? stresses : total) : 0);
    gauges->stiffening[lane] = cz_max(1, 1 + 2 * cz_max(largest_of(total), total[LENGTH]));
    if (rest->face > LEAST_FACE) {
        gauges->peak_stress[lane] = cz_max(gauges->peak_stress[lane], pull);
        body->peak_strains[tet] = cz_max(body->peak_strains[tet], stretch);
        body->peak_stresses[tet] = cz_max(body->peak_stresses[tet], failure / rest->face);
    }
    return failure * cz_fem_tet_volume(body, tet);
}

static void add_tet(const cz_large_job *job, int tet) {
    const cz_fem_body *body = job->body;
    const cz_sheet_tet *rest = &body->sheet[tet];
    const cz_material *material = cz_fem_material(body, tet);
    cz_tet_block *block = &body->blocks[tet / CZ_LANES];
    cz_large_tets *tets = &body->large->tets[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    cz_vec3 at[4];
    for (int k = 0; k < 4; k++)
        at[k] =
            cz_add(cz_tetmesh_point(&body->mesh, tet, rest->corners[k]),
                   body->displacements[cz_fem_node_at(body, 4 * tet + rest->corners[k])].vector);
    const double per_first = 1 / rest->first, per_rise = 1 / rest->rise,
                 per_thickness = 1 / rest->thickness;
    const cz_vec3 x = cz_scale(cz_sub(at[1], at[0]), per_first),
                  y = cz_scale(cz_add_scaled(cz_sub(at[2], at[0]), x, -rest->skew), per_rise),
                  director = cz_scale(cz_sub(at[3], at[0]), per_thickness), normal = cz_cross(x, y);
    const double total[STRAINS] = {(cz_dot(x, x) - 1) / 2,
                                   (cz_dot(y, y) - 1) / 2,
                                   cz_dot(x, y) / 2,
                                   cz_dot(x, director) - rest->lean[0],
                                   cz_dot(y, director) - rest->lean[1],
                                   (cz_dot(director, director) - 1) / 2};
    const double flatness = rest->thickness / rest->edge, thinning = cz_material_thinning(material),
                 mu = tets->mu[lane], core = mu * flatness * flatness,
                 lag = job->rate * tets->psi[lane] / mu;
    double elastic[STRAINS], lagged[STRAINS];
    memcpy(elastic, total, sizeof total);
    flow(tets, lane, thinning, flatness, elastic);
    for (int i = 0; i < STRAINS; i++) {
        lagged[i] = elastic[i] + lag * (elastic[i] - block->strain[i][lane]);
        block->strain[i][lane] = elastic[i];
    }
    const double shift = thinning * (lagged[XX] + lagged[YY]);
    const double s[STRAINS] = {2 * mu * (lagged[XX] + shift),
                               2 * mu * (lagged[YY] + shift),
                               2 * mu * lagged[XY],
                               CZ_DIRECTOR_SHEAR * core * lagged[SHEAR_X],
                               CZ_DIRECTOR_SHEAR * core * lagged[SHEAR_Y],
                               STRETCH * core * lagged[LENGTH]};
    const double crushed = cz_min(0, cz_dot(normal, director) / rest->lean[2] - CRUSHED),
                 crushing = CRUSHING * STRETCH * core * crushed / rest->lean[2];
    // The slopes of the energy by x, y and the director.
    cz_vec3 by_x = cz_scale(cz_add_scaled(cz_scale(x, s[XX]), y, s[XY]), rest->face),
            by_y = cz_scale(cz_add_scaled(cz_scale(y, s[YY]), x, s[XY]), rest->face),
            by_director = cz_add_scaled(cz_add_scaled(cz_scale(director, s[LENGTH]), x, s[SHEAR_X]),
                                        y, s[SHEAR_Y]);
    by_x = cz_add_scaled(by_x, director, s[SHEAR_X]);
    by_y = cz_add_scaled(by_y, director, s[SHEAR_Y]);
    if (crushed < 0) {
        by_x = cz_add_scaled(by_x, cz_cross(y, director), crushing);
        by_y = cz_add_scaled(by_y, cz_cross(director, x), crushing);
        by_director = cz_add_scaled(by_director, normal, crushing);
    }
    const double volume = block->volume[lane];
    cz_vec3 forces[4] = {
        {0, 0, 0},
        cz_scale(cz_add_scaled(by_x, by_y, -rest->skew * per_rise), -volume * per_first),
        cz_scale(by_y, -volume * per_rise),
        cz_scale(by_director, -volume * per_thickness)};
    forces[0] = cz_negate(cz_add(forces[1], cz_add(forces[2], forces[3])));
    double tension = 0;
    if (job->measure) {
        tension = gauge(body, tet, total, s, cz_length(normal));
        body->large->gauges[tet / CZ_LANES].energy[lane] =
            rest->face * mu *
                (cz_square(elastic[XX]) + cz_square(elastic[YY]) + 2 * cz_square(elastic[XY]) +
                 thinning * cz_square(elastic[XX] + elastic[YY])) +
            core / 2 *
                (CZ_DIRECTOR_SHEAR * (cz_square(elastic[SHEAR_X]) + cz_square(elastic[SHEAR_Y])) +
                 STRETCH * (cz_square(elastic[LENGTH]) + CRUSHING * crushed * crushed));
    }
    for (int k = 0; k < 4; k++) {
        cz_padded *slot = &body->forces[block->slot_offsets[rest->corners[k]][lane] / CZ_LANES];
        slot->vector = cz_add(slot->vector, forces[k]);
        slot->extra += tension;
    }
}

static void add_patches(void *context, int begin, int end) {
    const cz_large_job *job = context;
    for (int tet = begin * CZ_PATCH_TETS;
         tet < cz_min_int(end * CZ_PATCH_TETS, job->body->mesh.tets.count); tet++)
        add_tet(job, tet);
}

void cz_sheet_add_forces(cz_large_job *job) {
    cz_parallel_for((job->body->mesh.tets.count + CZ_PATCH_TETS - 1) / CZ_PATCH_TETS, 1,
                    add_patches, job);
}

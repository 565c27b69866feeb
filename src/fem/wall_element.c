#include "fem/wall_element.h"

#include "fem/element.h"
#include "fem/grain.h"
#include "material/tuning.h"
#include "math/eigen.h"

// The core's modulus across the wall, over 2 mu, is this times the fourth power of the thickness
// over the edge.
static const double CORE_STRETCH = 0.75;
// Bending squeezes a curved wall, unless it is a sphere, and a soft core would give. So the latter
// modulus rises with the wall's turn times its edge over its thickness. It is fitted to tubes.
static const double ARCH_STIFFENING = 3.5;
// A tet with no sheet keeps this share of its stiffness along the wall, and this weight at its
// nodes. A crack may leave a node with no other.
static const double LEAST_MEMBRANE = 0.01, LEAST_GAUGE = 1e-3;

static void load_lane(cz_wall_block *block, int lane, const cz_wall *wall, double volume) {
    const double height = wall->thickness / wall->edge, flatness = height * cz_min(1, height);
    const double arch = 1 + ARCH_STIFFENING * wall->turn * wall->edge / wall->thickness,
                 soft = cz_min(arch * CORE_STRETCH * cz_square(flatness), flatness);
    block->share[lane] = wall->share;
    block->edge[lane] = wall->edge;
    block->thickness[lane] = wall->thickness;
    block->shear[lane] = wall->share * CZ_CORE_SHEAR * flatness;
    block->soft[lane] = wall->share * soft;
    block->hard[lane] = wall->share * (flatness - soft);
    block->own[lane] = wall->apex < 0 ? wall->share * LEAST_MEMBRANE : wall->volume / volume;
    block->sheet[lane] = wall->apex < 0 ? 0 : wall->share;
    for (int k = 0; k < 4; k++)
        block->gauges[k][lane] =
            1 - wall->share +
            (wall->apex < 0 || wall->apex == k ? LEAST_GAUGE : 4 * wall->volume / (3 * volume));
}

static void load_slab_lane(cz_wall_block *block, int lane, const cz_wall *wall) {
    block->own[lane] = wall->stiffening;
    for (int k = 0; k < 4; k++)
        block->gauges[k][lane] += k == wall->apex ? 0 : wall->gauge;
}

cz_wall_state *cz_wall_state_create(const cz_fem_body *body, const cz_wall *walls) {
    const int count = body->mesh.tets.count;
    cz_wall_state *state = cz_new(cz_wall_state, 1);
    state->block_count = (count + CZ_LANES - 1) / CZ_LANES;
    state->blocks = cz_enlarge_aligned(NULL, 0, state->block_count, sizeof *state->blocks);
    state->in_wall = cz_new(bool, state->block_count);
    state->membranes =
        cz_enlarge_aligned(NULL, 0, CZ_WALL_ROOM * state->block_count, sizeof *state->membranes);
    state->node_count = body->mesh.nodes.count;
    int *tets = cz_fem_tets_by_source(body);
    for (int tet = 0; tet < CZ_LANES * state->block_count; tet++) {
        cz_wall_block *block = &state->blocks[tet / CZ_LANES];
        const int lane = tet % CZ_LANES;
        for (int k = 0; k < 4; k++)
            block->gauges[k][lane] = 1;
        for (int i = 0; i < CZ_WALL_LINKS; i++)
            block->partners[i][lane] = tet;
        const double volume = cz_fem_tet_volume(body, tet);
        const cz_wall *wall = volume > 0 ? &walls[body->source_tets[tet]] : NULL;
        // Remeshing would leave holes in a slab's membranes.
        if (!wall || cz_wall_is_plain(wall) || (wall->share == 0 && !body->field.keeps_tets))
            continue;
        for (int axis = 0; axis < 3; axis++)
            block->normal[axis][lane] = cz_axis(wall->normal, axis);
        if (wall->share > 0)
            load_lane(block, lane, wall, volume);
        else
            load_slab_lane(block, lane, wall);
        state->in_wall[tet / CZ_LANES] = true;
        for (int i = 0; i < CZ_WALL_LINKS; i++) {
            if (wall->partners[i] < 0 ||
                cz_fem_material(body, tets[wall->partners[i]]) != cz_fem_material(body, tet))
                continue;
            block->partners[i][lane] = tets[wall->partners[i]];
            block->links[i][lane] = (1 - CZ_WALL_BENDING) * wall->overlaps[i] / (2 * volume);
            block->own[lane] -= block->links[i][lane];
        }
    }
    free(tets);
    return state;
}

void cz_wall_state_destroy(cz_wall_state *state) {
    if (!state)
        return;
    free(state->blocks);
    free(state->in_wall);
    free(state->membranes);
    free(state);
}

static bool share_a_node(const cz_fem_body *body, int a, int b) {
    for (int i = 0; i < 16; i++)
        if (cz_fem_node_at(body, 4 * a + i / 4) == cz_fem_node_at(body, 4 * b + i % 4))
            return true;
    return false;
}

// The energy of their mean strain goes, so that none is gained.
static void unlink_from(cz_wall_state *state, int tet, int partner) {
    cz_wall_block *block = &state->blocks[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    for (int i = 0; i < CZ_WALL_LINKS; i++)
        if (block->partners[i][lane] == partner) {
            block->own[lane] -= block->links[i][lane];
            block->links[i][lane] = 0;
            block->partners[i][lane] = tet;
        }
}

void cz_walls_follow_cracks(cz_fem_body *body) {
    cz_wall_state *state = body->walls;
    for (int node = state->node_count; node < body->nodes.count; node++) {
        const cz_int_array *star = cz_fem_star(body, body->nodes.data[node].site);
        for (int i = 0; i < CZ_WALL_LINKS * star->count; i++) {
            const int tet = star->data[i / CZ_WALL_LINKS] / 4;
            const cz_wall_block *block = cz_wall_block_at(body, tet / CZ_LANES);
            if (!block)
                continue;
            const int partner = block->partners[i % CZ_WALL_LINKS][tet % CZ_LANES];
            if (!share_a_node(body, tet, partner)) {
                unlink_from(state, tet, partner);
                unlink_from(state, partner, tet);
            }
        }
    }
    state->node_count = body->nodes.count;
}

static const cz_wall_block *block_of(const cz_fem_body *body, int tet) {
    return &body->walls->blocks[tet / CZ_LANES];
}

cz_vec3 cz_fem_wall_normal(const cz_fem_body *body, int tet) {
    const double(*normal)[CZ_LANES] = block_of(body, tet)->normal;
    const int lane = tet % CZ_LANES;
    return (cz_vec3){normal[0][lane], normal[1][lane], normal[2][lane]};
}

double cz_fem_wall_thickness(const cz_fem_body *body, int tet) {
    return block_of(body, tet)->thickness[tet % CZ_LANES];
}

// A strain in its three parts, for the tet's normal.
typedef struct split_strain {
    cz_vec3 normal;
    cz_sym3 membrane;
    cz_vec3 shear;
    double stretch;
} split_strain;

static split_strain split(const cz_fem_body *body, int tet, cz_sym3 strain) {
    const cz_vec3 n = cz_fem_wall_normal(body, tet), across = cz_sym3_apply(strain, n);
    const double stretch = cz_dot(across, n);
    return (split_strain){n, cz_sym3_add_pair(strain, n, cz_sub(cz_scale(n, stretch / 2), across)),
                          cz_add_scaled(across, n, -stretch), stretch};
}

static cz_sym3 plane_strain(const cz_fem_body *body, int tet, const split_strain *parts) {
    return cz_sym3_add_outer(parts->membrane, parts->normal,
                             -cz_material_thinning(cz_fem_material(body, tet)) *
                                 cz_sym3_trace(parts->membrane));
}

cz_sym3 cz_wall_surface_strain(const cz_fem_body *body, int tet, cz_sym3 strain) {
    const split_strain parts = split(body, tet, strain);
    return cz_sym3_add_scaled((cz_sym3){0}, plane_strain(body, tet, &parts),
                              block_of(body, tet)->sheet[tet % CZ_LANES]);
}

cz_sym3 cz_wall_response(const cz_fem_body *body, int tet, cz_sym3 strain) {
    const cz_wall_block *block = block_of(body, tet);
    const cz_material *material = cz_fem_material(body, tet);
    const int lane = tet % CZ_LANES;
    const split_strain parts = split(body, tet, strain);
    const cz_vec3 core = cz_add_scaled(cz_scale(parts.shear, block->shear[lane]), parts.normal,
                                       block->soft[lane] * parts.stretch / 2);
    return cz_sym3_add_scaled(
        cz_sym3_add_pair((cz_sym3){0}, parts.normal, cz_scale(core, 2 * material->mu)),
        cz_hooke(material, plane_strain(body, tet, &parts)), block->own[lane]);
}

static double sheet_weight(const cz_wall_block *block, int lane) {
    double weight = block->own[lane];
    for (int i = 0; i < CZ_WALL_LINKS; i++)
        weight += block->links[i][lane];
    return weight;
}

double cz_wall_energy(const cz_fem_body *body, int tet) {
    const cz_wall_block *block = block_of(body, tet);
    const cz_material *material = cz_fem_material(body, tet);
    const int lane = tet % CZ_LANES;
    const split_strain parts = split(body, tet, cz_fem_strain(body, tet));
    cz_sym3 mix = cz_sym3_add_scaled((cz_sym3){0}, parts.membrane, block->own[lane]);
    for (int i = 0; i < CZ_WALL_LINKS; i++) {
        const int other = block->partners[i][lane];
        mix = cz_sym3_add_scaled(mix, split(body, other, cz_fem_strain(body, other)).membrane,
                                 block->links[i][lane]);
    }
    const double trace = cz_sym3_trace(parts.membrane),
                 swelling = CZ_WALL_SWELLING_LINK * cz_sym3_trace(mix) +
                            (1 - CZ_WALL_SWELLING_LINK) * sheet_weight(block, lane) * trace;
    return cz_fem_tet_volume(body, tet) * material->mu *
           (cz_sym3_contract(mix, parts.membrane) +
            cz_material_thinning(material) * swelling * trace +
            2 * block->shear[lane] * cz_length_squared(parts.shear) +
            block->soft[lane] * cz_square(parts.stretch) +
            block->hard[lane] * cz_square(cz_max(0, fabs(parts.stretch) - CZ_WALL_PLAY)));
}

// The sheet resists only motion along the wall, and the core's stretch only motion across it. The
// core's shear couples the two, as in a matrix of two by two. No move of the apex strains the
// sheet.
void cz_wall_stiffness_bounds(const cz_fem_body *body, int tet, double corners[4]) {
    const cz_wall_block *block = block_of(body, tet);
    const cz_material *material = cz_fem_material(body, tet);
    const int lane = tet % CZ_LANES;
    cz_sym3 g = {0};
    double reaches[4]; // the trace of each corner's part of it, along the wall
    for (int k = 0; k < 4; k++) {
        const cz_sym3 own = cz_fem_soften(
            body, tet,
            cz_sym3_add_outer((cz_sym3){0}, cz_fem_weighted_gradient(body, 4 * tet + k),
                              1 / cz_fem_tet_volume(body, tet)));
        reaches[k] = cz_sym3_trace(split(body, tet, own).membrane);
        g = cz_sym3_add_scaled(g, own, 1);
    }
    const split_strain parts = split(body, tet, g);
    const double along = cz_sym3_largest_eigenvalue(parts.membrane),
                 trace = cz_sym3_trace(parts.membrane),
                 sheet = cz_max(0, sheet_weight(block, lane)) *
                         (along + cz_max(0, cz_material_thinning(material)) * trace),
                 stretch = (block->soft[lane] + block->hard[lane]) * parts.stretch;
    const double tilt = block->shear[lane] * along / 2,
                 slide = block->shear[lane] * parts.stretch / 2, across = stretch + tilt,
                 within = sheet + slide,
                 most = (across + within) / 2 + sqrt(cz_square(across - within) / 4 + tilt * slide);
    for (int k = 0; k < 4; k++)
        corners[k] +=
            2 * material->mu * (reaches[k] > 1e-12 * trace ? most : cz_max(stretch, most - sheet));
}

bool cz_fem_is_on_a_face(const cz_fem_body *body, int site) {
    const cz_int_array *star = cz_fem_star(body, site);
    for (const int *corner = star->data; corner < star->data + star->count; corner++)
        if (cz_fem_gauged_volume(body, *corner) != cz_fem_tet_volume(body, *corner / 4))
            return true;
    return false;
}

bool cz_fem_is_in_a_wall(const cz_fem_body *body, int site) {
    const cz_int_array *star = cz_fem_star(body, site);
    for (int i = 0; i < star->count; i++)
        if (cz_fem_wall_share(body, star->data[i] / 4) > 0)
            return true;
    return false;
}

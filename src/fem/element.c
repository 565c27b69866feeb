#include "fem/element.h"

#include "fem/grain.h"
#include "fem/large.h"
#include "fem/sheet.h"
#include "fem/single.h"
#include "fem/wall_element.h"

void cz_fem_set_rest_shape(cz_fem_body *body, int tet) {
    const cz_tetmesh *mesh = &body->mesh;
    const cz_vec3 origin = cz_tetmesh_point(mesh, tet, 0);
    const cz_mat3 edges = {cz_sub(cz_tetmesh_point(mesh, tet, 1), origin),
                           cz_sub(cz_tetmesh_point(mesh, tet, 2), origin),
                           cz_sub(cz_tetmesh_point(mesh, tet, 3), origin)};
    const cz_mat3 gradients = cz_mat3_transpose(cz_mat3_inverse(edges));
    cz_tet_block *block = &body->blocks[tet / CZ_LANES];
    for (int axis = 0; axis < 3; axis++) {
        block->gradients[0][axis][tet % CZ_LANES] = cz_axis(gradients.x, axis);
        block->gradients[1][axis][tet % CZ_LANES] = cz_axis(gradients.y, axis);
        block->gradients[2][axis][tet % CZ_LANES] = cz_axis(gradients.z, axis);
    }
    block->volume[tet % CZ_LANES] = cz_max(0, cz_mat3_determinant(edges) / 6);
}

cz_vec3 cz_fem_weighted_gradient(const cz_fem_body *body, int corner) {
    const cz_tet_block *block = &body->blocks[corner / 4 / CZ_LANES];
    const int lane = corner / 4 % CZ_LANES, k = corner % 4;
    double gradient[3];
    for (int axis = 0; axis < 3; axis++)
        gradient[axis] = k > 0
                             ? block->gradients[k - 1][axis][lane]
                             : -(block->gradients[0][axis][lane] + block->gradients[1][axis][lane] +
                                 block->gradients[2][axis][lane]);
    return cz_scale(cz_v3(gradient[0], gradient[1], gradient[2]), block->volume[lane]);
}

cz_sym3 cz_fem_strain(const cz_fem_body *body, int tet) {
    if (body->single) {
        const cz_single_tets *block = &body->single->tets[tet / CZ_SINGLE_LANES];
        const int lane = tet % CZ_SINGLE_LANES;
        return (cz_sym3){block->strain[0][lane], block->strain[1][lane], block->strain[2][lane],
                         block->strain[3][lane], block->strain[4][lane], block->strain[5][lane]};
    }
    const cz_tet_block *block = &body->blocks[tet / CZ_LANES];
    const int lane = tet % CZ_LANES;
    return (cz_sym3){block->strain[0][lane], block->strain[1][lane], block->strain[2][lane],
                     block->strain[3][lane], block->strain[4][lane], block->strain[5][lane]};
}

// Stores the Green strain that the tet had `ago` seconds before now.
static void store_strain(cz_fem_body *body, int tet, double ago) {
    const double volume = cz_fem_tet_volume(body, tet);
    cz_mat3 h = {0};
    for (int corner = 4 * tet; volume > 0 && corner < 4 * tet + 4; corner++) {
        const int node = cz_fem_node_at(body, corner);
        const cz_vec3 displacement =
            cz_add_scaled(body->displacements[node].vector, body->velocities[node].vector, -ago);
        h = cz_mat3_add(h, cz_outer(displacement,
                                    cz_scale(cz_fem_weighted_gradient(body, corner), 1 / volume)));
    }
    const cz_sym3 twice = cz_fem_soften(
        body, tet,
        (cz_sym3){2 * h.x.x + cz_dot(h.x, h.x), 2 * h.y.y + cz_dot(h.y, h.y),
                  2 * h.z.z + cz_dot(h.z, h.z), h.x.y + h.y.x + cz_dot(h.x, h.y),
                  h.y.z + h.z.y + cz_dot(h.y, h.z), h.z.x + h.x.z + cz_dot(h.z, h.x)});
    const double parts[6] = {twice.xx, twice.yy, twice.zz, twice.xy, twice.yz, twice.zx};
    for (int i = 0; i < 6; i++)
        body->blocks[tet / CZ_LANES].strain[i][tet % CZ_LANES] = parts[i] / 2;
    for (int i = 0; body->single && i < 6; i++)
        body->single->tets[tet / CZ_SINGLE_LANES].strain[i][tet % CZ_SINGLE_LANES] =
            (float)(parts[i] / 2);
}

void cz_fem_inherit_state(cz_fem_body *body, int tet, int parent) {
    body->peak_stresses[tet] = body->peak_stresses[parent];
    body->peak_strains[tet] = body->peak_strains[parent];
    if (body->large)
        cz_large_inherit(body, tet, parent);
    if (body->field.element != CZ_DUCTILE) // which stores its elastic strain, and hands that on
        store_strain(body, tet, body->time_step);
}

void cz_fem_reset_strain(cz_fem_body *body) {
    if (body->large)
        cz_large_reset(body);
    else
        for (int t = 0; t < body->mesh.tets.count; t++)
            store_strain(body, t, 0);
}

cz_sym3 cz_fem_response(const cz_fem_body *body, int tet, cz_sym3 strain) {
    const double share = cz_fem_wall_share(body, tet);
    strain = cz_fem_soften(body, tet, strain);
    return cz_fem_soften(
        body, tet,
        cz_sym3_add_scaled(cz_fem_has_membrane(body, tet) ? cz_wall_response(body, tet, strain)
                                                          : (cz_sym3){0},
                           cz_hooke(cz_fem_material(body, tet), strain), 1 - share));
}

double cz_fem_tet_edge(const cz_fem_body *body, int tet) {
    if (body->sheet)
        return body->sheet[tet].edge;
    const double share = cz_fem_wall_share(body, tet);
    return (1 - share) * cz_edge_for_volume(cz_fem_tet_volume(body, tet)) +
           (share > 0 ? share * body->walls->blocks[tet / CZ_LANES].edge[tet % CZ_LANES] : 0);
}

// In the stretched space, if there is a grain.
static cz_sym3 stiff_stress(const cz_fem_body *body, int tet) {
    cz_sym3 strain = cz_fem_strain(body, tet);
    const double share = cz_fem_wall_share(body, tet);
    if (share > 0)
        strain = cz_sym3_add_scaled(cz_wall_surface_strain(body, tet, strain), strain, 1 - share);
    return cz_hooke(cz_fem_material(body, tet), strain);
}

cz_sym3 cz_fem_stress(const cz_fem_body *body, int tet) {
    return body->large ? cz_large_stress(body, tet)
                       : cz_fem_soften(body, tet, stiff_stress(body, tet));
}

double cz_fem_elastic_energy(const cz_fem_body *body) {
    if (body->large)
        return cz_large_energy(body);
    double energy = 0;
    for (int t = 0; t < body->mesh.tets.count; t++) {
        const cz_sym3 strain = cz_fem_strain(body, t);
        const double share = cz_fem_wall_share(body, t);
        energy += (1 - share) * cz_fem_tet_volume(body, t) *
                  cz_sym3_contract(cz_hooke(cz_fem_material(body, t), strain), strain) / 2;
        energy += cz_fem_has_membrane(body, t) ? cz_wall_energy(body, t) : 0;
    }
    return energy;
}

cz_sym3 cz_fem_failure_stress(const cz_fem_body *body, int tet) {
    return body->large ? cz_large_failure_stress(body, tet)
                       : cz_fem_weigh_by_grain(body, tet, stiff_stress(body, tet));
}

cz_sym3 cz_fem_node_stress(const cz_fem_body *body, int node) {
    const cz_int_array *star = cz_fem_star(body, body->nodes.data[node].site);
    cz_sym3 mean = {0};
    for (const int *corner = star->data; corner < star->data + star->count; corner++)
        if (cz_fem_node_at(body, *corner) == node)
            mean = cz_sym3_add_scaled(mean, cz_fem_failure_stress(body, *corner / 4),
                                      cz_fem_gauged_volume(body, *corner) /
                                          body->nodes.data[node].gauged_volume);
    return mean;
}

double cz_fem_strength(const cz_fem_body *body, int tet) {
    return cz_material_strength(cz_fem_material(body, tet)) * cz_fem_strength_factor(body, tet);
}

cz_vec3 cz_fem_deform(const cz_fem_body *body, int tet, cz_vec3 vector) {
    const double volume = cz_fem_tet_volume(body, tet);
    cz_vec3 result = vector;
    for (int corner = 4 * tet; volume > 0 && corner < 4 * tet + 4; corner++)
        result = cz_add_scaled(result, body->displacements[cz_fem_node_at(body, corner)].vector,
                               cz_dot(cz_fem_weighted_gradient(body, corner), vector) / volume);
    return result;
}

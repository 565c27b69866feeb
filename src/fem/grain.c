#include "fem/grain.h"

// A wall's core, being soft, adds less to its bending along the grain. Its sheets make up for that
// if up to this share of their overlap is left out. It is fitted to the sag of boards.
static const double CORE_LOSS = 0.07;
// Likewise a slab's false strains cost less, and it needs up to this share less of their cure.
static const double CURE_LOSS = 0.6;

// 1 along the grain, and the root of `factor` across it.
static cz_mat3 scaling(cz_vec3 grain, double factor) {
    const double across = sqrt(factor);
    return cz_mat3_add(cz_mat3_diagonal(across), cz_outer(grain, cz_scale(grain, 1 - across)));
}

// The scalar twin of cz_weigh_by_grain.
static cz_sym3 weigh(cz_sym3 tensor, cz_vec3 grain, double factor) {
    const cz_mat3 a = scaling(grain, factor);
    const cz_vec3 x = cz_sym3_apply(tensor, a.x), y = cz_sym3_apply(tensor, a.y),
                  z = cz_sym3_apply(tensor, a.z);
    return (cz_sym3){cz_dot(a.x, x), cz_dot(a.y, y), cz_dot(a.z, z),
                     cz_dot(a.x, y), cz_dot(a.y, z), cz_dot(a.z, x)};
}

cz_sym3 cz_fem_soften(const cz_fem_body *body, int tet, cz_sym3 tensor) {
    if (!cz_fem_is_orthotropic(body))
        return tensor;
    return weigh(tensor, body->field.grain, cz_material_softening(cz_fem_material(body, tet)));
}

cz_sym3 cz_fem_weigh_by_grain(const cz_fem_body *body, int tet, cz_sym3 stress) {
    if (!cz_fem_is_orthotropic(body))
        return stress;
    return weigh(stress, body->field.grain, cz_material_splitting(cz_fem_material(body, tet)));
}

// Each keeps its edge, and gets the thickness that makes it as flat as it is there, against
// an edge across the grain.
cz_wall *cz_fem_stretch_walls(const cz_fem_body *body, const cz_wall *walls) {
    cz_wall *stretched = cz_duplicate(walls, (size_t)body->mesh.tets.count, sizeof *walls);
    for (int tet = 0; cz_fem_is_orthotropic(body) && tet < body->mesh.tets.count; tet++) {
        cz_wall *wall = &stretched[body->source_tets[tet]];
        if (cz_wall_is_plain(wall))
            continue;
        const double softening = cz_material_softening(cz_fem_material(body, tet));
        const cz_vec3 normal = cz_mat3_apply(scaling(body->field.grain, softening), wall->normal);
        wall->normal = cz_normalize(normal);
        wall->thickness *= sqrt(softening) / cz_length(normal);
        wall->stiffening *= 1 - CURE_LOSS * (1 - softening);
        wall->gauge *= softening;
        for (int i = 0; i < CZ_WALL_LINKS; i++)
            wall->overlaps[i] *= 1 - CORE_LOSS * (1 - softening);
    }
    return stretched;
}

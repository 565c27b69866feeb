#include "world/strain.h"

#include "fem/element.h"

// A strain that takes under this share of the strength is less than the flaws vary by.
static const double NEGLIGIBLE = 0.05;
// However near it is to cracking, a fragment is not promoted for every touch.
static const double LEAST_RESERVE = 0.1;

static int source_corner(const cz_fem_body *body, int corner) {
    return 4 * body->source_tets[corner / 4] + corner % 4;
}

double cz_strain_approach(cz_world *world, const cz_promoted *promoted, cz_pose pose,
                          double nearness, double share) {
    cz_fragment *fragment = &world->fragments.data[promoted->fragment];
    cz_strain *strain = &fragment->strain;
    const cz_fem_body *body = &promoted->solid->body;
    if (body->mesh.tets.count != fragment->mesh.tets.count) // a tear has remeshed it
        return 0;
    const cz_pose back = cz_pose_inverse(pose);
    cz_resize(&strain->displacements, 4 * body->mesh.tets.count);
    double farthest = 0;
    for (int corner = 0; corner < strain->displacements.count; corner++) {
        const int source = source_corner(body, corner);
        const cz_vec3 wanted =
            cz_sub(cz_pose_apply(back, cz_fem_position(body, cz_fem_node_at(body, corner))),
                   cz_tetmesh_point(&fragment->mesh, source / 4, source % 4));
        cz_vec3 *displacement = &strain->displacements.data[source];
        farthest = cz_max(farthest, cz_distance_squared(wanted, *displacement));
        *displacement = cz_lerp(*displacement, wanted, share);
    }
    strain->nearness += share * (nearness - strain->nearness);
    strain->borne = 1;
    return share * sqrt(farthest);
}

cz_vec3 *cz_strain_positions(const cz_world *world, const cz_promoted *promoted) {
    const cz_strain *strain = &world->fragments.data[promoted->fragment].strain;
    const cz_fem_body *body = &promoted->solid->body;
    const cz_pose back = cz_pose_inverse(promoted->pose);
    cz_vec3 *positions = cz_new(cz_vec3, body->nodes.count);
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++) {
        const int node = cz_fem_node_at(body, corner);
        positions[node] = cz_pose_apply(back, cz_fem_rest_position(body, node));
        if (strain->displacements.count > 0)
            positions[node] = cz_add_scaled(positions[node],
                                            strain->displacements.data[source_corner(body, corner)],
                                            strain->borne);
    }
    return positions;
}

void cz_strain_preload(const cz_world *world, cz_promoted *promoted) {
    const cz_strain *strain = &world->fragments.data[promoted->fragment].strain;
    cz_fem_body *body = &promoted->solid->body;
    const bool bent = strain->surface.points.count > 0;
    if (!bent && (strain->borne * strain->nearness < NEGLIGIBLE || body->field.element != CZ_STIFF))
        return;
    cz_vec3 *positions = cz_strain_positions(world, promoted);
    for (int node = 0; node < body->nodes.count; node++) {
        body->displacements[node].vector = cz_sub(cz_pose_apply(promoted->pose, positions[node]),
                                                  cz_fem_rest_position(body, node));
        cz_push(&body->preload, body->displacements[node].vector);
    }
    free(positions);
    cz_fem_reset_strain(body);
    promoted->displaced = bent;
    promoted->solid->met_unbent = !bent;
    promoted->added_energy += cz_fem_elastic_energy(body);
}

double cz_strain_reserve(const cz_fragment *fragment) {
    const double nearness = fragment->strain.borne * fragment->strain.nearness;
    return nearness < NEGLIGIBLE ? 1 : cz_max(1 - nearness, LEAST_RESERVE);
}

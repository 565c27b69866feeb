#include "direct/shock.h"

#include "material/tuning.h"
#include "math/moments.h"

double *cz_shock_strengths(const cz_shock *shock, const cz_world *world, int id) {
    const cz_tetmesh *mesh = &world->fragments.data[id].mesh;
    const cz_pose pose = cz_world_pose(world, id);
    double *strengths = cz_new(double, mesh->tets.count);
    for (int t = 0; t < mesh->tets.count; t++)
        strengths[t] = shock->strength(shock, cz_pose_apply(pose, cz_tetmesh_tet_centre(mesh, t)));
    return strengths;
}

// Takes the rigid motion out of the kicks, and returns the energy that is left.
static double balance_kicks(const cz_fem_body *body, cz_vec3 origin, cz_vec3 *kicks) {
    cz_moments moments = {0};
    for (int node = 0; node < body->nodes.count; node++)
        moments = cz_moments_add(
            moments, cz_moments_of_point(body->nodes.data[node].mass,
                                         cz_sub(cz_fem_position(body, node), origin), kicks[node]));
    const cz_motion common = cz_moments_motion(&moments);
    double energy = 0;
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 arm = cz_sub(cz_fem_position(body, node), origin);
        kicks[node] = cz_sub(kicks[node], cz_motion_velocity_at(&common, arm));
        energy += body->nodes.data[node].mass * cz_length_squared(kicks[node]) / 2;
    }
    return energy;
}

void cz_shock_strike(const cz_shock *shock, cz_promoted *promoted) {
    cz_fem_body *body = &promoted->solid->body;
    cz_vec3 *kicks = cz_new(cz_vec3, body->nodes.count);
    double reached = 0, volume = 0;
    for (int node = 0; node < body->nodes.count; node++) {
        kicks[node] = shock->kick(shock, cz_fem_position(body, node));
        volume += body->nodes.data[node].volume;
        reached += cz_length_squared(kicks[node]) > 0 ? body->nodes.data[node].volume : 0;
    }
    double *least = &promoted->solid->failure.least_volume;
    *least = cz_min(*least, cz_max(*least * (reached / volume),
                                   CZ_LEAST_PIECE_TETS * volume / body->mesh.tets.count));
    const double energy = balance_kicks(body, shock->point, kicks);
    for (int node = 0; node < body->nodes.count; node++)
        body->velocities[node].vector = cz_add(body->velocities[node].vector, kicks[node]);
    promoted->added_energy += cz_min(energy, shock->energy);
    promoted->solid->failure.shocked = true;
    free(kicks);
}

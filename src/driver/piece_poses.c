// Each round turns what is left of a piece's displacement into a rigid motion, as if it were a
// velocity.
#include "driver/piece_poses.h"

enum { ROUNDS = 12 };
// A held node counts as this many free ones.
static const double HELD_WEIGHT = 1e4;

static double *weigh_nodes(const cz_solid *solid) {
    double *weights = cz_new(double, solid->body.nodes.count);
    for (int node = 0; node < solid->body.nodes.count; node++)
        weights[node] = 1;
    const cz_constraints *constraints = &solid->constraints;
    for (const cz_applied_constraint *one = constraints->list.data;
         one < constraints->list.data + constraints->list.count; one++)
        for (int i = 0; cz_length_squared(one->constraint.axes) == 3 && i < one->nodes.count; i++)
            if (one->nodes.data[i].held)
                weights[one->nodes.data[i].node] = HELD_WEIGHT;
    return weights;
}

cz_pose *cz_fit_piece_poses(const cz_solid *solid, const int *labels, int count) {
    const cz_fem_body *body = &solid->body;
    const cz_vec3 origin = cz_fem_position(body, 0);
    double *weights = weigh_nodes(solid);
    cz_pose *poses = cz_new(cz_pose, count);
    for (int i = 0; i < count; i++)
        poses[i] = CZ_POSE_IDENTITY;
    bool moved = true;
    for (int round = 0; moved && round < ROUNDS; round++) {
        cz_moments *sums = cz_new(cz_moments, count);
        for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++) {
            const int node = cz_fem_node_at(body, corner), label = labels[corner / 4];
            const cz_vec3 point = cz_pose_apply(poses[label], cz_fem_rest_position(body, node));
            sums[label] = cz_moments_add(
                sums[label], cz_moments_of_point(weights[node] * body->corner_masses[corner],
                                                 cz_sub(point, origin),
                                                 cz_sub(cz_fem_position(body, node), point)));
        }
        moved = false;
        for (int i = 0; i < count; i++) {
            if (sums[i].mass == 0)
                continue;
            const cz_motion left = cz_moments_motion(&sums[i]);
            const cz_vec3 centre = cz_add(origin, left.position);
            const cz_motion step = {.position = cz_add(centre, left.velocity),
                                    .rotation = cz_quat_from_vector(left.spin)};
            poses[i] = cz_pose_multiply(cz_motion_pose(&step, centre), poses[i]);
            moved |= cz_length(left.spin) > 1e-3;
        }
        free(sums);
    }
    free(weights);
    return poses;
}

void cz_solid_relax(cz_solid *solid) {
    cz_fem_body *body = &solid->body;
    for (int node = 0; solid->met_unbent && node < body->nodes.count; node++)
        body->displacements[node].vector =
            cz_sub(body->displacements[node].vector, cz_fem_preload(body, node));
    int *labels = cz_new(int, body->mesh.tets.count);
    cz_pose *poses =
        cz_fit_piece_poses(solid, labels, cz_cracks_label_pieces(&solid->cracks, labels));
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++) {
        const int node = cz_fem_node_at(body, corner);
        const cz_vec3 rest = cz_fem_rest_position(body, node);
        body->displacements[node].vector =
            cz_sub(cz_pose_apply(poses[labels[corner / 4]], rest), rest);
    }
    free(poses);
    free(labels);
}

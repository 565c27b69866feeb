#include "world/cracked_pane.h"

#include "driver/piece_poses.h"
#include "fem/element.h"
#include "skin/wall_sites.h"

// In tet edges: a tile takes the velocity of the nodes within this distance.
static const double NODE_REACH = 1.5;

// In the solid's coordinates.
static cz_vec3 first_crack_of(const cz_failure *failure) {
    if (failure->star && failure->star->count > 0)
        return failure->star->centre.place;
    for (int i = 0; failure->curves && i < failure->curves->curves.count; i++)
        if (failure->curves->curves.data[i].time >= 0)
            return cz_curve_place(&failure->curves->curves.data[i]);
    return failure->origin;
}

static cz_pose present_pose(const cz_promoted *promoted) {
    if (!promoted->displaced)
        return promoted->pose;
    int *labels = cz_new(int, promoted->solid->body.mesh.tets.count);
    cz_pose *moved = cz_fit_piece_poses(promoted->solid, labels, 1);
    const cz_pose pose = cz_pose_multiply(*moved, promoted->pose);
    free(moved);
    free(labels);
    return pose;
}

static double distance_to_node(const void *body, int node, cz_vec3 point) {
    return cz_distance_squared(cz_fem_rest_position(body, node), point);
}

static cz_vec3 velocity_at(const cz_fem_body *body, const cz_bvh *nodes, cz_vec3 point,
                           double reach, cz_int_array *found) {
    cz_bvh_query(nodes, cz_box_grow((cz_box){point, point}, reach), found);
    cz_vec3 sum = {0, 0, 0};
    double total = 0;
    for (const int *node = found->data; node < found->data + found->count; node++) {
        const double weight =
            body->nodes.data[*node].mass *
            cz_square(cz_max(0, cz_square(reach) - distance_to_node(body, *node, point)));
        sum = cz_add_scaled(sum, body->velocities[*node].vector, weight);
        total += weight;
    }
    return total > 0
               ? cz_scale(sum, 1 / total)
               : body->velocities[cz_bvh_nearest(nodes, point, INFINITY, distance_to_node, body)]
                     .vector;
}

static void set_in_motion(const cz_world *world, const cz_promoted *promoted,
                          cz_cracked_pane *pane) {
    const cz_fem_body *body = &promoted->solid->body;
    const cz_fragment *fragment = &world->fragments.data[promoted->fragment];
    const double density = fragment->rigid.mass / fragment->volume;
    cz_box *boxes = cz_new(cz_box, body->nodes.count);
    for (int node = 0; node < body->nodes.count; node++)
        boxes[node] = (cz_box){cz_fem_rest_position(body, node), cz_fem_rest_position(body, node)};
    cz_bvh nodes = cz_bvh_create(boxes, body->nodes.count);
    const double reach = NODE_REACH * sqrt(fragment->area / body->nodes.count);
    cz_int_array found = {0};
    for (int i = 0; i < pane->count; i++) {
        const cz_mass_properties *solid = &pane->tiles[i].solid;
        pane->pieces[i] = (cz_handover_piece){
            density * solid->volume,
            cz_mat3_scale(solid->inertia, density),
            {.position = cz_sub(cz_pose_apply(pane->pose, solid->centre), pane->origin),
             .rotation = pane->pose.rotation,
             .velocity = velocity_at(body, &nodes, cz_pose_apply(promoted->pose, solid->centre),
                                     reach, &found)}};
    }
    cz_array_free(&found);
    cz_bvh_free(&nodes);
    free(boxes);
}

// A shock may have any size in the finite elements, so its own energy sets that of the pieces.
static void balance(const cz_world *world, const cz_promoted *promoted, cz_cracked_pane *pane) {
    const cz_rigid_body *rigid = &world->fragments.data[promoted->fragment].rigid;
    const cz_moments nodes = cz_fem_moments(&promoted->solid->body);
    cz_motion common = promoted->solid->failure.shocked ? pane->before : cz_moments_motion(&nodes);
    common.position = cz_v3(0, 0, 0);
    common.rotation = pane->pose.rotation;
    const cz_moments whole = cz_moments_of_body(rigid->mass, rigid->inertia, &common);
    if (promoted->solid->failure.shocked || promoted->solid->constraints.list.count == 0)
        cz_balance_pieces(pane->pieces, pane->count, whole.momentum, whole.angular_momentum,
                          promoted->solid->failure.shocked
                              ? cz_moments_energy(&whole) + promoted->added_energy
                              : INFINITY);
}

cz_cracked_pane cz_crack_pane(const cz_world *world, const cz_promoted *promoted, double spacing,
                              bool web) {
    const double start = cz_seconds();
    const int id = promoted->fragment;
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_cut_options options = cz_world_cut_options(world, id);
    cz_cracked_pane pane = {.blow = cz_pose_apply(cz_pose_inverse(promoted->pose),
                                                  first_crack_of(&promoted->solid->failure)),
                            .pose = present_pose(promoted)};
    pane.origin = cz_pose_apply(pane.pose, fragment->rigid.centre);
    const cz_moments nodes = cz_fem_moments(&promoted->solid->body);
    pane.before =
        cz_fragment_is_rigid(fragment) ? cz_world_motion(world, id) : cz_moments_motion(&nodes);
    cz_vec3_array sites = cz_scatter_wall_sites(
        &fragment->solid, &(cz_site_pattern){pane.blow, spacing, web, options.seed});
    pane.tiles =
        cz_cut_mosaic(&fragment->solid, &sites, CZ_SITE_REACH * spacing, options.uv_length);
    pane.count = sites.count;
    pane.pieces = cz_new(cz_handover_piece, pane.count);
    set_in_motion(world, promoted, &pane);
    balance(world, promoted, &pane);
    cz_array_free(&sites);
    world->report->skin_seconds += cz_seconds() - start;
    return pane;
}

void cz_cracked_pane_free(cz_cracked_pane *pane) {
    cz_tiles_free(pane->tiles, pane->count);
    free(pane->pieces);
}

int cz_constraint_at(const cz_world *world, int id, cz_vec3 rest_point) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    for (int i = 0; !fragment->hold.path && i < body->constraints.count; i++) {
        const cz_constraint *constraint = &body->constraints.data[i];
        if (cz_fragment_has_constraint(fragment, i) &&
            cz_constraint_holds(constraint, world->time) &&
            cz_length_squared(constraint->axes) == 3 &&
            cz_zone_contains(&constraint->zone, cz_pose_apply(fragment->hold.origin, rest_point)))
            return i;
    }
    return -1;
}

// How a rigid body shares its load among more than three supports is arbitrary, and would bend a
// slab that lies flat on the floor. So supports only keep the nodes out, and the solid finds its
// own shares. All other forces are taken as the rigid solver gives them.
#include "step/load_case.h"

#include "contact/obstacle_search.h"
#include "driver/statics.h"
#include "fem/peaks.h"
#include "geom/ray.h"
#include "material/tuning.h"
#include "step/cloth.h"
#include "world/strain.h"

// Nodes are looked for this many tet edges from a partner.
static const double REACH = 0.5;
// A partner lies below if its normal has this cosine to the vertical.
static const double BELOW = 0.5;
// A dent shows at this share of the plastic strain that tears.
static const double VISIBLE_FLOW = 0.01;
// The trial load has a bound of this many strengths. It settles the matter if it gives this many
// times the limit.
static const double TRIAL_BOUND = 3, SURELY = 1.3;

typedef struct load_case {
    const cz_world *world;
    cz_promoted promoted;
    cz_boundary boundary;
    cz_statics statics;
    cz_vec3 *forces; // by node
    cz_moments net;  // of all forces, as if they were momenta, about `origin`
    cz_vec3 origin;
} load_case;

bool cz_load_supports(const cz_world *world, const cz_load *load) {
    if (cz_world_is_immovable(world, load->partner))
        return true;
    const cz_vec3 down = cz_normalize(world->scene->gravity);
    return -load->sign * cz_dot(load->pair.contacts[0].normal, down) > BELOW;
}

typedef CZ_ARRAY(cz_support) support_array;

static int nearest_node(const cz_boundary *boundary, cz_vec3 point) {
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < boundary->nodes.count; i++) {
        const int node = boundary->nodes.data[i].node;
        const double squared = cz_distance_squared(cz_boundary_point(boundary, node), point);
        if (squared < least) {
            least = squared;
            nearest = node;
        }
    }
    return nearest;
}

// The nodes that touch the obstacle. The nearest must be within `most_gap`.
static support_array find_touching(const cz_boundary *boundary, const cz_obstacle *obstacle,
                                   double most_gap) {
    support_array near = {0};
    double least = most_gap;
    for (int i = 0; i < boundary->nodes.count; i++) {
        const int node = boundary->nodes.data[i].node;
        cz_shape_distance found;
        if (cz_obstacle_distance(obstacle, cz_boundary_point(boundary, node),
                                 REACH * boundary->edge, &found)) {
            cz_push(&near, (cz_support){node, found.normal, found.distance});
            least = cz_min(least, cz_max(0, found.distance));
        }
    }
    int kept = 0;
    for (int i = 0; i < near.count; i++)
        if (near.data[i].gap <= least + CZ_TOUCHING * boundary->edge)
            near.data[kept++] = (cz_support){near.data[i].node, near.data[i].normal, 0};
    near.count = kept;
    return near;
}

// The rigid solver stands for a whole face by a few points, so each reaches to the next.
static double spread_radius(const load_case *job, const cz_bearing *pair, int contact) {
    double nearest = INFINITY;
    for (int k = 0; k < pair->count; k++)
        if (k != contact && cz_length_squared(pair->forces[k]) > 0)
            nearest = cz_min(nearest,
                             cz_distance(pair->contacts[k].point, pair->contacts[contact].point));
    return cz_max(job->boundary.edge, isfinite(nearest) ? nearest / 2 : 0);
}

static double node_weight(const load_case *job, int node, cz_vec3 point, double radius) {
    const double squared = cz_distance_squared(cz_boundary_point(&job->boundary, node), point);
    return 1 / cz_square(1 + cz_square(squared / cz_square(radius)));
}

static void spread_force(load_case *job, const support_array *nodes, cz_vec3 point, double radius,
                         cz_vec3 force, bool supports) {
    const cz_fem_body *body = &job->boundary.solid->body;
    double total = 0;
    for (int i = 0; i < nodes->count; i++)
        total += node_weight(job, nodes->data[i].node, point, radius);
    for (const cz_support *at = nodes->data; at < nodes->data + nodes->count; at++) {
        const cz_vec3 share = cz_scale(force, node_weight(job, at->node, point, radius) / total);
        const cz_vec3 arm = cz_sub(cz_fem_rest_position(body, at->node), job->origin);
        job->net.momentum = cz_add(job->net.momentum, share);
        job->net.angular_momentum = cz_add(job->net.angular_momentum, cz_cross(arm, share));
        const double borne = supports ? cz_max(0, cz_dot(share, at->normal)) : 0;
        job->forces[at->node] =
            cz_add(job->forces[at->node], cz_add_scaled(share, at->normal, -borne));
    }
}

static void add_supports(load_case *job, const support_array *nodes) {
    for (int i = 0; i < nodes->count; i++)
        cz_push(&job->statics.supports, nodes->data[i]);
}

// The rigid solver's points of friction may pull against each other by any amount. So a support's
// friction is summed, and shared as its pressure is.
static cz_vec3 support_force(const cz_bearing *pair, int contact) {
    cz_vec3 friction = {0, 0, 0};
    double total = 0;
    for (int k = 0; k < pair->count; k++) {
        const double push = cz_dot(pair->forces[k], pair->contacts[k].normal);
        friction =
            cz_add(friction, cz_add_scaled(pair->forces[k], pair->contacts[k].normal, -push));
        total += push;
    }
    const cz_vec3 normal = pair->contacts[contact].normal;
    return total > 0 ? cz_scale(cz_add_scaled(normal, friction, 1 / total),
                                cz_dot(pair->forces[contact], normal))
                     : pair->forces[contact];
}

static void add_load(load_case *job, const cz_load *load, bool supports) {
    const cz_bearing *pair = &load->pair;
    cz_neighbours partner = {0};
    cz_neighbours_add(&partner, job->world, load->partner);
    support_array nodes =
        find_touching(&job->boundary, partner.obstacles.data, CZ_TOUCHING * job->boundary.edge);
    cz_neighbours_free(&partner);
    // A knife's edge or a ball can touch between nodes.
    for (int k = 0; k < pair->count; k++)
        if (cz_length_squared(pair->forces[k]) > 0)
            cz_push(&nodes, (cz_support){nearest_node(&job->boundary, pair->contacts[k].point),
                                         cz_scale(pair->contacts[k].normal, load->sign), 0});
    for (int k = 0; k < pair->count; k++)
        if (cz_length_squared(pair->forces[k]) > 0)
            spread_force(job, &nodes, pair->contacts[k].point, spread_radius(job, pair, k),
                         cz_scale(supports ? support_force(pair, k) : pair->forces[k], load->sign),
                         supports);
    if (supports)
        add_supports(job, &nodes);
    cz_array_free(&nodes);
}

// A soft blow acts where its line of action first meets the skin.
static cz_cloth_press press_of(const cz_surface *skin, cz_vec3 origin, const cz_soft_blow *blow) {
    const cz_vec3 along = cz_normalize(blow->force),
                  arm = cz_scale(cz_cross(along, blow->torque), 1 / cz_length(blow->force));
    const double back = cz_box_diagonal(cz_surface_bounds(skin));
    double distance = INFINITY;
    for (int t = 0; t < skin->triangles.count; t++)
        distance = cz_min(
            distance,
            cz_ray_distance(skin, t, cz_add_scaled(cz_add(origin, arm), along, -back), along));
    return (cz_cloth_press){cz_add_scaled(arm, along, isfinite(distance) ? distance - back : 0),
                            blow->force};
}

static void add_presses(load_case *job) {
    cz_cloth_press_array presses = cz_world_cloth_presses(job->world, job->promoted.fragment);
    const cz_soft_blow *blow = &job->world->fragments.data[job->promoted.fragment].soft_blow;
    if (cz_length_squared(blow->force) > 0)
        cz_push(&presses, press_of(&job->boundary.solid->skin, job->origin, blow));
    support_array nodes = {0};
    for (int i = 0; presses.count > 0 && i < job->boundary.nodes.count; i++)
        cz_push(&nodes, (cz_support){.node = job->boundary.nodes.data[i].node});
    for (int i = 0; i < presses.count; i++)
        spread_force(job, &nodes, cz_add(job->origin, presses.data[i].arm), job->boundary.edge,
                     presses.data[i].force, false);
    cz_array_free(&nodes);
    cz_array_free(&presses);
}

void cz_spread_loads(const cz_world *world, int id, const cz_boundary *boundary,
                     const cz_load *loads, int count, cz_vec3 *forces) {
    load_case job = {.world = world,
                     .promoted.fragment = id,
                     .origin = cz_world_motion(world, id).position,
                     .boundary = *boundary,
                     .forces = forces};
    for (int i = 0; i < count; i++)
        add_load(&job, &loads[i], false);
    add_presses(&job);
}

// The rigid solver finds no contacts between bodies that it cannot move.
static void add_scenery(load_case *job) {
    cz_neighbours scenery = {0};
    cz_neighbours_gather(
        &scenery, job->world,
        cz_box_grow(cz_surface_bounds(&job->promoted.solid->skin), job->boundary.edge),
        &job->promoted, 1);
    for (int i = 0; i < scenery.obstacles.count; i++) {
        if (scenery.obstacles.data[i].inverse_mass > 0)
            continue;
        support_array nodes = find_touching(&job->boundary, &scenery.obstacles.data[i], 0);
        add_supports(job, &nodes);
        cz_array_free(&nodes);
    }
    cz_neighbours_free(&scenery);
}

// Adds the forces of inertia, with which a body that tips, falls or spins is in balance too.
static void relieve(load_case *job, cz_vec3 spin) {
    const cz_fem_body *body = &job->promoted.solid->body;
    for (int node = 0; node < body->nodes.count; node++) {
        const double mass = body->nodes.data[node].mass;
        const cz_vec3 arm = cz_sub(cz_fem_rest_position(body, node), job->origin),
                      outward = cz_cross(cz_cross(spin, arm), spin);
        job->forces[node] = cz_add_scaled(job->forces[node], outward, mass);
        job->net = cz_moments_add(
            job->net, cz_moments_of_point(mass, arm, cz_add(job->statics.gravity, outward)));
    }
    const cz_motion acceleration = cz_moments_motion(&job->net);
    for (int node = 0; node < body->nodes.count; node++)
        job->forces[node] =
            cz_add_scaled(job->forces[node],
                          cz_motion_velocity_at(
                              &acceleration, cz_sub(cz_fem_rest_position(body, node), job->origin)),
                          -body->nodes.data[node].mass);
}

static double dent_nearness(const cz_fem_body *body) {
    double most = 0;
    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        most = cz_max(most, cz_fem_peaks_of(body, tet).plastic_strain);
    return most / VISIBLE_FLOW;
}

static void scale_loads(load_case *job, double factor) {
    job->statics.gravity = cz_scale(job->statics.gravity, factor);
    for (int node = 0; node < job->promoted.solid->body.nodes.count; node++)
        job->forces[node] = cz_scale(job->forces[node], factor);
}

// A load far past the strength has no balance, so a `share` of it is tried first.
static double solve(load_case *job, double share, double limit) {
    const cz_fem_body *body = &job->promoted.solid->body;
    const double time = job->world->time;
    if (share < 1 && body->field.element == CZ_STIFF) {
        scale_loads(job, share);
        const double nearness = cz_statics_solve(&job->statics, time, INFINITY) / share;
        if (nearness > SURELY * limit)
            return nearness;
        scale_loads(job, 1 / share);
    }
    const double nearness = cz_statics_solve(&job->statics, time, INFINITY);
    return body->field.element == CZ_DUCTILE ? cz_max(nearness, dent_nearness(body)) : nearness;
}

double cz_world_solve_load_case(cz_world *world, int id, const cz_load *loads, int count,
                                double bound, double limit) {
    const double start = cz_seconds();
    load_case job = {.world = world,
                     .promoted = cz_world_promote(world, id),
                     .origin = cz_world_motion(world, id).position};
    cz_solid *solid = job.promoted.solid;
    cz_statics_prepare(solid);
    job.boundary = cz_boundary_create(solid);
    job.forces = cz_new(cz_vec3, solid->body.nodes.count);
    job.statics =
        (cz_statics){.solid = solid, .gravity = world->scene->gravity, .forces = job.forces};
    for (int i = 0; i < count; i++)
        add_load(&job, &loads[i], cz_load_supports(world, &loads[i]));
    add_presses(&job);
    if (world->fragments.data[id].hold.fast)
        add_scenery(&job);
    else if (solid->constraints.list.count == 0) // statics relieves what guides leave free
        relieve(&job, cz_world_motion(world, id).spin);
    const double nearness = solve(&job, cz_min(1, TRIAL_BOUND / bound), limit);
    if (nearness < limit)
        cz_world_record_stress(world, &job.promoted);
    if (nearness < 1)
        cz_strain_approach(world, &job.promoted, job.promoted.pose, nearness, 1);
    cz_statics_free(&job.statics);
    free(job.forces);
    cz_boundary_free(&job.boundary);
    cz_promoted_free(&job.promoted);
    world->report->fracture_seconds += cz_seconds() - start;
    return nearness;
}

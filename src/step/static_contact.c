#include "step/static_contact.h"

#include "geom/bend.h"
#include "world/strain.h"

// The shape that others meet is made anew when it is off by this share of the body's size, or by
// the second if only scenery is there to meet it.
static const double MOST_LAG = 4e-4, MOST_LONELY_LAG = 1e-2;

// A body moves with the skin within about this many tet edges of its contacts.
static const double RIDER_REACH = 1;

static bool has_company(const cz_world *world, int id) {
    for (int other = 0; other < world->fragments.count; other++)
        if (other != id && world->fragments.data[other].alive &&
            (cz_world_body_of(world, other)->settings->solver != CZ_SOLVER_STATIC ||
             (cz_fragment_is_rigid(&world->fragments.data[other]) &&
              !cz_rigid_is_asleep(world->rigid, world->fragments.data[other].rigid_id))))
            return true;
    return false;
}

typedef struct reshaping {
    cz_world *world;
    const cz_bearing_array *bearings;
    int id;
    const cz_vec3_array *before, *after; // of its skin, in rest coordinates
    bool *moved;                         // by rigid id
} reshaping;

// The rigid move of the skin around the pair's contacts, as a velocity and a spin for one second.
static cz_motion move_under(const reshaping *job, const cz_bearing *pair) {
    const cz_pose pose = cz_world_pose(job->world, job->id);
    const double reach = RIDER_REACH * cz_fragment_edge(&job->world->fragments.data[job->id]);
    const cz_vec3 origin = pair->contacts[0].point;
    cz_moments sum = {0};
    for (int i = 0; i < job->before->count; i++) {
        const cz_vec3 point = cz_pose_apply(pose, job->before->data[i]),
                      move = cz_sub(cz_pose_apply(pose, job->after->data[i]), point);
        for (int k = 0; k < pair->count; k++) {
            const double nearness =
                1 / (1 + cz_distance_squared(point, pair->contacts[k].point) / cz_square(reach));
            sum = cz_moments_add(sum, cz_moments_of_point(cz_length(pair->forces[k]) *
                                                              cz_square(cz_square(nearness)),
                                                          cz_sub(point, origin), move));
        }
    }
    cz_motion move = sum.mass > 0 ? cz_moments_motion(&sum) : (cz_motion){0};
    move.position = cz_add(move.position, origin);
    return move;
}

// Moves the bodies that press on one, and those that lie on them. Left behind, they would fall and
// strike it. There is no `move` for the bent one itself.
static void carry_riders(const reshaping *job, int bearer, const cz_motion *move) {
    for (const cz_bearing *pair = job->bearings->data;
         pair < job->bearings->data + job->bearings->count; pair++) {
        const int rider = pair->a + pair->b - bearer;
        if ((pair->a != bearer && pair->b != bearer) || rider == CZ_FLOOR || job->moved[rider] ||
            cz_load_supports(job->world, &(cz_load){*pair, pair->a == bearer ? 1 : -1,
                                                    cz_world_owner(job->world, rider)}))
            continue;
        const cz_motion own = move ? *move : move_under(job, pair);
        job->moved[rider] = true;
        cz_rigid_shift(job->world->rigid, rider, &own);
        carry_riders(job, rider, &own);
    }
}

static void reshape(cz_static_body *loaded, cz_world *world, const cz_bearing_array *bearings) {
    cz_fragment *fragment = &world->fragments.data[loaded->promoted.fragment];
    cz_vec3 *nodes = cz_strain_positions(world, &loaded->promoted);
    cz_surface bent = cz_deflection_surface(&loaded->deflection, nodes);
    cz_surface *old = &fragment->strain.surface;
    const reshaping job = {world,
                           bearings,
                           loaded->promoted.fragment,
                           old->points.count ? &old->points : &loaded->deflection.surface.points,
                           &bent.points,
                           cz_new(bool, world->rigid_owners.count)};
    job.moved[fragment->rigid_id] = true;
    if (job.before->count == bent.points.count) // no crack has changed the skin
        carry_riders(&job, fragment->rigid_id, NULL);
    cz_surface_free(old);
    *old = bent;
    cz_shape_replace(fragment->shape, old);
    cz_rigid_reshape(world->rigid, fragment->rigid_id);
    loaded->shape_lag = 0;
    free(job.moved);
    free(nodes);
}

void cz_static_body_bend(cz_static_body *loaded, cz_world *world,
                         const cz_bearing_array *bearings) {
    const double share = world->time < loaded->time ? (world->time - loaded->strain_time) /
                                                          (loaded->time - loaded->strain_time)
                                                    : 1;
    loaded->shape_lag += cz_strain_approach(
        world, &loaded->promoted, cz_static_body_pose(loaded, world), loaded->nearness, share);
    loaded->strain_time = world->time;
    const int id = loaded->promoted.fragment;
    const bool first = world->fragments.data[id].strain.surface.points.count == 0;
    if (cz_deflection_shows(&loaded->deflection) &&
        loaded->shape_lag > (first || has_company(world, id) ? MOST_LAG : MOST_LONELY_LAG) *
                                cz_world_body_of(world, id)->size)
        reshape(loaded, world, bearings);
}

void cz_static_body_bear(cz_static_body *loaded, const cz_world *world, const cz_load *loads,
                         int count) {
    const int id = loaded->promoted.fragment;
    const cz_fem_body *body = &loaded->promoted.solid->body;
    const bool bent = world->fragments.data[id].strain.surface.points.count > 0;
    const cz_pose pose = cz_world_pose(world, id), back = cz_pose_inverse(loaded->promoted.pose);
    // Its nodes are touched where the rigid solver has them.
    cz_vec3 *nodes = cz_strain_positions(world, &loaded->promoted);
    cz_boundary boundary = cz_boundary_create(loaded->promoted.solid);
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 met =
            bent ? nodes[node] : cz_pose_apply(back, cz_fem_rest_position(body, node));
        boundary.offsets.data[node] =
            cz_add(boundary.offsets.data[node],
                   cz_sub(cz_pose_apply(pose, met), cz_fem_position(body, node)));
    }
    cz_array_free(&loaded->coming);
    cz_resize(&loaded->coming, body->nodes.count);
    cz_spread_loads(world, id, &boundary, loads, count, loaded->coming.data);
    cz_boundary_free(&boundary);
    free(nodes);
}

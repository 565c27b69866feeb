// The posed skin gets a proxy of its own, since tets that were bent with it would fold at the
// joints.
#include "step/statues.h"

#include "base/groups.h"
#include "geom/bend.h"
#include "math/moments.h"
#include "mesher/mesher.h"
#include "skin/solidify.h"
#include "step/promotion.h"
#include "world/animation.h"
#include "world/figures.h"

// What a figure meets within 45 degrees of its own weight is underfoot. That stops it only if all
// of it lands at this many m/s, which is more than a step or a hop.
static const double UNDERFOOT = 0.7, LANDING_SPEED = 3;
// Something that is thrown at it is hard if it has the energy of all of it at this many m/s.
static const double TELLING_SPEED = 0.3;

static int nearest_point(const cz_vec3 *points, int count, cz_vec3 place) {
    int nearest = 0;
    for (int i = 1; i < count; i++)
        if (cz_distance_squared(points[i], place) < cz_distance_squared(points[nearest], place))
            nearest = i;
    return nearest;
}

// The rigid motion that is nearest to that of the skin. Its rotation is not set.
static cz_motion mean_motion(const cz_surface *skin, const cz_vec3 *points,
                             const cz_vec3 *velocities) {
    cz_moments moments = {0};
    for (int corner = 0; corner < 3 * skin->triangles.count; corner++) {
        const int point = skin->triangles.data[corner / 3].points[corner % 3];
        moments = cz_moments_add(
            moments, cz_moments_of_point(cz_length(cz_surface_area_normal(skin, corner / 3)),
                                         cz_sub(points[point], points[0]), velocities[point]));
    }
    cz_motion motion = cz_moments_motion(&moments);
    motion.position = cz_add(motion.position, points[0]);
    return motion;
}

static double distance_to_item(const void *context, int item, cz_vec3 point) {
    return cz_distance_squared(((const cz_vec3 *)context)[item], point);
}

// For each of the `places`, the nearest of the `points`. The caller frees them.
static int *find_nearest(const cz_vec3 *points, int point_count, const cz_vec3 *places, int count) {
    cz_box *boxes = cz_new(cz_box, point_count);
    for (int i = 0; i < point_count; i++)
        boxes[i] = (cz_box){points[i], points[i]};
    cz_bvh bvh = cz_bvh_create(boxes, point_count);
    int *nearest = cz_new(int, count);
    for (int i = 0; i < count; i++)
        nearest[i] = cz_bvh_nearest(&bvh, places[i], INFINITY, distance_to_item, points);
    cz_bvh_free(&bvh);
    free(boxes);
    return nearest;
}

static cz_vec3 *tet_centres(const cz_tetmesh *mesh) {
    cz_vec3 *centres = cz_new(cz_vec3, mesh->tets.count);
    for (int t = 0; t < mesh->tets.count; t++)
        centres[t] = cz_tetmesh_tet_centre(mesh, t);
    return centres;
}

// For each tet of the posed mesh, the body's own tet in the same part of it, with its regions and
// paint. A mesh sequence has no such parts, so there it is the one in the same place.
static int *find_sources(const cz_world_body *body, const cz_surface *posed,
                         const cz_tetmesh *mesh) {
    cz_vec3 *centres = tet_centres(mesh), *own = tet_centres(body->proxy);
    int *anchors = find_nearest(posed->points.data, posed->points.count, centres, mesh->tets.count);
    cz_vec3 *outward = cz_surface_volume_gradients(body->skin);
    for (int t = 0; body->animation->takes.count == 0 && t < mesh->tets.count; t++)
        centres[t] =
            cz_add_scaled(body->skin->points.data[anchors[t]], cz_normalize(outward[anchors[t]]),
                          -cz_distance(centres[t], posed->points.data[anchors[t]]));
    int *sources = find_nearest(own, body->proxy->tets.count, centres, mesh->tets.count);
    free(outward);
    free(anchors);
    free(own);
    free(centres);
    return sources;
}

// A figure as it is now. Its rest coordinates are those in which its track has not moved it.
typedef struct statue {
    int body, parent;
    cz_pose pose;
    cz_motion motion;
    cz_surface skin;
    cz_tetmesh mesh;
} statue;

static bool add_parts(cz_world *world, const statue *made, cz_task *task) {
    cz_body_state *body = &world->bodies.data[made->body];
    const int tet_count = made->mesh.tets.count;
    int *labels = cz_new(int, tet_count),
        *sources = tet_count > 0 ? find_sources(&body->geometry, &made->skin, &made->mesh) : NULL;
    cz_surface_array parts = {0};
    if (tet_count > 0)
        cz_separate_skin(&made->skin, &made->mesh, labels, cz_tetmesh_parts(&made->mesh, labels),
                         &parts);
    else
        cz_push(&parts, cz_surface_copy(&made->skin));
    cz_groups tets = cz_groups_create(labels, tet_count, 1, parts.count);
    cz_fragment *fragments = cz_new(cz_fragment, parts.count);
    bool ok = true;
    for (int i = 0; ok && i < parts.count; i++) {
        ok = cz_solidify(&parts.data[i], &fragments[i].solid, task) &&
             (cz_surface_volume(&fragments[i].solid) > 0 ||
              cz_fail(
                  task, CZ_BAD_INPUT,
                  "in this pose it has no inside; release it on another frame, or make it static"));
        if (ok)
            fragments[i] =
                cz_fragment_create(world, made->body, fragments[i].solid, &made->mesh, sources,
                                   tets.items + tets.start[i], tets.start[i + 1] - tets.start[i]);
        body->volume += fragments[i].volume;
    }
    for (int i = 0; i < parts.count; i++) {
        const cz_vec3 centre = cz_pose_apply(made->pose, fragments[i].rigid.centre);
        fragments[i].unbroken = fragments[i].hold.reshaped = true;
        ok = ok && cz_world_add_fragment(world, &fragments[i], made->parent, &fragments[i].solid,
                                         &(cz_motion){centre, made->pose.rotation,
                                                      cz_motion_velocity_at(&made->motion, centre),
                                                      made->motion.spin},
                                         task);
        cz_fragment_free(&fragments[i]);
    }
    free(fragments);
    cz_groups_free(&tets);
    cz_surface_array_free(&parts);
    free(sources);
    free(labels);
    return ok;
}

bool cz_world_stiffen(cz_world *world, int body, cz_task *task) {
    const cz_body_state *state = &world->bodies.data[body];
    statue made = {.body = body, .parent = cz_figure_fragment(world, body)};
    if (made.parent < 0 || state->settings->solver == CZ_SOLVER_STATIC)
        return true;
    const double start = cz_seconds();
    cz_vec3 *points, *velocities;
    const cz_surface *skin = cz_figure_points(world, body, &points, &velocities);
    made.motion = mean_motion(skin, points, velocities);
    const cz_motion moved =
        cz_path_motion(state->paths.data, state->start.translation, world->time);
    made.pose = cz_pose_multiply(cz_motion_pose(&moved, state->start.translation), state->start);
    for (int i = 0; i < skin->points.count; i++)
        points[i] = cz_pose_apply(cz_pose_inverse(made.pose), points[i]);
    made.skin = cz_bend_surface(skin, points);
    free(points);
    free(velocities);

    cz_world_end_figure(world, body);
    // Its parts have not broken off. Those of one that crumbles are carried on.
    world->fragments.data[made.parent].volume = 0;
    world->fragments.data[made.parent].hold.path = state->settings->crumbles;
    const int tets = state->geometry.proxy->tets.count;
    cz_task quiet = {0}; // the mesher's progress and advice are not for the middle of a bake
    const bool meshed =
        tets == 0 || cz_make_proxy(&made.skin, tets, &made.mesh, &(cz_mesher_report){0}, &quiet);
    if (!meshed)
        task->error = quiet.error;
    cz_task_free(&quiet);
    const bool ok = meshed && add_parts(world, &made, task);
    cz_tetmesh_free(&made.mesh);
    cz_surface_free(&made.skin);
    world->report->skin_seconds += cz_seconds() - start;
    return ok || cz_world_blame(world, body, task);
}

static bool is_due(const cz_world *world, int body) {
    const cz_scene *scene = world->scene;
    bool due = world->time >= cz_release_time(scene, &world->bodies.data[body], 0);
    for (int i = 0; i < scene->crumbles.count; i++)
        due |= scene->crumbles.data[i].body == body &&
               world->time * scene->fps + 1 >= scene->crumbles.data[i].frames.first;
    return due;
}

bool cz_world_stiffen_due(cz_world *world, cz_task *task) {
    for (int body = 0; world->figures && world->time > 0 && body < world->bodies.count; body++)
        if (cz_figure_fragment(world, body) >= 0 && is_due(world, body) &&
            !cz_world_stiffen(world, body, task))
            return false;
    return true;
}

// `normal` points into the patch.
static bool is_hard(const cz_world *world, int patch, int other, const cz_impact *impact,
                    cz_vec3 normal) {
    const cz_body_state *body = cz_world_body_of(world, patch);
    const double speed = impact->contact.closing_speed;
    if (body->settings->solver == CZ_SOLVER_STATIC ||
        body->settings->release != CZ_RELEASE_CONTACT || speed < CZ_HARD_SPEED)
        return false;
    if (-cz_dot(normal, cz_normalize(world->scene->gravity)) > UNDERFOOT) {
        const cz_vec3 centre =
            cz_pose_apply(body->start, cz_box_centre(cz_surface_bounds(body->geometry.skin)));
        return -cz_dot(normal, cz_path_motion(body->paths.data, centre, world->time).velocity) >
               LANDING_SPEED;
    }
    if (cz_world_is_immovable(world, other))
        return true;
    const double mass = body->material.density * fabs(cz_surface_volume(body->geometry.skin)),
                 thrown =
                     cz_clamp(cz_dot(normal, cz_world_motion(world, other).velocity), 0, speed);
    return speed > CZ_HARD_SPEED * (1 + mass / impact->mass) ||
           impact->mass * thrown * thrown > mass * cz_square(TELLING_SPEED);
}

// The limb that strikes is faster than the whole, so the part that has it is given the impulse that
// makes up for that. The impact takes it back.
static void keep_blow(cz_world *world, int first_part, cz_vec3 point, cz_vec3 normal,
                      double speed) {
    int nearest = first_part;
    double least = INFINITY;
    for (int id = first_part; id < world->fragments.count; id++) {
        cz_shape_distance found;
        if (cz_shape_distance_to(world->fragments.data[id].shape,
                                 cz_pose_apply(cz_pose_inverse(cz_world_pose(world, id)), point),
                                 least, &found)) {
            least = fabs(found.distance);
            nearest = id;
        }
    }
    const cz_fragment *part = &world->fragments.data[nearest];
    const cz_motion motion = cz_world_motion(world, nearest);
    const cz_vec3 lever = cz_cross(cz_sub(point, motion.position), normal),
                  turn = cz_mat3_apply(
                      cz_mat3_inverse(cz_moments_of_body(0, part->rigid.inertia, &motion).inertia),
                      lever);
    const double impulse = (speed - cz_dot(cz_motion_velocity_at(&motion, point), normal)) /
                           (1 / part->rigid.mass + cz_dot(lever, turn));
    cz_rigid_set_velocity(world->rigid, part->rigid_id,
                          cz_add_scaled(motion.velocity, normal, impulse / part->rigid.mass),
                          cz_add_scaled(motion.spin, turn, impulse));
}

bool cz_world_stiffen_struck(cz_world *world, const cz_rigid_step *step, bool *struck,
                             cz_task *task) {
    for (int i = 0; world->figures && world->time > 0 && i < 2 * step->impact_count; i++) {
        const cz_impact *impact = &step->impacts[i / 2];
        const int id = cz_world_owner(world, i % 2 ? impact->pair.b : impact->pair.a),
                  other = cz_world_owner(world, i % 2 ? impact->pair.a : impact->pair.b);
        const cz_vec3 point = impact->contact.point,
                      normal = cz_scale(impact->contact.normal, i % 2 ? -1 : 1);
        if (id == CZ_FLOOR || !world->fragments.data[id].hidden ||
            !is_hard(world, id, other, impact, normal))
            continue;
        const cz_motion limb = cz_world_motion(world, id);
        const int first_part = world->fragments.count;
        *struck = true;
        if (!cz_world_stiffen(world, world->fragments.data[id].body, task))
            return false;
        keep_blow(world, first_part, point, normal,
                  cz_dot(cz_motion_velocity_at(&limb, point), normal));
        return true;
    }
    return true;
}

void cz_world_fling_limbs(cz_world *world, int body) {
    cz_vec3 *points, *velocities;
    const cz_surface *skin = cz_figure_points(world, body, &points, &velocities);
    const cz_motion whole = mean_motion(skin, points, velocities);
    for (int id = 0; id < world->fragments.count; id++) {
        const cz_fragment *piece = &world->fragments.data[id];
        if (piece->body != body || !cz_fragment_is_rigid(piece) || piece->unbroken ||
            piece->hold.fast)
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        const int nearest = nearest_point(points, skin->points.count, motion.position);
        cz_rigid_set_velocity(
            world->rigid, piece->rigid_id,
            cz_add(motion.velocity,
                   cz_sub(velocities[nearest], cz_motion_velocity_at(&whole, points[nearest]))),
            motion.spin);
    }
    free(points);
    free(velocities);
}

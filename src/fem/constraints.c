// A held node is put back on its path after each step, and the impulse that this takes is the
// reaction. Nodes are picked by their place at rest, so those that cracks add need no bookkeeping.
#include "fem/constraints.h"

#include "fem/element.h"

// A face on the zone's edge is measured at this many points along each side.
enum { FACE_SAMPLES = 12 };
// Faces that meet at under 30 degrees belong to one side of the body.
static const double SAME_SIDE_COSINE = 0.87;

void cz_archive_constraint(cz_archive *archive, cz_constraint *constraint) {
    cz_constraint plain = *constraint;
    plain.path = NULL;
    plain.zone.mesh = NULL;
    cz_archive_value(archive, &plain);
    if (archive->restoring)
        *constraint = plain;
}

double cz_constraint_level(const cz_constraint *constraint, double time) {
    if (time < constraint->start || time >= constraint->stop)
        return 0;
    return time < constraint->start + constraint->ramp
               ? (time - constraint->start) / constraint->ramp
               : 1;
}

cz_motion cz_constraint_motion(const cz_constraint *constraint, double time) {
    if (constraint->path)
        return cz_path_motion(constraint->path, constraint->zone.pose.translation, time);
    const double elapsed = cz_clamp(time, constraint->start, constraint->stop) - constraint->start;
    const double at_full_speed = elapsed < constraint->ramp
                                     ? cz_square(elapsed) / (2 * constraint->ramp)
                                     : elapsed - constraint->ramp / 2;
    const double level = cz_constraint_level(constraint, time);
    return (cz_motion){
        cz_add_scaled(constraint->zone.pose.translation, constraint->velocity, at_full_speed),
        cz_quat_from_vector(cz_scale(constraint->spin, at_full_speed)),
        cz_scale(constraint->velocity, level), cz_scale(constraint->spin, level)};
}

cz_pose cz_constraint_pose(const cz_constraint *constraint, double time) {
    const cz_motion motion = cz_constraint_motion(constraint, time);
    return cz_motion_pose(&motion, constraint->zone.pose.translation);
}

void cz_constraints_free(cz_constraints *constraints) {
    for (int i = 0; i < constraints->list.count; i++)
        cz_array_free(&constraints->list.data[i].nodes);
    cz_array_free(&constraints->list);
}

// What one constraint has of each node.
typedef struct node_share {
    cz_vec3 origin;
    bool inside;
    cz_vec3 side; // the summed area normals of its faces that lie wholly inside
    double area;
} node_share;

typedef struct outer_face {
    node_share *corners[3];
    cz_vec3 area_normal;
    bool inside;
} outer_face;

static outer_face outer_face_of(const cz_fem_body *body, int face, node_share *shares) {
    outer_face outer = {.area_normal = cz_scale(cz_fem_weighted_gradient(body, face), -3),
                        .inside = true};
    for (int k = 0; k < 3; k++) {
        outer.corners[k] = &shares[cz_fem_node_at(body, face / 4 * 4 + CZ_TET_FACES[face % 4][k])];
        outer.inside &= outer.corners[k]->inside;
    }
    return outer;
}

// Shares out the part of a face that lies in the zone, by the corners' shape functions.
static void add_part_inside(const cz_zone *zone, const outer_face *face) {
    const double area = cz_length(face->area_normal) * 2 / (FACE_SAMPLES * (FACE_SAMPLES + 1));
    for (int i = 0; i < FACE_SAMPLES; i++)
        for (int j = 0; i + j < FACE_SAMPLES; j++) {
            const double u = (i + 1.0 / 3) / FACE_SAMPLES, v = (j + 1.0 / 3) / FACE_SAMPLES;
            const double weights[3] = {u, v, 1 - u - v};
            cz_vec3 point = {0, 0, 0};
            for (int k = 0; k < 3; k++)
                point = cz_add_scaled(point, face->corners[k]->origin, weights[k]);
            for (int k = 0; k < 3 && cz_zone_contains(zone, point); k++)
                face->corners[k]->area += weights[k] * area;
        }
}

static bool continues_a_side(const outer_face *face) {
    bool continues = false;
    for (int k = 0; k < 3; k++)
        continues |= cz_dot(cz_normalize(face->corners[k]->side), cz_normalize(face->area_normal)) >
                     SAME_SIDE_COSINE;
    return continues;
}

// A thin zone around the end of a bar also grazes its flanks, which the user does not mean to load.
// So a face that is partly inside counts only beside a like one that is wholly so, if there is any.
static void share_out_area(const cz_zone *zone, const cz_fem_body *body, node_share *shares) {
    CZ_ARRAY(outer_face) cut = {0};
    bool any_inside = false;
    for (int face = 0; face < 4 * body->mesh.tets.count; face++) {
        if (body->neighbours[face] >= 0)
            continue;
        const outer_face outer = outer_face_of(body, face, shares);
        any_inside |= outer.inside;
        for (int k = 0; outer.inside && k < 3; k++) {
            outer.corners[k]->area += cz_length(outer.area_normal) / 3;
            outer.corners[k]->side = cz_add(outer.corners[k]->side, outer.area_normal);
        }
        if (!outer.inside)
            cz_push(&cut, outer);
    }
    for (const outer_face *face = cut.data; face < cut.data + cut.count; face++)
        if (any_inside
                ? continues_a_side(face)
                : face->corners[0]->inside || face->corners[1]->inside || face->corners[2]->inside)
            add_part_inside(zone, face);
    cz_array_free(&cut);
}

static void list_nodes(const cz_constraints *constraints, cz_applied_constraint *applied,
                       const cz_fem_body *body) {
    const cz_constraint *constraint = &applied->constraint;
    node_share *shares = cz_new(node_share, body->nodes.count);
    for (int node = 0; node < body->nodes.count; node++) {
        shares[node].origin =
            cz_pose_apply(constraints->to_origin, cz_fem_rest_position(body, node));
        shares[node].inside = cz_zone_contains(&constraint->zone, shares[node].origin);
    }
    if (cz_constraint_loads(constraint))
        share_out_area(&constraint->zone, body, shares);
    const cz_pose at_rest = cz_constraint_pose(constraint, constraints->rest_time);
    applied->nodes.count = 0;
    for (int node = 0; node < body->nodes.count; node++) {
        const node_share *share = &shares[node];
        if (share->inside || share->area > 0)
            cz_push(&applied->nodes,
                    (cz_constrained_node){
                        node, share->inside, share->area, share->origin,
                        cz_sub(cz_pose_apply(at_rest, share->origin), cz_fem_preload(body, node))});
    }
    free(shares);
}

void cz_constraints_update(cz_constraints *constraints, const cz_fem_body *body) {
    if (constraints->listed_nodes == body->nodes.count &&
        constraints->listed_tets == body->mesh.tets.count)
        return;
    for (int i = 0; i < constraints->list.count; i++)
        list_nodes(constraints, &constraints->list.data[i], body);
    constraints->listed_nodes = body->nodes.count;
    constraints->listed_tets = body->mesh.tets.count;
}

static void apply_constraint(cz_applied_constraint *applied, cz_fem_body *body, double time) {
    const cz_constraint *constraint = &applied->constraint;
    const cz_motion motion = cz_constraint_motion(constraint, time);
    const cz_pose pose = cz_motion_pose(&motion, constraint->zone.pose.translation);
    const cz_vec3 blow =
        cz_scale(constraint->traction, cz_constraint_level(constraint, time) * body->time_step);
    const bool holds = cz_constraint_holds(constraint, time);
    for (int i = 0; i < applied->nodes.count; i++) {
        const cz_constrained_node *constrained = &applied->nodes.data[i];
        const int node = constrained->node;
        const cz_vec3 place = cz_pose_apply(pose, constrained->origin);
        cz_vec3 impulse = cz_scale(blow, constrained->area);
        cz_fem_push(body, node, impulse);
        if (holds && constrained->held) {
            cz_set_on_axes(&body->displacements[node].vector, cz_sub(place, constrained->offset),
                           constraint->axes);
            impulse = cz_add_scaled(impulse,
                                    cz_set_on_axes(&body->velocities[node].vector,
                                                   cz_motion_velocity_at(&motion, place),
                                                   constraint->axes),
                                    body->nodes.data[node].mass);
        }
        applied->impulse = cz_add(applied->impulse, impulse);
        applied->angular_impulse =
            cz_add(applied->angular_impulse, cz_cross(cz_sub(place, motion.position), impulse));
    }
}

bool *cz_constraints_held_nodes(const cz_constraints *constraints, const cz_fem_body *body,
                                double time) {
    bool *held = cz_new(bool, body->nodes.count);
    for (const cz_applied_constraint *one = constraints->list.data;
         one < constraints->list.data + constraints->list.count; one++)
        for (int i = 0; cz_constraint_holds(&one->constraint, time) && i < one->nodes.count; i++)
            held[one->nodes.data[i].node] |= one->nodes.data[i].held;
    return held;
}

void cz_constraints_read(cz_constraints *constraints, double duration) {
    for (cz_applied_constraint *one = constraints->list.data;
         one < constraints->list.data + constraints->list.count; one++) {
        one->peak_force = cz_max(one->peak_force, cz_length(one->impulse) / duration);
        one->peak_torque = cz_max(one->peak_torque, cz_length(one->angular_impulse) / duration);
        one->impulse = one->angular_impulse = cz_v3(0, 0, 0);
    }
    constraints->unread_time = 0;
}

void cz_constraints_apply(cz_constraints *constraints, cz_fem_body *body, double time,
                          bool measure) {
    if (constraints->list.count == 0)
        return;
    cz_constraints_update(constraints, body);
    for (int i = 0; i < constraints->list.count; i++)
        apply_constraint(&constraints->list.data[i], body, time);
    constraints->unread_time += body->time_step;
    if (measure)
        cz_constraints_read(constraints, constraints->unread_time);
}

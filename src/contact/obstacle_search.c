// The solid's boundary nodes touch the obstacles, and so does the point of each face that is
// nearest to one (Macklin et al. 2020). Nothing is then small or sharp enough to pass between
// nodes.
#include "contact/obstacle_search.h"

#include "base/parallel.h"
#include "fem/faces.h"
#include "geom/closest.h"

// In tet edges: how far the solid keeps from a wall that has no inside, since it could not tell
// from which side it had come.
static const double STANDOFF = 0.05;
// A contact is found anew when it has slid this share of an edge, or of a smaller obstacle.
static const double LONGEST_SLIDE = 0.05;
// A face cannot touch an obstacle if the cosine between their normals is above this.
static const double TURNED_AWAY = 0.3;
// The search over a face ends when its steps are this share of the longest slide.
static const double SEARCH_TOLERANCE = 0.05;
enum { MOST_SEARCH_STEPS = 10 };

static double longest_slide(const cz_obstacles *obstacles, const cz_obstacle *obstacle) {
    return obstacle->shape
               ? LONGEST_SLIDE * cz_min(obstacles->boundary->edge,
                                        cz_box_longest_side(cz_shape_bounds(obstacle->shape)))
               : INFINITY;
}

// Inside a face the normal is the face's own, and on an edge it is square to the edge. The
// obstacle's would be anything at all at a sharp point.
static cz_vec3 normal_on_face(const cz_vec3 corners[3], const double weights[3], cz_vec3 normal) {
    const int zeros = (weights[0] == 0) + (weights[1] == 0) + (weights[2] == 0);
    cz_vec3 result = normal;
    if (zeros == 0)
        result = cz_cross(cz_sub(corners[2], corners[0]), cz_sub(corners[1], corners[0]));
    for (int k = 0; zeros == 1 && k < 3; k++)
        if (weights[k] == 0) {
            const cz_vec3 along = cz_normalize(cz_sub(corners[(k + 1) % 3], corners[(k + 2) % 3]));
            result = cz_add_scaled(normal, along, -cz_dot(normal, along));
        }
    return cz_dot(result, normal) > 0 ? cz_normalize(result) : normal;
}

// Whether the obstacle's tangent plane at `point` still holds at the corner that is nearest to it.
// A face that stands on a flat must not push along its own normal, or it could not slide. The
// flat may go on in other scenery.
static bool is_flat_under(const cz_obstacles *obstacles, const cz_obstacle *obstacle,
                          const cz_vec3 corners[3], cz_vec3 point, const cz_shape_distance *nearest,
                          double tolerance) {
    cz_vec3 lowest = corners[0];
    for (int k = 1; k < 3; k++)
        if (cz_dot(nearest->normal, cz_sub(corners[k], lowest)) < 0)
            lowest = corners[k];
    const double expected = nearest->distance + cz_dot(nearest->normal, cz_sub(lowest, point));
    cz_shape_distance found;
    for (const cz_obstacle *one = obstacles->list; one < obstacles->list + obstacles->count; one++)
        if ((one == obstacle || one->inverse_mass + obstacle->inverse_mass == 0) &&
            cz_obstacle_distance(one, lowest, fabs(expected) + tolerance, &found) &&
            found.distance < expected + tolerance &&
            (one == obstacle || found.distance > expected - tolerance))
            return true;
    return false;
}

// Descends the obstacle's distance over the face, from the touch, with steps that follow its
// curvature (Barzilai and Borwein 1988).
static bool search_face(const cz_obstacles *obstacles, const cz_obstacle *obstacle, double reach,
                        cz_face_point *touch, cz_shape_distance *nearest) {
    cz_vec3 corners[3], point = cz_face_point_position(touch, obstacles->boundary);
    double size = 0;
    for (int k = 0; k < 3; k++) {
        corners[k] = cz_boundary_point(obstacles->boundary, touch->nodes[k]);
        size = cz_max(size, cz_distance(corners[k], point));
    }
    const cz_vec3 outward =
        cz_normalize(cz_cross(cz_sub(corners[1], corners[0]), cz_sub(corners[2], corners[0])));
    if (!cz_obstacle_distance(obstacle, point, reach + size, nearest) ||
        cz_dot(nearest->normal, outward) > TURNED_AWAY)
        return false;
    const double slide = longest_slide(obstacles, obstacle);
    double stride = cz_max(fabs(nearest->distance), slide / LONGEST_SLIDE / 4);
    for (int step = 0; step < MOST_SEARCH_STEPS; step++) {
        const cz_closest next = cz_closest_on_triangle(
            cz_add_scaled(point, nearest->normal, -stride), corners[0], corners[1], corners[2]);
        const cz_vec3 move = cz_sub(next.point, point);
        if (cz_length(move) < SEARCH_TOLERANCE * slide)
            break;
        cz_shape_distance found;
        if (!cz_obstacle_distance(obstacle, next.point, reach + size, &found) ||
            found.distance >= nearest->distance) {
            stride /= 3;
            continue;
        }
        const double bend = cz_dot(move, cz_sub(found.normal, nearest->normal));
        stride = bend > 0 ? cz_min(cz_length_squared(move) / bend, 4 * size) : 4 * size;
        point = next.point;
        *nearest = found;
        for (int k = 0; k < 3; k++)
            touch->weights[k] = next.weights[k];
    }
    if (nearest->distance > reach)
        return false;
    const cz_vec3 normal = normal_on_face(corners, touch->weights, nearest->normal);
    if (!cz_vec3_equal(normal, nearest->normal) &&
        !is_flat_under(obstacles, obstacle, corners, point, nearest, SEARCH_TOLERANCE * slide))
        nearest->normal = normal;
    return true;
}

static void smooth_seam(const cz_obstacles *obstacles, const cz_obstacle_contact *contact,
                        cz_vec3 point, cz_shape_distance *found) {
    const cz_fem_body *body = &obstacles->boundary->solid->body;
    cz_seam_query query = {.obstacles = obstacles->list,
                           .count = obstacles->count,
                           .own = contact->obstacle,
                           .point = point,
                           .tolerance = LONGEST_SLIDE * obstacles->boundary->edge};
    for (int corner = 4 * contact->tet; corner < 4 * contact->tet + 4; corner++)
        query.inside =
            cz_add_scaled(query.inside, cz_fem_position(body, cz_fem_node_at(body, corner)), 0.25);
    cz_smooth_seam(&query, found);
}

bool cz_obstacles_locate(const cz_obstacles *obstacles, cz_obstacle_contact *contact,
                         double reach) {
    const cz_obstacle *obstacle = &obstacles->list[contact->obstacle];
    const cz_boundary *boundary = obstacles->boundary;
    double closed = contact->obstacle == 0 ? obstacles->first_gap : 0;
    if (obstacle->shape && !cz_shape_has_inside(obstacle->shape))
        closed += STANDOFF * boundary->edge;
    cz_face_point *touch = &contact->touch;
    cz_shape_distance found;
    if (touch->nodes[0] == touch->nodes[1]
            ? !cz_obstacle_distance(obstacle, cz_boundary_point(boundary, touch->nodes[0]),
                                    reach + closed, &found)
            : !search_face(obstacles, obstacle, reach + closed, touch, &found))
        return false;
    const cz_vec3 point = cz_face_point_position(touch, boundary);
    if (obstacle->shape)
        smooth_seam(obstacles, contact, point, &found);
    contact->arm = cz_sub(point, obstacle->motion.position);
    contact->normal = found.normal;
    const double gap = found.distance - closed;
    contact->accepted_depth =
        cz_accepted_depth(gap, obstacles->creep_speed, boundary->solid->body.time_step);
    contact->level = gap + contact->accepted_depth - cz_obstacles_displaced_gap(obstacles, contact);
    contact->slide_left = cz_max(longest_slide(obstacles, obstacle), gap / 2);
    return true;
}
typedef CZ_ARRAY(cz_obstacle_contact) contact_array;

// The pieces of a blow go back to where they were. One that had been stopped by scenery which it
// has yet to reach would hang in the air, so that impact is left for later.
static bool comes_later(const cz_obstacles *obstacles, const cz_obstacle_contact *contact) {
    const cz_obstacle *obstacle = &obstacles->list[contact->obstacle];
    return obstacles->struck && obstacle->inverse_mass == 0 &&
           cz_length(cz_obstacle_velocity(obstacle, contact->arm)) == 0 &&
           contact->level - cz_dot(contact->normal, obstacle->motion.position) >
               cz_boundary_gauge(obstacles->boundary);
}

static void add_contact(const cz_obstacles *obstacles, int index, cz_face_point touch, int tet,
                        contact_array *contacts) {
    cz_obstacle_contact contact = {.touch = touch, .obstacle = index, .tet = tet};
    if (!cz_obstacles_locate(obstacles, &contact, obstacles->reach) ||
        comes_later(obstacles, &contact))
        return;
    const cz_material *material = cz_fem_material(&obstacles->boundary->solid->body, tet);
    const cz_obstacle *obstacle = &obstacles->list[index];
    const bool alike = isnan(obstacle->friction);
    contact.friction = cz_friction_between(
        material, alike ? material->friction : obstacle->friction,
        alike ? material->static_friction : obstacle->static_friction, obstacles->creep_speed);
    contact.most_force =
        cz_fem_crushing_force(&obstacles->boundary->solid->body, touch.nodes[0], tet);
    cz_push(contacts, contact);
}

// A bit for each side of the box that the point is beyond.
static uint8_t sides_beyond(cz_box box, cz_vec3 point) {
    return (uint8_t)((point.x < box.low.x) | (point.y < box.low.y) << 1 |
                     (point.z < box.low.z) << 2 | (point.x > box.high.x) << 3 |
                     (point.y > box.high.y) << 4 | (point.z > box.high.z) << 5);
}

// The search for contacts with one obstacle.
typedef struct listing {
    const cz_obstacles *obstacles;
    cz_vec3 *points; // by boundary node
    cz_box *bounds;  // of each range of them
    uint8_t *beyond; // by node
    int index;
    double reach;
    cz_box box;
} listing;

static void place_points(void *context, int begin, int end) {
    const listing *job = context;
    const cz_boundary *boundary = job->obstacles->boundary;
    for (int i = begin; i < end; i++)
        job->points[i] = cz_boundary_point(boundary, boundary->nodes.data[i].node);
    job->bounds[begin / CZ_NODES_PER_RANGE] = cz_box_of_points(job->points + begin, end - begin);
}

static cz_items list_node_contacts(void *context, int begin, int end) {
    const listing *job = context;
    const cz_obstacle *obstacle = &job->obstacles->list[job->index];
    contact_array contacts = {0};
    for (int i = begin; i < end; i++) {
        const cz_boundary_node one = job->obstacles->boundary->nodes.data[i];
        cz_shape_distance found;
        if (obstacle->shape)
            job->beyond[one.node] = sides_beyond(job->box, job->points[i]);
        if (obstacle->shape ? !job->beyond[one.node]
                            : cz_obstacle_distance(obstacle, job->points[i], job->reach, &found))
            add_contact(job->obstacles, job->index,
                        (cz_face_point){{one.node, one.node, one.node}, {1, 0, 0}}, one.tet,
                        &contacts);
    }
    return (cz_items){contacts.data, contacts.count};
}

static cz_items list_face_contacts(void *context, int begin, int end) {
    const listing *job = context;
    contact_array contacts = {0};
    for (int i = begin; i < end; i++) {
        const cz_boundary_face *face = &job->obstacles->boundary->faces.data[i];
        const int *nodes = face->nodes;
        if (!(job->beyond[nodes[0]] & job->beyond[nodes[1]] & job->beyond[nodes[2]]))
            add_contact(
                job->obstacles, job->index,
                (cz_face_point){{nodes[0], nodes[1], nodes[2]}, {1.0 / 3, 1.0 / 3, 1.0 / 3}},
                face->tet, &contacts);
    }
    return (cz_items){contacts.data, contacts.count};
}

static void add_contacts(cz_obstacles *obstacles, int count, cz_listing_function *list,
                         listing *job) {
    contact_array found = {0};
    cz_parallel_fill(&found, count, CZ_NODES_PER_RANGE, list, job);
    for (int i = 0; i < found.count; i++)
        cz_push(&obstacles->contacts, found.data[i]);
    cz_array_free(&found);
}

static void list_contacts_with(cz_obstacles *obstacles, listing *job) {
    const cz_obstacle *obstacle = &obstacles->list[job->index];
    job->reach = obstacles->reach + (job->index == 0 ? obstacles->first_gap : 0);
    job->box =
        obstacle->shape ? cz_box_grow(cz_obstacle_bounds(obstacle), job->reach) : obstacles->bounds;
    if (!cz_boxes_overlap(job->box, obstacles->bounds))
        return;
    add_contacts(obstacles, obstacles->boundary->nodes.count, list_node_contacts, job);
    if (obstacle->shape)
        add_contacts(obstacles, obstacles->boundary->faces.count, list_face_contacts, job);
}

void cz_obstacles_list_contacts(cz_obstacles *obstacles) {
    const cz_boundary *boundary = obstacles->boundary;
    obstacles->contacts.count = 0;
    obstacles->travel = 0;
    obstacles->listed_nodes = boundary->offsets.count;
    if (obstacles->count == 0)
        return;
    const int count = boundary->nodes.count,
              ranges = (count + CZ_NODES_PER_RANGE - 1) / CZ_NODES_PER_RANGE;
    listing job = {.obstacles = obstacles,
                   .points = cz_reallocate(NULL, (size_t)count, sizeof(cz_vec3)),
                   .bounds = cz_new(cz_box, ranges),
                   .beyond = cz_new(uint8_t, boundary->offsets.count)};
    cz_parallel_for(count, CZ_NODES_PER_RANGE, place_points, &job);
    obstacles->bounds = CZ_BOX_EMPTY;
    for (int i = 0; i < ranges; i++)
        obstacles->bounds = cz_box_union(obstacles->bounds, job.bounds[i]);
    for (; job.index < obstacles->count; job.index++)
        list_contacts_with(obstacles, &job);
    free(job.points);
    free(job.bounds);
    free(job.beyond);
}

// The faces that cracks have opened wait for the next full list; their nodes do not.
void cz_obstacles_follow_cracks(cz_obstacles *obstacles) {
    const cz_boundary *boundary = obstacles->boundary;
    const cz_fem_body *body = &boundary->solid->body;
    for (int i = 0; i < obstacles->contacts.count; i++) {
        cz_obstacle_contact *contact = &obstacles->contacts.data[i];
        int *nodes = contact->touch.nodes;
        for (int k = nodes[0] == nodes[1] ? 3 : 0; k < 3; k++)
            nodes[k] = cz_fem_node_at(
                body, cz_fem_corner_of(body, contact->tet, body->nodes.data[nodes[k]].site));
    }
    contact_array found = {0};
    for (int index = 0; index < obstacles->count; index++) {
        const cz_obstacle *obstacle = &obstacles->list[index];
        const cz_box box = obstacle->shape ? cz_box_grow(cz_obstacle_bounds(obstacle),
                                                         obstacles->reach + obstacles->first_gap)
                                           : CZ_BOX_EMPTY;
        for (int i = 0; i < boundary->nodes.count; i++) {
            const cz_boundary_node one = boundary->nodes.data[i];
            if (one.node >= obstacles->listed_nodes &&
                (!obstacle->shape || !sides_beyond(box, cz_boundary_point(boundary, one.node))))
                add_contact(obstacles, index,
                            (cz_face_point){{one.node, one.node, one.node}, {1, 0, 0}}, one.tet,
                            &found);
        }
    }
    for (int i = 0; i < found.count; i++)
        cz_push(&obstacles->contacts, found.data[i]);
    cz_array_free(&found);
    obstacles->listed_nodes = boundary->offsets.count;
}

// The proxy can miss a thin part of the skin, so the search widens until it finds the obstacle.
double cz_obstacles_find_first_gap(const cz_obstacles *obstacles) {
    cz_obstacles probe = {.boundary = obstacles->boundary,
                          .list = obstacles->list,
                          .count = 1,
                          .reach = obstacles->reach};
    const double size = cz_box_diagonal(cz_surface_bounds(&obstacles->boundary->solid->skin));
    for (cz_obstacles_list_contacts(&probe); probe.contacts.count == 0 && probe.reach < size;
         cz_obstacles_list_contacts(&probe))
        probe.reach *= 2;
    double gap = probe.contacts.count > 0 ? INFINITY : 0;
    for (int i = 0; i < probe.contacts.count; i++)
        gap = cz_min(gap, probe.contacts.data[i].level +
                              cz_obstacles_displaced_gap(&probe, &probe.contacts.data[i]));
    cz_obstacles_free(&probe);
    return cz_max(0, gap);
}

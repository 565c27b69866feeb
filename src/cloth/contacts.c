// For one advance, a body is the tangent plane nearest to each particle. Where it is sharp or small
// enough to pass between particles, the nearest point of their triangle touches it too.
#include "cloth/contacts.h"

#include "cloth/constants.h"
#include "geom/closest.h"

#include <assert.h>

// The answer to a search, in the obstacle's own axes.
typedef struct cz_probe {
    int particle;
    cz_vec3 point;
    cz_shape_distance found; // with no normal if the shape is at least that far
} cz_probe;

typedef struct cz_cloth_contact {
    cz_vec3 normal; // toward the cloth
    // The gap is this, plus the cloth's point less the other side's place along the normal.
    double level;
    double accepted_depth; // the overlap that it was found with, which ebbs
    int count;             // of particles: 1, or the 3 of a triangle
    cz_face_point cloth;

    cz_obstacle *obstacle; // the other side is this, at an arm,
    cz_vec3 arm;
    cz_fem_body *solid; // or else this, on a face
    cz_face_point face;
    cz_friction friction;

    int id;          // of an obstacle with a shape; else -1
    cz_vec3 impulse; // on the other side, so far
} cz_cloth_contact;

void cz_cloth_contacts_free(cz_cloth_contacts *contacts) {
    for (int i = 0; i < contacts->probes.count; i++)
        cz_array_free(&contacts->probes.data[i]);
    cz_array_free(&contacts->probes);
    cz_array_free(&contacts->list);
}

// The list and its age last for one advance.
void cz_archive_cloth_contacts(cz_archive *archive, cz_cloth_contacts *contacts) {
    CZ_ARCHIVES_ALL_OF(cz_cloth_contacts, 40);
    cz_archive_length(archive, &contacts->probes);
    for (int i = 0; i < contacts->probes.count; i++)
        cz_archive_array(archive, &contacts->probes.data[i]);
}

static inline cz_vec3 cloth_point(const cz_cloth_contact *contact, const cz_particles *particles) {
    const cz_face_point *touch = &contact->cloth;
    cz_vec3 sum = cz_scale(particles->now.data[touch->nodes[0]].position, touch->weights[0]);
    for (int k = 1; k < contact->count; k++)
        sum = cz_add_scaled(sum, particles->now.data[touch->nodes[k]].position, touch->weights[k]);
    return sum;
}

// The search for contacts with one obstacle or solid.
typedef struct search {
    cz_cloth_contacts *contacts;
    const cz_particles *particles;
    const cz_surroundings *around;
    double duration;

    cz_obstacle *obstacle; // or NULL, and then:
    cz_boundary *boundary;
    cz_surface faces; // of the boundary, as it is now
    cz_bvh tree;

    int *listed; // by particle: its last contact, plus 1
    int first;   // of the contacts with this one
} search;

// Sets the contact's face. A point beside an edge is never taken to be inside.
static bool solid_distance(const search *s, cz_vec3 point, double reach, cz_cloth_contact *contact,
                           cz_shape_distance *found) {
    const cz_closest closest = cz_closest_on_surface(&s->faces, &s->tree, point, reach);
    if (closest.triangle < 0)
        return false;
    const cz_boundary_face *face = &s->boundary->faces.data[closest.triangle];
    const cz_material *material = cz_fem_material(&s->boundary->solid->body, face->tet);
    contact->friction = (cz_friction){material->friction, material->static_friction, 0};
    bool over_face = true;
    for (int k = 0; k < 3; k++) {
        contact->face.nodes[k] = face->nodes[k];
        contact->face.weights[k] = closest.weights[k];
        over_face &= closest.weights[k] > 0;
    }
    const cz_vec3 away = cz_sub(point, closest.point);
    found->normal = cz_normalize(over_face || closest.distance == 0
                                     ? cz_surface_area_normal(&s->faces, closest.triangle)
                                     : away);
    found->distance = cz_dot(found->normal, away);
    return true;
}

static cz_cloth_contact contact_at(const search *s, int count, cz_face_point touch) {
    cz_cloth_contact contact = {.count = count, .cloth = touch, .obstacle = s->obstacle, .id = -1};
    if (s->obstacle && s->obstacle->shape)
        contact.id = s->around->ids[s->obstacle - s->around->obstacles];
    if (s->obstacle)
        contact.friction = (cz_friction){s->obstacle->friction, s->obstacle->static_friction, 0};
    else
        contact.solid = &s->boundary->solid->body;
    return contact;
}

// The contact comes with the other side's own friction.
static void add_contact(const search *s, cz_cloth_contact contact, cz_shape_distance found,
                        double clearance) {
    const cz_vec3 point = cloth_point(&contact, s->particles);
    const cz_friction own = cz_particle_fabric(s->particles, contact.cloth.nodes[0])->friction;
    contact.friction =
        isnan(contact.friction.sliding) ? own : cz_friction_mean(own, contact.friction);
    contact.normal = found.normal;
    // A solid goes farther than its pushed nodes promise, and would work its way through.
    contact.accepted_depth =
        cz_clamp(clearance - found.distance, 0, s->obstacle ? INFINITY : clearance / 2);
    contact.level = found.distance - clearance - cz_dot(found.normal, point);
    if (s->obstacle) {
        const cz_vec3 position = s->obstacle->motion.position;
        contact.arm = cz_add_scaled(cz_sub(point, position), found.normal, -found.distance);
        contact.level += cz_dot(found.normal, position);
    }
    cz_push(&s->contacts->list, contact);
    if (contact.count == 1)
        s->listed[contact.cloth.nodes[0]] = s->contacts->list.count;
}

static cz_cloth_contact particle_contact(const search *s, int particle) {
    return contact_at(s, 1, (cz_face_point){{particle}, {1}});
}

static double reach_of(const search *s, int particle, double speed) {
    return CZ_CLOTH_CONTACT_REACH * s->particles->states.data[particle].radius +
           speed * s->duration;
}

// Cloth keeps only its own clearance from a plane, which has no edge that could come through.
static void find_floor_contacts(const search *s) {
    const cz_particles *particles = s->particles;
    const cz_obstacle *floor = s->obstacle;
    for (int i = 0; i < particles->now.count; i++) {
        const double height =
            cz_dot(floor->normal, cz_sub(particles->now.data[i].position, floor->motion.position));
        if (height < reach_of(s, i, cz_length(cz_particle_velocity(particles, i))))
            add_contact(s, particle_contact(s, i), (cz_shape_distance){height, floor->normal},
                        CZ_CLOTH_CLEARANCE * particles->spacing);
    }
}

// Looks farther than it must, so that it need not soon be repeated.
static cz_shape_distance probe_obstacle(const search *s, int particle, double reach) {
    const cz_vec3 position = s->particles->now.data[particle].position;
    const double sight = 3 * reach;
    cz_shape_distance found;
    if (!cz_obstacle_distance(s->obstacle, position, sight, &found))
        return (cz_shape_distance){.distance = sight};
    const cz_seam_query query = {.obstacles = s->around->obstacles,
                                 .count = s->around->obstacle_count,
                                 .own = (int)(s->obstacle - s->around->obstacles),
                                 .point = position,
                                 .inside = position,
                                 .tolerance = CZ_CLOTH_CLEARANCE * s->particles->spacing};
    if (found.distance > 0 && found.distance < reach)
        cz_smooth_seam(&query, &found);
    found.normal = cz_rotate(cz_quat_inverse(s->obstacle->motion.rotation), found.normal);
    return found;
}

static void find_obstacle_contacts(const search *s, cz_probes *known) {
    const cz_particles *particles = s->particles;
    const cz_motion *motion = &s->obstacle->motion;
    const cz_mat3 turn = cz_quat_to_mat3(motion->rotation);
    const cz_box bounds = cz_shape_bounds(s->obstacle->shape);
    cz_probes fresh = {0};
    for (int i = 0, next = 0; i < particles->now.count; i++) {
        const cz_vec3 position = particles->now.data[i].position;
        const cz_vec3 point =
            cz_add(cz_mat3_apply_transposed(turn, cz_sub(position, motion->position)),
                   s->obstacle->centre);
        const double radius = particles->states.data[i].radius;
        if (cz_box_distance_squared(bounds, point) >
            cz_square(reach_of(s, i, 0) + particles->spacing))
            continue;
        const double reach = reach_of(s, i,
                                      cz_distance(cz_particle_velocity(particles, i),
                                                  cz_motion_velocity_at(motion, position)));
        while (next < known->count && known->data[next].particle < i)
            next++;
        const bool seen = next < known->count && known->data[next].particle == i;
        cz_probe probe = seen ? known->data[next] : (cz_probe){.particle = i};
        const double moved = seen ? cz_distance(point, probe.point) : INFINITY;
        const bool clear = probe.found.distance - moved > reach;
        if (!clear && (moved > CZ_CLOTH_PLANE_DRIFT * radius || probe.found.distance > reach ||
                       cz_length_squared(probe.found.normal) == 0))
            probe = (cz_probe){i, point, probe_obstacle(s, i, reach)};
        cz_push(&fresh, probe);
        const double distance =
            probe.found.distance + cz_dot(probe.found.normal, cz_sub(point, probe.point));
        if (!clear && distance < reach)
            add_contact(s, particle_contact(s, i),
                        (cz_shape_distance){distance, cz_mat3_apply(turn, probe.found.normal)},
                        radius);
    }
    cz_array_free(known);
    *known = fresh;
}

static void find_solid_contacts(search *s) {
    const cz_boundary *boundary = s->boundary;
    assert(boundary->faces.count > 0);
    cz_resize(&s->faces.points, boundary->offsets.count);
    cz_resize(&s->faces.triangles, boundary->faces.count);
    for (int i = 0; i < boundary->nodes.count; i++)
        s->faces.points.data[boundary->nodes.data[i].node] =
            cz_boundary_point(boundary, boundary->nodes.data[i].node);
    for (int i = 0; i < 3 * boundary->faces.count; i++)
        s->faces.triangles.data[i / 3].points[i % 3] = boundary->faces.data[i / 3].nodes[i % 3];
    cz_bvh_free(&s->tree);
    s->tree = cz_bvh_of_surface(&s->faces);
    for (int i = 0; i < s->particles->now.count; i++) {
        const double speed = cz_distance(cz_particle_velocity(s->particles, i),
                                         cz_box_centre(boundary->velocities)) +
                             cz_box_diagonal(boundary->velocities) / 2;
        const cz_vec3 point = s->particles->now.data[i].position;
        const double reach = reach_of(s, i, speed);
        if (cz_box_distance_squared(s->tree.nodes.data[0].box, point) > cz_square(reach))
            continue;
        cz_cloth_contact contact = particle_contact(s, i);
        cz_shape_distance found;
        if (solid_distance(s, point, reach, &contact, &found))
            add_contact(s, contact, found, s->particles->states.data[i].radius);
    }
}

// Goes back and forth between the nearest points of the body and of the triangle.
static void find_triangle_contact(const search *s, const int *corners) {
    enum { MOST_ROUNDS = 4 };
    const cz_particle *now = s->particles->now.data;
    const double clearance =
        CZ_CLOTH_TRIANGLE_CLEARANCE * s->particles->states.data[corners[0]].radius;
    cz_cloth_contact contact = contact_at(
        s, 3, (cz_face_point){{corners[0], corners[1], corners[2]}, {1.0 / 3, 1.0 / 3, 1.0 / 3}});
    cz_shape_distance found;
    for (int round = 1;; round++) {
        const cz_vec3 point = cloth_point(&contact, s->particles);
        if (!(s->obstacle ? cz_obstacle_distance(s->obstacle, point, INFINITY, &found)
                          : solid_distance(s, point, INFINITY, &contact, &found)))
            return;
        const cz_closest next = cz_closest_on_triangle(
            cz_add_scaled(point, found.normal, -cz_max(found.distance, 0)),
            now[corners[0]].position, now[corners[1]].position, now[corners[2]].position);
        if (round == MOST_ROUNDS || cz_distance(next.point, point) < clearance / 4)
            break;
        for (int k = 0; k < 3; k++)
            contact.cloth.weights[k] = next.weights[k];
    }
    if (found.distance > 0)
        add_contact(s, contact, found, clearance);
}

// The planes of a triangle's particles tell whether the body can lie between them.
static void find_triangle_contacts(const search *s) {
    const cz_surface *rest = &s->particles->rest;
    if (s->contacts->list.count == s->first)
        return;
    for (int t = 0; t < rest->triangles.count; t++) {
        const int *corners = rest->triangles.data[t].points;
        double least = 1;
        for (int k = 0; k < 3; k++) {
            const int a = s->listed[corners[k]] - 1, b = s->listed[corners[(k + 1) % 3]] - 1;
            if (a >= s->first && b >= s->first)
                least = cz_min(least, cz_dot(s->contacts->list.data[a].normal,
                                             s->contacts->list.data[b].normal));
        }
        if (least < CZ_CLOTH_SHARP_COSINE)
            find_triangle_contact(s, corners);
    }
}

void cz_cloth_contacts_find(cz_cloth_contacts *contacts, const cz_particles *particles,
                            const cz_surroundings *around, double duration) {
    contacts->list.count = 0;
    contacts->age = 0;
    search s = {.contacts = contacts,
                .particles = particles,
                .around = around,
                .duration = duration,
                .listed = cz_new(int, particles->now.count)};
    for (int i = 0; i < around->solid_count; i++) {
        s.boundary = around->solids[i];
        s.first = contacts->list.count;
        find_solid_contacts(&s);
        find_triangle_contacts(&s);
    }
    for (int i = 0; i < around->obstacle_count; i++) {
        s.obstacle = &around->obstacles[i];
        s.first = contacts->list.count;
        if (!s.obstacle->shape) {
            find_floor_contacts(&s);
            continue;
        }
        assert(around->ids[i] >= 0);
        if (around->ids[i] >= contacts->probes.count)
            cz_resize(&contacts->probes, around->ids[i] + 1);
        find_obstacle_contacts(&s, &contacts->probes.data[around->ids[i]]);
        find_triangle_contacts(&s);
    }
    cz_surface_free(&s.faces);
    cz_bvh_free(&s.tree);
    free(s.listed);
}

static inline cz_vec3 other_velocity(const cz_cloth_contact *contact) {
    return contact->obstacle ? cz_obstacle_velocity(contact->obstacle, contact->arm)
                             : cz_face_point_blend(&contact->face, contact->solid->velocities);
}

static inline bool is_fixed(const cz_cloth_contact *contact) {
    return contact->obstacle && contact->obstacle->inverse_mass == 0;
}

static inline double other_mobility(const cz_cloth_contact *contact, cz_vec3 direction) {
    return is_fixed(contact)   ? 0
           : contact->obstacle ? cz_obstacle_mobility(contact->obstacle, contact->arm, direction)
                               : cz_face_point_mobility(&contact->face, contact->solid);
}

static void resolve(cz_cloth_contact *contact, cz_particles *particles, double depth) {
    const cz_face_point *touch = &contact->cloth;
    const double step = particles->step;
    cz_vec3 move = cz_scale(other_velocity(contact), -step);
    double mobility = 0;
    for (int k = 0; k < contact->count; k++) {
        move = cz_add_scaled(move, cz_particle_move(particles, touch->nodes[k]), touch->weights[k]);
        mobility +=
            cz_square(touch->weights[k]) * particles->now.data[touch->nodes[k]].inverse_mass;
    }
    // The rest of the overlap is left without gaining speed. But a rigid body must feel all of it,
    // to rest on cloth that lies on something.
    const double closing = -cz_dot(move, contact->normal);
    const double braking = cz_clamp(is_fixed(contact) ? closing
                                    : contact->solid  ? closing + CZ_CLOTH_ESCAPE_SPEED * step
                                                      : depth,
                                    0, depth);
    const cz_vec3 slip = cz_add_scaled(move, contact->normal, -cz_dot(move, contact->normal));
    const cz_vec3 push = cz_contact_push(
        &contact->friction, contact->normal,
        braking / (mobility + other_mobility(contact, contact->normal)), slip,
        mobility + (is_fixed(contact) ? 0 : other_mobility(contact, cz_normalize(slip))), step);
    for (int k = 0; k < contact->count; k++) {
        cz_particle_push(&particles->now.data[touch->nodes[k]], push, touch->weights[k]);
        if (braking < depth)
            cz_particle_shift(particles, touch->nodes[k], contact->normal,
                              (depth - braking) * touch->weights[k] / mobility);
    }
    const cz_vec3 impulse = cz_scale(push, -1 / step);
    contact->impulse = cz_add(contact->impulse, impulse);
    if (contact->solid)
        cz_face_point_push(&contact->face, contact->solid, impulse);
    else if (!is_fixed(contact))
        cz_obstacle_push(contact->obstacle, contact->arm, impulse, step);
}

void cz_cloth_contacts_collide(cz_cloth_contacts *contacts, cz_particles *particles,
                               const cz_surroundings *around) {
    const double step = particles->step;
    contacts->age += step;
    for (cz_obstacle *one = around->obstacles; one < around->obstacles + around->obstacle_count;
         one++)
        one->motion.position = cz_add_scaled(one->motion.position, one->motion.velocity, step);
    const double ebb = CZ_CLOTH_ESCAPE_SPEED * contacts->age;
    for (int i = 0; i < contacts->list.count; i++) {
        cz_cloth_contact *contact = &contacts->list.data[i];
        const cz_motion *motion = contact->obstacle ? &contact->obstacle->motion : NULL;
        const cz_vec3 place =
            motion ? cz_add_scaled(motion->position, cz_cross(motion->spin, contact->arm),
                                   contacts->age)
                   : cz_scale(other_velocity(contact), contacts->age);
        const double depth =
            -contact->level - cz_max(0, contact->accepted_depth - ebb) -
            cz_dot(contact->normal, cz_sub(cloth_point(contact, particles), place));
        if (depth > 0)
            resolve(contact, particles, depth);
    }
}

cz_cloth_press_array cz_cloth_contacts_presses(const cz_cloth_contacts *contacts, int id) {
    cz_cloth_press_array presses = {0};
    for (int i = 0; i < contacts->list.count; i++) {
        const cz_cloth_contact *contact = &contacts->list.data[i];
        if (contact->id == id && cz_length_squared(contact->impulse) > 0)
            cz_push(&presses,
                    (cz_cloth_press){contact->arm, cz_scale(contact->impulse, 1 / contacts->age)});
    }
    return presses;
}

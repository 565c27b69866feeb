// Two lists, each kept until the solids have moved too far for it: the pairs of faces that are
// near, and the contacts at the centroids of their overlap volumes (after O'Brien 2000).
#include "contact/overlaps.h"

#include "base/parallel.h"
#include "contact/crushing.h"
#include "contact/face_pairs.h"

// Lengths in edges of the finest solid's mean tet. Contacts are kept until a node has moved
// CONTACT_TRAVEL from the common motion. LEAST_DEPTH is for cz_find_overlap. Skins that touch have
// their proxies within WIDEST_GAP.
static const double CONTACT_TRAVEL = 0.04, LEAST_DEPTH = 0.02, WIDEST_GAP = 2;
// Faces are clipped where they will be this far into the batch, which also finds edges that meet.
static const double LEAD = 0.5;
// While cracks run, their new faces join the tree once in this many batches.
enum { BATCHES_PER_REBUILD = 4, PAIRS_PER_BLOCK = 256 };
// Stiff surfaces clap together and apart. Friction that a contact did not need while it was pressed
// lasts about this many steps, or they would creep in the moments between.
enum { STEPS_OF_GRIP = 16 };
// Soft ones cling, and friction goes by their mean pressure while a shear wave crosses this many
// edges. If it followed each change at once, they would flutter and walk (Ranjith and Rice 2001).
static const double GRIP_EDGES = 3;
// In m/s: a grip that can change a speed by less than this has faded away.
static const double FADED = 1e-15;

typedef struct contact {
    cz_fem_body *bodies[2]; // NULL if the pair does not touch
    cz_face_point touches[2];
    int solids[2], tets[2];
    double most_forces[2]; // at which each side is crushed in a blow
    cz_vec3 direction;     // from the first to the second
    double gap;            // as it would be without any displacement
    double accepted_depth;
    cz_friction friction;
    double grip;  // the normal impulse that friction goes by
    double steps; // that are left of it, or that it is the mean of if the contact clings
    // Only for one that clings: its impulse on the second, along the direction and across it.
    bool clings;
    double push, most_steps;
    cz_vec3 drag;
} contact;

struct cz_overlaps {
    cz_boundary *boundaries;
    int count;
    double edge, creep_speed;
    double first_gap; // between different solids; it counts as touching

    cz_face_pairs pairs;
    int node_count, batches; // when its faces were gathered, and since

    CZ_ARRAY(contact) contacts;
    cz_vec3_array *displacements; // by solid and node, when the contacts were found
    double lead, margin;          // for which they were found
};

static void take_snapshot(cz_overlaps *overlaps) {
    for (int i = 0; i < overlaps->count; i++) {
        const cz_fem_body *body = &overlaps->boundaries[i].solid->body;
        cz_resize(&overlaps->displacements[i], body->nodes.count);
        for (int node = 0; node < body->nodes.count; node++)
            overlaps->displacements[i].data[node] = body->displacements[node].vector;
    }
}

// The farthest that a node is, or will be after `duration`, from where it was when the contacts
// were found, leaving out what they have all moved together.
static double travel_since(const cz_overlaps *overlaps, double duration) {
    cz_box moves = CZ_BOX_EMPTY;
    for (int i = 0; i < overlaps->count; i++) {
        const cz_fem_body *body = &overlaps->boundaries[i].solid->body;
        for (int node = 0; node < overlaps->displacements[i].count; node++)
            moves =
                cz_box_include(moves, cz_add_scaled(cz_sub(body->displacements[node].vector,
                                                           overlaps->displacements[i].data[node]),
                                                    body->velocities[node].vector, duration));
    }
    return cz_box_diagonal(moves) / 2;
}

static int count_nodes(const cz_overlaps *overlaps) {
    int count = 0;
    for (int i = 0; i < overlaps->count; i++)
        count += overlaps->boundaries[i].offsets.count;
    return count;
}

static void gather_faces(cz_overlaps *overlaps) {
    cz_face_pairs_gather(&overlaps->pairs);
    overlaps->node_count = count_nodes(overlaps);
    overlaps->batches = 0;
}

static cz_vec3 relative(const contact *one, const cz_padded *first, const cz_padded *second) {
    return cz_sub(cz_face_point_blend(&one->touches[1], second),
                  cz_face_point_blend(&one->touches[0], first));
}

static cz_vec3 relative_velocity(const contact *one) {
    return relative(one, one->bodies[0]->velocities, one->bodies[1]->velocities);
}

static double displaced_gap(const contact *one) {
    return cz_dot(one->direction,
                  relative(one, one->bodies[0]->displacements, one->bodies[1]->displacements));
}

static void clip_pair(const cz_overlaps *overlaps, const cz_face_pair *near, contact *result) {
    const cz_paired_face *faces[2] = {&overlaps->pairs.faces.data[near->faces[0]],
                                      &overlaps->pairs.faces.data[near->faces[1]]};
    const cz_facet *facets[2] = {&overlaps->pairs.facets.data[near->faces[0]],
                                 &overlaps->pairs.facets.data[near->faces[1]]};
    const double closed = faces[0]->solid == faces[1]->solid ? 0 : overlaps->first_gap;
    const double stride = overlaps->lead * (faces[0]->speed + faces[1]->speed),
                 margin = overlaps->margin + closed + stride;
    cz_overlap overlap;
    result->bodies[0] = NULL;
    if (cz_dot(facets[0]->normal, facets[1]->normal) >= CZ_FACING ||
        !cz_find_overlap(facets[0], facets[1], margin, LEAST_DEPTH * overlaps->edge, &overlap) ||
        closed - overlap.gap - stride > cz_deepest_behind(&overlaps->pairs, near->faces[0]) +
                                            cz_deepest_behind(&overlaps->pairs, near->faces[1]))
        return;
    *result = (contact){.direction = overlap.direction};
    cz_vec3 points[2] = {{0, 0, 0}, {0, 0, 0}};
    for (int side = 0; side < 2; side++) {
        result->bodies[side] = &overlaps->boundaries[faces[side]->solid].solid->body;
        result->solids[side] = faces[side]->solid;
        result->tets[side] = faces[side]->tet;
        if (!overlaps->pairs.within)
            result->most_forces[side] = cz_fem_crushing_force(
                result->bodies[side], faces[side]->nodes[0], faces[side]->tet);
        for (int k = 0; k < 3; k++) {
            result->touches[side].nodes[k] = faces[side]->nodes[k];
            result->touches[side].weights[k] = overlap.weights[side][k];
            points[side] =
                cz_add_scaled(points[side], facets[side]->corners[k], overlap.weights[side][k]);
        }
    }
    const cz_vec3 apart =
        cz_add_scaled(cz_sub(points[1], points[0]), relative_velocity(result), -overlaps->lead);
    const double gap = cz_dot(overlap.direction, apart) - closed;
    result->accepted_depth =
        cz_accepted_depth(gap, overlaps->creep_speed, result->bodies[0]->time_step);
    result->gap = gap + result->accepted_depth - displaced_gap(result);
    const cz_material *other = faces[1]->material;
    result->friction = cz_friction_between(faces[0]->material, other->friction,
                                           other->static_friction, overlaps->creep_speed);
    result->clings = result->bodies[0]->large || result->bodies[1]->large;
    const double slowness = sqrt(
        cz_max(faces[0]->material->density / faces[0]->material->mu, other->density / other->mu));
    result->most_steps =
        cz_max(1, GRIP_EDGES * overlaps->edge * slowness / result->bodies[0]->time_step);
}

static void clip_pairs(void *context, int begin, int end) {
    cz_overlaps *overlaps = context;
    for (int i = begin; i < end; i++)
        clip_pair(overlaps, &overlaps->pairs.list.data[i], &overlaps->contacts.data[i]);
}

static void find_contacts(cz_overlaps *overlaps, double lead, double margin) {
    overlaps->lead = lead;
    overlaps->margin = margin;
    cz_face_pairs_place(&overlaps->pairs, lead);
    cz_reserve(&overlaps->contacts, overlaps->pairs.list.count);
    cz_parallel_for(overlaps->pairs.list.count, PAIRS_PER_BLOCK, clip_pairs, overlaps);
    overlaps->contacts.count = 0;
    for (int i = 0; i < overlaps->pairs.list.count; i++)
        if (overlaps->contacts.data[i].bodies[0])
            overlaps->contacts.data[overlaps->contacts.count++] = overlaps->contacts.data[i];
    take_snapshot(overlaps);
}

cz_overlaps *cz_overlaps_create(cz_boundary *boundaries, int count, bool within, cz_vec3 gravity) {
    cz_overlaps *overlaps = cz_new(cz_overlaps, 1);
    *overlaps =
        (cz_overlaps){.boundaries = boundaries,
                      .count = count,
                      .pairs = {.boundaries = boundaries, .solid_count = count, .within = within},
                      .edge = INFINITY,
                      .batches = BATCHES_PER_REBUILD,
                      .displacements = cz_new(cz_vec3_array, count)};
    for (int i = 0; i < count; i++)
        overlaps->edge = cz_min(overlaps->edge, boundaries[i].edge);
    overlaps->creep_speed = cz_creep_speed(gravity, overlaps->edge);
    return overlaps;
}

void cz_overlaps_destroy(cz_overlaps *overlaps) {
    for (int i = 0; i < overlaps->count; i++)
        cz_array_free(&overlaps->displacements[i]);
    free(overlaps->displacements);
    cz_face_pairs_free(&overlaps->pairs);
    cz_array_free(&overlaps->contacts);
    free(overlaps);
}

void cz_archive_overlaps(cz_archive *archive, cz_overlaps **overlaps, cz_boundary *boundaries) {
    CZ_ARCHIVES_ALL_OF(cz_overlaps, 256);
    if (!cz_archive_room(archive, overlaps, 1))
        return;
    cz_overlaps *all = *overlaps;
    all->pairs.boundaries = all->boundaries = boundaries;
    cz_archive_value(archive, &all->count);
    cz_archive_value(archive, &all->edge);
    cz_archive_value(archive, &all->creep_speed);
    cz_archive_value(archive, &all->first_gap);
    cz_archive_face_pairs(archive, &all->pairs);
    cz_archive_value(archive, &all->node_count);
    cz_archive_value(archive, &all->batches);
    cz_archive_length(archive, &all->contacts);
    for (int i = 0; i < all->contacts.count; i++) {
        contact *one = &all->contacts.data[i];
        cz_archive_without(archive, one, bodies);
        for (int side = 0; side < 2; side++)
            one->bodies[side] = cz_archive_body_among(archive, one->bodies[side], boundaries);
    }
    if (cz_archive_room(archive, &all->displacements, all->count))
        for (int i = 0; i < all->count; i++)
            cz_archive_array(archive, &all->displacements[i]);
    cz_archive_value(archive, &all->lead);
    cz_archive_value(archive, &all->margin);
}

void cz_overlaps_close_gap(cz_overlaps *overlaps) {
    gather_faces(overlaps);
    cz_face_pairs_list(&overlaps->pairs, 0, WIDEST_GAP * overlaps->edge);
    find_contacts(overlaps, 0, WIDEST_GAP * overlaps->edge);
    double gap = INFINITY;
    for (int i = 0; i < overlaps->contacts.count; i++) {
        const contact *one = &overlaps->contacts.data[i];
        if (one->bodies[0] != one->bodies[1])
            gap = cz_min(gap, one->gap + displaced_gap(one));
    }
    overlaps->first_gap = isfinite(gap) ? cz_max(0, gap) : 0;
    overlaps->node_count = 0; // so that the first batch starts afresh
    overlaps->batches = BATCHES_PER_REBUILD;
}

void cz_overlaps_prepare(cz_overlaps *overlaps, double duration) {
    if (overlaps->count < 2 && !overlaps->pairs.within)
        return;
    // The new faces of a lone stiff solid meet nothing until it has moved.
    const bool stale = cz_face_pairs_are_stale(&overlaps->pairs, duration),
               waits = overlaps->count == 1 && !overlaps->boundaries->solid->body.large &&
                       overlaps->node_count > 0 && !stale;
    const bool gather = ++overlaps->batches >= BATCHES_PER_REBUILD && !waits &&
                        count_nodes(overlaps) != overlaps->node_count;
    if (gather)
        gather_faces(overlaps);
    const bool relist = gather || stale;
    for (int i = 0; relist && overlaps->pairs.within && i < overlaps->count; i++)
        cz_boundary_turn_offsets(&overlaps->boundaries[i]);
    if (relist)
        cz_face_pairs_list(&overlaps->pairs, duration, overlaps->first_gap);
    const double travel = CONTACT_TRAVEL * overlaps->edge;
    if (relist || (overlaps->pairs.list.count > 0 && travel_since(overlaps, duration) > travel))
        find_contacts(overlaps, LEAD * duration, 2 * travel);
}

static void exchange(const contact *one, cz_vec3 impulse) {
    cz_face_point_push(&one->touches[0], one->bodies[0], cz_negate(impulse));
    cz_face_point_push(&one->touches[1], one->bodies[1], impulse);
}

static double mobility_of(const contact *one) {
    return cz_face_point_mobility(&one->touches[0], one->bodies[0]) +
           cz_face_point_mobility(&one->touches[1], one->bodies[1]);
}

static double limit_by_crushing(const cz_overlaps *overlaps, const contact *one, double depth,
                                double push) {
    cz_pressed sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] = (cz_pressed){&overlaps->boundaries[one->solids[k]], &one->touches[k],
                                one->tets[k], one->most_forces[k]};
    return cz_crushing_limit(sides, 2, depth + one->accepted_depth, push);
}

static void press(const cz_overlaps *overlaps, contact *one) {
    const double depth = -(one->gap + displaced_gap(one));
    if (depth <= 0 && one->push == 0)
        return;
    const double closing = -cz_dot(relative_velocity(one), one->direction),
                 mobility = mobility_of(one);
    if (mobility == 0 || (closing <= 0 && one->push == 0))
        return;
    double push = cz_max(-one->push,
                         cz_contact_braking(depth, closing, one->bodies[0]->time_step) / mobility);
    if (!overlaps->pairs.within)
        push = limit_by_crushing(overlaps, one, depth, push);
    exchange(one, cz_scale(one->direction, push));
    if (one->clings) {
        one->push += push;
    } else {
        one->grip += push;
        one->steps = STEPS_OF_GRIP;
    }
}

static cz_vec3 slip_of(const contact *one) {
    const cz_vec3 velocity = relative_velocity(one);
    return cz_add_scaled(velocity, one->direction, -cz_dot(velocity, one->direction));
}

static void rub(contact *one) {
    const cz_vec3 slip = slip_of(one);
    const double speed = cz_length(slip);
    if (speed > 0)
        exchange(one, cz_scale(slip,
                               -cz_spend_grip(&one->friction, speed, mobility_of(one), &one->grip) /
                                   speed));
    one->grip *= --one->steps > 0 ? 1 - 1.0 / STEPS_OF_GRIP : 0;
}

static void cling(contact *one) {
    one->steps = cz_min(one->steps + 1, one->most_steps);
    one->grip += (one->push - one->grip) / one->steps;
    if (one->grip == 0)
        return;
    const double mobility = mobility_of(one);
    one->grip *= one->grip * mobility > FADED;
    const cz_vec3 stopping = cz_add_scaled(one->drag, slip_of(one), -1 / mobility);
    const double size = cz_spend_grip(&one->friction, cz_length(stopping) * mobility, mobility,
                                      &(double){one->grip});
    const cz_vec3 drag = cz_scale(cz_normalize(stopping), size);
    exchange(one, cz_sub(drag, one->drag));
    one->drag = drag;
}

// Many contacts share each node, so one sweep cannot solve them. Those that cling start from the
// impulses of the last step, or they would chatter.
void cz_overlaps_collide(cz_overlaps *overlaps) {
    contact *const contacts = overlaps->contacts.data;
    const int count = overlaps->contacts.count;
    for (int i = 0; i < count; i++)
        if (contacts[i].clings && contacts[i].grip > 0)
            exchange(&contacts[i],
                     cz_add_scaled(contacts[i].drag, contacts[i].direction, contacts[i].push));
    for (int i = 0; i < count; i++)
        press(overlaps, &contacts[i]);
    for (int i = 0; i < count; i++)
        if (contacts[i].clings)
            cling(&contacts[i]);
        else if (contacts[i].grip > 0)
            rub(&contacts[i]);
}

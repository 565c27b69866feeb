// What the two sides of a crack do to each other: the functions of cracks.h that deal with cohesive
// pairs.
#include "fracture/cracks.h"

#include "base/parallel.h"
#include "fem/element.h"

// The sides of a crack are crushed at this share of the pressure that crushes whole, confined
// matter.
static const double CRACKED_CRUSHING = 0.25;
// However hard they are pressed, they pass on no more shear than this share of the tensile
// strength: their roughness is then ground off, or a slanted crack takes over.
static const double MOST_SHEAR = 0.5;

// Finds or adds the pair, among those from `first` on.
static cz_cohesive_pair *pair_of(cz_cracks *cracks, int first, int a, int b) {
    for (int i = first; i < cracks->pairs.count; i++)
        if (cracks->pairs.data[i].a == a && cracks->pairs.data[i].b == b)
            return &cracks->pairs.data[i];
    cz_push(&cracks->pairs, (cz_cohesive_pair){.a = a, .b = b});
    return &cracks->pairs.data[cracks->pairs.count - 1];
}

static void add_pairs(cz_cracks *cracks, int site) {
    const cz_fem_body *body = cracks->body;
    const cz_int_array *star = cz_fem_star(body, site);
    const cz_resistance *resistance = &cracks->resistances.data[site];
    const int first = cracks->pairs.count;
    for (int i = 0; i < 3 * star->count; i++) {
        const int corner = star->data[i / 3], face = cz_fem_face_at(corner, i % 3);
        if (!cz_cracks_is_broken(cracks, face) ||
            cz_fem_node_at(body, corner) >= cz_fem_node_across(body, corner, face))
            continue;
        cz_cohesive_pair *pair = pair_of(cracks, first, cz_fem_node_at(body, corner),
                                         cz_fem_node_across(body, corner, face));
        pair->tet = corner / 4;
        // The tets' teeth are not the crack's, and would wedge its sides apart as they slide.
        const cz_vec3 normal = cz_cracks_normal(cracks, face);
        pair->normal =
            cz_add_scaled(pair->normal, normal, cz_dot(normal, cz_fem_face_normal(body, face)));
        if (cz_cracks_is_bridged(cracks, face))
            pair->span = cz_resistance_span(resistance);
        if (!cz_cracks_is_notched(cracks, face))
            pair->reach = resistance->edge;
    }
    for (int i = first; i < cracks->pairs.count; i++) {
        cz_cohesive_pair *pair = &cracks->pairs.data[i];
        const double area = cz_length(pair->normal) / 3;
        pair->hold = pair->span > 0 ? resistance->tip_strength * area : 0;
        pair->normal = pair->rest_normal = cz_normalize(pair->normal);
        pair->most_push = CRACKED_CRUSHING *
                          cz_material_crushing_ratio(cz_fem_material(body, star->data[0] / 4)) *
                          resistance->strength * area;
        pair->most_friction = MOST_SHEAR * resistance->strength * area;
        cracks->any_bridged |= pair->hold > 0;
    }
}

void cz_cracks_update_pairs(cz_cracks *cracks) {
    const cz_fem_body *body = cracks->body;
    if (cracks->changed_sites.count == 0)
        return;
    bool *changed = cz_new(bool, body->sites.count);
    for (int i = 0; i < cracks->changed_sites.count; i++)
        changed[cracks->changed_sites.data[i]] = true;
    int kept = 0;
    for (int i = 0; i < cracks->pairs.count; i++)
        if (!changed[body->nodes.data[cracks->pairs.data[i].a].site])
            cracks->pairs.data[kept++] = cracks->pairs.data[i];
    cracks->pairs.count = kept;
    for (int i = 0; i < cracks->changed_sites.count; i++) {
        const int site = cracks->changed_sites.data[i];
        if (changed[site])
            add_pairs(cracks, site);
        changed[site] = false;
    }
    cracks->changed_sites.count = 0;
    free(changed);
}

void cz_cracks_turn_pairs(cz_cracks *cracks) {
    for (cz_cohesive_pair *pair = cracks->pairs.data;
         pair < cracks->pairs.data + cracks->pairs.count; pair++)
        pair->normal = cz_normalize(cz_fem_deform(cracks->body, pair->tet, pair->rest_normal));
}

static void part(cz_cracks *cracks, cz_cohesive_pair *pair) {
    const cz_fem_body *body = cracks->body;
    const cz_int_array *star = cz_fem_star(body, body->nodes.data[pair->a].site);
    for (int i = 0; i < 3 * star->count; i++) {
        const int corner = star->data[i / 3], face = cz_fem_face_at(corner, i % 3);
        if (cz_cracks_is_bridged(cracks, face) && cz_fem_node_at(body, corner) == pair->a &&
            cz_fem_node_across(body, corner, face) == pair->b)
            cz_fem_mark_face(body, cracks->bridged.data, face, false);
    }
    pair->hold = 0;
}

static cz_vec3 offset_of(const cz_fem_body *body, const cz_cohesive_pair *pair) {
    return cz_sub(body->displacements[pair->b].vector, body->displacements[pair->a].vector);
}

// The speed at which the pairs part, for a unit impulse.
static double mobility_of(const cz_fem_body *body, const cz_cohesive_pair *pair) {
    return body->nodes.data[pair->a].inverse_mass + body->nodes.data[pair->b].inverse_mass;
}

static void push_apart(cz_fem_body *body, const cz_cohesive_pair *pair, cz_vec3 impulse) {
    cz_fem_push(body, pair->a, cz_negate(impulse));
    cz_fem_push(body, pair->b, impulse);
}

// The impulse closes the gap if it can. Unlike a spring, it is stable at any time step.
static void pull_together(cz_cracks *cracks, cz_cohesive_pair *pair) {
    cz_fem_body *body = cracks->body;
    const cz_vec3 offset = offset_of(body, pair);
    const double opening = cz_length(offset), mobility = mobility_of(body, pair);
    if (opening >= pair->span) {
        part(cracks, pair);
    } else if (opening > 0 && mobility > 0) {
        const double most = pair->hold * (1 - opening / pair->span) * body->time_step;
        push_apart(body, pair,
                   cz_scale(offset, -cz_min(most / opening, 1 / (mobility * body->time_step))));
    }
}

// The impulse stops an approach, with Coulomb friction. It never pushes back, so it cannot add
// energy.
static void keep_apart(cz_fem_body *body, const cz_cohesive_pair *pair) {
    const cz_vec3 offset = offset_of(body, pair);
    const double depth = -cz_dot(offset, pair->normal);
    if (depth <= 0 || cz_length_squared(offset) > cz_square(pair->reach))
        return;
    const cz_vec3 velocity =
        cz_sub(body->velocities[pair->b].vector, body->velocities[pair->a].vector);
    const double closing = -cz_dot(velocity, pair->normal), mobility = mobility_of(body, pair);
    if (closing <= 0 || mobility == 0)
        return;
    const double yielding = body->time_step * mobility,
                 push =
                     cz_min(cz_min(closing, depth / body->time_step), pair->most_push * yielding);
    const cz_vec3 slip = cz_add_scaled(velocity, pair->normal, closing);
    const double grip = cz_min(cz_min(cz_length(slip), body->field.materials->friction * push),
                               pair->most_friction * yielding);
    push_apart(body, pair,
               cz_add_scaled(cz_scale(pair->normal, push / mobility), cz_normalize(slip),
                             -grip / mobility));
}

// The first pair from `index` on that begins a site's run in the list.
static int start_of_site(const cz_cracks *cracks, int index) {
    const cz_fem_node *nodes = cracks->body->nodes.data;
    const cz_cohesive_pair *pairs = cracks->pairs.data;
    while (index > 0 && index < cracks->pairs.count &&
           nodes[pairs[index].a].site == nodes[pairs[index - 1].a].site)
        index++;
    return index;
}

// Only the pairs of one site share nodes, so they stay on one thread.
static void collide_sites(void *context, int begin, int end) {
    const cz_cracks *cracks = context;
    for (int i = start_of_site(cracks, begin), last = start_of_site(cracks, end); i < last; i++)
        keep_apart(cracks->body, &cracks->pairs.data[i]);
}

void cz_cracks_collide(cz_cracks *cracks) {
    cz_parallel_for(cracks->pairs.count, 256, collide_sites, cracks);
}

void cz_cracks_hold(cz_cracks *cracks) {
    for (int i = 0; cracks->any_bridged && i < cracks->pairs.count; i++)
        if (cracks->pairs.data[i].hold > 0)
            pull_together(cracks, &cracks->pairs.data[i]);
}

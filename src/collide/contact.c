// Chooses a manifold among the places where two shapes are closest, and weeds out false overlaps.
#include "collide/contact.h"

#include "collide/constants.h"
#include "collide/prepared.h"

#include <assert.h>

typedef struct cz_contact_rank {
    double weight;     // 0 once it is chosen or refused
    double difference; // squared, from the most similar one chosen
    bool known;        // from the last manifold
} cz_contact_rank;

typedef struct chooser {
    const cz_proximity_array *found;
    cz_contact_rank *ranks;
    const cz_mesh_pair *pair; // NULL if every overlap is real
    double margin, size, shallow;
} chooser;

void cz_contact_scratch_free(cz_contact_scratch *scratch) {
    cz_array_free(&scratch->found);
    cz_array_free(&scratch->ranks);
}

// Whether a point, in the coordinates of b, is at least `depth` inside one of the meshes.
static bool is_inside(const cz_mesh_pair *pair, bool of_a, cz_vec3 point, double depth,
                      double reach) {
    if (of_a)
        point = cz_mat3_apply_transposed(pair->rotation, cz_sub(point, pair->translation));
    cz_shape_distance result;
    return cz_contact_mesh_distance(of_a ? pair->a : pair->b, point, reach, &result) &&
           result.distance <= -depth;
}

// Features can seem to have crossed when they are only side by side, or when the way out is much
// shorter in another direction.
static bool is_real_overlap(const cz_mesh_pair *pair, const cz_proximity *p) {
    const double depth = -p->gap, least = CZ_TRUE_DEPTH * depth, reach = 2 * depth;
    const cz_vec3 on_b = cz_add_scaled(p->on_a, p->normal, depth);
    if (is_inside(pair, false, p->on_a, least, reach) || is_inside(pair, true, on_b, least, reach))
        return true;
    // A thin wall has no inside, so a body belongs on the side that its middle is on.
    if (pair->a->closed != pair->b->closed) {
        const cz_box box = (pair->a->closed ? pair->a : pair->b)->bvh.nodes.data[0].box;
        cz_vec3 middle = cz_box_centre(box);
        if (pair->a->closed)
            middle = cz_add(cz_mat3_apply(pair->rotation, middle), pair->translation);
        return cz_dot(pair->a->closed ? cz_sub(middle, on_b) : cz_sub(p->on_a, middle), p->normal) >
               0;
    }
    // With flush sides, as in a stack of equal boxes, both points lie on the other's surface.
    const cz_vec3 outward =
        cz_normalize(cz_add_scaled(p->outward, p->normal, -cz_dot(p->outward, p->normal)));
    const cz_vec3 middle = cz_add_scaled(cz_lerp(p->on_a, on_b, 0.5), outward, -depth / 2);
    return is_inside(pair, true, middle, least / 2, reach) &&
           is_inside(pair, false, middle, least / 2, reach);
}

// Takes a proximity out of the running, and tells whether it is a true contact.
static bool take(const chooser *c, int index) {
    const cz_proximity *p = &c->found->data[index];
    c->ranks[index].weight = 0;
    return !c->pair || p->gap >= -c->shallow || c->ranks[index].known ||
           is_real_overlap(c->pair, p);
}

static int take_deepest(const chooser *c) {
    for (;;) {
        int deepest = -1;
        for (int i = 0; i < c->found->count; i++)
            if (c->ranks[i].weight > 0 &&
                (deepest < 0 || c->found->data[i].gap < c->found->data[deepest].gap))
                deepest = i;
        if (deepest < 0 || take(c, deepest))
            return deepest;
    }
}

static int take_most_different(const chooser *c, const cz_proximity *last) {
    const double position_weight = 1 / cz_square(c->size);
    for (int i = 0; i < c->found->count; i++) {
        const cz_proximity *p = &c->found->data[i];
        c->ranks[i].difference = cz_min(
            c->ranks[i].difference, cz_distance_squared(p->normal, last->normal) +
                                        position_weight * cz_distance_squared(p->on_a, last->on_a));
    }
    for (;;) {
        int best = -1;
        double best_score = cz_square(CZ_MANIFOLD_DIFFERENCE);
        for (int i = 0; i < c->found->count; i++) {
            const double score = c->ranks[i].difference * c->ranks[i].weight;
            if (score > best_score) {
                best_score = score;
                best = i;
            }
        }
        if (best < 0 || take(c, best))
            return best;
    }
}

// Fills `chosen` with indices into the scratch's proximities, and returns their number.
static int choose(chooser c, const cz_manifold *last, cz_contact_scratch *scratch, int *chosen) {
    c.found = &scratch->found;
    c.ranks = cz_reserve(&scratch->ranks, c.found->count);
    for (int i = 0; i < c.found->count; i++) {
        bool known = false;
        for (int k = 0; k < last->count; k++)
            known |= last->contacts[k].features == c.found->data[i].features;
        c.ranks[i] = (cz_contact_rank){1, INFINITY, known};
    }
    int next = take_deepest(&c), count = 0;
    if (next < 0)
        return 0;
    const double nearest = cz_max(c.found->data[next].gap, 0);
    for (int i = 0; i < c.found->count; i++)
        c.ranks[i].weight /=
            cz_square(CZ_MANIFOLD_TOUCHING + cz_max(c.found->data[i].gap - nearest, 0) / c.margin);
    while (next >= 0) {
        chosen[count++] = next;
        next = count < CZ_MAX_CONTACTS ? take_most_different(&c, &c.found->data[next]) : -1;
    }
    return count;
}

static cz_mesh_pair place_meshes(const cz_shape *a, const cz_shape *b, cz_pose a_to_b) {
    const cz_mat3 turned = cz_mat3_multiply(cz_quat_to_mat3(a_to_b.rotation), a->axes);
    return (cz_mesh_pair){cz_shape_mesh_against(a, b), cz_shape_mesh_against(b, a),
                          cz_mat3_multiply(cz_mat3_transpose(b->axes), turned),
                          cz_shape_from_rest(b, cz_pose_apply(a_to_b, a->origin))};
}

double cz_find_contacts(const cz_shape *a, const cz_shape *b, cz_pose a_to_b, double margin,
                        cz_manifold *manifold, cz_contact_scratch *scratch) {
    assert(manifold->count >= 0 && manifold->count <= CZ_MAX_CONTACTS);
    const cz_mesh_pair pair = place_meshes(a, b, a_to_b);
    const double horizon = cz_find_proximities(&pair, margin, &scratch->found);
    const chooser c = {.pair = &pair,
                       .margin = margin,
                       .size = cz_min(cz_box_diagonal(a->bounds), cz_box_diagonal(b->bounds)) / 2,
                       .shallow = CZ_SHALLOW_OVERLAP * cz_min(a->thickness, b->thickness)};
    int chosen[CZ_MAX_CONTACTS];
    manifold->count = choose(c, manifold, scratch, chosen);
    const cz_pose b_to_a = cz_pose_inverse(a_to_b);
    for (int k = 0; k < manifold->count; k++) {
        const cz_proximity *p = &scratch->found.data[chosen[k]];
        const cz_vec3 normal = cz_mat3_apply(b->axes, p->normal);
        const cz_vec3 on_a = cz_shape_to_rest(b, p->on_a);
        manifold->contacts[k] =
            (cz_contact){.on_a = cz_pose_apply(b_to_a, on_a),
                         .on_b = cz_add_scaled(on_a, normal, -p->gap),
                         .normal = p->normal_on_a ? cz_rotate(b_to_a.rotation, normal) : normal,
                         .gap = p->gap,
                         .features = p->features,
                         .normal_on_a = p->normal_on_a};
    }
    return horizon;
}

void cz_find_plane_contacts(const cz_shape *a, cz_pose a_to_b, cz_plane plane, double margin,
                            cz_manifold *manifold, cz_contact_scratch *scratch) {
    const cz_plane own = cz_plane_seen_from(a_to_b, plane);
    scratch->found.count = 0;
    const cz_floats3 way = cz_f3_all(own.normal);
    const cz_floats highest = cz_f_all(own.offset + margin - cz_dot(a->origin, own.normal));
    for (int first = 0; first < a->hull.count; first += CZ_FLOAT_LANES)
        for (unsigned left =
                 cz_f_bits(cz_f3_dot(a->hull_packs[first / CZ_FLOAT_LANES], way) <= highest);
             left; left &= left - 1) {
            const int i = first + __builtin_ctz(left);
            if (i < a->hull.count)
                cz_push(&scratch->found,
                        (cz_proximity){.on_a = a->hull.data[i],
                                       .gap = cz_dot(a->hull.data[i], own.normal) - own.offset,
                                       .features = (uint64_t)i});
        }
    const chooser c = {.margin = margin, .size = cz_box_diagonal(a->bounds) / 2};
    int chosen[CZ_MAX_CONTACTS];
    manifold->count = choose(c, manifold, scratch, chosen);
    for (int k = 0; k < manifold->count; k++) {
        const cz_proximity *p = &scratch->found.data[chosen[k]];
        const cz_vec3 below = cz_add_scaled(cz_pose_apply(a_to_b, p->on_a), plane.normal, -p->gap);
        manifold->contacts[k] =
            (cz_contact){p->on_a, below, plane.normal, p->gap, p->features, false};
    }
}

double cz_contact_error(const cz_shape *a, const cz_shape *b) {
    return (cz_shape_mesh_against(a, b) == &a->coarse ? a->coarse_error : 0) +
           (cz_shape_mesh_against(b, a) == &b->coarse ? b->coarse_error : 0);
}

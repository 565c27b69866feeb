// The broad phase. Each body claims a box that will hold it for several steps, and pairs are found
// in a tree of the boxes only when one is outgrown.
#include "rigid/state.h"

#include "base/groups.h"
#include "base/map.h"
#include "base/parallel.h"
#include "geom/bvh.h"
#include "material/tuning.h"

// A fat box holds this many of the longest steps of travel, and this share of the radius.
#define FAT_BOX_STEPS 3
#define FAT_BOX_SHARE 0.15

// The pieces of a structure that are this many metres thick take steps twice as long, and so does
// all of a crowd that is so on average.
#define MASONRY_THICKNESS 0.025
// A crowd has this many pairs. It cannot afford short steps, and nobody could follow one piece in
// it.
#define CROWD_PAIRS 1000

typedef CZ_ARRAY(uint64_t) key_array;

// Holds the body as it moves on for `duration`, and as it is turned or knocked aside a little.
static cz_box swept_box(const cz_rigid *rigid, const cz_body *body, double duration, double room) {
    const cz_motion *m = &body->motion;
    const cz_box rest = body->bounds;
    const cz_vec3 size = cz_box_size(rest), middle = cz_body_arm(body, cz_box_centre(rest));
    cz_box box = {middle, middle};
    const cz_vec3 axes[3] = {body->axes.x, body->axes.y, body->axes.z};
    for (int k = 0; k < 3; k++) {
        const cz_vec3 half = cz_scale(cz_v3(fabs(axes[k].x), fabs(axes[k].y), fabs(axes[k].z)),
                                      cz_axis(size, k) / 2);
        box = (cz_box){cz_sub(box.low, half), cz_add(box.high, half)};
    }
    box = cz_box_grow(box, cz_length(m->spin) * duration * body->radius);
    const double r = body->radius;
    box = (cz_box){{cz_max(box.low.x, -r), cz_max(box.low.y, -r), cz_max(box.low.z, -r)},
                   {cz_min(box.high.x, r), cz_min(box.high.y, r), cz_min(box.high.z, r)}};
    const cz_box path = cz_box_include((cz_box){m->position, m->position},
                                       cz_add_scaled(m->position, m->velocity, duration));
    const double fall = rigid->gravity * duration * duration;
    return cz_box_grow((cz_box){cz_add(box.low, path.low), cz_add(box.high, path.high)},
                       fall + room * body->radius);
}

static bool contains(cz_box outer, cz_box inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y &&
           outer.high.z >= inner.high.z;
}

// It stops at the first.
static cz_items find_outgrown(void *context, int begin, int end) {
    const cz_rigid *rigid = context;
    for (const int *index = rigid->present.data + begin; index < rigid->present.data + end;
         index++) {
        const cz_body *body = &rigid->bodies.data[*index];
        if (body->moving &&
            !contains(body->fat_box, swept_box(rigid, body, rigid->foresight, FAT_BOX_SHARE / 4)))
            return (cz_items){cz_duplicate(index, 1, sizeof *index), 1};
    }
    return (cz_items){0};
}

static bool fat_boxes_hold(cz_rigid *rigid) {
    const cz_items outgrown =
        cz_parallel_list(rigid->present.count, CZ_LIGHT_RANGE, sizeof(int), find_outgrown, rigid);
    free(outgrown.data);
    return outgrown.count == 0;
}

static bool follows(const cz_rigid *rigid, const cz_body *body, int anchor) {
    return body->compound && body->fixed &&
           rigid->compounds.data[body->compound - 1].anchor == anchor;
}

static bool can_meet(const cz_rigid *rigid, int first, int second) {
    const cz_body *a = &rigid->bodies.data[first], *b = &rigid->bodies.data[second];
    if (second != CZ_FLOOR_INDEX &&
        (cz_rigid_is_let_through(rigid, first + CZ_FLOOR, b->given.family) ||
         cz_rigid_is_let_through(rigid, second + CZ_FLOOR, a->given.family)))
        return false;
    if (a->compound || b->compound)
        return a->compound != b->compound &&
               (second == CZ_FLOOR_INDEX ||
                (!follows(rigid, a, second) && !follows(rigid, b, first)));
    return !a->fixed || !b->fixed || a->given.fragile != b->given.fragile ||
           (a->given.fragile && a->given.family != b->given.family);
}

typedef struct overlap_search {
    const cz_rigid *rigid;
    const cz_box *boxes; // of the present bodies
    cz_bvh tree;
    int *compounds; // by node
} overlap_search;

static bool list_overlaps(const void *context, int first, int second, cz_int_array *ends) {
    const overlap_search *search = context;
    if (search->compounds[first] && search->compounds[first] == search->compounds[second])
        return false;
    const cz_bvh_node *a = &search->tree.nodes.data[first], *b = &search->tree.nodes.data[second];
    const int *present = search->rigid->present.data;
    for (int i = 0; i < a->count; i++)
        for (int j = a == b ? i + 1 : 0; j < b->count; j++) {
            const int one = search->tree.items[a->first + i],
                      other = search->tree.items[b->first + j];
            if (cz_boxes_overlap(search->boxes[one], search->boxes[other]) &&
                can_meet(search->rigid, present[one], present[other])) {
                cz_push(ends, present[one]);
                cz_push(ends, present[other]);
            }
        }
    return true;
}

// By one of their two bodies; those that have the same keep their order.
static void sort_by_half(key_array *keys, int shift, int body_count) {
    int *halves = cz_new(int, keys->count);
    for (int i = 0; i < keys->count; i++)
        halves[i] = (int)(uint32_t)(keys->data[i] >> shift);
    cz_groups sorted = cz_groups_create(halves, keys->count, 1, body_count);
    uint64_t *old = cz_duplicate(keys->data, (size_t)keys->count, sizeof *old);
    for (int i = 0; i < keys->count; i++)
        keys->data[i] = old[sorted.items[i]];
    free(old);
    cz_groups_free(&sorted);
    free(halves);
}

// A new array with the compound that all below each node are members of, or else 0.
static int *label_nodes(const cz_rigid *rigid, const cz_bvh *tree) {
    int *labels = cz_new(int, tree->nodes.count);
    for (int i = tree->nodes.count - 1; i >= 0; i--) {
        const cz_bvh_node *node = &tree->nodes.data[i];
        for (int k = 0; k < (node->count ? node->count : 2); k++) {
            const int label =
                node->count
                    ? rigid->bodies.data[rigid->present.data[tree->items[node->first + k]]].compound
                    : labels[node->first + k];
            labels[i] = k == 0 || label == labels[i] ? label : 0;
        }
    }
    return labels;
}

static key_array find_overlaps(cz_rigid *rigid, double duration) {
    const int count = rigid->present.count;
    cz_box *boxes = cz_new(cz_box, count);
    overlap_search search = {.rigid = rigid, .boxes = boxes};
    key_array keys = {0};
    rigid->scenery.count = 0;
    for (int i = 0; i < count; i++) {
        const int index = rigid->present.data[i];
        cz_body *body = &rigid->bodies.data[index];
        boxes[i] = body->fat_box = swept_box(rigid, body, FAT_BOX_STEPS * duration, FAT_BOX_SHARE);
        if (body->fixed && !body->compound)
            cz_push(&rigid->scenery, index);
        if (boxes[i].low.y <= rigid->settings.floor && can_meet(rigid, index, CZ_FLOOR_INDEX))
            cz_push(&keys, cz_edge_key(CZ_FLOOR_INDEX, index));
    }
    search.tree = cz_bvh_create(boxes, count);
    search.compounds = label_nodes(rigid, &search.tree);
    cz_int_array ends = cz_bvh_list_pairs(&search.tree, list_overlaps, &search);
    for (int i = 0; i < ends.count; i += 2)
        cz_push(&keys, cz_edge_key(ends.data[i], ends.data[i + 1]));
    cz_array_free(&ends);
    free(search.compounds);
    cz_bvh_free(&search.tree);
    free(boxes);
    sort_by_half(&keys, 0, rigid->bodies.count);
    sort_by_half(&keys, 32, rigid->bodies.count);
    return keys;
}

static bool are_kin(const cz_body *a, const cz_body *b) {
    return (a->built_in && b->built_in) ||
           (a->given.family == b->given.family && !a->fixed && !b->fixed);
}

static cz_pair_entry create_pair(const cz_rigid *rigid, uint64_t key) {
    const int low = (int)(key >> 32), high = (int)(uint32_t)key;
    const cz_body *bodies = rigid->bodies.data;
    const bool high_is_smaller = low == CZ_FLOOR_INDEX || bodies[high].radius < bodies[low].radius;
    cz_pair *pair = cz_new(cz_pair, 1);
    pair->searched_at = pair->chosen_at = pair->seat = CZ_POSE_IDENTITY;
    pair->a = high_is_smaller ? high : low;
    pair->b = high_is_smaller ? low : high;
    if (low == CZ_FLOOR_INDEX) {
        pair->thickness = bodies[high].thickness;
        pair->regime = CZ_ON_PLANE;
        pair->plane = (cz_plane){{0, 1, 0}, rigid->settings.floor};
        pair->horizon = INFINITY;
    } else {
        pair->thickness = cz_min(bodies[low].thickness, bodies[high].thickness);
        pair->newborn = bodies[low].newborn || bodies[high].newborn;
        pair->horizon = -INFINITY;
    }
    pair->kin = low != CZ_FLOOR_INDEX && are_kin(&bodies[low], &bodies[high]);
    pair->masonry =
        (bodies[low].built_in || bodies[high].built_in) && pair->thickness >= MASONRY_THICKNESS;
    return (cz_pair_entry){pair, low, high, 0};
}

static uint64_t key_of(cz_pair_entry entry) {
    return cz_edge_key(entry.low, entry.high);
}

static void create_new_pairs(void *context, int begin, int end) {
    const cz_rigid *rigid = context;
    for (cz_pair_entry *entry = rigid->pairs.data + begin; entry < rigid->pairs.data + end; entry++)
        if (!entry->pair)
            *entry = create_pair(rigid, key_of(*entry));
}

static double crowd_step_for(const cz_rigid *rigid) {
    if (rigid->pairs.count < CROWD_PAIRS)
        return 0;
    double surplus = 0;
    for (int i = 0; i < rigid->present.count; i++) {
        const cz_body *body = &rigid->bodies.data[rigid->present.data[i]];
        surplus += isinf(body->given.mass)
                       ? 0
                       : cz_min(body->thickness - MASONRY_THICKNESS, MASONRY_THICKNESS);
    }
    return surplus > 0 ? 2 * CZ_CONTACT_STEP : CZ_CONTACT_STEP / 2;
}

void cz_update_pairs(cz_rigid *rigid) {
    if (!rigid->pairs_outdated && fat_boxes_hold(rigid))
        return;
    rigid->pairs_outdated = false;
    key_array keys = find_overlaps(rigid, rigid->foresight);
    cz_pair_entry_array old = rigid->pairs;
    rigid->pairs = (cz_pair_entry_array){0};
    int next = 0;
    for (int i = 0; i < keys.count; i++) {
        while (next < old.count && key_of(old.data[next]) < keys.data[i])
            free(old.data[next++].pair);
        const bool known = next < old.count && key_of(old.data[next]) == keys.data[i];
        cz_push(&rigid->pairs, known ? old.data[next++]
                                     : (cz_pair_entry){.low = (int)(keys.data[i] >> 32),
                                                       .high = (int)(uint32_t)keys.data[i]});
    }
    while (next < old.count)
        free(old.data[next++].pair);
    cz_parallel_for(rigid->pairs.count, CZ_LIGHT_RANGE, create_new_pairs, rigid);
    cz_array_free(&old);
    cz_array_free(&keys);
    rigid->crowd_step = crowd_step_for(rigid);
}

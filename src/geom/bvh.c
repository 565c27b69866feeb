#include "geom/bvh.h"

#include "base/parallel.h"

enum {
    // Down to here nodes split at the middle of their extent, which gives tighter boxes. Below,
    // they split into equal counts, which bounds the depth.
    MIDDLE_SPLIT_DEPTH = CZ_BVH_MAX_DEPTH - 34,
    // Threads build branches of at most this many items, or this share of them all.
    SMALL_BRANCH = 1024,
    BRANCHES = 4,
    // They look for pairs between branches of at most this many.
    PAIRED_BRANCH = 256
};

typedef struct entry {
    cz_vec3 centre;
    int item;
} entry;

typedef struct branch {
    int node, depth; // of its root in the whole tree
    cz_bvh tree;     // without items
} branch;

typedef struct builder {
    const cz_box *boxes;
    const cz_surface *surface; // if there are no boxes; to list its own would take twice its memory
    entry *entries;
    int *items;
    CZ_ARRAY(branch) branches;
} builder;

static cz_box box_of(const builder *build, int item) {
    return build->surface ? cz_surface_triangle_box(build->surface, item) : build->boxes[item];
}

// Moves the entries on the low side of the longest axis to the front, and returns their number.
static int partition(entry *entries, int count) {
    cz_box extent = CZ_BOX_EMPTY;
    for (int i = 0; i < count; i++)
        extent = cz_box_include(extent, entries[i].centre);
    const cz_vec3 size = cz_box_size(extent);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const double middle = cz_axis(cz_box_centre(extent), axis);
    int low = 0;
    for (int i = 0; i < count; i++) { // without a branch, which could not be predicted
        const entry next = entries[i];
        const int is_low = cz_axis(next.centre, axis) < middle, place = i + is_low * (low - i);
        entries[i] = entries[place];
        entries[place] = next;
        low += is_low;
    }
    return low;
}

// Gives a leaf two children, and returns the first.
static int divide(const builder *build, cz_bvh *bvh, int node, int depth) {
    const int first = bvh->nodes.data[node].first, count = bvh->nodes.data[node].count;
    int low = partition(build->entries + first, count);
    if (low == 0 || low == count || depth >= MIDDLE_SPLIT_DEPTH)
        low = count / 2;
    const int child = bvh->nodes.count;
    cz_push(&bvh->nodes, (cz_bvh_node){CZ_BOX_EMPTY, first, low});
    cz_push(&bvh->nodes, (cz_bvh_node){CZ_BOX_EMPTY, first + low, count - low});
    bvh->nodes.data[node] = (cz_bvh_node){CZ_BOX_EMPTY, child, 0};
    return child;
}

static void enclose_children(cz_bvh_node *nodes, int node) {
    nodes[node].box = cz_box_union(nodes[nodes[node].first].box, nodes[nodes[node].first + 1].box);
}

static void split(const builder *build, cz_bvh *bvh, int node, int depth) {
    cz_bvh_node *leaf = &bvh->nodes.data[node];
    if (leaf->count <= CZ_BVH_LEAF_SIZE) {
        for (int i = leaf->first; i < leaf->first + leaf->count; i++) {
            build->items[i] = build->entries[i].item;
            leaf->box = cz_box_union(leaf->box, box_of(build, build->items[i]));
        }
        return;
    }
    const int child = divide(build, bvh, node, depth);
    split(build, bvh, child, depth + 1);
    split(build, bvh, child + 1, depth + 1);
    enclose_children(bvh->nodes.data, node);
}

static void split_trunk(builder *build, cz_bvh *bvh, int node, int depth, int most_items) {
    if (bvh->nodes.data[node].count <= most_items) {
        branch added = {.node = node, .depth = depth};
        cz_push(&added.tree.nodes, bvh->nodes.data[node]);
        cz_push(&build->branches, added);
        return;
    }
    const int child = divide(build, bvh, node, depth);
    split_trunk(build, bvh, child, depth + 1, most_items);
    split_trunk(build, bvh, child + 1, depth + 1, most_items);
}

static void split_branches(void *context, int begin, int end) {
    const builder *build = context;
    for (branch *one = build->branches.data + begin; one < build->branches.data + end; one++) {
        cz_bvh tree = one->tree; // off the cache line of its neighbours
        split(build, &tree, 0, one->depth);
        one->tree = tree;
    }
}

static void graft(cz_bvh *bvh, branch *one) {
    const int shift = bvh->nodes.count - 1;
    cz_reserve(&bvh->nodes, shift + one->tree.nodes.count);
    bvh->nodes.count = shift + one->tree.nodes.count;
    for (int i = 0; i < one->tree.nodes.count; i++) {
        cz_bvh_node node = one->tree.nodes.data[i];
        node.first += node.count == 0 ? shift : 0;
        bvh->nodes.data[i == 0 ? one->node : shift + i] = node;
    }
    cz_bvh_free(&one->tree);
}

static cz_bvh create(builder build, int count) {
    cz_bvh bvh = {.items = cz_new(int, count)};
    if (count == 0)
        return bvh;
    build.entries = cz_new(entry, count);
    build.items = bvh.items;
    for (int i = 0; i < count; i++)
        build.entries[i] = (entry){cz_box_centre(box_of(&build, i)), i};
    cz_push(&bvh.nodes, (cz_bvh_node){CZ_BOX_EMPTY, 0, count});
    split_trunk(&build, &bvh, 0, 0, cz_max_int(SMALL_BRANCH, count / BRANCHES));
    const int trunk_nodes = bvh.nodes.count;
    cz_parallel_for(build.branches.count, 1, split_branches, &build);
    free(build.entries);
    for (int i = 0; i < build.branches.count; i++)
        graft(&bvh, &build.branches.data[i]);
    for (int node = trunk_nodes - 1; node >= 0; node--)
        if (bvh.nodes.data[node].count == 0)
            enclose_children(bvh.nodes.data, node);
    cz_array_free(&build.branches);
    return bvh;
}

cz_bvh cz_bvh_create(const cz_box *boxes, int count) {
    return create((builder){.boxes = boxes}, count);
}

cz_bvh cz_bvh_of_surface(const cz_surface *surface) {
    return create((builder){.surface = surface}, surface->triangles.count);
}

void cz_bvh_free(cz_bvh *bvh) {
    cz_array_free(&bvh->nodes);
    free(bvh->items);
    bvh->items = NULL;
}

void cz_bvh_query(const cz_bvh *bvh, cz_box box, cz_int_array *found) {
    const cz_bvh_node *nodes = bvh->nodes.data;
    found->count = 0;
    int stack[CZ_BVH_MAX_DEPTH];
    stack[0] = 0;
    for (int height = bvh->nodes.count > 0 && cz_boxes_overlap(nodes->box, box); height > 0;) {
        const cz_bvh_node *node = &nodes[stack[--height]];
        for (int i = 0; i < node->count; i++)
            cz_push(found, bvh->items[node->first + i]);
        if (node->count == 0) {
            const int child = node->first;
            stack[height] = child + 1;
            height += cz_boxes_overlap(nodes[child + 1].box, box);
            stack[height] = child;
            height += cz_boxes_overlap(nodes[child].box, box);
        }
    }
}

void cz_bvh_refit(cz_bvh *bvh, const cz_box *boxes) {
    cz_bvh_node *nodes = bvh->nodes.data;
    for (int index = bvh->nodes.count - 1; index >= 0; index--) {
        cz_bvh_node *node = &nodes[index];
        node->box = node->count > 0
                        ? CZ_BOX_EMPTY
                        : cz_box_union(nodes[node->first].box, nodes[node->first + 1].box);
        for (int i = node->first; i < node->first + node->count; i++)
            node->box = cz_box_union(node->box, boxes[bvh->items[i]]);
    }
}

static void visit_pair(const cz_bvh_node *nodes, int a, int b, cz_node_pair_function *visit,
                       void *context) {
    if (!visit(context, a, b) || (nodes[a].count > 0 && nodes[b].count > 0))
        return;
    if (a == b) {
        const int child = nodes[a].first;
        visit_pair(nodes, child, child, visit, context);
        visit_pair(nodes, child + 1, child + 1, visit, context);
        if (cz_boxes_overlap(nodes[child].box, nodes[child + 1].box))
            visit_pair(nodes, child, child + 1, visit, context);
        return;
    }
    const bool split_a = nodes[b].count > 0 ||
                         (nodes[a].count == 0 &&
                          cz_box_longest_side(nodes[a].box) > cz_box_longest_side(nodes[b].box));
    const int first = nodes[split_a ? a : b].first, other = split_a ? b : a;
    for (int child = first; child < first + 2; child++)
        if (cz_boxes_overlap(nodes[child].box, nodes[other].box))
            visit_pair(nodes, child, other, visit, context);
}

void cz_bvh_visit_pairs(const cz_bvh *bvh, cz_node_pair_function *visit, void *context) {
    if (bvh->nodes.count > 0)
        visit_pair(bvh->nodes.data, 0, 0, visit, context);
}

typedef struct pair_listing {
    const cz_bvh_node *nodes;
    cz_pair_listing_function *visit;
    const void *context;
    int *sizes;        // by node, in items
    cz_int_array list; // of the pairs of branches, or of what is found below some
} pair_listing;

static bool note_branches(void *context, int a, int b) {
    pair_listing *job = context;
    if (job->sizes[a] > PAIRED_BRANCH || job->sizes[b] > PAIRED_BRANCH)
        return true;
    cz_push(&job->list, a);
    cz_push(&job->list, b);
    return false;
}

static bool visit_with_list(void *context, int a, int b) {
    pair_listing *job = context;
    return job->visit(job->context, a, b, &job->list);
}

static cz_items list_below(void *context, int begin, int end) {
    const pair_listing *all = context;
    pair_listing own = *all;
    own.list = (cz_int_array){0};
    for (int i = 2 * begin; i < 2 * end; i += 2)
        visit_pair(all->nodes, all->list.data[i], all->list.data[i + 1], visit_with_list, &own);
    return (cz_items){own.list.data, own.list.count};
}

cz_int_array cz_bvh_list_pairs(const cz_bvh *bvh, cz_pair_listing_function *visit,
                               const void *context) {
    enum { PAIRS_A_BLOCK = 4 };
    const cz_bvh_node *nodes = bvh->nodes.data;
    pair_listing job = {nodes, visit, context, cz_new(int, bvh->nodes.count), {0}};
    for (int i = bvh->nodes.count - 1; i >= 0; i--)
        job.sizes[i] = nodes[i].count ? nodes[i].count
                                      : job.sizes[nodes[i].first] + job.sizes[nodes[i].first + 1];
    cz_bvh_visit_pairs(bvh, note_branches, &job);
    cz_int_array found = {0};
    cz_parallel_fill(&found, job.list.count / 2, PAIRS_A_BLOCK, list_below, &job);
    cz_array_free(&job.list);
    free(job.sizes);
    return found;
}

// A bounding volume hierarchy over any items that have boxes.
#ifndef CZ_GEOM_BVH_H
#define CZ_GEOM_BVH_H

#include "geom/surface.h"

// No tree is deeper, so a traversal's stack can have this fixed size.
#define CZ_BVH_MAX_DEPTH 64
#define CZ_BVH_LEAF_SIZE 4 // at most

typedef struct cz_bvh_node {
    cz_box box;
    int first; // a leaf's first entry in `items`; else the first of two adjacent children
    int count; // a leaf's number of items; else 0
} cz_bvh_node;

// Node 0 is the root, and children follow their parent. A tree of no items has no nodes.
typedef struct cz_bvh {
    CZ_ARRAY(cz_bvh_node) nodes;
    int *items;
} cz_bvh;

cz_bvh cz_bvh_create(const cz_box *boxes, int count);
cz_bvh cz_bvh_of_surface(const cz_surface *surface);
void cz_bvh_free(cz_bvh *bvh);

// Replaces `found` by the items of all leaves that overlap `box`; some may lie just outside it.
void cz_bvh_query(const cz_bvh *bvh, cz_box box, cz_int_array *found);

// Fits the tree to new boxes of the same items. It stays right, but slows as they drift apart.
void cz_bvh_refit(cz_bvh *bvh, const cz_box *boxes);
// Descends through the pairs of nodes that overlap, from the root with itself down to the leaves,
// but not below a pair for which `visit` returns false. No two items are met twice.
typedef bool cz_node_pair_function(void *context, int a, int b);
void cz_bvh_visit_pairs(const cz_bvh *bvh, cz_node_pair_function *visit, void *context);

// The same on all threads, which each add to a list of their own; these are joined in order. Not
// every pair near the root is visited.
typedef bool cz_pair_listing_function(const void *context, int a, int b, cz_int_array *list);
cz_int_array cz_bvh_list_pairs(const cz_bvh *bvh, cz_pair_listing_function *visit,
                               const void *context);

// The item with the least `distance_squared` from `point`, or -1 if none is within `reach`.
// The search is inline, so that the function is as well.
typedef double cz_item_distance(const void *context, int item, cz_vec3 point);
static inline __attribute__((always_inline)) int cz_bvh_nearest(const cz_bvh *bvh, cz_vec3 point,
                                                                double reach,
                                                                cz_item_distance *distance_squared,
                                                                const void *context) {
    const cz_bvh_node *nodes = bvh->nodes.data;
    int stack[CZ_BVH_MAX_DEPTH], nearest = -1;
    double gaps[CZ_BVH_MAX_DEPTH], least = reach * reach;
    stack[0] = 0;
    gaps[0] = 0;
    for (int height = bvh->nodes.count > 0; height > 0;) {
        if (gaps[--height] > least)
            continue;
        const int first = nodes[stack[height]].first, count = nodes[stack[height]].count;
        for (int i = first; i < first + count; i++) {
            const double squared = distance_squared(context, bvh->items[i], point);
            if (squared < least || (squared == least && nearest < 0)) {
                least = squared;
                nearest = bvh->items[i];
            }
        }
        if (count == 0) { // the nearer child goes on top, without a branch
            const double a = cz_box_distance_squared(nodes[first].box, point),
                         b = cz_box_distance_squared(nodes[first + 1].box, point);
            stack[height] = first + !(b < a);
            gaps[height] = cz_max(a, b);
            height += cz_max(a, b) <= least;
            stack[height] = first + (b < a);
            gaps[height] = cz_min(a, b);
            height += cz_min(a, b) <= least;
        }
    }
    return nearest;
}

#endif

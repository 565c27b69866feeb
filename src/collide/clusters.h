// The features of a contact mesh in clusters of a few triangles, four to a pack and in single
// precision. A search rules out nearly all pairs of features with these alone.
#ifndef CZ_COLLIDE_CLUSTERS_H
#define CZ_COLLIDE_CLUSTERS_H

#include "base/memory.h"
#include "math/box.h"
#include "math/floats.h"

// What sifting allows for rounding, as a share of the largest coordinate.
#define CZ_FLOAT_ROUNDING 2e-6

static inline cz_vec3 cz_abs(cz_vec3 v) {
    return cz_v3(fabs(v.x), fabs(v.y), fabs(v.z));
}

// In all three kinds of pack, a spare lane is NaN and so fails every test.
typedef struct cz_corner_pack {
    cz_floats3 point, spokes[3]; // some of them
    int indices[CZ_FLOAT_LANES];
} cz_corner_pack;

typedef struct cz_edge_pack {
    cz_floats3 start, direction, wings[2];
    cz_floats length;
    int indices[CZ_FLOAT_LANES];
} cz_edge_pack;

// A triangle's own plane, and then those through its sides, which face inward.
typedef struct cz_face_pack {
    cz_floats3 normals[4];
    cz_floats offsets[4];
    int indices[CZ_FLOAT_LANES];
} cz_face_pack;

CZ_INLINE cz_floats cz_pack_height(const cz_face_pack *pack, int plane, cz_floats3 point) {
    return cz_f3_dot(pack->normals[plane], point) - pack->offsets[plane];
}

// Packs from `first` to `end`. Those before `blunt` have the features that stand out of the
// surface; only they can touch another body first.
typedef struct cz_pack_range {
    int first, blunt, end;
} cz_pack_range;

// A node of a tree, whose leaves are the clusters. Each corner and edge is in only one of them, so
// that a search meets it once (Curtis et al. 2008). Flat edges are in none.
typedef struct cz_cluster {
    cz_vec3 centre, half; // of its box
    int children;         // the first of two, or 0
    cz_pack_range corners, edges, faces;
} cz_cluster;

typedef struct cz_clusters {
    CZ_ARRAY(cz_cluster) nodes; // the root is first
    CZ_ARRAY(cz_corner_pack) corners;
    CZ_ARRAY(cz_edge_pack) edges;
    CZ_ARRAY(cz_face_pack) faces;
} cz_clusters;

struct cz_contact_mesh;

cz_clusters cz_clusters_create(const struct cz_contact_mesh *mesh);
void cz_clusters_free(cz_clusters *clusters);

#endif

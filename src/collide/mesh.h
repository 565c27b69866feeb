// A surface with the corners, edges and faces that contact needs, and a tree over them.
#ifndef CZ_COLLIDE_MESH_H
#define CZ_COLLIDE_MESH_H

#include "collide/clusters.h"
#include "collide/shape.h"
#include "geom/closest.h"

typedef struct cz_mesh_edge {
    int ends[2];
    cz_vec3 wings[2]; // unit, across the edge and into each of its triangles
    cz_vec3 normal;   // unit, midway between those of its triangles
} cz_mesh_edge;

typedef struct cz_mesh_face {
    cz_vec3 normal; // unit; zero if it has no area
    int edges[3];
} cz_mesh_face;

typedef struct cz_contact_mesh {
    cz_surface surface;
    cz_bvh bvh;
    cz_clusters clusters;
    cz_mesh_face *faces;
    CZ_ARRAY(cz_mesh_edge) edges;
    cz_vec3 *corner_normals; // unit, weighted by angle
    int *first_spoke;        // a point's spokes end where those of the next begin
    cz_vec3 *spokes;         // unit, from a point along each of its edges
    bool convex;             // no edge folds inward
    bool closed;             // else it has no inside, and both sides of a face are its front
} cz_contact_mesh;

// Takes over the surface.
cz_contact_mesh cz_contact_mesh_create(cz_surface surface, bool closed);
void cz_contact_mesh_free(cz_contact_mesh *mesh);

// Gives the distance to the closest point its sign and its normal.
cz_shape_distance cz_contact_mesh_side(const cz_contact_mesh *mesh, cz_vec3 point,
                                       const cz_closest *closest);
bool cz_contact_mesh_distance(const cz_contact_mesh *mesh, cz_vec3 point, double reach,
                              cz_shape_distance *result);

#endif

// Finds where a mesh is one layer of flat tets, and describes each such tet as part of a wall.
//
// Linear tets lock there: they cannot bend without shearing and squeezing each other. So a wall's
// strain is read from its two *sheets*, the boundary faces on either side, and runs linearly from
// one to the other. The tets between are its *core*, which only carries loads across the wall.
#ifndef CZ_FEM_WALLS_H
#define CZ_FEM_WALLS_H

#include "geom/tetmesh.h"
#include "math/pose.h"

enum { CZ_WALL_LINKS = 3 };

typedef struct cz_wall {
    double share;   // of the tet that acts as a wall; the rest is solid
    cz_vec3 normal; // unit; that of its sheet, if it has one
    double thickness, edge;
    double turn;   // of the normals around it, in radians, beyond what a sphere's would have
    int apex;      // the corner opposite its sheet, or -1
    double volume; // that its sheet stands for
    // The tets whose sheets lie across from its own, or -1, and how much of that volume each faces.
    int partners[CZ_WALL_LINKS];
    double overlaps[CZ_WALL_LINKS];
    // A solid tet of a slab (see slabs.h) has a normal and perhaps an apex too. It gains this share
    // of its stiffness along the wall, and counts so many more times at the nodes of that face.
    double stiffening, gauge;
} cz_wall;

static inline bool cz_wall_is_plain(const cz_wall *wall) {
    return wall->share == 0 && wall->stiffening == 0;
}

// These return a new array by tet, or NULL if all are plain.
cz_wall *cz_find_walls(const cz_tetmesh *mesh);
// For the listed tets of a mesh of `count`, once it is turned.
cz_wall *cz_walls_subset(const cz_wall *walls, int count, const cz_int_array *tets, cz_quat turn);

#endif

// Unlocks a *slab*: a body that is a wall of two to four layers of tets.
//
// Linear tets of edge h bend with false strains, which add about 2 (h / t)^2 to the stiffness of a
// wall of thickness t. A membrane on either face adds three times as much to bending as to
// stretching. So one is taken off each face, and its stiffness is spread through the thickness.
// That leaves any uniform strain with the stress that it had.
#ifndef CZ_FEM_SLABS_H
#define CZ_FEM_SLABS_H

#include "fem/walls.h"

// If the mesh is a slab, gives `stiffening`, `normal`, `apex` and `gauge` to its solid tets.
void cz_unlock_slab(const cz_tetmesh *mesh, const int *neighbours, cz_wall *walls);

#endif

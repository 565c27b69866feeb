// A network as point springs between groups of its blocks, for this module only.
#ifndef CZ_STRUCTURE_SPRINGS_H
#define CZ_STRUCTURE_SPRINGS_H

#include "base/groups.h"
#include "base/map.h"
#include "math/cholesky.h"
#include "math/moments.h"
#include "structure/network.h"

typedef struct cz_block_group {
    double mass;
    cz_vec3 centre, force, torque;
    cz_mat3 inertia;
} cz_block_group;

// The springs between two groups, summed about a point.
typedef struct cz_spring_bed {
    int groups[2]; // the second may be CZ_GROUND
    cz_vec3 origin;
    cz_mat3 shifting, coupling, turning;
    cz_vec3 force, torque; // on the first group, before anything moves
    bool yielded;          // one of its bars has
} cz_spring_bed;

typedef struct cz_point_spring {
    int bed;
    cz_vec3 point, normal; // from the bed's first group to its second
    cz_vec3 shift;         // of its second end, before anything moves
    double stiffness;
    double along, across; // the shares of that which are at work
} cz_point_spring;

typedef struct cz_springs {
    const cz_network *network;
    int *group_of_block;
    CZ_ARRAY(cz_block_group) groups;
    CZ_ARRAY(cz_spring_bed) beds;
    cz_map bed_of_groups;
    CZ_ARRAY(cz_point_spring) list;
    cz_groups by_bed;   // the springs
    cz_groups by_group; // the beds
    cz_cholesky *matrix;
    cz_vec3 *motions; // the shift and the turn of each group
} cz_springs;

// Groups the blocks. There are no springs yet.
cz_springs cz_springs_create(const cz_network *network);
void cz_springs_free(cz_springs *springs);

static inline int cz_group_of(const cz_springs *springs, int block) {
    return block == CZ_GROUND ? CZ_GROUND : springs->group_of_block[block];
}
// The blocks are in different groups, and the spring leads from the first to the second.
void cz_springs_add(cz_springs *springs, const int blocks[2], cz_point_spring spring);
// Finds the motions after a time. No spring can be added after this.
void cz_springs_solve(cz_springs *springs, double duration);
// By which the spring's second end has left its first.
cz_vec3 cz_spring_stretch(const cz_springs *springs, const cz_point_spring *spring);

#endif

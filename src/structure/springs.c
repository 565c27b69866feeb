// One backward Euler step, (M / t^2 + K) u = f. The inertia keeps it solvable when cracks have set
// groups free, and is the load that a free body's parts put on each other.
#include "structure/springs.h"

#include "base/parallel.h"
#include "structure/clusters.h"

// Groups grow by a block's size at this many sizes from a focus, and are this much smaller beside a
// crack, which is likely to run on.
static const double GRADING = 2, CRACK_REFINEMENT = 0.6;
// The radius that grouping starts from, in sizes of a block.
static const double FIRST_RADIUS = 0.25;

static double radius_at(const cz_network *network, const cz_block *block) {
    double squared = network->foci.count ? INFINITY : 0;
    for (int i = 0; i < network->foci.count; i++)
        squared = cz_min(squared, cz_distance_squared(block->centre, network->foci.data[i]));
    return FIRST_RADIUS * (block->size + sqrt(squared) / GRADING);
}

static int label_blocks(const cz_network *network, int *labels) {
    const int count = network->blocks.count;
    for (int i = 0; i < count; i++)
        labels[i] = i;
    if (count <= network->most_groups)
        return count;
    cz_vec3 *centres = cz_new(cz_vec3, count);
    double *radii = cz_new(double, count);
    uint64_t *ranks = cz_new(uint64_t, count);
    bool *cracked = cz_new(bool, count);
    cz_int_array ends = {0};
    for (const cz_network_joint *joint = network->joints.data;
         joint < network->joints.data + network->joints.count; joint++)
        for (int k = 0; k < 2 && joint->blocks[1] != CZ_GROUND; k++)
            if (joint->seam->cracked)
                cracked[joint->blocks[k]] = true;
            else
                cz_push(&ends, joint->blocks[k]);
    for (int i = 0; i < count; i++) {
        const cz_block *block = &network->blocks.data[i];
        centres[i] = block->centre;
        radii[i] = radius_at(network, block) * (cracked[i] ? CRACK_REFINEMENT : 1);
        ranks[i] = block->rank;
    }
    const int groups = cz_cluster_points(
        &(cz_point_graph){centres, radii, ranks, count, ends.data, ends.count / 2},
        network->most_groups, 0, labels);
    cz_array_free(&ends);
    free(cracked);
    free(ranks);
    free(radii);
    free(centres);
    return groups;
}

cz_springs cz_springs_create(const cz_network *network) {
    const cz_block *blocks = network->blocks.data;
    cz_springs springs = {.network = network, .group_of_block = cz_new(int, network->blocks.count)};
    const int count = label_blocks(network, springs.group_of_block);
    cz_resize(&springs.groups, count);
    springs.motions = cz_new(cz_vec3, 2 * count);
    for (int i = 0; i < network->blocks.count; i++) {
        cz_block_group *group = &springs.groups.data[springs.group_of_block[i]];
        group->mass += blocks[i].mass;
        group->centre = cz_lerp(group->centre, blocks[i].centre, blocks[i].mass / group->mass);
    }
    for (int i = 0; i < network->blocks.count; i++) {
        cz_block_group *group = &springs.groups.data[springs.group_of_block[i]];
        const cz_vec3 arm = cz_sub(blocks[i].centre, group->centre);
        group->inertia = cz_mat3_add(
            group->inertia, cz_mat3_add(blocks[i].inertia, cz_point_inertia(arm, blocks[i].mass)));
        group->force = cz_add(group->force, blocks[i].force);
        group->torque =
            cz_add(group->torque, cz_add(blocks[i].torque, cz_cross(arm, blocks[i].force)));
    }
    return springs;
}

void cz_springs_free(cz_springs *springs) {
    free(springs->group_of_block);
    cz_array_free(&springs->groups);
    cz_array_free(&springs->beds);
    cz_map_free(&springs->bed_of_groups);
    cz_array_free(&springs->list);
    cz_groups_free(&springs->by_bed);
    cz_groups_free(&springs->by_group);
    cz_cholesky_destroy(springs->matrix);
    free(springs->motions);
}

void cz_springs_add(cz_springs *springs, const int blocks[2], cz_point_spring spring) {
    const int first = cz_group_of(springs, blocks[0]), second = cz_group_of(springs, blocks[1]);
    int *bed = cz_map_at(&springs->bed_of_groups, cz_edge_key(first + 1, second + 1));
    if (*bed < 0) {
        *bed = springs->beds.count;
        cz_push(&springs->beds, (cz_spring_bed){.groups = {first, second}, .origin = spring.point});
    }
    spring.bed = *bed;
    if (springs->beds.data[*bed].groups[0] != first) {
        spring.normal = cz_negate(spring.normal);
        spring.shift = cz_negate(spring.shift);
    }
    cz_push(&springs->list, spring);
}

static cz_cholesky *create_matrix(const cz_springs *springs) {
    const int count = springs->groups.count, cell_count = count + springs->beds.count;
    cz_vec3 *points = cz_new(cz_vec3, 2 * count);
    int *cells = cz_new(int, 4 * cell_count);
    for (int i = 0; i < 2 * count; i++)
        points[i] = springs->groups.data[i / 2].centre;
    for (int i = 0; i < 4 * cell_count; i++) {
        const int *ends = i < 4 * count ? NULL : springs->beds.data[i / 4 - count].groups;
        const int group = !ends ? i / 4 : ends[ends[1] != CZ_GROUND && i % 4 >= 2];
        cells[i] = 2 * group + i % 2;
    }
    cz_cholesky *matrix = cz_cholesky_create(points, 2 * count, cells, cell_count);
    free(cells);
    free(points);
    return matrix;
}

// The matrix of the cross product with `arm`.
static cz_mat3 crossing(cz_vec3 arm) {
    return (cz_mat3){{0, arm.z, -arm.y}, {-arm.z, 0, arm.x}, {arm.y, -arm.x, 0}};
}

static void add_to_bed(cz_spring_bed *bed, const cz_point_spring *spring) {
    if (spring->along == 0 && spring->across == 0)
        return;
    const double even = spring->stiffness * spring->across,
                 more = spring->stiffness * (spring->along - spring->across);
    const cz_vec3 arm = cz_sub(spring->point, bed->origin), normal = spring->normal,
                  lever = cz_cross(arm, normal), pull = cz_scale(normal, more);
    const cz_mat3 stiffness = cz_mat3_add(cz_mat3_diagonal(even), cz_outer(normal, pull));
    const cz_vec3 force = cz_mat3_apply(stiffness, spring->shift);
    bed->shifting = cz_mat3_add(bed->shifting, stiffness);
    bed->coupling = cz_mat3_add(bed->coupling,
                                cz_mat3_add(crossing(cz_scale(arm, even)), cz_outer(lever, pull)));
    bed->turning = cz_mat3_add(bed->turning, cz_mat3_add(cz_point_inertia(arm, even),
                                                         cz_outer(lever, cz_scale(lever, more))));
    bed->force = cz_add(bed->force, force);
    bed->torque = cz_add(bed->torque, cz_cross(arm, force));
}

// The forces and torques on one of the bed's groups for the motion of one.
static void add_coupling(cz_springs *springs, const cz_spring_bed *bed, int row_side,
                         int column_side) {
    const int row = bed->groups[row_side], column = bed->groups[column_side];
    const double sign = row == column ? 1 : -1;
    const cz_mat3 left = crossing(cz_sub(bed->origin, springs->groups.data[row].centre)),
                  right = crossing(cz_sub(springs->groups.data[column].centre, bed->origin));
    const cz_mat3 force_by_turn =
        cz_mat3_add(cz_mat3_multiply(bed->shifting, right), cz_mat3_transpose(bed->coupling));
    const cz_mat3 torque_by_turn =
        cz_mat3_add(cz_mat3_add(cz_mat3_multiply(left, force_by_turn), bed->turning),
                    cz_mat3_multiply(bed->coupling, right));
    cz_cholesky_add(springs->matrix, 2 * row, 2 * column, cz_mat3_scale(bed->shifting, sign));
    cz_cholesky_add(springs->matrix, 2 * row, 2 * column + 1, cz_mat3_scale(force_by_turn, sign));
    cz_cholesky_add(springs->matrix, 2 * row + 1, 2 * column + 1,
                    cz_mat3_scale(torque_by_turn, sign));
    if (row != column)
        cz_cholesky_add(
            springs->matrix, 2 * row + 1, 2 * column,
            cz_mat3_scale(cz_mat3_add(cz_mat3_multiply(left, bed->shifting), bed->coupling), sign));
}

static void add_bed(cz_springs *springs, const cz_spring_bed *bed, int side) {
    const int group = bed->groups[side], row = 2 * group;
    const cz_vec3 arm = cz_sub(bed->origin, springs->groups.data[group].centre);
    springs->motions[row] = cz_add_scaled(springs->motions[row], bed->force, side ? -1 : 1);
    springs->motions[row + 1] = cz_add_scaled(
        springs->motions[row + 1], cz_add(bed->torque, cz_cross(arm, bed->force)), side ? -1 : 1);
    add_coupling(springs, bed, side, side);
    if (side == 1)
        add_coupling(springs, bed, 0, 1);
}

static void add_beds_of_groups(void *context, int begin, int end) {
    cz_springs *springs = context;
    for (int group = begin; group < end; group++)
        for (int i = springs->by_group.start[group]; i < springs->by_group.start[group + 1]; i++) {
            const cz_spring_bed *bed = &springs->beds.data[springs->by_group.items[i]];
            add_bed(springs, bed, bed->groups[0] != group);
        }
}

static void sort_springs(cz_springs *springs) {
    int *beds = cz_new(int, springs->list.count), *ends = cz_new(int, 2 * springs->beds.count);
    for (int i = 0; i < springs->list.count; i++)
        beds[i] = springs->list.data[i].bed;
    for (int i = 0; i < 2 * springs->beds.count; i++)
        ends[i] = springs->beds.data[i / 2].groups[i % 2];
    springs->by_bed = cz_groups_create(beds, springs->list.count, 1, springs->beds.count);
    springs->by_group = cz_groups_create(ends, springs->beds.count, 2, springs->groups.count);
    free(ends);
    free(beds);
}

static void sum_beds(void *context, int begin, int end) {
    const cz_springs *springs = context;
    for (int i = begin; i < end; i++) {
        cz_spring_bed *bed = &springs->beds.data[i];
        *bed = (cz_spring_bed){.groups = {bed->groups[0], bed->groups[1]},
                               .origin = bed->origin,
                               .yielded = bed->yielded};
        for (int k = springs->by_bed.start[i]; k < springs->by_bed.start[i + 1]; k++)
            add_to_bed(bed, &springs->list.data[springs->by_bed.items[k]]);
    }
}

void cz_springs_solve(cz_springs *springs, double duration) {
    enum { BEDS_A_BLOCK = 128, GROUPS_A_BLOCK = 32 };
    if (!springs->matrix) {
        springs->matrix = create_matrix(springs);
        sort_springs(springs);
    }
    cz_cholesky_clear(springs->matrix);
    const double rate = 1 / cz_square(duration);
    for (int row = 0; row < 2 * springs->groups.count; row += 2) {
        const cz_block_group *group = &springs->groups.data[row / 2];
        cz_cholesky_add(springs->matrix, row, row, cz_mat3_diagonal(group->mass * rate));
        cz_cholesky_add(springs->matrix, row + 1, row + 1, cz_mat3_scale(group->inertia, rate));
        springs->motions[row] = group->force;
        springs->motions[row + 1] = group->torque;
    }
    cz_parallel_for(springs->beds.count, BEDS_A_BLOCK, sum_beds, springs);
    cz_parallel_for(springs->groups.count, GROUPS_A_BLOCK, add_beds_of_groups, springs);
    cz_cholesky_factor(springs->matrix);
    cz_cholesky_solve(springs->matrix, springs->motions);
}

static cz_vec3 shift_at(const cz_springs *springs, int group, cz_vec3 point) {
    if (group == CZ_GROUND)
        return cz_v3(0, 0, 0);
    const int row = 2 * group;
    return cz_add(
        springs->motions[row],
        cz_cross(springs->motions[row + 1], cz_sub(point, springs->groups.data[group].centre)));
}

cz_vec3 cz_spring_stretch(const cz_springs *springs, const cz_point_spring *spring) {
    const int *groups = springs->beds.data[spring->bed].groups;
    return cz_add(spring->shift, cz_sub(shift_at(springs, groups[1], spring->point),
                                        shift_at(springs, groups[0], spring->point)));
}

// From an assembly to the network that is analysed.
#include "assembly/structures.h"

#include "base/parallel.h"
#include "math/moments.h"

#include <assert.h>

// A joint is strained once its two sides are this share of its size apart; less is rounding.
static const double LEAST_SHIFT = 1e-6;
enum { ITEMS_A_BLOCK = 256 };

bool cz_world_is_firm(const cz_world *world, int id) {
    const int assembly = cz_assembly_of(world, id);
    return cz_world_is_immovable(world, id) ||
           (assembly >= 0 && world->structures->assemblies.data[assembly].anchor != CZ_NO_ANCHOR);
}

static int block_of(const cz_world *world, int node) {
    const cz_structures *all = world->structures;
    return cz_assembly_of(world, cz_fragment_of_node(all, node)) < 0 ? CZ_GROUND
                                                                     : all->nodes.data[node].block;
}

int cz_block_near(const cz_world *world, int id, cz_vec3 point) {
    const cz_vec3 rest = cz_pose_apply(cz_pose_inverse(cz_world_pose(world, id)), point);
    const int block = block_of(world, cz_node_near(world->structures, id, rest));
    assert(block != CZ_GROUND);
    return block;
}

void cz_add_force(const cz_world *world, int id, cz_vec3 point, cz_vec3 force,
                  cz_network *network) {
    if (cz_length_squared(force) == 0)
        return;
    cz_block *block = &network->blocks.data[cz_block_near(world, id, point)];
    block->force = cz_add(block->force, force);
    block->torque = cz_add(block->torque, cz_cross(cz_sub(point, block->centre), force));
}

static cz_pose pose_of_node(const cz_world *world, int node) {
    return node == CZ_GROUND ? CZ_POSE_IDENTITY
                             : cz_world_pose(world, world->structures->nodes.data[node].fragment);
}

// By which the second side of a joint has left the first; zero unless one is another anchor.
static cz_vec3 shift_of(const cz_world *world, const cz_assembly *assembly, const cz_joint *joint) {
    bool foreign = false;
    for (int k = 0; k < 2; k++) {
        const int id = cz_fragment_of_node(world->structures, joint->nodes[k]);
        foreign |= id != assembly->anchor && cz_world_is_immovable(world, id);
    }
    return foreign
               ? cz_sub(cz_pose_apply(pose_of_node(world, joint->nodes[1]), joint->far_centre),
                        cz_pose_apply(pose_of_node(world, joint->nodes[0]), joint->patch.centre))
               : cz_v3(0, 0, 0);
}

typedef struct translation {
    const cz_world *world;
    const cz_assembly *assembly;
    cz_network network;
} translation;

// It stops at the first.
static cz_items find_strained(void *context, int begin, int end) {
    const translation *job = context;
    const int *joints = job->assembly->joints.data;
    for (const int *index = joints + begin; index < joints + end; index++) {
        const cz_joint *joint = &job->world->structures->joints.data[*index];
        if (cz_length_squared(shift_of(job->world, job->assembly, joint)) >
            cz_square(LEAST_SHIFT) * joint->patch.area)
            return (cz_items){cz_duplicate(index, 1, sizeof *index), 1};
    }
    return (cz_items){0};
}

bool cz_assembly_is_strained(const cz_world *world, const cz_assembly *assembly) {
    if (assembly->anchor == CZ_NO_ANCHOR)
        return false;
    const cz_items strained =
        cz_parallel_list(assembly->joints.count, ITEMS_A_BLOCK, sizeof(int), find_strained,
                         &(translation){.world = world, .assembly = assembly});
    free(strained.data);
    return strained.count > 0;
}

static cz_block block_for(const cz_world *world, int index) {
    const cz_node *node = &world->structures->nodes.data[index];
    const cz_pose pose = pose_of_node(world, index);
    return (cz_block){
        .mass = node->mass,
        .size = node->size,
        .young = cz_material_young(&cz_world_body_of(world, node->fragment)->material),
        .centre = cz_pose_apply(pose, node->centre),
        .inertia =
            cz_moments_of_body(0, node->inertia, &(cz_motion){.rotation = pose.rotation}).inertia,
        .rank = cz_mix_bits(cz_pair_key(world->scene->seed, index))};
}

static cz_network_joint joint_for(const cz_world *world, const cz_assembly *assembly,
                                  cz_joint *joint) {
    cz_network_joint made = {
        .blocks = {block_of(world, joint->nodes[0]), block_of(world, joint->nodes[1])},
        .patch = cz_patch_moved(&joint->patch, pose_of_node(world, joint->nodes[0])),
        .seam = &joint->seam};
    if (made.blocks[0] == CZ_GROUND || made.blocks[1] == CZ_GROUND)
        made.shift = shift_of(world, assembly, joint);
    if (made.blocks[0] == CZ_GROUND) {
        made.blocks[0] = made.blocks[1];
        made.blocks[1] = CZ_GROUND;
        made.patch.normal = cz_negate(made.patch.normal);
        made.shift = cz_negate(made.shift);
    }
    return made;
}

static cz_network_bar bar_for(const cz_world *world, cz_crossing *crossing) {
    cz_network_bar bar = cz_bar_of(world, crossing);
    for (int end = 0; end < 2; end++)
        bar.blocks[end] =
            block_of(world, world->structures->bar_seats.data[crossing->point + end].node);
    return bar;
}

// Those with these indices among the blocks, among the joints and among the bars.
static void translate(void *context, int begin, int end) {
    const translation *job = context;
    const cz_assembly *assembly = job->assembly;
    const cz_structures *all = job->world->structures;
    for (int i = begin; i < cz_min_int(end, assembly->nodes.count); i++)
        job->network.blocks.data[i] = block_for(job->world, assembly->nodes.data[i]);
    for (int i = begin; i < cz_min_int(end, assembly->joints.count); i++)
        job->network.joints.data[i] =
            joint_for(job->world, assembly, &all->joints.data[assembly->joints.data[i]]);
    for (int i = begin; i < cz_min_int(end, assembly->crossings.count); i++)
        job->network.bars.data[i] =
            bar_for(job->world, &all->crossings.data[assembly->crossings.data[i]]);
}

cz_network cz_network_of(const cz_world *world, const cz_assembly *assembly) {
    translation job = {.world = world, .assembly = assembly};
    const int blocks = assembly->nodes.count, joints = assembly->joints.count,
              bars = assembly->crossings.count;
    cz_reserve(&job.network.blocks, blocks);
    cz_reserve(&job.network.joints, joints);
    cz_reserve(&job.network.bars, bars);
    cz_parallel_for(cz_max_int(blocks, cz_max_int(joints, bars)), ITEMS_A_BLOCK, translate, &job);
    job.network.blocks.count = blocks;
    job.network.joints.count = joints;
    job.network.bars.count = bars;
    return job.network;
}

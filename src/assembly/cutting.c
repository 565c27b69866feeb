// A fragment that has cracked through between its cells is cut, and its pieces keep their nodes.
#include "assembly/structures.h"

#include "world/release.h"

// So many members are cut side by side, with no report of progress.
enum { BATCH = 32 };

// Returns how many labels its tets have.
static int label_tets(const cz_structures *all, int id, const int *node_labels, int *labels) {
    const cz_member *member = &all->members.data[id];
    cz_map numbers = {0};
    int count = 0;
    for (int t = 0; t < member->node_of_tet.count; t++) {
        int *number = cz_map_at(&numbers, (uint64_t)node_labels[member->node_of_tet.data[t]]);
        labels[t] = *number = *number < 0 ? count++ : *number;
    }
    cz_map_free(&numbers);
    return count;
}

// The cutter moves a few tets to other pieces, so each node goes to that which has most of it.
static void deal_nodes(cz_world *world, const int *node_of_source, int first_piece) {
    cz_structures *all = world->structures;
    int *most = cz_new(int, all->nodes.count), *votes = cz_new(int, all->nodes.count);
    for (int id = first_piece; id < world->fragments.count; id++) {
        const cz_int_array *sources = &world->fragments.data[id].tets;
        cz_int_array *nodes = &all->members.data[id].node_of_tet;
        for (int t = 0; cz_fragment_is_rigid(&world->fragments.data[id]) && t < sources->count; t++)
            cz_push(nodes, node_of_source[sources->data[t]]);
        for (const int *node = nodes->data; node < nodes->data + nodes->count; node++)
            if (++votes[*node] > most[*node]) {
                most[*node] = votes[*node];
                all->nodes.data[*node].fragment = id;
            }
        for (int t = 0; t < nodes->count; t++)
            votes[nodes->data[t]] = 0;
    }
    free(votes);
    free(most);
}

static void settle_strays(cz_world *world, int id) {
    cz_structures *all = world->structures;
    cz_member *member = &all->members.data[id];
    if (member->nodes.count <= 1)
        cz_array_free(&member->node_of_tet);
    for (int t = 0; t < member->node_of_tet.count; t++)
        if (all->nodes.data[member->node_of_tet.data[t]].fragment != id)
            member->node_of_tet.data[t] =
                cz_node_near(all, id, cz_tetmesh_tet_centre(&world->fragments.data[id].mesh, t));
}

static void pass_nodes_on(cz_world *world, int parent, const int *node_of_source) {
    cz_structures *all = world->structures;
    const int first_piece = all->members.count;
    while (all->members.count < world->fragments.count)
        cz_push(&all->members, (cz_member){.rigid_id = CZ_NOT_RIGID, .assembly = -1});
    deal_nodes(world, node_of_source, first_piece);
    const cz_int_array *nodes = &all->members.data[parent].nodes;
    for (const int *node = nodes->data; node < nodes->data + nodes->count; node++)
        if (all->nodes.data[*node].fragment != parent)
            cz_push(&all->members.data[all->nodes.data[*node].fragment].nodes, *node);
    cz_dismiss(all, parent);
    for (int id = first_piece; id < world->fragments.count; id++)
        settle_strays(world, id);
}

static bool part_member(cz_world *world, cz_labelled *parted, cz_task *task) {
    const int id = parted->fragment;
    const cz_fragment *fragment = &world->fragments.data[id];
    int *node_of_source = cz_new(int, cz_world_body_of(world, id)->geometry.proxy->tets.count);
    for (int t = 0; t < fragment->tets.count; t++)
        node_of_source[fragment->tets.data[t]] =
            world->structures->members.data[id].node_of_tet.data[t];
    cz_motion *motions = cz_new(cz_motion, parted->count);
    for (int i = 0; i < parted->count; i++)
        motions[i] = cz_world_motion(world, id);
    parted->motions = motions;
    bool broke = false;
    const bool ok =
        cz_world_release_labelled(world, parted, &(cz_neighbours){0}, cz_v3(0, 0, 0), &broke, task);
    if (ok && broke)
        pass_nodes_on(world, id, node_of_source);
    free(motions);
    free(node_of_source);
    return ok;
}

static bool is_divided(const cz_member *member, const int *node_labels) {
    for (int i = 1; i < member->nodes.count; i++)
        if (node_labels[member->nodes.data[i]] != node_labels[member->nodes.data[0]])
            return true;
    return false;
}

// What the cutter could not part is locked in, and is not tried again.
static void mend_locked(cz_structures *all, const int *node_labels) {
    for (cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count; joint++)
        if (joint->nodes[1] != CZ_GROUND &&
            cz_fragment_of_node(all, joint->nodes[0]) ==
                cz_fragment_of_node(all, joint->nodes[1]) &&
            node_labels[joint->nodes[0]] != node_labels[joint->nodes[1]]) {
            joint->seam.cracked = false;
            joint->seam.tension = joint->seam.compression;
        }
}

// Cuts a batch of the members from `*next` up to `end`, and moves `*next` past it.
static bool cut_batch(cz_world *world, const int *node_labels, int *next, int end, cz_task *task) {
    const cz_structures *all = world->structures;
    cz_labelled parted[BATCH];
    int *labels[BATCH], count = 0;
    while (*next < end && count < BATCH) {
        const int id = (*next)++;
        if (!is_divided(&all->members.data[id], node_labels) ||
            (cz_world_is_immovable(world, id) && !cz_world_is_gripped(world, id)))
            continue;
        labels[count] = cz_new(int, all->members.data[id].node_of_tet.count);
        parted[count] = (cz_labelled){.fragment = id,
                                      .count = label_tets(all, id, node_labels, labels[count]),
                                      .labels = labels[count]};
        if (parted[count].count < 2)
            free(labels[count]);
        else
            count++;
    }
    bool ok = cz_world_cut_labelled(world, parted, count, task);
    for (int i = 0; i < count; i++) {
        ok = ok && part_member(world, &parted[i], task);
        cz_labelled_free(&parted[i]);
        free(labels[i]);
    }
    return ok;
}

bool cz_cut_members(cz_world *world, const int *node_labels, cz_task *task) {
    cz_structures *all = world->structures;
    const int known = all->members.count;
    bool ok = true;
    for (int next = 0; ok && next < known;)
        ok = cut_batch(world, node_labels, &next, known, task);
    mend_locked(all, node_labels);
    if (ok && all->members.count > known)
        cz_reseat_bars(world, known);
    return ok;
}

// Sorts the members into assemblies by the joints that hold, and keeps the rigid solver's compounds
// in step with them. An assembly that has not changed is left as it is.
#include "assembly/structures.h"

#include "base/sets.h"

#include <assert.h>

static bool is_free(const cz_world *world, int node) {
    const int id = cz_fragment_of_node(world->structures, node);
    return id >= 0 && (!cz_world_is_immovable(world, id) || cz_world_is_gripped(world, id));
}

// A new array with that for each node, for a pass over the joints.
static bool *find_free(const cz_world *world) {
    bool *free_nodes = cz_new(bool, world->structures->nodes.count);
    for (int node = 0; node < world->structures->nodes.count; node++)
        free_nodes[node] = is_free(world, node);
    return free_nodes;
}

static bool are_free(const bool *free_nodes, int first, int second) {
    return first >= 0 && second >= 0 && free_nodes[first] && free_nodes[second];
}

static void drop_dead_joints(cz_structures *all) {
    int kept = 0;
    for (const cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count;
         joint++)
        if (all->nodes.data[joint->nodes[0]].fragment >= 0 &&
            (joint->nodes[1] == CZ_GROUND || all->nodes.data[joint->nodes[1]].fragment >= 0) &&
            joint != &all->joints.data[kept++])
            all->joints.data[kept - 1] = *joint;
    all->joints.count = kept;
}

// A new array with the lowest node that each hangs together with. A fragment is in one piece if
// `whole`, however it has cracked.
static int *label_nodes(const cz_world *world, bool whole) {
    const cz_structures *all = world->structures;
    cz_sets sets = cz_sets_create(all->nodes.count);
    bool *free_nodes = find_free(world);
    for (const cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count;
         joint++)
        if (!joint->seam.cracked && are_free(free_nodes, joint->nodes[0], joint->nodes[1]))
            cz_sets_join(&sets, joint->nodes[0], joint->nodes[1]);
    for (int i = 0; i < all->crossings.count; i++) {
        const cz_bar_seat *seats = &all->bar_seats.data[all->crossings.data[i].point];
        if (!all->crossings.data[i].yielded && are_free(free_nodes, seats[0].node, seats[1].node))
            cz_sets_join(&sets, seats[0].node, seats[1].node);
    }
    for (int node = 0; whole && node < all->nodes.count; node++)
        if (free_nodes[node])
            cz_sets_join(&sets, node,
                         all->members.data[all->nodes.data[node].fragment].nodes.data[0]);
    int *labels = cz_new(int, all->nodes.count);
    for (int node = 0; node < all->nodes.count; node++)
        labels[node] = cz_sets_find(&sets, node);
    cz_sets_free(&sets);
    free(free_nodes);
    return labels;
}

// The filling of a cracked joint keeps its two sides apart, unless it has been crushed.
static void measure_joints(cz_world *world) {
    cz_structures *all = world->structures;
    for (int crushed = 0; crushed < 2; crushed++)
        for (int i = 0; i < 2 * all->joints.count; i++) {
            const cz_joint *joint = &all->joints.data[i / 2];
            if (joint->seam.crushed != crushed || !is_free(world, joint->nodes[i % 2]))
                continue;
            const int id = cz_fragment_of_node(all, joint->nodes[i % 2]);
            double *width = &all->members.data[id].joint_width;
            *width = crushed ? 0 : cz_max(*width, joint->patch.width);
        }
    for (int id = 0; id < all->members.count; id++) {
        const cz_member *member = &all->members.data[id];
        if (member->nodes.count > 0 && is_free(world, member->nodes.data[0]))
            cz_rigid_set_joint_width(world->rigid, world->fragments.data[id].rigid_id,
                                     member->joint_width);
    }
}

// A fragment that nothing is joined to goes on as any other does.
static void dismiss_loose(cz_world *world) {
    cz_structures *all = world->structures;
    bool *joined = cz_new(bool, all->members.count);
    for (const cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count;
         joint++) {
        const int first = cz_fragment_of_node(all, joint->nodes[0]),
                  second = cz_fragment_of_node(all, joint->nodes[1]);
        if (!joint->seam.cracked && first != second) {
            joined[first] = true;
            joined[second == CZ_FLOOR ? first : second] = true;
        }
    }
    for (int id = 0; id < all->members.count; id++)
        if (!joined[id] && !cz_body_is_reinforced(cz_world_body_of(world, id)->settings))
            cz_dismiss(all, id);
    free(joined);
}

typedef struct forming {
    cz_world *world;
    CZ_ARRAY(cz_assembly) assemblies;
    int *assembly_of_node; // -1 for one that is not free
} forming;

static void gather_nodes(forming *job) {
    const cz_structures *all = job->world->structures;
    int *labels = label_nodes(job->world, true);
    for (int node = 0; node < all->nodes.count; node++) {
        job->assembly_of_node[node] = -1;
        if (!is_free(job->world, node))
            continue;
        if (labels[node] == node)
            cz_push(&job->assemblies, (cz_assembly){.anchor = CZ_NO_ANCHOR});
        job->assembly_of_node[node] =
            labels[node] == node ? job->assemblies.count - 1 : job->assembly_of_node[labels[node]];
        assert(job->assemblies.count > 0); // a set is named by its first node
        cz_assembly *assembly = &job->assemblies.data[job->assembly_of_node[node]];
        const int id = all->nodes.data[node].fragment;
        all->nodes.data[node].block = assembly->nodes.count;
        cz_push(&assembly->nodes, node);
        assembly->mass += all->nodes.data[node].mass;
        if (all->members.data[id].nodes.data[0] == node)
            cz_push(&assembly->fragments, id);
    }
    free(labels);
}

static int assembly_at(const forming *job, int node) {
    const int assembly = node == CZ_GROUND ? -1 : job->assembly_of_node[node];
    assert(assembly < job->assemblies.count);
    return assembly;
}

static bool never_moves(const cz_world *world, int id) {
    if (id == CZ_FLOOR)
        return true;
    const cz_body_state *body = cz_world_body_of(world, id);
    return body->settings->solver == CZ_SOLVER_STATIC &&
           body->settings->keys.count + body->geometry.animation->tracks.count == 0;
}

// Each follows what it is bonded to over the largest area, but rather what stands still.
static void choose_anchors(forming *job) {
    const cz_structures *all = job->world->structures;
    double *largest = cz_new(double, job->assemblies.count);
    cz_map slots = {0};
    cz_double_array areas = {0};
    for (const cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count;
         joint++) {
        const int side = assembly_at(job, joint->nodes[0]) < 0,
                  own = assembly_at(job, joint->nodes[side]),
                  anchor = cz_fragment_of_node(all, joint->nodes[1 - side]);
        if (joint->seam.cracked || own < 0 || assembly_at(job, joint->nodes[1 - side]) >= 0)
            continue;
        int *slot = cz_map_at(&slots, cz_pair_key(own, anchor - CZ_FLOOR));
        if (*slot < 0) {
            *slot = areas.count;
            cz_push(&areas, 0);
        }
        assert(*slot < areas.count && areas.data);
        areas.data[*slot] += joint->patch.area;
        const double merit =
            never_moves(job->world, anchor) ? areas.data[*slot] : -1 / areas.data[*slot];
        if (job->assemblies.data[own].anchor == CZ_NO_ANCHOR || merit > largest[own]) {
            largest[own] = merit;
            job->assemblies.data[own].anchor = anchor;
        }
    }
    for (int i = 0; i < job->assemblies.count; i++) {
        const cz_int_array *ids = &job->assemblies.data[i].fragments;
        for (const int *id = ids->data; id < ids->data + ids->count; id++)
            if (cz_world_is_gripped(job->world, *id))
                job->assemblies.data[i].anchor = *id;
    }
    cz_array_free(&areas);
    cz_map_free(&slots);
    free(largest);
}

// The assembly that a joint belongs to, or -1. Between two, contact takes its place.
static int owner_of(const forming *job, const cz_joint *joint) {
    const int first = assembly_at(job, joint->nodes[0]), second = assembly_at(job, joint->nodes[1]);
    if (first >= 0 && second >= 0)
        return first == second ? first : -1;
    const int own = cz_max_int(first, second),
              other = cz_fragment_of_node(job->world->structures, joint->nodes[first >= 0]);
    return own >= 0 && joint->seam.cracked && job->assemblies.data[own].anchor != other ? -1 : own;
}

static void gather_joints(forming *job) {
    cz_structures *all = job->world->structures;
    int kept = 0;
    for (int i = 0; i < all->joints.count; i++) {
        const cz_joint joint = all->joints.data[i];
        const int owner = owner_of(job, &joint);
        if (owner < 0 && joint.seam.cracked)
            continue;
        all->joints.data[kept++] = joint;
        if (owner < 0)
            continue;
        cz_assembly *assembly = &job->assemblies.data[owner];
        cz_push(&assembly->joints, kept - 1);
        const double share = 1.0 / assembly->joints.count, area = joint.patch.area;
        assembly->joint_area += share * (area - assembly->joint_area);
        assembly->strength =
            cz_min(assembly->joints.count > 1 ? assembly->strength : INFINITY, joint.seam.tension);
        assembly->joint_energy += share * (area * joint.seam.crack_energy - assembly->joint_energy);
    }
    all->joints.count = kept;
}

static bool is_as_seen(const cz_world *world, int id) {
    return id < 0 ||
           (world->structures->members.data[id].rigid_id != CZ_NOT_RIGID &&
            world->structures->members.data[id].rigid_id == world->fragments.data[id].rigid_id);
}

// The old assembly that has just the same members and anchor, or -1.
static int same_as(const cz_world *world, const cz_assembly *assembly) {
    const cz_structures *all = world->structures;
    const int old = all->members.data[assembly->fragments.data[0]].assembly;
    bool same = old >= 0 && all->assemblies.data[old].anchor == assembly->anchor &&
                all->assemblies.data[old].fragments.count == assembly->fragments.count &&
                is_as_seen(world, assembly->anchor);
    for (int i = 0; same && i < assembly->fragments.count; i++)
        same = all->members.data[assembly->fragments.data[i]].assembly == old &&
               is_as_seen(world, assembly->fragments.data[i]);
    return same ? old : -1;
}

// The members keep their own velocities, as jolts. On frame 1 they have that of their anchor.
static void join_compound(cz_world *world, const cz_assembly *assembly) {
    int *ids = cz_new(int, assembly->fragments.count), count = 0;
    cz_motion *motions = cz_new(cz_motion, assembly->fragments.count);
    for (int i = 0; i < assembly->fragments.count; i++) {
        const int id = assembly->fragments.data[i];
        ids[count] = world->fragments.data[id].rigid_id;
        motions[count] = cz_world_motion(world, id);
        count += !cz_world_is_immovable(world, id);
    }
    count = count == 1 && assembly->anchor == CZ_NO_ANCHOR ? 0 : count;
    if (count > 0)
        cz_rigid_join(world->rigid, ids, count,
                      assembly->anchor < 0 ? assembly->anchor
                                           : world->fragments.data[assembly->anchor].rigid_id);
    for (int i = 0; i < count && (world->time > 0 || assembly->anchor < 0); i++)
        cz_rigid_set_velocity(world->rigid, ids[i], motions[i].velocity, motions[i].spin);
    free(motions);
    free(ids);
}

static void free_assemblies(cz_structures *all) {
    for (int i = 0; i < all->assemblies.count; i++) {
        cz_array_free(&all->assemblies.data[i].fragments);
        cz_array_free(&all->assemblies.data[i].nodes);
        cz_array_free(&all->assemblies.data[i].joints);
        cz_array_free(&all->assemblies.data[i].crossings);
    }
    cz_array_free(&all->assemblies);
}

static void part_compound(cz_world *world, const cz_assembly *assembly) {
    for (int i = 0; i < assembly->fragments.count; i++) {
        const int id = assembly->fragments.data[i];
        if (!cz_fragment_is_rigid(&world->fragments.data[id]) || cz_world_is_immovable(world, id))
            continue;
        cz_rigid_part(world->rigid, world->fragments.data[id].rigid_id);
        cz_world_note_break(world, world->fragments.data[id].body);
    }
}

static void replace_assemblies(forming *job) {
    cz_world *world = job->world;
    cz_structures *all = world->structures;
    bool *stays = cz_new(bool, all->assemblies.count);
    int *olds = cz_new(int, job->assemblies.count);
    for (int i = 0; i < job->assemblies.count; i++) {
        olds[i] = same_as(world, &job->assemblies.data[i]);
        const int parent = all->members.data[job->assemblies.data[i].fragments.data[0]].assembly;
        job->assemblies.data[i].watch =
            olds[i] >= 0
                ? all->assemblies.data[olds[i]].watch
                : (cz_assembly_watch){.time = parent >= 0 ? all->assemblies.data[parent].watch.time
                                                          : all->analysed};
        if (olds[i] >= 0)
            stays[olds[i]] = true;
    }
    for (int i = 0; i < all->assemblies.count; i++)
        if (!stays[i])
            part_compound(world, &all->assemblies.data[i]);
    for (int i = 0; i < job->assemblies.count; i++)
        if (olds[i] < 0)
            join_compound(world, &job->assemblies.data[i]);
    for (int id = 0; id < all->members.count; id++) {
        cz_member *member = &all->members.data[id];
        member->rigid_id = world->fragments.data[id].rigid_id;
        member->assembly = member->nodes.count ? job->assembly_of_node[member->nodes.data[0]] : -1;
    }
    free_assemblies(all);
    all->assemblies.data = job->assemblies.data;
    all->assemblies.count = job->assemblies.count;
    all->assemblies.capacity = job->assemblies.capacity;
    free(olds);
    free(stays);
}

bool cz_world_form_assemblies(cz_world *world, cz_task *task) {
    cz_structures *all = world->structures;
    if (!all || !(cz_follow_fragments(world) || all->outdated))
        return true;
    all->outdated = false;
    cz_read_ties(world);
    drop_dead_joints(all);
    cz_free_burst_cells(all);
    int *labels = label_nodes(world, false);
    const bool ok = cz_cut_members(world, labels, task);
    free(labels);
    if (!ok)
        return false;
    drop_dead_joints(all);
    measure_joints(world);
    dismiss_loose(world);
    drop_dead_joints(all);
    forming job = {.world = world, .assembly_of_node = cz_new(int, all->nodes.count)};
    gather_nodes(&job);
    choose_anchors(&job);
    gather_joints(&job);
    replace_assemblies(&job);
    cz_tie_assemblies(world);
    cz_throw_burst_cells(world);
    free(job.assembly_of_node);
    return true;
}

void cz_world_free_structures(cz_world *world) {
    cz_structures *all = world->structures;
    if (!all)
        return;
    for (int id = 0; id < all->members.count; id++)
        cz_dismiss(all, id);
    free_assemblies(all);
    cz_array_free(&all->members);
    cz_array_free(&all->joints);
    cz_array_free(&all->nodes);
    cz_array_free(&all->bar_points);
    cz_array_free(&all->bar_seats);
    cz_array_free(&all->crossings);
    cz_array_free(&all->inlays);
    cz_array_free(&all->bared);
    cz_array_free(&all->rod_points);
    free(all);
}

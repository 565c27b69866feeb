// Each constraint costs a pass over the nodes, so patches that lie in a row share one zone.
#include "assembly/structures.h"

// What a fragment is bonded to holds it if it is this many times as heavy.
static const double HEAVIER = 10;
// A zone reaches this share of a tet's edge around its patches, for the nodes that stand for them.
static const double MARGIN = 0.15;
// A zone takes in a patch if it grows by no more than this many times the patch's own zone.
static const double MOST_GROWTH = 1.5;

// A box in the axes of its first patch, in the fragment's rest coordinates.
typedef struct hold {
    cz_quat axes;
    cz_box box;
} hold;

typedef CZ_ARRAY(hold) hold_array;

static cz_quat turn_onto(cz_vec3 from, cz_vec3 to, cz_vec3 half_turn_axis) {
    const cz_quat turn = {cz_cross(from, to), 1 + cz_dot(from, to)};
    return turn.w > 1e-9 ? cz_quat_normalize(turn) : (cz_quat){half_turn_axis, 0};
}

static cz_quat axes_of(const cz_patch *patch) {
    const cz_quat tilt = turn_onto(cz_v3(0, 0, 1), patch->normal, cz_v3(1, 0, 0));
    const cz_quat twist = turn_onto(cz_rotate(tilt, cz_v3(1, 0, 0)),
                                    cz_normalize(patch->half_sides[0]), patch->normal);
    return cz_quat_multiply(twist, tilt);
}

static cz_box box_of(const cz_patch *patch, cz_quat axes, double margin) {
    cz_box box = CZ_BOX_EMPTY;
    for (int k = 0; k < 8; k++) {
        cz_vec3 corner =
            cz_add_scaled(patch->centre, patch->normal, patch->width * (k & 4 ? 0.5 : -0.5));
        for (int side = 0; side < 2; side++)
            corner = cz_add_scaled(corner, patch->half_sides[side], k >> side & 1 ? 1 : -1);
        box = cz_box_include(box, cz_rotate(cz_quat_inverse(axes), corner));
    }
    return cz_box_grow(box, margin);
}

static double volume_of(cz_box box) {
    const cz_vec3 size = cz_box_size(box);
    return size.x * size.y * size.z;
}

static void add_patch(hold_array *holds, const cz_patch *patch, double margin) {
    const hold own = {axes_of(patch), box_of(patch, axes_of(patch), margin)};
    for (hold *other = holds->data; other < holds->data + holds->count; other++) {
        const cz_box both = cz_box_union(other->box, box_of(patch, other->axes, margin));
        if (volume_of(both) - volume_of(other->box) <= MOST_GROWTH * volume_of(own.box)) {
            other->box = both;
            return;
        }
    }
    cz_push(holds, own);
}

static hold_array find_holds(const cz_world *world, const cz_assembly *assembly, int id) {
    const cz_structures *all = world->structures;
    const cz_fragment *fragment = &world->fragments.data[id];
    const double margin = MARGIN * cz_fragment_edge(fragment);
    hold_array holds = {0};
    for (int i = 0; i < assembly->joints.count; i++) {
        const cz_joint *joint = &all->joints.data[assembly->joints.data[i]];
        const int first = cz_fragment_of_node(all, joint->nodes[0]);
        if (joint->seam.cracked ||
            (first == id) == (cz_fragment_of_node(all, joint->nodes[1]) == id))
            continue;
        const cz_patch patch = cz_patch_moved(
            &joint->patch, cz_pose_multiply(cz_pose_inverse(cz_world_pose(world, id)),
                                            cz_world_pose(world, first)));
        add_patch(&holds, &patch, margin);
    }
    return holds;
}

void cz_hold_at_joints(const cz_world *world, const cz_promoted *promoted) {
    const int id = promoted->fragment, index = cz_assembly_of(world, id);
    if (index < 0)
        return;
    const cz_assembly *assembly = &world->structures->assemblies.data[index];
    const cz_fragment *fragment = &world->fragments.data[id];
    if (assembly->anchor == CZ_NO_ANCHOR && assembly->mass < HEAVIER * fragment->rigid.mass)
        return;
    const cz_motion common = cz_rigid_common_motion(world->rigid, fragment->rigid_id);
    hold_array holds = find_holds(world, assembly, id);
    for (const hold *one = holds.data; one < holds.data + holds.count; one++) {
        const cz_pose place = {one->axes, cz_rotate(one->axes, cz_box_centre(one->box))};
        const cz_constraint constraint = {
            .id = -1,
            .zone = {.pose = cz_pose_multiply(fragment->hold.origin, place),
                     .half_sizes = cz_scale(cz_box_size(one->box), 0.5)},
            .axes = {1, 1, 1},
            .velocity =
                cz_motion_velocity_at(&common, cz_pose_apply(promoted->pose, place.translation)),
            .stop = INFINITY,
            .release = INFINITY};
        cz_push(&promoted->solid->constraints.list,
                (cz_applied_constraint){.constraint = constraint});
    }
    cz_array_free(&holds);
}

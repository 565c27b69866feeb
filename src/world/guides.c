#include "world/guides.h"

#include "material/tuning.h"
#include "world/fibres.h"

// In rest coordinates. Without a mesh, the zone's corners are brought into the fragment's box.
static cz_vec3_array held_points(const cz_fragment *fragment, const cz_zone *zone) {
    cz_vec3_array points = {0};
    for (int i = 0; i < fragment->mesh.nodes.count; i++)
        if (cz_zone_contains(zone,
                             cz_pose_apply(fragment->hold.origin, fragment->mesh.nodes.data[i])))
            cz_push(&points, fragment->mesh.nodes.data[i]);
    const cz_pose to_rest = cz_pose_multiply(cz_pose_inverse(fragment->hold.origin), zone->pose);
    const cz_box box = cz_shape_bounds(fragment->shape);
    for (int i = 0; fragment->mesh.nodes.count == 0 && i < 8; i++) {
        const cz_vec3 corner =
            cz_multiply(zone->half_sizes, cz_v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        cz_push(&points, cz_box_nearest(box, cz_pose_apply(to_rest, corner)));
    }
    return points;
}

// Picks up to four points that span them all: each is the farthest from what those before it span.
static int pick_corners(const cz_vec3_array *points, double tolerance, cz_vec3 corners[4]) {
    cz_vec3 origin = points->data[0], axes[3];
    for (int count = 0; count < 4; count++) {
        cz_vec3 longest = {0, 0, 0};
        corners[count] = origin;
        for (int i = 0; i < points->count; i++) {
            cz_vec3 away = cz_sub(points->data[i], origin);
            for (int k = 0; k < count - 1; k++)
                away = cz_add_scaled(away, axes[k], -cz_dot(away, axes[k]));
            if (cz_length_squared(away) > cz_length_squared(longest)) {
                longest = away;
                corners[count] = points->data[i];
            }
        }
        if (count == 0)
            origin = corners[0];
        else if (cz_length(longest) > tolerance)
            axes[count - 1] = cz_normalize(longest);
        else
            return count;
    }
    return 4;
}

void cz_world_add_guide(cz_world *world, int id, int constraint) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const cz_constraint *guide = &body->constraints.data[constraint];
    cz_vec3_array points = held_points(fragment, &guide->zone);
    cz_vec3 corners[4];
    const int count =
        points.count ? pick_corners(&points, CZ_ZONE_MARGIN * body->size, corners) : 0;
    for (int i = 0; i < 3 * count; i++)
        if (cz_axis(guide->axes, i % 3) > 0)
            cz_push(cz_rigid_ties(world->rigid),
                    (cz_tie){.ids = {fragment->rigid_id, CZ_FLOOR},
                             .owner = CZ_FIBRE_TIE - 1 - constraint,
                             .points = {corners[i / 3],
                                        cz_pose_apply(fragment->hold.origin, corners[i / 3])},
                             .strength = INFINITY,
                             .axis = cz_v3(i % 3 == 0, i % 3 == 1, i % 3 == 2)});
    cz_array_free(&points);
}

static bool still_guides(const cz_world *world, const cz_tie *tie) {
    const int id = cz_world_owner(world, tie->ids[0]);
    const cz_fragment *fragment = &world->fragments.data[id];
    return cz_fragment_is_rigid(fragment) && fragment->rigid_id == tie->ids[0] &&
           cz_constraint_holds(
               &cz_world_body_of(world, id)->constraints.data[CZ_FIBRE_TIE - 1 - tie->owner],
               world->time);
}

void cz_world_tend_guides(cz_world *world) {
    cz_tie_array *ties = cz_rigid_ties(world->rigid);
    int kept = 0;
    for (int i = 0; i < ties->count; i++) {
        const cz_tie tie = ties->data[i];
        if (tie.owner >= CZ_FIBRE_TIE || still_guides(world, &tie)) {
            ties->data[kept++] = tie;
        } else { // it may be asleep
            const cz_motion motion = cz_rigid_motion(world->rigid, tie.ids[0]);
            if (cz_fragment_is_rigid(&world->fragments.data[cz_world_owner(world, tie.ids[0])]))
                cz_rigid_set_velocity(world->rigid, tie.ids[0], motion.velocity, motion.spin);
        }
    }
    ties->count = kept;
}

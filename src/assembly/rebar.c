// The bars of reinforced bodies, where they cross from one node to another. Within an assembly a
// crossing is a spring, and between two a tie of the rigid solver.
#include "assembly/structures.h"

#include "base/parallel.h"

#include "material/tuning.h"
#include "math/random.h"

// In diameters: the length of bar that stretches at a crack, and that which must be embedded for it
// to yield before it pulls out.
static const double STRETCHED_LENGTH = 20, DEVELOPMENT_LENGTH = 40;
// A hinge that has opened keeps this share of its strength. With all of it, the cracks beside it
// would open too.
static const double SOFTENING = 0.85;
// A crack between cells zigzags, and cuts bars that a straight one would run beside. Those count
// with down to this share of their strength.
static const double LEAST_SHARE = 0.1;
// A cell that bursts leaves at this speed in m/s, about what the strain at its strength would give
// it. Until it is out, others may sink this many thicknesses into it.
static const double BURST_SPEED = 4, BURST_PLAY = 3;
// Where a bar that pulls out ends, as a share of the way across.
static const double PULLED_END = 0.05;

static double bar_strength(const cz_scene_body *body, const cz_crossing *crossing) {
    return crossing->share * cz_seam_of(&body->steel, 0).tension * 45 * CZ_DEGREE *
           cz_square(body->rebar_diameter);
}

// In full up to 45 degrees from the line between its nodes.
static double share_of(const cz_structures *all, int point) {
    const cz_bar_seat *seats = &all->bar_seats.data[point];
    if (seats[0].node == CZ_GROUND || seats[1].node == CZ_GROUND)
        return 1;
    const double cosine = cz_dot(cz_normalize(cz_sub(all->bar_points.data[point + 1].place,
                                                     all->bar_points.data[point].place)),
                                 cz_normalize(cz_sub(all->nodes.data[seats[1].node].centre,
                                                     all->nodes.data[seats[0].node].centre)));
    return cz_clamp(cz_square(2 * cosine * cosine), LEAST_SHARE, 1);
}

// A bar has yielded where it leads from a new node into another fragment.
static void find_crossings(cz_structures *all, int first_new_node) {
    for (int i = 0; i < all->bar_points.count; i++) {
        cz_bar_seat *seat = &all->bar_seats.data[i];
        const cz_bar_point *point = &all->bar_points.data[i];
        if (point->last || seat->node == seat[1].node)
            continue;
        if (seat->crossing < 0) {
            seat->crossing = all->crossings.count;
            cz_push(&all->crossings,
                    (cz_crossing){.point = i,
                                  .length = cz_distance(point->place, point[1].place),
                                  .share = share_of(all, i),
                                  .parting = 0.5});
        }
        all->crossings.data[seat->crossing].yielded |=
            cz_max_int(seat->node, seat[1].node) >= first_new_node &&
            cz_fragment_of_node(all, seat->node) != cz_fragment_of_node(all, seat[1].node);
    }
}

// The bar points from `first` on, which lie in one fragment.
typedef struct seating {
    const cz_world *world;
    int id, first;
} seating;

static void seat_points(void *context, int begin, int end) {
    const seating *job = context;
    const cz_structures *all = job->world->structures;
    for (int i = job->first + begin; i < job->first + end; i++)
        all->bar_seats.data[i] =
            (cz_bar_seat){job->world->fragments.data[job->id].body,
                          cz_node_near(all, job->id, all->bar_points.data[i].place), -1};
}

void cz_world_reinforce(cz_world *world) {
    cz_structures *all = world->structures;
    for (int id = 0; id < world->fragments.count; id++) {
        const cz_scene_body *body = cz_world_body_of(world, id)->settings;
        if (!cz_body_is_reinforced(body) || !cz_fragment_is_rigid(&world->fragments.data[id]))
            continue;
        cz_enlist(world, id);
        cz_lay_bars(&world->fragments.data[id].solid, body->rebar, body->rebar_diameter,
                    &all->bar_points);
        seating job = {world, id, all->bar_seats.count};
        cz_resize(&all->bar_seats, all->bar_points.count);
        cz_parallel_for(all->bar_seats.count - job.first, 64, seat_points, &job);
    }
    find_crossings(all, 0);
}

void cz_reseat_bars(cz_world *world, int first_piece) {
    cz_structures *all = world->structures;
    const int first_new_node = all->nodes.count;
    for (int id = first_piece; id < world->fragments.count; id++)
        if (cz_fragment_is_rigid(&world->fragments.data[id]) &&
            cz_body_is_reinforced(cz_world_body_of(world, id)->settings))
            cz_enlist(world, id);
    bool moved = false;
    for (int i = 0; i < all->bar_seats.count; i++) {
        cz_bar_seat *seat = &all->bar_seats.data[i];
        if (cz_fragment_of_node(all, seat->node) >= 0 || seat->node == CZ_GROUND)
            continue;
        const cz_vec3 place = all->bar_points.data[i].place;
        const int heir = cz_heir_at(world, seat->body, first_piece, place,
                                    world->bodies.data[seat->body].settings->rebar);
        seat->node = heir >= 0 ? cz_node_near(all, heir, place) : CZ_GROUND;
        moved = true;
    }
    if (moved)
        find_crossings(all, first_new_node);
}

// From a crossing along its bar, one way, to where that has snapped. The ends of bars are hooked.
static double embedded_length(const cz_structures *all, int point, int way, double enough) {
    const cz_bar_point *points = all->bar_points.data;
    double length = cz_distance(points[point].place, points[point + 1].place) / 2;
    for (int i = point + way; i >= 0 && !points[i].last && length < enough; i += way) {
        const int crossing = all->bar_seats.data[i].crossing;
        if (crossing >= 0 && all->crossings.data[crossing].snapped)
            return length;
        length += cz_distance(points[i].place, points[i + 1].place);
    }
    return enough;
}

static cz_tie tie_for(const cz_world *world, int index) {
    const cz_structures *all = world->structures;
    cz_crossing *crossing = &all->crossings.data[index];
    const cz_scene_body *body =
        world->bodies.data[all->bar_seats.data[crossing->point].body].settings;
    const double enough = DEVELOPMENT_LENGTH * body->rebar_diameter,
                 behind = embedded_length(all, crossing->point, -1, enough),
                 ahead = embedded_length(all, crossing->point, 1, enough),
                 embedded = cz_min(behind, ahead);
    cz_tie tie = {.owner = index,
                  .diameter = body->rebar_diameter,
                  .strength = SOFTENING * bar_strength(body, crossing) * embedded / enough,
                  .length = crossing->length,
                  .force = crossing->force};
    for (int end = 0; end < 2; end++) {
        tie.ids[end] = world->fragments.data[cz_crossing_fragment(all, crossing, end)].rigid_id;
        tie.points[end] = all->bar_points.data[crossing->point + end].place;
    }
    tie.first_length = cz_distance(tie.points[0], tie.points[1]);
    const double stretch = cz_min(body->steel.tear_strain, 1) * STRETCHED_LENGTH * tie.diameter;
    tie.longest = tie.first_length + (embedded < enough ? cz_min(embedded, 2 * stretch) : stretch);
    if (embedded < enough)
        crossing->parting = behind < ahead ? PULLED_END : 1 - PULLED_END;
    return tie;
}

void cz_read_ties(cz_world *world) {
    const cz_tie_array *ties = cz_rigid_ties(world->rigid);
    for (const cz_tie *tie = ties->data; tie < ties->data + ties->count; tie++) {
        if (tie->owner < 0)
            continue;
        cz_crossing *crossing = &world->structures->crossings.data[tie->owner];
        crossing->length = tie->length;
        crossing->force = tie->force;
        crossing->snapped |= tie->snapped;
    }
}

void cz_tie_assemblies(cz_world *world) {
    cz_structures *all = world->structures;
    cz_tie_array *ties = cz_rigid_ties(world->rigid);
    int others = 0;
    for (int i = 0; i < ties->count; i++)
        if (ties->data[i].owner < 0)
            ties->data[others++] = ties->data[i];
    ties->count = others;
    for (int i = 0; i < all->crossings.count; i++) {
        const cz_crossing *crossing = &all->crossings.data[i];
        if (!cz_crossing_is_whole(all, crossing))
            continue;
        const int first = cz_crossing_fragment(all, crossing, 0),
                  second = cz_crossing_fragment(all, crossing, 1),
                  assembly = all->members.data[first].assembly;
        if (assembly >= 0 && assembly == all->members.data[second].assembly)
            cz_push(&all->assemblies.data[assembly].crossings, i);
        else if (first != second)
            cz_push(ties, tie_for(world, i));
    }
}

cz_network_bar cz_bar_of(const cz_world *world, cz_crossing *crossing) {
    const cz_structures *all = world->structures;
    const int id = cz_crossing_fragment(all, crossing, 0);
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    const cz_pose pose = cz_world_pose(world, id);
    const cz_vec3 from = all->bar_points.data[crossing->point].place,
                  to = all->bar_points.data[crossing->point + 1].place;
    const double enough = DEVELOPMENT_LENGTH * body->rebar_diameter,
                 strength = bar_strength(body, crossing) / enough *
                            cz_min(embedded_length(all, crossing->point, -1, enough),
                                   embedded_length(all, crossing->point, 1, enough));
    return (cz_network_bar){.point = cz_pose_apply(pose, cz_lerp(from, to, 0.5)),
                            .direction = cz_rotate(pose.rotation, cz_normalize(cz_sub(to, from))),
                            .stiffness = crossing->share * cz_material_young(&body->steel) * 45 *
                                         CZ_DEGREE * body->rebar_diameter / STRETCHED_LENGTH,
                            .capacity = strength,
                            .flow = SOFTENING * strength,
                            .work = strength * CZ_YIELD_STRETCH * body->rebar_diameter,
                            .yielded = &crossing->yielded};
}

static void strip_nodes(cz_structures *all, const bool *stripped) {
    for (cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count; joint++)
        joint->seam.cracked |= stripped[joint->nodes[0]] ||
                               (joint->nodes[1] != CZ_GROUND && stripped[joint->nodes[1]]);
    for (cz_crossing *one = all->crossings.data; one < all->crossings.data + all->crossings.count;
         one++)
        if (cz_crossing_is_whole(all, one) && (stripped[all->bar_seats.data[one->point].node] ||
                                               stripped[all->bar_seats.data[one->point + 1].node]))
            one->yielded = one->snapped = true;
}

void cz_strip_concrete(cz_world *world, int id, cz_vec3 centre, double reach) {
    cz_structures *all = world->structures;
    const cz_vec3 own = cz_pose_apply(cz_pose_inverse(cz_world_pose(world, id)), centre);
    bool *stripped = cz_new(bool, all->nodes.count);
    const cz_int_array *nodes = &all->members.data[id].nodes;
    for (const int *node = nodes->data; node < nodes->data + nodes->count; node++)
        stripped[*node] = cz_distance(all->nodes.data[*node].centre, own) <
                          cz_max(reach, all->nodes.data[*node].size);
    strip_nodes(all, stripped);
    all->outdated = true;
    free(stripped);
}

void cz_free_burst_cells(cz_structures *all) {
    for (cz_joint *joint = all->joints.data; joint < all->joints.data + all->joints.count;
         joint++) {
        if (!joint->seam.bursts || !joint->seam.crushed)
            continue;
        cz_node *first = &all->nodes.data[joint->nodes[0]],
                *second = &all->nodes.data[joint->nodes[1]];
        if (!first->burst && !second->burst)
            (first->mass < second->mass ? first : second)->burst = true;
        joint->seam.bursts = false;
    }
    bool *burst = cz_new(bool, all->nodes.count);
    for (int node = 0; node < all->nodes.count; node++)
        burst[node] = all->nodes.data[node].burst;
    strip_nodes(all, burst);
    free(burst);
}

void cz_throw_burst_cells(cz_world *world) {
    cz_structures *all = world->structures;
    for (int node = 0; node < all->nodes.count; node++) {
        const int id = all->nodes.data[node].fragment;
        const bool alone =
            all->nodes.data[node].burst && id >= 0 && all->members.data[id].nodes.count == 1;
        all->nodes.data[node].burst = false;
        if (!alone || cz_world_is_immovable(world, id))
            continue;
        cz_random random = cz_random_create((uint64_t)world->scene->seed, (uint64_t)node);
        const cz_vec3 down = cz_normalize(world->scene->gravity), way = cz_random_vector(&random);
        const cz_motion motion = cz_world_motion(world, id);
        const int rigid_id = world->fragments.data[id].rigid_id;
        cz_rigid_crush(world->rigid, rigid_id, BURST_PLAY);
        cz_rigid_set_velocity(
            world->rigid, rigid_id,
            cz_add_scaled(motion.velocity,
                          cz_normalize(cz_add_scaled(way, down, -cz_dot(way, down))), BURST_SPEED),
            motion.spin);
    }
}

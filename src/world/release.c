#include "world/release.h"

#include "base/parallel.h"
#include "driver/piece_poses.h"
#include "fracture/joining.h"
#include "material/tuning.h"
#include "world/debris.h"
#include "world/fibres.h"
#include "world/hairlines.h"
#include "world/handover.h"
#include "world/painted_lines.h"
#include "world/safety_glass.h"
#include "world/shells.h"

// Something that leaves the event as a rigid body.
typedef struct participant {
    int id;         // the fragment that it is, or the one that it broke from
    cz_child child; // without a shape unless it is new
    cz_vec3 shift;  // from the child's centre to that of the child and its chips
} participant;

typedef struct release {
    cz_world *world;
    cz_vec3 origin; // of the pieces' positions, and of all moments
    CZ_ARRAY(participant) participants;
    CZ_ARRAY(cz_handover_piece) pieces; // one a participant
    cz_moments before;                  // of all that took part, with the impulses from outside
    double energy_before;
    bool changed;     // some participant is new
    bool constrained; // constraints took part, whose impulses and work are not counted
} release;

static void add_participant(release *event, participant who, const cz_rigid_body *rigid,
                            cz_motion motion) {
    motion.position = cz_sub(motion.position, event->origin);
    cz_push(&event->participants, who);
    cz_push(&event->pieces, (cz_handover_piece){rigid->mass, rigid->inertia, motion});
}

static void count_before(release *event, int id) {
    const cz_rigid_body *rigid = &event->world->fragments.data[id].rigid;
    cz_motion motion = cz_world_motion(event->world, id);
    motion.position = cz_sub(motion.position, event->origin);
    event->before =
        cz_moments_add(event->before, cz_moments_of_body(rigid->mass, rigid->inertia, &motion));
    event->energy_before += cz_body_energy(rigid->mass, rigid->inertia, &motion);
}

// A solid, divided as its skin is.
typedef struct division {
    const cz_promoted *promoted;
    int *parts, part_count; // by tet: what it hangs together with
    int *whole_parts;       // the same, as if no bridged face held
    int *remembered;        // the same, for the cracks that its pieces keep
    cz_pose *poses;         // by part, from rest to where it is; NULL unless the solid is displaced
    cz_tetmesh mesh;        // in the fragment's rest coordinates
    cz_int_array sources;   // the proxy's tet for each of the mesh's
    cz_surface_array surfaces; // empty if nothing has come off
    cz_groups tets;            // by piece
    cz_traced traced;
    int count;
} division;

// The rigid motion with the momenta of a piece's tets.
static cz_motion fit_motion(const division *all, int piece, cz_vec3 rest_centre) {
    const cz_promoted *promoted = all->promoted;
    const cz_fem_body *body = &promoted->solid->body;
    const int *tets = all->tets.items + all->tets.start[piece],
              count = all->tets.start[piece + 1] - all->tets.start[piece];
    const cz_pose moved = all->poses
                              ? all->poses[cz_main_label(all->parts, all->part_count, tets, count)]
                              : CZ_POSE_IDENTITY,
                  pose = cz_pose_multiply(moved, promoted->pose);
    const cz_vec3 centre = cz_pose_apply(pose, rest_centre);
    cz_moments moments = {0};
    for (int i = 0; i < 4 * count; i++) {
        const int node = cz_fem_node_at(body, 4 * tets[i / 4] + i % 4);
        const cz_vec3 point = cz_pose_apply(moved, cz_fem_rest_position(body, node));
        moments = cz_moments_add(
            moments, cz_moments_of_point(body->corner_masses[4 * tets[i / 4] + i % 4],
                                         cz_sub(point, centre), body->velocities[node].vector));
    }
    const cz_motion fitted = cz_moments_motion(&moments);
    return (cz_motion){centre, pose.rotation, cz_motion_velocity_at(&fitted, cz_v3(0, 0, 0)),
                       fitted.spin};
}

static bool cut_skin(const cz_world *world, int id, const cz_tetmesh *mesh, int *labels, int count,
                     cz_surface_array *surfaces, cz_task *task) {
    const cz_cut_options options = cz_world_cut_options(world, id);
    const double start = cz_seconds();
    const bool ok = cz_cut_skin(&world->fragments.data[id].solid, mesh, labels, count, &options,
                                surfaces, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok;
}

// The pieces of a cut, each with the tets that have its label.
typedef struct cut_pieces {
    const cz_world *world;
    int parent;
    const cz_tetmesh *mesh;
    const int *sources; // the proxy's tet for each of the mesh's
    const cz_groups *tets;
    cz_surface_array *surfaces; // the children take these over
    cz_child *children;
} cut_pieces;

static void create_fragments(void *context, int begin, int end) {
    const cut_pieces *job = context;
    const int *start = job->tets->start, body = job->world->fragments.data[job->parent].body;
    for (int i = begin; i < end; i++) {
        job->children[i].fragment =
            cz_fragment_create(job->world, body, job->surfaces->data[i], job->mesh, job->sources,
                               job->tets->items + start[i], start[i + 1] - start[i]);
        job->children[i].first_tet = job->tets->items[start[i]];
        job->surfaces->data[i] = (cz_surface){0};
    }
}

static void create_children(cut_pieces job, cz_child_array *children) {
    const int count = job.surfaces->count;
    cz_resize(children, count);
    cz_chip_array *debris = cz_new(cz_chip_array, count);
    const cz_chipping chipping = cz_world_chipping(job.world, job.parent);
    const double start = cz_seconds();
    cz_chip_pieces(job.surfaces, &chipping, debris);
    job.world->report->skin_seconds += cz_seconds() - start;
    for (int i = 0; i < count; i++)
        children->data[i].debris = debris[i];
    free(debris);
    job.children = children->data;
    cz_parallel_for(count, 1, create_fragments, &job);
}

static void child_free(cz_child *child) {
    cz_fragment_free(&child->fragment);
    cz_surface_free(&child->shown);
    cz_chip_array_free(&child->debris);
}

void cz_children_free(cz_child_array *children) {
    for (int i = 0; i < children->count; i++)
        child_free(&children->data[i]);
    cz_array_free(children);
}

static void set_motion(const cz_world *world, int parent, cz_child *child, cz_motion motion) {
    const cz_motion before = cz_fragment_is_rigid(&world->fragments.data[parent])
                                 ? cz_world_motion(world, parent)
                                 : motion;
    child->motion = motion;
    child->velocity_before = cz_motion_velocity_at(&before, motion.position);
}

bool cz_world_add_child(cz_world *world, cz_child *child, int parent, cz_task *task) {
    const cz_shedding source = {child->fragment.body,
                                parent,
                                &child->fragment.rigid,
                                child->motion,
                                cz_distance(child->motion.velocity, child->velocity_before),
                                CZ_LARGE_CHIP * world->bodies.data[child->fragment.body].volume};
    child->motion = cz_world_shed(world, &source, &child->debris);
    if (!cz_world_add_fragment(world, &child->fragment, parent,
                               child->shown.triangles.count ? &child->shown
                                                            : &child->fragment.solid,
                               &child->motion, task))
        return false;
    cz_world_bridge_cracks(world, world->fragments.count - 1);
    return true;
}

// Fills the empty `all`, which must be freed either way.
static bool divide(const cz_world *world, const cz_promoted *promoted, division *all,
                   cz_task *task) {
    const cz_solid *solid = promoted->solid;
    const int tet_count = solid->body.mesh.tets.count;
    *all = (division){.promoted = promoted, .parts = cz_new(int, tet_count)};
    all->part_count = cz_cracks_label_pieces(&solid->cracks, all->parts);
    all->whole_parts = cz_new(int, tet_count);
    if (solid->cracks.any_bridged)
        cz_cracks_label_whole_parts(&solid->cracks, all->whole_parts);
    all->remembered = cz_part_painted_tets(world, promoted, all->parts);
    if (promoted->displaced)
        all->poses = cz_fit_piece_poses(solid, all->parts, all->part_count);
    all->mesh = cz_promoted_rest_mesh(world, promoted, &all->sources);
    int *labels = cz_duplicate(all->parts, (size_t)tet_count, sizeof *labels);
    bool ok = cz_world_cut_shell(world, promoted, &all->mesh, labels, &all->surfaces, &all->traced);
    if (!ok) {
        const int label_count = cz_follow_painted_lines(world, promoted, labels, all->part_count);
        const int kept =
            cz_join_small_pieces(&solid->body, labels, label_count, promoted->most_pieces);
        ok = kept == 1 ||
             cut_skin(world, promoted->fragment, &all->mesh, labels, kept, &all->surfaces, task);
    }
    all->count = cz_max_int(1, all->surfaces.count);
    if (ok)
        all->tets = cz_groups_create(labels, tet_count, 1, all->count);
    free(labels);
    return ok;
}

static void division_free(division *all) {
    cz_traced_free(&all->traced);
    cz_groups_free(&all->tets);
    cz_surface_array_free(&all->surfaces);
    cz_array_free(&all->sources);
    cz_tetmesh_free(&all->mesh);
    free(all->poses);
    free(all->remembered);
    free(all->whole_parts);
    free(all->parts);
}

static cz_memory remember(const division *all, int piece, const int *tets, int count) {
    cz_memory memory =
        cz_memory_create(&all->promoted->solid->cracks, all->remembered, all->whole_parts, tets,
                         count, cz_pose_inverse(all->promoted->pose));
    cz_traced_remember(&all->traced, piece, &memory);
    return memory;
}

static bool draw_hairlines(const cz_world *world, const cz_fragment *fragment, cz_surface *shown,
                           cz_task *task) {
    const double start = cz_seconds();
    const bool ok = cz_draw_hairlines(world, fragment, shown, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok;
}

typedef struct drawing {
    const cz_world *world;
    cz_child *children;
} drawing;

static bool draw_child(void *context, int index, cz_task *task) {
    const drawing *job = context;
    cz_child *child = &job->children[index];
    return cz_draw_hairlines(job->world, &child->fragment, &child->shown, task);
}

static bool make_children(const cz_world *world, division *all, cz_child_array *children,
                          cz_task *task) {
    const cz_fragment *parent = &world->fragments.data[all->promoted->fragment];
    if (all->surfaces.count == 0)
        cz_push(&all->surfaces, cz_surface_copy(&parent->solid));
    create_children((cut_pieces){world, all->promoted->fragment, &all->mesh, all->sources.data,
                                 &all->tets, &all->surfaces, NULL},
                    children);
    for (int i = 0; i < all->count; i++) {
        cz_child *child = &children->data[i];
        child->fragment.memory =
            remember(all, i, all->tets.items + all->tets.start[i], child->fragment.tets.count);
        set_motion(world, all->promoted->fragment, child,
                   fit_motion(all, i, child->fragment.rigid.centre));
    }
    const double start = cz_seconds();
    const bool ok =
        cz_parallel_tasks(all->count, draw_child, &(drawing){world, children->data}, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok;
}

bool cz_world_make_children(const cz_world *world, const cz_promoted *promoted,
                            cz_child_array *children, cz_task *task) {
    division all;
    const bool ok =
        divide(world, promoted, &all, task) && make_children(world, &all, children, task);
    division_free(&all);
    return ok || cz_world_blame(world, world->fragments.data[promoted->fragment].body, task);
}

// For a fragment that has cracked and stays whole. One that is visibly displaced is already drawn
// with its cracks.
static bool keep_cracks(cz_world *world, const division *all, cz_promoted *promoted,
                        cz_task *task) {
    cz_fragment *fragment = &world->fragments.data[promoted->fragment];
    int *tets = cz_fem_tets_by_source(&promoted->solid->body);
    const int old_faces = fragment->memory.faces.count;
    cz_memory_free(&fragment->memory);
    fragment->memory = remember(all, 0, tets, fragment->tets.count);
    free(tets);
    if (promoted->displaced || fragment->memory.faces.count == old_faces)
        return true;
    cz_surface shown = {0};
    const bool ok =
        draw_hairlines(world, fragment, &shown, task) &&
        (shown.triangles.count == 0 || cz_world_redraw(world, &promoted->fragment, &shown, task));
    cz_surface_free(&shown);
    return ok;
}

// The same motion, told of the point that lies `shift` away in rest coordinates.
static cz_motion shifted(cz_motion motion, cz_vec3 shift) {
    const cz_vec3 point = cz_add(motion.position, cz_rotate(motion.rotation, shift));
    return (cz_motion){point, motion.rotation, cz_motion_velocity_at(&motion, point), motion.spin};
}

// Takes over the children. Until they leave, their chips count as part of them.
static void add_children(release *event, int parent, cz_child_array *children) {
    for (const cz_child *child = children->data; child < children->data + children->count;
         child++) {
        const cz_rigid_body whole = cz_with_chips(event->world, &child->fragment, &child->debris);
        const cz_vec3 shift = cz_sub(whole.centre, child->fragment.rigid.centre);
        add_participant(event, (participant){parent, *child, shift}, &whole,
                        shifted(child->motion, shift));
    }
    if (children->count > 1)
        cz_world_note_break(event->world, event->world->fragments.data[parent].body);
    event->changed = true;
    cz_array_free(children);
}

// So that slow motion can show them run. Those of a small piece are too brief for that.
static void store_solid_cracks(cz_world *world, const division *all) {
    const cz_promoted *promoted = all->promoted;
    const cz_fragment *fragment = &world->fragments.data[promoted->fragment];
    const cz_body_state *body = &world->bodies.data[fragment->body];
    const cz_curves *openings = &promoted->solid->failure.openings;
    if (all->count < 2 || openings->count == 0 || promoted->displaced ||
        fragment->volume < CZ_STILL_WHOLE * body->volume)
        return;
    cz_crack_record record = {.fragment = promoted->fragment,
                              .time = world->time,
                              .pose = promoted->pose,
                              .uv_length = body->size,
                              .mouth = cz_slit_mouth(body),
                              .curves = cz_curves_moved(openings, cz_pose_inverse(promoted->pose))};
    for (int i = 0; i < openings->count; i++)
        record.curves.data[i].time -= openings->data->time;
    for (int i = 0; i < all->count; i++) {
        cz_surface_append(&record.solid, &all->surfaces.data[i]);
        cz_push(&record.ends, record.solid.triangles.count);
    }
    cz_cache_add_cracks(world->cache, record);
    cz_surface_free(&record.solid);
    cz_array_free(&record.curves);
    cz_array_free(&record.ends);
}

static bool add_solid(release *event, cz_promoted *promoted, cz_task *task) {
    cz_world *world = event->world;
    const cz_cracks *cracks = &promoted->solid->cracks;
    const int body = world->fragments.data[promoted->fragment].body;
    if (cz_world_gives_way(world, promoted)) {
        event->changed = event->constrained = true;
        return true;
    }
    division all;
    bool ok = divide(world, promoted, &all, task);
    cz_world_store_cracks(world, promoted, &all.traced);
    if (ok)
        store_solid_cracks(world, &all);
    // Remeshed cracks do not fit the parent's mesh.
    if (ok && (all.count > 1 || all.traced.plug.count > 0 ||
               (cracks->area > 0 && cz_cracks_remesh(cracks)))) {
        cz_child_array children = {0};
        ok = make_children(world, &all, &children, task);
        add_children(event, promoted->fragment, &children);
        const cz_moments plug = cz_world_throw_plug(world, promoted, &all.traced, event->origin);
        event->before.momentum = cz_sub(event->before.momentum, plug.momentum);
        event->before.angular_momentum =
            cz_sub(event->before.angular_momentum, plug.angular_momentum);
    } else if (ok) {
        ok = cracks->area == 0 || keep_cracks(world, &all, promoted, task);
        const cz_rigid_body *rigid = &world->fragments.data[promoted->fragment].rigid;
        add_participant(event, (participant){.id = promoted->fragment}, rigid,
                        fit_motion(&all, 0, rigid->centre));
    }
    if (ok)
        count_before(event, promoted->fragment);
    event->energy_before += promoted->added_energy;
    event->constrained |= promoted->solid->constraints.list.count > 0;
    division_free(&all);
    return ok || cz_world_blame(world, body, task);
}

static void add_neighbour(release *event, int id, const cz_obstacle *obstacle) {
    if (obstacle->inverse_mass == 0) {
        const cz_vec3 arm = cz_sub(obstacle->motion.position, event->origin);
        const cz_vec3 moment = cz_add(obstacle->angular_impulse, cz_cross(arm, obstacle->impulse));
        event->before.momentum = cz_sub(event->before.momentum, obstacle->impulse);
        event->before.angular_momentum = cz_sub(event->before.angular_momentum, moment);
        event->energy_before -= cz_dot(obstacle->impulse, obstacle->motion.velocity) +
                                cz_dot(obstacle->angular_impulse, obstacle->motion.spin);
    } else if (cz_length(obstacle->impulse) > 0) {
        cz_motion motion = cz_world_motion(event->world, id);
        motion.velocity = obstacle->motion.velocity;
        motion.spin = obstacle->motion.spin;
        add_participant(event, (participant){.id = id}, &event->world->fragments.data[id].rigid,
                        motion);
        count_before(event, id);
    }
}

static void balance(release *event, const cz_neighbours *neighbours, cz_vec3 normal) {
    const int own_count = event->pieces.count;
    for (int i = 0; i < neighbours->ids.count; i++)
        add_neighbour(event, neighbours->ids.data[i], &neighbours->obstacles.data[i]);
    if (!event->constrained)
        cz_balance_pieces(event->pieces.data, event->pieces.count, event->before.momentum,
                          event->before.angular_momentum, event->energy_before);
    for (int i = 0; event->constrained && neighbours->ids.count == 0 && i < own_count; i++)
        cz_give_way(event->world, event->participants.data[i].id, &event->pieces.data[i].motion);
    const cz_obstacle *striker = neighbours->obstacles.data;
    if (own_count > 0 && cz_length(normal) > 0 &&
        (striker->inverse_mass == 0 || neighbours->backed))
        cz_limit_rebound(
            event->pieces.data, own_count, normal,
            cz_dot(normal, cz_motion_velocity_at(&striker->motion, event->origin)),
            cz_world_body_of(event->world, event->participants.data[0].id)->material.restitution);
}

static bool leave(release *event, participant *who, cz_motion motion, cz_task *task) {
    cz_world *world = event->world;
    if (!who->child.fragment.shape) {
        cz_rigid_set_velocity(world->rigid, world->fragments.data[who->id].rigid_id,
                              motion.velocity, motion.spin);
        return true;
    }
    if (world->fragments.data[who->id].alive)
        cz_world_remove_fragment(world, who->id);
    motion.position = cz_add(motion.position, event->origin);
    who->child.motion = shifted(motion, cz_negate(who->shift));
    return cz_world_add_child(world, &who->child, who->id, task);
}

// Changes the world if all is `ok` and something is new, and frees the event.
static bool finish(release *event, bool ok, const cz_neighbours *neighbours, cz_vec3 normal,
                   bool *broke, cz_task *task) {
    *broke = ok && event->changed;
    if (*broke)
        balance(event, neighbours, normal);
    for (int i = 0; i < event->participants.count; i++) {
        participant *who = &event->participants.data[i];
        ok = ok && (!*broke || leave(event, who, event->pieces.data[i].motion, task));
        child_free(&who->child);
    }
    cz_array_free(&event->participants);
    cz_array_free(&event->pieces);
    return ok;
}

bool cz_world_release(cz_world *world, cz_promoted *promoted, int count,
                      const cz_neighbours *neighbours, cz_vec3 normal, bool *broke, cz_task *task) {
    release event = {.world = world, .origin = cz_world_motion(world, promoted->fragment).position};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = add_solid(&event, &promoted[i], task);
    ok = finish(&event, ok, neighbours, normal, broke, task);
    for (int i = 0; ok && i < count; i++)
        if (world->fragments.data[promoted[i].fragment].alive &&
            cz_world_gives_way(world, &promoted[i]))
            ok = cz_world_give_way(world, &promoted[i], &promoted[i].fragment, 1, task);
    return ok;
}

typedef struct cutting {
    const cz_world *world;
    cz_labelled *parted;
} cutting;

static bool cut_labelled(void *context, int index, cz_task *task) {
    const cutting *job = context;
    cz_labelled *parted = &job->parted[index];
    const cz_fragment *parent = &job->world->fragments.data[parted->fragment];
    const cz_cut_options options = cz_world_cut_options(job->world, parted->fragment);
    parted->pieces = cz_duplicate(parted->labels, (size_t)parent->mesh.tets.count, sizeof(int));
    return cz_cut_skin(&parent->solid, &parent->mesh, parted->pieces, parted->count, &options,
                       &parted->surfaces, task) ||
           cz_world_blame(job->world, parent->body, task);
}

bool cz_world_cut_labelled(const cz_world *world, cz_labelled *parted, int count, cz_task *task) {
    const double start = cz_seconds();
    const bool ok = cz_parallel_tasks(count, cut_labelled, &(cutting){world, parted}, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok;
}

void cz_labelled_free(cz_labelled *parted) {
    cz_surface_array_free(&parted->surfaces);
    free(parted->pieces);
}

static void add_labelled(release *event, cz_labelled *parted) {
    const cz_fragment *parent = &event->world->fragments.data[parted->fragment];
    const cz_tetmesh *mesh = &parent->mesh;
    const int count = parted->surfaces.count;
    if (count < 2)
        return;
    const cz_motion whole = cz_world_motion(event->world, parted->fragment);
    const cz_pose pose = cz_motion_pose(&whole, parent->rigid.centre);
    cz_groups groups = cz_groups_create(parted->pieces, mesh->tets.count, 1, count);
    cz_child_array children = {0};
    create_children((cut_pieces){event->world, parted->fragment, mesh, parent->tets.data, &groups,
                                 &parted->surfaces, NULL},
                    &children);
    for (int i = 0; i < count; i++) {
        const cz_fragment *child = &children.data[i].fragment;
        const cz_motion *motion = &parted->motions[cz_main_label(
            parted->labels, parted->count, groups.items + groups.start[i], child->tets.count)];
        const cz_vec3 centre = cz_pose_apply(pose, child->rigid.centre);
        set_motion(event->world, parted->fragment, &children.data[i],
                   (cz_motion){centre, pose.rotation, cz_motion_velocity_at(motion, centre),
                               motion->spin});
    }
    add_children(event, parted->fragment, &children);
    cz_groups_free(&groups);
    count_before(event, parted->fragment);
    event->energy_before += parted->added_energy;
    event->constrained = parent->hold.fast;
}

bool cz_world_release_labelled(cz_world *world, cz_labelled *parted,
                               const cz_neighbours *neighbours, cz_vec3 normal, bool *broke,
                               cz_task *task) {
    release event = {.world = world, .origin = cz_world_motion(world, parted->fragment).position};
    add_labelled(&event, parted);
    return finish(&event, true, neighbours, normal, broke, task);
}

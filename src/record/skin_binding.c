#include "record/skin_binding.h"

#include "fracture/wall_ligaments.h"
#include "geom/bend.h"
#include "material/tuning.h"
#include "math/moments.h"
#include "skin/drape.h"
#include "world/constraints.h"
#include "world/mean_motion.h"
#include "world/release.h"
#include "world/safety_glass.h"
#include "world/shells.h"

void cz_skin_binding_free(cz_skin_binding *binding) {
    cz_tetmesh_free(&binding->mesh);
    cz_embedded_array_free(&binding->pieces);
    cz_array_free(&binding->ids);
}

static void slit_piece(const cz_world *world, int body, const cz_traced *traced, int index,
                       cz_surface *piece) {
    cz_curves inside = cz_curves_subset(&traced->curves, traced->owners, index);
    const cz_surface slit = cz_world_slit_shell(world, body, piece, &inside);
    cz_array_free(&inside);
    if (slit.triangles.count == 0)
        return;
    cz_surface_free(piece);
    *piece = slit;
}

static bool embed_shell(cz_skin_binding *binding, const cz_world *world,
                        const cz_promoted *promoted, const cz_torn_mesh *torn) {
    if (!promoted->solid->failure.curves)
        return false;
    cz_int_array sources;
    cz_tetmesh mesh = cz_promoted_rest_mesh(world, promoted, &sources);
    int *labels = cz_new(int, mesh.tets.count);
    const cz_fragment *fragment = &world->fragments.data[promoted->fragment];
    cz_cracks_label_pieces(&promoted->solid->cracks, labels);
    cz_surface_array pieces = {0};
    cz_traced traced = {0};
    const bool cut = cz_world_cut_shell(world, promoted, &mesh, labels, &pieces, &traced);
    for (int i = 0; i < pieces.count; i++) {
        slit_piece(world, fragment->body, &traced, i, &pieces.data[i]);
        cz_surface_transform(&pieces.data[i], cz_quat_to_mat3(promoted->pose.rotation),
                             promoted->pose.translation);
    }
    if (cut)
        cz_embed_pieces(&pieces, labels, torn, &binding->pieces);
    cz_traced_free(&traced);
    free(labels);
    cz_tetmesh_free(&mesh);
    cz_array_free(&sources);
    return cut;
}

// Cracks show once they have opened, which may be long after they have run.
static int count_open_points(const cz_solid *solid) {
    if (!solid->failure.curves) {
        int count = 0;
        for (int i = 0; !solid->body.large && i < solid->cracks.pairs.count; i++)
            count += solid->cracks.pairs.data[i].hold == 0;
        return count;
    }
    cz_curves open = cz_wall_open_curves(solid->failure.curves, 0);
    const int count = open.count;
    cz_array_free(&open);
    return count;
}

// Fills the empty `binding`, but for its ids.
static bool cut_skin(cz_skin_binding *binding, const cz_world *world, const cz_promoted *promoted,
                     cz_task *task) {
    const cz_solid *solid = promoted->solid;
    binding->mesh = cz_promoted_torn_mesh(promoted);
    binding->crack_area = solid->cracks.area;
    binding->open_points = count_open_points(solid);
    const cz_torn_mesh torn = {&solid->body.mesh, &binding->mesh, solid->body.neighbours};
    if (embed_shell(binding, world, promoted, &torn))
        return true;
    const double start = cz_seconds();
    const cz_cut_options options = cz_world_cut_options(world, promoted->fragment);
    const bool ok = cz_embed_skin(&solid->skin, &torn, &options, &binding->pieces, task);
    world->report->skin_seconds += cz_seconds() - start;
    return ok || cz_world_blame(world, world->fragments.data[promoted->fragment].body, task);
}

// The positions and velocities of the nodes that a binding knows.
typedef struct node_state {
    cz_vec3 *positions, *velocities;
    cz_node_field position_field, velocity_field;
} node_state;

static node_state read_nodes(const cz_skin_binding *binding, const cz_fem_body *body) {
    const int count = binding->mesh.nodes.count;
    node_state state = {.positions = cz_new(cz_vec3, count), .velocities = cz_new(cz_vec3, count)};
    for (int node = 0; node < count; node++) {
        state.positions[node] = cz_fem_position(body, node);
        state.velocities[node] = body->velocities[node].vector;
    }
    state.position_field = cz_node_field_create(&binding->mesh, state.positions);
    state.position_field.incompressible = body->sheet;
    state.velocity_field = cz_node_field_create(&binding->mesh, state.velocities);
    return state;
}

static void node_state_free(node_state *state) {
    cz_node_field_free(&state->position_field);
    cz_node_field_free(&state->velocity_field);
    free(state->positions);
    free(state->velocities);
}

static cz_vec3 *skin_points(const cz_world *world, const node_state *state,
                            const cz_embedded *piece) {
    cz_vec3 *points = cz_drape(piece, &state->position_field);
    cz_drape_on_floor(piece, world->scene->floor, points);
    return points;
}

typedef enum storing { MOTION_ALONE, WITH_BENDS, AS_INTERIM } storing;

static void store_shapes(const cz_skin_binding *binding, cz_world *world,
                         const cz_promoted *promoted, storing mode) {
    const double start = cz_seconds();
    node_state state = read_nodes(binding, &promoted->solid->body);
    for (int index = 0; index < binding->pieces.count; index++) {
        const cz_embedded *piece = &binding->pieces.data[index];
        const int count = piece->surface.points.count;
        cz_vec3 *points = skin_points(world, &state, piece);
        cz_bend bend = {0};
        cz_reserve(&bend.offsets, count);
        cz_reserve(&bend.velocities, count);
        for (int i = 0; i < count; i++) {
            cz_push(&bend.offsets, cz_sub(points[i], piece->surface.points.data[i]));
            cz_push(&bend.velocities, cz_follow(&state.velocity_field, &piece->anchors[i]));
        }
        const cz_motion motion = cz_take_mean_motion(&bend, piece->centre, promoted->pose.rotation);
        if (mode == AS_INTERIM)
            cz_cache_add_interim(world->cache, binding->ids.data[index],
                                 &(cz_posture){{world->time, motion}, bend},
                                 cz_world_body_of(world, promoted->fragment)->size);
        else
            cz_cache_add_motion(world->cache, binding->ids.data[index], world->time, &motion);
        if (mode == WITH_BENDS)
            cz_cache_add_bend(world->cache, binding->ids.data[index], &bend);
        cz_bend_free(&bend);
        free(points);
    }
    node_state_free(&state);
    world->report->skin_seconds += cz_seconds() - start;
}

// Replaces each of `count` tets, the first of a new piece, by the fragment of `last` that showed
// it. Tets keep their numbers when others are cut from them, so that one is old. Ends all fragments
// of `last`.
static void succeed(const cz_skin_binding *last, int *parents, int count, cz_world *world,
                    const cz_promoted *promoted) {
    int *owners = cz_new(int, promoted->solid->body.mesh.tets.count);
    for (int i = 0; i < last->pieces.count; i++)
        for (int k = 0; k < last->pieces.data[i].tets.count; k++)
            owners[last->pieces.data[i].tets.data[k]] = i;
    for (int i = 0; i < count; i++)
        parents[i] = last->ids.count ? last->ids.data[owners[parents[i]]] : promoted->fragment;
    for (int i = 0; i < last->ids.count; i++) {
        bool has_child = false;
        for (int k = 0; k < count; k++)
            has_child |= parents[k] == last->ids.data[i];
        if (!has_child)
            cz_cache_merge_fragment(world->cache, last->ids.data[i], world->time);
        cz_world_remove_fragment(world, last->ids.data[i]);
    }
    if (count > 1)
        cz_world_note_break(world, world->fragments.data[promoted->fragment].body);
    free(owners);
}

// A new array with the parent of each piece of `next`.
static int *rebind(const cz_skin_binding *last, const cz_skin_binding *next, cz_world *world,
                   const cz_promoted *promoted) {
    int *parents = cz_new(int, next->pieces.count);
    for (int i = 0; i < next->pieces.count; i++)
        parents[i] = next->pieces.data[i].tets.data[0];
    succeed(last, parents, next->pieces.count, world, promoted);
    return parents;
}

static void to_rest_coordinates(cz_surface *surface, const cz_promoted *promoted) {
    const cz_pose back = cz_pose_inverse(promoted->pose);
    cz_surface_transform(surface, cz_quat_to_mat3(back.rotation), back.translation);
}

static bool add_shown(cz_skin_binding *binding, const cz_embedded *piece, int parent,
                      cz_world *world, const cz_promoted *promoted, cz_task *task) {
    cz_fragment_record record = {.body = world->fragments.data[promoted->fragment].body,
                                 .parent = parent,
                                 .surface = cz_surface_copy(&piece->surface)};
    to_rest_coordinates(&record.surface, promoted);
    const cz_mass_properties properties = cz_surface_mass_properties(&record.surface);
    record.volume = properties.volume;
    record.centre = properties.centre;
    for (int i = 0; i < piece->tets.count; i++)
        cz_push(&record.tets, cz_promoted_proxy_tet(world, promoted, piece->tets.data[i]));
    const bool ok = cz_world_add_shown(world, &record, task);
    cz_push(&binding->ids, record.id);
    cz_array_free(&record.tets);
    cz_surface_free(&record.surface);
    return ok;
}

static bool show_anew(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                      cz_task *task) {
    cz_skin_binding last = *binding;
    *binding = (cz_skin_binding){0};
    bool ok = cut_skin(binding, world, promoted, task);
    int *parents = ok ? rebind(&last, binding, world, promoted) : NULL;
    for (int i = 0; ok && i < binding->pieces.count; i++)
        ok = add_shown(binding, &binding->pieces.data[i], parents[i], world, promoted, task);
    free(parents);
    cz_skin_binding_free(&last);
    return ok;
}

bool cz_skin_binding_start(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                           cz_task *task) {
    cz_solid *solid = promoted->solid;
    solid->failure.least_volume = cz_max(
        solid->failure.least_volume,
        CZ_LEAST_PIECE_TETS * cz_tetmesh_volume(&solid->body.mesh) / solid->body.mesh.tets.count);
    cz_world_retire_fragment(world, promoted->fragment);
    if (!show_anew(binding, world, promoted, task))
        return false;
    store_shapes(binding, world, promoted, MOTION_ALONE);
    return true;
}

void cz_skin_binding_offer(const cz_skin_binding *binding, cz_world *world,
                           const cz_promoted *promoted) {
    store_shapes(binding, world, promoted, AS_INTERIM);
}

bool cz_skin_binding_update(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                            cz_task *task) {
    store_shapes(binding, world, promoted, WITH_BENDS);
    if (promoted->solid->cracks.area == binding->crack_area &&
        count_open_points(promoted->solid) == binding->open_points)
        return true;
    if (!show_anew(binding, world, promoted, task))
        return false;
    store_shapes(binding, world, promoted, WITH_BENDS);
    return true;
}

// The rigid motion with the momenta of a piece's tets, at a fragment's centre of mass.
static cz_motion frozen_motion(const cz_promoted *promoted, const cz_int_array *tets,
                               cz_vec3 rest_centre) {
    const cz_fem_body *body = &promoted->solid->body;
    const cz_vec3 centre = cz_pose_apply(promoted->pose, rest_centre);
    cz_moments moments = {0};
    for (int i = 0; i < 4 * tets->count; i++) {
        const int tet = tets->data[i / 4], node = cz_fem_node_at(body, 4 * tet + i % 4);
        moments =
            cz_moments_add(moments, cz_moments_of_point(body->corner_masses[4 * tet + i % 4],
                                                        cz_sub(cz_fem_position(body, node), centre),
                                                        body->velocities[node].vector));
    }
    const cz_motion fitted = cz_moments_motion(&moments);
    return (cz_motion){centre, promoted->pose.rotation, fitted.velocity, fitted.spin};
}

static cz_surface frozen_surface(const cz_embedded *piece, const node_state *state,
                                 const cz_world *world, const cz_promoted *promoted) {
    cz_vec3 *points = skin_points(world, state, piece);
    cz_surface surface = cz_bend_surface(&piece->surface, points);
    to_rest_coordinates(&surface, promoted);
    free(points);
    return surface;
}

// A skin that follows folds does not keep its volume, so a piece has the mass of its tets.
static void keep_mass(cz_rigid_body *rigid, const cz_world *world, const cz_promoted *promoted,
                      const cz_int_array *tets) {
    const cz_fem_body *body = &promoted->solid->body;
    double own = 0, all = 0;
    for (int i = 0; i < tets->count; i++)
        own += cz_fem_tet_mass(body, tets->data[i]);
    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        all += cz_fem_tet_mass(body, tet);
    const double mass = own / all * world->fragments.data[promoted->fragment].rigid.mass;
    rigid->inertia = cz_mat3_scale(rigid->inertia, mass / rigid->mass);
    rigid->mass = mass;
}

static bool add_frozen(const cz_skin_binding *shape, const int *parents, cz_world *world,
                       const cz_promoted *promoted, cz_task *task) {
    node_state state = read_nodes(shape, &promoted->solid->body);
    cz_tetmesh mesh = cz_tetmesh_copy(&shape->mesh);
    for (int node = 0; node < mesh.nodes.count; node++)
        mesh.nodes.data[node] =
            cz_pose_apply(cz_pose_inverse(promoted->pose), state.positions[node]);
    cz_int_array sources = cz_promoted_proxy_tets(world, promoted);
    bool ok = true;
    for (int i = 0; ok && i < shape->pieces.count; i++) {
        const cz_embedded *piece = &shape->pieces.data[i];
        cz_fragment fragment =
            cz_fragment_create(world, world->fragments.data[promoted->fragment].body,
                               frozen_surface(piece, &state, world, promoted), &mesh, sources.data,
                               piece->tets.data, piece->tets.count);
        keep_mass(&fragment.rigid, world, promoted, &piece->tets);
        const cz_motion motion = frozen_motion(promoted, &piece->tets, fragment.rigid.centre);
        fragment.hold.reshaped = true;
        fragment.memory =
            cz_memory_of_reshaped(&promoted->solid->body, piece->tets.data, piece->tets.count);
        ok = cz_world_add_fragment(world, &fragment, parents[i], &fragment.solid, &motion, task);
        cz_fragment_free(&fragment);
    }
    cz_array_free(&sources);
    cz_tetmesh_free(&mesh);
    node_state_free(&state);
    return ok;
}

static bool spring_back(const cz_skin_binding *binding, cz_world *world, cz_promoted promoted,
                        cz_task *task) {
    promoted.displaced = true;
    if (cz_world_gives_way(world, &promoted))
        return cz_world_give_way(world, &promoted, binding->ids.data, binding->ids.count, task);
    cz_child_array children = {0};
    bool ok = cz_world_make_children(world, &promoted, &children, task);
    int *parents = cz_new(int, children.count);
    for (int i = 0; i < children.count; i++)
        parents[i] = children.data[i].first_tet;
    if (ok)
        succeed(binding, parents, children.count, world, &promoted);
    for (int i = 0; ok && i < children.count; i++) {
        // Regions that strained or guided it go on doing so.
        cz_fragment *child = &children.data[i].fragment;
        const cz_fragment *first = &world->fragments.data[promoted.fragment];
        const bool guided = first->hold.constraints && !first->hold.fast;
        child->hold.reshaped = !(guided || cz_constraints_strains(world, promoted.fragment)) ||
                               child->volume < CZ_CHIPPED * first->volume;
        if (!child->hold.reshaped)
            world->fragments.data[parents[i]].hold = first->hold;
        ok = cz_world_add_child(world, &children.data[i], parents[i], task);
    }
    free(parents);
    cz_children_free(&children);
    return ok;
}

bool cz_skin_binding_freeze(cz_skin_binding *binding, cz_world *world, const cz_promoted *promoted,
                            cz_task *task) {
    store_shapes(binding, world, promoted, WITH_BENDS);
    if (promoted->solid->body.field.element == CZ_STIFF)
        return spring_back(binding, world, *promoted, task);
    cz_skin_binding last = {0};
    bool ok = cut_skin(&last, world, promoted, task);
    int *parents = ok ? rebind(binding, &last, world, promoted) : NULL;
    ok = ok && add_frozen(&last, parents, world, promoted, task);
    free(parents);
    cz_skin_binding_free(&last);
    return ok;
}

#include "world/state.h"

#include "base/map.h"
#include "world/constraints.h"
#include "world/regions.h"

// Slivers of a wall can be finer than its mesh, which resolves pieces of this many tets, or of the
// second share of the body if that is less.
static const double WALL_TETS = 16, WALL_SHARE = 0.002;
// A solid's gauge has this many tets, or more if its smallest piece would not get the second
// number.
static const double GAUGE_TETS = 10000, GAUGE_TETS_A_PIECE = 20;
// A body that has this share of its volume, as after a crater, always has room to break.
static const double NEARLY_WHOLE = 0.98;

// That of a cantilever of the same size, volume and thickness, with half of the force at its tip.
static double bound_stress(const cz_fragment *fragment) {
    const double size = cz_box_longest_side(cz_shape_bounds(fragment->shape)),
                 thickness = 2 * fragment->volume / fragment->area;
    return 3 * size * size / (fragment->volume * thickness);
}

cz_fragment cz_fragment_create(const cz_world *world, int body, cz_surface solid,
                               const cz_tetmesh *mesh, const int *sources, const int *tets,
                               int tet_count) {
    const cz_body_state *state = &world->bodies.data[body];
    const cz_material *material = &state->material;
    const cz_mass_properties properties = cz_surface_mass_properties(&solid);
    cz_fragment fragment = {.body = body,
                            .solid = solid,
                            .rigid_id = CZ_NOT_RIGID,
                            .volume = properties.volume,
                            .area = cz_surface_area(&solid)};
    fragment.mesh = cz_tetmesh_subset(mesh, tets, tet_count);
    for (int i = 0; i < tet_count; i++)
        cz_push(&fragment.tets, sources ? sources[tets[i]] : tets[i]);
    fragment.shape = cz_shape_create(&solid);
    fragment.rigid =
        (cz_rigid_body){.shape = fragment.shape,
                        .mass = material->density * properties.volume,
                        .centre = properties.centre,
                        .inertia = cz_mat3_scale(properties.inertia, material->density),
                        .friction = material->friction,
                        .static_friction = material->static_friction,
                        .restitution = material->restitution};
    if (state->settings->solver == CZ_SOLVER_STATIC) { // it may be open, with no centre of mass
        fragment.volume = cz_surface_is_closed(&solid) ? properties.volume : 0;
        fragment.rigid.mass = INFINITY;
        fragment.rigid.centre = cz_box_centre(cz_surface_bounds(&solid));
    }
    if (tet_count > 0 && isfinite(material->tensile_strength))
        fragment.rigid.strength = material->tensile_strength;
    cz_regions_weigh(state, &fragment);
    fragment.stress_per_force = tet_count > 0 ? bound_stress(&fragment) : 0;
    return fragment;
}

void cz_fragment_free(cz_fragment *fragment) {
    cz_surface_free(&fragment->solid);
    cz_tetmesh_free(&fragment->mesh);
    cz_array_free(&fragment->tets);
    cz_memory_free(&fragment->memory);
    cz_array_free(&fragment->strain.displacements);
    cz_surface_free(&fragment->strain.surface);
    if (fragment->shape)
        cz_shape_destroy(fragment->shape);
    fragment->shape = NULL;
    fragment->alive = false;
}

static double break_time_of(const cz_world *world, const cz_fragment_record *record) {
    if (record->parent < 0)
        return NAN;
    const cz_fragment *parent = &world->fragments.data[record->parent];
    return record->volume < CZ_CHIPPED * parent->volume ? world->time : parent->break_time;
}

bool cz_world_add_shown(cz_world *world, cz_fragment_record *record, cz_task *task) {
    record->id = world->fragments.count;
    record->birth_time = world->time;
    const double break_time = break_time_of(world, record);
    const cz_fragment *parent = record->parent < 0 ? NULL : &world->fragments.data[record->parent];
    const int path =
        parent && (parent->hold.crumbled || record->volume >= CZ_CHIPPED * parent->volume)
            ? parent->hold.path
            : 0;
    cz_push(&world->fragments, (cz_fragment){.body = record->body,
                                             .serial = record->id - world->redraws,
                                             .hold.path = path,
                                             .alive = true,
                                             .volume = record->volume,
                                             .break_time = break_time,
                                             .rigid_id = CZ_NOT_RIGID});
    world->report->bodies.data[record->body].fragments++;
    return cz_cache_add_fragment(world->cache, record, task);
}

static cz_fragment_record record_of(const cz_fragment *fragment, int parent,
                                    const cz_surface *shown) {
    return (cz_fragment_record){.body = fragment->body,
                                .parent = parent,
                                .volume = fragment->volume,
                                .centre = fragment->rigid.centre,
                                .surface = *shown,
                                .tets = fragment->tets};
}

bool cz_world_add_fragment(cz_world *world, cz_fragment *fragment, int parent,
                           const cz_surface *shown, const cz_motion *motion, cz_task *task) {
    cz_fragment_record record = record_of(fragment, parent, shown);
    if (!cz_world_add_shown(world, &record, task))
        return false;
    fragment->alive = true;
    fragment->serial = world->fragments.data[record.id].serial;
    fragment->shown_dirty =
        parent < 0 &&
        (shown->triangles.count != fragment->solid.triangles.count || !cz_surface_is_closed(shown));
    fragment->break_time = world->fragments.data[record.id].break_time;
    if (parent >= 0)
        fragment->hold.path = world->fragments.data[record.id].hold.path;
    world->fragments.data[record.id] = *fragment;
    *fragment = (cz_fragment){0};
    cz_motion first = *motion;
    cz_constraints_add(world, record.id, parent, &first);
    if (parent >= 0)
        cz_cache_add_motion(world->cache, record.id, world->time, &first);
    return true;
}

void cz_world_retire_fragment(cz_world *world, int id) {
    if (cz_fragment_is_rigid(&world->fragments.data[id])) {
        const cz_motion motion = cz_world_motion(world, id);
        cz_cache_add_motion(world->cache, id, world->time, &motion);
        cz_rigid_remove(world->rigid, world->fragments.data[id].rigid_id);
    }
    world->report->bodies.data[world->fragments.data[id].body].fragments--;
    world->fragments.data[id].alive = false;
}

bool cz_world_redraw(cz_world *world, int *id, const cz_surface *shown, cz_task *task) {
    const int parent = *id;
    const cz_motion motion = cz_world_motion(world, parent);
    cz_fragment_record record = record_of(&world->fragments.data[parent], parent, shown);
    cz_cache_add_motion(world->cache, parent, world->time, &motion);
    if (!cz_world_add_shown(world, &record, task))
        return false;
    *id = record.id;
    cz_cache_add_motion(world->cache, *id, world->time, &motion);
    cz_fragment *old = &world->fragments.data[parent], *child = &world->fragments.data[*id];
    *child = *old;
    child->shown_dirty = old->alive = false;
    old->solid = (cz_surface){0};
    old->mesh = (cz_tetmesh){0};
    old->tets = (cz_int_array){0};
    old->memory = (cz_memory){0};
    old->strain = (cz_strain){0};
    old->shape = NULL;
    world->redraws++;
    world->report->bodies.data[child->body].fragments--;
    world->rigid_owners.data[child->rigid_id] = *id;
    cz_rigid_part(world->rigid, child->rigid_id); // its bonds are made anew
    return true;
}

uint64_t cz_world_seed(const cz_world *world, int id) {
    return cz_pair_key(world->scene->seed, world->fragments.data[id].serial);
}

void cz_world_remove_fragment(cz_world *world, int id) {
    cz_world_retire_fragment(world, id);
    cz_fragment_free(&world->fragments.data[id]);
}

double cz_world_least_volume(const cz_body_state *body) {
    const double resolved =
        body->field.walls ? cz_min(WALL_TETS / body->geometry.proxy->tets.count, WALL_SHARE) : 0;
    return cz_max(body->settings->min_piece, resolved) * body->volume;
}

static double edge_at(const cz_body_state *body, double tets) {
    const double volume = body->volume / tets, wall = body->settings->wall;
    // Three tets of one layer stand on each triangle of a wall.
    return cz_max(cz_edge_for_volume(volume), wall > 0 ? sqrt(4 * sqrt(3.0) * volume / wall) : 0);
}

double cz_world_fineness(const cz_body_state *body) {
    const cz_scene_body *settings = body->settings;
    const double tets = settings->wall > 0
                            ? settings->shell_tets
                            : cz_max(GAUGE_TETS, GAUGE_TETS_A_PIECE / settings->min_piece);
    return cz_max(1, edge_at(body, tets) / edge_at(body, body->geometry.proxy->tets.count));
}

bool cz_world_is_large_enough(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const double least_volume = CZ_LEAST_PIECES * cz_world_least_volume(body);
    return fragment->tets.count >= 2 &&
           fragment->volume >= cz_min(least_volume, NEARLY_WHOLE * body->volume);
}

void cz_report_point_mass(const cz_world *world, cz_vec3 ground, const cz_motion *motion,
                          double mass, cz_frame_report *frame) {
    const cz_vec3 momentum = cz_scale(motion->velocity, mass);
    frame->kinetic += cz_dot(momentum, motion->velocity) / 2;
    frame->potential -= mass * cz_dot(world->scene->gravity, cz_sub(motion->position, ground));
    frame->momentum = cz_add(frame->momentum, momentum);
    frame->angular_momentum = cz_add(frame->angular_momentum, cz_cross(motion->position, momentum));
}

cz_cut_options cz_world_cut_options(const cz_world *world, int id) {
    const cz_body_state *body = cz_world_body_of(world, id);
    return (cz_cut_options){.roughness = body->settings->roughness,
                            .uv_length = body->size,
                            .fibres = body->field.grain,
                            .seed = cz_world_seed(world, id)};
}

cz_cut_options cz_world_lasting_cut_options(const cz_world *world, int body) {
    const cz_body_state *state = &world->bodies.data[body];
    return (cz_cut_options){.roughness = state->settings->roughness,
                            .uv_length = state->size,
                            .seed = cz_pair_key(world->scene->seed, body)};
}

void cz_world_note_break(cz_world *world, int body) {
    cz_body_report *report = &world->report->bodies.data[body];
    if (isnan(report->first_crack_time))
        report->first_crack_time = world->time;
}

bool cz_world_blame(const cz_world *world, int body, cz_task *task) {
    cz_locate_error(task, "body %s, frame %d", world->bodies.data[body].settings->name,
                    world->report->frames.count + 1);
    return false;
}

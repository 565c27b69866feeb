#include "world/regions.h"

#include "material/tuning.h"
#include "math/moments.h"
#include "world/animation.h"
#include "world/constraints.h"
#include "world/grain.h"

// The stress at the edge of an ideal clamp has no bound, so every bar would break there, and
// sooner on a finer mesh. Real constraints are padded: the rings of tets around one are this much
// stronger.
static const double PADDING[] = {1.7, 1.35, 1.1};

static cz_vec3 or_zero(cz_vec3 vector) {
    return cz_is_finite(vector) ? vector : cz_v3(0, 0, 0);
}

static double tet_edge(const cz_tetmesh *proxy) {
    return cz_edge_for_volume(cz_tetmesh_volume(proxy) / cz_max_int(1, proxy->tets.count));
}

void cz_region_link(const cz_world *world, cz_constraint *constraint) {
    const cz_scene_region *region = &world->scene->regions.data[constraint->id];
    const cz_body_state *body = &world->bodies.data[region->body];
    constraint->zone.mesh = region->mesh;
    if (region->follow && body->paths.count > 0)
        constraint->path = &body->paths.data[cz_path_nearest(
            body, cz_pose_apply(cz_pose_inverse(body->start), constraint->zone.pose.translation))];
}

static cz_zone zone_of(const cz_scene_region *region, double margin) {
    cz_pose pose = {cz_quat_from_euler(region->rotation), region->position};
    if (region->mesh)
        pose.translation = cz_pose_apply(pose, region->mesh->centre);
    const cz_vec3 size =
        region->mesh ? cz_box_size(cz_surface_bounds(&region->mesh->surface)) : region->dimensions;
    return (cz_zone){.pose = pose,
                     .half_sizes = cz_add_scaled(cz_v3(margin, margin, margin), size, 0.5),
                     .round = region->shape == CZ_PRIMITIVE_SPHERE};
}

cz_constraint cz_region_constraint(const cz_world *world, int id, double margin) {
    const cz_scene_region *region = &world->scene->regions.data[id];
    const cz_body_state *body = &world->bodies.data[region->body];
    // A pin beside a drive or a load outlasts them.
    const bool stays =
        region->pin && (cz_region_is_driven(region) || cz_is_finite(region->traction));
    cz_constraint constraint = {.id = id,
                                .zone = zone_of(region, margin),
                                .axes = region->axes,
                                .velocity = cz_multiply(or_zero(region->velocity), region->axes),
                                .spin = cz_scale(or_zero(region->spin), CZ_DEGREE),
                                .traction = or_zero(region->traction),
                                .start = region->start,
                                .ramp = region->ramp,
                                .stop = region->stop,
                                .release = stays ? INFINITY : region->stop};
    // A hand keeps what it holds through any contact, and after its last move.
    if (region->follow && body->settings->release == CZ_RELEASE_FRAME)
        constraint.release = cz_min(constraint.release, cz_release_time(world->scene, body, 0));
    cz_region_link(world, &constraint);
    return constraint;
}

bool cz_regions_check_animation(const cz_world *world, int body, cz_task *task) {
    const cz_body_state *state = &world->bodies.data[body];
    for (const cz_scene_region *region = world->scene->regions.data;
         region < world->scene->regions.data + world->scene->regions.count; region++) {
        if (region->body != body)
            continue;
        if ((cz_region_holds(region) || cz_is_finite(region->traction)) &&
            cz_animation_deforms(state->geometry.animation))
            return cz_fail_at(task, region->source->origin,
                              "region '%s' cannot hold or load body '%s', which its file deforms; "
                              "remove the region, or set 'animation = no'",
                              region->name, region->body_name);
        if (region->follow && state->paths.count == 0)
            return cz_fail_at(task, cz_ini_origin(region->source, "follow"),
                              "body '%s' has no animation to follow; give it keys or an animated "
                              "model, or use 'pin = yes'",
                              region->body_name);
        if (cz_region_holds(region) && !region->follow && cz_starts_carried(world, body) &&
            state->settings->keys.count + state->geometry.animation->tracks.count > 0)
            return cz_fail_at(task, region->source->origin,
                              "region '%s' holds body '%s', all of which is animated; give the "
                              "part that is to move a region with 'follow = yes', or remove the "
                              "keys and set 'animation = no'",
                              region->name, region->body_name);
    }
    return true;
}

static bool refuse_empty(const cz_body_state *body, const cz_scene_region *region, const char *what,
                         cz_task *task) {
    cz_box box = CZ_BOX_EMPTY;
    for (int i = 0; i < body->geometry.skin->points.count; i++)
        box = cz_box_include(box, cz_pose_apply(body->start, body->geometry.skin->points.data[i]));
    return cz_fail_at(task, region->source->origin,
                      "region '%s' holds no %s of body '%s', which on frame 1 spans %.3g %.3g %.3g "
                      "to %.3g %.3g %.3g in tets of about %.2g m; move it there or make it larger",
                      region->name, what, body->settings->name, box.low.x, box.low.y, box.low.z,
                      box.high.x, box.high.y, box.high.z, tet_edge(body->geometry.proxy));
}

static void scale_strength(cz_body_state *body, int tet, double factor) {
    const int count = body->geometry.proxy->tets.count;
    if (!body->field.tet_strengths) {
        body->field.tet_strengths = cz_new(double, count);
        for (int t = 0; t < count; t++)
            body->field.tet_strengths[t] = 1;
    }
    body->field.tet_strengths[tet] *= factor;
}

static void pad_constraints(cz_body_state *body) {
    const cz_tetmesh *proxy = body->geometry.proxy;
    int *depths = cz_new(int, proxy->nodes.count); // held nodes are the deepest; 0 is outside
    const int rings = CZ_COUNT_OF(PADDING);
    for (const cz_constraint *constraint = body->constraints.data;
         constraint < body->constraints.data + body->constraints.count; constraint++)
        for (int node = 0; cz_constraint_holds(constraint, 0) && node < proxy->nodes.count; node++)
            if (cz_zone_contains(&constraint->zone,
                                 cz_pose_apply(body->start, proxy->nodes.data[node])))
                depths[node] = rings;
    for (int depth = rings; depth > 0; depth--)
        for (int t = 0; t < proxy->tets.count; t++) {
            const int *nodes = proxy->tets.data[t].nodes;
            if (cz_max_int(cz_max_int(depths[nodes[0]], depths[nodes[1]]),
                           cz_max_int(depths[nodes[2]], depths[nodes[3]])) != depth)
                continue;
            scale_strength(body, t, PADDING[rings - depth]);
            for (int k = 0; k < 4; k++)
                depths[nodes[k]] = cz_max_int(depths[nodes[k]], depth - 1);
        }
    free(depths);
}

static void draw_line(cz_body_state *body, int tet, double distance) {
    const int count = body->geometry.proxy->tets.count;
    if (!body->paint_distances) {
        body->paint_distances = cz_new(double, count);
        for (int t = 0; t < count; t++)
            body->paint_distances[t] = 1;
    }
    body->paint_distances[tet] = cz_min(body->paint_distances[tet], distance);
}

// Gives the zone's tets the region's strength and material. A mesh that is thinner than they are
// has those within an edge of it, and if it is weak, it leads the crack as a painted line does.
static bool fill_zone(cz_body_state *body, const cz_scene_region *region, const cz_zone *zone) {
    const cz_tetmesh *proxy = body->geometry.proxy;
    cz_material_field *field = &body->field;
    if (region->material_name) {
        if (!field->tet_materials)
            field->tet_materials = cz_new(int, proxy->tets.count);
        cz_material *material = &field->materials[field->material_count++];
        *material = region->material;
        cz_material_weaken(material, body->settings->fragility);
    }
    const double edge = tet_edge(proxy);
    bool any = false;
    for (int t = 0; t < proxy->tets.count; t++) {
        const cz_vec3 centre = cz_pose_apply(body->start, cz_tetmesh_tet_centre(proxy, t));
        const double distance = cz_zone_blade_distance(zone, centre, edge);
        if (isinf(distance) && !cz_zone_contains(zone, centre))
            continue;
        if (isfinite(distance) && region->strength < 1)
            draw_line(body, t, distance / edge);
        any = true;
        if (region->material_name)
            field->tet_materials[t] = field->material_count - 1;
        if (!isnan(region->strength))
            scale_strength(body, t, region->strength);
    }
    return any;
}

static bool place_region(const cz_world *world, int id, cz_task *task) {
    const cz_scene_region *region = &world->scene->regions.data[id];
    cz_body_state *body = &world->bodies.data[region->body];
    const cz_constraint constraint =
        cz_region_constraint(world, id, CZ_ZONE_MARGIN * tet_edge(body->geometry.proxy));
    if ((region->material_name || !isnan(region->strength)) &&
        !fill_zone(body, region, &constraint.zone))
        return refuse_empty(body, region, "tet", task);
    if (!cz_constraint_holds(&constraint, 0) && !cz_constraint_loads(&constraint))
        return true;
    cz_push(&body->constraints, constraint);
    return cz_constraint_reaches(&constraint, body->start, body->geometry.proxy,
                                 body->geometry.skin) ||
           refuse_empty(body, region, "node", task);
}

bool cz_regions_place(const cz_world *world, int body, cz_task *task) {
    cz_body_state *state = &world->bodies.data[body];
    state->field.materials = cz_new(cz_material, 1 + world->scene->regions.count);
    state->field.material_count = 1;
    for (int id = 0; id < world->scene->regions.count; id++) {
        const cz_scene_region *region = &world->scene->regions.data[id];
        if (region->body == body && !place_region(world, id, task))
            return false;
    }
    state->field.materials[0] = state->material;
    state->field.grain = cz_grain_of(state);
    if (cz_solver_breaks(state->settings->solver))
        state->field.walls = cz_find_walls(state->geometry.proxy);
    pad_constraints(state);
    for (int i = 0; i < state->constraints.count; i++)
        world->report->bodies.data[body].loaded |=
            cz_region_is_driven(&world->scene->regions.data[state->constraints.data[i].id]) ||
            cz_constraint_loads(&state->constraints.data[i]);
    return true;
}

void cz_regions_free(cz_body_state *body) {
    free(body->paint_distances);
    free(body->field.materials);
    free(body->field.tet_materials);
    free(body->field.tet_strengths);
    free(body->field.walls);
    cz_array_free(&body->constraints);
}

static double weakest_of(const cz_material_field *field, const cz_int_array *tets) {
    double weakest = INFINITY;
    for (int i = 0; (field->tet_materials || field->tet_strengths) && i < tets->count; i++) {
        const int tet = tets->data[i],
                  material = field->tet_materials ? field->tet_materials[tet] : 0;
        weakest = cz_min(weakest, field->materials[material].tensile_strength *
                                      (field->tet_strengths ? field->tet_strengths[tet] : 1));
    }
    return weakest;
}

void cz_regions_weigh(const cz_body_state *body, cz_fragment *fragment) {
    fragment->weakest = weakest_of(&body->field, &fragment->tets);
    if (!body->field.tet_materials)
        return;
    cz_rigid_body *rigid = &fragment->rigid;
    const cz_tetmesh *mesh = &fragment->mesh;
    // Tets are weighed at their corners, which gives any set of them a proper inertia.
    const double scale = fragment->volume / cz_tetmesh_volume(mesh) / 4;
    cz_moments moments = {0};
    bool mixed = false;
    const int first = body->field.tet_materials[fragment->tets.data[0]];
    for (int t = 0; t < mesh->tets.count; t++) {
        const int material = body->field.tet_materials[fragment->tets.data[t]];
        const double density = body->field.materials[material].density;
        mixed |= density != body->field.materials[first].density;
        for (int k = 0; k < 4; k++)
            moments = cz_moments_add(
                moments, cz_moments_of_point(density * scale * cz_tetmesh_tet_volume(mesh, t),
                                             cz_sub(cz_tetmesh_point(mesh, t, k), rigid->centre),
                                             cz_v3(0, 0, 0)));
    }
    const cz_vec3 shift = cz_scale(moments.moment, mixed ? 1 / moments.mass : 0);
    rigid->inertia = mixed ? cz_mat3_add(moments.inertia, cz_point_inertia(shift, -moments.mass))
                           : cz_mat3_scale(rigid->inertia, moments.mass / rigid->mass);
    rigid->centre = cz_add(rigid->centre, shift);
    rigid->mass = moments.mass;
}

cz_material_field cz_regions_material_field(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    cz_material_field field = body->field;
    field.materials[0] = body->material;
    field.mass = fragment->rigid.mass;
    if (field.tet_materials)
        field.tet_materials = cz_new(int, fragment->tets.count);
    if (field.tet_strengths)
        field.tet_strengths = cz_new(double, fragment->tets.count);
    for (int t = 0; t < fragment->tets.count; t++) {
        if (field.tet_materials)
            field.tet_materials[t] = body->field.tet_materials[fragment->tets.data[t]];
        if (field.tet_strengths)
            field.tet_strengths[t] = body->field.tet_strengths[fragment->tets.data[t]];
    }
    return field;
}

void cz_regions_constrain(const cz_world *world, const cz_promoted *promoted) {
    const cz_body_state *body = cz_world_body_of(world, promoted->fragment);
    cz_constraints *constraints = &promoted->solid->constraints;
    constraints->to_origin = cz_pose_multiply(world->fragments.data[promoted->fragment].hold.origin,
                                              cz_pose_inverse(promoted->pose));
    constraints->rest_time = world->time;
    for (int i = 0; i < body->constraints.count; i++)
        if (cz_fragment_has_constraint(&world->fragments.data[promoted->fragment], i))
            cz_push(&constraints->list,
                    (cz_applied_constraint){.constraint = body->constraints.data[i]});
}

void cz_regions_record(cz_world *world, const cz_promoted *promoted) {
    const cz_constraints *constraints = &promoted->solid->constraints;
    for (int i = 0; i < constraints->list.count; i++) {
        const cz_applied_constraint *applied = &constraints->list.data[i];
        if (applied->constraint.id < 0) // a bond's
            continue;
        cz_region_report *report = &world->report->regions.data[applied->constraint.id];
        report->peak_force = cz_max(report->peak_force, applied->peak_force);
        report->peak_torque = cz_max(report->peak_torque, applied->peak_torque);
    }
}

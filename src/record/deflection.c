#include "record/deflection.h"

#include "geom/bend.h"
#include "skin/embed.h"

// A deflection by this share of the body's size is about a pixel in a close shot.
static const double VISIBLE = 2e-3;

void cz_deflection_free(cz_deflection *deflection) {
    cz_tetmesh_free(&deflection->mesh);
    cz_surface_free(&deflection->surface);
    cz_array_free(&deflection->anchors);
    cz_array_free(&deflection->offsets);
}

static bool is_visible(const cz_world *world, const cz_promoted *promoted, cz_pose pose) {
    const cz_fem_body *body = &promoted->solid->body;
    const cz_body_state *state = cz_world_body_of(world, promoted->fragment);
    const cz_pose carried = cz_pose_multiply(pose, cz_pose_inverse(promoted->pose));
    bool visible = state->settings->hairlines && promoted->solid->cracks.area > 0;
    for (int node = 0; !visible && node < body->nodes.count; node++)
        visible = cz_distance(cz_fem_position(body, node),
                              cz_pose_apply(carried, cz_fem_rest_position(body, node))) >
                  VISIBLE * state->size;
    return visible;
}

static cz_vec3 *follow_nodes(const cz_deflection *deflection, const cz_vec3 *positions) {
    cz_node_field field = cz_node_field_create(&deflection->mesh, positions);
    cz_vec3 *points = cz_new(cz_vec3, deflection->anchors.count);
    for (int i = 0; i < deflection->anchors.count; i++)
        points[i] = cz_follow(&field, &deflection->anchors.data[i]);
    cz_node_field_free(&field);
    return points;
}

cz_surface cz_deflection_surface(const cz_deflection *deflection, const cz_vec3 *positions) {
    cz_vec3 *points = follow_nodes(deflection, positions);
    const cz_surface bent = cz_bend_surface(&deflection->surface, points);
    free(points);
    return bent;
}

void cz_deflection_store(cz_deflection *deflection, cz_world *world, const cz_promoted *promoted) {
    if (!deflection->drawn)
        return;
    const cz_pose back = cz_pose_inverse(cz_world_pose(world, promoted->fragment));
    cz_vec3 *positions = cz_new(cz_vec3, deflection->mesh.nodes.count);
    for (int node = 0; node < deflection->mesh.nodes.count; node++)
        positions[node] = cz_pose_apply(back, cz_fem_position(&promoted->solid->body, node));
    cz_vec3 *points = follow_nodes(deflection, positions);
    cz_bend bend = {0};
    for (int i = 0; i < deflection->anchors.count; i++) {
        const cz_vec3 offset = cz_sub(points[i], deflection->surface.points.data[i]);
        const cz_vec3 before = deflection->offsets.count ? deflection->offsets.data[i] : offset;
        cz_push(&bend.offsets, offset);
        cz_push(&bend.velocities, cz_scale(cz_sub(offset, before), world->scene->fps));
    }
    cz_cache_add_bend(world->cache, promoted->fragment, &bend);
    cz_array_free(&deflection->offsets);
    cz_array_copy(&deflection->offsets, &bend.offsets);
    cz_bend_free(&bend);
    free(points);
    free(positions);
}

static bool cut_skin(cz_deflection *deflection, cz_world *world, const cz_promoted *promoted,
                     cz_task *task) {
    const double start = cz_seconds();
    const cz_solid *solid = promoted->solid;
    cz_deflection_free(deflection);
    deflection->mesh = cz_promoted_torn_mesh(promoted);
    deflection->crack_area = solid->cracks.area;
    const cz_torn_mesh torn = {&solid->body.mesh, &deflection->mesh, solid->body.neighbours};
    const cz_cut_options options = cz_world_cut_options(world, promoted->fragment);
    cz_embedded_array parts = {0};
    const bool ok = cz_embed_skin(&solid->skin, &torn, &options, &parts, task) ||
                    cz_world_blame(world, world->fragments.data[promoted->fragment].body, task);
    for (const cz_embedded *part = parts.data; part < parts.data + parts.count; part++) {
        cz_surface_append(&deflection->surface, &part->surface);
        for (int i = 0; i < part->surface.points.count; i++)
            cz_push(&deflection->anchors, part->anchors[i]);
    }
    const cz_pose back = cz_pose_inverse(promoted->pose);
    cz_surface_transform(&deflection->surface, cz_quat_to_mat3(back.rotation), back.translation);
    cz_embedded_array_free(&parts);
    world->report->skin_seconds += cz_seconds() - start;
    return ok;
}

bool cz_deflection_begin(cz_deflection *deflection, cz_world *world, const cz_promoted *promoted,
                         cz_pose pose, cz_task *task) {
    return cz_deflection_shows(deflection) || !is_visible(world, promoted, pose) ||
           cut_skin(deflection, world, promoted, task);
}

bool cz_deflection_update(cz_deflection *deflection, cz_world *world, cz_promoted *promoted,
                          cz_task *task) {
    cz_deflection_store(deflection, world, promoted);
    if (!cz_deflection_begin(deflection, world, promoted, cz_world_pose(world, promoted->fragment),
                             task))
        return false;
    const bool cracked = promoted->solid->cracks.area != deflection->crack_area;
    if (!cz_deflection_shows(deflection) || (deflection->drawn && !cracked))
        return true;
    if ((cracked && !cut_skin(deflection, world, promoted, task)) ||
        !cz_world_redraw(world, &promoted->fragment, &deflection->surface, task))
        return false;
    deflection->drawn = true;
    cz_deflection_store(deflection, world, promoted);
    return true;
}

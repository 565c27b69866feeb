// The nodes of the fragments, and how joints pass from a fragment to its pieces.
#include "assembly/structures.h"

#include "base/groups.h"
#include "math/random.h"
#include "scene/direction.h"
#include "structure/cells.h"

// A cell is this many times the fragment's thickness across: a slice of a beam, a tile of a slab.
// It spans no more than this many spacings of its bars.
static const double CELL_SIZE = 2.6, MOST_SPACINGS = 5;
// Without bars, blows are left to the finite elements, and the cells need only show how it bends.
enum { MOST_CELLS = 120 };
// The faces of a rough crack interlock, which adds this to their friction.
static const double INTERLOCK = 0.6;

// The walls zigzag where a real crack would run straight, and must not jam it.
static const double TOOTH_WEAR = 0.5;

static bool has_cells(const cz_world *world, int id) {
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    return cz_body_is_brittle(body) && cz_world_is_large_enough(world, id) &&
           body->pieces == CZ_UNSET && body->break_frame == CZ_UNSET;
}

// The mean, over each cell, of the share of the body's strength that its regions leave it.
static double *cell_strengths(const cz_world *world, int id, const cz_cells *cells) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const cz_material_field *field = &body->field;
    double *shares = cz_new(double, cells->count);
    for (int t = 0; t < fragment->tets.count; t++) {
        const int tet = fragment->tets.data[t], cell = cells->labels[t];
        const cz_material *material =
            field->tet_materials ? &field->materials[field->tet_materials[tet]] : &body->material;
        shares[cell] += cz_tetmesh_tet_volume(&fragment->mesh, t) / cells->solids[cell].volume *
                        (field->tet_strengths ? field->tet_strengths[tet] : 1) *
                        material->tensile_strength / body->material.tensile_strength;
    }
    return shares;
}

static void add_walls(cz_world *world, int id, const cz_cells *cells, int first_node) {
    cz_structures *all = world->structures;
    const cz_body_state *body = cz_world_body_of(world, id);
    double *strengths = cell_strengths(world, id, cells);
    for (const cz_cell_wall *wall = cells->walls.data;
         wall < cells->walls.data + cells->walls.count; wall++) {
        cz_seam seam = cz_seam_of(
            &body->material,
            cz_random_create((uint64_t)world->scene->seed, (uint64_t)all->joints.count).state);
        seam.tension *= cz_min(strengths[wall->cells[0]], strengths[wall->cells[1]]);
        seam.friction += INTERLOCK * cz_min(body->material.roughness, 1);
        seam.bursts = cz_body_is_reinforced(body->settings);
        seam.wear = TOOTH_WEAR;
        if (wall->patch.area > 0)
            cz_push(&all->joints,
                    (cz_joint){{first_node + wall->cells[0], first_node + wall->cells[1]},
                               wall->patch,
                               wall->patch.centre,
                               seam});
    }
    free(strengths);
}

static void add_cells(cz_world *world, int id) {
    cz_structures *all = world->structures;
    cz_member *member = &all->members.data[id];
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const double thickness = 2 * fragment->volume / fragment->area,
                 room = fragment->volume / (body->settings->min_piece * body->volume);
    const bool reinforced = cz_body_is_reinforced(body->settings);
    cz_cells cells = cz_cells_create(
        &fragment->mesh, cz_min(CELL_SIZE * thickness, MOST_SPACINGS * body->settings->rebar),
        (int)cz_min(room, reinforced ? fragment->tets.count : MOST_CELLS),
        cz_world_seed(world, id));
    const int first = all->nodes.count;
    const double density = fragment->rigid.mass / cz_tetmesh_volume(&fragment->mesh);
    for (const cz_mass_properties *cell = cells.solids; cell < cells.solids + cells.count; cell++) {
        cz_push(&member->nodes, all->nodes.count);
        cz_push(&all->nodes, (cz_node){id, 0, false, density * cell->volume, cbrt(cell->volume),
                                       cell->centre, cz_mat3_scale(cell->inertia, density)});
    }
    for (int t = 0; t < fragment->tets.count; t++)
        cz_push(&member->node_of_tet, first + cells.labels[t]);
    add_walls(world, id, &cells, first);
    cz_cells_free(&cells);
}

void cz_enlist(cz_world *world, int id) {
    cz_structures *all = world->structures;
    const cz_fragment *fragment = &world->fragments.data[id];
    if (all->members.data[id].nodes.count > 0)
        return;
    if (has_cells(world, id)) {
        add_cells(world, id);
        return;
    }
    cz_push(&all->members.data[id].nodes, all->nodes.count);
    cz_push(&all->nodes, (cz_node){id, 0, false, fragment->rigid.mass, cbrt(fabs(fragment->volume)),
                                   fragment->rigid.centre, fragment->rigid.inertia});
}

int cz_node_near(const cz_structures *all, int id, cz_vec3 point) {
    const cz_int_array *nodes = &all->members.data[id].nodes;
    int nearest = nodes->data[0];
    double least = INFINITY;
    for (int i = 0; i < nodes->count; i++) {
        const double distance = cz_distance_squared(all->nodes.data[nodes->data[i]].centre, point);
        nearest = distance < least ? nodes->data[i] : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

void cz_dismiss(cz_structures *all, int id) {
    cz_member *member = &all->members.data[id];
    for (int i = 0; i < member->nodes.count; i++)
        if (all->nodes.data[member->nodes.data[i]].fragment == id)
            all->nodes.data[member->nodes.data[i]].fragment = -1;
    cz_array_free(&member->nodes);
    cz_array_free(&member->node_of_tet);
}

int cz_heir_at(const cz_world *world, int body, int first, cz_vec3 point, double reach) {
    int heir = -1;
    for (int id = first; id < world->fragments.count; id++) {
        const cz_fragment *piece = &world->fragments.data[id];
        cz_shape_distance found;
        if (piece->body == body && cz_fragment_is_rigid(piece) &&
            cz_box_distance_squared(cz_shape_bounds(piece->shape), point) <= reach * reach &&
            cz_shape_distance_to(piece->shape, point, reach, &found)) {
            heir = id;
            reach = fabs(found.distance);
        }
    }
    return heir;
}

static bool is_gone(const cz_world *world, int id) {
    return id >= 0 && !cz_fragment_is_rigid(&world->fragments.data[id]);
}

// Enlisting adds joints, so this one is known by its index.
static void pass_joint_on(cz_world *world, int index, int first_piece) {
    cz_structures *all = world->structures;
    const cz_joint joint = all->joints.data[index];
    const int ids[2] = {cz_fragment_of_node(all, joint.nodes[0]),
                        cz_fragment_of_node(all, joint.nodes[1])};
    for (int k = 0; k < 2 && ids[0] != ids[1]; k++) {
        if (!is_gone(world, ids[k]))
            continue;
        const cz_vec3 point = k ? joint.far_centre : joint.patch.centre;
        const int heir = cz_heir_at(world, world->fragments.data[ids[k]].body, first_piece, point,
                                    joint.patch.width + cz_length(joint.patch.half_sides[0]));
        if (heir < 0)
            continue;
        cz_enlist(world, heir);
        all->joints.data[index].nodes[k] = cz_node_near(all, heir, point);
    }
}

bool cz_follow_fragments(cz_world *world) {
    cz_structures *all = world->structures;
    const int known = all->members.count;
    while (all->members.count < world->fragments.count)
        cz_push(&all->members, (cz_member){.rigid_id = CZ_NOT_RIGID, .assembly = -1});
    bool changed = false, gone = false;
    for (int id = 0; id < known; id++) {
        const cz_member *member = &all->members.data[id];
        gone |= member->nodes.count > 0 && is_gone(world, id);
        changed |=
            member->nodes.count > 0 && member->rigid_id != world->fragments.data[id].rigid_id;
    }
    for (int i = 0, count = all->joints.count; gone && i < count; i++)
        pass_joint_on(world, i, known);
    for (int id = 0; gone && id < known; id++)
        if (is_gone(world, id))
            cz_dismiss(all, id);
    if (gone)
        cz_reseat_bars(world, known);
    return changed || gone;
}

#include "fracture/archive.h"

#include "fem/sheet.h"
#include "fem/wall_element.h"
#include "geom/archive.h"

void cz_archive_material_field(cz_archive *archive, cz_material_field *field, int tet_count) {
    CZ_ARCHIVES_ALL_OF(cz_material_field, 96);
    cz_archive_value(archive, &field->mass);
    cz_archive_value(archive, &field->material_count);
    cz_archive_block(archive->lasting, &field->materials, field->material_count);
    cz_archive_block(archive->lasting, &field->tet_materials, tet_count);
    cz_archive_block(archive->lasting, &field->tet_strengths, tet_count);
    cz_archive_block(archive->lasting, &field->walls, tet_count);
    cz_archive_value(archive, &field->grain);
    cz_archive_value(archive, &field->element);
    cz_archive_value(archive, &field->uncohesive);
    cz_archive_value(archive, &field->keeps_tets);
    cz_archive_value(archive, &field->least_length);
    cz_archive_value(archive, &field->fineness);
}

static void archive_large(cz_archive *archive, cz_large *large) {
    CZ_ARCHIVES_ALL_OF(cz_large, 80);
    cz_archive_value(archive, &large->tet_room);
    cz_archive_value(archive, &large->node_room);
    cz_archive_value(archive, &large->slot_room);
    cz_archive_block(archive, &large->tets, large->tet_room);
    cz_archive_block(archive, &large->gauges, large->tet_room);
    cz_archive_block(archive, &large->nodes, large->node_room);
    cz_archive_block(archive, &large->sums, CZ_RUBBERY_ROWS * large->slot_room);
    cz_archive_block(archive, &large->replies, CZ_RUBBERY_ROWS * CZ_LANES * large->node_room);
    cz_archive_value(archive, &large->node_count);
    cz_archive_value(archive, &large->recut);
    cz_archive_value(archive, &large->hammered);
    cz_archive_value(archive, &large->frequencies);
}

static void archive_walls(cz_archive *archive, cz_wall_state *walls) {
    CZ_ARCHIVES_ALL_OF(cz_wall_state, 40);
    cz_archive_value(archive, &walls->block_count);
    cz_archive_block(archive, &walls->blocks, walls->block_count);
    cz_archive_block(archive, &walls->in_wall, walls->block_count);
    (void)cz_archive_room(archive, &walls->membranes, CZ_WALL_ROOM * walls->block_count);
    cz_archive_value(archive, &walls->node_count);
}

// What only remeshing changes. The room past the last tet holds nothing yet.
static void archive_rest_shape(cz_archive *archive, cz_fem_body *body) {
    cz_archive_tetmesh(archive, &body->mesh);
    const int count = body->mesh.tets.count;
    cz_archive_value(archive, &body->tet_room);
    if (cz_archive_room(archive, &body->source_tets, body->tet_room))
        cz_archive_items(archive, body->source_tets, count);
    if (cz_archive_room(archive, &body->neighbours, 4 * body->tet_room))
        cz_archive_items(archive, body->neighbours, 4 * count);
    if (cz_archive_room(archive, &body->corner_masses, 4 * body->tet_room))
        cz_archive_items(archive, body->corner_masses, 4 * count);
    CZ_ARCHIVES_ALL_OF(cz_fem_site, 32);
    cz_archive_length(archive, &body->sites);
    for (int site = 0; site < body->sites.count; site++) {
        cz_archive_array(archive, &body->sites.data[site].star);
        cz_archive_value(archive, &body->sites.data[site].origin);
    }
}

static void archive_body(cz_archive *archive, cz_fem_body *body, int source_count) {
    CZ_ARCHIVES_ALL_OF(cz_fem_body, 384);
    assert(!body->single); // no checkpoint falls within an event
    cz_archive_material_field(archive, &body->field, source_count);
    archive_rest_shape(archive->lasting, body);
    cz_archive_value(archive, &body->frequency);
    cz_archive_value(archive, &body->pooling_gain);
    cz_archive_value(archive, &body->time_step);
    cz_archive_value(archive, &body->use_avx2);
    cz_archive_value(archive, &body->gravity);
    cz_archive_array(archive, &body->preload);
    cz_archive_value(archive, &body->node_room);
    cz_archive_value(archive, &body->slot_room);
    cz_archive_block(archive, &body->blocks, body->tet_room / CZ_LANES);
    if (cz_archive_room(archive, &body->large, 1))
        archive_large(archive, body->large);
    if (cz_archive_room(archive, &body->walls, 1))
        archive_walls(archive, body->walls);
    cz_archive_block(archive->lasting, &body->sheet, body->mesh.tets.count);
    cz_archive_block(archive, &body->peak_stresses, body->tet_room);
    cz_archive_block(archive, &body->peak_strains, body->tet_room);
    cz_archive_array(archive, &body->nodes);
    cz_archive_array(archive, &body->origins);
    cz_archive_block(archive, &body->displacements, body->node_room);
    cz_archive_block(archive, &body->velocities, body->node_room);
    cz_archive_array(archive, &body->slots);
    cz_archive_block(archive, &body->forces, body->slot_room);
}

static void archive_cracks(cz_archive *archive, cz_cracks *cracks, int source_count) {
    CZ_ARCHIVES_ALL_OF(cz_cracks, 192);
    cz_archive_array(archive, &cracks->broken);
    cz_archive_array(archive, &cracks->bridged);
    cz_archive_array(archive, &cracks->notched);
    cz_archive_value(archive, &cracks->any_bridged);
    cz_archive_array(archive, &cracks->normals);
    cz_archive_block(archive, &cracks->slit_walls, source_count);
    cz_archive_array(archive, &cracks->resistances);
    cz_archive_array(archive, &cracks->tips);
    cz_archive_array(archive, &cracks->pairs);
    cz_archive_array(archive, &cracks->changed_sites);
    cz_archive_value(archive, &cracks->area);
    cz_archive_value(archive, &cracks->most_frequency);
    cz_archive_crack_scratch(archive, cracks);
}

static void archive_constraints(cz_archive *archive, cz_constraints *constraints) {
    CZ_ARCHIVES_ALL_OF(cz_constraints, 96);
    CZ_ARCHIVES_ALL_OF(cz_applied_constraint, 320);
    cz_archive_length(archive, &constraints->list);
    for (int i = 0; i < constraints->list.count; i++) {
        cz_applied_constraint *applied = &constraints->list.data[i];
        cz_archive_constraint(archive, &applied->constraint);
        cz_archive_array(archive, &applied->nodes);
        cz_archive_value(archive, &applied->impulse);
        cz_archive_value(archive, &applied->angular_impulse);
        cz_archive_value(archive, &applied->peak_force);
        cz_archive_value(archive, &applied->peak_torque);
    }
    cz_archive_value(archive, &constraints->to_origin);
    cz_archive_value(archive, &constraints->rest_time);
    cz_archive_value(archive, &constraints->unread_time);
    cz_archive_value(archive, &constraints->listed_nodes);
    cz_archive_value(archive, &constraints->listed_tets);
}

void cz_archive_solid(cz_archive *archive, cz_solid **solid) {
    CZ_ARCHIVES_ALL_OF(cz_solid, 1080);
    if (!cz_archive_room(archive, solid, 1))
        return;
    cz_solid *one = *solid;
    one->cracks.body = &one->body;
    one->failure.cracks = &one->cracks;
    // Of the mesh that it was made from.
    int source_count = 0;
    for (int t = 0; t < one->body.mesh.tets.count; t++)
        source_count = cz_max_int(source_count, one->body.source_tets[t] + 1);
    cz_archive_value(archive, &source_count);
    archive_body(archive, &one->body, source_count);
    archive_cracks(archive, &one->cracks, source_count);
    cz_archive_failure(archive, &one->failure);
    archive_constraints(archive, &one->constraints);
    cz_archive_surface(archive->lasting, &one->skin);
    cz_archive_value(archive, &one->met_unbent);
    cz_archive_value(archive, &one->mass_scale);
    cz_archive_value(archive, &one->tet_steps);
    cz_archive_value(archive, &one->slow);
}

#include "step/archive.h"

#include "assembly/structures.h"
#include "fracture/archive.h"
#include "geom/archive.h"
#include "record/crusts.h"
#include "step/cloth.h"
#include "step/deformables.h"
#include "step/static_loads.h"
#include "world/animation.h"
#include "world/debris.h"
#include "world/figures.h"
#include "world/laminates.h"
#include "world/regions.h"

void cz_archive_promoted(cz_archive *archive, cz_promoted *promoted, const cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_promoted, 96);
    cz_archive_without(archive, promoted, solid);
    cz_archive_solid(archive, &promoted->solid);
    for (int i = 0; archive->restoring && i < promoted->solid->constraints.list.count; i++)
        cz_region_link(world, &promoted->solid->constraints.list.data[i].constraint);
}

void cz_archive_neighbours(cz_archive *archive, cz_neighbours *neighbours, const cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_neighbours, 40); // it is backed only within an event
    cz_archive_array(archive, &neighbours->ids);
    cz_archive_length(archive, &neighbours->obstacles);
    for (int i = 0; i < neighbours->ids.count; i++) {
        cz_obstacle *obstacle = &neighbours->obstacles.data[i];
        const int id = neighbours->ids.data[i];
        cz_archive_without(archive, obstacle, shape);
        if (archive->restoring && id != CZ_FLOOR)
            obstacle->shape = world->fragments.data[id].shape;
    }
}

void cz_archive_skin_binding(cz_archive *archive, cz_skin_binding *binding) {
    CZ_ARCHIVES_ALL_OF(cz_skin_binding, 80);
    CZ_ARCHIVES_ALL_OF(cz_embedded, 136);
    cz_archive_tetmesh(archive, &binding->mesh);
    cz_archive_value(archive, &binding->crack_area);
    cz_archive_value(archive, &binding->open_points);
    cz_archive_length(archive, &binding->pieces);
    for (int i = 0; i < binding->pieces.count; i++) {
        cz_embedded *piece = &binding->pieces.data[i];
        cz_archive_surface(archive, &piece->surface);
        cz_archive_block(archive, &piece->anchors, piece->surface.points.count);
        cz_archive_array(archive, &piece->tets);
        cz_archive_value(archive, &piece->centre);
        cz_archive_value(archive, &piece->volume);
        cz_archive_value(archive, &piece->area);
    }
    cz_archive_array(archive, &binding->ids);
}

static void archive_deflection(cz_archive *archive, cz_deflection *deflection) {
    CZ_ARCHIVES_ALL_OF(cz_deflection, 152);
    cz_archive_tetmesh(archive->lasting, &deflection->mesh);
    cz_archive_value(archive, &deflection->crack_area);
    cz_archive_surface(archive->lasting, &deflection->surface);
    cz_archive_value(archive, &deflection->drawn);
    cz_archive_array(archive->lasting, &deflection->anchors);
    cz_archive_array(archive, &deflection->offsets);
}

void cz_archive_loaded(cz_archive *archive, cz_static_body *loaded, const cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_static_body, 552);
    cz_archive_promoted(archive, &loaded->promoted, world);
    cz_archive_statics(archive, &loaded->statics, loaded->promoted.solid);
    cz_archive_neighbours(archive, &loaded->scenery, world);
    archive_deflection(archive, &loaded->deflection);
    cz_archive_value(archive, &loaded->transit);
    cz_archive_value(archive, &loaded->time);
    cz_archive_value(archive, &loaded->nearness);
    cz_archive_value(archive, &loaded->event);
    cz_archive_value(archive, &loaded->threshold);
    cz_archive_value(archive, &loaded->stride);
    cz_archive_value(archive, &loaded->jolt_time);
    cz_archive_value(archive, &loaded->events);
    cz_archive_value(archive, &loaded->pieces);
    cz_archive_value(archive, &loaded->carried);
    cz_archive_value(archive, &loaded->carried_time);
    cz_archive_array(archive, &loaded->borne);
    cz_archive_array(archive, &loaded->coming);
    cz_archive_value(archive, &loaded->due);
    cz_archive_value(archive, &loaded->strain_time);
    cz_archive_value(archive, &loaded->shape_lag);
    cz_archive_value(archive, &loaded->known_faces);
}

static void archive_body(cz_archive *archive, cz_body_state *body, const cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_body_state, 592);
    cz_archive_value(archive, &body->material);
    cz_archive_value(archive, &body->start);
    cz_archive_value(archive, &body->volume);
    cz_archive_value(archive, &body->size);
    cz_archive_material_field(archive, &body->field, body->geometry.proxy->tets.count);
    cz_archive_block(archive->lasting, &body->paint_distances, body->geometry.proxy->tets.count);
    if (archive->restoring)
        cz_paths_trace(world->scene, body);
    cz_archive_length(archive, &body->constraints);
    for (int i = 0; i < body->constraints.count; i++) {
        cz_archive_constraint(archive, &body->constraints.data[i]);
        cz_region_link(world, &body->constraints.data[i]);
    }
    cz_archive_value(archive, &body->cued);
    cz_archive_value(archive, &body->measured_share);
}

// Its shape follows from its solid, or from its strain.
static void archive_fragment(cz_archive *archive, cz_fragment *fragment) {
    CZ_ARCHIVES_ALL_OF(cz_fragment, 872);
    cz_archive_value(archive, &fragment->body);
    cz_archive_value(archive, &fragment->serial);
    cz_archive_value(archive, &fragment->alive);
    cz_archive_value(archive, &fragment->volume);
    cz_archive_value(archive, &fragment->area);
    cz_archive_without(archive, &fragment->rigid, shape);
    cz_archive_value(archive, &fragment->shown_dirty);
    cz_archive_value(archive, &fragment->hidden);
    cz_archive_value(archive, &fragment->unbroken);
    cz_archive_value(archive, &fragment->rigid_id);
    cz_archive_value(archive, &fragment->hold);
    cz_archive_value(archive, &fragment->weakest);
    cz_archive_value(archive, &fragment->stress_per_force);
    cz_archive_value(archive, &fragment->break_time);
    cz_archive_value(archive, &fragment->cooldown);
    cz_archive_value(archive, &fragment->watch);
    cz_archive_value(archive, &fragment->soft_blow);
    bool has_geometry = fragment->shape != NULL;
    cz_archive_value(archive, &has_geometry);
    if (!has_geometry)
        return;
    cz_archive_surface(archive->lasting, &fragment->solid);
    cz_archive_tetmesh(archive->lasting, &fragment->mesh);
    cz_archive_array(archive->lasting, &fragment->tets);
    cz_archive_memory(archive, &fragment->memory);
    cz_strain *strain = &fragment->strain;
    cz_archive_array(archive, &strain->displacements);
    cz_archive_value(archive, &strain->nearness);
    cz_archive_value(archive, &strain->borne);
    cz_archive_surface(archive, &strain->surface);
    if (archive->restoring)
        fragment->rigid.shape = fragment->shape =
            cz_shape_create(strain->surface.points.count ? &strain->surface : &fragment->solid);
}

// The seconds are left out, so that one state always has the same bytes.
static void archive_report(cz_archive *archive, cz_world_report *report) {
    CZ_ARCHIVES_ALL_OF(cz_world_report, 72);
    cz_archive_array(archive, &report->bodies);
    cz_archive_array(archive, &report->regions);
    cz_archive_array(archive, &report->frames);
}

void cz_archive_world(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_world, 168);
    cz_archive_value(archive, &world->redraws);
    cz_archive_value(archive, &world->time);
    archive_report(archive, world->report);
    cz_archive_length(archive, &world->bodies);
    for (int i = 0; i < world->bodies.count; i++) {
        world->bodies.data[i].settings = &world->scene->bodies.data[i];
        world->bodies.data[i].geometry = world->geometry[i];
        archive_body(archive, &world->bodies.data[i], world);
    }
    cz_archive_length(archive, &world->fragments);
    for (int id = 0; id < world->fragments.count; id++)
        archive_fragment(archive, &world->fragments.data[id]);
    cz_archive_rigid(archive, world->rigid);
    cz_archive_array(archive, &world->rigid_owners);
    for (int id = 0; archive->restoring && id < world->rigid_owners.count; id++)
        cz_rigid_restore_shape(world->rigid, id,
                               world->fragments.data[world->rigid_owners.data[id]].shape);
    cz_archive_deforming(archive, world);
    cz_archive_loading(archive, world);
    cz_archive_crusts(archive, world);
    cz_archive_drapery(archive, world);
    cz_archive_figures(archive, world);
    cz_archive_structures(archive, world);
    cz_archive_laminates(archive, world);
    cz_archive_world_debris(archive, world);
}

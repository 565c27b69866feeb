#include "fracture/solid.h"

#include "fem/time_step.h"
#include "fracture/joining.h"
#include "fracture/notches.h"
#include "fracture/remesh.h"
#include "material/tuning.h"
#include "math/moments.h"

// A soft body's swing loses its speed at this rate in 1/s, or less if it is bouncier than rubber.
// That is done this many times a second.
static const double SWING_DAMPING = 6, SWING_TICKS = 500;
// A piece that is longer than this many thicknesses bends, and those waves are slower in
// proportion.
static const double SLENDER = 30;

cz_solid *cz_solid_create(const cz_solid_setup *setup) {
    cz_solid *solid = cz_new(cz_solid, 1);
    cz_material_field field = setup->field;
    field.keeps_tets = !setup->remesh;
    solid->body = cz_fem_body_create(setup->mesh, &field);
    cz_fem_body *body = &solid->body;
    cz_fem_damp_ringing(body, CZ_RINGING_DAMPING);
    for (int node = 0; node < body->nodes.count; node++)
        body->velocities[node].vector =
            cz_motion_velocity_at(&setup->motion, cz_fem_rest_position(body, node));
    solid->cracks = cz_cracks_create(body);
    cz_find_notches(&solid->cracks, setup->skin);
    if (setup->memory)
        cz_memory_restore(setup->memory, &solid->cracks, setup->pose);
    if (setup->memory && setup->memory->cold_work.count > 0 && body->field.element == CZ_DUCTILE)
        cz_large_set_cold_work(body, setup->memory->cold_work.data);
    if (setup->remesh && !body->sheet)
        cz_remesh_allow(&solid->cracks);
    solid->failure = cz_failure_create(&solid->cracks, setup->least_volume, setup->seed,
                                       setup->names ? setup->names : setup->mesh->tets.data);
    solid->mass_scale = 1;
    solid->skin = cz_surface_copy(setup->skin);
    return solid;
}

void cz_solid_destroy(cz_solid *solid) {
    cz_surface_free(&solid->skin);
    cz_constraints_free(&solid->constraints);
    cz_failure_free(&solid->failure);
    cz_cracks_free(&solid->cracks);
    cz_fem_body_free(&solid->body);
    free(solid);
}

void cz_solid_damp_vibration(cz_solid *solid, double time, double share) {
    static const double HELD_WEIGHT = 1e6; // outweighs all the free nodes
    cz_fem_body *body = &solid->body;
    int *labels = cz_new(int, body->mesh.tets.count), *pieces = cz_new(int, body->nodes.count);
    cz_moments *moments = cz_new(cz_moments, cz_cracks_label_pieces(&solid->cracks, labels));
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++)
        pieces[cz_fem_node_at(body, corner)] = labels[corner / 4];
    bool *held = cz_constraints_held_nodes(&solid->constraints, body, time);
    const cz_vec3 origin = cz_fem_position(body, 0);
    int count = 0;
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_moments own = cz_moments_of_point(
            body->nodes.data[node].mass * (held[node] ? HELD_WEIGHT : 1),
            cz_sub(cz_fem_position(body, node), origin), body->velocities[node].vector);
        moments[pieces[node]] = cz_moments_add(moments[pieces[node]], own);
        count = cz_max_int(count, pieces[node] + 1);
    }
    cz_motion *motions = cz_new(cz_motion, count);
    for (int i = 0; i < count; i++)
        motions[i] = cz_moments_motion(&moments[i]);
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 rigid = cz_motion_velocity_at(&motions[pieces[node]],
                                                    cz_sub(cz_fem_position(body, node), origin));
        cz_vec3 *velocity = &body->velocities[node].vector;
        *velocity = cz_lerp(*velocity, rigid, held[node] ? 0 : share);
    }
    free(motions);
    free(held);
    free(moments);
    free(pieces);
    free(labels);
}

// Viscosity that stopped the slow swing of a soft body would shorten the step a hundredfold.
static void damp_swing(cz_solid *solid, double time) {
    const double rate =
        SWING_DAMPING * cz_min(1, 4 * (1 - solid->body.field.materials->restitution));
    const double ticks =
        floor(time * SWING_TICKS) - floor((time - solid->body.time_step) * SWING_TICKS);
    if (solid->body.field.element == CZ_RUBBERY && ticks > 0)
        cz_solid_damp_vibration(solid, time, -expm1(-rate * ticks / SWING_TICKS));
}

void cz_solid_step(cz_solid *solid, cz_vec3 gravity, double time, bool measure) {
    solid->body.gravity = gravity;
    cz_fem_step(&solid->body, measure);
    cz_constraints_apply(&solid->constraints, &solid->body, time, measure);
    damp_swing(solid, time);
    solid->tet_steps += solid->body.mesh.tets.count;
}

double cz_solid_piece_transit(const cz_solid *solid) {
    const cz_tetmesh *mesh = &solid->body.mesh;
    int *labels = cz_new(int, mesh->tets.count);
    const int count = cz_cracks_label_pieces(&solid->cracks, labels);
    cz_box *boxes = cz_new(cz_box, count);
    for (int i = 0; i < count; i++)
        boxes[i] = CZ_BOX_EMPTY;
    for (int tet = 0; tet < mesh->tets.count; tet++)
        boxes[labels[tet]] = cz_box_include(boxes[labels[tet]], cz_tetmesh_point(mesh, tet, 0));
    double longest = 0;
    for (int i = 0; i < count; i++)
        longest = cz_max(longest, cz_box_longest_side(boxes[i]));
    const bool whole = cz_largest_piece(&solid->body, labels, count) >= CZ_STILL_WHOLE;
    free(boxes);
    free(labels);
    const double thickness = 2 * solid->body.field.mass / solid->body.field.materials->density /
                             cz_surface_area(&solid->skin),
                 way = longest * cz_max(1, longest / (SLENDER * thickness));
    return cz_min(cz_solid_transit(solid),
                  whole ? INFINITY : way / cz_material_wave_speed(solid->body.field.materials));
}

double cz_solid_largest_share(const cz_solid *solid) {
    int *labels = cz_new(int, solid->body.mesh.tets.count);
    const double share =
        cz_largest_piece(&solid->body, labels, cz_cracks_label_pieces(&solid->cracks, labels));
    free(labels);
    return share;
}

cz_solid_pieces cz_solid_find_pieces(const cz_solid *solid) {
    const cz_fem_body *body = &solid->body;
    cz_solid_pieces pieces = {.labels = cz_new(int, body->mesh.tets.count)};
    pieces.count = cz_cracks_label_pieces(&solid->cracks, pieces.labels);
    const cz_vec3 origin = body->mesh.nodes.data[0];
    cz_moments *moments = cz_new(cz_moments, pieces.count);
    for (int corner = 0; corner < 4 * body->mesh.tets.count; corner++) {
        const int node = cz_fem_node_at(body, corner), label = pieces.labels[corner / 4];
        moments[label] = cz_moments_add(
            moments[label], cz_moments_of_point(body->corner_masses[corner],
                                                cz_sub(cz_fem_rest_position(body, node), origin),
                                                body->velocities[node].vector));
    }
    pieces.motions = cz_new(cz_motion, pieces.count);
    for (int i = 0; i < pieces.count; i++) {
        pieces.motions[i] = cz_moments_motion(&moments[i]);
        pieces.motions[i].position = cz_add(pieces.motions[i].position, origin);
    }
    free(moments);
    return pieces;
}

void cz_solid_pieces_free(cz_solid_pieces *pieces) {
    free(pieces->labels);
    free(pieces->motions);
    *pieces = (cz_solid_pieces){0};
}

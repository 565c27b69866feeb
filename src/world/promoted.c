#include "world/promoted.h"

#include "base/sets.h"
#include "fem/element.h"
#include "fem/peaks.h"
#include "math/median.h"
#include "math/moments.h"
#include "math/random.h"
#include "scene/direction.h"
#include "world/regions.h"
#include "world/shells.h"
#include "world/strain.h"

#include <limits.h>

// Of a brittle stand-in, near those of porcelain: the speed of shear waves in m/s, the strength
// over the shear modulus, (K_Ic / strength)^2 in metres, and the damping time in seconds.
static const double STAND_IN_SPEED = 3500, STAND_IN_STRAIN = 1.4e-3, STAND_IN_LENGTH = 6e-4,
                    STAND_IN_DAMPING = 5e-8;
// In a body that must break, the cohesive zone (K/sigma)^2 is at most this share of its size. A
// small one of concrete would otherwise soften all over and stay whole, however weak it were made.
static const double LONGEST_ZONE = 0.04;

cz_material cz_brittle_stand_in(cz_material material) {
    if (isfinite(material.tensile_strength) && !cz_material_is_soft(&material) &&
        !cz_material_is_ductile(&material))
        return material;
    material.lambda = material.mu = material.density * cz_square(STAND_IN_SPEED);
    material.phi = material.psi = STAND_IN_DAMPING * material.mu;
    material.tensile_strength = STAND_IN_STRAIN * material.mu;
    material.toughness = material.tensile_strength * sqrt(STAND_IN_LENGTH);
    material.yield_strain = 0;
    material.tear_strain = INFINITY;
    return material;
}

static void move_nodes(cz_tetmesh *mesh, cz_pose pose) {
    for (int i = 0; i < mesh->nodes.count; i++)
        mesh->nodes.data[i] = cz_pose_apply(pose, mesh->nodes.data[i]);
}

static void weaken(cz_material_field *field, int tet_count, double fragility,
                   const double *strengths) {
    const bool even = !field->tet_strengths;
    if (even)
        field->tet_strengths = cz_new(double, tet_count);
    for (int t = 0; t < tet_count; t++)
        field->tet_strengths[t] =
            (even ? 1 : field->tet_strengths[t]) * (strengths ? strengths[t] : 1) / fragility;
}

// Gives the field a copy of its materials. Each mode keeps its share of critical damping.
static void scale_mass(cz_material_field *field, double scale) {
    field->mass *= scale;
    field->materials =
        cz_duplicate(field->materials, (size_t)field->material_count, sizeof(cz_material));
    for (int i = 0; i < field->material_count; i++) {
        field->materials[i].density *= scale;
        field->materials[i].phi *= sqrt(scale);
        field->materials[i].psi *= sqrt(scale);
    }
}

static void embrittle(cz_material_field *field, const cz_body_state *body) {
    for (int i = 0; i < field->material_count; i++) {
        cz_material *material = &field->materials[i];
        if (!cz_body_is_brittle(body->settings))
            *material = cz_brittle_stand_in(*material);
        material->toughness = cz_min(material->toughness,
                                     material->tensile_strength * sqrt(LONGEST_ZONE * body->size));
    }
}

cz_promoted cz_world_promote(const cz_world *world, int id) {
    return cz_world_promote_tuned(world, id,
                                  (cz_tuning){.fragility = 1, .mass_scale = 1, .unstrained = true});
}

cz_promoted cz_world_promote_tuned(const cz_world *world, int id, cz_tuning tuning) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_body_state *body = cz_world_body_of(world, id);
    const cz_motion motion = cz_world_motion(world, id);
    cz_promoted promoted = {.fragment = id,
                            .pose = cz_motion_pose(&motion, fragment->rigid.centre),
                            .most_pieces = INT_MAX};

    cz_tetmesh mesh = cz_tetmesh_copy(&fragment->mesh);
    move_nodes(&mesh, promoted.pose);
    cz_surface skin = cz_surface_copy(&fragment->solid);
    cz_surface_transform(&skin, cz_quat_to_mat3(promoted.pose.rotation), promoted.pose.translation);
    cz_tet *names = cz_new(cz_tet, mesh.tets.count);
    for (int t = 0; t < mesh.tets.count; t++)
        names[t] = body->geometry.proxy->tets.data[fragment->tets.data[t]];
    cz_solid_setup setup = {
        .mesh = &mesh,
        .skin = &skin,
        .field = cz_regions_material_field(world, id),
        .motion = motion,
        .least_volume = cz_world_least_volume(body),
        .seed = cz_random_create((uint64_t)world->scene->seed, (uint64_t)fragment->body).state,
        .names = names,
        .memory = &fragment->memory,
        .pose = promoted.pose,
        .remesh = body->settings->remesh == 1};
    setup.field.fineness = cz_world_fineness(body);
    setup.field.least_length = fragment->memory.least_length;
    setup.field.grain = cz_rotate(promoted.pose.rotation, body->field.grain);
    setup.field.walls = cz_walls_subset(body->field.walls, body->geometry.proxy->tets.count,
                                        &fragment->tets, promoted.pose.rotation);
    if (tuning.fragility != 1 || tuning.strengths)
        weaken(&setup.field, mesh.tets.count, tuning.fragility, tuning.strengths);
    scale_mass(&setup.field, tuning.mass_scale);
    if (tuning.brittle)
        embrittle(&setup.field, body);
    promoted.solid = cz_solid_create(&setup);
    promoted.solid->mass_scale = tuning.mass_scale;
    free(setup.field.materials);
    cz_regions_constrain(world, &promoted);
    cz_world_trace_cracks(world, &promoted);
    // One that must shatter has its strength set against the blow alone, and is strained only if
    // that shows.
    if (!tuning.unstrained && (!tuning.brittle || (cz_body_is_brittle(body->settings) &&
                                                   fragment->strain.surface.points.count > 0)))
        cz_strain_preload(world, &promoted);
    free(setup.field.tet_materials);
    free(setup.field.tet_strengths);
    free(setup.field.walls);
    free(names);
    cz_surface_free(&skin);
    cz_tetmesh_free(&mesh);
    return promoted;
}

void cz_promoted_free(cz_promoted *promoted) {
    if (promoted->solid)
        cz_solid_destroy(promoted->solid);
    promoted->solid = NULL;
}

cz_int_array cz_promoted_proxy_tets(const cz_world *world, const cz_promoted *promoted) {
    cz_int_array tets = {0};
    for (int t = 0; t < promoted->solid->body.mesh.tets.count; t++)
        cz_push(&tets, cz_promoted_proxy_tet(world, promoted, t));
    return tets;
}

void cz_world_record_stress(cz_world *world, const cz_promoted *promoted) {
    const int index = world->fragments.data[promoted->fragment].body;
    cz_body_report *report = &world->report->bodies.data[index];
    cz_fem_body *body = &promoted->solid->body;
    const int count = body->mesh.tets.count;
    double *loads = cz_new(double, count);
    for (int t = 0; t < count; t++) {
        loads[t] = body->peak_stresses[t] / cz_fem_strength(body, t);
        const float load = (float)loads[t];
        report->peak_stress_ratio = cz_max(report->peak_stress_ratio, load);
        const cz_fem_peaks peaks = cz_fem_peaks_of(body, t);
        const float ratios[CZ_GAUGE_COUNT] = {(float)peaks.stress, (float)peaks.strain,
                                              (float)peaks.plastic_strain};
        const int tet = cz_promoted_proxy_tet(world, promoted, t);
        for (int gauge = 0; gauge < CZ_GAUGE_COUNT; gauge++)
            if (ratios[gauge] > 0)
                cz_cache_add_peaks(world->cache, gauge, index, &tet, &ratios[gauge], 1);
    }
    if (isnan(report->first_crack_time) && !body->large)
        report->bulk_stress_ratio =
            cz_max(report->bulk_stress_ratio, cz_quantile(loads, count, 29.0 / 30));
    free(loads);
    cz_fem_clear_peaks(body);
    cz_regions_record(world, promoted);
    report->tet_steps += promoted->solid->tet_steps;
    promoted->solid->tet_steps = 0;
}

cz_tetmesh cz_promoted_rest_mesh(const cz_world *world, const cz_promoted *promoted,
                                 cz_int_array *sources) {
    cz_tetmesh mesh = cz_tetmesh_copy(&promoted->solid->body.mesh);
    move_nodes(&mesh, cz_pose_inverse(promoted->pose));
    *sources = cz_promoted_proxy_tets(world, promoted);
    return mesh;
}

cz_tetmesh cz_promoted_torn_mesh(const cz_promoted *promoted) {
    const cz_fem_body *body = &promoted->solid->body;
    cz_tetmesh mesh = {0};
    for (int node = 0; node < body->nodes.count; node++)
        cz_push(&mesh.nodes, cz_fem_rest_position(body, node));
    cz_sets held = cz_sets_create(body->nodes.count);
    for (int i = 0; !body->large && i < 12 * body->mesh.tets.count; i++) {
        const int corner = i / 3, face = cz_fem_face_at(corner, i % 3);
        if (cz_cracks_is_bridged(&promoted->solid->cracks, face))
            cz_sets_join(&held, cz_fem_node_at(body, corner),
                         cz_fem_node_across(body, corner, face));
    }
    cz_resize(&mesh.tets, body->mesh.tets.count);
    for (int corner = 0; corner < 4 * mesh.tets.count; corner++)
        mesh.tets.data[corner / 4].nodes[corner % 4] =
            cz_sets_find(&held, cz_fem_node_at(body, corner));
    cz_sets_free(&held);
    return mesh;
}

void cz_neighbours_free(cz_neighbours *neighbours) {
    cz_array_free(&neighbours->obstacles);
    cz_array_free(&neighbours->ids);
}

static cz_obstacle obstacle_for(const cz_world *world, int id) {
    if (id == CZ_FLOOR)
        return (cz_obstacle){
            .normal = {0, 1, 0},
            .motion = {.position = {0, world->scene->floor, 0}, .rotation = CZ_QUAT_IDENTITY},
            .friction = NAN};
    const cz_rigid_body *rigid = &world->fragments.data[id].rigid;
    cz_obstacle obstacle = {.shape = rigid->shape,
                            .centre = rigid->centre,
                            .motion = cz_world_motion(world, id),
                            .friction = rigid->friction,
                            .static_friction = rigid->static_friction};
    if (isfinite(rigid->mass) && !world->fragments.data[id].hold.fast) {
        obstacle.inverse_mass = 1 / rigid->mass;
        obstacle.inverse_inertia =
            cz_mat3_inverse(cz_moments_of_body(0, rigid->inertia, &obstacle.motion).inertia);
    }
    return obstacle;
}

int cz_neighbours_add(cz_neighbours *neighbours, const cz_world *world, int id) {
    for (int i = 0; i < neighbours->ids.count; i++)
        if (neighbours->ids.data[i] == id)
            return i;
    cz_push(&neighbours->obstacles, obstacle_for(world, id));
    cz_push(&neighbours->ids, id);
    return neighbours->ids.count - 1;
}

void cz_neighbours_take_impulses(cz_world *world, const cz_neighbours *neighbours, double step,
                                 double blow) {
    for (int i = 0; i < neighbours->ids.count; i++) {
        const cz_obstacle *obstacle = &neighbours->obstacles.data[i];
        const int id = neighbours->ids.data[i];
        if (id == CZ_FLOOR || cz_length(obstacle->impulse) == 0)
            continue;
        cz_soft_blow *felt = &world->fragments.data[id].soft_blow;
        if (blow > 0) {
            felt->force = cz_add_scaled(felt->force, obstacle->impulse, 1 / step);
            felt->torque = cz_add_scaled(felt->torque, obstacle->angular_impulse, 1 / step);
            felt->duration = cz_max(felt->duration, blow);
        }
        if (obstacle->inverse_mass == 0)
            continue;
        const cz_motion motion = cz_world_motion(world, id);
        cz_rigid_set_velocity(
            world->rigid, world->fragments.data[id].rigid_id,
            cz_add_scaled(motion.velocity, obstacle->impulse, obstacle->inverse_mass),
            cz_add(motion.spin,
                   cz_mat3_apply(obstacle->inverse_inertia, obstacle->angular_impulse)));
    }
}

static cz_box world_bounds(const cz_world *world, int id) {
    return cz_pose_apply_box(cz_world_pose(world, id),
                             cz_shape_bounds(world->fragments.data[id].shape));
}

void cz_neighbours_gather(cz_neighbours *neighbours, const cz_world *world, cz_box box,
                          const cz_promoted *promoted, int promoted_count) {
    if (!isnan(world->scene->floor))
        cz_neighbours_add(neighbours, world, CZ_FLOOR);
    for (int id = 0; id < world->fragments.count; id++) {
        bool wanted = cz_fragment_is_rigid(&world->fragments.data[id]);
        for (int i = 0; wanted && i < promoted_count; i++)
            wanted = promoted[i].fragment != id &&
                     !cz_rigid_is_let_through(world->rigid, world->fragments.data[id].rigid_id,
                                              world->fragments.data[promoted[i].fragment].body);
        if (wanted && cz_boxes_overlap(box, world_bounds(world, id)))
            cz_neighbours_add(neighbours, world, id);
    }
}

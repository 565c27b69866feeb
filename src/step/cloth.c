#include "step/cloth.h"

#include "cloth/cloth.h"
#include "cloth/constants.h"
#include "cloth/pattern.h"
#include "material/tuning.h"
#include "record/cloth_panels.h"
#include "step/deformables.h"
#include "world/animation.h"
#include "world/promoted.h"
#include "world/regions.h"

// A fabric that is too stiff for its `cells` gets fewer, down to this many.
enum { FEWEST_CELLS = 64 };
// The id of a constraint that carries a whole cloth.
enum { NO_REGION = -1 };
// Such a cloth is let go when it comes within this share of a cell of something, and this share of
// its speed, and this many m/s more, is toward that.
static const double TOUCHING = 0.5, CLOSING = 0.3, LEAST_CLOSING = 0.01;

typedef struct cz_drapery {
    cz_cloth cloth;
    CZ_ARRAY(cz_panels) bodies;          // by fabric
    CZ_ARRAY(cz_constraint) constraints; // by pin
    double time;                         // at or a little ahead of the world's
} cz_drapery;

static cz_drapery *create_drapery(const cz_scene *scene) {
    cz_drapery *all = cz_new(cz_drapery, 1);
    all->cloth =
        (cz_cloth){.gravity = scene->gravity,
                   .air = {.wind = scene->wind, .gust = scene->gust, .seed = (uint64_t)scene->seed},
                   .interval = 1 / (scene->fps * CZ_SAMPLES_PER_FRAME)};
    return all;
}

void cz_world_free_cloth(cz_world *world) {
    cz_drapery *all = world->drapery;
    if (!all)
        return;
    cz_cloth_free(&all->cloth);
    for (int i = 0; i < all->bodies.count; i++)
        cz_panels_free(&all->bodies.data[i]);
    cz_array_free(&all->bodies);
    cz_array_free(&all->constraints);
    free(all);
}

static const cz_body_state *body_of_pin(const cz_world *world, int pin) {
    const cz_drapery *all = world->drapery;
    return &world->bodies.data[all->bodies.data[all->cloth.pins.data[pin].fabric].body];
}

void cz_archive_drapery(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_drapery, 568);
    if (!cz_archive_room(archive, &world->drapery, 1))
        return;
    cz_drapery *all = world->drapery;
    cz_archive_cloth(archive, &all->cloth);
    cz_archive_length(archive, &all->bodies);
    for (int i = 0; i < all->bodies.count; i++)
        cz_archive_panels(archive, &all->bodies.data[i]);
    cz_archive_length(archive, &all->constraints);
    for (int i = 0; i < all->constraints.count; i++) {
        cz_constraint *constraint = &all->constraints.data[i];
        cz_archive_constraint(archive, constraint);
        if (constraint->id == NO_REGION)
            constraint->path = body_of_pin(world, i)->paths.data;
        else
            cz_region_link(world, constraint);
        all->cloth.pins.data[i].zone.mesh = constraint->zone.mesh;
    }
    cz_archive_value(archive, &all->time);
}

static cz_fabric fabric_of(const cz_body_state *body) {
    const cz_scene_body *settings = body->settings;
    const double weight = settings->area_density * CZ_EARTH_GRAVITY;
    return (cz_fabric){
        .area_density = settings->area_density,
        .stiffness = weight * body->size / settings->stretch,
        .rigidity = weight * pow(settings->bend, 3),
        .taut_strain =
            isinf(settings->tear) ? CZ_CLOTH_TAUT_STRETCHES * settings->stretch : INFINITY,
        .recoil_rate = CZ_CLOTH_RECOIL * sqrt(CZ_EARTH_GRAVITY / (settings->stretch * body->size)),
        .tear_strain = settings->tear / settings->fragility,
        .friction = {body->material.friction,
                     cz_max(body->material.friction, body->material.static_friction), 0}};
}

static void add_constraint(cz_drapery *all, const cz_constraint *constraint) {
    cz_push(&all->constraints, *constraint);
    cz_push(&all->cloth.pins, (cz_pin){.fabric = all->bodies.count - 1, .zone = constraint->zone});
}

static bool add_pin(cz_world *world, int id, const cz_surface *placed, cz_task *task) {
    const cz_scene_region *region = &world->scene->regions.data[id];
    const double spacing = world->drapery->cloth.particles.spacing;
    const cz_constraint constraint = cz_region_constraint(world, id, CZ_ZONE_MARGIN * spacing);
    add_constraint(world->drapery, &constraint);
    for (int i = 0; i < placed->points.count; i++)
        if (cz_zone_contains(&constraint.zone, placed->points.data[i]))
            return true;
    const cz_box box = cz_surface_bounds(placed);
    return cz_fail_at(task, region->source->origin,
                      "region '%s' holds no point of cloth '%s', which on frame 1 spans %.3g %.3g "
                      "%.3g to %.3g %.3g %.3g in cells of about %.2g m; move it there or make it "
                      "larger",
                      region->name, region->body_name, box.low.x, box.low.y, box.low.z, box.high.x,
                      box.high.y, box.high.z, spacing);
}

static cz_motion first_motion(const cz_body_state *body, const cz_surface *placed) {
    const cz_scene_body *settings = body->settings;
    cz_motion motion = {.velocity = settings->velocity,
                        .spin = cz_scale(settings->spin, CZ_DEGREE)};
    const double area = cz_surface_area(placed);
    for (int t = 0; t < placed->triangles.count; t++)
        motion.position = cz_add_scaled(motion.position, cz_surface_triangle_centre(placed, t),
                                        cz_length(cz_surface_area_normal(placed, t)) / area);
    return body->paths.count > 0 ? cz_path_motion(body->paths.data, motion.position, 0) : motion;
}

bool cz_world_place_cloth(cz_world *world, int body, cz_task *task) {
    const cz_scene *scene = world->scene;
    const cz_body_state *state = &world->bodies.data[body];
    const cz_scene_body *settings = state->settings;
    const cz_surface *skin = state->geometry.skin;
    const cz_vec3 extent = cz_box_size(cz_surface_bounds(skin));
    if (!(cz_surface_area(skin) > 0))
        return cz_fail(task, CZ_BAD_INPUT, "body %s: it has no area; export the model again",
                       settings->name);
    if (!world->drapery)
        world->drapery = create_drapery(scene);
    cz_drapery *all = world->drapery;
    const cz_fabric fabric = fabric_of(state);
    const int cells = (int)cz_min(
        settings->cells,
        cz_max(FEWEST_CELLS, cz_surface_area(skin) / cz_square(cz_cloth_finest_cell(&fabric))));
    const bool sheet = !settings->model && settings->shape == CZ_PRIMITIVE_SHEET && extent.y == 0;
    cz_push(&all->bodies, (cz_panels){.body = body,
                                      .pattern = sheet ? cz_pattern_of_sheet(extent, cells)
                                                       : cz_pattern_of_model(skin, cells),
                                      .first_triangle = all->cloth.particles.rest.triangles.count});
    cz_panels *panels = &all->bodies.data[all->bodies.count - 1];
    cz_surface placed = cz_surface_copy(&panels->pattern);
    cz_surface_transform(&placed, cz_quat_to_mat3(state->start.rotation), state->start.translation);
    const cz_motion motion = first_motion(state, &placed);
    cz_cloth_add(&all->cloth, &placed, &fabric, &motion);
    all->cloth.air.gust_size = cz_max(all->cloth.air.gust_size, CZ_CLOTH_GUST_SIZE * state->size);

    if (cz_starts_carried(world, body))
        add_constraint(all, &(cz_constraint){.id = NO_REGION,
                                             .zone = {.pose = {CZ_QUAT_IDENTITY, motion.position},
                                                      .half_sizes = {INFINITY, INFINITY, INFINITY}},
                                             .axes = {1, 1, 1},
                                             .release = cz_release_time(scene, state, 0),
                                             .path = state->paths.data});
    bool ok = true;
    for (int id = 0; ok && id < scene->regions.count; id++)
        if (scene->regions.data[id].body == body)
            ok = add_pin(world, id, &placed, task);
    cz_surface_free(&placed);
    return ok && cz_panels_renew(panels, world, &all->cloth.particles, task);
}

static bool can_reach(const cz_world *world, int id, cz_box reach, double duration) {
    const cz_rigid_body *rigid = &world->fragments.data[id].rigid;
    const cz_box bounds = cz_shape_bounds(rigid->shape);
    const cz_motion motion = cz_world_motion(world, id);
    const double range = cz_box_diagonal(bounds) / 2 +
                         cz_distance(cz_box_centre(bounds), rigid->centre) +
                         cz_length(motion.velocity) * duration;
    return cz_box_distance_squared(reach, motion.position) <= cz_square(range);
}

// Those that the cloth can push come first.
static cz_neighbours gather_obstacles(const cz_world *world, cz_box reach, double duration) {
    cz_neighbours near = {0};
    for (int fixed = 0; fixed < 2; fixed++)
        for (int id = 0; id < world->fragments.count; id++) {
            const cz_fragment *fragment = &world->fragments.data[id];
            if (cz_fragment_is_rigid(fragment) &&
                fixed == (isinf(fragment->rigid.mass) || fragment->hold.fast) &&
                can_reach(world, id, reach, duration))
                cz_neighbours_add(&near, world, id);
        }
    if (!isnan(world->scene->floor))
        cz_neighbours_add(&near, world, CZ_FLOOR);
    return near;
}

// Fills `solids`, which the caller frees, and returns their number.
static int gather_solids(cz_world *world, cz_box reach, double duration, cz_boundary ***solids) {
    int count, near = 0;
    cz_boundary *all = cz_world_deforming_boundaries(world, reach, &count);
    *solids = cz_new(cz_boundary *, count);
    for (int i = 0; i < count; i++) {
        cz_box box = CZ_BOX_EMPTY;
        for (int k = 0; k < all[i].nodes.count; k++) {
            const int node = all[i].nodes.data[k].node;
            const cz_vec3 point = cz_boundary_point(&all[i], node);
            box = cz_box_include(
                cz_box_include(box, point),
                cz_add_scaled(point, all[i].solid->body.velocities[node].vector, duration));
        }
        if (cz_boxes_overlap(box, reach))
            (*solids)[near++] = &all[i];
    }
    return near;
}

static void push_rigid_bodies(cz_world *world, const cz_neighbours *near) {
    for (int i = 0; i < near->ids.count; i++) {
        const cz_obstacle *obstacle = &near->obstacles.data[i];
        if (cz_length_squared(obstacle->impulse) > 0)
            cz_rigid_set_velocity(world->rigid, world->fragments.data[near->ids.data[i]].rigid_id,
                                  obstacle->motion.velocity, obstacle->motion.spin);
    }
}

static bool runs_into(const cz_particles *particles, int fabric, const cz_obstacle *obstacle,
                      double duration) {
    for (int i = 0; i < particles->now.count; i++) {
        const cz_vec3 point = particles->now.data[i].position,
                      velocity = cz_sub(cz_particle_velocity(particles, i),
                                        cz_motion_velocity_at(&obstacle->motion, point));
        cz_shape_distance found;
        if (particles->states.data[i].fabric == fabric &&
            cz_obstacle_distance(obstacle, point,
                                 TOUCHING * particles->spacing + cz_length(velocity) * duration,
                                 &found) &&
            -cz_dot(velocity, found.normal) > CLOSING * cz_length(velocity) + LEAST_CLOSING)
            return true;
    }
    return false;
}

static void release_struck(cz_world *world, const cz_neighbours *near, double duration) {
    cz_drapery *all = world->drapery;
    for (int i = 0; i < all->constraints.count; i++) {
        cz_constraint *constraint = &all->constraints.data[i];
        if (constraint->id != NO_REGION ||
            body_of_pin(world, i)->settings->release != CZ_RELEASE_CONTACT)
            continue;
        for (int k = 0; k < near->ids.count && world->time < constraint->release; k++)
            if (runs_into(&all->cloth.particles, all->cloth.pins.data[i].fabric,
                          &near->obstacles.data[k], duration))
                constraint->release = world->time;
    }
}

static void aim_pins(cz_drapery *all, double from, double to) {
    for (int i = 0; i < all->constraints.count; i++) {
        const cz_constraint *constraint = &all->constraints.data[i];
        all->cloth.pins.data[i].axes =
            cz_scale(constraint->axes, cz_constraint_holds(constraint, from));
        all->cloth.pins.data[i].pose = cz_constraint_pose(constraint, to);
    }
}

static void report_pins(cz_world *world, double duration) {
    const cz_drapery *all = world->drapery;
    for (int i = 0; i < all->constraints.count; i++) {
        if (all->constraints.data[i].id == NO_REGION)
            continue;
        const cz_pin *pin = &all->cloth.pins.data[i];
        const cz_vec3 centre = cz_pose_apply(pin->pose, pin->zone.pose.translation);
        const cz_vec3 twist = cz_sub(pin->angular_impulse, cz_cross(centre, pin->impulse));
        cz_region_report *report = &world->report->regions.data[all->constraints.data[i].id];
        report->peak_force = cz_max(report->peak_force, cz_length(pin->impulse) / duration);
        report->peak_torque = cz_max(report->peak_torque, cz_length(twist) / duration);
    }
}

bool cz_world_step_cloth(cz_world *world, double *limit, cz_task *task) {
    cz_drapery *all = world->drapery;
    if (!all)
        return true;
    if (all->time > world->time) {
        *limit = cz_min(*limit, all->time);
        return true;
    }
    const double start = cz_seconds(), left = *limit - world->time;
    const cz_box reach = cz_cloth_reach(&all->cloth);
    cz_neighbours near = gather_obstacles(world, reach, left);
    cz_surroundings around = {
        .obstacles = near.obstacles.data, .ids = near.ids.data, .obstacle_count = near.ids.count};
    around.solid_count = gather_solids(world, reach, left, &around.solids);
    const double duration = cz_cloth_plan(&all->cloth, &around, left);
    *limit = all->time = duration < left ? world->time + duration : *limit;
    release_struck(world, &near, duration);
    aim_pins(all, world->time, all->time);
    const bool sound = cz_cloth_advance(&all->cloth, &around, duration);
    if (sound) {
        push_rigid_bodies(world, &near);
        report_pins(world, duration);
    }
    cz_neighbours_free(&near);
    free(around.solids);
    world->report->fracture_seconds += cz_seconds() - start;
    if (sound)
        return true;
    cz_set_error(task, CZ_DIVERGED, "the cloth diverged; check its speed, its pins and the wind");
    return cz_world_blame(world, all->bodies.data[0].body, task);
}

cz_cloth_press_array cz_world_cloth_presses(const cz_world *world, int id) {
    return world->drapery ? cz_cloth_contacts_presses(&world->drapery->cloth.contacts, id)
                          : (cz_cloth_press_array){0};
}

void cz_world_visit_cloth(cz_world *world, cz_parcel_visitor *visit, void *context) {
    if (!world->drapery)
        return;
    cz_cloth *cloth = &world->drapery->cloth;
    cz_particles *particles = &cloth->particles;
    for (int i = 0; i < particles->now.count; i++) {
        cz_particle_state *state = &particles->states.data[i];
        const cz_parcel parcel = {world->drapery->bodies.data[state->fabric].body,
                                  -1,
                                  particles->now.data[i].position,
                                  cz_particle_velocity(particles, i),
                                  state->mass,
                                  state->radius};
        const cz_vec3 kick = visit(context, &parcel);
        state->previous = cz_add_scaled(state->previous, kick, -particles->step);
        cloth->rest.asleep &= cz_length_squared(kick) == 0;
    }
}

static void measure(const cz_world *world, cz_frame_report *frame) {
    const cz_cloth *cloth = &world->drapery->cloth;
    const cz_particles *particles = &cloth->particles;
    const cz_vec3 ground = {0, isnan(world->scene->floor) ? 0 : world->scene->floor, 0};
    for (int i = 0; i < particles->now.count; i++) {
        const double mass = particles->states.data[i].mass;
        const cz_vec3 position = particles->now.data[i].position,
                      velocity = cz_particle_velocity(particles, i);
        frame->kinetic += mass * cz_length_squared(velocity) / 2;
        frame->potential -= mass * cz_dot(cloth->gravity, cz_sub(position, ground));
        frame->momentum = cz_add_scaled(frame->momentum, velocity, mass);
        frame->angular_momentum =
            cz_add_scaled(frame->angular_momentum, cz_cross(position, velocity), mass);
    }
    frame->elastic += cz_cloth_constraints_energy(&cloth->constraints, particles);
}

void cz_world_offer_cloth(cz_world *world) {
    cz_drapery *all = world->drapery;
    for (int i = 0; all && i < all->bodies.count; i++)
        cz_panels_offer(&all->bodies.data[i], world, &all->cloth.particles);
}

bool cz_world_show_cloth(cz_world *world, cz_frame_report *frame, cz_task *task) {
    cz_drapery *all = world->drapery;
    if (!all)
        return true;
    measure(world, frame);
    for (int i = 0; i < all->bodies.count; i++) {
        cz_panels *panels = &all->bodies.data[i];
        world->report->bodies.data[panels->body].peak_stress_ratio = all->cloth.peak_shares.data[i];
        if (!cz_panels_show(panels, world, &all->cloth.particles, task))
            return false;
    }
    return true;
}

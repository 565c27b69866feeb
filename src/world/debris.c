#include "world/debris.h"

#include "world/forces.h"

// A particle is thrown at about this share of the blow's speed, times the sixth root of how much
// smaller it is than a large chip; but at no more than the second share.
static const double THROW = 0.07, FASTEST_THROW = 0.45;
// It leaves within a cone about its way out, whose tangent is about this.
static const double SPRAY = 0.9;

// A grain that waits lies this many of its sizes nearer to the middle of its piece.
static const double BURIAL = 6;

// Once a shot has this many particles, a break gives half as many, and later ever fewer.
static const double CROWD = 10000;
enum { BODIES_A_BLOCK = 512 };

// Where a rigid fragment was when the debris last stepped.
typedef struct last_seen {
    bool known;
    cz_pose pose;
} last_seen;

typedef struct cz_world_debris {
    cz_debris all;
    double time;
    CZ_ARRAY(last_seen) seen; // by fragment
    // Debris moves nothing else, so it takes its step while the world takes the next.
    cz_errand stepping;
    cz_surroundings around; // of that step
} cz_world_debris;

static cz_debris *all_debris(const cz_world *world) {
    cz_errand_finish(&world->debris->stepping);
    return &world->debris->all;
}

bool cz_world_sheds(const cz_world *world, int body) {
    const cz_body_state *state = &world->bodies.data[body];
    return state->settings->debris > 0 && !cz_material_is_ductile(&state->material) &&
           !cz_material_is_soft(&state->material);
}

cz_chipping cz_world_chipping(const cz_world *world, int id) {
    const int index = world->fragments.data[id].body;
    const cz_body_state *body = &world->bodies.data[index];
    const double asked = cz_world_sheds(world, index) ? body->settings->debris : 0,
                 crowding = world->debris && asked > 0
                                ? world->debris->all.particles.count / (CROWD * asked)
                                : 0;
    return (cz_chipping){.amount = asked / (1 + cz_square(crowding)),
                         .body_volume = body->volume,
                         .body_size = body->size,
                         .roughness = body->settings->roughness,
                         .pieces_before = world->report->bodies.data[index].fragments,
                         .grain =
                             cz_scale(body->field.grain, cz_material_splitting(&body->material)),
                         .seed = cz_mix_bits(cz_world_seed(world, id))};
}

cz_rigid_body cz_with_chips(const cz_world *world, const cz_fragment *piece,
                            const cz_chip_array *chips) {
    const double density = world->bodies.data[piece->body].material.density;
    cz_rigid_body whole = piece->rigid;
    cz_vec3 moment = {0, 0, 0};
    for (const cz_chip *chip = chips->data; chip < chips->data + chips->count; chip++) {
        const double mass = chip->surface.triangles.count > 0 ? density * chip->solid.volume : 0;
        const cz_vec3 arm = cz_sub(chip->solid.centre, piece->rigid.centre);
        whole.mass += mass;
        whole.inertia = cz_mat3_add(whole.inertia, cz_point_inertia(arm, mass));
        moment = cz_add_scaled(moment, arm, mass);
    }
    const cz_vec3 shift = cz_scale(moment, 1 / whole.mass);
    whole.centre = cz_add(whole.centre, shift);
    whole.inertia = cz_mat3_add(whole.inertia, cz_point_inertia(shift, -whole.mass));
    return whole;
}

// A fragment that is new has moved at its present velocity.
static cz_pose pose_before(const cz_world *world, int id, cz_motion motion) {
    const cz_world_debris *debris = world->debris;
    if (id < debris->seen.count && debris->seen.data[id].known)
        return debris->seen.data[id].pose;
    const double since = debris->time - world->time;
    motion.position = cz_add_scaled(motion.position, motion.velocity, since);
    motion.rotation =
        cz_quat_multiply(cz_quat_from_vector(cz_scale(motion.spin, since)), motion.rotation);
    return cz_motion_pose(&motion, world->fragments.data[id].rigid.centre);
}

typedef struct watching {
    const cz_world *world;
    bool *standing;
    cz_passing_body *hosts;
} watching;

// Notes where the rigid fragments are, and how they got there.
static void watch_bodies(void *context, int begin, int end) {
    const watching *job = context;
    const cz_world *world = job->world;
    cz_world_debris *debris = world->debris;
    bool *standing = job->standing;
    cz_passing_body *hosts = job->hosts;
    for (int id = begin; id < end; id++) {
        const cz_fragment *fragment = &world->fragments.data[id];
        if (!cz_fragment_is_rigid(fragment)) {
            debris->seen.data[id] = (last_seen){0};
            continue;
        }
        const cz_motion motion = cz_world_motion(world, id);
        const cz_pose pose = cz_world_pose(world, id);
        standing[id] = cz_length_squared(motion.velocity) + cz_length_squared(motion.spin) == 0;
        hosts[id] = (cz_passing_body){.id = id,
                                      .shape = fragment->shape,
                                      .from = pose_before(world, id, motion),
                                      .to = pose,
                                      .motion = motion,
                                      .moves = !standing[id],
                                      .immovable = cz_world_is_immovable(world, id)};
        cz_shape_lend(fragment->shape, &debris->stepping);
        debris->seen.data[id] = (last_seen){true, pose};
    }
}

static cz_air air_at(const void *context, const cz_motion *particle) {
    const cz_world *world = context;
    return (cz_air){world->scene->wind,
                    cz_world_force_at(world, particle->position, particle->velocity)};
}

static void take_step(void *context) {
    cz_world_debris *debris = context;
    cz_surroundings *around = &debris->around;
    for (int id = 0; id < debris->seen.count; id++)
        if (debris->seen.data[id].known)
            cz_push(&around->bodies, around->hosts[id]);
    cz_debris_step(&debris->all, around);
    cz_array_free(&around->bodies);
    free((void *)around->standing);
    free((void *)around->hosts);
}

void cz_world_step_debris(cz_world *world) {
    cz_world_debris *debris = world->debris;
    if (!debris || debris->time >= world->time)
        return;
    bool *standing = cz_new(bool, world->fragments.count);
    cz_passing_body *hosts = cz_new(cz_passing_body, world->fragments.count);
    cz_errand_finish(&debris->stepping);
    debris->around = (cz_surroundings){.time = debris->time,
                                       .duration = world->time - debris->time,
                                       .gravity = world->scene->gravity,
                                       .floor = world->scene->floor,
                                       .standing = standing,
                                       .hosts = hosts,
                                       .air_context = world};
    cz_resize(&debris->seen, world->fragments.count);
    cz_parallel_for(world->fragments.count, BODIES_A_BLOCK, watch_bodies,
                    &(watching){world, standing, hosts});
    debris->time = world->time;
    if (world->scene->forces.count > 0 || cz_length(world->scene->wind) > 0) {
        debris->around.air = air_at; // which reads the world
        take_step(debris);
    } else {
        cz_errand_start(&debris->stepping, take_step, debris);
    }
}

void cz_world_visit_debris(cz_world *world, cz_parcel_visitor *visit, void *context) {
    cz_world_step_debris(world);
    for (int i = 0; world->debris && i < world->debris->all.particles.count; i++) {
        const cz_particle *particle = &all_debris(world)->particles.data[i];
        const double mass = particle->density * CZ_PI / 6 * pow(particle->size, 3);
        const cz_vec3 kick =
            visit(context, &(cz_parcel){particle->body, -1, particle->motion.position,
                                        particle->motion.velocity, mass, particle->size / 2});
        if (cz_length(kick) > 0)
            cz_debris_kick(all_debris(world), i, kick, world->time);
    }
}

// What the break adds to the motion of a chip.
static cz_motion draw_kick(const cz_chip *chip, const cz_shedding *source,
                           const cz_body_state *body, cz_random *random) {
    // However slow the load, a crack sets free the stress that was there.
    const cz_material *material = &body->material;
    const double snap = cz_material_strength(material) / cz_material_splitting(material) /
                        (material->density * cz_material_wave_speed(material));
    const double smallness = pow(source->chip_volume / chip->solid.volume, 1.0 / 6),
                 mean = cz_max(source->speed, snap) * cz_min(THROW * smallness, FASTEST_THROW),
                 speed = mean * cz_min(-log(1 - cz_random_unit(random)), 3);
    const cz_vec3 way = cz_add_scaled(cz_rotate(source->motion.rotation, chip->outward),
                                      cz_random_vector(random), SPRAY);
    const double tumble = cz_min(speed / cbrt(chip->solid.volume) / 2, CZ_FASTEST_TUMBLE);
    return (cz_motion){.velocity = cz_scale(cz_normalize(way), speed),
                       .spin = cz_scale(cz_random_vector(random), tumble)};
}

// Where its centre starts. A piece that lands is a little way into the floor.
static cz_vec3 above_floor(const cz_world *world, const cz_chip *chip, cz_pose pose) {
    cz_vec3 place = cz_pose_apply(pose, chip->solid.centre);
    double lowest = place.y;
    for (int i = 0; i < chip->surface.points.count; i++)
        lowest = cz_min(lowest, cz_pose_apply(pose, chip->surface.points.data[i]).y);
    if (lowest < world->scene->floor)
        place.y += world->scene->floor - lowest;
    return place;
}

cz_motion cz_recoil(const cz_rigid_body *rigid, cz_motion motion, const cz_moments *thrown) {
    const cz_vec3 turn =
        cz_mat3_apply(cz_mat3_inverse(rigid->inertia),
                      cz_rotate(cz_quat_inverse(motion.rotation), thrown->angular_momentum));
    motion.velocity = cz_add_scaled(motion.velocity, thrown->momentum, -1 / rigid->mass);
    motion.spin = cz_sub(motion.spin, cz_rotate(motion.rotation, turn));
    return motion;
}

// It sleeps in its place until its piece goes free. A grain lies hidden under the surface.
static void lodge(cz_world *world, const cz_shedding *source, cz_chip chip, uint64_t seed) {
    const cz_pose pose = cz_motion_pose(&source->motion, source->rigid->centre);
    if (chip.surface.triangles.count == 0) {
        const cz_vec3 inward = cz_sub(source->rigid->centre, chip.solid.centre);
        chip.solid.centre =
            cz_add_scaled(chip.solid.centre, inward,
                          cz_min(1, BURIAL * cbrt(chip.solid.volume) / cz_length(inward)));
    }
    const cz_sample birth = {
        world->time,
        {.position = cz_pose_apply(pose, chip.solid.centre), .rotation = pose.rotation}};
    cz_particle *particle = cz_debris_throw(
        all_debris(world), &chip, (cz_particle_record){.body = source->body, .birth = birth},
        source->parent, &world->bodies.data[source->body].material, seed, world->cache);
    particle->asleep = particle->lodged = true;
    particle->support = world->fragments.count;
}

static void make_ready(cz_world *world) {
    if (!world->debris) {
        world->debris = cz_new(cz_world_debris, 1);
        world->debris->time = world->time;
    }
    cz_world_step_debris(world);
}

void cz_world_launch(cz_world *world, const cz_chip *chip, const cz_launch *launch) {
    make_ready(world);
    const int body = world->fragments.data[launch->parent].body;
    const bool waits = launch->time > world->time;
    cz_sample birth = {cz_world_ending_time(world), launch->motion};
    birth.motion.position =
        above_floor(world, chip, cz_motion_pose(&launch->motion, chip->solid.centre));
    if (waits)
        birth.motion.velocity = birth.motion.spin = cz_v3(0, 0, 0);
    cz_particle *particle = cz_debris_throw(
        all_debris(world), chip, (cz_particle_record){.body = body, .birth = birth}, launch->parent,
        &world->bodies.data[body].material, launch->seed, world->cache);
    particle->asleep = waits;
    particle->due_time = launch->time;
    particle->due_velocity = launch->motion.velocity;
    particle->due_spin = launch->motion.spin;
}

cz_motion cz_world_shed(cz_world *world, const cz_shedding *source, const cz_chip_array *chips) {
    if (chips->count == 0)
        return source->motion;
    cz_moments thrown = {0};
    make_ready(world);
    const cz_body_state *body = &world->bodies.data[source->body];
    const cz_pose pose = cz_motion_pose(&source->motion, source->rigid->centre);
    const cz_hold *hold = &world->fragments.data[source->parent].hold;
    const bool waits = hold->crumbled && hold->path; // for a crumbling front
    cz_random random = cz_random_create(cz_world_seed(world, source->parent),
                                        (uint64_t)world->debris->all.particles.count);
    for (const cz_chip *chip = chips->data; chip < chips->data + chips->count; chip++) {
        if (waits) {
            lodge(world, source, *chip, cz_random_bits(&random));
            continue;
        }
        const cz_vec3 place = cz_pose_apply(pose, chip->solid.centre);
        const cz_motion kick = draw_kick(chip, source, body, &random);
        const cz_motion motion = {
            above_floor(world, chip, pose), pose.rotation,
            cz_add(cz_motion_velocity_at(&source->motion, place), kick.velocity),
            cz_add(source->motion.spin, kick.spin)};
        cz_debris_throw(all_debris(world), chip,
                        (cz_particle_record){.body = source->body, .birth = {world->time, motion}},
                        source->parent, &body->material, cz_random_bits(&random), world->cache);
        if (chip->surface.triangles.count > 0)
            thrown = cz_moments_add(
                thrown, cz_moments_of_point(body->material.density * chip->solid.volume,
                                            cz_sub(place, source->motion.position), kick.velocity));
    }
    return cz_recoil(source->rigid, source->motion, &thrown);
}

void cz_world_measure_debris(const cz_world *world, cz_vec3 ground, cz_frame_report *frame) {
    if (!world->debris)
        return;
    const cz_debris *all = all_debris(world);
    for (int i = 0; i < all->particles.count; i++) {
        const cz_particle *particle = &all->particles.data[i];
        cz_report_point_mass(world, ground, &particle->motion, particle->mass, frame);
    }
}

void cz_world_show_debris(cz_world *world) {
    if (world->debris)
        cz_debris_store(all_debris(world), world->time, world->cache);
}

void cz_world_free_debris(cz_world *world) {
    if (!world->debris)
        return;
    cz_debris_free(all_debris(world));
    cz_array_free(&world->debris->seen);
    free(world->debris);
}

void cz_archive_world_debris(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_world_debris, 344);
    if (!cz_archive_room(archive, &world->debris, 1))
        return;
    cz_archive_debris(archive, all_debris(world));
    cz_archive_value(archive, &world->debris->time);
    cz_archive_array(archive, &world->debris->seen);
}

// Dice do not meet each other. What their jamming does in a real pane is put in by rule: they leave
// in clumps that turn and come apart, and those far from the blow hang on for a moment.
#include "world/dice.h"

#include "material/tempering.h"
#include "math/noise.h"
#include "world/cracked_pane.h"
#include "world/debris.h"

// A larger pane gets larger dice, to bound the memory.
static const double MOST_DICE = 150000;
// In dice: a clump's width grows by this share of its distance from the blow, up to the second.
static const double CLUMP_GROWTH = 0.16, WIDEST_CLUMP = 13;
// As shares of the speed that all the stored energy would give: that of the whole sheet's
// billowing, of a clump against it, and of a die against its clump.
static const double BILLOW = 0.35, CLUMP_BURST = 0.07, DIE_BURST = 0.012;
// A die also strays by this share of the speed that the blow gave it.
static const double SPRAY = 0.12;
// The furthest clump hangs on for about this share of the time of a fall by the pane's size. One
// below the blow has less to hang from. None does that has the third share of that fall's speed.
static const double HANGING = 0.55, HANGING_BELOW = 0.4, TORN_LOOSE = 0.15;
// A die stays in a frame if that holds a point up to this many dice from its centre.
static const double FRINGE = 4;
// Of grit at `debris = 1`: the count over the root of that of the dice, and the largest and the
// smallest over a die's volume.
static const double GRAINS = 10, LARGEST_GRAIN = 1e-2, SMALLEST_GRAIN = 1e-6;

typedef struct clump {
    cz_vec3 seed; // in rest coordinates
    double width, mass;
    cz_motion motion;
    double delay;
} clump;

typedef struct dicing {
    cz_world *world;
    int id, parent;
    const cz_body_state *body;
    cz_cracked_pane pane;
    double spacing, burst_speed;
    cz_random random;
    CZ_ARRAY(clump) clumps;
    int *owners; // by tile: its clump
} dicing;

static double distance_to_clump(const void *clumps, int index, cz_vec3 point) {
    return cz_distance_squared(((const clump *)clumps)[index].seed, point);
}

static void form_clumps(dicing *job) {
    const cz_cracked_pane *pane = &job->pane;
    CZ_ARRAY(cz_box) boxes = {0};
    for (int i = 0; i < pane->count; i++) {
        const cz_vec3 centre = pane->tiles[i].solid.centre;
        const double dice =
            cz_min(1 + CLUMP_GROWTH * cz_distance(centre, pane->blow) / job->spacing, WIDEST_CLUMP);
        if (i > 0 && cz_random_unit(&job->random) * dice * dice > 1)
            continue;
        cz_push(&job->clumps, (clump){.seed = centre, .width = dice * job->spacing});
        cz_push(&boxes, (cz_box){centre, centre});
    }
    cz_bvh tree = cz_bvh_create(boxes.data, boxes.count);
    for (int i = 0; i < pane->count; i++) {
        job->owners[i] = cz_bvh_nearest(&tree, pane->tiles[i].solid.centre, INFINITY,
                                        distance_to_clump, job->clumps.data);
        const cz_handover_piece *die = &pane->pieces[i];
        clump *owner = &job->clumps.data[job->owners[i]];
        owner->mass += die->mass;
        const double share = die->mass > 0 ? die->mass / owner->mass : 0;
        owner->motion.position = cz_lerp(owner->motion.position, die->motion.position, share);
        owner->motion.velocity = cz_lerp(owner->motion.velocity, die->motion.velocity, share);
    }
    cz_bvh_free(&tree);
    cz_array_free(&boxes);
}

// Only a pane that something bears has anything to hang on.
static double delay_of(dicing *job, const clump *one) {
    const cz_vec3 gravity = job->world->scene->gravity,
                  arm = cz_rotate(job->pane.pose.rotation, cz_sub(one->seed, job->pane.blow));
    const double size = job->body->size, fall_speed = sqrt(2 * cz_length(gravity) * size),
                 speed = cz_length(one->motion.velocity),
                 chance = 0.8 + 0.4 * cz_random_unit(&job->random);
    if (!job->world->fragments.data[job->id].hold.fast || !(speed < TORN_LOOSE * fall_speed) ||
        cz_length(job->pane.before.velocity) + cz_length(job->pane.before.spin) > 0)
        return 0;
    const double below = cz_max(0, cz_dot(cz_normalize(arm), cz_normalize(gravity)));
    return HANGING * chance * (1 - (1 - HANGING_BELOW) * below) * 4 * cz_length(arm) / fall_speed *
           (1 - speed / (TORN_LOOSE * fall_speed));
}

// The burst leaves the momentum as it was.
static void burst_clumps(dicing *job) {
    const uint64_t seed = cz_random_bits(&job->random);
    cz_vec3 momentum = {0, 0, 0};
    double mass = 0;
    for (clump *one = job->clumps.data; one < job->clumps.data + job->clumps.count; one++) {
        one->delay = delay_of(job, one);
        const cz_vec3 billow = cz_vector_noise(cz_scale(one->seed, 3 / job->body->size), seed),
                      kick = cz_scale(cz_add_scaled(cz_scale(billow, BILLOW),
                                                    cz_random_vector(&job->random), CLUMP_BURST),
                                      job->burst_speed);
        one->motion.velocity = cz_add(one->motion.velocity, kick);
        one->motion.spin = cz_add_scaled(job->pane.before.spin, cz_random_vector(&job->random),
                                         CLUMP_BURST * job->burst_speed / one->width);
        momentum = cz_add_scaled(momentum, kick, one->mass);
        mass += one->mass;
    }
    for (clump *one = job->clumps.data; one < job->clumps.data + job->clumps.count; one++)
        one->motion.velocity = cz_add_scaled(one->motion.velocity, momentum, -1 / mass);
}

// Until when a frame that stands still keeps the die; 0 if none does.
static double held_until(const dicing *job, cz_vec3 centre) {
    const cz_vec3 stray = cz_vector_noise(cz_scale(centre, 1 / (2 * FRINGE * job->spacing)), 1);
    const cz_vec3 outward = cz_normalize(cz_sub(centre, job->pane.blow));
    int index = cz_constraint_at(job->world, job->id, centre);
    for (double way = 0.5; index < 0 && way < 4 * FRINGE * stray.x; way += 0.5)
        index = cz_constraint_at(job->world, job->id,
                                 cz_add_scaled(centre, outward, way * job->spacing));
    const cz_constraint *constraint = index < 0 ? NULL : &job->body->constraints.data[index];
    return constraint && !cz_constraint_drives(constraint) ? constraint->release : 0;
}

static cz_motion motion_of_die(dicing *job, int index, double looseness) {
    const clump *owner = &job->clumps.data[job->owners[index]];
    cz_motion motion = job->pane.pieces[index].motion;
    const double blown = cz_distance(
        owner->motion.velocity,
        cz_motion_velocity_at(&job->pane.before, cz_add(motion.position, job->pane.origin)));
    const double stray = looseness * (DIE_BURST * job->burst_speed + SPRAY * blown);
    motion.velocity = cz_add_scaled(cz_motion_velocity_at(&owner->motion, motion.position),
                                    cz_random_vector(&job->random), stray);
    motion.spin = cz_add_scaled(owner->motion.spin, cz_random_vector(&job->random),
                                cz_min(stray / job->spacing / 2, CZ_FASTEST_TUMBLE));
    motion.position = cz_add(motion.position, job->pane.origin);
    return motion;
}

// A cell may hold parts of two walls.
static void throw_die(dicing *job, int index) {
    const cz_tile *tile = &job->pane.tiles[index];
    const cz_surface *surface = &tile->surface;
    int *shells = cz_new(int, surface->triangles.count);
    const int count = cz_surface_shells(surface, shells);
    cz_groups groups = cz_groups_create(shells, surface->triangles.count, 1, count);
    const double leaves = cz_max(job->world->time + job->clumps.data[job->owners[index]].delay,
                                 held_until(job, tile->solid.centre));
    for (int i = 0; i < count; i++) {
        cz_chip chip = {.surface = cz_surface_subset(surface, groups.items + groups.start[i],
                                                     groups.start[i + 1] - groups.start[i])};
        chip.solid = cz_surface_mass_properties(&chip.surface);
        cz_motion motion = motion_of_die(job, index, 1);
        motion.position = cz_pose_apply(job->pane.pose, chip.solid.centre);
        if (chip.solid.volume > 0)
            cz_world_launch(
                job->world, &chip,
                &(cz_launch){job->parent, motion, leaves, cz_random_bits(&job->random)});
        cz_surface_free(&chip.surface);
    }
    cz_groups_free(&groups);
    free(shells);
}

// The first tiles are those around the blow, which give the most.
static void throw_grit(dicing *job) {
    for (int i = 0; i < job->body->settings->debris * GRAINS * sqrt(job->pane.count); i++) {
        const int index = (int)(pow(cz_random_unit(&job->random), 3) * job->pane.count);
        const cz_mass_properties *solid = &job->pane.tiles[index].solid;
        if (!(solid->volume > 0))
            continue;
        const cz_chip grain =
            cz_grain_at(solid->centre, cz_v3(0, 1, 0),
                        solid->volume * LARGEST_GRAIN *
                            pow(SMALLEST_GRAIN / LARGEST_GRAIN, cz_random_unit(&job->random)));
        const cz_motion motion = motion_of_die(job, index, 8);
        cz_world_launch(job->world, &grain,
                        &(cz_launch){job->parent, motion, 0, cz_random_bits(&job->random)});
    }
}

void cz_world_dice(cz_world *world, const cz_promoted *promoted, int parent) {
    const int id = promoted->fragment;
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_scene_body *settings = cz_world_body_of(world, id)->settings;
    const double area = fragment->area / 2;
    dicing job = {
        .world = world,
        .id = id,
        .parent = parent,
        .body = cz_world_body_of(world, id),
        .spacing = sqrt(cz_max(1 / cz_dice_density(&settings->material, settings->prestress),
                               area / MOST_DICE)),
        .burst_speed = sqrt(2 * cz_stored_energy(&settings->material, settings->prestress) /
                            settings->material.density),
        .random = cz_random_create(cz_world_cut_options(world, id).seed, 1)};
    job.pane = cz_crack_pane(world, promoted, job.spacing, false);
    job.owners = cz_new(int, job.pane.count);
    form_clumps(&job);
    burst_clumps(&job);
    for (int i = 0; i < job.pane.count; i++)
        throw_die(&job, i);
    throw_grit(&job);
    free(job.owners);
    cz_array_free(&job.clumps);
    cz_cracked_pane_free(&job.pane);
}

#include "debris/debris.h"

#include "base/groups.h"
#include "base/parallel.h"
#include "collide/hull.h"
#include "math/eigen.h"

// A material's restitution is that of large pieces, which crush where they land. A chip is too
// light to, and regains this share of the rest.
static const double CHIP_LIVELINESS = 0.25;
// A kick strays by up to this share on each axis, as a gust does.
static const double KICK_SCATTER = 0.35;
// Of a chip's size: how well its hull is known.
static const double HULL_TOLERANCE = 0.002;
enum { PARTICLES_A_BLOCK = 64, PLAIN_HULL = 16 };

void cz_debris_free(cz_debris *debris) {
    cz_array_free(&debris->particles);
    cz_array_free(&debris->origins);
    cz_array_free(&debris->points);
    cz_piles_free(&debris->piles);
    cz_array_free(&debris->keys);
}

void cz_archive_debris(cz_archive *archive, cz_debris *debris) {
    CZ_ARCHIVES_ALL_OF(cz_debris, 112);
    cz_archive_piles(archive, &debris->piles);
    cz_archive_array(archive, &debris->particles);
    cz_archive_array(archive->lasting, &debris->origins);
    cz_archive_array(archive->lasting, &debris->points);
}

static void add_hull(cz_debris *debris, const cz_chip *chip, cz_particle *particle) {
    const cz_vec3_array *all = &chip->surface.points;
    cz_vec3_array hull = {0};
    if (all->count > PLAIN_HULL)
        hull = cz_hull_points(all->data, all->count, HULL_TOLERANCE * particle->size);
    const cz_vec3_array *kept = hull.count ? &hull : all;
    particle->first_point = debris->points.count;
    particle->point_count = kept->count;
    for (int i = 0; i < kept->count; i++)
        cz_push(&debris->points, cz_sub(kept->data[i], chip->solid.centre));
    cz_array_free(&hull);
}

// On each side of the chip, the face on which its centre lies lowest.
static void find_sides(const cz_debris *debris, const cz_chip *chip, cz_particle *particle) {
    const cz_vec3 *hull = debris->points.data + particle->first_point;
    cz_sym3 spread = {0};
    for (int i = 0; i < particle->point_count; i++)
        spread = cz_sym3_add_outer(spread, hull[i], 1 / cz_square(particle->size));
    const cz_vec3 thinnest = cz_sym3_eigen(spread).vectors[2];
    double depths[] = {INFINITY, INFINITY};
    for (int t = -2; t < chip->surface.triangles.count; t++) {
        const cz_vec3 up = t < 0
                               ? cz_scale(thinnest, 2 * t + 3)
                               : cz_normalize(cz_negate(cz_surface_area_normal(&chip->surface, t)));
        const int side = cz_dot(up, thinnest) > 0;
        const double depth = cz_hull_depth(hull, particle->point_count, up);
        if (depth > 0 && depth < depths[side]) {
            depths[side] = depth;
            particle->sides[side] = up;
        }
    }
    particle->clearance = cz_min(depths[0], depths[1]);
}

cz_particle *cz_debris_throw(cz_debris *debris, const cz_chip *chip, cz_particle_record record,
                             int parent, const cz_material *material, uint64_t seed,
                             cz_cache_writer *cache) {
    record.radius = cbrt(0.75 / CZ_PI * chip->solid.volume);
    const bool is_chip = chip->surface.triangles.count > 0;
    cz_particle particle = {.motion = record.birth.motion,
                            .body = record.body,
                            .mass = is_chip ? material->density * chip->solid.volume : 0,
                            .size = 2 * record.radius,
                            .density = material->density,
                            .friction = cz_max(material->friction, 0.1),
                            .restitution = material->restitution +
                                           CHIP_LIVELINESS * (1 - material->restitution),
                            .clearance = record.radius,
                            .random = cz_random_create(seed, (uint64_t)debris->particles.count),
                            .support = CZ_IN_AIR};
    if (is_chip) {
        add_hull(debris, chip, &particle);
        find_sides(debris, chip, &particle);
    }
    cz_push(&debris->particles, particle);
    cz_push(&debris->origins, record.birth.motion.position);
    const cz_fragment_record shape = {.parent = parent,
                                      .volume = chip->solid.volume,
                                      .centre = chip->solid.centre,
                                      .surface = chip->surface};
    cz_cache_add_particle(cache, &record, is_chip ? &shape : NULL);
    return &debris->particles.data[debris->particles.count - 1];
}

// For a particle that may have fallen asleep or woken, which always gives it a key.
static void update_piles(cz_piles *piles, cz_particle *particle, double floor) {
    const bool piled =
        particle->asleep && particle->support == CZ_ON_FLOOR && particle->point_count > 0;
    if (piled == particle->piled)
        return;
    particle->piled = piled;
    particle->piled_at =
        piled ? cz_sub(particle->motion.position, cz_v3(0, floor, 0)) : particle->piled_at;
    cz_piles_add(piles, particle->piled_at, particle->size, piled ? 1 : -1);
}

void cz_debris_kick(cz_debris *debris, int index, cz_vec3 kick, double time) {
    cz_particle *particle = &debris->particles.data[index];
    particle->motion.velocity =
        cz_add_scaled(cz_add(particle->motion.velocity, kick), cz_random_vector(&particle->random),
                      KICK_SCATTER * cz_length(kick));
    particle->asleep = false;
    particle->support = CZ_IN_AIR;
    update_piles(&debris->piles, particle, 0);
    cz_push(&debris->keys, (cz_particle_key){index, {time, particle->motion}});
}

typedef struct stepping {
    cz_particle *particles;
    const cz_surroundings *around;
} stepping;

static cz_items step_particles(void *context, int begin, int end) {
    const stepping *job = context;
    CZ_ARRAY(cz_particle_key) keys = {0};
    cz_sample_array samples = {0};
    cz_int_array nearby = {0};
    for (int i = begin; i < end; i++) {
        samples.count = 0;
        cz_particle_step(&job->particles[i], job->around, &samples, &nearby);
        for (int k = 0; k < samples.count; k++)
            cz_push(&keys, (cz_particle_key){i, samples.data[k]});
    }
    cz_array_free(&samples);
    cz_array_free(&nearby);
    return (cz_items){keys.data, keys.count};
}

static int compare_bodies(const void *left, const void *right) {
    const cz_passing_body *a = left, *b = right;
    return a->brisk != b->brisk ? b->brisk - a->brisk : a->id - b->id;
}

static void find_brisk(void *context, int begin, int end) {
    cz_passing_body *bodies = context;
    for (cz_passing_body *body = bodies + begin; body < bodies + end; body++) {
        const cz_box bounds = cz_shape_bounds(body->shape);
        body->brisk = cz_may_wake(body, cz_pose_apply(body->to, cz_box_centre(bounds)),
                                  cz_box_diagonal(bounds) / 2);
    }
}

typedef struct placing {
    cz_passing_body *bodies;
    cz_box *boxes;
} placing;

static void place_bodies(void *context, int begin, int end) {
    const placing *job = context;
    for (int i = begin; i < end; i++) {
        cz_passing_body *body = &job->bodies[i];
        body->before = cz_place_shape(body->shape, body->from);
        body->after = cz_place_shape(body->shape, body->to);
        job->boxes[i] =
            cz_box_union(cz_placed_bounds(&body->before), cz_placed_bounds(&body->after));
    }
}

void cz_debris_step(cz_debris *debris, cz_surroundings *around) {
    enum { BODIES_A_BLOCK = 128 };
    cz_parallel_for(around->bodies.count, BODIES_A_BLOCK, find_brisk, around->bodies.data);
    around->brisk_count = 0;
    for (int i = 0; i < around->bodies.count; i++) {
        around->brisk_count += around->bodies.data[i].brisk;
        around->has_scenery |= around->bodies.data[i].immovable;
    }
    cz_sort(around->bodies.data, around->bodies.count, sizeof *around->bodies.data, compare_bodies);
    cz_box *boxes = cz_new(cz_box, around->bodies.count);
    cz_parallel_for(around->bodies.count, BODIES_A_BLOCK, place_bodies,
                    &(placing){around->bodies.data, boxes});
    around->slabs = cz_slabs_create(boxes, around->bodies.count);
    around->piles = &debris->piles;
    around->points = debris->points.data;
    const cz_items keys =
        cz_parallel_list(debris->particles.count, PARTICLES_A_BLOCK, sizeof(cz_particle_key),
                         step_particles, &(stepping){debris->particles.data, around});
    debris->piles.sunk = false;
    for (int i = 0; i < keys.count; i++) {
        const cz_particle_key *key = (const cz_particle_key *)keys.data + i;
        cz_push(&debris->keys, *key);
        update_piles(&debris->piles, &debris->particles.data[key->particle], around->floor);
    }
    free(keys.data);
    cz_slabs_free(&around->slabs);
    free(boxes);
}

void cz_debris_store(cz_debris *debris, double time, cz_cache_writer *cache) {
    int *owners = cz_new(int, debris->keys.count);
    for (int i = 0; i < debris->keys.count; i++)
        owners[i] = debris->keys.data[i].particle;
    cz_groups groups = cz_groups_create(owners, debris->keys.count, 1, debris->particles.count);
    cz_sample_array path = {0};
    for (int i = 0; i < debris->particles.count; i++) {
        const cz_particle *particle = &debris->particles.data[i];
        path.count = 0;
        for (int k = groups.start[i]; k < groups.start[i + 1]; k++)
            cz_push(&path, debris->keys.data[groups.items[k]].sample);
        cz_push(&path, (cz_sample){time, particle->motion});
        cz_cache_add_path(cache, &(cz_particle_path){&path, debris->origins.data[i],
                                                     particle->point_count > 0,
                                                     particle->asleep && path.count == 1});
    }
    cz_array_free(&debris->keys);
    cz_array_free(&path);
    cz_groups_free(&groups);
    free(owners);
}

// x+ = 2 x - x- + a dt^2, and then one pass over each kind of constraint.
#include "cloth/cloth.h"

#include "cloth/constants.h"
#include "cloth/tearing.h"
#include "geom/archive.h"

#include <assert.h>

enum { MOST_HALVINGS = 6 };
// A pinned particle acts this many times heavier. What little it is still moved gives the force.
static const double PIN_WEIGHT = 1e4;
// A pin that moves less than this many cells in a step stands still.
static const double ROUNDING = 1e-9;

typedef struct cz_held {
    int particle, pin;
    cz_vec3 place, move; // where it must be, and how that changes in a step
} cz_held;

// Changes the step and keeps the velocities.
static void set_step(cz_cloth *cloth, double step) {
    cz_particles *particles = &cloth->particles;
    if (fabs(step - particles->step) < 1e-6 * step)
        return;
    for (int i = 0; i < particles->now.count; i++)
        particles->states.data[i].previous = cz_add_scaled(
            particles->now.data[i].position, cz_particle_velocity(particles, i), -step);
    cz_cloth_constraints_change_step(&cloth->constraints, step / particles->step);
    particles->step = step;
    cloth->tuned = false;
}

// One pass carries a pull one cell along, so a wave of stretch may go no farther in a step.
static double wave_speed(const cz_fabric *fabric, double speed) {
    return cz_max(sqrt(fabric->stiffness / fabric->area_density), CZ_CLOTH_BRISK_SPEED + speed);
}

// Times the side of a cell. A hinge between square cells corrects the share
// 16 rigidity step^2 / (area density cell^4) of its angle.
static double ripple_speed(const cz_fabric *fabric) {
    return sqrt(16 * fabric->rigidity / (CZ_CLOTH_HARDEST_HINGE * fabric->area_density));
}

double cz_cloth_finest_cell(const cz_fabric *fabric) {
    return ripple_speed(fabric) / (CZ_CLOTH_STIFF_COST * wave_speed(fabric, 0));
}

int cz_cloth_add(cz_cloth *cloth, const cz_surface *surface, const cz_fabric *fabric,
                 const cz_motion *motion) {
    cz_particles *particles = &cloth->particles;
    assert(surface->triangles.count > 0 && fabric->area_density > 0 && fabric->stiffness > 0);
    const int index = particles->fabrics.count;
    const double spacing = sqrt(2 * cz_surface_area(surface) / surface->triangles.count);
    const double wave = wave_speed(fabric, cz_length(motion->velocity));
    const double speed = cz_clamp(ripple_speed(fabric) / spacing, wave, CZ_CLOTH_STIFF_COST * wave);
    const double step = cloth->interval / ceil(cloth->interval * speed / spacing);
    particles->spacing = index ? cz_min(particles->spacing, spacing) : spacing;
    cloth->longest_step = index ? cz_min(cloth->longest_step, step) : step;
    set_step(cloth, cloth->longest_step);
    const double size = cz_box_longest_side(cz_surface_bounds(surface));
    cloth->rest.size = index ? cz_min(cloth->rest.size, size) : size;
    cloth->rest.gravity = cz_length(cloth->gravity);

    cz_push(&particles->fabrics, *fabric);
    cz_push(&cloth->peak_shares, 0);
    cz_surface_append(&particles->rest,
                      &(cz_surface){.points = surface->points, .triangles = surface->triangles});
    for (int i = 0; i < surface->points.count; i++) {
        const cz_vec3 point = surface->points.data[i];
        const cz_vec3 previous =
            cz_add_scaled(point, cz_motion_velocity_at(motion, point), -particles->step);
        cz_push(&particles->now, (cz_particle){.position = point});
        cz_push(&particles->states, (cz_particle_state){.previous = previous, .fabric = index});
    }
    cz_cloth_constraints_build(&cloth->constraints, particles);
    cloth->tuned = false;
    return index;
}

void cz_cloth_free(cz_cloth *cloth) {
    cz_surface_free(&cloth->particles.rest);
    cz_array_free(&cloth->particles.now);
    cz_array_free(&cloth->particles.states);
    cz_array_free(&cloth->particles.fabrics);
    cz_array_free(&cloth->pins);
    cz_array_free(&cloth->peak_shares);
    cz_array_free(&cloth->held);
    cz_array_free(&cloth->rest.seen);
    cz_cloth_constraints_free(&cloth->constraints);
    cz_self_collision_free(&cloth->self_collision);
    cz_cloth_contacts_free(&cloth->contacts);
}

static void archive_particles(cz_archive *archive, cz_particles *particles) {
    CZ_ARCHIVES_ALL_OF(cz_particles, 136);
    cz_archive_surface(archive->lasting, &particles->rest);
    cz_archive_array(archive, &particles->now);
    cz_archive_array(archive, &particles->states);
    cz_archive_array(archive, &particles->fabrics);
    cz_archive_value(archive, &particles->step);
    cz_archive_value(archive, &particles->spacing);
}

void cz_archive_cloth(cz_archive *archive, cz_cloth *cloth) {
    CZ_ARCHIVES_ALL_OF(cz_cloth, 528);
    cz_archive_value(archive, &cloth->gravity);
    cz_archive_value(archive, &cloth->air);
    cz_archive_value(archive, &cloth->interval);
    archive_particles(archive, &cloth->particles);
    cz_archive_length(archive, &cloth->pins);
    for (int i = 0; i < cloth->pins.count; i++)
        cz_archive_without(archive, &cloth->pins.data[i], zone.mesh);
    cz_archive_array(archive, &cloth->peak_shares);
    cz_archive_value(archive, &cloth->time);
    cz_archive_cloth_constraints(archive, &cloth->constraints);
    cz_archive_self_collision(archive, &cloth->self_collision);
    cz_archive_cloth_contacts(archive, &cloth->contacts);
    cz_archive_without(archive, &cloth->rest, seen);
    cz_archive_array(archive, &cloth->rest.seen);
    cz_archive_array(archive, &cloth->held);
    cz_archive_value(archive, &cloth->longest_step);
    cz_archive_value(archive, &cloth->strongest_push);
    cz_archive_value(archive, &cloth->halvings);
    cz_archive_value(archive, &cloth->steps);
    cz_archive_value(archive, &cloth->tuned);
}

cz_box cz_cloth_reach(const cz_cloth *cloth) {
    const cz_particles *particles = &cloth->particles;
    cz_box box = CZ_BOX_EMPTY;
    double radius = 0;
    for (int i = 0; i < particles->now.count; i++) {
        const cz_vec3 position = particles->now.data[i].position;
        box = cz_box_include(cz_box_include(box, position),
                             cz_add_scaled(position, cz_particle_move(particles, i),
                                           cloth->interval / particles->step));
        radius = cz_max(radius, particles->states.data[i].radius);
    }
    return cz_box_grow(box, radius + particles->spacing);
}

// Of the particles that can come near the obstacle within `duration`.
static double fastest_approach(const cz_particles *particles, const cz_obstacle *obstacle,
                               double duration) {
    const cz_pose back = cz_pose_inverse(cz_motion_pose(&obstacle->motion, obstacle->centre));
    const cz_mat3 turn_back = cz_quat_to_mat3(back.rotation);
    const cz_box bounds = cz_box_grow(cz_shape_bounds(obstacle->shape), particles->spacing);
    double fastest = 0;
    for (int i = 0; i < particles->now.count; i++) {
        const cz_vec3 position = particles->now.data[i].position;
        const double squared = cz_distance_squared(
            cz_particle_velocity(particles, i), cz_motion_velocity_at(&obstacle->motion, position));
        if (squared > fastest &&
            cz_box_distance_squared(bounds,
                                    cz_add(cz_mat3_apply(turn_back, position), back.translation)) <
                squared * cz_square(duration))
            fastest = squared;
    }
    return sqrt(fastest);
}

double cz_cloth_plan(const cz_cloth *cloth, const cz_surroundings *around, double longest) {
    longest /= ceil(longest / (CZ_CLOTH_MOST_STEPS * cloth->longest_step));
    double speed = 0, body_speed = 0;
    for (int i = 0; i < around->obstacle_count; i++) {
        const cz_obstacle *obstacle = &around->obstacles[i];
        const double approach =
            obstacle->shape ? fastest_approach(&cloth->particles, obstacle, longest) : 0;
        speed = cz_max(speed, approach);
        body_speed = cz_max(body_speed, cz_min(approach, cz_length(obstacle->motion.velocity)));
    }
    // Bodies are looked at again before any particle can have moved a cell against one.
    const double travel = cloth->particles.spacing;
    for (int i = 0; i < around->solid_count; i++) {
        const cz_box velocities = around->solids[i]->velocities;
        body_speed = cz_max(body_speed,
                            cz_length(cz_box_centre(velocities)) + cz_box_diagonal(velocities) / 2);
    }
    const double wanted = cz_min(travel / speed, CZ_CLOTH_GENTLE_KICK / cloth->strongest_push);
    if (around->solid_count == 0 && longest <= wanted)
        return longest;
    // Whole steps, since the cloth would twitch at each change of their length. The nodes of a
    // solid do not feel each other within an advance, so it takes its turn after every step.
    const double step = ldexp(cloth->longest_step, -cloth->halvings),
                 steps = around->solid_count > 0 ? 0 : floor(wanted / step);
    const double duration = steps >= 1 ? steps * step : cz_min(step, travel / body_speed);
    return duration < 0.99 * longest ? duration : longest;
}

// Where two pins hold one axis of a particle, the later wins.
static void take_hold(cz_cloth *cloth, int steps) {
    cz_particles *particles = &cloth->particles;
    const int before = cloth->held.count;
    for (int i = 0; i < before; i++) {
        const int particle = cloth->held.data[i].particle;
        particles->now.data[particle].inverse_mass = 1 / particles->states.data[particle].mass;
    }
    cloth->held.count = 0;
    for (int index = 0; index < cloth->pins.count; index++) {
        cz_pin *pin = &cloth->pins.data[index];
        pin->impulse = pin->angular_impulse = cz_v3(0, 0, 0);
        for (int i = 0; cz_length_squared(pin->axes) > 0 && i < particles->now.count; i++) {
            const cz_vec3 start = particles->rest.points.data[i];
            if (particles->states.data[i].fabric != pin->fabric ||
                !cz_zone_contains(&pin->zone, start))
                continue;
            cz_particle *particle = &particles->now.data[i];
            const cz_vec3 way = cz_sub(cz_pose_apply(pin->pose, start), particle->position);
            cz_push(&cloth->held,
                    (cz_held){i, index, particle->position, cz_scale(way, 1.0 / steps)});
            if (cz_length_squared(pin->axes) == 3)
                particle->inverse_mass = 1 / (PIN_WEIGHT * particles->states.data[i].mass);
        }
    }
    cloth->tuned &= cloth->held.count == before;
}

// Puts the held particles in their places, as if they had the masses of their own or, after the
// constraints, those that the constraints saw.
static void hold(cz_cloth *cloth, bool constrained) {
    cz_particles *particles = &cloth->particles;
    for (int i = 0; i < cloth->held.count; i++) {
        cz_held *held = &cloth->held.data[i];
        cz_pin *pin = &cloth->pins.data[held->pin];
        cz_particle *particle = &particles->now.data[held->particle];
        if (!constrained)
            held->place = cz_add(held->place, held->move);
        const cz_vec3 change = cz_multiply(cz_sub(held->place, particle->position), pin->axes);
        const double mass =
            constrained ? 1 / particle->inverse_mass : particles->states.data[held->particle].mass;
        const cz_vec3 impulse = cz_scale(change, mass / particles->step);
        particle->position = cz_add(particle->position, change);
        pin->impulse = cz_add(pin->impulse, impulse);
        pin->angular_impulse = cz_add(pin->angular_impulse, cz_cross(particle->position, impulse));
    }
}

static void integrate(cz_particles *particles) {
    for (int i = 0; i < particles->now.count; i++) {
        cz_particle_state *state = &particles->states.data[i];
        const cz_vec3 position = particles->now.data[i].position;
        particles->now.data[i].position =
            cz_add(position, cz_add(cz_sub(position, state->previous), state->kick));
        state->previous = position;
    }
}

static void take_step(cz_cloth *cloth, const cz_surroundings *around) {
    cz_particles *particles = &cloth->particles;
    integrate(particles);
    hold(cloth, false);
    cz_cloth_constraints_relax(&cloth->constraints, particles, cloth->steps++,
                               cloth->halvings == 0);
    cz_self_collision_separate(&cloth->self_collision, particles);
    hold(cloth, true);
    cz_cloth_contacts_collide(&cloth->contacts, particles, around);
    // A pin wins over a body or the floor that it lies in.
    for (int i = 0; i < cloth->held.count; i++) {
        const cz_held *held = &cloth->held.data[i];
        cz_vec3 *position = &particles->now.data[held->particle].position;
        *position = cz_add(*position, cz_multiply(cz_sub(held->place, *position),
                                                  cloth->pins.data[held->pin].axes));
    }
}

// By the wind, a pin that moves or lets go, or a tear.
static bool is_stirred(const cz_cloth *cloth) {
    bool stirred = !cloth->tuned || cz_length(cloth->air.wind) > 0;
    for (int i = 0; i < cloth->held.count; i++) {
        const cz_held *held = &cloth->held.data[i];
        stirred |= cz_length(cz_multiply(held->move, cloth->pins.data[held->pin].axes)) >
                   ROUNDING * cloth->particles.spacing;
    }
    return stirred;
}

static bool can_tear(const cz_particles *particles) {
    for (int i = 0; i < particles->fabrics.count; i++)
        if (isfinite(particles->fabrics.data[i].tear_strain))
            return true;
    return false;
}

// A free body would soon be faster than what one advance gives it.
static double strongest_push(const cz_surroundings *around, double duration) {
    double strongest = 0;
    for (int i = 0; i < around->obstacle_count; i++) {
        const cz_obstacle *one = &around->obstacles[i];
        const cz_vec3 kick = cz_scale(one->impulse, one->inverse_mass);
        if (cz_distance(one->motion.velocity, kick) < cz_length(kick))
            strongest = cz_max(strongest, cz_length(kick) / duration);
    }
    return strongest;
}

bool cz_cloth_advance(cz_cloth *cloth, const cz_surroundings *around, double duration) {
    assert(duration > 0);
    cz_particles *particles = &cloth->particles;
    const double excess = cz_cloth_constraints_find_taut(&cloth->constraints, particles);
    cloth->halvings += (excess > CZ_CLOTH_OVERLOADED && cloth->halvings < MOST_HALVINGS) -
                       (excess < CZ_CLOTH_OVERLOADED / 8 && cloth->halvings > 0);
    const int steps =
        (int)cz_max(1, ceil(ldexp(duration / cloth->longest_step, cloth->halvings) - 1e-3));
    set_step(cloth, duration / steps);
    take_hold(cloth, steps);
    cloth->time += duration;
    cloth->contacts.list.count = 0;
    if (cz_rest_watch(&cloth->rest, particles, around, is_stirred(cloth), duration))
        return true;
    if (!cloth->tuned)
        cz_cloth_constraints_tune(&cloth->constraints, particles);
    cloth->tuned = true;
    cz_air_blow(&cloth->air, particles, cloth->gravity, cloth->time - duration / 2, duration);
    cz_cloth_contacts_find(&cloth->contacts, particles, around, duration);
    for (int step = 0; step < steps; step++) {
        if (step % CZ_CLOTH_BATCH == 0)
            cz_self_collision_update(&cloth->self_collision, particles, CZ_CLOTH_BATCH);
        if (cloth->steps % CZ_CLOTH_BATCH == 0)
            cz_cloth_constraints_damp(&cloth->constraints, particles);
        take_step(cloth, around);
    }
    cloth->strongest_push = strongest_push(around, duration);
    if (can_tear(particles) && cz_tear(particles, &cloth->constraints, cloth->peak_shares.data)) {
        cz_cloth_constraints_build(&cloth->constraints, particles);
        cloth->tuned = false;
    }
    for (int i = 0; i < particles->now.count; i++)
        if (!cz_is_finite(particles->now.data[i].position))
            return false;
    return true;
}

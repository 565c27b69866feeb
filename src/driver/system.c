#include "driver/system.h"

#include "contact/crushing.h"
#include "contact/overlaps.h"
#include "fem/single.h"
#include "fem/time_step.h"
#include "fracture/checkpoint.h"
#include "fracture/slow_break.h"

enum { STEPS_PER_BATCH = 4 };
// A batch has blown up if a node moves this share of an edge in a step, against the rest of its
// solid. At the stable step, that is faster than sound.
static const double WILDEST_STEP = 0.4;
// In edges: how far an obstacle may be put from where it was stepped to, and keep its contacts.
static const double LONGEST_JUMP = 0.002;
// A halved step is doubled again after FIRST_PATIENCE batches, and after twice as many each time.
enum { MOST_HALVINGS = 6, FIRST_PATIENCE = 32 };

typedef struct system_member {
    cz_solid *solid;
    cz_obstacles contacts;
    cz_checkpoint checkpoint;
} system_member;

struct cz_system {
    int count;
    system_member *members;
    cz_boundary *boundaries; // by member
    cz_overlaps *overlaps;
    cz_vec3 gravity;
    bool brief;

    cz_obstacle *obstacles;
    int obstacle_count;
    CZ_ARRAY(cz_obstacle) saved_obstacles;
    cz_obstacle_links links; // borrowed; only a brief system has any

    int halvings, culprit;
    int64_t patience, good_batches;
};

static cz_system *create(cz_solid *const *solids, int count, cz_vec3 gravity, bool brief) {
    cz_system *system = cz_new(cz_system, 1);
    *system = (cz_system){.count = count,
                          .members = cz_new(system_member, count),
                          .boundaries = cz_new(cz_boundary, count),
                          .gravity = gravity,
                          .brief = brief,
                          .patience = FIRST_PATIENCE};
    for (int i = 0; i < count; i++) {
        system->boundaries[i] = cz_boundary_create(solids[i]);
        system->members[i] = (system_member){
            .solid = solids[i], .contacts = cz_obstacles_create(&system->boundaries[i], gravity)};
    }
    system->overlaps = cz_overlaps_create(system->boundaries, count, !brief, gravity);
    return system;
}

cz_system *cz_system_create(cz_solid *const *solids, int count, cz_vec3 gravity) {
    return create(solids, count, gravity, false);
}

cz_system *cz_system_create_brief(cz_solid *const *solids, int count, cz_obstacle_links links) {
    cz_system *system = create(solids, count, cz_v3(0, 0, 0), true);
    system->links = links;
    for (int i = 0; i < count; i++)
        cz_single_begin(&solids[i]->body);
    if (count > 1)
        cz_overlaps_close_gap(system->overlaps);
    return system;
}

void cz_system_destroy(cz_system *system) {
    cz_overlaps_destroy(system->overlaps);
    for (int i = 0; i < system->count; i++) {
        if (system->brief)
            cz_single_end(&system->members[i].solid->body);
        cz_obstacles_free(&system->members[i].contacts);
        cz_checkpoint_free(&system->members[i].checkpoint);
        cz_boundary_free(&system->boundaries[i]);
    }
    cz_array_free(&system->saved_obstacles);
    free(system->boundaries);
    free(system->members);
    free(system);
}

// What is saved for taking a batch back is saved anew in the next.
void cz_archive_system(cz_archive *archive, cz_system **system, cz_solid *const *solids,
                       cz_obstacle *obstacles) {
    CZ_ARCHIVES_ALL_OF(cz_system, 136);
    CZ_ARCHIVES_ALL_OF(system_member, 152);
    if (!cz_archive_room(archive, system, 1))
        return;
    cz_system *all = *system;
    cz_archive_value(archive, &all->count);
    if (archive->restoring) {
        all->members = cz_new(system_member, all->count);
        all->boundaries = cz_new(cz_boundary, all->count);
        all->obstacles = obstacles;
        for (int i = 0; i < all->count; i++)
            all->members[i] =
                (system_member){.solid = solids[i],
                                .contacts = {.boundary = &all->boundaries[i], .list = obstacles}};
    }
    for (int i = 0; i < all->count; i++) {
        cz_archive_boundary(archive, &all->boundaries[i], solids[i]);
        cz_archive_obstacles(archive, &all->members[i].contacts);
    }
    cz_archive_overlaps(archive, &all->overlaps, all->boundaries);
    cz_archive_value(archive, &all->gravity);
    cz_archive_value(archive, &all->brief);
    cz_archive_value(archive, &all->obstacle_count);
    cz_archive_value(archive, &all->halvings);
    cz_archive_value(archive, &all->culprit);
    cz_archive_value(archive, &all->patience);
    cz_archive_value(archive, &all->good_batches);
}

void cz_system_set_obstacles(cz_system *system, cz_obstacle *obstacles, int count, bool struck) {
    system->obstacles = obstacles;
    system->obstacle_count = count;
    for (int i = 0; i < system->count; i++)
        cz_obstacles_set(&system->members[i].contacts, obstacles, count, struck && i == 0);
}

bool cz_system_update_obstacles(cz_system *system, const cz_obstacle *obstacles) {
    double edge = INFINITY;
    for (int i = 0; i < system->count; i++)
        edge = cz_min(edge, system->boundaries[i].edge);
    for (int i = 0; i < system->obstacle_count; i++) {
        const cz_motion *old = &system->obstacles[i].motion, *now = &obstacles[i].motion;
        const double size =
            obstacles[i].shape ? cz_box_diagonal(cz_shape_bounds(obstacles[i].shape)) : 0;
        const double turn =
            2 * cz_length(cz_quat_multiply(now->rotation, cz_quat_inverse(old->rotation)).v);
        if (cz_distance(old->position, now->position) + turn * size > LONGEST_JUMP * edge)
            return false;
    }
    for (int i = 0; i < system->obstacle_count; i++)
        system->obstacles[i] = obstacles[i];
    return true;
}

double cz_system_approach_time(const cz_system *system, double longest) {
    for (int i = 0; i < system->count; i++)
        longest = cz_obstacles_longest_batch(&system->members[i].contacts, longest);
    return longest;
}

// The curves of a shell run at the scale of its gauge, so finer tets need no more tests for
// failure.
static int steps_per_batch(const cz_system *system) {
    double fineness = INFINITY;
    for (int i = 0; i < system->count; i++) {
        const cz_solid *solid = system->members[i].solid;
        fineness = cz_min(fineness, solid->failure.curves ? solid->body.field.fineness : 1);
    }
    return (int)(STEPS_PER_BATCH * fineness);
}

double cz_system_batch(const cz_system *system) {
    double batch = INFINITY;
    for (int i = 0; i < system->count; i++) {
        const system_member *member = &system->members[i];
        const double stable = steps_per_batch(system) * cz_fem_stable_step(&member->solid->body);
        batch = cz_min(cz_obstacles_longest_batch(&member->contacts, stable), batch);
    }
    return ldexp(batch, -system->halvings);
}

cz_boundary *cz_system_boundaries(cz_system *system) {
    return system->boundaries;
}

int cz_system_culprit(const cz_system *system) {
    return system->culprit;
}

static void move_obstacles(cz_system *system, double step) {
    for (int i = 0; i < system->obstacle_count; i++) {
        cz_motion *motion = &system->obstacles[i].motion;
        if (system->obstacles[i].inverse_mass > 0)
            motion->velocity = cz_add_scaled(motion->velocity, system->gravity, step);
        motion->position = cz_add_scaled(motion->position, motion->velocity, step);
        motion->rotation =
            cz_quat_multiply(cz_quat_from_vector(cz_scale(motion->spin, step)), motion->rotation);
    }
}

// The obstacles have the last word, since nothing may be pushed through the floor.
static void take_step(cz_system *system, double time, double step, bool measure) {
    for (int i = 0; i < system->count; i++) {
        cz_solid *solid = system->members[i].solid;
        solid->body.time_step = step;
        cz_solid_step(solid, cz_scale(system->gravity, 1 / solid->mass_scale), time, measure);
        if (system->brief || !solid->body.large)
            cz_cracks_collide(&solid->cracks);
        cz_crushing_begin(&system->boundaries[i]);
        cz_cracks_hold(&solid->cracks);
    }
    move_obstacles(system, step);
    cz_obstacle_links_collide(&system->links, system->obstacles, step);
    cz_overlaps_collide(system->overlaps);
    for (int i = 0; i < system->count; i++)
        cz_obstacles_collide(&system->members[i].contacts);
}

static void save(cz_system *system) {
    for (int i = 0; i < system->count; i++)
        cz_checkpoint_save(&system->members[i].checkpoint, system->members[i].solid);
    system->saved_obstacles.count = 0;
    for (int i = 0; i < system->obstacle_count; i++)
        cz_push(&system->saved_obstacles, system->obstacles[i]);
}

static void restore(cz_system *system) {
    for (int i = 0; i < system->obstacle_count; i++)
        system->obstacles[i] = system->saved_obstacles.data[i];
    for (int i = 0; i < system->count; i++) {
        cz_checkpoint_restore(&system->members[i].checkpoint, system->members[i].solid);
        cz_boundary_measure(&system->boundaries[i]);
        cz_obstacles_forget(&system->members[i].contacts);
    }
}

// A solid that blows up can take another with it, so the wildest is blamed.
static bool is_sound(cz_system *system, double step) {
    double wildest = WILDEST_STEP;
    for (int i = 0; i < system->count; i++) {
        cz_boundary *boundary = &system->boundaries[i];
        const double wildness =
            cz_boundary_measure(boundary)
                ? step * cz_box_diagonal(boundary->velocities) / 2 / boundary->edge
                : INFINITY;
        if (wildness > wildest) {
            wildest = wildness;
            system->culprit = i;
        }
    }
    return wildest == WILDEST_STEP;
}

// Nothing cracks unless the steps were sound, so that they can be taken back.
static bool try_batch(cz_system *system, double time, double duration) {
    cz_overlaps_prepare(system->overlaps, duration);
    for (int i = 0; i < system->count; i++)
        cz_obstacles_prepare(&system->members[i].contacts, duration);
    save(system);
    const int steps = steps_per_batch(system);
    const double step = duration / steps;
    for (int k = 1; k <= steps; k++)
        take_step(system, time + k * step, step, k == steps);
    if (!is_sound(system, step)) {
        restore(system);
        return false;
    }
    for (int i = 0; i < system->count; i++) {
        const cz_crushed_spot *crushed = &system->boundaries[i].crushed;
        if (crushed->force > 0)
            cz_failure_crush(&system->members[i].solid->failure, crushed->node, crushed->tet,
                             crushed->force);
        cz_solid_crack(system->members[i].solid, time + duration);
        cz_boundary_follow_cracks(&system->boundaries[i]);
    }
    return true;
}

static void note_good_batch(cz_system *system) {
    if (system->halvings > 0 && ++system->good_batches >= system->patience) {
        system->halvings--;
        system->good_batches = 0;
        system->patience *= 2;
    }
}

bool cz_system_advance(cz_system *system, double time, double duration, cz_task *task) {
    for (int i = 0; !system->brief && i < system->count; i++)
        if (!system->members[i].solid->body.large)
            cz_cracks_turn_pairs(&system->members[i].solid->cracks);
    for (double left = duration; left > 0;) {
        const double batch = left / cz_max(1, ceil(left / cz_system_batch(system) - 1e-9));
        if (batch > 0 && try_batch(system, time + duration - left, batch)) {
            left -= batch;
            note_good_batch(system);
        } else if (system->halvings < MOST_HALVINGS) {
            system->halvings++;
            system->good_batches = 0;
        } else {
            return cz_fail(task, CZ_DIVERGED,
                           "the simulation diverged, even at 1/%d of its time step; lower the "
                           "speeds and loads, or raise the material's stiffness",
                           1 << MOST_HALVINGS);
        }
    }
    return true;
}

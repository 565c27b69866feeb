#include "step/soft_blows.h"

#include "assembly/structures.h"
#include "scene/direction.h"
#include "step/deformables.h"
#include "step/lasting_loads.h"
#include "step/promotion.h"
#include "world/strain.h"

// A blow is measured if its bound passes this share of the strength, and again when its force has
// grown by this factor.
static const double LEAST_MEASURED = 0.02, MEASURED_GROWTH = 1.25;

bool cz_world_feels_soft_blows(const cz_world *world, int id) {
    return id != CZ_FLOOR && cz_fragment_is_rigid(&world->fragments.data[id]) &&
           cz_body_is_brittle(cz_world_body_of(world, id)->settings) &&
           cz_world_may_split(world, id) && cz_assembly_of(world, id) < 0;
}

// A force that breaks the fragment passes the bound early in its rise. Any other is solved
// statically as it stops rising.
static bool judge(cz_world *world, int id, cz_task *task) {
    cz_fragment *fragment = &world->fragments.data[id];
    cz_soft_blow *blow = &fragment->soft_blow;
    const double force = cz_length(blow->force),
                 bound = force * fragment->stress_per_force / cz_world_strength(world, id);
    if (force > fragment->cooldown.force && 2 * bound > cz_strain_reserve(fragment))
        return cz_world_start_deforming(
            world, id, &(cz_deform_cause){.force = force, .least_time = blow->duration}, task);
    if (force <= blow->last_force && force > MEASURED_GROWTH * blow->measured_force &&
        force > fragment->cooldown.force && cz_world_is_measured(world, id) &&
        cz_rigid_has_bearings(world->rigid) &&
        bound >
            cz_max(LEAST_MEASURED, world->report->bodies.data[fragment->body].peak_stress_ratio)) {
        blow->measured_force = force;
        cz_world_measure_load(world, id);
    }
    blow->last_force = force;
    return true;
}

bool cz_world_judge_soft_blows(cz_world *world, cz_task *task) {
    for (int id = 0; (world->deforming || world->laminates) && id < world->fragments.count; id++) {
        if (world->fragments.data[id].soft_blow.duration == 0)
            continue;
        world->report->bodies.data[world->fragments.data[id].body].pressed = true;
        if (cz_world_feels_soft_blows(world, id) && !judge(world, id, task))
            return false;
        cz_soft_blow *blow = &world->fragments.data[id].soft_blow;
        *blow =
            (cz_soft_blow){.last_force = blow->last_force, .measured_force = blow->measured_force};
    }
    return true;
}

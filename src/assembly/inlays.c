// What is drawn in a structure without being simulated: its bars and its mortar.
#include "assembly/structures.h"

#include "base/parallel.h"

// A brick that has come loose sheds its mortar at this speed in m/s, which hides the change.
static const double SHEDDING_SPEED = 0.5;

void cz_add_mantle(cz_surface *surface, int first, int rings, int sides) {
    const int last = first + (rings - 1) * sides;
    for (int point = first; point < last; point++) {
        const int next = point + ((point - first) % sides == sides - 1 ? 1 - sides : 1);
        cz_push(&surface->triangles, (cz_triangle){{point, next, next + sides}});
        cz_push(&surface->triangles, (cz_triangle){{point, next + sides, point + sides}});
    }
    for (int k = 2; k < sides; k++) {
        cz_push(&surface->triangles, (cz_triangle){{first, first + k, first + k - 1}});
        cz_push(&surface->triangles, (cz_triangle){{last, last + k - 1, last + k}});
    }
}

// The world's fragment only keeps its id from being used again.
bool cz_add_inlay(cz_world *world, cz_inlay inlay, const cz_surface *surface, cz_task *task) {
    cz_fragment_record record = {.id = world->fragments.count,
                                 .body = inlay.record,
                                 .parent = -1,
                                 .birth_time = world->time,
                                 .volume = cz_surface_volume(surface),
                                 .surface = *surface};
    if (inlay.carrier >= 0) {
        inlay.motion = cz_world_motion(world, inlay.carrier);
        record.centre = world->fragments.data[inlay.carrier].rigid.centre;
    }
    inlay.id = record.id;
    cz_push(&world->fragments, (cz_fragment){.body = inlay.body, .rigid_id = CZ_NOT_RIGID});
    cz_push(&world->structures->inlays, inlay);
    if (!cz_cache_add_fragment(world->cache, &record, task))
        return false;
    if (inlay.carrier >= 0 && world->time > 0) // this sample's motions have been stored
        cz_cache_add_motion(world->cache, inlay.id, world->time, &inlay.motion);
    return true;
}

static bool is_lost(const cz_world *world, const cz_inlay *inlay) {
    return world->structures->members.data[inlay->carrier].nodes.count == 0 &&
           (!cz_fragment_is_rigid(&world->fragments.data[inlay->carrier]) ||
            cz_length(inlay->motion.velocity) > SHEDDING_SPEED);
}

static cz_items carry_and_list_lost(void *context, int begin, int end) {
    const cz_world *world = context;
    cz_int_array lost = {0};
    for (int i = begin; i < end; i++) {
        cz_inlay *inlay = &world->structures->inlays.data[i];
        if (inlay->carrier < 0)
            continue;
        if (cz_fragment_is_rigid(&world->fragments.data[inlay->carrier]))
            inlay->motion = cz_world_motion(world, inlay->carrier);
        cz_cache_add_motion(world->cache, inlay->id, world->time, &inlay->motion);
        if (is_lost(world, inlay) && world->time > 0)
            cz_push(&lost, i);
    }
    return (cz_items){lost.data, lost.count};
}

void cz_world_carry_inlays(cz_world *world) {
    enum { INLAYS_A_BLOCK = 512 };
    cz_structures *all = world->structures;
    if (!all)
        return;
    cz_int_array lost = {0};
    cz_parallel_fill(&lost, all->inlays.count, INLAYS_A_BLOCK, carry_and_list_lost, world);
    for (int i = 0; i < lost.count; i++) {
        cz_inlay *inlay = &all->inlays.data[lost.data[i]];
        cz_cache_merge_fragment(world->cache, inlay->id, world->time);
        inlay->carrier = -1;
    }
    cz_array_free(&lost);
}

// What is drawn in a structure without being simulated: its bars and its mortar.
#include "assembly/structures.h"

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

void cz_world_carry_inlays(cz_world *world) {
    cz_structures *all = world->structures;
    for (int i = 0; all && i < all->inlays.count; i++) {
        cz_inlay *inlay = &all->inlays.data[i];
        if (inlay->carrier < 0)
            continue;
        if (cz_fragment_is_rigid(&world->fragments.data[inlay->carrier]))
            inlay->motion = cz_world_motion(world, inlay->carrier);
        cz_cache_add_motion(world->cache, inlay->id, world->time, &inlay->motion);
        if (is_lost(world, inlay) && world->time > 0) {
            cz_cache_merge_fragment(world->cache, inlay->id, world->time);
            inlay->carrier = -1;
        }
    }
}

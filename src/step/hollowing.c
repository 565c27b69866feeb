#include "step/hollowing.h"

#include "debris/crater.h"
#include "direct/cue.h"
#include "step/impact.h"
#include "world/debris.h"
#include "world/hairlines.h"

// The share of the blow's energy that the debris leaves with.
static const double EJECTA_SHARE = 0.01;
// Ejecta are thrown as chips are in a break whose large ones have this many times the crater's
// volume.
static const double EJECTA_SCALE = 30;
// A spent striker keeps these shares of its speed out of the crater and along the surface.
static const double REBOUND = 0.02, GLANCE = 0.3;
// A blow that goes on leaves no second crater for this many seconds.
static const double CRUSHING_TIME = 0.1;

// Slows or stops the striker, and gives the fragment what that has lost.
static void slow_down(cz_world *world, const cz_crushing *blow) {
    const cz_fragment *striker = &world->fragments.data[blow->striker];
    const cz_motion own = cz_world_motion(world, blow->fragment),
                    flight = cz_world_motion(world, blow->striker);
    const cz_vec3 surface = cz_motion_velocity_at(&own, blow->point),
                  arriving = cz_sub(flight.velocity, surface);
    const double closing = cz_dot(arriving, blow->normal);
    cz_vec3 leaving =
        cz_add_scaled(cz_scale(arriving, GLANCE), blow->normal, -(GLANCE + REBOUND) * closing);
    if (blow->bore.depth > 0)
        leaving = cz_scale(blow->bore.path, blow->bore.exit_speed);
    cz_rigid_set_velocity(world->rigid, striker->rigid_id, cz_add(surface, leaving),
                          cz_scale(flight.spin, GLANCE));
    const cz_moments given = cz_moments_of_point(
        striker->rigid.mass, cz_sub(blow->point, own.position), cz_sub(leaving, arriving));
    const cz_fragment *target = &world->fragments.data[blow->fragment];
    const cz_motion pushed =
        cz_world_is_immovable(world, blow->fragment) ? own : cz_recoil(&target->rigid, own, &given);
    cz_rigid_set_velocity(world->rigid, target->rigid_id, pushed.velocity, pushed.spin);
}

// Replaces the fragment by one with the solid `rest`, which it takes over.
static bool hollow_out(cz_world *world, const cz_crushing *blow, cz_surface rest,
                       const cz_chip_array *ejecta, cz_task *task) {
    cz_fragment *old = &world->fragments.data[blow->fragment];
    const cz_material *material = &world->bodies.data[old->body].material;
    int *tets = cz_new(int, old->tets.count);
    for (int i = 0; i < old->tets.count; i++)
        tets[i] = i;
    cz_fragment fragment = cz_fragment_create(world, old->body, rest, &old->mesh, old->tets.data,
                                              tets, old->tets.count);
    free(tets);
    fragment.cooldown = old->cooldown;
    fragment.unbroken = old->unbroken;
    fragment.memory = old->memory;
    old->memory = (cz_memory){0};
    cz_motion motion = cz_world_motion(world, blow->fragment);
    const cz_vec3 centre =
        cz_pose_apply(cz_world_pose(world, blow->fragment), fragment.rigid.centre);
    motion.velocity = cz_motion_velocity_at(&motion, centre);
    motion.position = centre;
    cz_world_step_debris(world);
    cz_world_remove_fragment(world, blow->fragment);
    const double speed = sqrt(2 * EJECTA_SHARE * cz_hardness(material) / material->density);
    motion = cz_world_shed(world,
                           &(cz_shedding){fragment.body, blow->fragment, &fragment.rigid, motion,
                                          cz_min(speed, blow->speed), EJECTA_SCALE * blow->volume},
                           ejecta);
    cz_surface shown = {0};
    const bool ok =
        cz_draw_hairlines(world, &fragment, &shown, task) &&
        cz_world_add_fragment(world, &fragment, blow->fragment,
                              shown.triangles.count ? &shown : &fragment.solid, &motion, task);
    cz_surface_free(&shown);
    cz_fragment_free(&fragment);
    return ok;
}

// A hole that would cut the fragment in two is left to the finite elements.
static bool make_hole(cz_world *world, cz_crushing blow, cz_task *task) {
    cz_fragment *target = &world->fragments.data[blow.fragment];
    const cz_fragment *striker = &world->fragments.data[blow.striker];
    const cz_body_state *body = &world->bodies.data[target->body];
    const cz_penetration *shot = &blow.bore;
    const cz_pose back = cz_pose_inverse(cz_world_pose(world, blow.fragment));
    const double slant = 1 / cz_dot(shot->path, blow.normal);
    const cz_bore bore = {cz_pose_apply(back, shot->entry),
                          cz_rotate(back.rotation, shot->path),
                          shot->calibre / 2,
                          shot->depth,
                          slant,
                          shot->exit_speed > 0,
                          !cz_material_is_ductile(&body->material)};
    const cz_chipping how = cz_world_chipping(world, blow.fragment);
    const double start = cz_seconds();
    cz_surface rest = {0};
    cz_chip_array ejecta = {0};
    const bool cut = cz_cut_bore(&target->solid, &bore, &how, &rest, &ejecta);
    world->report->skin_seconds += cz_seconds() - start;
    if (!cut) {
        target->cooldown.unholed_until = world->time + CRUSHING_TIME;
        return true;
    }
    world->report->bodies.data[target->body].craters++;
    slow_down(world, &blow);
    if (bore.through)
        cz_rigid_let_through(
            world->rigid, striker->rigid_id, target->body,
            (shot->way + 2 * slant * cz_shape_radius(striker->shape, striker->rigid.centre)) /
                shot->exit_speed);
    blow.volume = CZ_PI * cz_square(bore.radius) * bore.length;
    const bool ok = hollow_out(world, &blow, rest, &ejecta, task);
    cz_chip_array_free(&ejecta);
    return ok;
}

// The tets do not feel a striker that is so small, but the crater's waves may split the fragment.
static bool shake(cz_world *world, const cz_crushing *blow, int id, cz_task *task) {
    const cz_body_state *body = cz_world_body_of(world, id);
    const double energy = blow->waves;
    const cz_shock waves = cz_blow_of_crater(world, id, blow->point, blow->normal,
                                             cz_crater_radius(blow->volume), energy);
    if (body->settings->solver != CZ_SOLVER_FEM || cz_world_breaks_in_cells(world, id) ||
        !cz_world_would_promote(world, id, waves.speed, energy))
        return true;
    return cz_world_break_by_shock(world, id, &waves, cz_aim_create(world, id, 0, false), task);
}

static bool make_crater(cz_world *world, const cz_crushing *blow, cz_task *task) {
    cz_fragment *target = &world->fragments.data[blow->fragment];
    const cz_body_state *body = &world->bodies.data[target->body];
    if (blow->spent)
        slow_down(world, blow);
    const cz_pose back = cz_pose_inverse(cz_world_pose(world, blow->fragment));
    const cz_crater crater = {cz_pose_apply(back, blow->point),
                              cz_rotate(back.rotation, cz_negate(blow->normal)), blow->volume,
                              body->settings->roughness};
    const cz_chipping how = cz_world_chipping(world, blow->fragment);
    const double start = cz_seconds();
    cz_surface rest = {0};
    cz_chip_array ejecta = {0};
    const bool cut = cz_cut_crater(&target->solid, &crater, &how, &rest, &ejecta);
    world->report->skin_seconds += cz_seconds() - start;
    world->report->bodies.data[target->body].craters += cut;
    // A striker that only turns as it hits is not stopped by losing its speed.
    const double closing =
        cz_dot(cz_world_approach(world, blow->fragment, blow->striker, blow->point), blow->normal);
    if (blow->bore.depth == 0 && (!blow->spent || closing > blow->speed / 2))
        target->cooldown.crushed_until = world->time + CRUSHING_TIME;
    const bool ok = !cut || (hollow_out(world, blow, rest, &ejecta, task) &&
                             shake(world, blow, world->fragments.count - 1, task));
    cz_chip_array_free(&ejecta);
    return ok;
}

bool cz_world_crush(cz_world *world, const cz_crushing *blow, cz_task *task) {
    cz_crushing rest = *blow;
    if (blow->bore.depth > 0 && !make_hole(world, *blow, task))
        return false;
    if (!world->fragments.data[blow->fragment].alive)
        rest.fragment = world->fragments.count - 1;
    return blow->volume == 0 || make_crater(world, &rest, task);
}

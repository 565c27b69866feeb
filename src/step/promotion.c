// A bar that stops dead from the speed v feels the stress rho c v, and one that takes up the energy
// U feels sqrt(2 E U / V). The larger of the two, times a margin, bounds the stress of a blow.
#include "step/promotion.h"

#include "assembly/structures.h"
#include "direct/approved.h"
#include "direct/piece_count.h"
#include "fracture/resistance.h"
#include "material/tuning.h"
#include "scene/direction.h"
#include "world/constraints.h"
#include "world/strain.h"

// Bending and small contacts raise the stress above a bar's, by up to this factor.
static const double CONCENTRATION = 1 / 0.35;
// Of a tet's face, in squares of its edge.
static const double FACE_AREA = 0.433;
// A ductile fragment is promoted by an impact that could strain all of it plastically by this much.
static const double VISIBLE_DENT = 1e-3;
// A wall takes less: it folds under about 1.5 times its yield stress times its thickness squared,
// and that shows at a hundredth of its size.
static const double VISIBLE_FOLD = 0.015;
// A step toward it leaves this share of the gap, since the rigid solver would stop what gets there.
static const double SHORTFALL = 0.1;
// A jam counts once it has pushed something this share of the fragment's thickness into it, since
// keys are seldom exact. The fragment must bear this share of the jam's largest impulse.
static const double JAM_DEPTH = 0.03, JAM_SHARE = 0.25;
// An animator may sink a prop this share of its size into what it is set down on.
static const double KEYED_PLAY = 0.01;
// A fragment is pinched by this many times the impulse that gives it the speed of the blow.
static const double PINCHING = 2;
// A body with `pieces` is also promoted by any hard contact, unless the striker has less than this
// share of its mass.
static const double DIRECTED_MASS = 0.02;
// A blow swings a free fragment round if the mass that they show each other is this share of its
// own.
static const double SWINGING_MASS = 0.05;
// A whole body is promoted for the report's sake when the bound passes this share of its strength,
// and again when the bound has grown by this factor.
static const double LEAST_MEASURED = 0.15, MEASURED_GROWTH = 1.25;
// The pieces of a break lean on each other for this many seconds while they fall apart. One that is
// major has this share of its body.
static const double PARTING_TIME = 0.3, MAJOR_SHARE = 0.1;
// A press closes in at this many m/s at least, and at this share of its speed.
static const double LEAST_JAM_SPEED = 1e-4, SQUEEZING = 0.3;

static double limit_of(const cz_material *material) {
    return cz_material_is_ductile(material)
               ? sqrt(6.0) * material->mu * material->yield_strain
               : material->tensile_strength / cz_material_splitting(material);
}

double cz_world_strength(const cz_world *world, int id) {
    return cz_min(limit_of(&cz_world_body_of(world, id)->material),
                  world->fragments.data[id].weakest);
}

// The matter that must yield for a dent to show.
static double dented_volume(const cz_fragment *fragment) {
    return cz_min(VISIBLE_DENT * fragment->volume,
                  VISIBLE_FOLD * cz_box_longest_side(cz_shape_bounds(fragment->shape)) *
                      cz_square(2 * fragment->volume / fragment->area));
}

double cz_world_least_energy(const cz_world *world, int id) {
    const cz_material *material = &cz_world_body_of(world, id)->material;
    const double volume = world->fragments.data[id].volume,
                 energy = cz_world_body_of(world, id)->settings->wall > 0
                              ? cz_long_crack_energy(material)
                              : cz_material_crack_energy(material);
    return cz_material_is_ductile(material)
               ? limit_of(material) * dented_volume(&world->fragments.data[id])
               : energy * cz_square(cbrt(volume));
}

static bool is_cooling_down(const cz_world *world, int id) {
    return world->time < world->fragments.data[id].cooldown.until;
}

// A steel ball is not dented by the glass or the lead that it hits. A soft body is rigid only while
// it is carried, or waits to be broken into its `pieces`.
static bool can_give_way(const cz_world *world, const cz_body_state *body, int striker) {
    const cz_body_state *other = striker == CZ_FLOOR ? body : cz_world_body_of(world, striker);
    const bool harder = cz_solver_breaks(other->settings->solver) &&
                        limit_of(&other->material) < limit_of(&body->material);
    const bool yields = !cz_material_is_soft(&body->material) &&
                        !(cz_material_is_ductile(&body->material) && harder);
    return cz_solver_breaks(body->settings->solver) &&
           (yields || body->settings->pieces != CZ_UNSET);
}

bool cz_world_may_split(const cz_world *world, int id) {
    const cz_body_state *body = cz_world_body_of(world, id);
    return !body->settings->cracks && cz_world_is_large_enough(world, id) &&
           !(cz_material_is_ductile(&body->material) && cz_assembly_of(world, id) >= 0) &&
           (body->settings->break_frame == CZ_UNSET || body->cued) &&
           cz_world_allowance(world, id) >= 2;
}

bool cz_world_may_break(const cz_world *world, int id) {
    return cz_world_may_split(world, id) || cz_has_approved_break(world, id);
}

bool cz_world_breaks_in_cells(const cz_world *world, int id) {
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    return cz_body_is_reinforced(body) && body->pieces == CZ_UNSET &&
           cz_assembly_of(world, id) >= 0;
}

static bool runs_events(const cz_scene_body *body) {
    return !body->cracks && body->solver == CZ_SOLVER_FEM && cz_body_is_brittle(body);
}

bool cz_world_is_parting(const cz_world *world, int id) {
    return world->time < world->fragments.data[id].break_time + PARTING_TIME;
}

bool cz_world_is_large(const cz_world *world, int id) {
    return world->fragments.data[id].volume >= MAJOR_SHARE * cz_world_body_of(world, id)->volume;
}

bool cz_world_is_major(const cz_world *world, int id) {
    return cz_world_is_large(world, id) && !cz_world_is_parting(world, id);
}

bool cz_world_is_measured(const cz_world *world, int id) {
    const cz_scene_body *body = cz_world_body_of(world, id)->settings;
    return runs_events(body) && body->pieces == CZ_UNSET && cz_world_is_major(world, id) &&
           isnan(world->report->bodies.data[world->fragments.data[id].body].first_crack_time);
}

// The stress at which a major fragment's old cracks grow, if they are one round crack.
static double cracked_strength(const cz_world *world, int id) {
    const cz_fragment *fragment = &world->fragments.data[id];
    if (fragment->memory.faces.count == 0 || !cz_world_is_major(world, id))
        return INFINITY;
    const double radius =
        cz_fragment_edge(fragment) * sqrt(FACE_AREA * fragment->memory.faces.count / 2 / CZ_PI);
    return cz_world_body_of(world, id)->material.toughness / 2 * sqrt(CZ_PI / radius);
}

// The bound on the stress of a blow, over the fragment's strength.
static double stress_share(const cz_world *world, int id, double speed, double energy) {
    const cz_material *material = &cz_world_body_of(world, id)->material;
    const double wave = material->density * cz_material_wave_speed(material) * speed,
                 stored = sqrt(2 * cz_material_young(material) * energy /
                               world->fragments.data[id].volume);
    return CONCENTRATION * cz_max(wave, stored) /
           cz_min(cz_world_strength(world, id), cracked_strength(world, id));
}

// The blow's speed as a share of that which would promote the fragment.
static double promotion_share(const cz_world *world, int id, double speed, double energy) {
    const cz_fragment *fragment = &world->fragments.data[id];
    // What is too slow to bounce is one of the lasting loads.
    const double reserve =
        speed > CZ_LEAST_BOUNCE_SPEED * CZ_CONTACT_STEP * cz_length(world->scene->gravity)
            ? cz_strain_reserve(fragment)
            : 1;
    const double least_energy = cz_max(cz_world_least_energy(world, id) * cz_square(reserve),
                                       is_cooling_down(world, id) ? fragment->cooldown.energy : 0);
    const double share =
        cz_min(stress_share(world, id, speed, energy) / reserve, sqrt(energy / least_energy));
    const cz_scene_body *settings = cz_world_body_of(world, id)->settings;
    const bool directed = (settings->pieces != CZ_UNSET || settings->cracks) &&
                          !is_cooling_down(world, id) &&
                          energy > DIRECTED_MASS * fragment->rigid.mass * speed * speed / 2;
    if (cz_material_is_soft(&cz_world_body_of(world, id)->material))
        return directed ? speed / CZ_HARD_SPEED : 0;
    if (settings->cracks)
        return cz_min(directed ? INFINITY : share, speed / CZ_HARD_SPEED);
    return directed ? cz_max(share, speed / CZ_HARD_SPEED) : share;
}

bool cz_world_would_promote(const cz_world *world, int id, double speed, double energy) {
    return cz_world_may_split(world, id) && promotion_share(world, id, speed, energy) > 1;
}

// The pieces of a break interlock, and the impulses that the solver finds among them say little.
// So those that are not major only feel their own impacts, and the blows of other bodies.
static double solved_energy(const cz_world *world, int id, const cz_impact *impact,
                            const cz_impact *source) {
    const int ends[2] = {cz_world_owner(world, source->pair.a),
                         cz_world_owner(world, source->pair.b)};
    bool counts = cz_world_is_major(world, id);
    for (int i = 0; i < 2; i++)
        counts |= ends[i] != CZ_FLOOR && isfinite(world->fragments.data[ends[i]].rigid.mass) &&
                  world->fragments.data[ends[i]].body != world->fragments.data[id].body;
    return counts && !impact->jammed
               ? cz_min(impact->impulse, source->impulse) * source->contact.closing_speed / 2
               : 0;
}

// Whether its bodies close in, and do not only slide past each other.
static bool squeezes(const cz_world *world, const cz_impact *impact) {
    cz_vec3 velocity = {0, 0, 0};
    for (int side = 0; side < 2; side++) {
        if (side == 1 && impact->pair.b == CZ_FLOOR)
            continue;
        const cz_motion motion =
            cz_rigid_motion(world->rigid, side ? impact->pair.b : impact->pair.a);
        velocity = cz_sub(cz_motion_velocity_at(&motion, impact->contact.point), velocity);
    }
    return impact->contact.closing_speed > cz_max(LEAST_JAM_SPEED, SQUEEZING * cz_length(velocity));
}

static double depth_of(const cz_impact *impact) {
    double depth = 0;
    for (int k = 0; k < impact->pair.count; k++)
        depth = cz_max(depth, -impact->pair.contacts[k].gap);
    return depth;
}

bool cz_world_is_driven_in(const cz_world *world, int id, const cz_impact *impact) {
    const cz_shape *shape = world->fragments.data[id].shape;
    const cz_motion motion = cz_world_motion(world, id);
    const double play = cz_min(KEYED_PLAY * cz_box_longest_side(cz_shape_bounds(shape)),
                               cz_shape_thickness(shape) / 4);
    // A prop may lie in a hand that moves almost as it does.
    return impact->jammed && depth_of(impact) > play && squeezes(world, impact) &&
           impact->contact.closing_speed >
               SQUEEZING * cz_length(cz_motion_velocity_at(&motion, impact->contact.point));
}

static bool is_jammed(const cz_world *world, int id, int striker, const cz_impact *impact,
                      const cz_impact *source) {
    // Metal gives way to each stroke of a press.
    const bool withstood = is_cooling_down(world, id) &&
                           !cz_material_is_ductile(&cz_world_body_of(world, id)->material);
    if (!impact->jammed || impact->impulse < JAM_SHARE * source->impulse ||
        !squeezes(world, source) || withstood || cz_constraints_strains(world, id))
        return false;
    const cz_fragment *fragment = &world->fragments.data[id];
    const bool direct = cz_world_is_immovable(world, striker);
    if (cz_constraints_follows(world, id))
        return cz_world_is_driven_in(world, id, impact);
    return (direct && fragment->hold.fast) ||
           ((direct || cz_world_is_major(world, id)) &&
            depth_of(impact) > JAM_DEPTH * cz_shape_thickness(fragment->shape));
}

// Gravity is counted several times over, as the rigid solver stops a contact by its speed at the
// end of a step. Too short a time only takes one more step.
double cz_world_time_to_touch(const cz_world *world, int id, const cz_rigid_contact *contact) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const double speed = contact->closing_speed, play = CZ_TOUCHING * cz_fragment_edge(fragment),
                 transit = cz_box_longest_side(cz_shape_bounds(fragment->shape)) /
                           cz_material_wave_speed(&cz_world_body_of(world, id)->material);
    const double touching = cz_world_is_major(world, id)
                                ? cz_clamp(speed * transit, play / 10, play)
                                : play,
                 gap = contact->gap - cz_max(touching / 2, SHORTFALL * contact->gap);
    return contact->gap <= touching
               ? 0
               : 2 * gap /
                     (speed + sqrt(speed * speed + 8 * cz_length(world->scene->gravity) * gap));
}

double cz_world_time_to_take_up(const cz_world *world, int id, double speed) {
    const cz_fragment *fragment = &world->fragments.data[id];
    const double play = 2 * CZ_TOUCHING * cz_fragment_edge(fragment),
                 reached = sqrt(speed * speed + 2 * cz_length(world->scene->gravity) * play);
    return reached > 0 ? 2 * play / (speed + reached) : 0;
}

static bool may_swing_hard(const cz_world *world, int id, const cz_impact *impact) {
    const cz_fragment *fragment = &world->fragments.data[id];
    return !impact->jammed && !fragment->hold.fast &&
           impact->mass > SWINGING_MASS * fragment->rigid.mass &&
           runs_events(cz_world_body_of(world, id)->settings) && cz_world_is_major(world, id) &&
           stress_share(world, id, impact->contact.closing_speed, 0) > 1;
}

double cz_world_wary_time(const cz_world *world, const cz_rigid_step *step) {
    double time = INFINITY;
    for (int i = 0; i < 2 * step->impact_count; i++) {
        const cz_impact *impact = &step->impacts[i / 2];
        const int id = cz_world_owner(world, i % 2 ? impact->pair.b : impact->pair.a);
        if (id != CZ_FLOOR && may_swing_hard(world, id, impact))
            time = cz_min(
                time, cz_max(cz_world_time_to_touch(world, id, &impact->contact),
                             cz_world_time_to_take_up(world, id, impact->contact.closing_speed)));
    }
    return time;
}

// The cracks of a blow raise its bound, and would have it taken again.
static bool wants_measuring(const cz_world *world, const cz_promotion *blow) {
    return cz_world_is_measured(world, blow->fragment) &&
           world->fragments.data[blow->fragment].memory.faces.count == 0 &&
           blow->stress_share > LEAST_MEASURED &&
           blow->stress_share >
               MEASURED_GROWTH * cz_world_body_of(world, blow->fragment)->measured_share;
}

static bool awaits_front(const cz_world *world, int id) {
    return world->fragments.data[id].hold.path && cz_world_body_of(world, id)->settings->crumbles;
}

// `side` is 1 for the impact's first body and -1 for its second.
static cz_promotion consider(cz_world *world, const cz_rigid_step *step, const cz_impact *impact,
                             int side) {
    const cz_promotion none = {.fragment = -1, .delay = INFINITY};
    const int id = cz_world_owner(world, side > 0 ? impact->pair.a : impact->pair.b),
              striker = cz_world_owner(world, side > 0 ? impact->pair.b : impact->pair.a);
    if (id == CZ_FLOOR || !can_give_way(world, cz_world_body_of(world, id), striker) ||
        !cz_world_may_break(world, id) || awaits_front(world, id) ||
        cz_world_breaks_in_cells(world, id))
        return none;
    // Statics knows what a loaded fragment lies on.
    if (cz_world_is_immovable(world, striker) && cz_constraints_is_opposed(world, id) &&
        (striker == CZ_FLOOR ||
         cz_rigid_is_asleep(world->rigid, world->fragments.data[striker].rigid_id)))
        return none;
    const cz_impact *source = &step->impacts[impact->source];
    const double speed = impact->contact.closing_speed,
                 mass =
                     isfinite(impact->mass) ? impact->mass : world->fragments.data[id].rigid.mass;
    const double own = mass * speed * speed / 2, solved = solved_energy(world, id, impact, source);
    // The blow is the pair's own unless far more comes through from another.
    const cz_rigid_contact *cause = solved > 4 * own ? &source->contact : &impact->contact;
    cz_promotion blow = {.fragment = id,
                         .striker = striker,
                         .point = impact->contact.point,
                         .normal = cz_scale(impact->contact.normal, side),
                         .energy = cz_max(own, solved),
                         .speed = cause->closing_speed,
                         .jammed = is_jammed(world, id, striker, impact, source),
                         .linked = solved > 1.5 * own,
                         .step = step,
                         .impact = impact};
    blow.stress_share = stress_share(world, id, speed, blow.energy);
    const double share = promotion_share(world, id, speed, blow.energy);
    cz_body_report *report = &world->report->bodies.data[world->fragments.data[id].body];
    if (share > report->nearest_share) {
        report->nearest_share = share;
        report->nearest_speed = blow.speed;
        report->nearest_time = world->time;
    }
    if (blow.jammed) {
        cause = &source->contact;
        blow.linked = true;
        blow.speed = cz_max(speed, cause->closing_speed);
    } else if ((!(share > 1) && !wants_measuring(world, &blow)) ||
               (impact->jammed && speed < CZ_HARD_SPEED && cz_constraints_follows(world, id))) {
        return none;
    }
    blow.pinched = blow.linked &&
                   (blow.jammed ||
                    impact->impulse > PINCHING * blow.speed * world->fragments.data[id].rigid.mass);
    blow.delay = cz_world_time_to_touch(world, id, cause);
    return blow;
}

// Pieces of one body take turns instead, since their proxies interlock.
static bool share_an_event(const cz_world *world, const cz_promotion *blow) {
    const cz_body_state *first = cz_world_body_of(world, blow->fragment),
                        *second = cz_world_body_of(world, blow->striker);
    return first != second && runs_events(first->settings) && runs_events(second->settings);
}

// What is hit directly goes before what backs it up or stands on it.
static bool goes_before(const cz_promotion *a, const cz_promotion *b) {
    if (a->delay != b->delay || a->fragment < 0)
        return a->delay < b->delay;
    return a->energy * a->impact->contact.closing_speed >
           b->energy * b->impact->contact.closing_speed;
}

cz_promotion cz_world_next_promotion(cz_world *world, const cz_rigid_step *step) {
    cz_promotion first = {.fragment = -1, .delay = INFINITY};
    for (int i = 0; i < step->impact_count; i++) {
        cz_promotion both[2] = {consider(world, step, &step->impacts[i], 1),
                                consider(world, step, &step->impacts[i], -1)};
        if (both[0].fragment >= 0 && both[1].fragment >= 0)
            both[0].mutual = both[1].mutual = share_an_event(world, both);
        for (int k = 0; k < 2; k++)
            if (goes_before(&both[k], &first))
                first = both[k];
    }
    return first;
}

void cz_world_cool_down(cz_world *world, int id, double energy) {
    world->fragments.data[id].cooldown.energy = energy;
    world->fragments.data[id].cooldown.until = world->time + CZ_COOLDOWN_TIME;
}

void cz_world_withstand(cz_world *world, int id, double energy, double load) {
    // Stress goes with the root of the energy; half is allowed for a blow in a weaker place.
    cz_world_cool_down(
        world, id,
        energy * cz_clamp(0.5 / cz_square(load), cz_world_is_major(world, id) ? 1.2 : 2, 100));
}

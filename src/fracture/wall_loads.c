#include "fracture/wall_loads.h"

#include "fem/grain.h"
#include "fem/wall_element.h"
#include "fracture/separation.h"
#include "material/tuning.h"
#include "math/eigen.h"

// A tip fails at this share of what a node would.
static const double TIP_SHARE = 0.8;
// Pieces ring in waves that are too short for the gauge. Much finer tets carry them, and so read
// up to this share more stress once the wall has cracked.
static const double SHORT_WAVES = 1.2;
// The stress under a point load grows without end as the mesh gets finer, but so small a spot is
// unlikely to hold a bad flaw. So a new crack needs the strength out to this many thicknesses, or
// the second share of the wall's span if that is less. A node of the gauge feels the stress out to
// the last number of edges.
static const double FLAW_REACH = 4, FLAW_SPAN = 0.08, NODE_REACH = 1;
// On a fine mesh that takes a thousand tets. They seldom reach the strength unless the node's own
// have this share of it.
static const double SCREENING_LOAD = 0.9;
// How much a crack's own direction counts against the stress at one step, which is noisy.
static const double INERTIA = 24;
// A tip under this share of its strength is not tested for so many steps of its own.
static const double FAR_FROM_FAILURE = 0.5, RESTING_STEPS = 3;
// A crack forks once both faces have this drive, which is what forks one in a solid at top speed.
// The drive forgets the second share at each step.
static const double FORK_DRIVE = 1.2, FORGETTING = 0.15;

static double highest_stress(cz_wall_cracks *all, const cz_wall_spot *spot, double edges) {
    cz_sym3 sides[2];
    cz_wall_stresses(&all->walk, spot, edges, sides);
    return cz_max(cz_sym3_largest_eigenvalue(sides[0]), cz_sym3_largest_eigenvalue(sides[1])) /
           (1 + SHORT_WAVES * cz_is_ringing(all->cracks, spot->edge) *
                    cz_square(1 - 1 / all->cracks->body->field.fineness));
}

double cz_wall_load_around(cz_wall_cracks *all, const cz_wall_spot *spot, double strength) {
    const cz_material_field *field = &all->cracks->body->field;
    const double span = sqrt(field->mass / field->materials->density / spot->thickness),
                 edges = cz_min(FLAW_REACH * spot->thickness, FLAW_SPAN * span) / spot->edge;
    if (cz_max(edges, NODE_REACH) * field->fineness < CZ_CURVE_TIP_REACH &&
        cz_fem_wall_share(all->cracks->body, spot->tet) > 0)
        return INFINITY;
    if (field->fineness > CZ_LAYERED_FINENESS && edges > 2 * NODE_REACH) {
        const double near = highest_stress(all, spot, NODE_REACH) / strength;
        if (near < SCREENING_LOAD)
            return near;
    }
    return highest_stress(all, spot, cz_max(edges, NODE_REACH)) / strength;
}

static double tip_strength(const cz_wall_cracks *all, const cz_wall_spot *spot) {
    const cz_fem_body *body = all->cracks->body;
    const cz_resistance *resistance =
        &all->cracks->resistances.data[cz_fem_site_at(body, 4 * spot->tet)];
    return TIP_SHARE *
           (body->field.uncohesive ? resistance->full_tip_strength : resistance->tip_strength) /
           sqrt(body->field.fineness);
}

// Turns a tip along the grain, if the wall would sooner split that way than go on as it does.
static void follow_grain(const cz_fem_body *body, const cz_sym3 sides[2], cz_wall_tip *tip) {
    const cz_vec3 grain = cz_along(tip->spot.normal, body->field.grain);
    if (!cz_fem_is_orthotropic(body) || cz_length(grain) < CZ_SAME_WAY)
        return;
    const cz_vec3 along = cz_scale(cz_normalize(grain), copysign(1, cz_dot(grain, tip->heading)));
    double tensions[2];
    for (int k = 0; k < 2; k++) {
        const cz_vec3 across = cz_cross(tip->spot.normal, k ? along : tip->heading);
        tensions[k] = cz_max(cz_dot(across, cz_sym3_apply(sides[0], across)),
                             cz_dot(across, cz_sym3_apply(sides[1], across)));
    }
    if (tensions[1] > tensions[0] || cz_dot(along, tip->heading) > CZ_SAME_WAY)
        tip->heading = along;
}

// Turns an overloaded tip by the stress on the worse face of the wall, and returns its load.
static double load_tip(cz_wall_cracks *all, cz_wall_tip *tip) {
    cz_sym3 sides[2];
    cz_wall_stresses(&all->walk, &tip->spot, CZ_CURVE_TIP_REACH, sides);
    follow_grain(all->cracks->body, sides, tip);
    const cz_vec3 across = cz_cross(tip->spot.normal, tip->heading);
    const cz_vec3 tractions[2] = {cz_sym3_apply(sides[0], across), cz_sym3_apply(sides[1], across)};
    const int open = cz_dot(tractions[1], across) > cz_dot(tractions[0], across);
    // Twisting would turn the two faces opposite ways, so only their mean shear counts.
    const double shear = cz_dot(tip->heading, cz_lerp(tractions[0], tractions[1], 0.5));
    const cz_separation worst = cz_tip_separation(
        cz_add_scaled(cz_scale(across, cz_dot(tractions[open], across)), tip->heading, shear),
        across);
    const double strength = tip_strength(all, &tip->spot);
    if (worst.stress < strength)
        return worst.stress / strength;
    tip->heading =
        cz_normalize(cz_cross(cz_add_scaled(worst.normal, across, INERTIA), tip->spot.normal));
    for (int side = 0; side < 2; side++)
        tip->drives[side] +=
            FORGETTING * (cz_clamp(cz_dot(tractions[side], across) / strength, 0, 4 * FORK_DRIVE) -
                          tip->drives[side]);
    return worst.stress / strength;
}

double cz_wall_tips_load(cz_wall_cracks *all) {
    double highest = 0;
    for (int i = 0; i < all->tips.count; i++) {
        cz_wall_tip copy = all->tips.data[i];
        if (!copy.stopped && !copy.fine)
            highest = cz_max(highest, load_tip(all, &copy));
    }
    return highest;
}

static void run_tip(cz_wall_cracks *all, int index, double time) {
    for (cz_wall_tip *tip = &all->tips.data[index]; !tip->stopped && tip->ready_time <= time;
         tip = &all->tips.data[index]) {
        const double step_time =
                         CZ_CURVE_STEP * tip->spot.edge / cz_wall_crack_speed(all, tip->spot.tet),
                     load = load_tip(all, tip);
        if (load < 1) {
            tip->ready_time = time + (load < FAR_FROM_FAILURE ? RESTING_STEPS * step_time : 0);
            return;
        }
        tip->load = load;
        tip->ready_time = cz_max(tip->ready_time, time - 2 * step_time);
        if (cz_min(tip->drives[0], tip->drives[1]) > FORK_DRIVE &&
            tip->run > tip->forked_run + CZ_FORK_RUN * tip->spot.edge)
            cz_wall_tip_fork(all, index);
        cz_wall_tip_step(all, index);
    }
}

void cz_wall_cracks_run(cz_wall_cracks *all, double time) {
    for (int i = 0; i < all->tips.count; i++)
        if (!all->tips.data[i].fine)
            run_tip(all, i, time);
    cz_wall_break_faces(all);
}

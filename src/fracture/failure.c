#include "fracture/failure.h"

#include "base/parallel.h"
#include "fem/wall_element.h"
#include "fracture/guides.h"
#include "fracture/separation.h"
#include "fracture/wall_loads.h"
#include "fracture/wall_old_cracks.h"
#include "material/tuning.h"
#include "math/eigen.h"
#include "math/random.h"

// Flaws move a site's strength up or down by up to this share.
static const double FLAW_SCATTER = 0.1;
// In place of CZ_ZIGZAG_SPEED, for a crack that the mesh is fitted to.
static const double STRAIGHT_SPEED = 0.9;
// The Rayleigh speed over the shear wave's. A crack that seems to pass the second share of it is
// only running along its own front.
static const double RAYLEIGH_SPEED = 0.92, FASTEST = 0.75;
// A tip that its own crack cannot reach is cut afresh at this overload.
static const double PIN_OVERLOAD = 1.5;
// A node of the gauge feels the mean stress within this many of its edges.
static const double STAR_REACH = 0.6;
// Matter is crushed out to this many radii of the contact that does it.
static const double CRUSHED_REACH = 2;
// The separation tensor is costly, and seldom passes the mean tension around the node. So it is
// found only above this load; and a node far from failure, or one that may not crack, then rests.
static const double SCREENING_LOAD = 0.9;
enum { RESTING_STEPS = 20 };
// Finding that a node would free a crumb takes a search through the crumb. Where the smallest piece
// has more tets than this, the node rests longer in proportion, up to the second number of times.
static const double CHEAP_SEARCH = 200, LONGEST_REST = 10;

typedef struct cz_node_limits {
    double flaw;                   // a factor in its strength
    double strength, tip_strength; // pascals
    double ready_time;             // it cannot crack before
    double residual;               // stress that failed neighbours have passed on to its next test
} cz_node_limits;

typedef struct cz_candidate {
    int node;
    double overload; // stress over strength
    double excess;   // stress less strength
    bool at_tip;     // it carries on the crack that ends there
    cz_vec3 normal;
} cz_candidate;

static cz_node_limits limits_of(const cz_failure *failure, int node, double flaw, double time) {
    const cz_cracks *cracks = failure->cracks;
    const cz_resistance *resistance =
        &cracks->resistances.data[cracks->body->nodes.data[node].site];
    return (cz_node_limits){flaw, flaw * resistance->strength, resistance->tip_strength, time, 0};
}

// A new node takes after the one that it was made from.
static void add_limits(cz_failure *failure) {
    const cz_fem_body *body = failure->cracks->body;
    while (failure->limits.count < body->nodes.count) {
        const int node = failure->limits.count;
        const cz_node_limits from = failure->limits.data[body->origins.data[node].from];
        cz_push(&failure->limits, limits_of(failure, node, from.flaw, from.ready_time));
    }
}

cz_failure cz_failure_create(cz_cracks *cracks, double least_volume, uint64_t seed,
                             const cz_tet *names) {
    const cz_fem_body *body = cracks->body;
    cz_failure failure = {.cracks = cracks, .least_volume = least_volume, .reach = INFINITY};
    for (int node = 0; node < body->nodes.count; node++) {
        const int corner = cz_fem_star(body, body->nodes.data[node].site)->data[0];
        cz_random random = cz_random_create(
            seed, (uint64_t)names[body->source_tets[corner / 4]].nodes[corner % 4]);
        cz_push(&failure.limits,
                limits_of(&failure, node, 1 + FLAW_SCATTER * (2 * cz_random_unit(&random) - 1), 0));
    }
    return failure;
}

void cz_failure_use_curves(cz_failure *failure, const cz_curves *old, uint64_t seed) {
    failure->curves = cz_new(cz_wall_cracks, 1);
    *failure->curves = cz_wall_cracks_create(failure->cracks, seed);
    cz_wall_add_old_cracks(failure->curves, old);
    failure->star = cz_new(cz_star, 1);
    cz_failure_update(failure);
}

void cz_failure_update(cz_failure *failure) {
    for (int node = 0; node < failure->limits.count; node++)
        failure->limits.data[node] = limits_of(failure, node, failure->limits.data[node].flaw, 0);
}

void cz_failure_free(cz_failure *failure) {
    cz_array_free(&failure->openings);
    cz_array_free(&failure->guides);
    cz_array_free(&failure->limits);
    cz_array_free(&failure->candidates);
    cz_array_free(&failure->tips);
    cz_vicinity_free(&failure->vicinity);
    if (failure->curves) {
        cz_wall_cracks_free(failure->curves);
        cz_star_free(failure->star);
    }
    free(failure->curves);
    free(failure->star);
}

void cz_archive_failure(cz_archive *archive, cz_failure *failure) {
    CZ_ARCHIVES_ALL_OF(cz_failure, 232);
    if (cz_archive_room(archive, &failure->curves, 1))
        cz_archive_wall_cracks(archive, failure->curves, failure->cracks);
    if (cz_archive_room(archive, &failure->star, 1))
        cz_archive_star(archive, failure->star);
    cz_archive_value(archive, &failure->least_volume);
    cz_archive_array(archive, &failure->guides);
    cz_archive_array(archive, &failure->openings);
    cz_archive_value(archive, &failure->load);
    cz_archive_value(archive, &failure->reserve);
    cz_archive_value(archive, &failure->origin);
    cz_archive_value(archive, &failure->reach);
    cz_archive_array(archive, &failure->limits);
}

// Crushed matter is full of cracks, of which any may grow. So it is as weak as a tip, until the
// first of them have run and relieve the rest.
void cz_failure_crush(cz_failure *failure, int node, int tet, double force) {
    const cz_fem_body *body = failure->cracks->body;
    if (failure->curves ||
        cz_is_ringing(failure->cracks,
                      failure->cracks->resistances.data[body->nodes.data[node].site].gauge))
        return;
    const cz_material *material = cz_fem_material(body, tet);
    const double pressure = cz_material_crushing_ratio(material) * material->tensile_strength,
                 reach = CRUSHED_REACH * sqrt(force / (CZ_PI * pressure));
    const cz_vec3 centre = cz_fem_rest_position(body, node);
    add_limits(failure);
    failure->vicinity.cracks = failure->cracks;
    cz_vicinity_search(&failure->vicinity, tet, centre, reach, true);
    for (int i = 0; i < 4 * failure->vicinity.near.count; i++) {
        const int other = cz_fem_node_at(body, 4 * failure->vicinity.near.data[i / 4] + i % 4);
        cz_node_limits *limits = &failure->limits.data[other];
        if (cz_distance(cz_fem_rest_position(body, other), centre) < reach)
            limits->strength =
                cz_min(limits->strength, limits->tip_strength / sqrt(body->field.fineness));
    }
}

static double mean_tension(const cz_fem_body *body, int node) {
    return body->nodes.data[node].tension / body->nodes.data[node].gauged_volume;
}

typedef struct screening {
    const cz_failure *failure;
    double time;
    double *loads; // the highest of each range
} screening;

static cz_items screen_nodes(void *context, int begin, int end) {
    const screening *job = context;
    const cz_cracks *cracks = job->failure->cracks;
    const cz_fem_body *body = cracks->body;
    CZ_ARRAY(cz_candidate) candidates = {0};
    double highest = 0;
    for (int node = begin; node < end; node++) {
        cz_node_limits *limits = &job->failure->limits.data[node];
        const bool tip = cracks->tips.data[node].weight > 0;
        if (tip && job->failure->curves)
            continue;
        const double load =
            tip ? (mean_tension(body, node) + limits->residual) / limits->tip_strength
                : mean_tension(body, node) / limits->strength;
        highest = cz_max(highest, load);
        if (job->time < limits->ready_time)
            continue;
        if (load > SCREENING_LOAD)
            cz_push(&candidates, (cz_candidate){.node = node, .excess = limits->residual});
        if (isfinite(job->time))
            limits->residual = 0;
    }
    job->loads[begin / CZ_NODES_PER_RANGE] = highest;
    return (cz_items){candidates.data, candidates.count};
}

static void find_candidates(cz_failure *failure, double time) {
    const int count = failure->cracks->body->nodes.count, ranges = 1 + count / CZ_NODES_PER_RANGE;
    screening job = {failure, time, cz_new(double, ranges)};
    cz_parallel_fill(&failure->candidates, count, CZ_NODES_PER_RANGE, screen_nodes, &job);
    failure->load = 0;
    for (int i = 0; i < ranges; i++)
        failure->load = cz_max(failure->load, job.loads[i]);
    free(job.loads);
}

static void evaluate(const cz_failure *failure, cz_candidate *candidate) {
    const cz_fem_body *body = failure->cracks->body;
    const int node = candidate->node;
    const cz_node_limits *limits = &failure->limits.data[node];
    const cz_tip *tip = &failure->cracks->tips.data[node];
    if (tip->weight > 0) {
        const cz_separation ahead = cz_fem_tip_separation(body, node, tip->plane.normal);
        const double stress = ahead.stress + candidate->excess;
        *candidate = (cz_candidate){node, stress / limits->tip_strength,
                                    stress - limits->tip_strength, true, ahead.normal};
        if (candidate->overload >= 1 ||
            mean_tension(body, node) < SCREENING_LOAD * limits->strength)
            return;
    }
    // Under shear the tensor of an uneven star reads up to a sixth more than any of its tets bears.
    cz_separation fresh = cz_fem_separation(body, node);
    fresh.stress = cz_min(fresh.stress, mean_tension(body, node)) / (1 + failure->reserve);
    if (fresh.stress / limits->strength > candidate->overload)
        *candidate = (cz_candidate){node, fresh.stress / limits->strength,
                                    fresh.stress - limits->strength, false, fresh.normal};
}

static void evaluate_candidates(void *context, int begin, int end) {
    const cz_failure *failure = context;
    for (int i = begin; i < end; i++)
        evaluate(failure, &failure->candidates.data[i]);
}

static int worst_first(const void *first, const void *second) {
    const cz_candidate *a = first, *b = second;
    return a->overload != b->overload ? (a->overload > b->overload ? -1 : 1) : a->node - b->node;
}

static const cz_material *material_at(const cz_fem_body *body, int site) {
    return cz_fem_material(body, cz_fem_star(body, site)->data[0] / 4);
}

// Holds the nodes around a site until the crack, and the relief that it brings, can reach them,
// and lists the tips among them.
static void reach_neighbours(cz_failure *failure, int site, double time) {
    const cz_fem_body *body = failure->cracks->body;
    const cz_int_array *star = cz_fem_star(body, site);
    const cz_material *material = material_at(body, site);
    const double speed = (cz_cracks_remesh(failure->cracks) ? STRAIGHT_SPEED : CZ_ZIGZAG_SPEED) *
                         cz_material_shear_speed(material);
    failure->tips.count = 0;
    for (int i = 0; i < 4 * star->count; i++) {
        const int node = cz_fem_node_at(body, star->data[i / 4] / 4 * 4 + i % 4);
        const double distance =
            cz_distance(cz_fem_rest_position(body, node), body->mesh.nodes.data[site]);
        const double pace = cz_guided_pace(&failure->guides, body->nodes.data[node].site);
        double *ready = &failure->limits.data[node].ready_time;
        *ready = cz_max(*ready, time + cz_max(distance / (pace * speed), body->time_step));
        if (distance > 0 && failure->cracks->tips.data[node].weight > 0)
            cz_add_once(&failure->tips, 0, node);
    }
}

// Residual propagation: the tips just listed share a part of what overloaded the failed node.
static void pass_on_excess(cz_failure *failure, int site, double excess) {
    const cz_fem_body *body = failure->cracks->body;
    const double share = material_at(body, site)->residual;
    for (int i = 0; i < failure->tips.count; i++)
        failure->limits.data[failure->tips.data[i]].residual +=
            share * excess / failure->tips.count;
}

// A tip at speed v feels (1 - v / c_R) / sqrt(1 - v / c_p) of the stress intensity that it would at
// rest (Freund 1990). Only the latter is the same on all meshes. What tears does not fork,
// nor does a crack that its guides hold back.
static double drive_of(const cz_failure *failure, const cz_candidate *candidate, double time) {
    const cz_fem_body *body = failure->cracks->body;
    const cz_material *material = material_at(body, body->nodes.data[candidate->node].site);
    if (failure->guides.count > 0 || cz_material_is_ductile(material) ||
        isinf(material->tensile_strength))
        return 0;
    const double rayleigh = RAYLEIGH_SPEED * cz_material_shear_speed(material);
    const double speed =
        cz_min(cz_course_speed(&failure->cracks->tips.data[candidate->node].course, time),
               FASTEST * rayleigh);
    return candidate->overload * sqrt(1 - speed / cz_material_wave_speed(material)) /
           (1 - speed / rayleigh);
}

// A slow break has no energy to spare.
static double roughening_load(const cz_failure *failure, double overload) {
    return failure->reserve > 0 ? 1 : overload;
}

static bool advance_tip(cz_failure *failure, const cz_candidate *candidate, double time) {
    cz_cracks *cracks = failure->cracks;
    const int node = candidate->node;
    const int site = cracks->body->nodes.data[node].site;
    const cz_tip_load load = {candidate->normal, drive_of(failure, candidate, time), time,
                              cz_guide_at(&failure->guides, site), cracks->body->field.fineness};
    cz_cut cut = cz_tip_advance(&cracks->tips.data[node], cz_cracks_heading(cracks, node), &load,
                                cracks->resistances.data[site].gauge);
    cut.overload = roughening_load(failure, candidate->overload);
    if (cz_cracks_cut(cracks, node, &cut, failure->least_volume))
        return true;
    // The crack has passed the node by, and left it as a pin between its sides.
    const cz_cut through = {.plane = {cz_fem_rest_position(cracks->body, node), cut.plane.normal},
                            .course = {.run = cut.course.run, .drive = 1, .since = time},
                            .overload = cut.overload};
    return candidate->overload >= PIN_OVERLOAD &&
           cz_cracks_cut(cracks, node, &through, failure->least_volume);
}

static int a_tet_of(const cz_fem_body *body, int node) {
    const int *corner = cz_fem_star(body, body->nodes.data[node].site)->data;
    while (cz_fem_node_at(body, *corner) != node)
        corner++;
    return *corner / 4;
}

static cz_wall_spot spot_of(const cz_failure *failure, int node) {
    const cz_fem_body *body = failure->cracks->body;
    return cz_wall_spot_of_site(failure->curves, body->nodes.data[node].site, a_tet_of(body, node));
}

// How near the wall around a node is to a new curve, which may start at 1.
static double wall_load(const cz_failure *failure, int node) {
    const cz_wall_spot spot = spot_of(failure, node);
    return spot.outside
               ? 0
               : cz_wall_load_around(failure->curves, &spot,
                                     failure->limits.data[node].strength * (1 + failure->reserve));
}

static bool open_curve(cz_failure *failure, const cz_candidate *candidate, double time) {
    const int node = candidate->node;
    if (wall_load(failure, node) < 1 ||
        !cz_piece_has_volume(&failure->curves->walk, a_tet_of(failure->cracks->body, node),
                             2 * failure->least_volume))
        return false;
    const cz_wall_spot spot = spot_of(failure, node);
    return (!failure->shocked && cz_star_begin(failure->star, failure->curves, &spot, time)) ||
           cz_wall_crack_open(failure->curves, &spot, candidate->normal, time);
}

// Whether the overload is too narrow to start a crack in a solid that has one already. A slow break
// has a reserve against ringing instead, and a wall's stress changes sign across it.
static bool is_too_narrow(cz_failure *failure, int node) {
    const cz_cracks *cracks = failure->cracks;
    const cz_fem_body *body = cracks->body;
    const int site = body->nodes.data[node].site;
    if (cracks->area == 0 || failure->reserve > 0 || body->field.element != CZ_STIFF ||
        cz_fem_is_in_a_wall(body, site))
        return false;
    const double gauge = cracks->resistances.data[site].gauge;
    const bool ringing = !failure->shocked && cz_is_ringing(cracks, gauge);
    if (!ringing && body->field.fineness == 1)
        return false;
    failure->vicinity.cracks = cracks;
    const double reach = cz_max(STAR_REACH, ringing ? 1 / sqrt(body->field.fineness) : 0);
    const cz_sym3 mean = cz_stress_around(&failure->vicinity, a_tet_of(body, node),
                                          body->mesh.nodes.data[site], reach * gauge);
    const cz_node_limits *limits = &failure->limits.data[node];
    return cz_sym3_largest_eigenvalue(mean) <
           (ringing ? limits->flaw * cracks->resistances.data[site].strength : limits->strength);
}

static bool crack(cz_failure *failure, const cz_candidate *candidate, double time) {
    cz_cracks *cracks = failure->cracks;
    if (failure->curves)
        return open_curve(failure, candidate, time);
    if (candidate->at_tip)
        return cracks->tips.data[candidate->node].weight > 0 &&
               advance_tip(failure, candidate, time);
    if (is_too_narrow(failure, candidate->node))
        return false;
    const cz_node_limits *limits = &failure->limits.data[candidate->node];
    const cz_cut fresh = {
        .plane = {cz_fem_rest_position(cracks->body, candidate->node), candidate->normal},
        .course = {.since = time},
        .overload = roughening_load(failure,
                                    (limits->strength + candidate->excess) / limits->tip_strength)};
    return cz_cracks_cut(cracks, candidate->node, &fresh, failure->least_volume);
}

// In a finely meshed wall, the nodes around one that started no curve would get the same answer,
// and each from a search through many tets. So they rest with it, and the wall is tested at as many
// places and times as its gauge.
static bool is_shared_verdict(const cz_failure *failure, const cz_candidate *candidate) {
    return failure->curves && failure->cracks->body->field.fineness > CZ_LAYERED_FINENESS &&
           candidate->overload >= 1;
}

// Of a node that was tested and did not crack.
static double resting_time(const cz_failure *failure, const cz_candidate *candidate) {
    const cz_fem_body *body = failure->cracks->body;
    const double volume = body->field.mass / body->field.materials->density,
                 least_tets = body->mesh.tets.count * failure->least_volume / volume;
    return RESTING_STEPS * body->time_step *
           (is_shared_verdict(failure, candidate) ? body->field.fineness : 1) *
           (candidate->overload >= 1 ? cz_clamp(least_tets / CHEAP_SEARCH, 1, LONGEST_REST) : 1);
}

static void rest_around(cz_failure *failure, int node) {
    const cz_fem_body *body = failure->cracks->body;
    const cz_wall_spot spot =
        cz_wall_spot_of_site(failure->curves, body->nodes.data[node].site, a_tet_of(body, node));
    cz_vicinity *walk = &failure->curves->walk;
    cz_wall_gather(walk, &spot, STAR_REACH, true);
    for (int i = 0; i < 4 * walk->near.count; i++) {
        const int other = cz_fem_node_at(body, 4 * walk->near.data[i / 4] + i % 4);
        double *ready = &failure->limits.data[other].ready_time;
        if (cz_length(cz_along(spot.normal, cz_sub(cz_fem_rest_position(body, other),
                                                   spot.place))) < STAR_REACH * spot.edge)
            *ready = cz_max(*ready, failure->limits.data[node].ready_time);
    }
}

void cz_failure_test(cz_failure *failure, double time) {
    if (isinf(failure->reserve))
        return;
    const cz_fem_body *body = failure->cracks->body;
    add_limits(failure);
    find_candidates(failure, time);
    cz_parallel_for(failure->candidates.count, 16, evaluate_candidates, failure);
    cz_sort(failure->candidates.data, failure->candidates.count, sizeof(cz_candidate), worst_first);
    for (int i = 0; i < failure->candidates.count; i++) {
        const cz_candidate *candidate = &failure->candidates.data[i];
        const int site = body->nodes.data[candidate->node].site;
        if (time < failure->limits.data[candidate->node].ready_time ||
            cz_distance(body->mesh.nodes.data[site], failure->origin) > failure->reach)
            continue;
        if (candidate->overload >= 1 && crack(failure, candidate, time)) {
            if (isinf(failure->reach))
                failure->origin = body->mesh.nodes.data[site];
            if (!failure->curves)
                cz_push(&failure->openings,
                        (cz_curve_point){body->mesh.nodes.data[site], body->mesh.nodes.data[site],
                                         time, 0, -1, -1});
            add_limits(failure);
            reach_neighbours(failure, site, time);
            pass_on_excess(failure, site, candidate->excess);
        } else if (candidate->overload >= 1 || candidate->overload < CZ_FAR_FROM_FAILURE) {
            failure->limits.data[candidate->node].ready_time =
                time + resting_time(failure, candidate);
            if (is_shared_verdict(failure, candidate))
                rest_around(failure, candidate->node);
        }
    }
    if (failure->curves) {
        cz_star_follow(failure->star, failure->curves, time);
        cz_wall_cracks_run(failure->curves, time);
    }
    add_limits(failure);
    cz_cracks_update_pairs(failure->cracks);
}

double cz_failure_nearness(cz_failure *failure) {
    add_limits(failure);
    find_candidates(failure, INFINITY);
    cz_parallel_for(failure->candidates.count, 16, evaluate_candidates, failure);
    double nearness = cz_min(failure->load, SCREENING_LOAD);
    for (const cz_candidate *one = failure->candidates.data;
         one < failure->candidates.data + failure->candidates.count; one++)
        if (one->overload > nearness)
            nearness = cz_clamp(failure->curves ? wall_load(failure, one->node) : INFINITY,
                                nearness, one->overload);
    return failure->curves ? cz_max(nearness, cz_wall_tips_load(failure->curves)) : nearness;
}

#include "support/plates.h"

#include "driver/statics.h"
#include "fem/element.h"
#include "fem/wall_element.h"
#include "geom/primitives.h"
#include "mesher/shells.h"
#include "support/awkward.h"
#include "support/specimens.h"

static const double YOUNG = 70e9, DENSITY = 2500;
// The loads give this stress, at which even the thinnest plate sags far less than its thickness.
static const double STRESS = 1e4;

typedef struct loading {
    cz_solid *solid;
    cz_vec3 *forces;
    double work; // of the forces at rest, by theory
} loading;

static cz_solid *make_solid(cz_surface skin, double poisson, int tets) {
    const specimen kind = {.material = make_brittle_material(YOUNG, poisson, DENSITY, 50e6, 0.75e6),
                           .tets = tets};
    cz_solid *solid = make_as_baked(&skin, &kind, cz_v3(0, 0, 0));
    cz_surface_free(&skin);
    return solid;
}

static cz_vec3 on_tube(double u, double v) {
    return cz_v3(sin(2 * CZ_PI * u), v - 0.5, cos(2 * CZ_PI * u));
}

static cz_surface make_tube(double radius, double length, double thickness) {
    cz_surface tube = make_patch(on_tube, 256, 1);
    for (int p = 0; p < tube.points.count; p++)
        tube.points.data[p] = cz_multiply(tube.points.data[p], cz_v3(radius, length, radius));
    cz_thicken(&tube, thickness);
    return tube;
}

static loading start_loading(cz_solid *solid, double work) {
    return (loading){solid, cz_new(cz_vec3, solid->body.nodes.count), work};
}

// The force is shared by the nodes around a point, in a cone of weights.
static void press_at(loading *load, cz_vec3 point, double radius, cz_vec3 force) {
    const cz_fem_body *body = &load->solid->body;
    double sum = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int node = 0; node < body->nodes.count; node++) {
            const double weight =
                cz_max(0, radius - cz_distance(cz_fem_rest_position(body, node), point));
            if (pass == 0)
                sum += weight;
            else
                load->forces[node] = cz_add_scaled(load->forces[node], force, weight / sum);
        }
}

static loading load_by_cosine(cz_solid *solid, double t, double width, bool along) {
    const double k = 2 * CZ_PI, moment = STRESS * t * t / 6;
    loading load = start_loading(
        solid, width * (along ? cz_square(STRESS) * t / (2 * YOUNG)
                              : 0.375 * cz_square(moment) / (YOUNG * t * t * t / 12)));
    const cz_fem_body *body = &load.solid->body;
    for (int node = 0; node < body->nodes.count; node++) {
        const double x = cz_fem_rest_position(body, node).x;
        load.forces[node] = cz_scale(along ? cz_v3(STRESS * CZ_PI * sin(CZ_PI * x), 0, 0)
                                           : cz_v3(0, moment * k * k / 2 * cos(k * x) / t, 0),
                                     body->nodes.data[node].volume);
    }
    return load;
}

static loading load_corners(double t, int tets) {
    const double poisson = 0.25, force = STRESS * t * t / 3;
    loading load = start_loading(make_solid(cz_make_box(cz_v3(1, t, 1)), poisson, tets),
                                 cz_square(force) * 6 * (1 + poisson) / (YOUNG * t * t * t));
    for (int i = 0; i < 8; i++)
        press_at(&load, cz_v3(i % 2 - 0.5, i < 4 ? -t / 2 : t / 2, i / 2 % 2 - 0.5), 0.01 + t,
                 cz_v3(0, i % 2 == i / 2 % 2 ? force / 2 : -force / 2, 0));
    return load;
}

static loading load_oval(double t, int tets) {
    const double radius = 0.5, poisson = 0.25, moment = STRESS * t * t / 6,
                 stiffness = YOUNG * t * t * t / (12 * (1 - cz_square(poisson)));
    loading load = start_loading(make_solid(make_tube(radius, 0.5, t), poisson, tets),
                                 0.5 * CZ_PI * radius * cz_square(moment) / stiffness);
    const cz_fem_body *body = &load.solid->body;
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_vec3 at = cz_fem_rest_position(body, node),
                      out = cz_normalize(cz_v3(at.x, 0, at.z));
        const double pressure = 3 * moment / cz_square(radius) * (out.x * out.x - out.z * out.z);
        load.forces[node] = cz_scale(out, pressure * body->nodes.data[node].volume / t);
    }
    return load;
}

// With a modulus of 10.5e6, forces of 100 move their points by 0.1139 each.
static loading load_pinch(int tets) {
    const double radius = 4.953, force = 10;
    loading load = start_loading(make_solid(make_tube(radius, 10.35, 0.094), 0.3125, tets),
                                 2 * cz_square(force) * 0.1139 / 100 * 10.5e6 / YOUNG);
    for (int side = -1; side <= 1; side += 2)
        press_at(&load, cz_v3(side * radius, 0, 0), cz_fem_tet_edge(&load.solid->body, 0),
                 cz_v3(-side * force, 0, 0));
    return load;
}

static cz_vec3 on_dome(double u, double v) {
    const double latitude = 72 * CZ_DEGREE * v;
    return cz_scale(cz_v3(cos(latitude) * sin(2 * CZ_PI * u), sin(latitude),
                          cos(latitude) * cos(2 * CZ_PI * u)),
                    10);
}

// With a modulus of 6.825e7, forces of 2 move their points by 0.094 each.
static loading load_dome(int tets) {
    const double force = 20;
    cz_surface dome = make_patch(on_dome, 192, 40);
    cz_thicken(&dome, 0.04);
    loading load = start_loading(make_solid(dome, 0.3, tets),
                                 4 * cz_square(force) * 0.094 / 2 * 6.825e7 / YOUNG);
    for (int i = 0; i < 4; i++)
        press_at(&load, on_dome(i / 4.0, 0), cz_fem_tet_edge(&load.solid->body, 0),
                 cz_scale(on_dome(i / 4.0, 0), i % 2 ? force / 10 : -force / 10));
    return load;
}

static double work_done(const loading *load) {
    double work = 0;
    for (int node = 0; node < load->solid->body.nodes.count; node++)
        work += cz_dot(load->forces[node], load->solid->body.displacements[node].vector);
    return work;
}

static double highest_stress(const cz_fem_body *body) {
    double highest = 0;
    for (const cz_fem_node *node = body->nodes.data; node < body->nodes.data + body->nodes.count;
         node++)
        highest = cz_max(highest, node->tension / node->gauged_volume);
    return highest;
}

// Takes off the forces' sum, which the mesh leaves a little short of zero.
static void balance(loading *load) {
    const cz_fem_body *body = &load->solid->body;
    cz_vec3 sum = {0, 0, 0};
    for (int node = 0; node < body->nodes.count; node++)
        sum = cz_add(sum, load->forces[node]);
    for (int node = 0; node < body->nodes.count; node++)
        load->forces[node] =
            cz_add_scaled(load->forces[node], sum, -body->nodes.data[node].mass / body->field.mass);
}

static plate_result swing(loading *load) {
    cz_fem_body *body = &load->solid->body;
    balance(load);
    plate_result peak = {0};
    for (double work = 0; work >= 0.9 * peak.sag;) {
        cz_fem_step(body, true);
        for (int node = 0; node < body->nodes.count; node++)
            cz_fem_push(body, node, cz_scale(load->forces[node], body->time_step));
        work = work_done(load) / (2 * load->work);
        peak.sag = cz_max(peak.sag, work);
        peak.stress = cz_max(peak.stress, highest_stress(body) / (2 * STRESS));
    }
    return peak;
}

static plate_result rest(loading *load) {
    cz_statics statics = {.solid = load->solid, .forces = load->forces};
    cz_statics_solve(&statics, 0, INFINITY);
    cz_statics_free(&statics);
    return (plate_result){.sag = work_done(load) / load->work,
                          .stress = highest_stress(&load->solid->body) / STRESS};
}

static plate_result finish(loading load, bool in_steps) {
    const cz_fem_body *body = &load.solid->body;
    plate_result result = in_steps ? swing(&load) : rest(&load);
    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        result.wall_share += cz_fem_wall_share(body, tet) / body->mesh.tets.count;
    result.time_step = body->time_step;
    cz_solid_destroy(load.solid);
    free(load.forces);
    return result;
}

static cz_vec3 on_roof(double u, double v) {
    const double angle = 80 * CZ_DEGREE * (u - 0.5);
    return cz_v3(25 * sin(angle), 25 * cos(angle), 50 * (v - 0.5));
}

// With a modulus of 4.32e8, a weight of 90 for each unit of area lowers the free edges by 0.3024.
static plate_result load_roof(int tets) {
    cz_surface roof = make_patch(on_roof, 64, 1);
    cz_thicken(&roof, 0.25);
    loading load = start_loading(make_solid(roof, 0, tets), 0.3024 * 4.32e8 / YOUNG);
    for (int end = -1; end <= 1; end += 2)
        cz_push(&load.solid->constraints.list,
                (cz_applied_constraint){
                    .constraint = {.zone = {.pose = {CZ_QUAT_IDENTITY, cz_v3(0, 0, 25 * end)},
                                            .half_sizes = {50, 50, 0.1}},
                                   .axes = {1, 1, 0},
                                   .release = INFINITY}});
    load.solid->constraints.to_origin = CZ_POSE_IDENTITY;
    cz_statics statics = {.solid = load.solid, .gravity = {0, -90 / (0.25 * DENSITY), 0}};
    cz_statics_solve(&statics, 0, INFINITY);
    cz_statics_free(&statics);
    for (int edge = 0; edge < 2; edge++) // the work of these is the mean sag there
        press_at(&load, on_roof(edge, 0.5), cz_fem_tet_edge(&load.solid->body, 0),
                 cz_v3(0, -0.5, 0));
    const plate_result result = {.sag = work_done(&load) / load.work, .stress = NAN};
    cz_solid_destroy(load.solid);
    free(load.forces);
    return result;
}

plate_result load_plate(plate_case which, double span, int tets, bool in_steps) {
    if (which == BARREL_ROOF)
        return load_roof(tets);
    const double t = 1 / span;
    plate_result result = finish(
        which == TWISTED_PLATE  ? load_corners(t, tets)
        : which == OVAL_TUBE    ? load_oval(t, tets)
        : which == PINCHED_DOME ? load_dome(tets)
        : which == PINCHED_TUBE ? load_pinch(tets)
                                : load_by_cosine(make_solid(cz_make_box(cz_v3(1, t, 1)), 0, tets),
                                                 t, 1, which == PULLED_PLATE),
        in_steps);
    if (which == TWISTED_PLATE || which >= PINCHED_TUBE)
        result.stress = NAN;
    return result;
}

plate_result load_timber(plate_case which, cz_vec3 size, cz_vec3 grain, int tets, bool in_steps) {
    specimen kind = {.material = make_brittle_material(YOUNG, 0.1, 2500, 50e6, 0.75e6),
                     .tets = tets};
    kind.material.anisotropy = TIMBER_ANISOTROPY;
    kind.material.stiffness_ratio = TIMBER_STIFFNESS_RATIO;
    return finish(
        load_by_cosine(make_timber(size, &kind, grain), size.y, size.z, which == PULLED_PLATE),
        in_steps);
}

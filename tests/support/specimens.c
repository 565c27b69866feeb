#include "support/specimens.h"

#include "support/block.h"
#include "support/shapes.h"

#include "driver/event.h"
#include "fem/element.h"
#include "geom/primitives.h"
#include "mesher/mesher.h"

static const cz_vec3 NOTCHED_SIZE = {0.04, 0.08, 0.006}, BRANCHING_SIZE = {0.1, 0.04, 0.002},
                     KALTHOFF_SIZE = {0.1, 0.1, 0.009};
static const double NOTCH = 0.016, LONG_NOTCH = 0.05, KALTHOFF_HEIGHT = 0.025;

cz_material make_brittle_material(double young, double poisson, double density, double strength,
                                  double toughness) {
    cz_material material = make_elastic_material(young, poisson, density);
    material.tensile_strength = strength;
    material.toughness = toughness;
    material.residual = material.friction = 0.5;
    return material;
}

cz_material make_glass(void) {
    return make_brittle_material(74e9, 0.22, 2480, 50e6, 0.76e6);
}

static cz_solid *make_solid(const cz_surface *skin, const specimen *kind, cz_vec3 velocity,
                            cz_vec3 grain, double wall) {
    cz_tetmesh mesh = {0};
    cz_mesher_report report;
    cz_task task = {0};
    if (!cz_make_shell_proxy(skin, kind->tets, wall, &mesh, &report, &task))
        abort();
    cz_material material = kind->material;
    cz_wall *walls = kind->remesh ? NULL : cz_find_walls(&mesh); // walls are not remeshed
    cz_solid *solid =
        cz_solid_create(&(cz_solid_setup){.mesh = &mesh,
                                          .skin = skin,
                                          .field = {.mass = material.density * report.solid_volume,
                                                    .materials = &material,
                                                    .material_count = 1,
                                                    .walls = walls,
                                                    .grain = grain},
                                          .motion = {.velocity = velocity},
                                          .least_volume = 0.002 * report.solid_volume,
                                          .seed = kind->seed,
                                          .remesh = kind->remesh});
    free(walls);
    cz_tetmesh_free(&mesh);
    return solid;
}

cz_solid *make_specimen(const cz_surface *skin, const specimen *kind, cz_vec3 velocity) {
    return make_solid(skin, kind, velocity, cz_v3(0, 0, 0), 0);
}

cz_solid *make_as_baked(const cz_surface *skin, const specimen *kind, cz_vec3 velocity) {
    static const double SHELL_AREA = 900; // in squares of the thickness
    const double area = cz_surface_area(skin), wall = 2 * cz_surface_volume(skin) / area;
    return make_solid(skin, kind, velocity, cz_v3(0, 0, 0),
                      area < SHELL_AREA * wall * wall ? 0 : wall);
}

cz_solid *make_timber(cz_vec3 size, const specimen *kind, cz_vec3 grain) {
    cz_surface skin = cz_make_box(size);
    cz_solid *solid = make_solid(&skin, kind, cz_v3(0, 0, 0), grain, 0);
    cz_surface_free(&skin);
    return solid;
}

// A grid of 2 by 3 cells, less the one that is the slit.
static cz_solid *make_plate(const specimen *kind, cz_vec3 size, cz_vec3 root, double slit) {
    cz_tetmesh grid = make_tet_grid(cz_v3(2, 3, size.z), 2, 3, 1);
    int kept[36], count = 0;
    for (int t = 0; t < grid.tets.count; t++) {
        const cz_vec3 centre = cz_tetmesh_tet_centre(&grid, t);
        if (slit == 0 || centre.x > 1 || fabs(centre.y - 1.5) > 0.5)
            kept[count++] = t;
    }
    const double xs[] = {0, root.x, size.x}, ys[] = {0, root.y - cz_max(slit, 1e-4) / 2,
                                                     root.y + cz_max(slit, 1e-4) / 2, size.y};
    for (cz_vec3 *node = grid.nodes.data; node < grid.nodes.data + grid.nodes.count; node++)
        *node = cz_v3(xs[lround(node->x)], ys[lround(node->y)], node->z);
    cz_tetmesh mesh = cz_tetmesh_subset(&grid, kept, count);
    cz_surface skin = cz_tetmesh_boundary(&mesh, NULL);
    cz_solid *plate = make_specimen(&skin, kind, cz_v3(0, 0, 0));
    cz_surface_free(&skin);
    cz_tetmesh_free(&mesh);
    cz_tetmesh_free(&grid);
    return plate;
}

static double edge_of(const cz_fem_body *body) {
    return cz_edge_for_volume(cz_tetmesh_volume(&body->mesh) / body->mesh.tets.count);
}

cz_solid *make_cracked_plate(const specimen *kind, double length) {
    const cz_vec3 root = {length, NOTCHED_SIZE.y / 2, 0};
    cz_solid *plate = make_plate(kind, NOTCHED_SIZE, root, 0);
    const double edge = edge_of(&plate->body);
    for (int pass = 0; pass < 20; pass++)
        for (int node = 0; node < plate->body.nodes.count; node++) {
            const cz_vec3 point = cz_fem_rest_position(&plate->body, node);
            if (point.x < length - edge / 2 &&
                (pass == 0 ? fabs(point.y - root.y) < edge / 3
                           : plate->cracks.tips.data[node].weight > 0))
                cz_cracks_open(&plate->cracks, node, (cz_plane){root, {0, 1, 0}}, 0);
        }
    cz_cracks_update_pairs(&plate->cracks);
    return plate;
}

cz_solid *make_notched_plate(const specimen *kind, double slit) {
    return slit == 0 ? make_cracked_plate(kind, NOTCH)
                     : make_plate(kind, NOTCHED_SIZE, cz_v3(NOTCH, NOTCHED_SIZE.y / 2, 0), slit);
}

// Gives the plate's top and bottom the impulse of a stress.
static void pull_ends(cz_fem_body *body, double height, double impulse) {
    for (int face = 0; face < 4 * body->mesh.tets.count; face++) {
        if (body->neighbours[face] >= 0 ||
            fabs(cz_fem_face_centre(body, face).y - height / 2) < 0.47 * height)
            continue;
        const double share = -cz_fem_weighted_gradient(body, face).y;
        for (int k = 0; k < 3; k++) {
            const int node = cz_fem_node_at(body, face / 4 * 4 + CZ_TET_FACES[face % 4][k]);
            body->velocities[node].vector.y +=
                impulse * share * body->nodes.data[node].inverse_mass;
        }
    }
}

static void advance(cz_system *system, double *time) {
    cz_task task = {0};
    const double round = cz_system_batch(system);
    if (!cz_system_advance(system, *time, round, &task))
        abort();
    *time += round;
}

static bool has_tip_beyond(const cz_solid *plate, double x) {
    for (int node = 0; node < plate->body.nodes.count; node++)
        if (plate->cracks.tips.data[node].weight > 0 &&
            cz_fem_rest_position(&plate->body, node).x > x)
            return true;
    return false;
}

double pull_notched_plate(cz_solid *plate) {
    cz_fem_body *body = &plate->body;
    const cz_material *material = body->field.materials;
    // Tada's formula for an edge crack in a strip that is free to turn.
    const double x = NOTCH / NOTCHED_SIZE.x,
                 intensity = sqrt(CZ_PI * NOTCH) *
                             (1.122 + x * (-0.231 + x * (10.55 + x * (-21.71 + x * 30.382))));
    const double period = 8 * NOTCHED_SIZE.y / cz_material_wave_speed(material);
    cz_system *system = cz_system_create(&plate, 1, cz_v3(0, 0, 0));
    double time = 0, stress = 0;
    while (!has_tip_beyond(plate, NOTCH + 0.012) && time < 60 * period) {
        const double round = cz_system_batch(system);
        stress = material->toughness / intensity * (0.4 + 0.1 * time / period);
        pull_ends(body, NOTCHED_SIZE.y, stress * round);
        for (int node = 0; node < body->nodes.count; node++)
            body->velocities[node].vector =
                cz_scale(body->velocities[node].vector, 1 - 10 * round / period);
        advance(system, &time);
    }
    cz_system_destroy(system);
    return stress * intensity;
}

cz_solid *make_branching_plate(int tets, bool remesh) {
    const specimen kind = {make_brittle_material(72e9, 0.22, 2440, 50e6, sqrt(3.8 * 72e9)), tets,
                           remesh, 1};
    return make_plate(&kind, BRANCHING_SIZE, cz_v3(LONG_NOTCH, BRANCHING_SIZE.y / 2, 0), 5e-4);
}

// The x of the foremost crack, and how far apart in y the cracks just behind it lie.
static double find_front(const cz_solid *plate, double *spread) {
    double front = LONG_NOTCH, low = INFINITY, high = -INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (int face = 0; face < 4 * plate->body.mesh.tets.count; face++) {
            if (!cz_cracks_is_broken(&plate->cracks, face))
                continue;
            const cz_vec3 centre = cz_fem_face_centre(&plate->body, face);
            front = cz_max(front, centre.x);
            if (pass == 1 && centre.x > front - 0.004) {
                low = cz_min(low, centre.y);
                high = cz_max(high, centre.y);
            }
        }
    *spread = high - low;
    return front;
}

crack_run run_branching_plate(cz_solid *plate, double stress) {
    const cz_material *material = plate->body.field.materials;
    const double rayleigh = 0.914 * sqrt(material->mu / material->density);
    cz_system *system = cz_system_create(&plate, 1, cz_v3(0, 0, 0));
    crack_run run = {0, INFINITY};
    double mark = NAN, mark_time = 0, spread;
    for (double time = 0; time < 50e-6;) {
        pull_ends(&plate->body, BRANCHING_SIZE.y, stress * cz_system_batch(system));
        advance(system, &time);
        const double front = find_front(plate, &spread);
        if (spread > 0.006)
            run.branch_time = cz_min(run.branch_time, time);
        if (front > LONG_NOTCH + 0.001 && !(front < mark + 0.01)) {
            if (!isnan(mark))
                run.top_speed =
                    cz_max(run.top_speed, (front - mark) / (time - mark_time) / rayleigh);
            mark = front;
            mark_time = time;
        }
    }
    cz_system_destroy(system);
    return run;
}

cz_solid *make_kalthoff_plate(int tets, bool remesh) {
    const specimen kind = {make_brittle_material(191e9, 0.3, 8000, 1.8e9, sqrt(42.4e3 * 191e9)),
                           tets, remesh, 1};
    return make_plate(&kind, KALTHOFF_SIZE, cz_v3(LONG_NOTCH, KALTHOFF_HEIGHT, 0), 0.0015);
}

double run_kalthoff_plate(cz_solid *plate) {
    cz_fem_body *body = &plate->body;
    cz_system *system = cz_system_create(&plate, 1, cz_v3(0, 0, 0));
    for (double time = 0; time < 90e-6;) {
        for (int node = 0; node < body->nodes.count; node++) {
            const cz_vec3 rest = cz_fem_rest_position(body, node);
            cz_vec3 *velocity = &body->velocities[node].vector;
            if (rest.x < 2e-4 && rest.y < KALTHOFF_HEIGHT) {
                velocity->x = 16;
                body->displacements[node].vector.x = 16 * time;
            }
            if (rest.y < 2e-4)
                velocity->y = body->displacements[node].vector.y = 0;
        }
        advance(system, &time);
    }
    cz_system_destroy(system);
    cz_vec3 sum = {0, 0, 0};
    for (int face = 0; face < 4 * body->mesh.tets.count; face++)
        if (cz_cracks_is_broken(&plate->cracks, face) &&
            cz_fem_face_centre(body, face).y > KALTHOFF_HEIGHT + 0.01)
            sum = cz_add(
                sum, cz_sub(cz_fem_face_centre(body, face), cz_v3(LONG_NOTCH, KALTHOFF_HEIGHT, 0)));
    return atan2(sum.y, sum.x) * 180 / CZ_PI;
}

void drop_specimen(cz_solid *solid, cz_vec3 up) {
    double lowest = INFINITY;
    for (int i = 0; i < solid->skin.points.count; i++)
        lowest = cz_min(lowest, cz_dot(up, solid->skin.points.data[i]));
    cz_obstacle floor = {.normal = up,
                         .motion = {.position = cz_scale(up, lowest), .rotation = CZ_QUAT_IDENTITY},
                         .friction = 0.5};
    cz_event window = {.solids = &solid,
                       .solid_count = 1,
                       .obstacles = &floor,
                       .obstacle_count = 1,
                       .struck = true};
    cz_task task = {0};
    if (!cz_run_event(&window, &task))
        abort();
}

void cut_through(cz_solid *solid, cz_plane plane) {
    const cz_fem_body *body = &solid->body;
    int start = 0;
    for (int node = 1; node < body->nodes.count; node++)
        if (cz_distance(cz_fem_rest_position(body, node), plane.point) <
            cz_distance(cz_fem_rest_position(body, start), plane.point))
            start = node;
    const cz_cut cut = {
        {cz_fem_rest_position(body, start), plane.normal}, plane.normal, 1, {.run = 1}, 0};
    for (bool broke = cz_cracks_open(&solid->cracks, start, cut.plane, 0); broke;) {
        broke = false;
        for (int node = 0; node < body->nodes.count; node++)
            if (solid->cracks.tips.data[node].weight > 0 &&
                fabs(cz_dot(solid->cracks.tips.data[node].plane.normal, plane.normal)) > 0.999)
                broke |= cz_cracks_cut(&solid->cracks, node, &cut, 0);
    }
    cz_cracks_update_pairs(&solid->cracks);
}

double facet_angle(const cz_solid *solid, cz_vec3 normal) {
    double area = 0, sum = 0;
    for (int face = 0; face < 4 * solid->body.mesh.tets.count; face++)
        if (cz_cracks_is_broken(&solid->cracks, face)) {
            const cz_vec3 facet = cz_fem_face_normal(&solid->body, face);
            area += cz_length(facet);
            sum += cz_length(facet) * acos(cz_min(1, fabs(cz_dot(cz_normalize(facet), normal))));
        }
    return sum / area * 180 / CZ_PI;
}

int count_pieces(const cz_solid *solid, double *largest_share) {
    const cz_tetmesh *mesh = &solid->body.mesh;
    cz_solid_pieces pieces = cz_solid_find_pieces(solid);
    double *volumes = cz_new(double, pieces.count), largest = 0;
    for (int t = 0; t < mesh->tets.count; t++)
        largest = cz_max(largest, volumes[pieces.labels[t]] += cz_tetmesh_tet_volume(mesh, t));
    *largest_share = largest / cz_tetmesh_volume(mesh);
    const int count = pieces.count;
    free(volumes);
    cz_solid_pieces_free(&pieces);
    return count;
}

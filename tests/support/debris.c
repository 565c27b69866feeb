#include "support/debris.h"

#include "geom/primitives.h"
#include "geom/winding.h"
#include "math/moments.h"
#include "math/random.h"

#define VASE_HEIGHT 0.3

// A point on the unrolled vase: x runs once around from 0 to 1, and y up from 0 to ASPECT.
#define ASPECT 0.6

static cz_vec3 on_vase(cz_vec3 flat, double depth) {
    const double share = flat.y / ASPECT, angle = 2 * CZ_PI * flat.x;
    const double radius = 0.065 + 0.035 * sin(1.8 * CZ_PI * share) + 0.01 * share - depth;
    return cz_v3(radius * cos(angle), VASE_HEIGHT * share, -radius * sin(angle));
}

// Keeps the part of a convex polygon where dot(p, normal) <= offset.
static void clip(cz_vec3_array *polygon, cz_vec3 normal, double offset) {
    cz_vec3_array kept = {0};
    for (int i = 0; i < polygon->count; i++) {
        const cz_vec3 a = polygon->data[i], b = polygon->data[(i + 1) % polygon->count];
        const double over_a = cz_dot(a, normal) - offset, over_b = cz_dot(b, normal) - offset;
        if (over_a <= 0)
            cz_push(&kept, a);
        if (over_a * over_b < 0)
            cz_push(&kept, cz_lerp(a, b, over_a / (over_a - over_b)));
    }
    cz_array_free(polygon);
    *polygon = kept;
}

static cz_vec3_array voronoi_cell(const cz_vec3 *sites, int count, int index) {
    const cz_vec3 site = sites[index];
    cz_vec3_array cell = {0};
    for (int k = 0; k < 4; k++)
        cz_push(&cell, cz_v3(site.x + (k == 1 || k == 2 ? 0.5 : -0.5), k >= 2 ? ASPECT : 0, 0));
    for (int i = 0; i < count; i++)
        for (int turn = -1; turn <= 1 && i != index; turn++) {
            const cz_vec3 other = cz_add(sites[i], cz_v3(turn, 0, 0)), away = cz_sub(other, site);
            clip(&cell, away, cz_dot(away, cz_lerp(site, other, 0.5)));
        }
    return cell;
}

static void add_quad(cz_surface *surface, int a, int b, int c, int d, bool flipped) {
    if (flipped) {
        add_quad(surface, d, c, b, a, false);
        return;
    }
    if (a != b && b != c && c != a)
        cz_push(&surface->triangles, (cz_triangle){{a, b, c}});
    if (a != c && c != d && d != a)
        cz_push(&surface->triangles, (cz_triangle){{a, c, d}});
}

// Rings that shrink from the cell's rim to its middle, on both faces of the wall. Neighbours divide
// their common side alike, so their crack faces match.
static cz_surface make_shard(const cz_vec3_array *cell, double spacing, double wall) {
    cz_vec3_array rim = {0};
    cz_vec3 middle = {0, 0, 0};
    for (int i = 0; i < cell->count; i++) {
        const cz_vec3 a = cell->data[i], b = cell->data[(i + 1) % cell->count];
        const int parts = (int)ceil(cz_distance(a, b) / spacing);
        for (int k = 0; k < parts; k++)
            cz_push(&rim, cz_lerp(a, b, (double)k / parts));
        middle = cz_add_scaled(middle, a, 1.0 / cell->count);
    }
    const int n = rim.count, rings = n / 8 + 1, side_size = rings * n + 1;
    cz_surface shard = {0};
    for (int side = 0; side < 2 && n > 0; side++) {
        const int first = side * side_size, centre = first + rings * n;
        for (int i = 0; i < side_size; i++) {
            const int ring = i / n, next = first + ring * n + (i + 1) % n;
            const cz_vec3 flat = cz_lerp(rim.data[i % n], middle, (double)ring / rings);
            cz_push(&shard.points, on_vase(flat, side * wall));
            if (ring < rings)
                add_quad(&shard, first + i, next, cz_min_int(next + n, centre),
                         cz_min_int(first + i + n, centre), side);
        }
    }
    for (int i = 0; i < n; i++) {
        const int next = (i + 1) % n;
        if (rim.data[i].y < rim.data[next].y) // the diagonal that the neighbour takes too
            add_quad(&shard, i, side_size + i, side_size + next, next, false);
        else
            add_quad(&shard, next, i, side_size + i, side_size + next, false);
    }
    cz_array_free(&rim);
    return shard;
}

cz_surface_array make_vase_shards(int count, int detail, double wall, uint64_t seed) {
    cz_random random = cz_random_create(seed, 0);
    cz_vec3 *sites = cz_new(cz_vec3, count);
    for (int i = 0; i < count; i++) {
        sites[i].x = cz_random_unit(&random);
        sites[i].y = ASPECT * (0.01 + 0.99 * pow(cz_random_unit(&random), 2.5));
    }
    cz_surface_array shards = {0};
    for (int i = 0; i < count; i++) {
        cz_vec3_array cell = voronoi_cell(sites, count, i);
        cz_push(&shards, make_shard(&cell, 1.0 / detail, wall));
        cz_array_free(&cell);
    }
    free(sites);
    return shards;
}

debris debris_create(double gravity, double floor, cz_integrator integrator) {
    const cz_rigid_settings settings = {{0, -gravity, 0}, floor, integrator};
    return (debris){.rigid = cz_rigid_create(&settings),
                    .settings = settings,
                    .material = {.friction = 0.5, .static_friction = 0.6, .restitution = 0.3}};
}

void debris_free(debris *scene) {
    cz_rigid_destroy(scene->rigid);
    for (int i = 0; i < scene->pieces.count; i++) {
        cz_surface_free(&scene->pieces.data[i].surface);
        cz_shape_destroy((cz_shape *)scene->pieces.data[i].body.shape);
    }
    cz_array_free(&scene->pieces);
}

int debris_add(debris *scene, cz_surface surface, double density, cz_pose pose, cz_vec3 velocity,
               cz_vec3 spin) {
    cz_rigid_body body = scene->material;
    body.shape = cz_shape_create(&surface);
    body.mass = density;
    if (isfinite(density)) {
        const cz_mass_properties solid = cz_surface_mass_properties(&surface);
        body.mass *= solid.volume;
        body.centre = solid.centre;
        body.inertia = cz_mat3_scale(solid.inertia, density);
    }
    cz_push(&scene->pieces, (debris_piece){surface, body});
    const cz_motion motion = {cz_pose_apply(pose, body.centre), pose.rotation, velocity, spin};
    return cz_rigid_add(scene->rigid, &body, &motion);
}

void debris_add_vase(debris *scene, cz_surface_array shards, double speed) {
    debris_add_vase_at(scene, shards, speed, cz_v3(0, 0, 0));
}

void debris_add_vase_at(debris *scene, cz_surface_array shards, double speed, cz_vec3 place) {
    const cz_pose pose = {cz_quat_from_euler(cz_v3(0, 0, 25)), cz_add(place, cz_v3(0, 0.03, 0))};
    for (int i = 0; i < shards.count; i++) {
        const cz_vec3 centre = cz_surface_mass_properties(&shards.data[i]).centre;
        const cz_vec3 outward = cz_rotate(pose.rotation, cz_v3(centre.x, 0, centre.z));
        debris_add(scene, shards.data[i], 2400, pose,
                   cz_scale(cz_add(outward, cz_v3(0, -1, 0)), speed), cz_v3(0, 0, 0));
    }
    cz_array_free(&shards);
}

void debris_add_rubble(debris *scene, int count, int layers, double size, uint64_t seed) {
    cz_random random = cz_random_create(seed, 0);
    const int side = (int)ceil(sqrt((double)count / layers));
    const double spacing = 1.5 * size;
    for (int i = 0; i < count; i++) {
        cz_surface stone = cz_make_box(cz_v3(size, 0.5 * size, 0.7 * size));
        for (cz_vec3 *point = stone.points.data; point < stone.points.data + stone.points.count;
             point++)
            *point = cz_add_scaled(*point, cz_random_vector(&random), 0.06 * size);
        const int x = i / layers % side, y = i % layers, z = i / layers / side;
        const cz_pose pose = {cz_quat_from_vector(cz_scale(cz_random_vector(&random), CZ_PI)),
                              cz_scale(cz_v3(x, y + 0.5, z), spacing)};
        debris_add(scene, stone, 2400, pose, cz_v3(0, 0, 0), cz_v3(0, 0, 0));
    }
}

static void step_at_most(debris *scene, double longest) {
    const double duration = cz_rigid_plan(scene->rigid, longest).duration;
    cz_rigid_advance(scene->rigid, duration);
    scene->time += duration;
    scene->steps++;
}

void debris_step(debris *scene) {
    step_at_most(scene, 1.0 / 240);
}

void debris_run(debris *scene, double seconds) {
    const double end = scene->time + seconds;
    while (scene->time < end - 1e-12)
        step_at_most(scene, cz_min(end - scene->time, 1.0 / 240));
}

static cz_pose pose_of(const debris *scene, int id) {
    const cz_motion motion = cz_rigid_motion(scene->rigid, id);
    return cz_motion_pose(&motion, scene->pieces.data[id].body.centre);
}

double debris_energy(const debris *scene) {
    double sum = 0;
    for (int id = 0; id < scene->pieces.count; id++) {
        const cz_rigid_body *body = &scene->pieces.data[id].body;
        const cz_motion m = cz_rigid_motion(scene->rigid, id);
        if (isfinite(body->mass))
            sum += cz_body_energy(body->mass, body->inertia, &m) -
                   body->mass * cz_dot(scene->settings.gravity, m.position);
    }
    return sum;
}

double debris_lowest(const debris *scene) {
    double lowest = INFINITY;
    for (int id = 0; id < scene->pieces.count; id++) {
        const cz_pose pose = pose_of(scene, id);
        const cz_vec3 up = cz_rotate(cz_quat_inverse(pose.rotation), cz_v3(0, 1, 0));
        const cz_vec3_array *points = &scene->pieces.data[id].surface.points;
        for (int i = 0; i < points->count; i++)
            lowest = cz_min(lowest, cz_dot(up, points->data[i]) + pose.translation.y);
    }
    return lowest;
}

bool debris_is_asleep(const debris *scene) {
    for (int id = 0; id < scene->pieces.count; id++)
        if (!cz_rigid_is_asleep(scene->rigid, id))
            return false;
    return true;
}

double debris_overlap(const debris *scene, int samples) {
    cz_pose *poses = cz_new(cz_pose, scene->pieces.count);
    for (int id = 0; id < scene->pieces.count; id++)
        poses[id] = pose_of(scene, id);
    const double share = debris_overlap_at(scene, poses, samples);
    free(poses);
    return share;
}

double debris_overlap_at(const debris *scene, const cz_pose *poses, int samples) {
    const int count = scene->pieces.count;
    cz_winding *windings = cz_new(cz_winding, count);
    cz_pose *to_rest = cz_new(cz_pose, count);
    cz_box *boxes = cz_new(cz_box, count);
    double box_volume = 0;
    for (int id = 0; id < count; id++) {
        windings[id] = cz_winding_create(&scene->pieces.data[id].surface);
        to_rest[id] = cz_pose_inverse(poses[id]);
        boxes[id] = cz_surface_bounds(&scene->pieces.data[id].surface);
        const cz_vec3 size = cz_box_size(boxes[id]);
        box_volume += size.x * size.y * size.z;
    }
    cz_random random = cz_random_create(1, 0);
    int inside = 0, shared = 0;
    for (int id = 0; id < count; id++) {
        const cz_vec3 size = cz_box_size(boxes[id]);
        for (int i = 0; i < samples * size.x * size.y * size.z / box_volume; i++) {
            const cz_vec3 r = cz_random_vector(&random);
            const cz_vec3 point = cz_add_scaled(
                cz_box_centre(boxes[id]), cz_v3(r.x * size.x, r.y * size.y, r.z * size.z), 0.5);
            if (!cz_winding_inside(&windings[id], point))
                continue;
            inside++;
            const cz_vec3 placed = cz_pose_apply(poses[id], point);
            for (int other = 0; other < id; other++) {
                const cz_vec3 own = cz_pose_apply(to_rest[other], placed);
                shared += cz_box_distance_squared(boxes[other], own) == 0 &&
                          cz_winding_inside(&windings[other], own);
            }
        }
    }
    for (int id = 0; id < count; id++)
        cz_winding_free(&windings[id]);
    free(windings);
    free(to_rest);
    free(boxes);
    return (double)shared / inside;
}

// Many pieces fall into a heap: the rigid solver's cost, and Jolt's if it was found at build time.
// Usage: bench_heap shards|rubble COUNT [THREADS | jolt]
// Prints a line of JSON for each run.
#include "jolt.h"
#include "support/debris.h"

#include "base/parallel.h"
#include "base/task.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define SECONDS 3.0
#define SHARDS_A_VASE 500
#define STONE_SIZE 0.25
#define STONE_LAYERS 20

// Vases land side by side, near enough for their shards to mingle.
static debris make_scene(const char *kind, int count) {
    debris scene = debris_create(9.81, 0, CZ_VERLET);
    if (strcmp(kind, "rubble") == 0)
        debris_add_rubble(&scene, count, STONE_LAYERS, STONE_SIZE, 1);
    for (int vase = 0; scene.pieces.count < count; vase++)
        debris_add_vase_at(&scene,
                           make_vase_shards(cz_min_int(count - scene.pieces.count, SHARDS_A_VASE),
                                            80, 0.006, (uint64_t)vase + 1),
                           4.85, cz_v3(0, 0, 0.5 * vase));
    return scene;
}

static void run_ours(debris *scene) {
    const double wall = cz_seconds();
    const clock_t start = clock();
    while (scene->time < SECONDS && !debris_is_asleep(scene))
        debris_run(scene, 1.0 / 240);
    const double cpu = (double)(clock() - start) / CLOCKS_PER_SEC, waited = cz_seconds() - wall;
    printf("{\"solver\": \"craze\", \"cpu\": %.3f, \"wall\": %.3f, \"steps\": %d, \"time\": %.2f, "
           "\"overlap\": %.5f}\n",
           cpu, waited, scene->steps, scene->time, debris_overlap(scene, 100000));
}

#ifdef CZ_HAVE_JOLT
static void run_jolt(const debris *scene, int rate) {
    const int count = scene->pieces.count;
    jolt_piece *pieces = cz_new(jolt_piece, count);
    cz_pose *poses = cz_new(cz_pose, count);
    jolt_settings settings = {SECONDS, 1.0 / rate, 0, scene->material.friction,
                              scene->material.restitution};
    for (int i = 0; i < count; i++) {
        const debris_piece *piece = &scene->pieces.data[i];
        const cz_motion motion = cz_rigid_motion(scene->rigid, i);
        const cz_pose pose = cz_motion_pose(&motion, piece->body.centre);
        pieces[i] = (jolt_piece){.points = &piece->surface.points.data->x,
                                 .point_count = piece->surface.points.count};
        memcpy(pieces[i].position, &pose.translation, sizeof pose.translation);
        memcpy(pieces[i].rotation, &pose.rotation, sizeof pose.rotation);
        memcpy(pieces[i].velocity, &motion.velocity, sizeof motion.velocity);
        settings.thickness += cz_shape_thickness(piece->body.shape) / count;
    }
    const double cpu = jolt_run(pieces, count, &settings);
    for (int i = 0; i < count; i++) {
        memcpy(&poses[i].translation, pieces[i].position, sizeof poses[i].translation);
        memcpy(&poses[i].rotation, pieces[i].rotation, sizeof poses[i].rotation);
    }
    printf("{\"solver\": \"Jolt\", \"rate\": %d, \"cpu\": %.3f, \"overlap\": %.5f}\n", rate, cpu,
           debris_overlap_at(scene, poses, 100000));
    free(poses);
    free(pieces);
}
#endif

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "Usage: bench_heap shards|rubble COUNT [THREADS | jolt]\n");
        return 2;
    }
    const bool peer = argc > 3 && strcmp(argv[3], "jolt") == 0;
    cz_set_thread_count(argc > 3 && !peer ? (int)strtol(argv[3], NULL, 10) : 1);
    debris scene = make_scene(argv[1], (int)strtol(argv[2], NULL, 10));
    if (!peer)
        run_ours(&scene);
#ifdef CZ_HAVE_JOLT
    for (int rate = 120; peer && rate <= 480; rate *= 2)
        run_jolt(&scene, rate);
#else
    if (peer)
        fprintf(stderr, "Jolt was not found; configure with -DJolt_ROOT=FOLDER\n");
#endif
    debris_free(&scene);
    return 0;
}

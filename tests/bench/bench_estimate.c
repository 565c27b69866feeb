// Prints what craze expects a scene to cost with its OBJ frames, to hold against a timed bake:
//   bench_estimate SCENE.ini [SETTING...]
#include "api/estimate.h"
#include "api/shot.h"

#include <stdio.h>

int main(int argc, char **argv) {
    cz_task task = {0};
    cz_shot shot = {0};
    if (argc > 1 ? cz_scene_read(argv[1], (const char *const *)argv + 2, &shot.scene, &task) &&
                       cz_shot_load(&shot, false, 1, &task)
                 : cz_fail(&task, CZ_USAGE, "name a scene file")) {
        const cz_cost cost =
            cz_estimate_bake(&shot.scene, shot.bodies.data, &(cz_export_request){0}, 0);
        printf("%.1f CPU seconds, %.0f MB of memory, %.0f MB of disk\n", cost.seconds,
               cost.memory / 1e6, cost.disk / 1e6);
    } else {
        fprintf(stderr, "%s\n", task.error.message);
    }
    cz_shot_free(&shot);
    cz_task_free(&task);
    return task.error.status;
}

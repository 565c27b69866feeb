#include "support/sequences.h"

#include "geom/primitives.h"
#include "math/pose.h"
#include "support/check.h"
#include "support/scratch_files.h"

const char *write_rolling_sequence(void) {
    for (int frame = 0; frame < 8; frame++) {
        cz_surface ball = cz_make_sphere(cz_v3(1, 1, 1));
        cz_surface_transform(&ball, cz_quat_to_mat3(cz_quat_from_vector(cz_v3(frame, 0, frame))),
                             cz_v3(0.1 * frame, 0, 0));
        cz_bytes text = {0};
        for (int i = 0; i < ball.points.count; i++)
            cz_print(&text, "v %f %f %f\n", ball.points.data[i].x, ball.points.data[i].y,
                     ball.points.data[i].z);
        for (int t = 0; t < ball.triangles.count; t++) {
            const int *at = ball.triangles.data[(t + frame) % ball.triangles.count].points;
            cz_print(&text, "f %d %d %d\n", at[0] + 1, at[1] + 1, at[2] + 1);
        }
        char *name = cz_format("ball_%d.obj", 998 + frame);
        scratch_bytes(name, &text);
        free(name);
        cz_surface_free(&ball);
    }
    return scratch_path("ball_%d.obj");
}

#include "import/sequence.h"

#include "base/numbered.h"
#include "geom/flow.h"

#include <string.h>

// Of all its frames together: about 3 GB.
enum { MOST_TRIANGLES = 1 << 25 };

// Materials go by their names. What the first frame lacks is dropped.
static void take_looks(cz_model *later, const cz_model *first) {
    int *looks = cz_new(int, later->appearances.count);
    for (int i = 0; i < later->appearances.count; i++)
        for (int k = 0; k < first->appearances.count; k++)
            if (!strcmp(later->appearances.data[i].name, first->appearances.data[k].name))
                looks[i] = k;
    for (int t = 0; t < later->skin.faces.count; t++) {
        cz_face *face = &later->skin.faces.data[t];
        face->appearance = looks[face->appearance];
        face->membership = 0;
    }
    free(looks);
    cz_attributes *sets = &later->skin.attributes;
    if (sets->more_uv_sets != first->skin.attributes.more_uv_sets ||
        sets->color_sets != first->skin.attributes.color_sets) {
        cz_array_free(&sets->values);
        *sets = (cz_attributes){0};
    }
}

static bool read_takes(const cz_text_array *files, const cz_model *model, cz_animation *animation,
                       cz_task *task) {
    cz_push(&animation->takes, (cz_take){.skin = cz_surface_copy(&model->skin)});
    const int most = animation->most_samples / animation->samples_per_shape + 1;
    double triangles = model->skin.triangles.count;
    for (int i = 1; i < cz_min_int(files->count, most); i++) {
        cz_model later = {0};
        cz_task quiet = {0}; // the first frame's warnings would come again with each
        const bool read = cz_import_model(files->data[i], &later, NULL, &quiet);
        if (read) {
            take_looks(&later, model);
            triangles += later.skin.triangles.count;
            cz_push(&animation->takes, (cz_take){.skin = later.skin});
            later.skin = (cz_surface){0};
        } else
            task->error = quiet.error;
        cz_task_free(&quiet);
        cz_model_free(&later);
        if (!read)
            return false;
        if (triangles > MOST_TRIANGLES)
            return cz_fail(
                task, CZ_BAD_INPUT,
                "%s: up to here its sequence passes the limit of %d triangles; shorten the "
                "shot, or use lighter meshes",
                files->data[i], MOST_TRIANGLES);
    }
    return true;
}

// Gives each take its moves, and the animation the first one's shapes and a track of their means.
static void connect_takes(cz_animation *animation) {
    cz_track track = {0};
    cz_pose pose = CZ_POSE_IDENTITY;
    cz_push(&track, pose);
    for (int i = 0; i < animation->takes.count; i++) {
        cz_take *take = &animation->takes.data[i];
        const bool last = i == animation->takes.count - 1;
        take->moves = cz_surface_flow(&take->skin, &take[!last].skin);
        cz_vec3 mean = {0, 0, 0};
        for (int k = 0; k < take->moves.count; k++)
            mean = cz_add_scaled(mean, take->moves.data[k], 1.0 / take->moves.count);
        for (int k = 0; !last && k < animation->samples_per_shape; k++) {
            pose.translation =
                cz_add_scaled(pose.translation, mean, 1.0 / animation->samples_per_shape);
            cz_push(&track, pose);
        }
    }
    const cz_animation first = cz_animation_of_take(animation, 0);
    animation->shapes = first.shapes;
    animation->point_count = first.point_count;
    cz_push(&animation->tracks, track);
    cz_resize(&animation->triangle_tracks, animation->takes.data->skin.triangles.count);
}

bool cz_import_moving(const char *path, cz_model *model, cz_animation *animation,
                      cz_import_report *report, cz_task *task) {
    cz_text_array files = cz_numbered_files(path);
    if (files.count == 0)
        return cz_import_animated(path, model, animation, report, task);
    const bool read =
        cz_import_model(files.data[0], model, report, task) &&
        (animation->samples_per_shape == 0 || read_takes(&files, model, animation, task));
    cz_text_array_free(&files);
    if (read && animation->takes.count > 1)
        connect_takes(animation);
    else
        cz_animation_free(animation);
    return read;
}

#include "cache/cracks.h"

#include "cache/format.h"
#include "geom/pack.h"

enum { POINT_BYTES = 8 * sizeof(float) + sizeof(int) };

enum { SHELL, SHELL_WITH_HAIRLINES, THICK_BODY };

void cz_pack_cracks(cz_bytes *bytes, const cz_crack_record *cracks) {
    cz_put_int(bytes, cracks->fragment);
    cz_put_double(bytes, cracks->time);
    cz_pack_resting(bytes, &(cz_motion){.position = cracks->pose.translation,
                                        .rotation = cracks->pose.rotation});
    cz_put_double(bytes, cracks->roughness);
    cz_put_double(bytes, cracks->uv_length);
    cz_pack_digest(bytes, cracks->seed);
    cz_put_int(bytes, cracks->ends.count > 0 ? THICK_BODY
                      : cracks->hairlines    ? SHELL_WITH_HAIRLINES
                                             : SHELL);
    cz_put_double(bytes, cracks->mouth);
    cz_pack_surface(bytes, &cracks->solid);
    cz_put_int(bytes, cracks->curves.count);
    for (int i = 0; i < cracks->curves.count; i++) {
        const cz_curve_point *point = &cracks->curves.data[i];
        cz_pack_floats(bytes, point->bottom);
        cz_pack_floats(bytes, point->top);
        cz_put_float(bytes, (float)point->time);
        cz_put_float(bytes, (float)point->overshoot);
        cz_put_int(bytes, point->next);
    }
    if (cracks->ends.count > 0)
        cz_put_int(bytes, cracks->ends.count);
    for (int i = 0; i < cracks->ends.count; i++)
        cz_put_int(bytes, cracks->ends.data[i]);
}

static void unpack_curves(cz_reader *reader, cz_curves *curves) {
    const int count = cz_get_count(reader, POINT_BYTES);
    cz_resize(curves, count);
    for (int i = 0; i < count; i++)
        curves->data[i].previous = -1;
    for (int i = 0; i < count && !reader->failed; i++) {
        cz_curve_point *point = &curves->data[i];
        point->bottom = cz_unpack_floats(reader);
        point->top = cz_unpack_floats(reader);
        point->time = cz_get_float(reader);
        point->overshoot = cz_get_float(reader);
        point->next = cz_get_int(reader);
        cz_expect(reader, isfinite(point->time) && isfinite(point->overshoot));
        cz_expect(reader, point->next >= -1 && point->next < count && point->next != i);
        if (reader->failed || point->next < 0)
            continue;
        cz_expect(reader, curves->data[point->next].previous < 0);
        curves->data[point->next].previous = i;
    }
}

void cz_unpack_cracks(cz_reader *reader, int version, cz_bake_contents *contents) {
    cz_crack_record cracks = {.fragment = cz_get_int(reader)};
    cz_expect(reader, cracks.fragment >= 0 && cracks.fragment < contents->fragments.count);
    if (reader->failed)
        return;
    const cz_body_record *body =
        &contents->bodies.data[contents->fragments.data[cracks.fragment].body];
    cracks.time = cz_get_finite(reader);
    const cz_motion placed = cz_unpack_resting(reader);
    cracks.pose = (cz_pose){placed.rotation, placed.position};
    cracks.roughness = cz_get_finite(reader);
    cracks.uv_length = cz_get_finite(reader);
    cracks.seed = cz_unpack_digest(reader);
    const int kind = cz_get_int(reader);
    cracks.hairlines = kind == SHELL_WITH_HAIRLINES;
    cracks.mouth = cz_get_finite(reader);
    cz_expect(reader, cracks.roughness >= 0 && cracks.uv_length > 0 && cracks.mouth >= 0);
    cz_unpack_surface(reader, version, body->appearances.count, &body->catalogue, &cracks.solid);
    cz_expect(reader, cracks.solid.faces.count == cracks.solid.triangles.count);
    unpack_curves(reader, &cracks.curves);
    const int children = kind == THICK_BODY ? cz_get_count(reader, sizeof(int32_t)) : 0;
    cz_resize(&cracks.ends, children);
    for (int i = 0; i < cracks.ends.count; i++)
        cracks.ends.data[i] = cz_get_int(reader);
    cz_push(&contents->cracks, cracks);
}

void cz_crack_record_free(cz_crack_record *cracks) {
    cz_surface_free(&cracks->solid);
    cz_array_free(&cracks->curves);
    cz_array_free(&cracks->ends);
}

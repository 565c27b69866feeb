// Encodes the frames of a sequence, doing again only what has changed since the last one.
#include "export/sequence.h"

#include "base/parallel.h"

struct cz_encoder {
    const cz_sequence_format *format;
    cz_sequence_context context;
    const cz_bake_contents *contents;
    CZ_ARRAY(cz_encoded_fragment) fragments, chips; // as in the contents
    CZ_ARRAY(cz_encoded_fragment *) shown;          // in this frame, in the file's order
};

cz_quat cz_output_axes(const cz_sequence_settings *settings) {
    return settings->z_up ? cz_quat_from_euler(cz_v3(90, 0, 0)) : CZ_QUAT_IDENTITY;
}

double cz_bake_time(const cz_sequence_settings *settings, double frame) {
    return settings->ramp.count > 0
               ? cz_ramp_instant(&settings->ramp, settings->speed, (frame - 1) / settings->fps).time
               : (frame - 1) * settings->speed / settings->fps;
}

bool cz_play_frame(cz_playback *playback, const cz_sequence_settings *settings, int frame,
                   cz_piece_array *pieces, cz_grain_array *grains, cz_task *task) {
    const cz_retiming timing = {settings->fps, settings->speed, settings->frames, settings->ramp};
    return cz_playback_retimed(playback, &timing, cz_bake_time(settings, frame), pieces, grains,
                               task);
}

cz_sequence_settings cz_settings_on(const cz_sequence_settings *settings, int frame) {
    cz_sequence_settings now = *settings;
    now.speed =
        cz_ramp_instant(&settings->ramp, settings->speed, (frame - 1) / settings->fps).speed;
    now.ramp.count = 0;
    return now;
}

cz_motion cz_output_motion(const cz_motion *motion, const cz_sequence_settings *settings) {
    const cz_quat axes = cz_output_axes(settings);
    return (cz_motion){.position = cz_rotate(axes, motion->position),
                       .rotation = cz_quat_multiply(axes, motion->rotation),
                       .velocity = cz_scale(cz_rotate(axes, motion->velocity), settings->speed),
                       .spin = cz_scale(cz_rotate(axes, motion->spin), settings->speed)};
}

cz_encoder *cz_encoder_create(const cz_sequence_format *format, cz_sequence_context context,
                              const cz_bake_contents *contents) {
    cz_encoder *encoder = cz_new(cz_encoder, 1);
    *encoder = (cz_encoder){.format = format, .context = context, .contents = contents};
    return encoder;
}

static int record_count(const cz_encoder *encoder) {
    return encoder->fragments.count + encoder->chips.count;
}

static cz_encoded_fragment *encoded_of(const cz_encoder *encoder, int id) {
    const int chip = id - encoder->fragments.count;
    return chip < 0 ? &encoder->fragments.data[id] : &encoder->chips.data[chip];
}

static void forget(const cz_encoder *encoder, cz_encoded_fragment *encoded) {
    if (encoded->layout)
        encoder->format->release(encoded->layout);
    cz_bytes_free(&encoded->vertices);
    cz_bytes_free(&encoded->faces);
    *encoded = (cz_encoded_fragment){0};
}

void cz_encoder_destroy(cz_encoder *encoder) {
    if (!encoder)
        return;
    for (int id = 0; id < record_count(encoder); id++)
        forget(encoder, encoded_of(encoder, id));
    cz_array_free(&encoder->fragments);
    cz_array_free(&encoder->chips);
    cz_array_free(&encoder->shown);
    free(encoder);
}

static void choose_shown(cz_encoder *encoder, const cz_piece_array *pieces) {
    cz_resize(&encoder->fragments, encoder->contents->fragments.count);
    cz_resize(&encoder->chips, encoder->contents->chips.count);
    bool *alive = cz_new(bool, record_count(encoder));
    encoder->shown.count = 0;
    for (int i = 0; i < pieces->count; i++) {
        const cz_fragment_record *fragment = pieces->data[i].fragment;
        if (!encoder->context.roster->bodies.data[fragment->body].name)
            continue;
        cz_encoded_fragment *encoded = encoded_of(encoder, fragment->id);
        if (pieces->data[i].bend) // its normals are new as well
            forget(encoder, encoded);
        const cz_motion motion =
            cz_output_motion(&pieces->data[i].motion, &encoder->context.settings);
        encoded->moved = !encoded->layout || !cz_motion_equal(&motion, &encoded->motion);
        encoded->renumbered = !encoded->layout;
        encoded->motion = motion;
        encoded->fragment = fragment;
        encoded->piece = &pieces->data[i];
        alive[fragment->id] = true;
        cz_push(&encoder->shown, encoded);
    }
    for (int id = 0; id < record_count(encoder); id++)
        if (!alive[id] && encoded_of(encoder, id)->layout)
            forget(encoder, encoded_of(encoder, id));
    free(alive);
}

static void prepare_new(void *context, int begin, int end) {
    const cz_encoder *encoder = context;
    for (int i = begin; i < end; i++)
        if (!encoder->shown.data[i]->layout)
            encoder->format->prepare(&encoder->context, encoder->shown.data[i]);
}

static cz_tally number_shown(const cz_encoder *encoder) {
    cz_tally total = {0};
    for (int i = 0; i < encoder->shown.count; i++) {
        cz_encoded_fragment *encoded = encoder->shown.data[i];
        encoded->renumbered |= encoded->before.points != total.points ||
                               encoded->before.uvs != total.uvs ||
                               encoded->before.normals != total.normals;
        encoded->before = total;
        total.points += encoded->size.points;
        total.uvs += encoded->size.uvs;
        total.normals += encoded->size.normals;
        total.triangles += encoded->size.triangles;
    }
    return total;
}

static void encode_changed(void *context, int begin, int end) {
    const cz_encoder *encoder = context;
    for (int i = begin; i < end; i++) {
        cz_encoded_fragment *encoded = encoder->shown.data[i];
        if (encoded->moved) {
            cz_bytes_truncate(&encoded->vertices, 0);
            encoder->format->encode_vertices(&encoder->context, encoded);
        }
        if (encoded->renumbered) {
            cz_bytes_truncate(&encoded->faces, 0);
            encoder->format->encode_faces(&encoder->context, encoded);
        }
    }
}

void cz_encode_frame(cz_encoder *encoder, double speed, const cz_piece_array *pieces,
                     cz_bytes *file) {
    encoder->context.settings.speed = speed;
    choose_shown(encoder, pieces);
    cz_parallel_for(encoder->shown.count, 1, prepare_new, encoder);
    const cz_tally total = number_shown(encoder);
    cz_parallel_for(encoder->shown.count, 1, encode_changed, encoder);
    encoder->format->assemble(&encoder->context, encoder->shown.data, encoder->shown.count, total,
                              file);
}

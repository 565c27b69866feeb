#include "export/frame_writer.h"

#include "export/dust.h"

cz_frame_writer cz_frame_writer_create(cz_staged_export *staged) {
    cz_frame_writer writer = {.staged = staged, .stages = staged->stages};
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        if (staged->stages[kind].path && CZ_FORMATS[kind].frames)
            writer.encoders[kind] = cz_encoder_create(
                CZ_FORMATS[kind].frames, (cz_sequence_context){&staged->roster, staged->settings},
                cz_playback_contents(staged->playback));
    return writer;
}

bool cz_write_frame(cz_frame_writer *writer, int frame, cz_task *task) {
    const cz_staged_export *staged = writer->staged;
    const cz_sequence_context now = {&staged->roster, cz_settings_on(&staged->settings, frame)};
    cz_grain_array grains = {0};
    bool done = cz_play_frame(staged->playback, &staged->settings, frame, &writer->pieces,
                              writer->stages[CZ_SEQUENCE_DUST].path ? &grains : NULL, task);
    for (int kind = 0; done && kind < CZ_SEQUENCE_KINDS; kind++) {
        if (!writer->stages[kind].path || CZ_FORMATS[kind].write_shot)
            continue;
        cz_bytes *file = cz_outbox_add(&writer->outbox, &writer->stages[kind],
                                       cz_frame_file(staged->roster.name, frame, kind));
        if (writer->encoders[kind])
            cz_encode_frame(writer->encoders[kind], now.settings.speed, &writer->pieces, file);
        else
            cz_encode_dust(&now, &grains, file);
        done = !cz_outbox_is_full(&writer->outbox) || cz_outbox_send(&writer->outbox, task);
    }
    cz_array_free(&grains);
    return done;
}

void cz_frame_writer_free(cz_frame_writer *writer) {
    cz_outbox_free(&writer->outbox);
    cz_array_free(&writer->pieces);
    for (int kind = 0; kind < CZ_SEQUENCE_KINDS; kind++)
        cz_encoder_destroy(writer->encoders[kind]);
}

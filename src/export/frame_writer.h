// Stages the frames of the formats that have a file for each.
#ifndef CZ_EXPORT_FRAME_WRITER_H
#define CZ_EXPORT_FRAME_WRITER_H

#include "export/outbox.h"
#include "export/publish.h"

typedef struct cz_frame_writer {
    const cz_staged_export *staged;
    cz_stage *stages; // its own at first
    cz_encoder *encoders[CZ_SEQUENCE_KINDS];
    cz_piece_array pieces;
    cz_outbox outbox; // the last frames wait here until it is sent
} cz_frame_writer;

// For the stages that are open.
cz_frame_writer cz_frame_writer_create(cz_staged_export *staged);
bool cz_write_frame(cz_frame_writer *writer, int frame, cz_task *task);
void cz_frame_writer_free(cz_frame_writer *writer);

#endif

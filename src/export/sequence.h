// Formats that write one file for each frame. A format says how to encode a fragment; the encoder
// keeps the result while the fragment lies still, and spreads the work over the threads.
#ifndef CZ_EXPORT_SEQUENCE_H
#define CZ_EXPORT_SEQUENCE_H

#include "export/roster.h"
#include "playback/playback.h"
#include "playback/retiming.h"

// All that decides a sequence's bytes, besides the bake.
typedef struct cz_sequence_settings {
    double fps, speed;
    int frames; // of the whole shot at this rate
    bool z_up, flat, face_tags;
    cz_speed_ramp ramp; // whose speeds `speed` multiplies
} cz_sequence_settings;

// How many of each thing that faces refer to by number.
typedef struct cz_tally {
    int64_t points, uvs, normals, triangles;
} cz_tally;

typedef struct cz_encoded_fragment {
    const cz_fragment_record *fragment;
    const cz_piece *piece; // in the bake's axes and time; valid during a frame
    void *layout;          // the format's own; NULL unless the fragment is being shown
    cz_tally size;
    cz_tally before;  // in the file
    cz_motion motion; // in the output's axes and time
    cz_bytes vertices, faces;
    bool moved, renumbered; // since they were last encoded
} cz_encoded_fragment;

typedef struct cz_sequence_context {
    const cz_roster *roster;
    cz_sequence_settings settings;
} cz_sequence_context;

typedef void cz_encode_function(const cz_sequence_context *context, cz_encoded_fragment *encoded);

typedef struct cz_sequence_format {
    cz_encode_function *prepare; // sets `layout` and `size`
    void (*release)(void *layout);
    cz_encode_function *encode_vertices; // which depend on `motion`
    cz_encode_function *encode_faces;    // which depend on `before`
    void (*assemble)(const cz_sequence_context *context, cz_encoded_fragment *const *fragments,
                     int count, cz_tally total, cz_bytes *file);
} cz_sequence_format;

extern const cz_sequence_format cz_obj_format, cz_ply_format;

// From the bake's axes to the output's.
cz_quat cz_output_axes(const cz_sequence_settings *settings);
// The time in the bake that an output frame shows; the frame may be fractional.
double cz_bake_time(const cz_sequence_settings *settings, double frame);
// What an output frame shows. `grains` may be NULL.
bool cz_play_frame(cz_playback *playback, const cz_sequence_settings *settings, int frame,
                   cz_piece_array *pieces, cz_grain_array *grains, cz_task *task);
// Those of one frame: without a ramp, and with the speed that it gives there.
cz_sequence_settings cz_settings_on(const cz_sequence_settings *settings, int frame);
// From the bake's axes and time to the output's, by the settings of one frame.
cz_motion cz_output_motion(const cz_motion *motion, const cz_sequence_settings *settings);

typedef struct cz_encoder cz_encoder;

// The contents may grow between two frames.
cz_encoder *cz_encoder_create(const cz_sequence_format *format, cz_sequence_context context,
                              const cz_bake_contents *contents);
void cz_encoder_destroy(cz_encoder *encoder);
// Fills the empty `file` with a frame that runs at this speed. Pieces of bodies that are not
// exported are skipped.
void cz_encode_frame(cz_encoder *encoder, double speed, const cz_piece_array *pieces,
                     cz_bytes *file);

#endif

// Writes a bake as files that other programs read, with a manifest.json that says what they hold.
#ifndef CZ_EXPORT_EXPORT_H
#define CZ_EXPORT_EXPORT_H

#include "playback/playback.h"

typedef struct cz_follower cz_follower;

// All zeros asks for every frame as OBJ, at the bake's own rate, with Y up.
typedef struct cz_export_request {
    const char
        *formats; // a comma list of obj, ply, glb, usda and dust, or "none" for the manifest alone
    const char *frames;     // output frames, as base/range.h reads them; NULL for all
    double fps;             // 0 keeps the bake's
    double speed;           // 0 means 1; output frame k shows time (k - 1) speed / fps
    const char *speed_ramp; // as playback/retiming.h reads it, or NULL
    bool z_up;
    bool flat;                   // OBJ: one object and no groups
    bool face_tags;              // PLY: crack and fragment_id on faces too
    bool replace;                // the user asks to replace whatever is in the way
    bool of_bake;                // the folder is this bake's, in place of an older one
    const cz_text_array *inputs; // paths that must be neither replaced nor removed; may be NULL
    cz_follower *follower;       // has been writing the frames of this request; may be NULL
} cz_export_request;

// Finds what is wrong with a request without opening a bake (CZ_USAGE), so that a caller can fail
// before any long work.
bool cz_export_check(const cz_export_request *request, cz_task *task);
// Sets the flag of each format that a valid request names, in the order of CZ_FORMATS.
void cz_export_formats(const cz_export_request *request, bool *wanted);

// Finds a user's file in `folder` that would stand in the way of this shot's frames (CZ_USAGE), so
// that a bake can fail before it starts. If the frames will be `renewed`, so does an edited one.
bool cz_export_check_folder(const char *folder, const cz_shot_record *shot,
                            const cz_export_request *request, bool renewed, cz_task *task);

// Makes `folder` and writes the formats and a manifest in it. Files are made aside and moved in
// only when all are complete, so `folder` may hold older exports, of this shot or of others.
// publish.h says what becomes of those. Reports progress within the caller's stage.
bool cz_export(cz_playback *playback, const char *folder, const cz_export_request *request,
               cz_task *task);

// Writes again each sequence in a bake's own folder that has a missing or damaged file, with the
// settings and the frames that it had. If the manifest is lost, this exports `request`.
bool cz_export_mend(cz_playback *playback, const char *folder, const cz_export_request *request,
                    cz_task *task);

// Appends the paths, relative to `folder`, of the files that its manifest.json lists, such as
// "obj/vase_0001.obj", with "manifest.json" last; perhaps only those that are `unchanged`. A folder
// with no manifest of ours has none.
void cz_export_list_files(const char *folder, bool unchanged, cz_text_array *paths);

#endif

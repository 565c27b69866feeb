// craze: breaks models with finite elements, and gives the pieces as files or in memory.
//
// Start every options struct from its defaults function and change what you need. Later releases
// add members only at the end, and `struct_size` tells them which ones your program knew.
// Units are SI, Y is up, and frame 1 is time 0. Calls from different threads are independent.
#ifndef CRAZE_CRAZE_H
#define CRAZE_CRAZE_H

#include "craze/error.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CZ_API __attribute__((visibility("default")))

CZ_API const char *cz_version(void);

// Stops the calls whose monitor has it, with CZ_CANCELLED. It must outlast them.
typedef struct cz_cancel_token cz_cancel_token;

CZ_API cz_cancel_token *cz_cancel_token_create(void); // NULL if there is no memory
CZ_API void cz_cancel_token_destroy(cz_cancel_token *token);
// From any thread, callback or signal handler. It returns at once, and cannot be undone.
CZ_API void cz_cancel(cz_cancel_token *token);

// How a job runs and what it tells its caller. Callbacks come on the calling thread, and their
// strings last until they return.
typedef struct cz_monitor {
    size_t struct_size;
    int threads; // 0: every CPU that the process may use
    void *user;
    void (*on_progress)(void *user, const char *stage, double fraction); // never falls
    void (*on_warning)(void *user, const char *message);
    void (*on_summary)(void *user, const char *json);   // as from `craze info --json`
    void (*on_notice)(void *user, const char *message); // such as what a long bake will cost
    const cz_cancel_token *cancel;                      // may be NULL
} cz_monitor;

// `settings` is NULL or a list that ends with NULL. Each is a key of a scene file with its value,
// such as "tets=8000", "scene.seed=3" or "body.vase.material=glass".

typedef struct cz_mesh_options {
    size_t struct_size;
    const char *model;
    const char *output; // its ending picks the format
    const char *const *settings;
    bool replace; // also the other file of a .node and .ele pair, whatever it holds
} cz_mesh_options;

typedef struct cz_info_options {
    size_t struct_size;
    const char *input; // a model, a tet mesh or a bake's folder
    const char *const *settings;
} cz_info_options;

typedef struct cz_bake_options {
    size_t struct_size;
    const char *input; // a scene file, or a model to drop on the floor
    const char *folder;
    const char *const *settings;
    bool z_up, flat, face_tags; // as for an export
    bool resume;                // go on from the folder's checkpoint, if it has one
    const char *formats;
    bool replace;
    bool draft; // a quarter of the tets, and no debris
} cz_bake_options;

typedef struct cz_export_options {
    size_t struct_size;
    const char *bake;
    const char *folder;  // NULL: the bake's own
    const char *formats; // a comma list, such as "obj,ply", or "none"; NULL is "obj"
    const char *frames;  // a range, such as "1-24x2,48"; NULL: all
    bool z_up;
    bool flat;              // OBJ: one object and no groups
    bool face_tags;         // PLY: crack and fragment_id on faces too
    double fps;             // 0: the bake's
    double speed;           // output frame k shows time (k - 1) speed / fps; 0 is 1
    bool replace;           // files in the way go, even if edited, of another export or not craze's
    const char *speed_ramp; // pairs of a baked frame and a factor on `speed`, as in
                            // "1:1,12:1,13:0.1"; or NULL
} cz_export_options;

typedef struct cz_preview_options {
    size_t struct_size;
    const char *input;           // a bake's folder, a model or a tet mesh
    const char *folder;          // for the numbered pictures; may be NULL with a sheet or a video
    const char *const *settings; // for a model or a tet mesh
    const char *frames;          // a range; NULL: all, or the last for a turntable
    const char *view;            // "material" (NULL), "fragments", "strain", "stress" or "tets"
    int turntable;               // this many views around the subject; 0: none
    int width, height;           // 0: 1280 x 720
    bool wireframe;
    double explode;         // pieces move apart by this share of their distance from the middle
    const char *sheet;      // one picture of them all, in the format of its ending; NULL: none
    const char *video;      // an .mp4, .mov or .gif file, which needs ffmpeg; NULL: none
    const char *format;     // of the numbered pictures: "png" (NULL), "jpg", "tga" or "bmp"
    double fps, speed;      // as for an export
    bool replace;           // also numbered pictures that craze did not draw
    const char *speed_ramp; // as for an export
} cz_preview_options;

// A body of a simulation. Its mesh is copied, and laid out as that of a cz_frame_fragment.
typedef struct cz_body_options {
    size_t struct_size;
    const char *name;
    const char *const *settings;     // its own keys, such as "material=glass" or "position=0 1 0"
    int point_count, triangle_count; // both 0 if the settings give a `shape` or a `model`
    const double *positions;         // x y z for each point
    const int *triangles;            // three points each
    const float *normals;            // x y z for each corner of each triangle; may be NULL
    const float *uvs;                // u v for each corner of each triangle; may be NULL
} cz_body_options;

typedef struct cz_simulation_options {
    size_t struct_size;
    const char *scene; // a scene file to add the bodies to; may be NULL
    const char *const *settings;
    int body_count;
    const cz_body_options *bodies;
} cz_simulation_options;

// These are inline, so that `struct_size` is the size that the caller was compiled with.
#ifdef __cplusplus
#define CZ_ZERO
#else
#define CZ_ZERO 0
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define CZ_DEFAULTS(function, type)                                                                \
    static inline type function(void) {                                                            \
        type defaults = {CZ_ZERO};                                                                 \
        defaults.struct_size = sizeof defaults;                                                    \
        return defaults;                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
CZ_DEFAULTS(cz_monitor_defaults, cz_monitor)
CZ_DEFAULTS(cz_mesh_defaults, cz_mesh_options)
CZ_DEFAULTS(cz_info_defaults, cz_info_options)
CZ_DEFAULTS(cz_bake_defaults, cz_bake_options)
CZ_DEFAULTS(cz_export_defaults, cz_export_options)
CZ_DEFAULTS(cz_preview_defaults, cz_preview_options)
CZ_DEFAULTS(cz_body_defaults, cz_body_options)
CZ_DEFAULTS(cz_simulation_defaults, cz_simulation_options)
#undef CZ_DEFAULTS
#undef CZ_ZERO

// The commands of the craze program. Mesh, info and bake end with a summary. Here and below,
// `monitor` and `error` may be NULL.
CZ_API cz_status cz_run_mesh(const cz_mesh_options *options, const cz_monitor *monitor,
                             cz_error *error);
CZ_API cz_status cz_run_info(const cz_info_options *options, const cz_monitor *monitor,
                             cz_error *error);
CZ_API cz_status cz_run_bake(const cz_bake_options *options, const cz_monitor *monitor,
                             cz_error *error);
CZ_API cz_status cz_run_export(const cz_export_options *options, const cz_monitor *monitor,
                               cz_error *error);
CZ_API cz_status cz_run_preview(const cz_preview_options *options, const cz_monitor *monitor,
                                cz_error *error);

// Reads the frames of a bake, in any order.
typedef struct cz_frames cz_frames;

// A fragment or a chip on one frame, in world space. Only the library makes these, and it may add
// members.
typedef struct cz_frame_fragment {
    int id; // negative for a chip
    const char *body;
    double volume;
    int point_count, triangle_count;
    const double *positions;  // x y z for each point
    const double *velocities; // x y z for each point
    const int *triangles;     // three points each, anticlockwise from outside
    const float *normals;     // x y z for each corner of each triangle
    const float *uvs;         // u v for each corner of each triangle
    const bool *cracks;       // whether each triangle is a crack face
} cz_frame_fragment;

// A grain of grit or dust on one frame. It too may get more members.
typedef struct cz_frame_grain {
    const char *body;
    double position[3], velocity[3], radius;
} cz_frame_grain;

// A fragment that broke into two or more, since the frame before. It too may get more members.
typedef struct cz_frame_event {
    const char *body;
    int fragment; // its id
    int piece_count;
    const int *pieces;  // their ids; some may have broken again by the end of the frame
    double time;        // in seconds
    double position[3]; // the middle of the new cracks
    double radius;      // their root mean square distance from it
    double area;        // of the new cracks, counting one side; 0 for cloth
    double mass;        // of all the pieces and their chips
    double energy;      // how hard, in joules: half of each piece's mass times the square of its
                        // change in velocity, summed
} cz_frame_event;

CZ_API cz_frames *cz_frames_open(const char *bake, cz_error *error); // NULL if it fails
CZ_API void cz_frames_close(cz_frames *frames);
CZ_API int cz_frames_count(const cz_frames *frames);
CZ_API double cz_frames_fps(const cz_frames *frames);
// Replaces the fragments and the events by those of `frame`, from 1 to the count.
CZ_API cz_status cz_frames_read(cz_frames *frames, int frame, cz_error *error);
// Of the frame last read, counting from 0; NULL after the last.
CZ_API const cz_frame_fragment *cz_frames_fragment(const cz_frames *frames, int index);
CZ_API const cz_frame_fragment *cz_frames_chip(const cz_frames *frames, int index);
CZ_API const cz_frame_grain *cz_frames_grain(const cz_frames *frames, int index);
CZ_API const cz_frame_event *cz_frames_event(const cz_frames *frames, int index);

// Simulates a scene frame by frame, in memory. One thread at a time may use it.
typedef struct cz_simulation cz_simulation;

// Meshes and places the bodies, which gives frame 1; NULL if it fails. A copy of the monitor also
// serves its steps.
CZ_API cz_simulation *cz_simulation_create(const cz_simulation_options *options,
                                           const cz_monitor *monitor, cz_error *error);
CZ_API void cz_simulation_destroy(cz_simulation *simulation);
// Has the next step carry a static body evenly to this place, where it then stays. `position` is
// x y z of its mesh's origin, and `rotation` a quaternion x y z w. NULL leaves either as it is.
CZ_API cz_status cz_simulation_move(cz_simulation *simulation, const char *body,
                                    const double *position, const double *rotation,
                                    cz_error *error);
// Goes on to the next frame. After any error but CZ_USAGE, here or in a move, the simulation has
// ended: it has no fragments or events, and these two return that error again.
CZ_API cz_status cz_simulation_step(cz_simulation *simulation, cz_error *error);
CZ_API int cz_simulation_frame(const cz_simulation *simulation);
CZ_API int cz_simulation_last_frame(const cz_simulation *simulation); // the scene's `frames`
// Of the present frame, counting from 0; NULL after the last. They last until the next step.
CZ_API const cz_frame_fragment *cz_simulation_fragment(const cz_simulation *simulation, int index);
CZ_API const cz_frame_fragment *cz_simulation_chip(const cz_simulation *simulation, int index);
CZ_API const cz_frame_grain *cz_simulation_grain(const cz_simulation *simulation, int index);
CZ_API const cz_frame_event *cz_simulation_event(const cz_simulation *simulation, int index);

#ifdef __cplusplus
}
#endif

#endif

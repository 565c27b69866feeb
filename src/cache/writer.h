// Writes a cache as the bake goes. After each frame the folder can be read up to that frame, and
// the writer's memory does not grow with their number.
#ifndef CZ_CACHE_WRITER_H
#define CZ_CACHE_WRITER_H

#include "base/archive.h"
#include "cache/debris.h"
#include "cache/live.h"
#include "cache/shapes.h"

typedef struct cz_cache_writer cz_cache_writer;

// Makes `folder`, which is the "cache" of a bake folder. The writer keeps no pointer to any record
// that it is given.
cz_cache_writer *cz_cache_writer_create(const char *folder, const cz_shot_record *shot,
                                        const cz_body_record *bodies, int body_count,
                                        cz_task *task);
// The same without a folder. `live` must outlast the writer.
cz_cache_writer *cz_cache_writer_create_live(cz_live_cache *live, const cz_shot_record *shot,
                                             const cz_body_record *bodies, int body_count,
                                             cz_task *task);
void cz_cache_writer_destroy(cz_cache_writer *writer);

// Between two frames. One that is restored must be reopened before it is given anything.
void cz_archive_cache_writer(cz_archive *archive, cz_cache_writer **writer);
int cz_cache_writer_frames(const cz_cache_writer *writer); // stored so far
// Reads the frames that it has stored. One that is missing, damaged or another is CZ_BAD_INPUT.
bool cz_cache_writer_verify(const cz_cache_writer *writer, const char *folder, cz_task *task);
// Goes on in `folder`, with the frames that it stored in `source`, which may be the same folder and
// otherwise stays as it is. The shot may have another length.
bool cz_cache_writer_reopen(cz_cache_writer *writer, const char *folder, const char *source,
                            const cz_shot_record *shot, const cz_body_record *bodies,
                            cz_task *task);

bool cz_cache_add_fragment(cz_cache_writer *writer, const cz_fragment_record *fragment,
                           cz_task *task);

// For a fragment that is never shown. Later ones are stored under ids that close the gap.
void cz_cache_skip_fragment(cz_cache_writer *writer, int fragment);

// One sample of a fragment's motion; a fragment's times never fall. Every living fragment gets one
// at each sample time, the frame's own time last. A break adds one for the parent and each child.
// Threads may add those of different fragments.
void cz_cache_add_motion(cz_cache_writer *writer, int fragment, double time,
                         const cz_motion *motion);

// The shape of a deforming fragment at the time of the coming frame. Its motion needs a sample only
// at frames, and it gets both at every frame up to and with that of its end.
void cz_cache_add_bend(cz_cache_writer *writer, int fragment, const cz_bend *bend);
// Offers a shape on the way to that bend, from the time of the last frame on. Between frames the
// writer holds none.
void cz_cache_add_interim(cz_cache_writer *writer, int fragment, const cz_posture *shape,
                          double body_size);
// Ends a fragment that has no child of its own.
void cz_cache_merge_fragment(cz_cache_writer *writer, int fragment, double time);

// In the frame in which the fragment's children are born.
void cz_cache_add_cracks(cz_cache_writer *writer, cz_crack_record cracks);

// `chip` is NULL for a grain.
void cz_cache_add_particle(cz_cache_writer *writer, const cz_particle_record *particle,
                           const cz_fragment_record *chip);
// Every particle gets one for each frame, in order of birth.
void cz_cache_add_path(cz_cache_writer *writer, const cz_particle_path *path);

// Raises this frame's peaks for the listed tets of a body.
void cz_cache_add_peaks(cz_cache_writer *writer, cz_gauge gauge, int body, const int *tets,
                        const float *ratios, int count);

// Stores all that was added since the last frame as the next frame.
bool cz_cache_end_frame(cz_cache_writer *writer, cz_task *task);
// From now on that returns while a helper thread writes the file, and the next call gets its error.
void cz_cache_writer_overlap(cz_cache_writer *writer);
// Waits for that file, as one must before the writer is archived.
bool cz_cache_writer_flush(cz_cache_writer *writer, cz_task *task);

#endif

// Cracks that are seen to run. A fracture event takes no time in a bake, but its cracks keep
// their own times, which slow motion can show.
#ifndef CZ_PLAYBACK_RUNNING_H
#define CZ_PLAYBACK_RUNNING_H

#include "playback/playback.h"

// What is kept from one frame to the next. All zeros is nothing.
typedef CZ_ARRAY(struct cz_crack_run *) cz_crack_runs;

// Takes out of the `pieces` and the `grains`, which may be NULL, what the cracks have not freed by
// `time`. Appends a piece that is `cracking` in their place, which lasts until the next call.
void cz_run_cracks(cz_crack_runs *runs, const cz_bake_contents *contents, const cz_retiming *timing,
                   double time, cz_piece_array *pieces, cz_grain_array *grains);
void cz_crack_runs_free(cz_crack_runs *runs);

#endif

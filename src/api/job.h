// What every public function does around its work.
#ifndef CZ_API_JOB_H
#define CZ_API_JOB_H

#include "base/heap.h"
#include "base/json.h"
#include "base/task.h"
#include "craze/craze.h"

typedef struct cz_job {
    cz_task task;
    json_t *summary;         // for the work to set, if it has one
    double expected_seconds; // of CPU time, for the work to set if it knows them
} cz_job;

typedef bool cz_work(void *context, cz_job *job);

// Runs `work` under cz_guard on the monitor's threads, and passes on what it reports.
cz_status cz_run_job(cz_work *work, void *context, const cz_monitor *monitor, cz_error *error);

// The memory of a handle, which lasts from call to call. All zeros is the empty one.
typedef struct cz_session {
    cz_heap *heap;
    cz_text_array warnings; // told so far
} cz_session;

// As cz_run_job, for work on a handle. If that is broken off, the session is emptied.
cz_status cz_run_in_session(cz_session *session, cz_work *work, void *context,
                            const cz_monitor *monitor, cz_error *error);
// Frees all that the work in it has allocated.
void cz_session_empty(cz_session *session);
// Zeroed memory for a handle, outside any job. NULL, with the error, if there is none.
void *cz_new_handle(size_t size, cz_error *error);

// Fills `options`, of `size` bytes, from the caller's, which may be from an older header and so
// shorter. Zero is every member's default.
bool cz_take_options(void *options, size_t size, const void *given, cz_task *task);
// A path that the caller must give. `what` completes "no ... was named".
bool cz_require_path(const char *path, const char *what, cz_task *task);

#endif

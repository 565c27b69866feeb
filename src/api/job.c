// The boundary between a caller's monitor and the task that the modules report to.
#include "api/job.h"

#include "api/means.h"
#include "base/bytes.h"
#include "base/guard.h"
#include "base/parallel.h"
#include "base/pulse.h"
#include "base/stop.h"
#include "math/vec3.h"

#include <string.h>
#include <time.h>

static const cz_error CANCELLED = {CZ_CANCELLED, "the job was cancelled"};
static const cz_error OUT_OF_MEMORY = {
    CZ_INTERNAL, "out of memory; use fewer tets or a smaller picture, or close other programs"};

// One impact can take most of a job's time, and nothing tells how far it has got. So where the
// reports stall for longer than this, and than a few of their usual gaps, the job is taken to get
// on with the logarithm of its time. That counts as no less than the third figure, and than the
// wait that it expects.
static const double STALL_SECONDS = 1, STALL_GAPS = 3, LEAST_SECONDS = 5;

typedef struct job_pace {
    double started, told_at, moved_at;
    double cpu_before; // of the process
    double reported;   // as the job counts it
    int moves;
    double lead; // what is left counts as 1 + lead times less
} job_pace;

typedef struct running_job {
    cz_job job;
    cz_work *work;
    void *context;
    const cz_monitor *given;
    cz_monitor monitor;
    locale_t host_locale; // for the callbacks; the job itself runs in the C locale
    int warnings_told;
    double fraction;
    job_pace pace;
} running_job;

struct cz_cancel_token {
    atomic_bool cancelled;
};

cz_cancel_token *cz_cancel_token_create(void) {
    return calloc(1, sizeof(cz_cancel_token));
}

void cz_cancel_token_destroy(cz_cancel_token *token) {
    free(token);
}

void cz_cancel(cz_cancel_token *token) {
    token->cancelled = true;
}

const char *cz_version(void) {
    return CZ_VERSION;
}

bool cz_take_options(void *options, size_t size, const void *given, cz_task *task) {
    const size_t given_size = given ? *(const size_t *)given : 0;
    if (given_size < sizeof given_size)
        return cz_fail(task, CZ_USAGE,
                       "the options have no struct_size; start from their defaults function");
    for (size_t at = size; at < given_size; at++)
        if (((const uint8_t *)given)[at])
            return cz_fail(task, CZ_USAGE,
                           "the options use a member that craze %s does not have; update the "
                           "library",
                           CZ_VERSION);
    memset(options, 0, size);
    memcpy(options, given, given_size < size ? given_size : size);
    return true;
}

bool cz_require_path(const char *path, const char *what, cz_task *task) {
    return (path && *path) || cz_fail(task, CZ_USAGE, "no %s was named; give its path", what);
}

// A callback is the host's code, and no part of the job.
static cz_scope enter_host(const running_job *run) {
    uselocale(run->host_locale);
    return cz_swap_scope((cz_scope){0});
}

static void leave_host(const running_job *run, cz_scope scope) {
    cz_swap_scope(scope);
    uselocale(cz_c_locale());
    cz_set_thread_count(run->monitor.threads); // it may have run another job
}

static void tell(running_job *run, void (*callback)(void *, const char *), const char *text) {
    if (!callback)
        return;
    const cz_scope scope = enter_host(run);
    callback(run->monitor.user, text);
    leave_host(run, scope);
}

static void tell_warnings(running_job *run) {
    const cz_text_array *warnings = &run->job.task.warnings;
    while (run->warnings_told < warnings->count)
        tell(run, run->monitor.on_warning, warnings->data[run->warnings_told++]);
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double paced_fraction(job_pace *pace, double reported, double expected) {
    const double now = cz_seconds(),
                 usual = (pace->moved_at - pace->started) / cz_max_int(pace->moves, 1),
                 stalled_at = pace->moved_at + cz_max(STALL_SECONDS, STALL_GAPS * usual);
    pace->lead += cz_max(0, now - cz_max(stalled_at, pace->told_at)) /
                  cz_max(now - pace->started, cz_max(LEAST_SECONDS, expected));
    pace->told_at = now;
    if (reported > pace->reported) {
        pace->reported = reported;
        pace->moved_at = now;
        pace->moves++;
    }
    return (reported + pace->lead) / (1 + pace->lead);
}

// Warnings go out with the progress, so that one can stop a long bake that has started wrong.
static void tell_progress(void *user, const char *stage, double fraction) {
    running_job *run = user;
    tell_warnings(run);
    const double expected = run->job.expected_seconds / (1 + cz_thread_count());
    run->fraction = cz_clamp(paced_fraction(&run->pace, fraction, expected), run->fraction, 1);
    if (run->job.expected_seconds > 0)
        run->job.expected_seconds =
            cz_revise_time(run->job.expected_seconds, cpu_seconds() - run->pace.cpu_before,
                           run->fraction, run->pace.lead > 0, &run->job.task);
    if (!run->monitor.on_progress)
        return;
    const cz_scope scope = enter_host(run);
    run->monitor.on_progress(run->monitor.user, stage, run->fraction);
    leave_host(run, scope);
}

static void tell_notice(void *user, const char *message) {
    running_job *run = user;
    tell_warnings(run);
    tell(run, run->monitor.on_notice, message);
}

static void run_guarded(void *context) {
    running_job *run = context;
    cz_task *task = &run->job.task;
    if (run->given && !cz_take_options(&run->monitor, sizeof run->monitor, run->given, task))
        return;
    cz_set_thread_count(run->monitor.threads);
    cz_thread_scope()->cancel = run->monitor.cancel ? &run->monitor.cancel->cancelled : NULL;
    cz_check_cancel();
    const bool done = run->work(run->context, &run->job);
    cz_set_committed(true);
    tell_warnings(run);
    if (!done)
        return;
    cz_clear_error(task);
    cz_begin_stage(task, "done", 1, 1);
    if (run->job.summary && run->monitor.on_summary) {
        cz_bytes text = {0};
        cz_put_json(&text, run->job.summary);
        tell(run, run->monitor.on_summary, (const char *)text.data);
        cz_bytes_free(&text);
    }
    json_decref(run->job.summary);
}

cz_status cz_run_in_session(cz_session *session, cz_work *work, void *context,
                            const cz_monitor *monitor, cz_error *error) {
    running_job run = {.work = work,
                       .context = context,
                       .given = monitor,
                       .warnings_told = session->warnings.count};
    cz_task *task = &run.job.task;
    *task = (cz_task){.warnings = session->warnings,
                      .on_progress = tell_progress,
                      .on_notice = tell_notice,
                      .user = &run};
    cz_json_use_heaps();
    if (!session->heap)
        session->heap = cz_heap_create();
    const cz_stop_hold signals = cz_note_stops();
    run.host_locale = uselocale(cz_c_locale());
    const cz_scope outer = cz_swap_scope((cz_scope){.heap = session->heap});
    cz_task *outer_task = cz_swap_pulsed_task(task);
    run.pace.started = run.pace.moved_at = cz_seconds();
    run.pace.cpu_before = cpu_seconds();
    const bool finished = session->heap && cz_guard(run_guarded, &run);
    cz_swap_pulsed_task(NULL);
    if (!finished)
        cz_finish_errands();
    cz_swap_pulsed_task(outer_task);
    cz_swap_scope(outer);
    if (finished) {
        session->warnings = task->warnings;
    } else {
        cz_session_empty(session);
        cz_release_stops(&signals);
        task->error =
            run.monitor.cancel && run.monitor.cancel->cancelled ? CANCELLED : OUT_OF_MEMORY;
    }
    uselocale(run.host_locale);
    if (error)
        *error = task->error;
    return task->error.status;
}

void cz_session_empty(cz_session *session) {
    if (session->heap)
        cz_heap_clear(session->heap);
    cz_heap_destroy(session->heap);
    *session = (cz_session){0};
}

void *cz_new_handle(size_t size, cz_error *error) {
    void *handle = calloc(1, size);
    if (!handle && error)
        *error = OUT_OF_MEMORY;
    return handle;
}

cz_status cz_run_job(cz_work *work, void *context, const cz_monitor *monitor, cz_error *error) {
    cz_session session = {0};
    const cz_status status = cz_run_in_session(&session, work, context, monitor, error);
    cz_text_array_free(&session.warnings);
    cz_heap_destroy(session.heap);
    return status;
}

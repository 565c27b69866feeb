#include "base/guard.h"

#include "base/pulse.h"

#include <poll.h>
#include <setjmp.h>
#include <unistd.h>

enum { MILLISECONDS_BETWEEN_CHECKS = 20 };

static _Thread_local jmp_buf *innermost_guard;
static _Thread_local cz_scope thread_scope;

cz_scope *cz_thread_scope(void) {
    return &thread_scope;
}

cz_scope cz_swap_scope(cz_scope scope) {
    const cz_scope before = thread_scope;
    thread_scope = scope;
    return before;
}

bool cz_guard(void (*function)(void *context), void *context) {
    jmp_buf here;
    jmp_buf *const outer = innermost_guard;
    if (setjmp(here)) {
        innermost_guard = outer;
        return false;
    }
    innermost_guard = &here;
    function(context);
    innermost_guard = outer;
    return true;
}

void cz_break_off(void) {
    if (innermost_guard)
        longjmp(*innermost_guard, 1);
    abort(); // only code that bypasses the public functions, such as a test, has no guard
}

bool cz_can_be_cancelled(void) {
    return thread_scope.cancel && !thread_scope.committed;
}

void cz_check_cancel(void) {
    if (cz_can_be_cancelled() && *thread_scope.cancel)
        cz_break_off();
}

void cz_set_committed(bool committed) {
    thread_scope.committed = committed;
}

cz_claim *cz_claim_bytes(cz_release_function *release, void *resource, size_t size) {
    if (!thread_scope.heap)
        return NULL;
    cz_claim *claim = cz_heap_claim(thread_scope.heap, release, resource, size);
    if (!claim) {
        release(resource);
        cz_break_off();
    }
    return claim;
}

static void close_file(void *file) {
    close(*(int *)file);
}

cz_claim *cz_claim_file(int file) {
    return cz_claim_of(close_file, &file);
}

int cz_poll(int file, short events, int milliseconds) {
    struct pollfd watched = {.fd = file, .events = events};
    while (milliseconds < 0 || milliseconds > MILLISECONDS_BETWEEN_CHECKS) {
        cz_check_cancel();
        cz_pulse();
        const int ready = poll(&watched, 1, MILLISECONDS_BETWEEN_CHECKS);
        if (ready != 0)
            return ready;
        milliseconds -= milliseconds < 0 ? 0 : MILLISECONDS_BETWEEN_CHECKS;
    }
    return poll(&watched, 1, milliseconds);
}

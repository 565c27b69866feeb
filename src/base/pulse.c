#include "base/pulse.h"

#include <time.h>

static const double PULSE_SECONDS = 0.25;

static _Thread_local cz_task *pulsed_task;
static _Thread_local double last_pulse;

// Far cheaper than cz_seconds, which would show in the steps of a small body.
static double coarse_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

cz_task *cz_swap_pulsed_task(cz_task *task) {
    cz_task *before = pulsed_task;
    pulsed_task = task;
    last_pulse = coarse_seconds();
    return before;
}

void cz_pulse(void) {
    if (pulsed_task && coarse_seconds() > last_pulse + PULSE_SECONDS) {
        last_pulse = coarse_seconds();
        cz_progress_again(pulsed_task);
    }
}

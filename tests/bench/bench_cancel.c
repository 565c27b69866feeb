// bench_cancel INPUT FOLDER [SETTING]...: bakes to every format on one thread, and prints the
// longest CPU time for which a cancel would have gone unseen.
#include "craze/craze.h"

#include "base/guard.h"

#include <stdio.h>
#include <time.h>

static double last_tick, last_check, longest;
static char stage[64], longest_stage[64];

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void note_check(void) {
    const double now = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    if (now - last_check > longest) {
        longest = now - last_check;
        snprintf(longest_stage, sizeof longest_stage, "%s", stage);
    }
    last_check = now;
}

// The linker sends the library's checks here. The CPU clock is too slow to read at each.
void __wrap_cz_check_cancel(void);  // NOLINT(bugprone-reserved-identifier)
void __wrap_cz_check_cancel(void) { // NOLINT(bugprone-reserved-identifier)
    const double tick = seconds_of(CLOCK_MONOTONIC_COARSE);
    if (tick == last_tick || !cz_can_be_cancelled())
        return;
    last_tick = tick;
    note_check();
}

static void note_stage(void *user, const char *name, double fraction) {
    (void)user;
    (void)fraction;
    snprintf(stage, sizeof stage, "%s", name);
}

int main(int count, char **arguments) {
    if (count < 3) {
        fprintf(stderr, "Usage: bench_cancel INPUT FOLDER [SETTING]...\n");
        return CZ_USAGE;
    }
    cz_bake_options options = cz_bake_defaults();
    options.input = arguments[1];
    options.folder = arguments[2];
    options.settings = (const char *const *)arguments + 3;
    options.formats = "obj,ply,glb,usda";
    cz_cancel_token *token = cz_cancel_token_create();
    cz_monitor monitor = cz_monitor_defaults();
    monitor.threads = 1;
    monitor.on_progress = note_stage;
    monitor.cancel = token;
    cz_error error;
    if (cz_run_bake(&options, &monitor, &error) != CZ_OK)
        fprintf(stderr, "%s\n", error.message);
    note_check();
    printf("%.2f s of %.1f s, in the stage '%s'\n", longest, last_check, longest_stage);
    cz_cancel_token_destroy(token);
    return (int)error.status;
}

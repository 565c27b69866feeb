#include "api/means.h"

#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

// A bake is worth a word past any of these. Its time may well be twice the estimate.
static const cz_cost NOTABLE = {.seconds = 5, .memory = 2e9, .disk = 2e9};
// Neither the memory nor the disk of unbroken bodies is ever estimated this many times too high.
static const double GREATEST_ERROR = 3;
// A time is revised once the pace so far gives this many times more. An even pace is trusted from
// the second share of the expected time on.
static const double LEAST_REVISION = 1.5, TRUSTED_SHARE = 0.1;
// An impact stalls a bake for a time that tells little of the rest. It is then taken to be at least
// half done.
static const double LEAST_DONE = 0.5;

static double read_limit(const char *path) {
    char line[32] = "";
    FILE *file = fopen(path, "re");
    const double limit = file && fgets(line, sizeof line, file) ? cz_parse_double(line, NULL) : 0;
    if (file)
        fclose(file);
    return limit > 0 ? limit : INFINITY; // or it says "max"
}

// Slurm and containers limit the memory of the process's control group, or of one above it.
static double control_group_memory(void) {
    static const char *const VERSIONS[][3] = {{"::", "", "memory.max"},
                                              {":memory:", "/memory", "memory.limit_in_bytes"}};
    double limit = INFINITY;
    char line[1024];
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups))
        for (int i = 0; i < CZ_COUNT_OF(VERSIONS); i++) {
            char *group = strstr(line, VERSIONS[i][0]);
            if (!group)
                continue;
            group += strlen(VERSIONS[i][0]);
            for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
                *end = 0;
                char path[sizeof line + 64];
                snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", VERSIONS[i][1], group,
                         VERSIONS[i][2]);
                limit = cz_min(limit, read_limit(path));
            }
        }
    if (groups)
        fclose(groups);
    return limit;
}

cz_means cz_find_means(const char *folder) {
    cz_means means = {control_group_memory(), INFINITY};
    struct sysinfo machine;
    if (sysinfo(&machine) == 0)
        means.memory = cz_min(means.memory, (double)machine.totalram * machine.mem_unit) +
                       (double)machine.freeswap * machine.mem_unit;
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0 && disk.f_blocks > 0)
        means.disk = (double)(geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
    return means;
}

bool cz_has_room_to_spare(cz_cost cost, cz_means means) {
    return GREATEST_ERROR * cost.memory < means.memory && GREATEST_ERROR * cost.disk < means.disk;
}

typedef struct amount {
    char text[32];
} amount;

// To two digits.
static amount amount_of(double value, const char *unit) {
    const double step = pow(10, floor(log10(cz_max(value, 0.01))) - 1);
    amount result;
    char *text = cz_format("%.10g %s", round(value / step) * step, unit);
    snprintf(result.text, sizeof result.text, "%s", text);
    free(text);
    return result;
}

static amount bytes(double count) {
    return count < 1e9    ? amount_of(count / 1e6, "MB")
           : count < 1e12 ? amount_of(count / 1e9, "GB")
                          : amount_of(count / 1e12, "TB");
}

static amount span(double seconds) {
    return seconds < 100         ? amount_of(seconds, "seconds")
           : seconds < 6000      ? amount_of(seconds / 60, "minutes")
           : seconds < 48 * 3600 ? amount_of(seconds / 3600, "hours")
                                 : amount_of(seconds / (24 * 3600), "days");
}

bool cz_weigh_cost(cz_cost cost, cz_means means, const char *folder, cz_task *task) {
    char *memory = cz_format("this bake needs roughly %s of memory, and may use %s here; use fewer "
                             "'tets' or 'cells', a lighter model or a larger machine",
                             bytes(cost.memory).text, bytes(cz_min(means.memory, 1e18)).text);
    char *disk = cz_format("%s: this bake writes roughly %s, and the disk has %s free; free some "
                           "space, choose another disk, or use fewer frames or --format none",
                           folder, bytes(cost.disk).text, bytes(cz_min(means.disk, 1e18)).text);
    const bool possible =
        (cost.memory <= GREATEST_ERROR * means.memory ||
         cz_fail(task, CZ_BAD_INPUT, "%s", memory)) &&
        (cost.unbroken_disk <= GREATEST_ERROR * means.disk || cz_fail(task, CZ_IO, "%s", disk));
    if (possible && (cost.seconds > NOTABLE.seconds || cost.memory > NOTABLE.memory ||
                     cost.disk > NOTABLE.disk))
        cz_notify(task, "estimate: roughly %s of CPU time, %s of memory and %s of disk",
                  span(cost.seconds).text, bytes(cost.memory).text, bytes(cost.disk).text);
    // These are notices, since the warnings of a bake are the same on every machine.
    if (possible && cost.memory > means.memory)
        cz_notify(task, "warning: %s", memory);
    if (possible && cost.disk > means.disk)
        cz_notify(task, "warning: %s", disk);
    free(memory);
    free(disk);
    return possible;
}

double cz_revise_time(double expected, double spent, double fraction, bool stalled, cz_task *task) {
    const double paced = spent / (stalled ? cz_max(fraction, LEAST_DONE) : fraction);
    if (spent < cz_max(NOTABLE.seconds, TRUSTED_SHARE * expected) || !isfinite(paced) ||
        paced < LEAST_REVISION * expected)
        return expected;
    cz_notify(task, "estimate: roughly %s of CPU time, by the pace so far", span(paced).text);
    return paced;
}

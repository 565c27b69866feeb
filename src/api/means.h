// Holds the cost of a bake against what the machine has.
#ifndef CZ_API_MEANS_H
#define CZ_API_MEANS_H

#include "api/estimate.h"

// Bytes; INFINITY where it is not known.
typedef struct cz_means {
    double memory, disk;
} cz_means;

cz_means cz_find_means(const char *folder);
// Whether it fits even if the estimate is as wrong as it ever is.
bool cz_has_room_to_spare(cz_cost cost, cz_means means);
// Gives notice of a bake that is long or large, or may not fit. Refuses one that plainly will not.
bool cz_weigh_cost(cz_cost cost, cz_means means, const char *folder, cz_task *task);
// Gives notice if a bake that has `spent` CPU seconds on a `fraction` of its work will take far
// more than was expected. Returns what is expected from now on.
double cz_revise_time(double expected, double spent, double fraction, bool stalled, cz_task *task);

#endif

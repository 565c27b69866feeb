#include "math/median.h"

#include "base/memory.h"
#include "base/order.h"

double cz_quantile(double *values, int count, double share) {
    int *order = cz_rising_order(values, count);
    double *unsorted = cz_duplicate(values, (size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = unsorted[order[i]];
    free(unsorted);
    free(order);
    return count > 0 ? values[(int)(share * count)] : 0;
}

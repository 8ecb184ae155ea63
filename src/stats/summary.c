#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

void values_sort(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof(*values), compare_values);
}

/* Summed as offsets from the first value, so that values that never vary give it back exactly. */
double values_mean(const double *values, size_t count)
{
    if (!count)
        return NAN;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - values[0];
    return values[0] + sum / (double)count;
}

double values_deviation(const double *values, size_t count)
{
    if (count < 2)
        return NAN;
    double mean = values_mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)(count - 1));
}

double sorted_quantile(const double *sorted, size_t count, double share)
{
    if (!count)
        return NAN;
    double rank = share * (double)(count - 1);
    size_t below = (size_t)rank;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (rank - (double)below) * (sorted[below + 1] - sorted[below]);
}

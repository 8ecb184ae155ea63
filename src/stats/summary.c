#include "stats/summary.h"

#include <math.h>

static void sift_down(double *heap, size_t count, size_t at, double value)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* Heapsort, because glibc's qsort takes a second copy of what it sorts. */
void values_sort(double *values, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(values, count, i, values[i]);
    while (count-- > 1) {
        double last = values[count];
        values[count] = values[0];
        sift_down(values, count, 0, last);
    }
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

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

static void sort_by_heap(double *values, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(values, count, i, values[i]);
    while (count-- > 1) {
        double last = values[count];
        values[count] = values[0];
        sift_down(values, count, 0, last);
    }
}

/* Hoare's partition, about the middle value. Returns the size of the lower part. */
static size_t partition(double *values, size_t count)
{
    double pivot = values[(count - 1) / 2];
    for (size_t low = 0, high = count - 1;; low++, high--) {
        while (values[low] < pivot)
            low++;
        while (values[high] > pivot)
            high--;
        if (low >= high)
            return high + 1;
        double swapped = values[low];
        values[low] = values[high];
        values[high] = swapped;
    }
}

/* A heap alone is slow once it outgrows the cache. The depth bounds the worst case. */
static void sort_in_parts(double *values, size_t count, int depth)
{
    for (; count > 32 && depth > 0; depth--) {
        size_t lower = partition(values, count);
        sort_in_parts(values, lower, depth - 1);
        values += lower;
        count -= lower;
    }
    sort_by_heap(values, count);
}

/* Not qsort, because glibc's takes a second copy of what it sorts. */
void values_sort(double *values, size_t count)
{
    sort_in_parts(values, count, 64);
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

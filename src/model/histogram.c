#include "model/histogram.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

double histogram_seconds(size_t slot)
{
    size_t bucket = MAX(1, slot >> HISTOGRAM_HALF_BITS) - 1;
    return (double)(((slot - (bucket << HISTOGRAM_HALF_BITS) + 1) << bucket) - 1) / 1e9;
}

static void widen(struct histogram *histogram, size_t first, size_t end)
{
    histogram->first = histogram->count ? MIN(histogram->first, first) : first;
    histogram->end = MAX(histogram->end, end);
}

void histogram_record(struct histogram *histogram, uint64_t nanoseconds, uint64_t count)
{
    size_t slot = MIN(histogram_slot(nanoseconds), HISTOGRAM_SLOTS - 1);
    widen(histogram, slot, slot + 1);
    histogram->counts[slot] += count;
    histogram->count += count;
}

void histogram_add(struct histogram *sum, const struct histogram *more)
{
    if (more->count)
        widen(sum, more->first, more->end);
    for (size_t slot = more->first; slot < more->end; slot++)
        sum->counts[slot] += more->counts[slot];
    sum->count += more->count;
}

void histogram_clear(struct histogram *histogram)
{
    memset(&histogram->counts[histogram->first], 0,
           (histogram->end - histogram->first) * sizeof(uint64_t));
    histogram->count = histogram->first = histogram->end = 0;
}

double histogram_at(const struct histogram *histogram, double rank)
{
    uint64_t below = 0;
    for (size_t slot = histogram->first; slot < histogram->end; slot++)
        if (histogram->counts[slot] && (double)(below += histogram->counts[slot]) >= rank)
            return histogram_seconds(slot);
    return INFINITY;
}

/* Two independent samples, each sorted: the Mann-Whitney test, and the Hodges-Lehmann shift. */
#pragma once

#include <stddef.h>

struct two_samples {
    const double *first, *second;
    size_t first_count, second_count;
};

/* Two-sided. It is exact, ties included, up to about 40 values a side; beyond, it is the normal
 * approximation. */
double ranks_p(const struct two_samples *samples);

/* The k for which the k-th smallest and k-th largest of all the differences bound the shift, with a
 * chance of alpha at most of missing it. 0 if the samples are too small for any. */
size_t ranks_critical(size_t first_count, size_t second_count, double alpha);

/* The k-th smallest, from 1, of all the differences second - first. */
double ranks_difference(const struct two_samples *samples, size_t k);

/* The fewest values a side that can give a p below alpha. */
size_t ranks_fewest(double alpha);

/* Descriptive statistics. Each gives NAN where there are too few values, and none accepts NAN. */
#pragma once

#include <stddef.h>

void values_sort(double *values, size_t count);
double values_mean(const double *values, size_t count);
/* The sample standard deviation, with count - 1 degrees of freedom. */
double values_deviation(const double *values, size_t count);
/* Interpolated linearly between ranks, as NumPy does by default. */
double sorted_quantile(const double *sorted, size_t count, double share);

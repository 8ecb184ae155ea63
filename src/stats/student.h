/* Student's t distribution, and the one-sample test built on it. */
#pragma once

#include <stddef.h>

/* The chance that |T| exceeds t. */
double student_tails(double t, double freedom);
/* The t for which student_tails gives alpha. */
double student_critical(double alpha, double freedom);

struct student_test {
    double mean;
    double low, high; /* the mean's interval; infinite for fewer than two values */
    double p;         /* two-sided, against a mean of zero */
};

struct student_test student_test(const double *values, size_t count, double alpha);

#include "stats/student.h"

#include "stats/summary.h"

#include <math.h>

/* The regularised incomplete beta function I_x(a, b), with y = 1 - x passed separately to keep
 * its precision. The continued fraction is DLMF 8.17.22, evaluated by Lentz's method; it
 * converges quickly below the distribution's mode, and symmetry covers the rest. */
static double incomplete_beta(double x, double y, double a, double b)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(y, x, b, a);
    const double tiny = 1e-300;
    double fraction = 1, numerators = 1, denominators = 0;
    for (int step = 1; step < 100000; step++) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominators = 1 + term * denominators;
        denominators = 1 / (fabs(denominators) < tiny ? tiny : denominators);
        numerators = 1 + term / numerators;
        numerators = fabs(numerators) < tiny ? tiny : numerators;
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-15)
            break;
    }
    return exp(a * log(x) + b * log(y) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_tails(double t, double freedom)
{
    if (isinf(t * t))
        return 0;
    double sum = freedom + t * t;
    return incomplete_beta(freedom / sum, t * t / sum, freedom / 2, 0.5);
}

double student_critical(double alpha, double freedom)
{
    double low = 0, high = 1;
    while (student_tails(high, freedom) > alpha)
        high *= 2;
    while (high - low > 1e-13 * high) {
        double middle = (low + high) / 2;
        if (student_tails(middle, freedom) > alpha)
            low = middle;
        else
            high = middle;
    }
    return high;
}

struct student_test student_test(const double *values, size_t count, double alpha)
{
    struct student_test test = {values_mean(values, count), -INFINITY, INFINITY, 1};
    double standard_error = values_deviation(values, count) / sqrt((double)count);
    if (!isfinite(standard_error))
        return test;
    double freedom = (double)count - 1;
    double reach = student_critical(alpha, freedom) * standard_error;
    test.low = test.mean - reach;
    test.high = test.mean + reach;
    if (test.mean != 0)
        test.p = student_tails(test.mean / standard_error, freedom);
    return test;
}

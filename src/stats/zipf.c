/* By rejection-inversion (Hörmann and Derflinger 1996), which needs no table. A point is drawn from
 * the area under x^-exponent. The curve is convex, so each rank's strip is a little larger than its
 * weight, and what is over is rejected. */
#include "stats/zipf.h"

#include <math.h>

static double area_to(double x, double exponent)
{
    return exponent == 1 ? log(x) : expm1((1 - exponent) * log(x)) / (1 - exponent);
}

static double x_at(double area, double exponent)
{
    return exp(exponent == 1 ? area : log1p(fmax(-1, (1 - exponent) * area)) / (1 - exponent));
}

struct zipf zipf_make(double count, double exponent)
{
    return (struct zipf){count, exponent, area_to(1.5, exponent) - 1,
                         area_to(count + 0.5, exponent)};
}

double zipf_draw(const struct zipf *zipf, struct random *random)
{
    for (;;) {
        double area = zipf->lowest + random_unit(random) * (zipf->highest - zipf->lowest);
        double rank = fmin(zipf->count, fmax(1, round(x_at(area, zipf->exponent))));
        if (area >= area_to(rank + 0.5, zipf->exponent) - pow(rank, -zipf->exponent))
            return rank;
    }
}

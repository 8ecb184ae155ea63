/* Ranks from 1 to a count, each as likely as 1 / rank^exponent. */
#pragma once

#include "stats/random.h"

struct zipf {
    double count, exponent;
    double lowest, highest; /* of the area under the curve that is drawn from */
};

struct zipf zipf_make(double count, double exponent);
double zipf_draw(const struct zipf *zipf, struct random *random);

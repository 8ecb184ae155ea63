/* How far a measurement lies from its floor, and what that means. */
#pragma once

#include "model/condition.h"

enum remove {
    REMOVE_BEYOND, /* it beats the floor, so one of the two is wrong */
    REMOVE_AT,
    REMOVE_FEW,
    REMOVE_STRUCTURAL,
    REMOVE_UNKNOWN,
    REMOVES
};

extern const char *const remove_names[REMOVES];

struct distance {
    const char *name, *variant, *metric; /* NULL for a figure that was typed */
    const char *expression;
    struct quantity floor;
    double measured;           /* NAN for none */
    struct strings impossible; /* the goals that lie beyond the floor */
};

/* So many times slower than the floor. */
double distance_factor(const struct distance *distance);
enum remove distance_reading(const struct distance *distance);

/* Whether the floor bounds a metric of this name and unit. */
bool floor_bounds(struct quantity floor, const char *metric, enum unit unit);
/* Whether a condition asks for more than the floor allows. A multiple is one of baseline. */
bool floor_rules_out(struct quantity floor, const struct condition *condition, double baseline);

#include "model/distance.h"

#include <math.h>

const char *const remove_names[REMOVES] = {"beyond", "at-floor", "worth-chasing", "structural",
                                           NULL};

double distance_factor(const struct distance *distance)
{
    double ratio = distance->measured / distance->floor.value;
    return distance->floor.unit == UNIT_SECONDS ? ratio : 1 / ratio;
}

/* The limits suit the factor as it is shown, to one decimal. */
enum remove distance_reading(const struct distance *distance)
{
    double factor = distance_factor(distance);
    if (isnan(factor))
        return REMOVE_UNKNOWN;
    if (factor < 1.45)
        return factor < 0.85 ? REMOVE_BEYOND : REMOVE_AT;
    return factor < 9.95 ? REMOVE_FEW : REMOVE_STRUCTURAL;
}

/* A floor counts waits too, which the times on a CPU do not. */
bool floor_bounds(struct quantity floor, const char *metric, enum unit unit)
{
    return unit == floor.unit && !text_equal(metric, "cpu") && !text_equal(metric, "user") &&
           !text_equal(metric, "system");
}

bool floor_rules_out(struct quantity floor, const struct condition *condition, double baseline)
{
    double limit = condition->limit.value * (condition->limit.unit == UNIT_MULTIPLE ? baseline : 1);
    return floor.unit == UNIT_SECONDS ? !condition->above && limit < floor.value
                                      : condition->above && limit > floor.value;
}

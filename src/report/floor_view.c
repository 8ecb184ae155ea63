#include "report/floor_view.h"

#include "report/profile_view.h"

#include <math.h>

void view_distance(struct report *report, const struct distance *distance, bool names_variant)
{
    static const char *const readings[REMOVES] = {
        "That beats the floor: the floor is wrong, or the work is not all done.",
        "That is at the floor: stop, or change the architecture.",
        "That is within a few times the floor: worth chasing.",
        "That is far from the floor: look for a structural cause, and do not tune."};
    struct arena *arena = report->arena;
    enum unit unit = distance->floor.unit;
    enum remove reading = distance_reading(distance);
    double factor = distance_factor(distance);
    report_say(report, TONE_PLAIN, "floor  ");
    report_add(report, TONE_STRONG, "%s%s", unit == UNIT_SECONDS ? "" : "at most ",
               unit_format(arena, distance->floor.value, unit));
    if (reading != REMOVE_UNKNOWN) {
        report_add(report, TONE_PLAIN, ". At %s, %s", unit_format(arena, distance->measured, unit),
                   names_variant ? "" : "the distance");
        if (names_variant) {
            report_add(report, TONE_PLAIN, "the distance of ");
            report_add(report, TONE_CODE, "%s", distance->variant);
        }
        report_add(report, TONE_PLAIN, " is %.*fx. %s", (factor < 9.95) + (factor < 0.095), factor,
                   readings[reading]);
    }
    list_each (goal, &distance->impossible) {
        report_say(report, TONE_PLAIN, "The goal ");
        report_add(report, TONE_CODE, "%s", *goal);
        report_add(report, TONE_PLAIN,
                   " lies %s the floor: ", unit == UNIT_SECONDS ? "below" : "beyond");
        report_add(report, TONE_BAD, "it is impossible without a change of architecture.");
    }
}

void view_terms(struct report *report, const struct floor *floor)
{
    double sum = 0;
    list_each (term, &floor->terms)
        sum += fabs(term->value);
    report_begin(report, BLOCK_GAP);
    report_table(report, (const char *[]){"cost", "share", "term", NULL});
    list_each (term, &floor->terms) {
        report_row(report);
        report_add(report, TONE_PLAIN, "%s",
                   unit_format(report->arena, term->value, floor->limit.unit));
        report_add(report, TONE_PLAIN, "%s", phrase_share(report->arena, fabs(term->value), sum));
        report_add(report, TONE_CODE, "%s", term->text);
    }
}

void view_costs(struct report *report, const struct known_costs *costs)
{
    report_begin(report, BLOCK_GAP);
    report_table(report, (const char *[]){"name", "cost", "source", NULL});
    list_each (cost, costs) {
        report_row(report);
        report_add(report, TONE_CODE, "%s", cost->name);
        report_add(report, TONE_PLAIN, "%s", amount_format(report->arena, cost->amount));
        report_add(report, TONE_FAINT, "%s", cost->source);
    }
}

#include "stats/evidence.h"

#include <math.h>
#include <stdbool.h>

/* Small stakes profit from a faint effect over many runs, large ones from a clear one at once. */
static const double stakes[EVIDENCE_STAKES] = {0.06, 0.12, 0.25, 0.5, 0.9};

void evidence_add(struct evidence *evidence, double x)
{
    for (int i = 0; i < EVIDENCE_STAKES; i++)
        evidence->log_wealth[i] += log1p(stakes[i] * x);
}

struct evidence evidence_from_signs(size_t wins, size_t losses)
{
    struct evidence evidence;
    for (int i = 0; i < EVIDENCE_STAKES; i++)
        evidence.log_wealth[i] =
            (double)wins * log1p(stakes[i]) + (double)losses * log1p(-stakes[i]);
    return evidence;
}

static double log_mean_wealth(const struct evidence *evidence, double growth)
{
    double richest = -INFINITY, sum = 0;
    for (int i = 0; i < EVIDENCE_STAKES; i++)
        richest = fmax(richest, growth * evidence->log_wealth[i]);
    for (int i = 0; i < EVIDENCE_STAKES; i++)
        sum += exp(growth * evidence->log_wealth[i] - richest);
    return richest + log(sum / EVIDENCE_STAKES);
}

double evidence_log(const struct evidence *evidence)
{
    return log_mean_wealth(evidence, 1);
}

double evidence_growth_needed(const struct evidence *evidence, double threshold)
{
    double low = 1, high = 1, target = log(threshold);
    while (log_mean_wealth(evidence, high) < target) {
        if (high > 1e6)
            return INFINITY;
        low = high;
        high *= 2;
    }
    while (high - low > 1e-4 * high) {
        double middle = (low + high) / 2;
        if (log_mean_wealth(evidence, middle) < target)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static bool signs_reach(size_t wins, size_t losses, double threshold)
{
    struct evidence evidence = evidence_from_signs(wins, losses);
    return evidence_log(&evidence) >= log(threshold);
}

size_t evidence_wins_needed(size_t count, double threshold)
{
    if (!signs_reach(count, 0, threshold))
        return 0;
    size_t too_few = 0, enough = count;
    while (enough - too_few > 1) {
        size_t middle = too_few + (enough - too_few) / 2;
        if (signs_reach(middle, count - middle, threshold))
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}

size_t evidence_fewest(double threshold)
{
    size_t count = 1;
    while (!signs_reach(count, 0, threshold))
        count++;
    return count;
}

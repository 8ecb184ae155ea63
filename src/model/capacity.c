#include "model/capacity.h"

#include "stats/summary.h"

#include <math.h>

enum {
    MOST_SEARCH_RUNS = 40
};

static const double precision = 1.05, highest_rate = 1e7;

bool capacity_run_passes(const struct capacity *capacity, const struct load_run *run)
{
    return !load_run_falls_behind(run) &&
           load_run_decide(run, capacity->conditions) == DECISION_HOLDS;
}

struct votes {
    int passes, misses;
};

static struct votes votes_at(const struct capacity *capacity, double rate)
{
    struct votes votes = {0};
    list_each (run, &capacity->runs) {
        bool passes = capacity_run_passes(capacity, run);
        votes.passes += run->rate == rate && passes;
        votes.misses += run->rate != rate || passes ? 0 : 1 + (run->throughput < 0.8 * run->rate);
    }
    return votes;
}

double capacity_lowest_missed(const struct capacity *capacity)
{
    double lowest = INFINITY;
    list_each (run, &capacity->runs)
        lowest = votes_at(capacity, run->rate).misses > 1 ? fmin(lowest, run->rate) : lowest;
    return lowest;
}

static double highest_with(const struct capacity *capacity, int passes)
{
    double highest = 0, missed = capacity_lowest_missed(capacity);
    list_each (run, &capacity->runs)
        if (run->rate < missed && votes_at(capacity, run->rate).passes >= passes)
            highest = fmax(highest, run->rate);
    return highest;
}

double capacity_highest_met(const struct capacity *capacity)
{
    return highest_with(capacity, 2);
}

static double three_digits(double rate)
{
    double unit = pow(10, floor(log10(rate)) - 2);
    return unit < 1 ? round(rate * round(1 / unit)) / round(1 / unit) : round(rate / unit) * unit;
}

/* Doubles, or halves, until the limit lies between two rates; narrows that; and tries the answer
 * again. */
double capacity_next_rate(const struct capacity *capacity, double first, double duration_s)
{
    double low = highest_with(capacity, 1),
           high = fmin(capacity_lowest_missed(capacity), capacity->generator_limit);
    if (capacity->runs.count >= MOST_SEARCH_RUNS)
        return 0;
    list_each (run, &capacity->runs)
        if (run->rate > low && run->rate < high)
            return run->rate;
    if (!(low > 0))
        return isinf(high) ? first : high / 2 * duration_s >= 10 ? three_digits(high / 2) : 0;
    if (high > low * precision && 2 * low <= highest_rate)
        return three_digits(isinf(high) ? 2 * low : sqrt(low * high));
    return capacity_highest_met(capacity) < low ? low : 0;
}

/* p90, because on a shared machine p99 jumps by itself. */
double capacity_knee(const struct capacity *capacity)
{
    double base_s = INFINITY, calm = 0, highest = 0;
    list_each (run, &capacity->runs) {
        base_s = fmin(base_s, run->latency.quantiles[QUANTILE_90]);
        highest = fmax(highest, run->rate);
    }
    list_each (run, &capacity->runs)
        if (!load_run_falls_behind(run) && load_run_value(run, LOAD_ERRORS) <= 0.01 &&
            run->latency.quantiles[QUANTILE_90] <= fmax(3 * base_s, base_s + 2e-3))
            calm = fmax(calm, run->rate);
    return calm < highest ? calm : NAN;
}

const char *capacity_label(double rate, struct arena *arena)
{
    return text_format(arena, "%.10g/s", rate);
}

static void add_rate(struct results *results, const struct capacity *capacity, double rate,
                     bool is_judged, struct arena *arena)
{
    struct metrics metrics = load_metrics(arena);
    struct benchmark *benchmark = list_push(arena, &results->benchmarks);
    const struct load_run *last = capacity->runs.items;
    *benchmark = (struct benchmark){
        .name = last->url, .variant = capacity_label(rate, arena), .command = last->url};
    *list_push(arena, &benchmark->parameters) =
        (struct parameter){"rate", text_format(arena, "%.10g", rate)};
    list_each (metric, &metrics) {
        struct measure *measure = list_push(arena, &benchmark->measures);
        measure->metric = *metric;
        list_each (run, &capacity->runs)
            if (run->rate == rate)
                *list_push(arena, &measure->samples) =
                    load_run_value(last = run, (size_t)(metric - metrics.items));
    }
    for (size_t i = 0; is_judged && i < capacity->conditions->count; i++) {
        struct standing *standing = list_push(arena, &results->standings);
        *standing = load_run_standing(last, &capacity->conditions->items[i]);
        standing->variant = benchmark->variant;
    }
}

/* A search is judged by its answer, and a curve at every rate. */
struct results capacity_results(const struct capacity *capacity, struct arena *arena)
{
    struct results results = {0};
    double *rates = arena_alloc(arena, capacity->runs.count, sizeof(double)),
           met = capacity_highest_met(capacity);
    for (size_t i = 0; i < capacity->runs.count; i++)
        rates[i] = capacity->runs.items[i].rate;
    values_sort(rates, capacity->runs.count);
    for (size_t i = 0; i < capacity->runs.count; i++)
        if (!i || rates[i] != rates[i - 1])
            add_rate(&results, capacity, rates[i],
                     !capacity->is_search || rates[i] == fmax(met, rates[0]), arena);
    return results;
}

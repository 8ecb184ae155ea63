#include "model/latency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const quantile_names[QUANTILES] = {"p50", "p90", "p95", "p99", "p999", "max"};

/* In thousandths, so that a rank comes out whole where it should. */
static const double thousandths[QUANTILES] = {500, 900, 950, 990, 999, 1000};

double quantile_rank(enum quantile quantile, double count)
{
    return count * thousandths[quantile] / 1000;
}

bool shard_parse(struct shard *out, const char *text)
{
    char *slash, *end = NULL;
    out->number = strtoul(text, &slash, 10);
    out->count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    return end && (!*end || *end == ' ') && out->number >= 1 && out->number <= out->count &&
           out->count <= 10000;
}

struct latency latency_none(void)
{
    return (struct latency){.errors = NAN, .quantiles = {NAN, NAN, NAN, NAN, NAN, NAN}};
}

static uint64_t key_of(double seconds)
{
    uint64_t key;
    seconds += 0.0; /* no negative zero */
    memcpy(&key, &seconds, sizeof(key));
    return key;
}

void latency_record(struct latency *latency, double seconds, double count, struct arena *arena)
{
    for (size_t i = latency->places.count; i < latency->bins.count; i++)
        table_put(arena, &latency->places, key_of(latency->bins.items[i].seconds), i + 1);
    uint64_t place = table_get(&latency->places, key_of(seconds));
    if (place && latency->bins.items)
        latency->bins.items[place - 1].count += count;
    else
        *list_push(arena, &latency->bins) = (struct bin){seconds, count};
    latency->count += count;
}

static int by_time(const void *left, const void *right)
{
    const struct bin *a = left, *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

void latency_sort(struct latency *latency)
{
    if (latency->bins.count)
        qsort(latency->bins.items, latency->bins.count, sizeof(struct bin), by_time);
    latency->places = (struct table){0};
}

static double find_quantile(const struct latency *latency, double rank)
{
    double below = 0, lower = 0;
    list_each (bin, &latency->bins) {
        if (bin->count > 0 && below + bin->count >= rank) {
            if (!latency->is_bucketed)
                return bin->seconds;
            return isinf(bin->seconds)
                       ? (bin == latency->bins.items ? NAN : lower)
                       : lower + (bin->seconds - lower) * (rank - below) / bin->count;
        }
        below += bin->count;
        lower = bin->seconds;
    }
    return lower;
}

void latency_finish(struct latency *latency)
{
    latency_sort(latency);
    for (enum quantile quantile = 0; quantile < QUANTILES && latency->bins.count; quantile++)
        latency->quantiles[quantile] =
            find_quantile(latency, quantile_rank(quantile, latency->count));
    if (latency->is_bucketed)
        latency->quantiles[QUANTILE_MAX] = NAN;
}

static bool has_same_bounds(const struct latency *first, const struct latency *second)
{
    bool same = first->bins.count == second->bins.count;
    for (size_t i = 0; same && i < first->bins.count; i++)
        same = first->bins.items[i].seconds == second->bins.items[i].seconds;
    return same;
}

bool latency_add(struct latency *sum, const struct latency *more, struct arena *arena,
                 struct error *err)
{
    if (!sum->bins.count || !more->bins.count) {
        error_set(err, "a summary's quantiles cannot be added to others");
        return error_remedy(err, "Show each file alone, or give the raw points.");
    }
    if (sum->is_bucketed != more->is_bucketed ||
        (sum->is_bucketed && !has_same_bounds(sum, more))) {
        error_set(err, "its buckets are not those of what came before");
        return error_remedy(err, "Show each file alone.");
    }
    list_each (bin, &more->bins)
        latency_record(sum, bin->seconds, bin->count, arena);
    sum->errors += more->errors;
    sum->shard = (struct shard){0};
    latency_finish(sum);
    return true;
}

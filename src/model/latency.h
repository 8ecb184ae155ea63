/* The latencies of many requests: a histogram, or only a summary of one. */
#pragma once

#include "base/table.h"
#include "model/unit.h"

enum quantile {
    QUANTILE_50,
    QUANTILE_90,
    QUANTILE_95,
    QUANTILE_99,
    QUANTILE_999,
    QUANTILE_MAX,
    QUANTILES
};

/* As they stand in JSON. */
extern const char *const quantile_names[QUANTILES];

struct bin {
    double seconds, count;
};

/* One of several machines that shared a schedule. The number is from 1. */
struct shard {
    size_t number, count;
};

/* "K/N", and then the end or a space. */
bool shard_parse(struct shard *out, const char *text);

struct latency {
    LIST(struct bin) bins; /* none for a summary */
    /* A bin holds all from the one before up to its own time, as Prometheus's do. Otherwise it
     * holds requests that took just that long. */
    bool is_bucketed;
    double count, errors;        /* NAN where unknown */
    double quantiles[QUANTILES]; /* likewise */
    struct shard shard;          /* a count below 2 for a whole run */
    double began_at, duration_s; /* since 1970; both 0 where unknown */
    struct table places;
};

/* Of the request that stands at the quantile among so many, from 1, before it is rounded up. */
double quantile_rank(enum quantile quantile, double count);

struct latency latency_none(void);

void latency_record(struct latency *latency, double seconds, double count, struct arena *arena);
void latency_sort(struct latency *latency);

/* Works out the quantiles from the bins, if there are any: by the nearest rank, or between buckets
 * as Prometheus's histogram_quantile does. */
void latency_finish(struct latency *latency);

/* Histograms add up. Summaries do not. */
bool latency_add(struct latency *sum, const struct latency *more, struct arena *arena,
                 struct error *err);

#include "micro/document.h"

#include "micro/json.h"

static struct json begin_document(FILE *stream, const char *kind)
{
    struct json json = {.stream = stream};
    json_open(&json, NULL, '{');
    json_count(&json, "schema", 1);
    json_text(&json, "kind", kind);
    json_text(&json, "perfcase", PERFCASE_VERSION);
    return json;
}

static void put_interval(struct json *json, const char *key, struct interval interval)
{
    json_number(json, key, interval.estimate);
    json_number(json, "low", interval.low);
    json_number(json, "high", interval.high);
}

static void put_metric(struct json *json, const char *name, const char *unit, const char *better,
                       const double *samples, size_t count)
{
    json_open(json, name, '{');
    json_text(json, "unit", unit);
    json_text(json, "better", better);
    put_interval(json, "median", judge_median(samples, count));
    json_open(json, "samples", '[');
    for (size_t i = 0; i < count; i++)
        json_number(json, NULL, samples[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void put_rate(struct json *json, const char *name, const char *unit, double amount,
                     const struct variant *variant)
{
    if (amount == 0)
        return;
    struct arena arena = {0};
    size_t count = variant->times_s.count;
    double *rates = arena_alloc(&arena, count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        rates[i] = amount / variant->times_s.items[i];
    put_metric(json, name, unit, "higher", rates, count);
    arena_release(&arena);
}

static void put_variant(struct json *json, const struct suite *suite, const char *name,
                        const struct variant *variant)
{
    json_open(json, NULL, '{');
    json_text(json, "name", name);
    json_text(json, "variant", variant->name);
    json_count(json, "iterations", variant->iterations);
    json_flag(json, "optimised_away", variant->hollow);
    json_open(json, "metrics", '{');
    put_metric(json, "time", "s", "lower", variant->times_s.items, variant->times_s.count);
    put_rate(json, "throughput", "1/s", variant->items, variant);
    put_rate(json, "bandwidth", "bytes/s", variant->bytes, variant);
    if (!suite->uncounted) {
        put_metric(json, "allocs", "count", "lower", &variant->allocations, 1);
        put_metric(json, "bytes", "bytes", "lower", &variant->allocated_bytes, 1);
    }
    json_close(json, '}');
    json_close(json, '}');
}

static void put_comparison(struct json *json, const struct benchmark *benchmark,
                           const struct variant *candidate, double margin)
{
    const struct judgement *judgement = &candidate->judgement;
    json_open(json, NULL, '{');
    json_text(json, "name", benchmark->name);
    json_text(json, "baseline", benchmark->variants.items[0].name);
    json_text(json, "candidate", candidate->name);
    json_text(json, "metric", "time");
    json_flag(json, "judged", true);
    json_text(json, "statistic", statistic_names[judgement->statistic]);
    json_text(json, "method", method_names[judgement->method]);
    json_text(json, "verdict", verdict_names[judgement->verdict]);
    json_text(json, "gate", decision_names[judgement->gate]);
    put_interval(json, "change", judgement->change);
    json_number(json, "margin", margin);
    json_number(json, "p", judgement->p);
    json_count(json, "n", judgement->pairs);
    json_number(json, "more_runs", judgement->more_runs);
    json_close(json, '}');
}

static void put_sampling(struct json *json, const struct benchmark *benchmark, uint64_t seed)
{
    json_open(json, NULL, '{');
    json_text(json, "name", benchmark->name);
    json_text(json, "metric", "time");
    json_count(json, "seed", seed);
    json_count(json, "rounds", benchmark->rounds);
    json_number(json, "elapsed", benchmark->elapsed_s);
    json_text(json, "stopped", benchmark->stopped);
    json_close(json, '}');
}

void document_write_results(FILE *stream, const struct suite *suite)
{
    struct json json = begin_document(stream, "results");
    json_text(&json, "tier", "micro");
    json_open(&json, "comparisons", '[');
    list_each (benchmark, &suite->benchmarks)
        for (size_t i = 1; i < benchmark->variants.count; i++)
            put_comparison(&json, benchmark, &benchmark->variants.items[i], suite->margin);
    json_close(&json, ']');
    json_open(&json, "benchmarks", '[');
    list_each (benchmark, &suite->benchmarks)
        list_each (variant, &benchmark->variants)
            put_variant(&json, suite, benchmark->name, variant);
    json_close(&json, ']');
    json_open(&json, "unavailable", '{');
    if (suite->uncounted) {
        json_text(&json, "allocs", suite->uncounted);
        json_text(&json, "bytes", suite->uncounted);
    }
    json_close(&json, '}');
    json_open(&json, "sampling", '[');
    list_each (benchmark, &suite->benchmarks)
        put_sampling(&json, benchmark, suite->seed);
    json_close(&json, ']');
    json_open(&json, "warnings", '[');
    list_each (warning, &suite->warnings)
        json_text(&json, NULL, *warning);
    json_close(&json, ']');
    json_close(&json, '}');
}

void document_write_names(FILE *stream, const struct suite *suite)
{
    struct json json = begin_document(stream, "list");
    json_open(&json, "benchmarks", '[');
    list_each (benchmark, &suite->benchmarks)
        list_each (variant, &benchmark->variants) {
            json_open(&json, NULL, '{');
            json_text(&json, "name", benchmark->name);
            json_text(&json, "variant", variant->name);
            json_close(&json, '}');
        }
    json_close(&json, ']');
    json_close(&json, '}');
}

void document_write_error(FILE *stream, const char *message)
{
    struct json json = begin_document(stream, "error");
    json_text(&json, "message", message);
    json_close(&json, '}');
}

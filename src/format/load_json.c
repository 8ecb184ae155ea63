#include "format/load_json.h"

#include "format/latency_json.h"
#include "format/results_json.h"

#include <math.h>

static void put_seconds(struct json_writer *writer, const struct load_run *run)
{
    json_begin_array(writer, "seconds");
    list_each (second, &run->seconds) {
        json_begin_object(writer, NULL);
        json_put_number(writer, "throughput", second->throughput);
        json_put_number(writer, "errors", second->errors);
        json_put_number(writer, "p50", second->p50);
        json_put_number(writer, "p99", second->p99);
        json_put_number(writer, "max", second->max);
        json_end_object(writer);
    }
    json_end_array(writer);
}

void load_run_put_json(struct json_writer *writer, const struct load_run *run,
                       const struct results *results)
{
    json_put_string(writer, "url", run->url);
    standings_put_json(writer, results);
    json_put_bool(writer, "interrupted", run->was_interrupted);
    json_put_string(writer, "loop", run->rate > 0 ? "open" : "closed");
    json_put_number(writer, "rate", run->rate > 0 ? run->rate : NAN);
    json_put_string(writer, "arrivals",
                    !(run->rate > 0)  ? NULL
                    : run->is_poisson ? "poisson"
                                      : "even");
    json_put_string(writer, "protocol", run->is_http2 ? "HTTP/2" : "HTTP/1.1");
    json_put_count(writer, "connections", run->connections);
    json_put_count(writer, "seed", run->seed);
    json_put_number(writer, "throughput", run->throughput);
    json_put_number(writer, "mean", run->mean_s);
    json_put_number(writer, "timeouts", run->faults[FAULT_TIMEOUT]);
    json_put_number(writer, "unsent", run->faults[FAULT_UNSENT]);
    json_put_number(writer, "late", run->late);
    json_put_number(writer, "bytes", run->bytes);
    json_begin_object(writer, "failures");
    for (enum fault fault = FAULT_REFUSED; fault < FAULTS; fault++)
        if (run->faults[fault] > 0)
            json_put_number(writer, fault_names[fault], run->faults[fault]);
    json_end_object(writer);
    json_begin_object(writer, "generator");
    json_put_count(writer, "threads", run->threads);
    json_put_number(writer, "cpu", run->cpu_s);
    json_put_number(writer, "busy", run->busy);
    json_put_number(writer, "lag_p50", run->lag_s[QUANTILE_50]);
    json_put_number(writer, "lag_p99", run->lag_s[QUANTILE_99]);
    json_put_number(writer, "lag_max", run->lag_s[QUANTILE_MAX]);
    json_end_object(writer);
    latency_put_json(writer, &run->latency);
    put_seconds(writer, run);
    machine_put_json(writer, &results->machine);
    json_put_strings(writer, "warnings", &results->warnings);
}

void capacity_put_json(struct json_writer *writer, const struct capacity *capacity)
{
    double met = capacity_highest_met(capacity);
    json_put_number(writer, "knee", capacity_knee(capacity));
    json_put_number(writer, "rate", capacity->is_search && met > 0 ? met : NAN);
    json_put_number(writer, "missed_at",
                    capacity->is_search ? capacity_lowest_missed(capacity) : NAN);
    json_put_number(writer, "generator_limit", capacity->generator_limit);
}

/* A kind of workload, as the interleaver sees it. Variants are given by their place in the plan. */
#pragma once

#include "base/error.h"
#include "experiment/profiling.h"
#include "reader/dataset.h"

struct run_id {
    size_t index; /* from 0, for each variant */
    bool warmup;
};

struct sample {
    double *values; /* one for each of the plan's metrics; NAN where this run gave none */
    int exit_code;
    const struct dataset *report; /* results that the run itself gave, until the next; or NULL */
};

struct instrument {
    void *state;
    const char *shell; /* that it runs the variants with, for the record; NULL for none */
    bool (*set_up)(void *state, size_t variant, struct error *err);
    bool (*measure)(void *state, size_t variant, struct run_id id, struct sample *sample,
                    struct error *err);
    /* Optional. Announces a run that measure will be asked for, after those already announced and
     * with nothing in between, so that it may start early. False if that is of no use. */
    bool (*foresee)(void *state, size_t variant, struct run_id id);
    /* With foresee: whether an announced run may have started, and so must still be asked for. */
    bool (*is_ahead)(void *state);
    /* Runs the variant, untimed, under the profiler. Where there is no process to follow, a strict
     * one leaves the profile all zero. */
    bool (*profile)(void *state, size_t variant, const struct profiling *profiling,
                    struct profile *out, struct error *err);
    /* Also called after a failure or an interruption, even one during set_up. */
    bool (*clean_up)(void *state, size_t variant, struct error *err);
    /* Ends every process that the workload left running. */
    void (*close)(void *state);
};

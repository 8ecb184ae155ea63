/* Results: samples by benchmark, variant and metric, and what was concluded from them. */
#pragma once

#include "model/condition.h"
#include "model/judge.h"
#include "model/machine.h"

struct parameter {
    const char *name, *value;
};

struct parameters {
    struct parameter *items;
    size_t count, capacity;
};

struct numbers {
    double *items;
    size_t count, capacity;
};

struct measure {
    struct metric metric;
    struct numbers samples; /* in the order of the rounds, so equal indices are a pair */
};

/* One variant of one benchmark. The first variant of each name is that name's baseline. */
struct benchmark {
    const char *name;
    const char *variant; /* unique within the name */
    const char *command;
    const char *alias; /* a name that the user gave to the command, or NULL */
    struct parameters parameters;
    struct strings unshown; /* parameters that do not appear in the command */
    LIST(struct measure) measures;
    struct numbers exit_codes; /* as shells give them: 128 + N for signal N */
};

struct comparison {
    const char *name, *baseline, *candidate, *metric;
    bool judged; /* false for the other metrics, which gate nothing */
    double margin;
    struct judgement judgement;
};

/* How one variant stands against one condition. */
struct standing {
    enum role role;
    const char *condition;
    const char *name, *variant, *metric;
    enum unit unit; /* of the ruling's value */
    struct ruling ruling;
};

enum stop_reason {
    STOP_DECIDED,
    STOP_RUNS,
    STOP_BUDGET,
    STOP_INTERRUPTED,
    STOP_KINDS
};

extern const char *const stop_reason_names[STOP_KINDS];

/* How the samples of one workload were taken. */
struct sampling_record {
    const char *name;
    const char *metric; /* the judged one */
    size_t seed, rounds;
    double elapsed_s;
    enum stop_reason stopped;
    const char *shell; /* NULL when there was none */
    const char *pin;   /* NULL when not pinned */
};

struct results {
    LIST(struct benchmark) benchmarks;
    LIST(struct comparison) comparisons; /* the judged ones first */
    LIST(struct standing) standings;
    LIST(struct sampling_record) sampling;
    struct metrics unavailable;
    struct machine machine;
    struct strings warnings;
};

const char *parameters_find(const struct parameters *parameters, const char *name);

/* These give NULL when there is no such thing. */
struct measure *benchmark_find(const struct benchmark *benchmark, const char *metric);
struct benchmark *results_find(const struct results *results, const char *name,
                               const char *variant);
struct benchmark *results_baseline(const struct results *results, const char *name);
const struct comparison *results_comparison(const struct results *results, const char *name,
                                            const char *candidate, const char *metric);

struct interval measure_median(const struct measure *measure);

/* Adds the results of another workload. They then share their samples. */
void results_append(struct results *results, const struct results *more, struct arena *arena);

bool results_interrupted(const struct results *results);
/* Whether no judged comparison is worse. */
enum decision results_gate(const struct results *results);
/* Whether every condition of the role holds. With none, they do. */
enum decision results_standing(const struct results *results, enum role role);
bool results_have_role(const struct results *results, enum role role);

enum decision decision_combine(enum decision first, enum decision second);

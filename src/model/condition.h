/* Conditions: [NAME:]METRIC<VALUE or [NAME:]METRIC>VALUE. */
#pragma once

#include "model/judge.h"
#include "model/metric.h"

enum role {
    ROLE_GOAL,
    ROLE_GUARD,
    ROLE_EXPECT,
    ROLE_WRONG_IF,
    ROLE_KINDS
};

/* The same as the flags that give them. */
extern const char *const role_names[ROLE_KINDS];
/* A goal has words of its own for each decision. */
extern const char *const goal_names[DECISION_KINDS];

struct condition {
    enum role role;
    const char *text; /* as typed */
    const char *name; /* of a workload or a variant; NULL for all */
    const char *metric;
    bool above;
    struct quantity limit; /* UNIT_MULTIPLE is relative to the baseline */
};

struct conditions {
    struct condition *items;
    size_t count, capacity;
};

bool condition_parse(struct condition *out, const char *text, enum role role, struct arena *arena,
                     struct error *err);

/* Parses each text, and appends it. */
bool conditions_add(struct conditions *list, const struct strings *texts, enum role role,
                    struct arena *arena, struct error *err);

/* Whether the metric can be measured, and the limit is in its unit. */
bool condition_check(const struct condition *condition, const struct metrics *metrics,
                     struct error *err);

/* Whether both are limits on one quantity. */
bool conditions_comparable(const struct condition *first, const struct condition *second);
/* Whether both are limits on one quantity, and some value of it would satisfy both. */
bool conditions_overlap(const struct condition *first, const struct condition *second);

/* What threads spend their time on. */
#pragma once

enum state {
    STATE_CPU,
    STATE_RUNNABLE, /* ready, and waiting for a CPU */
    STATE_DISK,
    STATE_NETWORK,
    STATE_LOCK,
    STATE_SLEEP,
    STATE_OTHER,
    STATES,
    STATE_NONE = STATES /* of a cost that is not time */
};

/* Waits that explain none of the wall time, and so count in no total. */
enum aside {
    ASIDE_NOT,
    ASIDE_IDLE,
    ASIDE_CHILD, /* for a child process, or for a thread to end */
    ASIDES
};

/* As they stand in JSON. STATE_NONE and ASIDE_NOT have NULL. */
extern const char *const state_names[STATES + 1], *const aside_names[ASIDES];

/* In thread-seconds. */
struct budget {
    double spent[STATES];
    double aside[ASIDES];
};

double budget_total(const struct budget *budget);
void budget_add(struct budget *sum, const struct budget *more);

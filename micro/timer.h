/* One call of a body, and the functions that it calls back. */
#pragma once

#include "micro/suite.h"

struct timing {
    double timed_s;
    double loop_s;  /* with the pauses */
    double whole_s; /* with the set-up too */
    uint64_t pauses;
};

double timer_now(void);

/* Fails if the body did, or did not go through its loop exactly once. Notes the items and bytes
 * that it declared in the variant. */
bool timer_call(struct timing *out, struct suite *suite, const struct benchmark *benchmark,
                struct variant *variant, uint64_t iterations);

/* What an iteration of an empty loop takes just now, and what a pause adds to one. */
double timer_empty_loop_s(void);
double timer_pause_s(void);

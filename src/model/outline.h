/* A profile, reduced to what Amdahl's law needs: the share of the wall time that would go with each
 * function and each state. docs/method.md gives the method. */
#pragma once

#include "model/tally.h"

struct part {
    const char *name;
    bool is_state;    /* a kind of time, and no function */
    enum state state; /* that it is mostly in */
    bool is_large;    /* worth listing: it holds much, and itself answers for most of that */
    double share;     /* NAN in a profile of the heap */
    double most;      /* that it could be, however the threads depend on each other */
};

struct outline {
    bool is_heap, has_stacks, is_cpu_only;
    bool is_estimate; /* threads run side by side or queue, so the shares need not be bounds */
    bool has_tail;    /* its slowest requests are unlike the rest */
    bool is_skewed;   /* its median request is unlike the mean one, which the shares are of */
    LIST(struct part) parts; /* the largest first */
};

/* on_cpu is the share of the wall time that a CPU-only profile covers. */
struct outline outline_make(const struct tally *tally, double on_cpu, struct arena *arena);

/* NULL if there is none. A state goes before a function of its name, which "NAME()" picks. */
const struct part *outline_find(const struct outline *outline, const char *name);

/* How many times faster it would all be without the part. */
double share_ceiling(double share);

/* A function's time includes its waits for a child, and those that were taken for idle. target may
 * be NULL. */
bool cost_is_of_target(const struct profile *profile, const struct cost *cost, const char *target);
/* How much of that time is there twice: a child that was forked in the function has it on its stack
 * while the parent waits there. */
double target_doubled(const struct tally *tally, const char *target);
/* A wait for a lock or a CPU, which is there because of other work. */
bool cost_is_queueing(const struct cost *cost);
/* A wait in an event loop or a runtime's scheduler, whose stack does not show whose it is. */
bool cost_is_unowned(const struct profile *profile, const struct cost *cost);

/* STATE_NONE if there is none. */
enum state state_by_name(const char *name);
/* Whether the name, as a target, means this function. */
bool target_is_function(const char *target, const char *function);

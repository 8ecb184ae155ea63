/* What a profile under load adds: the requests, and what went on while the slowest were in flight.
 */
#pragma once

#include "base/text.h"
#include "model/budget.h"

/* The mean number of threads in one function and state. */
struct excess {
    const char *name;
    enum state state;
    double during, otherwise;
};

/* A place where one wait, far longer than those there usually are, lay within some slow requests.
 */
struct long_wait {
    const char *name;
    enum state state;
    double share, length_s, usual_s;
};

struct tail {
    double requests, least_s, mean_s;  /* of the slowest 1% */
    bool is_flat;                      /* they are hardly slower than the rest */
    LIST(struct excess) excesses;      /* the largest first */
    LIST(struct long_wait) long_waits; /* likewise */
    double period_s, length_s;         /* of what comes at regular times; 0 for nothing */
    const char *recurring;             /* its function; NULL if only the requests show it */
};

struct served {
    double requests; /* while the profile was taken; 0 for a profile without load */
    double rate;     /* 0 for a closed loop */
    double errors, throughput, mean_s, p50_s, p99_s;
    double per_request_s; /* of the threads' time */
    double unexplained_s; /* of the mean latency */
    struct tail tail;
};

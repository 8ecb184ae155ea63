/* The load generator. It runs on threads of its own, while its caller watches the service.
 *
 *   generator  ->  worker, one a thread  ->  link, one a connection  ->  http1 or http2
 *                    |  schedule, script
 *                    -> scoreboard, which they share
 */
#pragma once

#include "load/script.h"
#include "load/url.h"
#include "model/load_run.h"

#include <stdatomic.h>

struct load_spec {
    struct url url;
    struct script script;
    double rate; /* of all shards together; 0 for a closed loop */
    bool is_poisson, is_http2;
    size_t connections, streams, threads; /* streams: requests at once on one connection */
    bool opens_as_needed; /* else every connection is opened first, and they take turns */
    double duration_s, warmup_s, timeout_s;
    size_t shard, shards; /* from 0, of at least 1 */
    double start_at;      /* in seconds since 1970; 0 for at once */
    bool only_once;       /* a closed loop of one request */
    bool is_insecure;
    const char *authorities; /* a file of certificates to trust, or NULL for the system's */
    /* For a profiler: kept at the number of requests in flight. The run then has its slowest. */
    atomic_size_t *in_flight;
};

struct load_progress {
    bool has_begun, is_done;
    double elapsed_s; /* negative during the warm-up */
    double count, errors;
    struct load_second last;
};

/* The spec must outlive it. NULL on failure. */
struct generator *generator_start(const struct load_spec *spec, struct error *err);
struct load_progress generator_progress(struct generator *generator);
/* Stops it if it is not done, and frees it. */
void generator_finish(struct load_run *out, struct generator *generator, struct arena *arena);

/* Whether something accepts a connection at the URL's host and port. */
bool generator_can_connect(const struct url *url);

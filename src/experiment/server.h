/* The processes of a service, from its start until it is stopped. They run under a runner of their
 * own, which ends them all, even if perfcase is killed. */
#pragma once

#include "experiment/hooks.h"
#include "load/generator.h"
#include "profile/profiler.h"

struct server {
    struct hooks *hooks;
    struct launcher launcher;
    struct job job;
    size_t own_variables; /* of the job, before a profiler added any */
    bool has_returned;    /* its command has; a daemon goes on */
    double looked_at;
    struct profiler *profiler; /* that is kept going during every wait; or NULL */
};

/* 0 if none can be found. */
unsigned server_free_port(void);

/* Returns once it is ready. With a profiler, that follows it from its start. */
bool server_start(struct server *server, size_t variant, const struct load_spec *spec,
                  struct arena *arena, struct error *err);
/* Waits for at most so long. False if the service has died, or the user has interrupted. It may
 * never have been started. */
bool server_attend(struct server *server, double seconds, struct error *err);
/* Gives an error the end of the service's log. */
bool server_blame(const struct server *server, struct error *err);
void server_stop(struct server *server);

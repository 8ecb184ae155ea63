#include "experiment/server.h"

#include "base/clock.h"
#include "experiment/parameters.h"
#include "experiment/profiling.h"
#include "experiment/service_spec.h"
#include "profile/proc.h"

#include <math.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double usual_patience_s = 30, look_gap_s = 0.02;

unsigned server_free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool ok = fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof(address)}) == 0;
    if (fd >= 0)
        close(fd);
    return ok ? ntohs(address.sin_port) : 0;
}

bool server_blame(const struct server *server, struct error *err)
{
    if (server->launcher.runner)
        memcpy(err->output, server->launcher.errors, sizeof(err->output));
    return false;
}

/* A daemon passes to the runner. Where the kernel does not list children, it is taken to live. */
static bool has_daemon(const struct server *server)
{
    char path[64], children[4096] = "", *cursor = children;
    pid_t runner = server->launcher.runner;
    snprintf(path, sizeof(path), "/proc/%d/task/%d/children", runner, runner);
    proc_read(runner, "children", children, sizeof(children));
    for (long id; (id = strtol(cursor, &cursor, 10));)
        if (!proc_has_ended((pid_t)id))
            return true;
    return access(path, F_OK) != 0;
}

static bool check_alive(struct server *server, struct error *err)
{
    struct job_outcome outcome = {0};
    if (!launcher_look(&server->launcher, &server->job, &server->has_returned, &outcome, err))
        return false;
    if (!server->has_returned || (!outcome.reply.status && has_daemon(server)))
        return true;
    hooks_explain_failure(server->hooks, &outcome, KEY_START, "the service", err);
    if (!outcome.reply.status)
        error_remedy(err, "It must go on running, in the foreground or as a process that its "
                          "command leaves behind.");
    return server_blame(server, err);
}

bool server_attend(struct server *server, double seconds, struct error *err)
{
    clock_sleep(server->profiler ? fmin(seconds, profiler_tick(server->profiler)) : seconds);
    if (hooks_are_interrupted(server->hooks))
        return error_interrupted(err);
    observer_progress(server->hooks->observer, NULL);
    if (!server->launcher.runner ||
        (seconds > 0 && clock_seconds() - server->looked_at < look_gap_s))
        return true;
    server->looked_at = clock_seconds();
    return check_alive(server, err);
}

/* Each of these sets *lack to why it is not ready, or to NULL. */
static bool try_request(const char **lack, struct server *server, const struct load_spec *probe,
                        struct arena *arena, struct error *err)
{
    struct generator *generator = generator_start(probe, err);
    struct load_run run;
    bool ok = generator != NULL;
    while (ok && !generator_progress(generator).is_done)
        ok = server_attend(server, 1e-3, err);
    if (!generator)
        return false;
    generator_finish(&run, generator, arena);
    *lack = run.latency.errors < run.latency.count ? NULL
            : run.complaint                        ? run.complaint
                                                   : load_run_list_faults(&run, arena);
    return ok;
}

static bool try_command(const char **lack, struct server *server, const char *command,
                        double left_s, struct error *err)
{
    const char *words[] = {"/bin/sh", "-c", command};
    struct job job = {
        {words, COUNT_OF(words), 0}, server->job.directory, .variables = server->job.variables};
    struct job_outcome outcome;
    job.variables.count = server->own_variables;
    bool ok =
        launcher_run(&server->hooks->runs, &job,
                     &(struct vigil){left_s, server->hooks, hooks_tick, INFINITY}, &outcome, err);
    *lack = outcome.end == JOB_FINISHED && !outcome.reply.status ? NULL : "the ready command fails";
    return ok;
}

/* "/health" is a path, and "/usr/bin/pg_isready" a command. */
static bool is_request(const char *ready)
{
    struct stat status;
    if (*ready == '/')
        return !strchr(ready, ' ') && (stat(ready, &status) != 0 || !S_ISREG(status.st_mode));
    return text_starts_with(ready, "http://") || text_starts_with(ready, "https://");
}

static bool await_ready(struct server *server, const char *ready, const struct load_spec *spec,
                        struct arena *arena, struct error *err)
{
    double patience_s =
               isinf(server->hooks->timeout_s) ? usual_patience_s : server->hooks->timeout_s,
           start = clock_seconds();
    struct load_spec probe;
    if (ready && is_request(ready) && !service_spec_make_probe(&probe, spec, ready, arena, err))
        return error_wrap(err, "--ready");
    for (;;) {
        const char *lack = generator_can_connect(&spec->url)
                               ? NULL
                               : text_format(arena, "nothing listens on port %s", spec->url.port);
        double waited_s = clock_seconds() - start;
        if (!lack && ready &&
            !(is_request(ready)
                  ? try_request(&lack, server, &probe, arena, err)
                  : try_command(&lack, server, ready, fmax(0.1, patience_s - waited_s), err)))
            return false;
        if (!server_attend(server, lack ? fmin(0.1, 2e-3 + waited_s / 10) : 0, err))
            return false;
        if (!lack)
            return true;
        if (clock_seconds() - start > patience_s) {
            error_workload(err, "the service was not ready after %s: %s",
                           unit_format(arena, patience_s, UNIT_SECONDS), lack);
            error_remedy(
                err,
                "Check its port and --ready. If it is only slow, raise the workload's timeout.");
            return server_blame(server, err);
        }
    }
}

bool server_start(struct server *server, size_t variant, const struct load_spec *spec,
                  struct arena *arena, struct error *err)
{
    const struct plan *plan = server->hooks->plan;
    const char *ready = parameters_fill_port(plan->variants.items[variant].text[KEY_READY],
                                             server->hooks->port, arena);
    struct profiler *profiler = server->profiler;
    server->profiler = NULL;
    server->has_returned = false;
    server->job = hooks_job(server->hooks, variant, KEY_RUN, arena);
    server->own_variables = server->job.variables.count;
    if (!plan->workload.values[KEY_START].count)
        return !ready || await_ready(server, ready, spec, arena, err);
    if (generator_can_connect(&spec->url)) {
        error_workload(
            err,
            "something listens on port %s already, and would be measured in place of the service",
            spec->url.port);
        return error_remedy(err, "Stop it, or have the service use {port}.");
    }
    if (profiler && !profiling_prepare_job(profiler, &server->launcher, &server->job, err))
        return false;
    server->profiler = profiler;
    return launcher_begin(&server->launcher, &server->job, err) &&
           await_ready(server, ready, spec, arena, err);
}

void server_stop(struct server *server)
{
    launcher_close(&server->launcher);
}

#include "experiment/service.h"

#include "base/clock.h"
#include "experiment/parameters.h"
#include "experiment/server.h"
#include "experiment/service_spec.h"
#include "experiment/service_watch.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TRIES = 3
};

/* Runs that are compared are short, since it takes many. */
static const double compared_duration_s = 2, profiled_duration_s = 5;

struct service {
    struct hooks hooks;
    struct server server;
    bool has_port, keeps_port; /* the second, where a hook that outlasts a run uses it */
};

/* One run, while it lasts. */
struct session {
    struct service *service;
    size_t variant;
    const struct load_order *order;
    const struct profiling *profiling; /* or NULL */
    struct profile *profile;
    struct load_spec spec;
    struct service_watch watch;
    struct arena scratch, *arena;
    struct load_run *run;
};

static void show_progress(const struct session *session, const struct load_progress *now)
{
    struct arena scratch = {0};
    bool is_warming = now->elapsed_s < 0;
    struct progress progress = {is_warming ? "warming up" : "load",
                                0,
                                now->elapsed_s,
                                is_warming ? NAN : session->spec.duration_s - now->elapsed_s,
                                false,
                                "starting"};
    if (!isnan(now->last.throughput))
        snprintf(progress.news, sizeof(progress.news), "%.0f/s, p99 %s, %.0f failed",
                 now->last.throughput,
                 isfinite(now->last.p99) ? unit_format(&scratch, now->last.p99, UNIT_SECONDS) : "-",
                 now->errors);
    observer_progress(session->service->hooks.observer, &progress);
    arena_release(&scratch);
}

static bool begin_watching(struct session *session, struct error *err)
{
    struct server *server = &session->service->server;
    pid_t runner = server->launcher.runner;
    if (!service_watch_begin(&session->watch, runner ? runner : session->profiling->process,
                             runner != 0, err))
        return false;
    server->profiler = session->watch.profiler;
    return true;
}

static bool generate(struct session *session, struct error *err)
{
    struct server *server = &session->service->server;
    struct generator *generator = generator_start(&session->spec, err);
    bool ok = generator != NULL, is_watching = false;
    for (struct load_progress now; ok && !(now = generator_progress(generator)).is_done;) {
        if (now.has_begun && session->order->is_shown)
            show_progress(session, &now);
        if (now.has_begun && now.elapsed_s >= 0 && session->profiling && !is_watching)
            ok = is_watching = begin_watching(session, err);
        double left_s =
            !now.has_begun ? 0 : (now.elapsed_s < 0 ? 0 : session->spec.duration_s) - now.elapsed_s;
        ok = ok && server_attend(server,
                                 fmin(0.1, fmax(1e-3, fabs(left_s) / (left_s < 0 ? 10 : 1))), err);
        if (is_watching)
            service_watch_collect(&session->watch);
    }
    if (generator)
        generator_finish(session->run, generator, session->arena);
    return ok && server_attend(server, 0, err);
}

/* A run in which everything fails is still a result where it is one rate among several, or a lone
 * run against a running service, which counts the failures by kind. */
static bool check_served(const struct session *session, struct error *err)
{
    const struct server *server = &session->service->server;
    bool is_started = server->launcher.runner;
    if (is_started && session->run->faults[FAULT_REFUSED] > 0 &&
        !generator_can_connect(&session->spec.url)) {
        error_workload(err, "the service stopped listening on port %s", session->spec.url.port);
        return server_blame(server, err);
    }
    bool needs_answers = session->profiling || (is_started && !(session->order->rate > 0));
    return !needs_answers || load_run_check_answers(session->run, session->arena, err) ||
           server_blame(server, err);
}

static bool check_reached(const struct session *session, struct error *err)
{
    const struct load_run *run = session->run;
    if (run->connections && run->latency.count > 0)
        return true;
    if (run->connections) {
        error_set(err, "no request was due in %s",
                  unit_format(session->arena, run->duration_s, UNIT_SECONDS));
        return error_remedy(err, "Raise the rate or the duration.");
    }
    error_workload(err, "no connection to %s could be opened (%s): %s", session->spec.url.authority,
                   run->first_fault ? fault_names[run->first_fault] : "timeout",
                   run->complaint ? run->complaint : "there was no answer");
    error_remedy(
        err, run->first_fault == FAULT_CERTIFICATE
                 ? "Give its authority with --cacert FILE, or skip the check with --insecure."
             : run->first_fault == FAULT_LOCAL ? "Raise ulimit -n, or use fewer connections."
                                               : "Check the URL, and that the service is running.");
    return server_blame(&session->service->server, err);
}

static bool await_start(const struct session *session, struct error *err)
{
    struct service *service = session->service;
    double start_at = session->order->start_at, left_s = start_at - clock_epoch_seconds();
    if (start_at > 0 && left_s < 0) {
        error_set(err, "--start-at passed %s ago",
                  unit_format(session->arena, -left_s, UNIT_SECONDS));
        return error_remedy(err, "Give a later time, by which every machine is ready.");
    }
    /* The last second is for opening the connections. */
    while ((left_s = start_at - clock_epoch_seconds() - 1) > 0) {
        observer_activity(service->hooks.observer, "waiting for the start");
        if (!server_attend(&service->server, fmin(0.1, left_s), err))
            return false;
    }
    return true;
}

static bool serve(struct session *session, struct error *err)
{
    struct server *server = &session->service->server;
    struct service_watch *watch = &session->watch;
    if (session->profiling) {
        service_watch_open(watch, session->profiling, &session->spec);
        watch->ours = session->service->hooks.plan->workload.values[KEY_OURS];
    }
    server->profiler = watch->is_from_start ? watch->profiler : NULL;
    bool ok = server_start(server, session->variant, &session->spec, &session->scratch, err) &&
              await_start(session, err) && generate(session, err) && check_reached(session, err) &&
              check_served(session, err);
    if (server->profiler) {
        profiler_end(server->profiler, NULL, 0);
        if (ok || (err->kind == ERROR_INTERRUPTED && session->run->latency.count > 0))
            service_watch_finish(session->profile, watch, session->run, session->arena);
    } else if (ok && session->profiling) {
        ok = error_set(err, "the load ended before the profile began");
    }
    server->profiler = NULL;
    if (watch->profiler)
        profiler_close(watch->profiler);
    return ok && hooks_run(&session->service->hooks, session->variant, KEY_CHECK, err);
}

static bool make_spec(struct session *session, struct error *err)
{
    const struct hooks *hooks = &session->service->hooks;
    const struct variant *variant = &hooks->plan->variants.items[session->variant];
    const struct load_order *order = session->order;
    struct load_spec *spec = &session->spec;
    if (!service_spec_make(spec, hooks->plan, variant, hooks->port, &session->scratch, err))
        return false;
    spec->rate = order->rate > 0 ? order->rate : spec->rate;
    spec->duration_s = spec->duration_s > 0 ? spec->duration_s : order->usual_duration_s;
    if (session->profiling && isfinite(session->profiling->duration_s))
        spec->duration_s = session->profiling->duration_s;
    else if (session->profiling && !session->profiling->is_strict)
        spec->duration_s = fmax(spec->duration_s, profiled_duration_s);
    spec->start_at = order->start_at;
    spec->shard = order->shard.count ? order->shard.number - 1 : 0;
    spec->shards = order->shard.count ? order->shard.count : 1;
    return service_spec_add_script(spec, hooks->plan, variant, hooks->observer, &session->scratch,
                                   err);
}

/* A new port each time, since a server may be unable to take one that has just been used. */
static bool run_session(struct session *session, struct error *err)
{
    struct service *service = session->service;
    struct error later;
    *session->run = (struct load_run){0};
    if (service->has_port && !service->keeps_port)
        service->hooks.port = server_free_port();
    if (!hooks_run(&service->hooks, session->variant, KEY_PREPARE, err))
        return false;
    bool ok = make_spec(session, err) && serve(session, err);
    server_stop(&service->server);
    arena_release(&session->scratch);
    session->run->url =
        service_spec_url(&service->hooks.plan->variants.items[session->variant], session->arena);
    return hooks_run_closing(&service->hooks, session->variant, KEY_CONCLUDE, ok ? err : &later) &&
           ok;
}

bool service_load(struct load_run *out, const struct instrument *instrument, size_t variant,
                  const struct load_order *order, struct arena *arena, struct error *err)
{
    return run_session(
        &(struct session){instrument->state, variant, order, .arena = arena, .run = out}, err);
}

/* A sample must be finite, so a quantile among failed requests is put beyond every limit. */
static void take_values(struct sample *sample, const struct load_run *run,
                        const struct criteria *criteria)
{
    double beyond_s = FAILED_QUANTILE_S;
    list_each (condition, &criteria->conditions)
        beyond_s =
            fmax(beyond_s, condition->limit.unit == UNIT_SECONDS ? 2 * condition->limit.value : 0);
    for (size_t metric = 0; metric < LOAD_METRICS; metric++) {
        bool is_failed = metric < QUANTILES && load_run_failed_at(run, (enum quantile)metric);
        sample->values[metric] = fmax(load_run_value(run, metric), is_failed ? beyond_s : 0);
    }
    sample->exit_code = 0;
    sample->report = NULL;
}

/* A run that the generator spoilt says nothing of the variant, and is made again. */
static bool measure(void *state, size_t variant, struct run_id id, struct sample *sample,
                    struct error *err)
{
    struct service *service = state;
    const struct plan *plan = service->hooks.plan;
    struct load_order order = {.usual_duration_s = compared_duration_s};
    struct arena scratch = {0};
    struct load_run run;
    bool ok = true, is_sound = false;
    for (int tries = 0; ok && !is_sound && tries < MOST_TRIES; tries++) {
        ok = run_session(
            &(struct session){service, variant, &order, .arena = &scratch, .run = &run}, err);
        is_sound = ok && load_run_check_generator(&run, NULL, err);
    }
    if ((ok = is_sound && load_run_check_answers(&run, &scratch, err)))
        take_values(sample, &run, &plan->criteria);
    if (ok && !id.warmup && run.latency.errors > 0)
        observer_warn(
            service->hooks.observer,
            "Requests to '%s' failed. They count as slower than any other, and as no throughput.",
            plan->variants.items[variant].label);
    if (ok && !(run.rate > 0))
        observer_warn(service->hooks.observer, CLOSED_LOOP_CAVEAT);
    arena_release(&scratch);
    return ok;
}

static bool profile(void *state, size_t variant, const struct profiling *profiling,
                    struct profile *out, struct error *err)
{
    struct service *service = state;
    struct load_order order = {.usual_duration_s = compared_duration_s,
                               .is_shown = !profiling->is_strict};
    struct load_run run;
    *out = (struct profile){0};
    if (!service->hooks.plan->workload.values[KEY_START].count && !profiling->process) {
        if (profiling->is_strict)
            return true;
        error_set(err, "perfcase does not start this service, so it does not know its process");
        return error_remedy(err, "Give it with -p PID, or give --start.");
    }
    if (!run_session(&(struct session){service, variant, &order, profiling, out,
                                       .arena = service->hooks.arena, .run = &run},
                     err) &&
        (err->kind != ERROR_INTERRUPTED || !out->arena || profiling->is_strict))
        return false;
    struct error lag;
    if (!profiling->is_strict && !load_run_check_generator(&run, NULL, &lag))
        observer_warn(service->hooks.observer, "The latencies are too high: %s.", lag.message);
    if (!profiling->is_strict && run.latency.errors > 0)
        observer_warn(service->hooks.observer, "Requests failed: %s.",
                      load_run_list_faults(&run, service->hooks.arena));
    return true;
}

static void close_service(void *state)
{
    struct service *service = state;
    server_stop(&service->server);
    hooks_close(&service->hooks);
}

static void find_ports(struct service *service, const struct plan *plan)
{
    list_each (variant, &plan->variants) {
        for (enum workload_key key = 0; key < WORKLOAD_KEYS; key++) {
            const char *text = variant->text[key];
            bool uses =
                text &&
                (parameter_is_used("port", text) ||
                 (!variant->text[KEY_URL] && (strstr(text, "$PORT") || strstr(text, "${PORT"))));
            service->has_port |=
                uses && (plan->workload.values[KEY_START].count || variant->text[KEY_SETUP]);
            service->keeps_port |=
                uses && (key == KEY_BUILD || key == KEY_SETUP || key == KEY_CLEANUP);
        }
    }
    service->hooks.port = service->has_port ? server_free_port() : 0;
}

bool service_open(struct instrument *out, const struct plan *plan, struct observer *observer,
                  struct arena *arena, struct error *err)
{
    struct service *service = arena_alloc(arena, 1, sizeof(*service));
    *out = (struct instrument){.state = service,
                               .set_up = hooks_set_up,
                               .measure = measure,
                               .profile = profile,
                               .clean_up = hooks_clean_up,
                               .close = close_service};
    if (!hooks_open(&service->hooks, &out->shell, plan, observer, arena, err))
        return false;
    service->server = (struct server){.hooks = &service->hooks, .launcher = service->hooks.runs};
    service->server.launcher.has_own_group = true;
    find_ports(service, plan);
    /* So that a mistake is found before anything runs. */
    struct load_spec spec;
    list_each (variant, &plan->variants)
        if (!service_spec_make(&spec, plan, variant, service->hooks.port, arena, err))
            return false;
    return true;
}

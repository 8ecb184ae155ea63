#include "experiment/service_watch.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOMENTS = 1 << 15, /* between two ticks */
    MOST_SLICES = 1 << 14,
    MOST_SLIVERS = 1 << 22,
    MOST_STAYS = 1 << 20
};

void service_watch_open(struct service_watch *watch, const struct profiling *profiling,
                        struct load_spec *spec)
{
    struct profiler_settings settings = profiling->settings;
    *watch = (struct service_watch){.is_from_start = settings.probe >= PROBE_HEAP};
    settings.timeline = settings.probe == PROBE_TIME ? &watch->timeline : NULL;
    settings.port = (unsigned)strtoul(spec->url.port, NULL, 10);
    settings.in_flight = spec->in_flight = &watch->in_flight;
    watch->profiler = profiler_open(&settings);
    watch->timeline = timeline_make(MOMENTS, &watch->profiler->arena);
    /* With room for the requests that end after the load. */
    watch->slices.width_s = fmax(1 / settings.rate, (spec->duration_s + 2) / MOST_SLICES);
}

bool service_watch_begin(struct service_watch *watch, pid_t process, bool is_runner,
                         struct error *err)
{
    watch->profiler->settings.hides_root = is_runner;
    bool ok = watch->is_from_start || profiler_begin_attach(watch->profiler, process, err);
    watch->slices.origin = clock_seconds();
    return ok;
}

static void add_sliver(struct service_watch *watch, struct sliver sliver)
{
    struct slices *slices = &watch->slices;
    struct arena *arena = &watch->profiler->arena;
    uint64_t key = table_pair(sliver.node, sliver.state), latest = table_get(&watch->latest, key);
    /* The threads of one look each go through the same slices, in the same order. */
    size_t back = latest && slices->slivers.items
                      ? slices->slivers.items[latest - 1].slice - (size_t)sliver.slice
                      : SIZE_MAX;
    struct sliver *old = back < latest ? &slices->slivers.items[latest - 1 - back] : NULL;
    if (old && old->slice == sliver.slice && old->node == sliver.node &&
        old->state == sliver.state) {
        old->seconds += sliver.seconds;
    } else if (slices->slivers.count < MOST_SLIVERS) {
        *list_push(arena, &slices->slivers) = sliver;
        table_put(arena, &watch->latest, key, slices->slivers.count);
        slices->count = sliver.slice > slices->count ? sliver.slice : slices->count;
    }
}

static void add_to_stay(struct service_watch *watch, struct moment moment)
{
    struct arena *arena = &watch->profiler->arena;
    uint64_t last = table_get(&watch->last_stays, (uint64_t)moment.thread);
    if (moment.state == STATE_CPU || watch->stays.count == MOST_STAYS)
        return;
    if (moment.goes_on && last && watch->stays.items) {
        watch->stays.items[last - 1].when.to = moment.at;
        return;
    }
    *list_push(arena, &watch->stays) =
        (struct stay){{moment.at - moment.seconds, moment.at}, moment.stack, moment.state};
    table_put(arena, &watch->last_stays, (uint64_t)moment.thread, watch->stays.count);
}

/* Until the profile is finished, a node here is the profiler's stack. */
void service_watch_collect(struct service_watch *watch)
{
    const struct slices *slices = &watch->slices;
    for (struct moment moment; timeline_take(&watch->timeline, &moment);) {
        add_to_stay(watch, moment);
        double to = fmin(MOST_SLICES, (moment.at - slices->origin) / slices->width_s);
        double from = fmax(0, (moment.at - moment.seconds - slices->origin) / slices->width_s);
        for (uint32_t slice = (uint32_t)from; slice < to; slice++)
            add_sliver(watch, (struct sliver){slice, moment.stack, moment.state,
                                              (float)((fmin(to, slice + 1) - fmax(from, slice)) *
                                                      slices->width_s)});
    }
}

void service_watch_finish(struct profile *out, struct service_watch *watch,
                          const struct load_run *run, struct arena *arena)
{
    struct profiler *profiler = watch->profiler;
    double unseen = watch->is_from_start
                        ? 0
                        : fmax(0, watch->slices.origin - run->window.from) / run->duration_s;
    double requests = fmax(1, (run->latency.count - run->faults[FAULT_UNSENT]) * (1 - unseen));
    service_watch_collect(watch);
    profiler->recording.books.requests = requests;
    profiler_finish(out, profiler, arena);
    out->exit_code = NAN;
    struct budget budget = profile_budget(out);
    double per_request_s = budget_total(&budget) / requests;
    out->served = (struct served){requests,
                                  run->rate,
                                  run->latency.errors,
                                  run->throughput,
                                  run->mean_s,
                                  run->latency.quantiles[QUANTILE_50],
                                  run->latency.quantiles[QUANTILE_99],
                                  per_request_s,
                                  .unexplained_s = fmax(0, run->mean_s - per_request_s)};
    if (!profiler->settings.timeline)
        return;
    list_each (sliver, &watch->slices.slivers)
        sliver->node = profiler_node(profiler, sliver->node);
    list_each (stay, &watch->stays)
        stay->node = profiler_node(profiler, stay->node);
    out->ours = watch->ours;
    struct tally tally = tally_make(out, &profiler->arena);
    out->served.tail = tail_find(&watch->slices, run, &tally, arena);
    if (!out->served.tail.is_flat)
        stays_match(&out->served.tail, &watch->stays, run, &tally, arena);
}

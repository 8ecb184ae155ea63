#include "experiment/profiling.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/words.h"
#include "profile/runtime.h"

#include <math.h>

struct watch {
    struct profiler *profiler;
    const struct vigil *vigil;
};

static double tick(void *context)
{
    const struct watch *watch = context;
    double pause_s = profiler_tick(watch->profiler);
    return fmin(pause_s, watch->vigil->tick(watch->vigil->context));
}

static bool prepare_heap(struct profiler *profiler, const struct job *job, struct error *err)
{
    struct profiler_settings *settings = &profiler->settings;
    if (settings->probe < PROBE_HEAP || settings->heap_library)
        return true;
    const char *path = launcher_find_helper("perfcase-heap.so", &profiler->arena, err);
    settings->heap_library = path ? path_resolve(&profiler->arena, path) : NULL;
    return path && runtime_check_preloading(job->words.items[0], job->directory, err);
}

bool profiling_prepare_job(struct profiler *profiler, struct launcher *launcher, struct job *job,
                           struct error *err)
{
    struct strings variables = job->variables;
    job->marks = true;
    job->variables = (struct strings){0};
    list_each (variable, &variables)
        strings_add(&profiler->arena, &job->variables, *variable);
    return prepare_heap(profiler, job, err) && launcher_start(launcher, err) &&
           profiler_begin_launch(profiler, launcher->runner, launcher->mark_fd, RUNNER_MARK_FD,
                                 &job->variables, err);
}

bool profiling_run_job(struct profiler *profiler, struct launcher *launcher, const struct job *job,
                       const struct vigil *vigil, struct job_outcome *outcome, struct error *err)
{
    struct job marked = *job;
    if (!profiling_prepare_job(profiler, launcher, &marked, err))
        return false;
    struct watch watch = {profiler, vigil};
    struct vigil own = {vigil->timeout_s, &watch, tick, profiler_pause(profiler)};
    bool started = launcher_run(launcher, &marked, &own, outcome, err);
    bool finished = started && outcome->reply.wall_ns;
    profiler_end(profiler, finished ? &outcome->reply.usage : NULL,
                 (double)outcome->reply.wall_ns / 1e9);
    return started;
}

static const char *read_command(pid_t process, struct arena *arena)
{
    struct text text = {"", 0};
    struct error ignored;
    file_read(&text, text_format(arena, "/proc/%d/cmdline", process), arena, &ignored);
    struct strings words = text_split(arena, text.data, text.length, '\0');
    list_each (word, &words)
        *word = words_quote(arena, *word);
    return strings_join(arena, &words, " ");
}

bool profiling_attach(struct profile *out, pid_t process, const struct profiling *profiling,
                      struct observer *observer, struct arena *arena, struct error *err)
{
    const char *command = read_command(process, arena);
    struct profiler *profiler = profiler_open(&profiling->settings);
    bool ok = profiler_begin_attach(profiler, process, err);
    if (ok) {
        observer_activity(observer,
                          text_format(arena, "profiling process %d for %s; Ctrl-C ends it sooner",
                                      process,
                                      unit_format(arena, profiling->duration_s, UNIT_SECONDS)));
        double end = clock_seconds() + profiling->duration_s, pause_s = profiler_pause(profiler),
               left_s;
        while ((left_s = end - clock_seconds()) > 0 && profiler_has_threads(profiler) &&
               !observer_interruptions(observer)) {
            observer_progress(observer, NULL);
            clock_sleep(fmin(pause_s, left_s));
            pause_s = profiler_tick(profiler);
        }
        profiler_end(profiler, NULL, 0);
        profiler_finish(out, profiler, arena);
        out->command = command;
    }
    profiler_close(profiler);
    return ok;
}

#include "experiment/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "experiment/command_metrics.h"
#include "experiment/hooks.h"
#include "format/number.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SHOWN_BYTES = 200
};

struct command {
    struct hooks hooks;
    bool has_failed; /* under the profiler, or was stopped there */
    char iteration[64];
    struct dataset report; /* of the last run */
    struct arena report_arena;
};

static bool run_counted(struct command *command, size_t variant, struct sample *sample,
                        struct error *err)
{
    if (!launcher_start(&command->hooks.runs, err))
        return false;
    const struct metric *counters = &command->hooks.plan->metrics.items[COMMAND_FIRST_COUNTER];
    int fds[HARDWARE_COUNTERS];
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++)
        fds[i] = counters[i].missing
                     ? -1
                     : counter_open(&hardware_counters[i], command->hooks.runs.runner);
    struct job_outcome outcome;
    bool ok = hooks_run_job(&command->hooks, variant, KEY_RUN, &outcome, err);
    double values[COMMAND_METRICS];
    command_metrics_from_reply(values, &outcome.reply);
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++) {
        /* No process truly scores zero. Some hypervisors offer counters that never count. */
        double count = counter_finish(fds[i]);
        values[COMMAND_FIRST_COUNTER + i] = count > 0 ? count : NAN;
    }
    memcpy(sample->values, values, command->hooks.plan->metrics.count * sizeof(double));
    sample->exit_code = job_exit_code(outcome.reply.status);
    return ok;
}

/* A number left by an earlier run must not pass for this run's. Removing the file could lose
 * something, and clocks are too coarse to tell two quick runs apart, so it is dated back instead.
 */
static bool run_and_read_file(struct command *command, size_t variant, const char *path,
                              struct sample *sample, struct text *text, struct arena *scratch,
                              struct error *err)
{
    struct stat before, after;
    bool existed = stat(path, &before) == 0;
    if (existed)
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = 1}}, 0);
    bool ok = run_counted(command, variant, sample, err);
    bool exists = stat(path, &after) == 0, stale = existed && exists && after.st_mtim.tv_sec == 1;
    if (stale)
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, before.st_mtim}, 0);
    if (!ok || (exists && !stale))
        return ok && file_read(text, path, scratch, err);
    error_workload(err, "the command did not write %s",
                   command->hooks.plan->variants.items[variant].text[KEY_READ_FILE]);
    return error_remedy(err, "Give --read-file the file that it writes on every run.");
}

static bool read_output(struct command *command, struct text text, struct sample *sample,
                        struct error *err)
{
    const struct workload *workload = &command->hooks.plan->workload;
    struct read_options options = command_read_options(workload);
    struct dataset *report = &command->report;
    sample->report = NULL;
    if (!options.format && !options.value && number_read(&sample->values[COMMAND_MAIN], text))
        return true;
    arena_release(&command->report_arena);
    sample->values[COMMAND_MAIN] = NAN;
    sample->report = report;
    bool ok = dataset_read_text(report, text, &options, &command->report_arena, err);
    if (ok)
        dataset_as_results(report, &command->report_arena);
    if (ok && report->shape == SHAPE_RESULTS)
        return dataset_filter(&report->results, workload_value(workload, KEY_FILTER), err);
    if (ok || !*err->remedy || strstr(err->remedy, "--format")) {
        if (ok)
            error_set(err, "it is neither one bare number nor results");
        error_remedy(err, "Have the command give a number alone, as in 12.5, or results that "
                          "perfcase show reads, and send the rest to stderr.");
    }
    snprintf(err->output, SHOWN_BYTES, "%s", text.data);
    return false;
}

static bool run_and_read(struct command *command, size_t variant, struct sample *sample,
                         struct error *err)
{
    const struct variant *details = &command->hooks.plan->variants.items[variant];
    const char *file = details->text[KEY_READ_FILE];
    struct arena scratch = {0};
    struct text text;
    bool ok =
        file ? run_and_read_file(command, variant, path_join(&scratch, details->directory, file),
                                 sample, &text, &scratch, err)
             : run_counted(command, variant, sample, err) &&
                   launcher_read_output(&command->hooks.runs, &text, &scratch, err);
    if (ok && !read_output(command, text, sample, err)) {
        err->kind = ERROR_WORKLOAD;
        ok = error_wrap(err, "%s", file ? file : "its output");
    }
    arena_release(&scratch);
    return ok;
}

static void name_iteration(struct command *command, struct run_id id)
{
    snprintf(command->iteration, sizeof(command->iteration), "HYPERFINE_ITERATION=%s%zu",
             id.warmup ? "warmup-" : "", id.index);
}

static bool foresee(void *state, size_t variant, struct run_id id)
{
    struct command *command = state;
    name_iteration(command, id);
    return launcher_queue(&command->hooks.runs, &command->hooks.jobs[variant].under[KEY_RUN]);
}

static bool is_ahead(void *state)
{
    return ((struct command *)state)->hooks.runs.queued > 0;
}

/* Whether there is nothing to do during or between runs but to note their outcomes. */
static bool runs_unattended(const struct plan *plan)
{
    static const enum workload_key attended[] = {KEY_PREPARE, KEY_CHECK, KEY_CONCLUDE, KEY_TIMEOUT,
                                                 KEY_IGNORE_FAILURE};
    bool unattended = !command_reports_value(&plan->workload);
    for (size_t i = 0; i < COUNT_OF(attended); i++)
        unattended &= !plan->workload.values[attended[i]].count;
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++)
        unattended &= plan->metrics.items[COMMAND_FIRST_COUNTER + i].missing != NULL;
    return unattended;
}

static bool measure(void *state, size_t variant, struct run_id id, struct sample *sample,
                    struct error *err)
{
    struct command *command = state;
    name_iteration(command, id);
    if (!hooks_run(&command->hooks, variant, KEY_PREPARE, err))
        return false;
    bool ok = command_reports_value(&command->hooks.plan->workload)
                  ? run_and_read(command, variant, sample, err)
                  : run_counted(command, variant, sample, err);
    ok = ok && hooks_run(&command->hooks, variant, KEY_CHECK, err);
    struct error later;
    return hooks_run_closing(&command->hooks, variant, KEY_CONCLUDE, ok ? err : &later) && ok;
}

/* A profile is worth having however the run ended, so only a strict one fails with it. */
static bool run_profiled(struct command *command, size_t variant, const struct profiling *profiling,
                         struct profiler *profiler, double *exit_code, struct error *err)
{
    struct job_outcome outcome;
    struct vigil vigil = {fmin(command->hooks.timeout_s, profiling->duration_s), command,
                          hooks_tick, 0};
    if (!profiling_run_job(profiler, &command->hooks.runs,
                           &command->hooks.jobs[variant].under[KEY_RUN], &vigil, &outcome, err))
        return false;
    int code = job_exit_code(outcome.reply.status);
    bool finished = outcome.end == JOB_FINISHED, failed = code && !command->hooks.ignored[code];
    *exit_code = finished ? (double)code : NAN;
    if (hooks_are_interrupted(&command->hooks)) {
        launcher_close(&command->hooks.runs);
        return error_interrupted(err);
    }
    if (finished && !failed)
        return hooks_run(&command->hooks, variant, KEY_CHECK, err);
    command->has_failed = true;
    if (!finished && profiling->duration_s <= command->hooks.timeout_s)
        return true;
    hooks_explain_failure(&command->hooks, &outcome, KEY_RUN, "the command", err);
    memcpy(err->output, command->hooks.runs.errors, sizeof(err->output));
    const char *last_line =
        strrchr(err->output, '\n') ? strrchr(err->output, '\n') + 1 : err->output;
    if (!profiling->is_strict)
        observer_warn(command->hooks.observer, "This is the profile of a failed run: %s%s%s",
                      err->message, *last_line ? ": " : ".", last_line);
    return !profiling->is_strict;
}

static bool profile(void *state, size_t variant, const struct profiling *profiling,
                    struct profile *out, struct error *err)
{
    struct command *command = state;
    struct profiler *profiler = profiler_open(&profiling->settings);
    double start = clock_seconds(), exit_code = NAN;
    struct error later;
    bool ok = true;
    command->has_failed = false;
    for (size_t run = 0; ok && !command->has_failed && run < profiling->most_runs &&
                         (!run || clock_seconds() - start < profiling->enough_s);
         run++) {
        name_iteration(command, (struct run_id){run, true});
        if (!(ok = hooks_run(&command->hooks, variant, KEY_PREPARE, err)))
            break;
        ok = run_profiled(command, variant, profiling, profiler, &exit_code, err);
        ok = hooks_run_closing(&command->hooks, variant, KEY_CONCLUDE, ok ? err : &later) && ok;
    }
    ok = ok || (err->kind == ERROR_INTERRUPTED && profiler->runs && !profiling->is_strict);
    if (ok) {
        profiler_finish(out, profiler, command->hooks.arena);
        out->exit_code = exit_code;
    }
    profiler_close(profiler);
    return ok;
}

static void close_launchers(void *state)
{
    struct command *command = state;
    hooks_close(&command->hooks);
    arena_release(&command->report_arena);
}

bool command_open(struct instrument *out, const struct plan *plan, struct observer *observer,
                  struct arena *arena, struct error *err)
{
    struct command *command = arena_alloc(arena, 1, sizeof(*command));
    *out = (struct instrument){
        .state = command,
        .set_up = hooks_set_up,
        .measure = measure,
        .foresee = runs_unattended(plan) ? foresee : NULL,
        .is_ahead = is_ahead,
        .profile = profile,
        .clean_up = hooks_clean_up,
        .close = close_launchers,
    };
    if (!hooks_open(&command->hooks, &out->shell, plan, observer, arena, err))
        return false;
    for (size_t i = 0; i < plan->variants.count; i++) {
        strings_add(arena, &command->hooks.jobs[i].under[KEY_RUN].variables, command->iteration);
        /* The microbenchmark library then prints JSON. */
        if (workload_switch(&plan->workload, KEY_READ))
            strings_add(arena, &command->hooks.jobs[i].under[KEY_RUN].variables, "PERFCASE_READ=1");
    }
    return true;
}

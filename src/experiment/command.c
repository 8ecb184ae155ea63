#include "experiment/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "experiment/command_jobs.h"
#include "experiment/command_metrics.h"
#include "format/number.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum {
    SHOWN_BYTES = 200
};

struct command {
    const struct plan *plan;
    struct command_jobs *jobs;
    struct observer *observer;
    struct arena *arena;
    /* Two runners, so that a run can be killed with all that it started while a server from setup
     * lives on for cleanup to stop. */
    struct launcher runs, setups;
    bool *built; /* for each variant */
    bool ignored[256];
    double timeout_s;
    unsigned tolerated_interruptions;
    bool has_failed; /* under the profiler, or was stopped there */
    char iteration[64];
    struct dataset report; /* of the last run */
    struct arena report_arena;
};

static bool is_interrupted(const struct command *command)
{
    return observer_interruptions(command->observer) > command->tolerated_interruptions;
}

static double tick(void *context)
{
    struct command *command = context;
    if (is_interrupted(command))
        return -1;
    observer_progress(command->observer, NULL);
    return INFINITY;
}

static int exit_code_of(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool explain_failure(const struct command *command, const struct job_outcome *outcome,
                            enum workload_key key, const char *subject, struct error *err)
{
    int status = outcome->reply.status;
    if (outcome->end == JOB_TIMED_OUT) {
        error_workload(err, "%s timed out after %s", subject,
                       workload_value(&command->plan->workload, KEY_TIMEOUT));
        return error_remedy(err, "If it is only slow, raise --timeout.");
    }
    if (WIFSIGNALED(status))
        error_workload(err, "%s was killed by signal %d (%s)", subject, WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
    else
        error_workload(err, "%s exited with status %d", subject, WEXITSTATUS(status));
    if (key == KEY_CHECK)
        return error_remedy(err, "The run did not do its work, so its time means nothing.");
    if (key != KEY_RUN || WIFSIGNALED(status) || WEXITSTATUS(status) >= 126)
        return error_remedy(err, "Run it by hand to see why.");
    return error_remedy(err, "If that is as it should be, add --ignore-failure=%d.",
                        WEXITSTATUS(status));
}

static bool run_job(struct command *command, size_t variant, enum workload_key key,
                    struct job_outcome *outcome, struct error *err)
{
    const struct job *job = &command->jobs[variant].under[key];
    bool timed = key == KEY_RUN,
         lasting = key == KEY_BUILD || key == KEY_SETUP || key == KEY_CLEANUP;
    struct launcher *launcher = lasting ? &command->setups : &command->runs;
    struct vigil vigil = {timed ? command->timeout_s : INFINITY, command, tick, INFINITY};
    bool started = launcher_run(launcher, job, &vigil, outcome, err);
    /* Ctrl-C reaches the command too. However it then ended, that run is not a sample. */
    if (is_interrupted(command)) {
        launcher_close(launcher);
        return error_interrupted(err);
    }
    int code = exit_code_of(outcome->reply.status);
    if (started && outcome->end == JOB_FINISHED && (code == 0 || (timed && command->ignored[code])))
        return true;

    const char *text = command->plan->variants.items[variant].text[key];
    const char *subject = timed
                              ? "the command"
                              : text_format(command->arena, "the %s '%s'", workload_keys[key].name,
                                            text_shorten(command->arena, text, 120));
    if (!started)
        return timed ? false : error_wrap(err, "%s", subject);
    explain_failure(command, outcome, key, subject, err);
    memcpy(err->output, launcher->errors, sizeof(err->output));
    return false;
}

static bool run_hook(struct command *command, size_t variant, enum workload_key key,
                     struct error *err)
{
    struct job_outcome outcome;
    return !command->jobs[variant].under[key].words.count ||
           run_job(command, variant, key, &outcome, err);
}

/* Hooks that put things right run even after Ctrl-C, and anew if it cut them short. Another Ctrl-C
 * stops them too. */
static bool run_closing_hook(struct command *command, size_t variant, enum workload_key key,
                             struct error *err)
{
    bool calm = !observer_interruptions(command->observer);
    if (calm && run_hook(command, variant, key, err))
        return true;
    if (calm && err->kind != ERROR_INTERRUPTED)
        return false;
    command->tolerated_interruptions = 1;
    bool ok = run_hook(command, variant, key, err);
    command->tolerated_interruptions = 0;
    return calm ? error_interrupted(err) : ok;
}

static bool run_counted(struct command *command, size_t variant, struct sample *sample,
                        struct error *err)
{
    if (!launcher_start(&command->runs, err))
        return false;
    const struct metric *counters = &command->plan->metrics.items[COMMAND_FIRST_COUNTER];
    int fds[HARDWARE_COUNTERS];
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++)
        fds[i] =
            counters[i].missing ? -1 : counter_open(&hardware_counters[i], command->runs.runner);
    struct job_outcome outcome;
    bool ok = run_job(command, variant, KEY_RUN, &outcome, err);
    double values[COMMAND_METRICS];
    command_metrics_from_reply(values, &outcome.reply);
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++) {
        /* No process truly scores zero. Some hypervisors offer counters that never count. */
        double count = counter_finish(fds[i]);
        values[COMMAND_FIRST_COUNTER + i] = count > 0 ? count : NAN;
    }
    memcpy(sample->values, values, command->plan->metrics.count * sizeof(double));
    sample->exit_code = exit_code_of(outcome.reply.status);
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
                   command->plan->variants.items[variant].text[KEY_READ_FILE]);
    return error_remedy(err, "Give --read-file the file that it writes on every run.");
}

static bool read_output(struct command *command, struct text text, struct sample *sample,
                        struct error *err)
{
    const struct workload *workload = &command->plan->workload;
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
    const struct variant *details = &command->plan->variants.items[variant];
    const char *file = details->text[KEY_READ_FILE];
    struct arena scratch = {0};
    struct text text;
    bool ok =
        file ? run_and_read_file(command, variant, path_join(&scratch, details->directory, file),
                                 sample, &text, &scratch, err)
             : run_counted(command, variant, sample, err) &&
                   launcher_read_output(&command->runs, &text, &scratch, err);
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
    return launcher_queue(&command->runs, &command->jobs[variant].under[KEY_RUN]);
}

static bool is_ahead(void *state)
{
    return ((struct command *)state)->runs.queued > 0;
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
    if (!run_hook(command, variant, KEY_PREPARE, err))
        return false;
    bool ok = command_reports_value(&command->plan->workload)
                  ? run_and_read(command, variant, sample, err)
                  : run_counted(command, variant, sample, err);
    ok = ok && run_hook(command, variant, KEY_CHECK, err);
    struct error later;
    return run_closing_hook(command, variant, KEY_CONCLUDE, ok ? err : &later) && ok;
}

/* A profile is worth having however the run ended, so only a strict one fails with it. */
static bool run_profiled(struct command *command, size_t variant, const struct profiling *profiling,
                         struct profiler *profiler, double *exit_code, struct error *err)
{
    struct job_outcome outcome;
    struct vigil vigil = {fmin(command->timeout_s, profiling->duration_s), command, tick, 0};
    if (!profiling_run_job(profiler, &command->runs, &command->jobs[variant].under[KEY_RUN], &vigil,
                           &outcome, err))
        return false;
    int code = exit_code_of(outcome.reply.status);
    bool finished = outcome.end == JOB_FINISHED, failed = code && !command->ignored[code];
    *exit_code = finished ? (double)code : NAN;
    if (is_interrupted(command)) {
        launcher_close(&command->runs);
        return error_interrupted(err);
    }
    if (finished && !failed)
        return run_hook(command, variant, KEY_CHECK, err);
    command->has_failed = true;
    if (!finished && profiling->duration_s <= command->timeout_s)
        return true;
    explain_failure(command, &outcome, KEY_RUN, "the command", err);
    memcpy(err->output, command->runs.errors, sizeof(err->output));
    const char *last_line =
        strrchr(err->output, '\n') ? strrchr(err->output, '\n') + 1 : err->output;
    if (!profiling->is_strict)
        observer_warn(command->observer, "This is the profile of a failed run: %s%s%s",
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
        if (!(ok = run_hook(command, variant, KEY_PREPARE, err)))
            break;
        ok = run_profiled(command, variant, profiling, profiler, &exit_code, err);
        ok = run_closing_hook(command, variant, KEY_CONCLUDE, ok ? err : &later) && ok;
    }
    ok = ok || (err->kind == ERROR_INTERRUPTED && profiler->runs && !profiling->is_strict);
    if (ok) {
        profiler_finish(out, profiler, command->arena);
        out->exit_code = exit_code;
    }
    profiler_close(profiler);
    return ok;
}

/* A build in a tree of its own lasts, unless a cleanup may have undone it. */
static bool set_up(void *state, size_t variant, struct error *err)
{
    struct command *command = state;
    const struct variant *details = &command->plan->variants.items[variant];
    if (!command->built[variant] && !run_hook(command, variant, KEY_BUILD, err))
        return false;
    command->built[variant] = details->tree && !details->text[KEY_CLEANUP];
    return run_hook(command, variant, KEY_SETUP, err);
}

static bool clean_up(void *state, size_t variant, struct error *err)
{
    return run_closing_hook(state, variant, KEY_CLEANUP, err);
}

static void close_launchers(void *state)
{
    struct command *command = state;
    launcher_close(&command->runs);
    launcher_close(&command->setups);
    arena_release(&command->report_arena);
}

bool command_open(struct instrument *out, const struct plan *plan, struct observer *observer,
                  struct arena *arena, struct error *err)
{
    struct command *command = arena_alloc(arena, 1, sizeof(*command));
    struct launcher idle = {.request.arena = arena, .keep_stdout_clean = plan->keep_stdout_clean};
    *command = (struct command){
        .plan = plan,
        .observer = observer,
        .arena = arena,
        .built = arena_alloc(arena, plan->variants.count, sizeof(bool)),
        .runs = idle,
        .setups = idle,
        .timeout_s = workload_quantity(&plan->workload, KEY_TIMEOUT, INFINITY),
    };
    *out = (struct instrument){
        .state = command,
        .set_up = set_up,
        .measure = measure,
        .foresee = runs_unattended(plan) ? foresee : NULL,
        .is_ahead = is_ahead,
        .profile = profile,
        .clean_up = clean_up,
        .close = close_launchers,
    };
    if (!workload_ignored_codes(command->ignored,
                                workload_value(&plan->workload, KEY_IGNORE_FAILURE), err) ||
        !command_jobs_make(&command->jobs, &out->shell, plan, arena, err))
        return false;
    for (size_t i = 0; i < plan->variants.count; i++) {
        strings_add(arena, &command->jobs[i].under[KEY_RUN].variables, command->iteration);
        /* The microbenchmark library then prints JSON. */
        if (workload_switch(&plan->workload, KEY_READ))
            strings_add(arena, &command->jobs[i].under[KEY_RUN].variables, "PERFCASE_READ=1");
    }
    return true;
}

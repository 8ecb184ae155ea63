#include "experiment/command_jobs.h"

#include "base/file.h"
#include "base/words.h"
#include "experiment/command_metrics.h"
#include "experiment/parameters.h"
#include "run/host.h"

#define DEFAULT_SHELL "/bin/sh"

/* Each is NULL for none. */
struct shells {
    const char *command, *hooks, *own_hooks;
};

/* If one variant needs a shell, all get it, so that they differ in nothing else. "none" reaches
 * the hooks that hyperfine has, as it does there; but a check whose pipe became an argument could
 * pass for the wrong reason, so build and check always get one. */
static struct shells choose_shells(const struct plan *plan, struct arena *arena)
{
    const char *given = workload_value(&plan->workload, KEY_SHELL);
    if (text_equal(given, "none"))
        return (struct shells){NULL, NULL, DEFAULT_SHELL};
    if (given && !text_equal(given, "default"))
        return (struct shells){given, given, given};
    bool needed = given != NULL;
    list_each (variant, &plan->variants)
        needed |=
            words_need_shell(parameters_fill_port(variant->text[KEY_RUN], plan->is_service, arena));
    return (struct shells){needed ? DEFAULT_SHELL : NULL, DEFAULT_SHELL, DEFAULT_SHELL};
}

static bool make_words(struct strings *out, const char *shell, const char *text,
                       struct arena *arena, struct error *err)
{
    if (!words_split(out, shell ? shell : text, arena, err))
        return false;
    if (!out->count)
        return error_set(err, "'%s' names no program", shell ? shell : text);
    if (shell) {
        strings_add(arena, out, "-c");
        strings_add(arena, out, text);
    }
    return true;
}

static struct job make_blank_job(const struct variant *variant, struct arena *arena)
{
    struct job job = {.directory = variant->directory};
    if (text_equal(variant->text[KEY_OUTPUT], "inherit"))
        job.output = RUNNER_OUTPUT_INHERIT;
    if (variant->directory)
        strings_add(arena, &job.variables, text_format(arena, "PWD=%s", variant->directory));
    /* A tree may lie inside the checkout, which git must not find from there. */
    if (variant->tree)
        strings_add(
            arena, &job.variables,
            text_format(arena, "GIT_CEILING_DIRECTORIES=%s", path_parent(arena, variant->tree)));
    return job;
}

static bool connect_streams(struct job *job, const struct plan *plan, const struct variant *variant,
                            struct error *err)
{
    const char *input = variant->text[KEY_INPUT], *output = variant->text[KEY_OUTPUT];
    job->input = text_equal(input, "null") ? NULL : input;
    job->keeps_stdin = plan->keeps_stdin && !input;
    if (plan->is_service)
        job->output = RUNNER_OUTPUT_LOG;
    if (workload_switch(&plan->workload, KEY_READ)) {
        job->output = RUNNER_OUTPUT_CAPTURE;
        if (!output && !variant->text[KEY_READ_FILE])
            return true;
        error_set(err, "--read cannot be combined with --read-file, --output or --show-output");
        return error_remedy(err, "To keep the output too, use --output ./FILE --read-file FILE.");
    }
    if (text_equal(output, "pipe")) {
        job->output = RUNNER_OUTPUT_PIPE;
    } else if (output && !text_equal(output, "null") && !text_equal(output, "inherit")) {
        job->output = RUNNER_OUTPUT_FILE;
        job->output_path = output;
    }
    return true;
}

static bool make_jobs(struct command_jobs *jobs, const struct variant *variant,
                      struct shells shells, struct arena *arena, struct error *err)
{
    const struct {
        enum workload_key key;
        const char *shell;
    } steps[] = {
        {KEY_RUN, shells.command},   {KEY_BUILD, shells.own_hooks}, {KEY_SETUP, shells.hooks},
        {KEY_PREPARE, shells.hooks}, {KEY_CHECK, shells.own_hooks}, {KEY_CONCLUDE, shells.hooks},
        {KEY_CLEANUP, shells.hooks},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const char *text = variant->text[steps[i].key];
        struct job *job = &jobs->under[steps[i].key];
        /* An empty hook holds a place in a list of one for each command. */
        if (!text || (steps[i].key != KEY_RUN && !*text_trim(arena, text)))
            continue;
        *job = make_blank_job(variant, arena);
        if (!make_words(&job->words, steps[i].shell, text, arena, err))
            return false;
    }
    return true;
}

bool command_jobs_make(struct command_jobs **out, const char **shell, const struct plan *plan,
                       struct arena *arena, struct error *err)
{
    const char *pin = workload_value(&plan->workload, KEY_PIN);
    cpu_set_t *cpus = pin ? arena_alloc(arena, 1, sizeof(*cpus)) : NULL;
    if (pin && !host_parse_cpus(cpus, pin, err))
        return error_wrap(err, "--pin");
    struct shells shells = choose_shells(plan, arena);
    /* A service that is running already has only a URL for its command. */
    bool has_command = !plan->is_service || plan->workload.values[KEY_START].count;
    *shell = has_command ? shells.command : NULL;
    shells.command = has_command ? shells.command : DEFAULT_SHELL;
    *out = arena_alloc(arena, plan->variants.count, sizeof(**out));
    for (size_t i = 0; i < plan->variants.count; i++) {
        const struct variant *variant = &plan->variants.items[i];
        struct job *run = &(*out)[i].under[KEY_RUN];
        if (!make_jobs(&(*out)[i], variant, shells, arena, err) ||
            !connect_streams(run, plan, variant, err))
            return false;
        run->words = plan->words.count ? plan->words : run->words;
        run->cpus = cpus;
        run->no_aslr = workload_switch(&plan->workload, KEY_NO_ASLR);
    }
    return true;
}

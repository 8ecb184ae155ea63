/* libperfcase, the library behind perfcase.h.
 *
 *   catalog               what the program defined, and the choice from it: a suite
 *   sampling              rounds of variants, until the judge is sure
 *     calibration, timer  the length of a sample; one call of a body
 *     allocations         counted in a call of their own, by redirecting imports
 *   caveats               the warnings
 *   table, document       the results, for people and as JSON
 *   phase                 marks for `perfcase why` */
#include "micro/allocations.h"
#include "micro/catalog.h"
#include "micro/caveats.h"
#include "micro/document.h"
#include "micro/options.h"
#include "micro/table.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <perfcase.h>
#include <string.h>
#include <unistd.h>

/* Leaves the file as it was, so that a failed run does not cost the last one's results. */
static bool check_writable(struct suite *suite, const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        unlink(path);
    else if (errno == EEXIST)
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return suite_fail(suite, "cannot write %s: %s", path, strerror(errno));
    close(descriptor);
    return true;
}

static bool save(struct suite *suite, const char *path)
{
    FILE *file = fopen(path, "we");
    if (file) {
        document_write_results(file, suite);
        bool written = !ferror(file);
        if (fclose(file) == 0 && written)
            return true;
    }
    return suite_fail(suite, "cannot write %s: %s", path, strerror(errno));
}

static bool measure(struct suite *suite, const struct limits *limits)
{
    bool terminal = isatty(STDERR_FILENO);
    suite->uncounted = allocations_prepare();
    list_each (benchmark, &suite->benchmarks) {
        if (terminal)
            fprintf(stderr, "%td of %zu: %.60s\r", benchmark - suite->benchmarks.items + 1,
                    suite->benchmarks.count, benchmark->name);
        bool ok = sampling_run(suite, benchmark, limits);
        if (terminal)
            fputs("\033[K", stderr);
        if (!ok)
            return false;
    }
    perfcase_phase("results");
    return true;
}

/* The bodies run in the program's own locale, and what they print stays out of a JSON document. */
static bool measure_aside(struct suite *suite, const struct options *options, locale_t locale)
{
    int kept = options->json ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (kept >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    locale_t ours = uselocale(locale);
    bool ok = measure(suite, &options->limits);
    uselocale(ours);
    if (kept >= 0) {
        fflush(stdout);
        dup2(kept, STDOUT_FILENO);
        close(kept);
    }
    return ok;
}

static enum status gate(const struct suite *suite)
{
    enum status status = STATUS_DONE;
    list_each (benchmark, &suite->benchmarks)
        for (size_t i = 1; i < benchmark->variants.count; i++) {
            enum decision decision = benchmark->variants.items[i].judgement.gate;
            if (decision == DECISION_FAILS)
                return STATUS_GATE_FAILED;
            if (decision == DECISION_UNCLEAR)
                status = STATUS_UNDECIDED;
        }
    return status;
}

static enum status run(struct suite *suite, const struct options *options, locale_t locale)
{
    if (options->gate && !suite_comparisons(suite)) {
        suite_fail(suite, "--gate needs a benchmark with two variants");
        return STATUS_USAGE;
    }
    list_each (path, &options->saves)
        if (!check_writable(suite, *path))
            return STATUS_USAGE;
    suite->margin = options->margin;
    suite->seed = options->seed;
    if (!measure_aside(suite, options, locale))
        return STATUS_INVALID;
    caveats_add(suite);
    if (!options->json) {
        table_print(stdout, suite);
        fflush(stdout);
    }
    list_each (warning, &suite->warnings)
        fprintf(stderr, "warning: %s\n", *warning);
    list_each (path, &options->saves)
        if (!save(suite, *path))
            return STATUS_USAGE;
    if (options->json)
        document_write_results(stdout, suite);
    return options->gate ? gate(suite) : STATUS_DONE;
}

static enum status obey(struct suite *suite, const struct options *options, locale_t locale)
{
    if (options->help)
        options_print_help(stdout, program_invocation_short_name);
    else if (options->version)
        puts("libperfcase " PERFCASE_VERSION);
    else if (!catalog_choose(suite, options->filter))
        return STATUS_USAGE;
    else if (!options->list)
        return run(suite, options, locale);
    else if (options->json)
        document_write_names(stdout, suite);
    else
        list_each (benchmark, &suite->benchmarks)
            list_each (variant, &benchmark->variants)
                puts(variant->label);
    return STATUS_DONE;
}

int perfcase_main(int argc, char **argv)
{
    /* The program's locale may write a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), theirs = uselocale(plain);
    struct suite suite = {0};
    struct options options;
    enum status status =
        options_parse(&options, &suite, argc, argv) ? obey(&suite, &options, theirs) : STATUS_USAGE;
    if (suite.error && options.json)
        document_write_error(stdout, suite.error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !suite.error) {
        suite_fail(&suite, "cannot write to stdout");
        status = STATUS_USAGE;
    }
    if (suite.error)
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, suite.error);
    arena_release(&suite.arena);
    uselocale(theirs);
    if (plain)
        freelocale(plain);
    return (int)status;
}

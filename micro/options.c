#include "micro/options.h"

#include "micro/timer.h"
#include "stats/random.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum kind {
    KIND_SWITCH,
    KIND_TEXT,
    KIND_SAVE,
    KIND_RUNS,
    KIND_SEED,
    KIND_TIME,
    KIND_BUDGET,
    KIND_SHARE
};

#define FIELD(name) offsetof(struct options, name)

static const struct flag {
    const char *name, *argument;
    enum kind kind;
    size_t offset;
    const char *help;
} flags[] = {
    {"--filter", "REGEX", KIND_TEXT, FIELD(filter), "Only the benchmarks that it matches"},
    {"--list", "", KIND_SWITCH, FIELD(list), "Print the names, and run nothing"},
    {"--json", "", KIND_SWITCH, FIELD(json), "Print one JSON document"},
    {"--save", "FILE.json", KIND_SAVE, FIELD(saves), "Write that document to a file"},
    {"--margin", "PERCENT", KIND_SHARE, FIELD(margin), "How small a change is no change (2%)"},
    {"--gate", "", KIND_SWITCH, FIELD(gate), "Exit 1 if a variant is worse, 3 if it may be"},
    {"--warmup-time", "TIME", KIND_TIME, FIELD(limits.warmup_s), "Unrecorded rounds first (20ms)"},
    {"--min-time", "TIME", KIND_TIME, FIELD(limits.min_time_s),
     "Sample each benchmark for at least this long (200ms)"},
    {"--budget", "TIME", KIND_BUDGET, FIELD(limits.budget_s), "And for at most this long (5s)"},
    {"--runs", "N", KIND_RUNS, FIELD(limits.runs), "Or take exactly N samples of each variant"},
    {"--seed", "N", KIND_SEED, FIELD(seed), "Fix the order within the rounds"},
    {"--help", "", KIND_SWITCH, FIELD(help), "Print this"},
    {"--version", "", KIND_SWITCH, FIELD(version), "Print the library's version"},
};

static const struct limits alone = {.warmup_s = 0.02, .min_time_s = 0.2, .budget_s = 5};
/* `perfcase bench --read` starts the program many times, and takes one figure from each. */
static const struct limits when_read = {
    .warmup_s = 0.002, .min_time_s = 0.02, .budget_s = 0.04, .strict_budget = true};

static const struct unit {
    const char *suffix;
    double size;
    bool share;
} units[] = {{"ns", 1e-9, false}, {"us", 1e-6, false}, {"µs", 1e-6, false},
             {"ms", 1e-3, false}, {"s", 1, false},     {"m", 60, false},
             {"min", 60, false},  {"h", 3600, false},  {"%", 0.01, true}};

static bool parse_quantity(double *out, const char *text, bool share)
{
    char *end;
    double number = strtod(text, &end);
    /* strtod also takes signs, "nan" and hexadecimal. */
    if (end == text || end != text + strspn(text, "0123456789."))
        return false;
    *out = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].share == share && strcmp(end, units[i].suffix) == 0) {
            *out = number * units[i].size;
            return isfinite(*out);
        }
    return number == 0 && !*end;
}

static bool parse_count(uint64_t *out, const char *text)
{
    errno = 0;
    *out = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && !errno;
}

static bool add_save(struct options *options, struct suite *suite, const char *text)
{
    const char *extension = strrchr(text, '.');
    if (strncmp(text, "json:", 5) == 0 && text[5])
        text += 5;
    else if (!extension || strcmp(extension, ".json") != 0)
        return false;
    if (strcmp(text, "-") == 0)
        options->json = true;
    else
        *list_push(&suite->arena, &options->saves) = text;
    return true;
}

/* Gives what was expected instead, or NULL. */
static const char *set(struct options *options, struct suite *suite, const struct flag *flag,
                       const char *text)
{
    void *field = (char *)options + flag->offset;
    options->limits.strict_budget |= flag->kind == KIND_BUDGET;
    switch (flag->kind) {
    case KIND_SWITCH:
        *(bool *)field = true;
        return text ? "no value" : NULL;
    case KIND_TEXT:
        *(const char **)field = text;
        return NULL;
    case KIND_SAVE:
        return add_save(options, suite, text) ? NULL : "FILE.json or json:FILE";
    case KIND_RUNS:
        return parse_count(field, text) && *(uint64_t *)field ? NULL : "a whole number from 1 up";
    case KIND_SEED:
        return parse_count(field, text) ? NULL : "a whole number";
    case KIND_SHARE:
        return parse_quantity(field, text, true) ? NULL : "a percentage, such as 2%";
    default:
        return parse_quantity(field, text, false) ? NULL : "a time, such as 50ms or 1.5s";
    }
}

static const struct flag *find_flag(const char *word)
{
    if (strcmp(word, "-h") == 0)
        word = "--help";
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strlen(flags[i].name) == length && strncmp(flags[i].name, word, length) == 0)
            return &flags[i];
    return NULL;
}

static bool parse_words(struct options *options, struct suite *suite, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const struct flag *flag = find_flag(argv[i]);
        if (!flag && *argv[i] != '-')
            return suite_fail(suite, "unexpected '%s'. Choose benchmarks with --filter.", argv[i]);
        if (!flag)
            return suite_fail(suite, "unknown flag '%s'. --help lists the flags.", argv[i]);
        const char *equals = strchr(argv[i], '='), *text = equals ? equals + 1 : NULL;
        if (!text && flag->kind != KIND_SWITCH) {
            if (++i == argc)
                return suite_fail(suite, "%s needs a value: %s", flag->name, flag->argument);
            text = argv[i];
        }
        const char *expected = set(options, suite, flag, text);
        if (expected)
            return suite_fail(suite, "%s takes %s, not '%s'", flag->name, expected, text);
    }
    return true;
}

bool options_parse(struct options *out, struct suite *suite, int argc, char **argv)
{
    const char *variable = getenv("PERFCASE_READ");
    bool is_read = variable && strcmp(variable, "1") == 0;
    struct random random = {(uint64_t)(timer_now() * 1e9) + (uint64_t)getpid()};
    *out = (struct options){
        .json = is_read,
        .margin = 0.02,
        .seed = random_next(&random) >> 32, /* small enough for any reader of JSON */
        .limits = is_read ? when_read : alone,
    };
    double default_budget_s = out->limits.budget_s;
    out->limits.budget_s = NAN;
    for (int i = 1; i < argc; i++)
        out->json |= strcmp(argv[i], "--json") == 0;
    if (!parse_words(out, suite, argc, argv))
        return false;
    if (isnan(out->limits.budget_s))
        out->limits.budget_s = fmax(default_budget_s, out->limits.min_time_s);
    return true;
}

void options_print_help(FILE *stream, const char *program)
{
    fprintf(stream, "usage: %s [FLAG...]\n\n", program);
    fputs("Runs this program's benchmarks, and judges each variant against the first.\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        fprintf(stream, "  %s %-*s %s\n", flags[i].name, 19 - (int)strlen(flags[i].name),
                flags[i].argument, flags[i].help);
}

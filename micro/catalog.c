#include "micro/catalog.h"

#include <inttypes.h>
#include <perfcase.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

struct definition {
    const char *name, *variant;
    void (*body)(void *context);
    void *context;
    const char *file; /* NULL unless a macro made it */
    int position;
    bool unoptimised;
};

struct value {
    const char *name;
    int64_t number;
};

/* Constructors fill this before main, so it has to be global. */
static struct {
    struct arena arena;
    LIST(struct definition) definitions;
    LIST(struct value) values;
    const char *bad_range;
} catalog;

static const char *copy(const char *text)
{
    size_t size = text ? strlen(text) + 1 : 1;
    return memcpy(arena_alloc(&catalog.arena, size, 1), text ? text : "", size);
}

void perfcase_add(const char *name, const char *variant, void (*body)(void *context), void *context)
{
    int position = (int)catalog.definitions.count;
    *list_push(&catalog.arena, &catalog.definitions) =
        (struct definition){copy(name), copy(variant), body, context, .position = position};
}

void perfcase_define_(const char *name, const char *variant, void (*body)(void *context),
                      const char *file, int position, int optimised)
{
    *list_push(&catalog.arena, &catalog.definitions) = (struct definition){
        copy(name), copy(variant), body, NULL, copy(file), position, !optimised};
}

void perfcase_add_value(const char *name, int64_t value)
{
    *list_push(&catalog.arena, &catalog.values) = (struct value){copy(name), value};
}

void perfcase_add_range(const char *name, int64_t first, int64_t last, int64_t factor)
{
    if (first < 1 || last < first || factor < 2) {
        catalog.bad_range = copy(name);
        return;
    }
    for (int64_t value = first; value < last;) {
        perfcase_add_value(name, value);
        value = value > last / factor ? last : value * factor;
    }
    perfcase_add_value(name, last);
}

static int by_place(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;
    int order = a->file && b->file ? strcmp(a->file, b->file) : !a->file - !b->file;
    return order ? order : a->position - b->position;
}

static int by_number(const void *left, const void *right)
{
    const struct value *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static const struct definition *first_named(const char *name)
{
    list_each (definition, &catalog.definitions)
        if (strcmp(definition->name, name) == 0)
            return definition;
    return NULL;
}

static bool is_printable(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            return false;
    return true;
}

static bool check_definition(struct suite *suite, const struct definition *definition)
{
    const char *name = definition->name, *variant = definition->variant;
    if (!*name || !is_printable(name) || !is_printable(variant))
        return suite_fail(suite, "a benchmark's name is empty, or holds a control character");
    if (!definition->body)
        return suite_fail(suite, "%s has no body", name);
    for (const struct definition *other = catalog.definitions.items; other < definition; other++) {
        if (strcmp(other->name, name) != 0)
            continue;
        if (strcmp(other->variant, variant) == 0)
            return suite_fail(suite, "%s%s%s is defined twice", name, *variant ? ":" : "", variant);
        if (!*other->variant || !*variant)
            return suite_fail(suite, "%s has variants, so each of its bodies must be one", name);
    }
    return true;
}

static bool check(struct suite *suite)
{
    if (!catalog.definitions.count)
        return suite_fail(suite, "no benchmark is defined. Write one with PERFCASE_BENCH.");
    if (catalog.bad_range)
        return suite_fail(suite, "the range of %s needs 1 <= first <= last and factor >= 2",
                          catalog.bad_range);
    list_each (definition, &catalog.definitions)
        if (!check_definition(suite, definition))
            return false;
    list_each (value, &catalog.values)
        if (!first_named(value->name))
            return suite_fail(suite, "%s has values, but is no benchmark", value->name);
    return true;
}

static bool matches(const regex_t *filter, const char *text)
{
    return !filter || regexec(filter, text, 0, NULL, 0) == 0;
}

static bool choose_variants(struct suite *suite, const char *name, struct benchmark benchmark,
                            const regex_t *filter)
{
    list_each (definition, &catalog.definitions) {
        if (strcmp(definition->name, name) != 0)
            continue;
        const char *label = *definition->variant
                                ? suite_text(suite, "%s:%s", benchmark.name, definition->variant)
                                : benchmark.name;
        if (matches(filter, benchmark.name) || matches(filter, label))
            *list_push(&suite->arena, &benchmark.variants) = (struct variant){
                .name = definition->variant,
                .label = label,
                .body = definition->body,
                .context = definition->context,
                .unoptimised = definition->unoptimised,
            };
    }
    if (!benchmark.variants.count)
        return true;
    list_each (other, &suite->benchmarks)
        if (strcmp(other->name, benchmark.name) == 0)
            return suite_fail(suite, "%s is defined twice", benchmark.name);
    *list_push(&suite->arena, &suite->benchmarks) = benchmark;
    return true;
}

static bool choose_values(struct suite *suite, const char *name, const regex_t *filter)
{
    struct benchmark benchmark = {.name = name};
    list_each (value, &catalog.values) {
        if (strcmp(value->name, name) != 0 ||
            (benchmark.has_value && benchmark.value == value->number))
            continue;
        benchmark.name = suite_text(suite, "%s/%" PRId64, name, value->number);
        benchmark.has_value = true;
        benchmark.value = value->number;
        if (!choose_variants(suite, name, benchmark, filter))
            return false;
    }
    return benchmark.has_value || choose_variants(suite, name, benchmark, filter);
}

static bool choose(struct suite *suite, const regex_t *filter)
{
    list_each (definition, &catalog.definitions)
        if (first_named(definition->name) == definition &&
            !choose_values(suite, definition->name, filter))
            return false;
    return true;
}

bool catalog_choose(struct suite *suite, const char *filter)
{
    if (!check(suite))
        return false;
    qsort(catalog.definitions.items, catalog.definitions.count, sizeof(struct definition),
          by_place);
    if (catalog.values.count)
        qsort(catalog.values.items, catalog.values.count, sizeof(struct value), by_number);
    if (!filter)
        return choose(suite, NULL);

    regex_t pattern;
    int problem = regcomp(&pattern, filter, REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char why[100];
        regerror(problem, &pattern, why, sizeof(why));
        return suite_fail(suite, "--filter: '%s' is not a regular expression: %s", filter, why);
    }
    bool ok = choose(suite, &pattern);
    regfree(&pattern);
    if (ok && !suite->benchmarks.count)
        return suite_fail(suite, "--filter: '%s' matches nothing. --list gives the names.", filter);
    return ok;
}

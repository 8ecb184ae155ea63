/* Go's benchmark text, for benchstat: a line for each sample. */
#include "format/format.h"

#include <ctype.h>
#include <string.h>

#define PREFIX "Benchmark"

static const char *one_word(const char *text, struct arena *arena)
{
    char *word = text_printable(arena, text);
    for (char *at = word; (at = strchr(at, ' '));)
        *at = '_';
    return word;
}

static void write_value(FILE *stream, const struct metric *metric, double value,
                        struct arena *arena)
{
    static const struct {
        const char *metric, *unit;
        double scale;
    } known[] = {{"time", "ns/op", 1e9},
                 {"bytes", "B/op", 1},
                 {"allocs", "allocs/op", 1},
                 {"bandwidth", "MB/s", 1e-6},
                 {"throughput", "ops/s", 1}};
    static const char *const endings[UNIT_KINDS] = {
        [UNIT_SECONDS] = "-sec/op", [UNIT_BYTES] = "-B/op", [UNIT_BYTE_RATE] = "-B/s"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (text_equal(metric->name, known[i].metric) && metric->unit != UNIT_NONE) {
            fprintf(stream, "\t%.15g %s", value * known[i].scale, known[i].unit);
            return;
        }
    }
    fprintf(stream, "\t%.15g %s%s", value, one_word(metric->name, arena),
            endings[metric->unit] ? endings[metric->unit] : "");
}

/* A name that came from Go has its package before it. */
static const char *write_package(FILE *stream, const char *name, const char **package,
                                 struct arena *arena)
{
    const char *own = strstr(name, "." PREFIX),
               *now = own ? text_copy(arena, name, (size_t)(own - name)) : "";
    if (!text_equal(now, *package))
        fprintf(stream, "pkg: %s\n", now);
    *package = now;
    name = own ? own + 1 : name;
    if (text_starts_with(name, PREFIX) && !islower((unsigned char)name[strlen(PREFIX)]))
        return name;
    return text_format(arena, PREFIX "%s%s", islower((unsigned char)*name) ? "_" : "", name);
}

static void write_go(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    const struct results *results = outcome->results;
    const char *package = "";
    bool has_variants = false;
    fputs("# " SIGNATURE "\n", stream);
    list_each (benchmark, &results->benchmarks)
        has_variants |= !text_equal(benchmark->variant, results->benchmarks.items[0].variant);
    list_each (benchmark, &results->benchmarks) {
        const char *name =
            write_package(stream, one_word(benchmark->name, &scratch), &package, &scratch);
        if (has_variants)
            name = text_format(&scratch, "%s/variant=%s", name,
                               one_word(benchmark->variant, &scratch));
        for (size_t i = 0, written = 1; written; i++) {
            written = 0;
            list_each (measure, &benchmark->measures) {
                if (i >= measure->samples.count + measure->has_summary)
                    continue;
                if (!written++)
                    fprintf(stream, "%s\t1", name);
                write_value(stream, &measure->metric,
                            measure->has_summary ? measure->summary : measure->samples.items[i],
                            &scratch);
            }
            fputs(written ? "\n" : "", stream);
        }
    }
    arena_release(&scratch);
}

const struct format go_format = {"go", ".txt", SHAPE_RESULTS, write_go};

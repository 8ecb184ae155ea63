#include "micro/table.h"

#include <math.h>

enum column {
    COLUMN_NAME,
    COLUMN_TIME,
    COLUMN_ITEMS,
    COLUMN_BANDWIDTH,
    COLUMN_ALLOCATIONS,
    COLUMN_VERDICT,
    COLUMNS
};

/* A cell may be NULL, and a column with nothing under its heading is left out. */
struct row {
    const char *cells[COLUMNS];
};

struct ladder {
    double first, step;
    const char *suffixes[4];
};

static const struct ladder seconds = {1e-9, 1000, {"ns", "µs", "ms", "s"}};
static const struct ladder sizes = {1, 1024, {"B", "KiB", "MiB", "GiB"}};
static const struct ladder rates = {1, 1000, {"/s", "k/s", "M/s", "G/s"}};

static const char *digits(struct suite *suite, double number)
{
    if (number > 0 && number < 0.1)
        return suite_text(suite, "%.2g", number);
    int decimals = (number < 99.95) + (number < 9.995);
    return suite_text(suite, "%.*f", number == floor(number) ? 0 : decimals, number);
}

static bool is_bounded(struct interval interval)
{
    return isfinite(interval.low) && isfinite(interval.high) && interval.low < interval.high;
}

static const char *amount_within(struct suite *suite, struct interval value,
                                 const struct ladder *ladder)
{
    double size = ladder->first;
    size_t rung = 0;
    for (; rung + 1 < COUNT_OF(ladder->suffixes) && value.estimate >= size * ladder->step; rung++)
        size *= ladder->step;
    const char *text =
        suite_text(suite, "%s %s", digits(suite, value.estimate / size), ladder->suffixes[rung]);
    if (!is_bounded(value))
        return text;
    return suite_text(suite, "%s [%s, %s]", text, digits(suite, value.low / size),
                      digits(suite, value.high / size));
}

static const char *amount(struct suite *suite, double value, const struct ladder *ladder)
{
    return amount_within(suite, (struct interval){value, value, value}, ladder);
}

static const char *change_of(struct suite *suite, const struct judgement *judgement)
{
    struct interval change = judgement->change;
    bool large = change.estimate >= 1 || change.estimate <= -0.5;
    if (large && judgement->verdict != VERDICT_UNCLEAR && change.low > -1) {
        bool fell = change.estimate < 0;
        struct interval ratio = {1 + change.estimate, 1 + change.low, 1 + change.high};
        if (fell)
            ratio = (struct interval){1 / ratio.estimate, 1 / ratio.high, 1 / ratio.low};
        return suite_text(suite, "%.1fx %s [%.1fx, %.1fx]", ratio.estimate,
                          fell ? "faster" : "slower", ratio.low, ratio.high);
    }
    if (!is_bounded(change))
        return suite_text(suite, "%+.1f%%", 100 * change.estimate);
    return suite_text(suite, "%+.1f%% [%+.1f%%, %+.1f%%]", 100 * change.estimate, 100 * change.low,
                      100 * change.high);
}

static const char *verdict_of(struct suite *suite, const struct benchmark *benchmark,
                              const struct variant *variant)
{
    const struct variant *baseline = benchmark->variants.items;
    const struct judgement *judgement = &variant->judgement;
    if (variant->hollow)
        return "optimised away?";
    if (variant == baseline)
        return benchmark->variants.count > 1 ? "baseline" : NULL;
    if (baseline->hollow)
        return verdict_names[judgement->verdict];
    return suite_text(suite, "%s: %s%s, %zu pair%s", verdict_names[judgement->verdict],
                      change_of(suite, judgement),
                      judgement->statistic == STATISTIC_MEAN ? " in the mean" : "",
                      judgement->pairs, judgement->pairs == 1 ? "" : "s");
}

static struct row row_of(struct suite *suite, const struct benchmark *benchmark,
                         const struct variant *variant)
{
    struct interval time = variant_time(variant);
    struct row row = {{
        [COLUMN_NAME] = variant->label,
        [COLUMN_TIME] = amount_within(suite, time, &seconds),
        [COLUMN_VERDICT] = verdict_of(suite, benchmark, variant),
    }};
    if (variant->items > 0)
        row.cells[COLUMN_ITEMS] = amount(suite, variant->items / time.estimate, &rates);
    if (variant->bytes > 0)
        row.cells[COLUMN_BANDWIDTH] =
            suite_text(suite, "%s/s", amount(suite, variant->bytes / time.estimate, &sizes));
    if (variant->allocations > 0)
        row.cells[COLUMN_ALLOCATIONS] =
            suite_text(suite, "%s (%s)", digits(suite, variant->allocations),
                       amount(suite, variant->allocated_bytes, &sizes));
    else if (!suite->uncounted)
        row.cells[COLUMN_ALLOCATIONS] = "0";
    return row;
}

static int width_of(const char *text)
{
    int width = 0;
    for (; text && *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_row(FILE *stream, const struct row *row, const int *widths)
{
    int gap = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (!widths[column])
            continue;
        if (row->cells[column]) {
            fprintf(stream, "%*s%s", gap, "", row->cells[column]);
            gap = 0;
        }
        gap += widths[column] - width_of(row->cells[column]) + 2;
    }
    fputc('\n', stream);
}

void table_print(FILE *stream, struct suite *suite)
{
    static const struct row heading = {
        {"benchmark", "time", "items", "bytes", "allocs", "verdict"}};
    LIST(struct row) rows = {0};
    bool unclear = false;
    list_each (benchmark, &suite->benchmarks)
        list_each (variant, &benchmark->variants) {
            *list_push(&suite->arena, &rows) = row_of(suite, benchmark, variant);
            unclear |= variant->judgement.more_runs > 0 && isfinite(variant->judgement.more_runs);
        }
    int widths[COLUMNS] = {0};
    list_each (row, &rows)
        for (int column = 0; column < COLUMNS; column++)
            if (row->cells[column])
                widths[column] = (int)fmax(widths[column], fmax(width_of(row->cells[column]),
                                                                width_of(heading.cells[column])));
    print_row(stream, &heading, widths);
    list_each (row, &rows)
        print_row(stream, row, widths);
    if (unclear)
        fputs("\nWhat is unclear needs more pairs (--budget, --runs) or a wider --margin.\n",
              stream);
    if (suite->uncounted)
        fprintf(stream, "\nAllocations are not counted: %s.\n", suite->uncounted);
}

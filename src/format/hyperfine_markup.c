/* hyperfine's summary table, in its three dialects. */
#include "format/format.h"
#include "format/hyperfine.h"

#include <math.h>
#include <stdlib.h>

enum {
    COLUMNS = 5
};

struct dialect {
    const char *opening, *divider, *closing;
    const char *row_start, *first_separator, *separator, *row_end;
    const char *code_mark; /* NULL for Markdown's own */
};

static const struct dialect markdown = {
    "", "|:---|---:|---:|---:|---:|\n", "", "| ", " | ", " | ", " |\n", NULL};
static const struct dialect asciidoc = {
    "[cols=\"<,>,>,>,>\"]\n|===", "", "|===\n", "\n| ", " \n| ", " \n| ", " \n", "`"};
static const struct dialect orgmode = {"", "|--+--+--+--+--|\n", "", "| ", "  |  ", " |  ", " |\n",
                                       "="};

static void write_cells(FILE *stream, const struct dialect *dialect,
                        const char *const cells[COLUMNS])
{
    fprintf(stream, "%s%s%s%s", dialect->row_start, cells[0], dialect->first_separator, cells[1]);
    for (size_t i = 2; i < COLUMNS; i++)
        fprintf(stream, "%s%s", dialect->separator, cells[i]);
    fputs(dialect->row_end, stream);
}

static const char *command_cell(const struct hyperfine_row *row, const struct dialect *dialect,
                                struct arena *arena)
{
    struct strings unshown = {0};
    list_each (name, &row->benchmark->unshown)
        strings_add(arena, &unshown,
                    text_format(arena, "%s = %s", *name,
                                parameters_find(&row->benchmark->parameters, *name)));
    const char *text = unshown.count ? text_format(arena, "%s (%s)", row->command,
                                                   strings_join(arena, &unshown, ", "))
                                     : row->command;
    if (!dialect->code_mark)
        return markdown_code(arena, text, true);
    struct builder cell = {.arena = arena};
    for (const char *cursor = text_printable(arena, text); *cursor; cursor++)
        builder_format(&cell, "%s%c", *cursor == '|' ? "\\" : "", *cursor);
    return text_format(arena, "%s%s%s", dialect->code_mark, builder_string(&cell),
                       dialect->code_mark);
}

static const char *figure_cell(double value, double spread, int decimals, struct arena *arena)
{
    if (isnan(spread))
        return text_format(arena, "%.*f", decimals, value);
    return text_format(arena, "%.*f ± %.*f", decimals, value, decimals, spread);
}

static void write_row(FILE *stream, const struct dialect *dialect, const struct hyperfine_row *row,
                      const struct hyperfine_row *fastest, struct scale scale, struct arena *arena)
{
    int decimals = scale.size == 1 ? 3 : 1;
    double ratio = row->mean / fastest->mean;
    double spread = ratio * hypot(row->deviation / row->mean, fastest->deviation / fastest->mean);
    const char *cells[COLUMNS] = {
        command_cell(row, dialect, arena),
        figure_cell(row->mean / scale.size, row->deviation / scale.size, decimals, arena),
        figure_cell(row->min / scale.size, NAN, decimals, arena),
        figure_cell(row->max / scale.size, NAN, decimals, arena),
        figure_cell(ratio, row == fastest ? NAN : spread, 2, arena),
    };
    write_cells(stream, dialect, cells);
}

static int compare_means(const void *left, const void *right)
{
    const struct hyperfine_row *first = left, *second = right;
    return (first->mean > second->mean) - (first->mean < second->mean);
}

static void write_table(FILE *stream, const struct outcome *outcome, const struct dialect *dialect)
{
    struct arena scratch = {0};
    struct hyperfine_rows rows = hyperfine_rows(outcome->results, &scratch);
    struct scale scale =
        outcome->time_scale
            ? *outcome->time_scale
            : scale_for(rows.count ? fmax(1e-6, rows.items[0].mean) : 1, UNIT_SECONDS);
    if (outcome->fastest_first && rows.count)
        qsort(rows.items, rows.count, sizeof(*rows.items), compare_means);
    const struct hyperfine_row *fastest = rows.items;
    list_each (row, &rows)
        if (row->mean < fastest->mean)
            fastest = row;

    const char *headers[COLUMNS] = {"Command", text_format(&scratch, "Mean [%s]", scale.suffix),
                                    text_format(&scratch, "Min [%s]", scale.suffix),
                                    text_format(&scratch, "Max [%s]", scale.suffix), "Relative"};
    fputs(dialect->opening, stream);
    write_cells(stream, dialect, headers);
    fputs(dialect->divider, stream);
    list_each (row, &rows)
        write_row(stream, dialect, row, fastest, scale, &scratch);
    fputs(dialect->closing, stream);
    arena_release(&scratch);
}

static void write_markdown(FILE *stream, const struct outcome *outcome)
{
    write_table(stream, outcome, &markdown);
}

static void write_asciidoc(FILE *stream, const struct outcome *outcome)
{
    write_table(stream, outcome, &asciidoc);
}

static void write_orgmode(FILE *stream, const struct outcome *outcome)
{
    write_table(stream, outcome, &orgmode);
}

const struct format hyperfine_markdown_format = {
    .name = "hyperfine-markdown", .shapes = SHAPE_RESULTS, .write = write_markdown};
const struct format hyperfine_asciidoc_format = {
    .name = "hyperfine-asciidoc", .shapes = SHAPE_RESULTS, .write = write_asciidoc};
const struct format hyperfine_orgmode_format = {
    .name = "hyperfine-orgmode", .shapes = SHAPE_RESULTS, .write = write_orgmode};

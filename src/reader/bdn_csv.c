/* BenchmarkDotNet's CSV: a summary, with its units inside the cells. */
#include "input/sheet.h"
#include "reader/reader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

struct entry {
    const char *name;
    struct dimension dimension;
    struct cell cell;
};

struct parser {
    struct intake *intake;
    struct sheet sheet;
    size_t method, mean, allocated, first_parameter;
    LIST(struct entry) entries;
    struct decimal_clues clues;
};

static bool knows(struct text head)
{
    return sheet_has_header(head.data, "Method", "Mean") &&
           (sheet_has_header(head.data, "Method", "Error") ||
            sheet_has_header(head.data, "Method", "StdDev"));
}

/* The job's settings stand between the method and the parameters, and the job's name sums them up.
 */
static const char *name_of(const struct parser *parser)
{
    const struct sheet *sheet = &parser->sheet;
    struct builder name = {.arena = parser->intake->arena};
    size_t job = sheet_column(sheet, "Job");
    for (size_t i = 0; i <= parser->method; i++) {
        const char *part = sheet->row.items[i];
        int length = (int)strlen(part),
            is_quoted = length > 1 && *part == '\'' && part[length - 1] == '\'';
        builder_format(&name, "%s%.*s", name.length ? "." : "", length - 2 * is_quoted,
                       part + is_quoted);
    }
    if (job != SIZE_MAX && strcasecmp(sheet->row.items[job], "DefaultJob") != 0)
        builder_format(&name, ": %s", sheet->row.items[job]);
    for (size_t i = parser->first_parameter; i < parser->mean; i++)
        if (i != job && !text_equal(sheet->row.items[i], "?"))
            builder_format(&name, " %s=%s", sheet->header.items[i], sheet->row.items[i]);
    return builder_string(&name);
}

static bool read_cell(struct parser *parser, const char *name, size_t column, enum unit wanted)
{
    struct intake *intake = parser->intake;
    const char *text = parser->sheet.row.items[column], *unit;
    struct entry entry = {.name = name};
    dimension_split_header(parser->sheet.header.items[column], &unit, intake->arena);
    if (cell_read(&entry.cell, text))
        entry.dimension = dimension_of(*entry.cell.unit || !unit ? entry.cell.unit : unit);
    if (entry.dimension.metric.unit != wanted)
        return input_error(intake->input, "%s was expected in place of '%s'", unit_example(wanted),
                           text);
    /* Its KB is 1,024 bytes. */
    if (wanted == UNIT_BYTES && fmod(entry.dimension.scale, 1000) == 0)
        entry.dimension.scale = pow(1024, round(log10(entry.dimension.scale) / 3));
    decimal_clues_add(&parser->clues, &entry.cell, text, intake->input->line);
    *list_push(intake->arena, &parser->entries) = entry;
    return true;
}

static size_t find_column(const struct sheet *sheet, const char *name)
{
    for (size_t i = 0; i < sheet->header.count; i++)
        if (strncasecmp(sheet->header.items[i], name, strlen(name)) == 0 &&
            strchr(" [(", sheet->header.items[i][strlen(name)]))
            return i;
    return SIZE_MAX;
}

static bool read_row(struct parser *parser)
{
    const char *name = name_of(parser), **row = parser->sheet.row.items;
    struct cell cell;
    /* The error and the deviation show which decimal mark the file has. */
    for (size_t i = parser->mean + 1; i < parser->mean + 3 && i < parser->sheet.row.count; i++)
        if (cell_read(&cell, row[i]))
            decimal_clues_add(&parser->clues, &cell, row[i], parser->intake->input->line);
    struct benchmark *benchmark = intake_benchmark(parser->intake, name);
    if (cell_is_blank(row[parser->mean])) {
        benchmark->failure = "it has no mean";
        return true;
    }
    return read_cell(parser, name, parser->mean, UNIT_SECONDS) &&
           (parser->allocated == SIZE_MAX || cell_is_blank(row[parser->allocated]) ||
            read_cell(parser, name, parser->allocated, UNIT_BYTES));
}

static bool read_bdn_csv(struct intake *intake)
{
    struct parser parser = {.intake = intake};
    struct sheet *sheet = &parser.sheet;
    if (!sheet_open(sheet, intake->input, intake->head))
        return false;
    parser.method = find_column(sheet, "Method");
    parser.mean = find_column(sheet, "Mean");
    parser.allocated = find_column(sheet, "Allocated");
    if (parser.mean == SIZE_MAX || parser.method >= parser.mean)
        return input_error(intake->input, "a header with Method and then Mean was expected");
    size_t last_setting = sheet_column(sheet, "WarmupCount");
    parser.first_parameter = (last_setting < parser.mean ? last_setting : parser.method) + 1;
    size_t asides = 0;
    while (sheet_next(sheet)) {
        /* One that failed has NA for its mean. */
        const char *method = sheet->row.items[parser.method];
        if (!*sheet->row.items[parser.mean] || !*method || strcasecmp(method, "total") == 0)
            asides++;
        else if (!read_row(&parser))
            return false;
    }
    intake_note_skipped(intake, asides, "row", "a benchmark has a method and a mean");
    enum decimal decimal;
    if (intake->input->failed || !decimal_decide(&decimal, &parser.clues, intake->options->decimal,
                                                 DECIMAL_UNKNOWN, false, intake->err))
        return false;
    list_each (entry, &parser.entries)
        intake_summary(intake, entry->name, entry->dimension, entry->cell.value[decimal]);
    return true;
}

const struct reader bdn_csv_reader = {"bdn-csv", SHAPE_RESULTS, knows, NULL, read_bdn_csv};

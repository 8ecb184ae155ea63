/* One row for each sample. A benchmark that has only a summary has that for its one row. */
#include "format/format.h"

#include <string.h>

/* A spreadsheet would run a cell that starts like a formula. */
static void write_cell(FILE *stream, const char *text)
{
    fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs("\",", stream);
}

static void write_csv(FILE *stream, const struct outcome *outcome)
{
    fputs(CSV_HEADER, stream);
    list_each (benchmark, &outcome->results->benchmarks) {
        list_each (measure, &benchmark->measures) {
            for (size_t i = 0; i < measure->samples.count + measure->has_summary; i++) {
                write_cell(stream, benchmark->name);
                write_cell(stream, benchmark->variant);
                write_cell(stream, measure->metric.name);
                fprintf(stream, "%s,%.17g\n", unit_names[measure->metric.unit],
                        measure->has_summary ? measure->summary : measure->samples.items[i]);
            }
        }
    }
}

const struct format csv_format = {"csv", ".csv", SHAPE_RESULTS, write_csv};

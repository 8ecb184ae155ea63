#include "format/format.h"
#include "format/hyperfine.h"

#include <math.h>
#include <string.h>

/* A spreadsheet would run a cell that starts like a formula. An apostrophe marks it as text. */
static bool starts_formula(const char *text)
{
    double number;
    const char *end = number_parse(&number, text), *first = text + strspn(text, " ");
    return *first && strchr("=+-@\t\r", *first) && !(end && !*end);
}

static void write_text(FILE *stream, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, starts_formula(text) ? "'" : "");
    for (; *text; text++)
        fprintf(stream, "%s%c", *text == '"' ? "\"" : "", *text);
    fputs(quote, stream);
}

/* Without an exponent, which tools such as bc cannot read. */
static void write_seconds(FILE *stream, double seconds)
{
    char digits[64];
    int length = snprintf(digits, sizeof(digits), "%.15f", isfinite(seconds) ? seconds : 0);
    while (digits[length - 1] == '0')
        length--;
    fprintf(stream, ",%.*s", length - (digits[length - 1] == '.'), digits);
}

static void write_csv(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    struct hyperfine_rows rows = hyperfine_rows(outcome->results, &scratch);
    struct strings names = {0};
    list_each (row, &rows)
        list_each (parameter, &row->benchmark->parameters)
            if (!strings_contain(&names, parameter->name))
                strings_add(&scratch, &names, parameter->name);
    strings_sort(&names);

    fputs("command,mean,stddev,median,user,system,min,max", stream);
    list_each (name, &names) {
        fputc(',', stream);
        write_text(stream, text_format(&scratch, "parameter_%s", *name));
    }
    fputc('\n', stream);
    list_each (row, &rows) {
        const double figures[] = {row->mean,   row->deviation, row->median, row->user,
                                  row->system, row->min,       row->max};
        write_text(stream, row->command);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            write_seconds(stream, figures[i]);
        list_each (name, &names) {
            const char *value = parameters_find(&row->benchmark->parameters, *name);
            fputc(',', stream);
            write_text(stream, value ? value : "");
        }
        fputc('\n', stream);
    }
    arena_release(&scratch);
}

const struct format hyperfine_csv_format = {
    .name = "hyperfine-csv",
    .shapes = SHAPE_RESULTS,
    .write = write_csv,
};

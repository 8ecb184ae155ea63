/* Plain numbers, with or without a unit, with blanks or line ends between them. */
#include "reader/column.h"

#include <ctype.h>
#include <string.h>

/* Cuts the next number off the line, with its unit. NULL if nothing is left but a comment. */
static char *next_number(char **line)
{
    char *start = *line + strspn(*line, " \t"), *end = start + strcspn(start, " \t");
    char *next = end + strspn(end, " \t");
    if (isalpha((unsigned char)*next) || *next & 0x80 || *next == '%')
        end = next + strcspn(next, " \t");
    *line = end + (*end != '\0');
    *end = '\0';
    return *start && *start != '#' ? start : NULL;
}

static bool is_not_numbers(char *line)
{
    struct cell cell;
    bool has_tab = strchr(line + strspn(line, " \t"), '\t');
    size_t count = 0;
    for (char *text; (text = next_number(&line)); count++)
        if (!cell_read(&cell, text) || (*cell.unit && !dimension_of(cell.unit).is_known))
            return true;
    return has_tab && count > 1;
}

static bool knows(struct text head)
{
    return strpbrk(head.data, "0123456789") && strlen(head.data) == head.length &&
           !head_has_line(head, is_not_numbers);
}

static bool read_numbers(struct intake *intake)
{
    struct column column = {.name = "value"};
    size_t lines = 0, spaced_line = 0;
    for (char *line; (line = input_line(intake->input, NULL));) {
        struct cell whole;
        bool may_be_one = cell_read(&whole, line + strspn(line, " \t"));
        size_t count = 0;
        for (char *text; (text = next_number(&line)); count++)
            column_add(&column, text, NULL, 0, intake);
        lines += count > 0;
        spaced_line = may_be_one && count > 1 && !spaced_line ? intake->input->line : spaced_line;
    }
    if (spaced_line && lines > 1) {
        error_set(intake->err,
                  "line %zu could be one number with a space between its thousands, or several",
                  spaced_line);
        return error_remedy(intake->err, "Take the spaces out, or give each number a line.");
    }
    if (column.clues.only[DECIMAL_COMMA] && intake->options->decimal == DECIMAL_UNKNOWN)
        intake_note(intake, "Its commas are taken as decimal marks. Columns need a header.");
    intake->origin = ORIGIN_UNKNOWN;
    intake->out->is_unnamed = true;
    return !intake->input->failed &&
           column_finish(&column, &(struct strings){0}, false, DECIMAL_UNKNOWN, false, intake);
}

const struct reader numbers_reader = {"numbers", SHAPE_RESULTS, knows, NULL, read_numbers};

/* Catch2's console report. Under a test case's title, each benchmark has three lines:
 *
 *   NAME             samples   iterations   estimated
 *                    mean      low mean     high mean
 *                    std dev   ...
 *
 * A long name wraps, and its last piece stands on the first of these. */
#include "reader/reader.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WORDS = 64
};

struct parser {
    struct intake *intake;
    struct builder title, name;
    enum {
        OUTSIDE,
        IN_TITLE,
        IN_HEADER,
        IN_NAME,
        AT_MEAN,
        AT_DEVIATION
    } place;
};

static bool is_header(char *line)
{
    return text_starts_with(line, "benchmark name ") && strstr(line, " samples ");
}

static bool knows(struct text head)
{
    return head_has_line(head, is_header);
}

static void add_words(struct builder *text, char **words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        builder_format(text, "%s%s", text->length ? " " : "", words[i]);
}

static void read_in_table(struct parser *parser, char **words, size_t count)
{
    struct intake *intake = parser->intake;
    if (parser->place == AT_MEAN) {
        const char *name = text_format(
            intake->arena, "%s%s%s",
            text_copy(intake->arena, builder_string(&parser->title), parser->title.length),
            parser->title.length ? ": " : "",
            text_copy(intake->arena, builder_string(&parser->name), parser->name.length));
        if (count < 2 || isnan(word_number(words[0])) ||
            dimension_of(words[1]).metric.unit != UNIT_SECONDS)
            intake_benchmark(intake, name)->failure = "it has no mean";
        else
            intake_summary(intake, name, dimension_of(words[1]), word_number(words[0]));
        parser->place = AT_DEVIATION;
    } else if (parser->place == AT_DEVIATION || !count) {
        parser->name.length = 0;
        parser->place = IN_NAME;
    } else {
        bool ends_name = count >= 4 && !isnan(word_number(words[count - 4])) &&
                         !isnan(word_number(words[count - 3])) &&
                         dimension_of(words[count - 1]).metric.unit == UNIT_SECONDS;
        add_words(&parser->name, words, ends_name ? count - 4 : count);
        parser->place = ends_name ? AT_MEAN : IN_NAME;
    }
}

static bool read_catch2(struct intake *intake)
{
    struct parser parser = {intake, {.arena = intake->arena}, {.arena = intake->arena}, OUTSIDE};
    for (char *line; (line = input_line(intake->input, NULL));) {
        char *words[MOST_WORDS];
        bool is_rule = text_starts_with(line_plain(line), "--------"), header = is_header(line);
        bool is_end = text_starts_with(line, "========");
        size_t count = line_words(line, words, MOST_WORDS);
        count = count < MOST_WORDS ? count : MOST_WORDS;
        if (header || is_end) {
            parser.place = header ? IN_HEADER : OUTSIDE;
        } else if (is_rule) {
            parser.place = parser.place == IN_HEADER  ? IN_NAME
                           : parser.place == IN_TITLE ? OUTSIDE
                                                      : IN_TITLE;
            parser.name.length = 0;
            parser.title.length = parser.place == IN_TITLE ? 0 : parser.title.length;
        } else if (parser.place == IN_TITLE) {
            add_words(&parser.title, words, count);
        } else if (parser.place >= IN_NAME) {
            read_in_table(&parser, words, count);
        }
    }
    return parser.place != AT_MEAN || input_error(intake->input, "a mean was expected next");
}

const struct reader catch2_reader = {"catch2", SHAPE_RESULTS, knows, NULL, read_catch2};

/* The table that JMH ends with: "Benchmark (PARAMETER)... Mode Cnt Score Error Units". */
#include "reader/jmh.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WORDS = 64
};

static bool is_header(char *line)
{
    return text_starts_with(line, "Benchmark ") && strstr(line, " Mode ") &&
           strstr(line, " Score ");
}

static bool is_jmh(char *line)
{
    return is_header(line) || text_starts_with(line, "# JMH version");
}

static bool knows(struct text head)
{
    return head_has_line(head, is_jmh);
}

static bool is_mode(const char *word)
{
    return text_equal(word, "thrpt") || text_equal(word, "avgt") || text_equal(word, "sample") ||
           text_equal(word, "ss");
}

/* Scores have three decimals, after whichever mark the JVM's locale has. */
static double score_of(char *word)
{
    if (strchr(word, ','))
        *strrchr(word, ',') = '.';
    return word_number(word);
}

static bool read_row(struct intake *intake, const struct strings *parameters, char **words,
                     size_t count)
{
    size_t mode = parameters->count + 1;
    if (count > MOST_WORDS || count < mode + 3 || !is_mode(words[mode]))
        return input_error(intake->input, "a benchmark, %s, a mode and a score were expected",
                           text_count(intake->arena, parameters->count, "parameter"));
    char *secondary = strchr(words[0], ':');
    if (secondary)
        *secondary++ = '\0';
    struct builder name = {.arena = intake->arena};
    builder_format(&name, "%s %s", words[0], words[mode]);
    for (size_t i = 0; i < parameters->count; i++)
        if (!text_equal(words[i + 1], "N/A"))
            builder_format(&name, " %s=%s", parameters->items[i], words[i + 1]);
    /* The count is missing where it is 1, and the error with it. */
    bool has_error = count >= mode + 5 && isnan(word_number(words[count - 3]));
    struct dimension dimension;
    double score = score_of(words[count - (has_error ? 4 : 2)]);
    bool is_tiny = strstr(words[count - 2], "10⁻") != NULL; /* "≈ 10⁻⁴" */
    if (!jmh_dimension(&dimension, secondary, words[count - 1]))
        return true;
    if (is_tiny && !secondary)
        intake_benchmark(intake, name.data)->failure =
            "its score is too small for the table to show";
    else if (isnan(score) && !secondary)
        return input_error(intake->input, "a score was expected");
    intake_summary(intake, name.data, dimension, is_tiny && secondary ? 0 : score);
    return true;
}

static bool read_jmh_text(struct intake *intake)
{
    struct strings parameters = {0};
    bool in_table = false;
    for (char *line; (line = input_line(intake->input, NULL));) {
        char *words[MOST_WORDS];
        bool starts_table = is_header(line_plain(line));
        size_t count = line_words(line, words, MOST_WORDS);
        if (starts_table) {
            parameters.count = 0;
            for (size_t i = 1; i < count && i < MOST_WORDS && words[i][0] == '(' && words[i][1];
                 i++)
                strings_add(intake->arena, &parameters,
                            text_copy(intake->arena, words[i] + 1, strlen(words[i]) - 2));
        } else if (in_table && count && !read_row(intake, &parameters, words, count)) {
            return false;
        }
        in_table = starts_table || (in_table && count);
    }
    return true;
}

const struct reader jmh_text_reader = {"jmh-text", SHAPE_RESULTS, knows, NULL, read_jmh_text};

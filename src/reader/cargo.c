/* cargo bench: "test NAME ... bench:  18,794.12 ns/iter (+/- 440.25) = 120 MB/s". */
#include "reader/reader.h"

#include <math.h>
#include <string.h>

#define AFTER_NAME " ... "

static bool is_result(char *line)
{
    return text_starts_with(line, "test ") && strstr(line, AFTER_NAME "bench:");
}

static bool knows(struct text head)
{
    return head_has_line(head, is_result);
}

static bool read_cargo(struct intake *intake)
{
    for (char *line; (line = input_line(intake->input, NULL));) {
        char *rest = strstr(line_plain(line), AFTER_NAME), *words[8];
        if (!text_starts_with(line, "test ") || !rest || rest < line + strlen("test "))
            continue;
        *rest = '\0';
        const char *name = text_trim(intake->arena, line + strlen("test "));
        size_t count = line_words(rest + strlen(AFTER_NAME), words, COUNT_OF(words));
        if (count && text_equal(words[0], "FAILED"))
            intake_benchmark(intake, name)->failure = "it failed";
        if (!count || !text_equal(words[0], "bench:"))
            continue;
        if (count < 3 || isnan(word_number(words[1])) ||
            dimension_of(words[2]).metric.unit != UNIT_SECONDS)
            return input_error(intake->input, "a time such as 1,234 ns/iter was expected");
        intake_summary(intake, name, dimension_of(words[2]), word_number(words[1]));
        if (count == COUNT_OF(words) && text_equal(words[5], "="))
            intake_summary(intake, name, dimension_of(words[7]), word_number(words[6]));
    }
    return true;
}

const struct reader cargo_reader = {"cargo-bench", SHAPE_RESULTS, knows, NULL, read_cargo};

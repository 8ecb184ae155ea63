/* Google Benchmark's table: "NAME  TIME UNIT  CPU UNIT  ITERATIONS  COUNTER=VALUE ...". */
#include "reader/reader.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WORDS = 128
};

static bool is_header(char *line)
{
    char *words[4];
    return line_words(line, words, 4) >= 4 && text_equal(words[0], "Benchmark") &&
           text_equal(words[1], "Time") && text_equal(words[2], "CPU");
}

static bool knows(struct text head)
{
    return head_has_line(head, is_header);
}

/* "bytes_per_second=1.2G/s". Bytes go by 1,024, with or without the i of newer versions. */
static void read_counter(struct intake *intake, const char *name, char *word, bool is_summary)
{
    static const char prefixes[] = "kMGT";
    char *equals = strchr(word, '=');
    double value;
    const char *suffix = equals ? number_parse(&value, equals + 1) : NULL;
    if (!suffix)
        return;
    *equals = '\0';
    bool is_bytes = text_equal(word, "bytes_per_second");
    const char *prefix = *suffix ? strchr(prefixes, *suffix == 'K' ? 'k' : *suffix) : NULL;
    if (*suffix && !prefix && *suffix != '/')
        return;
    value *= prefix
                 ? pow(is_bytes || suffix[1] == 'i' ? 1024 : 1000, (double)(prefix - prefixes + 1))
                 : 1;
    struct dimension dimension = dimension_named(is_bytes              ? "B/s"
                                                 : strchr(suffix, '/') ? "1/s"
                                                                       : "",
                                                 word);
    if (is_bytes || text_equal(word, "items_per_second"))
        dimension.metric.name = is_bytes ? "bandwidth" : "throughput";
    (is_summary ? intake_summary : intake_sample)(intake, name, dimension, value);
}

static bool is_time(char **words)
{
    return !isnan(word_number(words[0])) && dimension_of(words[1]).metric.unit == UNIT_SECONDS;
}

static void read_row(struct intake *intake, char *line)
{
    char *words[MOST_WORDS];
    size_t count = line_words(line, words, MOST_WORDS), at = 1;
    count = count < MOST_WORDS ? count : MOST_WORDS;
    while (at + 4 < count && !(is_time(words + at) && is_time(words + at + 2)))
        at++;
    if (at + 4 >= count)
        return;
    /* A template's arguments may hold spaces. */
    char *name =
        strings_join(intake->input->arena, &(struct strings){(const char **)words, at, 0}, " ");
    bool is_summary = text_ends_with(name, "_median");
    if (is_summary)
        *strrchr(name, '_') = '\0';
    if (!text_ends_with(name, "_mean") && !text_ends_with(name, "_stddev") &&
        !(is_summary && intake_benchmark(intake, name)->measures.count)) {
        (is_summary ? intake_summary : intake_sample)(intake, name, dimension_of(words[at + 1]),
                                                      word_number(words[at]));
        (is_summary ? intake_summary : intake_sample)(
            intake, name, dimension_named(words[at + 3], "cpu"), word_number(words[at + 2]));
        for (at += 5; at < count; at++)
            read_counter(intake, name, words[at], is_summary);
    }
    arena_free(intake->input->arena, name);
}

static bool read_gbench_text(struct intake *intake)
{
    intake->origin = ORIGIN_ONE_PROCESS;
    for (char *line; (line = input_line(intake->input, NULL));) {
        char *failure = strstr(line_plain(line), " ERROR OCCURRED: ");
        failure = failure ? failure : strstr(line, " SKIPPED: ");
        if (!failure) {
            read_row(intake, line);
            continue;
        }
        *failure = '\0';
        intake_benchmark(intake, text_trim(intake->arena, line))->failure =
            text_trim(intake->arena, strchr(failure + 1, ':') + 1);
    }
    intake_note(intake, "This table has only three digits. For more, use --benchmark_format=json.");
    return true;
}

const struct reader gbench_text_reader = {"gbench-text", SHAPE_RESULTS, knows, NULL,
                                          read_gbench_text};

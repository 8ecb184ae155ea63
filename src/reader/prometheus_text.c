/* What a /metrics page gives: 'NAME_bucket{LABEL="TEXT",le="BOUND"} COUNT [TIME]'. */
#include "reader/prometheus.h"

#include <math.h>
#include <string.h>

static bool is_exposition(char *line)
{
    const char *bucket = strstr(line, BUCKET_SUFFIX "{");
    return text_starts_with(line, "# TYPE ") || (bucket && strstr(bucket, "le=\""));
}

static bool knows(struct text head)
{
    return head_has_line(head, is_exposition);
}

/* Returns what follows the labels, or NULL if they do not end. A label's text may hold anything. */
static char *read_labels(char *at, const char **bound)
{
    while (*(at += strspn(at, ", ")) != '}') {
        bool is_bound = text_starts_with(at, "le=");
        char *text = strchr(at, '"');
        for (at = text ? text + 1 : NULL; at && *at && *at != '"';)
            at += *at == '\\' && at[1] ? 2 : 1;
        if (!at || !*at)
            return NULL;
        *at++ = '\0';
        *bound = is_bound ? text + 1 : *bound;
    }
    return at + 1;
}

static bool read_exposition(struct intake *intake)
{
    struct families families = {0};
    for (char *line; (line = input_line(intake->input, NULL));) {
        line += strspn(line, " \t");
        char *brace = line + strcspn(line, "{ "), *words[1];
        if (*line == '#' || *brace != '{')
            continue;
        *brace = '\0';
        if (!text_ends_with(line, BUCKET_SUFFIX))
            continue;
        line[strlen(line) - strlen(BUCKET_SUFFIX)] = '\0';
        const char *bound = NULL;
        char *rest = read_labels(brace + 1, &bound);
        if (!rest ||
            (bound && (!line_words(rest, words, 1) ||
                       !families_add(&families, line, bound, word_number(words[0]), intake))))
            return input_error(intake->input,
                               "labels with a bound as le, and then a count, were expected");
    }
    intake_note(intake, "These are all the requests since the process started.");
    return !intake->input->failed && families_finish(&families, intake);
}

const struct reader prometheus_text_reader = {"prometheus", SHAPE_LATENCY, knows, NULL,
                                              read_exposition};

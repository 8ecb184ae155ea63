/* HdrHistogram's interval log: "[Tag=NAME,]START,LENGTH,MAX,HISTOGRAM". The intervals are added up.
 */
#include "format/hdr_encoding.h"
#include "reader/reader.h"

#include <math.h>
#include <string.h>

#define TAG "Tag="

static bool is_interval(char *line)
{
    return strstr(line, ",HIST") || text_starts_with(line, "#[Histogram log format");
}

static bool knows(struct text head)
{
    return head_has_line(head, is_interval);
}

/* Logs may have been joined, and are then no longer one shard. */
static void read_comment(struct latency *about, size_t *shards, const char *line)
{
    double number;
    if (text_starts_with(line, HLOG_START) && number_parse(&number, line + strlen(HLOG_START)) &&
        value_is_usable(number))
        about->began_at = number;
    if (text_starts_with(line, HLOG_ERRORS) && number_parse(&number, line + strlen(HLOG_ERRORS)) &&
        value_is_usable(number))
        about->errors = fmax(0, about->errors) + fmax(0, number);
    if (text_starts_with(line, HLOG_SHARD) &&
        ((*shards)++ || !shard_parse(&about->shard, line + strlen(HLOG_SHARD))))
        about->shard = (struct shard){0};
}

static bool read_hlog(struct intake *intake)
{
    const char *wanted = intake->options->metric ? intake->options->metric : "";
    struct lexicon tags = {0};
    struct latency *series = NULL, about = latency_none(), *out = &intake->out->latency;
    size_t shards = 0;
    for (char *line; (line = input_line(intake->input, NULL));) {
        read_comment(&about, &shards, line);
        if (!line[strspn(line, " ")] || line[0] == '#' ||
            text_starts_with(line, "\"StartTimestamp\""))
            continue;
        char *histogram = strrchr(line, ',');
        if (!histogram || tags.strings.count == 1000)
            return input_error(intake->input, "START,LENGTH,MAX,HISTOGRAM was expected");
        histogram++;
        *strchr(line, ',') = '\0';
        size_t known = tags.strings.count;
        uint32_t number = lexicon_add(intake->arena, &tags,
                                      text_starts_with(line, TAG) ? line + strlen(TAG) : "");
        if (!series || number == known) {
            series = arena_resize(intake->arena, series, known + 1, sizeof(*series));
            series[known] = latency_none();
        }
        struct error fault;
        if (!hdr_decode(&series[number], histogram, intake->arena, &fault))
            return input_error(intake->input, "%s", fault.message);
    }
    struct strings others = {0};
    for (size_t i = 0; series && i < tags.strings.count; i++) {
        if (text_equal(tags.strings.items[i], wanted) || (tags.strings.count == 1 && !*wanted))
            *out = series[i];
        else
            strings_add(intake->arena, &others, tags.strings.items[i]);
    }
    out->began_at = about.began_at;
    out->errors = about.errors;
    out->shard = about.shard;
    if (others.count && others.count == tags.strings.count) {
        error_set(intake->err,
                  *wanted ? "it has no series with the tag '%s'" : "all its series have tags%s",
                  wanted);
        return error_remedy(intake->err, "Pick with --metric from: %s.",
                            strings_join(intake->arena, &others, ", "));
    }
    if (others.count)
        intake_note(intake, "Other series were left out, which --metric picks: %s.",
                    strings_join(intake->arena, &others, ", "));
    if (!strstr(intake->head, SIGNATURE))
        intake_note(intake, "The log does not give its unit. Its values are taken as nanoseconds.");
    return true;
}

const struct reader hlog_reader = {"hlog", SHAPE_LATENCY, knows, NULL, read_hlog};

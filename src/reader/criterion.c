/* criterion.rs: its text, "NAME  time:   [LOW UNIT MIDDLE UNIT HIGH UNIT]", and its sample.json. */
#include "base/file.h"
#include "reader/reader.h"

#include <math.h>
#include <string.h>

#define TIME_LABEL "time:   ["
#define RATE_LABEL "thrpt:  ["

static bool is_estimate(char *line)
{
    return strstr(line, TIME_LABEL) != NULL;
}

static bool knows_text(struct text head)
{
    return head_has_line(head, is_estimate);
}

/* The same labels stand before a change, in percent. */
static bool read_estimate(struct intake *intake, const char *name, char *text)
{
    char *words[6];
    if (strchr(text, '%'))
        return true;
    if (line_words(text, words, 6) != 6 || isnan(word_number(words[2])) || !*name)
        return input_error(intake->input,
                           "a name, and three values with their units, were expected");
    struct dimension dimension = dimension_of(words[3]);
    if (text_equal(words[3], "Gelem/s")) {
        dimension = dimension_of("elem/s");
        dimension.scale = 1e9;
    }
    intake_summary(intake, name, dimension, word_number(words[2]));
    return true;
}

static bool read_text(struct intake *intake)
{
    struct builder previous = {.arena = intake->input->arena};
    const char *name = "";
    for (char *line; (line = input_line(intake->input, NULL));) {
        char *time = strstr(line_plain(line), TIME_LABEL), *rate = strstr(line, RATE_LABEL);
        if (time && !strchr(time, '%')) {
            *time = '\0';
            /* A long name has the line before to itself. */
            name = text_trim(intake->arena,
                             line[strspn(line, " ")] ? line : builder_string(&previous));
        }
        if ((time || rate) &&
            !read_estimate(intake, name, (time ? time : rate) + strlen(TIME_LABEL)))
            return false;
        previous.length = 0;
        builder_add(&previous, line);
    }
    return true;
}

const struct reader criterion_text_reader = {"criterion-text", SHAPE_RESULTS, knows_text, NULL,
                                             read_text};

static bool knows_sample(json_t *root)
{
    return json_object_get(root, "iters") && json_object_get(root, "times");
}

/* The file has no name in it. It lies at NAME/new/sample.json, beside a benchmark.json that has. */
static const char *name_of(struct intake *intake)
{
    struct arena *arena = intake->arena;
    const char *path = intake->path;
    if (!path || !text_ends_with(path, "/sample.json")) {
        intake->out->is_unnamed = true;
        return "benchmark";
    }
    const char *run = path_parent(arena, path), *folder = path_parent(arena, run);
    const char *text = file_read_small(arena, path_join(arena, run, "benchmark.json"));
    json_t *about = text ? json_loads(text, 0, NULL) : NULL;
    const char *name = intake_keep(intake, loose_string(about, "full_id"));
    json_decref(about);
    const char *top = strstr(folder, "criterion/");
    if (name || top)
        return name ? name : top + strlen("criterion/");
    return strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder;
}

static bool read_sample(struct intake *intake)
{
    json_t *times = json_object_get(intake->json, "times"),
           *counts = json_object_get(intake->json, "iters");
    const char *name = name_of(intake);
    intake->origin = ORIGIN_ONE_PROCESS;
    for (size_t i = 0; i < json_array_size(times) || i < json_array_size(counts); i++) {
        double time = loose_number(json_array_get(times, i)),
               count = loose_number(json_array_get(counts, i));
        if (!(time >= 0 && count > 0))
            return intake_expected(intake, "times", i, "a time, with its count in \"iters\",");
        intake_sample(intake, name, dimension_of("ns"), time / count);
    }
    return true;
}

const struct reader criterion_sample_reader = {"criterion-sample", SHAPE_RESULTS, NULL,
                                               knows_sample, read_sample};

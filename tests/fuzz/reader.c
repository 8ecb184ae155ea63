/* libFuzzer's target for the reader that FUZZ_FORMAT names, or for whichever the content picks.
 * What is read is then compared with itself and saved in every format, and its JSON must read back.
 */
#include "format/latency_json.h"
#include "format/profile_json.h"
#include "format/results_json.h"
#include "reader/dataset.h"
#include "report/file_view.h"
#include "report/profile_view.h"

#include <stdlib.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void write_measurements(struct json_writer *writer, const void *subject)
{
    const struct dataset *dataset = subject;
    document_begin(writer, dataset->shape == SHAPE_LATENCY ? "latency" : "results");
    if (dataset->shape == SHAPE_LATENCY)
        latency_put_json(writer, &dataset->latency);
    else
        results_put_json(writer, &dataset->results);
    json_end_object(writer);
}

static void save(const struct format *format, const struct outcome *outcome, struct arena *arena)
{
    struct text text = {0};
    struct dataset again;
    struct error err;
    FILE *stream = open_memstream(&text.data, &text.length);
    format->write(stream, outcome);
    fclose(stream);
    if (format == &json_format &&
        !dataset_read_text(&again, text, &(struct read_options){.decimal = DECIMAL_UNKNOWN}, arena,
                           &err)) {
        fprintf(stderr, "its own JSON is refused: %s\n", err.message);
        abort();
    }
    free(text.data);
}

static void use(struct dataset *dataset, struct arena *arena)
{
    const struct format *formats[] = {&json_format,  &markdown_format,   &go_format,
                                      &csv_format,   &hlog_format,       &folded_format,
                                      &pprof_format, &speedscope_format, &svg_format};
    struct report report = {.arena = arena};
    struct outcome outcome = {&report, write_measurements, dataset, &dataset->results,
                              .latency = &dataset->latency};
    struct contender sides[] = {{"old", &dataset->results}, {"new", &dataset->results}};
    struct lineup lineup;
    struct tally tally;
    struct error err;
    unsigned shapes = dataset->shape;
    if (shapes == SHAPE_PROFILE) {
        tally = tally_make(&dataset->profile, arena);
        outcome = (struct outcome){&report, profile_write_json, &tally, .tally = &tally};
        view_profile(&report, &tally, 10);
    } else if (shapes == SHAPE_LATENCY) {
        view_latency(&report, &dataset->latency);
        shapes |=
            dataset->latency.bins.count && !dataset->latency.is_bucketed ? SHAPE_HISTOGRAM : 0;
    } else {
        view_benchmarks(&report, &dataset->results);
        if (lineup_make(&lineup, sides, 2, &(struct lineup_rule){NULL, 0.02, METHOD_RANKS}, arena,
                        &err))
            view_lineup(&report, &lineup);
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!formats[i]->shapes || formats[i]->shapes & shapes)
            save(formats[i], &outcome, arena);
}

/* No mutation gets past base64 and zlib's checksum, so the input also goes in under them. */
static struct text as_histogram(const uint8_t *bytes, size_t size, struct arena *arena)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uLongf length = compressBound(size);
    uint8_t *packed = arena_alloc(arena, length + 9, 1);
    struct builder line = {.arena = arena};
    compress2(packed + 8, &length, bytes, size, Z_NO_COMPRESSION);
    builder_add(&line, "0,1,2,HIST");
    for (size_t bit = 24; bit < 8 * (length + 8); bit += 6)
        builder_add_char(
            &line, digits[(packed[bit / 8] << 8 | packed[bit / 8 + 1]) >> (10 - bit % 8) & 63]);
    return (struct text){line.data, line.length};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *format = getenv("FUZZ_FORMAT");
    struct read_options options = {.format = text_equal(format, "any") ? NULL : format,
                                   .decimal = DECIMAL_UNKNOWN};
    struct arena arena = {0};
    struct dataset dataset;
    struct error err;
    if (text_equal(format, "json") || text_equal(format, "jsonl"))
        options.value = "results.throughput_ops_per_s";
    if (dataset_read_text(&dataset, (struct text){(char *)bytes, size}, &options, &arena, &err) &&
        dataset.shape)
        use(&dataset, &arena);
    if (text_equal(format, "hlog") &&
        dataset_read_text(&dataset, as_histogram(bytes, size, &arena), &options, &arena, &err))
        use(&dataset, &arena);
    arena_release(&arena);
    return 0;
}

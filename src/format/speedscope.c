/* speedscope's own format, with one "sampled" profile: a stack and its weight for each sample. */
#include "format/format.h"
#include "model/flame.h"

static void put_samples(struct json_writer *writer, const struct flame *flame,
                        const uint32_t *frames, struct arena *scratch)
{
    LIST(double) path = {0}, weights = {0};
    json_begin_array(writer, "samples");
    for (uint32_t at = flame->items[0].first_child; at; at = flame_next(flame, at)) {
        path.count = flame->items[at].depth - 1;
        *list_push(scratch, &path) = frames[at];
        if (flame->items[at].self[BEFORE] > 0) {
            json_put_numbers(writer, NULL, path.items, path.count);
            *list_push(scratch, &weights) = flame->items[at].self[BEFORE];
        }
    }
    json_end_array(writer);
    json_put_numbers(writer, "weights", weights.items, weights.count);
}

static void write_speedscope(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    const struct profile *profile = outcome->tally->profile;
    struct flame flame = flame_make(outcome->tally, 1, &scratch);
    struct lexicon names = {0};
    uint32_t *frames = arena_alloc(&scratch, flame.count, sizeof(*frames));
    for (size_t i = 1; i < flame.count; i++)
        frames[i] = lexicon_add(&scratch, &names, flame.items[i].name);

    struct json_writer *writer = &(struct json_writer){.stream = stream};
    json_begin_object(writer, NULL);
    json_put_string(writer, "exporter", SIGNATURE " " PERFCASE_VERSION);
    json_put_string(writer, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_put_string(writer, "name", profile->command);
    json_begin_object(writer, "shared");
    json_begin_array(writer, "frames");
    list_each (name, &names.strings) {
        json_begin_object(writer, NULL);
        json_put_string(writer, "name", *name);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_end_object(writer);
    json_begin_array(writer, "profiles");
    json_begin_object(writer, NULL);
    json_put_string(writer, "type", "sampled");
    json_put_string(writer, "name", profile->command);
    json_put_string(writer, "unit",
                    profile->unit == UNIT_BYTES     ? "bytes"
                    : profile->unit == UNIT_SECONDS ? "seconds"
                                                    : "none");
    json_put_number(writer, "startValue", 0);
    json_put_number(writer, "endValue", flame.items[0].total.value[BEFORE]);
    put_samples(writer, &flame, frames, &scratch);
    json_end_object(writer);
    json_end_array(writer);
    json_end_object(writer);
    arena_release(&scratch);
}

const struct format speedscope_format = {"speedscope", ".speedscope.json", SHAPE_PROFILE,
                                         write_speedscope};

#include "format/format.h"
#include "format/hyperfine.h"

static void put_row(struct json_writer *writer, const struct hyperfine_row *row)
{
    const struct benchmark *benchmark = row->benchmark;
    json_begin_object(writer, NULL);
    json_put_string(writer, "command", row->command);
    json_put_number(writer, "mean", row->mean);
    json_put_number(writer, "stddev", row->deviation);
    json_put_number(writer, "median", row->median);
    json_put_number(writer, "user", row->user);
    json_put_number(writer, "system", row->system);
    json_put_number(writer, "min", row->min);
    json_put_number(writer, "max", row->max);
    json_put_numbers(writer, "times", row->times->items, row->times->count);
    json_put_numbers(writer, "memory_usage_byte", row->memory->items, row->memory->count);
    json_put_numbers(writer, "exit_codes", benchmark->exit_codes.items,
                     benchmark->exit_codes.count);
    if (benchmark->parameters.count) {
        json_begin_object(writer, "parameters");
        list_each (parameter, &benchmark->parameters)
            json_put_string(writer, parameter->name, parameter->value);
        json_end_object(writer);
    }
    json_end_object(writer);
}

static void write_json(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    struct hyperfine_rows rows = hyperfine_rows(outcome->results, &scratch);
    struct json_writer writer = {.stream = stream};
    json_begin_object(&writer, NULL);
    json_begin_array(&writer, "results");
    list_each (row, &rows)
        put_row(&writer, row);
    json_end_array(&writer);
    json_end_object(&writer);
    arena_release(&scratch);
}

const struct format hyperfine_json_format = {
    .name = "hyperfine-json",
    .shapes = SHAPE_RESULTS,
    .write = write_json,
};

#include "format/latency_json.h"

#include <math.h>

void latency_put_json(struct json_writer *writer, const struct latency *latency)
{
    struct arena scratch = {0};
    size_t count = latency->bins.count;
    double *numbers = arena_alloc(&scratch, 2 * count, sizeof(double));
    json_put_number(writer, "count", latency->count);
    for (enum quantile quantile = 0; quantile < QUANTILES; quantile++)
        json_put_number(writer, quantile_names[quantile], latency->quantiles[quantile]);
    json_put_number(writer, "errors", latency->errors);
    json_put_number(writer, "began", latency->began_at > 0 ? latency->began_at : NAN);
    json_put_number(writer, "duration", latency->duration_s > 0 ? latency->duration_s : NAN);
    json_put_string(
        writer, "shard",
        latency->shard.count > 1
            ? text_format(&scratch, "%zu/%zu", latency->shard.number, latency->shard.count)
            : NULL);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = latency->bins.items[i].seconds;
        numbers[count + i] = latency->bins.items[i].count;
    }
    json_begin_object(writer, "histogram");
    json_put_bool(writer, "interpolated", latency->is_bucketed);
    json_put_numbers(writer, "bounds", numbers, count);
    json_put_numbers(writer, "counts", numbers + count, count);
    json_end_object(writer);
    arena_release(&scratch);
}

void latency_get_json(struct latency *out, struct json_reader *reader)
{
    json_t *histogram = json_get_object(reader, reader->root, "histogram"), *bound;
    json_t *bounds = json_get_array(reader, histogram, "bounds");
    json_t *counts = json_get_array(reader, histogram, "counts");
    size_t i;
    *out = latency_none();
    out->is_bucketed = json_get_bool(reader, histogram, "interpolated");
    out->errors = json_get_number(reader, reader->root, "errors");
    const char *shard = json_get_optional(reader, reader->root, "shard");
    if (shard && !shard_parse(&out->shard, shard))
        json_reject(reader, "shard");
    out->began_at = fmax(0, json_number_value(json_object_get(reader->root, "began")));
    out->duration_s = fmax(0, json_number_value(json_object_get(reader->root, "duration")));
    json_array_foreach (bounds, i, bound) {
        double seconds =
            json_is_null(bound) && out->is_bucketed ? INFINITY : json_real_value(bound);
        json_t *count = json_array_get(counts, i);
        if ((!isinf(seconds) && (!json_is_real(bound) || !value_is_usable(seconds))) ||
            !json_is_real(count) || json_real_value(count) < 0 ||
            !value_is_usable(json_real_value(count)))
            json_reject(reader, "histogram");
        else
            latency_record(out, seconds, json_real_value(count), reader->arena);
    }
    if (out->bins.count)
        return;
    out->count = json_get_number(reader, reader->root, "count");
    for (enum quantile quantile = 0; quantile < QUANTILES; quantile++)
        out->quantiles[quantile] = json_get_number(reader, reader->root, quantile_names[quantile]);
}

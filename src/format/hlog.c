/* HdrHistogram's interval log, with all the requests as one interval. */
#include "format/format.h"
#include "format/hdr_encoding.h"

#include <math.h>

static void write_hlog(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    const struct latency *latency = outcome->latency;
    fputs("#[" SIGNATURE ", in nanoseconds]\n#[Histogram log format version 1.2]\n", stream);
    if (latency->began_at > 0)
        fprintf(stream, HLOG_START "%.3f (seconds since epoch)]\n", latency->began_at);
    if (latency->shard.count > 1)
        fprintf(stream, HLOG_SHARD "%zu/%zu of one run]\n", latency->shard.number,
                latency->shard.count);
    if (!isnan(latency->errors))
        fprintf(stream, HLOG_ERRORS "%.0f]\n", latency->errors);
    fprintf(stream,
            "\"StartTimestamp\",\"Interval_Length\",\"Interval_Max\",\"Interval_Compressed_"
            "Histogram\"\n"
            "0.000,%.3f,%.3f,%s\n",
            latency->duration_s, 1e3 * outcome->latency->quantiles[QUANTILE_MAX],
            hdr_encode(outcome->latency, &scratch));
    arena_release(&scratch);
}

const struct format hlog_format = {"hlog", ".hlog", SHAPE_HISTOGRAM, write_hlog};

/* HdrHistogram's interval log, with all the requests as one interval. */
#include "format/format.h"
#include "format/hdr_encoding.h"

static void write_hlog(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    fprintf(stream,
            "#[" SIGNATURE ", in nanoseconds]\n#[Histogram log format version 1.2]\n"
            "\"StartTimestamp\",\"Interval_Length\",\"Interval_Max\",\"Interval_Compressed_"
            "Histogram\"\n"
            "0.000,0.000,%.3f,%s\n",
            1e3 * outcome->latency->quantiles[QUANTILE_MAX],
            hdr_encode(outcome->latency, &scratch));
    arena_release(&scratch);
}

const struct format hlog_format = {"hlog", ".hlog", SHAPE_HISTOGRAM, write_hlog};

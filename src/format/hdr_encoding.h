/* HdrHistogram's compressed encoding, in base64 as its logs have it. Values are nanoseconds. */
#pragma once

#include "model/latency.h"

/* Comments of a log. The last two are perfcase's own. */
#define HLOG_START "#[StartTime: "
#define HLOG_SHARD "#[Shard: "
#define HLOG_ERRORS "#[Errors: "

/* Adds the counts of any version, each at the highest value that its bucket stands for. */
bool hdr_decode(struct latency *sum, const char *text, struct arena *arena, struct error *err);

/* Version 2, with three significant digits. The bins must be in order. */
const char *hdr_encode(const struct latency *latency, struct arena *arena);

/* Latencies as JSON. docs/json.md lists the fields. */
#pragma once

#include "format/document.h"
#include "model/latency.h"

void latency_put_json(struct json_writer *writer, const struct latency *latency);
void latency_get_json(struct latency *out, struct json_reader *reader);

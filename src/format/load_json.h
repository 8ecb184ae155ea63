/* The documents of load. docs/json.md lists the fields. */
#pragma once

#include "format/document.h"
#include "model/capacity.h"

/* The members of a latency document. results holds the run's standings, machine and warnings. */
void load_run_put_json(struct json_writer *writer, const struct load_run *run,
                       const struct results *results);
/* What a results document gains. */
void capacity_put_json(struct json_writer *writer, const struct capacity *capacity);

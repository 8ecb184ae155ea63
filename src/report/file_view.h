/* Reports of what files hold. */
#pragma once

#include "model/latency.h"
#include "model/lineup.h"
#include "report/report.h"

void view_benchmarks(struct report *report, const struct results *results);
void view_lineup(struct report *report, const struct lineup *lineup);
void view_latency(struct report *report, const struct latency *latency);

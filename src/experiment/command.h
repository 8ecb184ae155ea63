#pragma once

#include "experiment/instrument.h"
#include "experiment/plan.h"

/* The instrument for a workload that is a command. It starts nothing until it is used. */
bool command_open(struct instrument *out, const struct plan *plan, struct observer *observer,
                  struct arena *arena, struct error *err);

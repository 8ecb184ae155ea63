/* From a verification's results to what became of the hypothesis, and what to do about it. */
#pragma once

#include "case/entry.h"
#include "experiment/plan.h"

/* Fills in hypothesis, reason, advice and explanation. */
void conclusion_draw(struct verification *verification, const struct plans *plans);

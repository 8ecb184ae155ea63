/* From a verification's results to what became of the hypothesis, and what to do about it. */
#pragma once

#include "case/entry.h"
#include "experiment/plan.h"

/* Whether some judged comparison is better or worse. */
bool conclusion_sees_difference(const struct results *results);

/* Fills in hypothesis, reason, advice and explanation. Where the variants may share their code,
 * finding no difference between them shows nothing. */
void conclusion_draw(struct verification *verification, const struct plans *plans,
                     bool may_share_code);

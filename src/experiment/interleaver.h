/* Runs a plan's variants in rounds, each in a new random order, until the judge has an answer.
 *
 * Every variant runs once in a round, so a round's samples are pairs that saw the same machine.
 * The random order is what makes the judge's verdicts hold under drift. */
#pragma once

#include "experiment/instrument.h"
#include "experiment/plan.h"

/* Fills in out, and split if it is not NULL, for the first variant. An interruption is no failure:
 * out then holds the rounds that were finished, if any, and says that it was interrupted. */
bool interleave(struct results *out, struct split *split, const struct plan *plan,
                const struct instrument *instrument, struct observer *observer, struct arena *arena,
                struct error *err);

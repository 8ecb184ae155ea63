/* What differs between a baseline and the candidate. */
#pragma once

#include "case/baseline.h"

/* Takes the candidate's snapshot. Fails where the baseline cannot be run again here. */
bool changes_take_snapshot(struct snapshot *out, const struct baseline *baseline,
                           const struct step *step, struct error *err);

/* Parameters, as "NAME=VALUE (was OLD)", and then paths. */
bool changes_list(struct strings *out, const struct baseline *baseline,
                  const struct verification *candidate, const struct step *step, struct error *err);

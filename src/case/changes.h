/* What differs between a baseline and the candidate. */
#pragma once

#include "case/baseline.h"

/* Fails where the baseline cannot be run again here. */
bool changes_require_baseline(const struct baseline *baseline, const struct step *step,
                              struct error *err);
/* Does that, and takes the candidate's snapshot. */
bool changes_take_snapshot(struct snapshot *out, const struct baseline *baseline,
                           const struct step *step, struct error *err);

/* Appends those that count as changes to the code. */
bool changes_list_paths(struct strings *out, const struct snapshot *before,
                        const struct snapshot *after, const struct step *step, struct error *err);

/* Parameters, as "NAME=VALUE (was OLD)", and then paths. A renamed file has only its new one. */
bool changes_list(struct strings *out, const struct baseline *baseline,
                  const struct verification *candidate, const struct step *step, struct error *err);

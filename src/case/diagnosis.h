/* A diagnosis: a hypothesis about where the baseline's time goes, such as 'lock>50%'. */
#pragma once

#include "case/baseline.h"

/* Sets is_diagnosis, and holds one to its rules. Without a kill condition, it gets the opposite of
 * each expectation. */
bool diagnosis_recognise(struct prediction *prediction, const struct step *step, struct error *err);

/* Tests the open diagnosis on the baseline, and fills in the verification. */
bool diagnosis_verify(struct verification *verification, const struct step *step,
                      const struct workload *flags, struct error *err);

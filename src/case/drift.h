/* Warns where a baseline no longer measures as it first did. */
#pragma once

#include "case/baseline.h"

/* Returns whether it moved along with its candidate, as when their hooks share something. */
bool drift_warn(const struct plans *plans, const struct baseline *baseline,
                const struct results *results, const struct step *step);

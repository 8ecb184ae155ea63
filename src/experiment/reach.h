/* Paths that lead out of a scratch tree, and so let the baseline run the new code. Each
 * function says whether it found one. */
#pragma once

#include "experiment/checkout.h"
#include "experiment/variant.h"

#include <time.h>

/* Warns of every path into the checkout that can be seen in a variant that runs in a tree. */
bool reach_warn(const struct variant *variant, const struct checkout *checkout,
                struct observer *observer);

/* After the runs: warns if what the variant runs was built, since that moment, to a place outside
 * its tree, where the other variants' builds overwrite it. */
bool reach_warn_of_shared_build(const struct variant *variant, struct timespec since,
                                struct observer *observer);

/* The two ways in which a scratch tree misleads: it reaches back into the checkout, so that the
 * baseline runs the new code; or it lacks an ignored file that the checkout has. */
#pragma once

#include "experiment/checkout.h"
#include "experiment/snapshot.h"
#include "experiment/variant.h"

#include <time.h>

/* Warns of every path into the checkout that can be seen in a variant that runs in a tree. */
void reach_warn(const struct variant *variant, const struct snapshot *snapshot,
                const struct checkout *checkout, struct observer *observer);

/* After the runs: warns if what the variant runs was built, since that moment, to a place outside
 * its tree, where the other variants' builds overwrite it. */
void reach_warn_of_shared_build(const struct variant *variant, struct timespec since,
                                struct observer *observer);

/* After a workload failed in a tree: where an ignored file may be the reason, makes that the
 * remedy. With guess, also where nothing in the failure names one. */
void reach_explain_failure(const struct variant *variant, const struct checkout *checkout,
                           bool guess, struct error *err);

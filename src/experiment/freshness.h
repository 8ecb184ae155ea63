/* Build products that git does not ignore are in a snapshot, and so in every tree. Left alone,
 * they would pass for up to date, and both variants would run the same program. */
#pragma once

#include "experiment/checkout.h"
#include "experiment/variant.h"

/* Dates a tree's files so that a build tool remakes what it must: compiled files are the oldest,
 * and the changed ones the newest, in the order in which they were written in the checkout. */
void freshness_stamp(const char *tree, const struct strings *changed,
                     const struct checkout *checkout);

/* After the runs: whether source code changed while the variants ran one and the same compiled
 * program. It warns if so. */
bool freshness_warn_of_same_program(const struct variants *variants, const struct strings *changed,
                                    struct observer *observer);

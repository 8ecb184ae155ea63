/* Evidence that stays valid however often it is looked at.
 *
 * Picture five gamblers who start with 1 each and stake a fixed share of their wealth on every
 * observation x in [-1, 1], multiplying it by 1 + share * x. E is their mean wealth. If x has no
 * upward tendency the game is fair or worse, and by Ville's inequality the chance that E ever
 * reaches T is at most 1/T. So sampling may stop the moment that it does.
 *
 * See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting" (2024). */
#pragma once

#include <stddef.h>

enum {
    EVIDENCE_STAKES = 5
};

/* Zero-initialise to start one. */
struct evidence {
    double log_wealth[EVIDENCE_STAKES];
};

void evidence_add(struct evidence *evidence, double x);

/* The evidence from so many observations of +1 and of -1. Their order makes no difference. */
struct evidence evidence_from_signs(size_t wins, size_t losses);

/* ln E. */
double evidence_log(const struct evidence *evidence);

/* By what factor the observations would have to grow in number, and stay alike, for E to reach
 * the threshold: 1 if it already has, INFINITY if it never would. */
double evidence_growth_needed(const struct evidence *evidence, double threshold);

/* The fewest wins among count signs that reach the threshold, or 0 if even all do not. */
size_t evidence_wins_needed(size_t count, double threshold);

/* The fewest signs that can reach the threshold. */
size_t evidence_fewest(double threshold);

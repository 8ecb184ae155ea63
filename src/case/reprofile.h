/* Profiles both variants after the verdict, and says where the cost went. */
#pragma once

#include "case/baseline.h"

/* Orders the profiles, of the workloads that have one in the case or that a forecast needs. */
void reprofile_order(struct plans *plans, const struct ledger *ledger, const char *target,
                     struct arena *arena);

/* Rescales the profiles that were taken to one run or request, and adds what they show. */
void reprofile_conclude(struct verification *verification, const struct plans *plans,
                        const char *target, const struct step *step);

/* The plan's profile of wall time, or NULL. */
const struct profile *reprofile_of(const struct plan *plan, enum side side);

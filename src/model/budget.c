#include "model/budget.h"

#include <stddef.h>

const char *const state_names[STATES + 1] = {"cpu",  "runnable", "disk",  "network",
                                             "lock", "sleep",    "other", NULL};
const char *const aside_names[ASIDES] = {NULL, "idle", "child"};

double budget_total(const struct budget *budget)
{
    double total = 0;
    for (enum state state = 0; state < STATES; state++)
        total += budget->spent[state];
    return total;
}

void budget_add(struct budget *sum, const struct budget *more)
{
    for (enum state state = 0; state < STATES; state++)
        sum->spent[state] += more->spent[state];
    for (enum aside aside = 0; aside < ASIDES; aside++)
        sum->aside[aside] += more->aside[aside];
}

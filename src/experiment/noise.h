/* Compares a command with itself, to learn how small a change this machine can show. */
#pragma once

#include "base/error.h"
#include "base/observer.h"
#include "model/judge.h"

struct noise {
    bool pinned;
    struct judgement judgement;
    double elapsed_s;
    /* The width of the interval: a true change of that size keeps the whole interval clear of zero,
     * wherever in it the estimate falls. */
    double detectable;
};

/* command is NULL for a built-in one. */
bool noise_measure(struct noise *out, const char *command, bool pinned, double seconds,
                   struct observer *observer, struct arena *arena, struct error *err);

/* What holds a program back, in one sentence. */
#pragma once

#include "model/tally.h"

struct constraint {
    enum state state; /* STATE_NONE if the run was too short to tell */
    const char *text;
};

struct constraint constraint_find(const struct tally *tally, struct arena *arena);

/* What a thread in this state does: "on a CPU", "waiting for a lock". */
extern const char *const state_phrases[STATES];

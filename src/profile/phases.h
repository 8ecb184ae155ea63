/* The phases of a run. Each line that the target writes to its mark descriptor starts the phase of
 * that name, which may have been seen before. */
#pragma once

#include "base/table.h"
#include "profile/books.h"

#define MARK_VARIABLE "PERFCASE_MARK_FD"
#define FIRST_PHASE "start"

enum {
    MOST_PHASE_NAME = 100
};

/* Start one as {.arena = arena}. */
struct phases {
    struct arena *arena;
    struct lexicon names;
    double wall_s[MOST_PHASES];
    uint8_t current;
    double since;
    bool overflowed; /* the last phase stands for all further names */
    char line[MOST_PHASE_NAME + 1];
    size_t length;
};

void phases_begin(struct phases *phases, double now);
/* Takes what the target wrote, which need not end with a line. */
void phases_feed(struct phases *phases, const char *bytes, size_t count, double now);
void phases_end(struct phases *phases, double now);

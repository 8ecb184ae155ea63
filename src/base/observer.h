/* How a long operation talks to whoever started it, since nothing below cli/ prints. */
#pragma once

#include "base/text.h"

struct progress {
    const char *activity;
    size_t rounds;      /* finished so far */
    double elapsed_s;   /* since the activity began; with remaining_s, how far along it is */
    double remaining_s; /* NAN when unknown */
    bool at_most;       /* it may end sooner */
    char news[96];      /* in place of the count of rounds, unless it is empty */
};

/* Every callback may be NULL. */
struct observer {
    struct arena *arena;
    struct strings warnings; /* each given once; they go on record with the results */
    void (*on_warning)(struct observer *observer, const char *message);
    void (*on_progress)(struct observer *observer, const struct progress *progress);
    /* How often the user has asked to stop. The first ends the work, a later one its cleanup. */
    unsigned (*count_interruptions)(void);
};

void observer_warn(struct observer *observer, const char *format, ...) PRINTF_LIKE(2);
/* A warning about the moment, which does not go on record. */
void observer_notice(struct observer *observer, const char *message);
/* NULL means that the work last described is still going on. */
void observer_progress(struct observer *observer, const struct progress *progress);
/* Progress of work whose length is unknown. */
void observer_activity(struct observer *observer, const char *activity);
unsigned observer_interruptions(const struct observer *observer);

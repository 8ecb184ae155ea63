/* The progress bar: one line of stderr, drawn over and over. */
#pragma once

#include "base/observer.h"

struct progress_bar {
    bool enabled, visible;
    struct progress last;
    double last_at, drawn_at; /* on the clock */
};

/* progress is NULL when only time has passed. */
void progress_bar_update(struct progress_bar *bar, const struct progress *progress);
void progress_bar_clear(struct progress_bar *bar);

/* Finds who wakes a thread from a futex: one that waits there too, as with a lock; or another, as
 * with a queue of work.
 *
 * The waker cannot be seen. But it must have run just before, so if no outsider did, the waiters
 * woke each other. */
#pragma once

#include "profile/books.h"

enum {
    HAUNTS = 4
};

/* Zero-initialise to start one. */
struct handover {
    struct haunt {
        uint64_t address;
        uint32_t stack;
    } haunts[HAUNTS];       /* the futexes that the thread last slept on, the newest first */
    struct heading heading; /* of its wait on the newest */
    enum {
        HANDOVER_NONE,
        HANDOVER_ASLEEP,
        HANDOVER_BY_PEER, /* woken, and not yet asleep again */
        HANDOVER_BY_OUTSIDER
    } stage;
    double cpu_s; /* that the thread had used when it fell asleep */
};

struct roster;
struct thread;

/* For a thread that has run since the last look, once all threads have been looked at. */
void handover_note(const struct roster *roster, struct thread *thread, struct heading heading);

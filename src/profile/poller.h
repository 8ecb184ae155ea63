/* Finds what threads do off the CPU, by looking at each of them about once a millisecond.
 *
 * The kernel's context-switch events carry no stack for an ordinary user, and ptrace or a signal
 * would cut the target's calls short. But /proc gives a sleeping thread's system call, stack
 * pointer and pc, and its stack can be copied while it sleeps. The target notices nothing. */
#pragma once

#include "profile/recording.h"

enum {
    RECENT_WAITS = 256
};

struct poller {
    struct recording *recording;
    double looked_at;
    uint8_t *stack;
    struct recent_wait {
        uint64_t sp, pc;
        uint32_t stack;
    } recent[RECENT_WAITS];
    struct table covered; /* for each stack, the last look that found a thread waiting there */
};

void poller_open(struct poller *poller, struct recording *recording);

/* Starts the clock. Threads that are there already count from now. */
void poller_begin(struct poller *poller, double now);
/* Charges the time since the last look to what each thread is doing now. */
void poller_look(struct poller *poller, double now);
/* Settles the threads that are left. */
void poller_end(struct poller *poller);

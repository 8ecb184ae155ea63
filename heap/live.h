/* The sampled blocks of this process that have not been freed. Every free asks, so "no" takes one
 * load and no lock. Changes need the ring's lock. */
#pragma once

#include "heap/protocol.h"

#include <stddef.h>

enum {
    LIVE_SLOTS = 1 << 17,
    LIVE_ALIGNMENT = 64 << 10 /* the largest page */
};

/* The kernel zeroes all of this in the child of a fork, however the fork was made. */
extern struct process_state {
    _Alignas(LIVE_ALIGNMENT) _Atomic uintptr_t slots[LIVE_SLOTS];
    uint8_t last_stack[HEAP_STACK_LINES][HEAP_LINE_BYTES];
    size_t count;
    _Atomic int id; /* 0 until the process has announced itself */
} process_state;

/* Neighbouring blocks get neighbouring slots, which keeps the probes in the cache. */
static inline size_t live_home(uintptr_t address)
{
    return (address >> 4 ^ address >> 21) % LIVE_SLOTS;
}

/* Probing is linear, so a block that is there never has an empty home. */
static inline bool live_may_hold(const void *block)
{
    return atomic_load_explicit(&process_state.slots[live_home((uintptr_t)block)],
                                memory_order_relaxed);
}

bool live_start(void);
/* False if it is full. */
bool live_add(uintptr_t address);
/* False if it was not there. */
bool live_remove(uintptr_t address);

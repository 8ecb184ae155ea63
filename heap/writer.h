/* The target's end of the ring. Nothing here allocates, or is a point at which a thread can be
 * cancelled. Callers keep errno. */
#pragma once

#include "heap/protocol.h"

#include <stddef.h>

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* NULL if perfcase is not listening. */
struct heap_ring *writer_connect(void);

/* Announces the process, if it has not done so yet: as HEAP_STARTED or HEAP_FORKED. */
void writer_announce(struct heap_ring *ring, enum heap_event event);
void writer_report_unload(struct heap_ring *ring);
void writer_report_allocation(struct heap_ring *ring, void *block, size_t bytes, double chance);
/* To be called while the block is still the caller's. */
void writer_report_free(struct heap_ring *ring, void *block);

/* Waits until perfcase has read all that was written so far. */
void writer_flush(struct heap_ring *ring);

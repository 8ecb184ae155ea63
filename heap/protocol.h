/* The memory that perfcase shares with the heap sampler in each of the target's processes: one ring
 * of records. Both ends come from one build.
 *
 * The sampler neither unwinds nor counts. It hands over a copy of the stack, so it needs no
 * unwinder, and what it saw survives a crash of the target. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Names a file to map the ring from. */
#define HEAP_RING_VARIABLE "PERFCASE_HEAP_RING"

enum {
    HEAP_RING_BYTES = 4 << 20,
    HEAP_STACK_BYTES = 64 << 10,
    HEAP_LINE_BYTES = 64,
    HEAP_STACK_LINES = HEAP_STACK_BYTES / HEAP_LINE_BYTES,
    HEAP_ALIGNMENT = 16
};

enum heap_event {
    HEAP_PADDING,  /* fills the end of the ring, so that no record wraps round */
    HEAP_STARTED,  /* a new program, which waits until its mappings have been read */
    HEAP_FORKED,   /* a new process, which waits likewise */
    HEAP_UNLOADED, /* its mappings have changed, and it waits likewise */
    HEAP_ALLOCATED,
    HEAP_FREED
};

struct heap_record {
    uint32_t size; /* with all that follows */
    uint16_t event, phase;
    int32_t process;
    uint16_t stack_lines, changed_lines; /* of an allocation */
};

struct heap_block {
    struct heap_record record;
    uint64_t address; /* 0 if its end will not be reported */
};

/* Moving a stack from one CPU's cache to another's is the dearest step, and most of a stack is as
 * it was at the last allocation. So both ends keep a process's last copy, with its outer end at the
 * end of a buffer, and a record holds only the lines that differ. */
struct heap_line {
    uint16_t number;
    uint8_t bytes[HEAP_LINE_BYTES];
};

struct heap_allocation {
    struct heap_block block;
    uint64_t bytes;
    double chance; /* with which it was sampled */
    uint64_t pc, sp, fp, spare;
    struct heap_line lines[];
};

struct heap_ring {
    bool exact;
    int mark_fd;
    uint64_t mark_inode;
    _Atomic bool closed, reading_marks;
    _Atomic uint16_t phase;
    _Atomic uint64_t missed; /* calls that could not get the lock */

    /* Robust, and head moves only past whole records, so a writer may be killed at any point. */
    _Alignas(64) pthread_mutex_t lock;
    _Atomic uint64_t head;
    _Atomic uint64_t bytes_allocated; /* by estimate */

    _Alignas(64) _Atomic uint64_t tail;
    _Alignas(64) uint8_t data[HEAP_RING_BYTES];
};

/* Turns a copy of a thread's stack into the places of its frames. It reads nothing from the thread
 * itself, so a saved copy gives the same answer. */
#pragma once

#include "stack/space.h"

struct stack_copy {
    struct registers registers; /* the pc and the stack pointer at least */
    const uint8_t *bytes;       /* from the stack pointer up */
    size_t size;
};

enum {
    MOST_FRAMES = 1024
};

struct trace {
    enum trace_end {
        TRACE_WHOLE,
        TRACE_TOO_DEEP, /* the copy ended, or the room for frames */
        TRACE_UNMAPPED, /* it led to an address where no code is known */
        TRACE_LOST      /* code without unwind tables or a frame pointer */
    } end;
    size_t count;
    uint32_t places[MOST_FRAMES]; /* the innermost first */
};

/* Adds to the frames that the trace already has. */
void unwind(struct trace *trace, struct spaces *spaces, const struct space *space,
            const struct stack_copy *copy);

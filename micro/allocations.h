/* Counts calls to the allocator, in all threads.
 *
 * The library defines no malloc. It steps in front of the program's own for one untimed call of a
 * body, so timed loops reach the allocator exactly as they would without it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct allocations {
    uint64_t calls, bytes;
};

/* Call it first. Gives the reason why they cannot be counted in this program, or NULL. */
const char *allocations_prepare(void);

void allocations_begin(void);
/* Between begin and end, only calls made while this is on are counted. */
void allocations_attend(bool on);
struct allocations allocations_end(void);

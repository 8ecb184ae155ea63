/* Each thread counts in a word of its own, but the words share a cache line, which the CPUs take
 * from each other. Nothing waits: it all shows as CPU time in count_event. --fixed spreads the
 * words out. */
#include "examples/lab/lab.h"

#include <stdatomic.h>

enum {
    COUNTERS = 64,
    WORDS_APART = 16
};

static _Alignas(128) atomic_long counters[COUNTERS * WORDS_APART];
static long stride = 1;

NAMED static void count_event(long thread, long operations)
{
    atomic_long *counter = &counters[thread % COUNTERS * stride];
    for (long i = 0; i < operations; i++)
        atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

int main(int argc, char **argv)
{
    struct lab lab = {"false_sharing", .operations = 100000000, .threads = 2};
    lab_read_flags(&lab, argc, argv);
    stride = lab.fixed ? WORDS_APART : 1;
    return lab_run(&lab, count_event);
}

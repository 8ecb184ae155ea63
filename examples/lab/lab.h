/* What the lab's workloads share: their flags, their threads, and how they report. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Keeps a function's name in profiles. */
#define NAMED __attribute__((noinline))

struct lab {
    const char *name;
    long operations; /* in all, shared among the threads */
    long threads;
    bool fixed; /* with the flaw cured */
    bool json;
};

/* Reads the flags over the defaults that lab holds. Wrong ones end the program. */
void lab_read_flags(struct lab *lab, int argc, char **argv);

/* Marks the phase "work", has each thread do its share, and prints the throughput. */
int lab_run(const struct lab *lab, void (*work)(long thread, long operations));

/* Computes for about a nanosecond a step. As a macro, it is the caller's own time in a profile. */
#define lab_spin(steps)                                                                            \
    for (uint64_t left = (uint64_t)(steps), state = 1; left; left--) {                             \
        state = state * 6364136223846793005U + 1;                                                  \
        __asm__ volatile("" : "+r"(state));                                                        \
    }

/* libperfcase's side of micro.py. Build it so that equal functions are not merged. */
#include "micro_work.h"

#include <perfcase.h>
#include <stdio.h>
#include <stdlib.h>

PERFCASE_BENCH(empty)
{
    PERFCASE_LOOP
        PERFCASE_KEEP(0);
}

PERFCASE_BENCH(pause)
{
    PERFCASE_LOOP {
        perfcase_pause();
        perfcase_resume();
    }
}

static void run_chain(int steps)
{
    uint64_t state = 1;
    PERFCASE_LOOP {
        state = chain(state, steps);
        PERFCASE_KEEP(state);
    }
}

PERFCASE_VARIANT(slower, first)
{
    run_chain(CHAIN_STEPS);
}

PERFCASE_VARIANT(slower, second)
{
    run_chain(CHAIN_STEPS_SLOWER);
}

PERFCASE_VARIANT(equal, first)
{
    run_chain(CHAIN_STEPS);
}

PERFCASE_VARIANT(equal, second)
{
    run_chain(CHAIN_STEPS);
}

/* Starts a function so many no-ops past its alignment. */
#ifndef SHIFT
#define SHIFT 0
#endif
#define PLACE_first __attribute__((noinline))
#define PLACE_second __attribute__((noinline, patchable_function_entry(SHIFT, SHIFT)))

/* Two copies of one function's machine code, each called from a body of its own. */
#define COPY(name, variant, ...)                                                                   \
    PLACE_##variant static size_t name##_##variant(unsigned char *data, size_t size)               \
    {                                                                                              \
        size_t result = 0;                                                                         \
        __VA_ARGS__;                                                                               \
        return result;                                                                             \
    }                                                                                              \
    PERFCASE_VARIANT(copies_##name, variant)                                                       \
    {                                                                                              \
        static unsigned char data[256] __attribute__((aligned(4096)));                             \
        size_t size = sizeof(data);                                                                \
        for (size_t i = 0; i < size; i++)                                                          \
            data[i] = (unsigned char)chain(i, 2);                                                  \
        PERFCASE_HIDE(size);                                                                       \
        PERFCASE_LOOP                                                                              \
            PERFCASE_KEEP(name##_##variant(data, size));                                           \
    }
#define COPIES(name, ...) COPY(name, first, __VA_ARGS__) COPY(name, second, __VA_ARGS__)

/* clang-format off */
COPIES(tiny, result = data[size - 1] + size)
COPIES(sum, for (size_t i = 0; i < size; i++) result += data[i])
COPIES(hash, for (size_t i = 0; i < size; i++) result = (result ^ data[i]) * 0x100000001b3U)
COPIES(branches, for (size_t i = 0; i < size; i++) if (data[i] & 1) PERFCASE_KEEP(result++))
COPIES(malloc, void *memory = malloc(size + data[0]); PERFCASE_KEEP(memory); free(memory))
COPIES(format, char text[32]; result = (size_t)snprintf(text, sizeof(text), "%zu", size + data[0]))
/* clang-format on */

PERFCASE_MAIN()

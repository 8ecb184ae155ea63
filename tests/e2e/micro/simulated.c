/* Benchmarks on a clock of their own, so that every time is known and no test waits.
 *
 * COSTS lists each variant's nanoseconds for an iteration. The other variables are in main. */
#include <perfcase.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_VARIANTS = 8,
    READING_NS = 20
};

static double now_ns, costs[MOST_VARIANTS], noise, drift, setup_ns, paused_ns, rare_factor;
static uint64_t calls, state = 1;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int clock_gettime(clockid_t clock, struct timespec *out)
{
    (void)clock;
    now_ns += READING_NS;
    *out = (struct timespec){(int64_t)now_ns / 1000000000, (int64_t)now_ns % 1000000000};
    return 0;
}

static double setting(const char *name, double otherwise)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : otherwise;
}

static double chance(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

static void body(void *context)
{
    double cost = *(double *)context * (1 + noise * chance()) * (1 + drift * (double)calls++);
    if (context != costs && chance() < 0.1)
        cost *= rare_factor;
    now_ns += setup_ns;
    perfcase_set_items(4);
    perfcase_set_bytes(1000);
    PERFCASE_LOOP {
        if (paused_ns > 0) {
            perfcase_pause();
            now_ns += paused_ns;
            perfcase_resume();
        }
        now_ns += cost;
    }
    now_ns += setup_ns;
}

int main(int argc, char **argv)
{
    noise = setting("NOISE", 0);
    drift = setting("DRIFT", 0);
    setup_ns = setting("SETUP", 0);
    paused_ns = setting("PAUSED", 0);
    rare_factor = setting("RARE", 1);
    char *next = getenv("COSTS");
    for (int i = 0; next && *next && i < MOST_VARIANTS; i++) {
        costs[i] = strtod(next, &next);
        perfcase_add("work", (char[]){(char)('a' + i), 0}, body, &costs[i]);
    }
    for (int i = 1; i <= setting("VALUES", 0); i++)
        perfcase_add_value("work", i);
    return perfcase_main(argc, argv);
}

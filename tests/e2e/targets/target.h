/* Programs with known behaviour, for the tests to profile. Each takes the name of a scenario. */
#pragma once

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NAMED __attribute__((noinline))

/* Stops the call before it from becoming a jump, which would leave its caller out of the stack. */
#define STAY() __asm__ volatile("" ::: "memory")

static inline double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Uses this much CPU time in the caller's own frame, however busy the machine is. */
#define BURN(seconds)                                                                              \
    for (double burnt_at = seconds_on(CLOCK_THREAD_CPUTIME_ID) + (seconds);                        \
         seconds_on(CLOCK_THREAD_CPUTIME_ID) < burnt_at;)                                          \
        for (int spin = 0; spin < 100000; spin++)                                                  \
    __asm__ volatile("")

static inline void need(int holds)
{
    if (!holds)
        abort();
}

static inline pthread_t spawn(void *(*run)(void *))
{
    pthread_t thread;
    need(pthread_create(&thread, NULL, run, NULL) == 0);
    return thread;
}

static inline void run_together(void *(*run)(void *), int count)
{
    pthread_t threads[64];
    for (int i = 0; i < count; i++)
        threads[i] = spawn(run);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

struct scenario {
    const char *name;
    void (*run)(void);
};

#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }

#define MAIN(...)                                                                                  \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct scenario all[] = {__VA_ARGS__};                                        \
        for (size_t i = 0; argc > 1 && i < sizeof(all) / sizeof(all[0]); i++) {                    \
            if (strcmp(argv[1], all[i].name) == 0) {                                               \
                all[i].run();                                                                      \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        return 2;                                                                                  \
    }

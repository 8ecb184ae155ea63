/* Stacks that are hard to follow, and processes that are hard to keep up with. */
#include "target.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

NAMED static void hot(void)
{
    BURN(0.15);
}

static inline __attribute__((always_inline)) void folded_in(void)
{
    BURN(0.15);
}

NAMED static void inlining(void)
{
    folded_in();
    hot();
    STAY();
}

static void on_signal(int number)
{
    (void)number;
    hot(); // NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): it only reads a clock
    STAY();
}

NAMED static void handler(void)
{
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    STAY();
}

NAMED static void plugin(void)
{
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(i ? "./second.so" : "./first.so", RTLD_NOW);
        void (*run)(void) = library ? (void (*)(void))dlsym(library, "plugin_run") : NULL;
        need(run != NULL);
        run();
        dlclose(library);
    }
}

NAMED static void descend(int depth)
{
    if (depth) {
        descend(depth - 1);
    } else {
        hot();
        usleep(100000);
    }
    STAY();
}

static void deep(void)
{
    descend(10000);
}

NAMED static long branch(int depth)
{
    long sum = depth < 2 ? depth : branch(depth - 1) + branch(depth - 2);
    __asm__ volatile("" : "+r"(sum));
    return sum;
}

static void branching(void)
{
    while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.5)
        branch(30);
}

static void crash(void)
{
    hot();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    raise(SIGSEGV);
}

static void killed(void)
{
    hot();
    raise(SIGKILL);
}

NAMED static void forks(void)
{
    for (int i = 0; i < 1500; i++) {
        if (fork() == 0) {
            if (i % 100 == 0)
                BURN(0.01);
            _exit(0);
        }
        if (i >= 20)
            wait(NULL);
    }
    while (wait(NULL) > 0)
        continue;
}

static void *doze(void *unused)
{
    pause();
    return unused;
}

static void crowd(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < 1000; i++)
        need(pthread_create(&(pthread_t){0}, &small, doze, NULL) == 0);
    for (int i = 0; i < 6; i++)
        hot();
}

MAIN(SCENARIO(inlining), SCENARIO(handler), SCENARIO(plugin), SCENARIO(deep), SCENARIO(branching),
     SCENARIO(crash), SCENARIO(killed), SCENARIO(forks), SCENARIO(crowd))

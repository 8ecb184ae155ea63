/* Allocations of known size. Each function is named for what it calls. */
#include "target.h"

#include <malloc.h>
#include <signal.h>
#include <sys/wait.h>
#include <ucontext.h>

static void *volatile kept;

#define ALLOCATES(name, call)                                                                      \
    NAMED static void name(void)                                                                   \
    {                                                                                              \
        kept = call;                                                                               \
        free(kept);                                                                                \
        STAY();                                                                                    \
    }

ALLOCATES(by_malloc, malloc(1001))
ALLOCATES(by_calloc, calloc(2, 501))
ALLOCATES(by_realloc, realloc(malloc(3), 1000))
ALLOCATES(by_reallocarray, reallocarray(NULL, 4, 251))
ALLOCATES(by_memalign, memalign(64, 1005))
ALLOCATES(by_aligned_alloc, aligned_alloc(2, 1006))
ALLOCATES(by_valloc, valloc(1007))
ALLOCATES(by_pvalloc, pvalloc(1008))
ALLOCATES(by_strdup, strdup("nine here"))

NAMED static void by_posix_memalign(void)
{
    void *block;
    need(posix_memalign(&block, 64, 1009) == 0);
    free(block);
    STAY();
}

static void family(void)
{
    by_malloc(), by_calloc(), by_realloc(), by_reallocarray(), by_memalign(), by_aligned_alloc();
    by_valloc(), by_pvalloc(), by_strdup(), by_posix_memalign();
    volatile size_t too_much = (size_t)-1 / 2;
    kept = malloc(too_much);
    need(!kept);
}

NAMED static void *hold(size_t bytes)
{
    void *block = malloc(bytes);
    STAY();
    return block;
}

NAMED static void at_the_peak(void)
{
    kept = hold(30000000);
    free(kept);
    STAY();
}

NAMED static void never_freed(void)
{
    kept = hold(20000000);
}

static void peak(void)
{
    at_the_peak();
    never_freed();
}

static void dies(void)
{
    never_freed();
    raise(SIGKILL);
}

static void *_Atomic passed;

/* Frees what other threads allocated, and forks while they are at it. */
NAMED static void *swap_blocks(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        void *block = malloc(5000);
        free(__atomic_exchange_n((void **)&passed, block, __ATOMIC_ACQ_REL));
        pid_t child = i % 2000 ? -1 : fork();
        if (child == 0) {
            by_malloc();
            _exit(0);
        }
        need(child < 0 || waitpid(child, NULL, 0) == child);
    }
    return unused;
}

static void threads_and_forks(void)
{
    run_together(swap_blocks, 4);
    free(passed);
}

/* The child may be stopped in the middle of a sample. */
static void suspends(void)
{
    pid_t child = fork();
    if (child == 0)
        for (;;)
            by_malloc();
    for (int i = 0; i < 4; i++) {
        usleep(20000);
        need(kill(child, SIGSTOP) == 0 && waitpid(child, NULL, WUNTRACED) == child);
        for (int k = 0; k < 100; k++)
            by_calloc();
        kill(child, SIGCONT);
    }
    kill(child, SIGKILL);
}

static void zombies(void)
{
    for (int i = 0; i < 4; i++) {
        pid_t child = fork();
        if (child == 0) {
            never_freed();
            _exit(0);
        }
        waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    }
}

static void coroutine(void)
{
    static ucontext_t here, there;
    static char stack[64 << 10];
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
    there.uc_link = &here;
    makecontext(&there, by_malloc, 0);
    swapcontext(&here, &there);
}

static void marks(void)
{
    const char *fd = getenv("PERFCASE_MARK_FD");
    for (int i = 0; fd && i < 20; i++) {
        need(write((int)strtol(fd, NULL, 10), "one\n", 4) == 4);
        by_malloc();
        need(write((int)strtol(fd, NULL, 10), "two\n", 4) == 4);
        by_calloc();
    }
}

/* Nothing is left at the end, but only because it tidies up. */
NAMED static void cache(void)
{
    static void *entries[4000];
    for (int i = 0; i < 4000; i++) {
        entries[i] = malloc(10000);
        by_malloc();
        if (i % 10 == 0)
            BURN(0.001);
    }
    for (int i = 0; i < 4000; i++)
        free(entries[i]);
}

MAIN(SCENARIO(family), SCENARIO(peak), SCENARIO(dies), SCENARIO(threads_and_forks),
     SCENARIO(coroutine), SCENARIO(marks), SCENARIO(cache), SCENARIO(suspends), SCENARIO(zombies))

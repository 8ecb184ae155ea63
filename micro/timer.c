#include "micro/timer.h"

#include "micro/allocations.h"

#include <math.h>
#include <perfcase.h>
#include <stdio.h>
#include <time.h>

enum stage {
    STAGE_BEFORE,
    STAGE_RUNNING,
    STAGE_PAUSED,
    STAGE_AFTER
};

enum {
    PROBES = 5
};

/* One body runs at a time, and its helpers need no handle to reach this. */
static struct call {
    const struct benchmark *benchmark;
    enum stage stage;
    uint64_t iterations, pauses, items, bytes;
    int64_t began_ns, since_ns, timed_ns, loop_ns;
    char fault[512];
} call;

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double timer_now(void)
{
    return (double)now_ns() / 1e9;
}

void perfcase_fail(const char *reason)
{
    if (!*call.fault)
        snprintf(call.fault, sizeof(call.fault), "%s", reason && *reason ? reason : "it failed");
}

static void start_clock(void)
{
    call.stage = STAGE_RUNNING;
    allocations_attend(true);
    call.since_ns = now_ns();
}

static void stop_clock(enum stage next)
{
    call.timed_ns += now_ns() - call.since_ns;
    allocations_attend(false);
    call.stage = next;
}

uint64_t perfcase_loop_begin_(void)
{
    if (call.stage != STAGE_BEFORE)
        perfcase_fail("it has more than one PERFCASE_LOOP");
    /* After a failed set-up, the loop may have nothing to work on. */
    if (*call.fault)
        return 0;
    call.began_ns = now_ns();
    start_clock();
    return call.iterations;
}

void perfcase_loop_end_(void)
{
    if (call.stage == STAGE_RUNNING)
        stop_clock(STAGE_AFTER);
    else
        perfcase_fail("its loop ended in a pause. Call perfcase_resume in each iteration.");
    call.loop_ns = now_ns() - call.began_ns;
}

void perfcase_pause(void)
{
    if (call.stage == STAGE_RUNNING)
        stop_clock(STAGE_PAUSED);
    else
        perfcase_fail("it calls perfcase_pause outside its loop, or twice in a row");
    call.pauses++;
}

void perfcase_resume(void)
{
    if (call.stage == STAGE_PAUSED)
        start_clock();
    else
        perfcase_fail("it calls perfcase_resume without perfcase_pause");
}

int64_t perfcase_value(void)
{
    if (call.benchmark && call.benchmark->has_value)
        return call.benchmark->value;
    perfcase_fail("it calls perfcase_value, but has no PERFCASE_VALUES or PERFCASE_RANGE");
    return 1;
}

void perfcase_set_bytes(uint64_t bytes)
{
    call.bytes = bytes;
}

void perfcase_set_items(uint64_t items)
{
    call.items = items;
}

bool timer_call(struct timing *out, struct suite *suite, const struct benchmark *benchmark,
                struct variant *variant, uint64_t iterations)
{
    perfcase_phase(variant->label);
    call = (struct call){.benchmark = benchmark, .iterations = iterations};
    int64_t began_ns = now_ns();
    variant->body(variant->context);
    *out = (struct timing){
        /* A time of zero would have no ratio to another. */
        .timed_s = fmax(1, (double)call.timed_ns) / 1e9,
        .loop_s = (double)call.loop_ns / 1e9,
        .whole_s = (double)(now_ns() - began_ns) / 1e9,
        .pauses = call.pauses,
    };
    call.benchmark = NULL;
    variant->items = (double)call.items;
    variant->bytes = (double)call.bytes;
    if (call.stage == STAGE_BEFORE)
        perfcase_fail("it never reached a PERFCASE_LOOP");
    else if (call.stage != STAGE_AFTER)
        perfcase_fail("it left PERFCASE_LOOP early, by break, return or goto");
    return !*call.fault || suite_fail(suite, "%s: %s", variant->label, call.fault);
}

PERFCASE_ALIGNED __attribute__((noinline)) static void empty_loop(void)
{
    /* With its counter hidden it cannot be unrolled, and so beat the loops that it stands for. */
    for (uint64_t left = perfcase_loop_begin_(); left; left--)
        __asm__ __volatile__("" : "+r"(left));
    perfcase_loop_end_();
}

static void pausing_loop(void)
{
    PERFCASE_LOOP {
        perfcase_pause();
        perfcase_resume();
    }
}

static double fastest_iteration_s(void (*loop)(void), uint64_t iterations)
{
    double fastest_ns = INFINITY;
    for (int i = 0; i < PROBES; i++) {
        call = (struct call){.iterations = iterations};
        loop();
        fastest_ns = fmin(fastest_ns, (double)call.timed_ns);
    }
    return fastest_ns / 1e9 / (double)iterations;
}

double timer_empty_loop_s(void)
{
    return fastest_iteration_s(empty_loop, 100000);
}

double timer_pause_s(void)
{
    return fastest_iteration_s(pausing_loop, 100);
}

#include "profile/idle.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

/* A lock that lets its last holder back in looks, from outside, just like a scheduler whose spare
 * workers wake and find nothing. */
enum crowd_hint idle_hint(const char *function)
{
    static const char *const locks[] = {"ObjectMonitor::*nter*", "take_gil"};
    static const char *const schedulers[] = {"runtime.stopm", "rayon_core::sleep::*",
                                             "*tokio::runtime::scheduler::*park*",
                                             "*ForkJoinPool.awaitWork*", "*tbb::*arena*"};
    for (size_t i = 0; i < COUNT_OF(locks); i++)
        if (fnmatch(locks[i], function, 0) == 0)
            return HINT_LOCK;
    for (size_t i = 0; i < COUNT_OF(schedulers); i++)
        if (fnmatch(schedulers[i], function, 0) == 0)
            return HINT_IDLE;
    return HINT_NONE;
}

/* Several threads come to this futex again and again, and one of them is always out. */
static bool could_be_lock(const struct books *books, const struct crowd *crowd)
{
    double members = crowd->members / (double)books->runs;
    return crowd->state == STATE_LOCK && crowd->hint != HINT_IDLE && members >= 2 &&
           crowd->wakings > FEW_WAKINGS && crowd->locked_s < 0.08 * crowd->life_s &&
           crowd->life_s - crowd->seconds >= 0.75 * crowd->life_s / members;
}

static bool takes_turns(const struct books *books, const struct crowd *crowd)
{
    return (crowd->state == STATE_LOCK && crowd->hint == HINT_LOCK) ||
           (could_be_lock(books, crowd) && crowd->wakings_by_peers >= 0.25 * crowd->wakings);
}

/* A runtime's timers and collectors each have waits of their own. Workers are at one inner wait
 * together, again and again; or they are started for a task, sleep in it, and end. */
static bool are_workers(const struct books *books, const struct crowd *crowd)
{
    double runs = (double)books->runs;
    bool together = crowd->seconds > 1.2 * crowd->cover_s;
    if (crowd->suspicion == SUSPICION_DROWSY)
        return crowd->hint != HINT_IDLE && together && crowd->episodes > FEW_WAKINGS;
    return (together || books->attached) && crowd->manner == MANNER_SLEEP && !crowd->leads &&
           crowd->members >= 3 * runs &&
           crowd->life_s / crowd->members < 0.3 * books->watched_s / runs;
}

static bool needs_a_waker(const struct crowd *crowd)
{
    return crowd->manner == MANNER_WOKEN || crowd->manner == MANNER_PIPE ||
           crowd->manner == MANNER_CONTENDED;
}

/* Of the waits that could explain a quiet time, those that end by themselves come first. */
static int rank_of(const struct crowd *crowd)
{
    if (needs_a_waker(crowd))
        return crowd->leads;
    return crowd->leads ? 4 : 2 + (crowd->state == STATE_NETWORK);
}

static int by_claim(const void *left, const void *right)
{
    const struct crowd *a = *(struct crowd *const *)left, *b = *(struct crowd *const *)right;
    if (rank_of(a) != rank_of(b))
        return rank_of(b) - rank_of(a);
    return (a->cpu_s < b->cpu_s) - (a->cpu_s > b->cpu_s);
}

/* Quiet time that has been explained. A wait for a lock explains only what no holder's wait does.
 */
struct explained {
    double by_locks_s, by_others_s;
};

static void explain(struct explained *explained, enum state state, double seconds)
{
    *(state == STATE_LOCK ? &explained->by_locks_s : &explained->by_others_s) += seconds;
}

/* What holds for some threads at a stack holds for the rest. */
static struct explained clear_the_busy(struct books *books, struct arena *scratch)
{
    struct explained explained = {0};
    struct table cleared = {0};
    list_each (charge, &books->charges) {
        if (charge->heading.suspicion)
            continue;
        explain(&explained, charge->heading.state, charge->alone_s);
        if (charge->heading.manner == MANNER_SLEEP && charge->heading.stack != books->stackless)
            table_put(scratch, &cleared, table_pair(charge->heading.stack, STATE_SLEEP), 1);
    }
    list_each (crowd, &books->crowds)
        if (takes_turns(books, crowd))
            table_put(scratch, &cleared, table_pair(crowd->stack, STATE_LOCK), 1);
    list_each (crowd, &books->crowds) {
        crowd->counts = table_get(&cleared, table_pair(crowd->stack, crowd->state)) ||
                        are_workers(books, crowd);
        explain(&explained, crowd->state, crowd->counts ? crowd->alone_s : 0);
        if (!crowd->counts && could_be_lock(books, crowd) && crowd->cpu_s < 1.3 * crowd->cover_s)
            books->doubtful_s += crowd->seconds;
    }
    return explained;
}

static void promote(struct crowd *crowd, double unexplained_s)
{
    /* However many threads sleep on a futex or a pipe, the quiet was waited out once. */
    if (needs_a_waker(crowd) || crowd->manner == MANNER_TIMED)
        crowd->quiet_share = fmin(1, fmin(crowd->alone_s, unexplained_s) / crowd->quiet_s);
    else
        crowd->quiet_share = 1;
    crowd->counts = crowd->quiet_share * crowd->quiet_s >= 0.8 * crowd->seconds;
    /* With no thread at work to wake it, it was waiting for its time limit. */
    if (crowd->manner == MANNER_TIMED)
        crowd->state = STATE_SLEEP;
}

/* Under load, only what comes with each request can be what requests wait for. An event loop's wait
 * cannot say which of them it is for. */
static bool could_explain(const struct books *books, const struct crowd *crowd)
{
    if (crowd->manner == MANNER_CHILD || crowd->manner == MANNER_CLIENT)
        return false;
    return !books->is_loaded ||
           (crowd->manner != MANNER_EVENTS &&
            crowd->episodes >= 0.25 * fmin(books->requests, 1000 * books->watched_s));
}

void idle_decide(struct books *books)
{
    struct arena scratch = {0};
    struct explained explained = clear_the_busy(books, &scratch);
    struct crowd **order = arena_alloc(&scratch, books->crowds.count, sizeof(struct crowd *));
    for (size_t i = 0; i < books->crowds.count; i++)
        order[i] = &books->crowds.items[i];
    qsort(order, books->crowds.count, sizeof(struct crowd *), by_claim);
    for (size_t i = 0; i < books->crowds.count; i++) {
        struct crowd *crowd = order[i];
        double held_s = books->quiet_s - explained.by_others_s,
               left_s = held_s - explained.by_locks_s;
        /* One that waited through far more quiet time than is left did so behind other waits. */
        bool is_needed = left_s > (crowd->alone_s <= 2 * left_s ? 0.01 : 0.1) * books->watched_s;
        bool may_hold_lock = crowd->manner == MANNER_SLEEP && crowd->alone_s <= 1.3 * held_s &&
                             crowd->seconds <= 1.2 * crowd->cover_s;
        if ((is_needed || may_hold_lock) && !crowd->counts && could_explain(books, crowd) &&
            crowd->alone_s > 0 && crowd->quiet_s > 0) {
            promote(crowd, left_s);
            explained.by_others_s += crowd->alone_s;
        }
    }
    arena_release(&scratch);
}

double idle_counted(struct books *books, const struct charge *charge, enum state *state)
{
    *state = charge->heading.state;
    if (!charge->heading.suspicion)
        return charge->seconds;
    const struct crowd *crowd = books_crowd(books, &charge->heading);
    *state = crowd->manner == MANNER_TIMED ? crowd->state : *state;
    return crowd->counts ? charge->seconds
                         : fmin(charge->seconds, crowd->quiet_share * charge->quiet_s);
}

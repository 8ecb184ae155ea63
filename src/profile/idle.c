#include "profile/idle.h"

#include <math.h>
#include <stdlib.h>

static const double lifelong = 0.95; /* of a thread's life */
static const double notable = 0.02;
static const double few_wakings = 8;

/* One depth of a thread's stack, at which it waits. */
struct site {
    double seconds, episodes;
};

static bool may_await_work(enum manner manner, bool attached)
{
    return manner == MANNER_WOKEN || manner == MANNER_TIMED || manner == MANNER_EVENTS ||
           manner == MANNER_PIPE || (manner == MANNER_SOCKET && attached);
}

static bool may_rest(enum manner manner)
{
    return manner == MANNER_SLEEP || may_await_work(manner, false);
}

struct habits {
    struct site *sites; /* for each wait: the sum over those at its depth */
    uint64_t outermost_sp;
    double asleep_s, locked_s, resting_s;
    size_t notable_sites;
};

static struct habits study(const struct account *account, bool attached, struct arena *scratch)
{
    const struct charges *waits = &account->waits;
    struct habits habits = {.sites = arena_alloc(scratch, waits->count, sizeof(struct site))};
    struct table first_at = {0};
    for (size_t i = 0; i < waits->count; i++) {
        const struct charge *wait = &waits->items[i];
        if (!table_get(&first_at, wait->sp))
            table_put(scratch, &first_at, wait->sp, i + 1);
        struct site *site = &habits.sites[table_get(&first_at, wait->sp) - 1];
        site->seconds += wait->seconds;
        site->episodes += wait->episodes;
    }
    for (size_t i = 0; i < waits->count; i++) {
        const struct charge *wait = &waits->items[i];
        enum manner manner = wait->heading.manner;
        size_t first = table_get(&first_at, wait->sp) - 1;
        habits.sites[i] = habits.sites[first];
        bool is_notable = habits.sites[i].seconds >= notable * account->life_s;
        habits.notable_sites += is_notable && first == i;
        if (is_notable && may_await_work(manner, attached) && wait->sp > habits.outermost_sp)
            habits.outermost_sp = wait->sp;
        habits.resting_s += may_rest(manner) ? wait->seconds : 0;
        habits.asleep_s += manner == MANNER_SLEEP ? wait->seconds : 0;
        habits.locked_s += manner == MANNER_MUTEX || manner == MANNER_CONTENDED ? wait->seconds : 0;
    }
    return habits;
}

static enum suspicion suspect(const struct charge *wait, const struct site *site,
                              const struct habits *habits, const struct account *account,
                              bool attached)
{
    double life_s = account->life_s;
    enum manner manner = wait->heading.manner;
    bool is_lifelong = site->seconds >= lifelong * life_s;
    if (manner == MANNER_WORK || manner == MANNER_MUTEX)
        return SUSPICION_NONE;
    if (manner == MANNER_CHILD || (is_lifelong && site->episodes <= few_wakings) ||
        (manner == MANNER_SLEEP && habits->asleep_s >= lifelong * life_s))
        return SUSPICION_PARKED;
    /* A thread whose only wait is a socket is as likely a client as a server. */
    if (may_await_work(manner, attached) &&
        (manner != MANNER_SOCKET || habits->notable_sites > 1) &&
        (is_lifelong || (habits->outermost_sp && wait->sp >= habits->outermost_sp)))
        return SUSPICION_OUTERMOST;
    return may_rest(manner) && !account->leads &&
                   habits->resting_s >= lifelong * (life_s - account->runnable_s)
               ? SUSPICION_DROWSY
               : SUSPICION_NONE;
}

void idle_suspect(struct books *books, struct account *account)
{
    struct arena scratch = {0};
    struct habits habits = study(account, books->attached, &scratch);
    list_each (wait, &account->waits) {
        wait->heading.suspicion = suspect(wait, &habits.sites[wait - account->waits.items], &habits,
                                          account, books->attached);
        if (!wait->heading.suspicion)
            continue;
        struct crowd *crowd = books_crowd(books, &wait->heading);
        crowd->seconds += wait->seconds;
        crowd->quiet_s += wait->quiet_s;
        crowd->cover_s += wait->cover_s;
        crowd->alone_s += wait->alone_s;
        crowd->suspicion = wait->heading.suspicion;
        crowd->episodes += wait->episodes;
        if (crowd->last_member == account)
            continue;
        crowd->last_member = account;
        crowd->members++;
        crowd->life_s += account->life_s;
        crowd->cpu_s += account->cpu_s;
        crowd->switches += account->switches;
        crowd->leads |= account->leads;
        crowd->locks_elsewhere |= habits.locked_s >= notable * account->life_s;
    }
    list_each (wait, &account->waits)
        if (wait->heading.suspicion)
            books_crowd(books, &wait->heading)->last_member = NULL;
    arena_release(&scratch);
}

/* One of them is always out, and no other thread runs often or long enough to be feeding them. */
static bool takes_turns(const struct books *books, const struct crowd *crowd)
{
    double members = crowd->members / (double)books->runs;
    double span_s = crowd->life_s / members, waits_each = crowd->episodes / members;
    return crowd->state == STATE_LOCK && members >= 2 && !crowd->locks_elsewhere &&
           waits_each > few_wakings && crowd->life_s - crowd->seconds >= 0.9 * span_s &&
           books->switches - crowd->switches < waits_each / 2 + 2 * crowd->members &&
           books->cpu_s - crowd->cpu_s < span_s / 2;
}

/* A runtime's timers and collectors each have waits of their own. Threads that come to the same
 * inner wait again and again, and are there together, are workers. */
static bool are_workers(const struct crowd *crowd)
{
    return crowd->suspicion == SUSPICION_DROWSY && crowd->seconds > 1.2 * crowd->cover_s &&
           crowd->episodes > few_wakings;
}

/* Of the waits that could explain a quiet time, those that end by themselves come first. */
static int rank_of(const struct crowd *crowd)
{
    if (crowd->manner == MANNER_WOKEN || crowd->manner == MANNER_PIPE)
        return 1 + crowd->leads;
    return crowd->leads ? 5 : 3 + (crowd->state == STATE_NETWORK);
}

static int by_claim(const void *left, const void *right)
{
    const struct crowd *a = *(struct crowd *const *)left, *b = *(struct crowd *const *)right;
    if (rank_of(a) != rank_of(b))
        return rank_of(b) - rank_of(a);
    return (a->cpu_s < b->cpu_s) - (a->cpu_s > b->cpu_s);
}

void idle_decide(struct books *books)
{
    double unexplained_s = books->quiet_s;
    list_each (charge, &books->charges)
        unexplained_s -= charge->heading.suspicion ? 0 : charge->alone_s;
    struct crowd **order = arena_alloc(books->arena, books->crowds.count, sizeof(struct crowd *));
    list_each (crowd, &books->crowds) {
        order[crowd - books->crowds.items] = crowd;
        if (takes_turns(books, crowd) || are_workers(crowd)) {
            crowd->fate = CROWD_COUNTS;
            unexplained_s -= crowd->alone_s;
        }
    }
    qsort(order, books->crowds.count, sizeof(struct crowd *), by_claim);
    for (size_t i = 0; i < books->crowds.count && unexplained_s > 0.01 * books->watched_s; i++) {
        struct crowd *crowd = order[i];
        /* One that waited through far more quiet time than is left did so behind other waits. */
        bool is_needed =
            crowd->alone_s <= 2 * unexplained_s || unexplained_s > 0.1 * books->watched_s;
        if (crowd->fate != CROWD_ASIDE || crowd->manner == MANNER_CHILD || !(crowd->alone_s > 0) ||
            !is_needed)
            continue;
        crowd->fate =
            crowd->quiet_s >= 0.8 * crowd->seconds ? CROWD_COUNTS : CROWD_QUIET_PART_COUNTS;
        /* With no thread at work to wake it, it was waiting for its time limit. */
        if (crowd->manner == MANNER_TIMED)
            crowd->state = STATE_SLEEP;
        unexplained_s -= crowd->alone_s;
    }
}

double idle_counted(struct books *books, const struct charge *charge, enum state *state)
{
    *state = charge->heading.state;
    if (!charge->heading.suspicion)
        return charge->seconds;
    const struct crowd *crowd = books_crowd(books, &charge->heading);
    if (crowd->fate == CROWD_ASIDE)
        return 0;
    *state = crowd->manner == MANNER_TIMED ? crowd->state : *state;
    return crowd->fate == CROWD_COUNTS ? charge->seconds : fmin(charge->seconds, charge->quiet_s);
}

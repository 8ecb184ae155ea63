#include "profile/books.h"

#include "profile/idle.h"

#include <math.h>

struct charge *charges_find(struct charges *charges, struct heading heading, struct arena *arena)
{
    uint64_t key =
        table_pair(heading.stack, (uint32_t)heading.program << 16 | (uint32_t)heading.phase << 9 |
                                      heading.state << 6 | heading.manner << 2 | heading.suspicion);
    uint64_t found = table_get(&charges->numbers, key);
    if (found)
        return &charges->items[found - 1];
    list_push(arena, charges)->heading = heading;
    table_put(arena, &charges->numbers, key, charges->count);
    return &charges->items[charges->count - 1];
}

struct crowd *books_crowd(struct books *books, const struct heading *heading)
{
    uint64_t key = table_pair(heading->stack, heading->manner << 2 | heading->suspicion);
    if (!table_get(&books->crowd_numbers, key)) {
        *list_push(books->arena, &books->crowds) = (struct crowd){
            heading->stack, heading->manner, heading->state, .suspicion = heading->suspicion};
        table_put(books->arena, &books->crowd_numbers, key, books->crowds.count);
    }
    return &books->crowds.items[table_get(&books->crowd_numbers, key) - 1];
}

/* A look can come early or late because of what the thread does, and a woken thread seems blocked
 * until it gets a CPU. The counters have neither fault, but time that a hypervisor steals is in
 * none of them, so they may raise the looks' figure only within its sampling error. */
static double calibrate(struct account *account)
{
    double seen = 0, variance = 0;
    list_each (wait, &account->waits) {
        seen += wait->seconds;
        variance += wait->variance;
    }
    double counted = account->life_s - account->cpu_s - account->runnable_s;
    double blocked = seen > 0 ? fmax(0, fmin(counted, seen + 3 * sqrt(variance))) : 0;
    list_each (wait, &account->waits) {
        double scale = seen > 0 ? blocked / seen : 0;
        wait->seconds *= scale;
        wait->quiet_s *= scale;
        wait->variance *= scale * scale;
    }
    return counted - blocked;
}

void books_settle(struct books *books, struct account *account)
{
    books->unexplained_s += calibrate(account);
    books->cpu_s += account->cpu_s;
    /* A condition's counter passes through the values of a contended lock. */
    list_each (wait, &account->waits)
        if (wait->heading.manner == MANNER_CONTENDED &&
            table_get(&books->conditions, wait->heading.stack))
            wait->heading.manner = (enum manner)table_get(&books->conditions, wait->heading.stack);
    idle_suspect(books, account);
    list_each (wait, &account->waits) {
        struct charge *sum = charges_find(&books->charges, wait->heading, books->arena);
        sum->seconds += wait->seconds;
        sum->variance += wait->variance;
        sum->quiet_s += wait->quiet_s;
        sum->cover_s += wait->cover_s;
        sum->alone_s += wait->alone_s;
    }
    arena_free(books->arena, account->waits.items);
    arena_free(books->arena, account->waits.numbers.slots);
    *account = (struct account){0};
}

static void spread_over_phases(struct books *books, uint32_t stack, enum state state,
                               double seconds)
{
    double running_s = 0;
    for (size_t phase = 0; phase < MOST_PHASES; phase++)
        running_s += books->running_s[phase];
    for (size_t phase = 0; phase < MOST_PHASES && seconds > 0; phase++) {
        double share = running_s > 0 ? books->running_s[phase] / running_s : phase == 0;
        struct heading heading = {stack, .phase = (uint8_t)phase, .state = state};
        if (share > 0)
            charges_find(&books->charges, heading, books->arena)->seconds += share * seconds;
    }
}

/* The sampling clock runs on while the CPU is stolen, and the counters do not. */
static void scale_cpu(struct books *books, double scale, double share_to_runnable)
{
    for (size_t i = 0, count = books->charges.count; i < count; i++) {
        struct charge *charge = &books->charges.items[i];
        struct heading heading = charge->heading;
        double moved = charge->seconds * share_to_runnable;
        if (heading.state != STATE_CPU)
            continue;
        charge->seconds *= scale;
        heading.state = STATE_RUNNABLE;
        if (moved > 0)
            charges_find(&books->charges, heading, books->arena)->seconds += moved;
    }
}

void books_close(struct books *books, double cpu_s)
{
    double charged_s = 0;
    list_each (charge, &books->charges) {
        charge->seconds = fmax(0, charge->seconds);
        charged_s += charge->heading.state == STATE_CPU ? charge->seconds : 0;
    }
    cpu_s = fmax(cpu_s, books->cpu_s);
    /* Of the unexplained time, some was on a CPU after a thread's counters were last read. The
     * rest it was ready to run. */
    double ready_s = fmax(0, books->unexplained_s - (cpu_s - books->cpu_s));
    double excess_s = charged_s - cpu_s;
    double moved_s = excess_s > 0.02 * charged_s ? fmin(ready_s, excess_s) : 0;
    if (excess_s > 0)
        scale_cpu(books, cpu_s / charged_s, moved_s / charged_s);
    spread_over_phases(books, books->unsampled, STATE_CPU, -excess_s);
    spread_over_phases(books, books->stackless, STATE_RUNNABLE, ready_s - moved_s);
    idle_decide(books);
}

#include "profile/handover.h"

#include "profile/roster.h"

#include <string.h>

enum {
    MOST_PEERS = 64
};

/* More than a thread uses to find that its time limit has passed and sleep again. */
static const double real_work_s = 200e-6;

/* A condition sleeps on either of two neighbouring words. A runtime may give each thread a futex of
 * its own, and then only the stack is shared. */
static bool is_same(struct haunt first, struct haunt second)
{
    return first.stack == second.stack || first.address / 8 == second.address / 8;
}

static bool is_peer(const struct thread *other, struct haunt haunt)
{
    for (size_t i = 0; i < HAUNTS; i++)
        if (is_same(other->handover.haunts[i], haunt))
            return true;
    return other->is_blocked && is_same((struct haunt){other->futex, other->wait_stack}, haunt);
}

static bool outsider_ran(const struct roster *roster, const struct thread *thread)
{
    size_t peers = 0;
    list_each (each, &roster->threads) {
        if (*each == thread || (*each)->ran_at <= thread->woke_after)
            continue;
        if (!is_peer(*each, thread->handover.haunts[0]))
            return true;
        if (++peers == MOST_PEERS)
            break;
    }
    return !peers;
}

static void remember(struct handover *handover, struct haunt haunt)
{
    size_t place = 0;
    while (place < HAUNTS - 1 && !is_same(handover->haunts[place], haunt))
        place++;
    memmove(&handover->haunts[1], &handover->haunts[0], place * sizeof(haunt));
    handover->haunts[0] = haunt;
}

void handover_note(const struct roster *roster, struct thread *thread, struct heading heading)
{
    struct handover *handover = &thread->handover;
    if (handover->stage == HANDOVER_ASLEEP)
        handover->stage = outsider_ran(roster, thread) ? HANDOVER_BY_OUTSIDER : HANDOVER_BY_PEER;
    if (!thread->is_blocked)
        return;
    bool was_woken = handover->heading.manner == MANNER_WOKEN ||
                     heading.stack != handover->heading.stack ||
                     thread->account.cpu_s - handover->cpu_s > real_work_s;
    if (handover->stage != HANDOVER_NONE && was_woken) {
        struct charge *charge =
            charges_find(&thread->account.waits, handover->heading, roster->arena);
        charge->wakings++;
        charge->wakings_by_peers += handover->stage == HANDOVER_BY_PEER;
    }
    handover->stage = HANDOVER_NONE;
    if (heading.manner == MANNER_WOKEN || heading.manner == MANNER_TIMED) {
        remember(handover, (struct haunt){thread->futex, heading.stack});
        handover->stage = HANDOVER_ASLEEP;
        handover->heading = heading;
        handover->cpu_s = thread->account.cpu_s;
    }
}

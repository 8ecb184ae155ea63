#include "model/bottleneck.h"

static const double least_share = 0.25;

/* One function in one state, or one state as a whole. */
struct holder {
    const char *name;
    enum state state;
    double value[SIDES], variance[SIDES];
};

struct holders {
    struct holder *items;
    size_t count, capacity;
};

static struct holders gather(const struct difference *difference, bool by_function,
                             struct arena *arena)
{
    struct holders holders = {0};
    struct lexicon keys = {0};
    for (enum side side = 0; side < SIDES; side++) {
        const struct tally *tally = &difference->tallies[side];
        list_each (cost, &tally->profile->costs) {
            const char *name = by_function ? tally_blame_named(tally, cost->node) : NULL;
            if (cost->aside)
                continue;
            uint32_t number = lexicon_add(
                arena, &keys, text_format(arena, "%d %s", cost->state, name ? name : ""));
            if (!holders.items || number == holders.count)
                *list_push(arena, &holders) = (struct holder){.name = name, .state = cost->state};
            holders.items[number].value[side] += cost->value;
            holders.items[number].variance[side] += cost->variance;
        }
    }
    return holders;
}

static bool outweighs(const struct difference *difference, enum side side, const struct holder *top,
                      const struct holder *rival)
{
    struct contrast contrast = {{rival->value[side], top->value[side]},
                                rival->variance[side] + top->variance[side]};
    return difference_judge(difference, &contrast) != SHIFT_NOISE;
}

static enum movement find_largest(struct bottleneck out[SIDES], const struct holders *holders,
                                  const struct difference *difference)
{
    const struct holder none = {.state = STATE_NONE}, *top[SIDES] = {&none, &none};
    for (enum side side = 0; side < SIDES; side++) {
        list_each (holder, holders)
            top[side] = holder->value[side] > top[side]->value[side] ? holder : top[side];
        out[side] = (struct bottleneck){top[side]->name, top[side]->state,
                                        top[side]->value[side] / difference->total.value[side]};
    }
    if (top[BEFORE] == top[AFTER])
        return MOVEMENT_STAYED;
    return outweighs(difference, BEFORE, top[BEFORE], top[AFTER]) &&
                   outweighs(difference, AFTER, top[AFTER], top[BEFORE])
               ? MOVEMENT_MOVED
               : MOVEMENT_UNCLEAR;
}

static bool stands_out(const struct bottleneck *bottleneck)
{
    return bottleneck->name && function_is_named(bottleneck->name) &&
           bottleneck->share >= least_share;
}

/* Where functions give no clear answer and states do, the states are the answer. */
enum movement bottlenecks_find(struct bottleneck out[SIDES], const struct difference *difference,
                               struct arena *arena)
{
    struct bottleneck states[SIDES];
    struct holders by_function = gather(difference, true, arena),
                   by_state = gather(difference, false, arena);
    enum movement movement = find_largest(out, &by_function, difference),
                  of_states = find_largest(states, &by_state, difference);
    if (stands_out(&out[BEFORE]) && stands_out(&out[AFTER]) &&
        (movement != MOVEMENT_UNCLEAR || of_states != MOVEMENT_MOVED))
        return movement;
    for (enum side side = 0; side < SIDES; side++)
        if (of_states != MOVEMENT_MOVED || !stands_out(&out[side]) ||
            out[side].state != states[side].state)
            out[side] = states[side];
    return of_states;
}

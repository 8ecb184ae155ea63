#include "model/profile.h"

#include <math.h>
#include <string.h>

void profile_start(struct profile *profile, enum unit unit, struct arena *arena)
{
    *profile = (struct profile){.arena = arena, .unit = unit, .runs = 1, .exit_code = NAN};
    for (enum reading reading = 0; reading < READINGS; reading++)
        profile->readings[reading] = NAN;
    *list_push(arena, &profile->nodes) = (struct node){0};
}

static const char *copy_if_any(struct arena *arena, const char *text)
{
    return text ? text_copy(arena, text, strlen(text)) : NULL;
}

uint32_t profile_frame(struct profile *profile, struct frame frame)
{
    struct arena *arena = profile->arena;
    char *key = text_format(arena, "%s\n%s", frame.module ? frame.module : "", frame.name);
    uint32_t number = lexicon_add(arena, &profile->frame_keys, key);
    arena_free(arena, key);
    if (number == profile->frames.count)
        *list_push(arena, &profile->frames) =
            (struct frame){copy_if_any(arena, frame.name), copy_if_any(arena, frame.module), NULL};
    if (!profile->frames.items[number].file)
        profile->frames.items[number].file = copy_if_any(arena, frame.file);
    return number;
}

uint32_t profile_node(struct profile *profile, uint32_t parent, uint32_t frame)
{
    uint32_t node = (uint32_t)table_get(&profile->children, table_pair(parent, frame));
    if (node)
        return node;
    node = (uint32_t)profile->nodes.count;
    *list_push(profile->arena, &profile->nodes) = (struct node){parent, frame};
    table_put(profile->arena, &profile->children, table_pair(parent, frame), node);
    return node;
}

void heap_use_add(struct heap_use *sum, const struct heap_use *more)
{
    sum->allocations += more->allocations;
    sum->peak += more->peak;
    sum->live += more->live;
    sum->growth += more->growth;
}

void profile_charge(struct profile *profile, const struct cost *cost)
{
    uint64_t key = (uint64_t)cost->node << 37 | (uint64_t)cost->phase << 21 |
                   (uint64_t)cost->program << 5 | (uint64_t)cost->state << 2 | cost->aside;
    uint64_t found = table_get(&profile->cost_numbers, key);
    if (!found) {
        *list_push(profile->arena, &profile->costs) = *cost;
        table_put(profile->arena, &profile->cost_numbers, key, profile->costs.count);
        return;
    }
    struct cost *sum = &profile->costs.items[found - 1];
    sum->value += cost->value;
    sum->variance += cost->variance;
    heap_use_add(&sum->heap, &cost->heap);
}

double profile_wall(const struct profile *profile)
{
    double wall_s = 0;
    list_each (phase, &profile->phases)
        wall_s += phase->wall_s;
    return wall_s;
}

struct budget profile_budget(const struct profile *profile)
{
    struct budget sum = {0};
    list_each (phase, &profile->phases)
        budget_add(&sum, &phase->budget);
    return sum;
}

bool profile_has_stacks(const struct profile *profile)
{
    return profile->nodes.count > 1;
}

bool profile_keep_phases(struct profile *profile, const struct strings *names, struct error *err)
{
    struct strings known = {0};
    list_each (phase, &profile->phases)
        strings_add(profile->arena, &known, phase->name);
    list_each (name, names) {
        if (strings_contain(&known, *name))
            continue;
        error_set(err, "there is no phase '%s'", *name);
        if (known.count == 1)
            return error_remedy(err, "A program starts one by writing its name, and a newline, to "
                                     "the descriptor in $PERFCASE_MARK_FD.");
        return error_suggest(err, *name, &known);
    }
    if (!names->count || !known.items)
        return true;

    uint16_t *renumbered = arena_alloc(profile->arena, known.count, sizeof(*renumbered));
    profile->phases.count = 0;
    for (size_t i = 0; i < known.count; i++) {
        renumbered[i] = (uint16_t)profile->phases.count;
        if (strings_contain(names, known.items[i]))
            profile->phases.items[profile->phases.count++] = profile->phases.items[i];
    }
    size_t count = profile->costs.count;
    profile->costs.count = 0;
    profile->cost_numbers = (struct table){0};
    for (size_t i = 0; i < count; i++) {
        struct cost cost = profile->costs.items[i];
        bool kept = strings_contain(names, known.items[cost.phase]);
        cost.phase = renumbered[cost.phase];
        if (kept)
            profile_charge(profile, &cost);
    }
    return true;
}

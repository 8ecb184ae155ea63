#include "profile/timeline.h"

struct timeline timeline_make(size_t capacity, struct arena *arena)
{
    return (struct timeline){.moments = arena_alloc(arena, capacity, sizeof(struct moment)),
                             .capacity = capacity};
}

void timeline_add(struct timeline *timeline, struct moment moment)
{
    if (!timeline)
        return;
    if (timeline->count == timeline->capacity)
        timeline->dropped++;
    else
        timeline->moments[(timeline->oldest + timeline->count++) % timeline->capacity] = moment;
}

bool timeline_take(struct timeline *timeline, struct moment *out)
{
    if (!timeline->count)
        return false;
    *out = timeline->moments[timeline->oldest];
    timeline->oldest = (timeline->oldest + 1) % timeline->capacity;
    timeline->count--;
    return true;
}

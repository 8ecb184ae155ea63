#include "reader/shards.h"

static bool is_shard(const struct dataset *dataset)
{
    return dataset->format && dataset->shape == SHAPE_LATENCY && dataset->latency.shard.count > 1;
}

/* Of any shard, or of one that a run of so many still lacks. NULL if none is left. */
static struct dataset *find_earliest(struct dataset *datasets, size_t count, size_t shards,
                                     const bool *is_joined)
{
    struct dataset *earliest = NULL;
    for (struct dataset *each = datasets; each < datasets + count; each++) {
        const struct latency *latency = &each->latency;
        if (is_shard(each) &&
            (!is_joined || (latency->shard.count == shards && !is_joined[latency->shard.number])) &&
            (!earliest || latency->began_at < earliest->latency.began_at))
            earliest = each;
    }
    return earliest;
}

bool shards_join(struct dataset *datasets, size_t count, struct arena *arena, struct error *err)
{
    for (struct dataset *run, *part; (run = find_earliest(datasets, count, 0, NULL));) {
        struct shard first = run->latency.shard;
        bool *is_joined = arena_alloc(arena, first.count + 1, sizeof(bool));
        size_t joined = 1;
        is_joined[first.number] = true;
        run->latency.shard = (struct shard){0};
        for (; (part = find_earliest(datasets, count, first.count, is_joined)); joined++) {
            is_joined[part->latency.shard.number] = true;
            if (!dataset_merge(run, part, arena, err))
                return false;
            *part = (struct dataset){0};
        }
        if (joined < first.count)
            strings_add(
                arena, &run->notes,
                text_format(arena, "A run has only %zu of its %zu shards.", joined, first.count));
    }
    return true;
}

#include "experiment/experiment.h"

#include "experiment/command.h"
#include "experiment/interleaver.h"
#include "run/host.h"

bool experiment_run(struct results *out, struct split *splits, const struct plans *plans,
                    struct observer *observer, struct arena *arena, struct error *err)
{
    *out = (struct results){.machine = host_describe("", arena)};
    /* All are opened first, so that a mistake in the last does not waste the others' runs. */
    struct instrument *instruments = arena_alloc(arena, plans->count, sizeof(*instruments));
    for (size_t i = 0; i < plans->count; i++)
        if (!command_open(&instruments[i], &plans->items[i], observer, arena, err))
            return false;
    for (size_t i = 0; i < plans->count && !results_interrupted(out); i++) {
        struct results part;
        bool ok = interleave(&part, splits ? &splits[i] : NULL, &plans->items[i], &instruments[i],
                             observer, arena, err);
        instruments[i].close(instruments[i].state);
        if (!ok)
            return plans->count > 1 ? error_wrap(err, "workload '%s'", plans->items[i].name)
                                    : false;
        results_append(out, &part, arena);
    }
    out->warnings = observer->warnings;
    return true;
}

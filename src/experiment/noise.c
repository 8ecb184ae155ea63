#include "experiment/noise.h"

#include "base/words.h"
#include "experiment/experiment.h"
#include "run/launcher.h"

bool noise_measure(struct noise *out, const char *command, bool pinned, double seconds,
                   struct observer *observer, struct arena *arena, struct error *err)
{
    if (!command) {
        const char *spin = launcher_find_helper("perfcase-spin", arena, err);
        if (!spin)
            return false;
        command = words_quote(arena, spin);
    }
    struct workload workload = {0};
    struct plans plans = {0};
    for (int variant = 0; variant < 2; variant++)
        if (!workload_add(&workload, KEY_RUN, command, arena, err))
            return error_wrap(err, "the command");
    if ((pinned && !workload_add(&workload, KEY_PIN, "auto", arena, err)) ||
        !plans_add(&plans, &workload, observer, arena, err) ||
        !plans_settle(&plans, NULL, arena, err))
        return false;
    plans.items[0].sampling.min_time_s = plans.items[0].sampling.budget_s = seconds;

    struct results results;
    if (!experiment_run(&results, NULL, &plans, observer, arena, err))
        return false;
    if (results_interrupted(&results))
        return error_interrupted(err);
    struct judgement judgement = results.comparisons.items[0].judgement;
    *out = (struct noise){pinned, judgement, results.sampling.items[0].elapsed_s,
                          judgement.change.high - judgement.change.low};
    return true;
}

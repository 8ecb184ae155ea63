#include "case/likeness.h"

#include "base/file.h"
#include "experiment/parameters.h"
#include "experiment/secrets.h"
#include "experiment/service_spec.h"

#include <math.h>
#include <string.h>

#define STILL_FAIR                                                                                 \
    " The comparison is fair, since both variants ran anew, but absolute limits may not carry "    \
    "over."

/* Those of the stored workload, with some replaced. */
static struct parameters parameters_of(const struct workload *workload, const struct strings *set,
                                       struct arena *arena)
{
    struct workload changed = workload_with_parameters(workload, set, arena);
    struct parameters parameters = {0};
    list_each (text, &changed.values[KEY_SET]) {
        struct parameter_list list;
        struct error checked_before;
        if (parameter_list_parse(&list, *text, arena, &checked_before))
            *list_push(arena, &parameters) = (struct parameter){list.name, list.values.items[0]};
    }
    return parameters;
}

struct materials likeness_take_materials(const struct workloads *workloads,
                                         const struct strings *set, struct timespec since,
                                         const struct step *step)
{
    struct checkout checkout = *step->ledger->checkout;
    struct materials materials = {0};
    list_each (stored, workloads) {
        struct workload workload = *stored;
        struct parameters parameters = parameters_of(stored, set, step->arena);
        workload.directory = path_join(step->arena, checkout.root, workload.directory);
        materials_add(&materials, &workload, &parameters, &checkout, since, step->arena);
    }
    return materials;
}

static void note(struct strings *differences, const char *what, const char *then, const char *now,
                 struct arena *arena)
{
    if (!text_equal(then, now))
        strings_add(arena, differences,
                    text_format(arena, "%s %s (was %s)", what, now ? now : "not given",
                                then ? then : "not given"));
}

static void warn_of_machine(const struct machine *then, const struct machine *now,
                            const struct step *step)
{
    struct arena *arena = step->arena;
    struct strings differences = {0};
    const char *const facts[][3] = {
        {"CPU", then->cpu, now->cpu},
        {"architecture", then->architecture, now->architecture},
        {"CPUs", text_format(arena, "%zu", then->cpus), text_format(arena, "%zu", now->cpus)},
        {"system", then->system, now->system},
        {"kernel", then->kernel, now->kernel},
        {"virtualisation", then->virtualisation, now->virtualisation},
        {"governor", then->governor, now->governor},
        {"turbo", then->turbo, now->turbo},
        {"SMT", then->smt, now->smt}};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i][1] && facts[i][2])
            note(&differences, facts[i][0], facts[i][1], facts[i][2], arena);
    if (fabs((double)now->memory_bytes / (double)then->memory_bytes - 1) > 0.05)
        note(&differences, "memory", unit_format(arena, (double)then->memory_bytes, UNIT_BYTES),
             unit_format(arena, (double)now->memory_bytes, UNIT_BYTES), arena);
    if (differences.count)
        observer_warn(step->observer, "The machine is not the baseline's: %s." STILL_FAIR,
                      strings_join(arena, &differences, ", "));
}

static void warn_of_materials(const struct materials *then, const struct materials *now,
                              const struct step *step)
{
    list_each (old, then)
        list_each (new, now)
            if (text_equal(old->name, new->name) && !text_equal(old->fingerprint, new->fingerprint))
                observer_warn(step->observer,
                              "The %s %s has changed since the baseline. It is in no snapshot, so "
                              "both variants get the new one.",
                              new->is_tool ? "tool" : "input file", new->name);
}

static void warn_of_inputs(const struct plan *plan, const struct verification *verification,
                           const struct step *step)
{
    static const enum workload_key keys[] = {KEY_INPUT, KEY_REPLAY, KEY_BODY_FILE};
    const char *folder = ledger_workload(step->ledger, plan->name)->directory;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *old = plan->variants.items[BEFORE].text[keys[i]],
                   *new = plan->variants.items[AFTER].text[keys[i]];
        const char *path =
            new ? path_normalise(step->arena, *folder ? path_join(step->arena, folder, new) : new)
                : NULL;
        if (!text_equal(old, new) || (path && strings_contain(&verification->changed, path)))
            observer_warn(step->observer,
                          "The variants read different input files as --%s, so the result may be "
                          "the input's doing.",
                          workload_keys[keys[i]].name);
    }
}

/* An amount may be spelt in several ways. */
static bool is_same_load(enum workload_key key, const char *first, const char *second)
{
    double amounts[2];
    struct error checked_before;
    if ((key == KEY_RATE || key == KEY_CONNECTIONS) && first && second &&
        load_amount_parse(&amounts[0], first, &checked_before) &&
        load_amount_parse(&amounts[1], second, &checked_before))
        return amounts[0] == amounts[1];
    return text_equal(first, second);
}

/* Where only throughput is asked for, the number of clients is a thing to tune. */
static bool may_tune_clients(const struct plan *plan)
{
    list_each (condition, &plan->criteria.conditions)
        if ((condition->role == ROLE_GOAL || condition->role == ROLE_EXPECT) &&
            !text_equal(condition->metric, "throughput"))
            return false;
    return text_equal(plan->criteria.metric, "throughput");
}

static enum load_likeness warn_of_load(const struct plan *plan, const struct step *step)
{
    static const enum workload_key keys[] = {
        KEY_RATE, KEY_CONNECTIONS, KEY_ARRIVALS, KEY_STREAMS,     KEY_URL, KEY_METHOD,
        KEY_BODY, KEY_DURATION,    KEY_THREADS,  KEY_WARMUP_TIME, KEY_PIN, KEY_NO_ASLR};
    struct arena *arena = step->arena;
    const struct workload *stored = ledger_workload(step->ledger, plan->name);
    struct parameters first = parameters_of(stored, &(struct strings){0}, arena);
    struct strings since_opening = {0}, between = {0};
    enum load_likeness likeness = LOAD_SAME;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *name = workload_keys[keys[i]].name,
                   *given = workload_value(&plan->workload, keys[i]);
        const char *texts[] = {
            parameters_fill(&first, workload_value(stored, keys[i]), arena),
            parameters_fill(&plan->variants.items[BEFORE].parameters, given, arena),
            parameters_fill(&plan->variants.items[AFTER].parameters, given, arena)};
        for (size_t k = 0; k < COUNT_OF(texts); k++)
            texts[k] =
                texts[k] && keys[i] == KEY_URL ? secrets_hide_in_url(texts[k], arena) : texts[k];
        bool is_even = is_same_load(keys[i], texts[1], texts[2]);
        if (!is_same_load(keys[i], texts[0], texts[1]))
            note(&since_opening, name, texts[0], texts[1], arena);
        if (keys[i] != KEY_URL && !is_even)
            note(&between, name, texts[1], texts[2], arena);
        if (keys[i] != KEY_RATE && keys[i] != KEY_CONNECTIONS)
            continue;
        bool weighs = keys[i] == KEY_RATE || !may_tune_clients(plan);
        if (weighs && !is_even)
            likeness = LOAD_UNEVEN;
        else if (!likeness &&
                 !is_same_load(keys[i], texts[0],
                               weighs ? texts[2] : parameters_fill(&first, given, arena)))
            likeness = LOAD_OTHER;
    }
    if (since_opening.count)
        observer_warn(step->observer, "The %s not the baseline's: %s." STILL_FAIR,
                      plan->is_service ? "load is" : "conditions are",
                      strings_join(arena, &since_opening, ", "));
    if (between.count)
        observer_warn(step->observer,
                      "The variants are under different loads: %s. The result may be the load's "
                      "doing.",
                      strings_join(arena, &between, ", "));
    return likeness;
}

enum load_likeness likeness_warn(const struct verification *verification,
                                 const struct baseline *baseline, const struct plans *plans,
                                 const struct step *step)
{
    enum load_likeness likeness = LOAD_SAME;
    warn_of_machine(&baseline->results->machine, &verification->results.machine, step);
    warn_of_materials(baseline->materials, &verification->materials, step);
    list_each (plan, plans) {
        warn_of_inputs(plan, verification, step);
        enum load_likeness own = warn_of_load(plan, step);
        likeness = own > likeness ? own : likeness;
    }
    return likeness;
}

#include "micro/caveats.h"

#include "micro/timer.h"

#include <math.h>

/* Every sanitizer's runtime has it. */
extern void sanitizer_runtime(void) __asm__("__sanitizer_print_stack_trace") __attribute__((weak));

static const double tolerable_pause_share = 0.05;
/* Where a process happens to be loaded can set two copies of one function this far apart. */
static const double placement_s = 10e-9, placement_ratio = 1.5;

static void warn(struct suite *suite, const char *text)
{
    *list_push(&suite->arena, &suite->warnings) = text;
}

static void of_variant(struct suite *suite, const struct variant *variant)
{
    if (variant->hollow)
        warn(suite, suite_text(suite,
                               "%s is about as fast as an empty loop, so it was probably optimised "
                               "away. Use PERFCASE_KEEP on its result and PERFCASE_HIDE on its "
                               "input, or do more in each iteration.",
                               variant->label));
    if (variant->pauses == 0)
        return;
    double share = variant->pauses * timer_pause_s() / variant_time(variant).estimate;
    if (share > tolerable_pause_share)
        warn(suite, suite_text(suite,
                               "%s: pausing the clock is about %.0f%% of its time, and hides "
                               "differences. Do more between pauses.",
                               variant->label, share < 1 ? 100 * share : 100));
}

static void of_placement(struct suite *suite, const struct variant *baseline,
                         const struct variant *candidate)
{
    const struct judgement *judgement = &candidate->judgement;
    if (judgement->verdict != VERDICT_BETTER && judgement->verdict != VERDICT_WORSE)
        return;
    double change = judgement->change.estimate;
    double gap_s = fabs(change) * variant_time(baseline).estimate;
    if (gap_s < placement_s && fabs(log1p(change)) < log(placement_ratio))
        warn(suite, suite_text(suite,
                               "%s differs by only %.2g ns, which the code's place in memory can "
                               "cause. Run the program again before you rely on it.",
                               candidate->label, 1e9 * gap_s));
}

static void of_few_pairs(struct suite *suite, const struct benchmark *benchmark)
{
    if (benchmark->variants.count < 2 || benchmark->rounds >= JUDGE_TAIL_PAIRS)
        return;
    bool decided = false;
    list_each (variant, &benchmark->variants)
        decided |= variant->judgement.verdict != VERDICT_UNCLEAR;
    bool student = benchmark->variants.items[1].judgement.method == METHOD_STUDENT;
    if (decided)
        warn(suite, suite_text(suite, "%s: %zu pairs are too few to have seen rare slow runs%s.",
                               benchmark->name, benchmark->rounds,
                               student ? ", and the verdict assumes normal noise" : ""));
}

void caveats_add(struct suite *suite)
{
    const char *unoptimised = NULL;
    list_each (benchmark, &suite->benchmarks) {
        list_each (variant, &benchmark->variants) {
            of_variant(suite, variant);
            of_placement(suite, benchmark->variants.items, variant);
            if (variant->unoptimised && !unoptimised)
                unoptimised = variant->label;
        }
        of_few_pairs(suite, benchmark);
    }
    if (unoptimised)
        warn(suite, suite_text(suite, "%s was compiled without optimisation. Build it with -O2.",
                               unoptimised));
    if (sanitizer_runtime)
        warn(suite,
             "This program runs under a sanitizer, so its times say little about a release.");
}

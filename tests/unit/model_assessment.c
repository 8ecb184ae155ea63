#include "sandbox.h"

#include "model/assessment.h"

static void add_measure(struct benchmark *benchmark, struct metric metric, double value,
                        size_t runs)
{
    struct measure *measure = list_push(&box.arena, &benchmark->measures);
    measure->metric = metric;
    for (size_t i = 0; i < runs; i++)
        *list_push(&box.arena, &measure->samples) = value;
}

/* Its time and its rate are both the given value in every run. */
static void add_variant(struct results *results, const char *name, const char *variant,
                        double value, size_t runs)
{
    struct benchmark *benchmark = list_push(&box.arena, &results->benchmarks);
    *benchmark = (struct benchmark){.name = name, .variant = variant};
    add_measure(benchmark, (struct metric){"time", UNIT_SECONDS, false, NULL}, value, runs);
    add_measure(benchmark, (struct metric){"rate", UNIT_NONE, true, NULL}, value, runs);
}

static struct results pair_of(double before, double after, size_t runs)
{
    struct results results = {0};
    add_variant(&results, "sort", "old", before, runs);
    add_variant(&results, "sort", "new", after, runs);
    return results;
}

static struct criteria criteria_of(struct strings goals)
{
    struct criteria criteria = {.metric = "time", .margin = 0.02, .comparisons = 1};
    require(conditions_add(&criteria.conditions, &goals, ROLE_GOAL, &box.arena, &box.err));
    return criteria;
}

static struct results assessed(struct results results, struct strings goals)
{
    struct criteria criteria = criteria_of(goals);
    assessment_record(&results, &criteria, &box.arena);
    return results;
}

static size_t count_of(size_t variants, struct strings goals)
{
    struct criteria criteria = criteria_of(goals);
    return criteria_count(&criteria, variants);
}

TEST(each_metric_counts_once_for_each_candidate)
{
    assert_int_equal(count_of(1, STRINGS(NULL)), 0);
    assert_int_equal(count_of(1, STRINGS("time<1s", "time>1ms")), 1);
    assert_int_equal(count_of(2, STRINGS(NULL)), 1);
    assert_int_equal(count_of(2, STRINGS("time<0.5x")), 1);
    assert_int_equal(count_of(2, STRINGS("rate>1x")), 2);
    assert_int_equal(count_of(4, STRINGS("rate>1x", "rate<9", "time<1s")), 6);
}

static const char *concerned(struct results results, const char *goal)
{
    struct strings variants = {0};
    results = assessed(results, STRINGS(goal));
    list_each (standing, &results.standings)
        strings_add(&box.arena, &variants,
                    text_format(&box.arena, "%s/%s", standing->name, standing->variant));
    return strings_join(&box.arena, &variants, " ");
}

TEST(a_condition_concerns_candidates_unless_it_names_a_variant)
{
    struct results results = pair_of(1, 1, 9);
    add_variant(&results, "sort", "newer", 1, 9);
    add_variant(&results, "load", "only", 1, 9);
    assert_string_equal(concerned(results, "time<2s"), "sort/new sort/newer load/only");
    assert_string_equal(concerned(results, "sort:time<2s"), "sort/new sort/newer");
    assert_string_equal(concerned(results, "load:time<2s"), "load/only");
    assert_string_equal(concerned(results, "newer:time<2s"), "sort/newer");
    assert_string_equal(concerned(results, "old:time<2s"), "sort/old");
    assert_string_equal(concerned(results, "absent:time<2s"), "");
}

TEST(a_name_shared_with_the_baseline_picks_the_baseline)
{
    struct results results = {0};
    add_variant(&results, "gzip", "gzip", 1, 9);
    add_variant(&results, "gzip", "zstd", 1, 9);
    assert_string_equal(concerned(results, "gzip:time<2s"), "gzip/gzip");
}

static enum decision standing_of(struct strings goals)
{
    struct results results = assessed(pair_of(4, 2, 9), goals);
    assert_true(results_have_role(&results, ROLE_GOAL));
    assert_false(results_have_role(&results, ROLE_GUARD));
    assert_int_equal(results_standing(&results, ROLE_GUARD), DECISION_HOLDS);
    return results_standing(&results, ROLE_GOAL);
}

TEST(limits_are_levels_or_multiples_of_the_baseline)
{
    assert_int_equal(standing_of(STRINGS("time<3s", "time<0.6x")), DECISION_HOLDS);
    assert_int_equal(standing_of(STRINGS("time<0.6s")), DECISION_FAILS);
    assert_int_equal(standing_of(STRINGS("old:time<1.1x")), DECISION_HOLDS);
    assert_int_equal(standing_of(STRINGS("old:time<1x")), DECISION_FAILS);
}

TEST(what_was_not_measured_is_unclear_and_a_failure_outranks_it)
{
    assert_int_equal(standing_of(STRINGS("time<3s", "cycles<9")), DECISION_UNCLEAR);
    assert_int_equal(standing_of(STRINGS("time<1s", "cycles<9")), DECISION_FAILS);
}

TEST(only_the_judged_metric_gates)
{
    struct results results = assessed(pair_of(2, 1, 9), STRINGS(NULL));
    const struct comparison *time = results_comparison(&results, "sort", "new", "time");
    const struct comparison *rate = results_comparison(&results, "sort", "new", "rate");
    require(time && rate);
    assert_string_equal(time->baseline, "old");
    assert_int_equal(time->judgement.verdict, VERDICT_BETTER);
    assert_int_equal(rate->judgement.verdict, VERDICT_WORSE);
    assert_int_equal(results_gate(&results), DECISION_HOLDS);
}

TEST(appended_results_keep_judged_comparisons_first)
{
    struct results results = assessed(pair_of(2, 1, 9), STRINGS(NULL));
    struct results more = assessed(pair_of(1, 2, 9), STRINGS("time<1s"));
    results_append(&results, &more, &box.arena);
    require(results.comparisons.count == 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(results.comparisons.items[i].judged, i < 2);
    assert_int_equal(results.benchmarks.count, 4);
    assert_int_equal(results_gate(&results), DECISION_FAILS);
    assert_int_equal(results_standing(&results, ROLE_GOAL), DECISION_FAILS);
}

static bool is_settled(struct results results, struct criteria criteria)
{
    return assessment_is_settled(&results, &criteria);
}

TEST(only_the_sequential_rule_settles)
{
    struct criteria criteria = criteria_of(STRINGS(NULL));
    assert_false(is_settled(pair_of(1, 2, 8), criteria));
    assert_true(is_settled(pair_of(1, 2, 9), criteria));
    assert_false(is_settled(pair_of(1, 1, 29), criteria));
    assert_true(is_settled(pair_of(1, 1, 30), criteria));
    criteria.comparisons = 4;
    assert_false(is_settled(pair_of(1, 2, 9), criteria));
    assert_true(is_settled(pair_of(1, 2, judge_fewest_pairs(4)), criteria));
}

TEST(every_candidate_and_condition_must_be_decided)
{
    struct results results = pair_of(1, 2, 9);
    results.benchmarks.items[1].measures.items[0].samples.items[0] = 4;
    assert_true(is_settled(results, criteria_of(STRINGS("time<5s", "time<1s"))));
    assert_false(is_settled(results, criteria_of(STRINGS("time<5s", "time<3s"))));
    add_variant(&results, "sort", "newer", 1, 9);
    assert_false(is_settled(results, criteria_of(STRINGS(NULL))));
}

TEST(a_gate_does_not_wait_for_a_verdict)
{
    struct results results = pair_of(1, 1.01, 30);
    for (size_t i = 0; i < 30; i += 2)
        results.benchmarks.items[1].measures.items[0].samples.items[i] = 0.96;
    struct criteria criteria = criteria_of(STRINGS(NULL));
    assert_false(is_settled(results, criteria));
    criteria.gate_only = true;
    assert_true(is_settled(results, criteria));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_metric_counts_once_for_each_candidate),
        SANDBOXED(a_condition_concerns_candidates_unless_it_names_a_variant),
        SANDBOXED(a_name_shared_with_the_baseline_picks_the_baseline),
        SANDBOXED(limits_are_levels_or_multiples_of_the_baseline),
        SANDBOXED(what_was_not_measured_is_unclear_and_a_failure_outranks_it),
        SANDBOXED(only_the_judged_metric_gates),
        SANDBOXED(appended_results_keep_judged_comparisons_first),
        SANDBOXED(only_the_sequential_rule_settles),
        SANDBOXED(every_candidate_and_condition_must_be_decided),
        SANDBOXED(a_gate_does_not_wait_for_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The judge assumes nothing about the shape of the noise, so each shape gets the same bounds. */
#include "trial.h"

struct source {
    struct random random;
    double level;
};

static double normal(struct source *source)
{
    return 1 + 0.03 * draw_normal(&source->random);
}

static double log_normal(struct source *source)
{
    return exp(0.06 * draw_normal(&source->random));
}

/* A lag-1 autocorrelation of 0.99, wandering by several times the effect that is looked for. */
static double drift(struct source *source)
{
    source->level = 0.99 * source->level + 0.03 * draw_normal(&source->random);
    return exp(source->level);
}

/* Pareto with an index of 1: it has no mean. */
static double heavy_tails(struct source *source)
{
    return 1 + 0.02 / (1 - random_unit(&source->random));
}

static double bimodal(struct source *source)
{
    double mode = random_unit(&source->random) < 0.2 ? 1.5 : 1;
    return mode * (1 + 0.01 * draw_normal(&source->random));
}

/* A clock that ticks 25 times in a run: about half of all pairs are ties. */
static double coarse(struct source *source)
{
    return round(25 + 0.5 * draw_normal(&source->random));
}

static void check_noise(const char *name, double (*draw)(struct source *))
{
    struct arena arena = {0};
    struct source source = {.random = {2}};
    struct tape tape = {.name = name};
    for (size_t i = 0; i < 200000; i++)
        *list_push(&arena, &tape.times) = draw(&source);

    struct rates identical = study_report((struct study){no_effect, 700, false}, &tape);
    struct rates slower = study_report((struct study){five_percent, 700, false}, &tape);
    arena_release(&arena);
    assert_between(identical.alarms, 0, 0.03);
    /* Under the widest of these noises, MOST_PAIRS is not always enough to show sameness. */
    assert_between(identical.verdicts[VERDICT_SAME], 0.6, 1);
    assert_between(slower.verdicts[VERDICT_WORSE], 0.97, 1);
    assert_between(slower.covered, 0.96, 1);
}

TEST(normal_noise)
{
    check_noise("normal", normal);
}

TEST(log_normal_noise)
{
    check_noise("log-normal", log_normal);
}

TEST(drifting_noise)
{
    check_noise("drift", drift);
}

TEST(heavy_tailed_noise)
{
    check_noise("heavy-tails", heavy_tails);
}

TEST(bimodal_noise)
{
    check_noise("bimodal", bimodal);
}

TEST(coarse_values)
{
    check_noise("coarse", coarse);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_noise),   cmocka_unit_test(log_normal_noise),
        cmocka_unit_test(drifting_noise), cmocka_unit_test(heavy_tailed_noise),
        cmocka_unit_test(bimodal_noise),  cmocka_unit_test(coarse_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

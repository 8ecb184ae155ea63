#include "sandbox.h"

#include "model/constraint.h"
#include "model/difference.h"
#include "stats/random.h"

enum {
    FUNCTIONS = 60,
    SAMPLES = 2000,
    TRIALS = 200
};

/* The first functions get the most samples, and the very first so many more again. */
static struct profile sample_profile(struct random *random, size_t extra, struct arena *arena)
{
    struct profile profile;
    uint32_t nodes[FUNCTIONS];
    profile_start(&profile, UNIT_SECONDS, arena);
    for (size_t i = 0; i < FUNCTIONS; i++)
        nodes[i] = profile_node(
            &profile, 0,
            profile_frame(&profile, (struct frame){.name = text_format(arena, "f%zu", i)}));
    for (size_t i = 0; i < SAMPLES + extra; i++) {
        size_t function = i < extra ? 0 : (size_t)(FUNCTIONS * pow(random_unit(random), 2));
        profile_charge(&profile, &(struct cost){nodes[function], .value = 1e-3, .variance = 1e-6});
    }
    return profile;
}

static double share_marked(size_t extra)
{
    struct random random = {1};
    size_t marked = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct arena arena = {0};
        struct profile before = sample_profile(&random, 0, &arena);
        struct profile after = sample_profile(&random, extra, &arena);
        struct difference difference = difference_make(&before, &after, &arena);
        bool any = false;
        list_each (change, &difference.functions)
            any |= change->shift != SHIFT_NOISE;
        marked += any;
        arena_release(&arena);
    }
    return (double)marked / TRIALS;
}

TEST(sampling_alone_seldom_marks_any_function)
{
    assert_between(share_marked(0), 0, 0.05);
}

TEST(a_real_change_is_marked)
{
    assert_between(share_marked(160), 0.95, 1);
}

static const char *constraint_of(double cpu, double runnable, double disk, enum reading high)
{
    struct profile profile;
    profile_start(&profile, UNIT_SECONDS, &box.arena);
    *list_push(&box.arena, &profile.phases) =
        (struct phase){"start", 1, {.spent = {cpu, runnable, disk}}};
    profile.probe.looks = 1000;
    profile.cpus = 2;
    profile.readings[READING_CPU_USED] = profile.readings[READING_MEMORY_FAULTS] = 0.2;
    profile.readings[high] = 0.9;
    struct tally tally = tally_make(&profile, &box.arena);
    return constraint_find(&tally, &box.arena).text;
}

TEST(a_shortage_is_traced_to_its_cause)
{
    assert_contains(constraint_of(2, 6, 0, READING_CPU_MACHINE), "8.0 threads ready for 2");
    assert_contains(constraint_of(0.4, 0.6, 0, READING_CPU_THROTTLED), "quota");
    assert_contains(constraint_of(0.4, 0.6, 0, READING_CPU_STOLEN), "hypervisor");
    assert_contains(constraint_of(0.4, 0.6, 0, READING_CPU_MACHINE), "other processes");
    assert_contains(constraint_of(0.1, 0, 0.9, READING_MEMORY_PRESSURE), "memory");
    assert_contains(constraint_of(0.1, 0, 0.9, READING_DISK_BUSY), "is the disk");
    assert_contains(constraint_of(0.4, 0.15, 0.45, READING_DISK_BUSY), "no one constraint");
}

TEST(long_names_lose_their_template_arguments_first)
{
    assert_string_equal(function_shorten(&box.arena, "map<a<b>, c>::find", 30),
                        "map<a<b>, c>::find");
    assert_string_equal(function_shorten(&box.arena, "map<a<b>, c>::find", 12), "map<>::find");
    assert_string_equal(function_shorten(&box.arena, "set<abcdefgh>::operator<", 20),
                        "set<>::operator<");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(sampling_alone_seldom_marks_any_function),
        SANDBOXED(a_real_change_is_marked),
        SANDBOXED(a_shortage_is_traced_to_its_cause),
        SANDBOXED(long_names_lose_their_template_arguments_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

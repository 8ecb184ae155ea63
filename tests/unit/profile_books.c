/* The arithmetic of the accounts, from readings that are given and not taken. */
#include "sandbox.h"

#include "profile/books.h"

enum {
    WORK = 1,
    NAP,
    UNSAMPLED,
    STACKLESS
};

static struct charge *charge_in(struct charges *charges, uint32_t stack, enum state state)
{
    return charges_find(charges, (struct heading){stack, .state = state}, &box.arena);
}

static struct books books_of(struct account account, double sampled_s, double napped_s,
                             double cpu_s)
{
    struct books books = {.arena = &box.arena, .unsampled = UNSAMPLED, .stackless = STACKLESS};
    charge_in(&books.charges, WORK, STATE_CPU)->seconds = sampled_s;
    charge_in(&books.charges, UNSAMPLED, STATE_CPU)->seconds = account.cpu_s - sampled_s;
    charge_in(&account.waits, NAP, STATE_DISK)->seconds = napped_s;
    charge_in(&account.waits, NAP, STATE_DISK)->variance = 1e-4;
    books_settle(&books, &account);
    books_close(&books, cpu_s);
    return books;
}

#define assert_charged(books, stack, state, value)                                                 \
    assert_between(charge_in(&(books).charges, stack, state)->seconds, (value)-1e-9, (value) + 1e-9)

TEST(cpu_time_without_samples_is_made_up_from_the_counters)
{
    struct books books = books_of((struct account){.life_s = 2, .cpu_s = 0.9}, 0.3, 1, 1.1);
    assert_charged(books, WORK, STATE_CPU, 0.3);
    assert_charged(books, UNSAMPLED, STATE_CPU, 0.8);
}

TEST(a_woken_thread_that_waits_for_a_cpu_is_not_blocked)
{
    struct books books =
        books_of((struct account){.life_s = 2, .cpu_s = 1, .runnable_s = 0.6}, 1, 1, 1);
    assert_charged(books, NAP, STATE_DISK, 0.4);
}

TEST(stolen_time_is_runnable_and_swells_no_wait)
{
    struct books books = books_of((struct account){.life_s = 2, .cpu_s = 1}, 1.5, 0.47, 1);
    assert_charged(books, NAP, STATE_DISK, 0.5);
    assert_charged(books, WORK, STATE_CPU, 1);
    assert_charged(books, WORK, STATE_RUNNABLE, 0.5);
}

TEST(a_condition_whose_counter_is_two_is_no_lock)
{
    struct books books = {.arena = &box.arena};
    struct account account = {.life_s = 2, .cpu_s = 1};
    struct heading heading = {NAP, .state = STATE_LOCK, .manner = MANNER_CONTENDED};
    *charges_find(&account.waits, heading, &box.arena) = (struct charge){heading, 1, .sp = 8};
    table_put(&box.arena, &books.conditions, NAP, MANNER_WOKEN);
    books_settle(&books, &account);
    assert_int_equal(books.charges.items[0].heading.suspicion, SUSPICION_OUTERMOST);
}

TEST(brief_processes_that_only_the_looks_saw_are_counted)
{
    struct books books = books_of((struct account){.life_s = 4}, 0, 0, 1);
    assert_charged(books, UNSAMPLED, STATE_CPU, 1);
    assert_charged(books, STACKLESS, STATE_RUNNABLE, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(cpu_time_without_samples_is_made_up_from_the_counters),
        SANDBOXED(a_woken_thread_that_waits_for_a_cpu_is_not_blocked),
        SANDBOXED(stolen_time_is_runnable_and_swells_no_wait),
        SANDBOXED(a_condition_whose_counter_is_two_is_no_lock),
        SANDBOXED(brief_processes_that_only_the_looks_saw_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

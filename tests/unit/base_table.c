#include "sandbox.h"

#include "base/table.h"

TEST(a_table_agrees_with_an_array_through_puts_and_removals)
{
    enum {
        KEYS = 500
    };
    uint64_t expected[KEYS] = {0}, chance = 1;
    struct table table = {0};
    for (uint64_t step = 1; step < 20000; step++) {
        chance = chance * 6364136223846793005U + 1442695040888963407U;
        uint64_t key = (chance >> 33) % KEYS;
        expected[key] = chance >> 63 ? step : 0;
        if (expected[key])
            table_put(&box.arena, &table, key << 20, step);
        else
            table_remove(&table, key << 20);
    }
    size_t count = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
        assert_int_equal(table_get(&table, key << 20), expected[key]);
        count += expected[key] != 0;
    }
    assert_int_equal(table.count, count);
}

TEST(a_lexicon_numbers_its_own_copies_in_order)
{
    struct lexicon lexicon = {0};
    char word[] = "one";
    assert_int_equal(lexicon_add(&box.arena, &lexicon, ""), 0);
    assert_int_equal(lexicon_add(&box.arena, &lexicon, word), 1);
    word[0] = 'O';
    assert_int_equal(lexicon_add(&box.arena, &lexicon, word), 2);
    assert_int_equal(lexicon_add(&box.arena, &lexicon, "one"), 1);
    assert_string_equal(lexicon.strings.items[1], "one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_table_agrees_with_an_array_through_puts_and_removals),
        SANDBOXED(a_lexicon_numbers_its_own_copies_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "check.h"

#include "base/arena.h"

TEST(memory_is_zeroed_and_aligned_for_anything)
{
    static const char zeros[40];
    struct arena arena = {0};
    for (size_t size = 1; size <= sizeof(zeros); size++) {
        char *memory = arena_alloc(&arena, size, 1);
        assert_int_equal((uintptr_t)memory % _Alignof(max_align_t), 0);
        assert_memory_equal(memory, zeros, size);
        memset(memory, 0xff, size);
        arena_release(&arena);
        assert_null(arena.newest);
    }
}

TEST(lists_that_grow_in_turn_keep_their_items)
{
    struct arena arena = {0};
    LIST(size_t) lists[3] = {0};
    for (size_t i = 0; i < 3000; i++) {
        size_t *item = list_push(&arena, &lists[i % 3]);
        assert_int_equal(*item, 0);
        *item = i;
    }
    for (size_t i = 0; i < 3; i++) {
        size_t expected = i;
        list_each (item, &lists[i]) {
            assert_int_equal(*item, expected);
            expected += 3;
        }
        assert_int_equal(expected, 3000 + i);
    }
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_and_aligned_for_anything),
        cmocka_unit_test(lists_that_grow_in_turn_keep_their_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

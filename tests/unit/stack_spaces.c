#include "sandbox.h"

#include "stack/tree.h"
#include "stats/random.h"

static const char *module_at(struct spaces *spaces, pid_t process, uint64_t address)
{
    uint32_t place = space_place(spaces, spaces_find(spaces, process), address);
    return spaces->atlas.modules.items[spaces->atlas.places.items[place].module].path;
}

TEST(a_new_mapping_replaces_only_what_it_covers_and_not_in_a_fork)
{
    enum {
        PARENT = 2000000000,
        CHILD
    };
    struct spaces spaces;
    spaces_open(&spaces, &box.arena);
    space_map(&spaces, spaces_find(&spaces, PARENT), 0x1000, 0x5000, 0, 1, "/no/old (deleted)");
    assert_string_equal(module_at(&spaces, PARENT, 0x2000), "/no/old");
    spaces_fork(&spaces, PARENT, CHILD);
    space_map(&spaces, spaces_find(&spaces, PARENT), 0x2000, 0x3000, 0, 0, "//anon");
    assert_string_equal(module_at(&spaces, PARENT, 0x1fff), "/no/old");
    assert_string_equal(module_at(&spaces, PARENT, 0x2000), "[jit]");
    assert_string_equal(module_at(&spaces, PARENT, 0x3000), "/no/old");
    assert_string_equal(module_at(&spaces, PARENT, 0x5000), "");
    assert_string_equal(module_at(&spaces, CHILD, 0x2000), "/no/old");
}

TEST(the_spaces_of_dead_processes_do_not_pile_up)
{
    struct spaces spaces;
    spaces_open(&spaces, &box.arena);
    const struct space *own = spaces_find(&spaces, getpid());
    for (pid_t id = 2000000000; id < 2000005000; id++)
        spaces_find(&spaces, id);
    assert_in_range(spaces.all.count, 1, 1000);
    assert_ptr_equal(spaces_find(&spaces, getpid()), own);
}

TEST(a_stack_of_nonsense_ends_without_harm)
{
    static struct trace trace;
    uint64_t words[256];
    struct random random = {1};
    struct spaces spaces;
    spaces_open(&spaces, &box.arena);
    struct space *space = spaces_find(&spaces, getpid());
    space_read_mappings(&spaces, space, getpid());
    size_t longest = 0;
    for (int round = 0; round < 300; round++) {
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            const struct mapping *code =
                &space->mappings.items[random_below(&random, space->mappings.count)];
            words[i] = i % 3 ? code->start + random_below(&random, code->end - code->start)
                             : 0x7000 + 8 * random_below(&random, 300);
        }
        struct stack_copy copy = {{.pc = words[1]}, (const uint8_t *)words, sizeof(words)};
        registers_set(&copy.registers, REGISTER_SP, 0x7000);
        trace.count = 0;
        unwind(&trace, &spaces, space, &copy);
        assert_in_range(trace.count, 1, COUNT_OF(words) + 1);
        longest = trace.count > longest ? trace.count : longest;
    }
    assert_true(longest > 3);
    atlas_close(&spaces.atlas);
}

TEST(the_same_stacks_again_take_no_more_nodes)
{
    static struct stack_tree tree;
    static struct trace trace = {.count = 3};
    struct atlas atlas;
    atlas_open(&atlas, &box.arena);
    tree.arena = &box.arena;
    uint32_t first[2] = {0};
    for (uint64_t round = 0; round < 1000; round++) {
        for (uint64_t depth = 0; depth < 3; depth++)
            trace.places[depth] = atlas_kernel_place(&atlas, depth == 1 ? 10 + round % 2 : depth);
        uint32_t stack = stack_tree_add(&tree, &atlas, &trace);
        first[round % 2] = round < 2 ? stack : first[round % 2];
        assert_int_equal(stack, first[round % 2]);
    }
    assert_int_not_equal(first[0], first[1]);
    assert_int_equal(tree.nodes.count, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_new_mapping_replaces_only_what_it_covers_and_not_in_a_fork),
        SANDBOXED(the_spaces_of_dead_processes_do_not_pile_up),
        SANDBOXED(a_stack_of_nonsense_ends_without_harm),
        SANDBOXED(the_same_stacks_again_take_no_more_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

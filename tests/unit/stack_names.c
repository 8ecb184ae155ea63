#include "sandbox.h"

#include "stack/names.h"

static struct wanted wanting(struct naming *namings, size_t count)
{
    struct wanted wanted = {0};
    for (size_t i = 0; i < count; i++)
        *list_push(&box.arena, &wanted) = &namings[i];
    return wanted;
}

TEST(names_are_demangled_and_lose_what_differs_between_builds)
{
    static const char *const pairs[][2] = {
        {"_ZN4shop4Cart3addEi", "shop::Cart::add"},
        {"_ZN4shop4Cart3addEi.cold", "shop::Cart::add"},
        {"_ZN4shop4cart3add17h0123456789abcdefE", "shop::cart::add"},
        {"_RNvNtCs1234_4shop4cart3add", "shop::cart::add"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"parse.isra.0", "parse"},
        {"main.coldStart", "main.coldStart"},
        {"_Zbroken", "_Zbroken"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(names_tidy(pairs[i][0], &box.arena), pairs[i][1]);
}

TEST(the_kernels_symbols_need_not_be_in_order)
{
    put_file("symbols", "0000000000002000 T second\n0000000000001000 t first.part.0\n"
                        "0000000000002100 d data\nnonsense\n0000000000003000 t third\t[module]\n");
    struct naming namings[] = {{.address = 0x10},
                               {.address = 0x1000},
                               {.address = 0x1fff},
                               {.address = 0x2200},
                               {.address = 0x3001}};
    struct wanted wanted = wanting(namings, COUNT_OF(namings));
    names_from_kernel(&wanted, "symbols", &box.arena);
    assert_null(namings[0].function.name);
    assert_string_equal(namings[1].function.name, "first");
    assert_string_equal(namings[2].function.name, "first");
    assert_string_equal(namings[3].function.name, "second");
    assert_string_equal(namings[4].function.name, "third");
}

TEST(hidden_kernel_addresses_name_nothing)
{
    put_file("symbols", "0000000000000000 T hidden\n");
    struct naming naming = {.address = 0xffffffff81000000};
    struct wanted wanted = wanting(&naming, 1);
    names_from_kernel(&wanted, "symbols", &box.arena);
    assert_null(naming.function.name);
}

TEST(in_a_jits_map_the_later_code_wins_and_a_stale_map_is_ignored)
{
    const char *path = text_format(&box.arena, "/tmp/perf-%d.map", getpid());
    put_file(
        path,
        "1000 100 old\n0x1000 0x10 JS:*fresh a.js:1\nzz\n\n2000 10\n3000 ffffffffffffffff last");
    struct naming namings[] = {
        {.address = 0x1008}, {.address = 0x1010}, {.address = 0x2000}, {.address = 0x3000}};
    struct wanted wanted = wanting(namings, COUNT_OF(namings));
    names_from_jit_map(&wanted, getpid(), time(NULL) + 100, &box.arena);
    bool ignored = !namings[0].function.name;
    names_from_jit_map(&wanted, getpid(), 0, &box.arena);
    unlink(path);
    assert_true(ignored);
    assert_string_equal(namings[0].function.name, "fresh a.js:1");
    assert_string_equal(namings[1].function.name, "old");
    assert_null(namings[2].function.name);
    assert_string_equal(namings[3].function.name, "last");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(names_are_demangled_and_lose_what_differs_between_builds),
        SANDBOXED(the_kernels_symbols_need_not_be_in_order),
        SANDBOXED(hidden_kernel_addresses_name_nothing),
        SANDBOXED(in_a_jits_map_the_later_code_wins_and_a_stale_map_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sandbox.h"

#include <locale.h>

TEST(utf8_is_decoded_at_the_edges_of_each_length)
{
    static const uint32_t codes[] = {0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff};
    const char *cursor =
        "\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80\xef\xbf\xbf\xf0\x90\x80\x80\xf4\x8f\xbf\xbf";
    assert_true(utf8_is_valid(cursor));
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_int_equal(utf8_next(&cursor), codes[i]);
    assert_string_equal(cursor, "");
}

TEST(malformed_utf8_is_passed_one_byte_at_a_time)
{
    static const char *const malformed[] = {
        "\x80",             /* a continuation alone */
        "\xe2\x82",         /* cut short */
        "\xc3(",            /* not continued */
        "\xc0\xaf",         /* overlong */
        "\xe0\x9f\xbf",     /* overlong */
        "\xed\xa0\x80",     /* a surrogate */
        "\xf4\x90\x80\x80", /* past U+10FFFF */
        "\xff",
    };
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        const char *cursor = malformed[i];
        assert_false(utf8_is_valid(cursor));
        assert_int_equal(utf8_next(&cursor), UTF8_INVALID);
        assert_ptr_equal(cursor, malformed[i] + 1);
    }
}

TEST(printable_text_cannot_steer_a_terminal)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"naïve 日本", "naïve 日本"},
        {"a\nb\tc\r", "a\\nb\\tc\\x0d"},
        {"\x1b[2J\x7f", "\\x1b[2J\\x7f"},
        {"\xc2\x9b", "\\u009b"},
        {"\xe2\x80\xaetxt\xe2\x80\xac", "\\u202etxt\\u202c"},
        {"\xff\xe2\x82", "\\xff\\xe2\\x82"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(text_printable(&box.arena, cases[i][0]), cases[i][1]);
}

TEST(shortening_drops_whole_characters_from_the_middle)
{
    assert_string_equal(text_shorten(&box.arena, "abcdefghij", 10), "abcdefghij");
    assert_string_equal(text_shorten(&box.arena, "abcdefghij", 9), "abc...hij");
    assert_string_equal(text_shorten(&box.arena, "abcdefghij", 8), "abc...ij");
    assert_string_equal(text_shorten(&box.arena, "αβγδεζηθ", 8), "αβγδεζηθ");
    assert_string_equal(text_shorten(&box.arena, "αβγδεζηθ", 5), "α...θ");
}

TEST(width_counts_columns_and_not_bytes)
{
    assert_int_equal(text_width("5 µs"), 4);
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        skip();
    assert_int_equal(text_width("日本"), 4);
    assert_int_equal(text_width("e\xcc\x81"), 1);
    setlocale(LC_CTYPE, "C");
}

TEST(a_builder_holds_nuls_and_stays_terminated)
{
    struct builder builder = {.arena = &box.arena};
    assert_string_equal(builder_string(&builder), "");
    builder_add_bytes(&builder, "a\0b", 3);
    builder_format(&builder, "%s", "");
    builder_format(&builder, "%1000d", 7);
    builder_add_char(&builder, '!');
    assert_int_equal(builder.length, 1004);
    assert_memory_equal(builder.data, "a\0b ", 4);
    assert_string_equal(builder.data + 1001, " 7!");
}

TEST(splitting_drops_empty_pieces)
{
    struct strings pieces = text_split(&box.arena, ",a,,b c,", 8, ',');
    assert_string_equal(strings_join(&box.arena, &pieces, "|"), "a|b c");
    assert_true(strings_contain(&pieces, "b c"));
    assert_false(strings_contain(&pieces, "b"));
    assert_int_equal(text_split(&box.arena, "a\0b\0", 4, '\0').count, 2);
}

TEST(comparisons_take_null_and_short_strings)
{
    assert_true(text_equal(NULL, NULL));
    assert_false(text_equal(NULL, ""));
    assert_false(text_starts_with("ab", "abc"));
    assert_false(text_ends_with("bc", "abc"));
    assert_true(text_ends_with("abc", "bc"));
}

TEST(blanks_are_trimmed_and_nouns_counted)
{
    assert_string_equal(text_trim(&box.arena, " \t a b\n"), "a b");
    assert_string_equal(text_trim(&box.arena, " \n"), "");
    assert_string_equal(text_count(&box.arena, 1, "run"), "1 run");
    assert_string_equal(text_count(&box.arena, 0, "run"), "0 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(utf8_is_decoded_at_the_edges_of_each_length),
        SANDBOXED(malformed_utf8_is_passed_one_byte_at_a_time),
        SANDBOXED(printable_text_cannot_steer_a_terminal),
        SANDBOXED(shortening_drops_whole_characters_from_the_middle),
        SANDBOXED(width_counts_columns_and_not_bytes),
        SANDBOXED(a_builder_holds_nuls_and_stays_terminated),
        SANDBOXED(splitting_drops_empty_pieces),
        SANDBOXED(comparisons_take_null_and_short_strings),
        SANDBOXED(blanks_are_trimmed_and_nouns_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

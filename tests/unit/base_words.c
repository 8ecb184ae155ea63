#include "sandbox.h"

#include "base/words.h"

static const char *bracketed(const char *line)
{
    struct strings words;
    struct builder out = {.arena = &box.arena};
    require(words_split(&words, line, &box.arena, &box.err));
    list_each (word, &words)
        builder_format(&out, "[%s]", *word);
    return builder_string(&out);
}

TEST(lines_are_split_as_a_shell_splits_them)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"  a \t b\n", "[a][b]"},
        {"a 'b c' \"d e\"", "[a][b c][d e]"},
        {"a'b'\"c\"d", "[abcd]"},
        {"'' \"\"", "[][]"},
        {"a\\ b \\'", "[a b][']"},
        {"'a\\b\"'", "[a\\b\"]"},
        {"\"\\\" \\$ \\\\ \\n\"", "[\" $ \\ \\n]"},
        {"a\\\nb \\\n c \"d\\\ne\"", "[ab][c][de]"},
        {"a#b '#c' #d 'e", "[a#b][#c]"},
        {"$HOME *", "[$HOME][*]"},
        {"a\\", "[a\\]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(bracketed(cases[i][0]), cases[i][1]);
}

TEST(an_unclosed_quote_is_refused)
{
    struct strings words;
    assert_refused(words_split(&words, "a 'b", &box.arena, &box.err), "never closed in: a 'b",
                   "Close it");
    assert_false(words_split(&words, "\"a\\\"", &box.arena, &box.err));
}

TEST(plain_commands_need_no_shell)
{
    static const char *const lines[] = {
        "sleep 0.1", "./a --b=c d\n", "grep 'a|b$' \"c*\"", "a \\; \\$b", "a \"\\$b\"",
        "a # b | c", "a \\\n b",      "echo hello",         "git cd",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (words_need_shell(lines[i]))
            fail_msg("a shell is asked for by: %s", lines[i]);
}

TEST(anything_more_needs_a_shell)
{
    static const char *const lines[] = {
        "a | b",   "a && b", "a; b",   "a >b",   "a <b",         "(a)",  "a $B",  "a \"$B\"",
        "a `b`",   "a *.c",  "a b?",   "a [bc]", "a ~",          "! a",  "A=1 b", "a\nb",
        "a {b,c}", "cd a",   "exit 3", ":",      "echo 'a\\tb'", "a 'b", "",      "# a",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!words_need_shell(lines[i]))
            fail_msg("no shell is asked for by: %s", lines[i]);
}

TEST(words_are_quoted_only_where_they_must_be)
{
    assert_string_equal(words_quote(&box.arena, "--out=a/b_1.json"), "--out=a/b_1.json");
    assert_string_equal(words_quote(&box.arena, "time<5ms"), "'time<5ms'");
    assert_string_equal(words_quote(&box.arena, "it's"), "'it'\\''s'");
    assert_string_equal(words_quote(&box.arena, ""), "''");
}

static void check_round_trip(const char *word)
{
    const char *line = text_format(&box.arena, "run %s end", words_quote(&box.arena, word));
    assert_string_equal(bracketed(line), text_format(&box.arena, "[run][%s][end]", word));
    assert_false(words_need_shell(line));
}

TEST(quoted_words_come_back_through_the_splitter)
{
    for (int byte = 0; byte < 256; byte++)
        check_round_trip((char[]){(char)byte, '\0'});
    const char *awkward = "a '\"\\\n$#\xff";
    for (const char *first = awkward; *first; first++)
        for (const char *second = awkward; *second; second++)
            for (const char *third = awkward; *third; third++)
                check_round_trip((char[]){*first, *second, *third, '\0'});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(lines_are_split_as_a_shell_splits_them),
        SANDBOXED(an_unclosed_quote_is_refused),
        SANDBOXED(plain_commands_need_no_shell),
        SANDBOXED(anything_more_needs_a_shell),
        SANDBOXED(words_are_quoted_only_where_they_must_be),
        SANDBOXED(quoted_words_come_back_through_the_splitter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sandbox.h"

#include "report/report.h"

static const char *rendered(const struct report *report)
{
    FILE *stream = fopen("out.md", "we");
    require(stream);
    report_write_markdown(stream, report);
    require(fclose(stream) == 0);
    return text_trim(&box.arena, content_of("out.md"));
}

static const char *paragraph(enum tone tone, const char *text)
{
    struct report report = {.arena = &box.arena};
    report_say(&report, tone, "%s", text);
    return rendered(&report);
}

TEST(markup_in_text_has_no_effect)
{
    static const char *const cases[][2] = {
        {"*a* _b_ `c` ~d~ $e$ \\", "\\*a\\* \\_b\\_ \\`c\\` \\~d\\~ \\$e\\$ \\\\"},
        {"<b>&amp;", "&lt;b>&amp;amp;"},
        {"see [a](b) ![c](d) [e][f] [^g]", "see [a]\\(b) ![c]\\(d) [e]\\[f] \\[^g]"},
        {"# a", "\\# a"},
        {"- a", "\\- a"},
        {"> a", "\\> a"},
        {"12. a", "12\\. a"},
        {"1) a", "1\\) a"},
        {"a\n\n# b", "a\\\\n\\\\n\\# b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(paragraph(TONE_PLAIN, cases[i][0]), cases[i][1]);
}

TEST(ordinary_figures_are_left_readable)
{
    static const char *const texts[] = {"8.10 ms -> 5 ms", "from -17% [-20%, +3%] (a: b)", "100"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(paragraph(TONE_PLAIN, texts[i]), texts[i]);
}

TEST(bold_text_cannot_end_its_own_emphasis)
{
    assert_string_equal(paragraph(TONE_BAD, " a** b "), "**a\\*\\* b**");
}

TEST(code_gets_a_fence_that_it_does_not_hold)
{
    assert_string_equal(paragraph(TONE_CODE, "a *b* | <c>"), "`a *b* | <c>`");
    assert_string_equal(paragraph(TONE_CODE, "`a`"), "`` `a` ``");
    assert_string_equal(paragraph(TONE_CODE, "a``b\nc"), "``` a``b\\nc ```");
}

TEST(a_pipe_stays_in_its_cell)
{
    struct report report = {.arena = &box.arena};
    report_table(&report, (const char *[]){"text", "code", NULL});
    report_row(&report);
    report_add(&report, TONE_PLAIN, "a|b");
    report_add(&report, TONE_CODE, "c|d");
    assert_string_equal(rendered(&report), "| text | code |\n|---|---|\n| a\\|b | `c\\|d` |");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(markup_in_text_has_no_effect),
        SANDBOXED(ordinary_figures_are_left_readable),
        SANDBOXED(bold_text_cannot_end_its_own_emphasis),
        SANDBOXED(code_gets_a_fence_that_it_does_not_hold),
        SANDBOXED(a_pipe_stays_in_its_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

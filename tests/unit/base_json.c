#include "sandbox.h"

#include "base/json_reader.h"
#include "base/json_writer.h"

#include <float.h>

static struct json_writer begin(void)
{
    struct json_writer writer = {.stream = fopen("document", "we")};
    require(writer.stream);
    json_begin_object(&writer, NULL);
    return writer;
}

static const char *finish(struct json_writer *writer)
{
    json_end_object(writer);
    require(fclose(writer->stream) == 0);
    return content_of("document");
}

static bool try_reading(struct json_reader *reader, const char *document)
{
    return json_reader_open(reader, (struct text){(char *)document, strlen(document)}, &box.arena,
                            &box.err);
}

static struct json_reader read_document(const char *document)
{
    struct json_reader reader;
    require(try_reading(&reader, document));
    return reader;
}

TEST(the_layout_is_one_member_to_a_line)
{
    struct json_writer writer = begin();
    json_begin_array(&writer, "a");
    json_begin_object(&writer, NULL);
    json_end_object(&writer);
    json_put_count(&writer, NULL, 1);
    json_end_array(&writer);
    json_put_numbers(&writer, "b", (double[]){0.1, 2, NAN, -INFINITY}, 4);
    assert_string_equal(finish(&writer), "{\n"
                                         "  \"a\": [\n"
                                         "    {},\n"
                                         "    1\n"
                                         "  ],\n"
                                         "  \"b\": [0.1, 2, null, null]\n"
                                         "}\n");
}

TEST(every_type_is_read_back)
{
    static const char *const choices[] = {"one", NULL, "two"};
    struct strings words = STRINGS("a", "", "b");
    struct json_writer writer = begin();
    json_begin_object(&writer, "inner");
    json_put_string(&writer, "choice", "two");
    json_put_string(&writer, "nothing", NULL);
    json_end_object(&writer);
    json_put_count(&writer, "count", (size_t)1 << 53);
    json_put_bool(&writer, "yes", true);
    json_put_bool(&writer, "no", false);
    json_put_number(&writer, "unbounded", INFINITY);
    json_put_strings(&writer, "words", &words);

    struct json_reader reader = read_document(finish(&writer));
    json_t *inner = json_get_object(&reader, reader.root, "inner");
    assert_int_equal(json_get_choice(&reader, inner, "choice", choices, 3), 2);
    assert_int_equal(json_get_choice(&reader, inner, "nothing", choices, 3), 1);
    assert_null(json_get_optional(&reader, inner, "nothing"));
    assert_null(json_get_optional(&reader, inner, "absent"));
    assert_int_equal(json_get_count(&reader, reader.root, "count"), (size_t)1 << 53);
    assert_true(json_get_bool(&reader, reader.root, "yes"));
    assert_false(json_get_bool(&reader, reader.root, "no"));
    assert_true(isnan(json_get_number(&reader, reader.root, "unbounded")));
    words = json_get_strings(&reader, reader.root, "words");
    assert_true(json_reader_close(&reader, &box.err));
    assert_string_equal(strings_join(&box.arena, &words, "|"), "a||b");
}

TEST(numbers_come_back_to_the_last_bit)
{
    static const double values[] = {0,    0.1 + 0.2, -1.0 / 3, 1e-9,   123456789012345678.0,
                                    1e22, DBL_MAX,   DBL_MIN,  5e-324, 0.001200138};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        struct json_writer writer = begin();
        json_put_number(&writer, "value", values[i]);
        struct json_reader reader = read_document(finish(&writer));
        assert_exactly(json_get_number(&reader, reader.root, "value"), values[i]);
        assert_true(json_reader_close(&reader, &box.err));
    }
}

TEST(any_bytes_give_valid_json)
{
    struct builder text = {.arena = &box.arena};
    for (int byte = 1; byte < 128; byte++)
        builder_add_char(&text, (char)byte);
    builder_add(&text, "\xc2\x9b µ 日 \xf0\x9f\x90\xa2");
    struct json_writer writer = begin();
    json_put_string(&writer, text.data, text.data);
    json_put_string(&writer, "stray", "a\xff\xc3");
    const char *document = finish(&writer);
    assert_null(strpbrk(document, "\x1b\x7f\x9b"));

    struct json_reader reader = read_document(document);
    assert_string_equal(json_get_string(&reader, reader.root, text.data), text.data);
    assert_string_equal(json_get_string(&reader, reader.root, "stray"), "a\ufffd\ufffd");
    assert_true(json_reader_close(&reader, &box.err));
}

TEST(the_first_bad_field_is_named)
{
    struct json_reader reader = read_document("{\"name\": 3, \"list\": [\"a\", 1]}");
    assert_string_equal(json_get_string(&reader, reader.root, "name"), "");
    assert_int_equal(json_get_strings(&reader, reader.root, "list").count, 2);
    json_t *absent = json_get_object(&reader, reader.root, "absent");
    assert_exactly(json_get_number(&reader, absent, "inner"), 0);
    assert_false(json_reader_close(&reader, &box.err));
    assert_string_equal(box.err.message, "\"name\" is missing or wrong");
}

TEST(a_count_is_a_whole_number_that_a_double_holds)
{
    static const char *const wrong[] = {"-1", "1.5", "1e300", "null", "\"1\"", "true"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        struct json_reader reader = read_document(text_format(&box.arena, "{\"n\": %s}", wrong[i]));
        assert_int_equal(json_get_count(&reader, reader.root, "n"), 0);
        assert_false(json_reader_close(&reader, &box.err));
    }
}

TEST(broken_syntax_is_placed)
{
    struct json_reader reader;
    assert_false(try_reading(&reader, "{\n  \"a\": ?\n}"));
    assert_contains(box.err.message, "line 2, column 8: ");
    assert_false(try_reading(&reader, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_layout_is_one_member_to_a_line),
        SANDBOXED(every_type_is_read_back),
        SANDBOXED(numbers_come_back_to_the_last_bit),
        SANDBOXED(any_bytes_give_valid_json),
        SANDBOXED(the_first_bad_field_is_named),
        SANDBOXED(a_count_is_a_whole_number_that_a_double_holds),
        SANDBOXED(broken_syntax_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

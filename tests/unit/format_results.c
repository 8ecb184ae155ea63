/* Saved results of every released schema open whole. */
#include "sandbox.h"

#include "base/folder.h"
#include "format/results_json.h"

/* Whether every field of part is in whole, which may have gained more. */
static bool is_within(json_t *part, json_t *whole)
{
    const char *key;
    json_t *value;
    size_t index;
    bool within = json_array_size(part) == json_array_size(whole);
    json_object_foreach (part, key, value)
        within &= text_equal(key, "perfcase") || is_within(value, json_object_get(whole, key));
    json_array_foreach (part, index, value)
        within &= is_within(value, json_array_get(whole, index));
    return within && (json_is_object(part) || json_is_array(part) || json_equal(part, whole));
}

static void assert_survives_rewriting(const char *path)
{
    struct error err;
    struct json_reader stored, rewritten;
    struct results results;
    require(document_open(&stored, path, &box.arena, &err));
    results_get_json(&results, &stored, stored.root);

    struct json_writer writer = {.stream = fopen("again.json", "we")};
    require(writer.stream);
    document_begin(&writer, "results");
    results_put_json(&writer, &results);
    json_end_object(&writer);
    require(fclose(writer.stream) == 0);

    require(document_open(&rewritten, "again.json", &box.arena, &err));
    assert_true(is_within(stored.root, rewritten.root));
    json_array_remove(json_object_get(rewritten.root, "benchmarks"), 0);
    assert_false(is_within(stored.root, rewritten.root));
    assert_true(json_reader_close(&stored, &err) && json_reader_close(&rewritten, &err));
}

TEST(released_results_are_read_and_written_without_loss)
{
    struct error err;
    struct strings schemas;
    require(folder_list(&schemas, TEST_DATA "/formats", &box.arena, &err) && schemas.count);
    list_each (schema, &schemas)
        assert_survives_rewriting(
            text_format(&box.arena, TEST_DATA "/formats/%s/results.json", *schema));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(released_results_are_read_and_written_without_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sandbox.h"

TEST(names_are_joined_with_one_slash)
{
    assert_string_equal(path_join(&box.arena, "a", "b"), "a/b");
    assert_string_equal(path_join(&box.arena, "/", "b"), "/b");
    assert_string_equal(path_join(&box.arena, "a", "/b"), "/b");
    assert_string_equal(path_join(&box.arena, "a", ""), "a");
    assert_string_equal(path_join(&box.arena, NULL, "b"), "b");
}

TEST(every_path_has_a_parent)
{
    assert_string_equal(path_parent(&box.arena, "a/b/c"), "a/b");
    assert_string_equal(path_parent(&box.arena, "a"), ".");
    assert_string_equal(path_parent(&box.arena, "/a"), "/");
    assert_string_equal(path_parent(&box.arena, "/"), "/");
}

TEST(a_shared_prefix_is_not_containment)
{
    assert_string_equal(path_within("/a/b/c", "/a"), "b/c");
    assert_string_equal(path_within("/a", "/a"), "");
    assert_string_equal(path_within("/a", "/"), "a");
    assert_null(path_within("/ab/c", "/a"));
    assert_null(path_within("/a", "/a/b"));
}

TEST(normalising_refuses_to_climb_out)
{
    assert_string_equal(path_normalise(&box.arena, "./a//b/../c/"), "a/c");
    assert_string_equal(path_normalise(&box.arena, "a/.."), "");
    assert_string_equal(path_normalise(&box.arena, "/../a/..b"), "/a/..b");
    assert_null(path_normalise(&box.arena, "a/../../a"));
}

TEST(links_are_resolved_and_exist_even_when_dangling)
{
    put_file("real/file", "");
    assert_int_equal(symlink("real", "link"), 0);
    assert_int_equal(symlink("absent", "dangling"), 0);
    assert_string_equal(path_resolve(&box.arena, "link/file"),
                        path_join(&box.arena, box.path, "real/file"));
    assert_true(file_is_directory("link"));
    assert_null(path_resolve(&box.arena, "dangling"));
    assert_true(file_exists("dangling"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(names_are_joined_with_one_slash),
        SANDBOXED(every_path_has_a_parent),
        SANDBOXED(a_shared_prefix_is_not_containment),
        SANDBOXED(normalising_refuses_to_climb_out),
        SANDBOXED(links_are_resolved_and_exist_even_when_dangling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sandbox.h"

static bool empty(const char *path, const char *keep)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool emptied = folder_empty(fd, keep);
    close(fd);
    return emptied;
}

TEST(names_are_listed_by_their_bytes)
{
    put_file("b", "");
    put_file("a/inner", "");
    put_file("Z", "");
    put_file(".hidden", "");
    assert_string_equal(names_in("."), ".hidden Z a b");
    struct strings names;
    assert_false(folder_list(&names, "b", &box.arena, &box.err));
    assert_string_equal(box.err.message, "cannot list b: Not a directory");
}

TEST(folders_are_made_with_their_parents)
{
    assert_true(folder_make("a/b/c/", &box.err));
    assert_true(folder_make("a/b", &box.err));
    assert_true(file_is_directory("a/b/c"));
    put_file("file", "");
    assert_false(folder_make("file", &box.err));
    assert_false(folder_make("file/below", &box.err));
    assert_contains(box.err.message, "cannot make the folder file/below");
}

TEST(a_copy_keeps_content_modes_and_times)
{
    const char *large = text_format(&box.arena, "%300000s", "end");
    put_file("from/deep/tool", large);
    assert_true(folder_make("from/empty", &box.err));
    assert_int_equal(chmod("from/deep/tool", 0555), 0);
    assert_int_equal(
        utimensat(AT_FDCWD, "from/deep/tool", (struct timespec[]){{1000, 0}, {2000, 0}}, 0), 0);
    assert_true(folder_copy("from", "to", &box.err));
    assert_string_equal(names_in("to"), "deep empty");
    assert_string_equal(content_of("to/deep/tool"), large);
    struct stat copy = status_of("to/deep/tool");
    assert_int_equal(copy.st_mode & 0777, 0555);
    assert_int_equal(copy.st_mtime, 2000);
    assert_int_not_equal(copy.st_ino, status_of("from/deep/tool").st_ino);
}

TEST(only_the_outermost_link_is_followed_by_a_copy)
{
    put_file("from/file", "");
    assert_int_equal(symlink("from", "link"), 0);
    assert_int_equal(symlink(".", "from/loop"), 0);
    assert_int_equal(symlink("absent", "from/dangling"), 0);
    assert_int_equal(mkfifo("from/pipe", 0600), 0);
    assert_true(folder_copy("link", "to", &box.err));
    assert_true(S_ISDIR(status_of("to").st_mode));
    assert_string_equal(names_in("to"), "dangling file loop");
    assert_string_equal(path_resolve(&box.arena, "to/loop"), path_resolve(&box.arena, "to"));
}

TEST(a_copy_neither_overwrites_nor_writes_through_links)
{
    put_file("from/kept", "new");
    put_file("from/linked-file", "new");
    put_file("from/linked-folder/file", "new");
    put_file("to/kept", "old");
    assert_true(folder_make("outside", &box.err));
    assert_int_equal(symlink("../outside/file", "to/linked-file"), 0);
    assert_int_equal(symlink("../outside", "to/linked-folder"), 0);
    assert_true(folder_copy("from", "to", &box.err));
    assert_string_equal(content_of("to/kept"), "old");
    assert_string_equal(names_in("outside"), "");
}

TEST(copying_what_is_not_there_fails)
{
    assert_false(folder_copy("absent", "to", &box.err));
    assert_contains(box.err.message, "cannot read absent");
    assert_false(file_exists("to"));
}

TEST(removal_follows_no_link)
{
    put_file("outside/precious", "kept");
    put_file("doomed/deep/file", "");
    assert_int_equal(chmod("outside", 0555), 0);
    assert_int_equal(symlink("../../outside", "doomed/deep/folder-link"), 0);
    assert_int_equal(symlink("../outside/precious", "doomed/file-link"), 0);
    assert_true(empty("doomed", NULL));
    assert_string_equal(names_in("doomed"), "");
    assert_string_equal(content_of("outside/precious"), "kept");
    assert_int_equal(status_of("outside").st_mode & 0777, 0555);
}

TEST(removal_gets_into_read_only_folders)
{
    put_file("doomed/read-only/sealed/file", "");
    assert_int_equal(chmod("doomed/read-only/sealed", 0), 0);
    assert_int_equal(chmod("doomed/read-only", 0555), 0);
    assert_true(empty("doomed", NULL));
    assert_string_equal(names_in("doomed"), "");
}

TEST(the_name_to_keep_is_kept_only_at_the_top)
{
    put_file("doomed/keep", "");
    put_file("doomed/deep/keep", "");
    assert_true(empty("doomed", "keep"));
    assert_string_equal(names_in("doomed"), "keep");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(names_are_listed_by_their_bytes),
        SANDBOXED(folders_are_made_with_their_parents),
        SANDBOXED(a_copy_keeps_content_modes_and_times),
        SANDBOXED(only_the_outermost_link_is_followed_by_a_copy),
        SANDBOXED(a_copy_neither_overwrites_nor_writes_through_links),
        SANDBOXED(copying_what_is_not_there_fails),
        SANDBOXED(removal_follows_no_link),
        SANDBOXED(removal_gets_into_read_only_folders),
        SANDBOXED(the_name_to_keep_is_kept_only_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sandbox.h"

#include "base/scratch.h"

static struct scratch open_filled(void)
{
    struct scratch scratch;
    require(scratch_open(&scratch, "parent", &box.arena, &box.err));
    put_file(path_join(&box.arena, scratch.path, "deep/file"), "content");
    return scratch;
}

static bool is_intact(const char *path)
{
    return file_exists(path_join(&box.arena, path, "deep/file"));
}

/* All that a crash does to a scratch folder is to free its lock. */
static const char *abandon(struct scratch scratch)
{
    close(scratch.marker_fd);
    return scratch.path;
}

TEST(a_scratch_folder_is_private_and_goes_when_closed)
{
    struct scratch scratch = open_filled();
    assert_int_equal(status_of(scratch.path).st_mode & 0777, 0700);
    assert_true(scratch_close(&scratch));
    assert_string_equal(names_in("parent"), "");
    assert_true(scratch_close(&scratch));
}

TEST(a_sweep_takes_the_abandoned_and_leaves_the_locked)
{
    struct scratch locked = open_filled();
    const char *abandoned = abandon(open_filled());
    scratch_sweep("parent");
    assert_false(file_exists(abandoned));
    assert_false(scratch_remove(locked.path));
    assert_true(is_intact(locked.path));
    assert_true(scratch_close(&locked));
}

TEST(an_unmarked_folder_survives_whatever_its_name)
{
    put_file("parent/perfcase-abc123/deep/file", "");
    put_file("parent/perfcase-notes", "");
    scratch_sweep("parent");
    assert_false(scratch_remove("parent/perfcase-abc123"));
    assert_true(is_intact("parent/perfcase-abc123"));
    assert_true(file_exists("parent/perfcase-notes"));
}

TEST(a_link_is_neither_a_scratch_folder_nor_a_marker)
{
    assert_int_equal(rename(abandon(open_filled()), "elsewhere"), 0);
    assert_int_equal(symlink("../elsewhere", "parent/perfcase-link"), 0);
    put_file("parent/perfcase-mine/deep/file", "");
    assert_true(file_exists("elsewhere/.perfcase-scratch"));
    assert_int_equal(
        symlink("../../elsewhere/.perfcase-scratch", "parent/perfcase-mine/.perfcase-scratch"), 0);
    scratch_sweep("parent");
    assert_true(is_intact("elsewhere"));
    assert_true(is_intact("parent/perfcase-mine"));
}

TEST(another_users_folder_survives)
{
    const char *path = abandon(open_filled());
    if (chown(path, geteuid() + 1, (gid_t)-1) != 0)
        skip();
    scratch_sweep("parent");
    assert_true(is_intact(path));
}

TEST(a_kept_folder_stays_until_it_is_removed_by_name)
{
    struct scratch scratch = open_filled();
    assert_false(scratch_keep(&scratch, "absent/kept", &box.err));
    assert_true(scratch_keep(&scratch, "parent/kept", &box.err));
    assert_true(scratch_close(&scratch));
    scratch_sweep("parent");
    assert_true(is_intact("parent/kept"));
    assert_true(scratch_remove("parent/kept"));
    assert_string_equal(names_in("parent"), "");
}

TEST(a_parent_that_cannot_be_made_is_reported)
{
    struct scratch scratch;
    put_file("file", "");
    assert_false(scratch_open(&scratch, "file/parent", &box.arena, &box.err));
    assert_contains(box.err.message, "file/parent");
    assert_null(scratch.path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_scratch_folder_is_private_and_goes_when_closed),
        SANDBOXED(a_sweep_takes_the_abandoned_and_leaves_the_locked),
        SANDBOXED(an_unmarked_folder_survives_whatever_its_name),
        SANDBOXED(a_link_is_neither_a_scratch_folder_nor_a_marker),
        SANDBOXED(another_users_folder_survives),
        SANDBOXED(a_kept_folder_stays_until_it_is_removed_by_name),
        SANDBOXED(a_parent_that_cannot_be_made_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

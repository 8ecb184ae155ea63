#include "sandbox.h"

static struct file_draft draft_of(const char *path, const char *content)
{
    struct file_draft draft;
    require(file_draft_open(&draft, path, &box.arena, &box.err));
    fputs(content, draft.stream);
    fflush(draft.stream);
    return draft;
}

TEST(a_draft_replaces_the_file_only_when_committed)
{
    put_file("out", "old");
    assert_int_equal(chmod("out", 0640), 0);
    struct file_draft draft = draft_of("out", "new");
    assert_string_equal(content_of("out"), "old");
    assert_true(file_draft_commit(&draft, &box.err));
    assert_string_equal(content_of("out"), "new");
    assert_int_equal(status_of("out").st_mode & 0777, 0640);
    assert_string_equal(names_in("."), "out");
}

TEST(two_drafts_in_one_folder_stay_apart)
{
    struct file_draft first = draft_of("a", "first"), second = draft_of("b", "second");
    assert_true(file_draft_commit(&first, &box.err));
    assert_string_equal(content_of("a"), "first");
    assert_true(file_draft_commit(&second, &box.err));
    assert_string_equal(content_of("b"), "second");
}

TEST(a_failed_write_leaves_the_old_file_and_no_draft)
{
    put_file("out", "old");
    struct file_draft draft = draft_of("out", "ne");
    int read_only = open("out", O_RDONLY | O_CLOEXEC);
    require(dup2(read_only, fileno(draft.stream)) >= 0);
    close(read_only);
    fputs("w", draft.stream);
    assert_false(file_draft_commit(&draft, &box.err));
    assert_contains(box.err.message, "cannot write out: ");
    assert_string_equal(content_of("out"), "old");
    assert_string_equal(names_in("."), "out");
}

TEST(a_link_is_written_through)
{
    put_file("elsewhere/target", "old");
    assert_int_equal(symlink("elsewhere/target", "link"), 0);
    struct file_draft draft = draft_of("link", "new");
    assert_true(file_draft_commit(&draft, &box.err));
    assert_true(S_ISLNK(status_of("link").st_mode));
    assert_string_equal(content_of("elsewhere/target"), "new");
}

TEST(a_pipe_is_written_in_place)
{
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct file_draft draft = draft_of("pipe", "through");
    assert_true(file_draft_commit(&draft, &box.err));
    struct text got;
    require(file_read_descriptor(&got, reader, 100, &box.arena));
    close(reader);
    assert_string_equal(got.data, "through");
}

TEST(a_place_to_write_is_checked_without_making_anything)
{
    static const char *const refused[] = {"absent/out", "file/out", ".", "new/", ""};
    put_file("file", "");
    assert_true(file_check_writable("file", &box.arena, &box.err));
    assert_true(file_check_writable("new", &box.arena, &box.err));
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_refused(file_check_writable(refused[i], &box.arena, &box.err), "cannot write",
                       "Name a file");
    assert_string_equal(names_in("."), "file");
}

TEST(reading_says_why_it_failed)
{
    struct text content;
    assert_false(file_read(&content, "absent", &box.arena, &box.err));
    assert_string_equal(box.err.message, "cannot read absent: No such file or directory");
    assert_false(file_read(&content, ".", &box.arena, &box.err));
    assert_string_equal(box.err.message, "cannot read .: Is a directory");
    assert_null(file_read_small(&box.arena, "absent"));
}

TEST(reading_stops_past_its_limit)
{
    struct text content;
    put_file("file", text_format(&box.arena, "%50000s", "end"));
    int fd = open("file", O_RDONLY | O_CLOEXEC);
    require(file_read_descriptor(&content, fd, 50000, &box.arena));
    assert_int_equal(content.length, 50000);
    lseek(fd, 0, SEEK_SET);
    assert_false(file_read_descriptor(&content, fd, 49999, &box.arena));
    assert_int_equal(errno, EFBIG);
    close(fd);
}

static const char *tail_of(const char *content, size_t size)
{
    char *buffer = arena_alloc(&box.arena, size, 1);
    put_file("file", content);
    int fd = open("file", O_RDONLY | O_CLOEXEC);
    file_read_tail(fd, buffer, size);
    close(fd);
    return buffer;
}

TEST(a_tail_is_the_last_lines_that_fit)
{
    assert_string_equal(tail_of("", 100), "");
    assert_string_equal(tail_of("a\nb\n\n", 100), "a\nb");
    assert_string_equal(tail_of("0123456789", 5), "6789");
    assert_string_equal(tail_of("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn\n", 100),
                        "c\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_draft_replaces_the_file_only_when_committed),
        SANDBOXED(two_drafts_in_one_folder_stay_apart),
        SANDBOXED(a_failed_write_leaves_the_old_file_and_no_draft),
        SANDBOXED(a_link_is_written_through),
        SANDBOXED(a_pipe_is_written_in_place),
        SANDBOXED(a_place_to_write_is_checked_without_making_anything),
        SANDBOXED(reading_says_why_it_failed),
        SANDBOXED(reading_stops_past_its_limit),
        SANDBOXED(a_tail_is_the_last_lines_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Gives each test an arena, an error, and an empty folder of its own as the current one. */
#pragma once

#include "check.h"

#include "base/file.h"
#include "base/folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    struct arena arena;
    struct error err;
    const char *path;
} box;

static inline int sandbox_enter(void **state __attribute__((unused)))
{
    const char *parent = getenv("TMPDIR");
    char *path =
        text_format(&box.arena, "%s/unit-test-XXXXXX", parent && *parent ? parent : "/tmp");
    box.path = mkdtemp(path) ? path_resolve(&box.arena, path) : NULL;
    box.err = (struct error){0};
    umask(022);
    return box.path ? chdir(box.path) : -1;
}

static inline int sandbox_leave(void **state __attribute__((unused)))
{
    int fd = open(box.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool removed = fd >= 0 && folder_empty(fd, NULL) && chdir("/") == 0 && rmdir(box.path) == 0;
    close(fd);
    arena_release(&box.arena);
    return removed ? 0 : -1;
}

#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)

#define assert_refused(call, message_part, remedy_part)                                            \
    (assert_false(call), assert_contains(box.err.message, message_part),                           \
     assert_contains(box.err.remedy, remedy_part))

#define STRINGS(...) strings_of((const char *const[]){__VA_ARGS__, NULL})

static inline struct strings strings_of(const char *const *items)
{
    struct strings strings = {0};
    for (; *items; items++)
        strings_add(&box.arena, &strings, *items);
    return strings;
}

/* Makes any missing folders too. */
static inline void put_file(const char *path, const char *content)
{
    require(folder_make(path_parent(&box.arena, path), &box.err));
    FILE *stream = fopen(path, "we");
    require(stream);
    fputs(content, stream);
    require(fclose(stream) == 0);
}

static inline const char *content_of(const char *path)
{
    struct text content;
    require(file_read(&content, path, &box.arena, &box.err));
    return content.data;
}

/* Separated by spaces. */
static inline const char *names_in(const char *path)
{
    struct strings names;
    require(folder_list(&names, path, &box.arena, &box.err));
    return strings_join(&box.arena, &names, " ");
}

static inline struct stat status_of(const char *path)
{
    struct stat status;
    require(lstat(path, &status) == 0);
    return status;
}

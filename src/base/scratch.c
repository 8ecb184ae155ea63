#include "base/scratch.h"

#include "base/file.h"
#include "base/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "perfcase-"
#define MARKER ".perfcase-scratch"

bool scratch_open(struct scratch *scratch, const char *parent, struct arena *arena,
                  struct error *err)
{
    *scratch = (struct scratch){0};
    char *path = text_format(arena, "%s/" PREFIX "XXXXXX", parent);
    if (!folder_make(parent, err))
        return false;
    if (!mkdtemp(path))
        return error_system(err, "cannot make a scratch folder in %s", parent);
    /* The marker gets its name only once locked, or another process's sweep could take it. */
    const char *unnamed = path_join(arena, path, "marker");
    int fd = open(unnamed, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || flock(fd, LOCK_EX) != 0 || rename(unnamed, path_join(arena, path, MARKER)) != 0) {
        error_system(err, "cannot mark the scratch folder %s", path);
        if (fd >= 0)
            close(fd);
        unlink(unnamed);
        rmdir(path);
        return false;
    }
    *scratch = (struct scratch){path, fd};
    return true;
}

static int open_own_folder(const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_uid == geteuid()))
        return fd;
    close(fd);
    return -1;
}

/* The marker goes last, so that a removal cut short is finished by a later sweep. */
static bool remove_marked(int folder_fd, const char *path)
{
    return folder_empty(folder_fd, MARKER) && unlinkat(folder_fd, MARKER, 0) == 0 &&
           rmdir(path) == 0;
}

bool scratch_close(struct scratch *scratch)
{
    if (!scratch->path)
        return true;
    int fd = open_own_folder(scratch->path);
    bool removed = fd >= 0 && remove_marked(fd, scratch->path);
    if (fd >= 0)
        close(fd);
    close(scratch->marker_fd);
    *scratch = (struct scratch){0};
    return removed;
}

bool scratch_keep(struct scratch *scratch, const char *path, struct error *err)
{
    if (rename(scratch->path, path) != 0)
        return error_system(err, "cannot move %s to %s", scratch->path, path);
    close(scratch->marker_fd);
    *scratch = (struct scratch){0};
    return true;
}

bool scratch_remove(const char *path)
{
    int fd = open_own_folder(path);
    if (fd < 0)
        return false;
    int marker = openat(fd, MARKER, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool removed = marker >= 0 && flock(marker, LOCK_EX | LOCK_NB) == 0 && remove_marked(fd, path);
    if (marker >= 0)
        close(marker);
    close(fd);
    return removed;
}

void scratch_sweep(const char *parent)
{
    struct arena arena = {0};
    struct error ignored;
    struct strings names = {0};
    folder_list(&names, parent, &arena, &ignored);
    list_each (name, &names)
        if (text_starts_with(*name, PREFIX))
            scratch_remove(path_join(&arena, parent, *name));
    arena_release(&arena);
}

#include "experiment/checkout.h"

#include "base/file.h"
#include "base/git.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *temporary_folder(struct arena *arena)
{
    const char *given = getenv("TMPDIR");
    return path_resolve(arena, given && *given ? given : "/tmp");
}

static const char *inner_folder(const struct checkout *checkout, struct arena *arena)
{
    return path_join(arena, checkout->root, PERFCASE_FOLDER "/scratch");
}

static void remove_empty_inner_folders(const struct checkout *checkout)
{
    struct arena arena = {0};
    if (rmdir(inner_folder(checkout, &arena)) == 0)
        rmdir(path_join(&arena, checkout->root, PERFCASE_FOLDER));
    arena_release(&arena);
}

bool checkout_find(struct checkout *out, struct arena *arena, struct error *err)
{
    const char *current = path_resolve(arena, "."), *top;
    if (!current)
        return error_system(err, "cannot find the current folder");
    if (!git_find_top(&top, current, arena, err))
        return false;
    *out =
        (struct checkout){.in_git = top != NULL, .root = top ? top : current, .current = current};
    const char *temporary = temporary_folder(arena);
    if (temporary)
        scratch_sweep(temporary);
    scratch_sweep(inner_folder(out, arena));
    return true;
}

static bool can_stand_in(const char *folder, const char *root)
{
    struct stat ours, theirs;
    struct statvfs mount;
    return folder && stat(root, &ours) == 0 && stat(folder, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && access(folder, W_OK | X_OK) == 0 &&
           statvfs(folder, &mount) == 0 && !(mount.f_flag & ST_NOEXEC) &&
           !path_within(folder, root);
}

/* Outside the checkout where possible: tools that search upwards (for node_modules, or a Cargo
 * workspace) would find the checkout's files from inside it, and editors would index the trees. */
bool checkout_open_scratch(const struct checkout *checkout, struct scratch *out,
                           struct arena *arena, struct error *err)
{
    const char *temporary = temporary_folder(arena);
    if (can_stand_in(temporary, checkout->root))
        return scratch_open(out, temporary, arena, err);
    if (!scratch_open(out, inner_folder(checkout, arena), arena, err))
        return false;
    /* Keeps the trees out of `git add -A`. */
    if (file_write(path_join(arena, out->path, ".gitignore"), "/*\n", err))
        return true;
    checkout_close_scratch(checkout, out);
    return false;
}

bool checkout_close_scratch(const struct checkout *checkout, struct scratch *scratch)
{
    bool removed = scratch_close(scratch);
    remove_empty_inner_folders(checkout);
    return removed;
}

#include "experiment/snapshot.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/git.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_own_record(const char *path)
{
    return text_starts_with(path, PERFCASE_FOLDER "/") || strstr(path, "/" PERFCASE_FOLDER "/");
}

/* A tracked path can lie beyond a symbolic link, once a folder has been replaced by one. */
static bool is_reached_directly(const char *absolute, struct arena *arena)
{
    const char *parent = path_parent(arena, absolute);
    return text_equal(path_resolve(arena, parent), parent);
}

/* Adds the files of the repository at prefix ("" for the checkout), each followed by a NUL. */
static bool list_files(struct builder *out, const char *root, const char *prefix, struct error *err)
{
    struct arena scratch = {0};
    struct git_call call = {.directory = path_join(&scratch, root, prefix)};
    bool ok = git_run(&call,
                      GIT_ARGUMENTS("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
                      &scratch, err);
    struct strings names = {0};
    if (ok)
        names = text_split(&scratch, call.output.data, call.output.length, '\0');
    list_each (name, &names) {
        const char *path = path_normalise(&scratch, path_join(&scratch, prefix, *name));
        const char *absolute = path_join(&scratch, root, path);
        struct stat status;
        if (!ok || is_own_record(path) || lstat(absolute, &status) != 0 ||
            !is_reached_directly(absolute, &scratch))
            continue;
        if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
            builder_add_bytes(out, path, strlen(path) + 1);
        else if (file_exists(path_join(&scratch, absolute, ".git")))
            ok = list_files(out, root, path, err);
    }
    arena_release(&scratch);
    return ok;
}

static const char *first_line(const struct git_call *call, struct arena *arena)
{
    return text_copy(arena, call->output.data, strcspn(call->output.data, "\n"));
}

/* The index starts empty. A copy of the user's would be faster, but its assume-unchanged and
 * skip-worktree marks would hide edits. */
static bool write_tree(const char **tree, const char *root, const char *index, struct arena *arena,
                       struct error *err)
{
    struct builder files = {.arena = arena};
    if (!list_files(&files, root, "", err))
        return false;
    struct git_call add = {root, index, .input = {builder_string(&files), files.length}};
    struct git_call write = {.directory = root, .index = index};
    if (!git_run(&add, GIT_ARGUMENTS("update-index", "--add", "--remove", "-z", "--stdin"), arena,
                 err) ||
        !git_run(&write, GIT_ARGUMENTS("write-tree"), arena, err))
        return false;
    *tree = first_line(&write, arena);
    return true;
}

bool snapshot_take(struct snapshot *out, const struct checkout *checkout, struct arena *arena,
                   struct error *err)
{
    *out = (struct snapshot){0};
    if (!checkout->in_git)
        return true;
    struct scratch scratch;
    if (!checkout_open_scratch(checkout, &scratch, arena, err))
        return false;
    bool ok =
        write_tree(&out->tree, checkout->root, path_join(arena, scratch.path, "index"), arena, err);
    checkout_close_scratch(checkout, &scratch);
    if (ok) {
        struct error unborn;
        out->head = git_ask(checkout->root, GIT_ARGUMENTS("rev-parse", "--verify", "HEAD^{commit}"),
                            arena, &unborn);
        out->commit =
            git_ask(checkout->root,
                    GIT_ARGUMENTS("commit-tree", "--no-gpg-sign", "-m", "perfcase snapshot",
                                  out->tree, out->head ? "-p" : NULL, out->head),
                    arena, err);
    }
    return out->commit || error_wrap(err, "cannot take a snapshot of the working tree");
}

bool snapshot_pin(const struct snapshot *snapshot, const struct checkout *checkout,
                  const char *group, struct arena *arena, struct error *err)
{
    if (!snapshot->commit)
        return true;
    const char *ref = text_format(arena, "refs/perfcase/%s/%s", group, snapshot->commit);
    return git_ask(checkout->root, GIT_ARGUMENTS("update-ref", ref, snapshot->commit), arena, err);
}

bool snapshot_is_present(const struct snapshot *snapshot, const struct checkout *checkout,
                         struct arena *arena)
{
    struct error absent;
    return checkout->in_git &&
           git_ask(checkout->root, GIT_ARGUMENTS("cat-file", "-e", snapshot->commit), arena,
                   &absent);
}

bool snapshot_extract(const struct snapshot *snapshot, const struct checkout *checkout,
                      const char *folder, struct arena *arena, struct error *err)
{
    struct git_call call = {checkout->root, .index = text_format(arena, "%s.index", folder)};
    const char *prefix = text_format(arena, "--prefix=%s/", folder);
    bool ok = folder_make(folder, err) &&
              git_run(&call, GIT_ARGUMENTS("read-tree", snapshot->commit), arena, err) &&
              git_run(&call, GIT_ARGUMENTS("checkout-index", "--all", prefix), arena, err);
    unlink(call.index);
    return ok;
}

bool snapshot_changes(struct strings *out, const struct snapshot *before,
                      const struct snapshot *after, const struct checkout *checkout,
                      struct arena *arena, struct error *err)
{
    struct git_call call = {.directory = checkout->root};
    if (!git_run(&call,
                 GIT_ARGUMENTS("diff-tree", "-r", "-z", "--no-renames", "--name-only",
                               before->commit, after->commit),
                 arena, err))
        return false;
    *out = text_split(arena, call.output.data, call.output.length, '\0');
    return true;
}

#include "experiment/inputs.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/git.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *find_store(const struct checkout *checkout, struct arena *arena,
                              struct error *err)
{
    const char *git =
        git_ask(checkout->root, GIT_ARGUMENTS("rev-parse", "--git-common-dir"), arena, err);
    return git ? path_join(arena, path_join(arena, checkout->root, git), "perfcase") : NULL;
}

bool inputs_list(struct inputs *out, const struct workloads *workloads,
                 const struct checkout *checkout, struct arena *arena, struct error *err)
{
    *out = (struct inputs){0};
    list_each (workload, workloads) {
        list_each (given, &workload->values[KEY_INPUTS]) {
            const char *folder = path_join(arena, checkout->root, workload->directory);
            const char *absolute = path_normalise(arena, path_join(arena, folder, *given));
            const char *path = path_within(absolute, checkout->root);
            if (!path || !*path || path_within(path, ".git") ||
                path_within(path, PERFCASE_FOLDER)) {
                error_set(err, "the input %s is not a part of the checkout", *given);
                return error_remedy(err, "Name paths inside it. Give the command those outside it "
                                         "by their absolute path: they need no copy.");
            }
            if (!strings_contain(&out->paths, path))
                strings_add(arena, &out->paths, path);
        }
    }
    return true;
}

static bool copy_paths(const struct strings *paths, const char *from, const char *to,
                       struct arena *arena, struct error *err)
{
    list_each (path, paths) {
        const char *target = path_join(arena, to, *path);
        /* A link from the snapshot would let the workload write through to the original. */
        struct stat status;
        if (lstat(target, &status) == 0 && S_ISLNK(status.st_mode))
            unlink(target);
        if (!folder_make(path_parent(arena, target), err) ||
            !folder_copy(path_join(arena, from, *path), target, err))
            return false;
    }
    return true;
}

bool inputs_freeze(struct inputs *inputs, const struct checkout *checkout, struct arena *arena,
                   struct error *err)
{
    if (!inputs->paths.count || !checkout->in_git)
        return true;
    const char *store = find_store(checkout, arena, err);
    if (!store)
        return false;
    scratch_sweep(store);
    if (!scratch_open(&inputs->draft, store, arena, err))
        return false;
    inputs->folder = path_join(arena, inputs->draft.path, "files");
    if (copy_paths(&inputs->paths, checkout->root, inputs->folder, arena, err))
        return true;
    error_wrap(err, "--inputs");
    return error_remedy(err, "An input must exist, and be readable, when the case is opened.");
}

bool inputs_keep(struct inputs *inputs, const char **id, struct arena *arena, struct error *err)
{
    *id = NULL;
    if (!inputs->draft.path)
        return true;
    *id = text_format(arena, "inputs%s", strrchr(inputs->draft.path, '-'));
    return scratch_keep(&inputs->draft,
                        path_join(arena, path_parent(arena, inputs->draft.path), *id), err);
}

void inputs_discard(struct inputs *inputs)
{
    scratch_close(&inputs->draft);
}

struct fingerprint {
    size_t files;
    uint64_t sum; /* of sizes and modification times, which the copies keep */
};

static void add_to_fingerprint(const char *path, const struct stat *status, void *context)
{
    (void)path;
    struct fingerprint *fingerprint = context;
    if (!S_ISREG(status->st_mode))
        return;
    fingerprint->files++;
    fingerprint->sum += (uint64_t)status->st_size * 0x9e3779b97f4a7c15U +
                        (uint64_t)status->st_mtim.tv_sec * 1000000000 +
                        (uint64_t)status->st_mtim.tv_nsec;
}

static struct fingerprint take_fingerprint(const char *folder, const char *path,
                                           struct arena *arena)
{
    struct fingerprint fingerprint = {0};
    const char *resolved = path_resolve(arena, path_join(arena, folder, path));
    if (resolved)
        folder_walk(resolved, add_to_fingerprint, &fingerprint);
    return fingerprint;
}

bool inputs_recall(struct inputs *inputs, const char *id, const struct checkout *checkout,
                   struct observer *observer, struct arena *arena, struct error *err)
{
    if (!id)
        return true;
    const char *store = find_store(checkout, arena, err);
    if (!store)
        return false;
    inputs->folder = text_format(arena, "%s/%s/files", store, id);
    if (!file_is_directory(inputs->folder)) {
        error_set(err, "the inputs that were frozen with the baseline are not in this clone");
        return error_remedy(err, "Verify where the case was opened, or open a new case here.");
    }
    list_each (path, &inputs->paths) {
        struct fingerprint frozen = take_fingerprint(inputs->folder, *path, arena);
        struct fingerprint live = take_fingerprint(checkout->root, *path, arena);
        if (frozen.files != live.files || frozen.sum != live.sum)
            observer_warn(
                observer,
                "The input %s has changed since the case was opened. Both variants get it "
                "as it was then; what the code produces belongs in --build.",
                *path);
    }
    return true;
}

void inputs_release(const char *id, const struct checkout *checkout, struct arena *arena)
{
    struct error ignored;
    const char *store = id && checkout->in_git ? find_store(checkout, arena, &ignored) : NULL;
    if (store)
        scratch_remove(path_join(arena, store, id));
}

bool inputs_copy_into(const struct inputs *inputs, const char *tree, struct arena *arena,
                      struct error *err)
{
    return !inputs->folder || copy_paths(&inputs->paths, inputs->folder, tree, arena, err);
}

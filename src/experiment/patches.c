#include "experiment/patches.h"

#include "base/file.h"

#include <string.h>

void patches_by_file(struct patches *out, const char *from, const char *to,
                     const struct strings *paths, const struct checkout *checkout,
                     struct arena *arena)
{
    struct git_call call = {.directory = checkout->root};
    struct strings renames = {0}; /* a status, the old path and the new, for each */
    struct error none_found;
    if (paths->count > 1)
        git_list(&renames, &call,
                 GIT_ARGUMENTS("diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R",
                               "--name-status", from, to),
                 arena, &none_found);
    list_each (path, paths) {
        struct patch patch = {from, to, .subject = NULL};
        strings_add(arena, &patch.paths, *path);
        for (size_t i = 0; i + 2 < renames.count; i += 3) {
            const char *old = renames.items[i + 1], *new = renames.items[i + 2];
            if (text_equal(*path, new))
                strings_add(arena, &patch.paths, old);
            else if (text_equal(*path, old) && strings_contain(paths, new))
                patch.paths.count = 0;
        }
        if (patch.paths.count)
            *list_push(arena, out) = patch;
    }
}

/* Those of the paths in which two commits differ. */
static bool find_touched(struct strings *out, const char *from, const char *to,
                         const struct strings *paths, const struct checkout *checkout,
                         struct arena *arena, struct error *err)
{
    struct strings all, sorted = {0};
    *out = sorted;
    if (!snapshot_changes(&all, &(struct snapshot){.commit = from},
                          &(struct snapshot){.commit = to}, checkout, arena, err))
        return false;
    list_each (path, paths)
        strings_add(arena, &sorted, *path);
    strings_sort(&sorted);
    list_each (path, &all)
        if (strings_contain_sorted(&sorted, *path))
            strings_add(arena, out, *path);
    return true;
}

/* From the baseline's head to the candidate's, oldest first, along first parents. */
static struct strings list_commits(const struct snapshot *before, const struct snapshot *after,
                                   const struct checkout *checkout, struct arena *arena)
{
    struct error unrelated;
    const char *range =
        before->head ? text_format(arena, "%s..%s", before->head, after->head) : after->head;
    const char *lines = git_ask(
        checkout->root,
        GIT_ARGUMENTS("rev-list", "--first-parent", "--reverse", "--max-count=200", range, "--"),
        arena, &unrelated);
    lines = text_format(arena, "%s\n%s", before->head ? before->head : "", lines ? lines : "");
    return text_split(arena, lines, strlen(lines), '\n');
}

bool patches_by_commit(struct patches *out, const struct snapshot *before,
                       const struct snapshot *after, const struct strings *paths,
                       const struct checkout *checkout, struct arena *arena, struct error *err)
{
    struct strings commits = after->head ? list_commits(before, after, checkout, arena)
                                         : (struct strings){0},
                   touched;
    const char *previous = NULL;
    struct error gone;
    *out = (struct patches){0};
    /* The baseline may have held work that was committed only later, so the line starts at the last
     * commit that is like it. */
    list_each (commit, &commits) {
        if (!find_touched(&touched, before->commit, *commit, paths, checkout, arena, &gone))
            continue;
        if (!touched.count) {
            out->count = 0;
        } else if (!previous) {
            continue;
        } else if (find_touched(&touched, previous, *commit, paths, checkout, arena, &gone) &&
                   touched.count) {
            const char *subject = git_ask(
                checkout->root,
                GIT_ARGUMENTS("show", "--no-patch", "--no-show-signature", "--format=%s", *commit),
                arena, &gone);
            *list_push(arena, out) =
                (struct patch){previous, *commit, touched, subject ? subject : ""};
        }
        previous = *commit;
    }
    if (!out->count)
        return true;
    if (!find_touched(&touched, previous, after->commit, paths, checkout, arena, err))
        return false;
    patches_by_file(out, previous, after->commit, &touched, checkout, arena);
    return true;
}

static bool make_text(struct git_call *call, const struct patch *patch, bool backwards,
                      struct arena *arena, struct error *err)
{
    const char *const start[] = {"--literal-pathspecs",
                                 "diff-tree",
                                 "--patch",
                                 "--binary",
                                 "--full-index",
                                 "--no-renames",
                                 backwards ? patch->to : patch->from,
                                 backwards ? patch->from : patch->to,
                                 "--"};
    struct strings words = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        strings_add(arena, &words, start[i]);
    list_each (path, &patch->paths)
        strings_add(arena, &words, *path);
    strings_add(arena, &words, NULL);
    return git_run(call, words.items, arena, err);
}

static bool apply_in(struct snapshot *out, const struct snapshot *base, struct git_call *call,
                     struct arena *arena, struct error *err)
{
    struct git_call applying = *call;
    struct error misfit;
    applying.input = call->output;
    if (!git_run(call, GIT_ARGUMENTS("read-tree", base->tree), arena, err))
        return false;
    /* A merge copes where other changes lie only near, but an old git has none without files. */
    if (!git_run(&applying, GIT_ARGUMENTS("apply", "--cached", "--whitespace=nowarn"), arena,
                 &misfit) &&
        !git_run(&applying, GIT_ARGUMENTS("apply", "--cached", "--whitespace=nowarn", "--3way"),
                 arena, &misfit))
        return true;
    if (git_run(call, GIT_ARGUMENTS("write-tree"), arena, &misfit))
        out->commit = out->tree = text_trim(arena, call->output.data);
    return true;
}

bool patch_apply(struct snapshot *out, const struct snapshot *base, const struct patch *patch,
                 bool backwards, const struct checkout *checkout, struct arena *arena,
                 struct error *err)
{
    struct scratch scratch;
    struct git_call call;
    *out = (struct snapshot){0};
    if (!checkout_open_scratch(checkout, &scratch, arena, err))
        return false;
    bool ok = snapshot_borrow_objects(&call, checkout->root, path_join(arena, scratch.path, "git"),
                                      scratch.path, arena, err) &&
              make_text(&call, patch, backwards, arena, err) &&
              apply_in(out, base, &call, arena, err);
    checkout_close_scratch(checkout, &scratch);
    return ok;
}

#include "base/git.h"

#include "base/file.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char **make_environment(const struct strings *own, struct arena *arena)
{
    /* Set when perfcase is called from a git hook; they would redirect calls in submodules. */
    static const char *const dropped[] = {"GIT_DIR=",      "GIT_WORK_TREE=", "GIT_INDEX_FILE=",
                                          "GIT_PREFIX=",   "GIT_AUTHOR_",    "GIT_COMMITTER_",
                                          "GIT_NAMESPACE="};
    static const char *const added[] = {"GIT_AUTHOR_NAME=perfcase",
                                        "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=perfcase",
                                        "GIT_COMMITTER_EMAIL=", "GIT_OPTIONAL_LOCKS=0"};
    struct strings variables = {0};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        strings_add(arena, &variables, added[i]);
    list_each (variable, own)
        strings_add(arena, &variables, *variable);
    for (char **variable = environ; *variable; variable++) {
        bool keep = true;
        for (size_t i = 0; i < COUNT_OF(dropped); i++)
            keep &= !text_starts_with(*variable, dropped[i]);
        if (keep)
            strings_add(arena, &variables, *variable);
    }
    strings_add(arena, &variables, NULL);
    return (char **)variables.items;
}

static char **make_arguments(const char *directory, const char *const *given, struct arena *arena)
{
    static const char *const settings[] = {
        "core.hooksPath=/dev/null", "core.fsmonitor=false", "core.sparseCheckout=false",
        "core.splitIndex=false",    "core.autocrlf=false",  "core.safecrlf=false",
        "core.fileMode=true",       "core.symlinks=true",   "core.ignoreStat=false"};
    struct strings words = {0};
    strings_add(arena, &words, "git");
    strings_add(arena, &words, "-C");
    strings_add(arena, &words, directory);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        strings_add(arena, &words, "-c");
        strings_add(arena, &words, settings[i]);
    }
    do
        strings_add(arena, &words, *given);
    while (*given++);
    return (char **)words.items;
}

/* The three streams are files in memory, so neither side can block on the other. */
static bool run_on_streams(struct git_call *call, const char *const *arguments,
                           const int streams[3], struct arena *arena, struct error *err)
{
    if (call->input.length &&
        pwrite(streams[0], call->input.data, call->input.length, 0) != (ssize_t)call->input.length)
        return error_system(err, "cannot pass input to git");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t pid;
    errno =
        posix_spawnp(&pid, "git", &actions, NULL, make_arguments(call->directory, arguments, arena),
                     make_environment(&call->variables, arena));
    int cause = errno;
    posix_spawn_file_actions_destroy(&actions);
    if (cause) {
        error_set(err, "cannot run git: %s", strerror(cause));
        return error_remedy(err, "Install git: snapshots are git commits.");
    }
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
        return error_system(err, "cannot wait for git");
    if (status != 0) {
        error_set(err, "git %s failed in %s", arguments[0], call->directory);
        file_read_tail(streams[2], err->output, sizeof(err->output));
        return false;
    }
    lseek(streams[1], 0, SEEK_SET);
    return file_read_descriptor(&call->output, streams[1], SIZE_MAX, arena) ||
           error_system(err, "cannot read what git printed");
}

bool git_run(struct git_call *call, const char *const *arguments, struct arena *arena,
             struct error *err)
{
    int streams[3];
    bool ok = true;
    for (int i = 0; i < 3; i++) {
        streams[i] = memfd_create("git", MFD_CLOEXEC);
        if (streams[i] < 0)
            ok = error_system(err, "cannot make a stream for git");
    }
    ok = ok && run_on_streams(call, arguments, streams, arena, err);
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return ok;
}

bool git_list(struct strings *out, struct git_call *call, const char *const *arguments,
              struct arena *arena, struct error *err)
{
    bool ok = git_run(call, arguments, arena, err);
    *out =
        ok ? text_split(arena, call->output.data, call->output.length, '\0') : (struct strings){0};
    return ok;
}

const char *git_ask(const char *directory, const char *const *arguments, struct arena *arena,
                    struct error *err)
{
    struct git_call call = {.directory = directory};
    if (!git_run(&call, arguments, arena, err))
        return NULL;
    if (text_ends_with(call.output.data, "\n"))
        call.output.data[call.output.length - 1] = '\0';
    return call.output.data;
}

bool git_find_top(const char **top, const char *directory, struct arena *arena, struct error *err)
{
    *top = NULL;
    const char *folder = directory;
    while (!file_exists(path_join(arena, folder, ".git"))) {
        if (text_equal(folder, "/"))
            return true;
        folder = path_parent(arena, folder);
    }
    *top = git_ask(directory, GIT_ARGUMENTS("rev-parse", "--show-toplevel"), arena, err);
    return *top || error_wrap(err, "cannot open the checkout at %s", folder);
}

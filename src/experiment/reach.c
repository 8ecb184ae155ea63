#include "experiment/reach.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/git.h"
#include "base/words.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct search {
    const struct variant *variant;
    const struct checkout *checkout;
    struct observer *observer;
    struct arena arena;
    bool link_found;
};

static bool continues_name(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

/* Whether text holds the path, and not just a longer name that begins or ends with it. */
static bool mentions(const char *text, const char *path)
{
    for (const char *at = text; at && *path && (at = strstr(at, path)); at++) {
        const char *after = at + strlen(path);
        if ((at == text || !continues_name(at[-1]) || *path == '/') && !continues_name(*after) &&
            !(*after == '.' && continues_name(after[1])))
            return true;
    }
    return false;
}

static void warn(struct search *search, const char *what, const char *remedy)
{
    observer_warn(search->observer,
                  "%s reaches back into the checkout, so both variants may run the same code. %s",
                  what, remedy);
}

static bool leads_into_checkout(struct search *search, const char *path)
{
    const char *resolved = path_resolve(&search->arena, path);
    return resolved && path_within(resolved, search->checkout->root) &&
           !path_within(resolved, search->variant->tree);
}

static const char *find_program(struct search *search, const char *name)
{
    const char *list = getenv("PATH");
    if (strchr(name, '/') || !list)
        return path_join(&search->arena, search->variant->directory, name);
    struct strings folders = text_split(&search->arena, list, strlen(list), ':');
    list_each (folder, &folders) {
        const char *path = path_join(&search->arena, search->variant->directory,
                                     path_join(&search->arena, *folder, name));
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* pip and its kin record an editable install as a small file that holds the source's path. */
static void check_site_packages(struct search *search, const char *prefix)
{
    glob_t found;
    const char *pattern = text_format(
        &search->arena, "%s/lib/python*/*-packages/{*.pth,*.egg-link,__editable__*.py}", prefix);
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (mentions(file_read_small(&search->arena, found.gl_pathv[i]),
                         search->checkout->root))
                warn(search,
                     text_format(&search->arena, "The editable install %s",
                                 strrchr(found.gl_pathv[i], '/') + 1),
                     "Install into the tree with --build, or set PYTHONPATH to a relative path.");
    globfree(&found);
}

static void check_program(struct search *search, const char *name)
{
    const char *program = find_program(search, name);
    if (!program)
        return;
    if (name[0] != '/' && leads_into_checkout(search, program))
        warn(search, text_format(&search->arena, "The program %s", name),
             "Call it by a path relative to the checkout.");
    check_site_packages(search, path_parent(&search->arena, path_parent(&search->arena, program)));
}

static void check_commands(struct search *search)
{
    for (enum workload_key key = 0; key < WORKLOAD_KEYS; key++) {
        const char *text = search->variant->text[key];
        struct strings words = {0};
        struct error ignored;
        if (!text)
            continue;
        bool reaches = mentions(text, search->checkout->root);
        words_split(&words, text, &search->arena, &ignored);
        list_each (word, &words)
            reaches |= **word == '/' && leads_into_checkout(search, *word);
        if (reaches)
            warn(search,
                 key == KEY_RUN ? "The command"
                                : text_format(&search->arena, "--%s", workload_keys[key].name),
                 "Use relative paths.");
        if (key == KEY_RUN && words.count)
            check_program(search, words.items[0]);
    }
}

static void check_environment(struct search *search)
{
    static const char *const lists[] = {"PYTHONPATH", "NODE_PATH",       "LD_LIBRARY_PATH",
                                        "LD_PRELOAD", "CLASSPATH",       "PERL5LIB",
                                        "RUBYLIB",    "CARGO_TARGET_DIR"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (mentions(getenv(lists[i]), search->checkout->root))
            warn(search, lists[i], "Make it relative, or unset it.");
    check_program(search, "python3");
    check_site_packages(search, "/usr/local");
    if (getenv("HOME"))
        check_site_packages(search, path_join(&search->arena, getenv("HOME"), ".local"));
    if (getenv("VIRTUAL_ENV"))
        check_site_packages(search, getenv("VIRTUAL_ENV"));
}

static void check_link(const char *path, const struct stat *status, void *context)
{
    struct search *search = context;
    if (search->link_found || !S_ISLNK(status->st_mode) || !leads_into_checkout(search, path))
        return;
    search->link_found = true;
    warn(search,
         text_format(&search->arena, "The link %s", path_within(path, search->variant->tree)),
         "Make it relative.");
}

/* A script that the command names may itself hold the checkout's path. */
static void check_scripts(struct search *search, const struct snapshot *snapshot)
{
    struct git_call call = {.directory = search->checkout->root};
    struct error none;
    const char *needle = text_format(&search->arena, "%s/", search->checkout->root);
    if (!git_run(&call, GIT_ARGUMENTS("grep", "-lIzF", "-e", needle, snapshot->commit),
                 &search->arena, &none))
        return;
    struct strings found = text_split(&search->arena, call.output.data, call.output.length, '\0');
    list_each (entry, &found) {
        const char *path = *entry + strlen(snapshot->commit) + 1, *slash = strrchr(path, '/');
        for (enum workload_key key = 0; key < WORKLOAD_KEYS; key++)
            if (mentions(search->variant->text[key], slash ? slash + 1 : path))
                warn(search, text_format(&search->arena, "A path in %s", path),
                     "Make it relative.");
    }
}

void reach_warn(const struct variant *variant, const struct snapshot *snapshot,
                const struct checkout *checkout, struct observer *observer)
{
    struct search search = {.variant = variant, .checkout = checkout, .observer = observer};
    check_commands(&search);
    check_environment(&search);
    check_scripts(&search, snapshot);
    folder_walk(variant->tree, check_link, &search);
    arena_release(&search.arena);
}

static bool was_written_outside(struct search *search, const char *path, struct timespec since)
{
    const char *resolved = path ? path_resolve(&search->arena, path) : NULL;
    struct stat status;
    return resolved && !path_within(resolved, search->variant->tree) &&
           stat(resolved, &status) == 0 &&
           (status.st_ctim.tv_sec != since.tv_sec ? status.st_ctim.tv_sec > since.tv_sec
                                                  : status.st_ctim.tv_nsec >= since.tv_nsec) &&
           S_ISREG(status.st_mode);
}

void reach_warn_of_shared_build(const struct variant *variant, struct timespec since,
                                struct observer *observer)
{
    struct search search = {.variant = variant};
    struct strings words = {0};
    struct error ignored;
    words_split(&words, variant->text[KEY_RUN], &search.arena, &ignored);
    list_each (word, &words) {
        bool is_program = word == words.items;
        bool built = **word == '/' && (mentions(variant->text[KEY_BUILD], *word) ||
                                       mentions(variant->text[KEY_SETUP], *word));
        if ((is_program || built) &&
            was_written_outside(&search, is_program ? find_program(&search, *word) : *word, since))
            observer_warn(observer,
                          "%s is made outside the scratch trees, so both variants may run the last "
                          "build. Make it inside, at a relative path.",
                          *word);
    }
    arena_release(&search.arena);
}

static bool is_named(const char *path, const struct variant *variant, const struct error *err)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return mentions(err->output, name) || mentions(err->message, path) ||
           mentions(variant->text[KEY_RUN], name);
}

void reach_explain_failure(const struct variant *variant, const struct checkout *checkout,
                           bool guess, struct error *err)
{
    struct arena arena = {0};
    struct git_call call = {.directory = checkout->root};
    struct error ignored;
    struct strings paths = {0}, named = {0}, others = {0};
    if (git_run(&call,
                GIT_ARGUMENTS("ls-files", "-z", "--others", "--ignored", "--exclude-standard",
                              "--directory"),
                &arena, &ignored))
        paths = text_split(&arena, call.output.data, call.output.length, '\0');
    list_each (entry, &paths) {
        const char *path = path_normalise(&arena, *entry);
        struct strings *list = is_named(path, variant, err) ? &named : &others;
        if (!path_within(path, PERFCASE_FOLDER) && list->count < 4 &&
            !file_exists(path_join(&arena, variant->tree, path)))
            strings_add(&arena, list, path);
    }
    if (named.count || (guess && others.count))
        error_remedy(
            err,
            "It ran in a scratch tree, which leaves out what git ignores: %s%s. If it needs "
            "that, open the case with --build CMD to make it, or --inputs PATH to copy it.",
            named.count ? "" : "for example ",
            strings_join(&arena, named.count ? &named : &others, ", "));
    arena_release(&arena);
}

/* Running git, and finding the checkout. */
#pragma once

#include "base/error.h"

struct git_call {
    const char *directory;
    struct strings variables; /* NAME=VALUE, for its environment */
    struct text input;        /* for its stdin */
    struct text output;       /* filled in */
};

/* Runs git with the NULL-terminated arguments. The user's hooks do not run, and settings that
 * would hide a file or its mode are overridden. A failure carries the end of git's stderr. */
bool git_run(struct git_call *call, const char *const *arguments, struct arena *arena,
             struct error *err);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* As git_run, for output that is a list with a NUL after each item. */
bool git_list(struct strings *out, struct git_call *call, const char *const *arguments,
              struct arena *arena, struct error *err);

/* What git prints, without the last newline; NULL if it fails. */
const char *git_ask(const char *directory, const char *const *arguments, struct arena *arena,
                    struct error *err);

/* Sets *top to the top of the checkout around directory, or to NULL when there is none. Fails
 * where there is one that git cannot open: to go on would pass for "outside git". */
bool git_find_top(const char **top, const char *directory, struct arena *arena, struct error *err);

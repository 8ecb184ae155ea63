/* Where perfcase was started: the git checkout, if there is one, and the folders that go with it.
 */
#pragma once

#include "base/scratch.h"

#define PERFCASE_FOLDER ".perfcase"

struct checkout {
    bool in_git;
    const char *root;    /* the top of the checkout; outside git, the current folder */
    const char *current; /* the current folder */
};

/* Also sweeps up the scratch folders that a crash left behind. */
bool checkout_find(struct checkout *out, struct arena *arena, struct error *err);

/* A scratch folder on the checkout's filesystem, so that disk costs are the same there. */
bool checkout_open_scratch(const struct checkout *checkout, struct scratch *out,
                           struct arena *arena, struct error *err);
bool checkout_close_scratch(const struct checkout *checkout, struct scratch *scratch);

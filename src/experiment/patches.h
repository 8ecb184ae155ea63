/* The difference between two snapshots, cut into pieces that can be applied one at a time. */
#pragma once

#include "experiment/snapshot.h"

struct patch {
    const char *from, *to; /* commits */
    struct strings paths;
    const char *subject; /* of the commit that it is; NULL for one file's difference */
};

struct patches {
    struct patch *items;
    size_t count, capacity;
};

/* Appends one for each path. A file that was renamed is one, with its new path first. */
void patches_by_file(struct patches *out, const char *from, const char *to,
                     const struct strings *paths, const struct checkout *checkout,
                     struct arena *arena);

/* One for each commit between them that touches the paths, and then one for each path that has
 * changes on top of those. Where no line of commits leads from before to after, there are none. */
bool patches_by_commit(struct patches *out, const struct snapshot *before,
                       const struct snapshot *after, const struct strings *paths,
                       const struct checkout *checkout, struct arena *arena, struct error *err);

/* base with the patch applied, or taken back. out has no tree if the patch does not fit. It is
 * pinned by nothing, and its commit is only a tree. */
bool patch_apply(struct snapshot *out, const struct snapshot *base, const struct patch *patch,
                 bool backwards, const struct checkout *checkout, struct arena *arena,
                 struct error *err);

/* Language runtimes that keep a heap or generate code of their own, and what to do about each. */
#pragma once

#include "base/error.h"
#include "stack/atlas.h"

struct runtime {
    const char *name;
    const char *modules[3]; /* patterns for the names of its files */
    const char *heap_remedy;
    const char *names_remedy; /* for its generated code; NULL if it has none */
};

/* The one that the module belongs to, or NULL. */
const struct runtime *runtime_of(const struct module *module);

/* Fails if the heap sampler cannot be preloaded into the program, which is looked for as by a shell
 * in directory. A program that cannot be found or read passes: starting it will tell more. */
bool runtime_check_preloading(const char *program, const char *directory, struct error *err);

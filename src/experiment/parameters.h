/* Parameters: NAME=VALUE,VALUE lists, numeric scans, and filling {NAME} in. */
#pragma once

#include "model/results.h"

enum {
    MOST_VARIANTS = 10000
};

struct parameter_list {
    const char *name;
    struct strings values;
};

/* Commas part the values; "\," is a comma and "\\" a backslash. */
bool parameter_list_parse(struct parameter_list *out, const char *text, struct arena *arena,
                          struct error *err);
/* The text that parses back to the list. */
const char *parameter_list_format(const struct parameter_list *list, struct arena *arena);

/* The values from first to last. step may be NULL for 1, but only between whole numbers. */
bool parameter_scan(struct strings *out, const char *first, const char *last, const char *step,
                    struct arena *arena, struct error *err);

/* Replaces each declared {NAME}, in one pass: braces in a value stay as they are. NULL stays NULL.
 */
const char *parameters_fill(const struct parameters *parameters, const char *text,
                            struct arena *arena);
/* With a port of 0, it stays as it is. */
const char *parameters_fill_port(const char *text, unsigned port, struct arena *arena);
bool parameter_is_used(const char *name, const char *text);

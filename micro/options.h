/* The flags of a benchmark program. */
#pragma once

#include "micro/sampling.h"

#include <stdio.h>

struct options {
    bool help, version, list, json, gate;
    const char *filter;
    LIST(const char *) saves;
    double margin;
    uint64_t seed;
    struct limits limits;
};

/* json is set even where it fails, so that the error can take that form. */
bool options_parse(struct options *out, struct suite *suite, int argc, char **argv);

void options_print_help(FILE *stream, const char *program);

/* Reads tests/data/reference.txt, whose headings name the columns of each kind of row. */
#pragma once

#include "check.h"

#include <stdio.h>

struct row {
    double at[128];
    size_t count;
};

/* Checks every row of the kind, of which there must be some. */
static inline void reference_each(const char *kind, void (*check)(struct row *row))
{
    FILE *stream = fopen(TEST_DATA "/reference.txt", "re");
    require(stream);
    size_t rows = 0, length = strlen(kind);
    for (char line[4096]; fgets(line, sizeof(line), stream);) {
        if (strncmp(line, kind, length) != 0 || line[length] != ' ')
            continue;
        struct row row = {0};
        for (char *cursor = line + length; *cursor == ' '; row.count++) {
            require(row.count < sizeof(row.at) / sizeof(row.at[0]));
            row.at[row.count] = strtod(cursor, &cursor);
        }
        check(&row);
        rows++;
    }
    fclose(stream);
    require(rows > 0);
}

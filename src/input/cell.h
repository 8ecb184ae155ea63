/* Numbers as people write them. "1,234" is a thousand and more in one country, and barely more than
 * one in the next, so a cell is read both ways, and the rest of the file decides. */
#pragma once

#include "base/error.h"

enum decimal {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DECIMAL_UNKNOWN
};

struct cell {
    double value[DECIMAL_UNKNOWN]; /* by the decimal mark; NAN where that makes no sense of it */
    const char *unit;              /* what follows the number, within the text */
};

/* False if it does not start with a number in either reading. */
bool cell_read(struct cell *out, const char *text);
/* Empty, or a way to say "no value". */
bool cell_is_blank(const char *text);

/* What some cells say of their decimal mark. Zero-initialise to start one. */
struct decimal_clues {
    size_t only[DECIMAL_UNKNOWN]; /* the line of the first cell that reads one way only */
    size_t doubt_line;            /* and of the first that reads two ways */
    char doubt[32];
};

void decimal_clues_add(struct decimal_clues *clues, const struct cell *cell, const char *text,
                       size_t line);

/* given is the user's choice, and fallback what the file's other columns say; either may be
 * unknown. A point is taken for a decimal one unless point_is_doubtful. */
bool decimal_decide(enum decimal *out, const struct decimal_clues *clues, enum decimal given,
                    enum decimal fallback, bool point_is_doubtful, struct error *err);

#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST = 64
};

static bool alike(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* Edit distance in which swapping two neighbours is one slip, and case is free. */
static size_t count_slips(const char *left, size_t rows, const char *right, size_t columns)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !alike(left[i - 1], right[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && alike(left[i - 1], right[j - 2]) &&
                alike(left[i - 2], right[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *spelling_nearest(const char *typed, const struct strings *known)
{
    size_t length = strlen(typed), fewest = SIZE_MAX;
    const char *nearest = NULL;
    list_each (name, known) {
        size_t name_length = strlen(*name);
        if (!length || length > LONGEST || name_length > LONGEST)
            continue;
        size_t slips = count_slips(typed, length, *name, name_length);
        bool abbreviated = length >= 3 && text_starts_with(*name, typed);
        bool close = slips <= MAX(1, MAX(length, name_length) / 3) && slips < length;
        if ((close || abbreviated) && slips < fewest) {
            fewest = slips;
            nearest = *name;
        }
    }
    return nearest;
}

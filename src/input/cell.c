#include "input/cell.h"

#include "model/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_DIGITS = 400
};

/* Spaces of several widths, and apostrophes. The lone byte is Latin-1's hard space. */
static size_t gap_length(const char *at)
{
    static const char *const gaps[] = {
        " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99", "\xa0"};
    for (size_t i = 0; (*at == ' ' || *at == '\'' || *at & 0x80) && i < COUNT_OF(gaps); i++)
        if (text_starts_with(at, gaps[i]))
            return strlen(gaps[i]);
    return 0;
}

static size_t count_digits(const char *at)
{
    size_t count = 0;
    while (at[count] >= '0' && at[count] <= '9')
        count++;
    return count;
}

/* Copies the whole part without its marks. Groups are threes, or India's twos before the last. */
static const char *read_whole(char **to, const char *at, char group_mark)
{
    size_t digits = count_digits(at), last_group = 3;
    bool may_group = digits >= 1 && digits <= 3 && *at != '0';
    *to = mempcpy(*to, at, digits);
    at += digits;
    for (size_t mark; may_group && (mark = *at == group_mark ? 1 : gap_length(at));) {
        digits = count_digits(at + mark);
        if (digits != 3 && (digits != 2 || *at != ','))
            break;
        *to = mempcpy(*to, at + mark, last_group = digits);
        at += mark + digits;
    }
    return last_group == 3 ? at : NULL;
}

static const char *read_as(double *out, const char *at, char decimal_mark, char group_mark)
{
    char plain[MOST_DIGITS + 8], *to = plain;
    bool is_minus_sign = *at & 0x80 && text_starts_with(at, "\xe2\x88\x92");
    if (*at == '-' || is_minus_sign)
        *to++ = '-';
    at += is_minus_sign ? 3 : *at == '-' || *at == '+';
    if (strnlen(at, MOST_DIGITS) == MOST_DIGITS || !(at = read_whole(&to, at, group_mark)))
        return NULL;
    if (*at == decimal_mark) {
        *to++ = '.';
        to = mempcpy(to, at + 1, count_digits(at + 1));
        at += 1 + count_digits(at + 1);
    }
    size_t exponent = (*at | 0x20) == 'e' ? 1U + (at[1] == '-' || at[1] == '+') : 0;
    exponent = exponent && count_digits(at + exponent) ? exponent + count_digits(at + exponent) : 0;
    *(char *)mempcpy(to, at, exponent) = '\0';
    at += exponent;
    while (*at != '\'' && gap_length(at))
        at += gap_length(at);
    const char *end = number_parse(out, plain);
    bool is_unit = !*at || isalpha((unsigned char)*at) || *at & 0x80 || *at == '%' ||
                   (*at == '/' && isalpha((unsigned char)at[1]));
    return end && !*end && is_unit ? at : NULL;
}

bool cell_read(struct cell *out, const char *text)
{
    const char *ends[] = {read_as(&out->value[DECIMAL_POINT], text, '.', ','),
                          read_as(&out->value[DECIMAL_COMMA], text, ',', '.')};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        out->value[i] = ends[i] ? out->value[i] : NAN;
    out->unit = ends[0] ? ends[0] : ends[1];
    return out->unit != NULL;
}

bool cell_is_blank(const char *text)
{
    static const char *const words[] = {"-",   "--",   "?",    "NA",  "N/A", "#N/A",
                                        "NaN", "null", "none", "nil", "–",   "—"};
    for (size_t i = 0; *text && !isdigit((unsigned char)*text) && i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return !*text;
}

void decimal_clues_add(struct decimal_clues *clues, const struct cell *cell, const char *text,
                       size_t line)
{
    double point = cell->value[DECIMAL_POINT], comma = cell->value[DECIMAL_COMMA];
    size_t *first = isnan(comma)   ? &clues->only[DECIMAL_POINT]
                    : isnan(point) ? &clues->only[DECIMAL_COMMA]
                                   : &clues->doubt_line;
    if (point == comma || *first)
        return;
    *first = line;
    if (first == &clues->doubt_line)
        snprintf(clues->doubt, sizeof(clues->doubt), "%s", text);
}

bool decimal_decide(enum decimal *out, const struct decimal_clues *clues, enum decimal given,
                    enum decimal fallback, bool point_is_doubtful, struct error *err)
{
    size_t point = clues->only[DECIMAL_POINT], comma = clues->only[DECIMAL_COMMA];
    if (given != DECIMAL_UNKNOWN && clues->only[!given])
        return error_set(err, "line %zu: a number goes against --decimal", clues->only[!given]);
    if (point && comma) {
        error_set(err, "line %zu has a decimal point, and line %zu a decimal comma", point, comma);
        return error_remedy(err, "Write all the numbers of a column one way.");
    }
    *out = given != DECIMAL_UNKNOWN ? given
           : point                  ? DECIMAL_POINT
           : comma                  ? DECIMAL_COMMA
                                    : fallback;
    if (*out != DECIMAL_UNKNOWN)
        return true;
    *out = DECIMAL_POINT;
    if (!clues->doubt_line || (!point_is_doubtful && !strchr(clues->doubt, ',')))
        return true;
    error_set(err, "line %zu: the mark in '%s' could be a decimal one, or stand between thousands",
              clues->doubt_line, clues->doubt);
    return error_remedy(err, "Say which the file has: --decimal point, or --decimal comma.");
}

/* The one home of units: reading "50ms" and writing "526 ms". */
#pragma once

#include "base/error.h"

/* Values are held in seconds, bytes, or fractions of one. */
enum unit {
    UNIT_NONE, /* a bare number */
    UNIT_COUNT,
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_SHARE,    /* 2% */
    UNIT_MULTIPLE, /* 0.5x */
    UNIT_RATE,     /* each second */
    UNIT_BYTE_RATE,
    UNIT_KINDS
};

/* As they stand in JSON. */
extern const char *const unit_names[UNIT_KINDS];

struct quantity {
    double value;
    enum unit unit;
};

/* Reads a finite decimal number at the start of text. Returns its end, or NULL if none is there. */
const char *number_parse(double *out, const char *text);
bool count_parse(size_t *out, const char *text, struct error *err);

/* value * scale, exactly where the scale is a thousandth or the like. */
double unit_convert(double value, double scale);
/* Finite, and small enough to square and to add up. */
bool value_is_usable(double value);

/* A number with any known unit, or with none. */
bool quantity_parse(struct quantity *out, const char *text, struct error *err);
/* A quantity that must be of this unit and not negative. Zero may go without the unit. */
bool quantity_parse_as(double *out, const char *text, enum unit unit, struct error *err);
/* "a time, such as 50ms or 1.5s" */
const char *unit_example(enum unit unit);

/* One way to show values of a unit, so that neighbours can share it. */
struct scale {
    double size;
    const char *suffix;
};

struct scale scale_for(double value, enum unit unit);
/* About three significant digits, without the suffix. */
const char *scale_digits(struct arena *arena, struct scale scale, double value);
const char *scale_format(struct arena *arena, struct scale scale, double value);
const char *unit_format(struct arena *arena, double value, enum unit unit);

/* A floor: the least that some work must cost, as a sum of known costs. docs/method.md gives the
 * grammar. */
#pragma once

#include "model/unit.h"

/* A value, with the powers of seconds and bytes in its unit. */
struct amount {
    double value;
    int seconds, bytes;
};

struct known_cost {
    const char *name;
    struct amount amount;
    const char *source; /* built-in, defined or measured */
};

struct known_costs {
    struct known_cost *items;
    size_t count, capacity;
};

struct known_costs costs_built_in(struct arena *arena);
/* Replaces any of that name. */
void costs_set(struct known_costs *costs, struct known_cost cost, struct arena *arena);
/* Each is NAME=EXPRESSION, and may use those before it. */
bool costs_define(struct known_costs *costs, const struct strings *definitions, struct arena *arena,
                  struct error *err);

/* One part of the outermost sum. */
struct floor_term {
    const char *text;
    double value;
};

struct floor {
    const char *expression;
    struct quantity limit; /* the least time, or the highest rate */
    LIST(struct floor_term) terms;
    struct known_costs used;
};

bool floor_parse(struct floor *out, const char *expression, const struct known_costs *costs,
                 struct arena *arena, struct error *err);

/* In a form that parses back: "100 µs / 1 MB". */
const char *amount_format(struct arena *arena, struct amount amount);

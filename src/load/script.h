/* What is sent. Request number N depends only on N and the seed, so threads and machines can share
 * one sequence without a word between them. */
#pragma once

#include "base/error.h"
#include "stats/zipf.h"

enum {
    MOST_HEADERS = 100,
    MOST_KEYS = 16
};

struct header {
    const char *name, *value;
};

struct headers {
    struct header *items;
    size_t count, capacity;
};

struct request {
    const char *method, *target;
    struct headers headers; /* Host first */
    struct text body;
};

/* Fills {name} in a target, a header's value or a body. */
struct key {
    const char *name;
    struct zipf ranks;     /* uniform with an exponent of 0 */
    struct strings values; /* by rank; with none, the rank is the value */
};

struct script {
    LIST(struct request) requests; /* gone through in turn */
    LIST(struct key) keys;
    uint64_t seed;
};

/* Reads "Name: value", which must be fit to send. No error repeats the value. */
bool header_parse(struct header *out, const char *text, struct arena *arena, struct error *err);
bool header_check(struct header header, struct error *err);
const char *headers_find(const struct headers *headers, const char *name);
/* Replaces any of that name. */
void headers_set(struct headers *headers, struct header header, struct arena *arena);
bool method_check(const char *method, struct error *err);

/* Room for a request with its keys filled in. Start one as {.text.arena = arena}. */
struct draft {
    struct request request;
    struct header headers[MOST_HEADERS];
    struct builder text;
};

/* Valid until the draft is used again. */
const struct request *script_request(const struct script *script, uint64_t number,
                                     struct draft *draft);

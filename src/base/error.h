/* A failure on its way up: the cause, gathering context, and the remedy. */
#pragma once

#include "base/text.h"

#include <errno.h>

enum error_kind {
    ERROR_INPUT,      /* wrong usage, or something that cannot be read or written */
    ERROR_WORKLOAD,   /* the workload or its check failed, so the measurement is invalid */
    ERROR_INTERRUPTED /* the user asked to stop */
};

struct error {
    enum error_kind kind;
    const char *variant; /* of a workload, if one is to blame */
    char message[2048];
    char remedy[1024];
    char output[2048]; /* what a failed program wrote: as a rule, the end of its stderr */
};

/* These fill in err. They return nothing, so the macros below can yield a visible false:
 * `return error_set(err, ...)` ends a failing function. */
void error_fill(struct error *err, enum error_kind kind, int errnum, const char *format, ...)
    PRINTF_LIKE(4);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_advise(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_spell(struct error *err, const char *typed, const struct strings *known);

static inline bool error_raised(void)
{
    return false;
}

#define error_set(err, ...) (error_fill(err, ERROR_INPUT, 0, __VA_ARGS__), error_raised())
#define error_workload(err, ...) (error_fill(err, ERROR_WORKLOAD, 0, __VA_ARGS__), error_raised())
#define error_interrupted(err)                                                                     \
    (error_fill(err, ERROR_INTERRUPTED, 0, "interrupted"), error_raised())
/* Appends the description of errno. */
#define error_system(err, ...) (error_fill(err, ERROR_INPUT, errno, __VA_ARGS__), error_raised())
/* Puts "CONTEXT: " before the message. */
#define error_wrap(err, ...) (error_prefix(err, __VA_ARGS__), error_raised())
#define error_remedy(err, ...) (error_advise(err, __VA_ARGS__), error_raised())
/* Sets the remedy to the known name nearest to the typed one, or else to a list of them. */
#define error_suggest(err, typed, known) (error_spell(err, typed, known), error_raised())

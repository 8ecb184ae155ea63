#include "base/error.h"

#include "base/spelling.h"

#include <stdio.h>
#include <string.h>

/* A message too long for its buffer loses its middle: the place is at its start, and the cause at
 * its end. */
static void store(char *buffer, size_t size, const char *string)
{
    struct arena scratch = {0};
    for (size_t limit = size - 1; strlen(string) >= size; limit /= 2)
        string = text_shorten(&scratch, string, limit);
    memcpy(buffer, string, strlen(string) + 1);
    arena_release(&scratch);
}

void error_fill(struct error *err, enum error_kind kind, int errnum, const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(&scratch, format, arguments);
    va_end(arguments);
    if (errnum)
        message = text_format(&scratch, "%s: %s", message, strerror(errnum));
    *err = (struct error){.kind = kind};
    store(err->message, sizeof(err->message), message);
    arena_release(&scratch);
}

void error_prefix(struct error *err, const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *context = text_vformat(&scratch, format, arguments);
    va_end(arguments);
    store(err->message, sizeof(err->message),
          text_format(&scratch, "%s: %s", context, err->message));
    arena_release(&scratch);
}

void error_advise(struct error *err, const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    store(err->remedy, sizeof(err->remedy), text_vformat(&scratch, format, arguments));
    va_end(arguments);
    arena_release(&scratch);
}

void error_spell(struct error *err, const char *typed, const struct strings *known)
{
    struct arena scratch = {0};
    const char *nearest = spelling_nearest(typed, known);
    if (nearest)
        error_advise(err, "Did you mean '%s'?", nearest);
    else if (known->count)
        error_advise(err, "Choose from: %s.", strings_join(&scratch, known, ", "));
    arena_release(&scratch);
}

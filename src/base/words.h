/* Command lines, read the way a POSIX shell reads them. */
#pragma once

#include "base/error.h"

/* Splits at blanks, honouring quotes, backslashes and comments. Nothing is expanded. */
bool words_split(struct strings *out, const char *line, struct arena *arena, struct error *err);

/* Whether a shell would do more with the line than split it and run the first word. */
bool words_need_shell(const char *line);

/* The word, quoted if it must be, ready to paste into a shell. */
const char *words_quote(struct arena *arena, const char *word);

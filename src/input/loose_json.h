/* JSON as tools write it. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* A bare NaN or Infinity becomes null, and text that is not Unicode a question mark. Every number
 * is a real. The text is changed. first_line is that of its start. NULL if it is no JSON. */
json_t *loose_json_parse(struct text text, size_t first_line, struct error *err);

/* These take NULL, and give NULL or NAN for what is missing or of another type. */
const char *loose_string(const json_t *object, const char *key);
/* A number in quotes is one too. */
double loose_number(const json_t *value);
double loose_member(const json_t *object, const char *key);

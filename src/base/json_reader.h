/* Typed access to a parsed JSON document.
 *
 * A field that is missing or of the wrong type yields an empty value and is remembered, so a
 * reader takes all its fields and then asks once, with json_reader_close, whether they were sound.
 * Unknown fields are ignored: later releases may add them. */
#pragma once

#include "base/error.h"

#include <jansson.h>

struct json_reader {
    struct arena *arena; /* strings are copied here, and outlive the reader */
    json_t *root;
    const char *bad_key; /* the first field that was not as asked */
};

bool json_reader_open(struct json_reader *reader, struct text text, struct arena *arena,
                      struct error *err);
bool json_reader_close(struct json_reader *reader, struct error *err);

/* Marks a field whose value the caller could not accept. */
void json_reject(struct json_reader *reader, const char *key);

json_t *json_get_object(struct json_reader *reader, json_t *object, const char *key);
json_t *json_get_array(struct json_reader *reader, json_t *object, const char *key);
/* NULL if there is no such field. */
json_t *json_get_any_array(struct json_reader *reader, json_t *object, const char *key);
/* Never NULL. */
const char *json_get_string(struct json_reader *reader, json_t *object, const char *key);
/* NULL for null or no field. */
const char *json_get_optional(struct json_reader *reader, json_t *object, const char *key);
/* NAN for null. */
double json_get_number(struct json_reader *reader, json_t *object, const char *key);
size_t json_get_count(struct json_reader *reader, json_t *object, const char *key);
bool json_get_bool(struct json_reader *reader, json_t *object, const char *key);
struct strings json_get_strings(struct json_reader *reader, json_t *object, const char *key);
/* The index of the field's value in names. A NULL name matches null. */
unsigned json_get_choice(struct json_reader *reader, json_t *object, const char *key,
                         const char *const *names, size_t count);
/* The same, where names is an array. */
#define json_get_enum(reader, object, key, names)                                                  \
    json_get_choice(reader, object, key, names, COUNT_OF(names))

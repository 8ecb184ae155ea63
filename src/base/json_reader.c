#include "base/json_reader.h"

#include <math.h>

bool json_reader_open(struct json_reader *reader, struct text text, struct arena *arena,
                      struct error *err)
{
    json_error_t fault;
    *reader = (struct json_reader){
        .arena = arena,
        .root = json_loadb(text.data, text.length, JSON_DECODE_INT_AS_REAL, &fault),
    };
    return reader->root ||
           error_set(err, "line %d, column %d: %s", fault.line, fault.column, fault.text);
}

bool json_reader_close(struct json_reader *reader, struct error *err)
{
    json_decref(reader->root);
    reader->root = NULL;
    return !reader->bad_key || error_set(err, "\"%s\" is missing or wrong", reader->bad_key);
}

void json_reject(struct json_reader *reader, const char *key)
{
    if (!reader->bad_key)
        reader->bad_key = text_format(reader->arena, "%s", key);
}

static json_t *get_typed(struct json_reader *reader, json_t *object, const char *key,
                         json_type type)
{
    json_t *value = json_object_get(object, key);
    if (value && json_typeof(value) == type)
        return value;
    json_reject(reader, key);
    return NULL;
}

json_t *json_get_object(struct json_reader *reader, json_t *object, const char *key)
{
    return get_typed(reader, object, key, JSON_OBJECT);
}

json_t *json_get_array(struct json_reader *reader, json_t *object, const char *key)
{
    return get_typed(reader, object, key, JSON_ARRAY);
}

json_t *json_get_any_array(struct json_reader *reader, json_t *object, const char *key)
{
    return json_object_get(object, key) ? json_get_array(reader, object, key) : NULL;
}

static const char *copy_string(struct json_reader *reader, const json_t *value, const char *key)
{
    if (json_is_string(value))
        return text_copy(reader->arena, json_string_value(value), json_string_length(value));
    json_reject(reader, key);
    return "";
}

const char *json_get_string(struct json_reader *reader, json_t *object, const char *key)
{
    return copy_string(reader, json_object_get(object, key), key);
}

const char *json_get_optional(struct json_reader *reader, json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return !value || json_is_null(value) ? NULL : copy_string(reader, value, key);
}

double json_get_number(struct json_reader *reader, json_t *object, const char *key)
{
    if (json_is_null(json_object_get(object, key)))
        return NAN;
    return json_real_value(get_typed(reader, object, key, JSON_REAL));
}

size_t json_get_count(struct json_reader *reader, json_t *object, const char *key)
{
    double value = json_get_number(reader, object, key);
    if (value >= 0 && value <= 0x1p53 && value == floor(value))
        return (size_t)value;
    json_reject(reader, key);
    return 0;
}

bool json_get_bool(struct json_reader *reader, json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_boolean(value))
        json_reject(reader, key);
    return json_is_true(value);
}

struct strings json_get_strings(struct json_reader *reader, json_t *object, const char *key)
{
    struct strings strings = {0};
    const json_t *array = json_get_array(reader, object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings_add(reader->arena, &strings, copy_string(reader, json_array_get(array, i), key));
    return strings;
}

unsigned json_get_choice(struct json_reader *reader, json_t *object, const char *key,
                         const char *const *names, size_t count)
{
    const char *value = json_get_optional(reader, object, key);
    for (size_t i = 0; i < count; i++)
        if (text_equal(value, names[i]))
            return (unsigned)i;
    json_reject(reader, key);
    return 0;
}

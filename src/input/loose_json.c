#include "input/loose_json.h"

#include "model/unit.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Which half of a surrogate pair an escape is: 'h', 'l', or 0 for neither. */
static char half_of(const char *escape)
{
    if (escape[0] != '\\' || escape[1] != 'u' || tolower((unsigned char)escape[2]) != 'd' ||
        !isxdigit((unsigned char)escape[3]) || escape[3] < '8' || strnlen(escape, 6) < 6)
        return 0;
    return tolower((unsigned char)escape[3]) < 'c' ? 'h' : 'l';
}

/* From after the opening quote to after the closing one. */
static char *mend_string(char *at)
{
    while (*at && *at != '"') {
        const char *next = at;
        if (half_of(at) == 'h' && half_of(at + 6) == 'l')
            at += 12;
        else if (half_of(at) || text_starts_with(at, "\\u0000"))
            at = mempcpy(at, "\\u003f", 6);
        else if (*at == '\\')
            at += at[1] ? 2 : 1;
        else if (!(*at & 0x80))
            at++;
        else if (utf8_next(&next) == UTF8_INVALID)
            *at++ = '?';
        else
            at += next - at;
    }
    return at + (*at != '\0');
}

static void mend(struct builder *out, struct text text)
{
    static const char *const words[] = {"NaN",      "-NaN",      "nan", "-nan",
                                        "Infinity", "-Infinity", "inf", "-inf"};
    const char *copied = text.data;
    for (char *at = text.data; *(at += strcspn(at, "\"-NnIi"));) {
        size_t length = 0;
        for (size_t i = 0; i < COUNT_OF(words) && !length && *at != '"'; i++)
            length = text_starts_with(at, words[i]) ? strlen(words[i]) : 0;
        if (length) {
            builder_add_bytes(out, copied, (size_t)(at - copied));
            builder_add(out, "null");
            copied = at += length;
        } else {
            at = *at == '"' ? mend_string(at + 1) : at + 1;
        }
    }
    if (out->length)
        builder_add_bytes(out, copied, (size_t)(text.data + text.length - copied));
}

json_t *loose_json_parse(struct text text, size_t first_line, struct error *err)
{
    struct arena scratch = {0};
    struct builder mended = {.arena = &scratch};
    json_error_t fault;
    mend(&mended, text);
    text = mended.length ? (struct text){mended.data, mended.length} : text;
    json_t *root = json_loadb(text.data, text.length, JSON_DECODE_INT_AS_REAL, &fault);
    arena_release(&scratch);
    if (!root)
        error_set(err, "line %zu, column %d: JSON was expected, but: %s",
                  first_line + (size_t)(fault.line > 0 ? fault.line - 1 : 0), fault.column,
                  fault.text);
    if (!root && json_error_code(&fault) == json_error_end_of_input_expected)
        error_remedy(err, "If these are several runs, give each a file, and name their folder.");
    return root;
}

const char *loose_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double loose_number(const json_t *value)
{
    double number;
    const char *end =
        json_is_string(value) ? number_parse(&number, json_string_value(value)) : NULL;
    if (end && !*end)
        return number;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double loose_member(const json_t *object, const char *key)
{
    return loose_number(json_object_get(object, key));
}

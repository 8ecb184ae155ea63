#include "micro/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The length of the UTF-8 character that text starts with, or 0 if it is not one. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80)
        return 1;
    if (*text < 0xc0 || *text >= 0xf8)
        return 0;
    size_t length = 2U + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void quote(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        size_t length = character_length(next);
        if (!length)
            fputs("\\ufffd", stream);
        else if (*next < ' ')
            fprintf(stream, "\\u%04x", *next);
        else if (*next == '"' || *next == '\\')
            fprintf(stream, "\\%c", *next);
        else
            fwrite(next, 1, length, stream);
        next += length ? length : 1;
    }
    fputc('"', stream);
}

static void begin_value(struct json *json, const char *key)
{
    if (json->follows)
        fputs(", ", json->stream);
    json->follows = true;
    if (key) {
        quote(json->stream, key);
        fputs(": ", json->stream);
    }
}

void json_open(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->follows = false;
}

void json_close(struct json *json, char bracket)
{
    fputc(bracket, json->stream);
    json->follows = true;
    if (--json->depth == 0)
        fputc('\n', json->stream);
}

void json_text(struct json *json, const char *key, const char *text)
{
    begin_value(json, key);
    quote(json->stream, text);
}

void json_number(struct json *json, const char *key, double number)
{
    char digits[32];
    snprintf(digits, sizeof(digits), "%.15g", number);
    if (strtod(digits, NULL) != number)
        snprintf(digits, sizeof(digits), "%.17g", number);
    begin_value(json, key);
    fputs(isfinite(number) ? digits : "null", json->stream);
}

void json_count(struct json *json, const char *key, uint64_t count)
{
    begin_value(json, key);
    fprintf(json->stream, "%" PRIu64, count);
}

void json_flag(struct json *json, const char *key, bool flag)
{
    begin_value(json, key);
    fputs(flag ? "true" : "false", json->stream);
}

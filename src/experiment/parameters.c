#include "experiment/parameters.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

bool parameter_list_parse(struct parameter_list *out, const char *text, struct arena *arena,
                          struct error *err)
{
    size_t name_length = strcspn(text, "={}");
    if (!name_length || text[name_length] != '=') {
        error_set(err, "'%s' is not NAME=VALUE", text);
        return error_remedy(err, "Write it as pool=10, which fills {pool}.");
    }
    *out = (struct parameter_list){.name = text_copy(arena, text, name_length)};
    struct builder value = {.arena = arena};
    for (const char *cursor = text + name_length + 1;; cursor++) {
        if (*cursor && *cursor != ',') {
            cursor += *cursor == '\\' && (cursor[1] == ',' || cursor[1] == '\\');
            builder_add_char(&value, *cursor);
            continue;
        }
        strings_add(arena, &out->values, builder_string(&value));
        if (!*cursor)
            return true;
        value = (struct builder){.arena = arena};
    }
}

const char *parameter_list_format(const struct parameter_list *list, struct arena *arena)
{
    struct builder out = {.arena = arena};
    builder_add(&out, list->name);
    for (size_t i = 0; i < list->values.count; i++) {
        builder_add_char(&out, i ? ',' : '=');
        for (const char *cursor = list->values.items[i]; *cursor; cursor++) {
            if (*cursor == ',' || *cursor == '\\')
                builder_add_char(&out, '\\');
            builder_add_char(&out, *cursor);
        }
    }
    return builder_string(&out);
}

/* digits / 10^places. Scans count in decimal, where 0.1 + 0.2 is 0.3. */
struct decimal {
    int64_t digits;
    int places;
};

enum {
    MOST_DIGITS = 18
};

static bool decimal_parse(struct decimal *out, const char *text, struct error *err)
{
    *out = (struct decimal){0};
    const char *cursor = text + (*text == '-' || *text == '+');
    int count = 0;
    for (bool fraction = false; *cursor && count < MOST_DIGITS; cursor++) {
        if (*cursor == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (!isdigit((unsigned char)*cursor))
            break;
        out->digits = 10 * out->digits + (*cursor - '0');
        out->places += fraction;
        count++;
    }
    out->digits *= *text == '-' ? -1 : 1;
    return (count && !*cursor) ||
           error_set(err, "'%s' is not a decimal number of up to %d digits", text, MOST_DIGITS);
}

static bool decimal_widen(struct decimal *number, int places)
{
    for (; number->places < places; number->places++)
        if (__builtin_mul_overflow(number->digits, 10, &number->digits))
            return false;
    return true;
}

static const char *decimal_format(struct decimal number, struct arena *arena)
{
    const char *digits = text_format(arena, "%0*jd", number.places + 1, imaxabs(number.digits));
    int whole = (int)strlen(digits) - number.places;
    return text_format(arena, "%s%.*s%s%s", number.digits < 0 ? "-" : "", whole, digits,
                       number.places ? "." : "", digits + whole);
}

static bool decimal_exceeds(struct decimal left, struct decimal right)
{
    int places = MAX(left.places, right.places);
    /* A number too large to widen outweighs the other, which fitted. */
    int64_t left_sign = left.digits, right_sign = right.digits;
    if (!decimal_widen(&left, places))
        return left_sign > 0;
    if (!decimal_widen(&right, places))
        return right_sign < 0;
    return left.digits > right.digits;
}

bool parameter_scan(struct strings *out, const char *first, const char *last, const char *step,
                    struct arena *arena, struct error *err)
{
    struct decimal value, end, stride;
    if (!decimal_parse(&value, first, err) || !decimal_parse(&end, last, err) ||
        !decimal_parse(&stride, step ? step : "1", err))
        return false;
    if (!step && (value.places || end.places)) {
        error_set(err, "a scan between fractions needs a step");
        return error_remedy(err, "Add --parameter-step-size, as in -D 0.1.");
    }
    if (stride.digits <= 0 || decimal_exceeds(value, end)) {
        error_set(err, "the scan from %s never reaches %s", first, last);
        return error_remedy(err, "Give the smaller number first, and a step above zero.");
    }
    *out = (struct strings){0};
    for (int places = MAX(value.places, stride.places); !decimal_exceeds(value, end);) {
        if (out->count == MOST_VARIANTS) {
            error_set(err, "the scan has more than %d values", MOST_VARIANTS);
            return error_remedy(err, "Take larger steps, with --parameter-step-size.");
        }
        strings_add(arena, out, decimal_format(value, arena));
        if (!decimal_widen(&value, places) || !decimal_widen(&stride, places) ||
            __builtin_add_overflow(value.digits, stride.digits, &value.digits))
            return error_set(err, "the scan needs more than %d digits", MOST_DIGITS);
    }
    return true;
}

static bool names_parameter(const char *text, const char *name)
{
    return *text == '{' && text_starts_with(text + 1, name) && text[1 + strlen(name)] == '}';
}

const char *parameters_fill(const struct parameters *parameters, const char *text,
                            struct arena *arena)
{
    if (!text)
        return NULL;
    struct builder out = {.arena = arena};
    while (*text) {
        const struct parameter *found = NULL;
        list_each (parameter, parameters)
            if (names_parameter(text, parameter->name))
                found = parameter;
        if (found) {
            builder_add(&out, found->value);
            text += strlen(found->name) + 2;
        } else {
            builder_add_char(&out, *text++);
        }
    }
    return builder_string(&out);
}

bool parameter_is_used(const char *name, const char *text)
{
    for (; text && *text; text++)
        if (names_parameter(text, name))
            return true;
    return false;
}

const char *parameters_fill_port(const char *text, unsigned port, struct arena *arena)
{
    struct parameter parameter = {"port", text_format(arena, "%u", port)};
    return parameters_fill(&(struct parameters){&parameter, port != 0, 1}, text, arena);
}

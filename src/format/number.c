#include "format/number.h"

#include "model/unit.h"

#include <stdio.h>
#include <string.h>

enum {
    SHOWN_BYTES = 200
};

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool number_read(double *out, struct text text, struct error *err)
{
    const char *start = text.data, *limit = text.data + text.length;
    if (text_starts_with(start, BYTE_ORDER_MARK))
        start += strlen(BYTE_ORDER_MARK);
    start += strspn(start, BLANKS);
    const char *end = number_parse(out, start);
    if (end && end + strspn(end, BLANKS) == limit)
        return true;
    error_set(err, start == limit ? "it is empty, where a number was expected"
                                  : "it is not one bare number");
    snprintf(err->output, SHOWN_BYTES, "%s", start);
    return error_remedy(err,
                        "Have the command give the number alone, as in 12.5, and send the rest "
                        "to stderr.");
}

#include "format/number.h"

#include "model/unit.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool number_read(double *out, struct text text)
{
    const char *start = text.data, *limit = text.data + text.length;
    if (text_starts_with(start, BYTE_ORDER_MARK))
        start += strlen(BYTE_ORDER_MARK);
    start += strspn(start, BLANKS);
    const char *end = number_parse(out, start);
    return end && end + strspn(end, BLANKS) == limit;
}

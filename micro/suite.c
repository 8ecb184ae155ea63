#include "micro/suite.h"

#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2, 0)
static const char *format_in(struct arena *arena, const char *format, va_list list)
{
    va_list again;
    va_copy(again, list);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, list);
    return text;
}

const char *suite_text(struct suite *suite, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    const char *text = format_in(&suite->arena, format, list);
    va_end(list);
    return text;
}

bool suite_fail(struct suite *suite, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    suite->error = format_in(&suite->arena, format, list);
    va_end(list);
    return false;
}

size_t suite_comparisons(const struct suite *suite)
{
    size_t count = 0;
    list_each (benchmark, &suite->benchmarks)
        count += benchmark->variants.count - 1;
    return count;
}

struct interval variant_time(const struct variant *variant)
{
    return judge_median(variant->times_s.items, variant->times_s.count);
}

/* cmocka, and the assertions that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka leaves a failed test by longjmp, but does not declare it, so the analyser would follow
 * paths that cannot happen. */
static inline _Noreturn void check_fail(const char *file, int line)
{
    _fail(file, line);
    abort();
}

#define require(condition)                                                                         \
    ((condition) ? (void)0 : (print_error("%s\n", #condition), check_fail(__FILE__, __LINE__)))

static inline void check_between(double value, double low, double high, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%.17g is not between %.17g and %.17g\n", value, low, high);
    check_fail(file, line);
}

static inline void check_close(double value, double expected, double tolerance, const char *file,
                               int line)
{
    double reach = isinf(expected) ? 0 : tolerance * fabs(expected);
    check_between(value, expected - reach, expected + reach, file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    check_fail(file, line);
}

/* NaN passes none of these. The tolerance is a fraction of the expected value. */
#define assert_between(value, low, high) check_between(value, low, high, __FILE__, __LINE__)
#define assert_close(value, expected, tolerance)                                                   \
    check_close(value, expected, tolerance, __FILE__, __LINE__)
#define assert_exactly(value, expected) assert_close(value, expected, 0)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

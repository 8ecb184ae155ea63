/* Microbenchmarks for C and C++, with perfcase's verdicts. The manual is docs/micro.md.
 *
 *     #include <perfcase.h>
 *     #include <stdlib.h>
 *     PERFCASE_BENCH(parse) { PERFCASE_LOOP PERFCASE_KEEP(strtod("3.14", NULL)); }
 *     PERFCASE_MAIN()
 *
 * It needs C11 or C++11, and GCC or Clang. Only perfcase_phase may be called from several threads.
 * Strings are copied. A name that ends in an underscore is for the macros alone. */
#ifndef PERFCASE_H
#define PERFCASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Defining benchmarks, at file scope. A body follows in braces. It is called once for each sample,
 * and must go through PERFCASE_LOOP exactly once. What lies outside that loop is not timed. */

#define PERFCASE_BENCH(name) PERFCASE_DEFINE_(perfcase_bench_##name, #name, "")

/* One of several implementations of name, which are interleaved and judged against the first. */
#define PERFCASE_VARIANT(name, variant)                                                            \
    PERFCASE_DEFINE_(perfcase_bench_##name##_as_##variant, #name, #variant)

/* Runs name, in all its variants, for each of these integers. */
#define PERFCASE_VALUES(name, ...)                                                                 \
    PERFCASE_AT_START_(perfcase_values_##name)                                                     \
    {                                                                                              \
        const int64_t perfcase_list_[] = {__VA_ARGS__};                                            \
        for (size_t perfcase_i_ = 0; perfcase_i_ < sizeof(perfcase_list_) / sizeof(int64_t);       \
             perfcase_i_++)                                                                        \
            perfcase_add_value(#name, perfcase_list_[perfcase_i_]);                                \
    }

/* The same for first, first * factor and so on, and for last. 1 <= first <= last, factor >= 2. */
#define PERFCASE_RANGE(name, first, last, factor)                                                  \
    PERFCASE_AT_START_(perfcase_range_##name)                                                      \
    {                                                                                              \
        perfcase_add_range(#name, first, last, factor);                                            \
    }

#define PERFCASE_MAIN()                                                                            \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        return perfcase_main(argc, argv);                                                          \
    }

/* Starts a function on a cache line, since the same instructions can take a different time at
 * another offset. Bodies have it already. It is for the functions that variants call. */
#define PERFCASE_ALIGNED __attribute__((aligned(64)))

/* The same without macros, before perfcase_main, which reports any mistake made here. variant is
 * NULL for a lone benchmark. body is handed context. */
void perfcase_add(const char *name, const char *variant, void (*body)(void *context),
                  void *context);
void perfcase_add_value(const char *name, int64_t value);
void perfcase_add_range(const char *name, int64_t first, int64_t last, int64_t factor);

/* Reads the flags, runs the benchmarks and prints the results. Returns the exit code. */
int perfcase_main(int argc, char **argv);

/* Inside a body. */

/* Repeats and times the statement that follows. Leaving it early makes the measurement invalid. */
#define PERFCASE_LOOP                                                                              \
    for (uint64_t perfcase_left_ = perfcase_loop_begin_();                                         \
         __builtin_expect(perfcase_left_ != 0, 1) || (perfcase_loop_end_(), 0); perfcase_left_--)

/* Makes the compiler compute a value, and finish its writes to whatever the value points at. */
#ifdef __cplusplus
#define PERFCASE_KEEP(...) perfcase_keep_((__VA_ARGS__))
#else
#define PERFCASE_KEEP(...)                                                                         \
    __extension__({                                                                                \
        __auto_type perfcase_value_ = (__VA_ARGS__);                                               \
        __asm__ __volatile__("" : : "r,m"(perfcase_value_) : "memory");                            \
    })
#endif

/* Makes the compiler forget what a variable holds, so that work on it cannot be done ahead. */
#define PERFCASE_HIDE(variable)                                                                    \
    __extension__({ __asm__ __volatile__("" : "+m"(variable) : : "memory"); })

/* The value that this benchmark is being run for. */
int64_t perfcase_value(void);

/* What one iteration processes, for the rates per second. */
void perfcase_set_bytes(uint64_t bytes);
void perfcase_set_items(uint64_t items);

/* Inside the loop, these enclose what is neither timed nor counted. A pair of them leaves about one
 * reading of the clock in the time. */
void perfcase_pause(void);
void perfcase_resume(void);

/* Declares the measurement invalid. Once the body has returned, perfcase_main gives 4. */
void perfcase_fail(const char *reason);

/* In any program: starts a phase for `perfcase why`. Elsewhere it does nothing. */
void perfcase_phase(const char *name);

/* What the macros are made of. */

uint64_t perfcase_loop_begin_(void);
void perfcase_loop_end_(void);
void perfcase_define_(const char *name, const char *variant, void (*body)(void *context),
                      const char *file, int position, int optimised);

#ifdef __OPTIMIZE__
#define PERFCASE_OPTIMISED_ 1
#else
#define PERFCASE_OPTIMISED_ 0
#endif

#define PERFCASE_AT_START_(function) __attribute__((constructor)) static void function(void)

/* Constructors run in no fixed order, so each tells where it stands in the source. */
#define PERFCASE_DEFINE_(function, name, variant)                                                  \
    PERFCASE_ALIGNED static void function(void *);                                                 \
    PERFCASE_AT_START_(function##_define_)                                                         \
    {                                                                                              \
        perfcase_define_(name, variant, function, __FILE__, __COUNTER__, PERFCASE_OPTIMISED_);     \
    }                                                                                              \
    static void function(void *perfcase_context_ __attribute__((unused)))

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Offered a register, the compiler may copy the object, so only small plain ones get the offer. */
template <bool small> struct perfcase_keeper_ {
    template <class T> __attribute__((always_inline)) static void keep(const T &value)
    {
        __asm__ __volatile__("" : : "r"(__builtin_addressof(value)) : "memory");
    }
};

template <> struct perfcase_keeper_<true> {
    template <class T> __attribute__((always_inline)) static void keep(const T &value)
    {
        __asm__ __volatile__("" : : "r,m"(value) : "memory");
    }
};

template <class T> __attribute__((always_inline)) inline void perfcase_keep_(const T &value)
{
    perfcase_keeper_<sizeof(T) <= sizeof(int64_t) && __is_trivially_copyable(T) && !__is_class(T) &&
                     !__is_union(T)>::keep(value);
}

template <class T, size_t count>
__attribute__((always_inline)) inline void perfcase_keep_(const T (&array)[count])
{
    perfcase_keeper_<false>::keep(array);
}
#endif

#endif

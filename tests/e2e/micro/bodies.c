/* Real bodies: some that allocate, some that the compiler removes, and some that are wrong. */
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <perfcase.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void use(void *memory)
{
    PERFCASE_KEEP(memory);
    free(memory);
}

PERFCASE_RANGE(alloc_sized, 8, 100, 4)
PERFCASE_VALUES(alloc_sized, 32, 1)

PERFCASE_BENCH(alloc_sized)
{
    size_t size = (size_t)perfcase_value();
    use(malloc(5000));
    PERFCASE_LOOP {
        use(malloc(size));
        perfcase_pause();
        use(malloc(7000));
        perfcase_resume();
    }
    use(malloc(9000));
}

PERFCASE_BENCH(alloc_each_way)
{
    static void *(*volatile stored)(size_t size) = malloc;
    const char *text = "1234567";
    PERFCASE_LOOP {
        void *memory = calloc(2, 1);
        PERFCASE_KEEP(memory);
        use(realloc(memory, 4));
        PERFCASE_HIDE(text);
        use(strdup(text));
        use(aligned_alloc(16, 16));
        use(memalign(16, 32));
        if (posix_memalign(&memory, 16, 64) == 0)
            use(memory);
        use(stored(128));
    }
}

static void *allocate(void *unused)
{
    use(malloc(1000));
    return unused;
}

PERFCASE_BENCH(threaded)
{
    PERFCASE_LOOP {
        pthread_t thread;
        if (pthread_create(&thread, NULL, allocate, NULL) == 0)
            pthread_join(thread, NULL);
    }
}

/* Prints whether the timed calls reach the allocator directly. */
PERFCASE_BENCH(watchful)
{
    static void *(*volatile current)(size_t size) = malloc;
    static void *(*first)(size_t size);
    first = first ? first : current;
    puts(current == first ? "direct" : "redirected");
    PERFCASE_LOOP
        use(current(1));
}

static inline uint64_t mix(uint64_t value)
{
#pragma GCC unroll 32
    for (int i = 0; i < 32; i++)
        value = (value ^ (value >> 29)) * 0x9e3779b97f4a7c15U;
    return value;
}

PERFCASE_VARIANT(mix, kept)
{
    uint64_t input = 7;
    PERFCASE_LOOP {
        PERFCASE_HIDE(input);
        PERFCASE_KEEP(mix(input));
    }
}

PERFCASE_VARIANT(mix, dropped)
{
    PERFCASE_LOOP
        mix(7);
}

PERFCASE_VARIANT(mix, folded)
{
    PERFCASE_LOOP
        PERFCASE_KEEP(mix(7));
}

PERFCASE_BENCH(wrong_no_loop)
{
}

PERFCASE_BENCH(wrong_break)
{
    PERFCASE_LOOP
        break;
}

PERFCASE_BENCH(wrong_two_loops)
{
    for (int i = 0; i < 2; i++)
        PERFCASE_LOOP
            PERFCASE_KEEP(i);
}

PERFCASE_BENCH(wrong_pause)
{
    PERFCASE_LOOP
        perfcase_pause();
}

PERFCASE_BENCH(wrong_resume)
{
    PERFCASE_LOOP
        perfcase_resume();
}

PERFCASE_BENCH(wrong_value)
{
    PERFCASE_LOOP
        PERFCASE_KEEP(perfcase_value());
}

PERFCASE_BENCH(wrong_setup)
{
    perfcase_fail("no \"d\xc3\xa9j\xc3\xa0\"\t\xff\xed\xa0\x80");
    PERFCASE_LOOP
        abort();
}

static void nothing(void *context)
{
    PERFCASE_LOOP
        PERFCASE_KEEP(context);
}

static void define_wrongly(const char *how)
{
    if (strcmp(how, "twice") == 0)
        perfcase_add("mix", "kept", nothing, NULL);
    else if (strcmp(how, "clash") == 0)
        perfcase_add("alloc_sized/8", NULL, nothing, NULL);
    else if (strcmp(how, "lone") == 0)
        perfcase_add("mix", NULL, nothing, NULL);
    else if (strcmp(how, "name") == 0)
        perfcase_add("a\nb", NULL, nothing, NULL);
    else if (strcmp(how, "body") == 0)
        perfcase_add("headless", NULL, NULL, NULL);
    else if (strcmp(how, "range") == 0)
        perfcase_add_range("mix", 0, 8, 2);
    else if (strcmp(how, "huge") == 0)
        perfcase_add_range("threaded", INT64_MAX / 2, INT64_MAX, 3);
    else if (strcmp(how, "orphan") == 0)
        perfcase_add_value("nix", 1);
}

int main(int argc, char **argv)
{
    const char *how = getenv("DEFINE");
    define_wrongly(how ? how : "");
    if (!setlocale(LC_ALL, ""))
        abort();
    errno = 0;
    perfcase_phase("two\nlines");
    return errno ? 9 : perfcase_main(argc, argv);
}

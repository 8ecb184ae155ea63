/* Each operation loses 1,000 bytes in remember_session, among four times as many that
 * parse_request frees again. --fixed frees them all. */
#include "examples/lab/lab.h"

#include <stdlib.h>

static bool fixed;

static void use(void *block)
{
    __asm__ volatile("" : : "r"(block) : "memory");
}

NAMED static void parse_request(void)
{
    void *block = malloc(4000);
    use(block);
    lab_spin(10000);
    free(block);
}

NAMED static void remember_session(void)
{
    void *block = malloc(1000);
    use(block);
    free(fixed ? block : NULL); // NOLINT(clang-analyzer-unix.Malloc): the leak is the point
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 0; i < operations; i++) {
        parse_request();
        remember_session();
    }
}

int main(int argc, char **argv)
{
    struct lab lab = {"leak", .operations = 50000, .threads = 1};
    lab_read_flags(&lab, argc, argv);
    fixed = lab.fixed;
    return lab_run(&lab, work);
}

/* Each operation allocates 3,000 bytes in copy_request and 1,000 in make_reply, and frees both. The
 * bytes add up, and the peak stays tiny. With --fixed, the request is copied to the stack. */
#include "examples/lab/lab.h"

#include <stdlib.h>
#include <string.h>

enum {
    REQUEST_BYTES = 3000,
    REPLY_BYTES = 1000
};

static bool fixed;

static void use(char *block, size_t size)
{
    if (!block)
        abort();
    memset(block, 1, size);
    __asm__ volatile("" : : "r"(block) : "memory");
}

NAMED static void copy_request(void)
{
    char own[REQUEST_BYTES], *block = fixed ? NULL : malloc(REQUEST_BYTES);
    use(fixed ? own : block, REQUEST_BYTES);
    free(block);
}

NAMED static void make_reply(void)
{
    char *block = malloc(REPLY_BYTES);
    use(block, REPLY_BYTES);
    free(block);
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 0; i < operations; i++) {
        copy_request();
        make_reply();
    }
}

int main(int argc, char **argv)
{
    struct lab lab = {"churn", .operations = 5000000, .threads = 1};
    lab_read_flags(&lab, argc, argv);
    fixed = lab.fixed;
    return lab_run(&lab, work);
}

/* A little work, and then a needless pause of 10 ms. A CPU profile sees only the work. --fixed
 * leaves the pause out. */
#include "examples/lab/lab.h"

#include <unistd.h>

static bool fixed;

NAMED static void handle_request(void)
{
    lab_spin(500000);
}

NAMED static void back_off(void)
{
    if (!fixed && usleep(10000) != 0)
        _exit(1);
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 0; i < operations; i++) {
        handle_request();
        back_off();
    }
}

int main(int argc, char **argv)
{
    struct lab lab = {"sleep", .operations = 80, .threads = 1};
    lab_read_flags(&lab, argc, argv);
    fixed = lab.fixed;
    return lab_run(&lab, work);
}

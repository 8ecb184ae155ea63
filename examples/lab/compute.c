/* Pure computation: three parts in mix to one in finish. --fixed cuts mix to a tenth. More threads
 * than CPUs give no more throughput, and the surplus shows as runnable. */
#include "examples/lab/lab.h"

static long mix_steps = 75000;

NAMED static void mix(void)
{
    lab_spin(mix_steps);
}

NAMED static void finish(void)
{
    lab_spin(25000);
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 0; i < operations; i++) {
        mix();
        finish();
    }
}

int main(int argc, char **argv)
{
    struct lab lab = {"compute", .operations = 8000, .threads = 1};
    lab_read_flags(&lab, argc, argv);
    mix_steps /= lab.fixed ? 10 : 1;
    return lab_run(&lab, work);
}

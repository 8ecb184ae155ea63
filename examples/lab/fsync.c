/* A log that is flushed to the disk after every record; with --fixed, after every hundredth. It is
 * a nameless file in the current folder, which must be on a real disk. */
#include "examples/lab/lab.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int log_fd;
static long batch = 1;

NAMED static void commit_record(long number)
{
    static const char record[512] = "a record";
    if (write(log_fd, record, sizeof(record)) < 0 || (number % batch == 0 && fsync(log_fd) != 0)) {
        perror("fsync");
        _exit(1);
    }
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 1; i <= operations; i++)
        commit_record(i);
}

int main(int argc, char **argv)
{
    struct lab lab = {"fsync", .operations = 2000, .threads = 1};
    lab_read_flags(&lab, argc, argv);
    batch = lab.fixed ? 100 : 1;
    char path[] = "lab-XXXXXX";
    if ((log_fd = mkstemp(path)) < 0 || unlink(path) != 0) {
        perror("fsync: cannot make a file here");
        return 1;
    }
    return lab_run(&lab, work);
}

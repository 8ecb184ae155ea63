#include "examples/lab/lab.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_THREADS = 1024
};

struct share {
    pthread_t handle;
    long thread, operations;
    void (*work)(long thread, long operations);
};

static bool read_count(long *out, const char *word)
{
    char *end;
    return word && (*out = strtol(word, &end, 10)) > 0 && !*end;
}

void lab_read_flags(struct lab *lab, int argc, char **argv)
{
    bool ok = true;
    for (int i = 1; ok && i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0)
            lab->json = true;
        else if (strcmp(argv[i], "--fixed") == 0)
            lab->fixed = true;
        else if (strcmp(argv[i], "--threads") == 0)
            ok = read_count(&lab->threads, argv[++i]);
        else
            ok = strcmp(argv[i], "--operations") == 0 && read_count(&lab->operations, argv[++i]);
    }
    if (ok && lab->threads <= MOST_THREADS)
        return;
    fprintf(stderr, "usage: %s [--threads 1..%d] [--operations N] [--fixed] [--json]\n", lab->name,
            MOST_THREADS);
    exit(2);
}

static void mark(const char *phase)
{
    const char *fd = getenv("PERFCASE_MARK_FD");
    if (fd)
        dprintf((int)strtol(fd, NULL, 10), "%s\n", phase);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *do_share(void *argument)
{
    const struct share *share = argument;
    share->work(share->thread, share->operations);
    return NULL;
}

int lab_run(const struct lab *lab, void (*work)(long thread, long operations))
{
    static struct share shares[MOST_THREADS];
    mark("work");
    double start = now();
    for (long i = 0; i < lab->threads; i++) {
        long operations = lab->operations / lab->threads + (i < lab->operations % lab->threads);
        shares[i] = (struct share){.thread = i, .operations = operations, .work = work};
        if (pthread_create(&shares[i].handle, NULL, do_share, &shares[i]) != 0) {
            fprintf(stderr, "%s: cannot start thread %ld\n", lab->name, i + 1);
            return 1;
        }
    }
    for (long i = 0; i < lab->threads; i++)
        pthread_join(shares[i].handle, NULL);
    double seconds = now() - start, throughput = (double)lab->operations / seconds;
    if (lab->json)
        printf("{\"workload\": \"%s\", \"threads\": %ld, \"results\": {\"operations\": %ld, "
               "\"seconds\": %.6f, \"throughput_ops_per_s\": %.3f}}\n",
               lab->name, lab->threads, lab->operations, seconds, throughput);
    else
        printf("%s: %ld operations in %.3f s, %.0f a second\n", lab->name, lab->operations, seconds,
               throughput);
    return fflush(stdout) != 0;
}

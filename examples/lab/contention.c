/* Threads that queue for one mutex, beside a pool of 40 that have nothing to do. All of them sleep
 * in futex, and only the queue matters. --fixed does the work outside the lock. */
#include "examples/lab/lab.h"

#include <pthread.h>

enum {
    POOL = 40,
    STEPS = 200000
};

static pthread_mutex_t balance_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_filled = PTHREAD_COND_INITIALIZER;
static bool fixed, closing;
static volatile long balance;

NAMED static void update_balance(void)
{
    if (fixed)
        lab_spin(STEPS);
    pthread_mutex_lock(&balance_lock);
    if (!fixed)
        lab_spin(STEPS);
    balance = balance + 1;
    pthread_mutex_unlock(&balance_lock);
    lab_spin(STEPS / 20);
}

static void work(long thread, long operations)
{
    (void)thread;
    for (long i = 0; i < operations; i++)
        update_balance();
}

static void *await_job(void *unused)
{
    pthread_mutex_lock(&queue_lock);
    while (!closing)
        pthread_cond_wait(&queue_filled, &queue_lock);
    pthread_mutex_unlock(&queue_lock);
    return unused;
}

int main(int argc, char **argv)
{
    struct lab lab = {"contention", .operations = 4000, .threads = 8};
    lab_read_flags(&lab, argc, argv);
    fixed = lab.fixed;
    pthread_t pool[POOL];
    int started = 0;
    while (started < POOL && pthread_create(&pool[started], 0, await_job, 0) == 0)
        started++;
    int status = lab_run(&lab, work);
    pthread_mutex_lock(&queue_lock);
    closing = true;
    pthread_cond_broadcast(&queue_filled);
    pthread_mutex_unlock(&queue_lock);
    while (started)
        pthread_join(pool[--started], 0);
    return status;
}

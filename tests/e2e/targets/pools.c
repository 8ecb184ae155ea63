/* Threads that sleep in futex, some for want of work and some because they are held up. */
#include "target.h"

#include <semaphore.h>
#include <stdbool.h>

static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER, shared = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
static sem_t done, turn;
static int jobs;
static bool jobs_lock;

NAMED static void await_job(void)
{
    pthread_mutex_lock(&queue);
    while (!jobs)
        pthread_cond_wait(&filled, &queue);
    jobs--;
    pthread_mutex_unlock(&queue);
    STAY();
}

NAMED static void do_job(void)
{
    if (jobs_lock)
        pthread_mutex_lock(&shared);
    BURN(0.002);
    if (jobs_lock)
        pthread_mutex_unlock(&shared);
}

static void *worker(void *unused)
{
    do {
        await_job();
        do_job();
    } while (sem_post(&done) == 0);
    return unused;
}

/* The jobs go round all 40 workers, and only so many are out at once. */
static void dispatch(int out_at_once)
{
    sem_init(&done, 0, (unsigned)out_at_once);
    for (int i = 0; i < 40; i++)
        spawn(worker);
    for (int i = 0; i < 400; i++) {
        sem_wait(&done);
        pthread_mutex_lock(&queue);
        jobs++;
        pthread_mutex_unlock(&queue);
        pthread_cond_signal(&filled);
    }
}

static void pool_with_lock(void)
{
    jobs_lock = true;
    dispatch(6);
}

static void pool_without_lock(void)
{
    dispatch(1);
}

NAMED static void *take_turns(void *unused)
{
    for (int i = 0; i < 60; i++) {
        sem_wait(&turn);
        BURN(0.002);
        sem_post(&turn);
        usleep(1);
    }
    return unused;
}

NAMED static void *tick(void *unused)
{
    while (usleep(10000) == 0)
        BURN(0.0005);
    return unused;
}

static void background(void)
{
    for (int i = 0; i < 4; i++)
        spawn(tick);
    BURN(0.7);
}

NAMED static void main_sleeps(void)
{
    spawn(tick);
    usleep(700000);
    STAY();
}

static void semaphore(void)
{
    spawn(tick);
    sem_init(&turn, 0, 1);
    run_together(take_turns, 6);
}

NAMED static void *wait_once(void *unused)
{
    pthread_mutex_lock(&shared);
    pthread_mutex_unlock(&shared);
    return unused;
}

static void long_hold(void)
{
    pthread_t waiters[3];
    for (int i = 0; i < 40; i++)
        spawn(worker);
    pthread_mutex_lock(&shared);
    for (int i = 0; i < 3; i++)
        waiters[i] = spawn(wait_once);
    usleep(500000);
    pthread_mutex_unlock(&shared);
    for (int i = 0; i < 3; i++)
        pthread_join(waiters[i], NULL);
}

/* As Java's Thread.sleep does. */
NAMED static void timed_pause(void)
{
    struct timespec until;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    for (int i = 0; i < 40; i++)
        spawn(worker);
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_mutex_lock(&shared);
    pthread_cond_timedwait(&never, &shared, &until);
    STAY();
}

MAIN(SCENARIO(pool_with_lock), SCENARIO(pool_without_lock), SCENARIO(semaphore),
     SCENARIO(long_hold), SCENARIO(timed_pause), SCENARIO(background), SCENARIO(main_sleeps))

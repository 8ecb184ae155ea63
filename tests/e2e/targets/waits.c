/* One thread that waits in many ways, and prints how long each took by its own clock. It aborts if
 * a call is cut short. */
#include "target.h"

#include <alloca.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum {
    WAIT_US = 200000
};

static int ends[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t held;

static void *write_later(void *unused)
{
    need(usleep(WAIT_US) == 0 && write(ends[1], "x", 1) == 1);
    return unused;
}

static void *hold_mutex(void *unused)
{
    pthread_mutex_lock(&mutex);
    pthread_barrier_wait(&held);
    need(usleep(WAIT_US) == 0);
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void expect_on_socket(void)
{
    need(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pthread_detach(spawn(write_later));
}

NAMED static void in_compute(void)
{
    BURN(0.2);
}

NAMED static void in_naps(void)
{
    for (int i = 0; i < 50; i++)
        need(usleep(WAIT_US / 50) == 0);
}

NAMED static void in_empty_poll(void)
{
    need(poll(NULL, 0, WAIT_US / 1000) == 0);
}

NAMED static void in_read(void)
{
    char byte;
    expect_on_socket();
    need(read(ends[0], &byte, 1) == 1);
}

NAMED static void in_poll(void)
{
    expect_on_socket();
    need(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1);
}

NAMED static void in_select(void)
{
    fd_set set;
    expect_on_socket();
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    need(select(ends[0] + 1, &set, NULL, NULL, NULL) == 1);
}

NAMED static void in_epoll(void)
{
    struct epoll_event event = {.events = EPOLLIN};
    int fd = epoll_create1(EPOLL_CLOEXEC);
    expect_on_socket();
    need(epoll_ctl(fd, EPOLL_CTL_ADD, ends[0], &event) == 0 && epoll_wait(fd, &event, 1, -1) == 1);
}

NAMED static void in_mutex(void)
{
    pthread_barrier_init(&held, NULL, 2);
    pthread_detach(spawn(hold_mutex));
    pthread_barrier_wait(&held);
    need(pthread_mutex_lock(&mutex) == 0);
}

/* Its frame is found through a frame pointer, which a sleeping thread does not show. */
NAMED static void in_grown_frame(void)
{
    volatile size_t size = 3000;
    char *room = memset(alloca(size), 0, size);
    need(usleep(WAIT_US) == 0);
    __asm__ volatile("" : : "r"(room) : "memory");
}

#define TIMED(function)                                                                            \
    (start = seconds_on(CLOCK_MONOTONIC), function(),                                              \
     fprintf(stderr, #function " %f\n", seconds_on(CLOCK_MONOTONIC) - start))

NAMED static void one_by_one(void)
{
    double start;
    TIMED(in_compute), TIMED(in_naps), TIMED(in_empty_poll), TIMED(in_read), TIMED(in_poll);
    TIMED(in_select), TIMED(in_epoll), TIMED(in_mutex), TIMED(in_grown_frame);
    STAY();
}

/* Until its stdin ends. */
NAMED static void serve(void)
{
    fputs("ready\n", stderr);
    for (int ready = 0; !ready; need(ready >= 0)) {
        BURN(0.005);
        ready = poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0);
        need(usleep(10000) == 0);
    }
}

MAIN(SCENARIO(one_by_one), SCENARIO(serve))

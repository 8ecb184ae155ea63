/* A web server with a thread for each connection. Each request takes one of a pool of database
 * connections, and holds it for a query of 10 ms. A pool of 10 therefore serves under 1,000 a
 * second, and with 40 clients a request spends three quarters of its time waiting for its turn.
 *
 * Two other flaws can be switched on, which only the tail sees: a query that is now and then slow,
 * and a housekeeper that stops everything at regular times. */
#include "examples/lab/lab.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long port, pool = 10, query_ms = 10, slow_one_in, pause_every_ms, pause_ms = 60;

/* Turns are taken in order of arrival, so no request starves. */
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static struct waiter {
    pthread_cond_t turn;
    bool has_connection;
    struct waiter *next;
} * first_waiter, **last_waiter = &first_waiter;

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_ulong queries;

#define sleep_ms(ms) nanosleep(&(struct timespec){(ms) / 1000, (ms) % 1000 * 1000000}, NULL)

NAMED static void pool_acquire(void)
{
    struct waiter waiter = {.turn = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool_lock);
    if ((waiter.has_connection = pool > 0)) {
        pool--;
    } else {
        *last_waiter = &waiter;
        last_waiter = &waiter.next;
    }
    while (!waiter.has_connection)
        pthread_cond_wait(&waiter.turn, &pool_lock);
    // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): it has left the queue
    pthread_mutex_unlock(&pool_lock);
}

NAMED static void pool_release(void)
{
    pthread_mutex_lock(&pool_lock);
    struct waiter *waiter = first_waiter;
    if (waiter) {
        if (!(first_waiter = waiter->next))
            last_waiter = &first_waiter;
        waiter->has_connection = true;
        pthread_cond_signal(&waiter->turn);
    } else {
        pool++;
    }
    pthread_mutex_unlock(&pool_lock);
}

NAMED static void run_query(void)
{
    uint64_t scrambled = ++queries * 0x9e3779b97f4a7c15U;
    scrambled = (scrambled ^ scrambled >> 29) * 0xbf58476d1ce4e5b9U >> 33;
    long ms = slow_one_in && scrambled % (uint64_t)slow_one_in == 0 ? 10 * query_ms : query_ms;
    sleep_ms(ms);
}

NAMED static void check_cache(void)
{
    pthread_mutex_lock(&cache_lock);
    pthread_mutex_unlock(&cache_lock);
}

NAMED static void rebuild_cache(void)
{
    struct timespec start, now;
    pthread_mutex_lock(&cache_lock);
    clock_gettime(CLOCK_MONOTONIC, &start);
    do {
        lab_spin(100000);
        clock_gettime(CLOCK_MONOTONIC, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 <
             pause_ms);
    pthread_mutex_unlock(&cache_lock);
}

static void *keep_house(void *unused)
{
    for (; pause_every_ms > pause_ms; rebuild_cache())
        sleep_ms(pause_every_ms - pause_ms);
    return unused;
}

/* Requests have no body, so each ends at an empty line. */
NAMED static bool await_request(int fd)
{
    char text[4096];
    for (size_t length = 0; length < 4 || memcmp(text + length - 4, "\r\n\r\n", 4) != 0;) {
        ssize_t got = read(fd, text + length, sizeof(text) - length);
        if (got <= 0)
            return false;
        length += (size_t)got;
    }
    return true;
}

static void *serve(void *context)
{
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nok\n";
    int fd = *(int *)context;
    free(context);
    while (await_request(fd)) {
        check_cache();
        pool_acquire();
        run_query();
        pool_release();
        send(fd, reply, strlen(reply), MSG_NOSIGNAL);
    }
    close(fd);
    return NULL;
}

static bool read_flags(char **words)
{
    const struct {
        const char *name;
        long *value;
    } flags[] = {{"--port", &port},
                 {"--pool", &pool},
                 {"--query-ms", &query_ms},
                 {"--slow-one-in", &slow_one_in},
                 {"--pause-every-ms", &pause_every_ms},
                 {"--pause-ms", &pause_ms}};
    for (; *words; words += 2) {
        size_t i = 0;
        char *end;
        while (i < sizeof(flags) / sizeof(flags[0]) && strcmp(*words, flags[i].name) != 0)
            i++;
        if (i == sizeof(flags) / sizeof(flags[0]) || !words[1] ||
            (*flags[i].value = strtol(words[1], &end, 10)) < 0 || *end)
            return false;
    }
    return port > 0 && port < 65536 && pool > 0;
}

int main(int argc, char **argv)
{
    if (!argc || !read_flags(argv + 1)) {
        fputs("usage: pool --port N [--pool N] [--query-ms N] [--slow-one-in N] [--pause-every-ms "
              "N] [--pause-ms N]\n",
              stderr);
        return 2;
    }
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, sizeof(address)) != 0 ||
        listen(listener, 4096) != 0) {
        perror("pool: cannot listen");
        return 1;
    }
    pthread_t thread;
    pthread_create(&thread, NULL, keep_house, NULL);
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0;) {
        int *own = malloc(sizeof(*own));
        if (!own)
            break;
        *own = fd;
        if (pthread_create(&thread, NULL, serve, own) != 0)
            abort();
        pthread_detach(thread);
    }
    perror("pool: cannot accept");
    return 1;
}

/* housekeeping PORT QUERY_MS [REBUILD_MS]: a server whose largest cost is work that no request
 * waits for; or with REBUILD_MS, that only every fifth does. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define NAMED __attribute__((noinline))

static useconds_t query_us, rebuild_us;
static _Atomic unsigned served;
static volatile int steps;

NAMED static void query(void)
{
    steps += usleep(query_us);
}

NAMED static void rebuild(void)
{
    steps -= usleep(rebuild_us);
}

NAMED static void *compact(void *unused)
{
    while (steps != -1)
        steps &= 1;
    return unused;
}

static void *serve(void *client)
{
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    char request[4096];
    while (read(*(int *)client, request, sizeof(request)) > 0) {
        query();
        if (rebuild_us && ++served % 5 == 0)
            rebuild();
        if (write(*(int *)client, reply, sizeof(reply) - 1) < 0)
            break;
    }
    close(*(int *)client);
    return NULL;
}

int main(int argc, char **argv)
{
    static int clients[64];
    pthread_t thread;
    if (argc < 3)
        return 2;
    query_us = 1000 * (useconds_t)strtol(argv[2], NULL, 10);
    rebuild_us = argc > 3 ? 1000 * (useconds_t)strtol(argv[3], NULL, 10) : 0;
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(argv[1], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof(address)) || listen(listener, 64))
        return 1;
    if (!rebuild_us)
        pthread_create(&thread, NULL, compact, NULL);
    for (size_t i = 0; i < 64; i++) {
        clients[i] = accept(listener, NULL, NULL);
        pthread_create(&thread, NULL, serve, &clients[i]);
    }
    return 1;
}

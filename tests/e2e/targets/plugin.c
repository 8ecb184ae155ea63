/* Built twice, under two names for its one function. */
#include "target.h"

#ifndef WORK
#define WORK work
#endif

void plugin_run(void);

NAMED static void WORK(void)
{
    void *volatile block = malloc(12345);
    BURN(0.1);
    usleep(50000);
    free(block);
}

void plugin_run(void)
{
    WORK();
    STAY();
}

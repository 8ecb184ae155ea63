#include <perfcase.h>

#ifndef WORK
#define WORK 1
#endif

static void count_to(int limit)
{
    PERFCASE_LOOP
        for (int i = 0; i < limit; i++)
            PERFCASE_KEEP(i);
}

PERFCASE_BENCH(sum)
{
    count_to(1000 * WORK);
}

PERFCASE_BENCH(steady)
{
    count_to(1000);
}

PERFCASE_MAIN()

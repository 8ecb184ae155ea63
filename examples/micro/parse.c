/* The smallest benchmark. */
#include <perfcase.h>
#include <stdlib.h>

PERFCASE_BENCH(parse)
{
    PERFCASE_LOOP
        PERFCASE_KEEP(strtod("3.14159", NULL));
}

PERFCASE_MAIN()

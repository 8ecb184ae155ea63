/* Three steps whose costs are flags, for trying the method on. A run is four reads and one write.
 * Each looks a key up, and the write then checks and stores it. --only-look-up is the
 * microbenchmark. */
#include "examples/lab/lab.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long look_up_ms = 4, store_ms = 20, copy_kb = 0, check_steps = 0;
static volatile long done;
static void *volatile copy;

NAMED static void look_up(void)
{
    done += look_up_ms && usleep((useconds_t)(1000 * look_up_ms)) == 0;
}

NAMED static void check(void)
{
    lab_spin(check_steps);
}

NAMED static void store(void)
{
    for (long i = 0; i < copy_kb; i++)
        free(copy = malloc(1000));
    done += store_ms && usleep((useconds_t)(1000 * store_ms)) == 0;
}

NAMED static void serve_read(void)
{
    look_up();
    done++;
}

NAMED static void serve_write(void)
{
    look_up();
    check();
    store();
    done++;
}

static bool read_flag(const char *name, const char *value)
{
    const struct {
        const char *name;
        long *value;
    } flags[] = {{"--look-up-ms", &look_up_ms},
                 {"--store-ms", &store_ms},
                 {"--copy-kb", &copy_kb},
                 {"--check-steps", &check_steps}};
    char *end;
    for (size_t i = 0; value && i < sizeof(flags) / sizeof(flags[0]); i++)
        if (strcmp(name, flags[i].name) == 0)
            return (*flags[i].value = strtol(value, &end, 10)) >= 0 && !*end;
    return false;
}

int main(int argc, char **argv)
{
    bool is_micro = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--only-look-up") == 0) {
            is_micro = true;
        } else if (read_flag(argv[i], argv[i + 1])) {
            i++;
        } else {
            fputs("usage: pipeline [--look-up-ms N] [--store-ms N] [--copy-kb N] [--check-steps N] "
                  "[--only-look-up]\n",
                  stderr);
            return 2;
        }
    }
    for (int i = 0; i < 4; i++)
        is_micro ? look_up() : serve_read();
    is_micro ? look_up() : serve_write();
    return 0;
}

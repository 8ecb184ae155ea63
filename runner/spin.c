/* A few milliseconds of work that never varies, for doctor to compare with itself. It computes and
 * walks a megabyte of memory, so it feels both a changing clock and a neighbour in the cache. */
#include <stdint.h>

enum {
    WORDS = 1 << 17,
    STEPS = 1 << 20
};

int main(void)
{
    static volatile uint64_t memory[WORDS];
    uint64_t state = 1;
    for (int step = 0; step < STEPS; step++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        memory[(state >> 33) % WORDS] += state;
    }
    return 0;
}

#include "heap/live.h"

#include <sys/mman.h>

struct process_state process_state;

bool live_start(void)
{
    return madvise(&process_state, sizeof(process_state), MADV_WIPEONFORK) == 0;
}

static size_t find(uintptr_t address)
{
    size_t at = live_home(address);
    while (process_state.slots[at] && process_state.slots[at] != address)
        at = (at + 1) % LIVE_SLOTS;
    return at;
}

bool live_add(uintptr_t address)
{
    if (process_state.count >= LIVE_SLOTS - LIVE_SLOTS / 4)
        return false;
    size_t at = find(address);
    process_state.count += !process_state.slots[at];
    process_state.slots[at] = address;
    return true;
}

/* A hole is filled before the next is made, so no reader sees a live block's home empty. */
bool live_remove(uintptr_t address)
{
    size_t hole = find(address);
    if (!process_state.slots[hole])
        return false;
    for (size_t at = (hole + 1) % LIVE_SLOTS; process_state.slots[at]; at = (at + 1) % LIVE_SLOTS) {
        if ((at - live_home(process_state.slots[at])) % LIVE_SLOTS >= (at - hole) % LIVE_SLOTS) {
            process_state.slots[hole] = process_state.slots[at];
            hole = at;
        }
    }
    process_state.slots[hole] = 0;
    process_state.count--;
    return true;
}

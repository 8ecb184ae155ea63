#include "heap/writer.h"

#include "heap/live.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NAP_NS = 20000,
    MOST_NAPS = 70000, /* with the timer's slack, about 5 s in which perfcase reads nothing */
    LOCK_STEP_NS = 20000000,
    MOST_LOCK_STEPS = 25,
    SMALLEST_PAGE = 4096
};

struct heap_ring *writer_connect(void)
{
    const char *path = getenv(HEAP_RING_VARIABLE);
    long fd = path ? syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC) : -1;
    struct stat status;
    if (fd < 0)
        return NULL;
    void *ring =
        fstat((int)fd, &status) == 0 && status.st_size == sizeof(struct heap_ring)
            ? mmap(NULL, sizeof(struct heap_ring), PROT_READ | PROT_WRITE, MAP_SHARED, (int)fd, 0)
            : MAP_FAILED;
    syscall(SYS_close, fd);
    return ring != MAP_FAILED && live_start() ? ring : NULL;
}

static void nap(void)
{
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = NAP_NS}, NULL);
}

/* If perfcase has died, the target must not hang. */
static bool await_tail(struct heap_ring *ring, uint64_t position)
{
    for (uint64_t naps = 0, tail; (tail = ring->tail) < position && !ring->closed;) {
        nap();
        naps = ring->tail == tail ? naps + 1 : 0;
        if (naps == MOST_NAPS)
            ring->closed = true;
    }
    return !ring->closed;
}

void writer_flush(struct heap_ring *ring)
{
    await_tail(ring, ring->head);
}

static int lock_for_a_step(struct heap_ring *ring)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + LOCK_STEP_NS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + LOCK_STEP_NS) % 1000000000;
    return pthread_mutex_timedlock(&ring->lock, &until);
}

/* The target may suspend the holder, as a garbage collector does, and allocate before it resumes
 * it. So a thread waits only while records are written or read; and once it has given up, not at
 * all until it next finds the lock free. */
static bool lock(struct heap_ring *ring)
{
    static THREAD_LOCAL bool gave_up;
    int failure = pthread_mutex_trylock(&ring->lock);
    for (int steps = 0; (failure == EBUSY || failure == ETIMEDOUT) && !gave_up && !ring->closed &&
                        steps < MOST_LOCK_STEPS;) {
        uint64_t head = ring->head;
        failure = lock_for_a_step(ring);
        steps = ring->head == head && ring->tail == head ? steps + 1 : 0;
    }
    if (failure == EOWNERDEAD)
        failure = pthread_mutex_consistent(&ring->lock);
    gave_up = failure != 0;
    if (gave_up)
        ring->missed++;
    return !gave_up;
}

static void commit(struct heap_ring *ring, const struct heap_record *record)
{
    uint64_t head = atomic_load_explicit(&ring->head, memory_order_relaxed);
    atomic_store_explicit(&ring->head, head + record->size, memory_order_release);
}

static uint32_t align(size_t size)
{
    return (uint32_t)((size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT);
}

/* With the lock held. NULL once nobody reads. */
static void *reserve(struct heap_ring *ring, enum heap_event event, size_t size)
{
    size = align(size);
    size_t before_end = HEAP_RING_BYTES - ring->head % HEAP_RING_BYTES;
    if (size > before_end) {
        const struct heap_record *padding = reserve(ring, HEAP_PADDING, before_end);
        if (!padding)
            return NULL;
        commit(ring, padding);
    }
    uint64_t end = ring->head + size;
    if (!await_tail(ring, end > HEAP_RING_BYTES ? end - HEAP_RING_BYTES : 0))
        return NULL;
    struct heap_record *record = (void *)&ring->data[ring->head % HEAP_RING_BYTES];
    *record =
        (struct heap_record){(uint32_t)size, (uint16_t)event, ring->phase, process_state.id, 0, 0};
    return record;
}

/* Its mappings can be read only while the process lives, so it waits. */
static void report_mappings(struct heap_ring *ring, enum heap_event event)
{
    if (!lock(ring))
        return;
    if (event == HEAP_UNLOADED || !process_state.id) {
        process_state.id = getpid();
        const struct heap_record *record = reserve(ring, event, sizeof(*record));
        if (record)
            commit(ring, record);
    }
    pthread_mutex_unlock(&ring->lock);
    writer_flush(ring);
}

void writer_announce(struct heap_ring *ring, enum heap_event event)
{
    if (!process_state.id)
        report_mappings(ring, event);
}

void writer_report_unload(struct heap_ring *ring)
{
    if (process_state.id)
        report_mappings(ring, HEAP_UNLOADED);
}

/* The kernel reads the signal set before it looks at the impossible first argument. */
static bool is_readable(uintptr_t address)
{
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) == 0 || errno != EFAULT;
}

/* A thread's descriptor lies just above its stack, and the auxiliary vector just above the first
 * thread's. But this may be a coroutine's stack, so no page is read that was not first tried. */
static size_t measure_stack(uintptr_t sp)
{
    static THREAD_LOCAL uintptr_t known_low, known_top;
    uintptr_t self = (uintptr_t)pthread_self(), top = self > sp ? self : getauxval(AT_RANDOM);
    uintptr_t end = top > sp && top - sp < HEAP_STACK_BYTES ? top : sp + HEAP_STACK_BYTES;
    uintptr_t low = sp & -(uintptr_t)SMALLEST_PAGE;
    for (uintptr_t page = low + SMALLEST_PAGE; page < end; page += SMALLEST_PAGE) {
        if (top == known_top && page >= known_low && page < known_top && end <= top)
            break;
        if (!is_readable(page))
            return page - sp;
    }
    if (top != known_top ? end == top : low < known_low && end >= known_low) {
        known_low = low;
        known_top = top;
    }
    return end - sp;
}

/* A mark that the target has just written must come before what it allocates next. */
static void await_marks(struct heap_ring *ring)
{
    for (int naps = 0, unread = 0; naps < MOST_NAPS && !ring->closed; naps++, unread = 0) {
        struct stat status;
        bool pending = ioctl(ring->mark_fd, FIONREAD, &unread) == 0 && unread &&
                       fstat(ring->mark_fd, &status) == 0 && status.st_ino == ring->mark_inode;
        if (!pending && !ring->reading_marks)
            return;
        nap();
    }
}

static uint16_t copy_changes(struct heap_line *out, const uint8_t *stack, size_t lines)
{
    uint16_t count = 0;
    for (size_t number = HEAP_STACK_LINES - lines; number < HEAP_STACK_LINES;
         number++, stack += HEAP_LINE_BYTES) {
        uint8_t *last = process_state.last_stack[number];
        if (__builtin_memcmp(last, stack, HEAP_LINE_BYTES) == 0)
            continue;
        __builtin_memcpy(last, stack, HEAP_LINE_BYTES);
        __builtin_memcpy(out[count].bytes, last, HEAP_LINE_BYTES);
        out[count++].number = (uint16_t)number;
    }
    return count;
}

void writer_report_allocation(struct heap_ring *ring, void *block, size_t bytes, double chance)
{
    uint64_t pc, sp, fp, spare;
#if defined(__x86_64__)
    __asm__ volatile("mov %%rbp, %2; mov %%rbx, %3; mov %%rsp, %1; lea 0(%%rip), %0"
                     : "=a"(pc), "=c"(sp), "=d"(fp), "=S"(spare));
#elif defined(__aarch64__)
    __asm__ volatile("mov x9, x29; mov x10, x19; mov %2, x9; mov %3, x10; mov %1, sp; adr %0, ."
                     : "=r"(pc), "=r"(sp), "=r"(fp), "=r"(spare)
                     :
                     : "x9", "x10");
#endif
    uintptr_t low = sp & -(uintptr_t)HEAP_LINE_BYTES;
    size_t lines = (measure_stack(low) + HEAP_LINE_BYTES - 1) / HEAP_LINE_BYTES;
    await_marks(ring);
    if (!process_state.id || !lock(ring))
        return;
    struct heap_allocation *record =
        reserve(ring, HEAP_ALLOCATED, sizeof(*record) + lines * sizeof(struct heap_line));
    if (record) {
        struct heap_record header = record->block.record;
        header.stack_lines = (uint16_t)lines;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address comes from a register
        header.changed_lines = copy_changes(record->lines, (const uint8_t *)low, lines);
        header.size = align(sizeof(*record) + header.changed_lines * sizeof(struct heap_line));
        uintptr_t address = ring->exact || live_add((uintptr_t)block) ? (uintptr_t)block : 0;
        *record = (struct heap_allocation){{header, address}, bytes, chance, pc, sp, fp, spare};
        commit(ring, &record->block.record);
        ring->bytes_allocated += (uint64_t)((double)bytes / chance);
    }
    pthread_mutex_unlock(&ring->lock);
}

void writer_report_free(struct heap_ring *ring, void *block)
{
    if (!process_state.id || !lock(ring))
        return;
    struct heap_block *record = ring->exact || live_remove((uintptr_t)block)
                                    ? reserve(ring, HEAP_FREED, sizeof(*record))
                                    : NULL;
    if (record) {
        record->address = (uintptr_t)block;
        commit(ring, &record->record);
    }
    pthread_mutex_unlock(&ring->lock);
}

/* The heap sampler: preloaded into the target, it stands in front of malloc and its family. C++'s
 * new, strdup, reallocarray and the like all come through these.
 *
 * Samples fall on the bytes allocated as a Poisson process, so a block of size s is sampled with
 * the chance 1 - exp(-s / mean), and stands for s / chance bytes. The mean grows with the bytes
 * allocated so far: a small program is seen in detail, and a large one cheaply. */
#include "heap/live.h"
#include "heap/writer.h"
#include "stats/random.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

static const double least_mean = 128, greatest_mean = 512 << 10, mean_per_byte = 1.0 / 512;

/* Whatever allocator the target would have had. */
static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    int (*dlclose)(void *);
    void (*free)(void *);
} next;

static struct heap_ring *ring;
static bool wants_every_free = true; /* until the sampler has started, too */

/* Zero sends a thread's first allocation down the slow path. */
static THREAD_LOCAL size_t bytes_to_sample;
static THREAD_LOCAL struct {
    double mean; /* with which bytes_to_sample was drawn; 0 before the first draw */
    struct random random;
    int process; /* that the generator was seeded in */
    bool inside; /* the sampler, or an allocator that calls its own malloc */
} mine;

#define FIND(name) (next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name))

/* The first allocation comes before any second thread. Old C libraries allocate inside dlsym, and
 * cope with getting nothing. */
__attribute__((constructor)) static void start(void)
{
    static bool tried;
    if (tried || mine.inside || (next.free && !environ))
        return;
    int cause = errno;
    mine.inside = true;
    FIND(malloc), FIND(calloc), FIND(realloc), FIND(memalign), FIND(aligned_alloc), FIND(valloc);
    FIND(pvalloc), FIND(posix_memalign), FIND(dlclose), FIND(free);
    /* A sanitizer allocates before there is an environment. */
    tried = environ;
    ring = tried ? writer_connect() : NULL;
    wants_every_free = ring && ring->exact;
    bytes_to_sample = 0;
    if (ring)
        writer_announce(ring, HEAP_STARTED);
    mine.inside = false;
    errno = cause;
}

/* Code that was loaded a moment ago is known only while the process lives. */
__attribute__((destructor)) static void finish(void)
{
    if (ring && process_state.id)
        writer_flush(ring);
}

static void draw(void)
{
    if (mine.process != process_state.id) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        mine.process = process_state.id;
        mine.random.state = (uintptr_t)&mine ^ (uint64_t)now.tv_nsec << 32 ^ (uint64_t)mine.process;
    }
    mine.mean =
        fmin(greatest_mean, fmax(least_mean, (double)ring->bytes_allocated * mean_per_byte));
    bytes_to_sample = 1 + (size_t)(-mine.mean * log1p(-random_unit(&mine.random)));
}

static inline bool passes_unseen(size_t bytes)
{
    if (RARELY(bytes >= bytes_to_sample))
        return false;
    bytes_to_sample -= bytes;
    return true;
}

/* The slow path begins. False if the allocation is to pass unseen after all. */
static bool enter(size_t bytes)
{
    start();
    if (mine.inside)
        return false;
    if (!ring || ring->closed) {
        bytes_to_sample = SIZE_MAX;
        return false;
    }
    int cause = errno;
    mine.inside = true;
    writer_announce(ring, HEAP_FORKED);
    if (!ring->exact && mine.mean == 0) {
        draw();
        mine.inside = !passes_unseen(bytes);
    }
    errno = cause;
    return mine.inside;
}

static void *leave(void *block, size_t bytes)
{
    int cause = errno;
    if (block)
        writer_report_allocation(ring, block, bytes,
                                 ring->exact ? 1 : -expm1(-(double)bytes / mine.mean));
    if (!ring->exact)
        draw();
    mine.inside = false;
    errno = cause;
    return block;
}

/* The slow path of a function that returns its block. */
#define OBSERVE(bytes, function, ...)                                                              \
    (enter(bytes)    ? leave(next.function(__VA_ARGS__), bytes)                                    \
     : next.function ? next.function(__VA_ARGS__)                                                  \
                     : NULL)

/* Out of line, so that the fast path needs no frame. */
__attribute__((noinline)) static void *observe_malloc(size_t size)
{
    return OBSERVE(size, malloc, size);
}

EXPORTED void *malloc(size_t size)
{
    return passes_unseen(size) ? next.malloc(size) : observe_malloc(size);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    size_t bytes = nmemb * size; /* on overflow the call fails, and nothing is recorded */
    return passes_unseen(bytes) ? next.calloc(nmemb, size) : OBSERVE(bytes, calloc, nmemb, size);
}

static void forget(void *block)
{
    start();
    if (!block || !ring || ring->closed || mine.inside)
        return;
    int cause = errno;
    mine.inside = true;
    writer_report_free(ring, block);
    mine.inside = false;
    errno = cause;
}

__attribute__((noinline)) static void observe_free(void *block)
{
    forget(block);
    if (next.free)
        next.free(block);
}

EXPORTED void free(void *ptr)
{
    if (RARELY(live_may_hold(ptr) | wants_every_free))
        observe_free(ptr);
    else
        next.free(ptr);
}

/* As a free and a new allocation. The old address may be another thread's as soon as it returns. */
EXPORTED void *realloc(void *ptr, size_t size)
{
    if (RARELY(live_may_hold(ptr) | wants_every_free))
        forget(ptr);
    return passes_unseen(size) ? next.realloc(ptr, size) : OBSERVE(size, realloc, ptr, size);
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return passes_unseen(size) ? next.memalign(alignment, size)
                               : OBSERVE(size, memalign, alignment, size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return passes_unseen(size) ? next.aligned_alloc(alignment, size)
                               : OBSERVE(size, aligned_alloc, alignment, size);
}

EXPORTED void *valloc(size_t size)
{
    return passes_unseen(size) ? next.valloc(size) : OBSERVE(size, valloc, size);
}

EXPORTED void *pvalloc(size_t size)
{
    return passes_unseen(size) ? next.pvalloc(size) : OBSERVE(size, pvalloc, size);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    bool observed = !passes_unseen(size) && enter(size);
    int failure = next.posix_memalign ? next.posix_memalign(memptr, alignment, size) : ENOMEM;
    if (observed)
        leave(failure ? NULL : *memptr, size);
    return failure;
}

/* Stacks that pass through the library must be read before another takes its addresses. */
EXPORTED int dlclose(void *handle)
{
    start();
    bool reports = ring && !mine.inside;
    if (reports)
        writer_flush(ring);
    int failure = next.dlclose(handle);
    if (reports) {
        mine.inside = true;
        writer_report_unload(ring);
        mine.inside = false;
    }
    return failure;
}

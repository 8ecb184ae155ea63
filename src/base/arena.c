#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Every allocation is a malloc block of its own. Sample arrays can then grow without leaving
 * their old copies behind, and AddressSanitizer sees each object's true bounds. */
struct arena_block {
    _Alignas(max_align_t) struct arena_block *older;
    struct arena_block *newer;
};

void *arena_resize(struct arena *arena, void *memory, size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(struct arena_block)) / size)
        abort();
    struct arena_block *old = memory ? (struct arena_block *)memory - 1 : NULL;
    struct arena_block *block = realloc(old, sizeof(*block) + count * size);
    if (!block)
        abort();
    if (!memory)
        *block = (struct arena_block){.older = arena->newest};
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->newest = block;
    return block + 1;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    return memset(arena_resize(arena, NULL, count, size), 0, count * size);
}

void arena_free(struct arena *arena, void *memory)
{
    if (!memory)
        return;
    struct arena_block *block = (struct arena_block *)memory - 1;
    if (block->older)
        block->older->newer = block->newer;
    if (block->newer)
        block->newer->older = block->older;
    else
        arena->newest = block->older;
    free(block);
}

void arena_release(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *list_make_room(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count == *capacity) {
        *capacity = count ? 2 * count : 8;
        items = arena_resize(arena, items, *capacity, size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

/* Memory that is released all at once, and growable lists that live in it. */
#pragma once

#include <stddef.h>

/* Zero-initialise to start one. Allocation never returns NULL: exhaustion aborts. */
struct arena {
    struct arena_block *newest;
};

/* Zeroed memory for count items. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* As realloc, for NULL or memory from this arena. What it adds is not zeroed. */
void *arena_resize(struct arena *arena, void *memory, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Frees one allocation early. memory may be NULL. */
void arena_free(struct arena *arena, void *memory);

/* Frees everything, and leaves the arena ready for use. */
void arena_release(struct arena *arena);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zero-initialise to start one. A push may move the items, so keep no pointer across it. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *list_make_room(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* Appends a zeroed item and yields its address. */
#define list_push(arena, list)                                                                     \
    ((list)->items = list_make_room((arena), (list)->items, (list)->count, &(list)->capacity,      \
                                    sizeof(__typeof__(*(list)->items))),                           \
     &(list)->items[(list)->count++])

// NOLINTBEGIN(bugprone-macro-parentheses): item is a name being declared
#define list_each(item, list)                                                                      \
    for (__typeof__(*(list)->items) *item = (list)->items;                                         \
         item && item < (list)->items + (list)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

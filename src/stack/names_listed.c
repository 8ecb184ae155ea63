/* Names from lists in text: a JIT's map, and the kernel's symbols. */
#include "stack/names.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process in a container writes the map in its own /tmp, under the id that it has there. */
static const char *contained_map_path(pid_t process, struct arena *arena)
{
    FILE *status = fopen(text_format(arena, "/proc/%d/status", process), "re");
    char line[256];
    long id = process;
    while (status && fgets(line, sizeof(line), status))
        if (text_starts_with(line, "NSpid:\t"))
            id = strtol(strrchr(line, '\t'), NULL, 10);
    if (status)
        fclose(status);
    return text_format(arena, "/proc/%d/root/tmp/perf-%ld.map", process, id);
}

/* /tmp is open to all, and keeps the maps of earlier processes with the same id. */
static FILE *open_map(const char *path, time_t not_before)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool sound = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                 status.st_mtime >= not_before && (status.st_uid == geteuid() || geteuid() == 0);
    FILE *map = sound ? fdopen(fd, "r") : NULL;
    if (!map)
        close(fd);
    return map;
}

/* V8 and .NET mark how far a function has been optimised, which would split it into several. */
static const char *tidy_jit_name(const char *name, struct arena *arena)
{
    static const char *const prefixes[] = {"JS:", "LazyCompile:", "Function:", "Script:", "Eval:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(name, prefixes[i])) {
            name += strlen(prefixes[i]);
            name += *name && strchr("~^+*", *name);
            break;
        }
    }
    char *tidy = text_trim(arena, name), *tier = strrchr(tidy, '[');
    if (tier && tier > tidy && tier[-1] == ')' && text_ends_with(tier, "]"))
        *tier = '\0';
    return tidy;
}

/* "START SIZE name", in hexadecimal. Code that came later replaces what was there. */
void names_from_jit_map(const struct wanted *wanted, pid_t process, time_t not_before,
                        struct arena *arena)
{
    FILE *map = open_map(contained_map_path(process, arena), not_before);
    map = map ? map : open_map(text_format(arena, "/tmp/perf-%d.map", process), not_before);
    char *line = NULL, *rest;
    size_t room = 0;
    while (map && getline(&line, &room, map) > 0) {
        uint64_t start = strtoull(line, &rest, 16), size = strtoull(rest, &rest, 16);
        const char *name = NULL;
        for (size_t at = wanted_find(wanted, start);
             *rest == ' ' && at < wanted->count && wanted->items[at]->address - start < size;
             at++) {
            name = name ? name : tidy_jit_name(rest + 1, arena);
            wanted->items[at]->function.name = *name ? name : NULL;
        }
    }
    free(line);
    if (map)
        fclose(map);
}

/* "ADDRESS TYPE name", without sizes, and not all in order. Each symbol is offered to the first
 * wanted address at or after it; one that gets no offer shares the function of the one before. */
void names_from_kernel(const struct wanted *wanted, const char *kallsyms_path, struct arena *arena)
{
    enum {
        MOST_NAME = 128
    };
    FILE *list = fopen(kallsyms_path, "re");
    char(*names)[MOST_NAME] = arena_alloc(arena, wanted->count, MOST_NAME);
    char line[1024], *rest;
    while (list && fgets(line, sizeof(line), list)) {
        uint64_t start = strtoull(line, &rest, 16);
        size_t at = wanted_find(wanted, start);
        if (at == wanted->count || start <= wanted->items[at]->rank || strnlen(rest, 4) < 4 ||
            !strchr("tTwW", rest[1]))
            continue;
        wanted->items[at]->rank = start;
        size_t length = strcspn(rest + 3, " \t\n");
        *(char *)mempcpy(names[at], rest + 3, length < MOST_NAME ? length : MOST_NAME - 1) = '\0';
    }
    const char *name = NULL;
    for (size_t at = 0; at < wanted->count; at++)
        wanted->items[at]->function.name = name = *names[at] ? names_tidy(names[at], arena) : name;
    if (list)
        fclose(list);
}

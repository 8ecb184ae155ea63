/* Damaged ELF files, through all that reads one. */
#include "sandbox.h"

#include "stack/names.h"
#include "stats/random.h"

enum {
    ROUNDS = 400
};

/* libelf loses its own copy of a string table that is damaged. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizer names it
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libelf.so";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static size_t count_named(const struct text *content)
{
    struct arena arena = {0};
    FILE *stream = fopen("program", "we");
    require(stream && fwrite(content->data, 1, content->length, stream) == content->length &&
            fclose(stream) == 0);
    struct atlas atlas;
    atlas_open(&atlas, &arena);
    uint32_t module = atlas_module(&atlas, path_join(&arena, box.path, "program"),
                                   status_of("program").st_ino, 0);
    for (uint64_t offset = 0; offset < 0x3000; offset += 7)
        atlas_place(&atlas, module, offset);
    bool *used = arena_alloc(&arena, atlas.places.count, sizeof(bool));
    const struct naming *namings =
        names_find(&atlas, memset(used, 1, atlas.places.count), 0, &arena);
    size_t named = 0;
    for (size_t i = 0; i < atlas.places.count; i++)
        named += namings[i].function.name && strlen(namings[i].function.name);
    atlas_close(&atlas);
    arena_release(&arena);
    return named;
}

TEST(damage_costs_names_and_nothing_else)
{
    struct text sound;
    struct random random = {1};
    const char *unit_folder = path_parent(&box.arena, path_resolve(&box.arena, "/proc/self/exe"));
    require(file_read(&sound, path_join(&box.arena, unit_folder, "../lab/contention"), &box.arena,
                      &box.err));
    size_t whole = count_named(&sound), fewer = 0;
    assert_true(whole > 100);
    for (size_t round = 0; round < ROUNDS; round++) {
        struct text damaged = {text_copy(&box.arena, sound.data, sound.length), sound.length};
        for (size_t i = 0; i < 1 + round % 200; i++)
            damaged.data[random_below(&random, sound.length)] = (char)random_next(&random);
        if (round % 10 == 0)
            damaged.length = random_below(&random, sound.length);
        fewer += count_named(&damaged) < whole;
        arena_free(&box.arena, damaged.data);
    }
    assert_in_range(fewer, ROUNDS / 10, ROUNDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(damage_costs_names_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

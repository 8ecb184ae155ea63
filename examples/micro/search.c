/* From what size does a binary search beat a linear one? */
#include <perfcase.h>

enum {
    MOST_KEYS = 1024
};

static size_t keys[MOST_KEYS];

static size_t linear(size_t count, size_t key)
{
    size_t at = 0;
    while (at < count && keys[at] < key)
        at++;
    return at;
}

static size_t binary(size_t count, size_t key)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void find_each_key(size_t (*search)(size_t count, size_t key))
{
    size_t count = (size_t)perfcase_value();
    for (size_t i = 0; i < count; i++)
        keys[i] = 3 * i;
    if (search(count, keys[count / 2]) != count / 2)
        perfcase_fail("it finds the wrong key");
    perfcase_set_items(count);
    PERFCASE_LOOP
        for (size_t i = 0; i < count; i++)
            PERFCASE_KEEP(search(count, keys[i]));
}

PERFCASE_RANGE(search, 4, MOST_KEYS, 16)

PERFCASE_VARIANT(search, linear)
{
    find_each_key(linear);
}

PERFCASE_VARIANT(search, binary)
{
    find_each_key(binary);
}

PERFCASE_MAIN()

// What reserve saves, in time and in allocations; and a sort whose input is restored untimed.
#include <algorithm>
#include <perfcase.h>
#include <string>
#include <vector>

static std::string join(const std::vector<std::string> &words, size_t room)
{
    std::string line;
    line.reserve(room);
    for (const std::string &word : words)
        line += word;
    return line;
}

PERFCASE_VARIANT(join, growing)
{
    std::vector<std::string> words(100, "eight ch");
    perfcase_set_bytes(800);
    PERFCASE_LOOP
        PERFCASE_KEEP(join(words, 0));
}

PERFCASE_VARIANT(join, reserved)
{
    std::vector<std::string> words(100, "eight ch");
    perfcase_set_bytes(800);
    PERFCASE_LOOP
        PERFCASE_KEEP(join(words, 800));
}

PERFCASE_VALUES(sort, 100, 1000)

PERFCASE_BENCH(sort)
{
    std::vector<std::string> shuffled, words;
    for (int64_t i = 0; i < perfcase_value(); i++)
        shuffled.push_back(std::to_string(i * 7919 % 10007));
    perfcase_set_items(shuffled.size());
    PERFCASE_LOOP {
        perfcase_pause();
        words = shuffled;
        perfcase_resume();
        std::sort(words.begin(), words.end());
        PERFCASE_KEEP(words);
    }
}

PERFCASE_MAIN()

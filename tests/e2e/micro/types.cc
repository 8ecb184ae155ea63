// The barriers take every kind of value, and copy none.
#include <memory>
#include <perfcase.h>
#include <utility>
#include <vector>

struct alignas(64) line {
    char bytes[64];
};

PERFCASE_BENCH(types)
{
    std::vector<int> numbers(1000);
    std::unique_ptr<int> owner(new int(1));
    char small[3] = "ab";
    double real = 1;
    line large = {};
    PERFCASE_LOOP {
        PERFCASE_HIDE(numbers);
        PERFCASE_HIDE(small);
        PERFCASE_HIDE(real);
        PERFCASE_KEEP(numbers);
        PERFCASE_KEEP(owner);
        PERFCASE_KEEP(small);
        PERFCASE_KEEP(large);
        PERFCASE_KEEP(real / 3);
        PERFCASE_KEEP(std::pair<int, long>(1, 2));
        PERFCASE_KEEP(std::vector<char>(100));
    }
}

PERFCASE_MAIN()

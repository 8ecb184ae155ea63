// Mangled names, and each form of new.
#include "target.h"

namespace shapes
{
struct alignas(64) Wide {
    char bytes[640];
};

void *volatile kept;

template <typename Number> struct Grid {
    NAMED void fill(Number seconds)
    {
        BURN(seconds);
    }
};

NAMED static void allocate()
{
    delete static_cast<long *>(kept = new long);
    delete[] static_cast<char *>(kept = new char[1000]);
    delete static_cast<Wide *>(kept = new Wide);
    STAY();
}
} // namespace shapes

int main()
{
    shapes::Grid<double>().fill(0.1);
    shapes::allocate();
}

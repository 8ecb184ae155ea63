#include <benchmark/benchmark.h>

#include <cstdlib>

static void count_to(benchmark::State &state, long limit)
{
    for (auto _ : state)
        for (long i = 0; i < limit; i++)
            benchmark::DoNotOptimize(i);
}

static void sum(benchmark::State &state)
{
    count_to(state, state.range(0) * std::atol(std::getenv("WORK")));
}

static void steady(benchmark::State &state)
{
    count_to(state, 1000);
}

BENCHMARK(sum)->Arg(1000);
BENCHMARK(steady);
BENCHMARK_MAIN();

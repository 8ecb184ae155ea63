// Google Benchmark's side of micro.py.
#include "micro_work.h"

#include <benchmark/benchmark.h>

static void empty(benchmark::State &state)
{
    for (auto _ : state)
        benchmark::DoNotOptimize(0);
}
BENCHMARK(empty);

static void paused(benchmark::State &state)
{
    for (auto _ : state) {
        state.PauseTiming();
        state.ResumeTiming();
    }
}
BENCHMARK(paused)->Name("pause");

static void run_chain(benchmark::State &state, int steps)
{
    uint64_t value = 1;
    for (auto _ : state) {
        value = chain(value, steps);
        benchmark::DoNotOptimize(value);
    }
}
BENCHMARK_CAPTURE(run_chain, , CHAIN_STEPS)->Name("slower:first");
BENCHMARK_CAPTURE(run_chain, , CHAIN_STEPS_SLOWER)->Name("slower:second");
BENCHMARK_CAPTURE(run_chain, , CHAIN_STEPS)->Name("equal:first");
BENCHMARK_CAPTURE(run_chain, , CHAIN_STEPS)->Name("equal:second");

BENCHMARK_MAIN();

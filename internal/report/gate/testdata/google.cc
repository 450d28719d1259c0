// A program for Google Benchmark whose environment chooses its faults. It states
// its own time, so that a verdict does not depend on the machine.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

template <class T>
void Sum(benchmark::State& state) {
  std::printf("{summing}\n");
  const double seconds = std::getenv("SLOW") && state.range(0) == 16 ? 3e-3 : 2e-3;
  if (std::getenv("BROKEN") && state.range(0) == 8) state.SkipWithError("the sum is \"wrong\"");
  for (auto _ : state) state.SetIterationTime(seconds);
  state.SetBytesProcessed(state.iterations() * state.range(0));
  state.counters["no number"] = NAN;
}
BENCHMARK_TEMPLATE(Sum, unsigned int)->Arg(8)->Arg(16)->UseManualTime()->Iterations(4)->Unit(benchmark::kMillisecond);

BENCHMARK_MAIN();

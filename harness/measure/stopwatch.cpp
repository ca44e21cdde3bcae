#include "harness/measure/stopwatch.h"

#include <benchmark/benchmark.h>

namespace
{

struct total_reporter : benchmark::BenchmarkReporter {
    double seconds = 0;

    bool ReportContext(const Context &) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs)
            seconds += run.real_accumulated_time;
    }
};

const timed_work *current;

void run_parts(benchmark::State &state)
{
    size_t part = 0;
    while (state.KeepRunning()) {
        double ns = current->run(current->context, part++);
        if (current->times_itself)
            state.SetIterationTime(ns / 1e9);
    }
}

} // namespace

double stopwatch_time(const timed_work *work)
{
    current = work;
    auto *registered = benchmark::RegisterBenchmark("repetition", run_parts);
    registered->Iterations(static_cast<benchmark::IterationCount>(work->parts))->Repetitions(1);
    if (work->times_itself)
        registered->UseManualTime();
    total_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "all");
    benchmark::ClearRegisteredBenchmarks();
    return reporter.seconds * 1e9;
}

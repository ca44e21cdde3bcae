#include "harness/measure/latency.h"

#include <gsl/gsl_statistics_float.h>

double clock_cost_ns(void)
{
    static double cost = -1;
    if (cost < 0) {
        /* The mean of a run, since a clock's steps may be as long as a reading takes. */
        enum { RUNS = 21, READINGS = 64 };
        float means[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            int64_t start = now_ns();
            int64_t end = start;
            for (size_t i = 0; i < READINGS; i++)
                end = now_ns();
            means[run] = (float)(end - start) / READINGS;
        }
        cost = gsl_stats_float_median(means, 1, RUNS);
    }
    return cost;
}

/* The least time that `share` of the calls keep within. */
static double percentile(float *ns, size_t count, double share)
{
    return gsl_stats_float_select(ns, 1, count, (size_t)ceil(share * (double)count) - 1);
}

percentiles percentiles_of(float *ns, size_t count)
{
    return (percentiles){
        .p50 = percentile(ns, count, 0.5),
        .p99 = percentile(ns, count, 0.99),
        .p999 = percentile(ns, count, 0.999),
        .max = gsl_stats_float_max(ns, 1, count),
    };
}

void cell_set_percentiles(cell *into, percentiles figures)
{
    into->metrics[METRIC_P50] = figures.p50;
    into->metrics[METRIC_P99] = figures.p99;
    into->metrics[METRIC_P999] = figures.p999;
    into->metrics[METRIC_MAX] = figures.max;
}

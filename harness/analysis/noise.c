#include "harness/analysis/noise.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

spread time_spread(const cell *timed)
{
    size_t count = timed->samples->len;
    if (count == 0)
        return (spread){timed->metrics[METRIC_TIME], timed->metrics[METRIC_TIME]};
    g_autofree double *sorted = g_memdup2(timed->samples->data, count * sizeof(double));
    gsl_sort(sorted, 1, count);
    return (spread){gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.25),
                    gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.75)};
}

bool times_tie(const cell *a, const cell *b)
{
    double least = fmin(a->metrics[METRIC_TIME], b->metrics[METRIC_TIME]);
    double most = fmax(a->metrics[METRIC_TIME], b->metrics[METRIC_TIME]);
    spread first = time_spread(a), second = time_spread(b);
    return most <= least * (1 + NOISE_FLOOR_PERCENT / 100.0) ||
           (first.low <= second.high && second.low <= first.high);
}

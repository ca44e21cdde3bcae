#include "harness/analysis/significance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define FALSE_ALARM_RATE 0.05

typedef struct {
    double mean;
    double variance_of_mean;
    double freedom;
} log_summary;

static log_summary summarise(const GArray *samples)
{
    size_t count = samples->len;
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = log(g_array_index(samples, double, i));
    return (log_summary){gsl_stats_mean(logs, 1, count),
                         gsl_stats_variance(logs, 1, count) / (double)count, (double)count - 1};
}

double welch_p_value(const GArray *before, const GArray *after)
{
    if (before->len < 2 || after->len < 2)
        return NAN;
    log_summary a = summarise(before), b = summarise(after);
    double variance = a.variance_of_mean + b.variance_of_mean;
    if (!isfinite(variance))
        return NAN;
    if (variance == 0)
        return a.mean == b.mean ? 1 : 0;
    double freedom = pow(variance, 2) / (pow(a.variance_of_mean, 2) / a.freedom +
                                         pow(b.variance_of_mean, 2) / b.freedom);
    return 2 * gsl_cdf_tdist_Q(fabs(a.mean - b.mean) / sqrt(variance), freedom);
}

double holm_cutoff(GArray *p_values)
{
    double *sorted = (double *)p_values->data;
    gsl_sort(sorted, 1, p_values->len);
    double cutoff = -1;
    for (guint i = 0; i < p_values->len && sorted[i] <= FALSE_ALARM_RATE / (p_values->len - i); i++)
        cutoff = sorted[i];
    return cutoff;
}

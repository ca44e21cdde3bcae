#include "harness/analysis/fit.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Counts wander this much with a hash table's load alone, so a smaller error says nothing. */
static const double NEGLIGIBLE_ERROR = 0.02;
/* A curve must have half the error of a flat line to be believed, and another curve stays possible
 * unless it has twice the error of the best. */
static const double DECISIVE = 2;

static double order_at(growth_order order, double size)
{
    const double values[ORDERS] = {1, log2(size), size, size * log2(size), size * size};
    return values[order];
}

/* The root mean square of the relative error, or infinity where `order` is no explanation. */
static double error_of(growth_order order, const double *sizes, const double *costs, size_t count)
{
    g_autofree double *terms = g_new(double, count);
    g_autofree double *weights = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        terms[i] = order_at(order, sizes[i]);
        weights[i] = 1 / (costs[i] * costs[i]);
    }
    if (order == ORDER_CONSTANT)
        return sqrt(gsl_stats_wtss(weights, 1, costs, 1, count) / (double)count);

    double intercept, slope, covariance[3], squares;
    gsl_fit_wlinear(terms, 1, weights, 1, costs, 1, count, &intercept, &slope, &covariance[0],
                    &covariance[1], &covariance[2], &squares);
    /* A steep curve with a tiny slope fits any bump at the last size. */
    bool is_bump = order >= ORDER_LINEAR && slope * order_at(order, sizes[count - 1]) < intercept;
    return slope > 0 && !is_bump ? sqrt(squares / (double)count) : INFINITY;
}

bool fit_has_enough(const double *sizes, size_t count)
{
    return count >= FIT_FEWEST_SIZES && sizes[count - 1] >= sizes[0] * FIT_LEAST_SPAN;
}

growth fit_growth(const double *sizes, const double *costs, size_t count)
{
    if (!fit_has_enough(sizes, count))
        return GROWTH_UNKNOWN;
    double errors[ORDERS];
    for (growth_order order = 0; order < ORDERS; order++)
        errors[order] = fmax(error_of(order, sizes, costs, count), NEGLIGIBLE_ERROR);
    double best_curve = gsl_stats_min(errors + ORDER_LOG, 1, ORDERS - ORDER_LOG);
    double worst_allowed = FIT_WORST_ERROR_PERCENT / 100.0;

    bool is_flat = errors[ORDER_CONSTANT] <= fmin(worst_allowed, best_curve * DECISIVE);
    bool never_grows = gsl_stats_max_index(costs, 1, count) == 0;
    if (is_flat || never_grows)
        return (growth){ORDER_CONSTANT, ORDER_CONSTANT};
    if (best_curve > worst_allowed)
        return GROWTH_UNKNOWN;

    growth fitted = {ORDER_QUADRATIC, ORDER_LOG};
    for (growth_order order = ORDER_LOG; order < ORDERS; order++)
        if (errors[order] <= best_curve * DECISIVE)
            fitted = (growth){MIN(fitted.least, order), MAX(fitted.most, order)};
    return fitted;
}

short_text format_order(growth_order order, char variable)
{
    static const char *const names[ORDERS] = {"O(1)", "O(log N)", "O(N)", "O(N log N)", "O(N²)"};
    short_text result;
    g_strlcpy(result.text, names[order], sizeof result.text);
    g_strdelimit(result.text, "N", variable);
    return result;
}

short_text format_growth(growth fitted, char variable)
{
    if (fitted.least == fitted.most)
        return format_order(fitted.least, variable);
    short_text result = {"inconclusive"};
    if (fitted.most - fitted.least < ORDERS - 1)
        g_snprintf(result.text, sizeof result.text, "%s to %s",
                   format_order(fitted.least, variable).text,
                   format_order(fitted.most, variable).text);
    return result;
}

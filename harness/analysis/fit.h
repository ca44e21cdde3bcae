/* Which order of growth a series of costs follows. */
#ifndef HARNESS_ANALYSIS_FIT_H
#define HARNESS_ANALYSIS_FIT_H

#include "workloads/quantity.h"

#include <stddef.h>

typedef enum {
    ORDER_CONSTANT,
    ORDER_LOG,
    ORDER_LINEAR,
    ORDER_N_LOG_N,
    ORDER_QUADRATIC,
    ORDERS
} growth_order;

enum {
    FIT_FEWEST_SIZES = 3,
    FIT_LEAST_SPAN = 100, /* the largest size over the smallest */
    FIT_WORST_ERROR_PERCENT = 15
};

/* The orders that the costs cannot tell apart. When nothing is known, that is all of them. */
typedef struct {
    growth_order least, most;
} growth;

#define GROWTH_UNKNOWN ((growth){ORDER_CONSTANT, ORDER_QUADRATIC})

/* Fits cost = a + b * f(size) for each order f, on relative error. Sizes ascend, and all values
 * are above 0. */
growth fit_growth(const double *sizes, const double *costs, size_t count);
bool fit_has_enough(const double *sizes, size_t count);

static inline bool growth_is(growth fitted, growth_order order)
{
    return fitted.least == order && fitted.most == order;
}

/* "O(log N)", "O(K) to O(K log K)" or "inconclusive", in the letter `variable`. */
short_text format_growth(growth fitted, char variable);
short_text format_order(growth_order order, char variable);

#endif

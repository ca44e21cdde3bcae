/* The clock, and percentiles of call times. */
#ifndef HARNESS_MEASURE_LATENCY_H
#define HARNESS_MEASURE_LATENCY_H

#include "harness/results/results.h"

#include <stdint.h>
#include <time.h>

static inline int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* What timing nothing reads: the median of many tries. */
double clock_cost_ns(void);

typedef struct {
    double p50, p99, p999, max;
} percentiles;

/* Reorders `ns`, which holds at least one time. */
percentiles percentiles_of(float *ns, size_t count);
void cell_set_percentiles(cell *into, percentiles figures);

#endif

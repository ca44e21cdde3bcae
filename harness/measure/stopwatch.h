/* Times one repetition with Google Benchmark. */
#ifndef HARNESS_MEASURE_STOPWATCH_H
#define HARNESS_MEASURE_STOPWATCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t parts; /* fixed, so that every contestant does the same work */
    /* With `times_itself` it returns the nanoseconds that count, and may spend others. */
    double (*run)(void *context, size_t part);
    void *context;
    bool times_itself;
} timed_work;

/* Runs each part once, in order. Returns nanoseconds of wall time. */
double stopwatch_time(const timed_work *work);

#ifdef __cplusplus
}
#endif

#endif

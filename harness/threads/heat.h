/* One stretch of time in which every hand has a thread. */
#ifndef HARNESS_THREADS_HEAT_H
#define HARNESS_THREADS_HEAT_H

#include "harness/measure/latency.h"
#include "harness/threads/hand.h"

typedef struct {
    hand *hands;
    unsigned threads;
    double seconds;
    double rate; /* calls a second over all threads, or 0 for as many as they can make */
} heat_rules;

/* Returns the wall time for each operation, in ns. With `latency`, which a rate needs, it also
 * times each call: from when it was due under a rate, and otherwise from when it was made. */
double run_heat(const heat_rules *rules, percentiles *latency);

#endif

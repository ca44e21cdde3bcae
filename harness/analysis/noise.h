/* When two timings differ, and when they only seem to. */
#ifndef HARNESS_ANALYSIS_NOISE_H
#define HARNESS_ANALYSIS_NOISE_H

#include "harness/results/results.h"

/* Two processes that run the same code differ by this much, however steady each one is. */
enum { NOISE_FLOOR_PERCENT = 5 };

typedef struct {
    double low, high;
} spread;

/* Both take cells that have a time. */

/* The middle half of the repetitions, so that one disturbed repetition does not widen it. */
spread time_spread(const cell *timed);
/* The medians are within the noise floor of each other, or the spreads overlap. */
bool times_tie(const cell *a, const cell *b);

#endif

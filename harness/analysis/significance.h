/* Whether two sets of timings differ by more than their noise. */
#ifndef HARNESS_ANALYSIS_SIGNIFICANCE_H
#define HARNESS_ANALYSIS_SIGNIFICANCE_H

#include <glib.h>

/* The two-sided p-value of Welch's test on the logarithms of two arrays of double. NAN for fewer
 * than two samples on a side, or a sample of 0. A rank test would not do: with five samples a side
 * its least p-value is 0.008, which never survives the correction for many cells. */
double welch_p_value(const GArray *before, const GArray *after);

/* Holm's correction: the largest of `p_values` that is significant when the chance of any false
 * alarm among them is to stay under 5%. Below 0 when none is. Sorts them. */
double holm_cutoff(GArray *p_values);

#endif

/* Whether two measurements were made under the same conditions. */
#ifndef HARNESS_ANALYSIS_COMPARABLE_H
#define HARNESS_ANALYSIS_COMPARABLE_H

#include "harness/results/results.h"

/* Fails, with the first difference, unless the compiler, flags, code path, C library, allocator
 * and seed are the same. */
bool check_same_conditions(const results *before, const results *after, GError **error);
/* False only if both cells have a digest of their operations, and the two differ. */
bool same_trace(const cell *before, const cell *after);
/* Whether measuring this figure of this cell again gives the same value. */
bool repeats_exactly(const cell *self, metric which);

#endif

/* The part of an imported trace that is timed, with reads mixed in. */
#ifndef WORKLOADS_IMPORT_TIMED_TRACE_H
#define WORKLOADS_IMPORT_TIMED_TRACE_H

#include "workloads/import/outcome.h"

enum { ADDED_TOP = 100, ADDED_RANKS_PER_TOP = 7 };

typedef struct {
    double added_reads; /* their percentage of all operations: at least 0, and under 100 */
    size_t most_operations;
} timing_plan;

/* How many of the file's operations are timed. They are the last, when the boards are fullest. */
size_t timed_events(const imported *source, timing_plan plan);

/* Its fill makes the boards as they stood before those. `whole` is the outcome of all of them. */
trace *timed_trace(const imported *source, const trace_outcome *whole, timing_plan plan);

#endif

/* The part of an imported trace that is timed, with reads mixed in. */
#ifndef WORKLOADS_IMPORT_TIMED_TRACE_H
#define WORKLOADS_IMPORT_TIMED_TRACE_H

#include "workloads/import/outcome.h"

enum { ADDED_TOP = 100, ADDED_RANKS_PER_TOP = 7 };

typedef struct {
    double added_reads; /* their percentage of all operations: at least 0, and under 100 */
    size_t most_operations;
} timing_plan;

/* How many of the file's operations are timed. They are the last, when the boards have grown. */
size_t timed_events(const imported *source, timing_plan plan);

/* Its fill makes the boards as they stood before those. */
trace *timed_trace(const imported *source, timing_plan plan);
/* A few timed operations do not pay for building large boards again and again: on those, each
 * repetition takes the next stretch of the trace. */
bool is_worth_replaying_whole(const trace *timed);

#endif

/* Trace x contestant -> cell. */
#ifndef HARNESS_MEASURE_MEASURE_H
#define HARNESS_MEASURE_MEASURE_H

#include "harness/contestants/contestant.h"
#include "harness/results/results.h"
#include "workloads/trace.h"

enum { USUAL_TURNS = 5 };

/* All zero is the usual measurement. */
typedef struct {
    double budget_seconds; /* for one contestant; past it the cell is over budget */
    bool whole_trace;      /* each repetition replays all of it, on a fresh board */
    bool latency;          /* also p50 to max */
    /* Above 0: a top-N contestant (the heap) keeps only this many players. Its cell is lossy
     * when its answers then differ from those of a board that keeps everyone. */
    size_t top_only;
    unsigned turns;     /* that each contestant takes, of two repetitions; at least 3 */
    json_t *parameters; /* for the cells, beside the ties, direction, capacity and boards */
} measure_options;

/* Measures each of `contestants` in a child process, checks its answers against the model, and
 * appends its cell to `into`. Shows progress on standard error. Returns false after Ctrl-C, with
 * the finished cells kept. */
bool measure_trace(const trace *workload, const GPtrArray *contestants,
                   const measure_options *options, results *into);

/* Empty results that describe this machine and this build. */
results *results_for_this_machine(void);

#endif

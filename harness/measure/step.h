/* A step: a stretch of a trace, which a contestant performs and the referee then follows. */
#ifndef HARNESS_MEASURE_STEP_H
#define HARNESS_MEASURE_STEP_H

#include "harness/contestants/contestant.h"
#include "harness/measure/referee.h"
#include "harness/results/results.h"

typedef struct {
    const trace *workload;
    size_t begin, end;
    bool whole_ranges;
} step;

/* Where the window that opens at `from` closes. Its operations are then undone. */
static inline size_t step_window_end(const step *self, size_t from)
{
    return self->workload->window ? MIN(from + self->workload->window, self->end) : self->end;
}

/* What a figure is divided by. */
static inline double step_operations(const step *self)
{
    return (double)(self->end - self->begin) / (self->workload->paired ? 2 : 1);
}

/* The kinds (1 << op_kind) among the trace's operations. */
unsigned trace_kinds(const trace *workload);
bool kinds_write(unsigned kinds);

referee *referee_after_fill(const trace *workload, board_rules rules);
/* Applies the step to the referee's boards, and returns the right checksums. */
tally step_expect(const step *self, referee *judge);

/* Reads (trace_op) that show whether the writes before ops[end] left the right boards, as far as
 * `who` can answer them in good time. With `top_only` above 0 they read only that much of the top.
 */
GArray *audit_new(const trace *workload, size_t end, const contestant *who, size_t top_only);
tally audit_expect(const GArray *audit, referee *judge);

/* Whether `actual` is right in everything that `who` answers for. */
bool tally_matches(const tally *actual, const tally *expected, const contestant *who);

void mark_wrong(cell *self);
/* Marks the cell, and returns false, when `who` cannot run these rules and kinds at all. */
bool check_support(cell *self, const contestant *who, board_rules rules, unsigned kinds);
/* Marks the cell, and returns false, when `statuses` holds a failure that is no answer. */
bool check_statuses(cell *self, unsigned statuses);

#endif

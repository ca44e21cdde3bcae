/* The model that timed answers are checked against. It shares no code with the library: a hash
 * table of players, and the standings as a list of short sorted arrays. */
#ifndef HARNESS_MEASURE_REFEREE_H
#define HARNESS_MEASURE_REFEREE_H

#include "harness/measure/answer.h"

typedef struct referee referee;

/* Empty boards. */
referee *referee_new(board_rules rules, size_t boards);
referee *referee_copy(const referee *self);
referee *referee_ref(referee *self);
void referee_unref(referee *self);
unsigned referee_holders(const referee *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(referee, referee_unref)

/* Applies the operation, and folds what a driver must fold for it. */
void referee_apply(referee *self, const trace_op *op, bool whole_ranges, tally *sums);
/* Applies operations (trace_op) whose answers nobody checks. */
void referee_fill(referee *self, const GArray *ops);
/* The writes (trace_op) that rebuild every board, best entry first. */
GArray *referee_standings(referee *self);

#endif

/* What an imported trace does to its boards, worked out without keeping them in order. */
#ifndef WORKLOADS_IMPORT_OUTCOME_H
#define WORKLOADS_IMPORT_OUTCOME_H

#include "workloads/import/import.h"

typedef struct {
    /* trace_op: the writes that rebuild the boards, one board after another, each best first. */
    GArray *standings;

    /* These leave out the fill. */
    size_t kinds[OP_KINDS];
    size_t newcomers;
    size_t rises; /* in score, whichever way the board runs */
    size_t falls;
    size_t unchanged;

    /* Each board counts at its fullest. */
    size_t largest_board;
    size_t players;

    /* The most players at any one time, and the operations after which they first were. */
    size_t fullest, fullest_at;
} trace_outcome;

/* After the fill and the first `count` operations. */
trace_outcome *trace_outcome_new(const imported *source, size_t count);
void trace_outcome_free(trace_outcome *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace_outcome, trace_outcome_free)

#endif

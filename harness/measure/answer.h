/* The checksums that answers are folded into. */
#ifndef HARNESS_MEASURE_ANSWER_H
#define HARNESS_MEASURE_ANSWER_H

#include "workloads/trace.h"

/* Kept apart, since some contestants answer for only some of them. */
typedef struct {
    uint64_t writes;
    uint64_t reads;
    uint64_t entries;  /* every entry of every range, in a pass that folds them whole */
    uint64_t counts;   /* the positions that finds arrive at */
    unsigned statuses; /* 1 << lb_status, for each failure seen */
    unsigned turn;     /* picks the entry of a range that is folded */
} tally;

static inline void fold(uint64_t *sum, uint64_t value)
{
    *sum = *sum * 0x5bd1e995 + value + 1;
}

__attribute__((cold)) void fold_failure(tally *sums, uint64_t *sum, lb_status status);

/* Folds a failure, and says whether there is an answer to fold instead. */
static inline bool fold_status(tally *sums, uint64_t *sum, lb_status status)
{
    if (status != LB_OK)
        fold_failure(sums, sum, status);
    return status == LB_OK;
}

static inline void fold_entry(uint64_t *sum, lb_entry entry)
{
    fold(sum, entry.player + 3 * (uint64_t)entry.score);
}

/* Folding every entry costs more than reading it, so a timed pass folds one, in rotation. */
static inline void fold_entries(tally *sums, const lb_entry *entries, size_t count, bool whole)
{
    fold(&sums->reads, count);
    if (count)
        fold_entry(&sums->reads, entries[(sums->turn += 0x9e3779b9U) * (uint64_t)count >> 32]);
    for (size_t i = 0; whole && i < count; i++)
        fold_entry(&sums->entries, entries[i]);
}

#endif

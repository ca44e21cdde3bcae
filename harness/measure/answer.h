/* One operation on one board, and the checksums that answers are folded into. */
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
    *sum = (*sum << 7 | *sum >> 57) * 5 + value + 1;
}

/* Folds a failure, and says whether there is an answer to fold instead. */
static inline bool fold_status(tally *sums, uint64_t *sum, lb_status status)
{
    if (G_LIKELY(status == LB_OK))
        return true;
    sums->statuses |= 1U << (status & 31);
    fold(sum, ~(uint64_t)status);
    return false;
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

/* Makes the operation's call and folds the answer. `out` has room for the entries it asks for. */
G_ALWAYS_INLINE static inline void perform(lb_board *board, const trace_op *op, lb_entry *out,
                                           bool whole_ranges, tally *sums)
{
    lb_change change;
    int64_t score;
    size_t number, first;
    if (op->kind <= OP_ADD) {
        lb_status status = lb_submit(board, op->player, op->value, (lb_mode)op->kind, &change);
        if (fold_status(sums, &sums->writes, status))
            fold(&sums->writes, change);
    } else if (op->kind == OP_RANK) {
        if (fold_status(sums, &sums->reads, lb_rank(board, op->player, &number)))
            fold(&sums->reads, number);
    } else if (op->kind == OP_AROUND) {
        if (fold_status(sums, &sums->reads,
                        lb_around(board, op->player, op->count, op->count, out, &number, &first))) {
            fold(&sums->reads, first);
            fold_entries(sums, out, number, whole_ranges);
        }
    } else if (op->kind == OP_RANGE) {
        lb_status status = lb_range(board, (size_t)op->value, op->count, out, &number);
        if (fold_status(sums, &sums->reads, status))
            fold_entries(sums, out, number, whole_ranges);
    } else if (op->kind == OP_REMOVE || op->kind == OP_CLEAR) {
        lb_status status = op->kind == OP_CLEAR ? lb_clear(board) : lb_remove(board, op->player);
        if (fold_status(sums, &sums->writes, status))
            fold(&sums->writes, 0);
    } else if (op->kind == OP_SCORE || op->kind == OP_FIND) {
        if (!fold_status(sums, &sums->reads, lb_score(board, op->player, &score)))
            return;
        fold(&sums->reads, (uint64_t)score);
        if (op->kind == OP_FIND &&
            fold_status(sums, &sums->counts, lb_count_better(board, score, &number)))
            fold(&sums->counts, number);
    } else if (op->kind == OP_COUNT_BETTER) {
        if (fold_status(sums, &sums->reads, lb_count_better(board, op->value, &number)))
            fold(&sums->reads, number);
    } else {
        fold(&sums->reads, lb_size(board));
    }
}

#endif

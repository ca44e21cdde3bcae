/* A call on a board, written down so that it can be made under a lock or by another thread. */
#ifndef LB_SHARING_CALL_H
#define LB_SHARING_CALL_H

#include "board.h"

typedef enum {
    LB_CALL_CLEAR,
    LB_CALL_SUBMIT,
    LB_CALL_REMOVE,
    LB_CALL_SUBMIT_MANY,
    LB_CALL_TRANSACT,
    /* The rest only read. */
    LB_CALL_SIZE,
    LB_CALL_SCORE,
    LB_CALL_RANK,
    LB_CALL_COUNT_BETTER,
    LB_CALL_RANGE,
    LB_CALL_AROUND,
    LB_CALL_RANK_MANY
} lb_call_kind;

typedef struct {
    lb_call_kind kind;
    lb_mode mode;
    union {
        uint64_t player;
        size_t first_rank;
        const lb_entry *entries;
        const uint64_t *players;
        lb_transaction body;
    };
    union {
        int64_t value;
        size_t count;
        size_t above;
    };
    size_t below;
    void *out; /* entries, ranks, or a transaction's context */
} lb_call;

/* Small results travel by value: a pointer to each would cost the channel another cache line. */
typedef struct {
    lb_status status;
    lb_change change;
    int64_t score;
    size_t count;
    size_t rank;
} lb_answer;

static inline bool lb_call_only_reads(const lb_call *call)
{
    return call->kind >= LB_CALL_SIZE;
}

/* Inlined where the kind is known, this is just the one call. */
__attribute__((always_inline)) static inline lb_status
lb_perform(lb_board *board, const lb_call *call, lb_answer *answer)
{
    switch (call->kind) {
    case LB_CALL_CLEAR:
        return lb_clear(board);
    case LB_CALL_SUBMIT:
        return lb_submit(board, call->player, call->value, call->mode, &answer->change);
    case LB_CALL_REMOVE:
        return lb_remove(board, call->player);
    case LB_CALL_SUBMIT_MANY:
        return lb_submit_many(board, call->entries, call->count, call->mode, &answer->count);
    case LB_CALL_TRANSACT:
        return call->body(board, call->out);
    case LB_CALL_SIZE:
        answer->count = lb_size(board);
        return LB_OK;
    case LB_CALL_SCORE:
        return lb_score(board, call->player, &answer->score);
    case LB_CALL_RANK:
        return lb_rank(board, call->player, &answer->rank);
    case LB_CALL_COUNT_BETTER:
        return lb_count_better(board, call->value, &answer->count);
    case LB_CALL_RANGE:
        return lb_range(board, call->first_rank, call->count, call->out, &answer->count);
    case LB_CALL_AROUND:
        return lb_around(board, call->player, call->above, call->below, call->out, &answer->count,
                         &answer->rank);
    case LB_CALL_RANK_MANY:
        return lb_rank_many(board, call->players, call->count, call->out);
    }
    return LB_INVALID;
}

#endif

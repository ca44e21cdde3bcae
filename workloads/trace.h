/* A trace: what a game asks of its boards, written down before anything is timed. */
#ifndef WORKLOADS_TRACE_H
#define WORKLOADS_TRACE_H

#include <glib.h>
#include <leaderboard.h>

typedef enum {
    OP_SET = LB_SET,   /* player, value */
    OP_BEST = LB_BEST, /* player, value */
    OP_ADD = LB_ADD,   /* player, value */
    OP_REMOVE,         /* player */
    OP_CLEAR,
    OP_SCORE,        /* player */
    OP_RANK,         /* player */
    OP_FIND,         /* player: look up the score, then search the order for it */
    OP_COUNT_BETTER, /* value */
    OP_RANGE,        /* `count` entries from rank `value` */
    OP_AROUND,       /* player, with `count` entries on each side */
    OP_SIZE,
    OP_KINDS
} op_kind;

enum { TRACE_MAX_BOARDS = 1 << 24 };

typedef struct {
    uint64_t player;
    int64_t value;
    uint32_t count;
    unsigned board : 24;
    unsigned kind : 8; /* an op_kind */
} trace_op;

typedef struct {
    bool lowest_first;
    lb_ties ties;
    size_t capacity; /* 0: keeps everyone */
} board_rules;

typedef struct {
    char *name;
    board_rules rules;
    size_t boards;
    size_t players; /* on one board, at its usual size */
    size_t batch;   /* above 1: runs of this many writes or ranks are one batch call */
    /* Any aligned run of this many operations has the trace's exact mix. 0: no such promise. */
    size_t period;
    /* Above 0: after at most this many operations, their twins in `undo` run, untimed. */
    size_t window;
    bool paired;        /* figures are for two operations together */
    bool drains;        /* it ends by removing every player of a full board */
    bool double_scores; /* the scores are doubles, mapped so as to keep their order */
    /* A recording keeps no usual size. Its memory is read after `weighed_at` operations, when its
     * boards hold `weighed_players` in all. Both are 0 in other traces. */
    size_t weighed_at, weighed_players;
    GArray *fill; /* trace_op: the untimed writes that make the starting boards */
    GArray *ops;  /* trace_op: what is measured */
    GArray *undo; /* trace_op: with a window, what takes back each of `ops` */
} trace;

trace *trace_new(const char *name, board_rules rules);
void trace_free(trace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_free)

/* Sixteen hex digits that stand for the fill and the first `count` operations. Free them. */
char *trace_digest(const trace *self, size_t count);

static inline void trace_append(GArray *ops, trace_op op)
{
    g_array_append_val(ops, op);
}

static inline bool op_is_write(op_kind kind)
{
    return kind <= OP_CLEAR;
}

#endif

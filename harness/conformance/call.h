/* One call of the API as data, and what a board or the model says to it. */
#ifndef HARNESS_CONFORMANCE_CALL_H
#define HARNESS_CONFORMANCE_CALL_H

#include "harness/conformance/model.h"

typedef enum {
    CALL_SUBMIT, /* player, score, mode */
    CALL_REMOVE, /* player */
    CALL_CLEAR,
    CALL_SIZE,
    CALL_SCORE,        /* player */
    CALL_RANK,         /* player */
    CALL_COUNT_BETTER, /* score */
    CALL_RANGE,        /* first_rank, count */
    CALL_AROUND,       /* player, above, below */
    CALL_CHECK,
    CALL_KINDS
} call_kind;

typedef struct {
    uint64_t player;
    union {
        int64_t score;
        size_t first_rank;
        size_t above;
    };
    union {
        size_t count;
        size_t below;
    };
    /* Neighbours with the same number, other than 0, are one lb_submit_many or lb_rank_many. So
     * any selection of calls is still a valid sequence. */
    uint32_t batch;
    unsigned kind : 8; /* a call_kind */
    unsigned mode : 8; /* an lb_mode */
    bool in_transaction : 1;
} call;

/* What is asked at once: a single call, or a batch. */
typedef struct {
    const call *calls;
    size_t count;
} question;

/* The question that starts at `first` in an array of calls. */
question question_at(const GArray *calls, size_t first);

typedef struct {
    lb_status status;
    int64_t value;      /* the change, score, rank, count or first rank, or how many were applied */
    GArray *entries;    /* lb_entry: those read or evicted; lb_rank_many has ranks for scores */
    const char *breach; /* a broken invariant or promise, or NULL */
} answer;

answer answer_new(void);
void answer_clear(answer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(answer, answer_clear)
/* An lb_eviction_listener, whose context is an answer. */
void answer_add_entry(lb_entry entry, void *self);
bool answers_are_equal(const answer *one, const answer *other);

/* `size` is how many players the board should hold. */
void ask_board(lb_board *board, size_t size, question asked, answer *reply);
void ask_model(model *truth, question asked, answer *reply);

#endif

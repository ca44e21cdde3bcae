/* The board behind the public handle: a structure, its state and its capacity rule. */
#ifndef LB_BOARD_H
#define LB_BOARD_H

#include "leaderboard_structure.h"

typedef lb_status (*lb_transaction)(lb_board *view, void *context);

struct lb_board {
    const struct lb_structure *structure;
    void *self;
    lb_setup setup;
    /* Set on a shared board, whose structure is a guard around an unshared one. */
    lb_status (*transact)(void *self, lb_transaction body, void *context);

    /* Used only with a capacity. */
    lb_entry last;
    bool last_is_known;
    lb_eviction_listener listener;
    void *listener_context;
};

/* lb_submit() on a board with a capacity. */
lb_status lb_submit_capped(lb_board *board, uint64_t player, int64_t value, lb_mode mode,
                           lb_change *change);

#endif

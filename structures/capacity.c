/* The capacity rule, for every structure: a full board trades its last entry for a better one. */
#include "board.h"

/* The last entry is remembered between writes, since some structures must search for it. */
static lb_status find_last(lb_board *board)
{
    if (board->last_is_known)
        return LB_OK;
    size_t written;
    lb_status status = board->structure->last
                           ? board->structure->last(board->self, &board->last)
                           : lb_range(board, board->setup.capacity, 1, &board->last, &written);
    board->last_is_known = status == LB_OK;
    return status;
}

static bool is_ahead_of_last(const lb_board *board, uint64_t player, int64_t score)
{
    const lb_setup *setup = &board->setup;
    if (score != board->last.score)
        return lb_sort_key(setup, score) < lb_sort_key(setup, board->last.score);
    return setup->ties == LB_TIES_PLAYER && player < board->last.player;
}

static bool update_may_change_last(const lb_board *board, uint64_t player, int64_t value,
                                   lb_mode mode)
{
    if (player == board->last.player)
        return true;
    if (mode == LB_ADD)
        return lb_sort_key(&board->setup, value) > lb_sort_key(&board->setup, 0);
    return mode == LB_SET && !is_ahead_of_last(board, player, value);
}

static lb_status evict_last(lb_board *board)
{
    lb_status status = lb_remove(board, board->last.player);
    if (status == LB_OK && board->listener)
        board->listener(board->last, board->listener_context);
    return status;
}

lb_status lb_submit_capped(lb_board *board, uint64_t player, int64_t value, lb_mode mode,
                           lb_change *change)
{
    const struct lb_structure *structure = board->structure;
    if (structure->count(board->self) < board->setup.capacity)
        return structure->submit(board->self, player, value, mode, change);

    lb_status status = find_last(board);
    if (status != LB_OK)
        return status;
    /* In every mode, a newcomer's score is the value itself. */
    if (!is_ahead_of_last(board, player, value)) {
        int64_t current;
        status = structure->score(board->self, player, &current);
        if (status == LB_NOT_FOUND) {
            *change = LB_TURNED_AWAY;
            return LB_OK;
        }
        if (status != LB_OK)
            return status;
    }

    /* Inserting before evicting means that a failed allocation loses nobody. */
    status = structure->submit(board->self, player, value, mode, change);
    if (status != LB_OK)
        return status;
    if (*change == LB_INSERTED)
        return evict_last(board);
    if (*change == LB_UPDATED && update_may_change_last(board, player, value, mode))
        board->last_is_known = false;
    return LB_OK;
}

typedef struct {
    lb_eviction_listener listener;
    void *context;
} subscription;

static lb_status subscribe(lb_board *view, void *context)
{
    const subscription *wanted = context;
    view->listener = wanted->listener;
    view->listener_context = wanted->context;
    return LB_OK;
}

lb_status lb_on_eviction(lb_board *board, lb_eviction_listener listener, void *context)
{
    return lb_transact(board, subscribe, &(subscription){listener, context});
}

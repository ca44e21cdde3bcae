/* The public calls: argument checks, and the fallbacks for methods that a structure leaves out. */
#include "board.h"

static bool is_mode(lb_mode mode)
{
    return (unsigned)mode <= LB_ADD;
}

lb_status lb_clear(lb_board *board)
{
    if (!board)
        return LB_INVALID;
    if (board->setup.capacity)
        board->last_is_known = false;
    return board->structure->clear(board->self);
}

size_t lb_size(lb_board *board)
{
    return board ? board->structure->count(board->self) : 0;
}

static lb_status route_submit(lb_board *board, uint64_t player, int64_t value, lb_mode mode,
                              lb_change *change)
{
    if (board->setup.capacity)
        return lb_submit_capped(board, player, value, mode, change);
    return board->structure->submit(board->self, player, value, mode, change);
}

/* Apart, so that lb_submit() needs no stack frame and ends in a jump. */
static __attribute__((noinline)) lb_status submit_unobserved(lb_board *board, uint64_t player,
                                                             int64_t value, lb_mode mode)
{
    lb_change unwanted;
    return route_submit(board, player, value, mode, &unwanted);
}

lb_status lb_submit(lb_board *board, uint64_t player, int64_t value, lb_mode mode,
                    lb_change *change)
{
    if (!board || !is_mode(mode))
        return LB_INVALID;
    return change ? route_submit(board, player, value, mode, change)
                  : submit_unobserved(board, player, value, mode);
}

lb_status lb_remove(lb_board *board, uint64_t player)
{
    if (!board)
        return LB_INVALID;
    if (board->setup.capacity)
        board->last_is_known = false;
    return board->structure->remove(board->self, player);
}

lb_status lb_score(lb_board *board, uint64_t player, int64_t *score)
{
    if (!board || !score)
        return LB_INVALID;
    return board->structure->score(board->self, player, score);
}

lb_status lb_rank(lb_board *board, uint64_t player, size_t *rank)
{
    if (!board || !rank)
        return LB_INVALID;
    if (!board->structure->rank)
        return LB_UNSUPPORTED;
    return board->structure->rank(board->self, player, rank);
}

lb_status lb_count_better(lb_board *board, int64_t score, size_t *count)
{
    if (!board || !count)
        return LB_INVALID;
    if (!board->structure->count_better)
        return LB_UNSUPPORTED;
    return board->structure->count_better(board->self, score, count);
}

lb_status lb_range(lb_board *board, size_t first_rank, size_t count, lb_entry *out, size_t *written)
{
    if (!board || !written)
        return LB_INVALID;
    *written = 0;
    if (first_rank == 0 || (count && !out))
        return LB_INVALID;
    if (!board->structure->range)
        return LB_UNSUPPORTED;
    return count ? board->structure->range(board->self, first_rank, count, out, written) : LB_OK;
}

lb_status lb_around(lb_board *board, uint64_t player, size_t above, size_t below, lb_entry *out,
                    size_t *written, size_t *first_rank)
{
    if (!board || !out || !written)
        return LB_INVALID;
    *written = 0;
    size_t first;
    if (!first_rank)
        first_rank = &first;
    if (board->structure->around)
        return board->structure->around(board->self, player, above, below, out, written,
                                        first_rank);

    size_t rank;
    lb_status status = lb_rank(board, player, &rank);
    if (status != LB_OK)
        return status;
    size_t count = lb_window(rank, above, below, first_rank);
    return lb_range(board, *first_rank, count, out, written);
}

lb_status lb_submit_many(lb_board *board, const lb_entry *entries, size_t count, lb_mode mode,
                         size_t *applied)
{
    size_t unwanted;
    if (!applied)
        applied = &unwanted;
    *applied = 0;
    if (!board || !is_mode(mode) || (count && !entries))
        return LB_INVALID;
    if (count && board->structure->submit_many && !board->setup.capacity)
        return board->structure->submit_many(board->self, entries, count, mode, applied);

    for (size_t i = 0; i < count; *applied = ++i) {
        lb_status status = lb_submit(board, entries[i].player, entries[i].score, mode, NULL);
        if (status != LB_OK)
            return status;
    }
    return LB_OK;
}

lb_status lb_rank_many(lb_board *board, const uint64_t *players, size_t count, size_t *ranks)
{
    if (!board || (count && (!players || !ranks)))
        return LB_INVALID;
    if (count && board->structure->rank_many)
        return board->structure->rank_many(board->self, players, count, ranks);

    for (size_t i = 0; i < count; i++) {
        lb_status status = lb_rank(board, players[i], &ranks[i]);
        if (status == LB_NOT_FOUND)
            ranks[i] = 0;
        else if (status != LB_OK)
            return status;
    }
    return LB_OK;
}

lb_status lb_transact(lb_board *board, lb_status (*body)(lb_board *view, void *context),
                      void *context)
{
    if (!board || !body)
        return LB_INVALID;
    return board->transact ? board->transact(board->self, body, context) : body(board, context);
}

static lb_status check_view(lb_board *view, void *broken)
{
    if (view->structure->check)
        *(const char **)broken = view->structure->check(view->self);
    return LB_OK;
}

const char *lb_check(lb_board *board)
{
    const char *broken = NULL;
    lb_transact(board, check_view, &broken);
    return broken;
}

const char *lb_status_text(lb_status status)
{
    static const char *const texts[] = {
        [LB_OK] = "ok",
        [LB_NOT_FOUND] = "not found",
        [LB_OVERFLOW] = "the value does not fit",
        [LB_NO_MEMORY] = "out of memory",
        [LB_UNSUPPORTED] = "not supported by this structure",
        [LB_INVALID] = "invalid argument",
        [LB_IO] = "the connection failed",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

/* Making and destroying boards. */
#include "board.h"
#include "platform.h"
#include "sharing.h"

static const lb_options recommended;

static bool options_are_valid(const lb_options *options)
{
    for (size_t i = 0; i < sizeof options->reserved / sizeof *options->reserved; i++)
        if (options->reserved[i])
            return false;
    const lb_allocator *allocator = options->allocator;
    return (unsigned)options->ties <= LB_TIES_PLAYER &&
           (unsigned)options->sharing <= LB_CONCURRENT &&
           (!allocator || (allocator->allocate && allocator->release));
}

static bool structure_is_valid(const struct lb_structure *structure)
{
    return structure && structure->size >= sizeof *structure && structure->name &&
           structure->create && structure->destroy && structure->clear && structure->count &&
           structure->submit && structure->remove && structure->score;
}

static bool structure_supports(const struct lb_structure *structure, const lb_options *options)
{
    uint32_t needed = options->ties == LB_TIES_PLAYER ? LB_HAS_TIES_PLAYER : LB_HAS_TIES_EARLIEST;
    if (options->lowest_first)
        needed |= LB_HAS_LOWEST_FIRST;
    bool can_evict = structure->last || structure->range;
    return (structure->features & needed) == needed && (!options->capacity || can_evict);
}

static lb_board *allocate_board(const lb_setup *setup)
{
    lb_board *board = lb_allocate(setup, sizeof *board, _Alignof(lb_board));
    if (board)
        *board = (lb_board){.setup = *setup};
    return board;
}

static lb_status keep_or_release(lb_status status, lb_board *made, lb_board **board)
{
    if (status == LB_OK)
        *board = made;
    else
        lb_release(&made->setup, made, sizeof *made);
    return status;
}

static lb_status create_unshared(const struct lb_structure *structure, const lb_setup *setup,
                                 lb_board **board)
{
    lb_board *made = allocate_board(setup);
    if (!made)
        return LB_NO_MEMORY;
    made->structure = structure;
    return keep_or_release(structure->create(&made->setup, &made->self), made, board);
}

static lb_status create_shared(lb_board *inner, lb_sharing sharing, lb_board **board)
{
    lb_board *made = allocate_board(&inner->setup);
    if (!made)
        return LB_NO_MEMORY;
    made->setup.capacity = 0; /* the inner board evicts, under the guard */
    return keep_or_release(lb_share(made, inner, sharing), made, board);
}

lb_status lb_create_with(const struct lb_structure *structure, void *context,
                         const lb_options *options, lb_board **board)
{
    if (!board)
        return LB_INVALID;
    *board = NULL;
    if (!options)
        options = &recommended;
    if (!options_are_valid(options) || !structure_is_valid(structure))
        return LB_INVALID;
    if (!structure_supports(structure, options))
        return LB_UNSUPPORTED;

    lb_setup setup = {
        .allocator = options->allocator ? *options->allocator : lb_system_allocator,
        .context = context,
        .seed = lb_choose_seed(options->seed),
        .key_mask = options->lowest_first ? 0 : -1,
        .capacity = options->capacity,
        .ties = options->ties,
        .lowest_first = options->lowest_first,
    };
    if (options->sharing == LB_UNSHARED)
        return create_unshared(structure, &setup, board);

    lb_board *inner = NULL;
    lb_status status = create_unshared(structure, &setup, &inner);
    if (status == LB_OK)
        status = create_shared(inner, options->sharing, board);
    if (status != LB_OK)
        lb_destroy(inner);
    return status;
}

lb_status lb_create(const lb_options *options, lb_board **board)
{
    return lb_create_with(lb_find_structure(options ? options->structure : NULL), NULL, options,
                          board);
}

void lb_destroy(lb_board *board)
{
    if (!board)
        return;
    board->structure->destroy(board->self);
    lb_release(&board->setup, board, sizeof *board);
}

#include "workloads/import/zset.h"

/* Members from `start` up to `end`, in Redis's order: the lowest score is at 0. */
typedef struct {
    size_t start;
    size_t end;
} stretch;

static void emit(const zset *self, set_context *context, op_kind kind, trace_op op)
{
    op.kind = (uint8_t)kind;
    op.board = self->number & (TRACE_MAX_BOARDS - 1);
    context->is_full |= context->ops->len == IMPORT_MAX_OPERATIONS;
    if (!context->is_full)
        trace_append(context->ops, op);
}

static void note_lookup(zset *self, const set_context *context, uint64_t player)
{
    self->strangers += !self->past_is_known && !context->was_written[player];
}

static bool is_blocked(unsigned flags, bool present, double current, double score)
{
    if (!present)
        return flags & STEP_IF_PRESENT;
    return flags & STEP_IF_ABSENT || (flags & STEP_IF_GREATER && score <= current) ||
           (flags & STEP_IF_LESS && score >= current);
}

static step_outcome add(zset *self, set_context *context, const redis_step *step)
{
    trace_op write = {.player = context->players[step->member]};
    bool present = step->flags && lb_score(self->board, write.player, &write.value) == LB_OK;
    double current = present ? lb_score_to_double(write.value) : 0;
    double score = step->flags & STEP_INCREMENT ? current + step->score : step->score;
    if (is_blocked(step->flags, present, current, score)) {
        note_lookup(self, context, write.player);
        self->blocked_writes++;
        emit(self, context, OP_SCORE, write);
        return STEP_DONE;
    }
    if (lb_score_from_double(score, &write.value) != LB_OK)
        return STEP_REFUSED;

    if (!self->board)
        must_succeed(
            lb_create(&(lb_options){.lowest_first = context->lowest_first, .ties = LB_TIES_PLAYER},
                      &self->board));
    must_succeed(lb_submit(self->board, write.player, write.value, LB_SET, NULL));
    self->peak = MAX(self->peak, lb_size(self->board));
    context->was_written[write.player] = true;
    emit(self, context, OP_SET, write);
    return STEP_DONE;
}

static void look_up(zset *self, set_context *context, op_kind kind, uint32_t member)
{
    uint64_t player = context->players[member];
    note_lookup(self, context, player);
    if (kind == OP_REMOVE)
        lb_remove(self->board, player);
    emit(self, context, kind, (trace_op){.player = player});
}

static size_t first_rank(const zset *self, const set_context *context, stretch members)
{
    return 1 + (context->lowest_first ? members.start : lb_size(self->board) - members.end);
}

static lb_entry entry_at(const zset *self, size_t rank)
{
    lb_entry entry;
    size_t written;
    must_succeed(lb_range(self->board, rank, 1, &entry, &written));
    return entry;
}

/* How many members lie below a bound, or at it too. */
static size_t count_below_score(const zset *self, const set_context *context, int64_t score,
                                bool or_equal)
{
    size_t better = 0;
    lb_count_better(self->board, score + or_equal - !context->lowest_first, &better);
    return context->lowest_first ? better : lb_size(self->board) - better;
}

/* Like Redis, this takes all the scores to be equal. */
static size_t count_below_name(const zset *self, const set_context *context, int64_t member,
                               bool or_equal)
{
    size_t low = 0, high = lb_size(self->board);
    if (member < 0)
        return member == NAME_LOWEST ? low : high;
    uint64_t bound = context->players[member];
    while (low < high) {
        size_t middle = (low + high) / 2;
        uint64_t player =
            entry_at(self, first_rank(self, context, (stretch){middle, middle + 1})).player;
        if (player == bound ? or_equal : (player < bound) == context->lowest_first)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The part of `members` after `offset` of them, counted from either end; all when `count` < 0. */
static stretch slice(stretch members, bool from_top, int64_t offset, int64_t count)
{
    size_t length = members.end - members.start;
    size_t before = MIN((size_t)offset, length), taken = MIN((size_t)count, length - before);
    size_t start = from_top ? members.end - before - taken : members.start + before;
    return (stretch){start, start + taken};
}

static stretch find_by_index(zset *self, const redis_step *step)
{
    int64_t size = (int64_t)lb_size(self->board);
    int64_t first = MAX(step->from < 0 ? step->from + size : step->from, 0);
    int64_t last = MIN(step->to < 0 ? step->to + size : step->to, size - 1);
    /* Trimming to the top K is no sign that there are K. */
    self->ranges_past_end +=
        !self->past_is_known && step->kind == STEP_READ_RANGE && step->from > (int64_t)self->peak;
    return slice((stretch){0, (size_t)size}, step->flags & STEP_FROM_TOP, first,
                 last < first ? 0 : last - first + 1);
}

static stretch find_range(zset *self, set_context *context, const redis_step *step)
{
    if (!(step->flags & (STEP_BY_SCORE | STEP_BY_NAME)))
        return find_by_index(self, step);

    bool by_score = step->flags & STEP_BY_SCORE, from_top = step->flags & STEP_FROM_TOP;
    size_t (*count_below)(const zset *, const set_context *, int64_t, bool) =
        by_score ? count_below_score : count_below_name;
    stretch members = {count_below(self, context, step->from, step->flags & STEP_AFTER_FROM),
                       count_below(self, context, step->to, !(step->flags & STEP_BEFORE_TO))};
    members.end = MAX(members.start, members.end);
    /* A count searches for both bounds; a range for one, and then walks. */
    if (by_score)
        emit(self, context, OP_COUNT_BETTER, (trace_op){.value = from_top ? step->to : step->from});
    if (step->kind == STEP_COUNT_RANGE)
        emit(self, context, OP_COUNT_BETTER, (trace_op){.value = step->to});
    if (context->limit.line != step->line)
        return members;
    return slice(members, from_top, context->limit.offset, context->limit.count);
}

/* An empty range still costs a call, which starts past the end. */
static void read_members(const zset *self, set_context *context, stretch members)
{
    size_t count = members.end - members.start;
    size_t rank = count ? first_rank(self, context, members) : lb_size(self->board) + 1;
    emit(self, context, OP_RANGE,
         (trace_op){.value = (int64_t)rank, .count = (uint32_t)MAX(count, 1)});
}

static void remove_members(zset *self, set_context *context, stretch members)
{
    read_members(self, context, members);
    size_t rank = first_rank(self, context, members);
    for (size_t i = members.start; i < members.end; i++) {
        uint64_t player = entry_at(self, rank).player;
        must_succeed(lb_remove(self->board, player));
        emit(self, context, OP_REMOVE, (trace_op){.player = player});
    }
}

static step_outcome pop(zset *self, set_context *context, const redis_step *step)
{
    size_t size = lb_size(self->board);
    remove_members(self, context,
                   slice((stretch){0, size}, step->flags & STEP_FROM_TOP, 0, step->count));
    return size ? STEP_ENDS_COMMAND : STEP_DONE;
}

step_outcome zset_apply(zset *self, set_context *context, const redis_step *step)
{
    switch (step->kind) {
    case STEP_ADD:
        return add(self, context, step);
    case STEP_POP:
        return pop(self, context, step);
    case STEP_REMOVE:
        look_up(self, context, OP_REMOVE, step->member);
        break;
    case STEP_SCORE:
        look_up(self, context, OP_SCORE, step->member);
        break;
    case STEP_RANK:
        look_up(self, context, OP_RANK, step->member);
        break;
    case STEP_SIZE:
        emit(self, context, OP_SIZE, (trace_op){0});
        break;
    case STEP_READ_RANGE:
        read_members(self, context, find_range(self, context, step));
        break;
    case STEP_COUNT_RANGE:
        find_range(self, context, step);
        break;
    default:
        remove_members(self, context, find_range(self, context, step));
    }
    return STEP_DONE;
}

void zset_clear(zset *self, set_context *context)
{
    if (lb_size(self->board))
        emit(self, context, OP_CLEAR, (trace_op){0});
    lb_clear(self->board);
    self->past_is_known = true;
}

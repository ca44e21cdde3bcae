#include "harness/conformance/call.h"

#include <leaderboard_structure.h>

enum { GUARD_ENTRIES = 8, UNTOUCHED = 0x5a };

question question_at(const GArray *calls, size_t first)
{
    question found = {&g_array_index(calls, call, first), 1};
    while (found.calls->batch && first + found.count < calls->len &&
           found.calls[found.count].batch == found.calls->batch)
        found.count++;
    return found;
}

answer answer_new(void)
{
    return (answer){.entries = g_array_new(false, false, sizeof(lb_entry))};
}

void answer_clear(answer *self)
{
    g_array_unref(self->entries);
}

static void answer_reset(answer *self)
{
    *self = (answer){.entries = g_array_set_size(self->entries, 0)};
}

void answer_add_entry(lb_entry entry, void *self)
{
    g_array_append_val(((answer *)self)->entries, entry);
}

bool answers_are_equal(const answer *one, const answer *other)
{
    size_t count = one->entries->len;
    return one->status == other->status && one->value == other->value &&
           one->breach == other->breach && count == other->entries->len &&
           (!count || !memcmp(one->entries->data, other->entries->data, count * sizeof(lb_entry)));
}

/* Asking a board */

typedef struct {
    question asked;
    size_t size;
    answer *reply;
} inquiry;

static lb_status submit_batch(lb_board *board, question asked, answer *reply)
{
    g_autofree lb_entry *entries = g_new(lb_entry, asked.count);
    for (size_t i = 0; i < asked.count; i++)
        entries[i] = (lb_entry){asked.calls[i].player, asked.calls[i].score};
    size_t applied = SIZE_MAX;
    lb_status status = lb_submit_many(board, entries, asked.count, asked.calls->mode, &applied);
    reply->value = (int64_t)applied;
    return status;
}

static lb_status rank_batch(lb_board *board, question asked, answer *reply)
{
    g_autofree uint64_t *players = g_new(uint64_t, asked.count);
    g_autofree size_t *ranks = g_new(size_t, asked.count + 1);
    for (size_t i = 0; i < asked.count; i++)
        players[i] = asked.calls[i].player;
    memset(ranks, 0xff, (asked.count + 1) * sizeof *ranks);
    lb_status status = lb_rank_many(board, players, asked.count, ranks);
    for (size_t i = 0; status == LB_OK && i < asked.count; i++)
        answer_add_entry((lb_entry){players[i], (int64_t)ranks[i]}, reply);
    if (ranks[asked.count] != SIZE_MAX)
        reply->breach = "it wrote past the last rank";
    return status;
}

static bool is_untouched(const lb_entry *from, const lb_entry *to)
{
    for (const unsigned char *byte = (const void *)from; byte < (const unsigned char *)to; byte++)
        if (*byte != UNTOUCHED)
            return false;
    return true;
}

static lb_status read_entries(lb_board *board, size_t size, const call *made, answer *reply,
                              size_t *first_rank)
{
    size_t wanted = made->kind == CALL_RANGE ? made->count
                                             : MIN(made->above, size) + 1 + MIN(made->below, size);
    size_t room = MIN(wanted, size) + GUARD_ENTRIES;
    g_array_set_size(reply->entries, (guint)room);
    lb_entry *out = memset(reply->entries->data, UNTOUCHED, room * sizeof *out);

    size_t written = 0;
    lb_status status =
        made->kind == CALL_RANGE
            ? lb_range(board, made->first_rank, made->count, out, &written)
            : lb_around(board, made->player, made->above, made->below, out, &written, first_rank);
    written = MIN(written, room);
    if (!is_untouched(out + written, out + room))
        reply->breach = "it wrote past out[*written - 1]";
    g_array_set_size(reply->entries, (guint)written);
    return status;
}

static lb_status make_call(lb_board *board, size_t size, const call *made, answer *reply)
{
    /* Outputs start with junk, so that one left unwritten shows. */
    lb_change change = (lb_change)UNTOUCHED;
    int64_t score = INT64_MIN + UNTOUCHED;
    size_t number = SIZE_MAX;
    lb_status status = LB_OK;
    switch ((call_kind)made->kind) {
    case CALL_SUBMIT:
        status = lb_submit(board, made->player, made->score, made->mode, &change);
        number = change;
        break;
    case CALL_REMOVE:
        return lb_remove(board, made->player);
    case CALL_CLEAR:
        return lb_clear(board);
    case CALL_SIZE:
        number = lb_size(board);
        break;
    case CALL_SCORE:
        status = lb_score(board, made->player, &score);
        number = (size_t)score;
        break;
    case CALL_RANK:
        status = lb_rank(board, made->player, &number);
        break;
    case CALL_COUNT_BETTER:
        status = lb_count_better(board, made->score, &number);
        break;
    case CALL_RANGE:
        return read_entries(board, size, made, reply, NULL);
    case CALL_AROUND:
        status = read_entries(board, size, made, reply, &number);
        break;
    default:
        reply->breach = lb_check(board);
        return LB_OK;
    }
    if (status == LB_OK)
        reply->value = (int64_t)number;
    return status;
}

static lb_status inquire(lb_board *board, void *context)
{
    const inquiry *self = context;
    const call *first = self->asked.calls;
    if (!first->batch)
        return make_call(board, self->size, first, self->reply);
    return (first->kind == CALL_SUBMIT ? submit_batch : rank_batch)(board, self->asked,
                                                                    self->reply);
}

void ask_board(lb_board *board, size_t size, question asked, answer *reply)
{
    answer_reset(reply);
    inquiry self = {asked, size, reply};
    reply->status =
        asked.calls->in_transaction ? lb_transact(board, inquire, &self) : inquire(board, &self);
}

/* Asking the model */

static lb_status expect_submits(model *truth, question asked, answer *reply)
{
    for (const call *made = asked.calls; made < asked.calls + asked.count; made++) {
        lb_change change;
        lb_status status = model_submit(truth, made->player, made->score, made->mode, &change);
        if (status != LB_OK)
            return status;
        reply->value = made->batch ? reply->value + 1 : change;
    }
    return LB_OK;
}

static lb_status expect_ranks(model *truth, question asked, answer *reply)
{
    if (!asked.calls->batch) {
        reply->value = (int64_t)model_rank(truth, asked.calls->player);
        return reply->value ? LB_OK : LB_NOT_FOUND;
    }
    for (const call *made = asked.calls; made < asked.calls + asked.count; made++)
        answer_add_entry((lb_entry){made->player, (int64_t)model_rank(truth, made->player)}, reply);
    return LB_OK;
}

static lb_status expect_range(model *truth, size_t first_rank, size_t count, answer *reply)
{
    if (first_rank == 0)
        return LB_INVALID;
    for (size_t rank = first_rank; rank <= model_size(truth) && rank - first_rank < count; rank++)
        answer_add_entry(model_at(truth, rank), reply);
    return LB_OK;
}

static lb_status expect_around(model *truth, const call *made, answer *reply)
{
    size_t rank = model_rank(truth, made->player);
    if (!rank)
        return LB_NOT_FOUND;
    size_t above = MIN(made->above, rank - 1);
    size_t below = MIN(made->below, model_size(truth) - rank);
    reply->value = (int64_t)(rank - above);
    return expect_range(truth, rank - above, above + 1 + below, reply);
}

static lb_status expect(model *truth, question asked, answer *reply)
{
    const call *made = asked.calls;
    switch ((call_kind)made->kind) {
    case CALL_SUBMIT:
        return expect_submits(truth, asked, reply);
    case CALL_REMOVE:
        return model_remove(truth, made->player);
    case CALL_CLEAR:
        model_clear(truth);
        return LB_OK;
    case CALL_SIZE:
        reply->value = (int64_t)model_size(truth);
        return LB_OK;
    case CALL_SCORE:
        return model_score(truth, made->player, &reply->value);
    case CALL_RANK:
        return expect_ranks(truth, asked, reply);
    case CALL_COUNT_BETTER:
        reply->value = (int64_t)model_count_better(truth, made->score);
        return LB_OK;
    case CALL_RANGE:
        return expect_range(truth, made->first_rank, made->count, reply);
    case CALL_AROUND:
        return expect_around(truth, made, reply);
    default:
        return LB_OK;
    }
}

void ask_model(model *truth, question asked, answer *reply)
{
    answer_reset(reply);
    reply->status = expect(truth, asked, reply);
}

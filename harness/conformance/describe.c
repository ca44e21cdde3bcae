#include "harness/conformance/describe.h"

#include <inttypes.h>

enum { ITEMS_SHOWN = 6 };

static const char *const modes[] = {"LB_SET", "LB_BEST", "LB_ADD"};
static const char *const changes[] = {"LB_INSERTED", "LB_UPDATED", "LB_UNCHANGED",
                                      "LB_TURNED_AWAY"};
static const char *const statuses[] = {"LB_OK",        "LB_NOT_FOUND",   "LB_OVERFLOW",
                                       "LB_NO_MEMORY", "LB_UNSUPPORTED", "LB_INVALID",
                                       "LB_IO"};

const char *call_name(call_kind kind)
{
    static const char *const names[CALL_KINDS] = {
        "lb_submit", "lb_remove",       "lb_clear", "lb_size",   "lb_score",
        "lb_rank",   "lb_count_better", "lb_range", "lb_around", "lb_check"};
    return names[kind];
}

void describe_options(GString *text, const lb_options *options)
{
    static const char *const sharings[] = {"", ", LB_MUTEX", ", LB_CHANNEL", ", LB_CONCURRENT"};
    g_string_append_printf(text, "%s first, %s%s", options->lowest_first ? "lowest" : "highest",
                           options->ties == LB_TIES_PLAYER ? "LB_TIES_PLAYER" : "LB_TIES_EARLIEST",
                           sharings[options->sharing]);
    if (options->capacity)
        g_string_append_printf(text, ", capacity %zu", options->capacity);
    g_string_append_printf(text, ", seed %" PRIu64, options->seed);
}

static void describe_batch(GString *text, question asked)
{
    bool has_scores = asked.calls->kind == CALL_SUBMIT;
    g_string_append(text, "_many(");
    for (size_t i = 0; i < MIN(asked.count, ITEMS_SHOWN); i++) {
        g_string_append_printf(text, "%splayer %" PRIu64, i ? ", " : "", asked.calls[i].player);
        if (has_scores)
            g_string_append_printf(text, ": %" PRId64, asked.calls[i].score);
    }
    if (asked.count > ITEMS_SHOWN)
        g_string_append_printf(text, " and %zu more", asked.count - ITEMS_SHOWN);
    if (has_scores)
        g_string_append_printf(text, ", %s", modes[asked.calls->mode]);
}

static void describe_arguments(GString *text, const call *made)
{
    g_string_append_c(text, '(');
    switch ((call_kind)made->kind) {
    case CALL_SUBMIT:
        g_string_append_printf(text, "player %" PRIu64 ", %" PRId64 ", %s", made->player,
                               made->score, modes[made->mode]);
        break;
    case CALL_REMOVE:
    case CALL_SCORE:
    case CALL_RANK:
        g_string_append_printf(text, "player %" PRIu64, made->player);
        break;
    case CALL_COUNT_BETTER:
        g_string_append_printf(text, "%" PRId64, made->score);
        break;
    case CALL_RANGE:
        g_string_append_printf(text, "first_rank %zu, count %zu", made->first_rank, made->count);
        break;
    case CALL_AROUND:
        g_string_append_printf(text, "player %" PRIu64 ", above %zu, below %zu", made->player,
                               made->above, made->below);
        break;
    default:
        break;
    }
}

void describe_question(GString *text, question asked)
{
    g_string_append(text, call_name(asked.calls->kind));
    if (asked.calls->batch)
        describe_batch(text, asked);
    else
        describe_arguments(text, asked.calls);
    g_string_append(text, asked.calls->in_transaction ? ") inside lb_transact" : ")");
}

static void describe_value(GString *text, const call *made, const answer *reply)
{
    static const char *const labels[CALL_KINDS] = {[CALL_SIZE] = "size",
                                                   [CALL_SCORE] = "score",
                                                   [CALL_RANK] = "rank",
                                                   [CALL_COUNT_BETTER] = "count",
                                                   [CALL_AROUND] = "first_rank"};
    if (made->batch) {
        if (made->kind == CALL_SUBMIT)
            g_string_append_printf(text, ", applied %" PRId64, reply->value);
    } else if (reply->status == LB_OK && made->kind == CALL_SUBMIT) {
        bool is_known = (uint64_t)reply->value < G_N_ELEMENTS(changes);
        g_string_append_printf(text, ", %s", is_known ? changes[reply->value] : "no valid change");
    } else if (reply->status == LB_OK && labels[made->kind]) {
        g_string_append_printf(text, ", %s %" PRId64, labels[made->kind], reply->value);
    }
}

static size_t count_common(const GArray *one, const GArray *other)
{
    size_t common = 0;
    while (common < MIN(one->len, other->len) &&
           !memcmp(&g_array_index(one, lb_entry, common), &g_array_index(other, lb_entry, common),
                   sizeof(lb_entry)))
        common++;
    return common;
}

static void describe_entries(GString *text, const GArray *entries, size_t common)
{
    size_t first = common < ITEMS_SHOWN ? 0 : common - 1;
    if (first)
        g_string_append_printf(text, " (%zu alike),", first);
    for (size_t i = first; i < MIN(entries->len, first + ITEMS_SHOWN); i++) {
        lb_entry entry = g_array_index(entries, lb_entry, i);
        g_string_append_printf(text, "%s player %" PRIu64 ": %" PRId64, i > first ? "," : "",
                               entry.player, entry.score);
    }
    if (entries->len > first + ITEMS_SHOWN)
        g_string_append_printf(text, " and %zu more", entries->len - first - ITEMS_SHOWN);
    if (!entries->len)
        g_string_append(text, " nobody");
}

void describe_answer(GString *text, question asked, const answer *reply, const answer *other)
{
    call_kind kind = asked.calls->kind;
    bool is_known = (size_t)reply->status < G_N_ELEMENTS(statuses);
    if (kind == CALL_CHECK) {
        g_string_append(text, reply->breach ? reply->breach : "no broken invariant");
        return;
    }
    g_string_append(text, is_known ? statuses[reply->status] : "no valid status");
    describe_value(text, asked.calls, reply);
    if (reply->entries->len || other->entries->len) {
        g_string_append(text, kind == CALL_SUBMIT ? ", evicting" : ", giving");
        describe_entries(text, reply->entries, count_common(reply->entries, other->entries));
    }
    if (reply->breach)
        g_string_append_printf(text, ", but %s", reply->breach);
}

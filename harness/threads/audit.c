/* Which of two threads reached a score first cannot be known afterwards, nor whom a full board
 * evicted. So there are two checks. The standings must be in order, and reads must agree with them.
 * And wherever the interleaving cannot matter, each write's outcome and each final score must be
 * the model's. */
#include "harness/threads/audit.h"

#include "harness/measure/child.h"
#include "harness/measure/latency.h"
#include "harness/measure/step.h"

enum { READS_CHECKED = 2000, READING_NS = 20 * 1000 * 1000 };

/* The writes (trace_op) that would rebuild the boards, best entry first. */
static GArray *read_standings(const board_set *set)
{
    GArray *ops = g_array_new(false, false, sizeof(trace_op));
    for (size_t board = 0; board < set->count; board++) {
        size_t room = lb_size(set->boards[board]) + 1, written;
        g_autofree lb_entry *entries = g_new(lb_entry, room);
        lb_range(set->boards[board], 1, room, entries, &written);
        for (size_t i = 0; i < written; i++)
            trace_append(ops, (trace_op){.player = entries[i].player,
                                         .value = entries[i].score,
                                         .board = board & (TRACE_MAX_BOARDS - 1),
                                         .kind = OP_SET});
    }
    return ops;
}

static bool answers_agree(referee *truth, const hand *through, trace_op op)
{
    g_autoptr(driver) reader = driver_new(&through->calls->set, &op, 1, 1, UINT32_MAX);
    tally expected = {0};
    referee_apply(truth, &op, true, &expected);
    driver_run(reader, 0, 1, true);
    child_heartbeat();
    return tally_matches(&reader->sums, &expected, reader->set.who);
}

static const char *check_order(const trace *workload, const hand *any, const GArray *standings)
{
    g_autoptr(referee) rebuilt = referee_new(workload->rules, workload->boards);
    referee_fill(rebuilt, standings);
    g_autoptr(GArray) sorted = referee_standings(rebuilt);
    if (sorted->len != standings->len ||
        (sorted->len && memcmp(sorted->data, standings->data, sorted->len * sizeof(trace_op)) != 0))
        return "the final standings are not in order";

    int64_t deadline = now_ns() + READING_NS;
    for (guint i = 0; i < MIN(workload->ops->len, READS_CHECKED) && now_ns() < deadline; i++) {
        trace_op op = g_array_index(workload->ops, trace_op, i);
        if (!op_is_write(op.kind) && !answers_agree(rebuilt, any, op))
            return "a read disagrees with the final standings";
    }
    return NULL;
}

/* Applies the writes that the hand made, and says whether each had the model's outcome. */
static bool replay_writes(referee *truth, const hand *played)
{
    tally expected = {0};
    const trace_op *ops = &g_array_index(played->ops, trace_op, 0);
    for (uint64_t left = played->done, lap; left; left -= lap) {
        lap = MIN(left, played->ops->len);
        for (const trace_op *op = ops; op < ops + lap; op++)
            if (op_is_write(op->kind))
                referee_apply(truth, op, false, &expected);
        child_heartbeat();
    }
    return played->calls->batch > 1 || expected.writes == played->calls->sums.writes;
}

static const char *check_scores(const trace *workload, const hand *hands, unsigned count,
                                const GArray *standings)
{
    g_autoptr(referee) truth = referee_new(workload->rules, workload->boards);
    /* Not referee_fill(): the model is much quicker while it keeps no order. */
    for (guint i = 0; i < workload->fill->len; i++)
        referee_apply(truth, &g_array_index(workload->fill, trace_op, i), false, &(tally){0});
    for (unsigned i = 0; i < count; i++)
        if (!replay_writes(truth, &hands[i]))
            return "the outcome of a write differs from the model's";

    for (size_t board = 0; board < workload->boards; board++) {
        trace_op size = {.kind = OP_SIZE, .board = board & (TRACE_MAX_BOARDS - 1)};
        if (!answers_agree(truth, hands, size))
            return "the final size differs from the model's";
    }
    for (guint i = 0; i < standings->len; i++) {
        trace_op op = g_array_index(standings, trace_op, i);
        tally expected = {0}, listed = {0};
        fold(&listed.reads, (uint64_t)op.value);
        op.kind = OP_SCORE;
        referee_apply(truth, &op, false, &expected);
        if (expected.statuses || expected.reads != listed.reads)
            return "a final score differs from the model's";
    }
    return NULL;
}

static bool players_affect_each_other(const trace *workload)
{
    for (guint i = 0; i < workload->ops->len; i++)
        if (g_array_index(workload->ops, trace_op, i).kind == OP_CLEAR)
            return true;
    return workload->rules.capacity;
}

const char *audit_hands(const trace *workload, const hand *hands, unsigned count)
{
    const board_set *set = &hands->calls->set;
    g_autoptr(GArray) standings = read_standings(set);
    size_t players = 0;
    for (size_t board = 0; board < workload->boards; board++)
        players += lb_size(set->boards[board]);
    if (players != standings->len)
        return "the final standings are not as long as the size says";
    const char *fault = check_order(workload, hands, standings);
    if (fault || (count > 1 && players_affect_each_other(workload)))
        return fault;
    return check_scores(workload, hands, count, standings);
}

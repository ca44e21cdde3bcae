#include "harness/measure/step.h"

#include "workloads/generator.h"

enum { AUDITED_WRITES = 256, LARGEST_BOARD_WALKED = 100 * 1000 };

unsigned trace_kinds(const trace *workload)
{
    unsigned kinds = 0;
    for (guint i = 0; i < workload->ops->len; i++)
        kinds |= 1U << g_array_index(workload->ops, trace_op, i).kind;
    return kinds;
}

bool kinds_write(unsigned kinds)
{
    return kinds & ((2U << OP_CLEAR) - 1);
}

referee *referee_after_fill(const trace *workload, board_rules rules)
{
    referee *judge = referee_new(rules, workload->boards);
    referee_fill(judge, workload->fill);
    return judge;
}

static void expect_ops(const step *self, const GArray *ops, size_t from, size_t to, referee *judge,
                       tally *sums)
{
    for (size_t i = from; i < to; i++) {
        const trace_op *op = &g_array_index(ops, trace_op, i);
        if (self->workload->batch > 1 && op->kind <= OP_ADD) {
            tally alone = {0};
            referee_apply(judge, op, false, &alone);
            fold_status(sums, &sums->writes, alone.statuses ? LB_OVERFLOW : LB_OK);
        } else {
            referee_apply(judge, op, self->whole_ranges, sums);
        }
    }
}

tally step_expect(const step *self, referee *judge)
{
    tally sums = {0};
    for (size_t from = self->begin, to; from < self->end; from = to) {
        to = step_window_end(self, from);
        expect_ops(self, self->workload->ops, from, to, judge, &sums);
        if (self->workload->window)
            expect_ops(self, self->workload->undo, from, to, judge, &sums);
    }
    return sums;
}

/* The first call that the kinds need and the structure lacks, or NULL. */
static const char *missing_call(const contestant *who, unsigned kinds)
{
    const struct lb_structure *structure = who->structure;
    if (kinds & 1U << OP_AROUND && !structure->around)
        kinds |= 1U << OP_RANK | 1U << OP_RANGE;
    if (kinds & 1U << OP_FIND && !who->search)
        kinds |= 1U << OP_COUNT_BETTER;
    if (kinds & 1U << OP_RANK && !structure->rank)
        return "give a rank";
    if (kinds & 1U << OP_RANGE && !structure->range)
        return "read a range";
    if (kinds & 1U << OP_COUNT_BETTER && !structure->count_better)
        return "count better scores";
    return NULL;
}

static const char *missing_rule(const contestant *who, board_rules rules)
{
    uint32_t features = who->structure->features;
    if (rules.ties == LB_TIES_EARLIEST && !(features & LB_HAS_TIES_EARLIEST))
        return "break ties by who came first";
    if (rules.ties == LB_TIES_PLAYER && !(features & LB_HAS_TIES_PLAYER))
        return "break ties by player";
    if (rules.lowest_first && !(features & LB_HAS_LOWEST_FIRST))
        return "put the lowest score first";
    return NULL;
}

static void add_read(GArray *audit, trace_op about, op_kind kind, size_t count)
{
    about.kind = (uint8_t)kind;
    about.value = 1;
    about.count = (uint32_t)count;
    trace_append(audit, about);
}

GArray *audit_new(const trace *workload, size_t end, const contestant *who, size_t top_only)
{
    bool walks = who->linear_ops & 1U << OP_RANK && workload->players > LARGEST_BOARD_WALKED;
    bool ranks = !walks && !missing_call(who, 1U << OP_RANK);
    GArray *audit = g_array_new(FALSE, FALSE, sizeof(trace_op));
    size_t samples = MIN(end, AUDITED_WRITES);
    for (size_t i = 0; i < samples; i++) {
        trace_op op = g_array_index(workload->ops, trace_op, end - 1 - i * end / samples);
        if (i % 32 == 0 && !missing_call(who, 1U << OP_RANGE))
            add_read(audit, op, OP_RANGE, top_only ? top_only : DEFAULT_TOP);
        if (top_only)
            continue;
        add_read(audit, op, i % 32 == 0 ? OP_SIZE : OP_SCORE, 0);
        if (i % 16 == 0 && ranks)
            add_read(audit, op, OP_RANK, 0);
    }
    return audit;
}

tally audit_expect(const GArray *audit, referee *judge)
{
    tally sums = {0};
    for (guint i = 0; i < audit->len; i++)
        referee_apply(judge, &g_array_index(audit, trace_op, i), true, &sums);
    return sums;
}

bool tally_matches(const tally *actual, const tally *expected, const contestant *who)
{
    return who->kind == CONTESTANT_BASELINE ||
           (actual->writes == expected->writes && actual->reads == expected->reads &&
            actual->entries == expected->entries &&
            (who->search || actual->counts == expected->counts));
}

void mark_wrong(cell *self)
{
    cell_fail(self, CELL_WRONG, "its answers differ from the model's");
}

bool check_support(cell *self, const contestant *who, board_rules rules, unsigned kinds)
{
    if (who->unavailable)
        cell_fail(self, CELL_UNSUPPORTED, "%s", who->unavailable);
    else if (missing_rule(who, rules))
        cell_fail(self, CELL_UNSUPPORTED, "it cannot %s", missing_rule(who, rules));
    else if (missing_call(who, kinds))
        cell_fail(self, CELL_UNSUPPORTED, "it cannot %s", missing_call(who, kinds));
    return self->status == CELL_OK;
}

bool check_statuses(cell *self, unsigned statuses)
{
    if (statuses & 1U << LB_IO)
        cell_fail(self, CELL_CRASHED, "%s", lb_status_text(LB_IO));
    else if (statuses & 1U << LB_NO_MEMORY)
        cell_fail(self, CELL_OVER_BUDGET, "it ran out of memory");
    else if (statuses & 1U << LB_UNSUPPORTED)
        cell_fail(self, CELL_UNSUPPORTED, "it refused one of the calls");
    return self->status == CELL_OK;
}

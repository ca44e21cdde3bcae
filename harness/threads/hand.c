#include "harness/threads/hand.h"

#include "workloads/random.h"

enum { LONGEST_RUN = 128 };

static void append_second_lap(GArray *ops)
{
    guint length = ops->len;
    g_array_set_size(ops, 2 * length);
    trace_op *previous = NULL;
    for (guint i = 0; i < length; i++) {
        trace_op *op = &g_array_index(ops, trace_op, length + i);
        *op = g_array_index(ops, trace_op, i);
        if (op->kind != OP_SET)
            continue;
        if (previous)
            previous->value = op->value;
        previous = op;
    }
}

hand *hands_deal(const trace *workload, const board_set *boards, unsigned count)
{
    hand *hands = g_aligned_alloc0(count, sizeof(hand), _Alignof(hand));
    guint roomy_share = workload->ops->len / count / 4 * 9;
    for (unsigned i = 0; i < count; i++)
        hands[i].ops = g_array_sized_new(false, false, sizeof(trace_op), roomy_share);
    for (guint i = 0; i < workload->ops->len; i++) {
        trace_op op = g_array_index(workload->ops, trace_op, i);
        trace_append(hands[lb_mix(op_is_write(op.kind) ? op.player : i) % count].ops, op);
    }

    size_t most_players = (size_t)workload->fill->len + workload->ops->len;
    for (hand *self = hands; self < hands + count; self++) {
        append_second_lap(self->ops);
        self->calls = driver_new(boards, &g_array_index(self->ops, trace_op, 0), self->ops->len,
                                 workload->batch, most_players);
    }
    return hands;
}

static void make_calls(hand *self, size_t calls)
{
    size_t from = self->done % self->ops->len;
    size_t to = MIN(from + calls * driver_call_length(self->calls, from), self->ops->len);
    driver_run(self->calls, from, to, false);
    self->done += to - from;
}

void hand_call_once(hand *self)
{
    make_calls(self, 1);
}

/* The runs between looks at `stop` grow slowly, so that slow calls overshoot it by little. */
void hand_call_until(hand *self, const atomic_bool *stop)
{
    for (size_t runs = 0; !runs || !atomic_load_explicit(stop, memory_order_relaxed); runs++)
        make_calls(self, MIN(1 + runs / 16, LONGEST_RUN));
}
